/* A block of text becomes a mask for each kind of byte, with the first byte in the lowest bit, and
 * the grammar is checked by arithmetic on those. Only brackets and escapes are visited one by one.
 * Finding strings by a running parity is from Langdale and Lemire's simdjson. */

#include "formats/kit/trc-json-skim.h"

#include <string.h>

#include "formats/kit/trc-json-vectors.h"

#ifdef TRC_HAVE_VECTORS

#define BLOCK_SIZE 64 /* Two vectors, and the bits of a mask. */

typedef struct
{
  guint64 quotes;
  guint64 backslashes;
  guint64 spaces;
  guint64 brackets;
  guint64 colons;
  guint64 commas;
  guint64 words;
} Block;

/* What one block hands to the next. Each carry is 0 or 1. */
typedef struct
{
  guint64 escape_carry, string_carry, word_carry, value_carry, key_carry, colon_carry;
  guint64 objects; /* A bit for each open bracket, the innermost lowest: whether it is a brace. */
  guint depth;
} Skim;

TRC_VECTORISED G_ALWAYS_INLINE static inline void
classify_half (Block *self, const char *text, int offset)
{
  TrcVector bytes = TRC_VECTOR_LOAD (text + offset);
  TrcVector folded = bytes | 0x20; /* To small letters, and square brackets to braces. */

  self->quotes |= TRC_VECTOR_TO_MASK (bytes == '"') << offset;
  self->backslashes |= TRC_VECTOR_TO_MASK (bytes == '\\') << offset;
  self->spaces |=
      TRC_VECTOR_TO_MASK ((bytes == ' ') | (bytes == '\n') | (bytes == '\t') | (bytes == '\r'))
      << offset;
  self->brackets |= TRC_VECTOR_TO_MASK ((folded == '{') | (folded == '}')) << offset;
  self->colons |= TRC_VECTOR_TO_MASK (bytes == ':') << offset;
  self->commas |= TRC_VECTOR_TO_MASK (bytes == ',') << offset;
  self->words |= TRC_VECTOR_TO_MASK ((bytes - '0' <= 9) | (folded - 'a' <= 'z' - 'a') |
                                     (bytes == '.') | (bytes == '-') | (bytes == '+'))
                 << offset;
}

static inline guint64
shift (guint64 mask, guint64 *carry)
{
  guint64 shifted = mask << 1 | *carry;

  *carry = mask >> 63;
  return shifted;
}

/* For each bit of @from, finds the first later one that is not in @run. The sum carries it there.
 */
static inline guint64
find_next (guint64 from, guint64 run, guint64 *carry)
{
  guint64 sum, shifted = shift (from, carry);

  *carry |= __builtin_add_overflow (shifted, run, &sum);
  return sum & ~run;
}

static inline guint64
find_escaped (Skim *self, guint64 backslashes)
{
  guint64 escaped = self->escape_carry;

  self->escape_carry = 0;
  for (backslashes &= ~escaped; backslashes != 0; backslashes &= ~escaped)
    {
      guint64 first = backslashes & -backslashes;

      escaped |= first << 1;
      self->escape_carry = first >> 63;
      backslashes ^= first;
    }

  return escaped;
}

/* A string runs from its opening quote to just before its closing one. */
static inline guint64
find_strings (Skim *self, guint64 quotes)
{
  guint64 parity = quotes ^ self->string_carry;

#pragma GCC unroll 6
  for (int distance = 1; distance < BLOCK_SIZE; distance *= 2)
    parity ^= parity << distance;

  self->string_carry = parity >> 63;
  return parity;
}

/* Finds the brackets that open, the bytes that lie directly in an object, and the bracket that ends
 * it all if that is here. Fails if the brackets do not match or nest too deeply. */
static inline gboolean
follow_brackets (Skim *self,
                 const char *text,
                 guint64 brackets,
                 guint64 *opening,
                 guint64 *in_object,
                 guint64 *last)
{
  *in_object = -(self->objects & 1);
  *opening = *last = 0;

  for (; brackets != 0 && *last == 0; brackets &= brackets - 1)
    {
      guint64 bit = brackets & -brackets, later = -bit << 1;
      char bracket = text[__builtin_ctzll (brackets)];

      if (bracket == '{' || bracket == '[')
        {
          if (++self->depth > TRC_JSON_SKIM_MAX_DEPTH)
            return FALSE;
          self->objects = self->objects << 1 | (bracket == '{');
          *opening |= bit;
        }
      else
        {
          if ((self->objects & 1) != (bracket == '}'))
            return FALSE;
          self->objects >>= 1;
          *last = --self->depth == 0 ? bit : 0;
        }

      *in_object = (*in_object & ~later) | (-(self->objects & 1) & later);
    }

  return TRUE;
}

/* Returns whether the block is sound, as far as the bracket in @last if that is not 0. */
TRC_VECTORISED G_ALWAYS_INLINE static inline gboolean
check_block (Skim *self, const char *text, guint64 *last)
{
  guint64 quotes, strings, colons, words, opening, in_object, items, values, keys, key_ends, faults;
  Block block = { 0 };

  classify_half (&block, text, 0);
  classify_half (&block, text, TRC_VECTOR_SIZE);
  quotes = block.quotes & ~find_escaped (self, block.backslashes);
  strings = find_strings (self, quotes);
  colons = block.colons & ~strings;
  words = block.words & ~strings;

  if (!follow_brackets (self, text, block.brackets & ~strings, &opening, &in_object, last))
    return FALSE;

  /* An item follows each colon. Any other item in an object is a key, and colons follow just those.
   * Commas mean nothing to the reader. */
  items = (quotes & strings) | (words & ~shift (words, &self->word_carry)) | opening;
  values = find_next (colons, block.spaces, &self->value_carry);
  keys = items & in_object & ~values;
  key_ends = find_next (keys, strings, &self->key_carry);

  faults = ~(strings | quotes | words | colons | block.spaces | block.brackets | block.commas);
  faults |= (values & ~items) | (keys & ~quotes);
  faults |= colons ^ find_next (key_ends, block.spaces, &self->colon_carry);
  return (faults & (*last | (*last - 1))) == 0;
}

TRC_VECTORISED static const char *
skim (const char *at, const char *end)
{
  Skim self = { 0 };
  char padded[BLOCK_SIZE];

  for (; at < end; at += MIN (BLOCK_SIZE, end - at))
    {
      const char *text = at;
      guint64 last;

      if (G_UNLIKELY (end - at < BLOCK_SIZE))
        text = memcpy (memset (padded, ' ', sizeof padded), at, (gsize) (end - at));

      if (!check_block (&self, text, &last))
        break;
      if (last != 0)
        return at + __builtin_ctzll (last) + 1;
    }

  return NULL;
}

#endif

const char *
trc_json_skim (const char *at, const char *end)
{
#ifdef TRC_HAVE_VECTORS
  if (trc_vectors_are_available ())
    return skim (at, end);
#endif

  return NULL;
}
