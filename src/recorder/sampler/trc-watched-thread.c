#include "recorder/sampler/trc-watched-thread-private.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Shorter states are only added up, over stretches of the second length. */
#define MIN_STATE_NS (50 * TRC_NS_PER_US)
#define FLURRY_NS TRC_NS_PER_MS

/* Long states and waits are passed on in parts. Their last moments may still be corrected. */
#define PART_NS (400 * TRC_NS_PER_MS)
#define UNSETTLED_NS (100 * TRC_NS_PER_MS)

/* A main thread's wait is kept whole for longer if its holder is known only at its end. */
#define FUTEX_PART_NS (10000 * TRC_NS_PER_MS)

/* Shorter waits are not worth breakpoints or a guess, in the main thread and in others. */
#define MIN_HELD_NS (4 * TRC_NS_PER_MS)
#define MIN_WORKER_HELD_NS (50 * TRC_NS_PER_MS)

/* So many threads keep a file open, which makes polling cheaper. */
#define MAX_OPEN_FILES 200

static const char *
name_call (gint64 number)
{
#ifdef __x86_64__
#define CALL(name) [SYS_##name] = #name
  /* Those that block. */
  static const char *const names[] = {
    CALL (accept),
    CALL (accept4),
    CALL (access),
    CALL (brk),
    CALL (clock_nanosleep),
    CALL (clone),
    CALL (clone3),
    CALL (close),
    CALL (connect),
    CALL (copy_file_range),
    CALL (epoll_pwait),
    CALL (epoll_pwait2),
    CALL (epoll_wait),
    CALL (execve),
    CALL (faccessat),
    CALL (faccessat2),
    CALL (fallocate),
    CALL (fcntl),
    CALL (fdatasync),
    CALL (flock),
    CALL (fstat),
    CALL (fsync),
    CALL (ftruncate),
    CALL (futex),
    CALL (getdents64),
    CALL (getrandom),
    CALL (getxattr),
    CALL (io_getevents),
    CALL (io_uring_enter),
    CALL (ioctl),
    CALL (lgetxattr),
    CALL (lstat),
    CALL (madvise),
    CALL (mkdir),
    CALL (mmap),
    CALL (mprotect),
    CALL (mq_timedreceive),
    CALL (mq_timedsend),
    CALL (msgrcv),
    CALL (msgsnd),
    CALL (msync),
    CALL (munmap),
    CALL (nanosleep),
    CALL (newfstatat),
    CALL (open),
    CALL (openat),
    CALL (pause),
    CALL (poll),
    CALL (ppoll),
    CALL (pread64),
    CALL (preadv),
    CALL (pselect6),
    CALL (pwrite64),
    CALL (pwritev),
    CALL (read),
    CALL (readlink),
    CALL (readv),
    CALL (recvfrom),
    CALL (recvmmsg),
    CALL (recvmsg),
    CALL (rename),
    CALL (renameat),
    CALL (renameat2),
    CALL (restart_syscall),
    CALL (rt_sigsuspend),
    CALL (rt_sigtimedwait),
    CALL (select),
    CALL (semop),
    CALL (semtimedop),
    CALL (sendfile),
    CALL (sendmmsg),
    CALL (sendmsg),
    CALL (sendto),
    CALL (splice),
    CALL (stat),
    CALL (statfs),
    CALL (statx),
    CALL (sync),
    CALL (sync_file_range),
    CALL (syncfs),
    CALL (unlink),
    CALL (unlinkat),
    CALL (vfork),
    CALL (wait4),
    CALL (waitid),
    CALL (write),
    CALL (writev),
  };

  if (number >= 0 && number < (gint64) G_N_ELEMENTS (names))
    return names[number];
#endif

  return NULL;
}

TrcWatchedThread *
trc_watched_thread_new (TrcWatch *watch, GPid pid, GPid tid, gint64 now_ns)
{
  TrcWatchedThread *self = g_new0 (TrcWatchedThread, 1);

  self->watch = watch;
  self->pid = pid;
  self->tid = tid;
  self->polled_ns = now_ns;
  self->since_ns = now_ns;
  self->times_fd = g_hash_table_size (watch->threads) < MAX_OPEN_FILES
                       ? trc_proc_open (pid, tid, "schedstat")
                       : -1;
  trc_proc_read_times (pid, tid, self->times_fd, &self->times);
  return self;
}

