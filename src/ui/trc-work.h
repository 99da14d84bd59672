/* Work that grows with the trace, done on a worker for a widget. */

#pragma once

#include <gio/gio.h>

typedef struct
{
  const char *name; /* In Tracery's marks of its own work. */

  /* On a worker. It may touch only @data, which must hold references to all that it reads. */
  void (*run) (gpointer data, GCancellable *cancellable);

  /* On the main thread, unless the work was cancelled. */
  void (*finish) (gpointer owner, gpointer data);

  GDestroyNotify free;
} TrcWork;

/* Once, before any work is started. */
void trc_work_init (void);

/* Cancels the work in *@slot, if any, and starts this one. *@slot is NULL again once it has
 * finished. The owner must cancel the slot when it is disposed. */
void trc_work_start (const TrcWork *work, GCancellable **slot, gpointer owner, gpointer data);
void trc_work_cancel (GCancellable **slot);

/* Frees @data, unless it is NULL, on a worker. It may hold the last reference to a trace, and
 * giving back gigabytes takes long enough to be seen. */
void trc_work_release (gpointer data, GDestroyNotify free_func);

/* Like g_clear_pointer(), with the freeing on a worker. */
#define trc_work_clear(pointer, free_func) \
  trc_work_release (g_steal_pointer (pointer), (GDestroyNotify) (free_func))

/* Drops a reference on a worker. */
void trc_work_release_object (gpointer object);

/* For work on widgets, which only the main thread can do. Like g_idle_add(), but it is pending
 * until its source is removed. */
guint trc_work_add_steps (GSourceFunc step, gpointer data);

/* Likewise for g_timeout_add(). */
guint trc_work_add_delayed (guint delay_ms, GSourceFunc func, gpointer data);

/* Whether any work has been started and has not yet ended. */
gboolean trc_work_is_pending (void);

/* Between these the application does not quit, though its last window may close. */
void trc_work_hold_application (void);
void trc_work_release_application (void);
