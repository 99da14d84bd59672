/* What a filter means for frames. They are always found and judged on the whole trace; a filter
 * only chooses among the slow ones. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "analysis/trc-listing.h"

/* The mark of the main cause; or, where that has none, the frame mark. */
TrcMarkId trc_slow_frame_get_culprit (const TrcFrameSource *source, const TrcSlowFrame *frame);

/* trc_list_slow_frames(), of those that the listing's matches keep. A test holds of a slow frame if
 * it holds of its frame mark or of its main cause. */
GArray *trc_list_matching_slow_frames (const TrcFrameSource *source,
                                       TrcListing listing,
                                       GCancellable *cancellable);

/* FALSE if the filter of @matches leaves out the whole process of @source. */
gboolean trc_matches_has_frame_source (const TrcMatches *matches, const TrcFrameSource *source);
