#include "model/derive/trc-process-table.h"

#include "base/trc-hash.h"
#include "ir/trc-row-rank.h"

struct _TrcProcessTable
{
  TrcThreadTable *thread_table;
  GHashTable *processes;
  GHashTable *threads;
  GPtrArray *process_list;
  GPtrArray *thread_list;
};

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
  const TrcProcess *process = data;

  return trc_hash_finish (trc_hash_mix (process->generation, (guint64) process->pid));
}

static gboolean
processes_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcProcess *a = data_a, *b = data_b;

  if (a->pid != b->pid || a->generation != b->generation || a->machine != b->machine ||
      a->of_loose_threads != b->of_loose_threads)
    return FALSE;

  return a->trace->outermost == b->trace->outermost ||
         (a->pid >= 0 && get_host (a->trace) != NULL &&
          g_strcmp0 (get_host (a->trace), get_host (b->trace)) == 0);
}

static guint
hash_thread (gconstpointer data)
{
  const TrcThread *thread = data;

  return trc_hash_finish (
      trc_key_add ((guintptr) thread->process + thread->generation, (guint64) thread->tid));
}

static gboolean
threads_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcThread *a = data_a, *b = data_b;

  return a->process == b->process && a->tid == b->tid && a->generation == b->generation;
}

TrcProcessTable *
trc_process_table_new (TrcThreadTable *thread_table, GPtrArray *processes, GPtrArray *threads)
{
  TrcProcessTable *self = g_new (TrcProcessTable, 1);

  *self = (TrcProcessTable){ thread_table, g_hash_table_new (hash_process, processes_equal),
                             g_hash_table_new (hash_thread, threads_equal), processes, threads };
  return self;
}

void
trc_process_table_free (TrcProcessTable *self)
{
  g_hash_table_unref (self->threads);
  g_hash_table_unref (self->processes);
  g_free (self);
}

static TrcProcess *
get_process (TrcProcessTable *self, TrcProcess probe)
{
  TrcProcess *process = g_hash_table_lookup (self->processes, &probe);

  if (process == NULL)
    {
      process = trc_process_new (probe.trace, probe.pid);
      process->machine = probe.machine;
      process->generation = probe.generation;
      process->of_loose_threads = probe.of_loose_threads;
      g_hash_table_add (self->processes, process);
      g_ptr_array_add (self->process_list, process);
    }

  return process;
}

TrcProcess *
trc_process_table_get (TrcProcessTable *self, const TrcTrace *trace, gint64 pid)
{
  return get_process (self, (TrcProcess){ trace, 0, pid });
}

/* Traces from one machine share their processes, so several TrcThreadInfo may be one thread. */
static TrcThread *
get_thread (TrcProcessTable *self, TrcProcess *process, const TrcThreadInfo *info)
{
  TrcThread *thread =
      g_hash_table_lookup (self->threads, &(TrcThread){ process, info->key.tid, info->generation });

  if (thread == NULL)
    {
      thread = trc_thread_new (process, info->key.tid, info->generation);
      g_hash_table_add (self->threads, thread);
      g_ptr_array_add (self->thread_list, thread);
    }

  thread->life.begin_ns = MAX (thread->life.begin_ns, info->life.begin_ns);
  thread->life.end_ns = MIN (thread->life.end_ns, info->life.end_ns);
  thread->running_ns = MAX (thread->running_ns, info->running_ns);
  return thread;
}

/* The id tells threads of one name apart, unless the name holds it already. */
static char *
make_thread_name (const char *name, gint64 tid, const char *suffix)
{
  g_autofree char *number = g_strdup_printf (" %" G_GINT64_FORMAT, tid);
  const char *found = strstr (name, number);
  gboolean is_needed =
      trc_id_is_number (tid) && (found == NULL || g_ascii_isalnum (found[strlen (number)]));

  return g_strchomp (g_strconcat (name, is_needed ? number : "", suffix, NULL));
}

/* Both may be NULL. A trace lists one task for each id, which is the last thread that had it. */
static const char *
choose_name (const TrcTask *task, const TrcThreadInfo *thread)
{
  const char *own = thread != NULL ? thread->name : NULL;

  if (task == NULL || task->name == NULL || (own != NULL && trc_thread_info_has_successor (thread)))
    return own;

  return task->name;
}

static TrcRow *
add_thread_row (TrcProcessTable *self,
                const TrcSignature *signature,
                TrcRowType type,
                TrcRowKind kind)
{
  const TrcTrack *track = signature->track;
  TrcThreadInfo *info = trc_thread_table_resolve (self->thread_table, signature);
  const TrcTask *task = trc_find_task (track->trace, info->key.machine, info->pid, track->tid);
  const char *name = choose_name (task, info);
  TrcProcess *process = get_process (
      self, (TrcProcess){ track->trace, info->key.machine, info->pid,
                          trc_thread_table_get_process_generation (self->thread_table, info),
                          info->pid == TRC_ID_NONE });
  TrcRow *row = trc_process_add_row (process, type);

  info->thread = row->thread = get_thread (self, process, info);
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
trc_process_table_add_row (TrcProcessTable *self,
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
      row->rank = trc_find_row_rank (track->trace->tasks, track->pid, "", row->name);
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

void
trc_process_table_name_all (TrcProcessTable *self)
{
  for (guint i = 0; i < self->process_list->len; i++)
    {
      TrcProcess *process = self->process_list->pdata[i];
      const TrcThreadInfo *main_thread = trc_thread_table_find_main (self->thread_table, process);
      const TrcTask *task =
          trc_find_task (process->trace, process->machine, process->pid, TRC_ID_NONE);
      GVariant *stated = process->pid >= 0
                             ? trc_attributes_lookup (&process->trace->environment, "procname")
                             : NULL;

      if (stated != NULL && g_variant_is_of_type (stated, G_VARIANT_TYPE_STRING))
        set_name (process, g_variant_get_string (stated, NULL));
      set_name (process, main_thread != NULL ? main_thread->name : NULL);
      set_name (process, choose_name (task, main_thread));
      process->rank = task != NULL ? task->rank : 0;
      process->is_named_by_thread = process->command_line != NULL;
    }
}

void
trc_process_table_rename (TrcProcessTable *self, const TrcTrack *track, const char *command_line)
{
  TrcProcess *process = g_hash_table_lookup (
      self->processes, &(TrcProcess){ .trace = track->trace, .pid = track->pid });

  if (process != NULL)
    {
      set_name (process, command_line);
      process->is_named_by_thread = FALSE;
    }
}
