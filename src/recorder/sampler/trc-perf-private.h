/* Has the kernel take samples and report context switches, through perf_event_open(). Nothing is
 * put into the program, and it gets no signal. */

#pragma once

#include "recorder/sampler/trc-observation-private.h"

/* Not a round number, so that it does not keep step with the program's timers. */
#define TRC_PERF_PERIOD_NS (2003 * TRC_NS_PER_US)

typedef struct _TrcPerf TrcPerf;

/* Returns NULL, with errno set, where the kernel refuses. */
TrcPerf *trc_perf_new (void);
void trc_perf_free (TrcPerf *self);

/* Watches a thread, and all threads and processes that it starts from now on. Sets errno. */
gboolean trc_perf_attach (TrcPerf *self, GPid tid);

/* Appends observations in no order. Returns how many records the kernel has had no room for. */
guint64 trc_perf_drain (TrcPerf *self, GPtrArray *observations);

/* Counts a thread's writes to four bytes, with a hardware breakpoint. Returns -1, or a file from
 * which the count can be read as a guint64. */
int trc_perf_count_writes (GPid tid, guint64 address);
