/* gzip goes through GIO, because libarchive drops the last block of a file that is cut off. */

#include <glib/gi18n.h>

#include "document/trc-spool.h"
#include "document/trc-unpack-private.h"

#define TRAILER_SIZE 8

/* The converter loses the output of a call that fails, so it is fed a little at a time. */
#define FEED_SIZE ((gsize) 16 * 1024)

static gboolean
has_magic (const guint8 *data, gsize size)
{
  return size >= 2 && data[0] == 0x1f && data[1] == 0x8b;
}

static gsize
get_feed_size (gsize n_left)
{
  /* The checksum goes in alone: if it is wrong, all before it is still kept. */
  return n_left > TRAILER_SIZE ? MIN (n_left - TRAILER_SIZE, FEED_SIZE) : n_left;
}

static void
report_damage (TrcUnpacking *self, const TrcInput *input, const GError *damage, gsize offset)
{
  gsize n_left = g_bytes_get_size (input->bytes) - offset;

  if (g_error_matches (damage, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    trc_problems_add (self->problems, input->name, _ ("The compressed file is cut off"), offset, 0);
  else
    trc_problems_add (self->problems, input->name, _ ("The compressed data is damaged"), offset,
                      n_left > TRAILER_SIZE ? n_left : 0);
}

static gboolean
inflate_members (TrcUnpacking *self, const TrcInput *input, TrcSpool *spool, GError **error)
{
  g_autoptr (GConverter) converter =
      G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));
  g_autofree char *buffer = g_malloc (TRC_UNPACK_BUFFER_SIZE);
  gsize size, offset = 0;
  const guint8 *data = g_bytes_get_data (input->bytes, &size);

  while (!g_cancellable_set_error_if_cancelled (self->cancellable, error))
    {
      g_autoptr (GError) damage = NULL;
      gsize n_read, n_written;
      GConverterResult result = g_converter_convert (
          converter, data + offset, get_feed_size (size - offset), buffer, TRC_UNPACK_BUFFER_SIZE,
          G_CONVERTER_NO_FLAGS, &n_read, &n_written, &damage);

      if (result == G_CONVERTER_ERROR)
        {
          report_damage (self, input, damage, offset);
          return TRUE;
        }

      if (!trc_spool_write (spool, buffer, n_written, error))
        return FALSE;
      offset += n_read;
      trc_progress_advance (self->progress, n_read);

      if (result != G_CONVERTER_FINISHED)
        continue;

      /* Members may follow one another, and some writers pad the last with zeros. */
      while (offset < size && data[offset] == 0)
        offset++;
      if (offset == size)
        return TRUE;
      g_converter_reset (converter);
    }

  return FALSE;
}

gboolean
trc_unpack_gzip (TrcUnpacking *self, const TrcInput *input, GPtrArray *contents, GError **error)
{
  g_autoptr (TrcSpool) spool = NULL;
  GBytes *bytes;

  if (!has_magic (g_bytes_get_data (input->bytes, NULL), g_bytes_get_size (input->bytes)))
    return TRUE;

  spool = trc_spool_new (error);
  if (spool == NULL || !inflate_members (self, input, spool, error))
    return FALSE;

  bytes = trc_spool_map (spool, error);
  if (bytes != NULL)
    trc_inputs_add (contents, input->name, bytes);

  return bytes != NULL;
}
