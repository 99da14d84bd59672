#include <glib/gi18n.h>
#include <math.h>

#include "analysis/trc-mark-facts.h"
#include "base/trc-self-marks.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/frames/trc-frames-painter.h"
#include "ui/notes/trc-notes.h"
#include "ui/timeline/trc-timeline-private.h"
#include "ui/trc-settings.h"

/* How many pixels beside a mark still hit it. */
#define REACH 5

enum
{
  PROP_0,
  PROP_HADJUSTMENT,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

G_DEFINE_FINAL_TYPE_WITH_CODE (TrcTimeline,
                               trc_timeline,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static void
redraw_rows (TrcTimeline *self)
{
  g_clear_pointer (&self->rows_node, gsk_render_node_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
update_style (TrcTimeline *self)
{
  const TrcTheme *old = self->theme;

  if (trc_theme_ensure (&self->theme, GTK_WIDGET (self)) != old)
    {
      trc_bands_set_lane_height (self->bands, self->theme->lane_height);
      g_clear_pointer (&self->rows_node, gsk_render_node_unref);
    }
}

static void
scrolled_cb (TrcTimeline *self)
{
  trc_bands_set_page (self->bands, trc_timeline_get_scroll (self),
                      gtk_widget_get_height (GTK_WIDGET (self)));
  redraw_rows (self);
}

static void
update_adjustment (TrcTimeline *self)
{
  double page = gtk_widget_get_height (GTK_WIDGET (self));

  if (self->vadjustment != NULL)
    gtk_adjustment_configure (self->vadjustment, trc_timeline_get_scroll (self), 0,
                              MAX (trc_bands_get_height (self->bands), page), page / 10, page * 0.9,
                              page);
  scrolled_cb (self);
}

TrcPlot
trc_timeline_get_plot (TrcTimeline *self)
{
  if (self->theme == NULL)
    update_style (self);

  return trc_plot_new (self->theme, trc_session_get_view (self->session),
                       trc_session_get_time_origin (self->session));
}

double
trc_timeline_get_scroll (TrcTimeline *self)
{
  return self->vadjustment != NULL ? round (gtk_adjustment_get_value (self->vadjustment)) : 0;
}

TrcHit
trc_timeline_pick (TrcTimeline *self, double x, double y)
{
  TrcPlot plot = trc_timeline_get_plot (self);
  double content_y = y + trc_timeline_get_scroll (self);
  TrcHit hit = { .band = trc_bands_find_at (self->bands, content_y), .in_gutter = x < plot.left };
  gint64 time_ns = trc_plot_get_time (&plot, x);
  const TrcRange *loss;

  if (hit.band == NULL || hit.in_gutter)
    return hit;

  loss = trc_model_find_loss (self->model, time_ns);
  hit.is_in_loss = loss != NULL && loss->begin_ns <= time_ns;

  if (hit.band->type == TRC_BAND_LANES)
    hit.has_mark = trc_find_nearest (self->model, hit.band->row,
                                     trc_bands_get_lane_at (self->bands, hit.band, content_y),
                                     time_ns, trc_plot_get_duration (&plot, REACH), &hit.mark);
  if (hit.has_mark)
    trc_matches_prefer (trc_session_get_matches (self->session), self->model, time_ns,
                        trc_plot_get_duration (&plot, REACH), &hit.mark);

  if (hit.band->type == TRC_BAND_FRAMES)
    hit.has_frame = trc_pick_frame (&plot, hit.band->source, x, &hit.frame);

  if (hit.band->type == TRC_BAND_COUNTER)
    {
      guint after = trc_counter_find_after (hit.band->row->counter, time_ns);

      hit.sample = after > 0 ? trc_counter_get_sample (hit.band->row->counter, after - 1) : NULL;
    }

  return hit;
}

void
trc_timeline_toggle_band (TrcTimeline *self, const TrcBand *band)
{
  trc_bands_toggle (self->bands, band);
  update_adjustment (self);
}

double
trc_timeline_locate_time (TrcTimeline *self, gint64 time_ns)
{
  TrcPlot plot = trc_timeline_get_plot (self);

  return trc_plot_get_x (&plot, time_ns);
}

gboolean
trc_timeline_locate_mark (TrcTimeline *self, const TrcMark *mark, graphene_rect_t *box)
{
  double left = round (trc_timeline_locate_time (self, mark->time.begin_ns));
  double right = round (trc_timeline_locate_time (self, mark->time.end_ns));
  const TrcBand *band = trc_bands_find_row (self->bands, mark->row);

  if (band == NULL || mark->depth >= band->n_lanes)
    return FALSE;

  *box = trc_rect (
      left, trc_bands_get_lane_y (self->bands, band, mark->depth) - trc_timeline_get_scroll (self),
      MAX (right - left - 1, 1), self->theme->lane_height - 1);
  return TRUE;
}

gboolean
trc_timeline_locate_row (TrcTimeline *self, const TrcRow *row, double *y, double *height)
{
  const TrcBand *band = trc_bands_find_row (self->bands, row);

  if (band == NULL)
    return FALSE;

  *y = band->y - trc_timeline_get_scroll (self);
  *height = band->height;
  return TRUE;
}

/* The top wins if both do not fit. */
static void
scroll_to (TrcTimeline *self, const TrcBand *band, double top, double bottom)
{
  if (!band->is_stuck && self->vadjustment != NULL)
    gtk_adjustment_clamp_page (self->vadjustment, top - trc_bands_get_stuck_height (self->bands),
                               bottom);
}

static void
reveal_cb (TrcTimeline *self)
{
  const TrcMark *mark = trc_session_get_mark (self->session);
  const TrcBand *band, *frames;
  guint frame;
  double y, room;

  if (mark == NULL || self->theme == NULL)
    return;

  trc_layout_uncover (self->layout, trc_layout_get_outline (self->layout)->by_row[mark->row->index],
                      mark->depth);
  band = trc_bands_find_row (self->bands, mark->row);
  y = trc_bands_get_lane_y (self->bands, band, mark->depth);
  scroll_to (self, band, y - 2 * self->theme->lane_height, y + 3 * self->theme->lane_height);

  /* A frame's bar comes into sight too, if both fit. */
  frames = trc_bands_find_source (self->bands, trc_session_get_frame (self->session, &frame));
  room = gtk_widget_get_height (GTK_WIDGET (self)) - trc_bands_get_stuck_height (self->bands);
  if (frames != NULL && (band->is_stuck || fabs (y - frames->y) + self->theme->lane_height < room))
    scroll_to (self, frames, frames->y, frames->y + frames->height);
}

static void
reveal_row_cb (TrcTimeline *self)
{
  const TrcBand *band = trc_bands_find_item (self->bands, trc_layout_get_current (self->layout));

  if (band != NULL && self->theme != NULL)
    scroll_to (self, band, band->y - self->theme->lane_height,
               band->y + band->height + self->theme->lane_height);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
layout_changed_cb (TrcTimeline *self)
{
  trc_bands_lay_out (self->bands);
  update_adjustment (self);
}

static void
grown_cb (TrcTimeline *self)
{
  self->model = trc_session_get_model (self->session);
  g_free (self->signature_colors);
  self->signature_colors = g_new0 (guint8, self->model->marks.store->signatures->len);
  layout_changed_cb (self);
}

static void
frames_changed_cb (TrcTimeline *self)
{
  trc_bands_set_frames (self->bands,
                        trc_frame_focus_get_frames (trc_session_get_frame_focus (self->session)));
  update_adjustment (self);
}

int
trc_timeline_draw (TrcTimeline *self, GtkSnapshot *snapshot)
{
  update_style (self);

  if (self->rows_node == NULL)
    {
      GtkSnapshot *rows = gtk_snapshot_new ();

      trc_timeline_draw_rows (self, rows);
      self->rows_node = gtk_snapshot_free_to_node (rows);
    }

  if (self->rows_node != NULL)
    gtk_snapshot_append_node (snapshot, self->rows_node);
  trc_timeline_draw_highlights (self, snapshot);

  return (int) MIN (trc_bands_get_height (self->bands), gtk_widget_get_height (GTK_WIDGET (self)));
}

static void
trc_timeline_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TRC_MARK_BLOCK ("Draw timeline");

  trc_timeline_draw (TRC_TIMELINE (widget), snapshot);
  trc_timeline_draw_current (TRC_TIMELINE (widget), snapshot);
}

static void
trc_timeline_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  update_style (TRC_TIMELINE (widget));
  update_adjustment (TRC_TIMELINE (widget));

  if (TRC_TIMELINE (widget)->menu != NULL)
    gtk_popover_present (GTK_POPOVER (TRC_TIMELINE (widget)->menu));
}

static void
set_vadjustment (TrcTimeline *self, GtkAdjustment *adjustment)
{
  if (self->vadjustment != NULL)
    g_signal_handlers_disconnect_by_data (self->vadjustment, self);

  g_set_object (&self->vadjustment, adjustment);

  if (adjustment != NULL)
    g_signal_connect_swapped (adjustment, "value-changed", G_CALLBACK (scrolled_cb), self);
}

static void
trc_timeline_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TrcTimeline *self = TRC_TIMELINE (object);

  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, id == PROP_HADJUSTMENT ? self->hadjustment : self->vadjustment);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
trc_timeline_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  TrcTimeline *self = TRC_TIMELINE (object);

  /* The horizontal adjustment is only kept: time is panned through the session. */
  if (id == PROP_HADJUSTMENT)
    g_set_object (&self->hadjustment, g_value_get_object (value));
  else if (id == PROP_VADJUSTMENT)
    set_vadjustment (self, g_value_get_object (value));
}

static void
trc_timeline_dispose (GObject *object)
{
  g_clear_pointer (&TRC_TIMELINE (object)->menu, gtk_widget_unparent);

  G_OBJECT_CLASS (trc_timeline_parent_class)->dispose (object);
}

static void
trc_timeline_finalize (GObject *object)
{
  TrcTimeline *self = TRC_TIMELINE (object);

  set_vadjustment (self, NULL);
  g_clear_object (&self->hadjustment);
  g_clear_pointer (&self->rows_node, gsk_render_node_unref);
  g_clear_pointer (&self->theme, trc_theme_free);
  g_clear_pointer (&self->bands, trc_bands_free);
  g_clear_object (&self->session);
  g_free (self->signature_colors);

  G_OBJECT_CLASS (trc_timeline_parent_class)->finalize (object);
}

static void
trc_timeline_class_init (TrcTimelineClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = trc_timeline_get_property;
  object_class->set_property = trc_timeline_set_property;
  object_class->dispose = trc_timeline_dispose;
  object_class->finalize = trc_timeline_finalize;
  widget_class->snapshot = trc_timeline_snapshot;
  widget_class->size_allocate = trc_timeline_size_allocate;
  widget_class->query_tooltip = trc_timeline_query_tooltip;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");

  gtk_widget_class_set_css_name (widget_class, "timeline");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  trc_timeline_class_add_keys (widget_class);
  trc_timeline_class_add_menu (widget_class);
  trc_timeline_class_add_row_actions (widget_class);
}

static void
trc_timeline_init (TrcTimeline *self)
{
  self->pointer_y = NAN;
  self->drop_y = NAN;

  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Timeline"), -1);
}

GtkWidget *
trc_timeline_new (TrcSession *session)
{
  TrcTimeline *self = g_object_new (TRC_TYPE_TIMELINE, NULL);

  self->session = g_object_ref (session);
  self->model = trc_session_get_model (session);
  self->layout = trc_session_get_layout (session);
  self->bands = trc_bands_new (self->layout);
  self->signature_colors = g_new0 (guint8, self->model->marks.store->signatures->len);
  trc_timeline_add_pointer_input (self);
  trc_timeline_add_row_drag (self);
  trc_timeline_keep_described (self);
  frames_changed_cb (self);

  trc_settings_watch_times (G_CALLBACK (redraw_rows), self);
  g_signal_connect_object (self->layout, "changed", G_CALLBACK (layout_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->layout, "reveal", G_CALLBACK (reveal_row_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->layout, "current-changed", G_CALLBACK (gtk_widget_queue_draw),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (trc_session_get_notes (session), "changed",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (trc_session_get_frame_focus (session), "changed",
                           G_CALLBACK (frames_changed_cb), self, G_CONNECT_SWAPPED);

  g_signal_connect_object (session, "view-changed", G_CALLBACK (redraw_rows), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (redraw_rows), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "grown", G_CALLBACK (grown_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "reveal", G_CALLBACK (reveal_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "pointer-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "range-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "selection-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
