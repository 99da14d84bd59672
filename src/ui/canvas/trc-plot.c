#include "ui/canvas/trc-plot.h"

#include <math.h>

#include "ui/trc-settings.h"

/* In lane heights, so that it grows with the text. */
#define MIN_GUTTER 5.5
#define USUAL_GUTTER 10.5

#define MAX_GUTTER_SHARE 0.6
#define RIGHT_MARGIN 12

int
trc_plot_limit_left (const TrcTheme *theme, double left)
{
  return (int) MAX (MIN (left, MAX_GUTTER_SHARE * gtk_widget_get_width (theme->widget)),
                    MIN_GUTTER * theme->lane_height);
}

static void
lay_out_anew (GtkWidget *widget)
{
  gtk_widget_queue_allocate (widget);
  gtk_widget_queue_draw (widget);
}

void
trc_plot_follow_left (GtkWidget *widget)
{
  g_signal_connect_object (trc_settings_get (), "changed::names-width", G_CALLBACK (lay_out_anew),
                           widget, G_CONNECT_SWAPPED);
}

TrcPlot
trc_plot_new (const TrcTheme *theme, TrcView view, gint64 origin_ns)
{
  int width = gtk_widget_get_width (theme->widget);
  int chosen = g_settings_get_int (trc_settings_get (), "names-width");
  int gutter = trc_plot_limit_left (
      theme, chosen > 0 ? chosen : MIN (width / 5.0, USUAL_GUTTER * theme->lane_height));

  return (TrcPlot){ view, origin_ns, gutter, MAX (width - gutter - RIGHT_MARGIN, 1) };
}

static gint64
round_up_step (gint64 least_ns)
{
  gint64 decade = 1;

  while (decade <= least_ns / 10)
    decade *= 10;

  return least_ns <= decade       ? decade
         : least_ns <= 2 * decade ? 2 * decade
         : least_ns <= 5 * decade ? 5 * decade
                                  : 10 * decade;
}

TrcTicks
trc_plot_get_ticks (const TrcPlot *self, const TrcTheme *theme)
{
  TrcRange range = trc_view_to_range (self->view);
  gint64 offset_ns = range.begin_ns - self->origin_ns;

  /* The further the view is zoomed in, the more digits a label needs. */
  double n_digits =
      log10 (MAX (fabs ((double) offset_ns), 1e9) / MIN (self->view.length_ns, 1e9)) + 2;
  gint64 least_ns = trc_plot_get_duration (self, theme->lane_height * (2.6 + 0.46 * n_digits));
  gint64 step_ns = round_up_step (CLAMP (least_ns, 1, TRC_TIME_LIMIT / 10));

  return (TrcTicks){ range.begin_ns - (offset_ns % step_ns + step_ns) % step_ns, step_ns,
                     range.end_ns };
}

char *
trc_format_tick (gint64 time_ns, gint64 precision_ns)
{
  static const char *const prefixes[] = { "", "m", "µ", "n" };
  g_autofree char *text = NULL;
  guint unit = 0;

  /* Tenths of a second read well enough as they are. */
  while (unit + 1 < G_N_ELEMENTS (prefixes) && ABS (time_ns) < TRC_NS_PER_S &&
         precision_ns < (unit == 0 ? TRC_NS_PER_S / 10 : TRC_NS_PER_S))
    {
      time_ns *= 1000;
      precision_ns = MAX (precision_ns, 1) * 1000;
      unit++;
    }

  text = trc_format_time (time_ns, precision_ns);
  return g_strdup_printf ("%.*s%ss", (int) strlen (text) - 1, text, prefixes[unit]);
}

void
trc_plot_draw_range (const TrcPlot *self,
                     const TrcTheme *theme,
                     GtkSnapshot *snapshot,
                     TrcRange range)
{
  double left = round (trc_plot_get_x (self, range.begin_ns));
  double right = round (trc_plot_get_x (self, range.end_ns));
  int height = gtk_widget_get_height (theme->widget);
  graphene_rect_t area = trc_rect (self->left, 0, self->width + 1, height);

  gtk_snapshot_push_clip (snapshot, &area);
  trc_fill (snapshot, trc_color_fade (theme->accent_fill, 0.14f),
            trc_rect (left, 0, right - left, height));
  trc_fill (snapshot, theme->accent_fill, trc_rect (left, 0, 1, height));
  trc_fill (snapshot, theme->accent_fill, trc_rect (right, 0, 1, height));
  gtk_snapshot_pop (snapshot);
}

void
trc_plot_draw_losses (const TrcPlot *self,
                      const TrcTheme *theme,
                      GtkSnapshot *snapshot,
                      const TrcModel *model)
{
  const TrcRange *loss;

  /* This steps through pixels, since there may be millions of losses. */
  for (int x = self->left;
       x < self->left + self->width &&
       (loss = trc_model_find_loss (model, trc_plot_get_time (self, x))) != NULL;)
    {
      int left = (int) MAX (trc_plot_get_x (self, loss->begin_ns), x);

      x = (int) CLAMP (trc_plot_get_x (self, loss->end_ns), left + 1,
                       MAX (self->left + self->width, left + 1));
      if (left < self->left + self->width)
        trc_fill (snapshot, trc_color_fade (theme->strong_palette[TRC_COLOR_WARNING], 0.18f),
                  trc_rect (left, 0, x - left, gtk_widget_get_height (theme->widget)));
    }
}
