#include "ui/layout/trc-lanes-in-view.h"

/* The view is cut into cells of a few pixels. Lanes below the first few are a burst, and not
 * needed, if their marks touch only a few cells. */
#define N_CELLS 256
#define BURST_CELLS 6
#define FEW_LANES 3

/* How far a call may reach beyond its samples, where the states of its thread are not known. */
#define CALL_REACH_NS (25 * TRC_NS_PER_MS)

typedef struct
{
  const TrcModel *model;
  TrcRange view;
  gint64 cell_ns;
  gint64 next_cell; /* The first that is not counted yet. */
  gint64 n_cells;
} Count;

static gboolean
has_marks (const TrcModel *model, const TrcLane *lane, TrcRange view)
{
  guint first = trc_lane_find_first (lane, &model->marks, view.begin_ns);

  return first < lane->length &&
         trc_marks_get_time (&model->marks, trc_lane_get_mark (lane, first)).begin_ns <=
             view.end_ns;
}

static void
count_cluster (const TrcCluster *cluster, gpointer user_data)
{
  Count *count = user_data;
  gint64 begin_ns = MAX (cluster->time.begin_ns, count->view.begin_ns);
  gint64 end_ns = MIN (cluster->time.end_ns, count->view.end_ns);
  gint64 end_cell;

  if (begin_ns > end_ns)
    return;

  end_cell = (end_ns - count->view.begin_ns) / count->cell_ns + 1;
  count->n_cells +=
      end_cell - MAX ((begin_ns - count->view.begin_ns) / count->cell_ns, count->next_cell);
  count->next_cell = end_cell;
}

static void
count_awake_cluster (const TrcCluster *cluster, gpointer user_data)
{
  const Count *count = user_data;

  if (cluster->covered_ns > 0 ||
      trc_model_get_state (count->model, cluster->longest_signature_id) != TRC_THREAD_SLEEPING)
    count_cluster (cluster, user_data);
}

static gint64
count_cells (const TrcModel *model, const TrcLane *lane, TrcRange view, TrcClusterFunc func)
{
  Count count = { model, view, trc_range_get_length (view) / N_CELLS + 1 };

  trc_lane_walk (lane, &model->marks, view, count.cell_ns, func, &count);
  return count.n_cells;
}

static gboolean
is_awake (const TrcModel *model, const TrcRow *states, TrcRange view)
{
  return states != NULL && states->n_lanes > 0 &&
         count_cells (model, &states->lanes[0], view, count_awake_cluster) > 0;
}

static gboolean
has_matches (const TrcModel *model,
             const TrcMatches *matches,
             const TrcRow *row,
             guint depth,
             TrcRange view)
{
  return matches != NULL && has_marks (model, trc_matches_get_lane (matches, row, depth), view);
}

TrcFit
trc_fit_lanes (const TrcModel *model, const TrcMatches *matches, const TrcRow *row, TrcRange view)
{
  TrcFit fit = { .n_used = row->n_lanes };

  /* Sleep is blank, unless the filter asks for it. */
  if (row->kind == TRC_ROW_KIND_STATES && row->n_lanes > 0)
    {
      fit.n_used = fit.n_needed =
          is_awake (model, row, view) || has_matches (model, matches, row, 0, view);
      return fit;
    }

  while (fit.n_used > 0 && !has_marks (model, &row->lanes[fit.n_used - 1], view))
    fit.n_used--;

  fit.n_needed = fit.n_used;
  while (fit.n_needed > FEW_LANES && !has_matches (model, matches, row, fit.n_needed - 1, view) &&
         count_cells (model, &row->lanes[fit.n_needed - 1], view, count_cluster) < BURST_CELLS)
    fit.n_needed--;

  /* The last lane takes no more room than the note that it is missing. */
  if (fit.n_needed + 1 == fit.n_used)
    fit.n_needed++;

  return fit;
}

TrcFit
trc_fit_samples (const TrcModel *model, const TrcRow *row, TrcRange view)
{
  TrcRange near = { trc_time_add (view.begin_ns, -CALL_REACH_NS),
                    trc_time_add (view.end_ns, CALL_REACH_NS) };

  for (guint depth = 0; depth < row->n_lanes; depth++)
    if (has_marks (model, &row->lanes[depth], near))
      return TRC_FIT_ALL;

  return row->thread != NULL && is_awake (model, row->thread->states, view) ? TRC_FIT_ALL
                                                                            : (TrcFit){ 0 };
}

TrcFit
trc_fit_chart (const TrcFlameChart *chart, TrcRange view)
{
  gint64 reach_ns = trc_range_get_length (view) / 2 + 1;
  guint n_lanes = chart->n_lanes;
  TrcCall call;

  while (n_lanes > 0 && !trc_chart_index_find_nearest (chart->all, n_lanes - 1,
                                                       view.begin_ns + reach_ns, reach_ns, &call))
    n_lanes--;

  return (TrcFit){ n_lanes, n_lanes };
}
