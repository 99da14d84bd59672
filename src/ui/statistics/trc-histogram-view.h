/* Draws a histogram of durations. If it is focusable, it emits "bar-activated" with the bin when a
 * bar is clicked, or reached with the arrow keys. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/statistics/trc-histogram.h"
#include "model/trc-thread.h"

#define TRC_NO_BIN G_MAXUINT

#define TRC_TYPE_HISTOGRAM_VIEW (trc_histogram_view_get_type ())

G_DECLARE_FINAL_TYPE (TrcHistogramView, trc_histogram_view, TRC, HISTOGRAM_VIEW, GtkWidget)

/* Heights are logarithmic, so that a few outliers show. It undoes the three calls below. A last
 * edge of G_MAXINT64 leaves the last bin open. */
void trc_histogram_view_set (TrcHistogramView *self, const TrcHistogram *histogram);

/* Draws @before, which has the same bins, as an outline over the bars. Heights are then shares of
 * each histogram's marks. */
void trc_histogram_view_overlay (TrcHistogramView *self, const TrcHistogram *before);

/* The bars count frames, and those from @bin on are over their budget. @n_slow has, for each bar,
 * how many of its frames are slow. */
void trc_histogram_view_set_budget (TrcHistogramView *self, guint bin, const guint *n_slow);

/* From now on the bars are of @state, and have its colour, unless it is unknown. */
void trc_histogram_view_set_state (TrcHistogramView *self, TrcThreadState state);

void trc_histogram_view_point_at (TrcHistogramView *self, guint bin);
