#include "recorder/trc-processes.h"

#include <sys/stat.h>
#include <unistd.h>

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
          !trc_proc_may_inspect (process.pid))
        continue;

      /* A kernel's thread has none, and neither has a process that has ended. */
      process.argv = trc_proc_dup_list (process.pid, "cmdline");
      if (process.argv[0] == NULL || *process.argv[0] == '\0')
        {
          g_strfreev (process.argv);
          continue;
        }

      process.program = trc_dup_program_name ((const char *const *) process.argv);
      g_ptr_array_insert (processes, 0, g_memdup2 (&process, sizeof process));
    }

  return processes;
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
  g_autofree char *program = trc_dup_program_name (argv);
  g_autoptr (GPtrArray) processes =
      is_wrapper (program) ? g_ptr_array_new () : trc_list_own_processes ();
  TrcEarlierInstances *self = g_new (TrcEarlierInstances, 1);

  self->instances = g_array_new (FALSE, FALSE, sizeof (Instance));
  for (guint i = 0; i < processes->len; i++)
    {
      const TrcRunningProcess *process = processes->pdata[i];

      /* The oldest comes first, since later namesakes are usually its helpers. */
      if (is_instance_of (process->program, program) && has_socket (process->pid))
        g_array_prepend_vals (self->instances,
                              &(Instance){ process->pid, trc_proc_read_cpu_ns (process->pid) }, 1);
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

      if (trc_proc_read_cpu_ns (instance.pid) > instance.cpu_ns &&
          (!wrote_marks || is_on_bus (instance.pid)))
        return instance.pid;
    }

  return 0;
}
