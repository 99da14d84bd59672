/* Finds the thread that a function waited for, and what that did meanwhile. */

#pragma once

#include "analysis/frames/trc-time-split-private.h"

/* Looks at those of @waits, which are TrcPhase, that have @function in their stack. */
TrcHolder trc_find_holder (const TrcFrames *analysis, const GArray *waits, const char *function);
