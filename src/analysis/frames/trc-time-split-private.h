/* Splits some stretches of a thread's time by state, and then by stack. */

#pragma once

#include "analysis/frames/trc-history-private.h"
#include "analysis/frames/trc-stack-tally-private.h"

typedef struct
{
  TrcStateTimes times; /* Without the time that it was idle. */
  TrcStackTally *running;
  TrcStackTally *blocked;
  GArray *waits;  /* TrcPhase: those behind @blocked, in the order of adding. */
  GArray *queued; /* Likewise, those in which it waited for a CPU. */

  TrcRange awake; /* From when it first ran to when it last did. */
} TrcTimeSplit;

TrcTimeSplit *trc_time_split_new (void);
void trc_time_split_free (TrcTimeSplit *self);

/* Reset it, add the stretches, and finish it before it is read. */
void trc_time_split_reset (TrcTimeSplit *self);
void trc_time_split_add (TrcTimeSplit *self, TrcHistory *history, TrcRange time);
void trc_time_split_finish (TrcTimeSplit *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcTimeSplit, trc_time_split_free)
