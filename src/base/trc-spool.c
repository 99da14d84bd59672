#include "base/trc-spool.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/trc-budget.h"
#include "base/trc-mapping.h"

struct _TrcSpool
{
  int fd;
  gsize size;
  gsize end; /* Of the file, which lacks any zeros that came last. */
  gsize n_taken;
  GBytes *window;
  gsize window_offset;
};

TrcSpool *
trc_spool_new (void)
{
  return g_memdup2 (&(TrcSpool){ .fd = -1 }, sizeof (TrcSpool));
}

void
trc_spool_free (TrcSpool *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_clear_pointer (&self->window, g_bytes_unref);
  g_free (self);
}

static gboolean
fail_with_errno (GError **error)
{
  int code = errno;

  /* Translators: "it" is a file; %s is the reason. */
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("It could not be unpacked: %s"),
               g_strerror (code));
  return FALSE;
}

/* The cache comes first, since /tmp is often memory. A CI job may have no home to write to, and a
 * container no such place at all. */
int
trc_open_unnamed_file (void)
{
  const char *places[] = { g_get_user_cache_dir (), g_get_tmp_dir () };

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      int fd = open (places[i], O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);

      if (fd >= 0)
        return fd;
    }

  return memfd_create ("tracery", MFD_CLOEXEC);
}

static gboolean
is_all_zeros (const guint8 *data, gsize size)
{
  return data == NULL || (data[0] == 0 && memcmp (data, data + 1, size - 1) == 0);
}

gboolean
trc_spool_write (TrcSpool *self, const void *data, gsize size, GError **error)
{
  if (size == 0)
    return TRUE;

  if (self->fd < 0)
    self->fd = trc_open_unnamed_file ();
  if (self->fd < 0)
    return fail_with_errno (error);

  for (gsize done = is_all_zeros (data, size) ? size : 0; done < size;)
    {
      gssize n_written =
          pwrite (self->fd, (const guint8 *) data + done, size - done, (off_t) (self->size + done));

      if (n_written < 0 && errno != EINTR)
        return fail_with_errno (error);
      done += (gsize) MAX (n_written, 0);
      self->end = self->size + done;
    }

  self->size += size;
  return TRUE;
}

GBytes *
trc_spool_take (TrcSpool *self, GError **error)
{
  gsize begin = self->n_taken;

  if (begin == self->size)
    return g_bytes_new (NULL, 0);

  /* Zeros at the end were only skipped. */
  if (ftruncate (self->fd, (off_t) self->size) != 0)
    {
      fail_with_errno (error);
      return NULL;
    }

  self->end = self->size;
  if (self->window == NULL || self->size - self->window_offset > g_bytes_get_size (self->window))
    {
      g_clear_pointer (&self->window, g_bytes_unref);
      self->window_offset = begin - begin % (gsize) getpagesize ();
      self->window =
          trc_mapping_new_at (self->fd, (goffset) self->window_offset,
                              MAX (self->size - self->window_offset, TRC_SPOOL_WINDOW_SIZE), error);
      if (self->window == NULL)
        return NULL;
    }

  self->n_taken = self->size;
  return g_bytes_new_from_bytes (self->window, begin - self->window_offset, self->size - begin);
}

GBytes *
trc_spool_map_ahead (TrcSpool *self, gsize size)
{
  /* The load would lack the addresses. */
  if (trc_has_resource_limit (RLIMIT_AS))
    return NULL;

  if (self->fd < 0)
    self->fd = trc_open_unnamed_file ();

  return trc_mapping_new (self->fd, size, NULL);
}

gsize
trc_spool_get_end (const TrcSpool *self)
{
  return self->end;
}

void
trc_spool_discard (TrcSpool *self)
{
  self->n_taken = self->size;
}
