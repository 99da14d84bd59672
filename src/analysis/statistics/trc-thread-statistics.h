/* Time on the CPU and scheduling latency, for each thread or process. docs/statistics.md defines
 * the figures. */

#pragma once

#include "analysis/statistics/trc-report.h"
#include "analysis/statistics/trc-statistic.h"
#include "analysis/trc-thread-times.h"

typedef struct
{
  const TrcProcess *process;
  TrcThreadTimes times; /* Without the longest marks. A process has their sums, and no thread. */
  char *title;

  /* The states that overlap the range, whole, without one that the trace does not see end. */
  TrcStatistic *runs;
  TrcStatistic *waits;    /* For a CPU. */
  gint64 longest_wait_ns; /* When it began, or TRC_TIME_NONE. */
} TrcThreadStatistic;

/* Lists TrcThreadStatistic, the busiest first, for what trc_list_thread_times() lists.
 * Returns NULL if cancelled. */
GPtrArray *trc_list_thread_statistics (const TrcModel *model,
                                       const TrcSelection *selection,
                                       gboolean is_by_process,
                                       GCancellable *cancellable);

/* Both take over @lines, and leave out those without states. */
TrcReport *trc_report_cpu_time (TrcModel *model, GPtrArray *lines);
TrcReport *trc_report_latency (TrcModel *model, GPtrArray *lines);

/* The runs or waits of a line of one of those reports. Returns NULL for any other report. */
const TrcStatistic *trc_report_get_states (const TrcReport *report, gconstpointer line);

/* @selection with all rows of each thread that it has a row of. */
TrcSelection trc_selection_copy_with_threads (const TrcSelection *selection, TrcModel *model);
