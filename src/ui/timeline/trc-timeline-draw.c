#include <math.h>

#include "base/trc-self-marks.h"
#include "ui/flows/trc-flow-arrows.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/frames/trc-frames-painter.h"
#include "ui/notes/trc-note-painter.h"
#include "ui/timeline/trc-counter-painter.h"
#include "ui/timeline/trc-lane-painter.h"
#include "ui/timeline/trc-timeline-private.h"

#define CURRENT_WIDTH 3

static TrcPass
begin_pass (TrcTimeline *self, GtkSnapshot *snapshot)
{
  GtkWidget *widget = GTK_WIDGET (self);

  return (TrcPass){ self,
                    self->theme,
                    snapshot,
                    trc_timeline_get_plot (self),
                    trc_timeline_get_scroll (self),
                    gtk_widget_get_width (widget),
                    gtk_widget_get_height (widget),
                    trc_bands_get_stuck_height (self->bands) };
}

/* The same for the pinned rows, which lie over the others. */
static TrcPass
begin_stuck_pass (const TrcPass *below)
{
  TrcPass pass = *below;

  pass.height = (int) below->top;
  pass.top = 0;
  return pass;
}

/* Walks the bands in sight; start with NULL. */
static const TrcBand *
next_band (const TrcPass *pass, const TrcBand *band)
{
  TrcBands *bands = pass->timeline->bands;
  const TrcBand *next = band == NULL ? trc_bands_find_at (bands, pass->scroll + pass->top)
                                     : trc_bands_step (bands, band, 1);

  if (next == NULL || (band != NULL && band->is_stuck && !next->is_stuck))
    return NULL;

  return next->y < pass->scroll + pass->height ? next : NULL;
}

static void
push_plot_clip (const TrcPass *pass)
{
  graphene_rect_t area = trc_rect (pass->plot.left, 0, pass->plot.width + 1, pass->height);

  gtk_snapshot_push_clip (pass->snapshot, &area);
}

static void
draw_grid (const TrcPass *pass)
{
  TrcTicks ticks = trc_plot_get_ticks (&pass->plot, pass->theme);

  for (gint64 time_ns = ticks.first_ns; time_ns <= ticks.last_ns; time_ns += ticks.step_ns)
    trc_fill (pass->snapshot, pass->theme->faint_line,
              trc_rect (round (trc_plot_get_x (&pass->plot, time_ns)), 0, 1, pass->height));
}

static void
draw_lanes (const TrcPass *pass, TrcLanePainter *painter, const TrcBand *band)
{
  TRC_MARK_BLOCK ("Draw lanes");
  TrcBands *bands = pass->timeline->bands;
  guint last = trc_bands_get_lane_at (bands, band, pass->scroll + pass->height);

  for (guint depth = trc_bands_get_lane_at (bands, band, pass->scroll); depth <= last; depth++)
    trc_lane_painter_draw (painter, band->row, depth,
                           trc_bands_get_lane_y (bands, band, depth) - pass->scroll);
}

static void
draw_bands (const TrcPass *pass)
{
  TrcTimeline *self = pass->timeline;
  GtkSnapshot *snapshot = pass->snapshot;
  g_autoptr (TrcLanePainter) painter = trc_lane_painter_new (self->theme, &pass->plot, self->model,
                                                             self->signature_colors, snapshot);

  trc_lane_painter_set_matches (painter, trc_session_get_matches (self->session));
  push_plot_clip (pass);
  draw_grid (pass);
  trc_plot_draw_losses (&pass->plot, self->theme, snapshot, self->model);
  for (const TrcBand *band = next_band (pass, NULL); band != NULL; band = next_band (pass, band))
    {
      if (band->type == TRC_BAND_LANES)
        draw_lanes (pass, painter, band);
      else if (band->type == TRC_BAND_FRAMES)
        trc_draw_frames (self->theme, &pass->plot, snapshot, band->source, band->y - pass->scroll,
                         (int) band->height);
      else if (band->type == TRC_BAND_COUNTER)
        trc_draw_counter (
            self->theme, &pass->plot, snapshot, band->row->counter,
            trc_matches_count_samples (trc_session_get_matches (self->session), band->row),
            self->model->time.end_ns, band->y - pass->scroll, (int) band->height);
    }
  gtk_snapshot_pop (snapshot);

  trc_fill (snapshot, self->theme->line, trc_rect (pass->plot.left - 1, 0, 1, pass->height));

  for (const TrcBand *band = next_band (pass, NULL); band != NULL; band = next_band (pass, band))
    {
      trc_timeline_draw_name (pass, band);
      trc_fill (snapshot, self->theme->faint_line,
                trc_rect (0, band->y + band->height - 1 - pass->scroll, pass->width, 1));
    }
}

void
trc_timeline_draw_rows (TrcTimeline *self, GtkSnapshot *snapshot)
{
  TRC_MARK_BLOCK ("Draw rows");
  const TrcPass pass = begin_pass (self, snapshot);
  const TrcPass stuck = begin_stuck_pass (&pass);
  graphene_rect_t area = trc_rect (0, pass.top, pass.width, pass.height - pass.top);

  gtk_snapshot_push_clip (snapshot, &area);
  draw_bands (&pass);
  gtk_snapshot_pop (snapshot);

  if (stuck.height > 0)
    {
      area = trc_rect (0, 0, stuck.width, stuck.height);
      gtk_snapshot_push_clip (snapshot, &area);
      draw_bands (&stuck);
      gtk_snapshot_pop (snapshot);
      trc_fill (snapshot, self->theme->line, trc_rect (0, stuck.height - 1, stuck.width, 2));
    }
}

