/* The pointer input that moves through time, the same on the ruler and on the rows. */

#pragma once

#include "ui/canvas/trc-plot.h"
#include "ui/trc-session.h"

typedef TrcPlot (*TrcPlotFunc) (GtkWidget *widget);

/* Ctrl+wheel and pinch zoom; Shift+wheel, sideways scrolling, Shift+drag and middle drag pan; a
 * drag selects a range. @widget must keep @session alive. */
void trc_add_time_gestures (GtkWidget *widget, TrcSession *session, TrcPlotFunc get_plot);
