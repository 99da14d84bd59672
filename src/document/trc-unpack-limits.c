/* What one file or folder may cost, so that a small one cannot fill the disk or the memory.
 * docs/files.md lists these limits. */

#include <glib/gi18n.h>

#include "base/trc-inflate.h"
#include "document/trc-unpack-private.h"

#define MB G_GUINT64_CONSTANT (1000000)
#define GB (1000 * MB)

#define MAX_MEMBERS 250000
#define MAX_NAMES_MB 64

/* A .tar.gz has two. It puts an end to an archive that holds itself. */
#define MAX_LAYERS 8

/* A guess, since an archive does not say how many it has. */
#define MEMBERS_IN_START 4

static gboolean G_GNUC_PRINTF (2, 3) refuse (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (
      error, g_error_new_valist (G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE, format, arguments));
  va_end (arguments);
  return FALSE;
}

void
trc_unpacking_advance (TrcUnpacking *self, guint64 size)
{
  trc_progress_advance (self->progress, size);
  if (self->n_layers == 0)
    self->packed_size += size;
}

gboolean
trc_unpacking_count_size (TrcUnpacking *self, guint64 size, GError **error)
{
  /* The ratio is judged as the bytes come, so a bomb is refused after its first gigabyte. */
  guint64 allowed = trc_get_disk_inflation_limit (self->packed_size);

  if (size <= allowed - self->unpacked_size)
    {
      self->unpacked_size += size;
      return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
    }

  if (allowed == TRC_MAX_DISK_GB * GB)
    return refuse (error, _ ("It unpacks to more than the limit of %'d GB"), TRC_MAX_DISK_GB);

  return refuse (
      error,
      _ ("It unpacks to more than the limit of %'d GB or %d times its size; if you trust "
         "it, unpack it first"),
      TRC_FREE_DISK_GB, TRC_MAX_DISK_RATIO);
}

gboolean
trc_unpacking_count_member (TrcUnpacking *self, const char *name, GError **error)
{
  self->n_members++;
  self->names_size += strlen (name);

  if (self->n_members > MAX_MEMBERS)
    return refuse (error,
                   ngettext ("It holds more than the limit of %'d file",
                             "It holds more than the limit of %'d files", MAX_MEMBERS),
                   MAX_MEMBERS);
  if (self->names_size > MAX_NAMES_MB * MB)
    return refuse (error, _ ("The names of its files take more than the limit of %'d MB"),
                   MAX_NAMES_MB);

  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

gboolean
trc_unpacking_check_layers (const TrcUnpacking *self, GError **error)
{
  return self->n_layers < MAX_LAYERS ||
         refuse (error,
                 ngettext ("It is packed more than the limit of %'d layer deep",
                           "It is packed more than the limit of %'d layers deep", MAX_LAYERS),
                 MAX_LAYERS);
}

gboolean
trc_unpacking_has_enough (TrcUnpacking *self, guint64 n_written, double share)
{
  if (self->start == NULL ||
      n_written < self->start->size / (self->n_members > 0 ? MEMBERS_IN_START : 1))
    return FALSE;

  self->start->left_out += (guint64) ((double) n_written * (1 / CLAMP (share, 1e-6, 1) - 1));
  return TRUE;
}

gboolean
trc_unpacking_write (TrcUnpacking *self, const void *data, gsize size, GError **error)
{
  return trc_unpacking_count_size (self, size, error) &&
         trc_spool_write (self->spool, data, size, error);
}
