/* Reads binary data of either byte order from front to back. A read past the end gives zeros or
 * nothing and marks the cursor, so a caller can read a whole structure and check once. */

#pragma once

#include "formats/kit/trc-chars.h"

typedef struct
{
  TrcChars rest;
  gboolean is_big_endian;
  gboolean has_overrun;
} TrcCursor;

static inline TrcChars
trc_cursor_take (TrcCursor *self, guint64 size)
{
  const char *begin = self->rest.begin;

  if (G_UNLIKELY (size > trc_chars_length (self->rest)))
    {
      self->has_overrun = TRUE;
      self->rest.begin = self->rest.end;
      return self->rest;
    }

  self->rest.begin += size;
  return (TrcChars){ begin, self->rest.begin };
}

/* Takes @count items of @size bytes. */
static inline TrcChars
trc_cursor_take_array (TrcCursor *self, guint64 count, guint size)
{
  return trc_cursor_take (self, count <= G_MAXUINT32 ? count * size : G_MAXUINT64);
}

/* A cursor for the next @size bytes. */
static inline TrcCursor
trc_cursor_take_part (TrcCursor *self, guint64 size)
{
  TrcChars part = trc_cursor_take (self, size);

  return (TrcCursor){ part, self->is_big_endian, self->has_overrun };
}

/* @size is from 1 to 8. */
static inline guint64
trc_cursor_take_number (TrcCursor *self, guint size)
{
  TrcChars bytes = trc_cursor_take (self, size);
  guint64 value = 0;

  if (G_UNLIKELY (trc_chars_is_empty (bytes)))
    return 0;

  memcpy (&value, bytes.begin, size);
  return self->is_big_endian ? GUINT64_FROM_BE (value) >> (64 - 8 * size) : GUINT64_FROM_LE (value);
}

static inline guint64
trc_cursor_take_u64 (TrcCursor *self)
{
  return trc_cursor_take_number (self, sizeof (guint64));
}

static inline guint32
trc_cursor_take_u32 (TrcCursor *self)
{
  return (guint32) trc_cursor_take_number (self, sizeof (guint32));
}

static inline guint16
trc_cursor_take_u16 (TrcCursor *self)
{
  return (guint16) trc_cursor_take_number (self, sizeof (guint16));
}

/* The text before the first NUL in @bytes, or all of them. */
static inline TrcChars
trc_chars_until_nul (TrcChars bytes)
{
  return (TrcChars){ bytes.begin, bytes.begin + strnlen (bytes.begin, trc_chars_length (bytes)) };
}

/* Takes a text and the NUL that ends it. */
static inline TrcChars
trc_cursor_take_string (TrcCursor *self)
{
  TrcChars text = trc_chars_until_nul (self->rest);

  trc_cursor_take (self, trc_chars_length (text) + 1);
  return text;
}
