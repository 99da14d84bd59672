#include "recorder/sampler/trc-watcher-private.h"

#include <glib/gi18n.h>
#include <time.h>
#include <unistd.h>

#include "base/trc-text.h"
#include "recorder/sampler/trc-ptrace-private.h"
#include "recorder/sampler/trc-watched-thread-private.h"

/* With many threads the pause grows, so that looking takes at most this part of a CPU. */
#define MIN_PAUSE_NS (2 * TRC_NS_PER_MS)
#define MAX_PAUSE_NS (20 * TRC_NS_PER_MS)
#define PAUSE_PER_WORK 10

/* How often /proc is searched for new threads. perf reports all but the earliest by itself. */
#define SEARCH_NS (10 * TRC_NS_PER_MS)
#define RARE_SEARCH_NS (200 * TRC_NS_PER_MS)

/* A library may be unloaded without notice, where neither perf nor a timer tells. */
#define MAP_LIST_NS (1000 * TRC_NS_PER_MS)

/* A thread that runs its own code for this long without a sample is not being sampled. */
#define UNSAMPLED_NS (200 * TRC_NS_PER_MS)

/* /proc still lists a thread for a moment after perf has reported its end. */
#define ENDING_NS (200 * TRC_NS_PER_MS)

/* If the unwinder is this far behind, samples are dropped. */
#define MAX_BACKLOG (64 << 20)

typedef struct
{
  GPid pid;
  char name[16];
  gboolean has_ended;
  guint n_threads;
  gint64 listed_ns; /* When its maps were. */
  guint64 map_version;
  gboolean is_unsampled;
  gboolean is_hidden;
} Process;

struct _TrcWatcher
{
  TrcSampleSource source;
  GPid child; /* Or 0. */
  GHashTable *processes;
  GPtrArray *drained; /* What came too late for the last look. */
  gint64 begin_ns;
  gint64 searched_ns;
  gint64 told_ns;
  gint64 work_ns;
  gint64 cpu_ns;
  guint64 n_lost;
  guint64 n_lost_at_search;
  TrcWatch watch;
};

static void
pass_on (TrcWatcher *self, TrcObservation *observation)
{
  trc_observation_queue_push (self->watch.output, observation);
}

static Process *
ensure_process (TrcWatcher *self, GPid pid)
{
  Process *process = g_hash_table_lookup (self->processes, GINT_TO_POINTER (pid));

  if (process == NULL)
    {
      process = g_new0 (Process, 1);
      process->pid = pid;
      g_hash_table_insert (self->processes, GINT_TO_POINTER (pid), process);
    }

  return process;
}

static TrcWatchedThread *
find_thread (TrcWatcher *self, GPid tid)
{
  return g_hash_table_lookup (self->watch.threads, GINT_TO_POINTER (tid));
}

static void
list_maps (TrcWatcher *self, const TrcWatchedThread *thread, gint64 now_ns)
{
  TrcObservation *list = trc_watched_thread_observe (thread, TRC_OBSERVED_MAP_LIST, now_ns);

  list->text = trc_proc_dup_maps (thread->pid, thread->tid);
  ensure_process (self, thread->pid)->listed_ns = now_ns;
  pass_on (self, list);
}

/* A process has the name of its main thread. A new one often comes with a new program. */
static void
update_process_name (TrcWatcher *self, const TrcWatchedThread *thread, gint64 time_ns)
{
  Process *process = thread->tid == thread->pid ? ensure_process (self, thread->pid) : NULL;

  if (process == NULL || g_str_equal (process->name, thread->name))
    return;

  memcpy (process->name, thread->name, sizeof process->name);
  process->listed_ns = 0;
  pass_on (self, trc_watched_thread_observe (thread, TRC_OBSERVED_PROCESS, time_ns));
}

static void
keep_thread (TrcWatcher *self, TrcWatchedThread *thread)
{
  thread->n_lost_before = self->n_lost_at_search;
  g_hash_table_insert (self->watch.threads, GINT_TO_POINTER (thread->tid), thread);
  ensure_process (self, thread->pid)->n_threads++;
  update_process_name (self, thread, thread->since_ns);
}

