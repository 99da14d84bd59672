/* Where a mark stands among the selected marks of its name. */

#pragma once

#include "analysis/statistics/trc-histogram.h"
#include "analysis/trc-selection.h"

typedef struct
{
  guint n_namesakes; /* Those whose duration is known, with the mark itself. */
  guint n_longer;
  guint n_shorter;
  gint64 duration_ns;
  gint64 median_ns;
  TrcMarkId longest;
  gint64 longest_ns;
  TrcHistogram histogram;
} TrcRank;

/* Whether @mark has a duration to rank. */
gboolean trc_has_rank (const TrcModel *model, const TrcMark *mark);

/* @mark counts even if it is not selected. The cost grows with the trace. If cancelled, the result
 * is undefined. */
TrcRank trc_find_rank (const TrcModel *model,
                       const TrcSelection *selection,
                       const TrcMark *mark,
                       GCancellable *cancellable);

/* "Longer than 98% of the others". */
char *trc_rank_describe (const TrcRank *self);
