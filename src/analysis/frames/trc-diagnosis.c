#include "analysis/frames/trc-diagnosis-private.h"

#include "analysis/frames/trc-holder-private.h"

/* So many marks of a frame are looked into, and for each state so many functions. */
#define MAX_DIAGNOSED 8u
#define MAX_LEADS 3

#define NAME_WORTH 4

/* Frames that all overlap would each go over all samples and states. */
#define MAX_COVERINGS 128

/* What a thread does in a typical frame. */
typedef struct
{
  gboolean is_known;
  GHashTable *running; /* By function. */
  GHashTable *blocked;
  TrcStateTimes times;
  double length_ns;
} Usual;

typedef struct
{
  TrcHistory *history;
  gboolean owns_history;
  Usual usual[2]; /* Without and with the gap. */
} Thread;

struct _TrcDiagnosis
{
  const TrcFrameSource *source;
  GHashTable *threads; /* Thread, by TrcThread. The one that draws is under NULL. */
  TrcTimeSplit *split;
  GArray *causes;
  double diagnosed_ns;
};

static void
free_thread (gpointer data)
{
  Thread *self = data;

  for (int i = 0; i < 2; i++)
    {
      g_clear_pointer (&self->usual[i].running, g_hash_table_unref);
      g_clear_pointer (&self->usual[i].blocked, g_hash_table_unref);
    }

  if (self->owns_history)
    trc_history_free (self->history);
  g_free (self);
}

TrcDiagnosis *
trc_diagnosis_new (const TrcFrameSource *source, TrcHistory *history)
{
  TrcDiagnosis *self = g_new (TrcDiagnosis, 1);

  *self = (TrcDiagnosis){ source, g_hash_table_new_full (NULL, NULL, NULL, free_thread),
                          trc_time_split_new (), g_array_new (FALSE, FALSE, sizeof (TrcCause)) };
  g_hash_table_insert (self->threads, NULL, g_memdup2 (&(Thread){ history }, sizeof (Thread)));
  return self;
}

void
trc_diagnosis_free (TrcDiagnosis *self)
{
  g_hash_table_unref (self->threads);
  trc_time_split_free (self->split);
  g_array_unref (self->causes);
  g_free (self);
}

static Thread *
get_thread (TrcDiagnosis *self, const TrcThread *key)
{
  Thread *thread = g_hash_table_lookup (self->threads, NULL);

  if (key == NULL || key == thread->history->thread ||
      (thread->history->waits != NULL && trc_thread_is_made_up (key)))
    return thread;

  thread = g_hash_table_lookup (self->threads, key);
  if (thread == NULL)
    {
      thread =
          g_memdup2 (&(Thread){ trc_history_new_for_thread (self->source->analysis, key), TRUE },
                     sizeof (Thread));
      g_hash_table_insert (self->threads, (gpointer) key, thread);
    }

  return thread;
}

/* A good frame has only a sample or two, so this is a mean where marks have a median. */
static const Usual *
get_usual (TrcDiagnosis *self, Thread *thread, gboolean with_gap)
{
  const GArray *good = self->source->good_frames;
  Usual *usual = &thread->usual[with_gap];

  if (usual->is_known)
    return usual;

  trc_time_split_reset (self->split);
  for (guint i = 0; i < good->len; i++)
    {
      guint index = g_array_index (good, guint, i);
      TrcRange time = trc_frame_source_get_work (self->source, index);

      if (with_gap && index > 0)
        time.begin_ns =
            MIN (trc_frame_source_get_work (self->source, index - 1).end_ns, time.begin_ns);
      trc_time_split_add (self->split, thread->history, time);
      usual->length_ns += (double) trc_range_get_length (time);
    }

  trc_time_split_finish (self->split);
  usual->running = trc_stack_tally_list_usual (self->split->running, good->len);
  usual->blocked = trc_stack_tally_list_usual (self->split->blocked, good->len);
  usual->times = self->split->times;
  usual->is_known = TRUE;
  return usual;
}

/* On a crowded machine, work that is too slow anyway spends most of its time waiting for a CPU. */
static TrcThreadState
get_busy_state (const TrcDiagnosis *self, TrcStateTimes times)
{
  return times.running_ns >= times.runnable_ns || times.running_ns > self->source->budget_ns
             ? TRC_THREAD_RUNNING
             : TRC_THREAD_RUNNABLE;
}

/* Sets the state that has most of the excess, if one has. */
static void
set_state (TrcCause *cause, const Usual *usual, TrcThreadState busy_state)
{
  double scale = usual->length_ns > 0 ? (double) cause->usual_ns / usual->length_ns : 0;
  double busy_ns = (double) (cause->times.running_ns + cause->times.runnable_ns) -
                   scale * ((double) usual->times.running_ns + (double) usual->times.runnable_ns);
  double blocked_ns = (double) cause->times.blocked_ns - scale * (double) usual->times.blocked_ns;

  if (2 * MAX (busy_ns, blocked_ns) >= (double) MAX (trc_cause_get_excess (cause), 1))
    cause->state = busy_ns >= blocked_ns ? busy_state : TRC_THREAD_BLOCKED;
}

