/* Writes JSON to standard output, a line for each value, the same in every locale. */

#pragma once

#include "ir/trc-field.h"

/* Starts zeroed. */
typedef struct
{
  GString *line;
  guint depth;
  gboolean is_kept; /* A finished value is not printed: its owner takes it out of @line. */
} TrcJson;

void trc_json_clear (TrcJson *self);

/* @key is the member's name inside an object, and NULL elsewhere. Texts must be valid UTF-8. */
void trc_json_begin_object (TrcJson *self, const char *key);
void trc_json_end_object (TrcJson *self);
void trc_json_begin_array (TrcJson *self, const char *key);
void trc_json_end_array (TrcJson *self);
void trc_json_add_null (TrcJson *self, const char *key);
void trc_json_add_boolean (TrcJson *self, const char *key, gboolean value);
void trc_json_add_unsigned (TrcJson *self, const char *key, guint64 value);
void trc_json_add_signed (TrcJson *self, const char *key, gint64 value);

/* These write null for NULL, for TRC_TIME_NONE, for an id that is no number, and for what is not
 * finite. */
void trc_json_add_string (TrcJson *self, const char *key, const char *value);
void trc_json_add_optional (TrcJson *self, const char *key, gint64 value);
void trc_json_add_id (TrcJson *self, const char *key, gint64 id);
void trc_json_add_real (TrcJson *self, const char *key, double value);

/* Writes @value / 1000 exactly. */
void trc_json_add_thousandths (TrcJson *self, const char *key, gint64 value);

void trc_json_add_field (TrcJson *self, const char *key, const TrcField *field);

/* Returns the end of @line, with room for @size more bytes. GString's own appending is a call for
 * each piece, which takes most of the time of a long listing. */
static inline char *
trc_json_make_room (GString *line, gsize size)
{
  gsize length = line->len;

  if (G_UNLIKELY (line->allocated_len - length <= size))
    g_string_truncate (g_string_set_size (line, length + size), length);

  return line->str + length;
}

static inline void
trc_json_end_at (GString *line, char *end)
{
  *end = '\0';
  line->len = (gsize) (end - line->str);
}

/* For such a listing: writes the key of the next value, which is then added without one, in an
 * object that has a member already. @key is a literal that needs no escapes. */
#define trc_json_add_key(self, key) trc_json_add_text (self, ",\"" key "\":", sizeof key + 3)

static inline TrcJson *
trc_json_add_text (TrcJson *self, const char *text, gsize length)
{
  trc_json_end_at (
      self->line, (char *) memcpy (trc_json_make_room (self->line, length), text, length) + length);
  return self;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcJson, trc_json_clear)
