#include "analysis/chart/trc-flame-chart.h"

#include <glib/gi18n.h>

#include "analysis/frames/trc-function-kinds.h"
#include "base/trc-text.h"
#include "ir/trc-wait.h"
#include "model/derive/trc-event-summary.h"

/* A profiler that also samples idle threads leaves a gap only when it is late itself. */
#define MAX_LATENESS_NS (20 * TRC_NS_PER_MS)

/* States and waits are polled, so they do not meet exactly. */
#define STATE_SLACK_NS TRC_NS_PER_MS

/* The sample before the one that is being added. */
typedef struct
{
  gint64 time_ns;
  gint64 period_ns; /* 0 for a wait. */
  gint64 end_ns;
  gboolean is_wait;
  gboolean has_slice;
} Previous;

typedef struct
{
  TrcFlameChart *chart;
  GArray *slices; /* Until the tree is fitted, their nodes are the numbers of stacks. */
  Previous previous;
  guint state_hint;
  GHashTable *idle_stacks[2]; /* For samples and for waits: the verdict, by call site. */
} Builder;

/* The samples of a row that some request is for. */
typedef struct
{
  GPtrArray *threads; /* Thread, in the order of their first samples. */
  GHashTable *by_tid;
} Pile;

typedef struct
{
  TrcSampledThread sampled;
  GArray *samples; /* Their indexes. */
} Thread;

guint *
trc_count_chart_samples (const TrcModel *model)
{
  const TrcEventSummary *events = model->events;
  guint *counts = g_new0 (guint, model->rows->len + 1);

  for (guint i = 0; i < events->store->signatures->len; i++)
    {
      const TrcRow *row = model->rows_by_signature[i];
      const TrcRole *role = events->roles[i];

      if (row != NULL && row->type == TRC_ROW_EVENTS && role->stack_path != NULL &&
          role->unit != TRC_UNIT_BYTES)
        counts[row->index] =
            MAX (counts[row->index], 1) + (role->unit == TRC_UNIT_SAMPLES ? events->counts[i] : 0);
    }

  return counts;
}

static void
free_thread (gpointer thread)
{
  g_array_unref (((Thread *) thread)->samples);
  g_free (thread);
}

static void
free_pile (gpointer data)
{
  Pile *pile = data;

  if (pile == NULL)
    return;

  g_hash_table_unref (pile->by_tid);
  g_ptr_array_unref (pile->threads);
  g_free (pile);
}

static void
add_to_pile (Pile *pile, gint64 tid, guint index)
{
  Thread *thread = g_hash_table_lookup (pile->by_tid, &tid);

  if (thread == NULL)
    {
      thread = g_memdup2 (&(Thread){ { tid }, g_array_new (FALSE, FALSE, sizeof (guint)) },
                          sizeof *thread);
      g_hash_table_insert (pile->by_tid, &thread->sampled.tid, thread);
      g_ptr_array_add (pile->threads, thread);
    }

  thread->sampled.n_samples++;
  g_array_append_val (thread->samples, index);
}

/* Returns a Pile, or NULL, for each row. */
static GPtrArray *
sort_into_piles (const TrcModel *model, const TrcStackSamples *all, const GArray *requests)
{
  GPtrArray *piles = g_ptr_array_new_with_free_func (free_pile);

  g_ptr_array_set_size (piles, (int) model->rows->len);
  for (guint i = 0; i < requests->len; i++)
    {
      gpointer *pile = &piles->pdata[g_array_index (requests, TrcChartRequest, i).row->index];

      if (*pile == NULL)
        *pile = g_memdup2 (&(Pile){ g_ptr_array_new_with_free_func (free_thread),
                                    g_hash_table_new (g_int64_hash, g_int64_equal) },
                           sizeof (Pile));
    }

  for (guint i = 0; i < all->length; i++)
    {
      const TrcSampleGroup *group = &all->groups[all->group_indexes[i]];
      const TrcRow *row = model->rows_by_signature[group->signature_id];

      if (row != NULL && piles->pdata[row->index] != NULL && group->unit != TRC_UNIT_BYTES &&
          group->has_time)
        add_to_pile (piles->pdata[row->index], group->tid, i);
    }

  return piles;
}

