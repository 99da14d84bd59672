/* Lays frames out in the host's byte order, for the writer's buffer and for a program's ring.
 * A frame is measured first, so that the caller can find room for it. */

#pragma once

#include "capture/trc-capture-bytes-private.h"

#define MAX_FRAME_LENGTH 65528
#define MAX_COUNTER_ID 0xffffffu

#define MARK_TEXT_AT 96
#define LOG_TEXT_AT 64
#define COUNTER_DEFINE_LENGTH (32 + 128)
#define COUNTER_SET_LENGTH (32 + 96)

#define STORE(data, type, value) memcpy (data, &(type){ (type) (value) }, sizeof (type))

/* As much of @text as fits in @capacity bytes with a NUL, and ends on a whole character. */
static inline TrcCaptureText
fit_text (const char *text, size_t capacity)
{
  size_t length;

  if (text == NULL)
    return (TrcCaptureText){ "", 0 };

  length = strnlen (text, capacity);
  if (length == capacity)
    {
      length--;
      for (int i = 0; i < 3 && length > 0 && (text[length] & 0xc0) == 0x80; i++)
        length--;
    }

  return (TrcCaptureText){ text, length };
}

/* Fills the field, in one pass unless the text has to be cut. */
static inline void
store_text (uint8_t *field, size_t capacity, const char *text)
{
  if (stpncpy ((char *) field, text != NULL ? text : "", capacity) == (char *) field + capacity)
    {
      size_t length = fit_text (text, capacity).length;

      memset (field + length, 0, capacity - length);
    }
}

/* The text that ends a frame. */
typedef struct
{
  TrcCaptureText text;
  size_t at;
  size_t frame_length;
} Tail;

static inline Tail
measure_tail (size_t at, const char *text)
{
  TrcCaptureText fitted = fit_text (text, MAX_FRAME_LENGTH - at);

  return (Tail){ fitted, at, (at + fitted.length + 8) / 8 * 8 };
}

static inline void
store_tail (uint8_t *frame, Tail tail)
{
  memset (frame + tail.frame_length - 8, 0, 8);
  memcpy (frame + tail.at, tail.text.data, tail.text.length);
}

typedef struct
{
  int64_t time_ns;
  int cpu;
  int32_t pid;
} Origin;

static inline void
store_header (uint8_t *frame, size_t length, uint8_t type, Origin origin)
{
  STORE (frame, uint16_t, length);
  STORE (frame + 2, int16_t, origin.cpu);
  STORE (frame + 4, int32_t, origin.pid);
  STORE (frame + 8, int64_t, origin.time_ns);
  memset (frame + 16, 0, 8);
  frame[16] = type;
}

static inline void
store_mark (uint8_t *frame,
            Origin origin,
            int64_t duration_ns,
            const char *group,
            const char *name,
            Tail message)
{
  store_tail (frame, message);
  store_header (frame, message.frame_length, TRC_CAPTURE_MARK, origin);
  STORE (frame + 24, int64_t, duration_ns);
  store_text (frame + 32, 24, group);
  store_text (frame + 56, 40, name);
}

static inline void
store_log (uint8_t *frame, Origin origin, int severity, const char *domain, Tail text)
{
  store_tail (frame, text);
  store_header (frame, text.frame_length, TRC_CAPTURE_LOG, origin);
  memset (frame + 24, 0, 8);
  STORE (frame + 24, uint16_t, severity);
  store_text (frame + 32, 32, domain);
}

/* Two bit-fields: 24 bits of id, then 8 of type. */
static inline void
store_counter_id (uint8_t *entry, uint32_t id, bool is_real)
{
  STORE (entry + 116, uint32_t, HOST_IS_BIG_ENDIAN ? id << 8 : id);
  entry[119] = is_real;
}

static inline void
store_counter_define (uint8_t *frame,
                      Origin origin,
                      uint32_t id,
                      bool is_real,
                      const char *category,
                      const char *name,
                      const char *description)
{
  memset (frame, 0, COUNTER_DEFINE_LENGTH);
  store_header (frame, COUNTER_DEFINE_LENGTH, TRC_CAPTURE_COUNTER_DEFINE, origin);
  STORE (frame + 24, uint16_t, 1);
  store_text (frame + 32, 32, category);
  store_text (frame + 64, 32, name);
  store_text (frame + 96, 52, description);
  store_counter_id (frame + 32, id, is_real);
}

static inline void
store_counter_set (uint8_t *frame, Origin origin, uint32_t id, uint64_t bits)
{
  memset (frame, 0, COUNTER_SET_LENGTH);
  store_header (frame, COUNTER_SET_LENGTH, TRC_CAPTURE_COUNTER_SET, origin);
  STORE (frame + 24, uint16_t, 1);
  STORE (frame + 32, uint32_t, id);
  STORE (frame + 64, uint64_t, bits);
}
