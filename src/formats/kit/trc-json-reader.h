/* Reads JSON in place, as producers really write it. Commas may be missing or doubled, strings may
 * hold any bytes, and any bare word, such as nan, is a value. trc-json-tree.h adds the strict
 * grammar. */

#pragma once

#include <string.h>

#include "base/trc-arena.h"
#include "formats/kit/trc-json-skim.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define TRC_JSON_MAX_DEPTH 1000

/* What cannot be skimmed is tried again a level further in, so this bounds the reading in vain. */
#define TRC_JSON_MAX_SKIMMED_DEPTH 2

typedef enum
{
  TRC_JSON_ABSENT,
  TRC_JSON_WORD,   /* A number, or anything else without quotes. */
  TRC_JSON_NUMBER, /* Only a tree tells these four kinds of word apart. */
  TRC_JSON_NULL,
  TRC_JSON_FALSE,
  TRC_JSON_TRUE,
  TRC_JSON_STRING,
  TRC_JSON_OBJECT,
  TRC_JSON_ARRAY,
} TrcJsonKind;

typedef struct
{
  const char *text; /* As written; for a string, what is between the quotes. */
  gsize length;
  TrcJsonKind kind;
  gboolean has_escapes;
} TrcJsonValue;

/* After a failure it stands where the fault was seen, which is @end if the text was cut. */
typedef struct
{
  const char *at;
  const char *end;
  gboolean has_failed;
  gboolean is_too_deep; /* Why it failed. */
  gboolean met_decimal_comma;
} TrcJsonReader;

/* Whether a string has an escape that JSON does not allow. */
gboolean trc_json_has_wrong_escape (const TrcJsonValue *self);

/* Replaces the text of a string that has escapes by a copy without them. Unknown escapes stay, and
 * a lone surrogate becomes U+FFFD. */
void trc_json_unescape (TrcJsonValue *self, TrcArena *arena);

/* Steps over the object or array at which the reader stands, token by token. */
void trc_json_walk (TrcJsonReader *self, guint depth);

static inline gboolean
trc_json_is_digit (char byte)
{
  return byte >= '0' && byte <= '9';
}

static inline gboolean
trc_json_is (const TrcJsonValue *self, const char *text)
{
  return self->length == strlen (text) && memcmp (self->text, text, strlen (text)) == 0;
}

static inline gboolean
trc_json_is_null (const TrcJsonValue *self)
{
  return self->kind == TRC_JSON_WORD && trc_json_is (self, "null");
}

/* A reader for the inside of an object or array that has been read. */
static inline TrcJsonReader
trc_json_enter (const TrcJsonValue *self)
{
  return (TrcJsonReader){ self->text + 1, self->text + self->length };
}

static inline gboolean
trc_json_fail (TrcJsonReader *self)
{
  self->has_failed = TRUE;
  return FALSE;
}

/* Steps over white space and returns what follows, or NUL at the end. */
static inline char
trc_json_peek (TrcJsonReader *self)
{
  for (; self->at < self->end; self->at++)
    if (G_LIKELY ((guchar) *self->at > ' ') || !g_ascii_isspace (*self->at))
      return *self->at;

  return '\0';
}

static inline char
trc_json_peek_past_commas (TrcJsonReader *self)
{
  char next;

  while ((next = trc_json_peek (self)) == ',')
    self->at++;

  return next;
}

static inline const char *
trc_json_find_quote_or_escape (const char *at, const char *end)
{
#ifdef __SSE2__
  for (; end - at >= 16; at += 16)
    {
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) at);
      int found = _mm_movemask_epi8 (_mm_or_si128 (_mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('"')),
                                                   _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\\'))));

      if (found != 0)
        return at + __builtin_ctz ((guint) found);
    }
#endif

  while (at < end && *at != '"' && *at != '\\')
    at++;

  return at;
}

