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

  /* An empty file, as mktemp makes it, is nothing to lose. */
  self->has_earlier = exists && earlier.st_size > 0;
  self->draft_path = g_strconcat (self->path, ".part-XXXXXX", NULL);
  self->fd = g_mkstemp_full (self->draft_path, O_WRONLY | O_CLOEXEC,
                             exists ? (int) (earlier.st_mode & 0777) : 0666);
  if (self->fd >= 0)
    return 0;

  error = errno;
  g_clear_pointer (&self->draft_path, g_free);
  return error;
}

static int
take_name (TrcOutput *self)
{
  if (rename (self->draft_path, self->path) != 0)
    return errno;

  g_clear_pointer (&self->draft_path, g_free);
  return 0;
}

int
trc_output_publish (TrcOutput *self)
{
  int error;

  if (self->draft_path == NULL)
    return 0;

  error = self->has_earlier ? 0 : take_name (self);
  self->is_kept = error == 0;
  return error;
}

int
trc_output_close (TrcOutput *self, gboolean replaces)
{
  replaces = replaces && self->draft_path != NULL;

  /* Some file systems only report a full disk now, and the earlier file is about to go. */
  if (replaces && fdatasync (self->fd) != 0)
    return errno;
  if (close (g_steal_fd (&self->fd)) != 0)
    return errno;

  return replaces ? take_name (self) : 0;
}

const char *
trc_output_get_location (const TrcOutput *self)
{
  if (!self->is_kept)
    return NULL;

  return self->draft_path != NULL ? self->draft_path : self->path;
}

void
trc_output_discard (TrcOutput *self)
{
  const char *location = trc_output_get_location (self);

  if (location != NULL)
    unlink (location);
  self->is_kept = FALSE;
}

void
trc_output_clear (TrcOutput *self)
{
  if (self->fd >= 0)
    close (g_steal_fd (&self->fd));
  if (self->draft_path != NULL && !self->is_kept)
    unlink (self->draft_path);

  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->draft_path, g_free);
}
