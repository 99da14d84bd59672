/* Which process a row belongs to, and what rows and processes are called. */

#include "model/trc-builder-private.h"

/* Traces from one machine, such as the kernel's and a program's, share their processes. */
static const char *
get_host (const TrcTrace *trace)
{
  GVariant *host = trc_attributes_lookup (&trace->environment, "hostname");

  return host != NULL && g_variant_is_of_type (host, G_VARIANT_TYPE_STRING)
             ? g_variant_get_string (host, NULL)
             : NULL;
}

static guint
hash_process (gconstpointer data)
{
  return trc_hash_finish (trc_hash_mix (0, (guint64) ((const TrcProcess *) data)->pid));
}

static gboolean
processes_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcProcess *a = data_a, *b = data_b;

  if (a->pid != b->pid || a->of_loose_threads != b->of_loose_threads)
    return FALSE;

  return a->trace->outermost == b->trace->outermost ||
         (a->pid >= 0 && get_host (a->trace) != NULL &&
          g_strcmp0 (get_host (a->trace), get_host (b->trace)) == 0);
}

GHashTable *
trc_builder_processes_new (void)
{
  return g_hash_table_new (hash_process, processes_equal);
}

TrcProcess *
trc_builder_get_process (TrcBuilder *self,
                         const TrcTrace *trace,
                         gint64 pid,
                         gboolean of_loose_threads)
{
  TrcProcess *process = g_hash_table_lookup (
      self->processes,
      &(TrcProcess){ .trace = trace, .pid = pid, .of_loose_threads = of_loose_threads });

  if (process == NULL)
    {
      process = trc_process_new (trace, pid);
      process->of_loose_threads = of_loose_threads;
      g_hash_table_add (self->processes, process);
      g_ptr_array_add (self->model->processes, process);
    }

  return process;
}

static gboolean
threads_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcThread *a = data_a, *b = data_b;

  return a->trace->outermost == b->trace->outermost && a->tid == b->tid;
}

static void
free_thread (gpointer data)
{
  g_free (((TrcThread *) data)->name);
  g_free (((TrcThread *) data)->label);
  g_free (data);
}

TrcSet *
trc_builder_threads_new (void)
{
  return trc_set_new (free_thread);
}

TrcThread *
trc_builder_get_thread (TrcBuilder *self, const TrcTrace *trace, gint64 tid)
{
  TrcThread probe = { trace, tid, TRC_ID_NONE };
  guint32 hash = trc_hash_finish (trc_key_add ((guintptr) trace->outermost, (guint64) tid));
  TrcThread *thread = trc_set_lookup (self->threads, hash, threads_equal, &probe);

  if (thread == NULL)
    {
      thread = g_memdup2 (&probe, sizeof probe);
      trc_set_add (self->threads, hash, thread);
    }

  if (thread->described_by != trace)
    {
      const TrcTask *task = trc_tasks_lookup (trace->tasks, TRC_ID_NONE, tid);

      thread->described_by = trace;
      if (task != NULL && thread->pid == TRC_ID_NONE)
        thread->pid = task->owner_pid;
      if (task != NULL && thread->name == NULL)
        {
          thread->name = g_strdup (task->name);
          g_clear_pointer (&thread->label, g_free);
        }
    }

  return thread;
}

gint64
trc_builder_get_pid (TrcBuilder *self, const TrcTrack *track)
{
  if (track->pid != TRC_ID_NONE || track->tid == TRC_ID_NONE)
    return track->pid;

  return trc_builder_get_thread (self, track->trace, track->tid)->pid;
}

/* The outer trace knows best: a kernel cuts names short. */
static const TrcTask *
find_task (const TrcTrace *trace, gint64 pid, gint64 tid)
{
  const TrcTask *task = trc_tasks_lookup (trace->outermost->tasks, pid, tid);

  return task != NULL ? task : trc_tasks_lookup (trace->tasks, pid, tid);
}

void
trc_builder_note_thread (TrcBuilder *self, const TrcTag *tag, guint n_events)
{
  const TrcTrack *track = tag->track;
  TrcThread *thread = trc_builder_get_thread (self, track->trace, track->tid);

  if (track->pid != TRC_ID_NONE)
    thread->pid = track->pid;

  /* A converted trace has its threads' states as marks, without the switches. */
  if (thread->state == NULL && trc_model_get_kind (self->model, tag) == TRC_MARK_SCHEDULER)
    thread->state = tag->name->text;

  /* A thread often starts under its parent's name. The one that it does most under is taken. */
  if (track->name->length > 0 &&
      (n_events > thread->name_weight ||
       (n_events == thread->name_weight && g_strcmp0 (track->name->text, thread->name) < 0)))
    {
      g_free (thread->name);
      thread->name = g_strdup (track->name->text);
      thread->name_weight = n_events;
    }
}

