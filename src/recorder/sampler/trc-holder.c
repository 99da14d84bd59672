#include "recorder/sampler/trc-holder-private.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "recorder/sampler/trc-perf-private.h"

#define MAX_WATCHED_THREADS 64

/* The bits of a pthread mutex's kind that are no flags. */
#define MUTEX_TYPE_MASK 0x7f

/* Of each thread. */
#define N_REMEMBERED 256

/* So many sightings after a wait say whether a thread has left its stack. */
#define N_VOTES 3

/* The end of a wait is not known more exactly than this. */
#define BLUR_NS (3 * TRC_NS_PER_MS)

/* A thread that has ended a wait, and is not running, stopped at most this long before. */
#define RECENT_NS (20 * TRC_NS_PER_MS)

typedef struct
{
  GPid tid;
  int fd;
} Breakpoint;

struct _TrcFutexWatch
{
  guint n_breakpoints;
  Breakpoint breakpoints[MAX_WATCHED_THREADS];
};

typedef struct
{
  TrcObservationType type;
  gint64 begin_ns;
  gint64 end_ns;
  guint64 futex;
  GBytes *stack; /* NULL if the entry is not used yet. */
} Sighting;

typedef struct
{
  GPid pid;
  GPid tid;
  gint64 ended_ns; /* Or 0. */
  gint64 seen_ns;
  guint next;
  Sighting sightings[N_REMEMBERED];
} History;

struct _TrcHolderGuesser
{
  GHashTable *histories;
};

static int
get_futex_command (const TrcProcCall *call)
{
  return (int) call->arguments[1] & FUTEX_CMD_MASK;
}

guint64
trc_call_get_futex (const TrcProcCall *call)
{
  int command = get_futex_command (call);

  return call->number == SYS_futex &&
                 (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET || command == FUTEX_LOCK_PI)
             ? call->arguments[0]
             : 0;
}

/* The result may be any number. */
static GPid
read_futex_owner (GPid tid, const TrcProcCall *call)
{
  guint32 awaited = (guint32) call->arguments[2];
  struct
  {
    guint32 lock, count, owner, n_users, kind;
  } mutex = { 0 }; /* As glibc has it. */

  trc_proc_read_memory (tid, call->arguments[0], &mutex, sizeof mutex);
  if (get_futex_command (call) == FUTEX_LOCK_PI)
    return (GPid) (mutex.lock & FUTEX_TID_MASK);

  /* Other locks, such as a GMutex, also wait on 2, and anything may lie behind them. */
  if (awaited == 2)
    return mutex.lock == 2 && mutex.n_users > 0 &&
                   (mutex.kind & MUTEX_TYPE_MASK) <= PTHREAD_MUTEX_ADAPTIVE_NP &&
                   (mutex.count == 0 || (mutex.kind & MUTEX_TYPE_MASK) == PTHREAD_MUTEX_RECURSIVE)
               ? (GPid) mutex.owner
               : 0;

  /* A join and a robust mutex wait for a tid to go, and are never private. */
  return (call->arguments[1] & FUTEX_PRIVATE_FLAG) == 0 ? (GPid) (awaited & FUTEX_TID_MASK) : 0;
}

TrcHolder
trc_holder_read (GPid pid, GPid tid, const TrcProcCall *call)
{
  TrcHolder holder = { 0 };
  TrcProcStat stat;

  if (trc_call_get_futex (call) != 0)
    holder = (TrcHolder){ pid, read_futex_owner (tid, call) };
  else if (call->number == SYS_wait4)
    holder.pid = holder.tid = (GPid) call->arguments[0];
  else if (call->number == SYS_waitid && call->arguments[0] == P_PID)
    holder.pid = holder.tid = (GPid) call->arguments[1];

  /* In a pid namespace, a child's number means another process here. */
  return holder.tid > 0 && holder.tid != tid &&
                 trc_proc_read_stat (holder.pid, holder.tid, &stat) &&
                 (call->number == SYS_futex || stat.parent == pid)
             ? holder
             : (TrcHolder){ 0 };
}

