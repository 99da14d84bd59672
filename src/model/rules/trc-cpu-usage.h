/* How busy all the CPUs of a machine were. It is kept as averages: at each moment a CPU is either
 * busy or not, which would draw as a solid block. */

#pragma once

#include "model/derive/trc-counter-set.h"

#define TRC_N_USAGE_BINS 500

/* Starts zeroed, but for its time. */
typedef struct
{
  TrcRange time;
  double busy_ns[TRC_N_USAGE_BINS];
  TrcEventId events[TRC_N_USAGE_BINS]; /* A switch in each bin, plus one. */
} TrcCpuUsage;

void trc_cpu_usage_add_switch (TrcCpuUsage *self, TrcEventId event, gint64 time_ns);
void trc_cpu_usage_add_busy (TrcCpuUsage *self, TrcRange busy);

/* Adds it to @counters, as a counter of the machine of @stream. */
void trc_cpu_usage_finish (const TrcCpuUsage *self,
                           TrcCounterSet *counters,
                           const TrcStream *stream,
                           guint n_cpus);
