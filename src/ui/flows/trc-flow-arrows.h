/* The arrows to and from the selected mark. */

#pragma once

#include "ui/timeline/trc-viewport.h"

void trc_draw_flow_arrows (TrcViewport *viewport, GtkSnapshot *snapshot);

/* Follows the arrow at a point to its other end. Returns FALSE if there is none. */
gboolean trc_follow_flow_arrow_at (TrcViewport *viewport, double x, double y);
