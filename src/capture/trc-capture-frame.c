#include "capture/trc-capture-frame.h"

#include "capture/trc-capture-bytes-private.h"

#define INDEX_MAGIC 0x53504958u

/* Where a type of frame keeps the count of its items, where these start, and their size. */
typedef struct
{
  uint16_t count_at;
  uint16_t items_at;
  uint16_t item_size;
} Items;

static const Items items_by_type[TRC_CAPTURE_N_TYPES] = {
  [TRC_CAPTURE_SAMPLE] = { 24, 32, 8 },       [TRC_CAPTURE_TRACE] = { 24, 32, 8 },
  [TRC_CAPTURE_ALLOCATION] = { 44, 48, 8 },   [TRC_CAPTURE_COUNTER_DEFINE] = { 24, 32, 128 },
  [TRC_CAPTURE_COUNTER_SET] = { 24, 32, 96 }, [TRC_CAPTURE_FILE_CHUNK] = { 26, 284, 1 },
  [TRC_CAPTURE_DBUS_MESSAGE] = { 26, 28, 1 },
};

static uint16_t
u16_at (const TrcCaptureFrame *self, size_t offset)
{
  return load_u16 (self->data + offset, self->big_endian);
}

static uint32_t
u32_at (const TrcCaptureFrame *self, size_t offset)
{
  return load_u32 (self->data + offset, self->big_endian);
}

static uint64_t
u64_at (const TrcCaptureFrame *self, size_t offset)
{
  return load_u64 (self->data + offset, self->big_endian);
}

/* Flags are C bit-fields, which big-endian compilers fill from the top. */
static bool
flag_at (const TrcCaptureFrame *self, size_t offset)
{
  return (self->data[offset] & (self->big_endian ? 0x80 : 0x01)) != 0;
}

static TrcCaptureText
text_from (const TrcCaptureFrame *self, size_t offset)
{
  return offset < self->length ? load_text (self->data + offset, self->length - offset)
                               : (TrcCaptureText){ "", 0 };
}

static size_t
count_items (const TrcCaptureFrame *self)
{
  const Items *items = &items_by_type[self->type];
  size_t room = (size_t) (self->length - items->items_at) / items->item_size;
  size_t count = u16_at (self, items->count_at);

  return count < room ? count : room;
}

static size_t
locate_item (const TrcCaptureFrame *self, size_t index)
{
  return items_by_type[self->type].items_at + index * items_by_type[self->type].item_size;
}

static TrcCaptureBytes
get_item_bytes (const TrcCaptureFrame *self)
{
  return (TrcCaptureBytes){ self->data + locate_item (self, 0), count_items (self) };
}

bool
trc_capture_frame_is_overrun (const TrcCaptureFrame *self)
{
  if (self->type == TRC_CAPTURE_JITMAP)
    {
      TrcCaptureCursor cursor = { 0 };
      TrcCaptureSymbol symbol;

      while (trc_capture_frame_next_symbol (self, &cursor, &symbol))
        continue;
      return cursor.index < u32_at (self, 24);
    }

  return self->type < TRC_CAPTURE_N_TYPES && items_by_type[self->type].item_size != 0 &&
         count_items (self) < u16_at (self, items_by_type[self->type].count_at);
}

static size_t
locate_text (const TrcCaptureFrame *self)
{
  switch (self->type)
    {
    case TRC_CAPTURE_MARK:
      return 96;
    case TRC_CAPTURE_LOG:
    case TRC_CAPTURE_METADATA:
      return 64;
    case TRC_CAPTURE_PROCESS:
      return 24;
    default:
      return self->length;
    }
}

TrcCaptureText
trc_capture_frame_get_text (const TrcCaptureFrame *self)
{
  return text_from (self, locate_text (self));
}

size_t
trc_capture_frame_get_needed_length (const TrcCaptureFrame *self)
{
  size_t at = locate_text (self);
  size_t needed = (at + text_from (self, at).length + 8) / 8 * 8;

  return needed < self->length ? needed : self->length;
}

bool
trc_capture_frame_get_index (const TrcCaptureFrame *self, uint64_t *previous_offset)
{
  if (self->length < 32 || u32_at (self, 20) != INDEX_MAGIC)
    return false;

  *previous_offset = u64_at (self, 24);
  return true;
}

TrcCaptureMark
trc_capture_frame_get_mark (const TrcCaptureFrame *self)
{
  return (TrcCaptureMark){
    .duration_ns = (int64_t) u64_at (self, 24),
    .group = load_text (self->data + 32, 24),
    .name = load_text (self->data + 56, 40),
  };
}

