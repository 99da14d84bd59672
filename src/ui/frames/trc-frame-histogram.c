#include "ui/frames/trc-frame-histogram.h"

G_STATIC_ASSERT (TRC_N_BINS <= TRC_MAX_BINS);

void
trc_frame_histogram_set (TrcHistogramView *view, const TrcFrameSummary *summary, gint64 budget_ns)
{
  TrcHistogram histogram = { .n_bins = TRC_N_BINS, .edges_ns[TRC_N_BINS] = G_MAXINT64 };

  for (guint bin = 0; bin < TRC_N_BINS; bin++)
    {
      histogram.edges_ns[bin] = (gint64) MIN (
          trc_histogram_get_bin_start (bin) * (double) budget_ns, (double) TRC_TIME_LIMIT);
      histogram.counts[bin] = summary->histogram[bin];
    }

  trc_histogram_view_set (view, &histogram);
  trc_histogram_view_set_budget (view, TRC_BINS_IN_BUDGET, summary->slow_histogram);
}
