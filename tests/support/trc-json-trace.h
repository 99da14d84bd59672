/* Chrome JSON traces, written with ' for " so that they stay readable in C. */

#pragma once

#include "support/trc-plain-events.h"

const char *trc_json_trace_save (const char *text);
TrcDocument *trc_json_trace_load (const char *text);

/* Compares the marks as trc_test_describe_marks() gives them, in nanoseconds; and the problems,
 * which must be none if @problem is "", and else hold it. */
void trc_json_trace_check (const char *text, const char *marks, const char *problem);
