/* What a trace shows, besides its marks, of what the thread of some frames was doing. */

#pragma once

#include "analysis/frames/trc-frames.h"

/* The evidence that the trace has, the best first. Any of it may be missing. */
typedef struct
{
  const TrcFrameSource *source;
  const TrcRow *states;  /* Of the thread. */
  const TrcCounter *cpu; /* Of the process, in percent of a core. */
  const TrcLane *stacks; /* The stack samples of the process. */
  double stack_period_ns;
  GPtrArray *cores;    /* TrcCounter: the load of each core of the machine. */
  GPtrArray *requests; /* TrcRow: async spans that last until the frame that they ask for. */
} TrcActivity;

/* @thread draws the frames, and may be NULL. */
TrcActivity trc_activity_new (const TrcFrameSource *source, const TrcThread *thread);
void trc_activity_clear (TrcActivity *self);

/* The share of @time in which the thread did not sleep, or NaN if its states are not known. */
double trc_activity_measure_thread (const TrcActivity *self, TrcRange time);

/* The cores that the process kept busy on average, or NaN if that is not known. */
double trc_activity_measure_process (const TrcActivity *self, TrcRange time);

/* The same for the machine's busiest core, whichever process ran there. */
double trc_activity_measure_machine (const TrcActivity *self, TrcRange time);

/* When the oldest request that is still waiting at @time_ns was made, or TRC_TIME_NONE. */
gint64 trc_activity_find_request (const TrcActivity *self, gint64 time_ns);
