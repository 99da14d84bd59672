/* The figures of a source's frames in the range of a selection. Its rows and filter only choose
 * among the slow frames. The cost grows with the frames. */

#pragma once

#include "analysis/frames/trc-frame-selection.h"
#include "analysis/trc-listing.h"
#include "model/trc-pyramid.h"

/* The bins are an eighth of the budget wide up to the budget, and then each a factor √2 wider. */
#define TRC_BINS_IN_BUDGET 8
#define TRC_N_BINS 18

/* A cause over all the slow frames that it is a cause of. */
typedef struct
{
  TrcCause worst;
  guint worst_frame;
  guint n_frames;
  gint64 total_excess_ns;
  gint64 median_excess_ns;

  /* Its excess, scaled down in each frame whose causes together would pass the time that it lost.
   */
  gint64 lost_ns;
} TrcCauseTotal;

/* The one that lost the most comes first. */
int trc_cause_total_compare (gconstpointer data_a, gconstpointer data_b);

typedef struct
{
  TrcRun frames;   /* Indexes of those that overlap the range. */
  TrcRun slow;     /* Positions among the slow frames. */
  guint n_dropped; /* As far as the producer says. */

  TrcRun doubts; /* Positions among the source's doubts. */

  /* By nearest rank, a late frame with its gap. TRC_TIME_NONE if no frame has a length. */
  guint n_measured;
  gint64 p50_ns;
  gint64 p95_ns;
  gint64 p99_ns;
  gint64 max_ns;

  guint histogram[TRC_N_BINS];
  guint slow_histogram[TRC_N_BINS]; /* Those of them that are slow. */

  GArray *matching; /* guint32: the positions of the selected slow frames, in time order. */
  GArray *causes;   /* Their TrcCauseTotal, the costliest first, without start-up. */
} TrcFrameSummary;

TrcFrameSummary *trc_frame_summary_new (const TrcFrameSource *source,
                                        const TrcSelection *selection,
                                        GCancellable *cancellable);
void trc_frame_summary_free (TrcFrameSummary *self);

/* The median of the summary of all frames, or TRC_TIME_NONE. */
gint64 trc_frame_source_measure_median (const TrcFrameSource *self);

/* The indexes of the frames that overlap @range, in O(log n). */
TrcRun trc_frame_source_find_frames (const TrcFrameSource *self, TrcRange range);

/* Likewise, the positions of the doubts. */
TrcRun trc_frame_source_find_doubts (const TrcFrameSource *source, TrcRange range);

/* The shortest frame that falls into a bin, in budgets. */
double trc_histogram_get_bin_start (guint bin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcFrameSummary, trc_frame_summary_free)
