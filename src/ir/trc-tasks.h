/* What a trace says about its processes and threads, apart from their events. */

#pragma once

#include <glib.h>

/* A pid or tid that the trace does not give. */
#define TRC_ID_NONE G_MININT64

/* Ids below this stand for ones that the trace gives as text. */
#define TRC_LEAST_NUMERIC_ID (G_MININT64 / 2)

static inline gboolean
trc_id_is_number (gint64 id)
{
  return id >= TRC_LEAST_NUMERIC_ID;
}

/* A process has no tid. A thread has no pid where tids are unique on the machine, as a kernel's
 * are; its events then have none either. */
typedef struct
{
  gint64 pid;
  gint64 tid;
  char *name;            /* Valid UTF-8, or NULL. */
  gint64 rank;           /* The lower comes first. */
  gint64 owner_pid;      /* Of a thread without a pid: its process, or TRC_ID_NONE. */
  gboolean is_sandboxed; /* Its tid is not the one that the kernel knows it by. */
} TrcTask;

/* A source fills it while it reads, from one thread at a time. */
typedef struct _TrcTasks TrcTasks;

TrcTasks *trc_tasks_new (void);
void trc_tasks_free (TrcTasks *self);

/* Finds a task, or adds it. */
TrcTask *trc_tasks_ensure (TrcTasks *self, gint64 pid, gint64 tid);

/* Returns NULL if nothing was said of it. */
const TrcTask *trc_tasks_lookup (const TrcTasks *self, gint64 pid, gint64 tid);

/* @name is not terminated and may be any bytes. An empty one changes nothing. */
void trc_task_set_name (TrcTask *self, const char *name, gsize length);
