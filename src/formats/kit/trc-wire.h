/* Protobuf's wire format, read in place. Nothing here allocates, or reads beyond its bytes. */

#pragma once

#include "base/trc-hash.h"
#include "formats/kit/trc-chars.h"

/* A message, a text or packed numbers; while it is read, what is left of it. */
typedef struct
{
  const guint8 *at; /* NULL if absent. */
  const guint8 *end;
} TrcWire;

typedef enum
{
  TRC_WIRE_VARINT = 0,
  TRC_WIRE_FIXED64 = 1,
  TRC_WIRE_BYTES = 2,
  TRC_WIRE_FIXED32 = 5,
} TrcWireType;

typedef struct
{
  guint32 number;
  TrcWireType type;
  guint64 value; /* 0 for bytes. */

  /* For a number, its encoding: so a repeated one reads the same whether it is packed or not. */
  TrcWire bytes;
} TrcWireField;

#define TRC_WIRE_ABSENT ((TrcWire){ NULL, NULL })

static inline TrcWire
trc_wire_from_text (const char *text)
{
  return (TrcWire){ (const guint8 *) text, (const guint8 *) text + strlen (text) };
}

static inline TrcChars
trc_wire_to_chars (TrcWire self)
{
  return (TrcChars){ (const char *) self.at, (const char *) self.end };
}

static inline gsize
trc_wire_get_length (TrcWire self)
{
  return (gsize) (self.end - self.at);
}

static inline gboolean
trc_wire_is_empty (TrcWire self)
{
  return self.at == self.end;
}

/* It is not terminated. */
static inline const char *
trc_wire_get_text (TrcWire self)
{
  return self.at != NULL ? (const char *) self.at : "";
}

static inline gboolean
trc_wire_is_text (TrcWire self, const char *text)
{
  return trc_wire_get_length (self) == strlen (text) &&
         memcmp (trc_wire_get_text (self), text, strlen (text)) == 0;
}

static inline TrcWire
trc_wire_clip (TrcWire self, gsize max_length)
{
  return trc_wire_get_length (self) > max_length ? (TrcWire){ self.at, self.at + max_length }
                                                 : self;
}

/* Drops the top bit of each byte, and closes the gaps. */
static inline guint64
trc_wire_join_groups (guint64 word)
{
  word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
  word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
  return (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
}

G_ALWAYS_INLINE static inline gboolean
trc_wire_read_varint (TrcWire *self, guint64 *value)
{
  const guint8 *at = self->at;

  if (G_LIKELY (at < self->end && *at < 0x80))
    {
      *value = *self->at++;
      return TRUE;
    }

  /* Up to eight bytes at once, with no branch on how many there are. */
  if (trc_wire_get_length (*self) >= sizeof (guint64))
    {
      guint64 word = trc_hash_load_word ((const char *) at);
      guint64 last_bytes = ~word & 0x8080808080808080;

      if (G_LIKELY (last_bytes != 0))
        {
          *value = trc_wire_join_groups (word & (last_bytes ^ (last_bytes - 1)));
          self->at += __builtin_ctzll (last_bytes) / 8 + 1;
          return TRUE;
        }
    }

  *value = 0;
  for (guint shift = 0; shift < 64 && at < self->end; shift += 7)
    {
      guint8 byte = *at++;

      *value |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        {
          self->at = at;
          return TRUE;
        }
    }

  return FALSE;
}

static inline gboolean
trc_wire_read_fixed (TrcWire *self, gsize size, guint64 *value)
{
  guint64 word = 0;

  if (trc_wire_get_length (*self) < size)
    return FALSE;

  memcpy (&word, self->at, size);
  *value = GUINT64_FROM_LE (word);
  self->at += size;
  return TRUE;
}

static inline double
trc_wire_to_double (guint64 bits)
{
  double value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

/* Takes the next field. Fails at the end, and at a damaged field, which it leaves in @self. */
G_ALWAYS_INLINE static inline gboolean
trc_wire_next (TrcWire *self, TrcWireField *field)
{
  TrcWire rest = *self;
  guint64 key, value = 0, length;
  const guint8 *from;

  if (!trc_wire_read_varint (&rest, &key) || key < 8 || key > G_MAXUINT32)
    return FALSE;

  from = rest.at;
  if ((key & 7) == TRC_WIRE_VARINT)
    {
      if (!trc_wire_read_varint (&rest, &value))
        return FALSE;
    }
  else if ((key & 7) == TRC_WIRE_BYTES)
    {
      if (!trc_wire_read_varint (&rest, &length) || length > trc_wire_get_length (rest))
        return FALSE;
      from = rest.at;
      rest.at += length;
    }
  else if (!((key & 7) == TRC_WIRE_FIXED64 && trc_wire_read_fixed (&rest, 8, &value)) &&
           !((key & 7) == TRC_WIRE_FIXED32 && trc_wire_read_fixed (&rest, 4, &value)))
    return FALSE;

  *field = (TrcWireField){ (guint32) (key >> 3), key & 7, value, { from, rest.at } };
  self->at = rest.at;
  return TRUE;
}

/* Takes what there is of a field of bytes that reaches beyond the end of @self. */
static inline gboolean
trc_wire_take_cut (TrcWire *self, TrcWireField *field)
{
  TrcWire rest = *self;
  guint64 key, length;

  if (!trc_wire_read_varint (&rest, &key) || key < 8 || key > G_MAXUINT32 ||
      (key & 7) != TRC_WIRE_BYTES || !trc_wire_read_varint (&rest, &length) ||
      length <= trc_wire_get_length (rest))
    return FALSE;

  *field = (TrcWireField){ (guint32) (key >> 3), TRC_WIRE_BYTES, 0, rest };
  self->at = rest.end;
  return TRUE;
}

/* Finds the first field with @number. If there is none, the result is all zeros. */
static inline TrcWireField
trc_wire_find (TrcWire self, guint32 number)
{
  for (TrcWireField field; trc_wire_next (&self, &field);)
    if (field.number == number)
      return field;

  return (TrcWireField){ 0 };
}

/* Counts the fields with @number, or all if that is 0. */
static inline guint
trc_wire_count (TrcWire self, guint32 number)
{
  guint count = 0;

  for (TrcWireField field; trc_wire_next (&self, &field);)
    count += number == 0 || field.number == number;

  return count;
}

/* The values of a repeated number in a message, packed or not. Set all but the last member. */
typedef struct
{
  TrcWire message;
  guint32 number;
  gboolean is_fixed64;
  gboolean is_cut; /* The message breaks off, maybe among the values. */
  TrcWire run;
} TrcWireValues;

static inline gboolean
trc_wire_values_next (TrcWireValues *self, guint64 *value)
{
  while (self->is_fixed64 ? !trc_wire_read_fixed (&self->run, 8, value)
                          : !trc_wire_read_varint (&self->run, value))
    {
      TrcWireField field;

      if (!trc_wire_next (&self->message, &field) &&
          !(self->is_cut && trc_wire_take_cut (&self->message, &field)))
        return FALSE;
      if (field.number == self->number)
        self->run = field.bytes;
    }

  return TRUE;
}