/* Returns NULL if /proc has no such thread. */
static TrcWatchedThread *
add_listed_thread (TrcWatcher *self, GPid pid, GPid tid, gint64 now_ns)
{
  TrcWatchedThread *thread = trc_watched_thread_new (&self->watch, pid, tid, now_ns);

  if (trc_watched_thread_read_state (thread) == 0)
    {
      trc_watched_thread_free (thread);
      return NULL;
    }

  thread->followed = self->source.perf != NULL ? TRC_FOLLOWED_NOT_YET : TRC_FOLLOWED_BY_POLLING;
  thread->sampled_user_ns = thread->user_ns;
  keep_thread (self, thread);
  return thread;
}

/* @reason follows the thread's name and process. */
static void
remark (TrcWatcher *self, const TrcWatchedThread *thread, const char *reason)
{
  TrcObservation *news =
      trc_watched_thread_observe (thread, TRC_OBSERVED_UNSAMPLED, thread->polled_ns);
  g_autofree char *name = trc_text_to_line (thread->name, sizeof thread->name);

  /* Translators: a thread, its process, and the reason that it was not sampled. */
  news->text = g_strdup_printf (_ ("“%s” in process %d. %s"), name, thread->pid, reason);
  pass_on (self, news);
}

static void
check_coverage (TrcWatcher *self, TrcWatchedThread *thread)
{
  Process *process = ensure_process (self, thread->pid);
  gboolean has_source =
      self->source.perf != NULL || self->source.timer != NULL || self->source.uses_ptrace;

  if (thread->has_new_sample)
    thread->sampled_user_ns = thread->user_ns;
  thread->has_new_sample = FALSE;

  if (has_source && thread->followed == TRC_FOLLOWED_BY_POLLING && !process->is_unsampled &&
      thread->user_ns - thread->sampled_user_ns > UNSAMPLED_NS)
    {
      process->is_unsampled = TRUE;
      remark (self, thread,
              self->source.timer != NULL
                  ? _ ("Without perf, the running threads of a static, setuid or sandboxed program "
                       "cannot be sampled, nor of one whose environment was cleared.")
                  : _ ("The kernel does not let its running threads be sampled."));
    }

  if (thread->is_hidden && !process->is_hidden)
    {
      process->is_hidden = TRUE;
      remark (self, thread, _ ("The kernel does not show where its threads wait."));
    }
}

static void
end_thread (TrcWatcher *self, TrcWatchedThread *thread, gint64 time_ns)
{
  if (thread->followed == TRC_FOLLOWED_NO_LONGER)
    return;

  trc_watched_thread_switch (thread, 0, time_ns);
  check_coverage (self, thread);
  thread->followed = TRC_FOLLOWED_NO_LONGER;
  thread->polled_ns = time_ns;
  ensure_process (self, thread->pid)->n_threads--;
  pass_on (self, trc_watched_thread_observe (thread, TRC_OBSERVED_THREAD_END, time_ns));
}

static void
attach (TrcWatcher *self, TrcWatchedThread *thread)
{
  /* If its switches may have been lost, it may have events already, and would be sampled twice. */
  if (self->n_lost != thread->n_lost_before || !trc_perf_attach (self->source.perf, thread->tid))
    {
      thread->followed = TRC_FOLLOWED_BY_POLLING;
      return;
    }

  thread->followed = TRC_FOLLOWED_BY_SWITCHES;
  trc_watched_thread_switch (thread, trc_watched_thread_read_state (thread),
                             trc_observation_read_clock ());
  if (ensure_process (self, thread->pid)->listed_ns == 0)
    list_maps (self, thread, thread->since_ns);
}

TrcWatcher *
trc_watcher_new (GPid pid, gboolean is_child, TrcSampleSource source, TrcObservationQueue *output)
{
  TrcWatcher *self = g_new0 (TrcWatcher, 1);
  TrcWatchedThread *first;

  self->source = source;
  self->child = is_child ? pid : 0;
  self->processes = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->drained = g_ptr_array_new ();
  self->begin_ns = trc_observation_read_clock ();
  self->watch.output = output;
  self->watch.threads =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) trc_watched_thread_free);
  self->watch.has_breakpoints = source.perf != NULL;
  self->watch.interval_ns = MIN_PAUSE_NS;

  ensure_process (self, pid);
  first = add_listed_thread (self, pid, pid, self->begin_ns);
  if (first != NULL && source.perf != NULL)
    attach (self, first);
  return self;
}

