/* Counts the marks of some stacks of lanes, on one thread. */

#pragma once

#include "analysis/statistics/trc-serial-names.h"
#include "analysis/statistics/trc-statistics.h"
#include "model/trc-pyramid.h"

static inline gboolean
trc_lane_entry_is_top (const TrcLaneEntry *self)
{
  return self->row->lanes[self->depth].top == self->depth;
}

/* @lanes are indexes of the model's lanes, and hold whole stacks. The lines of @result are left
 * unfinished and in no order, and its array does not free them. @serial_names may be NULL. */
void trc_tally_lanes (const TrcModel *model,
                      const TrcSelection *selection,
                      const TrcStatisticsOptions *options,
                      const TrcSerialNames *serial_names,
                      TrcRun lanes,
                      TrcStatistics *result,
                      TrcProgress *progress,
                      GCancellable *cancellable);
