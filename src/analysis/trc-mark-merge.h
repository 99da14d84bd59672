/* Merges the lanes of a model into one list in time order, on all cores. */

#pragma once

#include "analysis/trc-matches.h"
#include "model/trc-pyramid.h"

/* The marks of @lane that overlap @range, in O(log n). */
static inline TrcRun
trc_lane_find_overlapping (const TrcLane *lane, const TrcMarks *marks, TrcRange range)
{
  guint first = trc_lane_find_first (lane, marks, range.begin_ns);
  guint end = trc_lane_find_after (lane, marks, range.end_ns);

  return (TrcRun){ first, MAX (first, end) };
}

/* A key to sort by afterwards. It is asked for here, while the mark is in the cache. */
typedef guint32 (*TrcMarkKeyFunc) (TrcMarkId id, TrcRange time, gconstpointer user_data);

/* Lists the numbers of the marks that overlap @range and that @matches keeps; ties are by number.
 * With @get_key, which is called from any thread, *@keys gets a new array in the same order. If
 * cancelled, the list is empty. */
GArray *trc_merge_marks (const TrcModel *model,
                         TrcRange range,
                         const TrcMatches *matches,
                         TrcMarkKeyFunc get_key,
                         gconstpointer user_data,
                         guint32 **keys,
                         GCancellable *cancellable);
