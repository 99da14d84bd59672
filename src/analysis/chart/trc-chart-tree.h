/* Decides which calls of a thread's stacks a flame chart shows, and in which lane.
 *
 * A stack is far deeper than a chart is high. So each keeps its innermost function, and as many of
 * its most telling callers as there are lanes left. A caller that one stack shows, all show that
 * have it. Its bar is thus never broken, and does not move as the view does. */

#pragma once

#include "ir/trc-profile.h"

/* A chart starts at most this high. */
#define TRC_USUAL_CHART_LANES 6

/* Nodes are numbered depth first: those below one are the numbers from its own to its @end. */
typedef struct
{
  const TrcCallSite *site; /* A wait has its innermost function here, or NULL. */
  const char *syscall;     /* NULL unless it is a wait. May be empty. */
  guint32 name_hash;
  guint lane;
  guint end;
} TrcChartNode;

typedef struct _TrcChartTree TrcChartTree;

TrcChartTree *trc_chart_tree_new (void);
void trc_chart_tree_free (TrcChartTree *self);

/* Adds a sample, or a wait if @syscall is not NULL. Returns a number for its stack. */
guint trc_chart_tree_add (TrcChartTree *self,
                          const TrcCallSite *site,
                          const char *syscall,
                          gint64 duration_ns);

/* Ends the adding. An @n_lanes of 0 stands for the usual number. The functions below are for the
 * time after it. */
void trc_chart_tree_fit (TrcChartTree *self, guint n_lanes, GCancellable *cancellable);

/* How many lanes it would take to show every call. At least 1. */
guint trc_chart_tree_get_depth (const TrcChartTree *self);

/* How many lanes it starts with. Up to there it leaves lanes empty rather than show plumbing. */
guint trc_chart_tree_get_usual_lanes (const TrcChartTree *self);

/* The number of the innermost node of a stack. */
guint trc_chart_tree_find_leaf (const TrcChartTree *self, guint stack);

const TrcChartNode *trc_chart_tree_get_nodes (const TrcChartTree *self);

/* Finds the node in @lane that is @node or above it, in O(log n). @node must reach that lane. */
guint trc_chart_tree_find_in_lane (const TrcChartTree *self, guint node, guint lane);
