/* Turns sub-buffers into messages, with one piece for each file. */

#include <glib/gi18n.h>

#include "base/trc-mapping.h"
#include "formats/kit/trc-scan.h"
#include "formats/ltt/trc-ltt-private.h"

/* Of one file. */
typedef struct
{
  TrcScanner *scanner;
  const TrcLttSource *source;
  TrcLttFile *file;
  TrcLttBuffer previous; /* Zeroed before the first. */
} Scan;

static const TrcSignature *
get_signature (const Scan *scan, const TrcLttMarker *marker)
{
  const TrcSignature **signature =
      trc_scanner_recall (scan->scanner, marker, 0, 0, scan->file->stream->id);

  if (G_UNLIKELY (*signature == NULL))
    {
      TrcSignatureKey key = trc_signature_key_new (marker->event_class, scan->file->stream);

      key.cpu = scan->file->cpu;
      *signature = trc_scanner_intern (scan->scanner, key);
    }

  return *signature;
}

static const char *
describe_cut (void)
{
  /* Translators: a sub-buffer is a block of an LTT file. */
  return _ ("The file is cut off inside a sub-buffer");
}

static const char *
describe_status (TrcLttEventStatus status, const TrcLttBuffer *buffer)
{
  if (status == TRC_LTT_EVENT_NO_FORMAT)
    return _ ("An event has no usable format, and is shown without fields");
  if (status == TRC_LTT_EVENT_SHORT)
    return _ ("An event is too short for its fields, and is shown without them");
  if (status == TRC_LTT_EVENT_UNDEFINED)
    return _ ("An event that the metadata does not define was skipped");
  if (status == TRC_LTT_EVENT_UNSIZED)
    return _ ("An event that the metadata does not describe cost the rest of its sub-buffer");
  if (buffer->events.end < buffer->used)
    return describe_cut ();

  return _ ("An event runs past the end of its sub-buffer");
}

static void
scan_events (Scan *scan, const TrcLttBuffer *buffer)
{
  TrcLttCursor cursor = buffer->events;
  TrcLttEventStatus status = TRC_LTT_EVENT_OK;
  guint64 cycles = buffer->begin_cycles;

  while (cursor.position < cursor.end)
    {
      gsize offset = buffer->offset + cursor.position;
      TrcMessage message = { .type = TRC_MESSAGE_EVENT, .locator = offset };
      TrcLttEvent event;
      gboolean is_kept;

      status = trc_ltt_event_read (&event, &cursor, scan->file->channel->markers);
      cycles = trc_ltt_event_get_cycles (&event, cycles);
      is_kept = status == TRC_LTT_EVENT_OK || status == TRC_LTT_EVENT_NO_FORMAT ||
                status == TRC_LTT_EVENT_SHORT;

      if (G_UNLIKELY (status != TRC_LTT_EVENT_OK))
        trc_scanner_report (scan->scanner, describe_status (status, buffer), offset,
                            is_kept ? 0 : buffer->offset + cursor.position - offset);
      if (!is_kept)
        continue;

      message.signature = get_signature (scan, event.marker);
      message.time_ns = trc_ltt_cycles_to_time (scan->source, cycles);
      if (G_UNLIKELY (message.time_ns == TRC_TIME_NONE))
        trc_scanner_report (
            scan->scanner,
            _ ("An event has an impossible time, and is only listed among the events"), offset, 0);
      trc_batch_add (&scan->scanner->batch, message);
    }

  /* The cut fell between two events. */
  if (cursor.end < buffer->used && status != TRC_LTT_EVENT_OVERRUN)
    trc_scanner_report (scan->scanner, describe_cut (), trc_ltt_buffer_get_end (buffer), 0);
}

