#include "ui/statistics/trc-histogram-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/trc-text.h"
#include "ui/canvas/trc-theme.h"

#define MIN_BAR_HEIGHT 3
#define OUTLINE_WIDTH 2
#define POINTER_HEIGHT 10

/* In lane heights, so that they grow with the text. */
#define MIN_LABEL_DISTANCE 4.5
#define MAX_BAR_WIDTH 3

struct _TrcHistogramView
{
  GtkWidget parent_instance;

  TrcHistogram bars;
  TrcHistogram before; /* It has no bins unless it is shown. */
  guint budget_bin;
  guint n_slow[TRC_MAX_BINS];
  guint pointed_bin;
  TrcThreadState state;
  TrcTheme *theme;
};

static guint bar_activated_signal;

G_DEFINE_FINAL_TYPE (TrcHistogramView, trc_histogram_view, GTK_TYPE_WIDGET)

/* A few bars stay in the middle, and do not swell to fill the widget. */
static double
get_bin_x (TrcHistogramView *self, guint bin)
{
  double width = gtk_widget_get_width (GTK_WIDGET (self));
  double bar_width =
      MIN (width / self->bars.n_bins,
           MAX_BAR_WIDTH * trc_theme_ensure (&self->theme, GTK_WIDGET (self))->lane_height);

  return round (width / 2 + (bin - self->bars.n_bins / 2.0) * bar_width);
}

static guint
find_bin (TrcHistogramView *self, double x)
{
  guint bin = 0;

  while (bin + 1 < self->bars.n_bins && get_bin_x (self, bin + 1) <= x)
    bin++;

  return bin;
}

static char *
format_edge (TrcHistogramView *self, guint bin)
{
  gint64 edge_ns = self->bars.edges_ns[bin];

  return edge_ns == 0            ? g_strdup ("0")
         : edge_ns == G_MAXINT64 ? g_strdup ("∞")
                                 : trc_format_duration (edge_ns);
}

static void
draw_labels (TrcHistogramView *self, GtkSnapshot *snapshot, int y)
{
  int room = gtk_widget_get_width (GTK_WIDGET (self));
  guint step = 1;

  while (step < self->bars.n_bins && get_bin_x (self, step) - get_bin_x (self, 0) <
                                         MIN_LABEL_DISTANCE * self->theme->lane_height)
    step *= 2;

  for (guint bin = 0; bin <= self->bars.n_bins && self->bars.edges_ns[bin] < G_MAXINT64;
       bin += step)
    {
      g_autofree char *edge = format_edge (self, bin);
      gboolean is_open =
          self->bars.edges_ns[self->bars.n_bins] == G_MAXINT64 && bin + step >= self->bars.n_bins;
      g_autofree char *label = g_strconcat (is_open ? "≥ " : "", edge, NULL);
      int width = trc_pen_measure (self->theme->dim_text, label);
      double x = MIN (get_bin_x (self, bin), room - 1);

      trc_fill (snapshot, self->theme->line, trc_rect (x, y, 1, 3));
      trc_pen_draw (self->theme->dim_text, snapshot, label,
                    trc_rect (MAX (MIN (x - width / 2.0, room - width), 0), y + 1, width,
                              self->theme->lane_height));

      /* A lone bar has one duration, and no second edge worth naming. */
      if (self->bars.n_bins == 1)
        break;
    }
}

static void
weigh_bins (const TrcHistogram *histogram, gboolean as_shares, double *weights)
{
  double n_marks = 0;

  for (guint bin = 0; bin < histogram->n_bins; bin++)
    n_marks += histogram->counts[bin];
  for (guint bin = 0; bin < histogram->n_bins; bin++)
    weights[bin] =
        as_shares ? histogram->counts[bin] / MAX (n_marks, 1) : log1p (histogram->counts[bin]);
}

/* Gives the heights in pixels of the bars, and then of the outline. */
static void
measure_bars (TrcHistogramView *self, int room, double heights[2][TRC_MAX_BINS])
{
  double most = 0;

  weigh_bins (&self->bars, self->before.n_bins > 0, heights[0]);
  weigh_bins (&self->before, TRUE, heights[1]);

  for (guint bin = 0; bin < self->bars.n_bins; bin++)
    most = MAX (most, MAX (heights[0][bin], heights[1][bin]));

  for (int i = 0; i < 2; i++)
    for (guint bin = 0; bin < self->bars.n_bins; bin++)
      if (heights[i][bin] > 0)
        heights[i][bin] = MAX (round (room * heights[i][bin] / most), MIN_BAR_HEIGHT);
}