/* How much of @gap the thread's states show it running or waiting for a CPU. */
static gint64
measure_awake_time (Builder *self, const TrcRow *states, TrcRange gap)
{
  const TrcModel *model = self->chart->model;
  const TrcLane *lane = &states->lanes[0];
  gint64 awake_ns = 0;

  self->state_hint = trc_lane_find_first_near (lane, &model->marks, gap.begin_ns, self->state_hint);
  for (guint i = self->state_hint; i < lane->length; i++)
    {
      TrcMarkId mark = trc_lane_get_mark (lane, i);
      TrcRange time = trc_marks_get_time (&model->marks, mark);
      TrcThreadState state =
          trc_model_get_state (model, trc_marks_get_signature_id (&model->marks, mark));

      if (time.begin_ns >= gap.end_ns)
        break;
      if (state == TRC_THREAD_RUNNING || state == TRC_THREAD_RUNNABLE)
        awake_ns += trc_measure_time_in (time, gap);
    }

  return awake_ns;
}

/* Whether the trace shows that the thread did not go to sleep, unseen, in @gap. */
static gboolean
is_bridged (Builder *self, const TrcStackSample *sample, TrcRange gap)
{
  const TrcModel *model = self->chart->model;
  const TrcThread *thread = self->chart->row->thread;
  gint64 length_ns = trc_range_get_length (gap);

  if (length_ns <= 0)
    return TRUE;
  if (thread != NULL && thread->states != NULL && thread->states->n_lanes > 0)
    return length_ns - measure_awake_time (self, thread->states, gap) <= STATE_SLACK_NS;

  return sample->unit == TRC_UNIT_SAMPLES && length_ns <= MAX_LATENESS_NS &&
         trc_role_table_lookup (model->roles,
                                trc_store_get_signature (model->marks.store, sample->event))
                 ->type != TRC_ROLE_STACK_SAMPLE;
}

/* A wait has exact ends. Any other sample stands for one period around it, and meets its neighbour
 * halfway unless a sample is missing between them. This may move the end of the previous one. */
static TrcRange
place (Previous *previous, const TrcStackSample *sample, gint64 time_ns)
{
  gint64 period_ns = sample->unit == TRC_UNIT_SAMPLES ? sample->duration_ns : 0;
  gint64 begin_ns = trc_time_add (time_ns, -period_ns / 2);
  gint64 end_ns = trc_time_add (begin_ns, sample->duration_ns);
  gint64 distance_ns = time_ns - previous->time_ns;

  if (previous->period_ns > 0 && period_ns > 0 && distance_ns - period_ns <= period_ns / 2)
    previous->end_ns = begin_ns = previous->time_ns + distance_ns / 2;
  else if (sample->unit == TRC_UNIT_BLOCKED || previous->end_ns > time_ns)
    previous->end_ns = MIN (previous->end_ns, time_ns);

  return (TrcRange){ MAX (begin_ns, previous->end_ns), end_ns };
}

/* A main loop that waits for events does nothing, and neither does a script engine outside its
 * scripts. A nested loop keeps its caller waiting. */
static gboolean
is_idle (Builder *self, const TrcCallSite *stack, gboolean is_wait)
{
  const TrcCallSite *loop;
  gpointer known;
  gboolean verdict;

  if (g_hash_table_lookup_extended (self->idle_stacks[is_wait], stack, NULL, &known))
    return known != NULL;

  loop = is_wait ? trc_stack_find_waiting_loop (stack) : NULL;
  verdict = is_wait ? loop != NULL && !trc_loop_is_nested (loop)
                    : stack == NULL || trc_stack_is_outside_script (stack);
  g_hash_table_insert (self->idle_stacks[is_wait], (gpointer) stack, GINT_TO_POINTER (verdict));
  return verdict;
}

