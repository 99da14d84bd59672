/* Turns UTF-16, as Windows PowerShell saves what is redirected, into the UTF-8 that formats read.
 */

#include <glib/gi18n.h>

#include "document/trc-unpack-private.h"

gboolean
trc_is_utf16 (GBytes *bytes)
{
  const char *mark = g_bytes_get_region (bytes, 1, 0, 2);

  return mark != NULL && (memcmp (mark, "\xff\xfe", 2) == 0 || memcmp (mark, "\xfe\xff", 2) == 0);
}

GBytes *
trc_unpack_utf16 (TrcUnpacking *self, const TrcInput *input, GError **error)
{
  g_autoptr (GCharsetConverter) converter = g_charset_converter_new ("UTF-8", "UTF-16", error);
  g_autofree char *buffer = g_malloc (TRC_UNPACK_BUFFER_SIZE);
  gsize size, offset = 0, n_read, n_written;
  const char *text = g_bytes_get_data (input->bytes, &size);

  if (converter == NULL)
    return NULL;

  for (;
       offset < size && g_converter_convert (G_CONVERTER (converter), text + offset, size - offset,
                                             buffer, TRC_UNPACK_BUFFER_SIZE, G_CONVERTER_NO_FLAGS,
                                             &n_read, &n_written, NULL) != G_CONVERTER_ERROR;
       offset += n_read)
    {
      trc_unpacking_advance (self, n_read);
      if (!trc_unpacking_write (self, buffer, n_written, error))
        return NULL;
      if (trc_unpacking_has_enough (self, offset / 2, (double) offset / (double) size))
        return trc_spool_take (self->spool, error);
    }

  if (offset < size)
    trc_problems_add (self->problems, input->name,
                      _ ("The UTF-16 text is damaged or cut off, and the rest was left out"),
                      offset, size - offset);
  return trc_spool_take (self->spool, error);
}
