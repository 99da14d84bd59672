#include "model/rules/trc-cpu-usage.h"

#include <glib/gi18n.h>

static double
get_bin_length (const TrcCpuUsage *self)
{
  return ((double) trc_range_get_length (self->time) + 1) / TRC_N_USAGE_BINS;
}

static int
get_bin (const TrcCpuUsage *self, gint64 time_ns)
{
  return (int) CLAMP ((double) (time_ns - self->time.begin_ns) / get_bin_length (self), 0,
                      TRC_N_USAGE_BINS - 1);
}

void
trc_cpu_usage_add_switch (TrcCpuUsage *self, TrcEventId event, gint64 time_ns)
{
  self->events[get_bin (self, time_ns)] = event + 1;
}

void
trc_cpu_usage_add_busy (TrcCpuUsage *self, TrcRange busy)
{
  double from = (double) (busy.begin_ns - self->time.begin_ns);
  double until = (double) (busy.end_ns - self->time.begin_ns);
  double length = get_bin_length (self);

  for (int bin = get_bin (self, busy.begin_ns), last = get_bin (self, busy.end_ns); bin <= last;
       bin++)
    self->busy_ns[bin] += MAX (0, MIN (until, (bin + 1) * length) - MAX (from, bin * length));
}

void
trc_cpu_usage_finish (const TrcCpuUsage *self,
                      TrcCounterSet *counters,
                      const TrcStream *stream,
                      guint n_cpus)
{
  /* Scripts read the name, so it is not translated. */
  g_autofree char *name = stream->machine != 0
                              ? g_strdup_printf ("CPU usage of machine %u", stream->machine)
                              : g_strdup ("CPU usage");
  TrcCounterKey key = { stream->trace,
                        TRC_ID_NONE,
                        0,
                        "Scheduler",
                        name,
                        "%",
                        _ ("The share of all traced CPUs that ran a thread") };
  TrcEventId event = TRC_EVENT_NONE;

  for (int bin = 0; bin < TRC_N_USAGE_BINS; bin++)
    {
      double share = self->busy_ns[bin] / get_bin_length (self) / n_cpus;

      event = self->events[bin] != 0 ? self->events[bin] - 1 : event;
      if (event != TRC_EVENT_NONE)
        trc_counter_set_add (
            counters, key,
            (TrcCounterSample){ self->time.begin_ns + (gint64) (bin * get_bin_length (self)),
                                .real = 100 * MIN (share, 1), event, TRUE });
    }
}
