/* The names of Linux's system calls, for traces that have only their numbers. */

#pragma once

#include "ir/trc-trace.h"

/* Goes by the entry "machine" in the environment of the trace. Returns NULL if that or the call is
 * not known. */
const char *trc_find_system_call (const TrcStream *stream, gint64 number);
