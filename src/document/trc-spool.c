#include "document/trc-spool.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/trc-mapping.h"

struct _TrcSpool
{
  int fd;
  GOutputStream *stream; /* Owns the descriptor. */
  gsize size;
};

static int
open_unnamed_file (const char *directory)
{
  g_autofree char *path = g_build_filename (directory, "tracery-XXXXXX", NULL);
  int fd;

  if (g_mkdir_with_parents (directory, 0700) != 0)
    return -1;

  fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);
  if (fd >= 0)
    g_unlink (path);

  return fd;
}

TrcSpool *
trc_spool_new (GError **error)
{
  int fd = open_unnamed_file (g_get_user_cache_dir ());
  TrcSpool *self;

  /* A CI job often has no home to write to. */
  if (fd < 0)
    fd = open_unnamed_file (g_get_tmp_dir ());

  if (fd < 0)
    {
      int code = errno;

      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code),
                   _ ("There is no place to unpack it: %s"), g_strerror (code));
      return NULL;
    }

  self = g_new (TrcSpool, 1);
  *self = (TrcSpool){ fd, g_unix_output_stream_new (fd, TRUE), 0 };
  return self;
}

void
trc_spool_free (TrcSpool *self)
{
  g_object_unref (self->stream);
  g_free (self);
}

gboolean
trc_spool_write (TrcSpool *self, const void *data, gsize size, GError **error)
{
  if (size > TRC_MAX_UNPACKED_SIZE - self->size)
    {
      g_autofree char *limit = g_format_size (TRC_MAX_UNPACKED_SIZE);

      g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                   _ ("It unpacks to more than the limit of %s"), limit);
      return FALSE;
    }

  if (size > 0 && !g_output_stream_write_all (self->stream, data, size, NULL, NULL, error))
    {
      g_prefix_error (error, "%s: ", _ ("It could not be unpacked"));
      return FALSE;
    }

  self->size += size;
  return TRUE;
}

gsize
trc_spool_get_size (const TrcSpool *self)
{
  return self->size;
}

GBytes *
trc_spool_map (TrcSpool *self, GError **error)
{
  return trc_mapping_new (self->fd, self->size, error);
}
