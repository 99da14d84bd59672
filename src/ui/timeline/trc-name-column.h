/* Resizing the column of names. Its width is a setting, which every TrcPlot follows. */

#pragma once

#include "ui/timeline/trc-viewport.h"

/* Lets the pointer drag the edge of the column. */
void trc_add_name_column_drag (TrcViewport *viewport);
gboolean trc_is_on_name_column_edge (TrcViewport *viewport, double x);

/* Makes it wider by @n_steps, which may be negative. */
void trc_widen_name_column (TrcViewport *viewport, int n_steps);
