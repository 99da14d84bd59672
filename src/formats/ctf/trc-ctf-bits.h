/* Numbers at any bit of a buffer. Little-endian ones fill a byte from its least significant bit,
 * big-endian ones from its most significant. */

#pragma once

#include <glib.h>

/* @n_bits is from 1 to 64, here and below. */
static inline guint64
trc_ctf_mask (guint n_bits)
{
  return G_MAXUINT64 >> (64 - n_bits) % 64;
}

static inline guint64
trc_ctf_extend_sign (guint64 value, guint n_bits)
{
  guint64 sign = G_GUINT64_CONSTANT (1) << (n_bits - 1) % 64;

  return (value ^ sign) - sign;
}

static inline guint64
trc_ctf_align (guint64 position, guint64 alignment)
{
  return (position + alignment - 1) & ~(alignment - 1);
}

/* Touches no byte outside the number. */
static inline guint64
trc_ctf_read_bits_slowly (const guint8 *data,
                          guint64 position,
                          guint n_bits,
                          gboolean is_big_endian)
{
  guint64 value = 0;

  for (guint done = 0; done < n_bits;)
    {
      guint used = (position + done) % 8;
      guint count = MIN (8 - used, n_bits - done);
      guint64 part = (data[(position + done) / 8] >> (is_big_endian ? 8 - used - count : used)) &
                     ((1u << count) - 1);

      value = is_big_endian ? value << count | part : value | part << done;
      done += count;
    }

  return value;
}

/* The number must lie within the @size bytes of @data. */
G_ALWAYS_INLINE static inline guint64
trc_ctf_read_bits (const guint8 *data,
                   gsize size,
                   guint64 position,
                   guint n_bits,
                   gboolean is_big_endian)
{
  guint used = position % 8;
  guint64 word;

  if (G_UNLIKELY (position / 8 + sizeof word > size || used + n_bits > 64))
    return trc_ctf_read_bits_slowly (data, position, n_bits, is_big_endian);

  memcpy (&word, data + position / 8, sizeof word);
  if (is_big_endian)
    return GUINT64_FROM_BE (word) << used >> (64 - n_bits) % 64;

  return GUINT64_FROM_LE (word) >> used & trc_ctf_mask (n_bits);
}

static inline guint64
trc_ctf_reverse_bits (guint64 value, guint n_bits)
{
  guint64 reversed = 0;

  for (guint i = 0; i < n_bits; i++)
    reversed = reversed << 1 | (value >> i & 1);

  return reversed;
}

/* A timestamp gives the low bits of the clock, which has wrapped if they went down. */
static inline guint64
trc_ctf_advance_clock (guint64 clock, guint64 timestamp, guint n_bits)
{
  return clock + ((timestamp - clock) & trc_ctf_mask (n_bits));
}

static inline gboolean
trc_ctf_is_zero (const guint8 *data, gsize size)
{
  return size == 0 || (data[0] == 0 && memcmp (data, data + 1, size - 1) == 0);
}

/* Returns how many bytes come before the first zero code unit, or @size if there is none. */
static inline gsize
trc_ctf_measure_text (const guint8 *data, gsize size, guint unit_size)
{
  if (G_LIKELY (unit_size == 1))
    return strnlen ((const char *) data, size);

  for (gsize at = 0; at + unit_size <= size; at += unit_size)
    if (trc_ctf_is_zero (data + at, unit_size))
      return at;

  return size;
}
