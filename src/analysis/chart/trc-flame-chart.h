/* A flame chart: the sampled stacks of one thread over time, fitted into a number of lanes.
 *
 * It is no part of the model, and is built only for those who look at it. It never changes, so any
 * thread that holds a reference may read it. */

#pragma once

#include "analysis/chart/trc-chart-index.h"
#include "analysis/trc-matches.h"

/* A row of a process has the samples of all its threads. */
typedef struct
{
  gint64 tid;
  guint n_samples;
} TrcSampledThread;

typedef struct
{
  const TrcRow *row;
  guint n_lanes;               /* 0 for the usual number. */
  gboolean is_of_other_thread; /* Of the one with @tid, and not of the row's main thread. */
  gint64 tid;
} TrcChartRequest;

typedef struct
{
  TrcModel *model;
  const TrcRow *row;
  gint64 tid;     /* Or TRC_ID_NONE. */
  GArray *others; /* For a main thread: the row's other TrcSampledThread, the busiest first. */
  guint n_samples;

  guint n_lanes; /* As requested, but at most @depth. */
  guint depth;   /* The lanes that it would take to show every call. */
  guint usual_lanes;
  TrcChartTree *tree;
  TrcChartIndex *all;
  TrcChartIndex *matching; /* What the filter keeps, or NULL without a filter. */
} TrcFlameChart;

/* For each row of @model: 0 if it has no flame chart, and else one more than the number of its
 * samples of running threads. It decodes nothing. */
guint *trc_count_chart_samples (const TrcModel *model);

/* Returns a TrcFlameChart for each TrcChartRequest, or NULL if cancelled. No two may be for one
 * thread of one row. It goes over all samples once. @matches may be NULL. */
GPtrArray *trc_flame_charts_new (TrcModel *model,
                                 const TrcMatches *matches,
                                 const GArray *requests,
                                 GCancellable *cancellable);

TrcFlameChart *trc_flame_chart_ref (const TrcFlameChart *self);
void trc_flame_chart_unref (TrcFlameChart *self);

/* Its function, or what it waits in. */
char *trc_chart_node_dup_name (const TrcChartNode *self);

/* As "470 samples", with the running time if that is not all of it. NULL for a wait. */
char *trc_call_describe_samples (const TrcCall *self);
