/* Threads, and the states that a scheduler puts them in. */

#pragma once

#include "model/trc-row.h"

/* Where the state is unknown, a thread's row of states has a gap. */
typedef enum
{
  TRC_THREAD_UNKNOWN,
  TRC_THREAD_RUNNING,
  TRC_THREAD_RUNNABLE,
  TRC_THREAD_SLEEPING,
  TRC_THREAD_BLOCKED,
} TrcThreadState;

#define TRC_N_THREAD_STATES (TRC_THREAD_BLOCKED + 1)

/* A thread is not its tid: ids are used again, and repeat between sandboxes and machines. */
struct _TrcThread
{
  TrcProcess *process;
  gint64 tid;
  guint generation; /* How many threads of its machine had this tid before it. */
  char *name;       /* May be NULL. */

  /* From its creation to its exit. An end that the trace does not show is that of TRC_RANGE_ALL. */
  TrcRange life;

  gint64 running_ns;
  GPtrArray *rows;      /* TrcRow, in the order of the model. There is at least one. */
  const TrcRow *states; /* One of those, or NULL if the scheduler was not traced. */
};

TrcThread *trc_thread_new (TrcProcess *process, gint64 tid, guint generation);
void trc_thread_free (TrcThread *self);

/* The name of the marks of a known state. Scripts and written traces hold it, so it never changes
 * and is not translated. */
const char *trc_thread_state_get_name (TrcThreadState state);
TrcThreadState trc_thread_state_from_name (const char *name);
