/* A profiler's samples explain the marks of another trace of the same run, if the two share their
 * processes and threads. */

#pragma once

#include "ir/trc-source.h"

/* For a source whose pids are the kernel's. It may learn later that its clock @is_monotonic. */
void trc_trace_offer_samples (TrcTrace *self, gboolean is_monotonic);
gboolean trc_trace_offers_samples (const TrcTrace *self);

/* Makes each trace that offers its samples a part of one on the monotonic clock that has the same
 * process, and no samples of it. Call it before anything is derived from @store. */
void trc_join_same_runs (const TrcStore *store, const TrcRoleTable *roles, TrcProblems *problems);
