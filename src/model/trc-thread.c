#include "model/trc-thread.h"

static const char *const state_names[TRC_N_THREAD_STATES] = {
  [TRC_THREAD_RUNNING] = TRC_STATE_NAME_RUNNING,
  [TRC_THREAD_RUNNABLE] = TRC_STATE_NAME_RUNNABLE,
  [TRC_THREAD_SLEEPING] = TRC_STATE_NAME_SLEEPING,
  [TRC_THREAD_BLOCKED] = TRC_STATE_NAME_BLOCKED,
};

TrcThread *
trc_thread_new (TrcProcess *process, gint64 tid, guint generation)
{
  TrcThread *self = g_new (TrcThread, 1);

  *self =
      (TrcThread){ process, tid, generation, .life = TRC_RANGE_ALL, .rows = g_ptr_array_new () };
  return self;
}

void
trc_thread_free (TrcThread *self)
{
  g_ptr_array_unref (self->rows);
  g_free (self->name);
  g_free (self);
}

const char *
trc_thread_state_get_name (TrcThreadState state)
{
  return state_names[state];
}

TrcThreadState
trc_thread_state_from_name (const char *name)
{
  for (TrcThreadState state = TRC_THREAD_RUNNING; state < TRC_N_THREAD_STATES; state++)
    if (g_str_equal (name, state_names[state]))
      return state;

  return TRC_THREAD_UNKNOWN;
}
