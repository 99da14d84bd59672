#include "analysis/frames/trc-history-private.h"

#include "analysis/frames/trc-function-kinds.h"
#include "ir/trc-wait.h"

/* A sampler may miss a sleep that is shorter than this, and no longer one. */
#define LONGEST_UNSEEN_SLEEP_NS (20 * TRC_NS_PER_MS)

/* Samples by the clock stand for at most so many times their period. */
#define MAX_STRETCH 2

/* So many frames show which thread and which loop draw them. */
#define N_STUDIED_FRAMES 500u
#define MIN_DRAWING_SAMPLES 3

typedef struct
{
  const TrcTrace *trace;
  gint64 pid;
  gint64 tid;
  GArray *runs;
  GArray *waits;
  GArray *outside;
} ThreadSamples;

typedef enum
{
  WAIT_IDLE = 1,
  WAIT_UNCLEAR,
  WAIT_BLOCKING,
} WaitKind;

static guint
hash_thread (gconstpointer data)
{
  const ThreadSamples *self = data;

  return g_int64_hash (&self->tid) * 31 + g_int64_hash (&self->pid);
}

static gboolean
threads_equal (gconstpointer data_a, gconstpointer data_b)
{
  const ThreadSamples *a = data_a, *b = data_b;

  return a->tid == b->tid && a->pid == b->pid && a->trace == b->trace;
}

static void
free_thread (gpointer data)
{
  ThreadSamples *self = data;

  g_array_unref (self->runs);
  g_array_unref (self->waits);
  g_array_unref (self->outside);
  g_free (self);
}

static ThreadSamples *
ensure_thread (GHashTable *index, ThreadSamples key)
{
  ThreadSamples *thread = g_hash_table_lookup (index, &key);

  if (thread == NULL)
    {
      key.runs = g_array_new (FALSE, FALSE, sizeof (TrcStackSample));
      key.waits = g_array_new (FALSE, FALSE, sizeof (TrcStackSample));
      key.outside = g_array_new (FALSE, FALSE, sizeof (TrcStackSample));
      thread = g_memdup2 (&key, sizeof key);
      g_hash_table_add (index, thread);
    }

  return thread;
}

GHashTable *
trc_index_samples (const TrcModel *model, GCancellable *cancellable)
{
  const TrcStore *store = model->marks.store;
  guint units = trc_find_sample_units (store, model->roles);
  const TrcStackSamples *samples = (units & (1u << TRC_UNIT_SAMPLES | 1u << TRC_UNIT_BLOCKED)) != 0
                                       ? trc_profile_load (model->profile, NULL, cancellable)
                                       : NULL;
  GHashTable *index;

  if (samples == NULL)
    return NULL;

  index = g_hash_table_new_full (hash_thread, threads_equal, free_thread, NULL);
  for (guint i = 0; i < samples->length; i++)
    {
      TrcStackSample sample = trc_stack_samples_get (samples, i);
      const TrcTrack *track = trc_store_get_signature (store, sample.event)->track;
      ThreadSamples *thread;

      if (sample.duration_ns <= 0 || trc_store_get_time (store, sample.event) == TRC_TIME_NONE)
        continue;

      thread = ensure_thread (index, (ThreadSamples){ track->trace->outermost, track->pid,
                                                      sample.tid < 0 ? TRC_ID_NONE : sample.tid });
      g_array_append_val (sample.unit == TRC_UNIT_BLOCKED             ? thread->waits
                          : trc_stack_is_outside_script (sample.site) ? thread->outside
                                                                      : thread->runs,
                          sample);
    }

  return index;
}

static gboolean
take_samples (TrcHistory *self, const TrcFrames *analysis, ThreadSamples key)
{
  const ThreadSamples *found =
      analysis->samples != NULL ? g_hash_table_lookup (analysis->samples, &key) : NULL;

  if (found != NULL)
    {
      self->runs = found->runs;
      self->waits = found->waits->len > 0 ? found->waits : NULL;
      self->outside = found->outside->len > 0 ? found->outside : NULL;
    }

  return found != NULL;
}

static TrcHistory *
new_history (const TrcFrames *analysis, const TrcThread *thread, ThreadSamples key)
{
  TrcHistory *self = g_new0 (TrcHistory, 1);

  self->model = analysis->model;
  self->thread = thread;
  self->states = thread != NULL && thread->states != NULL ? &thread->states->lanes[0] : NULL;
  self->drawing_loops = g_hash_table_new (NULL, NULL);
  self->wait_kinds = g_hash_table_new (NULL, NULL);
  take_samples (self, analysis, key);
  return self;
}