void
trc_watched_thread_free (TrcWatchedThread *self)
{
  g_clear_pointer (&self->wait.futex_watch, trc_futex_watch_free);
  if (self->times_fd >= 0)
    close (self->times_fd);
  g_free (self);
}

TrcObservation *
trc_watched_thread_observe (const TrcWatchedThread *self, TrcObservationType type, gint64 time_ns)
{
  TrcObservation *observation = trc_observation_new (type, self->pid, self->tid, time_ns);

  memcpy (observation->name, self->name, sizeof self->name);
  return observation;
}

TrcCaptureState
trc_watched_thread_read_state (TrcWatchedThread *self)
{
  TrcProcStat stat = { 0 };

  if (!trc_proc_read_stat (self->pid, self->tid, &stat) || stat.state == 'Z' || stat.state == 'X')
    return 0;

  memcpy (self->name, stat.name, sizeof self->name);
  self->user_ns = stat.user_ns;
  if (stat.state == 'R')
    return TRC_CAPTURE_RUNNING;
  return stat.state == 'D' ? TRC_CAPTURE_BLOCKED : TRC_CAPTURE_SLEEPING;
}

static gboolean
is_waiting (TrcCaptureState state)
{
  return state == TRC_CAPTURE_SLEEPING || state == TRC_CAPTURE_BLOCKED;
}

static void
pass_on_state (TrcWatchedThread *self, TrcCaptureState state, gint64 begin_ns, gint64 end_ns)
{
  TrcObservation *span = trc_watched_thread_observe (self, TRC_OBSERVED_STATE, begin_ns);

  span->end_ns = end_ns;
  span->state = state;
  trc_observation_queue_push (self->watch->output, span);
}

static void
end_flurry (TrcWatchedThread *self)
{
  gint64 time_ns = self->flurry.begin_ns;

  for (TrcCaptureState state = 0; state < TRC_CAPTURE_N_STATES; state++)
    if (self->flurry.times_ns[state] > 0)
      {
        pass_on_state (self, state, time_ns, time_ns + self->flurry.times_ns[state]);
        time_ns += self->flurry.times_ns[state];
      }

  self->flurry = (TrcFlurry){ 0 };
}

/* Passes on the present state, up to @end_ns. */
static void
advance (TrcWatchedThread *self, gint64 end_ns)
{
  gint64 duration_ns = end_ns - self->since_ns;

  if (duration_ns <= 0)
    return;

  if (self->state != 0 && duration_ns < MIN_STATE_NS)
    {
      if (self->flurry.total_ns == 0)
        self->flurry.begin_ns = self->since_ns;
      self->flurry.times_ns[self->state] += duration_ns;
      self->flurry.total_ns += duration_ns;
      if (self->flurry.total_ns >= FLURRY_NS)
        end_flurry (self);
    }
  else if (self->state != 0)
    {
      end_flurry (self);
      pass_on_state (self, self->state, self->since_ns, end_ns);
    }

  self->since_ns = end_ns;
}

static void
enter (TrcWatchedThread *self, TrcCaptureState state, gint64 time_ns)
{
  if (state == self->state)
    return;

  advance (self, time_ns);
  self->state = state;
  if (state == 0)
    end_flurry (self);
}

/* Others that want the same lock write to it too, and then wait for it. */
static TrcHolder
find_only_writer (const TrcWatchedThread *self)
{
  g_autoptr (GArray) tids = trc_futex_watch_list_writers (self->wait.futex_watch);
  TrcHolder holder = { 0 };

  for (guint i = 0; i < tids->len; i++)
    {
      GPid tid = g_array_index (tids, GPid, i);
      const TrcWatchedThread *writer =
          g_hash_table_lookup (self->watch->threads, GINT_TO_POINTER (tid));

      if (tids->len > 1 && writer != NULL && writer->wait.has_stack &&
          trc_call_get_futex (&writer->wait.call) == trc_call_get_futex (&self->wait.call))
        continue;
      if (holder.tid != 0)
        return (TrcHolder){ 0 };

      holder = (TrcHolder){ self->pid, tid };
    }

  return holder;
}

