/* The start of a large trace, to be browsed while the whole loads. It has a timeline and an
 * inspector, and nothing that sums up or saves.
 *
 * It emits "ready" once it has something to show, which may be never, and "cancelled" if the user
 * gives up on the load. */

#pragma once

#include "document/trc-loader.h"
#include "ui/window/trc-workspace.h"

#define TRC_TYPE_PREVIEW (trc_preview_get_type ())

G_DECLARE_FINAL_TYPE (TrcPreview, trc_preview, TRC, PREVIEW, AdwBin)

/* Begins to read the start of what @loader, which is not running yet, is to read. Returns NULL if
 * that reads no file. It repeats what @progress shows. */
TrcPreview *trc_preview_new (TrcLoader *loader, GtkProgressBar *progress);

/* NULL until it is ready. */
TrcSession *trc_preview_get_session (TrcPreview *self);

/* Gives the workspace of the whole trace the view, the selection and the rows in sight, if the user
 * has changed any of them. */
void trc_preview_hand_over (TrcPreview *self, TrcWorkspace *workspace);
