/* Goes back to one event for its fields. */

#include "base/trc-table.h"
#include "formats/ctf/trc-ctf-fields.h"
#include "formats/ctf/trc-ctf-private.h"

/* A packet's header and context have more fields than most events, so its events share one copy.
 * That is kept only where it is small beside the packet. */
#define MIN_SHARING_SIZE 4000
#define MAX_SHARED_ELEMENTS 64

__extension__ typedef __int128 Int128;

struct _TrcCtfPacketFields
{
  TrcArena arena;
  TrcField *scopes[TRC_SCOPE_PACKET_CONTEXT + 1];
};

static void
free_packet_fields (TrcCtfPacketFields *fields)
{
  if (fields != NULL)
    trc_arena_clear (&fields->arena);
  g_free (fields);
}

void
trc_ctf_packet_clear (TrcCtfPacket *self)
{
  free_packet_fields (self->fields);
}

static gboolean
read_scopes (TrcCtfCursor *cursor,
             const TrcCtfStreamPlan *stream,
             TrcScope first,
             TrcArena *arena,
             TrcField **scopes)
{
  return trc_ctf_read_scope (cursor, stream->steps[first], arena, &scopes[first]) &&
         trc_ctf_read_scope (cursor, stream->steps[first + 1], arena, &scopes[first + 1]);
}

/* Offers the other events of @packet a copy of its header and context. */
static void
share_packet_scopes (TrcCtfCursor *cursor, TrcCtfPacket *packet)
{
  TrcCtfPacketFields *fields = g_new0 (TrcCtfPacketFields, 1);
  TrcCtfPacketFields *none = NULL;

  cursor->position = 0;
  if (!read_scopes (cursor, packet->plan, TRC_SCOPE_PACKET_HEADER, &fields->arena,
                    fields->scopes) ||
      !atomic_compare_exchange_strong (&packet->fields, &none, fields))
    free_packet_fields (fields);
}

static gboolean
add_packet_scopes (TrcCtfCursor *cursor, TrcCtfPacket *packet, TrcEvent *event)
{
  const TrcCtfPacketFields *fields = atomic_load_explicit (&packet->fields, memory_order_acquire);

  if (fields != NULL)
    {
      memcpy (event->scopes, fields->scopes, sizeof fields->scopes);
      return TRUE;
    }

  if (!read_scopes (cursor, packet->plan, TRC_SCOPE_PACKET_HEADER, &event->arena, event->scopes))
    return FALSE;

  if (packet->size >= MIN_SHARING_SIZE && !cursor->plan->events_depend_on_packet &&
      TRC_CTF_MAX_ELEMENTS - cursor->n_elements_left <= MAX_SHARED_ELEMENTS)
    share_packet_scopes (cursor, packet);

  return TRUE;
}

/* The store keeps no cycles, and counting them again would mean reading the packet from its start.
 * Instead the time gives the least value that they can have. Where several cycles fall in one
 * nanosecond, the low bits in the event's header tell them apart. */
static guint64
recover_cycles (const TrcCtfCursor *cursor, const TrcCtfPacket *packet, gint64 time_ns)
{
  const TrcClockClass *clock = packet->plan->stream_class->clock_class;
  guint64 cycles = packet->begin_cycles;

  if (time_ns != TRC_TIME_NONE)
    {
      Int128 least = time_ns - (Int128) clock->offset_s * TRC_NS_PER_S;

      if (clock->frequency_hz != TRC_NS_PER_S)
        least = (least * clock->frequency_hz + TRC_NS_PER_S - 1) / TRC_NS_PER_S;
      least = MAX (least - clock->offset_cycles, 0);

      if (clock->frequency_hz <= TRC_NS_PER_S)
        return (guint64) least;
      if (trc_clock_class_take_snapshot (clock, cycles).time_ns != time_ns)
        cycles = (guint64) least;
    }

  if (!trc_ctf_cursor_has (cursor, TRC_CTF_TIMESTAMP))
    return cycles;

  return trc_ctf_advance_clock (cycles, cursor->values[TRC_CTF_TIMESTAMP],
                                cursor->widths[TRC_CTF_TIMESTAMP]);
}

void
trc_ctf_decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  const TrcCtfSource *self = (const TrcCtfSource *) source;
  TrcCtfPacket *packet = TRC_FIND_LATEST (self->packets, TrcCtfPacket, locator);
  const TrcCtfStreamPlan *stream = packet->plan;
  const TrcCtfEventPlan *plan =
      trc_ctf_id_table_lookup (&stream->events, event->signature->event_class->id);
  TrcField **scopes = event->scopes;
  TrcCtfCursor cursor;

  trc_ctf_cursor_init (&cursor, self->plan, packet->file->bytes, packet->offset,
                       packet->content_bits);
  if (!add_packet_scopes (&cursor, packet, event))
    return;

  cursor.position = MIN (locator - packet->first_locator, cursor.limit);
  cursor.n_elements_left = TRC_CTF_MAX_ELEMENTS;
  cursor.seen = 0;

  if (read_scopes (&cursor, stream, TRC_SCOPE_EVENT_HEADER, &event->arena, scopes) &&
      trc_ctf_read_scope (&cursor, plan->context_step, &event->arena,
                          &scopes[TRC_SCOPE_SPECIFIC_CONTEXT]))
    trc_ctf_read_scope (&cursor, plan->payload_step, &event->arena, &scopes[TRC_SCOPE_PAYLOAD]);

  if (stream->stream_class->clock_class != NULL)
    event->clock.cycles = recover_cycles (&cursor, packet, event->clock.time_ns);
}
