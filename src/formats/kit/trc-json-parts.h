/* For formats that are one JSON document. An object or array that breaks off is given as far as it
 * goes, so a file that is cut or damaged keeps all that comes before the fault. */

#pragma once

#include "formats/kit/trc-chars.h"
#include "formats/kit/trc-json-number.h"
#include "ir/trc-problems.h"

#define TRC_JSON_NOTHING ((TrcJsonValue){ "" })

static inline gboolean
trc_json_is_missing (TrcJsonValue self)
{
  return self.kind == TRC_JSON_ABSENT || trc_json_is_null (&self);
}

/* Returns @fallback for what is no number. A fraction is rounded. */
static inline gint64
trc_json_to_integer (TrcJsonValue self, gint64 fallback)
{
  gint64 result;

  return trc_json_to_scaled (&self, 0, &result, NULL) ? result : fallback;
}

/* For a unit of 10 to the power of @scale nanoseconds. Returns a valid time, or TRC_TIME_NONE. */
gint64 trc_json_to_time (TrcJsonValue self, int scale);

/* The first @max_length bytes of a string without its escapes. It is empty for any other value. */
TrcChars trc_json_to_chars (TrcJsonValue self, gsize max_length, TrcArena *arena);

/* A reader of nothing, unless @self is of that kind. */
TrcJsonReader trc_json_enter_kind (TrcJsonValue self, TrcJsonKind kind);

/* Takes the next member, or the next element if @key is NULL. */
gboolean trc_json_next_part (TrcJsonReader *self, TrcJsonValue *key, TrcJsonValue *value);

/* Finds the members called @names, which end with NULL, in one pass. The others are absent. */
void trc_json_pick (TrcJsonValue self, const char *const *names, TrcJsonValue *values);
TrcJsonValue trc_json_get_part (TrcJsonValue self, const char *name);

/* For recognising: finds the member @name of the object that @text begins with, and returns the
 * text from its value on, or none. It is quick on other JSON, since it gives up at a large member
 * unless that is one of @siblings, which end with NULL. */
TrcChars trc_json_peek_member (TrcChars text, const char *name, const char *const *siblings);

/* Returns the object that a file holds, and reports where it breaks off or what follows it. */
TrcJsonValue trc_json_read_document (GBytes *bytes, const char *file, TrcProblems *problems);