void
trc_watcher_free (TrcWatcher *self)
{
  g_ptr_array_set_free_func (self->drained, (GDestroyNotify) trc_observation_free);
  g_ptr_array_unref (self->drained);
  g_hash_table_unref (self->watch.threads);
  g_hash_table_unref (self->processes);
  g_free (self);
}

/* It may have ended since, so /proc is not asked. */
static void
start_thread (TrcWatcher *self, const TrcObservation *start)
{
  const TrcWatchedThread *parent = find_thread (self, start->parent_tid);
  TrcWatchedThread *thread = find_thread (self, start->tid);

  if (thread != NULL && thread->followed != TRC_FOLLOWED_NO_LONGER)
    return;

  if (start->pid == start->tid)
    {
      TrcObservation *fork =
          trc_observation_new (TRC_OBSERVED_FORK, start->pid, start->tid, start->time_ns);

      fork->parent_pid = start->parent_pid;
      pass_on (self, fork);
    }

  thread = trc_watched_thread_new (&self->watch, start->pid, start->tid, start->time_ns);
  if (parent != NULL)
    memcpy (thread->name, parent->name, sizeof thread->name);
  keep_thread (self, thread);
  trc_watched_thread_switch (thread, TRC_CAPTURE_RUNNABLE, start->time_ns);
}

static gboolean
tells_only_of_maps (const TrcObservation *sample)
{
  return sample->snapshot != NULL && sample->snapshot->pc == 0;
}

/* Takes @sample over. */
static void
take_sample (TrcWatcher *self, TrcWatchedThread *thread, TrcObservation *sample)
{
  Process *process = ensure_process (self, thread->pid);

  if (sample->map_version != process->map_version)
    list_maps (self, thread, sample->time_ns);
  process->map_version = sample->map_version;

  if (tells_only_of_maps (sample))
    {
      trc_observation_free (sample);
      return;
    }

  memcpy (sample->name, thread->name, sizeof sample->name);
  thread->has_new_sample = TRUE;
  if (trc_observation_queue_get_size (self->watch.output) < MAX_BACKLOG)
    {
      pass_on (self, sample);
      return;
    }

  self->n_lost++;
  trc_observation_free (sample);
}

static void
note_change (TrcWatcher *self, TrcWatchedThread *thread, const TrcObservation *news)
{
  if (news->type == TRC_OBSERVED_THREAD_END)
    {
      end_thread (self, thread, news->time_ns);
    }
  else if (news->type == TRC_OBSERVED_RENAME)
    {
      memcpy (thread->name, news->name, sizeof thread->name);
      update_process_name (self, thread, news->time_ns);
    }
  else if (thread->followed != TRC_FOLLOWED_NO_LONGER)
    {
      thread->followed = TRC_FOLLOWED_BY_SWITCHES;
      trc_watched_thread_switch (thread, news->state, news->time_ns);
    }
}

/* Takes @news over. */
static void
take (TrcWatcher *self, TrcObservation *news)
{
  TrcWatchedThread *thread = find_thread (self, news->tid);

  if (news->type == TRC_OBSERVED_MAP || news->type == TRC_OBSERVED_MAP_LIST)
    {
      pass_on (self, news);
      return;
    }

  if (thread == NULL && news->type != TRC_OBSERVED_THREAD_START)
    thread = add_listed_thread (self, news->pid, news->tid, news->time_ns);

  if (news->type == TRC_OBSERVED_SAMPLE)
    {
      if (thread != NULL)
        take_sample (self, thread, news);
      else if (tells_only_of_maps (news))
        trc_observation_free (news);
      else
        pass_on (self, news);
      return;
    }

  if (news->type == TRC_OBSERVED_THREAD_START)
    start_thread (self, news);
  else if (thread != NULL)
    note_change (self, thread, news);
  trc_observation_free (news);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  gint64 a_ns = (*(TrcObservation *const *) a)->time_ns;
  gint64 b_ns = (*(TrcObservation *const *) b)->time_ns;

  return (a_ns > b_ns) - (a_ns < b_ns);
}

