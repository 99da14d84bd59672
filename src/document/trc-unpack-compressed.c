/* Takes the compression off a file. */

#include <glib/gi18n.h>

#include "document/trc-decompressor.h"
#include "document/trc-unpack-private.h"

/* Streams may follow one another, with zeros between them and after the last. */
static gsize
skip_padding (const guint8 *data, gsize size, gsize offset)
{
  while (offset < size && data[offset] == 0)
    offset++;

  return offset;
}

static gboolean
decompress (TrcUnpacking *self, const TrcInput *input, GError **error)
{
  g_autoptr (TrcDecompressor) decompressor = trc_decompressor_new (input->bytes);
  g_autofree guint8 *buffer = g_malloc (TRC_UNPACK_BUFFER_SIZE);
  gsize size, offset = 0;
  const guint8 *data = g_bytes_get_data (input->bytes, &size);

  for (;;)
    {
      guint n_offered = (guint) MIN (size - offset, TRC_UNPACK_BUFFER_SIZE);
      TrcStep step = { data + offset, n_offered, buffer, TRC_UNPACK_BUFFER_SIZE };
      TrcStepResult result = trc_decompressor_step (decompressor, &step);
      gsize n_read = n_offered - step.in_size;
      gsize n_written = TRC_UNPACK_BUFFER_SIZE - step.out_size;

      offset += n_read;
      trc_unpacking_advance (self, n_read);
      if (!trc_unpacking_write (self, buffer, n_written, error))
        return FALSE;

      switch (result)
        {
        case TRC_STEP_GOES_ON:
          if (n_read > 0 || n_written > 0)
            break;
          trc_problems_add (self->problems, input->name, _ ("The compressed file is cut off"),
                            offset, 0);
          return TRUE;

        case TRC_STEP_ENDED:
          offset = skip_padding (data, size, offset);
          if (offset == size)
            return TRUE;
          break;

        case TRC_STEP_DAMAGED:
          trc_problems_add (self->problems, input->name, _ ("The compressed data is damaged"),
                            offset, size - offset);
          return TRUE;

        case TRC_STEP_NO_MEMORY:
          g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                               _ ("There is not enough memory to unpack it"));
          return FALSE;
        }
    }
}

GBytes *
trc_unpack_compressed (TrcUnpacking *self, const TrcInput *input, GError **error)
{
  return decompress (self, input, error) ? trc_spool_take (self->spool, error) : NULL;
}
