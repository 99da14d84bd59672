/* Moving the selection among frames and their causes. A frame is selected when its frame mark is.
 */

#pragma once

#include "ui/trc-session.h"

/* Returns the source of the selected frame, or NULL if no frame is selected. */
const TrcFrameSource *trc_session_get_frame (TrcSession *self, guint *index);

/* Also makes @source the one that is looked at. */
void trc_session_select_frame (TrcSession *self, const TrcFrameSource *source, guint index);

/* The same, and zooms to the frame, or to its stall, and the neighbours. */
void trc_session_show_frame (TrcSession *self, const TrcFrameSource *source, guint index);

/* These go to the worst frame of a stall, skip what the filter leaves out, and go round at the
 * ends. With nothing selected, the next passes over an ordinary start-up. */
void trc_session_show_next_slow_frame (TrcSession *self);
void trc_session_show_previous_slow_frame (TrcSession *self);

/* Selects the mark of @cause, which must have one, and brings it into sight. */
void trc_session_show_cause (TrcSession *self, const TrcCause *cause);