/* The id tells namesakes apart, unless the name holds it already. */
static char *
make_thread_name (const char *name, gint64 tid, const char *suffix)
{
  g_autofree char *number = g_strdup_printf (" %" G_GINT64_FORMAT, tid);
  const char *found = strstr (name, number);
  gboolean is_needed =
      trc_id_is_number (tid) && (found == NULL || g_ascii_isalnum (found[strlen (number)]));

  return g_strchomp (g_strconcat (name, is_needed ? number : "", suffix, NULL));
}

static TrcRow *
add_thread_row (TrcBuilder *self, const TrcTrack *track, TrcRowType type, gboolean of_states)
{
  const TrcThread *thread = trc_builder_get_thread (self, track->trace, track->tid);
  gint64 pid = trc_builder_get_pid (self, track);
  const TrcTask *task = find_task (track->trace, pid, track->tid);
  const char *name = task != NULL && task->name != NULL ? task->name : thread->name;
  TrcProcess *process = trc_builder_get_process (self, track->trace, pid, pid == TRC_ID_NONE);
  TrcRow *row = trc_process_add_row (process, type);
  gboolean is_beside_states = !of_states && (thread->running_ns > 0 || thread->state != NULL);

  if (name == NULL)
    name = "Thread";

  row->name = make_thread_name (name, track->tid, is_beside_states ? " calls" : "");
  row->rank = task != NULL ? task->rank : 0;
  row->running_ns = thread->running_ns;
  row->of_states = of_states;
  row->is_below_states = is_beside_states;
  process->running_ns = trc_time_add (process->running_ns, of_states ? thread->running_ns : 0);
  return row;
}

TrcRow *
trc_builder_add_row (TrcBuilder *self, const TrcTag *tag, TrcRowType type, gboolean of_states)
{
  const TrcTrack *track = tag->track;
  TrcRow *row;

  if (track->tid != TRC_ID_NONE)
    row = add_thread_row (self, track, type, of_states);
  else
    {
      row = trc_process_add_row (trc_builder_get_process (self, track->trace, track->pid, FALSE),
                                 type);
      row->name = g_strdup (track->name->text);
    }

  row->track = track;
  return row;
}

static void
set_name (TrcProcess *process, const char *name)
{
  if (process != NULL && name != NULL && *name != '\0')
    {
      g_free (process->command_line);
      process->command_line = g_strdup (name);
    }
}

/* A process is called after its main thread, unless its trace or an event names it. One that is
 * named twice, as after an exec, keeps its last name. */
void
trc_builder_name_processes (TrcBuilder *self)
{
  g_autoptr (GArray) added = trc_builder_list_events (self, TRC_ROLE_PROCESS_NAME);
  GArray *events = self->model->namings;
  g_auto (TrcEvent) buffer = { 0 };

  if (self->earlier != NULL)
    g_array_append_vals (events, self->earlier->namings->data, self->earlier->namings->len);
  g_array_append_vals (events, added->data, added->len);

  for (guint i = 0; i < self->model->processes->len; i++)
    {
      TrcProcess *process = self->model->processes->pdata[i];
      const TrcThread *main_thread =
          process->pid >= 0 ? trc_builder_get_thread (self, process->trace, process->pid) : NULL;
      const TrcTask *task = find_task (process->trace, process->pid, TRC_ID_NONE);
      GVariant *stated = process->pid >= 0
                             ? trc_attributes_lookup (&process->trace->environment, "procname")
                             : NULL;

      if (stated != NULL && g_variant_is_of_type (stated, G_VARIANT_TYPE_STRING))
        set_name (process, g_variant_get_string (stated, NULL));
      set_name (process, main_thread != NULL ? main_thread->name : NULL);
      set_name (process, task != NULL ? task->name : NULL);
      process->rank = task != NULL ? task->rank : 0;
      process->is_named_by_thread = process->command_line != NULL;
    }

  for (guint i = 0; i < events->len; i++)
    {
      TrcEventId event = g_array_index (events, TrcEventId, i);
      const TrcTrack *track = trc_store_get_tag (self->store, event)->track;
      TrcProcess *process = g_hash_table_lookup (
          self->processes, &(TrcProcess){ .trace = track->trace, .pid = track->pid });

      if (process != NULL)
        {
          set_name (process, trc_model_read_message (self->model, event, &buffer));
          process->is_named_by_thread = FALSE;
        }
    }
}
