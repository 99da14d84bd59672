/* Reads a frame's fields on demand, in the order in which trc-sysprof-classes.c declares them. */

#include "base/trc-hash.h"
#include "formats/sysprof/trc-sysprof-dbus.h"
#include "formats/sysprof/trc-sysprof-private.h"

#define PREFETCH_DISTANCE ((gsize) 2048)

/* Fills the members of a structure, one after another. */
typedef struct
{
  TrcArena *arena;
  TrcField *next;
} Cursor;

static Cursor
enter (TrcArena *arena, TrcField *structure)
{
  return (Cursor){ arena, structure->children };
}

static void
put_text (Cursor *cursor, TrcCaptureText text)
{
  trc_field_set_string (cursor->next++, cursor->arena, text.data, text.length);
}

static void
put_string (Cursor *cursor, const char *string)
{
  put_text (cursor, string != NULL ? (TrcCaptureText){ string, strlen (string) }
                                   : (TrcCaptureText){ "", 0 });
}

static void
put_unsigned (Cursor *cursor, guint64 value)
{
  trc_field_set_unsigned (cursor->next++, value);
}

static void
put_signed (Cursor *cursor, gint64 value)
{
  trc_field_set_signed (cursor->next++, value);
}

static void
put_boolean (Cursor *cursor, gboolean value)
{
  trc_field_set_boolean (cursor->next++, value);
}

static void
put_bytes (Cursor *cursor, TrcCaptureBytes bytes)
{
  trc_field_set_blob (cursor->next++, bytes.data, bytes.length);
}

static TrcField *
put_elements (Cursor *cursor, gsize length)
{
  return trc_field_set_elements (cursor->next++, cursor->arena, (guint) length);
}

static void
put_counter (Cursor cursor, gint32 pid, const TrcCaptureCounter *counter, TrcCaptureValue value)
{
  put_text (&cursor, counter->name);
  if (counter->is_real)
    trc_field_set_real (cursor.next++, value.real);
  else
    put_signed (&cursor, value.integer);
  put_text (&cursor, counter->category);
  put_string (&cursor, trc_sysprof_counter_get_unit (counter));
  put_text (&cursor, counter->description);
  put_unsigned (&cursor, counter->id);
  put_signed (&cursor, pid);
}

static void
put_definitions (Cursor *cursor, const TrcCaptureFrame *frame)
{
  gsize n_counters = trc_capture_frame_get_n_counters (frame);
  TrcField *elements = put_elements (cursor, n_counters);

  for (gsize i = 0; i < n_counters; i++)
    {
      TrcCaptureCounter counter = trc_capture_frame_get_counter (frame, i);

      put_counter (enter (cursor->arena, &elements[i]), frame->pid, &counter, counter.initial);
    }
}

static void
put_samples (Cursor *cursor, const TrcCaptureFrame *frame, TrcSysprofCounters *counters)
{
  gsize n_slots = trc_capture_frame_get_n_slots (frame);
  const TrcSysprofCounter **used = trc_arena_alloc (cursor->arena, n_slots * sizeof (gpointer));
  TrcField *elements;
  gsize n_used = 0;

  for (; n_used < n_slots; n_used++)
    {
      used[n_used] = trc_sysprof_counters_lookup (counters, frame->pid,
                                                  trc_capture_frame_get_slot (frame, n_used).id);
      if (used[n_used] == NULL)
        break;
    }

  elements = put_elements (cursor, n_used);
  for (gsize i = 0; i < n_used; i++)
    put_counter (enter (cursor->arena, &elements[i]), used[i]->pid, &used[i]->counter,
                 trc_capture_frame_get_slot (frame, i).value);
}

static void
put_stack (Cursor *cursor, const TrcCaptureFrame *frame)
{
  TrcCaptureStack stack = trc_capture_frame_get_stack (frame);
  TrcField *elements;

  if (frame->type == TRC_CAPTURE_TRACE)
    put_boolean (cursor, stack.entering);

  if (frame->type == TRC_CAPTURE_ALLOCATION)
    {
      put_unsigned (cursor, stack.address);
      put_signed (cursor, stack.size);
    }

  put_signed (cursor, stack.tid);
  elements = put_elements (cursor, stack.depth);
  for (gsize i = 0; i < stack.depth; i++)
    trc_field_set_unsigned (&elements[i], trc_capture_frame_get_address (frame, i));

  if (trc_capture_frame_get_period (frame) > 0)
    put_signed (cursor, trc_capture_frame_get_period (frame));
}

