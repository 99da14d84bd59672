#include "formats/perfetto/trc-perfetto-inflate.h"

#include "base/trc-workers.h"
#include "formats/perfetto/trc-perfetto-limits.h"
#include "formats/perfetto/trc-perfetto-packet.h"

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

static GBytes *
inflate_packet (const TrcWireField *compressed, gsize max_size, TrcInflated *outcome)
{
  TrcInflation inflation = { compressed->number == TRC_PACKET_ZSTD ? TRC_ZSTD : TRC_ZLIB,
                             compressed->bytes.at, trc_wire_get_length (compressed->bytes) };
  GBytes *bytes = trc_inflate_to_memory (&inflation, max_size, NULL);

  *outcome = inflation.outcome;
  return bytes;
}

TrcPerfettoInflater *
trc_perfetto_inflater_new (guint64 allowance)
{
  TrcPerfettoInflater *self = g_new0 (TrcPerfettoInflater, 1);

  self->allowance = allowance;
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

  job->bytes = inflate_packet (&job->compressed,
                               MIN (self->allowance / self->n_jobs, MAX_SIZE_AHEAD), &job->outcome);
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
  if (job.compressed.bytes.at != compressed->bytes.at || job.outcome == TRC_INFLATED_STOPPED ||
      g_bytes_get_size (job.bytes) > self->allowance)
    {
      g_bytes_unref (job.bytes);
      job.bytes =
          inflate_packet (compressed, MIN (self->allowance, TRC_MAX_PACKET_SIZE), &job.outcome);
    }

  self->allowance -= g_bytes_get_size (job.bytes);
  *outcome = job.outcome;
  return job.bytes;
}
