#include "ui/timeline/trc-counter-painter.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/trc-self-marks.h"
#include "base/trc-text.h"
#include "ui/canvas/trc-raster.h"

#define RESOLUTION 2.0
#define AREA_ALPHA 0.18f
#define DIM_ALPHA 0.3
#define PADDING 3

/* Rows count from the top, in device pixels. The line covers a column from its top up to its
 * bottom, and the area lies below that. */
typedef struct
{
  const TrcPlot *plot;
  int width;
  int height;
  int line_width;
  double low;
  double high;
  int *tops;
  int *bottoms;

  int column;  /* Where the last cluster ended. */
  double held; /* The value since, or NaN. */
} Graph;

gboolean
trc_counter_is_constant (const TrcCounter *counter)
{
  return !(counter->whole.least < counter->whole.greatest);
}

static int
get_column (const Graph *self, gint64 time_ns)
{
  double column = trc_view_locate (&self->plot->view, time_ns) * self->width;

  return (int) CLAMP (column, 0, self->width - 1);
}

static int
get_row (const Graph *self, double value)
{
  /* Halved, so that the difference of two huge values stays finite. */
  double share = (self->high / 2 - value / 2) / MAX (self->high / 2 - self->low / 2, G_MINDOUBLE);

  return (int) (CLAMP (share, 0, 1) * (self->height - self->line_width) + 0.5);
}

static void
cover (Graph *self, int first, int last, double least, double greatest)
{
  int top, bottom;

  if (isnan (least))
    return;

  top = get_row (self, greatest);
  bottom = get_row (self, least) + self->line_width;

  for (int i = first; i <= last; i++)
    {
      self->bottoms[i] = self->tops[i] < self->height ? MAX (self->bottoms[i], bottom) : bottom;
      self->tops[i] = MIN (self->tops[i], top);
    }
}

static void
add_cluster (const TrcSampleCluster *cluster, gpointer user_data)
{
  Graph *self = user_data;
  int first = get_column (self, cluster->time.begin_ns);

  cover (self, self->column, first, self->held, self->held);
  self->column = get_column (self, cluster->time.end_ns);
  self->held = cluster->last;
  cover (self, first, self->column, cluster->least, cluster->greatest);
}

static double
get_value_at (const TrcCounter *counter, gint64 time_ns)
{
  guint after = trc_counter_find_after (counter, time_ns);

  return after > 0 ? trc_counter_sample_get_value (trc_counter_get_sample (counter, after - 1))
                   : NAN;
}

static void
draw_graph (TrcTheme *theme,
            const TrcPlot *plot,
            GtkSnapshot *snapshot,
            const TrcCounter *counter,
            gint64 end_ns,
            graphene_rect_t box)
{
  const TrcSampleCluster *whole = &counter->whole;
  const GdkRGBA *color = &theme->strong_palette[trc_color_for_counter (counter->category)];
  TrcRange range = trc_view_to_range (plot->view);
  int width = plot->width * theme->scale;
  g_autofree int *tops = g_new (int, width);
  g_autofree int *bottoms = g_new0 (int, width);
  double before = get_value_at (counter, range.begin_ns);
  Graph graph = {
    .plot = plot,
    .width = width,
    .height = (int) box.size.height * theme->scale,
    .line_width = theme->scale,

    /* From zero, unless that would flatten what changes. */
    .low = whole->least > 0 && whole->least < whole->greatest / 2 ? 0 : whole->least,
    .high = whole->greatest,
    .tops = tops,
    .bottoms = bottoms,
    .held = isfinite (before) ? before : NAN,
  };

  for (int i = 0; i < width; i++)
    tops[i] = graph.height;

  trc_counter_walk (counter, range, trc_plot_get_duration (plot, RESOLUTION), add_cluster, &graph);
  cover (&graph, graph.column, get_column (&graph, end_ns), graph.held, graph.held);
  trc_draw_pixels (snapshot,
                   trc_paint_columns (width, graph.height, tops, bottoms, trc_pixel (color, 1),
                                      trc_pixel (color, AREA_ALPHA)),
                   width, graph.height, box);
}

char *
trc_counter_describe_range (const TrcCounter *counter)
{
  g_autofree char *least = trc_format_quantity (counter->whole.least, counter->unit);
  g_autofree char *greatest = trc_format_quantity (counter->whole.greatest, counter->unit);

  /* Translators: said of a counter that never changes; %s is its value. */
  return trc_counter_is_constant (counter) ? g_strdup_printf (_ ("Always %s"), least)
                                           : g_strdup_printf ("%s – %s", least, greatest);
}

void
trc_draw_counter (TrcTheme *theme,
                  const TrcPlot *plot,
                  GtkSnapshot *snapshot,
                  const TrcCounter *counter,
                  guint n_kept,
                  gint64 end_ns,
                  double y,
                  int height)
{
  TRC_MARK_BLOCK ("Draw counter");
  g_autofree char *label =
      trc_counter_is_constant (counter) ? trc_counter_describe_range (counter) : NULL;

  if (n_kept == 0)
    gtk_snapshot_push_opacity (snapshot, DIM_ALPHA);

  if (label != NULL)
    trc_pen_draw (theme->dim_text, snapshot, label,
                  trc_rect (plot->left + 6, y, plot->width, height));
  else
    draw_graph (theme, plot, snapshot, counter, end_ns,
                trc_rect (plot->left, y + PADDING, plot->width, height - PADDING - 1));

  if (n_kept > 0 && n_kept < counter->length)
    trc_draw_pill (snapshot, theme->dim_text, trc_color_fade (theme->background, 0.8f),
                   _ ("not filtered"), G_MAXINT,
                   trc_rect (plot->left, y + height - theme->lane_height - 2, plot->width - 2,
                             theme->lane_height));

  if (n_kept == 0)
    gtk_snapshot_pop (snapshot);
}

void
trc_draw_counter_value (TrcTheme *theme,
                        const TrcPlot *plot,
                        GtkSnapshot *snapshot,
                        const TrcCounter *counter,
                        double x,
                        double y,
                        int height)
{
  double value = get_value_at (counter, trc_plot_get_time (plot, x));
  g_autofree char *label = trc_format_quantity (value, counter->unit);

  if (!isnan (value) && !trc_counter_is_constant (counter))
    trc_draw_pill (snapshot, theme->bold_text, trc_color_fade (theme->background, 0.9f), label,
                   x + trc_pen_measure (theme->bold_text, label) / 2.0 + 10,
                   trc_rect (plot->left, y, plot->width, height));
}