static void
add_times (TrcStateTimes *self, TrcStateTimes other, int sign)
{
  self->running_ns = MAX (self->running_ns + sign * other.running_ns, 0);
  self->runnable_ns = MAX (self->runnable_ns + sign * other.runnable_ns, 0);
  self->blocked_ns = MAX (self->blocked_ns + sign * other.blocked_ns, 0);
}

/* A function may run under several marks, and so may all the others. */
static void
add_part (TrcDiagnosis *self, const TrcCause *part)
{
  for (guint i = 0; i < self->causes->len && (part->lead.function != NULL || part->is_rest); i++)
    {
      TrcCause *other = &g_array_index (self->causes, TrcCause, i);

      if (part->is_rest ? other->is_rest
                        : other->lead.function != NULL && other->state == part->state &&
                              other->lead.function->function == part->lead.function->function)
        {
          other->time_ns += part->time_ns;
          other->usual_ns += part->is_rest ? part->usual_ns : 0;
          other->lead.n_samples += part->lead.n_samples;
          add_times (&other->times, part->times, 1);
          return;
        }
    }

  g_array_append_vals (self->causes, part, 1);
}

/* Moves the time of a function out of @rest, into a cause of its own. */
static void
split_off (TrcDiagnosis *self, TrcCause *rest, TrcCause part)
{
  part.time_ns =
      MIN (part.times.running_ns + part.times.runnable_ns + part.times.blocked_ns, rest->time_ns);
  rest->time_ns -= part.time_ns;
  rest->usual_ns = MAX (rest->usual_ns - part.usual_ns, 0);
  add_times (&rest->times, part.times, -1);

  add_part (self, &part);
}

static void
split_off_functions (TrcDiagnosis *self, TrcCause *rest, const Usual *usual, TrcThreadState state)
{
  TrcStateTimes whole = self->split->times;
  gboolean is_blocked = state == TRC_THREAD_BLOCKED;
  double time_ns, usual_ns;

  for (int i = 0; i < MAX_LEADS; i++)
    {
      TrcCause part = { rest->type, rest->mark, .state = state };

      if (!trc_stack_tally_take_lead (is_blocked ? self->split->blocked : self->split->running,
                                      is_blocked ? usual->blocked : usual->running, &part.lead,
                                      &time_ns, &usual_ns))
        return;

      part.usual_ns = (gint64) usual_ns;
      if (is_blocked)
        {
          part.times.blocked_ns = (gint64) time_ns;
          part.holder = trc_take_holder (self->source->analysis, self->split->waits,
                                         part.lead.function->function);
        }
      else
        {
          part.times.running_ns = (gint64) time_ns;
          part.times.runnable_ns =
              (gint64) (time_ns / (double) MAX (whole.running_ns, 1) * (double) whole.runnable_ns);
        }

      split_off (self, rest, part);
    }
}

static int
compare_causes (gconstpointer a, gconstpointer b, gpointer user_data)
{
  return (trc_cause_get_excess (a) < trc_cause_get_excess (b)) -
         (trc_cause_get_excess (a) > trc_cause_get_excess (b));
}

static gboolean
tells_little (const TrcCause *cause)
{
  const TrcCallSite *function = cause->lead.function;

  return function == NULL || (!function->is_named && function->is_system);
}

/* By excess; but a name is worth more than a somewhat larger part of the same state without one. */
static void
rank_parts (TrcCause *parts, guint length)
{
  g_qsort_with_data (parts, (int) length, sizeof *parts, compare_causes, NULL);

  for (guint i = 1; i < length && tells_little (&parts[0]); i++)
    if (!tells_little (&parts[i]) && parts[i].state == parts[0].state &&
        trc_cause_get_excess (&parts[i]) >= trc_cause_get_excess (&parts[0]) / NAME_WORTH)
      {
        TrcCause named = parts[i];

        memmove (parts + 1, parts, i * sizeof *parts);
        parts[0] = named;
      }
}

/* Returns NULL if no stretch of the cause has a thread. */
static const Usual *
split_cause (TrcDiagnosis *self, const GArray *stretches, guint key, gboolean has_gap)
{
  const Usual *usual = NULL;

  for (guint i = 0; i < stretches->len; i++)
    {
      const TrcStretch *stretch = &g_array_index (stretches, TrcStretch, i);
      Thread *thread = stretch->key == key ? get_thread (self, stretch->thread) : NULL;

      if (thread == NULL)
        continue;

      if (usual == NULL)
        {
          usual = get_usual (self, thread, has_gap);
          trc_time_split_reset (self->split);
        }
      trc_time_split_add (self->split, thread->history, stretch->time);
    }

  if (usual != NULL)
    trc_time_split_finish (self->split);
  return usual;
}

