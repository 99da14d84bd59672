/* Turns packets into messages. A stream is split into pieces wherever a packet sets
 * the clock, because nothing else carries over from one packet to the next. */

#include <glib/gi18n.h>

#include "base/trc-hash.h"
#include "base/trc-mapping.h"
#include "formats/ctf/trc-ctf-own.h"
#include "formats/ctf/trc-ctf-program.h"
#include "formats/ctf/trc-ctf-signatures.h"

#define PIECE_SIZE ((gsize) 8 << 20)

/* A stream may be a single packet of any size. */
#define EVENTS_BETWEEN_CHECKS 4096

typedef struct
{
  guint first;
  guint n_packets;
  gsize size;
} Piece;

/* The scan of one piece. */
typedef struct
{
  TrcScanner *scanner;
  TrcCtfPlace place;
  TrcCtfOwnReader *own_reader; /* It places the events of a trace that Tracery wrote. */
  const TrcClockClass *clock;
  gint64 origin_ns;
  guint64 n_simple_cycles; /* Below this, a time is the origin plus the cycles. */

  /* The common context of the last event, if nothing else decided its track; or NULL. */
  const guint8 *context;

  TrcCtfCursor cursor;
} Worker;

static inline gint64
get_time (const Worker *self, guint64 cycles)
{
  if (G_LIKELY (cycles < self->n_simple_cycles))
    return self->origin_ns + (gint64) cycles;

  return self->clock != NULL ? trc_clock_class_take_snapshot (self->clock, cycles).time_ns
                             : TRC_TIME_NONE;
}

/* What a short header holds. Its end is 0 if the header is of another kind. */
typedef struct
{
  guint64 end;
  guint64 id;
  guint64 clock;
} Header;

G_ALWAYS_INLINE static inline Header
read_short_header (const TrcCtfCursor *cursor,
                   const TrcCtfShortHeader *header,
                   guint64 position,
                   guint64 clock)
{
  guint64 start = trc_ctf_align (position, header->alignment), end = start + header->n_bits;
  guint64 id, timestamp;

  if (header->n_bits == 0 || end > cursor->limit)
    return (Header){ 0 };

  id =
      trc_ctf_read_bits (cursor->data, cursor->size, start, header->id_bits, header->is_big_endian);
  timestamp = trc_ctf_read_bits (cursor->data, cursor->size, end - header->timestamp_bits,
                                 header->timestamp_bits, header->is_big_endian);
  return (Header){ id <= header->last_id ? end : 0, id,
                   trc_ctf_advance_clock (clock, timestamp, header->timestamp_bits) };
}

static inline void
pass_short_header (TrcCtfCursor *cursor, const TrcCtfStreamPlan *stream, Header header)
{
  cursor->clock = header.clock;
  cursor->slots[stream->short_header.id_slot] = header.id;
  cursor->position = header.end;
}

/* Returns NULL after a fault. */
static inline const TrcCtfEventPlan *
skip_event (Worker *self, const TrcCtfStreamPlan *stream)
{
  TrcCtfCursor *cursor = &self->cursor;
  guint64 start = cursor->position;
  guint64 context_bits = stream->common_context.n_bits;
  Header header = read_short_header (cursor, &stream->short_header, start, cursor->clock);
  const TrcCtfEventPlan *event;

  cursor->seen = 0;
  cursor->n_elements_left = TRC_CTF_MAX_ELEMENTS;
  self->context = NULL;

  if (header.end != 0)
    {
      pass_short_header (cursor, stream, header);
      event = trc_ctf_id_table_lookup (&stream->events, header.id);
    }
  else if (!trc_ctf_program_run (cursor, stream->ops[TRC_SCOPE_EVENT_HEADER]))
    return NULL;
  else if (trc_ctf_cursor_has (cursor, TRC_CTF_EVENT_CLASS_ID))
    event = trc_ctf_id_table_lookup (&stream->events, cursor->values[TRC_CTF_EVENT_CLASS_ID]);
  else
    event = trc_ctf_id_table_get_default (&stream->events);

  if (G_UNLIKELY (event == NULL))
    {
      cursor->fault = TRC_CTF_FAULT_EVENT_CLASS;
      return NULL;
    }

  if (!trc_ctf_program_run (cursor, stream->ops[TRC_SCOPE_COMMON_CONTEXT]))
    return NULL;
  if (header.end != 0 && stream->common_context.is_fixed && !event->shape.has_roles &&
      (context_bits == 0 || (stream->common_context.alignment >= 8 && context_bits % 8 == 0)))
    self->context = cursor->data + (cursor->position - context_bits) / 8;

  if (!trc_ctf_program_run (cursor, event->op))
    return NULL;

  if (G_LIKELY (cursor->position > start))
    return event;

  cursor->fault = TRC_CTF_FAULT_EMPTY_EVENT;
  return NULL;
}

/* Most events have a short header and the very context of the one before, and so its track. This
 * sends a run of those with little more than a comparison each, and stops before any other event or
 * any fault. Returns how many it has sent. */
