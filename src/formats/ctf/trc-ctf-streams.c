/* Arranges the packets of all files into streams. Rotation spreads a stream over several files, in
 * no order of their names, and overlapping snapshots repeat its packets. */

#include "formats/ctf/trc-ctf-private.h"

/* Consecutive packets of one stream in one file. They keep their order whatever their times say. */
typedef struct
{
  const TrcCtfPacket *first;
  guint length;
} Run;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static void
search_file (TrcScanner *scanner, guint index)
{
  const TrcCtfSource *source = (TrcCtfSource *) scanner->source;

  trc_ctf_find_packets (source->plan, &g_array_index (source->files, TrcInput, index), scanner);
}

/* Files can be joined only if they say which stream they are, and when. */
static gboolean
can_span_files (const TrcCtfPacket *packet)
{
  return trc_ctf_packet_has (packet, TRC_CTF_STREAM_ID) &&
         trc_ctf_packet_has (packet, TRC_CTF_TIMESTAMP);
}

static int
compare_streams (const TrcCtfPacket *a, const TrcCtfPacket *b)
{
  if (a->plan != b->plan)
    return COMPARE (a->plan->id, b->plan->id);
  if (can_span_files (a) != can_span_files (b))
    return can_span_files (a) - can_span_files (b);
  if (a->stream_id != b->stream_id)
    return COMPARE (a->stream_id, b->stream_id);

  return can_span_files (a) ? 0 : COMPARE (a->file, b->file);
}

static int
compare_runs (gconstpointer data_a, gconstpointer data_b)
{
  const TrcCtfPacket *a = ((const Run *) data_a)->first, *b = ((const Run *) data_b)->first;
  int order = compare_streams (a, b);

  return order != 0 || !can_span_files (a) ? order : COMPARE (a->begin_cycles, b->begin_cycles);
}

static void
add_runs (GArray *runs, const GArray *packets)
{
  for (guint i = 0; i < packets->len; i++)
    {
      const TrcCtfPacket *packet = &g_array_index (packets, TrcCtfPacket, i);

      if (i == 0 || packet[-1].file != packet->file || compare_streams (packet - 1, packet) != 0)
        g_array_append_vals (runs, &(Run){ packet, 0 }, 1);
      g_array_index (runs, Run, runs->len - 1).length++;
    }
}

static guint
hash_packet (gconstpointer data)
{
  const TrcCtfPacket *packet = data;
  guint64 parts[] = { packet->stream_id, packet->begin_cycles, packet->end_cycles,
                      packet->sequence_number, packet->content_bits };
  guint64 hash = packet->plan->id;

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    hash = trc_hash_mix (hash, parts[i]);

  return (guint) (hash >> 32);
}

static gboolean
packets_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcCtfPacket *a = data_a, *b = data_b;

  return compare_streams (a, b) == 0 && a->begin_cycles == b->begin_cycles &&
         a->end_cycles == b->end_cycles && a->sequence_number == b->sequence_number &&
         a->content_bits == b->content_bits;
}

/* Whether another file has already given @packet. */
static gboolean
is_repeat (GHashTable *seen, const TrcCtfPacket *packet)
{
  const TrcCtfPacket *twin;

  if (!can_span_files (packet))
    return FALSE;

  twin = g_hash_table_lookup (seen, packet);
  if (twin == NULL)
    g_hash_table_add (seen, (gpointer) packet);

  return twin != NULL && twin->file != packet->file;
}

static const TrcStream *
add_stream (TrcTrace *trace, const TrcCtfLayout *layout, const TrcCtfPacket *first)
{
  TrcStream *stream = trc_trace_add_stream (
      trace, first->plan->stream_class,
      trc_ctf_packet_has (first, TRC_CTF_STREAM_ID) ? first->stream_id : trace->streams->len);

  /* Tracery writes the machine as the upper half of the id. */
  if (layout->is_own)
    {
      stream->machine = (guint32) (stream->id >> 32);
      stream->id &= G_MAXUINT32;
    }

  trc_attributes_set (&stream->attributes, "file",
                      g_variant_new_string (trc_input_get_basename (first->file)));
  return stream;
}