static void
diagnose_cause (TrcDiagnosis *self, const GArray *stretches, TrcCause rest, gboolean has_gap)
{
  const Usual *usual = split_cause (
      self, stretches, trc_cause_get_key (&rest, self->source->analysis->model), has_gap);
  guint first = self->causes->len;

  if (usual != NULL)
    {
      TrcThreadState busy_state = get_busy_state (self, self->split->times);

      rest.times = self->split->times;

      /* Where a thread happened to be when it lost its CPU is not to blame. */
      if (busy_state == TRC_THREAD_RUNNING)
        split_off_functions (self, &rest, usual, TRC_THREAD_RUNNING);

      /* What the other process did says more than where this one waited for it. */
      if (rest.type != TRC_CAUSE_PEER)
        split_off_functions (self, &rest, usual, TRC_THREAD_BLOCKED);

      set_state (&rest, usual, busy_state);
      if (rest.state == TRC_THREAD_BLOCKED && rest.type != TRC_CAUSE_PEER)
        rest.holder = trc_take_holder (self->source->analysis, self->split->waits, NULL);
      else if (rest.state == TRC_THREAD_RUNNABLE)
        trc_cause_find_rivals (&rest, self->source->analysis->model, self->split->queued);
      rest.is_rest =
          rest.state == TRC_THREAD_RUNNING && rest.times.running_ns < self->split->times.running_ns;
    }

  if (rest.time_ns > 0)
    add_part (self, &rest);
  if (self->causes->len > first)
    rank_parts (&g_array_index (self->causes, TrcCause, first), self->causes->len - first);
}

GArray *
trc_diagnose_frame (TrcDiagnosis *self, TrcBlame *blame, gint64 gap_begin_ns, TrcRange work)
{
  const GArray *by_mark = trc_blame_frame (blame, gap_begin_ns, work);
  const GArray *stretches = trc_blame_get_stretches (blame);
  gint64 length_ns = work.end_ns - gap_begin_ns;
  g_autoptr (GArray) sorted = NULL;

  g_array_append_vals (g_array_set_size (self->causes, 0), by_mark->data, by_mark->len);
  g_array_sort_with_data (self->causes, compare_causes, NULL);

  self->diagnosed_ns += (double) length_ns;
  if (stretches->len == 0 ||
      self->diagnosed_ns >
          MAX_COVERINGS * (double) trc_range_get_length (self->source->analysis->model->time))
    return self->causes;

  sorted = g_array_copy (self->causes);
  g_array_set_size (self->causes, 0);
  for (guint i = 0; i < sorted->len; i++)
    {
      const TrcCause *cause = &g_array_index (sorted, TrcCause, i);

      if (i == 0 || (i < MAX_DIAGNOSED && trc_cause_is_notable (cause, length_ns)))
        diagnose_cause (self, stretches, *cause, gap_begin_ns < work.begin_ns);
      else
        g_array_append_vals (self->causes, cause, 1);
    }

  return self->causes;
}

GArray *
trc_frame_source_explain (const TrcFrameSource *self, guint index)
{
  g_autoptr (TrcBlame) blame = trc_blame_new (self);
  g_autoptr (TrcHistory) history = trc_history_new_for_source (self);
  g_autoptr (TrcDiagnosis) diagnosis = trc_diagnosis_new (self, history);
  TrcRange time = trc_frame_source_get_time (self, index);
  TrcRange work = trc_frame_source_get_work (self, index);

  work = (TrcRange){ CLAMP (work.begin_ns, time.begin_ns, time.end_ns), time.end_ns };
  return g_array_ref (trc_diagnose_frame (diagnosis, blame, time.begin_ns, work));
}

const TrcThread *
trc_frame_source_find_thread (const TrcFrameSource *self, guint index)
{
  const TrcModel *model = self->analysis->model;
  const TrcSlowFrame *slow = trc_frame_source_lookup_slow (self, index);
  const TrcCause *cause = slow != NULL ? trc_frame_source_get_cause (self, slow, 0) : NULL;
  const TrcRow *row =
      cause != NULL && cause->type != TRC_CAUSE_UNMARKED && cause->type != TRC_CAUSE_PEER
          ? model->rows_by_signature[trc_marks_get_signature_id (&model->marks, cause->mark)]
          : NULL;
  g_autoptr (TrcHistory) history = NULL;

  if (row != NULL && row->thread != NULL && row->thread->states != NULL)
    return row->thread;

  history = trc_history_new_for_source (self);
  return history->thread;
}
