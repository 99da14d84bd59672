/* What one thread did over time, from its states, its waits and its stack samples. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "model/trc-pyramid.h"

/* Sorts the samples of a model by thread. Returns NULL if it has none, or if cancelled. */
GHashTable *trc_index_samples (const TrcModel *model, GCancellable *cancellable);

/* A time in which a thread was in one state. */
typedef struct
{
  TrcRange time;
  TrcThreadState state;
  gboolean is_idle; /* It slept in its main loop. */

  /* Where it slept, or NULL. A sleep that was too short to be seen takes after the one before. */
  const TrcStackSample *wait;
  gboolean was_seen;

  const TrcThread *thread; /* NULL if there are only samples of it. */
} TrcPhase;

typedef void (*TrcPhaseFunc) (const TrcPhase *phase, gpointer user_data);

/* It remembers what it has worked out, so it is for one worker. */
typedef struct
{
  const TrcModel *model;
  const TrcThread *thread;   /* May be NULL. */
  const TrcLane *states;     /* May be NULL. */
  const GArray *runs;        /* TrcStackSample, by time; or NULL. */
  const GArray *waits;       /* Likewise. */
  const GArray *outside;     /* Likewise: a script engine's samples outside any script. */
  gboolean is_whole_process; /* The samples name no thread. */

  GHashTable *drawing_loops; /* For each call that runs a main loop, its samples in frames. */
  GHashTable *wait_kinds;

  /* Whether it is ever seen to sleep in a main loop. If not, this is where it usually sleeps before
   * a frame, or NULL. */
  gboolean has_main_loop;
  const TrcCallSite *pacing_wait;
} TrcHistory;

TrcHistory *trc_history_new_for_thread (const TrcFrames *analysis, const TrcThread *thread);

/* Only for a trace with waits. Its recorder saw every thread, so one without states is a row of
 * marks that was given an id in a conversion. */
static inline gboolean
trc_thread_is_made_up (const TrcThread *self)
{
  return self->states == NULL;
}

/* For the thread that draws the frames of @source. */
TrcHistory *trc_history_new_for_source (const TrcFrameSource *source);
void trc_history_free (TrcHistory *self);

/* Calls @func for each part of @time, in order. */
void trc_history_sweep (TrcHistory *self, TrcRange time, TrcPhaseFunc func, gpointer user_data);

/* The positions among the runs of the samples in @time, in O(log n). */
TrcRun trc_history_find_runs (const TrcHistory *self, TrcRange time);

/* The share of @time that samples show it running. */
double trc_history_measure_samples (const TrcHistory *self, TrcRange time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcHistory, trc_history_free)
