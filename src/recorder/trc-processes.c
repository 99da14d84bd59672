#include "recorder/trc-processes.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/trc-time.h"
#include "recorder/trc-proc-private.h"

/* A program that only passes its arguments on has ended by then. */
#define MAX_HANDOVER_US (5 * G_TIME_SPAN_SECOND)

/* They run what an argument names. A version may follow, as in "python3.11". */
static const char *const wrappers[] = {
  "bash",   "dash", "env",    "exec",    "gjs",  "gjs-console", "java",
  "lua",    "nice", "node",   "nohup",   "perl", "python",      "ruby",
  "setsid", "sh",   "stdbuf", "taskset", "time", "zsh",         NULL,
};

typedef struct
{
  GPid pid;
  gint64 cpu_ns;
} Instance;

struct _TrcEarlierInstances
{
  GArray *instances;
  gint64 begin_us;
};

static gboolean
is_wrapper (const char *name)
{
  g_autofree char *stem = g_strdup (name);

  for (gsize end = strlen (stem); end > 0 && strchr ("0123456789.", stem[end - 1]) != NULL; end--)
    stem[end - 1] = '\0';

  return g_strv_contains (wrappers, stem);
}

/* An option, its number, or an assignment. */
static gboolean
is_setting (const char *word)
{
  return *word == '-' || word[strspn (word, "0123456789")] == '\0' ||
         word[strcspn (word, "=/")] == '=';
}

/* Such as a shell's -c or -lc. */
static gboolean
is_script_option (const char *word)
{
  return *word == '-' && word[1] != '-' && g_str_has_suffix (word, "c");
}

char *
trc_dup_program_name (const char *const *argv)
{
  g_autofree char *first = g_path_get_basename (argv[0]);

  for (guint i = 0; argv[i] != NULL; i++)
    {
      g_auto (GStrv) words = NULL;

      /* These options of env take a value. */
      if (i > 1 && g_str_equal (first, "env") && (i == 2 || is_setting (argv[i - 2])) &&
          g_strv_contains ((const char *[]){ "-u", "-C", NULL }, argv[i - 1]))
        continue;

      /* A script, or the title that a process gave itself, is several words in one argument. */
      if ((i > 0 && is_setting (argv[i]) && !is_script_option (argv[i - 1])) ||
          g_file_test (argv[i], G_FILE_TEST_EXISTS) ||
          !g_shell_parse_argv (argv[i], NULL, &words, NULL))
        words = g_strdupv ((char *[]){ (char *) argv[i], NULL });

      for (char **word = words; *word != NULL; word++)
        {
          g_autofree char *name = g_path_get_basename (*word);

          if (!is_setting (*word) && !is_wrapper (name))
            return g_utf8_make_valid (name, -1);
        }
    }

  return g_utf8_make_valid (first, (gssize) strcspn (first, "="));
}

static void
free_process (gpointer data)
{
  TrcRunningProcess *process = data;

  g_strfreev (process->argv);
  g_free (process->program);
  g_free (process);
}

/* Returns NULL for a kernel's thread, and for a process that has ended. */
static GStrv
read_arguments (GPid pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/cmdline", pid);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *text = NULL;
  gsize length;

  if (!g_file_get_contents (path, &text, &length, NULL) || *text == '\0')
    return NULL;

  for (gsize i = 0; i < length; i += strlen (text + i) + 1)
    g_strv_builder_add (builder, text + i);
  return g_strv_builder_end (builder);
}

GPtrArray *
trc_list_own_processes (void)
{
  GPtrArray *processes = g_ptr_array_new_with_free_func (free_process);
  g_autoptr (GDir) folder = g_dir_open ("/proc", 0, NULL);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *path = g_build_filename ("/proc", name, NULL);
      TrcRunningProcess process = { (GPid) g_ascii_strtoll (name, NULL, 10) };
      struct stat status;

      if (process.pid <= 0 || stat (path, &status) != 0 || status.st_uid != getuid () ||
          !trc_proc_may_inspect (process.pid) ||
          (process.argv = read_arguments (process.pid)) == NULL)
        continue;

      process.program = trc_dup_program_name ((const char *const *) process.argv);
      g_ptr_array_insert (processes, 0, g_memdup2 (&process, sizeof process));
    }

  return processes;
}

/* Returns -1 if the process is gone. */
static gint64
read_cpu_ns (GPid pid)
{
  struct timespec used;
  clockid_t clock;

  if (clock_getcpuclockid (pid, &clock) != 0 || clock_gettime (clock, &used) != 0)
    return -1;

  return used.tv_sec * TRC_NS_PER_S + used.tv_nsec;
}

/* Work is handed over on a bus, or on a socket of the program's own. */
static gboolean
has_socket (GPid pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/fd", pid);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *link = g_build_filename (path, name, NULL);
      g_autofree char *target = g_file_read_link (link, NULL);

      if (g_ascii_strtoll (name, NULL, 10) > STDERR_FILENO && target != NULL &&
          g_str_has_prefix (target, "socket:"))
        return TRUE;
    }

  return FALSE;
}

static gboolean
is_on_bus (GPid pid)
{
  g_autoptr (GArray) tids = trc_proc_list_threads (pid);

  for (guint i = 0; i < tids->len; i++)
    {
      g_autofree char *name = trc_proc_dup_name (pid, g_array_index (tids, GPid, i));

      if (g_strcmp0 (name, "gdbus") == 0)
        return TRUE;
    }

  return FALSE;
}

/* What stays running may have a longer name, such as "gnome-terminal-server" or "soffice.bin". */
static gboolean
is_instance_of (const char *running, const char *program)
{
  return g_str_has_prefix (running, program) && strchr ("-.", running[strlen (program)]) != NULL;
}

TrcEarlierInstances *
trc_earlier_instances_new (const char *const *argv)
{
  g_autoptr (GPtrArray) processes = trc_list_own_processes ();
  g_autofree char *program = trc_dup_program_name (argv);
  TrcEarlierInstances *self = g_new (TrcEarlierInstances, 1);

  self->instances = g_array_new (FALSE, FALSE, sizeof (Instance));
  for (guint i = 0; i < processes->len && !is_wrapper (program); i++)
    {
      const TrcRunningProcess *process = processes->pdata[i];

      /* The oldest comes first, since later namesakes are usually its helpers. */
      if (is_instance_of (process->program, program) && has_socket (process->pid))
        g_array_prepend_vals (self->instances,
                              &(Instance){ process->pid, read_cpu_ns (process->pid) }, 1);
    }

  self->begin_us = g_get_monotonic_time ();
  return self;
}

void
trc_earlier_instances_free (TrcEarlierInstances *self)
{
  g_array_unref (self->instances);
  g_free (self);
}

GPid
trc_earlier_instances_find_successor (const TrcEarlierInstances *self, gboolean wrote_marks)
{
  if (g_get_monotonic_time () - self->begin_us > MAX_HANDOVER_US)
    return 0;

  /* One that has not run meanwhile was told nothing. Marks are a sign of the program's own work,
   * except that GLib may write some while it talks to the bus. */
  for (guint i = 0; i < self->instances->len; i++)
    {
      Instance instance = g_array_index (self->instances, Instance, i);

      if (read_cpu_ns (instance.pid) > instance.cpu_ns &&
          (!wrote_marks || is_on_bus (instance.pid)))
        return instance.pid;
    }

  return 0;
}
