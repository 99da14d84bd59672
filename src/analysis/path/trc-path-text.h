/* A path in words, the same in the window and on the command line. */

#pragma once

#include "analysis/path/trc-path.h"

/* For scripts, in any locale: "running", "runnable", "sleeping", "blocked" or "unknown". */
const char *trc_path_get_state_word (TrcThreadState state);

/* Likewise "timer", "interrupt" or "unknown"; or NULL. */
const char *trc_path_get_end_word (TrcPathEnd end);

/* "RenderThread 2348". */
char *trc_path_dup_thread_name (const TrcThread *thread);

/* "Sleeping until a timer", without the name of the function. */
char *trc_path_function_describe_state (const TrcPathFunction *self);

/* "12.0 ms running, 3.10 ms waiting for a CPU". */
char *trc_path_thread_describe_states (const TrcPathThread *self);

/* "41%" of all of @self. */
char *trc_path_format_share (const TrcPath *self, gint64 time_ns);
