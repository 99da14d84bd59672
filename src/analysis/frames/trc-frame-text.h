/* Frames and their causes in words, the same in the window and on the command line. */

#pragma once

#include "analysis/frames/trc-frames.h"

/* A cause's name for scripts, in any locale. */
char *trc_cause_dup_name (const TrcCause *self, const TrcModel *model);

/* Its name for people, with the process if that is another. */
char *trc_cause_dup_title (const TrcCause *self, const TrcModel *model);

/* The message of its mark, or "". */
char *trc_cause_dup_message (const TrcCause *self, const TrcModel *model);

/* The process that was waited for, or NULL. */
const TrcProcess *trc_cause_get_peer (const TrcCause *self, const TrcModel *model);

/* "100 ms, usually 200 µs". */
char *trc_cause_describe_time (const TrcCause *self);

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
