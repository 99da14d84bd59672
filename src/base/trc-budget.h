/* How much of the memory that the process may use is in use. The limits are those of the machine,
 * of its cgroups and of setrlimit(). */

#pragma once

#include <glib.h>
#include <sys/resource.h>

typedef struct
{
  /* Each is a share of the tightest limit, and above 1 past it. */
  double of_any;
  double of_resident; /* Only by the limits that a file on a tmpfs counts against too. */

  guint64 room; /* The bytes until the tightest limit. */
} TrcMemoryUse;

/* The lowest limit of the cgroups in @membership, the text of /proc/self/cgroup, and of those above
 * them. @root is where cgroups are mounted. Returns G_MAXUINT64 if there is none. */
guint64 trc_find_cgroup_limit (const char *membership, const char *root);

/* @resource is RLIMIT_DATA or the like. */
gboolean trc_has_resource_limit (int resource);

/* Reads the limits that do not change. */
void trc_budget_init (void);

/* What the use would be with @n_more bytes. It allocates nothing. */
TrcMemoryUse trc_budget_measure (gsize n_more);
