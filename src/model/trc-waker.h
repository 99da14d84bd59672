/* Who ended a thread's wait. A wait for a CPU begins at its wake-up event, so this is found on
 * demand and nothing is stored for it. */

#pragma once

#include "model/trc-model.h"

typedef enum
{
  TRC_WAKER_UNKNOWN, /* Events were lost, a CPU was not recorded, or the trace does not say. */
  TRC_WAKER_NOBODY,  /* The thread was preempted, so it never slept. */
  TRC_WAKER_THREAD,
  TRC_WAKER_PARENT, /* The thread that created it. */
  TRC_WAKER_TIMER,
  TRC_WAKER_INTERRUPT,
} TrcWakerKind;

typedef struct
{
  TrcWakerKind kind;
  const TrcThread *thread; /* Of TRC_WAKER_THREAD and TRC_WAKER_PARENT; else NULL. */
  gboolean is_guess;       /* The trace only makes it likely. */

  /* The thread that a timer or an interrupt came upon, or NULL. It did not cause the wake-up. */
  const TrcThread *interrupted;
  const char *name; /* Of the timer or interrupt, or NULL. It lasts as long as the model. */
  TrcMarkId mark;   /* The interrupt's, or TRC_MARK_NONE. */

  gint64 time_ns;   /* When the sleep ended. */
  TrcEventId event; /* The wake-up, a recording's wait, or TRC_EVENT_NONE. */
  gint32 cpu;       /* On which the waker ran, or TRC_CPU_NONE. */
} TrcWaker;

/* For a @state on a thread's row of states: who ended it if it is a sleep or a block, and who began
 * it if it is a wait for a CPU or a run. It takes O(log n) and decodes an event or two into
 * @buffer. Any thread may call it. */
TrcWaker trc_model_find_waker (const TrcModel *self, const TrcMark *state, TrcEvent *buffer);

/* For scripts, which cannot see a guess: the id of a thread that is known to be the waker, or
 * TRC_ID_NONE. @state may be any mark, but only a wait for a CPU has one. */
gint64 trc_model_find_waker_tid (const TrcModel *self, const TrcMark *state, TrcEvent *buffer);
