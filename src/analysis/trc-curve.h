/* Curves over the whole of a trace, for its overview. */

#pragma once

#include "analysis/frames/trc-frames.h"

#define TRC_CURVE_LENGTH TRC_ACTIVITY_LENGTH

/* A level for each equal part of @time. Only their proportions mean anything. */
typedef struct
{
  TrcRange time;
  double levels[TRC_CURVE_LENGTH];
} TrcCurve;

/* How long threads were busy, by the first that the trace has of: the time in which they ran, their
 * samples, the time in marks that are no waits, and the number of events. */
void trc_curve_measure_busy_time (TrcCurve *self, const TrcModel *model, GCancellable *cancellable);

/* The time lost to the stalls, or runs of slow frames, that touch each part. A stall counts in full
 * in each, so that a freeze is as high as it is long. */
void trc_curve_measure_lost_time (TrcCurve *self,
                                  const TrcFrameSource *source,
                                  GCancellable *cancellable);
