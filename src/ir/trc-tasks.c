#include "ir/trc-tasks.h"

#include "base/trc-hash.h"

static guint
hash_task (gconstpointer data)
{
  const TrcTask *task = data;

  return (guint) (trc_hash_mix (trc_hash_mix (0, (guint64) task->pid), (guint64) task->tid) >> 32);
}

static gboolean
tasks_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcTask *a = data_a, *b = data_b;

  return a->pid == b->pid && a->tid == b->tid;
}

static void
free_task (gpointer data)
{
  g_free (((TrcTask *) data)->name);
  g_free (data);
}

TrcTasks *
trc_tasks_new (void)
{
  return (TrcTasks *) g_hash_table_new_full (hash_task, tasks_equal, free_task, NULL);
}

void
trc_tasks_free (TrcTasks *self)
{
  g_hash_table_unref ((GHashTable *) self);
}

const TrcTask *
trc_tasks_lookup (const TrcTasks *self, gint64 pid, gint64 tid)
{
  return g_hash_table_lookup ((GHashTable *) self, &(TrcTask){ pid, tid });
}

TrcTask *
trc_tasks_ensure (TrcTasks *self, gint64 pid, gint64 tid)
{
  TrcTask probe = { pid, tid, .owner_pid = TRC_ID_NONE };
  TrcTask *task = g_hash_table_lookup ((GHashTable *) self, &probe);

  if (task == NULL)
    {
      task = g_memdup2 (&probe, sizeof probe);
      g_hash_table_add ((GHashTable *) self, task);
    }

  return task;
}

void
trc_task_set_name (TrcTask *self, const char *name, gsize length)
{
  if (length == 0)
    return;

  g_free (self->name);
  self->name = g_utf8_make_valid (name, (gssize) length);
}
