/* A fast 64-bit hash that is the same in every run. Its high bits are the best. */

#pragma once

#include <glib.h>
#include <string.h>

static inline guint64
trc_hash_mix (guint64 hash, guint64 value)
{
  return (hash ^ (hash >> 32) ^ value) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
}

static inline guint64
trc_hash_load_word (const char *bytes)
{
  guint64 word;

  memcpy (&word, bytes, sizeof word);
  return GUINT64_FROM_LE (word);
}

/* A number that differs for all texts of one @length, which is below eight. */
static inline guint64
trc_hash_load_short (const char *text, gsize length)
{
  guint32 head, tail;

  if (length < sizeof head)
    return length > 0 ? (guint) ((guchar) text[0] << 16 | (guchar) text[length / 2] << 8 |
                                 (guchar) text[length - 1])
                      : 0;

  memcpy (&head, text, sizeof head);
  memcpy (&tail, text + length - sizeof tail, sizeof tail);
  return (guint64) GUINT32_FROM_LE (head) << 32 | GUINT32_FROM_LE (tail);
}

/* For names, which are so short that a call to memcmp() would cost more than the comparison. */
static inline gboolean
trc_texts_equal (const char *a, const char *b, gsize length)
{
  gsize last = length - sizeof (guint64);

  if (length < sizeof (guint64))
    return trc_hash_load_short (a, length) == trc_hash_load_short (b, length);

  for (gsize at = 0; at < last; at += sizeof (guint64))
    if (trc_hash_load_word (a + at) != trc_hash_load_word (b + at))
      return FALSE;

  return trc_hash_load_word (a + last) == trc_hash_load_word (b + last);
}

static inline guint64
trc_hash_mix_text (guint64 hash, const char *text, gsize length)
{
  guint64 tail = 0;

  for (gsize at = 0; at + sizeof tail < length; at += sizeof tail)
    hash = trc_hash_mix (hash, trc_hash_load_word (text + at));

  if (length >= sizeof tail)
    tail = trc_hash_load_word (text + length - sizeof tail);
  else
    for (gsize at = 0; at < length; at++)
      tail = tail << 8 | (guchar) text[at];

  return trc_hash_mix (hash + length, tail);
}

/* Thirty-two bits that all depend on the whole of @hash. */
static inline guint32
trc_hash_finish (guint64 hash)
{
  return (guint32) (trc_hash_mix (hash, 0) >> 32);
}

/* A GHashFunc for a pointer to a 64-bit number. GLib's own may see only the low half. */
static inline guint
trc_hash_int64 (gconstpointer number)
{
  return trc_hash_finish (trc_hash_mix (0, *(const guint64 *) number));
}

/* These two are for a hash that stands for its input, such as the key of a link. They scramble
 * what came before, so that a change there and a small one in @value cannot cancel out. */
static inline guint64
trc_key_add (guint64 key, guint64 value)
{
  return trc_hash_mix (trc_hash_mix (key, 1), value);
}

static inline guint64
trc_key_add_text (guint64 key, const char *text, gsize length)
{
  return trc_hash_mix_text (trc_key_add (key, length), text, length);
}

/* For a stack of addresses. Each word is scrambled with its place and by itself, so that none waits
 * for the one before. */
static inline guint64
trc_key_add_words (guint64 key, const char *words, gsize n_words)
{
  guint64 sum = 0, place = 0;

  for (gsize i = 0; i < n_words; i++)
    {
      guint64 word;

      place += G_GUINT64_CONSTANT (0xd6e8feb86659fd93);
      word = trc_hash_mix (trc_hash_load_word (words + i * sizeof word) + place, 0);
      word = trc_hash_mix (word, 0);
      sum += word ^ word >> 29;
    }

  return trc_key_add (trc_key_add (key, n_words), sum);
}
