/* Finds whom a cause waited for: the thread at the end of its critical path, or those that held its
 * CPU. */

#pragma once

#include "analysis/frames/trc-time-split-private.h"

/* Follows those of @waits, which are TrcPhase, that have @function in their stack, and takes them
 * out. If @function is NULL it follows all. */
TrcHolder trc_take_holder (const TrcFrames *analysis, GArray *waits, const char *function);

/* Fills in who held the CPU during @queued, which are TrcPhase. */
void trc_cause_find_rivals (TrcCause *self, const TrcModel *model, const GArray *queued);
