#include "recorder/trc-proc-private.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "base/trc-time.h"

int
trc_proc_open (GPid pid, GPid tid, const char *name)
{
  char path[64];

  g_snprintf (path, sizeof path, "/proc/%d/task/%d/%s", pid, tid, name);
  return open (path, O_RDONLY | O_CLOEXEC);
}

/* Returns 0 or an errno value. */
static int
read_open_file (int fd, char *text, gsize capacity)
{
  gssize length = pread (fd, text, capacity - 1, 0);

  text[MAX (length, 0)] = '\0';
  return length < 0 ? errno : 0;
}

static int
read_file (GPid pid, GPid tid, const char *name, char *text, gsize capacity)
{
  int fd = trc_proc_open (pid, tid, name);
  int code;

  text[0] = '\0';
  if (fd < 0)
    return errno;

  code = read_open_file (fd, text, capacity);
  close (fd);
  return code;
}

/* For a file of any length. Returns NULL if it is gone. */
static char *
dup_file (GPid pid, GPid tid, const char *name, gsize *length)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/task/%d/%s", pid, tid, name);
  char *text = NULL;

  g_file_get_contents (path, &text, length, NULL);
  return text;
}

static gint64
find_number (const char *status, const char *key)
{
  const char *line = strstr (status, key);

  return line != NULL ? g_ascii_strtoll (line + strlen (key), NULL, 10) : 0;
}

gboolean
trc_proc_is_alive (GPid pid)
{
  char status[4096];

  /* The main thread stays as a zombie while others run. */
  return read_file (pid, pid, "status", status, sizeof status) == 0 &&
         find_number (status, "\nTgid:") == pid &&
         (strstr (status, "\nState:\tZ") == NULL || find_number (status, "\nThreads:") > 1);
}

gboolean
trc_proc_may_inspect (GPid pid)
{
  int fd = trc_proc_open (pid, pid, "maps");

  return fd >= 0 && close (fd) == 0;
}

char *
trc_proc_dup_name (GPid pid, GPid tid)
{
  TrcProcStat stat;

  return trc_proc_read_stat (pid, tid, &stat) ? g_utf8_make_valid (stat.name, -1) : NULL;
}

GArray *
trc_proc_list_threads (GPid pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/task", pid);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  GArray *tids = g_array_new (FALSE, FALSE, sizeof (GPid));

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    g_array_append_vals (tids, &(GPid){ (GPid) g_ascii_strtoll (name, NULL, 10) }, 1);

  return tids;
}

GArray *
trc_proc_list_children (GPid pid, GPid tid)
{
  GArray *pids = g_array_new (FALSE, FALSE, sizeof (GPid));
  g_autofree char *text = dup_file (pid, tid, "children", NULL);
  GPid child;

  for (char *rest = text; text != NULL && (child = (GPid) g_ascii_strtoll (rest, &rest, 10)) > 0;)
    g_array_append_val (pids, child);

  return pids;
}

GStrv
trc_proc_dup_list (GPid pid, const char *name)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  gsize length = 0;
  g_autofree char *text = dup_file (pid, pid, name, &length);

  for (gsize i = 0; i < length; i += strlen (text + i) + 1)
    g_strv_builder_add (builder, text + i);

  return g_strv_builder_end (builder);
}

gint64
trc_proc_read_cpu_ns (GPid pid)
{
  struct timespec used;
  clockid_t clock;

  if (clock_getcpuclockid (pid, &clock) != 0 || clock_gettime (clock, &used) != 0)
    return -1;

  return used.tv_sec * TRC_NS_PER_S + used.tv_nsec;
}

gint64
trc_proc_read_memory_bytes (GPid pid)
{
  char text[128];
  char *rest = text;
  gint64 resident;

  if (read_file (pid, pid, "statm", text, sizeof text) != 0 ||
      g_ascii_strtoll (rest, &rest, 10) == 0)
    return -1;

  resident = g_ascii_strtoll (rest, &rest, 10);
  return (resident - g_ascii_strtoll (rest, NULL, 10)) * sysconf (_SC_PAGESIZE);
}

gboolean
trc_proc_read_stat (GPid pid, GPid tid, TrcProcStat *stat)
{
  char text[512];
  char *name;
  char *rest;

  if (read_file (pid, tid, "stat", text, sizeof text) != 0)
    return FALSE;

  /* The name is in brackets, and may hold any. */
  name = strchr (text, '(');
  rest = strrchr (text, ')');
  if (name == NULL || rest == NULL || strlen (rest) < 3)
    return FALSE;

  *rest = '\0';
  g_strlcpy (stat->name, name + 1, sizeof stat->name);
  stat->state = rest[2];
  rest += 3;
  stat->parent = (GPid) g_ascii_strtoll (rest, &rest, 10);
  for (int field = 5; field < 14; field++)
    g_ascii_strtoll (rest, &rest, 10);
  stat->user_ns = g_ascii_strtoll (rest, NULL, 10) * (1000 * TRC_NS_PER_MS / sysconf (_SC_CLK_TCK));
  return TRUE;
}

gboolean
trc_proc_read_times (GPid pid, GPid tid, int fd, TrcProcTimes *times)
{
  char text[96];
  char *rest = text;

  if ((fd >= 0 ? read_open_file (fd, text, sizeof text)
               : read_file (pid, tid, "schedstat", text, sizeof text)) != 0)
    return FALSE;

  times->running_ns = g_ascii_strtoll (rest, &rest, 10);
  times->runnable_ns = g_ascii_strtoll (rest, &rest, 10);
  times->n_runs = g_ascii_strtoull (rest, NULL, 10);
  return TRUE;
}

int
trc_proc_read_call (GPid pid, GPid tid, TrcProcCall *call)
{
  char text[256];
  char *rest = text;
  int code = read_file (pid, tid, "syscall", text, sizeof text);

  if (code != 0)
    return code;
  if (g_str_has_prefix (text, "running"))
    return EAGAIN;

  *call = (TrcProcCall){ g_ascii_strtoll (rest, &rest, 10) };
  for (gsize i = 0; call->number >= 0 && i < G_N_ELEMENTS (call->arguments); i++)
    call->arguments[i] = g_ascii_strtoull (rest, &rest, 16);
  call->sp = g_ascii_strtoull (rest, &rest, 16);
  call->pc = g_ascii_strtoull (rest, NULL, 16);
  return 0;
}

gsize
trc_proc_read_memory (GPid tid, guint64 address, void *buffer, gsize size)
{
  gssize length = process_vm_readv (tid, &(struct iovec){ buffer, size }, 1,
                                    &(struct iovec){ GSIZE_TO_POINTER (address), size }, 1, 0);

  return MAX (length, 0);
}

char *
trc_proc_dup_maps (GPid pid, GPid tid)
{
  return dup_file (pid, tid, "maps", NULL);
}

guint
trc_proc_count_seccomp_filters (GPid pid)
{
  char status[4096];

  read_file (pid, pid, "status", status, sizeof status);
  return (guint) find_number (status, "\nSeccomp_filters:");
}
