#include "ui/timeline/trc-overlay.h"

#include <math.h>

#include "base/trc-self-marks.h"
#include "ui/flows/trc-flow-arrows.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/frames/trc-frames-painter.h"
#include "ui/inspector/trc-summary.h"
#include "ui/notes/trc-note-painter.h"
#include "ui/path/trc-path-focus.h"
#include "ui/path/trc-path-painter.h"
#include "ui/timeline/trc-area.h"
#include "ui/timeline/trc-counter-painter.h"
#include "ui/timeline/trc-draw-pass.h"
#include "ui/timeline/trc-hit-test.h"

#define CURRENT_BAR_WIDTH 3

struct _TrcOverlay
{
  GObject parent_instance;

  TrcViewport *viewport;

  /* NaN if the pointer is elsewhere. The session has its place in time, which the ruler sets too.
   */
  double pointer_y;
};

G_DEFINE_FINAL_TYPE (TrcOverlay, trc_overlay, G_TYPE_OBJECT)

static void
outline_bar (const TrcDrawPass *pass, graphene_rect_t box, GdkRGBA color, float width)
{
  /* The outline needs some width of its own. */
  graphene_rect_inset (&box, box.size.width < 4 ? -2 : -1, -1);
  trc_outline (pass->snapshot, color, box, 4, width);
}

static void
outline_mark (TrcOverlay *self,
              const TrcDrawPass *pass,
              const TrcMark *mark,
              GdkRGBA color,
              float width)
{
  graphene_rect_t box;

  if (!trc_viewport_locate_mark (self->viewport, mark, &box))
    return;

  if (box.origin.y < pass->top && !trc_viewport_find_band (self->viewport, mark)->is_stuck)
    return;

  /* The outline must clear an instant's diamond. */
  if (trc_range_get_length (mark->time) == 0)
    graphene_rect_inset (&box, -(float) trc_theme_get_diamond_size (pass->theme) / 2 - 1, 0);

  outline_bar (pass, box, color, width);
}

static void
outline_frame (const TrcDrawPass *pass,
               const TrcBand *band,
               guint index,
               GdkRGBA color,
               float width)
{
  graphene_rect_t box = trc_locate_frame (&pass->plot, band->source, index, band->y - pass->scroll,
                                          (int) band->height);

  trc_outline (pass->snapshot, color, *graphene_rect_inset (&box, -1, -1), 2, width);
}

/* A tint down all the rows shows which marks belong to the frame. */
static void
draw_selected_frame (const TrcDrawPass *pass)
{
  guint index;
  const TrcFrameSource *source = trc_session_get_frame (pass->session, &index);
  const TrcBand *band;
  TrcRange time;
  double left;

  if (source == NULL)
    return;

  time = trc_frame_source_get_time (source, index);
  left = round (trc_plot_get_x (&pass->plot, time.begin_ns));
  trc_fill (
      pass->snapshot, pass->theme->band,
      trc_rect (left, 0, round (trc_plot_get_x (&pass->plot, time.end_ns)) - left, pass->height));

  band = trc_bands_find_source (pass->bands, source);
  if (band != NULL && (band->is_stuck || band->y >= pass->scroll + pass->top))
    outline_frame (pass, band, index, pass->theme->foreground, 2);
}

static void
draw_counter_values (const TrcDrawPass *pass, double x)
{
  for (const TrcBand *band = NULL; (band = trc_draw_pass_next_band (pass, band)) != NULL;)
    if (band->type == TRC_BAND_COUNTER && band->y + band->height / 2 > pass->scroll + pass->top)
      trc_draw_counter_value (pass->theme, &pass->plot, pass->snapshot, band->row->counter, x,
                              band->y - pass->scroll, (int) band->height);
}

static void
draw_hover (TrcOverlay *self, const TrcDrawPass *pass, double x)
{
  const TrcDrawPass pinned = trc_draw_pass_for_pinned (pass);
  TrcHit hit =
      isnan (self->pointer_y) ? (TrcHit){ 0 } : trc_hit_test (self->viewport, x, self->pointer_y);

  trc_fill (pass->snapshot, trc_color_fade (pass->theme->foreground, 0.3f),
            trc_rect (round (x), 0, 1, pass->height));
  if (hit.has_frame)
    outline_frame (pass, hit.band, hit.frame, trc_color_fade (pass->theme->foreground, 0.7f), 1);
  if (hit.has_mark)
    outline_mark (self, pass, &hit.mark, trc_color_fade (pass->theme->foreground, 0.7f), 1);
  if (hit.chart != NULL)
    outline_bar (pass, trc_viewport_locate_call (self->viewport, hit.band, &hit.call),
                 trc_color_fade (pass->theme->foreground, 0.7f), 1);

  draw_counter_values (pass, x);
  draw_counter_values (&pinned, x);
}

