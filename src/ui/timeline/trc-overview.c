#include "ui/timeline/trc-overview.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/filter/trc-hits.h"
#include "base/trc-self-marks.h"
#include "ui/frames/trc-frames-painter.h"

#define PADDING 4
#define MARGIN 12
#define BAR_PITCH 3
#define GRIP 5
#define MIN_HANDLE_WIDTH 8
#define HIT_WIDTH 2
#define HIT_HEIGHT 9

/* Where there is less room than this beside the inspector, that folds away. */
#define NATURAL_WIDTH 620

typedef enum
{
  PART_OUTSIDE,
  PART_BEGIN,
  PART_END,
  PART_HANDLE
} Part;

struct _TrcOverview
{
  GtkWidget parent_instance;

  TrcSession *session;
  TrcTheme *theme;

  Part dragged_part;
  TrcView view_before_drag;
};

G_DEFINE_FINAL_TYPE (TrcOverview, trc_overview, GTK_TYPE_WIDGET)

static TrcPlot
get_plot (TrcOverview *self)
{
  TrcRange bounds = trc_session_get_bounds (self->session);

  return trc_plot_new (trc_theme_ensure (&self->theme, GTK_WIDGET (self)),
                       trc_view_from_range (bounds), bounds.begin_ns);
}

static graphene_rect_t
get_handle (TrcOverview *self, const TrcPlot *plot)
{
  TrcRange range = trc_view_to_range (trc_session_get_view (self->session));
  double left = round (trc_plot_get_x (plot, range.begin_ns));
  double width = round (trc_plot_get_x (plot, range.end_ns)) - left;
  double extra = MAX (0, MIN_HANDLE_WIDTH - width);

  return trc_rect (MAX (left - floor (extra / 2), plot->left), 1, width + extra,
                   gtk_widget_get_height (GTK_WIDGET (self)) - 2);
}

static void
draw_activity (TrcOverview *self,
               const TrcPlot *plot,
               GtkSnapshot *snapshot,
               graphene_rect_t handle)
{
  const guint *activity = trc_session_get_model (self->session)->activity;
  int n_bars = CLAMP (plot->width / BAR_PITCH, 1, TRC_ACTIVITY_LENGTH);
  int bottom = gtk_widget_get_height (GTK_WIDGET (self)) - PADDING;
  double levels[TRC_ACTIVITY_LENGTH] = { 0 };
  double highest = 1;

  /* A part that straddles two bars is shared between them, or even activity would look striped. */
  for (int i = 0; i < TRC_ACTIVITY_LENGTH; i++)
    {
      double size = (double) n_bars / TRC_ACTIVITY_LENGTH;
      int bar = (int) (i * size);
      double share = MIN ((bar + 1 - i * size) / size, 1);

      levels[bar] += activity[i] * share;
      levels[MIN (bar + 1, n_bars - 1)] += activity[i] * (1 - share);
      highest = MAX (highest, levels[bar]);
    }

  for (int i = 0; i < n_bars; i++)
    {
      double x = plot->left + floor ((double) i * plot->width / n_bars);
      double next_x = plot->left + floor ((double) (i + 1) * plot->width / n_bars);
      gboolean in_view = next_x > handle.origin.x && x < handle.origin.x + handle.size.width;

      /* The square root keeps a quiet stretch visible beside a burst. */
      double height = ceil (sqrt (levels[i] / highest) * (bottom - 3 * PADDING));

      trc_fill (snapshot,
                in_view ? trc_color_fade (self->theme->accent_fill, 0.55f)
                        : trc_color_fade (self->theme->foreground, 0.22f),
                trc_rect (x, bottom - height, next_x - x, height));
    }
}

/* This skips the hits that fall on one tick, since there may be millions. */
static void
draw_hits (TrcOverview *self, const TrcPlot *plot, GtkSnapshot *snapshot, const GArray *hits)
{
  const TrcModel *model = trc_session_get_model (self->session);
  int y = gtk_widget_get_height (GTK_WIDGET (self)) - HIT_HEIGHT;

  for (guint i = 0; i < hits->len;)
    {
      gint64 time_ns =
          trc_marks_get_time (&model->marks, g_array_index (hits, TrcMarkId, i)).begin_ns;
      double x = floor (MAX (trc_plot_get_x (plot, time_ns), plot->left));
      gint64 next_ns = trc_plot_get_time (plot, x + HIT_WIDTH);

      trc_fill (snapshot, self->theme->foreground, trc_rect (x, y, HIT_WIDTH, HIT_HEIGHT));
      i = trc_hits_find_first (hits, model, MAX (next_ns, time_ns + 1));
    }
}

