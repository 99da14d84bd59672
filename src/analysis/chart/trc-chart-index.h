/* The samples of a flame chart in time order, with their zoom index.
 *
 * One index serves all lanes, and calls are worked out as they are asked for. Its size thus does
 * not grow with the depth of the stacks. */

#pragma once

#include "analysis/chart/trc-chart-tree.h"
#include "model/trc-pyramid.h"

/* The time that one sample stands for. Slices do not overlap. */
typedef struct
{
  TrcRange time;
  gint64 running_before_ns; /* The index sets it. */
  TrcEventId event;
  guint node : 31;     /* The innermost. */
  guint is_joined : 1; /* A call that it shares with the slice before goes on from there. */
} TrcSlice;

/* Samples that follow each other and share a node: as far as they can tell, one call. */
typedef struct
{
  const TrcChartNode *node;
  TrcRange time;
  gint64 running_ns; /* What the samples that are no waits stand for. */
  TrcEventId first_event;
  TrcRun slices;
} TrcCall;

/* With @is_single false, @call sums up several small ones, and has the node of a typical one. */
typedef void (*TrcCallFunc) (const TrcCall *call, gboolean is_single, gpointer user_data);

typedef struct _TrcChartIndex TrcChartIndex;

/* Takes over @slices. @tree must be fitted, and outlast the index. */
TrcChartIndex *trc_chart_index_new (const TrcChartTree *tree, GArray *slices);
void trc_chart_index_free (TrcChartIndex *self);

guint trc_chart_index_get_length (const TrcChartIndex *self);

/* The running time of all samples up to @time_ns, in O(log n). */
gint64 trc_chart_index_measure_running (const TrcChartIndex *self, gint64 time_ns);

/* Calls @func, in time order, for what @lane has in @range. A cluster spans less than twice
 * @resolution_ns, and a call of four times that always comes alone and whole. The cost follows the
 * length of @range over @resolution_ns. */
void trc_chart_index_walk (const TrcChartIndex *self,
                           guint lane,
                           TrcRange range,
                           gint64 resolution_ns,
                           TrcCallFunc func,
                           gpointer user_data);

/* Each of these takes O(log n), and leaves @found alone if it returns FALSE. */

/* The call of @lane that covers @time_ns, else the nearest within @reach_ns. */
gboolean trc_chart_index_find_nearest (const TrcChartIndex *self,
                                       guint lane,
                                       gint64 time_ns,
                                       gint64 reach_ns,
                                       TrcCall *found);

/* The next or previous call in the lane of @call, for a @step of 1 or -1. */
gboolean trc_chart_index_find_neighbour (const TrcChartIndex *self,
                                         const TrcCall *call,
                                         int step,
                                         TrcCall *found);

/* The call above @call for a @step of -1, and the first one below it for 1. */
gboolean trc_chart_index_find_vertically (const TrcChartIndex *self,
                                          const TrcCall *call,
                                          int step,
                                          TrcCall *found);

/* What a @call from another chart of the same thread is in this one, if this one shows it. */
gboolean trc_chart_index_find_same (const TrcChartIndex *self, const TrcCall *call, TrcCall *found);
