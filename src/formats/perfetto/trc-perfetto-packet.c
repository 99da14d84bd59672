#include "formats/perfetto/trc-perfetto-packet.h"

#include "formats/perfetto/trc-perfetto-limits.h"

/* A trace is a message whose only field, number 1, is its packets. */
#define PACKET_KEY 0x0a

#define FLAG_CLEARS_STATE 1
#define FLAG_NEEDS_STATE 2

#define N_PACKETS_TO_RECOGNISE 8
#define MAX_DAMAGE_AT_START ((gsize) 64 * 1024)

/* Sets of field numbers below 64. */
#define BIT(number) (G_GUINT64_CONSTANT (1) << (number))
#define NUMBERS                                                                              \
  (BIT (TRC_PACKET_UID) | BIT (TRC_PACKET_TIMESTAMP) | BIT (TRC_PACKET_SEQUENCE) |           \
   BIT (TRC_PACKET_FLAGS) | BIT (TRC_PACKET_STATE_CLEARED) | BIT (TRC_PACKET_FOLLOWS_LOSS) | \
   BIT (TRC_PACKET_CLOCK))
#define N_NUMBERS 64

static inline gboolean
is_number (guint32 number)
{
  return number < N_NUMBERS && (NUMBERS & BIT (number)) != 0;
}

static gboolean
take_other_field (TrcPerfettoPacket *self, guint32 number, TrcWireType type)
{
  switch (number)
    {
    case TRC_PACKET_DEFLATED:
    case TRC_PACKET_ZSTD:
      self->has_compressed = TRUE;
      G_GNUC_FALLTHROUGH;
    case TRC_PACKET_PROCESS_TREE:
    case TRC_PACKET_CLOCK_SNAPSHOT:
    case TRC_PACKET_INTERNED_DATA:
    case TRC_PACKET_PROCESS:
    case TRC_PACKET_THREAD:
    case TRC_PACKET_SYSTEM:
    case TRC_PACKET_DEFAULTS:
    case TRC_PACKET_TRACK:
    case TRC_PACKET_EXTENSIONS:
      self->has_definitions = TRUE;
      return type == TRC_WIRE_BYTES;

    default:
      if (type == TRC_WIRE_BYTES)
        self->data_number = number;
      return !is_number (number);
    }
}

/* Returns whether the field has the type that it should. */
static inline gboolean
take_field (TrcPerfettoPacket *self, guint32 number, TrcWireType type, const guint8 *start)
{
  if (number != TRC_PACKET_TRACK_EVENT && number != TRC_PACKET_FTRACE && number != TRC_PACKET_FRAME)
    return take_other_field (self, number, type);

  /* A length that is too great swallows the next packets, which then look like bundles. */
  if (self->event != NULL)
    return FALSE;

  self->event = start;
  self->event_number = (guint8) number;
  return type == TRC_WIRE_BYTES;
}

static inline guint64
get_number (const guint64 *values, guint64 present, guint number)
{
  return present & BIT (number) ? values[number] : 0;
}

gboolean
trc_perfetto_packet_read (TrcWire *rest, TrcPerfettoPacket *packet)
{
  TrcWire after = *rest, fields;
  guint64 values[N_NUMBERS], present = 0, flags;
  TrcWireField field;

  if (trc_wire_is_empty (after) || *after.at != PACKET_KEY || !trc_wire_next (&after, &field) ||
      trc_wire_get_length (field.bytes) > TRC_MAX_PACKET_SIZE)
    return FALSE;

  fields = field.bytes;
  *packet = (TrcPerfettoPacket){ rest->at, fields };

  for (guint i = 0; !trc_wire_is_empty (fields); i++)
    {
      const guint8 *start = fields.at;

      if (i == TRC_MAX_PACKET_FIELDS || !trc_wire_next (&fields, &field))
        return FALSE;

      /* Numbers are filed without asking which they are: a branch for each is mispredicted. */
      if (field.type == TRC_WIRE_VARINT && is_number (field.number))
        {
          values[field.number] = field.value;
          present |= BIT (field.number);
        }
      else if (!take_field (packet, field.number, field.type, start))
        return FALSE;
    }

  flags = get_number (values, present, TRC_PACKET_FLAGS);
  packet->timestamp = get_number (values, present, TRC_PACKET_TIMESTAMP);
  packet->has_timestamp = (present & BIT (TRC_PACKET_TIMESTAMP)) != 0;
  packet->sequence = (guint32) get_number (values, present, TRC_PACKET_SEQUENCE);
  packet->clock = (guint32) get_number (values, present, TRC_PACKET_CLOCK);
  packet->clears_state = (flags & FLAG_CLEARS_STATE) != 0 ||
                         get_number (values, present, TRC_PACKET_STATE_CLEARED) != 0;
  packet->needs_state = (flags & FLAG_NEEDS_STATE) != 0;
  packet->follows_loss = get_number (values, present, TRC_PACKET_FOLLOWS_LOSS) != 0;
  rest->at = after.at;
  return TRUE;
}

