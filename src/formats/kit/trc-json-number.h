/* The numbers in JSON. */

#pragma once

#include "base/trc-hash.h"
#include "formats/kit/trc-json-reader.h"

#define TRC_EACH_BYTE(byte) (G_GUINT64_CONSTANT (0x0101010101010101) * (byte))

/* Microseconds since 1970 have so many, and three more still fit in 64 bits. */
#define TRC_JSON_MAX_PLAIN_DIGITS 16
#define TRC_JSON_MAX_SCALE 3

/* Fails for what is no number, though not for nan or inf. */
gboolean trc_json_to_real (const TrcJsonValue *self, double *result);

/* These take only digits and a minus sign, and fail for a number that does not fit. */
gboolean trc_json_to_unsigned (const TrcJsonValue *self, guint64 *value);
gboolean trc_json_to_signed (const TrcJsonValue *self, gint64 *value);

/* Does what trc_json_to_scaled() does, digit by digit. */
gboolean
trc_json_to_scaled_slowly (const TrcJsonValue *self, int scale, gint64 *result, gboolean *is_whole);

/* Reads eight digits, of which the first is the lowest byte, by joining neighbours three times. */
static inline gboolean
trc_json_read_eight_digits (guint64 word, guint64 *result)
{
  guint64 digits = word ^ TRC_EACH_BYTE ('0');
  guint64 pairs = (digits * 10 + (digits >> 8)) & G_GUINT64_CONSTANT (0x00ff00ff00ff00ff);
  guint64 fours = (pairs * 100 + (pairs >> 16)) & G_GUINT64_CONSTANT (0x0000ffff0000ffff);

  *result = (guint32) (fours * 10000 + (fours >> 32));
  return ((digits | (digits + TRC_EACH_BYTE (0x80 - 10))) & TRC_EACH_BYTE (0x80)) == 0;
}

/* Loads from four to seven bytes, with zero digits put before them, and touches no others. */
static inline guint64
trc_json_load_digits (const char *text, gsize length)
{
  guint32 head, tail;

  memcpy (&head, text, sizeof head);
  memcpy (&tail, text + length - sizeof tail, sizeof tail);
  return (guint64) GUINT32_FROM_LE (tail) << 32 |
         (guint64) GUINT32_FROM_LE (head) << 8 * (8 - length) | TRC_EACH_BYTE ('0') >> 8 * length;
}

/* Reads digits with perhaps a point among them, as nearly all numbers are. Fails for all else. */
G_ALWAYS_INLINE static inline gboolean
trc_json_read_plain (const TrcJsonValue *self, int scale, gint64 *result, gboolean *is_whole)
{
  const char *at = self->text, *end = at + self->length;
  const char *limit = at + MIN (self->length, TRC_JSON_MAX_PLAIN_DIGITS);
  guint64 value = 0, eight;
  gboolean is_exact = TRUE;

  if (self->length >= 4 && self->length < 8 &&
      trc_json_read_eight_digits (trc_json_load_digits (at, self->length), &eight))
    {
      value = eight;
      at = end;
    }

  for (; limit - at >= 8 && trc_json_read_eight_digits (trc_hash_load_word (at), &eight); at += 8)
    value = 100000000 * value + eight;
  for (; at < limit && trc_json_is_digit (*at); at++)
    value = 10 * value + (guint64) (*at - '0');

  if (at == self->text || (at < end && *at++ != '.'))
    return FALSE;

  for (int i = 0; i < scale; i++)
    value = 10 * value + (at < end && trc_json_is_digit (*at) ? (guint64) (*at++ - '0') : 0);

  value += at < end && *at >= '5';
  for (; at < end && trc_json_is_digit (*at); at++)
    is_exact &= *at == '0';

  if (at < end || value > G_MAXINT64)
    return FALSE;

  if (is_whole != NULL)
    *is_whole = is_exact;
  *result = (gint64) value;
  return TRUE;
}

/* Reads a number that may be in quotes, times ten to the power of @scale, exactly and rounded half
 * away from zero. Fails if it is none, or too large. @is_whole may be NULL. */
G_ALWAYS_INLINE static inline gboolean
trc_json_to_scaled (const TrcJsonValue *self, int scale, gint64 *result, gboolean *is_whole)
{
  g_assert (scale >= 0 && scale <= TRC_JSON_MAX_SCALE);

  return G_LIKELY (trc_json_read_plain (self, scale, result, is_whole)) ||
         trc_json_to_scaled_slowly (self, scale, result, is_whole);
}
