/* The figures of counters in a range. A value holds until the next sample or the end of the trace,
 * so the one that a counter has as the range begins counts too. */

#pragma once

#include "analysis/trc-selection.h"

typedef struct
{
  const TrcRow *row;
  guint count; /* The samples inside the range. */

  /* Of the finite values, or NaN if there are none. The mean is weighted by time. */
  double least;
  double mean;
  double greatest;
  gint64 held_ns; /* For how long it had one of them. */
} TrcCounterStatistic;

/* Lists a TrcCounterStatistic for each selected counter that has a value in the range, in the
 * order of rows. Returns NULL if cancelled. */
GArray *trc_list_counter_statistics (const TrcModel *model,
                                     const TrcSelection *selection,
                                     GCancellable *cancellable);