const char *
trc_perfetto_packet_find_excess (TrcWire *rest)
{
  TrcPerfettoPacket packet = { 0 };
  TrcWire after = *rest;
  TrcWireField whole, field;

  if (trc_wire_is_empty (after) || *after.at != PACKET_KEY || !trc_wire_next (&after, &whole))
    return NULL;

  for (guint i = 0; !trc_wire_is_empty (whole.bytes); i++)
    {
      const guint8 *start = whole.bytes.at;

      if (i == TRC_MAX_PACKET_FIELDS)
        return TRC_CROWDED_PACKET;
      if (!trc_wire_next (&whole.bytes, &field) ||
          !(is_number (field.number) || take_field (&packet, field.number, field.type, start)))
        return NULL;
    }

  if ((gsize) (after.at - rest->at) <= TRC_MAX_PACKET_SIZE)
    return NULL;

  *rest = after;
  return TRC_LARGE_PACKET;
}

TrcWireField
trc_perfetto_packet_get_compressed (const TrcPerfettoPacket *self)
{
  TrcWire rest = self->has_compressed && self->event == NULL ? self->fields : TRC_WIRE_ABSENT;

  for (TrcWireField field; trc_wire_next (&rest, &field);)
    if (field.number == TRC_PACKET_DEFLATED || field.number == TRC_PACKET_ZSTD)
      return field;

  return (TrcWireField){ 0 };
}

gboolean
trc_perfetto_packet_is_cut (TrcWire rest, TrcWireField *events)
{
  guint64 key, length;
  TrcWireField field;

  *events = (TrcWireField){ 0 };

  if (!trc_wire_read_varint (&rest, &key) || key != PACKET_KEY)
    return FALSE;
  if (!trc_wire_read_varint (&rest, &length))
    return trc_wire_get_length (rest) < sizeof length;
  if (length <= trc_wire_get_length (rest))
    return FALSE;

  for (guint i = 0; i < TRC_MAX_PACKET_FIELDS && events->number == 0 &&
                    (trc_wire_next (&rest, &field) || trc_wire_take_cut (&rest, &field));
       i++)
    if (field.type == TRC_WIRE_BYTES &&
        (field.number == TRC_PACKET_DEFLATED || field.number == TRC_PACKET_ZSTD ||
         field.number == TRC_PACKET_FTRACE))
      *events = field;

  return TRUE;
}

static gboolean
has_known_field (const TrcPerfettoPacket *self)
{
  return self->sequence != 0 || self->has_timestamp || self->has_definitions || self->event != NULL;
}

/* One with all the usual fields is believed. Any other needs a packet, or the end, after it. */
static gboolean
is_likely_packet (TrcWire rest)
{
  TrcPerfettoPacket packet;
  TrcWireField events;

  if (!trc_perfetto_packet_read (&rest, &packet) || !has_known_field (&packet))
    return FALSE;
  if (packet.sequence != 0 && (packet.event != NULL || packet.has_definitions))
    return TRUE;

  /* Without a sequence, an ftrace bundle is only one message inside another. */
  if (trc_wire_is_empty (rest) || trc_perfetto_packet_is_cut (rest, &events))
    return packet.sequence != 0 || packet.has_timestamp || packet.has_definitions;

  return trc_perfetto_packet_read (&rest, &packet) && has_known_field (&packet);
}

const guint8 *
trc_perfetto_packet_find (TrcWire bytes, gsize limit)
{
  const guint8 *end = trc_wire_clip (bytes, limit).end;

  for (const guint8 *at = bytes.at; at < end; at++)
    if (*at == PACKET_KEY && is_likely_packet ((TrcWire){ at, bytes.end }))
      return at;

  return NULL;
}

/* The key of a packet is also a line feed, and many letters are the keys of fields. */
static gboolean
is_text (TrcWire bytes)
{
  for (const guint8 *at = bytes.at; at < bytes.end; at++)
    if (*at < ' ' && !g_ascii_isspace (*at))
      return FALSE;

  return TRUE;
}

/* Returns how many of the first packets have a field that is known, or 0 if they are text. */
static guint
count_first_packets (TrcWire bytes, gboolean need_sequence)
{
  TrcWire rest = bytes;
  TrcPerfettoPacket packet;
  guint count = 0;

  for (guint i = 0; i < N_PACKETS_TO_RECOGNISE && trc_perfetto_packet_read (&rest, &packet); i++)
    count += need_sequence ? packet.sequence != 0 : has_known_field (&packet);

  return is_text ((TrcWire){ bytes.at, rest.at }) ? 0 : count;
}

gboolean
trc_perfetto_looks_like_trace (TrcWire bytes)
{
  TrcWireField events;

  if (trc_wire_is_empty (bytes) || *bytes.at != PACKET_KEY)
    return FALSE;
  if (count_first_packets (bytes, FALSE) > 0)
    return TRUE;
  if (trc_perfetto_packet_is_cut (bytes, &events) && events.number != 0 &&
      events.number != TRC_PACKET_FTRACE)
    return !is_text (events.bytes);

  /* With a damaged first packet, more evidence is needed. */
  bytes.at = trc_perfetto_packet_find (bytes, MAX_DAMAGE_AT_START);
  return bytes.at != NULL && count_first_packets (bytes, TRUE) == N_PACKETS_TO_RECOGNISE;
}