static guint
scan_run_on_one_track (Worker *self, const TrcCtfPacket *packet)
{
  TrcCtfCursor *cursor = &self->cursor;
  const TrcCtfStreamPlan *stream = packet->plan;
  const TrcCtfPlace place = self->place;
  const TrcCtfShape context = stream->common_context;
  const TrcCtfShortHeader short_header = stream->short_header;
  guint64 position = cursor->position, clock = cursor->clock;
  guint n_sent = 0;

  for (; n_sent < EVENTS_BETWEEN_CHECKS; n_sent++)
    {
      Header header = read_short_header (cursor, &short_header, position, clock);
      guint64 start = trc_ctf_align (header.end, context.alignment), end = start + context.n_bits;
      const TrcCtfEventPlan *event;
      const TrcSignature *signature;

      if (header.end == 0 || end > cursor->limit || header.clock >= self->n_simple_cycles ||
          !trc_texts_equal ((const char *) self->context, (const char *) cursor->data + start / 8,
                            context.n_bits / 8))
        break;

      event = trc_ctf_id_table_lookup (&stream->events, header.id);
      signature =
          event != NULL && !event->shape.has_roles ? *trc_ctf_place_recall (&place, event) : NULL;
      if (signature == NULL)
        break;

      if (event->shape.is_fixed)
        end = trc_ctf_align (end, event->shape.alignment) + event->shape.n_bits;
      else
        {
          pass_short_header (cursor, stream, (Header){ end, header.id, header.clock });
          cursor->n_elements_left = TRC_CTF_MAX_ELEMENTS;
          end = trc_ctf_program_run (cursor, event->op) ? cursor->position : G_MAXUINT64;
        }
      if (end > cursor->limit)
        break;

      trc_batch_add_event (&self->scanner->batch, signature,
                           self->origin_ns + (gint64) header.clock, 0,
                           packet->first_locator + position);
      position = end;
      clock = header.clock;
    }

  cursor->position = position;
  cursor->clock = clock;
  return n_sent;
}

/* Events have no lengths, so all from the bad one at @position to the end of the packet is lost. */
static void
report_fault (Worker *self, const TrcCtfPacket *packet, guint64 position)
{
  const TrcCtfCursor *cursor = &self->cursor;
  g_autofree char *fault = trc_ctf_cursor_describe_fault (cursor);
  gsize at = position / 8, n_lost = (cursor->limit + 7) / 8 - at;

  if (packet->is_cut && cursor->fault == TRC_CTF_FAULT_OVERRUN)
    return;

  if (at + n_lost == cursor->size && trc_ctf_is_zero (cursor->data + at, n_lost))
    trc_scanner_report (self->scanner, _ ("The stream ends in zeros"), packet->offset + at, 0);
  else
    trc_scanner_report (self->scanner, fault, packet->offset + at, n_lost);
}

static void
send_own_event (Worker *self,
                const TrcCtfPacket *packet,
                const TrcCtfEventPlan *event,
                guint64 position,
                gint64 time_ns)
{
  gsize size = self->cursor.position / 8 - position / 8;
  TrcMessage message = { TRC_MESSAGE_EVENT, .time_ns = time_ns,
                         .locator = packet->first_locator + position };

  if (!trc_ctf_own_reader_send (self->own_reader, event->event_class,
                                self->cursor.data + position / 8, size, message,
                                &self->scanner->batch))
    trc_scanner_report (self->scanner, _ ("An event has an impossible track or duration"),
                        packet->offset + position / 8, size);
}

static void
scan_events (Worker *self, const TrcCtfPacket *packet)
{
  TrcCtfCursor *cursor = &self->cursor;

  for (guint n_unchecked = 0; cursor->position < cursor->limit; n_unchecked++)
    {
      guint64 position = cursor->position;
      const TrcCtfEventPlan *event = skip_event (self, packet->plan);
      gint64 time_ns;

      if (G_UNLIKELY (event == NULL))
        {
          report_fault (self, packet, position);
          return;
        }

      time_ns = get_time (self, cursor->clock);
      if (G_UNLIKELY (time_ns == TRC_TIME_NONE && self->clock != NULL))
        trc_scanner_report (
            self->scanner,
            _ ("An event has an impossible time, and is only listed among the events"),
            packet->offset + position / 8, 0);

      if (G_UNLIKELY (self->own_reader != NULL))
        send_own_event (self, packet, event, position, time_ns);
      else
        trc_batch_add_event (&self->scanner->batch,
                             trc_ctf_place_event (&self->place, packet, event, cursor), time_ns, 0,
                             packet->first_locator + position);

      if (self->context != NULL && self->own_reader == NULL)
        n_unchecked += scan_run_on_one_track (self, packet);

      if (n_unchecked >= EVENTS_BETWEEN_CHECKS)
        {
          if (g_cancellable_is_cancelled (self->scanner->intake->cancellable))
            return;
          n_unchecked = 0;
        }
    }
}