static void
add_sample (Builder *self, const TrcStackSample *sample)
{
  const TrcStore *store = self->chart->model->marks.store;
  gboolean is_wait = sample->unit == TRC_UNIT_BLOCKED;
  gint64 time_ns = trc_store_get_time (store, sample->event);
  TrcSlice slice = { .event = sample->event };
  TrcWait wait = is_wait ? trc_store_read_wait (store, sample->event) : (TrcWait){ 0 };

  /* The ends of a wait may be a little off, and a sample there must not cut it short. */
  if (!is_wait && self->previous.is_wait && time_ns < self->previous.end_ns)
    return;

  slice.time = place (&self->previous, sample, time_ns);
  if (self->previous.has_slice)
    {
      g_array_index (self->slices, TrcSlice, self->slices->len - 1).time.end_ns =
          self->previous.end_ns;
      slice.is_joined =
          is_bridged (self, sample, (TrcRange){ self->previous.end_ns, slice.time.begin_ns }) != 0;
    }

  self->previous = (Previous){ time_ns, is_wait ? 0 : sample->duration_ns, slice.time.end_ns,
                               is_wait, !wait.is_idle && !is_idle (self, sample->site, is_wait) };
  if (!self->previous.has_slice)
    return;

  slice.node = trc_chart_tree_add (self->chart->tree, sample->site, is_wait ? wait.syscall : NULL,
                                   sample->duration_ns) &
               G_MAXINT32;
  g_array_append_val (self->slices, slice);
}

static GArray *
list_matching (const GArray *slices, const TrcMatches *matches)
{
  GArray *matching = g_array_new (FALSE, FALSE, sizeof (TrcSlice));
  gboolean follows_match = FALSE;

  for (guint i = 0; i < slices->len; i++)
    {
      TrcSlice slice = g_array_index (slices, TrcSlice, i);

      slice.is_joined = slice.is_joined && follows_match;
      follows_match = trc_matches_has_event (matches, slice.event);
      if (follows_match)
        g_array_append_val (matching, slice);
    }

  return matching;
}

static void
fill (TrcFlameChart *chart,
      const TrcStackSamples *all,
      const Thread *thread,
      const TrcMatches *matches,
      GCancellable *cancellable)
{
  guint n_samples = thread != NULL ? thread->samples->len : 0;
  g_autoptr (GHashTable) idle_samples = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) idle_waits = g_hash_table_new (NULL, NULL);
  Builder builder = { chart,
                      g_array_sized_new (FALSE, FALSE, sizeof (TrcSlice), n_samples + 1),
                      { -TRC_TIME_LIMIT, 0, -TRC_TIME_LIMIT },
                      0,
                      { idle_samples, idle_waits } };
  GArray *slices = builder.slices;

  for (guint i = 0; i < n_samples && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TrcStackSample sample =
          trc_stack_samples_get (all, g_array_index (thread->samples, guint, i));

      add_sample (&builder, &sample);
    }

  trc_chart_tree_fit (chart->tree, chart->n_lanes, cancellable);
  for (guint i = 0; i < slices->len; i++)
    {
      TrcSlice *slice = &g_array_index (slices, TrcSlice, i);

      slice->node = trc_chart_tree_find_leaf (chart->tree, slice->node) & G_MAXINT32;
    }

  chart->n_samples = n_samples;
  chart->depth = trc_chart_tree_get_depth (chart->tree);
  chart->usual_lanes = trc_chart_tree_get_usual_lanes (chart->tree);
  chart->n_lanes = chart->n_lanes > 0 ? MIN (chart->n_lanes, chart->depth) : chart->usual_lanes;
  if (matches != NULL)
    chart->matching = trc_chart_index_new (chart->tree, list_matching (slices, matches));
  chart->all = trc_chart_index_new (chart->tree, slices);
}

static int
compare_threads (gconstpointer data_a, gconstpointer data_b)
{
  const TrcSampledThread *a = data_a, *b = data_b;

  return (a->n_samples < b->n_samples) - (a->n_samples > b->n_samples);
}