static void
pass_on_wait (TrcWatchedThread *self, gint64 end_ns, gboolean is_woken)
{
  TrcOngoingWait *wait = &self->wait;
  TrcObservation *part;

  self->is_hidden |= wait->is_refused && end_ns - wait->begin_ns > UNSETTLED_NS;
  if (!wait->has_stack || end_ns <= wait->begin_ns)
    return;

  part = trc_watched_thread_observe (self, TRC_OBSERVED_WAIT, wait->begin_ns);
  part->end_ns = end_ns;
  part->syscall = name_call (wait->call.number);
  part->futex = trc_call_get_futex (&wait->call);
  part->has_timeout = wait->call.arguments[3] != 0;
  part->holder = is_woken && wait->futex_watch != NULL ? find_only_writer (self) : wait->holder;
  part->needs_guess =
      is_woken && part->futex != 0 && part->holder.tid == 0 &&
      end_ns - wait->begin_ns >= (self->tid == self->pid ? MIN_HELD_NS : MIN_WORKER_HELD_NS);
  trc_observation_queue_push (self->watch->output, part);
  wait->begin_ns = end_ns;
}

static void
forget_wait (TrcWatchedThread *self)
{
  g_clear_pointer (&self->wait.futex_watch, trc_futex_watch_free);
  self->wait = (TrcOngoingWait){ 0 };
}

/* Returns FALSE if the thread has moved meanwhile, so that the copy may be of no one moment. */
static gboolean
copy_stack (TrcWatchedThread *self, const TrcProcCall *call)
{
  TrcWatch *watch = self->watch;
  gsize size = trc_proc_read_memory (self->tid, call->sp, watch->stack, sizeof watch->stack);
  TrcObservation *block;
  TrcProcCall again;

  if (trc_proc_read_call (self->pid, self->tid, &again) != 0 ||
      memcmp (call, &again, sizeof again) != 0)
    return FALSE;

  block = trc_watched_thread_observe (self, TRC_OBSERVED_BLOCK, trc_observation_read_clock ());
  block->snapshot =
      trc_snapshot_new (&(TrcSnapshot){ call->pc, call->sp, .size = size }, watch->stack);
  trc_observation_queue_push (watch->output, block);
  return TRUE;
}

/* For a thread that has entered a waiting state. If it is moving, this is tried again later. */
static void
begin_wait (TrcWatchedThread *self)
{
  TrcOngoingWait wait = { .is_examined = TRUE, .begin_ns = self->since_ns };
  int code = trc_proc_read_call (self->pid, self->tid, &wait.call);

  wait.examined_ns = trc_observation_read_clock ();
  wait.is_refused = code == EACCES || code == EPERM;
  wait.has_stack = code == 0 && wait.call.sp != 0;
  if (wait.has_stack)
    wait.holder = trc_holder_read (self->pid, self->tid, &wait.call);
  if (code != EAGAIN && (!wait.has_stack || copy_stack (self, &wait.call)))
    self->wait = wait;
}

/* perf tells when a woken thread runs, and /proc how long it had been ready by then. */
static gint64
find_wake_up (TrcWatchedThread *self, gint64 running_ns)
{
  TrcProcTimes times;

  if (!trc_proc_read_times (self->pid, self->tid, self->times_fd, &times) ||
      times.n_runs != self->times.n_runs + 1)
    return running_ns;

  return MAX (self->since_ns, running_ns - (times.runnable_ns - self->times.runnable_ns));
}

void
trc_watched_thread_switch (TrcWatchedThread *self, TrcCaptureState state, gint64 time_ns)
{
  gint64 duration_ns = time_ns - self->since_ns;
  gint64 brief_ns = 2 * self->watch->interval_ns;

  /* If it was examined after this, that was in a later wait. */
  if (self->wait.is_examined && self->wait.examined_ns <= time_ns)
    {
      gint64 woken_ns = state != 0 ? find_wake_up (self, time_ns) : time_ns;

      /* A stall can be many short waits, and the one that was seen stands for those that were not.
       */
      if (duration_ns < brief_ns)
        self->wait.begin_ns -= MIN (self->missed_ns, brief_ns);

      pass_on_wait (self, woken_ns, state != 0);
      enter (self, TRC_CAPTURE_RUNNABLE, woken_ns);
      self->missed_ns = 0;
    }
  else if (is_waiting (self->state))
    {
      self->missed_ns += MAX (duration_ns, 0);
    }

  forget_wait (self);
  enter (self, state, time_ns);
}

