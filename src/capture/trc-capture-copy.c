/* A frame is copied field by field into zeroes, which both turns its byte order and drops whatever
 * another writer left in its padding. */

#include "capture/trc-capture-copy-private.h"

#include "capture/trc-capture-encode-private.h"
#include "capture/trc-capture-threads-private.h"

typedef struct
{
  const TrcCaptureFrame *from;
  uint8_t *to;
} Copy;

static void
copy_integers (Copy copy, size_t at, size_t size, size_t count)
{
  if (copy.from->big_endian == HOST_IS_BIG_ENDIAN)
    memcpy (copy.to + at, copy.from->data + at, size * count);
  else
    for (; count > 0; count--, at += size)
      for (size_t i = 0; i < size; i++)
        copy.to[at + i] = copy.from->data[at + size - 1 - i];
}

static void
copy_field (Copy copy, size_t at, size_t capacity)
{
  store_text (copy.to + at, capacity, (const char *) copy.from->data + at);
}

/* Copies text of any length, and returns where what follows it starts. */
static size_t
copy_string (Copy copy, size_t at)
{
  size_t length =
      at < copy.from->length ? load_text (copy.from->data + at, copy.from->length - at).length : 0;

  if (length > 0)
    memcpy (copy.to + at, copy.from->data + at, length);
  return at + length + 1;
}

static void
store_flag (Copy copy, size_t at, bool flag)
{
  if (flag)
    copy.to[at] = HOST_IS_BIG_ENDIAN ? 0x80 : 0x01;
}

static void
copy_stack (Copy copy)
{
  TrcCaptureStack stack = trc_capture_frame_get_stack (copy.from);

  if (copy.from->type == TRC_CAPTURE_ALLOCATION)
    {
      copy_integers (copy, 24, 8, 2);
      copy_integers (copy, 40, 4, 1);
      copy_integers (copy, 44, 2, 1);
      copy_integers (copy, 48, 8, stack.depth);
    }
  else
    {
      copy_integers (copy, 24, 2, 1);
      store_flag (copy, 26, stack.entering);
      copy_integers (copy, 28, 4, 1);
      copy_integers (copy, 32, 8, stack.depth);
    }

  if (trc_capture_frame_get_period (copy.from) > 0)
    trc_capture_store_period (copy.to, trc_capture_frame_get_period (copy.from));
}

static void
copy_map (Copy copy)
{
  size_t after_path = copy_string (copy, 56);

  copy_integers (copy, 24, 8, 4);
  if (trc_capture_frame_get_map (copy.from).build_id.length > 0)
    copy_string (copy, after_path);
}

static void
copy_jitmap (Copy copy)
{
  TrcCaptureCursor cursor = { 0 };
  TrcCaptureSymbol symbol;

  copy_integers (copy, 24, 4, 1);
  for (size_t at = 28; trc_capture_frame_next_symbol (copy.from, &cursor, &symbol);)
    {
      copy_integers (copy, at, 8, 1);
      at = copy_string (copy, at + 8);
    }
}

static void
copy_counter_define (Copy copy)
{
  copy_integers (copy, 24, 2, 1);
  for (size_t i = 0; i < trc_capture_frame_get_n_counters (copy.from); i++)
    {
      TrcCaptureCounter counter = trc_capture_frame_get_counter (copy.from, i);
      size_t at = 32 + 128 * i;

      copy_field (copy, at, 32);
      copy_field (copy, at + 32, 32);
      copy_field (copy, at + 64, 52);
      store_counter_id (copy.to + at, counter.id, counter.is_real);
      copy_integers (copy, at + 120, 8, 1);
    }
}

static void
copy_counter_set (Copy copy, size_t n_slots)
{
  copy_integers (copy, 24, 2, 1);
  for (size_t i = 0; i < n_slots; i++)
    {
      size_t group = 32 + 96 * (i / TRC_CAPTURE_SLOTS_PER_GROUP);
      size_t slot = i % TRC_CAPTURE_SLOTS_PER_GROUP;

      copy_integers (copy, group + 4 * slot, 4, 1);
      copy_integers (copy, group + 32 + 8 * slot, 8, 1);
    }
}

static void
copy_file_chunk (Copy copy)
{
  TrcCaptureFileChunk chunk = trc_capture_frame_get_file_chunk (copy.from);

  store_flag (copy, 24, chunk.is_last);
  copy_integers (copy, 26, 2, 1);
  copy_field (copy, 28, 256);
  copy_integers (copy, 284, 1, chunk.content.length);
}

static void
copy_dbus_message (Copy copy)
{
  TrcCaptureDBusMessage dbus = trc_capture_frame_get_dbus_message (copy.from);

  STORE (copy.to + 24, uint16_t,
         HOST_IS_BIG_ENDIAN ? dbus.bus << 14 | dbus.too_large : dbus.bus | dbus.too_large << 2);
  copy_integers (copy, 26, 2, 1);
  copy_integers (copy, 28, 1, dbus.message.length);
}

void
trc_capture_copy_frame (uint8_t *copy,
                        const TrcCaptureFrame *frame,
                        const TrcCaptureCounters *counters)
{
  Copy job = { frame, copy };

  memset (copy, 0, frame->length);
  store_header (copy, frame->length, frame->type,
                (Origin){ frame->time_ns, frame->cpu, frame->pid });

  switch (frame->type)
    {
    case TRC_CAPTURE_TIMESTAMP: /* The offset in a frame index would be wrong in another file. */
    case TRC_CAPTURE_EXIT:
      break;
    case TRC_CAPTURE_SAMPLE:
    case TRC_CAPTURE_TRACE:
    case TRC_CAPTURE_ALLOCATION:
      copy_stack (job);
      break;
    case TRC_CAPTURE_MAP:
      copy_map (job);
      break;
    case TRC_CAPTURE_PROCESS:
      copy_string (job, 24);
      break;
    case TRC_CAPTURE_FORK:
      copy_integers (job, 24, 4, 1);
      break;
    case TRC_CAPTURE_JITMAP:
      copy_jitmap (job);
      break;
    case TRC_CAPTURE_COUNTER_DEFINE:
      copy_counter_define (job);
      break;
    case TRC_CAPTURE_COUNTER_SET:
      copy_counter_set (job, trc_capture_counters_count_slots (counters, frame));
      break;
    case TRC_CAPTURE_MARK:
      copy_integers (job, 24, 8, 1);
      copy_field (job, 32, 24);
      copy_field (job, 56, 40);
      copy_string (job, MARK_TEXT_AT);
      break;
    case TRC_CAPTURE_METADATA:
      copy_field (job, 24, 40);
      copy_string (job, 64);
      break;
    case TRC_CAPTURE_LOG:
      copy_integers (job, 24, 2, 1);
      copy_field (job, 32, 32);
      copy_string (job, 64);
      break;
    case TRC_CAPTURE_FILE_CHUNK:
      copy_file_chunk (job);
      break;
    case TRC_CAPTURE_OVERLAY:
      copy_integers (job, 24, 1, 1);
      copy_integers (job, 28, 2, 2);
      copy_string (job, copy_string (job, 32));
      break;
    case TRC_CAPTURE_DBUS_MESSAGE:
      copy_dbus_message (job);
      break;
    default:
      copy_integers (job, 24, 1, frame->length - 24u);
      break;
    }
}
