/* What perf's events mean, whether they come from perf.data or from its text. */

#pragma once

#include "formats/kit/trc-members.h"
#include "formats/kit/trc-scan.h"

#define TRC_PERF_MAX_KINDS 4096
#define TRC_PERF_MAX_CPUS 8192

#define TRC_PERF_SCHED_SWITCH "sched:sched_switch"

/* The classes of the records that are no samples, by index. */
typedef enum
{
  TRC_PERF_SWITCH_IN,
  TRC_PERF_SWITCH_OUT,
  TRC_PERF_EXEC,
  TRC_PERF_EXIT,
  TRC_PERF_FORK,
  TRC_PERF_COMM,
  TRC_PERF_MMAP,
  TRC_PERF_N_SIDE_CLASSES
} TrcPerfSideClass;

/* What an event counts. The later it is here, the better it tells CPU time. */
typedef enum
{
  TRC_PERF_TRACEPOINT,
  TRC_PERF_COUNTER,
  TRC_PERF_REFERENCE_CYCLES,
  TRC_PERF_CYCLES,
  TRC_PERF_TASK_CLOCK, /* The periods of these two are nanoseconds. */
  TRC_PERF_CPU_CLOCK,
} TrcPerfMeasure;

/* Judges by a name such as "cpu_core/cycles/u". */
TrcPerfMeasure trc_perf_find_measure (TrcChars name);

/* The samples of one event. */
typedef struct
{
  TrcEventClass *event_class;
  TrcPerfMeasure measure;
  gboolean has_cpu;
  gboolean is_on_cpu; /* It is on the row of its CPU, whichever thread it interrupts. */
  gboolean is_repeat; /* Another kind measures the same time by the same clock. */
} TrcPerfKind;

/* The first member of both formats' sources. */
typedef struct
{
  TrcSource parent;
  const TrcFieldClass *address_class;
  const TrcFieldClass *stack_class;
  TrcEventClass *side_classes[TRC_PERF_N_SIDE_CLASSES];

  TrcLock lock;         /* For the next two, while reading. */
  GHashTable *kinds;    /* By name. */
  TrcPerfMeasure timer; /* The best of their measures. Only its samples stand for CPU time. */
  atomic_bool has_switch_records;

  /* What trc_perf_source_note_switch() has seen. */
  GArray *running_tids; /* By CPU, plus one. */
  guint64 n_followed;
  guint64 n_unfollowed;
  gboolean has_idle;
} TrcPerfSource;

/* @trace_class is from trc_trace_class_new_with_clock(). */
gpointer
trc_perf_source_new (const TrcFormat *format, TrcTraceClass *trace_class, const TrcInput *input);
void trc_perf_source_clear (TrcPerfSource *self);

/* A recording of some processes has only the sched_switch events in which they leave a CPU, and so
 * does not tell what ran there. Give it the switches of each CPU in order, before adding any kind.
 */
void
trc_perf_source_note_switch (TrcPerfSource *self, gint32 cpu, gint64 previous_tid, gint64 next_tid);

/* Finds the kind of that name, or adds it. Returns NULL past the limit. Any thread may call it. */
const TrcPerfKind *
trc_perf_source_ensure_kind (TrcPerfSource *self, TrcChars name, TrcPerfMeasure measure);

/* For when all events have been sent. */
void trc_perf_source_set_roles (TrcPerfSource *self, TrcIntake *intake);

/* Where and when a record was written. Each may be unknown. */
typedef struct
{
  gint64 pid;
  gint64 tid;
  gint32 cpu;
  gint64 time_ns;
} TrcPerfOrigin;

#define TRC_PERF_NO_ORIGIN \
  ((TrcPerfOrigin){ TRC_ID_NONE, TRC_ID_NONE, TRC_CPU_NONE, TRC_TIME_NONE })

/* For a fork. perf also lists what was running before it began as forks, without a time. */
static inline gboolean
trc_perf_is_new_process (const TrcPerfOrigin *origin)
{
  return origin->pid == origin->tid && origin->time_ns != TRC_TIME_NONE;
}

void trc_perf_send_sample (TrcScanner *scanner,
                           const TrcPerfKind *kind,
                           const TrcPerfOrigin *origin,
                           guint64 locator);
void trc_perf_send_side_event (TrcScanner *scanner,
                               TrcPerfSideClass index,
                               const TrcPerfOrigin *origin,
                               guint64 locator);

/* The names begin with "common_", as in the kernel, which keeps them apart from a payload's. */
TrcMembers trc_perf_add_context (TrcEvent *event, const TrcPerfOrigin *origin, gboolean adds_tid);

/* Adds what a sample needs besides its stack. @period_ns is 0 if it is not known. */
void trc_perf_add_sample (const TrcPerfSource *self,
                          const TrcMembers *payload,
                          const TrcPerfKind *kind,
                          gint64 tid,
                          gint64 period,
                          gint64 period_ns);

/* Adds what the built-in rules read of a switch, an exec or an exit. */
void trc_perf_add_switch (const TrcMembers *payload,
                          TrcPerfSideClass index,
                          gint64 tid,
                          gboolean is_preempted);
