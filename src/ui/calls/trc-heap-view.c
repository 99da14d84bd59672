#include "ui/calls/trc-heap-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ui/canvas/trc-plot.h"
#include "ui/trc-session-area.h"

/* In pixels. */
#define MARGIN 8
#define CURVE_HEIGHT 30
#define MIN_DRAG 3

struct _TrcHeapView
{
  GtkWidget parent_instance;

  TrcTheme *theme;
  TrcSession *session;
  TrcHeapCurve curve;
};

G_DEFINE_FINAL_TYPE (TrcHeapView, trc_heap_view, GTK_TYPE_WIDGET)

static TrcPlot
get_plot (TrcHeapView *self)
{
  TrcRange time = self->curve.time;

  time.end_ns = MAX (time.end_ns, time.begin_ns + 1);
  return (TrcPlot){ trc_view_from_range (time), trc_session_get_time_origin (self->session), MARGIN,
                    MAX (gtk_widget_get_width (GTK_WIDGET (self)) - 2 * MARGIN, 1) };
}

/* The most that was in use in the time of one column of pixels. */
static gint64
find_greatest (const TrcHeapCurve *curve, int column, int n_columns)
{
  int part = column * TRC_HEAP_CURVE_LENGTH / n_columns;
  gint64 greatest = curve->greatest[part];

  while (++part < (column + 1) * TRC_HEAP_CURVE_LENGTH / n_columns)
    greatest = MAX (greatest, curve->greatest[part]);

  return greatest;
}

static char *
describe (const TrcHeapCurve *curve)
{
  g_autofree char *peak = g_format_size ((guint64) curve->peak);
  g_autofree char *last = g_format_size ((guint64) curve->last);

  /* Translators: two amounts of memory. */
  return g_strdup_printf (_ ("Heap: %s at its peak, %s never freed"), peak, last);
}

static void
draw_curve (TrcHeapView *self, GtkSnapshot *snapshot, const TrcPlot *plot, int bottom)
{
  GdkRGBA color = self->theme->accent;
  cairo_t *cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (MARGIN, (float) (bottom - CURVE_HEIGHT - 1),
                                     (float) plot->width, CURVE_HEIGHT + 1));

  for (int x = 0; x < plot->width; x++)
    {
      double share =
          (double) find_greatest (&self->curve, x, plot->width) / (double) self->curve.peak;
      double y = bottom - 0.5 - round (share * (CURVE_HEIGHT - 1));

      cairo_line_to (cr, MARGIN + x + 0.5, y);
      cairo_line_to (cr, MARGIN + x + 1.5, y);
    }

  gdk_cairo_set_source_rgba (cr, &color);
  cairo_set_line_width (cr, 1);
  cairo_stroke_preserve (cr);

  color = trc_color_fade (color, 0.2f);
  gdk_cairo_set_source_rgba (cr, &color);
  cairo_line_to (cr, MARGIN + plot->width, bottom);
  cairo_line_to (cr, MARGIN, bottom);
  cairo_fill (cr);
  cairo_destroy (cr);
}

static void
trc_heap_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TrcHeapView *self = TRC_HEAP_VIEW (widget);
  TrcTheme *theme = trc_theme_ensure (&self->theme, widget);
  TrcPlot plot = get_plot (self);
  const TrcRange *range = trc_session_get_range (self->session);
  g_autofree char *caption = describe (&self->curve);

  draw_curve (self, snapshot, &plot, gtk_widget_get_height (widget));
  if (range != NULL)
    trc_plot_draw_range (&plot, theme, snapshot, *range);
  trc_pen_draw (theme->dim_text, snapshot, caption,
                trc_rect (MARGIN, 0, plot.width, theme->lane_height));
}

static gboolean
trc_heap_view_query_tooltip (GtkWidget *widget,
                             int x,
                             int y,
                             gboolean by_keyboard,
                             GtkTooltip *tooltip)
{
  TrcHeapView *self = TRC_HEAP_VIEW (widget);
  TrcPlot plot = get_plot (self);
  int column = CLAMP (x - MARGIN, 0, plot.width - 1);
  g_autofree char *size =
      g_format_size ((guint64) find_greatest (&self->curve, column, plot.width));
  g_autofree char *time =
      trc_session_format_time (self->session, trc_plot_get_time (&plot, MARGIN + column),
                               MAX (trc_plot_get_duration (&plot, 1), 1));
  /* Translators: an amount of memory, and a time. */
  g_autofree char *text = g_strdup_printf (_ ("%s in use at %s"), size, time);

  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
dragged_cb (TrcHeapView *self, double dx, double dy, GtkGestureDrag *drag)
{
  TrcPlot plot = get_plot (self);
  double x, y;
  TrcRange range;

  gtk_gesture_drag_get_start_point (drag, &x, &y);
  range.begin_ns = trc_plot_get_time (&plot, CLAMP (MIN (x, x + dx), MARGIN, MARGIN + plot.width));
  range.end_ns = trc_plot_get_time (&plot, CLAMP (MAX (x, x + dx), MARGIN, MARGIN + plot.width));
  trc_session_change_range (self->session, fabs (dx) >= MIN_DRAG ? &range : NULL);
}

static void
trc_heap_view_measure (GtkWidget *widget,
                       GtkOrientation orientation,
                       int for_size,
                       int *minimum,
                       int *natural,
                       int *minimum_baseline,
                       int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = *natural =
        trc_theme_ensure (&TRC_HEAP_VIEW (widget)->theme, widget)->lane_height + CURVE_HEIGHT;
}

static void
trc_heap_view_finalize (GObject *object)
{
  g_clear_object (&TRC_HEAP_VIEW (object)->session);
  g_clear_pointer (&TRC_HEAP_VIEW (object)->theme, trc_theme_free);

  G_OBJECT_CLASS (trc_heap_view_parent_class)->finalize (object);
}

static void
trc_heap_view_class_init (TrcHeapViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = trc_heap_view_finalize;
  widget_class->snapshot = trc_heap_view_snapshot;
  widget_class->measure = trc_heap_view_measure;
  widget_class->query_tooltip = trc_heap_view_query_tooltip;

  gtk_widget_class_set_css_name (widget_class, "heap");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
trc_heap_view_init (TrcHeapView *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();

  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (dragged_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (dragged_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  g_object_set (self, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
}

void
trc_heap_view_set_session (TrcHeapView *self, TrcSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_object (session, "range-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
}

void
trc_heap_view_show (TrcHeapView *self, const TrcHeapCurve *curve)
{
  g_autofree char *label = NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), curve != NULL && curve->peak > 0);
  if (curve == NULL || curve->peak == 0)
    return;

  self->curve = *curve;
  label = describe (curve);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