static void
put_symbols (Cursor *cursor, const TrcCaptureFrame *frame)
{
  TrcCaptureCursor counted = { 0 }, walked = { 0 };
  TrcCaptureSymbol symbol;
  TrcField *element;

  while (trc_capture_frame_next_symbol (frame, &counted, &symbol))
    continue;

  element = put_elements (cursor, counted.index);
  while (walked.index < counted.index && trc_capture_frame_next_symbol (frame, &walked, &symbol))
    {
      Cursor members = enter (cursor->arena, element++);

      put_unsigned (&members, symbol.address);
      put_text (&members, symbol.name);
    }
}

static void
put_map (Cursor *cursor, TrcCaptureMap map)
{
  put_text (cursor, map.path);
  put_unsigned (cursor, map.start);
  put_unsigned (cursor, map.end);
  put_unsigned (cursor, map.file_offset);
  put_unsigned (cursor, map.inode);
  put_text (cursor, map.build_id);
}

static void
put_dbus_header (Cursor cursor, GDBusMessage *message, guint bus)
{
  g_autofree char *awaits = trc_dbus_message_dup_awaited (message, bus);
  g_autofree char *answers = trc_dbus_message_dup_answered (message, bus);

  put_string (&cursor, trc_dbus_message_get_text (message, G_DBUS_MESSAGE_HEADER_FIELD_MEMBER));
  put_string (&cursor, trc_dbus_message_get_text (message, G_DBUS_MESSAGE_HEADER_FIELD_INTERFACE));
  put_string (&cursor, trc_dbus_message_get_text (message, G_DBUS_MESSAGE_HEADER_FIELD_PATH));
  put_string (&cursor, trc_dbus_message_get_text (message, G_DBUS_MESSAGE_HEADER_FIELD_SENDER));
  put_string (&cursor,
              trc_dbus_message_get_text (message, G_DBUS_MESSAGE_HEADER_FIELD_DESTINATION));
  put_unsigned (&cursor, g_dbus_message_get_serial (message));
  put_unsigned (&cursor, g_dbus_message_get_reply_serial (message));
  put_string (&cursor, trc_dbus_message_get_type_name (message));
  put_string (&cursor, trc_dbus_message_get_text (message, G_DBUS_MESSAGE_HEADER_FIELD_ERROR_NAME));
  put_string (&cursor, awaits);
  put_string (&cursor, answers);
}

static void
put_dbus_message (Cursor *cursor, TrcCaptureDBusMessage dbus)
{
  g_autoptr (GDBusMessage) message = trc_dbus_message_parse (dbus.message);
  g_autofree char *body = message != NULL ? trc_dbus_message_dup_body (message) : NULL;
  TrcField *header;

  put_unsigned (cursor, dbus.bus);
  put_boolean (cursor, dbus.too_large);
  put_string (cursor, body);
  header = put_elements (cursor, message != NULL ? 1 : 0);
  put_bytes (cursor, dbus.message);

  if (message != NULL)
    put_dbus_header (enter (cursor->arena, header), message, dbus.bus);
}

static void
put_mark (Cursor *cursor, TrcCaptureMark mark, TrcCaptureText message)
{
  put_text (cursor, mark.name);
  put_text (cursor, mark.group);
  put_signed (cursor, mark.duration_ns);
  put_text (cursor, message);
}

static void
put_log (Cursor *cursor, TrcCaptureLog log, TrcCaptureText message)
{
  put_unsigned (cursor, log.severity);
  put_text (cursor, log.domain);
  put_text (cursor, message);
}

static void
put_file_chunk (Cursor *cursor, TrcCaptureFileChunk chunk)
{
  put_text (cursor, chunk.path);
  put_boolean (cursor, chunk.is_last);
  put_bytes (cursor, chunk.content);
}