/* What is later than @now_ns waits, since a ring that was read before may have something earlier.
 */
static void
drain (TrcWatcher *self, gint64 now_ns)
{
  GPtrArray *drained = self->drained;
  guint n_taken = 0;

  if (self->source.perf != NULL)
    self->n_lost += trc_perf_drain (self->source.perf, drained);
  if (self->source.timer != NULL)
    self->n_lost += trc_timer_drain (self->source.timer, drained);

  g_ptr_array_sort (drained, compare_times);
  while (n_taken < drained->len && ((TrcObservation *) drained->pdata[n_taken])->time_ns <= now_ns)
    take (self, drained->pdata[n_taken++]);
  if (n_taken > 0)
    g_ptr_array_remove_range (drained, 0, n_taken);
}

static void
search_process (TrcWatcher *self, GPid pid, GArray *pids, gint64 now_ns)
{
  g_autoptr (GArray) tids = NULL;

  /* The recorder is among the descendants if it was attached to its own shell. */
  if (pid == getpid ())
    return;

  tids = trc_proc_list_threads (pid);
  for (guint i = 0; i < tids->len; i++)
    {
      GPid tid = g_array_index (tids, GPid, i);
      g_autoptr (GArray) children = trc_proc_list_children (pid, tid);

      if (find_thread (self, tid) == NULL)
        add_listed_thread (self, pid, tid, now_ns);

      for (guint j = 0; j < children->len; j++)
        if (!g_hash_table_contains (self->processes,
                                    GINT_TO_POINTER (g_array_index (children, GPid, j))))
          g_array_append_val (pids, g_array_index (children, GPid, j));
    }

  /* It is kept a while, for samples that are still to be drained. */
  if (tids->len == 0 && g_hash_table_contains (self->processes, GINT_TO_POINTER (pid)))
    {
      Process *process = ensure_process (self, pid);

      if (process->has_ended && process->n_threads == 0)
        {
          pass_on (self, trc_observation_new (TRC_OBSERVED_PROCESS_END, pid, pid, now_ns));
          g_hash_table_remove (self->processes, GINT_TO_POINTER (pid));
        }
      else
        {
          process->has_ended = TRUE;
        }
    }
}

static void
search (TrcWatcher *self, gint64 now_ns)
{
  g_autoptr (GArray) pids = g_array_new (FALSE, FALSE, sizeof (GPid));
  GHashTableIter iter;
  Process *process;

  g_hash_table_iter_init (&iter, self->processes);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &process))
    g_array_append_val (pids, process->pid);

  for (guint i = 0; i < pids->len; i++)
    search_process (self, g_array_index (pids, GPid, i), pids, now_ns);

  self->searched_ns = now_ns;
}

static void
sample_by_ptrace (TrcWatcher *self, TrcWatchedThread *thread)
{
  TrcSnapshot *snapshot = NULL;
  TrcObservation *sample;
  gint64 period_ns = thread->times.running_ns - thread->interrupted_ns;

  if (!thread->is_interrupted && thread->state == TRC_CAPTURE_RUNNING &&
      period_ns >= TRC_PTRACE_PERIOD_NS)
    thread->is_interrupted = trc_ptrace_interrupt (thread->tid);
  if (!thread->is_interrupted ||
      !trc_ptrace_collect (thread->tid, thread->tid == self->child, &snapshot))
    {
      g_free (snapshot);
      return;
    }

  thread->is_interrupted = FALSE;
  thread->interrupted_ns = thread->times.running_ns;
  if (snapshot == NULL)
    return;

  sample = trc_watched_thread_observe (thread, TRC_OBSERVED_SAMPLE, trc_observation_read_clock ());
  sample->end_ns += MIN (period_ns, TRC_PTRACE_PERIOD_NS + self->watch.interval_ns * 2);
  sample->cpu = -1;
  sample->snapshot = snapshot;
  take_sample (self, thread, sample);
}

static void
poll_thread (TrcWatcher *self, TrcWatchedThread *thread)
{
  gint64 now_ns = trc_observation_read_clock ();

  if (!thread->is_interrupted && !trc_watched_thread_poll (thread, now_ns))
    {
      end_thread (self, thread, thread->since_ns);
      return;
    }

  if (self->source.uses_ptrace)
    sample_by_ptrace (self, thread);

  update_process_name (self, thread, now_ns);
  if (thread->state == TRC_CAPTURE_RUNNING &&
      now_ns - ensure_process (self, thread->pid)->listed_ns > MAP_LIST_NS)
    list_maps (self, thread, now_ns);
}

