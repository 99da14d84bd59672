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

/* The most that any of its rows is used. */
static TrcRowUse
get_use (const TrcPlaces *self, const TrcProcess *process)
{
  TrcRowUse use = self->sink->omits_private ? TRC_ROW_UNUSED : TRC_ROW_CHOSEN;

  for (guint i = 0; i < process->rows->len && use != TRC_ROW_CHOSEN; i++)
    use = MAX (use, self->choice->rows[((const TrcRow *) process->rows->pdata[i])->index]);

  return use;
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
                          process->pid >= 0 && self->sink->format->add_mark != NULL &&
                              get_use (self, process) != TRC_ROW_UNUSED);
    }
}

/* Returns NULL if a reader would give it the same stand-in for a name. */
static char *
dup_process_name (const TrcPlaces *self, const TrcProcess *process)
{
  char *name;

  if (process->command_line == NULL)
    return get_pid (self, process) != process->pid && self->sink->format->add_mark != NULL
               ? trc_process_dup_name (process)
               : NULL;
  if (!self->sink->omits_private)
    return trc_process_dup_name (process);

  name = trc_dup_shareable_process_name (process->command_line, !process->is_named_by_thread);
  trc_file_sink_withhold (self->sink, N_ ("Paths, arguments and labels of processes"),
                          g_strcmp0 (name, process->command_line) != 0);
  return name;
}

/* A thread's row is called after it, with its id and perhaps a word behind that. */
static char *
dup_thread_name (const TrcRow *row)
{
  char *name = g_strdup (row->name);
  g_autofree char *id = g_strdup_printf (" %" G_GINT64_FORMAT, row->track->tid);

  if (row->is_below_states && strrchr (name, ' ') != NULL)
    *strrchr (name, ' ') = '\0';
  if (g_str_has_suffix (name, id))
    name[strlen (name) - strlen (id)] = '\0';

  return name;
}

/* A main thread may be called by the whole command of its process. */
static char *
dup_shareable_thread_name (const TrcRow *row, const char *name)
{
  char *program = g_strcmp0 (name, row->process->command_line) == 0
                      ? trc_dup_shareable_process_name (name, FALSE)
                      : NULL;

  return program != NULL ? program : trc_dup_shareable_thread_name (name);
}

static void
add_thread (TrcPlaces *self, const TrcRow *row)
{
  const TrcSinkFormat *format = self->sink->format;
  TrcSinkRow *place = &self->rows[row->index].row;
  g_autofree char *whole = dup_thread_name (row);
  g_autofree char *name =
      self->sink->omits_private ? dup_shareable_thread_name (row, whole) : g_strdup (whole);
  TrcTask task = { place->pid, row->track->tid, name, row->rank, TRC_ID_NONE };

  if (!g_str_equal (name, whole))
    {
      g_autofree char *row_name = g_strconcat (name, row->name + strlen (whole), NULL);

      place->name = g_string_chunk_insert (self->names, row_name);
      trc_file_sink_withhold (self->sink, N_ ("Paths, arguments and labels of processes"), 1);
    }

  if (format->add_mark != NULL)
    {
      if (trc_id_is_number (task.tid))
        format->add_task (self->sink, NULL, &task);
      return;
    }

  /* Tasks are those of the first machine. */
  if (row->process->machine != 0)
    return;

  /* A kernel's events know a thread by its tid alone, which a sandbox's tid must not claim. */
  task.pid = row->process->pid;
  format->add_task (self->sink, row->track->trace, &task);
  if (task.pid != TRC_ID_NONE && trc_id_is_number (task.tid) &&
      ((row->thread != NULL && row->thread->states != NULL) || row->track->pid == TRC_ID_NONE))
    format->add_task (self->sink, row->track->trace,
                      &(TrcTask){ TRC_ID_NONE, task.tid, name, row->rank, task.pid });
}

/* Traces of one machine share a process, and each of them is told of it. */
static void
add_process (TrcPlaces *self, const TrcProcess *process)
{
  gboolean has_marks = self->sink->format->add_mark != NULL;
  g_autoptr (GHashTable) traces = g_hash_table_new (NULL, NULL);
  g_autofree char *name = dup_process_name (self, process);
  TrcTask task = { has_marks ? get_pid (self, process) : process->pid, TRC_ID_NONE, name,
                   process->rank, TRC_ID_NONE };

  if (has_marks)
    self->sink->format->add_task (self->sink, NULL, &task);

  for (guint i = 0; i < process->rows->len && !has_marks; i++)
    {
      const TrcTrack *track = ((const TrcRow *) process->rows->pdata[i])->track;
      const TrcTrace *trace = (track != NULL ? track->trace : process->trace)->outermost;

      if (g_hash_table_add (traces, (gpointer) trace))
        self->sink->format->add_task (self->sink, trace, &task);
    }
}

