/* Draws a critical path: as a row of its own, and by dimming what is not on it. The cost follows
 * the width of the plot, not the length of the path. */

#pragma once

#include "analysis/path/trc-path.h"
#include "ui/timeline/trc-draw-pass.h"

/* Draws a lane of threads from @y down, and below it a lane of what they did. */
void trc_draw_path_lanes (TrcTheme *theme,
                          const TrcPlot *plot,
                          GtkSnapshot *snapshot,
                          const TrcPath *path,
                          double y);

/* Returns the piece that is drawn at @x, or NULL. */
const TrcPathPiece *trc_find_path_piece_at (const TrcPlot *plot, const TrcPath *path, double x);

/* Dims the rows of @pass wherever their thread is not on the session's path, if it has one. */
void trc_draw_path_veil (const TrcDrawPass *pass);