/* The reader must stand at the opening quote. */
G_ALWAYS_INLINE static inline gboolean
trc_json_read_string (TrcJsonReader *self, TrcJsonValue *value)
{
  const char *text = self->at + 1;
  const char *at = trc_json_find_quote_or_escape (text, self->end);
  gboolean has_escapes = FALSE;

  while (G_UNLIKELY (at < self->end && *at == '\\'))
    {
      has_escapes = TRUE;
      at = trc_json_find_quote_or_escape (at + MIN (2, self->end - at), self->end);
    }

  self->at = at;
  if (G_UNLIKELY (at == self->end))
    return trc_json_fail (self);

  self->at++;
  *value = (TrcJsonValue){ text, (gsize) (at - text), TRC_JSON_STRING, has_escapes };
  return TRUE;
}

static inline const char *
trc_json_skip_word (const char *at, const char *end)
{
  while (at < end && (g_ascii_isalnum (*at) || *at == '.' || *at == '-' || *at == '+' ||
                      *at == '#' || *at == '(' || *at == ')'))
    at++;

  return at;
}

G_ALWAYS_INLINE static inline void
trc_json_skip_nested (TrcJsonReader *self, guint depth)
{
  const char *after =
      depth <= TRC_JSON_MAX_SKIMMED_DEPTH ? trc_json_skim (self->at, self->end) : NULL;

  G_STATIC_ASSERT (TRC_JSON_MAX_SKIMMED_DEPTH + TRC_JSON_SKIM_MAX_DEPTH <= TRC_JSON_MAX_DEPTH);

  if (after != NULL)
    self->at = after;
  else
    trc_json_walk (self, depth);
}

G_ALWAYS_INLINE static inline gboolean
trc_json_read_value (TrcJsonReader *self, TrcJsonValue *value, gboolean is_member, guint depth)
{
  char first = trc_json_peek (self);
  const char *text = self->at;
  TrcJsonKind kind = first == '{' ? TRC_JSON_OBJECT : first == '[' ? TRC_JSON_ARRAY : TRC_JSON_WORD;

  if (first == '"')
    return trc_json_read_string (self, value);

  if (kind != TRC_JSON_WORD)
    trc_json_skip_nested (self, depth + 1);
  else
    {
      self->at = trc_json_skip_word (text, self->end);

      /* What printf() writes in many locales. No key begins with a digit, so it is nothing else. */
      if (G_UNLIKELY (is_member && self->end - self->at > 1 && trc_json_is_digit (self->at[1]) &&
                      *self->at == ','))
        {
          self->at = trc_json_skip_word (self->at + 1, self->end);
          self->met_decimal_comma = TRUE;
        }
    }

  if (G_UNLIKELY (self->at == text || self->has_failed))
    return trc_json_fail (self);

  *value = (TrcJsonValue){ text, (gsize) (self->at - text), kind };
  return TRUE;
}

/* Each of these returns FALSE after the closing bracket, and after a failure. */

G_ALWAYS_INLINE static inline gboolean
trc_json_next_key (TrcJsonReader *self, TrcJsonValue *key)
{
  char next = trc_json_peek_past_commas (self);

  if (next == '}')
    {
      self->at++;
      return FALSE;
    }

  if (G_UNLIKELY (next != '"' || !trc_json_read_string (self, key) || trc_json_peek (self) != ':'))
    return trc_json_fail (self);

  self->at++;
  return TRUE;
}

G_ALWAYS_INLINE static inline gboolean
trc_json_next_member (TrcJsonReader *self, TrcJsonValue *key, TrcJsonValue *value, guint depth)
{
  return trc_json_next_key (self, key) && trc_json_read_value (self, value, TRUE, depth);
}

static inline gboolean
trc_json_next_element (TrcJsonReader *self, TrcJsonValue *value, guint depth)
{
  if (trc_json_peek_past_commas (self) != ']')
    return trc_json_read_value (self, value, FALSE, depth);

  self->at++;
  return FALSE;
}

/* Finds the last member called @name, if @self is an object. */
TrcJsonValue trc_json_get (const TrcJsonValue *self, const char *name);
