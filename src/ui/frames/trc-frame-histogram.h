/* How many frames took how long, either side of the budget. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/frames/trc-frame-summary.h"

#define TRC_TYPE_FRAME_HISTOGRAM (trc_frame_histogram_get_type ())

G_DECLARE_FINAL_TYPE (TrcFrameHistogram, trc_frame_histogram, TRC, FRAME_HISTOGRAM, GtkWidget)

void
trc_frame_histogram_set (TrcFrameHistogram *self, const guint counts[TRC_N_BINS], gint64 budget_ns);
