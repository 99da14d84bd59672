#include "ui/timeline/trc-viewport.h"

#include <math.h>

#include "ui/frames/trc-frame-navigation.h"

struct _TrcViewport
{
  GObject parent_instance;

  GtkWidget *widget;
  TrcSession *session;
  TrcLayout *layout; /* The session owns it. */
  TrcBands *bands;
  TrcCharts *charts;
  TrcTheme *theme; /* NULL until it is first needed. */
  GtkAdjustment *adjustment;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TrcViewport, trc_viewport, G_TYPE_OBJECT)

static void
emit_changed (TrcViewport *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
scrolled_cb (TrcViewport *self)
{
  trc_bands_set_page (self->bands, trc_viewport_get_scroll (self),
                      gtk_widget_get_height (self->widget));
  emit_changed (self);
}

static void
update_adjustment (TrcViewport *self)
{
  double page = gtk_widget_get_height (self->widget);

  if (self->adjustment != NULL)
    gtk_adjustment_configure (self->adjustment, trc_viewport_get_scroll (self), 0,
                              MAX (trc_bands_get_height (self->bands), page), page / 10, page * 0.9,
                              page);
  scrolled_cb (self);
}

/* Scrolls the span from @top to @bottom into sight, or its top if it is too tall. */
static void
scroll_to (TrcViewport *self, const TrcBand *band, double top, double bottom)
{
  if (!band->is_stuck && self->adjustment != NULL)
    gtk_adjustment_clamp_page (self->adjustment, top - trc_bands_get_stuck_height (self->bands),
                               bottom);
}

static TrcItem *
find_item (TrcViewport *self, const TrcMark *mark)
{
  return trc_outline_find_mark (trc_layout_get_outline (self->layout),
                                trc_session_get_model (self->session), mark);
}

/* The chart that shows what the thread of the marks in @band called, if it follows them. */
static const TrcBand *
find_chart_below (TrcViewport *self, const TrcBand *band)
{
  const TrcRow *row = band->row;

  while (band != NULL && band->type == TRC_BAND_LANES && band->row->process == row->process &&
         band->row->thread == row->thread)
    band = trc_bands_step (self->bands, band, 1);

  return band != NULL && band->type == TRC_BAND_CHART && band->row->process == row->process &&
                 (row->thread != NULL ? band->row->thread == row->thread
                                      : trc_row_is_of_main_thread (band->row))
             ? band
             : NULL;
}

static void
reveal_mark_cb (TrcViewport *self)
{
  const TrcCall *call = trc_session_get_call (self->session);
  const TrcMark *mark = trc_session_get_mark (self->session);
  const TrcBand *band, *frames, *chart;
  guint frame;
  double y, room;

  if (mark == NULL || self->theme == NULL)
    return;

  trc_layout_uncover (self->layout, find_item (self, mark), mark->depth);
  band = trc_viewport_find_band (self, mark);
  y = trc_bands_get_lane_y (self->bands, band, call != NULL ? call->node->lane : mark->depth);

  /* Under a frame, the calls that it took come into sight too, as far as they fit. */
  chart =
      trc_session_get_frame (self->session, &frame) != NULL ? find_chart_below (self, band) : NULL;
  if (chart != NULL)
    scroll_to (self, chart, chart->y, chart->y + chart->height);
  scroll_to (self, band, y - 2 * self->theme->lane_height, y + 3 * self->theme->lane_height);

  /* The bar of the selected frame comes into sight too, if it fits beside those. */
  frames = trc_bands_find_source (self->bands, trc_session_get_frame (self->session, &frame));
  room = gtk_widget_get_height (self->widget) - trc_bands_get_stuck_height (self->bands);
  if (chart != NULL && !band->is_stuck)
    y = chart->y + chart->height - self->theme->lane_height;
  if (frames != NULL && (band->is_stuck || fabs (y - frames->y) + self->theme->lane_height < room))
    scroll_to (self, frames, frames->y, frames->y + frames->height);
}

static void
reveal_row_cb (TrcViewport *self)
{
  const TrcBand *band = trc_viewport_get_current_band (self);

  if (band != NULL && self->theme != NULL)
    scroll_to (self, band, band->y - self->theme->lane_height,
               band->y + band->height + self->theme->lane_height);
  gtk_widget_grab_focus (self->widget);
}

static void
lay_out (TrcViewport *self)
{
  trc_bands_lay_out (self->bands);
  update_adjustment (self);
}

static void
frames_changed_cb (TrcViewport *self)
{
  trc_bands_set_frames (self->bands,
                        trc_frame_focus_get_frames (trc_session_get_frame_focus (self->session)));
  update_adjustment (self);
}

static void
trc_viewport_dispose (GObject *object)
{
  TrcViewport *self = TRC_VIEWPORT (object);

  trc_viewport_set_adjustment (self, NULL);
  g_clear_pointer (&self->theme, trc_theme_free);
  g_clear_pointer (&self->bands, trc_bands_free);
  g_clear_object (&self->charts);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_viewport_parent_class)->dispose (object);
}

