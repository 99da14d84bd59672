/* A lane is a sequence of marks that are sorted by time and do not overlap, with its zoom index.
 * Its pages never change and are counted, so that a later state of a trace can share them. */

#pragma once

#include "model/trc-marks.h"

/* One mark, or several neighbours summed up. */
typedef struct
{
  TrcRange time;
  gint64 covered_ns; /* In a row of states, only by running: see trc_lane_cover_only(). */
  gint64 longest_ns;
  TrcMarkId longest; /* The first of the longest. */
  guint32 longest_signature_id;
  guint32 n_marks;
} TrcCluster;

typedef void (*TrcClusterFunc) (const TrcCluster *cluster, gpointer user_data);

typedef struct _TrcLanePage TrcLanePage;

/* Starts zeroed. */
typedef struct
{
  TrcLanePage **pages;
  guint length;

  /* The depth of the top lane of its stack. A mark is inside another only within one stack. A row
   * of async tracks has a stack for each that runs at the same time; any other row is one stack. */
  guint top;
} TrcLane;

void trc_lane_clear (TrcLane *self);

/* Adds a page of at most TRC_PAGE_LENGTH marks, which must follow those of the lane in time. Only
 * the last page may be short. */
void trc_lane_add_page (TrcLane *self, const TrcMarks *marks, const TrcMarkId *ids, guint n_ids);

/* The same, for a caller that has summed up each TRC_BLOCK_LENGTH marks but for their signature. */
void trc_lane_add_summed_page (TrcLane *self,
                               const TrcMarks *marks,
                               const TrcMarkId *ids,
                               guint n_ids,
                               const TrcCluster *blocks);

/* Fills an empty lane with the first @n_kept marks of @earlier and then @ids, which follow those
 * in time. The pages that stay the same are shared. */
void trc_lane_splice (TrcLane *self,
                      const TrcLane *earlier,
                      guint n_kept,
                      const TrcMarks *marks,
                      const TrcMarkId *ids,
                      guint n_ids);

TrcMarkId trc_lane_get_mark (const TrcLane *self, guint index);

/* Finds the first mark that ends after @time_ns or is an instant at it, in O(log n). Returns the
 * lane's length if there is none. */
guint trc_lane_find_first (const TrcLane *self, const TrcMarks *marks, gint64 time_ns);

/* The same, and faster the closer the result is to @hint. */
guint
trc_lane_find_first_near (const TrcLane *self, const TrcMarks *marks, gint64 time_ns, guint hint);

/* Finds the first mark that begins after @time_ns, likewise. */
guint trc_lane_find_after (const TrcLane *self, const TrcMarks *marks, gint64 time_ns);

/* Calls @func, in time order, for clusters that hold every mark touching @range exactly once, and
 * perhaps some neighbours. A cluster of several marks spans at most @resolution_ns, or twice that
 * if it has 16 or more, and a mark that is longer always comes alone. The clusters do not depend on
 * @range, which keeps a picture steady as it pans, and the cost follows the length of @range over
 * @resolution_ns, not the marks in it.
 */
void trc_lane_walk (const TrcLane *self,
                    const TrcMarks *marks,
                    TrcRange range,
                    gint64 resolution_ns,
                    TrcClusterFunc func,
                    gpointer user_data);
