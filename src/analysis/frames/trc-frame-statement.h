/* The verdicts that an excerpt's frames had in the whole trace. A frame is judged by a budget that
 * the whole trace gives and by the frames around it, so an excerpt could not work them out again.
 *
 * They are the entry TRC_FRAME_STATEMENT_KEY of its environment, with a line for each source:
 *
 *   FRAMES SPAN WORK BEGIN BUDGET IS_ASSUMED N_SLOW (INDEX FLAGS LEAD LENGTH)... NAME
 *
 * The first four tell the source from its namesakes: how many frames it has, the time from the
 * first mark to the last, the sum of their lengths, and when the first begins. A slow frame begins
 * LEAD before its mark. Times are nanoseconds. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "ir/trc-file-sink.h"

typedef gboolean (*TrcMarkTest) (TrcMarkId mark, gconstpointer user_data);

/* Appends the line for the frames of @self whose marks pass @is_kept, if there are any. */
void trc_frame_source_append_statement (const TrcFrameSource *self,
                                        TrcMarkTest is_kept,
                                        gconstpointer user_data,
                                        GString *statement);

/* Whether the trace of @signature states verdicts on marks of its name. */
gboolean trc_has_stated_frames (const TrcSignature *signature);

/* Sets the budget and the stated frames of @self, if its trace has a line for it. */
void trc_frame_source_read_statement (TrcFrameSource *self);
