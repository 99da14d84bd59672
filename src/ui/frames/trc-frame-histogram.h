/* How many frames took how long, either side of the budget. */

#pragma once

#include "analysis/frames/trc-frame-summary.h"
#include "ui/statistics/trc-histogram-view.h"

void
trc_frame_histogram_set (TrcHistogramView *view, const TrcFrameSummary *summary, gint64 budget_ns);