TrcHistory *
trc_history_new_for_thread (const TrcFrames *analysis, const TrcThread *thread)
{
  return new_history (
      analysis, thread,
      (ThreadSamples){ thread->process->trace->outermost, thread->process->pid, thread->tid });
}

void
trc_history_free (TrcHistory *self)
{
  g_hash_table_unref (self->drawing_loops);
  g_hash_table_unref (self->wait_kinds);
  g_free (self);
}

static inline const TrcStackSample *
get_sample (const GArray *samples, guint index)
{
  return &g_array_index (samples, TrcStackSample, index);
}

static TrcRange
get_time (const TrcHistory *self, const TrcStackSample *sample)
{
  gint64 begin_ns = trc_store_get_time (self->model->marks.store, sample->event);

  return (TrcRange){ begin_ns, trc_time_add (begin_ns, sample->duration_ns) };
}

/* Counts the @samples that begin before @time_ns. */
static guint
count_before (const TrcHistory *self, const GArray *samples, gint64 time_ns)
{
  return TRC_COUNT_WHILE (i, samples != NULL ? samples->len : 0,
                          get_time (self, get_sample (samples, i)).begin_ns < time_ns);
}

TrcRun
trc_history_find_runs (const TrcHistory *self, TrcRange time)
{
  return (TrcRun){ count_before (self, self->runs, time.begin_ns),
                   count_before (self, self->runs, time.end_ns) };
}

double
trc_history_measure_samples (const TrcHistory *self, TrcRange time)
{
  TrcRun run = trc_history_find_runs (self, time);
  double length_ns = (double) MAX (trc_range_get_length (time), 1), sampled_ns = 0;
  guint n_outside = count_before (self, self->outside, time.end_ns) -
                    count_before (self, self->outside, time.begin_ns);

  if (run.end == run.first)
    return 0;

  for (guint i = run.first; i < run.end; i++)
    sampled_ns += (double) get_sample (self->runs, i)->duration_ns;

  /* A sampler that goes by the clock misses no state, so a pause in its samples is its own. */
  if (self->outside != NULL)
    return MIN ((double) (run.end - run.first) / (run.end - run.first + n_outside),
                MAX_STRETCH * sampled_ns / length_ns);

  return MIN (sampled_ns / length_ns, 1);
}

/* A nested loop is idle only if frames are drawn from it, as they are under a modal dialog. */
static WaitKind
judge_wait (const TrcHistory *self, const TrcStackSample *wait)
{
  const TrcCallSite *loop = trc_stack_find_waiting_loop (wait->site);

  if (trc_store_read_wait (self->model->marks.store, wait->event).is_idle ||
      (loop != NULL &&
       (!trc_loop_is_nested (loop) ||
        GPOINTER_TO_UINT (g_hash_table_lookup (self->drawing_loops, loop)) >= MIN_DRAWING_SAMPLES)))
    return WAIT_IDLE;

  return wait->site == NULL || trc_stack_is_bare_poll (wait->site) ? WAIT_UNCLEAR : WAIT_BLOCKING;
}

static WaitKind
get_wait_kind (TrcHistory *self, const TrcStackSample *wait)
{
  WaitKind kind = GPOINTER_TO_UINT (g_hash_table_lookup (self->wait_kinds, wait->site));

  if (kind == 0)
    {
      kind = judge_wait (self, wait);
      if (wait->site != NULL)
        g_hash_table_insert (self->wait_kinds, (gpointer) wait->site, GUINT_TO_POINTER (kind));
    }

  return kind;
}

typedef struct
{
  TrcHistory *history;
  TrcPhaseFunc func;
  gpointer user_data;
} Sweep;

static void
emit (const Sweep *self, TrcPhase phase)
{
  WaitKind kind = phase.wait != NULL ? get_wait_kind (self->history, phase.wait) : WAIT_UNCLEAR;

  phase.thread = self->history->thread;
  phase.is_idle = kind == WAIT_IDLE;
  if (kind == WAIT_UNCLEAR)
    phase.wait = NULL;
  if (phase.time.end_ns > phase.time.begin_ns)
    self->func (&phase, self->user_data);
}

