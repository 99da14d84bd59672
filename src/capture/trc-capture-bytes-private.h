/* Loads from a capture, in its byte order and at any alignment. */

#pragma once

#include <string.h>

#include "capture/trc-capture-reader.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

static inline uint16_t
load_u16 (const uint8_t *data, bool big_endian)
{
  uint16_t value;

  memcpy (&value, data, sizeof value);
  return big_endian == HOST_IS_BIG_ENDIAN ? value : __builtin_bswap16 (value);
}

static inline uint32_t
load_u32 (const uint8_t *data, bool big_endian)
{
  uint32_t value;

  memcpy (&value, data, sizeof value);
  return big_endian == HOST_IS_BIG_ENDIAN ? value : __builtin_bswap32 (value);
}

static inline uint64_t
load_u64 (const uint8_t *data, bool big_endian)
{
  uint64_t value;

  memcpy (&value, data, sizeof value);
  return big_endian == HOST_IS_BIG_ENDIAN ? value : __builtin_bswap64 (value);
}

/* The bytes after the NUL are stale, and a full field has no NUL. */
static inline TrcCaptureText
load_text (const uint8_t *data, size_t capacity)
{
  return (TrcCaptureText){ (const char *) data, strnlen ((const char *) data, capacity) };
}
