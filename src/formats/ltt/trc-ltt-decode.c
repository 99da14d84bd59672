/* Decodes one event on demand. The file may have changed since the scan, so nothing is trusted. */

#include "base/trc-table.h"
#include "formats/ltt/trc-ltt-private.h"

static const char *const context_names[] = { "offset", "cycles_begin", "cycles_end",       "used",
                                             "size",   "events_lost",  "sub_buffers_lost", NULL };
static const char *const header_names[] = { "id", NULL };

static TrcFieldClass *
new_numbers (const char *const *names)
{
  TrcFieldClass *structure = trc_field_class_new (TRC_FIELD_STRUCTURE);

  for (; *names != NULL; names++)
    trc_field_class_add_member (structure, *names, trc_field_class_new (TRC_FIELD_UNSIGNED));

  return structure;
}

void
trc_ltt_set_stream_scopes (TrcStreamClass *stream_class)
{
  trc_stream_class_set_scope (stream_class, TRC_SCOPE_PACKET_CONTEXT, new_numbers (context_names));
  trc_stream_class_set_scope (stream_class, TRC_SCOPE_EVENT_HEADER, new_numbers (header_names));
}

static void
add_headers (TrcEvent *event, const TrcLttBuffer *buffer, guint id)
{
  const guint64 values[] = { buffer->offset,      buffer->begin_cycles, buffer->end_cycles,
                             buffer->used,        buffer->size,         buffer->events_lost,
                             buffer->buffers_lost };
  TrcField *context = trc_event_add_scope (event, TRC_SCOPE_PACKET_CONTEXT);

  G_STATIC_ASSERT (G_N_ELEMENTS (values) + 1 == G_N_ELEMENTS (context_names));

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    trc_field_set_unsigned (&context->children[i], values[i]);
  trc_field_set_unsigned (trc_event_add_scope (event, TRC_SCOPE_EVENT_HEADER)->children, id);
}

static void
read_integer (TrcField *field, const TrcLttField *type, TrcLttCursor *cursor)
{
  guint64 value =
      trc_ltt_cursor_read_ordered (cursor, type->size, cursor->big_endian || type->network_order);
  guint64 sign = G_GUINT64_CONSTANT (1) << (8 * type->size - 1);

  if (type->is_signed)
    trc_field_set_signed (field, (gint64) ((value ^ sign) - sign));
  else
    trc_field_set_unsigned (field, value);
}

static void
add_payload (TrcEvent *event, const GArray *types, TrcLttCursor *cursor)
{
  TrcField *payload = trc_event_add_scope (event, TRC_SCOPE_PAYLOAD);

  for (guint i = 0; i < types->len; i++)
    {
      const TrcLttField *type = &g_array_index (types, TrcLttField, i);

      if (type->size == 0)
        {
          gsize length;
          const char *text = trc_ltt_cursor_read_string (cursor, &length);

          trc_field_set_string (&payload->children[i], &event->arena, text, length);
        }
      else
        read_integer (&payload->children[i], type, cursor);
    }
}

void
trc_ltt_decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  const TrcLttSource *self = (const TrcLttSource *) source;
  const TrcLttFile *file = self->files->pdata[event->signature->stream->id];
  gint64 time_ns = event->clock.time_ns;
  TrcLttEventStatus status;
  TrcLttBuffer buffer;
  TrcLttEvent found;

  if (!trc_ltt_buffer_read (&buffer, file->bytes,
                            *TRC_FIND_LATEST (file->buffer_offsets, guint64, locator)) ||
      locator >= trc_ltt_buffer_get_end (&buffer))
    return;

  buffer.events.position = locator - buffer.offset;
  status = trc_ltt_event_read (&found, &buffer.events, file->channel->markers);
  if (found.marker == NULL || found.marker->event_class != event->signature->event_class)
    return;

  /* The time gives the high bits of the cycle count, which saves reading the events before. */
  event->clock.cycles = trc_ltt_event_get_cycles (
      &found,
      time_ns != TRC_TIME_NONE ? trc_ltt_time_to_cycles (self, time_ns) : buffer.begin_cycles);

  add_headers (event, &buffer, found.id);
  if (status == TRC_LTT_EVENT_OK)
    add_payload (event, found.marker->fields, &found.payload);
}