/* For a @time in which the thread is not known to have been awake. */
static void
sweep_waits (const Sweep *self, TrcRange time, TrcThreadState state)
{
  const TrcHistory *history = self->history;
  const TrcStackSample *previous = NULL;

  for (guint i = MAX (count_before (history, history->waits, time.begin_ns), 1) - 1;
       time.begin_ns < time.end_ns; i++)
    {
      const TrcStackSample *wait =
          history->waits != NULL && i < history->waits->len ? get_sample (history->waits, i) : NULL;
      TrcRange seen =
          wait != NULL ? get_time (history, wait) : (TrcRange){ time.end_ns, time.end_ns };
      TrcRange unseen = { time.begin_ns, CLAMP (seen.begin_ns, time.begin_ns, time.end_ns) };
      gboolean takes_after =
          state != TRC_THREAD_UNKNOWN && previous != NULL &&
          unseen.end_ns - get_time (history, previous).end_ns < LONGEST_UNSEEN_SLEEP_NS;

      seen = (TrcRange){ unseen.end_ns, CLAMP (seen.end_ns, unseen.end_ns, time.end_ns) };
      emit (self, (TrcPhase){ unseen, state, .wait = takes_after ? previous : NULL });
      emit (self, (TrcPhase){ seen, state != TRC_THREAD_UNKNOWN ? state : TRC_THREAD_SLEEPING,
                              .wait = wait, .was_seen = TRUE });
      time.begin_ns = seen.end_ns;
      previous = wait;
    }
}

void
trc_history_sweep (TrcHistory *self, TrcRange time, TrcPhaseFunc func, gpointer user_data)
{
  const TrcMarks *marks = &self->model->marks;
  Sweep sweep = { self, func, user_data };

  for (guint i = self->states != NULL ? trc_lane_find_first (self->states, marks, time.begin_ns)
                                      : 0;
       self->states != NULL && i < self->states->length && time.begin_ns < time.end_ns; i++)
    {
      TrcMarkId mark = trc_lane_get_mark (self->states, i);
      TrcThreadState state =
          trc_model_get_state (self->model, trc_marks_get_signature_id (marks, mark));
      TrcRange held = trc_marks_get_time (marks, mark);

      held.begin_ns = CLAMP (held.begin_ns, time.begin_ns, time.end_ns);
      held.end_ns = CLAMP (held.end_ns, held.begin_ns, time.end_ns);
      sweep_waits (&sweep, (TrcRange){ time.begin_ns, held.begin_ns }, TRC_THREAD_UNKNOWN);
      if (state == TRC_THREAD_RUNNING || state == TRC_THREAD_RUNNABLE)
        emit (&sweep, (TrcPhase){ held, state });
      else
        sweep_waits (&sweep, held, state);
      time.begin_ns = held.end_ns;
    }

  sweep_waits (&sweep, time, TRC_THREAD_UNKNOWN);
}

static guint
get_stride (const TrcFrameSource *source)
{
  return source->frames->length / N_STUDIED_FRAMES + 1;
}

static guint
count_up (GHashTable *counts, gconstpointer key)
{
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, key)) + 1;

  g_hash_table_insert (counts, (gpointer) key, GUINT_TO_POINTER (count));
  return count;
}

/* The first sample of a frame seldom lies in a loop that the frame itself runs. */
static void
find_drawing_loops (TrcHistory *self, const TrcFrameSource *source)
{
  g_autoptr (GHashTable) kinds = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < source->frames->length && !source->is_instants; i += get_stride (source))
    {
      TrcRun run = trc_history_find_runs (self, trc_frame_source_get_work (source, i));
      const TrcStackSample *first = run.end > run.first ? get_sample (self->runs, run.first) : NULL;

      for (const TrcCallSite *site = first != NULL ? first->site : NULL; site != NULL;
           site = site->caller)
        if (count_up (kinds, site) == 1 ? trc_call_site_get_kind (site) == TRC_FUNCTION_LOOP
                                        : g_hash_table_contains (self->drawing_loops, site))
          count_up (self->drawing_loops, site);
    }
}

static const TrcStackSample *
find_wait_before (const TrcHistory *self, gint64 time_ns)
{
  guint count = count_before (self, self->waits, time_ns);

  return count > 0 ? get_sample (self->waits, count - 1) : NULL;
}

