#include "ui/timeline/trc-ruler.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ui/timeline/trc-gestures.h"

#define PADDING 5
#define MARGIN 12

struct _TrcRuler
{
  GtkWidget parent_instance;

  TrcSession *session;
  TrcInk *ink;
};

G_DEFINE_FINAL_TYPE (TrcRuler, trc_ruler, GTK_TYPE_WIDGET)

static TrcPlot
get_plot (GtkWidget *widget)
{
  TrcRuler *self = TRC_RULER (widget);

  return trc_plot_new (trc_ink_ensure (&self->ink, widget), trc_session_get_view (self->session),
                       trc_session_get_bounds (self->session).begin_ns);
}

/* A label that is cut or half covered would read as another time, so it is left out. */
static void
draw_ticks (TrcRuler *self,
            const TrcPlot *plot,
            GtkSnapshot *snapshot,
            graphene_rect_t area,
            const graphene_rect_t pills[2])
{
  TrcTicks ticks = trc_plot_get_ticks (plot, self->ink);

  for (gint64 time_ns = ticks.first_ns; time_ns <= ticks.last_ns; time_ns += ticks.step_ns)
    {
      g_autofree char *label = trc_session_format_time (self->session, time_ns, ticks.step_ns);
      double x = round (trc_plot_get_x (plot, time_ns));
      graphene_rect_t box =
          trc_rect (x + PADDING, 0, trc_pen_measure (self->ink->dim_text, label), area.size.height);

      if (x > area.origin.x)
        trc_fill (snapshot, self->ink->line, trc_rect (x, PADDING, 1, area.size.height));

      if (graphene_rect_contains_rect (&area, &box) &&
          !graphene_rect_intersection (&box, &pills[0], NULL) &&
          !graphene_rect_intersection (&box, &pills[1], NULL))
        trc_pen_draw (self->ink->dim_text, snapshot, label, box);
    }
}

static graphene_rect_t
draw_pointer_pill (TrcRuler *self, const TrcPlot *plot, GtkSnapshot *snapshot, graphene_rect_t area)
{
  double place = trc_session_get_pointer (self->session);
  g_autofree char *label = NULL;

  if (isnan (place))
    return *graphene_rect_zero ();

  label = trc_session_format_time (self->session, trc_view_get_time (plot->view, place),
                                   trc_plot_get_duration (plot, 1));
  return trc_draw_pill (snapshot, self->ink->bar_text, self->ink->palette[TRC_COLOR_NEUTRAL], label,
                        plot->left + place * plot->width, area);
}

static graphene_rect_t
draw_range_pill (TrcRuler *self, const TrcPlot *plot, GtkSnapshot *snapshot, graphene_rect_t area)
{
  const TrcRange *range = trc_session_get_range (self->session);
  double left = range != NULL ? MAX (trc_plot_get_x (plot, range->begin_ns), plot->left) : 1;
  double right =
      range != NULL ? MIN (trc_plot_get_x (plot, range->end_ns), plot->left + plot->width) : 0;
  g_autofree char *label = NULL;

  if (range == NULL || left > right)
    return *graphene_rect_zero ();

  label = trc_format_duration (trc_range_get_length (*range));
  return trc_draw_pill (snapshot, self->ink->accent_text, self->ink->accent_fill, label,
                        (left + right) / 2, area);
}

static void
trc_ruler_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TrcRuler *self = TRC_RULER (widget);
  TrcPlot plot = get_plot (widget);
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  graphene_rect_t area = trc_rect (plot.left, 0, width - plot.left, height);
  const TrcRange *range = trc_session_get_range (self->session);
  g_autofree char *length = trc_format_duration (trc_plot_get_duration (&plot, plot.width));
  GtkSnapshot *above = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) pills_node = NULL;
  graphene_rect_t pills[2];

  /* Translators: how much time the timeline shows, as in "16.7 ms in view". */
  g_autofree char *in_view = g_strdup_printf (_ ("%s in view"), length);

  pills[0] = draw_pointer_pill (self, &plot, above, area);
  pills[1] = draw_range_pill (self, &plot, above, area);
  pills_node = gtk_snapshot_free_to_node (above);

  trc_pen_draw (self->ink->dim_text, snapshot, in_view,
                trc_rect (MARGIN, 0, plot.left - MARGIN, height));
  trc_fill (snapshot, self->ink->line, trc_rect (plot.left - 1, 0, 1, height));
  draw_ticks (self, &plot, snapshot, area, pills);

  if (range != NULL)
    trc_plot_draw_range (&plot, self->ink, snapshot, *range);
  if (pills_node != NULL)
    gtk_snapshot_append_node (snapshot, pills_node);
}

static void
trc_ruler_measure (GtkWidget *widget,
                   GtkOrientation orientation,
                   int for_size,
                   int *minimum,
                   int *natural,
                   int *minimum_baseline,
                   int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = *natural = trc_ink_ensure (&TRC_RULER (widget)->ink, widget)->lane_height + PADDING;
}

static void
trc_ruler_finalize (GObject *object)
{
  TrcRuler *self = TRC_RULER (object);

  g_clear_pointer (&self->ink, trc_ink_free);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_ruler_parent_class)->finalize (object);
}

static void
trc_ruler_class_init (TrcRulerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = trc_ruler_finalize;
  widget_class->snapshot = trc_ruler_snapshot;
  widget_class->measure = trc_ruler_measure;

  gtk_widget_class_set_css_name (widget_class, "ruler");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
trc_ruler_init (TrcRuler *self)
{
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

GtkWidget *
trc_ruler_new (TrcSession *session)
{
  static const char *const signals[] = { "view-changed", "pointer-changed", "range-changed" };
  TrcRuler *self = g_object_new (TRC_TYPE_RULER, NULL);

  self->session = g_object_ref (session);
  trc_add_time_gestures (GTK_WIDGET (self), session, get_plot);
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_connect_object (session, signals[i], G_CALLBACK (gtk_widget_queue_draw), self,
                             G_CONNECT_SWAPPED);

  return GTK_WIDGET (self);
}
