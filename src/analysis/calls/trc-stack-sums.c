#include "analysis/calls/trc-stack-sums.h"

#include "analysis/calls/trc-sample-types.h"
#include "base/trc-hash.h"
#include "ir/trc-sample-values.h"

#define MIN_SAMPLES_PER_JOB 65536u

/* So many are added between two looks at whether to go on. */
#define BATCH_LENGTH 4096u

typedef struct
{
  const TrcTrace *trace;
  gint64 pid;
  gint64 tid; /* TRC_ID_NONE for all of the process. */
} ThreadKey;

typedef struct
{
  const TrcStore *store;
  const TrcStackSamples *all;
  const TrcSelection *selection;
  const TrcFlameOptions *options;
  GCancellable *cancellable;

  TrcSampleUnit unit;
  ThreadKey only_thread;        /* Without a trace if all count. */
  GHashTable *selected_threads; /* The ThreadKey of each that has a selected row; or NULL. */

  TrcRun samples;
  GArray **parts; /* The sums of each, or NULL. */
  guint n_parts;
  const TrcRoleTable *roles;
  atomic_bool lacks_time;
  atomic_bool has_untimed;
} Summing;

static guint
hash_thread (gconstpointer key)
{
  return trc_hash_int64 (&((const ThreadKey *) key)->tid);
}

static gboolean
threads_equal (gconstpointer data_a, gconstpointer data_b)
{
  const ThreadKey *a = data_a, *b = data_b;

  return a->trace == b->trace && a->pid == b->pid && a->tid == b->tid;
}

static ThreadKey
get_thread (const Summing *self, const TrcStackSample *sample)
{
  const TrcTrack *track = trc_store_get_signature (self->store, sample->event)->track;

  return (ThreadKey){ track->trace->outermost, track->pid, sample->tid };
}

static ThreadKey
get_row_thread (const TrcRow *row)
{
  return (ThreadKey){ row->process->trace->outermost, row->process->pid,
                      row->thread != NULL ? row->thread->tid : row->process->pid };
}

/* A main thread has the id of its process. Where no sample has that, as in a sandbox, it cannot be
 * told from the others. */
static ThreadKey
find_only_thread (const Summing *self, const TrcRow *row)
{
  ThreadKey key = get_row_thread (row);

  for (guint i = 0; i < self->all->n_groups && row->thread == NULL; i++)
    if (self->all->groups[i].tid == key.tid)
      return key;

  if (row->thread == NULL)
    key.tid = TRC_ID_NONE;
  return key;
}

/* A thread's samples are often on another row than its marks, or on one of the whole process. */
static GHashTable *
list_selected_threads (const TrcModel *model, const TrcRowSet *rows)
{
  GHashTable *threads = g_hash_table_new_full (hash_thread, threads_equal, g_free, NULL);

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];
      ThreadKey key = get_row_thread (row);

      if (row->thread != NULL && trc_row_set_has_row (rows, row))
        g_hash_table_add (threads, g_memdup2 (&key, sizeof key));
    }

  return threads;
}

/* A sample that names no thread may be of any. */
static gboolean
is_on_chosen_thread (const Summing *self, const TrcStackSample *sample)
{
  ThreadKey key = get_thread (self, sample);
  const ThreadKey *only = &self->only_thread;

  if (only->trace != NULL && (key.trace != only->trace || key.pid != only->pid ||
                              (only->tid != TRC_ID_NONE && key.tid >= 0 && key.tid != only->tid)))
    return FALSE;

  return self->selected_threads == NULL || g_hash_table_contains (self->selected_threads, &key) ||
         trc_row_set_has_event (self->selection->rows, sample->event);
}

/* A wait may have begun at any time before the range. */
static TrcRun
find_samples (const Summing *self)
{
  TrcRange range = self->selection->range;

  if (self->unit == TRC_UNIT_BLOCKED)
    range.begin_ns = TRC_RANGE_ALL.begin_ns;

  return trc_stack_samples_find (self->all, self->store, range);
}

static gint64
weigh_wait (const Summing *self, const TrcStackSample *sample)
{
  gint64 begin_ns = trc_store_get_time (self->store, sample->event);

  if (begin_ns == TRC_TIME_NONE)
    return sample->weight;

  return trc_measure_time_in ((TrcRange){ begin_ns, trc_time_add (begin_ns, sample->weight) },
                              self->selection->range);
}

static const TrcRole *
get_role (const Summing *self, const TrcStackSample *sample)
{
  return trc_role_table_lookup (self->roles, trc_store_get_signature (self->store, sample->event));
}

/* A timer's period is nanoseconds or cycles, and no number of samples. */
static gboolean
weighs_period (const TrcRole *role)
{
  return role->type == TRC_ROLE_STACK_SAMPLE && g_strcmp0 (role->weight_path, "period") == 0;
}

/* The stack of a mark, a tracepoint or a page fault takes none of the time that a timer's samples
 * show. */
static void
note_untimed (Summing *self, const TrcStackSample *sample)
{
  TrcRoleType type = get_role (self, sample)->type;

  if (type == TRC_ROLE_STACK_SAMPLE || type == TRC_ROLE_OCCURRENCE)
    self->lacks_time = TRUE;
  else if (!self->has_untimed)
    self->has_untimed = TRUE;
}

