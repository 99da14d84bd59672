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

static inline gboolean
trc_row_holds_requests (const TrcRow *self)
{
  return self->type == TRC_ROW_EVENTS && self->length > 0 &&
         (trc_lane_get_mark (&self->lanes[0], 0) & TRC_MARK_DERIVED) != 0;
}

/* @lanes are indexes of the model's lanes, and hold whole stacks; requests are in none of those.
 * The lines of @result are left unfinished and in no order, and its array does not free them.
 * @serial_names may be NULL. */
void trc_tally_lanes (const TrcModel *model,
                      const TrcSelection *selection,
                      const TrcStatisticsOptions *options,
                      const TrcSerialNames *serial_names,
                      TrcRun lanes,
                      TrcStatistics *result,
                      TrcProgress *progress,
                      GCancellable *cancellable);
