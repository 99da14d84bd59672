#pragma once

#include "ir/trc-source.h"

/* The text that Linux's tracer writes, as the kernel, trace-cmd, atrace and systrace hand it on. */
extern const TrcFormat trc_ftrace_format;
