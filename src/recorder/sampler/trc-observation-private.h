/* What the sampler's threads hand to each other. An observation goes from the thread that watches
 * to the one that unwinds, and on to the recorder's own, which writes the capture. */

#pragma once

#include <glib.h>

#include "base/trc-cfi.h"
#include "base/trc-time.h"
#include "capture/trc-capture-threads.h"

/* Of a running thread's stack, this much is copied. perf allows no more. */
#define TRC_STACK_COPY_SIZE (63 << 10)

typedef struct
{
  GPid pid;
  GPid tid; /* 0 if there is none. */
  gboolean is_guess;
} TrcHolder;

typedef enum
{
  /* The watcher alone takes these, from perf. */
  TRC_OBSERVED_SWITCH,       /* To `state`. */
  TRC_OBSERVED_THREAD_START, /* By `parent_tid` in `parent_pid`. */
  TRC_OBSERVED_RENAME,       /* To `name`. */

  /* The unwinder takes these. */
  TRC_OBSERVED_FORK,     /* From `parent_pid`. */
  TRC_OBSERVED_MAP_LIST, /* All mappings, as `text` in the form of /proc. After exec, none. */
  TRC_OBSERVED_BLOCK,    /* The `snapshot` for the thread's next waits. */
  TRC_OBSERVED_THREAD_END,
  TRC_OBSERVED_PROCESS_END,
  TRC_OBSERVED_TIME, /* All that happened until then has been passed on. */

  /* These go into the capture. */
  TRC_OBSERVED_MAP,
  TRC_OBSERVED_SAMPLE,
  TRC_OBSERVED_WAIT,
  TRC_OBSERVED_STATE,
  TRC_OBSERVED_PROCESS,   /* It has the `name`. */
  TRC_OBSERVED_UNSAMPLED, /* For the reason in `text`. */

  TRC_OBSERVED_END, /* Nothing follows. */
} TrcObservationType;

typedef struct
{
  TrcObservationType type;
  GPid pid;
  GPid tid;
  gint64 time_ns;
  gint64 end_ns; /* Of a sample, wait or state. */
  char name[16]; /* The thread's. */
  char *text;
  TrcSnapshot *snapshot;
  GBytes *stack; /* The addresses that the snapshot has become, the innermost first. */
  union
  {
    TrcCaptureState state;
    struct
    {
      GPid parent_pid;
      GPid parent_tid;
    };
    struct /* Of a sample. */
    {
      int cpu;
      guint64 map_version; /* If not 0, it changes whenever the process loses a mapping. */
    };
    struct /* Of a wait. */
    {
      const char *syscall;
      guint64 futex;
      gboolean has_timeout;
      gboolean needs_guess;
      TrcHolder holder;
    };
    TrcMappedFile map; /* Its texts are interned by GLib. */
  };
} TrcObservation;

TrcObservation *trc_observation_new (TrcObservationType type, GPid pid, GPid tid, gint64 time_ns);
void trc_observation_free (TrcObservation *self);

/* Passes observations from one thread to another, in order. */
typedef struct _TrcObservationQueue TrcObservationQueue;

TrcObservationQueue *trc_observation_queue_new (void);
void trc_observation_queue_free (TrcObservationQueue *self);

/* Takes @observation over. */
void trc_observation_queue_push (TrcObservationQueue *self, TrcObservation *observation);

/* Moves all that has come into @taken, which must be empty. */
void trc_observation_queue_take (TrcObservationQueue *self, GQueue *taken, gboolean may_wait);

/* How many bytes of snapshots wait to be taken. */
gsize trc_observation_queue_get_size (TrcObservationQueue *self);

static inline gint64
trc_observation_read_clock (void)
{
  return g_get_monotonic_time () * TRC_NS_PER_US;
}
