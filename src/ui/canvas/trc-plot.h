/* Where time lies on a widget. The overview, the ruler and the timeline all leave the same gutter
 * for the names of rows, so that they line up. */

#pragma once

#include "model/trc-model.h"
#include "ui/canvas/trc-theme.h"
#include "ui/trc-view.h"

typedef struct
{
  TrcView view;
  gint64 origin_ns; /* What labels count from. */
  int left;
  int width;
} TrcPlot;

/* Evenly spaced round times, far enough apart for their labels. */
typedef struct
{
  gint64 first_ns; /* At or before the beginning of the view. */
  gint64 step_ns;
  gint64 last_ns;
} TrcTicks;

TrcPlot trc_plot_new (const TrcTheme *theme, TrcView view, gint64 origin_ns);

/* The width that the gutter can have on the widget of @theme, nearest to @left. */
int trc_plot_limit_left (const TrcTheme *theme, double left);

/* Has @widget allocated and drawn again whenever the user resizes the gutter. */
void trc_plot_follow_left (GtkWidget *widget);

static inline double
trc_plot_get_place (const TrcPlot *self, double x)
{
  return (x - self->left) / self->width;
}

/* Times far outside the view come out just outside the widget, where a float is still exact. */
static inline double
trc_plot_get_x (const TrcPlot *self, gint64 time_ns)
{
  double x = trc_view_locate (&self->view, time_ns) * self->width;

  return self->left + CLAMP (x, -64, self->width + 64);
}

static inline gint64
trc_plot_get_time (const TrcPlot *self, double x)
{
  return trc_view_get_time (self->view, trc_plot_get_place (self, x));
}

/* How long @n_pixels are. */
static inline gint64
trc_plot_get_duration (const TrcPlot *self, double n_pixels)
{
  return (gint64) MIN (self->view.length_ns * n_pixels / self->width, (double) TRC_TIME_LIMIT);
}

TrcTicks trc_plot_get_ticks (const TrcPlot *self, const TrcTheme *theme);

/* Like trc_format_time(), but a time within a second of the origin has the unit that fits it:
 * "200 µs", "1.2 ms". */
char *trc_format_tick (gint64 time_ns, gint64 precision_ns);

/* Shades @range from the top of the widget to its bottom, with a line at either end. */
void trc_plot_draw_range (const TrcPlot *self,
                          const TrcTheme *theme,
                          GtkSnapshot *snapshot,
                          TrcRange range);

/* Shades where the tracer lost events, likewise. */
void trc_plot_draw_losses (const TrcPlot *self,
                           const TrcTheme *theme,
                           GtkSnapshot *snapshot,
                           const TrcModel *model);