/* Returns 0 for a sample that does not count. */
static inline gint64
weigh (Summing *self, const TrcStackSample *sample)
{
  const char *type = self->options->sample_type;

  if (type == NULL && self->options->weight == TRC_WEIGHT_BYTES && sample->unit == TRC_UNIT_BYTES &&
      trc_role_is_heap_sum (get_role (self, sample)))
    type = TRC_HEAP_SUM_ALLOCATED;

  if ((type == NULL && (sample->unit != self->unit || sample->weight == 0)) ||
      !trc_matches_has_event (self->selection->matches, sample->event) ||
      ((self->only_thread.trace != NULL || self->selected_threads != NULL) &&
       !is_on_chosen_thread (self, sample)))
    return 0;

  if (G_UNLIKELY (type != NULL))
    return trc_read_sample_value (self->store, sample->event, type);

  switch (self->options->weight)
    {
    case TRC_WEIGHT_CPU:
      if (G_UNLIKELY (sample->duration_ns == 0))
        note_untimed (self, sample);
      return sample->duration_ns;
    case TRC_WEIGHT_SAMPLES:
      return sample->weight > 1 && weighs_period (get_role (self, sample)) ? 1 : sample->weight;
    case TRC_WEIGHT_BLOCKED:
      return weigh_wait (self, sample);
    case TRC_WEIGHT_UNFREED:
      return trc_bits_get (self->options->heap->unfreed, sample->event) ? sample->weight : 0;
    default:
      return sample->weight;
    }
}

/* @places has the place of each group in @sums, from 1, or 0. */
static void
add_samples (Summing *self, TrcRun run, guint32 *places, GArray *sums)
{
  const TrcStackSamples all = *self->all;

  for (guint i = run.first; i < run.end && !self->lacks_time; i++)
    {
      TrcStackSample sample = trc_stack_samples_get (&all, i);
      gint64 weight = weigh (self, &sample);
      guint32 *place = &places[all.group_indexes[i]];
      TrcStackSum *sum;

      if (G_UNLIKELY (i % BATCH_LENGTH == 0) && g_cancellable_is_cancelled (self->cancellable))
        return;
      if (weight == 0)
        continue;

      if (G_UNLIKELY (*place == 0))
        *place = g_array_append_vals (sums, &(TrcStackSum){ sample.site, .first = sample.event }, 1)
                     ->len;

      sum = &g_array_index (sums, TrcStackSum, *place - 1);
      sum->count++;
      sum->weight = MIN (sum->weight + weight, TRC_TIME_LIMIT);
      if (G_UNLIKELY (weight > sum->heaviest_weight))
        {
          sum->heaviest = sample.event;
          sum->heaviest_weight = weight;
        }
    }
}

static gboolean
are_groups_uniform (const Summing *self)
{
  return self->unit == TRC_UNIT_SAMPLES && self->selection->matches == NULL &&
         self->options->sample_type == NULL && self->selected_threads == NULL &&
         (self->options->weight == TRC_WEIGHT_CPU || self->all->extra_weights == NULL);
}

/* If all samples of a group weigh the same, counting them is enough. */
static void
count_samples (Summing *self, TrcRun run, guint32 *counts, GArray *sums)
{
  g_autoptr (GArray) firsts = g_array_new (FALSE, FALSE, sizeof (guint));
  const guint32 *groups = self->all->group_indexes;

  for (guint i = run.first; i < run.end; i++)
    if (G_UNLIKELY (counts[groups[i]]++ == 0))
      g_array_append_vals (firsts, &(guint){ i }, 1);

  for (guint i = 0; i < firsts->len; i++)
    {
      guint first = g_array_index (firsts, guint, i), count = counts[groups[first]];
      TrcStackSample sample = trc_stack_samples_get (self->all, first);
      gint64 weight = weigh (self, &sample);
      TrcStackSum sum = {
        sample.site,  weight <= TRC_TIME_LIMIT / count ? weight * count : TRC_TIME_LIMIT,
        count,        sample.event,
        sample.event, weight
      };

      if (weight > 0)
        g_array_append_val (sums, sum);
    }
}

static void
sum_part (guint job, gpointer user_data)
{
  Summing *self = user_data;
  guint64 length = self->samples.end - self->samples.first;
  TrcRun run = { self->samples.first + (guint) (length * job / self->n_parts),
                 self->samples.first + (guint) (length * (job + 1) / self->n_parts) };
  g_autofree guint32 *by_group = g_new0 (guint32, self->all->n_groups + 1);

  self->parts[job] = g_array_new (FALSE, FALSE, sizeof (TrcStackSum));
  if (are_groups_uniform (self))
    count_samples (self, run, by_group, self->parts[job]);
  else
    add_samples (self, run, by_group, self->parts[job]);
}

GArray *
trc_sum_stacks (const TrcModel *model,
                const TrcStackSamples *all,
                const TrcSelection *selection,
                const TrcFlameOptions *options,
                GCancellable *cancellable)
{
  g_autoptr (GArray) sums = g_array_new (FALSE, FALSE, sizeof (TrcStackSum));
  g_autoptr (GHashTable) threads =
      selection->rows != NULL ? list_selected_threads (model, selection->rows) : NULL;
  Summing self = { model->marks.store,
                   all,
                   selection,
                   options,
                   cancellable,
                   trc_weight_get_unit (options->weight),
                   .selected_threads = threads,
                   .roles = model->roles };

  if (options->thread_of != NULL)
    self.only_thread = find_only_thread (&self, options->thread_of);
  self.samples = find_samples (&self);
  self.n_parts = MIN ((self.samples.end - self.samples.first) / MIN_SAMPLES_PER_JOB + 1,
                      g_get_num_processors ());
  self.parts = g_new0 (GArray *, self.n_parts);
  trc_run_jobs (self.n_parts, sum_part, &self, cancellable);

  for (guint i = 0; i < self.n_parts; i++)
    if (self.parts[i] != NULL)
      {
        g_array_append_vals (sums, self.parts[i]->data, self.parts[i]->len);
        g_array_unref (self.parts[i]);
      }

  g_free (self.parts);
  return self.lacks_time || (self.has_untimed && sums->len == 0) ? NULL : g_steal_pointer (&sums);
}
