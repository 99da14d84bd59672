/* Finds the times in which a thread did not get back to sleep in its main loop. */

#pragma once

#include "analysis/frames/trc-history-private.h"

typedef struct
{
  TrcRange time;
  gint64 busy_ns; /* Less the short sleeps in between. */
} TrcFreeze;

/* Lists as TrcFreeze those in @time. A sleep of more than @rest_ns ends one. Returns NULL if the
 * trace does not show when the thread was idle. */
GArray *trc_list_freezes (TrcHistory *history, TrcRange time, gint64 rest_ns);
