#include "document/trc-writers.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/stat.h>

#define SEARCH_PAUSE_US (30 * G_TIME_SPAN_SECOND)

/* Only the link is looked at, since what it leads to may be on a server that does not answer. Its
 * permissions tell how the file was opened. */
static gboolean
writes_to (const char *link, const char *path)
{
  g_autofree char *target = g_file_read_link (link, NULL);
  struct stat info;

  return target != NULL && g_strcmp0 (target, path) == 0 && lstat (link, &info) == 0 &&
         (info.st_mode & S_IWUSR) != 0;
}

static gboolean
sees_writer (int fd, TrcWriterSearch *search)
{
  g_autofree char *own_link = g_strdup_printf ("/proc/self/fd/%d", fd);
  g_autofree char *path = g_file_read_link (own_link, NULL);
  glob_t links = { 0 };

  if (search->link != NULL && writes_to (search->link, path))
    return TRUE;

  g_clear_pointer (&search->link, g_free);
  if (g_get_monotonic_time () < search->next_us)
    return FALSE;

  glob ("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links);
  for (gsize i = 0; i < links.gl_pathc && search->link == NULL; i++)
    if (writes_to (links.gl_pathv[i], path))
      search->link = g_strdup (links.gl_pathv[i]);
  globfree (&links);

  if (search->link == NULL)
    search->next_us = g_get_monotonic_time () + SEARCH_PAUSE_US;
  return search->link != NULL;
}

TrcWriters
trc_find_writers (int fd, TrcWriterSearch *search)
{
  /* A read lease is refused while the file is open for writing. Whoever opens it in the moment
   * that the lease is held causes a signal, so one is chosen that is ignored. */
  if (fcntl (fd, F_SETSIG, SIGURG) == 0 && fcntl (fd, F_SETLEASE, F_RDLCK) == 0)
    {
      fcntl (fd, F_SETLEASE, F_UNLCK);
      search->next_us = 0;
      return TRC_WRITERS_NONE;
    }

  /* NFS and SMB refuse it in the same way whenever the server has not delegated the file, so the
   * refusal counts only if the writer can be found. */
  return errno == EAGAIN && sees_writer (fd, search) ? TRC_WRITERS_SOME : TRC_WRITERS_UNKNOWN;
}
