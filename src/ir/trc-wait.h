/* A wait is a stack sample of the unit TRC_UNIT_BLOCKED: a time in which a thread slept or was
 * blocked. Its event is a span, and a long wait comes in parts that follow each other. */

#pragma once

#include "ir/trc-store.h"

typedef struct
{
  char syscall[64]; /* Valid UTF-8, such as "futex". Empty if it is not known. */
  gboolean is_idle; /* The trace knows it to be a main loop's own wait for events. */

  /* The thread that it waited for, or TRC_ID_NONE twice. */
  gint64 holder_pid;
  gint64 holder_tid;
  gboolean holder_is_guess;
} TrcWait;

/* Both decode the members `syscall`, `is_idle`, `holder_pid`, `holder_tid` and `holder_is_guess` of
 * the payload. A holder's tid of 0 stands for none. */
TrcWait trc_event_get_wait (const TrcEvent *self);
TrcWait trc_store_read_wait (const TrcStore *self, TrcEventId id);
