/* Causes in words, the same in the window and on the command line. */

#pragma once

#include "analysis/frames/trc-frames.h"

/* The name of its mark for scripts, in any locale. */
char *trc_cause_dup_name (const TrcCause *self, const TrcModel *model);

/* Likewise "running", "runnable" or "blocked"; or NULL. */
const char *trc_cause_get_state_word (const TrcCause *self);

/* The name of its function, or NULL. */
const char *trc_lead_get_name (const TrcLead *self);

/* The message of its mark, or "". */
char *trc_cause_dup_message (const TrcCause *self, const TrcModel *model);

/* The process that was waited for, or NULL. */
const TrcProcess *trc_cause_get_peer (const TrcCause *self, const TrcModel *model);

/* Its function or else its mark, for where there is little room. */
char *trc_cause_dup_label (const TrcCause *self, const TrcModel *model);

/* "Running in count_chars (text.c:212)", or its mark with the process if that is another. */
char *trc_cause_dup_heading (const TrcCause *self, const TrcModel *model, gboolean with_source);

/* The same, with its source and what it waited for. */
char *trc_cause_dup_title (const TrcCause *self, const TrcModel *model);

/* Lists what there is to say besides the heading and the time, a line each. If it stands for a
 * total over many frames, the times and counts of its own frame are left out. */
GStrv trc_cause_list_notes (const TrcCause *self, const TrcModel *model, gboolean is_of_total);

/* "100 ms, usually 200 µs". */
char *trc_cause_describe_time (const TrcCause *self);

/* "Frame 348 took 496 ms: running in count_chars (text.c:212) for 490 ms, usually 500 µs". */
char *trc_slow_frame_describe (const TrcSlowFrame *self, const TrcFrameSource *source);

/* "text.c:212", or NULL. */
char *trc_call_site_dup_source (const TrcCallSite *self);

/* The thread's name, or else its id. It is "" if there is no thread. */
char *trc_holder_dup_name (const TrcHolder *self);
