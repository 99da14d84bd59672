/* Follows one thread from state to state, and looks into it through /proc while it is blocked. */

#pragma once

#include "recorder/sampler/trc-holder-private.h"

typedef enum
{
  TRC_FOLLOWED_NOT_YET, /* It may turn out to have inherited perf's events. */
  TRC_FOLLOWED_BY_SWITCHES,
  TRC_FOLLOWED_BY_POLLING,
  TRC_FOLLOWED_NO_LONGER,
} TrcFollowed;

/* What all the threads share. */
typedef struct
{
  TrcObservationQueue *output;
  GHashTable *threads; /* By tid. */
  gboolean has_breakpoints;
  gint64 interval_ns; /* Between two looks. */
  guint8 stack[256 << 10];
} TrcWatch;

typedef struct
{
  gboolean is_examined; /* The rest is set only then. */
  gboolean has_stack;
  gboolean is_refused;
  gboolean is_armed;
  gint64 examined_ns;
  gint64 begin_ns; /* Of the part that has not been passed on. */
  TrcProcCall call;
  TrcHolder holder;
  TrcFutexWatch *futex_watch;
} TrcOngoingWait;

/* Times in each state, for a stretch in which the thread changed too fast to keep each change. */
typedef struct
{
  gint64 begin_ns;
  gint64 total_ns;
  gint64 times_ns[TRC_CAPTURE_N_STATES];
} TrcFlurry;

typedef struct
{
  TrcWatch *watch;
  GPid pid;
  GPid tid;
  char name[16];
  TrcFollowed followed;
  gint64 polled_ns;
  gint64 user_ns; /* As /proc last said. */
  int times_fd;
  TrcProcTimes times;

  TrcCaptureState state; /* 0 while it is unknown. */
  gint64 since_ns;
  TrcFlurry flurry;
  TrcOngoingWait wait;
  gint64 missed_ns;   /* In waits since the last examined one that were too short to be seen. */
  gboolean is_hidden; /* It has waited for long where /proc would not say. */

  /* For the watcher. */
  gboolean has_run;
  guint64 n_lost_before;
  gboolean has_new_sample;
  gint64 sampled_user_ns; /* Its time in user space at its last sample, or when it was found. */
  gint64 interrupted_ns;  /* Its time on a CPU when ptrace last stopped it. */
  gboolean is_interrupted;
} TrcWatchedThread;

TrcWatchedThread *trc_watched_thread_new (TrcWatch *watch, GPid pid, GPid tid, gint64 now_ns);
void trc_watched_thread_free (TrcWatchedThread *self);

/* Returns a new observation with the thread's ids and name. */
TrcObservation *
trc_watched_thread_observe (const TrcWatchedThread *self, TrcObservationType type, gint64 time_ns);

/* Takes the name and user time from /proc. Returns the state, or 0 if the thread has ended. */
TrcCaptureState trc_watched_thread_read_state (TrcWatchedThread *self);

/* For what perf reports. A @state of 0 ends what is known. */
void trc_watched_thread_switch (TrcWatchedThread *self, TrcCaptureState state, gint64 time_ns);

/* Takes the stack of a thread that perf has said is blocked, once for each wait. */
void trc_watched_thread_examine (TrcWatchedThread *self, gint64 now_ns);

/* Finds changes of state without perf. Returns FALSE if the thread has ended. */
gboolean trc_watched_thread_poll (TrcWatchedThread *self, gint64 now_ns);

/* Passes on a part of a long state or wait, so that a growing capture shows it. */
void trc_watched_thread_flush (TrcWatchedThread *self, gint64 now_ns);