static void
outline_mark (const TrcPass *pass, const TrcMark *mark, GdkRGBA color, float width)
{
  graphene_rect_t box;

  if (!trc_timeline_locate_mark (pass->timeline, mark, &box))
    return;

  if (box.origin.y < pass->top && !trc_bands_find_row (pass->timeline->bands, mark->row)->is_stuck)
    return;

  /* Around an instant's diamond, and around a mark too narrow to hold the line. */
  if (trc_range_get_length (mark->time) == 0)
    graphene_rect_inset (&box, -(float) trc_theme_get_diamond_size (pass->theme) / 2 - 1, 0);
  else if (box.size.width < 4)
    graphene_rect_inset (&box, -1, 0);

  graphene_rect_inset (&box, -1, -1);
  trc_outline (pass->snapshot, color, box, 4, width);
}

static void
outline_frame (const TrcPass *pass, const TrcBand *band, guint index, GdkRGBA color, float width)
{
  graphene_rect_t box = trc_locate_frame (&pass->plot, band->source, index, band->y - pass->scroll,
                                          (int) band->height);

  trc_outline (pass->snapshot, color, *graphene_rect_inset (&box, -1, -1), 2, width);
}

/* A tint down all the rows shows which marks belong to the frame. */
static void
draw_selected_frame (const TrcPass *pass)
{
  guint index;
  const TrcFrameSource *source = trc_session_get_frame (pass->timeline->session, &index);
  TrcRange time;
  double left;

  if (source == NULL)
    return;

  time = trc_frame_source_get_time (source, index);
  left = round (trc_plot_get_x (&pass->plot, time.begin_ns));
  trc_fill (
      pass->snapshot, pass->theme->band,
      trc_rect (left, 0, round (trc_plot_get_x (&pass->plot, time.end_ns)) - left, pass->height));

  for (const TrcBand *band = next_band (pass, NULL); band != NULL; band = next_band (pass, band))
    if (band->source == source)
      outline_frame (pass, band, index, pass->theme->foreground, 2);
}

static void
draw_counter_values (const TrcPass *pass, double x)
{
  for (const TrcBand *band = next_band (pass, NULL); band != NULL; band = next_band (pass, band))
    if (band->type == TRC_BAND_COUNTER && band->y + band->height / 2 > pass->scroll + pass->top)
      trc_draw_counter_value (pass->theme, &pass->plot, pass->snapshot, band->row->counter, x,
                              band->y - pass->scroll, (int) band->height);
}

static void
draw_pointer (const TrcPass *pass, double x)
{
  const TrcPass stuck = begin_stuck_pass (pass);
  TrcHit hit = isnan (pass->timeline->pointer_y)
                   ? (TrcHit){ 0 }
                   : trc_timeline_pick (pass->timeline, x, pass->timeline->pointer_y);

  trc_fill (pass->snapshot, trc_color_fade (pass->theme->foreground, 0.3f),
            trc_rect (round (x), 0, 1, pass->height));
  if (hit.has_frame)
    outline_frame (pass, hit.band, hit.frame, trc_color_fade (pass->theme->foreground, 0.7f), 1);
  if (hit.has_mark)
    outline_mark (pass, &hit.mark, trc_color_fade (pass->theme->foreground, 0.7f), 1);

  draw_counter_values (pass, x);
  draw_counter_values (&stuck, x);
}

void
trc_timeline_draw_current (TrcTimeline *self, GtkSnapshot *snapshot)
{
  const TrcPass pass = begin_pass (self, snapshot);
  const TrcBand *band = trc_bands_find_item (self->bands, trc_layout_get_current (self->layout));

  if (band != NULL)
    {
      double top = MAX (band->y - pass.scroll, band->is_stuck ? 0 : pass.top);
      double height = MIN (band->y + band->height - pass.scroll, pass.height) - top;

      trc_fill (snapshot, trc_color_fade (self->theme->accent_fill, 0.08f),
                trc_rect (0, top, pass.plot.left - 1, height));
      trc_fill (snapshot, self->theme->accent_fill, trc_rect (0, top, CURRENT_WIDTH, height));
    }

  if (!isnan (self->drop_y))
    trc_fill (snapshot, self->theme->accent_fill,
              trc_rect (0, self->drop_y - pass.scroll - 1, pass.width, 2));
}

void
trc_timeline_draw_highlights (TrcTimeline *self, GtkSnapshot *snapshot)
{
  TRC_MARK_BLOCK ("Draw highlights");
  const TrcPass pass = begin_pass (self, snapshot);
  const TrcRange *range = trc_session_get_range (self->session);
  const TrcMark *mark = trc_session_get_mark (self->session);
  TrcEventId event = trc_session_get_event (self->session);
  gint64 event_ns = event != TRC_EVENT_NONE ? trc_store_get_time (self->model->marks.store, event)
                                            : TRC_TIME_NONE;
  double pointer = trc_session_get_pointer (self->session);

  if (range != NULL)
    trc_plot_draw_range (&pass.plot, self->theme, snapshot, *range);

  push_plot_clip (&pass);

  trc_draw_note_lines (self->theme, &pass.plot, snapshot, trc_session_get_notes (self->session));
  draw_selected_frame (&pass);

  if (!isnan (pointer))
    draw_pointer (&pass, pass.plot.left + pointer * pass.plot.width);

  trc_draw_flow_arrows (self, self->session, self->theme, snapshot);

  if (mark != NULL)
    outline_mark (&pass, mark, self->theme->foreground, 2);
  else if (event_ns != TRC_TIME_NONE)
    trc_fill (snapshot, self->theme->accent,
              trc_rect (round (trc_plot_get_x (&pass.plot, event_ns)), 0, 1, pass.height));

  gtk_snapshot_pop (snapshot);
}
