/* A scheduler that acts at random, writes what it does as ftrace's text, and knows the truth. */

#pragma once

#include <stdio.h>

#include "model/trc-waker.h"

/* The tid of its first thread. The others follow. */
#define TRC_SIMULATOR_FIRST_TID 100

typedef struct
{
  guint32 seed;
  guint n_cpus;
  guint n_threads; /* At most. There is one for each CPU at first, and they create the others. */
  guint64 n_events;
  gboolean has_flags;  /* The events say whether they happened in an interrupt. */
  gboolean has_losses; /* Now and then, one CPU loses its events. */
  gboolean hides_cpu;  /* The last CPU is not recorded. */
  gboolean keeps_truth;
  gboolean is_hectic; /* Things happen ten times as fast. */
} TrcSimulation;

/* It lasts until the next of its thread begins. Before a thread is born, its state is unknown. */
typedef struct
{
  gint64 begin_ns;
  TrcThreadState state;
  TrcWakerKind ended_by; /* Unknown if it is no wait, or never ended. */
  guint waker;           /* The index of the thread, if it was one. */
} TrcTrueState;

/* Returns for each thread a GArray of TrcTrueState. @time is set to when all CPUs were traced. */
GPtrArray *trc_simulate (const TrcSimulation *simulation, FILE *out, TrcRange *time);

/* Writes a trace in which @n_threads fall asleep. A timer wakes the last, and each then wakes the
 * one before it. */
void trc_simulate_chain (guint n_threads, FILE *out);
