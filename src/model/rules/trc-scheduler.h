/* Follows what runs on each CPU, and the life and state of each thread. It knows nothing of rules
 * or fields: whatever can fill a TrcSchedulerEvent can feed it. */

#pragma once

#include "ir/trc-replay.h"
#include "model/derive/trc-counter-set.h"
#include "model/rules/trc-schedule.h"

/* The tid of the idle thread, and of a thread that an event does not name. */
#define TRC_IDLE_TID 0

typedef enum
{
  TRC_SCHEDULER_SWITCH,
  TRC_SCHEDULER_WAKEUP,
  TRC_SCHEDULER_MIGRATION,
  TRC_SCHEDULER_REASON, /* It says where a thread is blocked. */
  TRC_SCHEDULER_BIRTH,
  TRC_SCHEDULER_EXIT,
  TRC_SCHEDULER_DESCRIPTION, /* It states the name or process of a thread. */
} TrcSchedulerEventType;

typedef struct
{
  gint64 tid;
  const char *name; /* "" if it is not stated. */
} TrcNamedThread;

typedef struct
{
  TrcSchedulerEventType type;
  TrcNamedThread thread; /* Of a switch: the one that comes. */
  union
  {
    /* A switch. */
    struct
    {
      TrcNamedThread previous;
      gboolean has_state;
      gint64 state_bits; /* Linux's `prev_state`. */
    };

    /* A wake-up or a migration. */
    struct
    {
      gint64 cpu;         /* Where the thread is queued. Negative if that is not stated. */
      gboolean is_waking; /* The waker only begins, and may yet choose another CPU. */
    };

    /* A birth or a description. */
    struct
    {
      gint64 pid;           /* Or TRC_ID_NONE. */
      gint64 sibling_tid;   /* A thread whose process the new one joins, or TRC_IDLE_TID. */
      gconstpointer origin; /* The kind of event. Several kinds may announce one birth. */
    };
  };
} TrcSchedulerEvent;

typedef struct _TrcScheduler TrcScheduler;

/* It writes what it learns to @threads and @schedule. @time is the range of the trace. */
TrcScheduler *
trc_scheduler_new (TrcStore *store, TrcRange time, TrcThreadTable *threads, TrcSchedule *schedule);
void trc_scheduler_free (TrcScheduler *self);

/* Events must come in time order. @cpu is that of the event at @at, or TRC_CPU_NONE. */
void trc_scheduler_take (TrcScheduler *self,
                         const TrcReplayed *at,
                         gint32 cpu,
                         const TrcSchedulerEvent *event);

/* Adds the usage of the CPUs to @counters. Returns the TrcDerivedMark of the CPUs and of the states
 * that the trace can show, in the order of TrcMarks.derived. Call it once, before freeing. */
GArray *trc_scheduler_finish (TrcScheduler *self, TrcCounterSet *counters);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcScheduler, trc_scheduler_free)
