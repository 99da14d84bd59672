/* Follows the waits of a thread to whoever ended them. docs/waits.md gives the rule. */

#pragma once

#include "model/trc-model.h"

/* Why the path goes no further down than a step. */
typedef enum
{
  TRC_PATH_END_BUSY, /* Its thread ran, or waited for a CPU. */
  TRC_PATH_END_TIMER,
  TRC_PATH_END_INTERRUPT,
  TRC_PATH_END_UNKNOWN, /* Its state is not known, or else who ended its sleep. */
} TrcPathEnd;

/* A time that went to one state of one thread. */
typedef struct
{
  TrcRange time;
  const TrcThread *thread;
  const char *source; /* The name of the timer or interrupt, or NULL. */
  TrcMarkId mark;     /* Of the state. TRC_MARK_NONE if that is unknown. */
  TrcEventId wait;    /* A recording's wait, or TRC_EVENT_NONE. */
  guint depth;        /* How many waits lead to it. */
  TrcThreadState state : 8;
  TrcPathEnd end : 8;
  guint is_guess : 1;     /* One of the wakers that lead to it is only likely. */
  guint is_end_guess : 1; /* Its own timer or interrupt is. */
} TrcPathStep;

static inline gboolean
trc_path_step_has_guess (const TrcPathStep *self)
{
  return self->is_guess || self->is_end_guess;
}

/* Appends to @steps the TrcPathStep that cover @range exactly once, in order. None is empty. The
 * cost grows with the states that lie on the path. Returns FALSE if cancelled. */
gboolean trc_path_walk (const TrcModel *model,
                        const TrcThread *thread,
                        TrcRange range,
                        GArray *steps,
                        GCancellable *cancellable);
