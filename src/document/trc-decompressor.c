#include "document/trc-decompressor.h"

#define ZLIB_CONST

#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define MAGIC_SIZE 4

/* Added to zlib's window bits, it asks for gzip's header and trailer. */
#define GZIP_WRAPPER 16

/* A stream may begin where another has ended, and end() must allow one that never began. */
typedef struct
{
  const char *suffix;
  guint32 magic;
  guint32 magic_mask;
  gboolean (*begin) (TrcDecompressor *self);
  TrcStepResult (*step) (TrcDecompressor *self, TrcStep *step);
  void (*end) (TrcDecompressor *self);
} Codec;

struct _TrcDecompressor
{
  const Codec *codec;
  gboolean is_in_stream;
  union
  {
    z_stream gzip;
    lzma_stream xz;
    bz_stream bzip2;
    struct
    {
      ZSTD_DStream *stream;
      gsize n_wanted;
    } zstd;
  };
};

static gboolean
begin_gzip (TrcDecompressor *self)
{
  return inflateReset (&self->gzip) == Z_OK ||
         inflateInit2 (&self->gzip, MAX_WBITS + GZIP_WRAPPER) == Z_OK;
}

static TrcStepResult
step_gzip (TrcDecompressor *self, TrcStep *step)
{
  z_stream *stream = &self->gzip;
  int status;

  stream->next_in = step->in;
  stream->avail_in = step->in_size;
  stream->next_out = step->out;
  stream->avail_out = step->out_size;
  status = inflate (stream, Z_NO_FLUSH);
  step->in_size = stream->avail_in;
  step->out_size = stream->avail_out;

  if (status == Z_OK || status == Z_BUF_ERROR)
    return TRC_STEP_GOES_ON;
  if (status == Z_STREAM_END)
    return TRC_STEP_ENDED;
  return status == Z_MEM_ERROR ? TRC_STEP_NO_MEMORY : TRC_STEP_DAMAGED;
}

static void
end_gzip (TrcDecompressor *self)
{
  inflateEnd (&self->gzip);
}

static gboolean
begin_zstd (TrcDecompressor *self)
{
  if (self->zstd.stream == NULL)
    self->zstd.stream = ZSTD_createDStream ();
  if (self->zstd.stream == NULL)
    return FALSE;

  /* Large traces are what people use "zstd --long" for. */
  self->zstd.n_wanted = ZSTD_initDStream (self->zstd.stream);
  ZSTD_DCtx_setParameter (self->zstd.stream, ZSTD_d_windowLogMax,
                          ZSTD_dParam_getBounds (ZSTD_d_windowLogMax).upperBound);
  return TRUE;
}

/* A call that fails does not say what it wrote, so each gets only the one block that it wants. */
static TrcStepResult
step_zstd (TrcDecompressor *self, TrcStep *step)
{
  ZSTD_inBuffer in = { step->in, MIN (step->in_size, self->zstd.n_wanted), 0 };
  ZSTD_outBuffer out = { step->out, step->out_size, 0 };
  gsize status = ZSTD_decompressStream (self->zstd.stream, &out, &in);

  step->in_size -= (guint) in.pos;
  step->out_size -= (guint) out.pos;
  self->zstd.n_wanted = status;

  if (!ZSTD_isError (status))
    return status == 0 ? TRC_STEP_ENDED : TRC_STEP_GOES_ON;
  return ZSTD_getErrorCode (status) == ZSTD_error_memory_allocation ? TRC_STEP_NO_MEMORY
                                                                    : TRC_STEP_DAMAGED;
}

static void
end_zstd (TrcDecompressor *self)
{
  ZSTD_freeDStream (self->zstd.stream);
}

static gboolean
begin_xz (TrcDecompressor *self)
{
  return lzma_stream_decoder (&self->xz, G_MAXUINT64, 0) == LZMA_OK;
}