static void
put_overlay (Cursor *cursor, TrcCaptureOverlay overlay)
{
  put_unsigned (cursor, overlay.layer);
  put_text (cursor, overlay.source);
  put_text (cursor, overlay.destination);
}

static void
put_payload (Cursor *cursor, const TrcCaptureFrame *frame, TrcSysprofCounters *counters)
{
  TrcCaptureText text = trc_capture_frame_get_text (frame);
  guint64 previous_index;

  switch (frame->type)
    {
    case TRC_CAPTURE_TIMESTAMP:
      if (trc_capture_frame_get_index (frame, &previous_index))
        trc_field_set_unsigned (put_elements (cursor, 1), previous_index);
      break;
    case TRC_CAPTURE_SAMPLE:
    case TRC_CAPTURE_TRACE:
    case TRC_CAPTURE_ALLOCATION:
      put_stack (cursor, frame);
      break;
    case TRC_CAPTURE_MAP:
      put_map (cursor, trc_capture_frame_get_map (frame));
      break;
    case TRC_CAPTURE_PROCESS:
      put_text (cursor, text);
      break;
    case TRC_CAPTURE_FORK:
      put_signed (cursor, trc_capture_frame_get_child_pid (frame));
      break;
    case TRC_CAPTURE_EXIT:
      break;
    case TRC_CAPTURE_JITMAP:
      put_symbols (cursor, frame);
      break;
    case TRC_CAPTURE_COUNTER_DEFINE:
      put_definitions (cursor, frame);
      break;
    case TRC_CAPTURE_COUNTER_SET:
      put_samples (cursor, frame, counters);
      break;
    case TRC_CAPTURE_MARK:
      put_mark (cursor, trc_capture_frame_get_mark (frame), text);
      break;
    case TRC_CAPTURE_METADATA:
      put_text (cursor, trc_capture_frame_get_metadata_id (frame));
      put_text (cursor, text);
      break;
    case TRC_CAPTURE_LOG:
      put_log (cursor, trc_capture_frame_get_log (frame), text);
      break;
    case TRC_CAPTURE_FILE_CHUNK:
      put_file_chunk (cursor, trc_capture_frame_get_file_chunk (frame));
      break;
    case TRC_CAPTURE_OVERLAY:
      put_overlay (cursor, trc_capture_frame_get_overlay (frame));
      break;
    case TRC_CAPTURE_DBUS_MESSAGE:
      put_dbus_message (cursor, trc_capture_frame_get_dbus_message (frame));
      break;
    default:
      put_bytes (cursor, (TrcCaptureBytes){ frame->data + TRC_CAPTURE_FRAME_HEADER_SIZE,
                                            frame->length - TRC_CAPTURE_FRAME_HEADER_SIZE });
      break;
    }
}

static void
add_header (TrcEvent *event, guint64 offset, const TrcCaptureFrame *frame)
{
  Cursor cursor = enter (&event->arena, trc_event_add_scope (event, TRC_SCOPE_EVENT_HEADER));

  put_unsigned (&cursor, offset);
  put_unsigned (&cursor, frame->length);
  put_unsigned (&cursor, frame->type);

  cursor = enter (&event->arena, trc_event_add_scope (event, TRC_SCOPE_COMMON_CONTEXT));
  put_signed (&cursor, frame->pid);
  put_signed (&cursor, frame->cpu);
}

/* A state or wait is only a part of a frame, and has no length of its own. */
static Cursor
begin_thread_record (TrcEvent *event, guint64 offset)
{
  add_header (event, offset,
              &(TrcCaptureFrame){ .pid = (gint32) event->signature->track->pid,
                                  .cpu = -1,
                                  .type = TRC_CAPTURE_FILE_CHUNK });
  return enter (&event->arena, trc_event_add_scope (event, TRC_SCOPE_PAYLOAD));
}

