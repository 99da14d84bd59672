/* Samples a thread by stopping it. A stop that meets a system call can make that fail with EINTR or
 * return early, so this is never a default. All calls must come from one thread. */

#pragma once

#include "recorder/sampler/trc-observation-private.h"

#define TRC_PTRACE_PERIOD_NS (5 * TRC_NS_PER_MS)

/* Asks the thread to stop. */
gboolean trc_ptrace_interrupt (GPid tid);

/* Returns FALSE if the thread has not stopped yet; call it again then. Otherwise the thread runs
 * on, and @snapshot is set unless it has ended. The recorder's own child is never reaped. */
gboolean trc_ptrace_collect (GPid tid, gboolean is_child, TrcSnapshot **snapshot);
