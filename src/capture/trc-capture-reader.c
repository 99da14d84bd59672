#include "capture/trc-capture-reader.h"

#include "capture/trc-capture-bytes-private.h"

/* How many likely frames in a row make a guess. */
#define CHAIN_LENGTH 3

#define MAX_CPU 8192
#define MAX_PID (1 << 22)

/* A frame stamped further than this from the capture's start, about two years, is unlikely. */
#define MAX_DISTANCE_NS (UINT64_C (1) << 56)

static const uint16_t least_lengths[TRC_CAPTURE_N_TYPES] = {
  [TRC_CAPTURE_SAMPLE] = 32,
  [TRC_CAPTURE_MAP] = 56,
  [TRC_CAPTURE_FORK] = 28,
  [TRC_CAPTURE_JITMAP] = 28,
  [TRC_CAPTURE_COUNTER_DEFINE] = 32,
  [TRC_CAPTURE_COUNTER_SET] = 32,
  [TRC_CAPTURE_MARK] = 96,
  [TRC_CAPTURE_METADATA] = 64,
  [TRC_CAPTURE_LOG] = 64,
  [TRC_CAPTURE_FILE_CHUNK] = 284,
  [TRC_CAPTURE_ALLOCATION] = 48,
  [TRC_CAPTURE_OVERLAY] = 32,
  [TRC_CAPTURE_TRACE] = 32,
  [TRC_CAPTURE_DBUS_MESSAGE] = 28,
};

bool
trc_capture_has_magic (const void *data, size_t size)
{
  return size >= 4 && (load_u32 (data, false) == TRC_CAPTURE_MAGIC ||
                       load_u32 (data, true) == TRC_CAPTURE_MAGIC);
}

TrcCaptureStatus
trc_capture_reader_init (TrcCaptureReader *self, const void *data, size_t size)
{
  *self = (TrcCaptureReader){ .data = data, .size = size };

  if (!trc_capture_has_magic (data, size))
    return TRC_CAPTURE_DAMAGED;
  if (size < TRC_CAPTURE_HEADER_SIZE)
    return TRC_CAPTURE_CUT;

  self->version = self->data[4];
  self->big_endian = (self->data[5] & 1) == 0;
  self->wall_clock = load_text (self->data + 8, 64);
  self->begin_ns = (int64_t) load_u64 (self->data + 72, self->big_endian);
  self->end_ns = (int64_t) load_u64 (self->data + 80, self->big_endian);

  return self->version > TRC_CAPTURE_VERSION ? TRC_CAPTURE_NEW_VERSION : TRC_CAPTURE_OK;
}

static bool
has_known_type (const TrcCaptureFrame *frame)
{
  return frame->type != 0 && frame->type < TRC_CAPTURE_N_TYPES;
}

static bool
has_likely_header (const TrcCaptureReader *self, const TrcCaptureFrame *frame)
{
  uint64_t distance_ns = (uint64_t) frame->time_ns - (uint64_t) self->begin_ns;

  return frame->cpu >= -1 && frame->cpu < MAX_CPU && frame->pid >= -1 && frame->pid <= MAX_PID &&
         (distance_ns + MAX_DISTANCE_NS < 2 * MAX_DISTANCE_NS ||
          (uint64_t) frame->time_ns < MAX_DISTANCE_NS);
}

TrcCaptureStatus
trc_capture_reader_read (const TrcCaptureReader *self, size_t offset, TrcCaptureFrame *frame)
{
  const uint8_t *data;

  if (offset >= self->size)
    return TRC_CAPTURE_END;
  if (self->size - offset < TRC_CAPTURE_FRAME_HEADER_SIZE)
    return TRC_CAPTURE_CUT;

  data = self->data + offset;
  *frame = (TrcCaptureFrame){
    .data = data,
    .length = load_u16 (data, self->big_endian),
    .cpu = (int16_t) load_u16 (data + 2, self->big_endian),
    .pid = (int32_t) load_u32 (data + 4, self->big_endian),
    .time_ns = (int64_t) load_u64 (data + 8, self->big_endian),
    .type = data[16],
    .big_endian = self->big_endian,
  };

  if (frame->length < TRC_CAPTURE_FRAME_HEADER_SIZE || frame->length % 8 != 0)
    return TRC_CAPTURE_DAMAGED;

  /* Noise that passed for a frame of a newer type would swallow up to 64 kB of good ones. */
  if (has_known_type (frame) ? frame->length < least_lengths[frame->type]
                             : frame->type == 0 || !has_likely_header (self, frame))
    return TRC_CAPTURE_DAMAGED;

  return frame->length <= self->size - offset ? TRC_CAPTURE_OK : TRC_CAPTURE_CUT;
}

static bool
starts_chain (const TrcCaptureReader *self, size_t offset)
{
  for (int i = 0; i < CHAIN_LENGTH; i++)
    {
      TrcCaptureFrame frame;
      TrcCaptureStatus status = trc_capture_reader_read (self, offset, &frame);

      if (status != TRC_CAPTURE_OK)
        return i > 0 && status != TRC_CAPTURE_DAMAGED;
      if (!has_likely_header (self, &frame) || (i == 0 && !has_known_type (&frame)))
        return false;

      offset += frame.length;
    }

  return true;
}

size_t
trc_capture_reader_find_frame (const TrcCaptureReader *self, size_t from, size_t limit)
{
  /* Every byte is tried, since damage may have added or removed any number of them. */
  for (size_t offset = from; offset < limit; offset++)
    if (starts_chain (self, offset))
      return offset;

  return limit;
}