/* Without samples of the main thread, the first that has some stands in. That one stays the same as
 * a capture grows. */
static const Thread *
find_thread (const Pile *pile, const TrcChartRequest *request)
{
  const Thread *thread = g_hash_table_lookup (
      pile->by_tid, request->is_of_other_thread ? &request->tid : &request->row->process->pid);

  return thread != NULL || request->is_of_other_thread || pile->threads->len == 0
             ? thread
             : pile->threads->pdata[0];
}

static TrcFlameChart *
new_chart (TrcModel *model, const TrcChartRequest *request, const Pile *pile, const Thread *thread)
{
  TrcFlameChart *self = g_atomic_rc_box_new0 (TrcFlameChart);

  self->model = trc_model_ref (model);
  self->row = request->row;
  self->tid = thread != NULL ? thread->sampled.tid : TRC_ID_NONE;
  self->n_lanes = request->n_lanes;
  self->tree = trc_chart_tree_new ();
  self->others = g_array_new (FALSE, FALSE, sizeof (TrcSampledThread));

  for (guint i = 0; i < pile->threads->len && !request->is_of_other_thread; i++)
    if (pile->threads->pdata[i] != thread)
      g_array_append_val (self->others, ((const Thread *) pile->threads->pdata[i])->sampled);
  g_array_sort (self->others, compare_threads);
  return self;
}

GPtrArray *
trc_flame_charts_new (TrcModel *model,
                      const TrcMatches *matches,
                      const GArray *requests,
                      GCancellable *cancellable)
{
  const TrcStackSamples *all = trc_profile_load (model->profile, NULL, cancellable);
  g_autoptr (GPtrArray) charts =
      g_ptr_array_new_with_free_func ((GDestroyNotify) trc_flame_chart_unref);
  g_autoptr (GPtrArray) piles = NULL;

  if (all == NULL)
    return NULL;

  piles = sort_into_piles (model, all, requests);
  for (guint i = 0; i < requests->len; i++)
    {
      const TrcChartRequest *request = &g_array_index (requests, TrcChartRequest, i);
      const Pile *pile = piles->pdata[request->row->index];
      const Thread *thread = find_thread (pile, request);

      g_ptr_array_add (charts, new_chart (model, request, pile, thread));
      fill (charts->pdata[i], all, thread, matches, cancellable);
    }

  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&charts);
}

TrcFlameChart *
trc_flame_chart_ref (const TrcFlameChart *self)
{
  return g_atomic_rc_box_acquire ((TrcFlameChart *) self);
}

static void
finalize (gpointer data)
{
  TrcFlameChart *self = data;

  g_clear_pointer (&self->matching, trc_chart_index_free);
  trc_chart_index_free (self->all);
  trc_chart_tree_free (self->tree);
  g_array_unref (self->others);
  trc_model_unref (self->model);
}

void
trc_flame_chart_unref (TrcFlameChart *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

char *
trc_chart_node_dup_name (const TrcChartNode *self)
{
  if (self->syscall == NULL)
    return g_strdup (self->site->function);

  /* Translators: %s is a system call, such as "futex". */
  return *self->syscall != '\0' ? g_strdup_printf (_ ("Waiting in %s"), self->syscall)
                                : g_strdup (_ ("Waiting"));
}

char *
trc_call_describe_samples (const TrcCall *self)
{
  guint n_samples = self->slices.end - self->slices.first;
  g_autofree char *count = trc_format_count (n_samples);
  g_autofree char *running = trc_format_duration (self->running_ns);

  if (self->node->syscall != NULL)
    return NULL;
  if (self->running_ns == trc_range_get_length (self->time))
    return g_strdup_printf (ngettext ("%s sample", "%s samples", n_samples), count);

  return g_strdup_printf (
      /* Translators: a number and a duration. */
      ngettext ("%s sample, running for %s", "%s samples, running for %s", n_samples), count,
      running);
}