/* Names the tasks as the model does, and only those that may be named. */
static void
add_tasks (TrcPlaces *self)
{
  for (guint i = 0; i < self->model->processes->len; i++)
    {
      const TrcProcess *process = self->model->processes->pdata[i];

      if (get_use (self, process) == TRC_ROW_CHOSEN)
        add_process (self, process);
      else
        trc_file_sink_withhold (self->sink, N_ ("Names of other processes"),
                                process->command_line != NULL);
    }

  for (guint i = 0; i < self->model->rows->len; i++)
    {
      const TrcRow *row = self->model->rows->pdata[i];

      if (row->track != NULL && row->track->tid != TRC_ID_NONE &&
          (!self->sink->omits_private || self->choice->rows[i] == TRC_ROW_CHOSEN))
        add_thread (self, row);
    }
}

static void
describe_row (TrcPlaces *self, const TrcRow *row)
{
  TrcSinkCounter *place = &self->rows[row->index];
  const TrcCounter *counter = row->counter;
  gboolean is_thread =
      row->track != NULL && trc_id_is_number (row->track->tid) && row->kind != TRC_ROW_KIND_STATES;
  gboolean is_of_states =
      row->track != NULL && row->kind == TRC_ROW_KIND_STATES && trc_id_is_number (row->track->tid);

  place->row = (TrcSinkRow){ row->index,
                             get_pid (self, row->process),
                             is_thread ? row->track->tid : TRC_ID_NONE,
                             row->name,
                             row->is_async,
                             is_of_states ? row->track->tid : TRC_ID_NONE };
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
  const TrcTask *outer = trc_tasks_lookup (trace->outermost->tasks, ids.pid, ids.tid);

  /* The outer trace knows best: a kernel cuts names short. */
  if (task != NULL && g_hash_table_add (seen, (gpointer) task))
    self->sink->format->add_task (self->sink, trace, outer != NULL ? outer : task);
}

/* The signatures include those of derived marks, so every thread that has a row is among them. */
static void
pass_on_tasks (const TrcPlaces *self)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  const GPtrArray *signatures = self->model->marks.store->signatures;

  for (guint i = 0; i < signatures->len; i++)
    {
      const TrcTrack *track = ((const TrcSignature *) signatures->pdata[i])->track;
      const TrcRow *row = self->model->rows_by_signature[i];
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
trc_places_init (TrcPlaces *self, const TrcModel *model, const TrcChoice *choice, TrcFileSink *sink)
{
  *self = (TrcPlaces){ model,
                       choice,
                       sink,
                       g_hash_table_new (NULL, NULL),
                       g_new0 (TrcSinkCounter, model->rows->len + 1),
                       g_ptr_array_new (),
                       g_string_chunk_new (256) };
  g_ptr_array_extend (self->by_pid, model->processes, NULL, NULL);
  g_ptr_array_sort (self->by_pid, compare_processes);
  choose_pids (self);

  for (guint i = 0; i < model->rows->len; i++)
    describe_row (self, model->rows->pdata[i]);

  if (sink->format->add_mark == NULL && !sink->omits_private && !sink->settles_events)
    pass_on_tasks (self);
  else
    add_tasks (self);
}

void
trc_places_clear (TrcPlaces *self)
{
  g_clear_pointer (&self->pids, g_hash_table_unref);
  g_clear_pointer (&self->by_pid, g_ptr_array_unref);
  g_clear_pointer (&self->names, g_string_chunk_free);
  g_free (self->rows);
}

gint64
trc_places_find_pid (const TrcPlaces *self, const TrcTrack *track)
{
  TrcProcess *const *processes = (TrcProcess **) self->by_pid->pdata;
  guint low = TRC_COUNT_WHILE (i, self->by_pid->len, processes[i]->pid < track->pid);

  for (; low < self->by_pid->len && processes[low]->pid == track->pid; low++)
    if (processes[low]->trace->outermost == track->trace->outermost)
      return get_pid (self, processes[low]);

  return fits (track->pid) ? track->pid : -1;
}
