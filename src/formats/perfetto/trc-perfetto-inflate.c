#include "formats/perfetto/trc-perfetto-inflate.h"

#include <gio/gio.h>
#include <unistd.h>
#include <zstd.h>

#include "base/trc-workers.h"
#include "formats/perfetto/trc-perfetto-limits.h"
#include "formats/perfetto/trc-perfetto-packet.h"

/* A step that fails loses its output, so steps are short. */
#define STEP_SIZE ((gsize) 32 * 1024)

/* How many packets are inflated together, from how much of the file, and to what size each. */
#define MAX_AHEAD 64
#define LOOKAHEAD_SIZE ((gsize) 8 << 20)
#define MAX_SIZE_AHEAD ((guint64) 16 << 20)

typedef struct
{
  TrcWireField compressed;
  GBytes *bytes;
  TrcInflated outcome;
} Job;

struct _TrcPerfettoInflater
{
  guint64 allowance; /* Inflated packets stay in memory. */
  Job jobs[MAX_AHEAD];
  guint n_jobs;
  guint n_taken;
};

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
          capacity = MIN (2 * capacity, max_size) + STEP_SIZE;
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

TrcPerfettoInflater *
trc_perfetto_inflater_new (gsize file_size)
{
  guint64 memory = (guint64) sysconf (_SC_PHYS_PAGES) * (guint64) sysconf (_SC_PAGESIZE);
  TrcPerfettoInflater *self = g_new0 (TrcPerfettoInflater, 1);

  self->allowance = MIN (TRC_FREE_INFLATION + TRC_MAX_INFLATION * (guint64) file_size, memory / 2);
  return self;
}

/* Drops those that the survey has passed over. */
static void
drop_jobs_before (TrcPerfettoInflater *self, const guint8 *at)
{
  while (self->n_taken < self->n_jobs && self->jobs[self->n_taken].compressed.bytes.at < at)
    g_bytes_unref (self->jobs[self->n_taken++].bytes);
}

void
trc_perfetto_inflater_free (TrcPerfettoInflater *self)
{
  while (self->n_taken < self->n_jobs)
    g_bytes_unref (self->jobs[self->n_taken++].bytes);
  g_free (self);
}

static void
run_job (guint index, gpointer user_data)
{
  TrcPerfettoInflater *self = user_data;
  Job *job = &self->jobs[index];

  job->bytes = trc_perfetto_inflate (
      &job->compressed, MIN (self->allowance / self->n_jobs, MAX_SIZE_AHEAD), &job->outcome);
}

static void
inflate_ahead (TrcPerfettoInflater *self, const TrcWireField *first, TrcWire following)
{
  TrcPerfettoPacket packet;

  following = trc_wire_clip (following, LOOKAHEAD_SIZE);
  self->jobs[0].compressed = *first;
  self->n_jobs = 1;
  self->n_taken = 0;

  while (self->n_jobs < MAX_AHEAD && trc_perfetto_packet_read (&following, &packet))
    {
      self->jobs[self->n_jobs].compressed = trc_perfetto_packet_get_compressed (&packet);
      self->n_jobs += self->jobs[self->n_jobs].compressed.number != 0;
    }

  trc_run_jobs (self->n_jobs, run_job, self, NULL);
}

GBytes *
trc_perfetto_inflater_take (TrcPerfettoInflater *self,
                            const TrcWireField *compressed,
                            TrcWire following,
                            TrcInflated *outcome)
{
  Job job;

  drop_jobs_before (self, compressed->bytes.at);
  if (self->n_taken == self->n_jobs)
    inflate_ahead (self, compressed, following);

  job = self->jobs[self->n_taken++];
  if (job.compressed.bytes.at != compressed->bytes.at || job.outcome == TRC_INFLATED_TOO_LARGE ||
      g_bytes_get_size (job.bytes) > self->allowance)
    {
      g_bytes_unref (job.bytes);
      job.bytes = trc_perfetto_inflate (compressed, MIN (self->allowance, TRC_MAX_PACKET_SIZE),
                                        &job.outcome);
    }

  self->allowance -= g_bytes_get_size (job.bytes);
  *outcome = job.outcome;
  return job.bytes;
}