void
trc_watched_thread_examine (TrcWatchedThread *self, gint64 now_ns)
{
  TrcOngoingWait *wait = &self->wait;
  TrcCaptureState state;

  if (!is_waiting (self->state))
    return;

  if (!wait->is_examined && is_waiting (state = trc_watched_thread_read_state (self)))
    {
      self->state = state;
      trc_proc_read_times (self->pid, self->tid, self->times_fd, &self->times);
      begin_wait (self);
    }

  /* A CPU has four breakpoints, so they are for the thread that draws. */
  if (self->watch->has_breakpoints && self->tid == self->pid && wait->has_stack &&
      !wait->is_armed && wait->holder.tid == 0 && trc_call_get_futex (&wait->call) != 0 &&
      now_ns - wait->begin_ns >= MIN_HELD_NS)
    {
      wait->is_armed = TRUE;
      wait->futex_watch =
          trc_futex_watch_new (self->pid, self->tid, trc_call_get_futex (&wait->call));
    }
}

/* A change is taken to have come halfway between two looks. */
gboolean
trc_watched_thread_poll (TrcWatchedThread *self, gint64 now_ns)
{
  TrcProcTimes before = self->times;
  gboolean has_times = trc_proc_read_times (self->pid, self->tid, self->times_fd, &self->times);
  gint64 change_ns = self->state != 0 ? (self->polled_ns + now_ns) / 2 : self->since_ns;
  gint64 queued_ns = self->times.runnable_ns - before.runnable_ns;
  gint64 started_ns = change_ns;
  TrcCaptureState state;

  self->polled_ns = now_ns;
  if (has_times && self->wait.is_examined && memcmp (&before, &self->times, sizeof before) == 0)
    return TRUE;

  state = trc_watched_thread_read_state (self);
  if (is_waiting (self->state) && is_waiting (state))
    {
      gint64 ran_ns = MIN (self->times.running_ns - before.running_ns, 2 * (now_ns - change_ns));

      started_ns -= ran_ns / 2;
      change_ns += ran_ns / 2;
    }

  pass_on_wait (self, started_ns - queued_ns, TRUE);
  forget_wait (self);
  if (queued_ns > 0)
    enter (self, TRC_CAPTURE_RUNNABLE, started_ns - queued_ns);
  enter (self, TRC_CAPTURE_RUNNING, started_ns);
  enter (self, state, change_ns);

  if (is_waiting (state))
    begin_wait (self);
  return state != 0;
}

/* A mutex can pass to another waiter while this thread sleeps on. */
static void
follow_holder (TrcWatchedThread *self, gint64 now_ns)
{
  TrcHolder holder = trc_holder_read (self->pid, self->tid, &self->wait.call);

  if (holder.tid != 0 && holder.tid != self->wait.holder.tid)
    {
      pass_on_wait (self, now_ns, FALSE);
      self->wait.holder = holder;
    }
}

void
trc_watched_thread_flush (TrcWatchedThread *self, gint64 now_ns)
{
  TrcOngoingWait *wait = &self->wait;
  gint64 settled_ns = now_ns - UNSETTLED_NS;
  gboolean awaits_holder =
      self->tid == self->pid && wait->holder.tid == 0 && trc_call_get_futex (&wait->call) != 0;

  /* A join waits on the tid itself, so its holder never changes. */
  if (wait->holder.tid != 0 && trc_call_get_futex (&wait->call) != 0 &&
      (GPid) wait->call.arguments[2] != wait->holder.tid)
    follow_holder (self, now_ns);
  if (wait->is_examined && settled_ns - wait->begin_ns > (awaits_holder ? FUTEX_PART_NS : PART_NS))
    pass_on_wait (self, settled_ns, FALSE);
  if (settled_ns - self->since_ns > PART_NS)
    advance (self, settled_ns);
}
