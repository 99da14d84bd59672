#include "ir/trc-clock-class.h"

__extension__ typedef __int128 Int128;

static void
finalize (gpointer data)
{
  TrcClockClass *self = data;

  g_free (self->name);
  g_free (self->origin);
  trc_attributes_clear (&self->attributes);
}

TrcClockClass *
trc_clock_class_new (const char *name,
                     const char *origin,
                     guint64 frequency_hz,
                     gint64 offset_s,
                     guint64 offset_cycles)
{
  TrcClockClass *self;

  g_return_val_if_fail (frequency_hz > 0, NULL);

  self = g_atomic_rc_box_new0 (TrcClockClass);
  self->name = g_strdup (name);
  self->origin = g_strdup (origin);
  self->frequency_hz = frequency_hz;
  self->offset_s = offset_s;
  self->offset_cycles = offset_cycles;
  return self;
}

TrcClockClass *
trc_clock_class_ref (TrcClockClass *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
trc_clock_class_unref (TrcClockClass *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

TrcClockSnapshot
trc_clock_class_take_snapshot (const TrcClockClass *self, guint64 cycles)
{
  Int128 time_ns = (Int128) self->offset_cycles + cycles;

  if (self->frequency_hz != TRC_NS_PER_S)
    time_ns = time_ns * TRC_NS_PER_S / self->frequency_hz;
  time_ns += (Int128) self->offset_s * TRC_NS_PER_S;

  return (TrcClockSnapshot){ cycles,
                             ABS (time_ns) <= TRC_TIME_LIMIT ? (gint64) time_ns : TRC_TIME_NONE };
}