static TrcStepResult
step_xz (TrcDecompressor *self, TrcStep *step)
{
  lzma_stream *stream = &self->xz;
  lzma_ret status;

  stream->next_in = step->in;
  stream->avail_in = step->in_size;
  stream->next_out = step->out;
  stream->avail_out = step->out_size;
  status = lzma_code (stream, LZMA_RUN);
  step->in_size = (guint) stream->avail_in;
  step->out_size = (guint) stream->avail_out;

  if (status == LZMA_OK || status == LZMA_BUF_ERROR)
    return TRC_STEP_GOES_ON;
  if (status == LZMA_STREAM_END)
    return TRC_STEP_ENDED;
  return status == LZMA_MEM_ERROR ? TRC_STEP_NO_MEMORY : TRC_STEP_DAMAGED;
}

static void
end_xz (TrcDecompressor *self)
{
  lzma_end (&self->xz);
}

static void
end_bzip2 (TrcDecompressor *self)
{
  BZ2_bzDecompressEnd (&self->bzip2);
}

static gboolean
begin_bzip2 (TrcDecompressor *self)
{
  end_bzip2 (self);
  return BZ2_bzDecompressInit (&self->bzip2, 0, 0) == BZ_OK;
}

static TrcStepResult
step_bzip2 (TrcDecompressor *self, TrcStep *step)
{
  bz_stream *stream = &self->bzip2;
  int status;

  stream->next_in = (char *) step->in;
  stream->avail_in = step->in_size;
  stream->next_out = (char *) step->out;
  stream->avail_out = step->out_size;
  status = BZ2_bzDecompress (stream);
  step->in_size = stream->avail_in;
  step->out_size = stream->avail_out;

  if (status == BZ_OK)
    return TRC_STEP_GOES_ON;
  if (status == BZ_STREAM_END)
    return TRC_STEP_ENDED;
  return status == BZ_MEM_ERROR ? TRC_STEP_NO_MEMORY : TRC_STEP_DAMAGED;
}

static const Codec codecs[] = {
  { ".gz", 0x1f8b0800, 0xffffff00, begin_gzip, step_gzip, end_gzip },
  { ".zst", 0x28b52ffd, 0xffffffff, begin_zstd, step_zstd, end_zstd },
  /* pzstd begins with a frame that is to be skipped. */
  { ".zst", 0x502a4d18, 0xf0ffffff, begin_zstd, step_zstd, end_zstd },
  { ".xz", 0xfd377a58, 0xffffffff, begin_xz, step_xz, end_xz },
  { ".bz2", 0x425a6830, 0xfffffff0, begin_bzip2, step_bzip2, end_bzip2 },
};

static const Codec *
find_codec (GBytes *bytes)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  guint32 magic = 0;

  for (gsize i = 0; i < MAGIC_SIZE; i++)
    magic = magic << 8 | (i < size ? data[i] : 0);

  for (gsize i = 0; i < G_N_ELEMENTS (codecs); i++)
    if ((magic & codecs[i].magic_mask) == codecs[i].magic)
      return &codecs[i];

  return NULL;
}

gboolean
trc_is_compressed (GBytes *bytes)
{
  return find_codec (bytes) != NULL;
}

gsize
trc_measure_uncompressed_name (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (codecs); i++)
    if (g_str_has_suffix (name, codecs[i].suffix))
      return strlen (name) - strlen (codecs[i].suffix);

  return strlen (name);
}

TrcDecompressor *
trc_decompressor_new (GBytes *bytes)
{
  TrcDecompressor *self = g_new0 (TrcDecompressor, 1);

  self->codec = find_codec (bytes);
  g_assert (self->codec != NULL);
  return self;
}

void
trc_decompressor_free (TrcDecompressor *self)
{
  self->codec->end (self);
  g_free (self);
}

TrcStepResult
trc_decompressor_step (TrcDecompressor *self, TrcStep *step)
{
  TrcStepResult result;

  if (!self->is_in_stream && !self->codec->begin (self))
    return TRC_STEP_NO_MEMORY;

  result = self->codec->step (self, step);
  self->is_in_stream = result != TRC_STEP_ENDED;
  return result;
}
