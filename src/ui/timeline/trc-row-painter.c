#include "ui/timeline/trc-row-painter.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/trc-self-marks.h"
#include "ui/frames/trc-frames-painter.h"
#include "ui/timeline/trc-chart-painter.h"
#include "ui/timeline/trc-counter-painter.h"
#include "ui/timeline/trc-gutter-painter.h"
#include "ui/timeline/trc-lane-painter.h"
#include "ui/trc-settings.h"

#define NOTICE_MARGIN 8

struct _TrcRowPainter
{
  GObject parent_instance;

  TrcViewport *viewport;
  GskRenderNode *node;      /* The rows as last drawn, or NULL. */
  guint8 *signature_colors; /* The lane painter's cache, with a byte for each signature. */
};

G_DEFINE_FINAL_TYPE (TrcRowPainter, trc_row_painter, G_TYPE_OBJECT)

static void
draw_grid (const TrcDrawPass *pass)
{
  TrcTicks ticks = trc_plot_get_ticks (&pass->plot, pass->theme);

  for (gint64 time_ns = ticks.first_ns; time_ns <= ticks.last_ns; time_ns += ticks.step_ns)
    trc_fill (pass->snapshot, pass->theme->faint_line,
              trc_rect (round (trc_plot_get_x (&pass->plot, time_ns)), 0, 1, pass->height));
}

static void
draw_lanes (const TrcDrawPass *pass, TrcLanePainter *painter, const TrcBand *band)
{
  TRC_MARK_BLOCK ("Draw lanes");
  const TrcBands *bands = pass->bands;
  guint last = band->row->kind == TRC_ROW_KIND_STATES
                   ? band->row->n_lanes - 1
                   : trc_bands_get_lane_at (bands, band, pass->scroll + pass->height);

  for (guint depth = trc_bands_get_lane_at (bands, band, pass->scroll); depth <= last; depth++)
    trc_lane_painter_draw (painter, band->row, depth,
                           trc_bands_get_lane_y (bands, band, depth) - pass->scroll,
                           band->lane_height);
}

static void
draw_chart (TrcRowPainter *self, const TrcDrawPass *pass, const TrcBand *band)
{
  TRC_MARK_BLOCK ("Draw flame chart");
  const TrcFlameChart *chart = trc_viewport_get_chart (self->viewport, band);
  TrcRun lanes = { trc_bands_get_lane_at (pass->bands, band, pass->scroll),
                   trc_bands_get_lane_at (pass->bands, band, pass->scroll + pass->height) + 1 };
  double y = trc_bands_get_lane_y (pass->bands, band, lanes.first) - pass->scroll;

  if (chart != NULL && trc_chart_index_get_length (chart->all) > 0)
    trc_draw_flame_chart (pass->theme, &pass->plot, pass->snapshot, chart, lanes, y);
  else
    trc_pen_draw (pass->theme->faint_text, pass->snapshot,
                  chart == NULL ? _ ("Reading stacks…") : _ ("Only idle, or without stacks"),
                  trc_rect (pass->plot.left + NOTICE_MARGIN, y, pass->plot.width,
                            pass->theme->lane_height - 1));
}

/* Adds the item of each flame chart in sight to @charts. */
static void
draw_bands (TrcRowPainter *self, const TrcDrawPass *pass, GPtrArray *charts)
{
  GtkSnapshot *snapshot = pass->snapshot;
  g_autoptr (TrcLanePainter) painter = trc_lane_painter_new (pass->theme, &pass->plot, pass->model,
                                                             self->signature_colors, snapshot);

  trc_lane_painter_set_matches (painter, trc_session_get_matches (pass->session));
  trc_lane_painter_set_frames (
      painter, trc_frame_focus_get_frames (trc_session_get_frame_focus (pass->session)));
  trc_draw_pass_push_plot_clip (pass);
  draw_grid (pass);
  trc_plot_draw_losses (&pass->plot, pass->theme, snapshot, pass->model);
  for (const TrcBand *band = NULL; (band = trc_draw_pass_next_band (pass, band)) != NULL;)
    {
      if (band->type == TRC_BAND_LANES)
        draw_lanes (pass, painter, band);
      else if (band->type == TRC_BAND_CHART)
        {
          draw_chart (self, pass, band);
          g_ptr_array_add (charts, band->item);
        }
      else if (band->type == TRC_BAND_FRAMES)
        trc_draw_frames (pass->theme, &pass->plot, snapshot, band->source, band->y - pass->scroll,
                         (int) band->height);
      else if (band->type == TRC_BAND_COUNTER)
        trc_draw_counter (
            pass->theme, &pass->plot, snapshot, band->row->counter,
            trc_matches_count_samples (trc_session_get_matches (pass->session), band->row),
            pass->model->time.end_ns, band->y - pass->scroll, (int) band->height);
    }
  gtk_snapshot_pop (snapshot);

  trc_fill (snapshot, pass->theme->line, trc_rect (pass->plot.left - 1, 0, 1, pass->height));

  for (const TrcBand *band = NULL; (band = trc_draw_pass_next_band (pass, band)) != NULL;)
    {
      trc_draw_band_name (pass, band);
      if (band == trc_bands_get_last_part (pass->bands, band))
        trc_fill (snapshot, pass->theme->faint_line,
                  trc_rect (0, band->y + band->height - 1 - pass->scroll, pass->width, 1));
    }
}

