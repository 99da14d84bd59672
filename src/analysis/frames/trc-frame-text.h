/* Frames in words, the same in the window and on the command line. */

#pragma once

#include "analysis/frames/trc-cause-text.h"

/* "16.7 ms (60 Hz)". */
char *trc_frame_source_describe_budget (const TrcFrameSource *self);

/* Where the budget comes from, as a sentence without a full stop. */
const char *trc_frame_source_describe_budget_origin (const TrcFrameSource *self);

/* What its producer holds against a frame, in a few words; or NULL. */
char *trc_frame_source_describe_report (const TrcFrameSource *self, guint index);

/* The verdict on a frame, as a sentence without a full stop. */
char *trc_frame_source_describe_frame (const TrcFrameSource *self, guint index);

/* Why a stretch of time may have been a stall, as a sentence without a full stop. */
const char *trc_doubt_describe (const TrcDoubt *self);
