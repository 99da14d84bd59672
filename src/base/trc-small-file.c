#include "base/trc-small-file.h"

#include <glib/gi18n.h>

char *
trc_read_small_file (GFile *file,
                     guint limit_mib,
                     gsize *length,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, error);
  gsize limit = (gsize) limit_mib << 20;

  /* Only the pages that are filled take memory. */
  g_autofree char *text = g_malloc (limit + 1);

  if (stream == NULL || !g_input_stream_read_all (G_INPUT_STREAM (stream), text, limit + 1, length,
                                                  cancellable, error))
    return NULL;

  if (*length > limit)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                   _ ("The file is larger than the limit of %'u MiB"), limit_mib);
      return NULL;
    }

  text[*length] = '\0';
  return g_steal_pointer (&text);
}
