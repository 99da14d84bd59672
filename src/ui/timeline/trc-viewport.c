#include "ui/timeline/trc-viewport.h"

#include <math.h>

#include "ui/trc-settings.h"

/* What trc_viewport_go_to() was last asked for. */
typedef struct
{
  TrcItem *item; /* NULL once it no longer holds. */
  guint lane;
  gboolean to_top;
} Goal;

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
  gboolean is_adjusting;
  Goal goal;

  /* The page may reach past the last row down to here, so that a row can keep its place. */
  double least_height;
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
  if (!self->is_adjusting)
    self->goal.item = NULL;

  trc_bands_set_page (self->bands, trc_viewport_get_scroll (self),
                      gtk_widget_get_height (self->widget));
  emit_changed (self);
}

static void
set_scroll (TrcViewport *self, double scroll)
{
  double page = gtk_widget_get_height (self->widget);
  double height = trc_bands_get_height (self->bands);

  self->is_adjusting = TRUE;
  if (self->adjustment != NULL)
    gtk_adjustment_configure (self->adjustment, scroll, 0,
                              MAX (height > page ? MAX (height, self->least_height) : 0, page),
                              page / 10, page * 0.9, page);
  scrolled_cb (self);
  self->is_adjusting = FALSE;
}

static void
update_adjustment (TrcViewport *self)
{
  set_scroll (self, trc_viewport_get_scroll (self));
}

static void
force_scroll (TrcViewport *self, double scroll)
{
  self->least_height = scroll + gtk_widget_get_height (self->widget);
  set_scroll (self, scroll);
}

static void
follow_goal (TrcViewport *self)
{
  const TrcBand *band = trc_bands_find_item (self->bands, self->goal.item), *first, *last;
  double page = gtk_widget_get_height (self->widget), scroll = trc_viewport_get_scroll (self);
  double covered, top, bottom, margin;
  guint lane = self->goal.lane;

  if (band == NULL || self->theme == NULL || page == 0 || (band->is_stuck && band->row != NULL))
    return;

  first = trc_bands_get_first_part (self->bands, band);
  last = trc_bands_get_last_part (self->bands, band);
  covered = trc_bands_get_height_over (self->bands, band);
  margin = self->theme->lane_height;

  if (lane == TRC_WHOLE_ROW || band->n_lanes == 0)
    {
      top = first->home_y;
      bottom = last->home_y + last->height + margin;
    }
  else
    {
      top = trc_bands_get_lane_y (self->bands, band, MIN (lane, band->n_lanes - 1));
      bottom = top + 2 * margin;
      top = MAX (top - 2 * margin, first->home_y);
    }

  if (self->goal.to_top)
    scroll = first->home_y - covered;
  scroll = MIN (MAX (scroll, bottom - page), top - covered);

  (self->goal.to_top ? force_scroll : set_scroll) (self, MAX (scroll, 0));
}

static TrcItem *
find_item (TrcViewport *self, const TrcMark *mark)
{
  return trc_outline_find_mark (trc_layout_get_outline (self->layout),
                                trc_session_get_model (self->session), mark);
}

static void
lay_out (TrcViewport *self)
{
  trc_bands_lay_out (self->bands);
  self->least_height = 0;
  update_adjustment (self);
  follow_goal (self);
}

static void
frames_changed_cb (TrcViewport *self)
{
  TrcFrameFocus *focus = trc_session_get_frame_focus (self->session);

  trc_bands_set_frames (self->bands, trc_frame_focus_get_frames (focus),
                        trc_frame_focus_get_source (focus));
  update_adjustment (self);
  follow_goal (self);
}

static void
forget_goal (TrcViewport *self)
{
  self->goal.item = NULL;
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
  g_signal_connect_object (self->layout, "current-changed", G_CALLBACK (forget_goal), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (trc_session_get_frame_focus (session), "changed",
                           G_CALLBACK (frames_changed_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "view-changed", G_CALLBACK (emit_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "grown", G_CALLBACK (lay_out), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (trc_settings_get (), "changed::names-width", G_CALLBACK (emit_changed),
                           self, G_CONNECT_SWAPPED);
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
  TrcPlace place = { band->item, band->y - trc_viewport_get_scroll (self) };
  gboolean is_away = band->is_stuck && band->row == NULL;

  forget_goal (self);
  trc_bands_toggle (self->bands, band);
  update_adjustment (self);

  /* A heading that was stuck has its own place far above. */
  if (is_away)
    trc_viewport_return_to (self, place);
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
  follow_goal (self);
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

static gboolean
is_in_sight (TrcViewport *self, double top, double bottom)
{
  double scroll = trc_viewport_get_scroll (self);

  return top >= scroll + trc_bands_get_stuck_height (self->bands) &&
         bottom <= scroll + gtk_widget_get_height (self->widget);
}

TrcPlace
trc_viewport_get_place (TrcViewport *self, double y)
{
  double scroll = trc_viewport_get_scroll (self);
  const TrcBand *band = isnan (y) ? NULL : trc_bands_find_at (self->bands, scroll + y);
  const TrcBand *current = trc_viewport_get_current_band (self);

  if (band != NULL && (band->is_stuck || band->source != NULL))
    band = NULL;
  if (band == NULL && current != NULL && !current->is_stuck &&
      is_in_sight (self, current->y + current->height, current->y))
    band = current;
  if (band == NULL && scroll > 0)
    band = trc_bands_find_at (self->bands, scroll + trc_bands_get_stuck_height (self->bands));

  while (band != NULL && band->item == NULL)
    band = trc_bands_step (self->bands, band, 1);

  return band != NULL ? (TrcPlace){ band->item, band->home_y - scroll } : (TrcPlace){ 0 };
}

void
trc_viewport_return_to (TrcViewport *self, TrcPlace place)
{
  const TrcBand *band = trc_bands_find_item (self->bands, place.item);

  if (band == NULL && place.item != NULL)
    band = trc_bands_find_item (self->bands, place.item->heading);

  forget_goal (self);
  force_scroll (self, band != NULL ? MAX (band->home_y - place.y, 0) : 0);
}

void
trc_viewport_go_to (TrcViewport *self, TrcItem *item, guint lane, gboolean to_top)
{
  self->goal = (Goal){ item, lane, to_top };
  follow_goal (self);
}

gboolean
trc_viewport_shows_row (TrcViewport *self, const TrcItem *item)
{
  const TrcBand *band = trc_bands_find_item (self->bands, item), *last;

  if (band == NULL || band->is_stuck)
    return band != NULL;

  last = trc_bands_get_last_part (self->bands, band);
  return is_in_sight (self, trc_bands_get_first_part (self->bands, band)->y,
                      last->y + last->height);
}

void
trc_viewport_rearrange (TrcViewport *self, double y)
{
  TrcPlace place = trc_viewport_get_place (self, y);
  Goal goal = isnan (y) ? self->goal : (Goal){ 0 };

  /* The row that is kept in place must not give way to a line for empty ones. */
  if (place.item != NULL && (!isnan (y) || goal.item == NULL))
    trc_item_need_lane (place.item, 0);
  if (goal.item != NULL)
    trc_item_need_lane (goal.item, goal.lane);

  trc_bands_lay_out (self->bands);
  trc_viewport_return_to (self, place);
  trc_viewport_go_to (self, goal.item, goal.lane, goal.to_top);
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
                   MAX (right - left - 1, 1), (double) n_lanes * band->lane_height - 1);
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

  if (band == NULL || (band->type != TRC_BAND_CHART && band->row->kind != TRC_ROW_KIND_STATES &&
                       mark->depth >= band->n_lanes))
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
