#include "analysis/trc-thread-times.h"
#include "libtracery/tracery-private.h"

/**
 * TraceryThread:
 *
 * A thread. Two may have the same tid.
 */
struct _TraceryThread
{
  GObject parent_instance;
  TrcDocument *document;
  TrcThreadTimes times;
};

static void
tracery_thread_clear (TraceryThread *self)
{
  g_clear_object (&self->document);
}

G_DEFINE_FINAL_TYPE (TraceryThread, tracery_thread, G_TYPE_OBJECT)
TRC_DEFINE_WRAPPER (TraceryThread, tracery_thread)

GObject *
trc_wrap_thread (GObject *owner, guint32 handle)
{
  TraceryThread *self = g_object_new (TRACERY_TYPE_THREAD, NULL);
  const TrcModel *model = trc_document_get_model (TRC_DOCUMENT (owner));

  self->document = TRC_DOCUMENT (g_object_ref (owner));
  self->times = trc_measure_thread (model, model->threads->pdata[handle], TRC_SELECT_ALL);
  return G_OBJECT (self);
}

/**
 * tracery_thread_get_name:
 * @self: a thread
 *
 * Returns: (nullable): its name, if the trace gives one
 */
const char *
tracery_thread_get_name (TraceryThread *self)
{
  g_return_val_if_fail (TRACERY_IS_THREAD (self), NULL);

  return self->times.thread->name;
}

/**
 * tracery_thread_get_pid:
 * @self: a thread
 *
 * Returns: the id of its process, or -1 if the trace gives no number
 */
gint64
tracery_thread_get_pid (TraceryThread *self)
{
  g_return_val_if_fail (TRACERY_IS_THREAD (self), -1);

  return trc_export_id (self->times.thread->process->pid);
}

/**
 * tracery_thread_get_tid:
 * @self: a thread
 *
 * Returns: its id, or -1 if the trace gives no number
 */
gint64
tracery_thread_get_tid (TraceryThread *self)
{
  g_return_val_if_fail (TRACERY_IS_THREAD (self), -1);

  return trc_export_id (self->times.thread->tid);
}

/**
 * tracery_thread_get_running_time:
 * @self: a thread
 *
 * Returns: how long it ran, or -1 if the trace has no states for it
 */
gint64
tracery_thread_get_running_time (TraceryThread *self)
{
  g_return_val_if_fail (TRACERY_IS_THREAD (self), -1);

  return MAX (self->times.times_ns[TRC_THREAD_RUNNING], -1);
}

/**
 * tracery_thread_get_runnable_time:
 * @self: a thread
 *
 * Returns: how long it waited for a CPU, or -1 if the trace has no states for it
 */
gint64
tracery_thread_get_runnable_time (TraceryThread *self)
{
  g_return_val_if_fail (TRACERY_IS_THREAD (self), -1);

  return MAX (self->times.times_ns[TRC_THREAD_RUNNABLE], -1);
}

/**
 * tracery_thread_get_sleeping_time:
 * @self: a thread
 *
 * Returns: how long it slept, or -1 if the trace has no states for it
 */
gint64
tracery_thread_get_sleeping_time (TraceryThread *self)
{
  g_return_val_if_fail (TRACERY_IS_THREAD (self), -1);

  return MAX (self->times.times_ns[TRC_THREAD_SLEEPING], -1);
}

/**
 * tracery_thread_get_blocked_time:
 * @self: a thread
 *
 * Returns: how long it was blocked, or -1 if the trace has no states for it
 */
gint64
tracery_thread_get_blocked_time (TraceryThread *self)
{
  g_return_val_if_fail (TRACERY_IS_THREAD (self), -1);

  return MAX (self->times.times_ns[TRC_THREAD_BLOCKED], -1);
}