static void
draw_outline (TrcHistogramView *self, GtkSnapshot *snapshot, const double *heights, int bottom)
{
  for (guint bin = 0; bin <= self->before.n_bins; bin++)
    {
      double x = get_bin_x (self, bin);
      double left = bin > 0 ? heights[bin - 1] : 0;
      double right = bin < self->before.n_bins ? heights[bin] : 0;

      if (left > 0 || right > 0)
        trc_fill (snapshot, self->theme->foreground,
                  trc_rect (x - 1, bottom - MAX (left, right), OUTLINE_WIDTH,
                            MIN (fabs (left - right) + OUTLINE_WIDTH, MAX (left, right))));
      if (right > 0)
        trc_fill (snapshot, self->theme->foreground,
                  trc_rect (x + 1, bottom - right, get_bin_x (self, bin + 1) - x - OUTLINE_WIDTH,
                            OUTLINE_WIDTH));
    }
}

static GdkRGBA
get_bar_color (TrcHistogramView *self, guint bin)
{
  guint color =
      self->state == TRC_THREAD_SLEEPING ? TRC_COLOR_NEUTRAL : trc_color_for_state (self->state);

  if (self->budget_bin != TRC_NO_BIN)
    return self->theme->palette[TRC_COLOR_GOOD];
  if (self->state != TRC_THREAD_UNKNOWN)
    return bin == self->pointed_bin ? self->theme->strong_palette[color]
                                    : self->theme->palette[color];

  return trc_color_fade (self->theme->accent_fill, bin == self->pointed_bin ? 1 : 0.55f);
}

static guint
choose_slow_color (TrcHistogramView *self, guint bin)
{
  const gint64 *edges_ns = self->bars.edges_ns;
  guint worst = self->bars.n_bins - 1;

  while (self->n_slow[worst] == 0)
    worst--;

  return trc_color_for_slow_frame (edges_ns[bin], edges_ns[self->budget_bin], edges_ns[worst]);
}

static void
trc_histogram_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TrcHistogramView *self = TRC_HISTOGRAM_VIEW (widget);
  TrcTheme *theme = trc_theme_ensure (&self->theme, widget);
  int bottom = gtk_widget_get_height (widget) - theme->lane_height;
  double heights[2][TRC_MAX_BINS] = { 0 };

  trc_fill (snapshot, theme->line, trc_rect (0, bottom, gtk_widget_get_width (widget), 1));
  if (self->bars.n_bins == 0)
    return;

  measure_bars (self, bottom - (self->budget_bin == TRC_NO_BIN ? POINTER_HEIGHT : 0), heights);

  for (guint bin = 0; bin < self->bars.n_bins; bin++)
    {
      double x = get_bin_x (self, bin) + 1, width = get_bin_x (self, bin + 1) - x;

      trc_fill (snapshot, get_bar_color (self, bin),
                trc_rect (x, bottom - heights[0][bin], width, heights[0][bin]));
      if (self->budget_bin != TRC_NO_BIN && self->n_slow[bin] > 0)
        trc_fill (snapshot, theme->muted_palette[choose_slow_color (self, bin)],
                  trc_rect (x, bottom - heights[0][bin], width,
                            ceil (heights[0][bin] * self->n_slow[bin] / self->bars.counts[bin])));
      if (bin == self->pointed_bin)
        trc_theme_draw_sign (theme, snapshot, TRC_SIGN_UNFOLDED, x + width / 2,
                             bottom - heights[0][bin] - POINTER_HEIGHT / 2.0);
    }

  for (int y = 0; self->budget_bin != TRC_NO_BIN && y < bottom; y += 6)
    trc_fill (snapshot, trc_color_fade (theme->foreground, 0.6f),
              trc_rect (get_bin_x (self, self->budget_bin), y, 1, 3));

  draw_outline (self, snapshot, heights[1], bottom);
  draw_labels (self, snapshot, bottom);
}

static char *
describe_bin (TrcHistogramView *self, guint bin)
{
  guint n_marks = self->bars.counts[bin];
  g_autofree char *count = trc_format_count (n_marks);
  g_autofree char *count_before = trc_format_count (self->before.counts[bin]);
  g_autofree char *from = format_edge (self, bin);
  g_autofree char *to = format_edge (self, bin + 1);

  if (self->before.n_bins > 0)
    /* Translators: two durations, and two counts. */
    return g_strdup_printf (_ ("%s to %s: %s before, %s after"), from, to, count_before, count);

  return g_strdup_printf (
      self->budget_bin != TRC_NO_BIN
          /* Translators: a count, and two durations. */
          ? ngettext ("%s frame took %s to %s", "%s frames took %s to %s", n_marks)
          /* Translators: a count, and two durations. */
          : ngettext ("%s mark took %s to %s", "%s marks took %s to %s", n_marks),
      count, from, to);
}

