/* Where the time of each thread went. */

#pragma once

#include "analysis/statistics/trc-statistic.h"
#include "analysis/trc-selection.h"

typedef struct
{
  const TrcThread *thread;

  /* By TrcThreadState, and cut to the range. The unknown time is the rest of the thread's life in
   * the range, whatever the filter. The others are TRC_TIME_NONE if the thread has no states. */
  gint64 times_ns[TRC_N_THREAD_STATES];

  /* The mark with the most of that time, where there is any. Unknown time has none. */
  TrcMarkId longest[TRC_N_THREAD_STATES];
  gint64 longest_ns[TRC_N_THREAD_STATES];
} TrcThreadTimes;

/* Sums the states that the filter keeps, whichever rows are selected. */
TrcThreadTimes
trc_measure_thread (const TrcModel *model, const TrcThread *thread, const TrcSelection *selection);

/* The same, and adds each of those states that ends, whole, to its entry in @by_state. Entries may
 * be NULL. */
TrcThreadTimes trc_tally_thread (const TrcModel *model,
                                 const TrcThread *thread,
                                 const TrcSelection *selection,
                                 TrcStatistic *const by_state[TRC_N_THREAD_STATES]);

gboolean trc_thread_has_selected (const TrcModel *model,
                                  const TrcThread *thread,
                                  const TrcSelection *selection);

/* Lists TrcThreadTimes, the busiest first, for the threads that have anything selected.
 * Returns NULL if cancelled. */
GArray *trc_list_thread_times (const TrcModel *model,
                               const TrcSelection *selection,
                               GCancellable *cancellable);

/* The states of several threads together. */
typedef struct
{
  TrcThreadTimes times; /* It has no thread. */
  guint n_threads;      /* Those with states. */

  /* TrcCpuHolder. NULL with a filter, or with so many threads that they mostly hold up each other.
   */
  GArray *holders;
} TrcStateSums;

/* @list has the TrcThreadTimes that were measured for @selection. */
TrcStateSums trc_sum_states (const TrcModel *model,
                             const GArray *list,
                             const TrcSelection *selection,
                             GCancellable *cancellable);
void trc_state_sums_clear (TrcStateSums *self);
