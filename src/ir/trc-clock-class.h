/* How the cycles of a clock become nanoseconds. */

#pragma once

#include "base/trc-time.h"
#include "ir/trc-attributes.h"

/* Frozen with the first stream class that uses it. */
typedef struct
{
  char *name;
  char *origin; /* Clocks with equal origins are comparable. NULL if unknown. */
  guint64 frequency_hz;
  gint64 offset_s;
  guint64 offset_cycles;
  TrcAttributes attributes;
} TrcClockClass;

typedef struct
{
  guint64 cycles;
  gint64 time_ns; /* From the origin, or TRC_TIME_NONE. */
} TrcClockSnapshot;

TrcClockClass *trc_clock_class_new (const char *name,
                                    const char *origin,
                                    guint64 frequency_hz,
                                    gint64 offset_s,
                                    guint64 offset_cycles);
TrcClockClass *trc_clock_class_ref (TrcClockClass *self);
void trc_clock_class_unref (TrcClockClass *self);

/* The time is exact, rounded down, and TRC_TIME_NONE if it lies beyond TRC_TIME_LIMIT. */
TrcClockSnapshot trc_clock_class_take_snapshot (const TrcClockClass *self, guint64 cycles);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcClockClass, trc_clock_class_unref)
