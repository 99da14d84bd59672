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

/* Finds the wait of @thread at @time_ns, or else how long there is none. */
TrcRecordedSleep trc_find_recorded_sleep (const TrcModel *model,
                                          const TrcThread *thread,
                                          gint64 time_ns,
                                          TrcEvent *buffer);

/* Finds the last wait in a @state on a thread's row of states. */
TrcRecordedSleep
trc_find_last_recorded_sleep (const TrcModel *model, TrcMarkId state, TrcEvent *buffer);
