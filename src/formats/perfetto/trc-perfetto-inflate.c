#include "formats/perfetto/trc-perfetto-inflate.h"

#include <gio/gio.h>
#include <zstd.h>

#include "formats/perfetto/trc-perfetto-packet.h"

/* A step that fails loses its output, so steps are short. */
#define STEP_SIZE ((gsize) 32 * 1024)

typedef enum
{
  STEP_GOES_ON,
  STEP_ENDS,
  STEP_FAILS,
} Step;

static Step
step_zlib (GConverter *converter, TrcWire *input, guint8 *output, gsize *n_written)
{
  g_autoptr (GError) error = NULL;
  gsize n_read;
  GConverterResult result =
      g_converter_convert (converter, input->at, trc_wire_get_length (*input), output, STEP_SIZE,
                           G_CONVERTER_NO_FLAGS, &n_read, n_written, &error);

  if (result == G_CONVERTER_ERROR)
    return STEP_FAILS;

  input->at += n_read;
  return result == G_CONVERTER_FINISHED ? STEP_ENDS : STEP_GOES_ON;
}

static Step
step_zstd (ZSTD_DStream *stream, TrcWire *input, guint8 *output, gsize *n_written)
{
  ZSTD_inBuffer from = { input->at, trc_wire_get_length (*input), 0 };
  ZSTD_outBuffer to = { output, STEP_SIZE, 0 };
  size_t n_wanted = ZSTD_decompressStream (stream, &to, &from);

  if (ZSTD_isError (n_wanted) || from.pos + to.pos == 0)
    return STEP_FAILS;

  input->at += from.pos;
  *n_written = to.pos;
  return n_wanted == 0 && trc_wire_is_empty (*input) ? STEP_ENDS : STEP_GOES_ON;
}

GBytes *
trc_perfetto_inflate (const TrcWireField *compressed, gsize max_size, TrcInflated *outcome)
{
  ZSTD_DStream *zstd = compressed->number == TRC_PACKET_ZSTD ? ZSTD_createDStream () : NULL;
  g_autoptr (GZlibDecompressor) zlib =
      zstd == NULL ? g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB) : NULL;
  TrcWire input = compressed->bytes;
  gsize size = 0, capacity = 0;
  Step step = STEP_GOES_ON;
  guint8 *data = NULL;

  while (step == STEP_GOES_ON && size <= max_size)
    {
      gsize n_written = 0;

      if (capacity - size < STEP_SIZE)
        {
          capacity = 2 * capacity + STEP_SIZE;
          data = g_realloc (data, capacity);
        }

      step = zstd != NULL ? step_zstd (zstd, &input, data + size, &n_written)
                          : step_zlib (G_CONVERTER (zlib), &input, data + size, &n_written);
      size += step != STEP_FAILS ? n_written : 0;
    }

  ZSTD_freeDStream (zstd);
  *outcome = size > max_size     ? TRC_INFLATED_TOO_LARGE
             : step == STEP_ENDS ? TRC_INFLATED_WHOLE
                                 : TRC_INFLATED_DAMAGED;
  size = MIN (size, max_size);
  return g_bytes_new_take (g_realloc (data, size), size);
}
