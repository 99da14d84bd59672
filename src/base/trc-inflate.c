#include "base/trc-inflate.h"

#define ZLIB_CONST

#include <bzlib.h>
#include <lzma.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/trc-heap.h"

#define MAGIC_SIZE 4
#define BUFFER_SIZE (256u << 10)

#define GB G_GUINT64_CONSTANT (1000000000)

/* Added to zlib's window bits, it asks for gzip's header and trailer. */
#define GZIP_WRAPPER 16

typedef struct _Decoder Decoder;

typedef enum
{
  STEP_GOES_ON,
  STEP_ENDED, /* A whole stream has. */
  STEP_DAMAGED,
  STEP_NO_MEMORY,
} StepResult;

/* A step lowers the two sizes by what it reads and writes, also when it fails. */
typedef struct
{
  const guint8 *in;
  guint in_size;
  guint8 *out;
  guint out_size;
} Step;

/* A stream may begin where another has ended, and end() must allow one that never began. */
typedef struct
{
  const char *suffix;
  gboolean (*begin) (Decoder *self);
  StepResult (*step) (Decoder *self, Step *step);
  void (*end) (Decoder *self);
} Codec;

struct _Decoder
{
  TrcCompression compression;
  gboolean allows_long_window;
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
begin_gzip (Decoder *self)
{
  return inflateReset (&self->gzip) == Z_OK ||
         inflateInit2 (&self->gzip,
                       MAX_WBITS + (self->compression == TRC_GZIP ? GZIP_WRAPPER : 0)) == Z_OK;
}

static StepResult
step_gzip (Decoder *self, Step *step)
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
    return STEP_GOES_ON;
  if (status == Z_STREAM_END)
    return STEP_ENDED;
  return status == Z_MEM_ERROR ? STEP_NO_MEMORY : STEP_DAMAGED;
}

static void
end_gzip (Decoder *self)
{
  inflateEnd (&self->gzip);
}

static gboolean
begin_zstd (Decoder *self)
{
  if (self->zstd.stream == NULL)
    self->zstd.stream = ZSTD_createDStream ();
  if (self->zstd.stream == NULL)
    return FALSE;

  self->zstd.n_wanted = ZSTD_initDStream (self->zstd.stream);
  if (self->allows_long_window)
    ZSTD_DCtx_setParameter (self->zstd.stream, ZSTD_d_windowLogMax,
                            ZSTD_dParam_getBounds (ZSTD_d_windowLogMax).upperBound);
  return TRUE;
}

/* A call that fails does not say what it wrote, so each gets only the one block that it wants. */
static StepResult
step_zstd (Decoder *self, Step *step)
{
  ZSTD_inBuffer in = { step->in, MIN (step->in_size, self->zstd.n_wanted), 0 };
  ZSTD_outBuffer out = { step->out, step->out_size, 0 };
  gsize status = ZSTD_decompressStream (self->zstd.stream, &out, &in);

  step->in_size -= (guint) in.pos;
  step->out_size -= (guint) out.pos;
  self->zstd.n_wanted = status;

  if (!ZSTD_isError (status))
    return status == 0 ? STEP_ENDED : STEP_GOES_ON;
  return ZSTD_getErrorCode (status) == ZSTD_error_memory_allocation ? STEP_NO_MEMORY : STEP_DAMAGED;
}

static void
end_zstd (Decoder *self)
{
  ZSTD_freeDStream (self->zstd.stream);
}

static gboolean
begin_xz (Decoder *self)
{
  return lzma_stream_decoder (&self->xz, G_MAXUINT64, 0) == LZMA_OK;
}

static StepResult
step_xz (Decoder *self, Step *step)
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
    return STEP_GOES_ON;
  if (status == LZMA_STREAM_END)
    return STEP_ENDED;
  return status == LZMA_MEM_ERROR ? STEP_NO_MEMORY : STEP_DAMAGED;
}

static void
end_xz (Decoder *self)
{
  lzma_end (&self->xz);
}

static void
end_bzip2 (Decoder *self)
{
  BZ2_bzDecompressEnd (&self->bzip2);
}

static gboolean
begin_bzip2 (Decoder *self)
{
  end_bzip2 (self);
  return BZ2_bzDecompressInit (&self->bzip2, 0, 0) == BZ_OK;
}

static StepResult
step_bzip2 (Decoder *self, Step *step)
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
    return STEP_GOES_ON;
  if (status == BZ_STREAM_END)
    return STEP_ENDED;
  return status == BZ_MEM_ERROR ? STEP_NO_MEMORY : STEP_DAMAGED;
}

static const Codec codecs[] = {
  [TRC_GZIP] = { ".gz", begin_gzip, step_gzip, end_gzip },
  [TRC_ZSTD] = { ".zst", begin_zstd, step_zstd, end_zstd },
  [TRC_XZ] = { ".xz", begin_xz, step_xz, end_xz },
  [TRC_BZIP2] = { ".bz2", begin_bzip2, step_bzip2, end_bzip2 },
  [TRC_ZLIB] = { NULL, begin_gzip, step_gzip, end_gzip },
};

