/* Splits an event into its members. */

#include "formats/chrome-json/trc-chrome-private.h"

G_ALWAYS_INLINE static inline TrcChromeMember
identify (const TrcJsonValue *key)
{
  static const char *const names[] = { "ph",  "name",    "cat",     "ts",       "dur",   "pid",
                                       "tid", "args",    "id",      "id2",      "scope", "s",
                                       "bp",  "bind_id", "flow_in", "flow_out", "detail" };

  G_STATIC_ASSERT (G_N_ELEMENTS (names) == TRC_MEMBER_OTHER);

  /* Unrolled, each comparison is with constants. */
#pragma GCC unroll 17
  for (int member = 0; member < TRC_MEMBER_OTHER; member++)
    if (trc_json_is (key, names[member]))
      return (TrcChromeMember) member;

  return trc_json_is (key, TRC_CHROME_EVENTS_KEY) || trc_json_is (key, TRC_CHROME_FTRACE_KEY)
             ? TRC_MEMBER_OF_WRAPPER
             : TRC_MEMBER_OTHER;
}

G_ALWAYS_INLINE static inline TrcChromeMember
read_key (TrcJsonReader *reader)
{
  TrcJsonValue key;

  return trc_json_next_key (reader, &key) ? identify (&key) : TRC_MEMBER_END;
}

TrcChromeMember
trc_chrome_read_key (TrcJsonReader *reader)
{
  return read_key (reader);
}

static gboolean
read_args (TrcChromeRecord *self, TrcJsonReader *reader)
{
  const char *text = reader->at++;
  TrcJsonValue key, value;

  while (trc_json_next_member (reader, &key, &value, 1))
    self->has_detail |= trc_json_is (&key, "detail") && value.kind == TRC_JSON_STRING;

  self->members[TRC_MEMBER_ARGS] =
      (TrcJsonValue){ text, (gsize) (reader->at - text), TRC_JSON_OBJECT };
  return !reader->has_failed;
}

gboolean
trc_chrome_record_read (TrcChromeRecord *self, TrcJsonReader *reader)
{
  TrcChromeMember member;

  self->present = 0;
  self->has_detail = self->is_wrapper = FALSE;
  reader->at++;

  while ((member = read_key (reader)) < TRC_N_MEMBERS)
    {
      TrcJsonValue *value = &self->members[member];

      if (member == TRC_MEMBER_ARGS && trc_json_peek (reader) == '{'
              ? !read_args (self, reader)
              : !trc_json_read_value (reader, value, TRUE, 0))
        return FALSE;

      if (G_LIKELY (!trc_json_is_null (value)))
        self->present |= 1u << member;
    }

  self->is_wrapper = member == TRC_MEMBER_OF_WRAPPER;
  return !reader->has_failed && !self->is_wrapper;
}

gboolean
trc_chrome_record_is_event (const TrcChromeRecord *self)
{
  TrcJsonValue phase = trc_chrome_record_get (self, TRC_MEMBER_PH);

  return phase.kind == TRC_JSON_STRING && phase.length == 1 &&
         (trc_chrome_record_has (self, TRC_MEMBER_TS) ||
          trc_chrome_record_has (self, TRC_MEMBER_PID) ||
          trc_chrome_record_has (self, TRC_MEMBER_NAME));
}
