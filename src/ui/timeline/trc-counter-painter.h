/* Draws a counter as a step graph. */

#pragma once

#include "model/trc-counter.h"
#include "ui/canvas/trc-plot.h"

/* Whether it never changes, and so needs no graph. */
gboolean trc_counter_is_constant (const TrcCounter *counter);

/* Its least and greatest value, for beside its graph. */
char *trc_counter_describe_range (const TrcCounter *counter);

/* @end_ns is the end of the trace, up to which the last value holds. The filter keeps @n_kept of
 * its samples: with none it is dimmed, and with only some it says so. */
void trc_draw_counter (TrcTheme *theme,
                       const TrcPlot *plot,
                       GtkSnapshot *snapshot,
                       const TrcCounter *counter,
                       guint n_kept,
                       gint64 end_ns,
                       double y,
                       int height);

/* Labels the value that holds at @x. */
void trc_draw_counter_value (TrcTheme *theme,
                             const TrcPlot *plot,
                             GtkSnapshot *snapshot,
                             const TrcCounter *counter,
                             double x,
                             double y,
                             int height);
