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

  if (a->pid != b->pid || a->machine != b->machine || a->of_loose_threads != b->of_loose_threads)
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

static TrcProcess *
get_process (TrcBuilder *self, TrcProcess probe)
{
  TrcProcess *process = g_hash_table_lookup (self->processes, &probe);

  if (process == NULL)
    {
      process = trc_process_new (probe.trace, probe.pid);
      process->machine = probe.machine;
      process->of_loose_threads = probe.of_loose_threads;
      g_hash_table_add (self->processes, process);
      g_ptr_array_add (self->model->processes, process);
    }

  return process;
}

TrcProcess *
trc_builder_get_process (TrcBuilder *self, const TrcTrace *trace, gint64 pid)
{
  return get_process (self, (TrcProcess){ trace, 0, pid });
}

void
trc_builder_note_thread (TrcBuilder *self, const TrcSignature *signature, guint n_events)
{
  const TrcTrack *track = signature->track;
  TrcThreadInfo *thread = trc_thread_table_resolve (self->thread_table, signature);

  thread->has_states |= trc_model_get_kind (self->model, signature) == TRC_MARK_SCHEDULER;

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
add_thread_row (TrcBuilder *self, const TrcSignature *signature, TrcRowType type, TrcRowKind kind)
{
  const TrcTrack *track = signature->track;
  const TrcThreadInfo *info = trc_thread_table_resolve (self->thread_table, signature);
  const TrcTask *task = trc_find_task (track->trace, info->key.machine, info->pid, track->tid);
  const char *name = task != NULL && task->name != NULL ? task->name : info->name;
  TrcProcess *process = get_process (
      self, (TrcProcess){ track->trace, info->key.machine, info->pid, info->pid == TRC_ID_NONE });
  TrcRow *row = trc_process_add_row (process, type);

  row->thread = trc_builder_get_thread (self, process, info);
  row->is_below_states = kind != TRC_ROW_KIND_STATES && info->has_states;
  row->name = make_thread_name (name != NULL ? name : "Thread", track->tid,
                                row->is_below_states ? " calls" : "");
  row->rank = task != NULL ? task->rank : 0;
  row->running_ns = info->running_ns;
  if (kind == TRC_ROW_KIND_STATES)
    process->running_ns = trc_time_add (process->running_ns, info->running_ns);

  /* Traces may disagree, and the choice must not depend on the order of their signatures. */
  if (name != NULL && g_strcmp0 (name, row->thread->name) > 0)
    {
      g_free (row->thread->name);
      row->thread->name = g_strdup (name);
    }

  return row;
}

TrcRow *
trc_builder_add_row (TrcBuilder *self,
                     const TrcSignature *signature,
                     TrcRowType type,
                     TrcRowKind kind)
{
  const TrcTrack *track = signature->track;
  TrcRow *row;

  if (track->tid != TRC_ID_NONE)
    row = add_thread_row (self, signature, type, kind);
  else
    {
      row = trc_process_add_row (
          get_process (self, (TrcProcess){ track->trace, signature->stream->machine, track->pid }),
          type);
      row->name = g_strdup (track->name->text);
    }

  row->kind = kind;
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
      const TrcThreadInfo *main_thread = trc_thread_table_find_main (self->thread_table, process);
      const TrcTask *task =
          trc_find_task (process->trace, process->machine, process->pid, TRC_ID_NONE);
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
      const TrcTrack *track = trc_store_get_signature (self->store, event)->track;
      TrcProcess *process = g_hash_table_lookup (
          self->processes, &(TrcProcess){ .trace = track->trace, .pid = track->pid });

      if (process != NULL)
        {
          set_name (process, trc_model_read_message (self->model, event, &buffer));
          process->is_named_by_thread = FALSE;
        }
    }
}
