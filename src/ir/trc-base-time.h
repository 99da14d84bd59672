/* A trace's base time is the Unix time, in nanoseconds, at which its clock reads zero. Traces that
 * have one are put on the clock of the first of them when they are read together. */

#pragma once

#include "ir/trc-source.h"

/* The origin of a clock class that counts from then. */
#define TRC_UNIX_EPOCH "unix-epoch"

/* For sources whose files state it. */
void trc_trace_set_base_time (TrcTrace *self, gint64 base_ns);

/* It is 0 for a clock that counts from the Unix epoch, and TRC_TIME_NONE if it is not known. */
gint64 trc_trace_get_base_time (const TrcTrace *self);

/* That of the first of @sources that has one, or TRC_TIME_NONE. */
gint64 trc_find_base_time (TrcSource *const *sources, guint n_sources);

/* Moves @source, which has just been read into the segments from @first_segment on, onto the clock
 * that @sources share. */
void trc_move_to_shared_clock (TrcSource *source,
                               const GPtrArray *sources,
                               const GPtrArray *segments,
                               guint first_segment);