/* @count is the difference of two running totals, which may wrap around but never fall. */
static void
add_loss (Scan *scan, TrcMessageType type, guint32 count, guint64 from_cycles, guint64 to_cycles)
{
  TrcMessage loss = trc_message_new_loss (scan->file->stream, count,
                                          trc_ltt_cycles_to_time (scan->source, from_cycles),
                                          trc_ltt_cycles_to_time (scan->source, to_cycles));

  loss.type = type;
  if (count > 0 && count <= G_MAXINT32)
    trc_batch_add (&scan->scanner->batch, loss);
}

static void
scan_buffer (Scan *scan, const TrcLttBuffer *buffer)
{
  const TrcLttBuffer *previous = &scan->previous;
  guint64 since_cycles = previous->size > 0 ? previous->end_cycles : buffer->begin_cycles;

  g_array_append_vals (scan->file->buffer_offsets, &(guint64){ buffer->offset }, 1);

  /* The totals are written when a sub-buffer is closed, so events may be missing up to its end. */
  add_loss (scan, TRC_MESSAGE_DISCARDED_PACKETS, buffer->buffers_lost - previous->buffers_lost,
            since_cycles, buffer->begin_cycles);
  add_loss (scan, TRC_MESSAGE_DISCARDED_EVENTS, buffer->events_lost - previous->events_lost,
            since_cycles, buffer->end_cycles);

  scan_events (scan, buffer);
  scan->previous = *buffer;
}

/* Compares where the next sub-buffer, or the end of the file, is with where it should be. */
static void
check_gap (const Scan *scan, gsize next, gboolean is_end)
{
  const TrcLttBuffer *previous = &scan->previous;
  gsize expected = previous->offset + previous->size;

  if (next > expected)
    trc_scanner_report (scan->scanner,
                        is_end ? _ ("The end of the file is damaged or cut off")
                               : _ ("Damaged sub-buffers were skipped"),
                        expected, next - expected);
  else if (next < expected && !is_end)
    trc_scanner_report (scan->scanner, _ ("A sub-buffer states a wrong size"), previous->offset, 0);
  else if (next < expected && previous->events.end == previous->used)
    trc_scanner_report (scan->scanner, describe_cut (), next, 0);
}

static void
scan_file (TrcScanner *scanner, guint index)
{
  const TrcLttSource *source = (TrcLttSource *) scanner->source;
  Scan scan = { scanner, source, source->files->pdata[index] };
  GBytes *bytes = scan.file->bytes;
  TrcLttBuffer buffer;
  gsize offset = 0;

  scanner->file = scan.file->name;

  /* Searching the padding costs little, and a wrong size then cannot hide a sub-buffer. */
  while (trc_ltt_buffer_find (&buffer, bytes, offset))
    {
      if (g_cancellable_is_cancelled (scanner->intake->cancellable))
        return;

      trc_mapping_prefetch (bytes, buffer.offset, buffer.events.end);
      check_gap (&scan, buffer.offset, FALSE);
      scan_buffer (&scan, &buffer);
      trc_progress_advance (scanner->intake->progress, trc_ltt_buffer_get_end (&buffer) - offset);
      offset = trc_ltt_buffer_get_end (&buffer);
    }

  check_gap (&scan, g_bytes_get_size (bytes), TRUE);
  trc_progress_advance (scanner->intake->progress, g_bytes_get_size (bytes) - offset);
}

static void
set_roles (gpointer name, gpointer data, gpointer roles)
{
  static const TrcRole instant = { .type = TRC_ROLE_SPAN, .mark_kind = TRC_MARK_KERNEL };
  const TrcLttChannel *channel = data;
  const GPtrArray *classes = channel->stream_class->event_classes;

  for (guint i = 0; i < classes->len && !channel->is_metadata; i++)
    trc_role_table_set (roles, classes->pdata[i], 0, &instant);
}

void
trc_ltt_scan (TrcSource *source, TrcIntake *intake)
{
  const TrcLttSource *self = (TrcLttSource *) source;

  g_hash_table_foreach (self->channels, set_roles, intake->roles);
  trc_scan_pieces (&(TrcScan){ source, intake }, self->files->len, scan_file);
}
