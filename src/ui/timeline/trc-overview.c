#include "ui/timeline/trc-overview.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/filter/trc-hits.h"
#include "analysis/trc-curve.h"
#include "base/trc-self-marks.h"
#include "ui/canvas/trc-plot.h"
#include "ui/trc-work.h"

#define PADDING 4
#define MARGIN 12
#define BAR_PITCH 3
#define MIN_LOST_HEIGHT 5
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

  TrcCurve busy;
  TrcCurve lost;
  gint64 budget_ns;
  GCancellable *measuring_busy;
  GCancellable *measuring_lost;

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

typedef struct
{
  TrcModel *model;
  const TrcFrameSource *source; /* For lost time only. */
  TrcCurve curve;
} Job;

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (job->source != NULL)
    trc_curve_measure_lost_time (&job->curve, job->source, cancellable);
  else
    trc_curve_measure_busy_time (&job->curve, job->model, cancellable);
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcOverview *self = owner;
  const Job *job = data;

  *(job->source != NULL ? &self->lost : &self->busy) = job->curve;
  if (job->source != NULL)
    self->budget_ns = job->source->budget_ns;
  gtk_widget_queue_draw (owner);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->model, trc_model_unref);
  g_clear_pointer (&job->source, trc_frame_source_unref);
  g_free (job);
}

static const TrcWork work = { "Measure overview", run_job, finish_job, free_job };

static void
measure_busy_time (TrcOverview *self)
{
  Job *job = g_new0 (Job, 1);

  job->model = trc_model_ref (trc_session_get_model (self->session));
  trc_work_start (&work, &self->measuring_busy, self, job);
}

static void
measure_lost_time (TrcOverview *self)
{
  const TrcFrameSource *source =
      trc_frame_focus_get_source (trc_session_get_frame_focus (self->session));

  if (source != NULL)
    {
      Job *job = g_new0 (Job, 1);

      job->source = trc_frame_source_ref (source);
      trc_work_start (&work, &self->measuring_lost, self, job);
      return;
    }

  trc_work_cancel (&self->measuring_lost);
  self->lost = (TrcCurve){ 0 };
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Fills the level of each bar of the plot, and returns the highest. A bar has the greatest of its
 * parts if @keeps_peaks, and else their mean. The curve may be of an earlier, shorter trace. */
static double
fit_curve (const TrcCurve *curve,
           const TrcPlot *plot,
           gboolean keeps_peaks,
           double *levels,
           int n_bars)
{
  double first = (trc_plot_get_x (plot, curve->time.begin_ns) - plot->left) / BAR_PITCH;
  double size = ((trc_plot_get_x (plot, curve->time.end_ns) - plot->left) / BAR_PITCH - first) /
                TRC_CURVE_LENGTH;
  double highest = 0;

  for (int i = 0; i < TRC_CURVE_LENGTH; i++)
    {
      double left = first + i * size, right = left + MAX (size, 1e-6);

      for (int bar = (int) MAX (left, 0); bar < n_bars && bar < right; bar++)
        {
          levels[bar] = keeps_peaks ? MAX (levels[bar], curve->levels[i])
                                    : levels[bar] + curve->levels[i] *
                                                        (MIN (right, bar + 1) - MAX (left, bar));
          highest = MAX (highest, levels[bar]);
        }
    }

  return highest;
}

/* That of a frame which lost so much time. */
static gint64
get_length (TrcOverview *self, double lost_ns)
{
  return trc_time_add (self->budget_ns, (gint64) MIN (lost_ns, (double) TRC_TIME_LIMIT));
}

static void
draw_curves (TrcOverview *self, const TrcPlot *plot, GtkSnapshot *snapshot, graphene_rect_t handle)
{
  const TrcTheme *theme = self->theme;
  int n_bars = (plot->width + BAR_PITCH - 1) / BAR_PITCH;
  int bottom = gtk_widget_get_height (GTK_WIDGET (self)) - PADDING, room = bottom - PADDING;
  g_autofree double *busy = g_new0 (double, (gsize) n_bars);
  g_autofree double *lost = g_new0 (double, (gsize) n_bars);
  double most_busy = fit_curve (&self->busy, plot, FALSE, busy, n_bars);
  double most_lost = fit_curve (&self->lost, plot, TRUE, lost, n_bars);

  /* Where time was lost, busy time is only the ground on which that stands. */
  double busy_room = most_lost > (double) self->budget_ns ? room / 2 : room;

  for (int i = 0; i < n_bars; i++)
    {
      double x = plot->left + i * BAR_PITCH;
      gboolean in_view = x + BAR_PITCH > handle.origin.x && x < handle.origin.x + handle.size.width;
      double height = busy[i] > 0 ? ceil (busy[i] / most_busy * busy_room) : 0;

      trc_fill (snapshot,
                in_view ? theme->palette[TRC_COLOR_GOOD]
                        : trc_color_fade (theme->foreground, 0.22f),
                trc_rect (x, bottom - height, BAR_PITCH, height));
      if (lost[i] == 0)
        continue;

      /* The square root keeps a stumble visible beside a freeze. A trace that lost less than a
       * frame has no bar of full height. */
      height = MAX (ceil (sqrt (lost[i] / MAX (most_lost, (double) self->budget_ns)) * room),
                    MIN_LOST_HEIGHT);
      trc_fill (snapshot,
                theme->muted_palette[trc_color_for_slow_frame (
                    get_length (self, lost[i]), self->budget_ns, get_length (self, most_lost))],
                trc_rect (x, bottom - height, BAR_PITCH, height));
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
  draw_curves (self, &plot, snapshot, handle);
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
trc_overview_dispose (GObject *object)
{
  trc_work_cancel (&TRC_OVERVIEW (object)->measuring_busy);
  trc_work_cancel (&TRC_OVERVIEW (object)->measuring_lost);

  G_OBJECT_CLASS (trc_overview_parent_class)->dispose (object);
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

  G_OBJECT_CLASS (klass)->dispose = trc_overview_dispose;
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
                           G_CALLBACK (measure_lost_time), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "catch-up", G_CALLBACK (measure_busy_time), self,
                           G_CONNECT_SWAPPED);
  trc_plot_follow_left (GTK_WIDGET (self));
  g_signal_connect_object (session, "view-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "range-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "hits-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  measure_busy_time (self);
  measure_lost_time (self);
  return GTK_WIDGET (self);
}
