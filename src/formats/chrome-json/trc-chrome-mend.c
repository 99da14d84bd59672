#include "formats/chrome-json/trc-chrome-mend.h"

#define MAX_EVENT_SIZE ((gssize) 64 * 1024)
#define MAX_FAULTS 16
#define MAX_KEY_LENGTH 256

/* The event, its args, and an object in them. What lies deeper is mended as a whole. */
#define MAX_DEPTH 3

#define BIT(member) (1u << (member))

/* Without these, it is not known when and where the event happened. */
#define VITAL_MEMBERS                                                                        \
  (BIT (TRC_MEMBER_PH) | BIT (TRC_MEMBER_TS) | BIT (TRC_MEMBER_DUR) | BIT (TRC_MEMBER_PID) | \
   BIT (TRC_MEMBER_TID) | BIT (TRC_MEMBER_ID) | BIT (TRC_MEMBER_ID2))

static gboolean
is_at_key (TrcJsonReader reader)
{
  TrcJsonValue key;

  if (trc_json_peek (&reader) != '"')
    return FALSE;

  reader.end = reader.at + MIN (MAX_KEY_LENGTH, reader.end - reader.at);
  return trc_json_next_key (&reader, &key);
}

/* Whether the next member begins here, or the object ends. */
static gboolean
is_at_boundary (TrcJsonReader reader)
{
  char sign = trc_json_peek (&reader);

  if (sign != ',' && sign != '}')
    return FALSE;

  reader.at++;
  return sign == ',' ? is_at_key (reader) : strchr (",{}]", trc_json_peek (&reader)) != NULL;
}

/* A quote that is lost may have taken the next key along. */
static gboolean
hides_vital_member (TrcChars text)
{
  return trc_chars_find (text, "dur\"") != NULL || trc_chars_find (text, "id\":") != NULL;
}

static gboolean
mend_value (TrcJsonReader *reader, GString *out)
{
  TrcChars text = { reader->at, reader->at };

  for (; reader->at < reader->end &&
         !((*reader->at == ',' || *reader->at == '}') && is_at_boundary (*reader));
       reader->at++)
    if (*reader->at == '\0')
      return FALSE;

  text = trc_chars_trim ((TrcChars){ text.begin, reader->at });
  if (reader->at == reader->end || hides_vital_member (text))
    return FALSE;
  if (trc_chars_is_empty (text))
    return g_string_append (out, "null") != NULL;

  if (trc_chars_take (&text, "\""))
    trc_chars_take_back (&text, "\"");

  g_string_append_c (out, '"');
  for (const char *at = text.begin; at < text.end; at++)
    g_string_append_c (*at == '"' || *at == '\\' ? g_string_append_c (out, '\\') : out, *at);
  return g_string_append_c (out, '"') != NULL;
}

/* After a stray quote, a value may seem sound that runs on into the next event. */
static gboolean
copy_value (TrcJsonReader *reader, GString *out)
{
  TrcJsonReader after = *reader;
  TrcJsonValue value;

  if (!trc_json_read_value (&after, &value, TRUE, 0) ||
      !(is_at_boundary (after) || is_at_key (after)) ||
      trc_chars_find ((TrcChars){ reader->at, after.at }, "\"ph\"") != NULL)
    return FALSE;

  g_string_append_len (out, reader->at, after.at - reader->at);
  reader->at = after.at;
  return TRUE;
}

/* A member that comes twice shows that two events have run into one. */
static gboolean
mend_object (TrcJsonReader *reader, GString *out, guint depth, guint *n_faults)
{
  guint seen = 0;

  g_string_append_c (out, *reader->at++);
  for (const char *key = reader->at;; key = reader->at)
    {
      TrcChromeMember member = trc_chrome_read_key (reader);
      guint bit = depth == 1 && member < TRC_MEMBER_OTHER ? BIT (member) : 0;

      g_string_append_len (out, key, reader->at - key);
      if (member >= TRC_N_MEMBERS)
        return member == TRC_MEMBER_END && !reader->has_failed;
      if ((seen & bit) != 0)
        return FALSE;

      seen |= bit;
      if (copy_value (reader, out))
        continue;

      if ((bit & VITAL_MEMBERS) != 0 || ++*n_faults > MAX_FAULTS ||
          (trc_json_peek (reader) == '{' && depth < MAX_DEPTH
               ? !mend_object (reader, out, depth + 1, n_faults)
               : !mend_value (reader, out)))
        return FALSE;
    }
}

static gboolean
is_sound (const GString *event)
{
  TrcChromeRecord record;

  return trc_chrome_record_read (&record,
                                 &(TrcJsonReader){ event->str, event->str + event->len }) &&
         trc_chrome_record_is_event (&record) &&
         (trc_chrome_record_has (&record, TRC_MEMBER_TS) ||
          trc_json_is (&record.members[TRC_MEMBER_PH], "M")) &&
         (trc_chrome_record_has (&record, TRC_MEMBER_DUR) ||
          !trc_json_is (&record.members[TRC_MEMBER_PH], "X"));
}

TrcJsonValue
trc_chrome_mend (const char *at, const char *end, TrcArena *arena, const char **next)
{
  TrcJsonReader reader = { at, at + MIN (MAX_EVENT_SIZE, end - at) };
  g_autoptr (GString) out = g_string_new (NULL);

  if (at == end || *at != '{' || !mend_object (&reader, out, 1, &(guint){ 0 }) || !is_sound (out))
    return (TrcJsonValue){ "" };

  *next = reader.at;
  return (TrcJsonValue){ memcpy (trc_arena_alloc (arena, out->len), out->str, out->len), out->len,
                         TRC_JSON_OBJECT };
}

gboolean
trc_chrome_record_read_mended (TrcChromeRecord *self,
                               const char *at,
                               const char *end,
                               TrcArena *arena)
{
  TrcJsonValue event;

  if (trc_chrome_record_read (self, &(TrcJsonReader){ at, end }))
    return TRUE;

  event = trc_chrome_mend (at, end, arena, &at);
  return event.kind == TRC_JSON_OBJECT &&
         trc_chrome_record_read (self, &(TrcJsonReader){ event.text, event.text + event.length });
}
