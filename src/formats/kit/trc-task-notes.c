#include "formats/kit/trc-task-notes.h"

#include "base/trc-hash.h"
#include "base/trc-set.h"

struct _TrcTaskNotes
{
  TrcSet *by_ids;
  GPtrArray *in_order;
};

TrcTaskNotes *
trc_task_notes_new (void)
{
  return g_memdup2 (&(TrcTaskNotes){ trc_set_new (NULL), g_ptr_array_new_with_free_func (g_free) },
                    sizeof (TrcTaskNotes));
}

void
trc_task_notes_free (TrcTaskNotes *self)
{
  trc_set_free (self->by_ids);
  g_ptr_array_unref (self->in_order);
  g_free (self);
}

static inline gboolean
notes_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcTaskNote *a = data_a, *b = data_b;

  return a->pid == b->pid && a->tid == b->tid;
}

TrcTaskNote *
trc_task_notes_ensure (TrcTaskNotes *self, gint64 pid, gint64 tid)
{
  TrcTaskNote blank = { pid, tid, { NULL, NULL }, TRC_ID_NONE, TRC_ID_NONE, TRC_ID_NONE };
  guint32 hash = trc_hash_finish (trc_key_add ((guint64) pid, (guint64) tid));
  TrcTaskNote *note = trc_set_lookup (self->by_ids, hash, notes_equal, &blank);

  if (G_UNLIKELY (note == NULL))
    {
      note = g_memdup2 (&blank, sizeof blank);
      trc_set_add (self->by_ids, hash, note);
      g_ptr_array_add (self->in_order, note);
    }

  return note;
}

static void
apply_note (gpointer data, gpointer tasks)
{
  const TrcTaskNote *note = data;
  TrcTask *task = trc_tasks_ensure (tasks, note->pid, note->tid);
  const TrcTask *sibling = note->sibling_tid != TRC_ID_NONE
                               ? trc_tasks_lookup (tasks, TRC_ID_NONE, note->sibling_tid)
                               : NULL;

  trc_task_set_name (task, note->name.begin, trc_chars_length (note->name));
  if (note->owner_pid != TRC_ID_NONE)
    task->owner_pid = note->owner_pid;
  if (task->owner_pid == TRC_ID_NONE && sibling != NULL)
    task->owner_pid = sibling->owner_pid;
  if (task->owner_pid == TRC_ID_NONE)
    task->owner_pid = note->likely_pid;
}

/* A thread whose id is that of a process is its main thread, whether or not it says so. */
static void
find_main_thread (gpointer data, gpointer tasks)
{
  const TrcTaskNote *note = data;
  gint64 pid = trc_tasks_lookup (tasks, note->pid, note->tid)->owner_pid;
  TrcTask *task = pid != TRC_ID_NONE ? trc_tasks_ensure (tasks, TRC_ID_NONE, pid) : NULL;

  if (task != NULL && task->owner_pid == TRC_ID_NONE)
    task->owner_pid = pid;
}

void
trc_task_notes_apply (const GPtrArray *pieces, TrcTasks *tasks)
{
  for (guint i = 0; i < pieces->len; i++)
    g_ptr_array_foreach (((TrcTaskNotes *) pieces->pdata[i])->in_order, apply_note, tasks);
  for (guint i = 0; i < pieces->len; i++)
    g_ptr_array_foreach (((TrcTaskNotes *) pieces->pdata[i])->in_order, find_main_thread, tasks);
}
