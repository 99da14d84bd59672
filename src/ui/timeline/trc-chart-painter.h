/* Draws a flame chart. A call is pale while it does not run. */

#pragma once

#include "analysis/chart/trc-flame-chart.h"
#include "ui/canvas/trc-plot.h"

/* The first of @lanes is at @y. */
void trc_draw_flame_chart (TrcTheme *theme,
                           const TrcPlot *plot,
                           GtkSnapshot *snapshot,
                           const TrcFlameChart *chart,
                           TrcRun lanes,
                           double y);
