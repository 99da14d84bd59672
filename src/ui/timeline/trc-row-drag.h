/* Dragging in the gutter of a timeline: a name moves its row, and the lower edge resizes it. */

#pragma once

#include "ui/timeline/trc-viewport.h"

#define TRC_TYPE_ROW_DRAG (trc_row_drag_get_type ())

G_DECLARE_FINAL_TYPE (TrcRowDrag, trc_row_drag, TRC, ROW_DRAG, GObject)

/* Adds its controllers to the viewport's widget. GTK asks the newest controller first, so call this
 * after trc_add_time_gestures(), whose drag would else select a range. */
TrcRowDrag *trc_row_drag_new (TrcViewport *viewport);

/* Draws a line where the dragged row would land, if there is one. */
void trc_row_drag_draw (TrcRowDrag *self, GtkSnapshot *snapshot);
