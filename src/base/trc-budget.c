#include "base/trc-budget.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define NO_LIMIT G_MAXUINT64
#define TEXT_SIZE 4096

static guint64 cgroup_limit = NO_LIMIT;

/* A file that is missing, or says "max", sets no limit. */
static guint64
read_limit (const char *root, const char *group, const char *name)
{
  g_autofree char *path = g_build_filename (root, group, name, NULL);
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) && g_ascii_isdigit (*text)
             ? g_ascii_strtoull (text, NULL, 10)
             : NO_LIMIT;
}

static guint64
find_lowest_limit (const char *root, const char *group, const char *name)
{
  g_autofree char *parent = g_path_get_dirname (group);
  guint64 own = read_limit (root, group, name);
  guint64 above = g_str_equal (parent, group) ? NO_LIMIT : find_lowest_limit (root, parent, name);

  return MIN (own, above);
}

guint64
trc_find_cgroup_limit (const char *membership, const char *root)
{
  static const struct
  {
    const char *controller; /* Version 2 names none. */
    const char *file;
  } limits[] = { { "", "memory.max" },
                 { "", "memory.high" },
                 { "memory", "memory.limit_in_bytes" } };
  g_auto (GStrv) lines = g_strsplit (membership, "\n", -1);
  guint64 lowest = NO_LIMIT;

  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) parts = g_strsplit (*line, ":", 3);

      for (gsize i = 0; i < G_N_ELEMENTS (limits) && g_strv_length (parts) == 3; i++)
        if (g_str_equal (parts[1], limits[i].controller))
          {
            g_autofree char *hierarchy = g_build_filename (root, parts[1], NULL);
            guint64 limit = find_lowest_limit (hierarchy, parts[2], limits[i].file);

            lowest = MIN (lowest, limit);
          }
    }

  return lowest;
}

void
trc_budget_init (void)
{
  g_autofree char *membership = NULL;

  if (g_file_get_contents ("/proc/self/cgroup", &membership, NULL, NULL))
    cgroup_limit = trc_find_cgroup_limit (membership, "/sys/fs/cgroup");
}

/* GLib's readers allocate. */
static void
read_start (const char *path, char text[static TEXT_SIZE])
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  gssize size = fd >= 0 ? read (fd, text, TEXT_SIZE - 1) : 0;

  text[MAX (size, 0)] = '\0';
  if (fd >= 0)
    close (fd);
}

/* From a line such as "VmData: 1024 kB"; 0 without one. */
static guint64
get_bytes (const char *text, const char *key)
{
  const char *line = strstr (text, key);

  return line != NULL ? 1024 * strtoull (line + strlen (key), NULL, 10) : 0;
}

static guint64
get_resource_limit (int resource)
{
  struct rlimit limit;

  return getrlimit (resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur
                                                                              : NO_LIMIT;
}

gboolean
trc_has_resource_limit (int resource)
{
  return get_resource_limit (resource) != NO_LIMIT;
}

static void
weigh (TrcMemoryUse *self, guint64 used, guint64 limit)
{
  self->of_any = MAX (self->of_any, (double) used / (double) MAX (limit, 1));
  self->room = MIN (self->room, limit - MIN (used, limit));
}

TrcMemoryUse
trc_budget_measure (gsize n_more)
{
  TrcMemoryUse use = { .room = NO_LIMIT };
  guint64 resident, available;
  char text[TEXT_SIZE];

  read_start ("/proc/meminfo", text);
  available = get_bytes (text, "MemAvailable:");

  read_start ("/proc/self/status", text);
  resident = get_bytes (text, "RssAnon:") + get_bytes (text, "RssShmem:");

  /* Of the machine, it may use what other programs leave. */
  weigh (&use, resident + n_more, available > 0 ? resident + available : NO_LIMIT);
  weigh (&use, resident + n_more, cgroup_limit);
  use.of_resident = use.of_any;

  weigh (&use, get_bytes (text, "VmData:") + n_more, get_resource_limit (RLIMIT_DATA));
  weigh (&use, get_bytes (text, "VmSize:") + n_more, get_resource_limit (RLIMIT_AS));
  return use;
}
