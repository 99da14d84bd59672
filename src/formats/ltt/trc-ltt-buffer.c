#include "formats/ltt/trc-ltt-buffer-private.h"

#define MAGIC_OFFSET 16
#define VERSION_OFFSET 20

#define ID_WITH_CYCLES 29
#define ID_WITH_SIZE 30
#define ID_EXTENDED 31

static const guint8 big_magic[] = { 0x00, 0xd6, 0xb7, 0xed };
static const guint8 little_magic[] = { 0xed, 0xb7, 0xd6, 0x00 };

static gboolean
starts_with_magic (const guint8 *header)
{
  return memcmp (header + MAGIC_OFFSET, little_magic, sizeof little_magic) == 0 ||
         memcmp (header + MAGIC_OFFSET, big_magic, sizeof big_magic) == 0;
}

static gboolean
is_known_version (guint major, guint minor)
{
  return major == 2 && (minor == 5 || minor == 6);
}

gboolean
trc_ltt_has_magic (GBytes *bytes)
{
  return g_bytes_get_size (bytes) >= VERSION_OFFSET + 2 &&
         starts_with_magic (g_bytes_get_data (bytes, NULL));
}

gboolean
trc_ltt_read_version (GBytes *bytes, guint *major, guint *minor)
{
  const guint8 *data = g_bytes_get_data (bytes, NULL);

  *major = data[VERSION_OFFSET];
  *minor = data[VERSION_OFFSET + 1];
  return is_known_version (*major, *minor);
}

gboolean
trc_ltt_buffer_read (TrcLttBuffer *self, GBytes *bytes, gsize offset)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  TrcLttCursor cursor = { .end = TRC_LTT_HEADER_SIZE };
  guint alignment;

  if (offset > size || size - offset < TRC_LTT_HEADER_SIZE || !starts_with_magic (data + offset))
    return FALSE;

  cursor.data = data + offset;
  cursor.big_endian = cursor.data[MAGIC_OFFSET] == big_magic[0];

  self->offset = offset;
  self->begin_cycles = trc_ltt_cursor_read (&cursor, 8);
  self->end_cycles = trc_ltt_cursor_read (&cursor, 8);
  trc_ltt_cursor_skip (&cursor, sizeof big_magic);
  self->major = (guint) trc_ltt_cursor_read (&cursor, 1);
  self->minor = (guint) trc_ltt_cursor_read (&cursor, 1);
  self->pointer_size = (guint) trc_ltt_cursor_read (&cursor, 1);
  alignment = (guint) trc_ltt_cursor_read (&cursor, 1);
  self->start_s = trc_ltt_cursor_read (&cursor, 8);
  self->start_us = trc_ltt_cursor_read (&cursor, 8);
  self->frequency = trc_ltt_cursor_read (&cursor, 8);
  self->scale = (guint32) trc_ltt_cursor_read (&cursor, 4);
  self->used = (guint32) trc_ltt_cursor_read (&cursor, 4);
  self->size = (guint32) trc_ltt_cursor_read (&cursor, 4);
  self->events_lost = (guint32) trc_ltt_cursor_read (&cursor, 4);
  self->buffers_lost = (guint32) trc_ltt_cursor_read (&cursor, 4);

  cursor.end = MIN (self->used, size - offset);
  cursor.alignment = alignment;
  self->events = cursor;

  return is_known_version (self->major, self->minor) && trc_ltt_alignment_is_valid (alignment) &&
         self->frequency > 0 && self->scale > 0 && self->used >= TRC_LTT_HEADER_SIZE &&
         self->used <= self->size;
}

gboolean
trc_ltt_buffer_find (TrcLttBuffer *self, GBytes *bytes, gsize offset)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  gsize first = offset;

  while (offset + TRC_LTT_HEADER_SIZE <= size)
    {
      /* This byte of the magic is its second in one byte order and its third in the other. */
      const guint8 *from = data + offset + MAGIC_OFFSET + 1;
      const guint8 *found = memchr (from, little_magic[1], (gsize) (data + size - from));

      if (found == NULL)
        break;

      offset += (gsize) (found - from);
      if ((offset > first && trc_ltt_buffer_read (self, bytes, offset - 1)) ||
          trc_ltt_buffer_read (self, bytes, offset))
        return TRUE;

      offset++;
    }

  return FALSE;
}

/* Returns whether the header states the size of the payload. */
static gboolean
read_event_header (TrcLttEvent *self, TrcLttCursor *cursor, gsize *size)
{
  guint64 word = trc_ltt_cursor_read (cursor, 4);
  guint escape = (guint) (word >> TRC_LTT_CYCLE_BITS);

  self->id = escape < ID_WITH_CYCLES ? escape : (guint) trc_ltt_cursor_read (cursor, 2);
  self->cycles = word & TRC_LTT_CYCLE_MASK;
  self->has_full_cycles = escape == ID_WITH_CYCLES;
  if (escape != ID_WITH_CYCLES && escape != ID_WITH_SIZE)
    return FALSE;

  *size = trc_ltt_cursor_read (cursor, 2);
  if (*size == G_MAXUINT16)
    *size = trc_ltt_cursor_read (cursor, 4);
  if (self->has_full_cycles)
    self->cycles = trc_ltt_cursor_read (cursor, 8);

  return TRUE;
}

static TrcLttEventStatus
read_event (TrcLttEvent *self, TrcLttCursor *cursor, GHashTable *markers)
{
  gsize size = 0;
  gboolean has_size = read_event_header (self, cursor, &size);
  const TrcLttMarker *marker = g_hash_table_lookup (markers, GUINT_TO_POINTER (self->id));
  gboolean has_fields = marker != NULL && marker->fields != NULL;
  TrcLttCursor rest;

  self->marker = marker;
  self->payload = *cursor;
  if (cursor->failed)
    return TRC_LTT_EVENT_OVERRUN;
  if (!has_fields && !has_size)
    return TRC_LTT_EVENT_UNSIZED;

  if (has_fields)
    {
      self->payload.alignment = marker->alignment;
      trc_ltt_cursor_align (&self->payload, marker->largest_size);
    }

  rest = self->payload;
  if (has_size)
    trc_ltt_cursor_skip (&rest, size);
  else
    trc_ltt_marker_skip_payload (marker, &rest);
  if (rest.failed)
    return TRC_LTT_EVENT_OVERRUN;

  self->payload.end = cursor->position = rest.position;
  if (!has_size)
    return TRC_LTT_EVENT_OK;
  if (!has_fields)
    return marker != NULL ? TRC_LTT_EVENT_NO_FORMAT : TRC_LTT_EVENT_UNDEFINED;

  rest = self->payload;
  trc_ltt_marker_skip_payload (marker, &rest);
  return rest.failed ? TRC_LTT_EVENT_SHORT : TRC_LTT_EVENT_OK;
}

TrcLttEventStatus
trc_ltt_event_read (TrcLttEvent *self, TrcLttCursor *cursor, GHashTable *markers)
{
  TrcLttEventStatus status = read_event (self, cursor, markers);

  if (status == TRC_LTT_EVENT_UNSIZED || status == TRC_LTT_EVENT_OVERRUN)
    cursor->position = cursor->end;

  return status;
}
