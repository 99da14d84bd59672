/* The pointer input that moves through time, the same on the ruler and on the rows. */

#pragma once

#include "ui/timeline/trc-viewport.h"

typedef TrcPlot (*TrcPlotFunc) (GtkWidget *widget);

/* Ctrl+wheel and pinch zoom; Shift+wheel, sideways scrolling, Shift+drag and middle drag pan; a
 * drag selects a range, on the rows of @viewport unless that is NULL. @widget must keep both it and
 * @session alive. */
void trc_add_time_gestures (GtkWidget *widget,
                            TrcSession *session,
                            TrcViewport *viewport,
                            TrcPlotFunc get_plot);
