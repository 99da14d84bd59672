/* What rows and a filter mean for frames. Frames are always found and judged on the whole trace; a
 * selection only chooses among their sources and among the slow ones.
 *
 * The frames may be of an earlier state of a growing trace than the selection is. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "analysis/trc-selection.h"

/* The mark of the main cause; or, where that has none, the frame mark. */
TrcMarkId trc_slow_frame_get_culprit (const TrcFrameSource *source, const TrcSlowFrame *frame);

/* FALSE if the row of @source is left out, or if the filter leaves out its whole process. */
gboolean trc_selection_has_frame_source (const TrcSelection *self, const TrcFrameSource *source);

/* Asks the rows and the filter about the slow frame at @position. A test of the filter holds of it
 * if it holds of its frame mark or of its main cause. This may read the file. */
gboolean trc_selection_matches_slow_frame (const TrcSelection *self,
                                           const TrcFrameSource *source,
                                           guint position);
