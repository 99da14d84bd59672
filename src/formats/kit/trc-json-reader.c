#include "formats/kit/trc-json-reader.h"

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

void
trc_json_walk (TrcJsonReader *self, guint depth)
{
  gboolean is_object = *self->at++ == '{';
  TrcJsonValue key, value;

  if (depth > TRC_JSON_MAX_DEPTH)
    self->has_failed = self->is_too_deep = TRUE;
  else if (is_object)
    while (trc_json_next_member (self, &key, &value, depth))
      continue;
  else
    while (trc_json_next_element (self, &value, depth))
      continue;
}

TrcJsonValue
trc_json_get (const TrcJsonValue *self, const char *name)
{
  TrcJsonValue key, value, found = { "" };
  TrcJsonReader reader;

  if (self->kind != TRC_JSON_OBJECT)
    return found;

  reader = trc_json_enter (self);
  while (trc_json_next_member (&reader, &key, &value, 0))
    if (trc_json_is (&key, name))
      found = value;

  return found;
}

gboolean
trc_json_has_wrong_escape (const TrcJsonValue *self)
{
  const char *end = self->text + self->length;

  for (const char *at = self->text; self->has_escapes && at < end; at += 1 + (*at == '\\'))
    if (*at == '\\' && read_short_escape (at[1]) == '\0' && read_unicode_escape (at, end) < 0)
      return TRUE;

  return FALSE;
}

void
trc_json_unescape (TrcJsonValue *self, TrcArena *arena)
{
  const char *at = self->text, *end = at + self->length;
  char *out;

  if (G_LIKELY (!self->has_escapes))
    return;

  self->text = out = trc_arena_alloc (arena, self->length);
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

  self->length = (gsize) (out - self->text);
  self->has_escapes = FALSE;
}