TrcCompression
trc_find_compression (GBytes *bytes)
{
  static const struct
  {
    guint32 magic, mask;
    TrcCompression compression;
  } magics[] = {
    { 0x1f8b0800, 0xffffff00, TRC_GZIP }, { 0x28b52ffd, 0xffffffff, TRC_ZSTD },
    { 0x502a4d18, 0xf0ffffff, TRC_ZSTD }, /* pzstd begins with a frame that is to be skipped. */
    { 0xfd377a58, 0xffffffff, TRC_XZ },   { 0x425a6830, 0xfffffff0, TRC_BZIP2 },
  };
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  guint32 magic = 0;

  for (gsize i = 0; i < MAGIC_SIZE; i++)
    magic = magic << 8 | (i < size ? data[i] : 0);

  for (gsize i = 0; i < G_N_ELEMENTS (magics); i++)
    if ((magic & magics[i].mask) == magics[i].magic)
      return magics[i].compression;

  return TRC_UNCOMPRESSED;
}

gsize
trc_measure_uncompressed_name (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (codecs); i++)
    if (codecs[i].suffix != NULL && g_str_has_suffix (name, codecs[i].suffix))
      return strlen (name) - strlen (codecs[i].suffix);

  return strlen (name);
}

guint64
trc_get_disk_inflation_limit (guint64 packed_size)
{
  return CLAMP (packed_size * TRC_MAX_DISK_RATIO, TRC_FREE_DISK_GB * GB, TRC_MAX_DISK_GB * GB);
}

guint64
trc_get_memory_inflation_limit (guint64 packed_size)
{
  guint64 memory = (guint64) sysconf (_SC_PHYS_PAGES) * (guint64) sysconf (_SC_PAGESIZE);

  return MIN (((guint64) TRC_FREE_MEMORY_MIB << 20) + TRC_MAX_MEMORY_RATIO * packed_size,
              trc_heap_can_spill () ? TRC_MAX_DISK_GB * GB : memory / 2);
}

static TrcInflated
run_stream (Decoder *self, TrcInflation *inflation, TrcInflateFunc func, gpointer user_data)
{
  const Codec *codec = &codecs[self->compression];
  g_autofree guint8 *buffer = g_malloc (BUFFER_SIZE);
  StepResult result = codec->begin (self) ? STEP_GOES_ON : STEP_NO_MEMORY;

  while (result == STEP_GOES_ON)
    {
      guint n_offered = (guint) MIN (inflation->size - inflation->n_read, BUFFER_SIZE);
      Step step = { inflation->data + inflation->n_read, n_offered, buffer, BUFFER_SIZE };

      result = codec->step (self, &step);
      inflation->n_read += n_offered - step.in_size;
      if (!func (buffer, BUFFER_SIZE - step.out_size, user_data))
        return TRC_INFLATED_STOPPED;
      if (result == STEP_GOES_ON && step.in_size == n_offered && step.out_size == BUFFER_SIZE)
        return TRC_INFLATED_CUT;
    }

  return result == STEP_ENDED     ? TRC_INFLATED_WHOLE
         : result == STEP_DAMAGED ? TRC_INFLATED_DAMAGED
                                  : TRC_INFLATED_NO_MEMORY;
}

void
trc_inflate (TrcInflation *self, TrcInflateFunc func, gpointer user_data)
{
  Decoder decoder;

  memset (&decoder, 0, sizeof decoder);
  decoder.compression = self->compression;
  decoder.allows_long_window = self->allows_long_window;
  self->n_read = 0;

  /* Streams may follow one another, with zeros between them and after the last. */
  do
    {
      self->outcome = run_stream (&decoder, self, func, user_data);
      while (self->outcome == TRC_INFLATED_WHOLE && self->n_read < self->size &&
             self->data[self->n_read] == 0)
        self->n_read++;
    }
  while (self->outcome == TRC_INFLATED_WHOLE && self->n_read < self->size &&
         self->compression != TRC_ZLIB);

  codecs[self->compression].end (&decoder);
}

typedef struct
{
  GString *bytes;
  gsize max_size;
  GCancellable *cancellable;
} Collector;

static gboolean
collect_cb (const guint8 *data, gsize size, gpointer user_data)
{
  Collector *self = user_data;
  gsize room = self->max_size - self->bytes->len;

  g_string_append_len (self->bytes, (const char *) data, (gssize) MIN (size, room));
  return size <= room && !g_cancellable_is_cancelled (self->cancellable);
}

GBytes *
trc_inflate_to_memory (TrcInflation *self, gsize max_size, GCancellable *cancellable)
{
  Collector collector = { g_string_new (NULL), max_size, cancellable };
  gsize size;

  trc_inflate (self, collect_cb, &collector);
  size = collector.bytes->len;
  return g_bytes_new_take (g_realloc (g_string_free (collector.bytes, FALSE), size), size);
}
