#include "formats/ctf/trc-tsdl-lexer.h"

#include <glib/gi18n.h>

/* Past the end, the text reads as zeros. */
static char
peek (const TrcTsdlLexer *self, gsize offset)
{
  return offset < self->input->length ? self->input->text[offset] : '\0';
}

static gsize
skip_blanks (const TrcTsdlLexer *self, gsize at)
{
  TrcParsedText *input = self->input;

  for (;;)
    {
      const char *closer, *found;

      while (g_ascii_isspace (peek (self, at)) || peek (self, at) == '\v')
        at++;
      if (peek (self, at) != '/' || (peek (self, at + 1) != '*' && peek (self, at + 1) != '/'))
        return at;

      closer = peek (self, at + 1) == '*' ? "*/" : "\n";
      found = memmem (input->text + at + 2, input->length - at - 2, closer, strlen (closer));
      if (found == NULL && *closer == '*')
        trc_parse_fail (input, at, _ ("A comment has no end"));
      at = found != NULL ? found - input->text + strlen (closer) : input->length;
    }
}

static gboolean
is_word_part (char c)
{
  return g_ascii_isalnum (c) || c == '_';
}

static gboolean
is_digit (char c, int base)
{
  return g_ascii_isxdigit (c) && g_ascii_xdigit_value (c) < base;
}

static gsize
scan_number (TrcTsdlLexer *self, gsize at)
{
  int base = peek (self, at) == '0' ? 8 : 10;

  if (base == 8 && g_ascii_tolower (peek (self, at + 1)) == 'x' &&
      is_digit (peek (self, at + 2), 16))
    {
      base = 16;
      at += 2;
    }

  for (self->number = 0; is_digit (peek (self, at), base); at++)
    if (!g_uint64_checked_mul (&self->number, self->number, base) ||
        !g_uint64_checked_add (&self->number, self->number, g_ascii_xdigit_value (peek (self, at))))
      trc_parse_fail (self->input, self->offset, _ ("A number does not fit in 64 bits"));

  while (g_ascii_tolower (peek (self, at)) == 'u' || g_ascii_tolower (peek (self, at)) == 'l')
    at++;
  if (is_word_part (peek (self, at)))
    trc_parse_fail (self->input, self->offset, _ ("A number has a wrong digit"));

  return at;
}

static gsize
scan_string (const TrcTsdlLexer *self, gsize at)
{
  char quote = peek (self, at);

  for (at++; peek (self, at) != '\0'; at += peek (self, at) == '\\' ? 2 : 1)
    if (peek (self, at) == quote)
      return at + 1;

  trc_parse_fail (self->input, self->offset, _ ("A string has no end"));
  return self->offset;
}

static gsize
scan_symbol (const TrcTsdlLexer *self, gsize at)
{
  char c = peek (self, at);

  if (c == ':' && peek (self, at + 1) == '=')
    return at + 2;
  if (c == '.' && peek (self, at + 1) == '.' && peek (self, at + 2) == '.')
    return at + 3;
  if (c == '\0' || strchr ("{}[]()<>;:,.=+-*", c) == NULL)
    trc_parse_fail (self->input, at, _ ("This character has no meaning in CTF metadata"));

  return at + 1;
}

void
trc_tsdl_advance (TrcTsdlLexer *self)
{
  gsize at = skip_blanks (self, self->offset + self->length);
  char c = peek (self, at);

  self->offset = at;

  if (at >= self->input->length || self->input->error != NULL)
    self->kind = TRC_TSDL_END;
  else if (g_ascii_isdigit (c))
    {
      self->kind = TRC_TSDL_NUMBER;
      at = scan_number (self, at);
    }
  else if (is_word_part (c))
    {
      self->kind = TRC_TSDL_WORD;
      while (is_word_part (peek (self, at)))
        at++;
    }
  else if (c == '"' || c == '\'')
    {
      self->kind = TRC_TSDL_STRING;
      at = scan_string (self, at);
    }
  else
    {
      self->kind = TRC_TSDL_SYMBOL;
      at = scan_symbol (self, at);
    }

  self->length = at - self->offset;
  if (self->input->error != NULL)
    self->kind = TRC_TSDL_END;
}

void
trc_tsdl_lexer_init (TrcTsdlLexer *self, TrcParsedText *input)
{
  *self = (TrcTsdlLexer){ .input = input };
  trc_tsdl_advance (self);
}

gboolean
trc_tsdl_is (const TrcTsdlLexer *self, const char *text)
{
  return self->kind != TRC_TSDL_END && self->length == strlen (text) &&
         memcmp (self->input->text + self->offset, text, self->length) == 0;
}

gboolean
trc_tsdl_accept (TrcTsdlLexer *self, const char *text)
{
  if (!trc_tsdl_is (self, text))
    return FALSE;

  trc_tsdl_advance (self);
  return TRUE;
}

void
trc_tsdl_expect (TrcTsdlLexer *self, const char *text)
{
  if (!trc_tsdl_is (self, text))
    trc_parse_fail (self->input, self->offset, _ ("Expected “%s”"), text);
  trc_tsdl_advance (self);
}

gboolean
trc_tsdl_continues_block (TrcTsdlLexer *self)
{
  if (self->input->error == NULL && self->kind != TRC_TSDL_END && !trc_tsdl_is (self, "}"))
    return TRUE;

  trc_tsdl_expect (self, "}");
  return FALSE;
}

/* Reads the escape whose backslash is just before @at, and moves past it. */
static char
read_escape (const TrcTsdlLexer *self, gsize *at)
{
  static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
  char c = peek (self, *at);
  const char *letter = strchr (letters, c);
  int base = c == 'x' || c == 'X' ? 16 : 8;
  int value = 0;

  if (base == 8 && !is_digit (c, base))
    {
      ++*at;
      return letter != NULL ? meanings[letter - letters] : c;
    }

  *at += base == 16;
  for (int i = 0; i < 3 && is_digit (peek (self, *at), base) && value * base <= G_MAXUINT8; i++)
    value = value * base + g_ascii_xdigit_value (peek (self, (*at)++));

  return (char) value;
}

void
trc_tsdl_take_text (TrcTsdlLexer *self, GString *text)
{
  if (self->kind == TRC_TSDL_WORD)
    g_string_append_len (text, self->input->text + self->offset, (gssize) self->length);
  else if (self->kind != TRC_TSDL_STRING)
    trc_parse_fail (self->input, self->offset, _ ("Expected a name"));
  else
    for (gsize at = self->offset + 1; at < self->offset + self->length - 1;)
      {
        char c = peek (self, at++);

        g_string_append_c (text, c == '\\' ? read_escape (self, &at) : c);
      }

  trc_tsdl_advance (self);
}

guint64
trc_tsdl_take_number (TrcTsdlLexer *self, gboolean *is_negative)
{
  guint64 magnitude;

  *is_negative = trc_tsdl_accept (self, "-");
  if (!*is_negative)
    trc_tsdl_accept (self, "+");

  magnitude = self->number;
  if (self->kind != TRC_TSDL_NUMBER)
    trc_parse_fail (self->input, self->offset, _ ("Expected a number"));
  else if (*is_negative && magnitude > (guint64) G_MAXINT64 + 1)
    trc_parse_fail (self->input, self->offset, _ ("A number does not fit in 64 bits"));

  trc_tsdl_advance (self);
  *is_negative = *is_negative && magnitude != 0;
  return *is_negative ? -magnitude : magnitude;
}