static void
scan_packet (Worker *self, const TrcCtfPacket *packet)
{
  const TrcCtfPlan *plan = ((TrcCtfSource *) self->scanner->source)->plan;
  TrcCtfCursor *cursor = &self->cursor;
  guint64 clock =
      trc_ctf_packet_has (packet, TRC_CTF_TIMESTAMP) ? packet->begin_cycles : cursor->clock;
  gboolean has_header;

  if (packet->content_bits / 8 >= PIECE_SIZE / 128)
    trc_mapping_prefetch (packet->file->bytes, packet->offset, packet->content_bits / 8);

  /* The header is read again for the lengths and selectors that it may hold. */
  trc_ctf_cursor_init (cursor, plan, packet->file->bytes, packet->offset, packet->content_bits);
  has_header = trc_ctf_program_run (cursor, plan->header_op) &&
               trc_ctf_program_run (cursor, packet->plan->ops[TRC_SCOPE_PACKET_CONTEXT]);
  cursor->clock = clock;
  if (self->own_reader != NULL)
    trc_ctf_own_reader_begin_packet (self->own_reader);

  self->scanner->file = packet->file->name;
  if (has_header)
    scan_events (self, packet);
  else
    report_fault (self, packet, 0);

  /* A next packet that states no beginning starts where this one ends. */
  cursor->clock = MAX (cursor->clock, packet->end_cycles);
}

static void
scan_piece (TrcScanner *scanner, guint index)
{
  const TrcCtfSource *source = (TrcCtfSource *) scanner->source;
  const Piece *piece = &g_array_index ((GArray *) scanner->shared, Piece, index);
  const TrcCtfPacket *packets = &g_array_index (source->packets, TrcCtfPacket, 0);
  const TrcCtfPacket *first = packets + piece->first;
  g_autoptr (TrcCtfOwnReader) own_reader =
      trc_ctf_own_has_signatures (source->plan->layout)
          ? trc_ctf_own_reader_new (scanner->intake->catalog, first->stream)
          : NULL;
  g_autofree Worker *self = g_new0 (Worker, 1);

  self->scanner = scanner;
  self->place = trc_ctf_place_new (scanner, first->stream);
  self->own_reader = own_reader;
  self->cursor.clock = first->begin_cycles;
  self->clock = first->plan->stream_class->clock_class;
  if (self->clock != NULL && self->clock->frequency_hz == TRC_NS_PER_S)
    {
      self->origin_ns = trc_clock_class_take_snapshot (self->clock, 0).time_ns;
      self->n_simple_cycles = (guint64) (TRC_TIME_LIMIT - self->origin_ns);
    }

  for (const TrcCtfPacket *packet = first;
       packet < first + piece->n_packets &&
       !g_cancellable_is_cancelled (scanner->intake->cancellable);
       packet++)
    {
      trc_ctf_add_losses (packet > packets && packet[-1].stream == packet->stream ? packet - 1
                                                                                  : NULL,
                          packet, &self->scanner->batch);
      scan_packet (self, packet);
      trc_progress_advance (scanner->intake->progress, packet->size);
    }
}

static GArray *
split_into_pieces (const GArray *packets)
{
  GArray *pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  Piece *piece = NULL;

  for (guint i = 0; i < packets->len; i++)
    {
      const TrcCtfPacket *packet = &g_array_index (packets, TrcCtfPacket, i);
      gboolean stands_alone = trc_ctf_packet_has (packet, TRC_CTF_TIMESTAMP) ||
                              packet->plan->stream_class->clock_class == NULL;

      if (piece == NULL || packet->stream != packet[-1].stream ||
          (stands_alone && piece->size >= PIECE_SIZE))
        {
          g_array_append_vals (pieces, &(Piece){ .first = i }, 1);
          piece = &g_array_index (pieces, Piece, pieces->len - 1);
        }

      piece->n_packets++;
      piece->size += packet->size;
    }

  return pieces;
}

static void
set_roles (const TrcTrace *trace, TrcCtfLayout *layout, TrcRoleTable *roles)
{
  const GPtrArray *stream_classes = trace->trace_class->stream_classes;
  TrcRole instant = { .type = TRC_ROLE_SPAN,
                      .mark_kind =
                          trc_ctf_is_kernel_trace (trace) ? TRC_MARK_KERNEL : TRC_MARK_PROGRAM };

  for (guint i = 0; i < stream_classes->len; i++)
    {
      const TrcStreamClass *stream_class = stream_classes->pdata[i];

      for (guint j = 0; j < stream_class->event_classes->len; j++)
        {
          TrcRole role = instant;

          trc_ctf_own_read_role (layout, stream_class->event_classes->pdata[j], &role);
          trc_role_table_set (roles, stream_class->event_classes->pdata[j], 0, &role);
        }
    }
}

void
trc_ctf_scan (TrcSource *source, TrcIntake *intake)
{
  TrcCtfSource *self = (TrcCtfSource *) source;
  g_autoptr (GArray) pieces = NULL;

  set_roles (source->trace, self->plan->layout, intake->roles);
  trc_ctf_arrange_streams (self, intake);
  trc_ctf_own_name_streams (self->plan->layout, source->trace);
  pieces = split_into_pieces (self->packets);
  trc_scan_pieces (&(TrcScan){ source, intake, pieces }, pieces->len, scan_piece);
}
