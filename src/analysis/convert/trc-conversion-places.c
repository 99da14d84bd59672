/* Gives each process of a model a pid of its own in the output, and names processes and threads. */

#include <glib/gi18n.h>

#include "analysis/convert/trc-conversion-private.h"

/* Above any pid of Linux. */
#define FIRST_SPARE_PID 5000000

static gint64
get_pid (const TrcPlaces *self, const TrcProcess *process)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (self->pids, process));
}

static gboolean
fits (gint64 pid)
{
  return pid >= G_MININT32 && pid <= G_MAXINT32;
}

static void
choose_pids (TrcPlaces *self)
{
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  const GPtrArray *processes = self->model->processes;
  int spare = FIRST_SPARE_PID;

  for (guint i = 0; i < processes->len; i++)
    {
      const TrcProcess *process = processes->pdata[i];

      if (fits (process->pid) && g_hash_table_add (taken, GINT_TO_POINTER (process->pid)))
        g_hash_table_insert (self->pids, (gpointer) process, GINT_TO_POINTER (process->pid));
    }

  for (guint i = 0; i < processes->len; i++)
    {
      const TrcProcess *process = processes->pdata[i];

      if (g_hash_table_contains (self->pids, process))
        continue;

      while (!g_hash_table_add (taken, GINT_TO_POINTER (spare)))
        spare++;
      g_hash_table_insert (self->pids, (gpointer) process, GINT_TO_POINTER (spare));
      /* Translators: what a conversion changed. A colon and a count follow. */
      trc_file_sink_omit (self->sink, N_ ("Processes that were given another id"),
                          process->pid >= 0 && self->sink->format->add_mark != NULL);
    }
}

static void
add_process (const TrcPlaces *self, const TrcProcess *process)
{
  gint64 pid = get_pid (self, process);
  g_autofree char *name =
      process->command_line != NULL || pid != process->pid ? trc_process_dup_name (process) : NULL;

  self->sink->format->add_task (self->sink, NULL,
                                &(TrcTask){ pid, TRC_ID_NONE, name, process->rank, TRC_ID_NONE });
}

/* A thread's row is called after it, with its id and perhaps a word behind that. */
static void
add_thread (const TrcPlaces *self, const TrcRow *row, const TrcSinkRow *place)
{
  g_autofree char *name = g_strdup (row->name);
  g_autofree char *id = g_strdup_printf (" %" G_GINT64_FORMAT, place->tid);

  if (row->is_below_states && strrchr (name, ' ') != NULL)
    *strrchr (name, ' ') = '\0';
  if (g_str_has_suffix (name, id))
    name[strlen (name) - strlen (id)] = '\0';

  self->sink->format->add_task (self->sink, NULL,
                                &(TrcTask){ place->pid, place->tid, name, row->rank, TRC_ID_NONE });
}

static void
describe_row (TrcPlaces *self, const TrcRow *row)
{
  TrcSinkCounter *place = &self->rows[row->index];
  const TrcCounter *counter = row->counter;
  gboolean is_thread = row->track != NULL && trc_id_is_number (row->track->tid) && !row->of_states;

  place->row = (TrcSinkRow){ row->index, get_pid (self, row->process),
                             is_thread ? row->track->tid : TRC_ID_NONE, row->name, row->is_async };
  if (counter == NULL)
    return;

  place->category = counter->category;
  place->unit = counter->unit;
  place->description = counter->description;
  for (guint i = 0; i < counter->length && !place->has_reals; i++)
    place->has_reals = trc_counter_get_sample (counter, i)->is_real;
}

static void
pass_on_task (const TrcPlaces *self, GHashTable *seen, const TrcTrace *trace, TrcTask ids)
{
  const TrcTask *task = trc_tasks_lookup (trace->tasks, ids.pid, ids.tid);

  if (task != NULL && g_hash_table_add (seen, (gpointer) task))
    self->sink->format->add_task (self->sink, trace, task);
}

/* The tags include those of derived marks, so every thread that has a row is among them. */
static void
pass_on_tasks (const TrcPlaces *self)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  const GPtrArray *tags = self->model->marks.store->tags;

  for (guint i = 0; i < tags->len; i++)
    {
      const TrcTrack *track = ((const TrcTag *) tags->pdata[i])->track;
      const TrcRow *row = self->model->rows_by_tag[i];
      TrcTask thread = { row != NULL ? row->process->pid : track->pid, track->tid };

      pass_on_task (self, seen, track->trace, (TrcTask){ TRC_ID_NONE, track->tid });
      pass_on_task (self, seen, track->trace, thread);
      pass_on_task (self, seen, track->trace->outermost, thread);
    }

  for (guint i = 0; i < self->model->processes->len; i++)
    {
      const TrcProcess *process = self->model->processes->pdata[i];

      pass_on_task (self, seen, process->trace, (TrcTask){ TRC_ID_NONE, process->pid });
      pass_on_task (self, seen, process->trace, (TrcTask){ process->pid, TRC_ID_NONE });
      pass_on_task (self, seen, process->trace->outermost, (TrcTask){ process->pid, TRC_ID_NONE });
    }
}

static int
compare_processes (gconstpointer data_a, gconstpointer data_b)
{
  const TrcProcess *a = *(TrcProcess *const *) data_a, *b = *(TrcProcess *const *) data_b;

  return (a->pid > b->pid) - (a->pid < b->pid);
}

void
trc_places_init (TrcPlaces *self, const TrcModel *model, TrcFileSink *sink)
{
  gboolean has_marks = sink->format->add_mark != NULL;

  *self = (TrcPlaces){ model, sink, g_hash_table_new (NULL, NULL),
                       g_new0 (TrcSinkCounter, model->rows->len + 1), g_ptr_array_new () };
  g_ptr_array_extend (self->by_pid, model->processes, NULL, NULL);
  g_ptr_array_sort (self->by_pid, compare_processes);
  choose_pids (self);

  if (!has_marks)
    pass_on_tasks (self);
  for (guint i = 0; i < model->processes->len && has_marks; i++)
    add_process (self, model->processes->pdata[i]);

  for (guint i = 0; i < model->rows->len; i++)
    {
      describe_row (self, model->rows->pdata[i]);
      if (has_marks && self->rows[i].row.tid != TRC_ID_NONE)
        add_thread (self, model->rows->pdata[i], &self->rows[i].row);
    }
}

void
trc_places_clear (TrcPlaces *self)
{
  g_clear_pointer (&self->pids, g_hash_table_unref);
  g_clear_pointer (&self->by_pid, g_ptr_array_unref);
  g_free (self->rows);
}

gint64
trc_places_find_pid (const TrcPlaces *self, const TrcTrack *track)
{
  TrcProcess *const *processes = (TrcProcess **) self->by_pid->pdata;
  guint low = 0, high = self->by_pid->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (processes[middle]->pid < track->pid)
        low = middle + 1;
      else
        high = middle;
    }

  for (; low < self->by_pid->len && processes[low]->pid == track->pid; low++)
    if (processes[low]->trace->outermost == track->trace->outermost)
      return get_pid (self, processes[low]);

  return fits (track->pid) ? track->pid : -1;
}
