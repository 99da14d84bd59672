#include "recorder/trc-process-monitor-private.h"

#include <time.h>
#include <unistd.h>

#include "base/trc-time.h"

/* Ids count down from the top, away from those that programs choose. */
#define LAST_COUNTER_ID 0xffffff

typedef struct
{
  GPid pid;
  char *command_line;
  guint32 cpu_id;
  guint32 memory_id;
  gint64 sampled_ns;
  gint64 cpu_ns;
} Process;

struct _TrcProcessMonitor
{
  TraceryCaptureWriter *writer;
  GArray *processes;
  guint32 next_id;
};

static void
clear_process (gpointer data)
{
  g_free (((Process *) data)->command_line);
}

TrcProcessMonitor *
trc_process_monitor_new (TraceryCaptureWriter *writer)
{
  TrcProcessMonitor *self = g_new0 (TrcProcessMonitor, 1);

  self->writer = writer;
  self->processes = g_array_new (FALSE, FALSE, sizeof (Process));
  self->next_id = LAST_COUNTER_ID;
  g_array_set_clear_func (self->processes, clear_process);
  return self;
}

void
trc_process_monitor_free (TrcProcessMonitor *self)
{
  g_array_unref (self->processes);
  g_free (self);
}

static gint64
read_clock (void)
{
  return g_get_monotonic_time () * TRC_NS_PER_US;
}

static char *
read_proc_file (GPid pid, const char *name, gsize *length)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);
  char *contents = NULL;

  g_file_get_contents (path, &contents, length, NULL);
  return contents;
}

/* Returns -1 if the process is gone. */
static gint64
read_cpu_ns (GPid pid)
{
  struct timespec used;
  clockid_t clock;

  if (clock_getcpuclockid (pid, &clock) != 0 || clock_gettime (clock, &used) != 0)
    return -1;

  return used.tv_sec * 1000 * TRC_NS_PER_MS + used.tv_nsec;
}

/* Resident less shared, which leaves out libraries and the rings. Returns -1 after its exit. */
static gint64
read_memory_bytes (GPid pid)
{
  g_autofree char *text = read_proc_file (pid, "statm", NULL);
  char *rest = text;
  gint64 resident;

  if (text == NULL || g_ascii_strtoll (rest, &rest, 10) == 0)
    return -1;

  resident = g_ascii_strtoll (rest, &rest, 10);
  return (resident - g_ascii_strtoll (rest, NULL, 10)) * sysconf (_SC_PAGESIZE);
}

static char *
read_command_line (GPid pid)
{
  gsize length;
  char *text = read_proc_file (pid, "cmdline", &length);

  for (gsize i = 0; i < length; i++)
    if (text[i] == '\0')
      text[i] = ' ';

  return text != NULL ? g_strchomp (text) : NULL;
}

/* A name changes when a wrapper such as env gives way to the real program. */
static void
update_name (TrcProcessMonitor *self, Process *process, const char *command_line)
{
  g_autofree char *name =
      command_line != NULL ? g_strdup (command_line) : read_command_line (process->pid);

  if (name == NULL || *name == '\0' || g_strcmp0 (name, process->command_line) == 0)
    return;

  tracery_capture_writer_add_process (self->writer, read_clock (), process->pid, name);
  g_free (process->command_line);
  process->command_line = g_steal_pointer (&name);
}

static Process *
ensure_process (TrcProcessMonitor *self, GPid pid)
{
  Process added = { .pid = pid };

  for (guint i = 0; i < self->processes->len; i++)
    if (g_array_index (self->processes, Process, i).pid == pid)
      return &g_array_index (self->processes, Process, i);

  added.sampled_ns = read_clock ();
  added.cpu_ns = read_cpu_ns (pid);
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
trc_process_monitor_add (TrcProcessMonitor *self, GPid pid, const char *command_line)
{
  Process *process = ensure_process (self, pid);

  update_name (self, process, command_line);
  if (process->cpu_id == 0)
    define_counters (self, process);
}

/* Returns FALSE once the process has ended. */
static gboolean
sample_process (TrcProcessMonitor *self, Process *process)
{
  gint64 cpu_ns = read_cpu_ns (process->pid);
  gint64 now_ns = read_clock ();
  gint64 bytes = read_memory_bytes (process->pid);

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

  update_name (self, process, NULL);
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