static void
trc_viewport_class_init (TrcViewportClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_viewport_dispose;

  changed_signal = g_signal_new ("changed", TRC_TYPE_VIEWPORT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
trc_viewport_init (TrcViewport *self)
{
}

TrcViewport *
trc_viewport_new (GtkWidget *widget, TrcSession *session)
{
  TrcViewport *self = g_object_new (TRC_TYPE_VIEWPORT, NULL);

  self->widget = widget;
  self->session = g_object_ref (session);
  self->layout = trc_session_get_layout (session);
  self->bands = trc_bands_new (self->layout);
  self->charts = trc_charts_new (session);
  frames_changed_cb (self);

  g_signal_connect_object (self->charts, "changed", G_CALLBACK (emit_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->layout, "changed", G_CALLBACK (lay_out), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->layout, "reveal", G_CALLBACK (reveal_row_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (trc_session_get_frame_focus (session), "changed",
                           G_CALLBACK (frames_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "view-changed", G_CALLBACK (emit_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "grown", G_CALLBACK (lay_out), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "reveal", G_CALLBACK (reveal_mark_cb), self, G_CONNECT_SWAPPED);
  return self;
}

GtkWidget *
trc_viewport_get_widget (TrcViewport *self)
{
  return self->widget;
}

TrcSession *
trc_viewport_get_session (TrcViewport *self)
{
  return self->session;
}

TrcLayout *
trc_viewport_get_layout (TrcViewport *self)
{
  return self->layout;
}

TrcCharts *
trc_viewport_get_charts (TrcViewport *self)
{
  return self->charts;
}

const TrcBands *
trc_viewport_get_bands (TrcViewport *self)
{
  return self->bands;
}

const TrcBand *
trc_viewport_get_current_band (TrcViewport *self)
{
  return trc_bands_find_item (self->bands, trc_layout_get_current (self->layout));
}

void
trc_viewport_toggle_band (TrcViewport *self, const TrcBand *band)
{
  trc_bands_toggle (self->bands, band);
  update_adjustment (self);
}

TrcTheme *
trc_viewport_get_theme (TrcViewport *self)
{
  if (self->theme == NULL)
    trc_viewport_update_theme (self);

  return self->theme;
}

void
trc_viewport_update_theme (TrcViewport *self)
{
  const TrcTheme *old = self->theme;

  if (trc_theme_ensure (&self->theme, self->widget) != old)
    {
      trc_bands_set_lane_height (self->bands, self->theme->lane_height);
      emit_changed (self);
    }
}

void
trc_viewport_update_size (TrcViewport *self)
{
  trc_viewport_update_theme (self);
  update_adjustment (self);
}

GtkAdjustment *
trc_viewport_get_adjustment (TrcViewport *self)
{
  return self->adjustment;
}

void
trc_viewport_set_adjustment (TrcViewport *self, GtkAdjustment *adjustment)
{
  if (self->adjustment != NULL)
    g_signal_handlers_disconnect_by_data (self->adjustment, self);

  g_set_object (&self->adjustment, adjustment);

  if (adjustment != NULL)
    g_signal_connect_swapped (adjustment, "value-changed", G_CALLBACK (scrolled_cb), self);
}

double
trc_viewport_get_scroll (TrcViewport *self)
{
  return self->adjustment != NULL ? round (gtk_adjustment_get_value (self->adjustment)) : 0;
}

int
trc_viewport_get_filled_height (TrcViewport *self)
{
  return (int) MIN (trc_bands_get_height (self->bands), gtk_widget_get_height (self->widget));
}

TrcPlot
trc_viewport_get_plot (TrcViewport *self)
{
  return trc_plot_new (trc_viewport_get_theme (self), trc_session_get_view (self->session),
                       trc_session_get_time_origin (self->session));
}

double
trc_viewport_locate_time (TrcViewport *self, gint64 time_ns)
{
  TrcPlot plot = trc_viewport_get_plot (self);

  return trc_plot_get_x (&plot, time_ns);
}

const TrcFlameChart *
trc_viewport_get_chart (TrcViewport *self, const TrcBand *band)
{
  return band != NULL && band->type == TRC_BAND_CHART ? trc_charts_get (self->charts, band->item)
                                                      : NULL;
}

const TrcBand *
trc_viewport_find_band (TrcViewport *self, const TrcMark *mark)
{
  return trc_bands_find_item (self->bands, find_item (self, mark));
}

gboolean
trc_viewport_find_selected_call (TrcViewport *self, const TrcBand **band, TrcCall *call)
{
  const TrcCall *selected = trc_session_get_call (self->session);
  const TrcFlameChart *chart;

  if (selected == NULL)
    return FALSE;

  *band = trc_viewport_find_band (self, trc_session_get_mark (self->session));
  chart = trc_viewport_get_chart (self, *band);
  return chart != NULL && trc_chart_index_find_same (chart->all, selected, call) &&
         call->node->lane < (*band)->n_lanes;
}

static graphene_rect_t
locate (TrcViewport *self, const TrcBand *band, TrcRange time, guint lane, guint n_lanes)
{
  double left = round (trc_viewport_locate_time (self, time.begin_ns));
  double right = round (trc_viewport_locate_time (self, time.end_ns));

  return trc_rect (left,
                   trc_bands_get_lane_y (self->bands, band, lane) - trc_viewport_get_scroll (self),
                   MAX (right - left - 1, 1), (double) n_lanes * self->theme->lane_height - 1);
}

graphene_rect_t
trc_viewport_locate_call (TrcViewport *self, const TrcBand *band, const TrcCall *call)
{
  return locate (self, band, call->time, call->node->lane, 1);
}

gboolean
trc_viewport_locate_mark (TrcViewport *self, const TrcMark *mark, graphene_rect_t *box)
{
  const TrcBand *band = trc_viewport_find_band (self, mark);
  TrcCall call;

  if (band == NULL || (band->type != TRC_BAND_CHART && mark->depth >= band->n_lanes))
    return FALSE;

  if (band->type != TRC_BAND_CHART)
    *box = locate (self, band, mark->time, mark->depth, 1);
  else if (mark == trc_session_get_mark (self->session) &&
           trc_viewport_find_selected_call (self, &band, &call))
    *box = trc_viewport_locate_call (self, band, &call);
  else
    *box = locate (self, band, mark->time, 0, band->n_lanes);

  return TRUE;
}
