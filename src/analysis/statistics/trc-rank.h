/* Where a mark stands among the marks of its name, in all rows of the whole trace. */

#pragma once

#include "analysis/statistics/trc-histogram.h"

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

/* The cost grows with the trace. If cancelled, the result is undefined. */
TrcRank trc_find_rank (const TrcModel *model, const TrcMark *mark, GCancellable *cancellable);

/* "Longer than 98% of the others". */
char *trc_rank_describe (const TrcRank *self);