TrcFutexWatch *
trc_futex_watch_new (GPid pid, GPid tid, guint64 futex)
{
  g_autoptr (GArray) tids = trc_proc_list_threads (pid);
  TrcFutexWatch *self = tids->len <= MAX_WATCHED_THREADS ? g_new0 (TrcFutexWatch, 1) : NULL;

  for (guint i = 0; self != NULL && i < tids->len; i++)
    {
      Breakpoint breakpoint = { g_array_index (tids, GPid, i) };

      if (breakpoint.tid == tid)
        continue;

      breakpoint.fd = trc_perf_count_writes (breakpoint.tid, futex);
      if (breakpoint.fd >= 0)
        self->breakpoints[self->n_breakpoints++] = breakpoint;
      else
        g_clear_pointer (&self, trc_futex_watch_free);
    }

  return self;
}

void
trc_futex_watch_free (TrcFutexWatch *self)
{
  for (guint i = 0; i < self->n_breakpoints; i++)
    close (self->breakpoints[i].fd);
  g_free (self);
}

GArray *
trc_futex_watch_list_writers (TrcFutexWatch *self)
{
  GArray *tids = g_array_new (FALSE, FALSE, sizeof (GPid));
  guint64 count;

  for (guint i = 0; i < self->n_breakpoints; i++)
    if (read (self->breakpoints[i].fd, &count, sizeof count) == sizeof count && count > 0)
      g_array_append_val (tids, self->breakpoints[i].tid);

  return tids;
}

static void
free_history (gpointer data)
{
  for (guint i = 0; i < N_REMEMBERED; i++)
    g_bytes_unref (((History *) data)->sightings[i].stack);
  g_free (data);
}

TrcHolderGuesser *
trc_holder_guesser_new (void)
{
  TrcHolderGuesser *self = g_new (TrcHolderGuesser, 1);

  self->histories = g_hash_table_new_full (NULL, NULL, NULL, free_history);
  return self;
}

void
trc_holder_guesser_free (TrcHolderGuesser *self)
{
  g_hash_table_unref (self->histories);
  g_free (self);
}

void
trc_holder_guesser_note (TrcHolderGuesser *self, const TrcObservation *observation)
{
  History *history = g_hash_table_lookup (self->histories, GINT_TO_POINTER (observation->tid));
  Sighting *sighting;

  if (history == NULL)
    {
      history = g_new0 (History, 1);
      history->pid = observation->pid;
      history->tid = observation->tid;
      g_hash_table_insert (self->histories, GINT_TO_POINTER (history->tid), history);
    }

  history->seen_ns = MAX (history->seen_ns, observation->end_ns);
  history->ended_ns = observation->type == TRC_OBSERVED_THREAD_END ? observation->time_ns : 0;
  if (observation->stack == NULL)
    return;

  sighting = &history->sightings[history->next++ % N_REMEMBERED];
  g_bytes_unref (sighting->stack);
  *sighting = (Sighting){ observation->type, observation->time_ns, observation->end_ns,
                          observation->type == TRC_OBSERVED_WAIT ? observation->futex : 0,
                          g_bytes_ref (observation->stack) };
}

static gboolean
has_ended_before (gpointer tid, gpointer data, gpointer time_ns)
{
  const History *history = data;

  return history->ended_ns != 0 && history->ended_ns < *(gint64 *) time_ns;
}

void
trc_holder_guesser_prune (TrcHolderGuesser *self, gint64 time_ns)
{
  g_hash_table_foreach_remove (self->histories, has_ended_before, &time_ns);
}

static guint
count_common_callers (GBytes *a, GBytes *b)
{
  gsize a_size, b_size;
  const guint64 *a_addresses = g_bytes_get_data (a, &a_size);
  const guint64 *b_addresses = g_bytes_get_data (b, &b_size);
  guint count = 0;

  for (gsize i = a_size / 8, j = b_size / 8;
       i > 0 && j > 0 && a_addresses[--i] == b_addresses[--j];)
    count++;

  return count;
}

static gint64
measure_overlap (const Sighting *sighting, const TrcObservation *wait)
{
  gint64 overlap_ns =
      MIN (sighting->end_ns, wait->end_ns - BLUR_NS) - MAX (sighting->begin_ns, wait->time_ns);

  return sighting->stack != NULL ? MAX (overlap_ns, 0) : 0;
}

/* Finds the stack that the thread had halfway through what is known of the wait. Returns how many
 * of its outer frames the thread kept for three quarters of that time. */