static void
study_waits (TrcHistory *self, const TrcFrameSource *source)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (NULL, NULL);
  guint n_frames = source->frames->length / get_stride (source), most = MAX (n_frames / 4, 2);

  if (self->waits == NULL)
    return;

  find_drawing_loops (self, source);
  for (guint i = 0; i < self->waits->len && !self->has_main_loop; i++)
    self->has_main_loop = get_wait_kind (self, get_sample (self->waits, i)) == WAIT_IDLE;

  for (guint i = 0; i < source->frames->length && !self->has_main_loop; i += get_stride (source))
    {
      const TrcStackSample *wait =
          find_wait_before (self, trc_frame_source_get_work (source, i).begin_ns);

      if (wait != NULL && count_up (counts, wait->site) > most)
        {
          most++;
          self->pacing_wait = wait->site;
        }
    }
}

/* Whether most frames began in a wait that lasted through the next two frames as well. */
static gboolean
sleeps_through_frames (const TrcHistory *self, const TrcFrameSource *source)
{
  guint n_frames = 0, n_slept = 0;

  for (guint i = 0; i + 2 < source->frames->length; i += get_stride (source), n_frames++)
    {
      const TrcStackSample *wait =
          find_wait_before (self, trc_frame_source_get_work (source, i).begin_ns);

      n_slept += wait != NULL &&
                 get_time (self, wait).end_ns > trc_frame_source_get_work (source, i + 2).end_ns;
    }

  return 3 * n_slept > 2 * n_frames;
}

/* Frames with one of its samples speak for a thread, and samples just before them against it. */
static int
rate_as_drawer (const TrcHistory *self, const TrcFrameSource *source)
{
  int rating = 0;

  for (guint i = 0; i < source->frames->length; i += get_stride (source))
    {
      TrcRange work = trc_frame_source_get_work (source, i);
      TrcRun inside = trc_history_find_runs (self, work);
      TrcRun before = trc_history_find_runs (
          self,
          (TrcRange){ trc_time_add (work.begin_ns, -trc_range_get_length (work)), work.begin_ns });

      rating += 2 * (inside.end > inside.first) - (before.end > before.first);
    }

  return rating;
}

static const TrcThread *
find_thread (const TrcProcess *process, gint64 tid)
{
  for (guint i = 0; i < process->rows->len; i++)
    {
      const TrcThread *thread = ((const TrcRow *) process->rows->pdata[i])->thread;

      if (thread != NULL && thread->tid == tid)
        return thread;
    }

  return NULL;
}

static TrcHistory *
guess_drawer (const TrcFrameSource *source)
{
  const GPtrArray *rows = source->row->process->rows;
  TrcHistory *best = new_history (source->analysis, NULL, (ThreadSamples){ 0 });
  int best_rating = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      const TrcRow *row = rows->pdata[i];
      g_autoptr (TrcHistory) other =
          row->kind == TRC_ROW_KIND_STATES && row->thread != NULL
              ? trc_history_new_for_thread (source->analysis, row->thread)
              : NULL;
      int rating = other != NULL ? rate_as_drawer (other, source) : 0;

      if (rating > best_rating)
        {
          trc_history_free (best);
          best = g_steal_pointer (&other);
          best_rating = rating;
        }
    }

  return best;
}

/* Frames that are on no thread's row count as drawn by the main thread of their process, unless it
 * sleeps through them. */
TrcHistory *
trc_history_new_for_source (const TrcFrameSource *source)
{
  const TrcProcess *process = source->row->process;
  const TrcThread *main_thread = find_thread (process, process->pid), *own = source->row->thread;
  const TrcThread *thread;
  ThreadSamples key = { source->row->track->trace->outermost, process->pid, process->pid };
  const ThreadSamples *of_main = source->analysis->samples != NULL
                                     ? g_hash_table_lookup (source->analysis->samples, &key)
                                     : NULL;
  TrcHistory *self;

  if (own != NULL && of_main != NULL && of_main->waits->len > 0 && trc_thread_is_made_up (own))
    own = NULL;

  thread = own != NULL ? own : main_thread;
  key.tid = thread != NULL ? thread->tid : key.tid;
  self = new_history (source->analysis, thread, key);

  key.tid = TRC_ID_NONE;
  if (self->runs == NULL)
    self->is_whole_process = take_samples (self, source->analysis, key);

  if (own == NULL && sleeps_through_frames (self, source))
    {
      trc_history_free (self);
      self = guess_drawer (source);
    }

  study_waits (self, source);
  return self;
}
