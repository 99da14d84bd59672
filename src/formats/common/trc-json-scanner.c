#include "formats/common/trc-json-scanner.h"

#include <glib/gi18n.h>

#define REPLACEMENT_CHARACTER 0xfffd
#define UNICODE_ESCAPE_LENGTH 6

/* Returns the code unit of the \uXXXX at @at, or -1 if there is none. */
static int
read_unicode_escape (const char *at, const char *end)
{
  int unit = 0;

  if (end - at < UNICODE_ESCAPE_LENGTH || at[0] != '\\' || at[1] != 'u')
    return -1;

  for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++)
    {
      if (!g_ascii_isxdigit (at[i]))
        return -1;
      unit = unit * 16 + g_ascii_xdigit_value (at[i]);
    }

  return unit;
}

/* Returns the character that a backslash and @letter stand for, or 0. */
static char
read_short_escape (char letter)
{
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  const char *found = strchr (letters, letter);

  return found != NULL ? meanings[found - letters] : '\0';
}

/* These return where what starts at @at ends, or NULL if it is malformed. */

static const char *
skip_string (const char *at, const char *end)
{
  for (at++; at < end; at++)
    {
      if (*at == '"')
        return at + 1;
      if (*at != '\\')
        continue;
      if (end - at < 2 || (read_short_escape (at[1]) == '\0' && read_unicode_escape (at, end) < 0))
        return NULL;
      at++;
    }

  return NULL;
}

static const char *
skip_digits (const char *at, const char *end)
{
  const char *first = at;

  while (at < end && g_ascii_isdigit (*at))
    at++;

  return at > first ? at : NULL;
}

static const char *
skip_number (const char *at, const char *end)
{
  at = skip_digits (at + (*at == '-'), end);
  if (at != NULL && at < end && *at == '.')
    at = skip_digits (at + 1, end);
  if (at != NULL && at < end && (*at == 'e' || *at == 'E'))
    at = skip_digits (at + 1 + (end - at > 1 && (at[1] == '+' || at[1] == '-')), end);

  return at;
}

static const char *
skip_word (const char *at, const char *end, const char *word)
{
  gsize length = strlen (word);

  return (gsize) (end - at) >= length && memcmp (at, word, length) == 0 ? at + length : NULL;
}

static const char *
skip_token (const char *at, const char *end, TrcJsonKind *kind)
{
  switch (*at)
    {
    case '{':
    case '}':
    case '[':
    case ']':
    case ',':
    case ':':
    case TRC_JSON_RECORD_SEPARATOR:
      *kind = (TrcJsonKind) *at;
      return at + 1;
    case '"':
      *kind = TRC_JSON_STRING;
      return skip_string (at, end);
    case 'n':
      *kind = TRC_JSON_NULL;
      return skip_word (at, end, "null");
    case 'f':
      *kind = TRC_JSON_FALSE;
      return skip_word (at, end, "false");
    case 't':
      *kind = TRC_JSON_TRUE;
      return skip_word (at, end, "true");
    default:
      *kind = TRC_JSON_NUMBER;
      return skip_number (at, end);
    }
}

TrcJsonToken
trc_json_scanner_next (TrcJsonScanner *self)
{
  const char *text = self->input->text;
  const char *end = text + self->input->length;
  const char *at = text + self->offset;
  const char *after;
  TrcJsonKind kind;
  gsize n_quotes;

  while (at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
    at++;
  self->offset = at - text;

  if (at == end || self->input->error != NULL)
    return (TrcJsonToken){ TRC_JSON_END, self->offset, at, 0 };

  after = skip_token (at, end, &kind);
  if (after == NULL)
    {
      trc_parse_fail (self->input, self->offset, "%s",
                      kind == TRC_JSON_STRING ? _ ("A string has no end, or a wrong escape")
                                              : _ ("This is not JSON"));
      return (TrcJsonToken){ TRC_JSON_END, self->offset, at, 0 };
    }

  n_quotes = kind == TRC_JSON_STRING;
  self->offset = after - text;
  return (TrcJsonToken){ kind, at - text, at + n_quotes, after - at - 2 * n_quotes };
}

gsize
trc_json_token_unescape (const TrcJsonToken *self, char *buffer)
{
  const char *at = self->text, *end = at + self->length;
  char *out = buffer;

  while (at < end)
    {
      int code = read_unicode_escape (at, end);
      int low;

      if (code < 0)
        {
          gboolean is_escape = *at == '\\' && end - at > 1 && read_short_escape (at[1]) != '\0';

          *out++ = is_escape ? read_short_escape (at[1]) : *at;
          at += 1 + is_escape;
          continue;
        }

      at += UNICODE_ESCAPE_LENGTH;
      low = read_unicode_escape (at, end);
      if ((code & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00)
        {
          code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
          at += UNICODE_ESCAPE_LENGTH;
        }
      out += g_unichar_to_utf8 (g_unichar_validate (code) ? code : REPLACEMENT_CHARACTER, out);
    }

  return out - buffer;
}

static gboolean
read_magnitude (const TrcJsonToken *self, guint64 *magnitude)
{
  *magnitude = 0;
  if (self->kind != TRC_JSON_NUMBER)
    return FALSE;

  for (gsize i = self->text[0] == '-'; i < self->length; i++)
    if (!g_ascii_isdigit (self->text[i]) || !g_uint64_checked_mul (magnitude, *magnitude, 10) ||
        !g_uint64_checked_add (magnitude, *magnitude, self->text[i] - '0'))
      return FALSE;

  return TRUE;
}

gboolean
trc_json_token_to_unsigned (const TrcJsonToken *self, guint64 *value)
{
  return read_magnitude (self, value) && (self->text[0] != '-' || *value == 0);
}

gboolean
trc_json_token_to_signed (const TrcJsonToken *self, gint64 *value)
{
  guint64 magnitude;
  gboolean is_negative;

  if (!read_magnitude (self, &magnitude))
    return FALSE;

  is_negative = self->text[0] == '-';
  *value = (gint64) (is_negative ? -magnitude : magnitude);
  return magnitude <= (guint64) G_MAXINT64 + is_negative;
}

double
trc_json_token_to_double (const TrcJsonToken *self)
{
  g_autofree char *terminated = g_strndup (self->text, self->length);

  return g_ascii_strtod (terminated, NULL);
}