static void
join_runs (TrcCtfSource *self, const GArray *runs)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (hash_packet, packets_equal);
  const TrcStream *stream = NULL;
  guint64 locator = 0;

  for (guint i = 0; i < runs->len; i++)
    {
      const Run *run = &g_array_index (runs, Run, i);

      if (i == 0 || compare_streams (run[-1].first, run->first) != 0)
        stream = add_stream (self->parent.trace, self->plan->layout, run->first);

      for (const TrcCtfPacket *found = run->first; found < run->first + run->length; found++)
        {
          TrcCtfPacket *packet;

          if (is_repeat (seen, found))
            continue;

          g_array_append_vals (self->packets, found, 1);
          packet = &g_array_index (self->packets, TrcCtfPacket, self->packets->len - 1);
          packet->stream = stream;
          packet->first_locator = locator;
          locator += packet->content_bits;
        }
    }
}

void
trc_ctf_arrange_streams (TrcCtfSource *self, TrcIntake *intake)
{
  g_autoptr (GArray) packets = g_array_new (FALSE, FALSE, sizeof (TrcCtfPacket));
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (Run));

  trc_scan_pieces (&(TrcScan){ &self->parent, intake, .deferred = packets }, self->files->len,
                   search_file);
  add_runs (runs, packets);
  g_array_sort (runs, compare_runs);
  join_runs (self, runs);
}

/* A crashed tracer leaves the end at zero. */
static guint64
get_end_cycles (const TrcCtfPacket *packet)
{
  return MAX (packet->begin_cycles, packet->end_cycles);
}

static void
add_loss (const TrcCtfPacket *packet,
          TrcMessageType type,
          guint64 count,
          TrcCtfRange cycles,
          TrcBatch *batch)
{
  const TrcClockClass *clock = packet->plan->stream_class->clock_class;
  TrcMessage message = {
    .type = type, .stream = packet->stream, .time_ns = TRC_TIME_NONE, .count = count
  };

  if (clock != NULL && (trc_ctf_packet_has (packet, TRC_CTF_TIMESTAMP) ||
                        trc_ctf_packet_has (packet, TRC_CTF_END_TIMESTAMP)))
    {
      gint64 end_ns = trc_clock_class_take_snapshot (clock, cycles.high).time_ns;

      message.time_ns = trc_clock_class_take_snapshot (clock, cycles.low).time_ns;
      if (message.time_ns != TRC_TIME_NONE && end_ns > message.time_ns)
        message.duration_ns = end_ns - message.time_ns;
    }

  trc_batch_add (batch, message);
}

/* A counter may wrap around; but one that seems to leap by half its range has gone back. */
static guint64
get_increase (guint64 before, guint64 after, guint width)
{
  guint64 increase = (after - before) & trc_ctf_mask (width);

  return after >= before || increase <= trc_ctf_mask (width) / 2 ? increase : 0;
}

void
trc_ctf_add_losses (const TrcCtfPacket *previous, const TrcCtfPacket *packet, TrcBatch *batch)
{
  guint64 increase;

  if (previous == NULL)
    {
      /* The total may include losses from before the recording, so their number is unknown. */
      if (packet->n_discarded > 0)
        add_loss (packet, TRC_MESSAGE_DISCARDED_EVENTS, 0,
                  (TrcCtfRange){ packet->begin_cycles, get_end_cycles (packet) }, batch);
      return;
    }

  increase = packet->sequence_width > 0
                 ? get_increase (previous->sequence_number, packet->sequence_number,
                                 packet->sequence_width)
                 : 0;
  if (increase > 1)
    add_loss (packet, TRC_MESSAGE_DISCARDED_PACKETS, increase - 1,
              (TrcCtfRange){ get_end_cycles (previous), packet->begin_cycles }, batch);

  increase = packet->discarded_width > 0 ? get_increase (previous->n_discarded, packet->n_discarded,
                                                         packet->discarded_width)
                                         : 0;
  if (increase > 0)
    add_loss (packet, TRC_MESSAGE_DISCARDED_EVENTS, increase,
              (TrcCtfRange){ get_end_cycles (previous), get_end_cycles (packet) }, batch);
}
