#include "analysis/calls/trc-stack-sums.h"

#include "base/trc-hash.h"
#include "base/trc-sort.h"

#define MIN_SAMPLES_PER_JOB 65536u
#define FIRST_SLOTS 256u

/* Samples are looked up in batches, so that their slots can be fetched together. */
#define BATCH_LENGTH 64u

typedef struct
{
  const TrcTrace *trace;
  gint64 pid;
  gint64 tid; /* TRC_ID_NONE for all of the process. */
} ThreadKey;

/* An open hash table that holds its sums itself. A slot is free if it counts no sample. */
typedef struct
{
  TrcStackSum *slots;
  guint n_slots;
  guint length;
} Part;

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
  Part *parts;
  guint n_parts;
  atomic_bool lacks_time;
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

  for (guint i = 0; i < self->all->length && row->thread == NULL; i++)
    if (self->all->samples[i].tid == key.tid)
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

/* Counts the samples up to @time_ns. Those without a time come last. */
static guint
count_until (const Summing *self, gint64 time_ns)
{
  guint low = 0, high = self->all->length;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;
      gint64 middle_ns = trc_store_get_time (self->store, self->all->samples[middle].event);

      if (middle_ns != TRC_TIME_NONE && middle_ns <= time_ns)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

/* A wait may have begun at any time before the range. */
static TrcRun
find_samples (const Summing *self)
{
  TrcRange range = self->selection->range;

  if (trc_range_equal (range, TRC_RANGE_ALL))
    return (TrcRun){ 0, self->all->length };

  return (TrcRun){ self->unit == TRC_UNIT_BLOCKED
                       ? 0
                       : count_until (self, MIN (range.begin_ns - 1, range.end_ns)),
                   count_until (self, range.end_ns) };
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

/* Returns 0 for a sample that does not count. */
static inline gint64
weigh (Summing *self, const TrcStackSample *sample)
{
  if (sample->unit != self->unit || sample->weight == 0 ||
      !trc_matches_has_event (self->selection->matches, sample->event) ||
      ((self->only_thread.trace != NULL || self->selected_threads != NULL) &&
       !is_on_chosen_thread (self, sample)))
    return 0;

  switch (self->options->weight)
    {
    case TRC_WEIGHT_CPU:
      if (G_UNLIKELY (sample->duration_ns == 0))
        self->lacks_time = TRUE;
      return sample->duration_ns;
    case TRC_WEIGHT_BLOCKED:
      return weigh_wait (self, sample);
    case TRC_WEIGHT_UNFREED:
      return trc_bits_get (self->options->heap->unfreed, sample->event) ? sample->weight : 0;
    default:
      return sample->weight;
    }
}

static inline guint32
hash_sum (const TrcCallSite *site, guint32 signature_id)
{
  return trc_hash_finish (trc_hash_mix ((guintptr) site, (guint64) signature_id << 40));
}

static inline TrcStackSum *
find_slot (const Part *self, guint32 hash, const TrcCallSite *site, guint32 signature_id)
{
  for (;; hash++)
    {
      TrcStackSum *slot = &self->slots[hash & (self->n_slots - 1)];

      if ((slot->site == site && slot->signature_id == signature_id) || slot->count == 0)
        return slot;
    }
}

static void
grow (Part *self)
{
  Part old = *self;

  self->n_slots = MAX (2 * old.n_slots, FIRST_SLOTS);
  self->slots = g_new0 (TrcStackSum, self->n_slots);
  for (guint i = 0; i < old.n_slots; i++)
    {
      const TrcStackSum *sum = &old.slots[i];

      if (sum->count > 0)
        *find_slot (self, hash_sum (sum->site, sum->signature_id), sum->site, sum->signature_id) =
            *sum;
    }

  g_free (old.slots);
}

/* A sample that counts, on its way into the table. */
typedef struct
{
  const TrcStackSample *sample;
  gint64 weight;
  guint32 signature_id;
  guint32 hash;
} Pending;

static inline void
add_sample (Part *part, const Pending *pending)
{
  const TrcStackSample *sample = pending->sample;
  TrcStackSum *sum = find_slot (part, pending->hash, sample->site, pending->signature_id);

  if (G_UNLIKELY (sum->count == 0))
    {
      *sum = (TrcStackSum){ sample->site, pending->signature_id, .first = sample->event };
      part->length++;
    }

  sum->count++;
  sum->weight = MIN (sum->weight + pending->weight, TRC_TIME_LIMIT);
  if (G_UNLIKELY (pending->weight > sum->heaviest_weight))
    {
      sum->heaviest = sample->event;
      sum->heaviest_weight = pending->weight;
    }
}

static void
sum_batch (Summing *self, Part *part, guint first, guint end)
{
  Pending batch[BATCH_LENGTH];
  guint length = 0;

  if (2 * (part->length + BATCH_LENGTH) > part->n_slots)
    grow (part);

  for (guint i = first; i < end; i++)
    {
      const TrcStackSample *sample = &self->all->samples[i];
      Pending pending = { sample, weigh (self, sample) };
      const TrcStackSum *slot;

      if (pending.weight == 0)
        continue;

      pending.signature_id = trc_store_get_signature_id (self->store, sample->event);
      pending.hash = hash_sum (sample->site, pending.signature_id);
      slot = &part->slots[pending.hash & (part->n_slots - 1)];
      __builtin_prefetch (slot);
      __builtin_prefetch (slot + 1);
      batch[length++] = pending;
    }

  for (guint i = 0; i < length; i++)
    add_sample (part, &batch[i]);
}

static void
sum_part (guint job, gpointer user_data)
{
  Summing *self = user_data;
  guint64 length = self->samples.end - self->samples.first;
  guint first = self->samples.first + (guint) (length * job / self->n_parts);
  guint end = self->samples.first + (guint) (length * (job + 1) / self->n_parts);
  Part part = { 0 };

  for (; first < end && !self->lacks_time && !g_cancellable_is_cancelled (self->cancellable);
       first += BATCH_LENGTH)
    sum_batch (self, &part, first, MIN (first + BATCH_LENGTH, end));

  self->parts[job] = part;
}

typedef struct
{
  const TrcStore *store;
  const TrcStackSum *slots;
} Ordering;

static guint64
get_event_key (guint32 slot, gpointer ordering)
{
  return ((const Ordering *) ordering)->slots[slot].first;
}

static guint64
get_time_key (guint32 slot, gpointer user_data)
{
  const Ordering *self = user_data;

  return trc_key_from_signed (trc_store_get_time (self->store, self->slots[slot].first));
}

static void
append_part (const Summing *self, const Part *part, GArray *sums)
{
  g_autofree guint32 *order = g_new (guint32, part->length + 1);
  Ordering ordering = { self->store, part->slots };
  guint length = 0;

  for (guint i = 0; i < part->n_slots; i++)
    if (part->slots[i].count > 0)
      order[length++] = i;

  trc_sort_by_key (order, length, get_event_key, &ordering, NULL);
  trc_sort_by_key (order, length, get_time_key, &ordering, NULL);
  for (guint i = 0; i < length; i++)
    g_array_append_val (sums, part->slots[order[i]]);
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
                   .selected_threads = threads };

  if (options->thread_of != NULL)
    self.only_thread = find_only_thread (&self, options->thread_of);
  self.samples = find_samples (&self);
  self.n_parts = MIN ((self.samples.end - self.samples.first) / MIN_SAMPLES_PER_JOB + 1,
                      g_get_num_processors ());
  self.parts = g_new0 (Part, self.n_parts);
  trc_run_jobs (self.n_parts, sum_part, &self, cancellable);

  for (Part *part = self.parts; part < self.parts + self.n_parts; part++)
    {
      append_part (&self, part, sums);
      g_free (part->slots);
    }

  g_free (self.parts);
  return self.lacks_time ? NULL : g_steal_pointer (&sums);
}
