/* Selects the rows of an area by the bands that show them, and draws it over those. */

#pragma once

#include "ui/timeline/trc-draw-pass.h"

/* Selects @range on the rows between two heights, which count from the top of all bands. Where
 * there are none, as on a row of frames, it selects only the range. */
void trc_select_area_between (TrcViewport *viewport, TrcRange range, double from_y, double to_y);

/* Moves the lower or upper edge of the area by a row. Without an area, it makes one on the current
 * row. Returns FALSE if there is no row to go to. */
gboolean trc_extend_area (TrcViewport *viewport, int step);

/* Selects the rows of the thread or process of @band, or else its own row. */
void trc_select_only_band (TrcViewport *viewport, const TrcBand *band);

/* Shades the selected range on the selected rows. Rows that are left out for all time are veiled.
 */
void trc_draw_area (const TrcDrawPass *pass);
