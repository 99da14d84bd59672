#include "recorder/trc-process-monitor-private.h"

#include "base/trc-time.h"
#include "recorder/trc-proc-private.h"

/* Ids count down from the top, away from those that programs choose. */
#define LAST_COUNTER_ID 0xffffff

typedef struct
{
  GPid pid;
  GStrv argv;
  guint32 cpu_id;
  guint32 memory_id;
  gint64 sampled_ns;
  gint64 cpu_ns;
} Process;

struct _TrcProcessMonitor
{
  TraceryCaptureWriter *writer;
  GArray *processes;
  GHashTable *named; /* The pids whose command lines are stored. */
  TrcRedactor *redactor;
  guint32 next_id;
};

static void
clear_process (gpointer data)
{
  g_strfreev (((Process *) data)->argv);
}

TrcProcessMonitor *
trc_process_monitor_new (TraceryCaptureWriter *writer)
{
  TrcProcessMonitor *self = g_new0 (TrcProcessMonitor, 1);

  self->writer = writer;
  self->processes = g_array_new (FALSE, FALSE, sizeof (Process));
  self->named = g_hash_table_new (NULL, NULL);
  self->redactor = trc_redactor_new ();
  self->next_id = LAST_COUNTER_ID;
  g_array_set_clear_func (self->processes, clear_process);
  return self;
}

void
trc_process_monitor_free (TrcProcessMonitor *self)
{
  g_array_unref (self->processes);
  g_hash_table_unref (self->named);
  trc_redactor_free (self->redactor);
  g_free (self);
}

static gint64
read_clock (void)
{
  return g_get_monotonic_time () * TRC_NS_PER_US;
}

static void
set_name (TrcProcessMonitor *self, Process *process, const char *const *argv)
{
  g_autofree char *name = trc_redactor_dup_command_line (self->redactor, argv);

  tracery_capture_writer_add_process (self->writer, read_clock (), process->pid, name);
  g_hash_table_add (self->named, GINT_TO_POINTER (process->pid));
  g_strfreev (process->argv);
  process->argv = g_strdupv ((char **) argv);
}

/* A name changes when a wrapper such as env gives way to the real program. */
static void
update_name (TrcProcessMonitor *self, Process *process)
{
  g_auto (GStrv) argv = trc_proc_dup_list (process->pid, "cmdline");
  g_auto (GStrv) environment = NULL;

  if (argv[0] == NULL || *argv[0] == '\0' ||
      (process->argv != NULL &&
       g_strv_equal ((const char *const *) argv, (const char *const *) process->argv)))
    return;

  environment = trc_proc_dup_list (process->pid, "environ");
  trc_redactor_add_environment (self->redactor, (const char *const *) environment);
  set_name (self, process, (const char *const *) argv);
}

static Process *
ensure_process (TrcProcessMonitor *self, GPid pid)
{
  Process added = { .pid = pid };

  for (guint i = 0; i < self->processes->len; i++)
    if (g_array_index (self->processes, Process, i).pid == pid)
      return &g_array_index (self->processes, Process, i);

  added.sampled_ns = read_clock ();
  added.cpu_ns = trc_proc_read_cpu_ns (pid);
  g_array_append_val (self->processes, added);
  return &g_array_index (self->processes, Process, self->processes->len - 1);
}

/* The categories are Sysprof's, by which viewers know the units. */
static void
define_counters (TrcProcessMonitor *self, Process *process)
{
  process->cpu_id = self->next_id--;
  process->memory_id = self->next_id--;
  tracery_capture_writer_define_counter (self->writer, process->sampled_ns, process->pid,
                                         process->cpu_id, true, "CPU Percent", "CPU",
                                         "Of one core, over all threads");
  tracery_capture_writer_define_counter (self->writer, process->sampled_ns, process->pid,
                                         process->memory_id, false, "Memory", "Private memory",
                                         "Resident and not shared");
}

void
trc_process_monitor_add (TrcProcessMonitor *self, GPid pid, const char *const *argv)
{
  Process *process = ensure_process (self, pid);

  if (argv != NULL)
    set_name (self, process, argv);
  else
    update_name (self, process);

  if (process->cpu_id == 0)
    define_counters (self, process);
}

TrcRedactor *
trc_process_monitor_get_redactor (TrcProcessMonitor *self)
{
  return self->redactor;
}

void
trc_process_monitor_suggest_name (TrcProcessMonitor *self,
                                  GPid pid,
                                  const char *name,
                                  gint64 time_ns)
{
  if (!g_hash_table_contains (self->named, GINT_TO_POINTER (pid)))
    tracery_capture_writer_add_process (self->writer, time_ns, pid, name);
}

guint
trc_process_monitor_count_running (const TrcProcessMonitor *self)
{
  guint count = 0;

  for (guint i = 0; i < self->processes->len; i++)
    count += trc_proc_read_memory_bytes (g_array_index (self->processes, Process, i).pid) >= 0;

  return count;
}

/* Returns FALSE once the process has ended. */
static gboolean
sample_process (TrcProcessMonitor *self, Process *process)
{
  gint64 cpu_ns = trc_proc_read_cpu_ns (process->pid);
  gint64 now_ns = read_clock ();
  gint64 bytes = trc_proc_read_memory_bytes (process->pid);

  if (cpu_ns < 0)
    return FALSE;

  /* A value holds until the next, so the load goes at the start of the time that it covers. */
  if (now_ns > process->sampled_ns)
    tracery_capture_writer_set_real (
        self->writer, process->sampled_ns, process->pid, process->cpu_id,
        100.0 * (double) (cpu_ns - process->cpu_ns) / (double) (now_ns - process->sampled_ns));
  if (bytes >= 0)
    tracery_capture_writer_set_integer (self->writer, now_ns, process->pid, process->memory_id,
                                        bytes);

  update_name (self, process);
  process->cpu_ns = cpu_ns;
  process->sampled_ns = now_ns;
  return TRUE;
}

void
trc_process_monitor_sample (TrcProcessMonitor *self)
{
  for (guint i = self->processes->len; i-- > 0;)
    {
      Process *process = &g_array_index (self->processes, Process, i);

      if (sample_process (self, process))
        continue;

      /* Or its last load would seem to last to the end of the capture. */
      tracery_capture_writer_set_real (self->writer, process->sampled_ns, process->pid,
                                       process->cpu_id, 0);
      tracery_capture_writer_set_integer (self->writer, read_clock (), process->pid,
                                          process->memory_id, 0);
      g_array_remove_index_fast (self->processes, i);
    }
}