static void
motion_cb (TrcOverlay *self, double x, double y)
{
  self->pointer_y = y;
}

static void
leave_cb (TrcOverlay *self)
{
  self->pointer_y = NAN;
}

static void
redraw_on (gpointer source, const char *signal, GtkWidget *widget)
{
  g_signal_connect_object (source, signal, G_CALLBACK (gtk_widget_queue_draw), widget,
                           G_CONNECT_SWAPPED);
}

static void
trc_overlay_dispose (GObject *object)
{
  TrcOverlay *self = TRC_OVERLAY (object);

  g_clear_object (&self->viewport);

  G_OBJECT_CLASS (trc_overlay_parent_class)->dispose (object);
}

static void
trc_overlay_class_init (TrcOverlayClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_overlay_dispose;
}

static void
trc_overlay_init (TrcOverlay *self)
{
  self->pointer_y = NAN;
}

TrcOverlay *
trc_overlay_new (TrcViewport *viewport)
{
  TrcOverlay *self = g_object_new (TRC_TYPE_OVERLAY, NULL);
  GtkWidget *widget = trc_viewport_get_widget (viewport);
  TrcSession *session = trc_viewport_get_session (viewport);
  GtkEventController *motion = gtk_event_controller_motion_new ();

  self->viewport = g_object_ref (viewport);

  g_signal_connect_object (motion, "enter", G_CALLBACK (motion_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (motion, "motion", G_CALLBACK (motion_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (motion, "leave", G_CALLBACK (leave_cb), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (widget, motion);

  redraw_on (trc_viewport_get_layout (viewport), "current-changed", widget);
  redraw_on (trc_session_get_notes (session), "changed", widget);
  redraw_on (trc_session_get_path_focus (session), "changed", widget);
  redraw_on (trc_session_get_summary (session), "changed", widget);
  redraw_on (session, "pointer-changed", widget);
  redraw_on (session, "range-changed", widget);
  redraw_on (session, "filter-changed", widget);
  redraw_on (session, "selection-changed", widget);
  return self;
}

void
trc_overlay_draw (TrcOverlay *self, GtkSnapshot *snapshot)
{
  TRC_MARK_BLOCK ("Draw highlights");
  const TrcDrawPass pass = trc_draw_pass_new (self->viewport, snapshot);
  const TrcMark *mark = trc_session_get_mark (pass.session);
  TrcEventId event = trc_session_get_event (pass.session);
  gint64 event_ns =
      event != TRC_EVENT_NONE ? trc_store_get_time (pass.model->marks.store, event) : TRC_TIME_NONE;
  double pointer = trc_session_get_pointer (pass.session);

  trc_draw_path_veil (&pass);
  trc_draw_area (&pass);

  trc_draw_pass_push_plot_clip (&pass);

  trc_draw_note_lines (pass.theme, &pass.plot, snapshot, trc_session_get_notes (pass.session));
  draw_selected_frame (&pass);

  if (!isnan (pointer))
    draw_hover (self, &pass, pass.plot.left + pointer * pass.plot.width);

  trc_draw_flow_arrows (self->viewport, snapshot);

  if (mark != NULL)
    outline_mark (self, &pass, mark, pass.theme->foreground, 2);
  else if (event_ns != TRC_TIME_NONE)
    trc_fill (snapshot, pass.theme->accent,
              trc_rect (round (trc_plot_get_x (&pass.plot, event_ns)), 0, 1, pass.height));

  gtk_snapshot_pop (snapshot);
}

void
trc_overlay_draw_current_row (TrcOverlay *self, GtkSnapshot *snapshot)
{
  const TrcDrawPass pass = trc_draw_pass_new (self->viewport, snapshot);
  const TrcBand *band = trc_viewport_get_current_band (self->viewport);
  const TrcBand *last;
  double top, height;

  if (band == NULL)
    return;

  last = trc_bands_get_last_part (pass.bands, band);
  band = trc_bands_get_first_part (pass.bands, band);
  top = MAX (band->y - pass.scroll, band->is_stuck ? 0 : pass.top);
  height = MAX (MIN (last->y + last->height - pass.scroll, pass.height) - top, 0);
  trc_fill (snapshot, trc_color_fade (pass.theme->accent_fill, 0.08f),
            trc_rect (0, top, pass.plot.left - 1, height));
  trc_fill (snapshot, pass.theme->accent_fill, trc_rect (0, top, CURRENT_BAR_WIDTH, height));
}
