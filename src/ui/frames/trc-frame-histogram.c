#include "ui/frames/trc-frame-histogram.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/trc-text.h"
#include "ui/canvas/trc-ink.h"

#define MIN_BAR_HEIGHT 3
#define LAST_LABELLED_BIN 16

struct _TrcFrameHistogram
{
  GtkWidget parent_instance;

  guint counts[TRC_N_BINS];
  gint64 budget_ns;
  TrcInk *ink;
};

G_DEFINE_FINAL_TYPE (TrcFrameHistogram, trc_frame_histogram, GTK_TYPE_WIDGET)

static char *
format_bin_start (TrcFrameHistogram *self, guint bin)
{
  return trc_format_duration (
      (gint64) (trc_histogram_get_bin_start (bin) * (double) self->budget_ns));
}

static double
get_bin_x (TrcFrameHistogram *self, guint bin)
{
  return round ((double) bin * gtk_widget_get_width (GTK_WIDGET (self)) / TRC_N_BINS);
}

static void
draw_label (TrcFrameHistogram *self, GtkSnapshot *snapshot, guint bin, int y)
{
  g_autofree char *label = bin > 0 ? format_bin_start (self, bin) : g_strdup ("0");
  int width = trc_pen_measure (self->ink->dim_text, label);
  double x = MIN (get_bin_x (self, bin) - width / 2.0, get_bin_x (self, TRC_N_BINS) - width);

  trc_fill (snapshot, self->ink->line, trc_rect (get_bin_x (self, bin), y, 1, 3));
  trc_pen_draw (self->ink->dim_text, snapshot, label,
                trc_rect (MAX (x, 0), y + 1, width, self->ink->lane_height));
}

static void
trc_frame_histogram_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TrcFrameHistogram *self = TRC_FRAME_HISTOGRAM (widget);
  TrcInk *ink = trc_ink_ensure (&self->ink, widget);
  int bottom = gtk_widget_get_height (widget) - ink->lane_height;
  guint most = 1;

  for (guint bin = 0; bin < TRC_N_BINS; bin++)
    most = MAX (most, self->counts[bin]);

  /* Logarithmic, since the few slow frames are what matters. */
  for (guint bin = 0; bin < TRC_N_BINS; bin++)
    {
      double height =
          self->counts[bin] > 0
              ? MAX (round (bottom * log1p (self->counts[bin]) / log1p (most)), MIN_BAR_HEIGHT)
              : 0;

      trc_fill (snapshot,
                bin < TRC_BINS_IN_BUDGET ? trc_color_fade (ink->accent_fill, 0.55f)
                                         : ink->strong_palette[TRC_COLOR_ERROR],
                trc_rect (get_bin_x (self, bin) + 1, bottom - height,
                          get_bin_x (self, bin + 1) - get_bin_x (self, bin) - 1, height));
    }

  for (int y = 0; y < bottom; y += 6)
    trc_fill (snapshot, trc_color_fade (ink->foreground, 0.6f),
              trc_rect (get_bin_x (self, TRC_BINS_IN_BUDGET), y, 1, 3));
  trc_fill (snapshot, ink->line, trc_rect (0, bottom, gtk_widget_get_width (widget), 1));

  for (guint bin = 0; bin <= LAST_LABELLED_BIN; bin += TRC_BINS_IN_BUDGET)
    draw_label (self, snapshot, bin, bottom);
}

static gboolean
trc_frame_histogram_query_tooltip (GtkWidget *widget,
                                   int x,
                                   int y,
                                   gboolean by_keyboard,
                                   GtkTooltip *tooltip)
{
  TrcFrameHistogram *self = TRC_FRAME_HISTOGRAM (widget);
  guint bin =
      (guint) CLAMP (x * TRC_N_BINS / MAX (gtk_widget_get_width (widget), 1), 0, TRC_N_BINS - 1);
  g_autofree char *count = trc_format_count (self->counts[bin]);
  g_autofree char *from = format_bin_start (self, bin);
  g_autofree char *to = bin + 1 < TRC_N_BINS ? format_bin_start (self, bin + 1) : g_strdup ("∞");
  g_autofree char *text = g_strdup_printf (
      ngettext ("%s frame took %s to %s", "%s frames took %s to %s", self->counts[bin]), count,
      from, to);

  gtk_tooltip_set_text (tooltip, text);
  return !by_keyboard;
}

static void
trc_frame_histogram_finalize (GObject *object)
{
  g_clear_pointer (&TRC_FRAME_HISTOGRAM (object)->ink, trc_ink_free);

  G_OBJECT_CLASS (trc_frame_histogram_parent_class)->finalize (object);
}

static void
trc_frame_histogram_class_init (TrcFrameHistogramClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = trc_frame_histogram_finalize;
  widget_class->snapshot = trc_frame_histogram_snapshot;
  widget_class->query_tooltip = trc_frame_histogram_query_tooltip;

  gtk_widget_class_set_css_name (widget_class, "histogram");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
trc_frame_histogram_init (TrcFrameHistogram *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Histogram of frame durations"), -1);
}

void
trc_frame_histogram_set (TrcFrameHistogram *self, const guint counts[TRC_N_BINS], gint64 budget_ns)
{
  memcpy (self->counts, counts, sizeof self->counts);
  self->budget_ns = budget_ns;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
