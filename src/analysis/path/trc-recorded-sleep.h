/* Tells apart the waits within a recording's sleeps. One state may hold several, and a long wait
 * comes in parts, of which only the last may know its holder. */

#pragma once

#include "model/trc-waker.h"

/* What is known from some time on. */
typedef struct
{
  gint64 end_ns;
  TrcEventId wait; /* Its first part, or TRC_EVENT_NONE if no wait was seen. */
  TrcWaker waker;
} TrcRecordedSleep;

/* Finds the wait of @thread at @time_ns, or else how long there is none. It decodes the profile if
 * nobody has. */
TrcRecordedSleep trc_find_recorded_sleep (const TrcModel *model,
                                          const TrcThread *thread,
                                          gint64 time_ns,
                                          TrcEvent *buffer,
                                          GCancellable *cancellable);

/* Returns NULL if it has none. */
const TrcCallSite *
trc_find_wait_stack (const TrcStackSamples *samples, const TrcStore *store, TrcEventId wait);