static void
draw_rows (TrcRowPainter *self, GtkSnapshot *snapshot)
{
  TRC_MARK_BLOCK ("Draw rows");
  const TrcDrawPass pass = trc_draw_pass_new (self->viewport, snapshot);
  const TrcDrawPass pinned = trc_draw_pass_for_pinned (&pass);
  graphene_rect_t area = trc_rect (0, pass.top, pass.width, pass.height - pass.top);
  g_autoptr (GPtrArray) charts = g_ptr_array_new ();

  gtk_snapshot_push_clip (snapshot, &area);
  draw_bands (self, &pass, charts);
  gtk_snapshot_pop (snapshot);

  if (pinned.height > 0)
    {
      area = trc_rect (0, 0, pinned.width, pinned.height);
      gtk_snapshot_push_clip (snapshot, &area);
      draw_bands (self, &pinned, charts);
      gtk_snapshot_pop (snapshot);
      trc_fill (snapshot, pass.theme->line, trc_rect (0, pinned.height - 1, pinned.width, 1));
    }

  trc_charts_show (trc_viewport_get_charts (self->viewport), charts);
}

static void
invalidate (TrcRowPainter *self)
{
  g_clear_pointer (&self->node, gsk_render_node_unref);
  gtk_widget_queue_draw (trc_viewport_get_widget (self->viewport));
}

static void
reset_colors (TrcRowPainter *self)
{
  const TrcModel *model = trc_session_get_model (trc_viewport_get_session (self->viewport));

  g_free (self->signature_colors);
  self->signature_colors = g_new0 (guint8, model->marks.store->signatures->len);
}

static void
trc_row_painter_dispose (GObject *object)
{
  TrcRowPainter *self = TRC_ROW_PAINTER (object);

  g_clear_pointer (&self->node, gsk_render_node_unref);
  g_clear_pointer (&self->signature_colors, g_free);
  g_clear_object (&self->viewport);

  G_OBJECT_CLASS (trc_row_painter_parent_class)->dispose (object);
}

static void
trc_row_painter_class_init (TrcRowPainterClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_row_painter_dispose;
}

static void
trc_row_painter_init (TrcRowPainter *self)
{
}

TrcRowPainter *
trc_row_painter_new (TrcViewport *viewport)
{
  TrcRowPainter *self = g_object_new (TRC_TYPE_ROW_PAINTER, NULL);
  TrcSession *session = trc_viewport_get_session (viewport);

  self->viewport = g_object_ref (viewport);
  reset_colors (self);

  g_signal_connect_object (viewport, "changed", G_CALLBACK (invalidate), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (invalidate), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "grown", G_CALLBACK (reset_colors), self, G_CONNECT_SWAPPED);
  trc_settings_watch_times (G_CALLBACK (invalidate), self);
  return self;
}

void
trc_row_painter_draw (TrcRowPainter *self, GtkSnapshot *snapshot)
{
  if (self->node == NULL)
    {
      GtkSnapshot *rows = gtk_snapshot_new ();

      draw_rows (self, rows);
      self->node = gtk_snapshot_free_to_node (rows);
    }

  if (self->node != NULL)
    gtk_snapshot_append_node (snapshot, self->node);
}
