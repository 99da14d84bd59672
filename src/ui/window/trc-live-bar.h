/* Follows the file of a document, and says so while that grows.
 *
 * Signals:
 *  - updated (TrcDocument, gboolean is_shown): there is a later state. Unless the workspace has
 *    taken it, it needs a new one.
 *  - failed (GError): the file can no longer be followed. */

#pragma once

#include "ui/window/trc-workspace.h"

#define TRC_TYPE_LIVE_BAR (trc_live_bar_get_type ())

G_DECLARE_FINAL_TYPE (TrcLiveBar, trc_live_bar, TRC, LIVE_BAR, AdwBin)

/* @workspace shows @document, or is NULL if that has no events yet. It does nothing for a document
 * without a follower. */
void trc_live_bar_follow (TrcLiveBar *self, TrcDocument *document, TrcWorkspace *workspace);
void trc_live_bar_stop (TrcLiveBar *self);
void trc_live_bar_show_end (TrcLiveBar *self);
