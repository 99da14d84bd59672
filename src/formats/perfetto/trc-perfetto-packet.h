/* The framing of a trace: telling packets from other bytes, and taking them apart. */

#pragma once

#include "formats/kit/trc-wire.h"

/* The fields of TracePacket that are read. */
enum
{
  TRC_PACKET_FTRACE = 1,
  TRC_PACKET_PROCESS_TREE = 2,
  TRC_PACKET_UID = 3,
  TRC_PACKET_CLOCK_SNAPSHOT = 6,
  TRC_PACKET_SYSTEM_STATS = 7,
  TRC_PACKET_TIMESTAMP = 8,
  TRC_PACKET_PROCESS_STATS = 9,
  TRC_PACKET_SEQUENCE = 10,
  TRC_PACKET_TRACK_EVENT = 11,
  TRC_PACKET_INTERNED_DATA = 12,
  TRC_PACKET_FLAGS = 13,
  TRC_PACKET_HEAP = 37,
  TRC_PACKET_BATTERY = 38,
  TRC_PACKET_LOG = 39,
  TRC_PACKET_RAILS = 40,
  TRC_PACKET_STATE_CLEARED = 41,
  TRC_PACKET_FOLLOWS_LOSS = 42,
  TRC_PACKET_PROCESS = 43,
  TRC_PACKET_THREAD = 44,
  TRC_PACKET_SYSTEM = 45,
  TRC_PACKET_DEFLATED = 50,
  TRC_PACKET_GPU_COUNTERS = 52,
  TRC_PACKET_STREAMED_SAMPLES = 54,
  TRC_PACKET_CLOCK = 58,
  TRC_PACKET_DEFAULTS = 59,
  TRC_PACKET_TRACK = 60,
  TRC_PACKET_SYMBOLS = 61,
  TRC_PACKET_PERF_SAMPLE = 66,
  TRC_PACKET_GPU_MEMORY = 71,
  TRC_PACKET_EXTENSIONS = 72,
  TRC_PACKET_FRAME = 76,
  TRC_PACKET_MACHINE = 98,
  TRC_PACKET_JOURNAL = 132,
  TRC_PACKET_ZSTD = 133,
};

typedef struct
{
  const guint8 *start;
  TrcWire fields;
  const guint8 *event; /* The field with its track event, ftrace bundle or frame event; or NULL. */
  guint64 timestamp;
  guint32 sequence;
  guint32 clock;       /* 0 if it names none. */
  guint32 data_number; /* Of any other message, which is a probe's or is not read; or 0. */
  guint8 event_number;
  guint8 has_timestamp;
  guint8 has_definitions; /* A message that others rest on, or compressed packets. */
  guint8 has_compressed;
  guint8 clears_state;
  guint8 needs_state;
  guint8 follows_loss;
} TrcPerfettoPacket;

static inline guint32
trc_perfetto_packet_get_machine (const TrcPerfettoPacket *self)
{
  return (guint32) trc_wire_find (self->fields, TRC_PACKET_MACHINE).value;
}

/* Takes a packet off @rest, if one is there that is whole and well formed. */
gboolean trc_perfetto_packet_read (TrcWire *rest, TrcPerfettoPacket *packet);

/* If the packet at @rest could not be read only because of a limit, returns the message for that.
 * It takes the packet off @rest if its length can be trusted. */
const char *trc_perfetto_packet_find_excess (TrcWire *rest);

/* Its number is 0 if the packet has no compressed packets, or has an event. */
TrcWireField trc_perfetto_packet_get_compressed (const TrcPerfettoPacket *self);

/* Whether @rest is the beginning of a packet. If that has begun a field with many events, which are
 * compressed packets or an ftrace bundle, @events is what there is of it; else its number is 0. */
gboolean trc_perfetto_packet_is_cut (TrcWire rest, TrcWireField *events);

/* Returns where the first likely packet starts among the first @limit bytes, or NULL. */
const guint8 *trc_perfetto_packet_find (TrcWire bytes, gsize limit);

/* The format has no magic number, so this walks a few packets. */
gboolean trc_perfetto_looks_like_trace (TrcWire bytes);