static void
trc_overview_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TRC_MARK_BLOCK ("Draw overview");
  TrcOverview *self = TRC_OVERVIEW (widget);
  TrcPlot plot = get_plot (self);
  graphene_rect_t handle = get_handle (self, &plot);
  const TrcRange *range = trc_session_get_range (self->session);
  const TrcFrameSource *source =
      trc_frame_focus_get_source (trc_session_get_frame_focus (self->session));
  g_autofree char *length =
      trc_format_duration (trc_range_get_length (trc_session_get_model (self->session)->time));
  /* Translators: %s describes what is shown, such as "2.5 s". */
  g_autofree char *unfiltered = g_strdup_printf (_ ("%s, not filtered"), length);
  int height = gtk_widget_get_height (widget), line = self->theme->lane_height;

  trc_pen_draw (self->theme->text, snapshot, _ ("Whole trace"),
                trc_rect (MARGIN, height / 2.0 - line + 1, plot.left - MARGIN, line));
  trc_pen_draw (self->theme->dim_text, snapshot,
                trc_session_get_matches (self->session) != NULL ? unfiltered : length,
                trc_rect (MARGIN, height / 2.0 - 1, plot.left - MARGIN, line));
  trc_fill (snapshot, self->theme->line, trc_rect (plot.left - 1, 0, 1, height));

  trc_plot_draw_losses (&plot, self->theme, snapshot, trc_session_get_model (self->session));
  draw_activity (self, &plot, snapshot, handle);
  if (source != NULL)
    trc_draw_slow_ticks (self->theme, &plot, snapshot, source);
  if (trc_session_get_hits (self->session) != NULL)
    draw_hits (self, &plot, snapshot, trc_session_get_hits (self->session));
  if (range != NULL)
    trc_plot_draw_range (&plot, self->theme, snapshot, *range);

  if (plot.view.length_ns > trc_session_get_view (self->session).length_ns)
    trc_outline (snapshot, self->theme->accent, handle, 4, 2);
}

static Part
find_part (TrcOverview *self, double x)
{
  TrcPlot plot = get_plot (self);
  graphene_rect_t handle = get_handle (self, &plot);
  double from_begin = x - handle.origin.x, from_end = x - handle.origin.x - handle.size.width;

  /* A handle as wide as the plot cannot move, and a narrow one has no edges to drag. */
  if (handle.size.width >= (float) plot.width || from_begin < -GRIP || from_end > GRIP)
    return PART_OUTSIDE;
  if (handle.size.width < 4 * GRIP)
    return PART_HANDLE;

  return from_begin < GRIP ? PART_BEGIN : from_end > -GRIP ? PART_END : PART_HANDLE;
}

static void
motion_cb (TrcOverview *self, double x, double y)
{
  static const char *const cursors[] = { [PART_OUTSIDE] = NULL,
                                         [PART_BEGIN] = "col-resize",
                                         [PART_END] = "col-resize",
                                         [PART_HANDLE] = "grab" };

  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), cursors[find_part (self, x)]);
}

static void
drag_begin_cb (TrcOverview *self, double x, double y)
{
  self->dragged_part = find_part (self, x);
  self->view_before_drag = trc_session_get_view (self->session);
}

static void
drag_update_cb (TrcOverview *self, double dx, double dy, GtkGestureDrag *gesture)
{
  TrcPlot plot = get_plot (self);
  TrcView before = self->view_before_drag;
  TrcRange range = trc_view_to_range (before);
  gint64 fixed_ns, moved_ns;
  double x;

  gtk_gesture_drag_get_start_point (gesture, &x, NULL);

  if (self->dragged_part == PART_HANDLE)
    {
      trc_session_set_view (self->session,
                            trc_view_pan (before,
                                          dx / plot.width * plot.view.length_ns / before.length_ns,
                                          trc_session_get_bounds (self->session)));
      return;
    }

  if (self->dragged_part == PART_OUTSIDE && fabs (dx) < GRIP)
    return;

  fixed_ns = self->dragged_part == PART_BEGIN ? range.end_ns
             : self->dragged_part == PART_END ? range.begin_ns
                                              : trc_plot_get_time (&plot, MAX (x, plot.left));
  moved_ns = trc_plot_get_time (&plot, CLAMP (x + dx, plot.left, plot.left + plot.width));
  trc_session_set_view (self->session, trc_view_from_range ((TrcRange){
                                           MIN (fixed_ns, moved_ns), MAX (fixed_ns, moved_ns) }));
}

static void
drag_end_cb (TrcOverview *self, double dx, double dy, GtkGestureDrag *gesture)
{
  TrcPlot plot = get_plot (self);
  TrcView view = trc_session_get_view (self->session);
  double x;

  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  if (self->dragged_part == PART_OUTSIDE && fabs (dx) < GRIP && x >= plot.left)
    trc_session_pan (self->session, trc_view_locate (&view, trc_plot_get_time (&plot, x)) - 0.5);
}

static void
trc_overview_measure (GtkWidget *widget,
                      GtkOrientation orientation,
                      int for_size,
                      int *minimum,
                      int *natural,
                      int *minimum_baseline,
                      int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = *natural =
        2 * trc_theme_ensure (&TRC_OVERVIEW (widget)->theme, widget)->lane_height + 2 * PADDING;
  else
    *natural = NATURAL_WIDTH;
}

static void
trc_overview_finalize (GObject *object)
{
  TrcOverview *self = TRC_OVERVIEW (object);

  g_clear_pointer (&self->theme, trc_theme_free);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_overview_parent_class)->finalize (object);
}

static void
trc_overview_class_init (TrcOverviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = trc_overview_finalize;
  widget_class->snapshot = trc_overview_snapshot;
  widget_class->measure = trc_overview_measure;

  gtk_widget_class_set_css_name (widget_class, "overview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
trc_overview_init (TrcOverview *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Activity of the whole trace"), -1);
}

GtkWidget *
trc_overview_new (TrcSession *session)
{
  TrcOverview *self = g_object_new (TRC_TYPE_OVERVIEW, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (trc_session_get_frame_focus (session), "changed",
                           G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "view-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "range-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "hits-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
