/* Draws over the rows what changes often: hover, the selection, notes and flow arrows.
 *
 * It follows the pointer, and asks the widget to draw again when any of these changes. That leaves
 * the cached drawing of the rows as it is. */

#pragma once

#include "ui/timeline/trc-viewport.h"

#define TRC_TYPE_OVERLAY (trc_overlay_get_type ())

G_DECLARE_FINAL_TYPE (TrcOverlay, trc_overlay, TRC, OVERLAY, GObject)

TrcOverlay *trc_overlay_new (TrcViewport *viewport);
void trc_overlay_draw (TrcOverlay *self, GtkSnapshot *snapshot);

/* Marks the row that keys act on. It is separate, since an exported picture leaves it out. */
void trc_overlay_draw_current_row (TrcOverlay *self, GtkSnapshot *snapshot);