TrcCaptureMap
trc_capture_frame_get_map (const TrcCaptureFrame *self)
{
  TrcCaptureText path = text_from (self, 56);
  size_t after = 56 + path.length + 1;
  bool has_build_id = after < self->length && self->data[after] == '@';

  return (TrcCaptureMap){
    .start = u64_at (self, 24),
    .end = u64_at (self, 32),
    .file_offset = u64_at (self, 40),
    .inode = u64_at (self, 48),
    .path = path,
    .build_id = text_from (self, has_build_id ? after + 1 : self->length),
  };
}

TrcCaptureLog
trc_capture_frame_get_log (const TrcCaptureFrame *self)
{
  return (TrcCaptureLog){ u16_at (self, 24), load_text (self->data + 32, 32) };
}

TrcCaptureFileChunk
trc_capture_frame_get_file_chunk (const TrcCaptureFrame *self)
{
  return (TrcCaptureFileChunk){ flag_at (self, 24), load_text (self->data + 28, 256),
                                get_item_bytes (self) };
}

TrcCaptureOverlay
trc_capture_frame_get_overlay (const TrcCaptureFrame *self)
{
  TrcCaptureText source = text_from (self, 32);

  return (TrcCaptureOverlay){ self->data[24], source, text_from (self, 32 + source.length + 1) };
}

TrcCaptureDBusMessage
trc_capture_frame_get_dbus_message (const TrcCaptureFrame *self)
{
  uint16_t bits = u16_at (self, 24);

  /* Two bit-fields: 2 bits for the bus, then 14 of flags. */
  return (TrcCaptureDBusMessage){
    .bus = self->big_endian ? bits >> 14 : bits & 3,
    .too_large = ((self->big_endian ? bits : bits >> 2) & 1) != 0,
    .message = get_item_bytes (self),
  };
}

TrcCaptureText
trc_capture_frame_get_metadata_id (const TrcCaptureFrame *self)
{
  return load_text (self->data + 24, 40);
}

int32_t
trc_capture_frame_get_child_pid (const TrcCaptureFrame *self)
{
  return (int32_t) u32_at (self, 24);
}

TrcCaptureStack
trc_capture_frame_get_stack (const TrcCaptureFrame *self)
{
  TrcCaptureStack stack = { .depth = count_items (self) };

  if (self->type == TRC_CAPTURE_ALLOCATION)
    {
      stack.address = u64_at (self, 24);
      stack.size = (int64_t) u64_at (self, 32);
      stack.tid = (int32_t) u32_at (self, 40);
    }
  else
    {
      stack.entering = self->type == TRC_CAPTURE_TRACE && flag_at (self, 26);
      stack.tid = (int32_t) u32_at (self, 28);
    }

  return stack;
}

uint64_t
trc_capture_frame_get_address (const TrcCaptureFrame *self, size_t index)
{
  return u64_at (self, locate_item (self, index));
}

bool
trc_capture_frame_next_symbol (const TrcCaptureFrame *self,
                               TrcCaptureCursor *cursor,
                               TrcCaptureSymbol *symbol)
{
  size_t offset = 28 + cursor->offset;

  if (cursor->index >= u32_at (self, 24) || offset + 8 >= self->length)
    return false;

  *symbol = (TrcCaptureSymbol){ u64_at (self, offset), text_from (self, offset + 8) };
  cursor->offset += 8 + symbol->name.length + 1;
  cursor->index++;
  return true;
}

size_t
trc_capture_frame_get_n_counters (const TrcCaptureFrame *self)
{
  return count_items (self);
}

TrcCaptureCounter
trc_capture_frame_get_counter (const TrcCaptureFrame *self, size_t index)
{
  size_t at = locate_item (self, index);
  uint32_t id_and_type = u32_at (self, at + 116);

  return (TrcCaptureCounter){
    .id = self->big_endian ? id_and_type >> 8 : id_and_type & 0xffffff,
    .is_real = self->data[at + 119] != 0,
    .category = load_text (self->data + at, 32),
    .name = load_text (self->data + at + 32, 32),
    .description = load_text (self->data + at + 64, 52),
    .initial.bits = u64_at (self, at + 120),
  };
}

size_t
trc_capture_frame_get_n_slots (const TrcCaptureFrame *self)
{
  return count_items (self) * TRC_CAPTURE_SLOTS_PER_GROUP;
}

TrcCaptureSlot
trc_capture_frame_get_slot (const TrcCaptureFrame *self, size_t index)
{
  size_t group = locate_item (self, index / TRC_CAPTURE_SLOTS_PER_GROUP);
  size_t slot = index % TRC_CAPTURE_SLOTS_PER_GROUP;

  return (TrcCaptureSlot){ .id = u32_at (self, group + 4 * slot),
                           .value.bits = u64_at (self, group + 32 + 8 * slot) };
}
