/* Appends protobuf fields to a string, fast enough to make large traces. */

#pragma once

#include <glib.h>

#define TRC_PROTOBUF_LENGTH_SIZE 4

static inline void
trc_protobuf_add_varint (GString *self, guint64 value)
{
  for (; value > 0x7f; value >>= 7)
    g_string_append_c (self, (char) (value | 0x80));
  g_string_append_c (self, (char) value);
}

static inline void
trc_protobuf_add_number (GString *self, guint number, guint64 value)
{
  trc_protobuf_add_varint (self, number << 3);
  trc_protobuf_add_varint (self, value);
}

static inline void
trc_protobuf_add_fixed (GString *self, guint number, guint64 value)
{
  trc_protobuf_add_varint (self, number << 3 | 1);
  g_string_append_len (self, (char *) &(guint64){ GUINT64_TO_LE (value) }, sizeof value);
}

static inline void
trc_protobuf_add_bytes (GString *self, guint number, const char *bytes, gsize length)
{
  trc_protobuf_add_varint (self, number << 3 | 2);
  trc_protobuf_add_varint (self, length);
  g_string_append_len (self, bytes, (gssize) length);
}

G_GNUC_PRINTF (3, 4)
static inline void
trc_protobuf_add_text (GString *self, guint number, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  trc_protobuf_add_bytes (self, number, text, strlen (text));
}

/* Begins a message. Returns where its fields start, for one of the functions that end it. */
static inline gsize
trc_protobuf_begin (GString *self, guint number)
{
  trc_protobuf_add_varint (self, number << 3 | 2);
  return g_string_set_size (self, self->len + TRC_PROTOBUF_LENGTH_SIZE)->len;
}

/* The length takes all the room that was kept for it, as Android's recorder leaves it. */
static inline void
trc_protobuf_end_wide (GString *self, gsize start)
{
  gsize length = self->len - start;

  for (gsize at = start - TRC_PROTOBUF_LENGTH_SIZE; at < start; at++, length >>= 7)
    self->str[at] = (char) ((length & 0x7f) | (at + 1 < start ? 0x80 : 0));
}

/* The length of a short message takes one byte, as Chromium's does. */
static inline void
trc_protobuf_end (GString *self, gsize start)
{
  if (self->len - start > 0x7f)
    {
      trc_protobuf_end_wide (self, start);
      return;
    }

  self->str[start - 1] = (char) (self->len - start);
  g_string_erase (self, (gssize) (start - TRC_PROTOBUF_LENGTH_SIZE), TRC_PROTOBUF_LENGTH_SIZE - 1);
}
