/* Between cycles and nanoseconds, exactly: ns = cycles × 10^9 × scale / frequency. */

#include "formats/ltt/trc-ltt-private.h"

__extension__ typedef unsigned __int128 Uint128;

TrcClockClass *
trc_ltt_new_clock_class (const TrcLttSource *self)
{
  return trc_clock_class_new ("cycles", NULL, MAX (self->frequency / self->scale, 1), 0, 0);
}

gint64
trc_ltt_cycles_to_time (const TrcLttSource *self, guint64 cycles)
{
  Uint128 time_ns = (Uint128) cycles * TRC_NS_PER_S * self->scale / self->frequency;

  return time_ns <= TRC_TIME_LIMIT ? (gint64) time_ns : TRC_TIME_NONE;
}

/* Rounds down, so the result is never past a cycle count that has this time. */
guint64
trc_ltt_time_to_cycles (const TrcLttSource *self, gint64 time_ns)
{
  return (guint64) ((Uint128) time_ns * self->frequency / ((Uint128) TRC_NS_PER_S * self->scale));
}