static guint
find_held_stack (const History *history,
                 const TrcObservation *wait,
                 GBytes **held,
                 gint64 *total_ns)
{
  gint64 kept_ns[TRC_CAPTURE_MAX_WAIT_DEPTH + 1] = { 0 };
  gint64 sum_ns = 0;
  guint depth = TRC_CAPTURE_MAX_WAIT_DEPTH;

  for (guint i = 0; i < N_REMEMBERED; i++)
    *total_ns += measure_overlap (&history->sightings[i], wait);

  for (guint i = 0; i < N_REMEMBERED && 2 * sum_ns < *total_ns; i++)
    {
      const Sighting *sighting = &history->sightings[(history->next + i) % N_REMEMBERED];

      sum_ns += measure_overlap (sighting, wait);
      *held = sighting->stack;
    }

  if (*held == NULL)
    return 0;

  for (const Sighting *sighting = history->sightings; sighting < history->sightings + N_REMEMBERED;
       sighting++)
    if (measure_overlap (sighting, wait) > 0)
      kept_ns[count_common_callers (sighting->stack, *held)] += measure_overlap (sighting, wait);

  for (sum_ns = kept_ns[depth]; depth > 0 && 4 * sum_ns < 3 * *total_ns;)
    sum_ns += kept_ns[--depth];
  return depth;
}

static gboolean
is_near_end (gint64 time_ns, const TrcObservation *wait)
{
  return time_ns > wait->end_ns - RECENT_NS && time_ns < wait->end_ns + 2 * BLUR_NS;
}

/* Whether the thread ran as the wait ended, and had not been waiting for the same thing. On a busy
 * machine, the last sample of a running thread can be long ago. */
static gboolean
may_have_woken (const History *history, const TrcObservation *wait)
{
  gboolean is_near = is_near_end (history->ended_ns, wait);
  gboolean is_running = FALSE;

  for (guint i = 0; i < N_REMEMBERED; i++)
    {
      const Sighting *sighting = &history->sightings[(history->next + i) % N_REMEMBERED];

      if (sighting->futex == wait->futex && is_near_end (sighting->end_ns, wait))
        return FALSE;

      is_near |= is_near_end (sighting->end_ns, wait);
      if (sighting->stack != NULL && sighting->begin_ns < wait->end_ns)
        is_running = sighting->type == TRC_OBSERVED_SAMPLE;
    }

  return is_near || (is_running && (history->ended_ns == 0 || history->ended_ns > wait->end_ns));
}

static gboolean
has_left_stack (const History *history, const TrcObservation *wait, GBytes *held, guint depth)
{
  guint n_votes = 0;
  guint n_left = 0;

  for (guint i = 0; i < N_REMEMBERED && n_votes < N_VOTES; i++)
    {
      const Sighting *sighting = &history->sightings[(history->next + i) % N_REMEMBERED];

      /* A thread that blocks right after waking another is not seen again. */
      if (sighting->stack == NULL ||
          sighting->begin_ns - wait->end_ns <
              (sighting->type == TRC_OBSERVED_BLOCK ? -BLUR_NS : BLUR_NS))
        continue;

      n_votes++;
      n_left += count_common_callers (sighting->stack, held) < depth;
    }

  return n_votes > 0 ? 2 * n_left > n_votes : history->ended_ns != 0;
}

TrcHolder
trc_holder_guesser_guess (TrcHolderGuesser *self, const TrcObservation *wait)
{
  TrcHolder holder = { 0 };
  gint64 best_score = 0;
  GHashTableIter iter;
  History *history = g_hash_table_lookup (self->histories, GINT_TO_POINTER (wait->tid));

  /* The end of a process wakes all its threads. */
  if (history != NULL && history->ended_ns != 0 && history->seen_ns < wait->end_ns + BLUR_NS)
    return holder;

  g_hash_table_iter_init (&iter, self->histories);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &history))
    {
      GBytes *held = NULL;
      gint64 score = 0;
      guint depth;

      if (history->pid != wait->pid || history->tid == wait->tid ||
          history->seen_ns < wait->time_ns || !may_have_woken (history, wait))
        continue;

      /* A thread that merely ran counts only if the wait cannot have ended by itself. */
      depth = find_held_stack (history, wait, &held, &score);
      if (held != NULL && has_left_stack (history, wait, held, depth))
        score += wait->end_ns - wait->time_ns;
      else if (wait->has_timeout)
        continue;

      if (score > best_score)
        {
          best_score = score;
          holder = (TrcHolder){ history->pid, history->tid, TRUE };
        }
    }

  return holder;
}
