/* The clocks of a trace. Snapshots tie them to each other, and so to the main clock. All are
 * collected before any time is converted, so a snapshot may come after its clock's first use. */

#pragma once

#include "base/trc-time.h"
#include "formats/kit/trc-wire.h"

enum
{
  TRC_CLOCK_REALTIME = 1,
  TRC_CLOCK_MONOTONIC = 3,
  TRC_CLOCK_MONOTONIC_COARSE = 4,
  TRC_CLOCK_MONOTONIC_RAW = 5,
  TRC_CLOCK_BOOTTIME = 6,
  TRC_CLOCK_FTRACE = 63, /* Not in files: it stands for the kernel's other trace clocks. */
};

typedef struct _TrcPerfettoClocks TrcPerfettoClocks;
typedef struct _TrcPerfettoClock TrcPerfettoClock;

TrcPerfettoClocks *trc_perfetto_clocks_new (void);
void trc_perfetto_clocks_free (TrcPerfettoClocks *self);

/* Finds a clock, or adds it. The result holds until the next snapshot on @sequence. */
TrcPerfettoClock *trc_perfetto_clocks_get (TrcPerfettoClocks *self, guint32 sequence, guint32 id);

void trc_perfetto_clocks_add_snapshot (TrcPerfettoClocks *self, guint32 sequence, TrcWire snapshot);

/* Adds a snapshot of the ftrace clock. */
void trc_perfetto_clocks_tie_ftrace (TrcPerfettoClocks *self, guint64 ftrace_ns, guint64 boot_ns);

/* Returns the reading that a packet's timestamp stands for. Call it in file order. */
guint64 trc_perfetto_clock_advance (TrcPerfettoClock *self, guint64 timestamp);
gboolean trc_perfetto_clock_is_incremental (const TrcPerfettoClock *self);

/* Says that an event is timed by it. Returns a number that stands for it, and is never 0. */
guint32 trc_perfetto_clock_use (TrcPerfettoClock *self);

/* Returns NULL for 0. */
const TrcPerfettoClock *trc_perfetto_clocks_get_by_number (const TrcPerfettoClocks *self,
                                                           guint32 number);

/* Call it after the last snapshot. Returns whether the clocks in use are all tied together; those
 * that are not keep their own readings. */
gboolean trc_perfetto_clocks_resolve (TrcPerfettoClocks *self);

/* Returns TRC_TIME_NONE if the clock was never defined, or the time is impossible. */
gint64 trc_perfetto_clock_convert (const TrcPerfettoClock *self, guint64 reading);

/* Readings of a clock that all convert by the same sum, to valid times. */
typedef struct
{
  const TrcPerfettoClock *clock;
  guint64 first_reading;
  guint64 n_readings;
  guint64 unit_ns;
  gint64 first_time_ns;
} TrcPerfettoStretch;

/* The stretch around @reading, which must convert to a time. It may be empty. */
TrcPerfettoStretch trc_perfetto_clock_get_stretch (const TrcPerfettoClock *self, guint64 reading);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcPerfettoClocks, trc_perfetto_clocks_free)
