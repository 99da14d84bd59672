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

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcJson, trc_json_clear)