/* A thread that has inherited perf's events reports a switch when it first runs. */
static void
settle_thread (TrcWatcher *self, TrcWatchedThread *thread)
{
  if (thread->has_run)
    attach (self, thread);
  else
    thread->has_run =
        !trc_proc_read_times (thread->pid, thread->tid, thread->times_fd, &thread->times) ||
        thread->times.n_runs > 0;
}

/* After a loss, perf's last word on a thread may be out of date. */
static void
correct_thread (TrcWatcher *self, TrcWatchedThread *thread)
{
  TrcCaptureState state = trc_watched_thread_read_state (thread);

  if (state == 0)
    end_thread (self, thread, trc_observation_read_clock ());
  else if (state != thread->state)
    trc_watched_thread_switch (thread, state, trc_observation_read_clock ());
}

static void
visit_threads (TrcWatcher *self, gint64 now_ns, gboolean has_lost)
{
  TrcWatchedThread *thread;
  GHashTableIter iter;

  g_hash_table_iter_init (&iter, self->watch.threads);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &thread))
    {
      if (thread->followed == TRC_FOLLOWED_BY_SWITCHES && has_lost)
        correct_thread (self, thread);

      if (thread->followed == TRC_FOLLOWED_NOT_YET)
        settle_thread (self, thread);
      else if (thread->followed == TRC_FOLLOWED_BY_SWITCHES)
        trc_watched_thread_examine (thread, now_ns);
      else if (thread->followed == TRC_FOLLOWED_BY_POLLING)
        poll_thread (self, thread);

      if (thread->followed != TRC_FOLLOWED_NO_LONGER)
        {
          trc_watched_thread_flush (thread, now_ns);
          check_coverage (self, thread);
        }
      else if (now_ns - thread->polled_ns > ENDING_NS)
        {
          g_hash_table_iter_remove (&iter);
        }
    }
}

/* By the average of the last looks, since the search makes some of them longer. */
static gint64
choose_pause (TrcWatcher *self)
{
  struct timespec used = { 0 };
  gint64 cpu_ns;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &used);
  cpu_ns = used.tv_sec * 1000 * TRC_NS_PER_MS + used.tv_nsec;
  self->work_ns += (cpu_ns - self->cpu_ns - self->work_ns) / 16;
  self->cpu_ns = cpu_ns;

  /* Small rings hold only eight samples. */
  return CLAMP (self->work_ns * PAUSE_PER_WORK, MIN_PAUSE_NS,
                self->source.perf != NULL ? 2 * MIN_PAUSE_NS : MAX_PAUSE_NS);
}

gint64
trc_watcher_look (TrcWatcher *self)
{
  gint64 now_ns = trc_observation_read_clock ();
  gboolean is_told = self->source.perf != NULL && now_ns - self->begin_ns > RARE_SEARCH_NS;
  gboolean is_searching = now_ns - self->searched_ns >
                          (is_told ? RARE_SEARCH_NS : MAX (SEARCH_NS, 4 * self->watch.interval_ns));

  drain (self, now_ns);
  if (is_searching)
    search (self, now_ns);

  visit_threads (self, now_ns, is_searching && self->n_lost != self->n_lost_at_search);
  if (is_searching)
    self->n_lost_at_search = self->n_lost;

  if (now_ns - self->told_ns > SEARCH_NS)
    {
      self->told_ns = now_ns;
      pass_on (self, trc_observation_new (TRC_OBSERVED_TIME, 0, 0, now_ns));
    }

  self->watch.interval_ns = choose_pause (self);
  return self->watch.interval_ns;
}

guint64
trc_watcher_finish (TrcWatcher *self)
{
  gint64 now_ns = trc_observation_read_clock ();
  TrcWatchedThread *thread;
  GHashTableIter iter;

  drain (self, now_ns);
  g_hash_table_iter_init (&iter, self->watch.threads);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &thread))
    end_thread (self, thread, now_ns);

  return self->n_lost;
}
