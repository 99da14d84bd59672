/* The frame analysis of a session, which it runs on a worker, and the source that is looked at.
 *
 * It emits "changed" when either is another. Pointers to sources last until then. */

#pragma once

#include "analysis/frames/trc-frames.h"

#define TRC_TYPE_FRAME_FOCUS (trc_frame_focus_get_type ())

G_DECLARE_FINAL_TYPE (TrcFrameFocus, trc_frame_focus, TRC, FRAME_FOCUS, GObject)

/* It analyses nothing until it is refreshed. */
TrcFrameFocus *trc_frame_focus_new (TrcModel *model);

/* Analyses a state of the trace. Until that is done, any frames are of the earlier model. */
void trc_frame_focus_refresh (TrcFrameFocus *self, TrcModel *model);

/* During "changed": whether these are the same frames as before, with more of them. */
gboolean trc_frame_focus_is_refreshing (TrcFrameFocus *self);

/* NULL until the first analysis has ended. */
const TrcFrames *trc_frame_focus_get_frames (TrcFrameFocus *self);

/* NULL if there are no frames. */
const TrcFrameSource *trc_frame_focus_get_source (TrcFrameFocus *self);
void trc_frame_focus_set_source (TrcFrameFocus *self, const TrcFrameSource *source);

/* Names to offer as the frame mark if there are no frames, else NULL. */
const GPtrArray *trc_frame_focus_get_hints (TrcFrameFocus *self);

TrcFrameOptions trc_frame_focus_get_options (TrcFrameFocus *self);

/* Each analyses again. NULL and 0 leave the choice to the analysis. */
void trc_frame_focus_choose_mark (TrcFrameFocus *self, const char *mark);
void trc_frame_focus_choose_budget (TrcFrameFocus *self, gint64 budget_ns);
