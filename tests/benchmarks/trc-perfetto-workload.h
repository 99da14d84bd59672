/* Made-up traces with the mix of events, and the bytes for each, that real recordings have. Each
 * function appends about @n_events, and gives the same bytes in every run. */

#pragma once

#include "support/trc-protobuf.h"

/* Track events: a sequence for each thread, with interning, annotations, flows and async tracks. */
void trc_write_chromium_trace (GString *trace, guint n_events, guint n_threads);

/* ftrace bundles of eight CPUs, with compact scheduling and atrace marks. */
void trc_write_android_trace (GString *trace, guint n_events, guint n_threads);

static inline guint
trc_pick (GRand *random, guint count)
{
  return (guint) g_rand_int_range (random, 0, (gint32) count);
}

/* A few names and threads make most of a trace, so low numbers are the likeliest. */
static inline guint
trc_pick_skewed (GRand *random, guint count)
{
  return trc_pick (random, 1 + trc_pick (random, 1 + trc_pick (random, count)));
}

static inline gboolean
trc_happens (GRand *random, guint percent)
{
  return trc_pick (random, 100) < percent;
}
