#include "formats/perfetto/trc-perfetto-slices.h"

#include "base/trc-mapping.h"
#include "base/trc-workers.h"

#define SLICE_SIZE ((gsize) 512 << 10)
#define SLICES_PER_ROUND 8
#define ROUND_SIZE (SLICES_PER_ROUND * SLICE_SIZE)
#define MAX_PACKETS (SLICE_SIZE / 16)

/* Packets that are larger than this are too few to be worth it. */
#define MAX_SEARCH 1024

typedef struct
{
  TrcPerfettoPacket *packets;
  guint n_packets;
} Slice;

/* In each round, one job follows some slices while the others read as many after those. */
typedef struct
{
  GBytes *bytes;
  const guint8 *data;
  gsize size;
  TrcPerfettoSliceFunc func;
  gpointer user_data;

  gsize offset; /* Of the first slice to follow. */
  Slice slices[2 * SLICES_PER_ROUND];
} Round;

static Slice *
get_slice (Round *self, gsize offset)
{
  return &self->slices[offset / SLICE_SIZE % G_N_ELEMENTS (self->slices)];
}

static void
read_slice (Round *self, gsize offset)
{
  Slice *slice = get_slice (self, offset);
  TrcWire rest = { self->data + offset, self->data + self->size };
  const guint8 *limit = trc_wire_clip (rest, SLICE_SIZE).end;
  guint n_packets = 0;

  trc_mapping_prefetch (self->bytes, offset, (gsize) (limit - rest.at));
  rest.at = trc_perfetto_packet_find (rest, MAX_SEARCH);
  if (slice->packets == NULL)
    slice->packets = g_new (TrcPerfettoPacket, MAX_PACKETS);

  while (rest.at != NULL && rest.at < limit && n_packets < MAX_PACKETS &&
         trc_perfetto_packet_read (&rest, &slice->packets[n_packets]))
    n_packets++;

  slice->n_packets = n_packets;
}

static void
follow_slice (Round *self, gsize offset)
{
  const Slice *slice = get_slice (self, offset);
  TrcPerfettoAhead ahead = { NULL, NULL };

  if (slice->n_packets > 0)
    ahead = (TrcPerfettoAhead){ slice->packets, slice->packets + slice->n_packets };

  self->func (self->data + MIN (offset + SLICE_SIZE, self->size), ahead, self->user_data);
}

static guint
count_slices (const Round *self, gsize offset)
{
  return offset < self->size
             ? (guint) ((MIN (self->size - offset, ROUND_SIZE) - 1) / SLICE_SIZE + 1)
             : 0;
}

static void
run_job (guint index, gpointer user_data)
{
  Round *self = user_data;

  if (index > 0)
    read_slice (self, self->offset + ROUND_SIZE + (index - 1) * SLICE_SIZE);
  else
    for (guint i = 0; i < count_slices (self, self->offset); i++)
      follow_slice (self, self->offset + i * SLICE_SIZE);
}

void
trc_perfetto_foreach_slice (GBytes *bytes,
                            TrcPerfettoSliceFunc func,
                            gpointer user_data,
                            GCancellable *cancellable)
{
  Round self = { bytes, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), func, user_data };

  for (; self.offset < self.size && !g_cancellable_is_cancelled (cancellable);
       self.offset += ROUND_SIZE)
    trc_run_jobs (1 + count_slices (&self, self.offset + ROUND_SIZE), run_job, &self, cancellable);

  for (gsize i = 0; i < G_N_ELEMENTS (self.slices); i++)
    g_free (self.slices[i].packets);
}