static void
decode_wait (const TrcCaptureReader *reader, guint64 offset, TrcEvent *event)
{
  guint64 addresses[TRC_CAPTURE_MAX_WAIT_DEPTH];
  TrcCaptureStoredWait wait;
  TrcField *elements;
  Cursor cursor;

  if (offset >= reader->size ||
      !trc_capture_read_wait ((TrcCaptureBytes){ reader->data + offset, reader->size - offset },
                              &wait, addresses))
    return;

  cursor = begin_thread_record (event, offset);
  put_signed (&cursor, wait.duration_ns);
  put_text (&cursor, wait.syscall);
  put_boolean (&cursor, wait.is_idle);
  put_signed (&cursor, wait.holder_pid);
  put_signed (&cursor, wait.holder_tid);
  put_boolean (&cursor, wait.holder_is_guess);
  elements = put_elements (&cursor, wait.depth);
  for (gsize i = 0; i < wait.depth; i++)
    trc_field_set_unsigned (&elements[i], addresses[i]);
}

static void
decode_frame (const TrcSysprofSource *self, guint64 locator, TrcEvent *event)
{
  TrcCaptureReader reader = trc_sysprof_get_reader (self);
  TrcCaptureFrame frame;
  Cursor cursor;

  /* The file may have been written over since it was scanned. */
  if (trc_capture_reader_read (&reader, locator, &frame) != TRC_CAPTURE_OK ||
      trc_sysprof_get_class_index (&frame) != event->signature->event_class->id)
    return;

  event->clock.cycles = (guint64) frame.time_ns;
  add_header (event, locator, &frame);
  cursor = enter (&event->arena, trc_event_add_scope (event, TRC_SCOPE_PAYLOAD));
  put_payload (&cursor, &frame, self->counters);
}

const char *
trc_sysprof_find_message (const TrcSource *source, guint64 locator, gsize *length)
{
  TrcCaptureReader reader = trc_sysprof_get_reader ((const TrcSysprofSource *) source);
  TrcCaptureFrame frame;
  TrcCaptureText text;

  if (trc_capture_reader_read (&reader, locator, &frame) != TRC_CAPTURE_OK ||
      frame.type != TRC_CAPTURE_MARK)
    return NULL;

  /* Listings mostly go forwards. */
  __builtin_prefetch (frame.data + MIN (PREFETCH_DISTANCE, reader.size - locator));
  text = trc_capture_frame_get_text (&frame);
  *length = text.length;
  return text.data;
}

void
trc_sysprof_decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  const TrcSysprofSource *self = (const TrcSysprofSource *) source;
  TrcCaptureReader reader = trc_sysprof_get_reader (self);

  if (event->signature->event_class->id == TRC_SYSPROF_STATE)
    begin_thread_record (event, locator);
  else if (event->signature->event_class->id == TRC_SYSPROF_WAIT)
    decode_wait (&reader, locator, event);
  else
    decode_frame (self, locator, event);
}

guint64
trc_sysprof_hash_sample (const TrcSource *source,
                         const TrcSignature *signature,
                         guint64 locator,
                         gint64 *weight)
{
  TrcCaptureReader reader = trc_sysprof_get_reader ((const TrcSysprofSource *) source);
  TrcCaptureFrame frame;
  guint64 hash;

  if ((signature->event_class->id != TRC_CAPTURE_SAMPLE &&
       signature->event_class->id != TRC_SYSPROF_THREAD_SAMPLE) ||
      trc_capture_reader_read (&reader, locator, &frame) != TRC_CAPTURE_OK ||
      frame.type != TRC_CAPTURE_SAMPLE)
    return 0;

  /* The samples to come are most likely those that follow in the file. */
  if (reader.size - locator > 2 * PREFETCH_DISTANCE)
    {
      __builtin_prefetch (frame.data + PREFETCH_DISTANCE);
      __builtin_prefetch (frame.data + PREFETCH_DISTANCE + 64);
    }

  hash = trc_key_add (frame.length, (guint64) trc_capture_frame_get_period (&frame) << 16);

  return trc_key_add_words (hash, (const char *) frame.data + TRC_CAPTURE_FRAME_HEADER_SIZE,
                            (frame.length - TRC_CAPTURE_FRAME_HEADER_SIZE) / sizeof hash);
}
