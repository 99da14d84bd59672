/* How many marks took how long. */

#pragma once

#include "analysis/statistics/trc-statistic.h"

#define TRC_MAX_BINS 32u

typedef struct
{
  guint n_bins;

  /* Rising. A bin reaches from its edge to just before the next. */
  gint64 edges_ns[TRC_MAX_BINS + 1];
  guint counts[TRC_MAX_BINS];
} TrcHistogram;

/* Each bin is wider than the one before by the same factor. They cover the durations of @other too,
 * so that two histograms can be overlaid. Either may be NULL. The cost grows with the marks. */
TrcHistogram trc_histogram_new (const TrcStatistic *statistic, const TrcStatistic *other);

/* There must be a bin. A duration outside all of them gives the nearest. */
guint trc_histogram_find_bin (const TrcHistogram *self, gint64 duration_ns);

static inline TrcRange
trc_histogram_get_durations (const TrcHistogram *self, guint bin)
{
  return (TrcRange){ self->edges_ns[bin], self->edges_ns[bin + 1] - 1 };
}
