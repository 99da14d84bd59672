/* Where the time of each thread went. */

#pragma once

#include "analysis/trc-selection.h"

typedef struct
{
  const TrcThread *thread;

  /* By TrcThreadState, and cut to the range. The unknown time is the rest of the thread's life in
   * the range, whatever the filter. The others are TRC_TIME_NONE if the thread has no states. */
  gint64 times_ns[TRC_N_THREAD_STATES];
} TrcThreadTimes;

/* Sums the states that the filter keeps, whichever rows are selected. */
TrcThreadTimes
trc_measure_thread (const TrcModel *model, const TrcThread *thread, const TrcSelection *selection);

/* Lists TrcThreadTimes, the busiest first, for the threads that have anything selected.
 * Returns NULL if cancelled. */
GArray *trc_list_thread_times (const TrcModel *model,
                               const TrcSelection *selection,
                               GCancellable *cancellable);
