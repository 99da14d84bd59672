/* Draws the rows that are in sight, with their names.
 *
 * It keeps the drawing until the viewport, the filter or the origin of times changes, and then asks
 * the widget to draw again. What changes more often belongs in TrcOverlay. */

#pragma once

#include "ui/timeline/trc-viewport.h"

#define TRC_TYPE_ROW_PAINTER (trc_row_painter_get_type ())

G_DECLARE_FINAL_TYPE (TrcRowPainter, trc_row_painter, TRC, ROW_PAINTER, GObject)

TrcRowPainter *trc_row_painter_new (TrcViewport *viewport);
void trc_row_painter_draw (TrcRowPainter *self, GtkSnapshot *snapshot);
