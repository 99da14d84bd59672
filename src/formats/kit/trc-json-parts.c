#include "formats/kit/trc-json-parts.h"

#include <glib/gi18n.h>

#include "base/trc-time.h"
#include "formats/kit/trc-lines.h"

#define MAX_PEEKED_MEMBERS 64
#define MAX_STRANGE_MEMBER ((gsize) 8 * 1024)

gint64
trc_json_to_time (TrcJsonValue self, int scale)
{
  gint64 time_ns;
  gboolean is_number = scale <= TRC_JSON_MAX_SCALE
                           ? trc_json_to_scaled (&self, scale, &time_ns, NULL)
                           : trc_json_to_scaled_slowly (&self, scale, &time_ns, NULL);

  return is_number && trc_time_is_valid (time_ns) ? time_ns : TRC_TIME_NONE;
}

TrcChars
trc_json_to_chars (TrcJsonValue self, gsize max_length, TrcArena *arena)
{
  if (self.kind != TRC_JSON_STRING)
    return trc_chars_from_string ("");

  self.length = MIN (self.length, max_length);
  trc_json_unescape (&self, arena);
  return (TrcChars){ self.text, self.text + self.length };
}

TrcJsonReader
trc_json_enter_kind (TrcJsonValue self, TrcJsonKind kind)
{
  return trc_json_enter (
      self.kind == kind ? &self : &(TrcJsonValue){ kind == TRC_JSON_ARRAY ? "[]" : "{}", 2, kind });
}

gboolean
trc_json_next_part (TrcJsonReader *self, TrcJsonValue *key, TrcJsonValue *value)
{
  const char *text;
  char first;

  if (self->has_failed ||
      (key != NULL ? !trc_json_next_key (self, key) : trc_json_peek_past_commas (self) == ']'))
    return FALSE;

  first = trc_json_peek (self);
  text = self->at;

  /* A number that reaches the end may have lost digits. */
  if (trc_json_read_value (self, value, key != NULL, 0))
    return value->kind != TRC_JSON_WORD || self->at < self->end;

  *value = (TrcJsonValue){ text, (gsize) (self->at - text),
                           first == '{' ? TRC_JSON_OBJECT : TRC_JSON_ARRAY };
  return first == '{' || first == '[';
}

void
trc_json_pick (TrcJsonValue self, const char *const *names, TrcJsonValue *values)
{
  TrcJsonReader reader = trc_json_enter_kind (self, TRC_JSON_OBJECT);
  TrcJsonValue key, value;

  for (guint i = 0; names[i] != NULL; i++)
    values[i] = TRC_JSON_NOTHING;

  while (trc_json_next_part (&reader, &key, &value))
    for (guint i = 0; names[i] != NULL; i++)
      if (trc_json_is (&key, names[i]))
        values[i] = value;
}

TrcJsonValue
trc_json_get_part (TrcJsonValue self, const char *name)
{
  TrcJsonValue value;

  trc_json_pick (self, (const char *const[]){ name, NULL }, &value);
  return value;
}

TrcChars
trc_json_peek_member (TrcChars text, const char *name, const char *const *siblings)
{
  TrcJsonReader reader = { text.begin, text.end };
  TrcJsonValue key, value;

  if (trc_json_peek (&reader) != '{')
    return trc_chars_clip (text, 0);

  reader.at++;
  for (guint i = 0; i < MAX_PEEKED_MEMBERS && trc_json_next_key (&reader, &key); i++)
    {
      trc_json_peek (&reader);
      text.begin = reader.at;
      if (trc_json_is (&key, name))
        return text;

      reader.end = trc_chars_clip (text, MAX_STRANGE_MEMBER).end;
      for (const char *const *sibling = siblings; *sibling != NULL; sibling++)
        if (trc_json_is (&key, *sibling))
          reader.end = text.end;

      if (!trc_json_read_value (&reader, &value, TRUE, 0))
        break;
      reader.end = text.end;
    }

  return trc_chars_clip (text, 0);
}

TrcJsonValue
trc_json_read_document (GBytes *bytes, const char *file, TrcProblems *problems)
{
  TrcChars text = trc_get_file_text (bytes);
  TrcJsonReader reader = { text.begin, text.end };
  TrcJsonValue document = TRC_JSON_NOTHING;

  trc_json_next_part (&reader, NULL, &document);
  trc_json_peek (&reader);
  if (reader.has_failed || reader.at < reader.end)
    trc_problems_add (problems, file,
                      reader.is_too_deep ? _ ("Values nest deeper than the limit of 1,000")
                      : reader.at == reader.end
                          ? _ ("The file is cut off")
                          : _ ("Some text is not valid JSON, and was skipped"),
                      (guint64) (reader.at - trc_chars_from_bytes (bytes).begin),
                      (guint64) (reader.end - reader.at));

  return document;
}
