/* The critical path that a session shows, if any. It is worked out on a worker, and stays until it
 * is cleared or replaced, whatever is selected meanwhile.
 *
 * It emits "changed" when that begins and ends, and when the path is cleared or brought back into
 * the inspector. */

#pragma once

#include "analysis/path/trc-path.h"
#include "ui/trc-session.h"

#define TRC_TYPE_PATH_FOCUS (trc_path_focus_get_type ())

G_DECLARE_FINAL_TYPE (TrcPathFocus, trc_path_focus, TRC, PATH_FOCUS, GObject)

/* It belongs to the session. */
TrcPathFocus *trc_session_get_path_focus (TrcSession *self);

/* Whether the selection is a frame, a mark or a range of a thread whose states are known. */
gboolean trc_session_can_show_path (TrcSession *self);

/* Shows the path of the selection, or returns FALSE if it has none. */
gboolean trc_path_focus_show (TrcPathFocus *self);

/* Returns FALSE if there was nothing to clear. */
gboolean trc_path_focus_clear (TrcPathFocus *self);

/* What the path is of, such as "Frame 3"; or NULL if none is shown. It may be text from a trace. */
const char *trc_path_focus_get_title (TrcPathFocus *self);

/* Returns NULL until it has been worked out. Its model may be an earlier state of the session's. */
const TrcPath *trc_path_focus_get_path (TrcPathFocus *self);

/* The thread that the path begins at. It is NULL if there is no path, or if that is empty since no
 * thread was found for a frame. */
const TrcThread *trc_path_focus_get_thread (TrcPathFocus *self);

/* Whether the inspector is to show the path: nothing has been selected since, but through it. */
gboolean trc_path_focus_is_inspected (TrcPathFocus *self);
void trc_path_focus_inspect (TrcPathFocus *self);

/* Selects the mark of @place and scrolls to it. The inspector keeps the path if @keeps_inspector.
 */
void trc_path_focus_reveal (TrcPathFocus *self, TrcPathPlace place, gboolean keeps_inspector);
