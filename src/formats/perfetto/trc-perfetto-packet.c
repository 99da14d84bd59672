#include "formats/perfetto/trc-perfetto-packet.h"

/* A trace is a message whose only field, number 1, is its packets. */
#define PACKET_KEY 0x0a

#define FLAG_CLEARS_STATE 1
#define FLAG_NEEDS_STATE 2

/* Real packets have about ten. The limit keeps a search through damage linear. */
#define MAX_FIELDS 256

#define N_PACKETS_TO_RECOGNISE 8
#define MAX_DAMAGE_AT_START ((gsize) 64 * 1024)

static gboolean
take_rare_field (TrcPerfettoPacket *self, guint32 number, TrcWireType type, guint64 value)
{
  switch (number)
    {
    case TRC_PACKET_STATE_CLEARED:
      self->clears_state |= value != 0;
      break;
    case TRC_PACKET_FOLLOWS_LOSS:
      self->follows_loss = value != 0;
      break;

    case TRC_PACKET_PROCESS_TREE:
    case TRC_PACKET_CLOCK_SNAPSHOT:
    case TRC_PACKET_INTERNED_DATA:
    case TRC_PACKET_PROCESS:
    case TRC_PACKET_THREAD:
    case TRC_PACKET_DEFLATED:
    case TRC_PACKET_DEFAULTS:
    case TRC_PACKET_TRACK:
    case TRC_PACKET_EXTENSIONS:
    case TRC_PACKET_ZSTD:
      self->has_definitions = TRUE;
      return type == TRC_WIRE_BYTES;

    default:
      if (type == TRC_WIRE_BYTES)
        self->unread_number = number;
      return TRUE;
    }

  return type == TRC_WIRE_VARINT;
}

/* Returns whether the field has the type that it should. */
G_ALWAYS_INLINE static inline gboolean
take_field (TrcPerfettoPacket *self, const TrcWireField *field, const guint8 *start)
{
  if (field->number == TRC_PACKET_TIMESTAMP)
    {
      self->timestamp = field->value;
      self->has_timestamp = TRUE;
    }
  else if (field->number == TRC_PACKET_SEQUENCE)
    self->sequence = (guint32) field->value;
  else if (field->number == TRC_PACKET_CLOCK)
    self->clock = (guint32) field->value;
  else if (field->number == TRC_PACKET_FLAGS)
    {
      self->clears_state |= (field->value & FLAG_CLEARS_STATE) != 0;
      self->needs_state = (field->value & FLAG_NEEDS_STATE) != 0;
    }
  else if (field->number == TRC_PACKET_TRACK_EVENT || field->number == TRC_PACKET_FTRACE ||
           field->number == TRC_PACKET_FRAME)
    {
      /* A length that is too great swallows the next packets, which then look like bundles. */
      if (self->event != NULL)
        return FALSE;
      self->event = start;
      self->event_number = (guint8) field->number;
      return field->type == TRC_WIRE_BYTES;
    }
  else if (field->number != TRC_PACKET_UID)
    return take_rare_field (self, field->number, field->type, field->value);

  return field->type == TRC_WIRE_VARINT;
}

gboolean
trc_perfetto_packet_read (TrcWire *rest, TrcPerfettoPacket *packet)
{
  TrcWire after = *rest, fields;
  TrcWireField field;

  if (trc_wire_is_empty (after) || *after.at != PACKET_KEY || !trc_wire_next (&after, &field))
    return FALSE;

  fields = field.bytes;
  *packet = (TrcPerfettoPacket){ fields };

  for (guint i = 0; !trc_wire_is_empty (fields); i++)
    {
      const guint8 *start = fields.at;

      if (i == MAX_FIELDS || !trc_wire_next (&fields, &field) ||
          !take_field (packet, &field, start))
        return FALSE;
    }

  *rest = after;
  return TRUE;
}

TrcWireField
trc_perfetto_packet_get_compressed (const TrcPerfettoPacket *self)
{
  TrcWire rest = self->has_definitions && self->event == NULL ? self->fields : TRC_WIRE_ABSENT;

  for (TrcWireField field; trc_wire_next (&rest, &field);)
    if (field.number == TRC_PACKET_DEFLATED || field.number == TRC_PACKET_ZSTD)
      return field;

  return (TrcWireField){ 0 };
}

gboolean
trc_perfetto_packet_is_cut (TrcWire rest, TrcWireField *compressed)
{
  guint64 key, length;
  TrcWireField field;

  *compressed = (TrcWireField){ 0 };

  if (!trc_wire_read_varint (&rest, &key) || key != PACKET_KEY)
    return FALSE;
  if (!trc_wire_read_varint (&rest, &length))
    return trc_wire_get_length (rest) < sizeof length;
  if (length <= trc_wire_get_length (rest))
    return FALSE;

  for (guint i = 0; i < MAX_FIELDS; i++)
    {
      TrcWire value = rest;

      if (trc_wire_read_varint (&value, &key) && (key & 7) == TRC_WIRE_BYTES &&
          (key >> 3 == TRC_PACKET_DEFLATED || key >> 3 == TRC_PACKET_ZSTD) &&
          trc_wire_read_varint (&value, &length))
        *compressed = (TrcWireField){ (guint32) (key >> 3), TRC_WIRE_BYTES, 0,
                                      trc_wire_clip (value, (gsize) length) };

      if (compressed->number != 0 || !trc_wire_next (&rest, &field))
        break;
    }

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
  TrcWireField compressed;

  if (!trc_perfetto_packet_read (&rest, &packet) || !has_known_field (&packet))
    return FALSE;
  if (packet.sequence != 0 && (packet.event != NULL || packet.has_definitions))
    return TRUE;

  /* Without a sequence, an ftrace bundle is only one message inside another. */
  if (trc_wire_is_empty (rest) || trc_perfetto_packet_is_cut (rest, &compressed))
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
  TrcWireField compressed;

  if (trc_wire_is_empty (bytes) || *bytes.at != PACKET_KEY)
    return FALSE;
  if (count_first_packets (bytes, FALSE) > 0)
    return TRUE;
  if (trc_perfetto_packet_is_cut (bytes, &compressed) && compressed.number != 0)
    return !is_text (compressed.bytes);

  /* With a damaged first packet, more evidence is needed. */
  bytes.at = trc_perfetto_packet_find (bytes, MAX_DAMAGE_AT_START);
  return bytes.at != NULL && count_first_packets (bytes, TRUE) == N_PACKETS_TO_RECOGNISE;
}
