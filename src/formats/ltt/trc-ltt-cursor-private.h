/* Reads values from a sub-buffer, and never past its end. A read that does not fit gives zero and
 * fails the cursor, so that a caller checks once after several. */

#pragma once

#include <glib.h>

typedef struct
{
  const guint8 *data; /* The start of the sub-buffer, from which alignment counts. */
  gsize position;
  gsize end;
  guint alignment; /* A power of two, or 0 for packed. */
  gboolean big_endian;
  gboolean failed;
} TrcLttCursor;

static inline gboolean
trc_ltt_alignment_is_valid (guint alignment)
{
  return (alignment & (alignment - 1)) == 0;
}

static inline gboolean
trc_ltt_cursor_skip (TrcLttCursor *self, gsize size)
{
  if (size > self->end - self->position)
    self->failed = TRUE;
  else
    self->position += size;

  return !self->failed;
}

/* @size is a power of two. */
static inline void
trc_ltt_cursor_align (TrcLttCursor *self, guint size)
{
  if (self->alignment > 0)
    trc_ltt_cursor_skip (self, -self->position & (MIN (size, self->alignment) - 1));
}

static inline guint64
trc_ltt_cursor_read_ordered (TrcLttCursor *self, guint size, gboolean big_endian)
{
  const guint8 *bytes;
  guint64 value = 0;

  trc_ltt_cursor_align (self, size);
  bytes = self->data + self->position;
  if (!trc_ltt_cursor_skip (self, size))
    return 0;

  for (guint i = 0; i < size; i++)
    value = value << 8 | bytes[big_endian ? i : size - 1 - i];

  return value;
}

static inline guint64
trc_ltt_cursor_read (TrcLttCursor *self, guint size)
{
  return trc_ltt_cursor_read_ordered (self, size, self->big_endian);
}

/* Use @length and not the terminator: the file may change under its mapping. */
static inline const char *
trc_ltt_cursor_read_string (TrcLttCursor *self, gsize *length)
{
  const char *text = (const char *) self->data + self->position;
  const char *terminator = self->failed ? NULL : memchr (text, 0, self->end - self->position);

  self->failed = terminator == NULL;
  *length = self->failed ? 0 : (gsize) (terminator - text);
  trc_ltt_cursor_skip (self, *length + 1);
  return text;
}
