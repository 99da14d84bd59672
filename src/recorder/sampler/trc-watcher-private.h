/* Follows a process and its descendants: finds their threads, takes what perf or the timer has
 * sampled, and looks into the threads that are blocked. It does nothing slow, so that rings do not
 * overflow. */

#pragma once

#include "recorder/sampler/trc-perf-private.h"
#include "recorder/sampler/trc-timer-private.h"

/* Where the stacks of running threads come from. At most one is set, and must outlast the watcher.
 */
typedef struct
{
  TrcPerf *perf;
  TrcTimer *timer;
  gboolean uses_ptrace;
} TrcSampleSource;

typedef struct _TrcWatcher TrcWatcher;

/* @is_child says whether the caller will reap @pid. */
TrcWatcher *
trc_watcher_new (GPid pid, gboolean is_child, TrcSampleSource source, TrcObservationQueue *output);
void trc_watcher_free (TrcWatcher *self);

/* Looks once, and returns for how many nanoseconds to pause. Always call it from the same thread.
 */
gint64 trc_watcher_look (TrcWatcher *self);

/* Ends all states and waits. Returns how many samples were lost. */
guint64 trc_watcher_finish (TrcWatcher *self);