static gboolean
trc_histogram_view_query_tooltip (GtkWidget *widget,
                                  int x,
                                  int y,
                                  gboolean by_keyboard,
                                  GtkTooltip *tooltip)
{
  TrcHistogramView *self = TRC_HISTOGRAM_VIEW (widget);
  g_autofree char *text = NULL;

  if (by_keyboard || self->bars.n_bins == 0)
    return FALSE;

  text = describe_bin (self, find_bin (self, x));
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

/* Activates the first bar that has marks, going from @bin by @step. */
static gboolean
activate_from (TrcHistogramView *self, guint bin, int step)
{
  while (bin < self->bars.n_bins && self->bars.counts[bin] == 0)
    bin += (guint) step;

  if (bin < self->bars.n_bins)
    g_signal_emit (self, bar_activated_signal, 0, bin);
  return bin < self->bars.n_bins;
}

static gboolean
move_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TrcHistogramView *self = TRC_HISTOGRAM_VIEW (widget);
  int step = g_variant_get_int32 (arguments);

  if (self->pointed_bin != TRC_NO_BIN)
    activate_from (self, self->pointed_bin + (guint) step, step);
  else
    activate_from (self, step > 0 ? 0 : self->bars.n_bins - 1, step);

  return TRUE;
}

/* An outlier's bar is a small target, so a click beside it will do. */
static void
released_cb (TrcHistogramView *self, int n_presses, double x, double y)
{
  guint bin = find_bin (self, x);

  if (!gtk_widget_grab_focus (GTK_WIDGET (self)))
    return;

  for (guint distance = 0; distance < self->bars.n_bins; distance++)
    {
      if (bin + distance < self->bars.n_bins && self->bars.counts[bin + distance] > 0)
        bin += distance;
      else if (distance <= bin && self->bars.counts[bin - distance] > 0)
        bin -= distance;
      else
        continue;

      activate_from (self, bin, 1);
      return;
    }
}

static void
trc_histogram_view_finalize (GObject *object)
{
  g_clear_pointer (&TRC_HISTOGRAM_VIEW (object)->theme, trc_theme_free);

  G_OBJECT_CLASS (trc_histogram_view_parent_class)->finalize (object);
}

static void
trc_histogram_view_class_init (TrcHistogramViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = trc_histogram_view_finalize;
  widget_class->snapshot = trc_histogram_view_snapshot;
  widget_class->query_tooltip = trc_histogram_view_query_tooltip;

  bar_activated_signal = g_signal_new ("bar-activated", TRC_TYPE_HISTOGRAM_VIEW, G_SIGNAL_RUN_LAST,
                                       0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);

  gtk_widget_class_add_binding (widget_class, GDK_KEY_Left, 0, move_cb, "i", -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Right, 0, move_cb, "i", 1);
  gtk_widget_class_set_css_name (widget_class, "histogram");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
trc_histogram_view_init (TrcHistogramView *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  self->budget_bin = self->pointed_bin = TRC_NO_BIN;

  g_signal_connect_swapped (click, "released", G_CALLBACK (released_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Histogram of durations"), -1);
}

void
trc_histogram_view_set (TrcHistogramView *self, const TrcHistogram *histogram)
{
  self->bars = *histogram;
  self->before.n_bins = 0;
  self->budget_bin = self->pointed_bin = TRC_NO_BIN;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
trc_histogram_view_overlay (TrcHistogramView *self, const TrcHistogram *before)
{
  g_return_if_fail (before->n_bins == self->bars.n_bins);

  self->before = *before;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
trc_histogram_view_set_budget (TrcHistogramView *self, guint bin, const guint *n_slow)
{
  self->budget_bin = bin;
  memcpy (self->n_slow, n_slow, self->bars.n_bins * sizeof *n_slow);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
trc_histogram_view_set_state (TrcHistogramView *self, TrcThreadState state)
{
  self->state = state;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
trc_histogram_view_point_at (TrcHistogramView *self, guint bin)
{
  self->pointed_bin = bin;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
