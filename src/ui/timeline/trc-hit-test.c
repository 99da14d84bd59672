#include "ui/timeline/trc-hit-test.h"

#include "analysis/trc-mark-facts.h"
#include "ui/frames/trc-frames-painter.h"

/* How many pixels beside a mark still hit it. */
#define REACH 5

static gboolean
find_call (const TrcFlameChart *chart, guint lane, gint64 time_ns, gint64 reach_ns, TrcCall *call)
{
  TrcCall match;

  if (chart == NULL || !trc_chart_index_find_nearest (chart->all, lane, time_ns, reach_ns, call))
    return FALSE;

  /* Among calls too small to tell apart, the match is the one that is seen. */
  if (chart->matching != NULL && trc_range_get_length (call->time) <= reach_ns &&
      trc_chart_index_find_nearest (chart->matching, lane, time_ns, reach_ns, &match))
    trc_chart_index_find_same (chart->all, &match, call);

  return TRUE;
}

TrcHit
trc_hit_test (TrcViewport *viewport, double x, double y)
{
  TrcSession *session = trc_viewport_get_session (viewport);
  const TrcModel *model = trc_session_get_model (session);
  const TrcBands *bands = trc_viewport_get_bands (viewport);
  TrcPlot plot = trc_viewport_get_plot (viewport);
  double content_y = y + trc_viewport_get_scroll (viewport);
  TrcHit hit = { .band = trc_bands_find_at (bands, content_y), .in_gutter = x < plot.left };
  gint64 time_ns = trc_plot_get_time (&plot, x);
  const TrcRange *loss;

  if (hit.band == NULL || hit.in_gutter)
    return hit;

  loss = trc_model_find_loss (model, time_ns);
  hit.is_in_loss = loss != NULL && loss->begin_ns <= time_ns;

  if (hit.band->type == TRC_BAND_LANES)
    hit.has_mark =
        trc_find_nearest (model, hit.band->row, trc_bands_get_lane_at (bands, hit.band, content_y),
                          time_ns, trc_plot_get_duration (&plot, REACH), &hit.mark);
  if (hit.has_mark)
    trc_matches_prefer (trc_session_get_matches (session), model, time_ns,
                        trc_plot_get_duration (&plot, REACH), &hit.mark);

  if (hit.band->type == TRC_BAND_CHART &&
      find_call (trc_viewport_get_chart (viewport, hit.band),
                 trc_bands_get_lane_at (bands, hit.band, content_y), time_ns,
                 trc_plot_get_duration (&plot, REACH), &hit.call))
    hit.chart = trc_viewport_get_chart (viewport, hit.band);

  if (hit.band->type == TRC_BAND_FRAMES)
    hit.has_frame = trc_pick_frame (&plot, hit.band->source, x, &hit.frame);

  if (hit.band->type == TRC_BAND_COUNTER)
    {
      guint after = trc_counter_find_after (hit.band->row->counter, time_ns);

      hit.sample = after > 0 ? trc_counter_get_sample (hit.band->row->counter, after - 1) : NULL;
    }

  return hit;
}
