#include "recorder/trc-output-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>

int
trc_output_open (TrcOutput *self, const char *path)
{
  g_autofree char *target = realpath (path, NULL);
  struct stat earlier;
  gboolean exists = stat (path, &earlier) == 0;
  int error;

  *self = (TrcOutput){ .fd = -1, .path = g_strdup (target != NULL ? target : path) };

  if (exists && !S_ISREG (earlier.st_mode))
    {
      self->fd = open (path, O_WRONLY | O_CLOEXEC);
      return self->fd < 0 ? errno : 0;
    }

  if (exists && access (path, W_OK) != 0)
    return errno;

  self->draft_path = g_strconcat (self->path, ".part-XXXXXX", NULL);
  self->fd = g_mkstemp_full (self->draft_path, O_WRONLY | O_CLOEXEC,
                             exists ? (int) (earlier.st_mode & 0777) : 0666);
  if (self->fd >= 0)
    return 0;

  error = errno;
  g_clear_pointer (&self->draft_path, g_free);
  return error;
}

int
trc_output_publish (TrcOutput *self)
{
  g_autofree char *earlier_path = NULL;
  int error;

  if (self->draft_path == NULL)
    return 0;

  earlier_path = g_strconcat (self->path, ".old", strrchr (self->draft_path, '-'), NULL);
  if (rename (self->path, earlier_path) == 0)
    self->earlier_path = g_steal_pointer (&earlier_path);
  else if (errno != ENOENT)
    return errno;

  self->is_published = rename (self->draft_path, self->path) == 0;
  if (self->is_published)
    return 0;

  error = errno;
  trc_output_abandon (self);
  return error;
}

int
trc_output_commit (TrcOutput *self)
{
  /* Some file systems only report a full disk now, and the earlier file is about to go. */
  if (self->earlier_path != NULL && fdatasync (self->fd) != 0)
    return errno;
  if (close (g_steal_fd (&self->fd)) != 0)
    return errno;

  if (self->earlier_path != NULL)
    unlink (self->earlier_path);
  g_clear_pointer (&self->earlier_path, g_free);
  return 0;
}

const char *
trc_output_abandon (TrcOutput *self)
{
  g_autofree char *earlier_path = g_steal_pointer (&self->earlier_path);
  gboolean is_moved;

  if (earlier_path == NULL)
    return self->is_published ? self->path : NULL;

  is_moved = self->is_published && rename (self->path, self->draft_path) == 0;
  rename (earlier_path, self->path);
  return is_moved ? self->draft_path : NULL;
}

void
trc_output_clear (TrcOutput *self)
{
  if (self->fd >= 0)
    close (g_steal_fd (&self->fd));
  if (self->draft_path != NULL && !self->is_published)
    unlink (self->draft_path);

  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->draft_path, g_free);
  g_clear_pointer (&self->earlier_path, g_free);
}
