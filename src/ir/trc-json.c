#include "ir/trc-json.h"

#include <math.h>
#include <stdio.h>

#include "base/trc-controls.h"
#include "base/trc-time.h"
#include "ir/trc-tasks.h"

#define SHORT_TEXT 128
#define MAX_DIGITS 24

void
trc_json_clear (TrcJson *self)
{
  if (self->line != NULL)
    g_string_free (g_steal_pointer (&self->line), TRUE);
}

static inline gboolean
is_plain (guchar byte)
{
  return byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\';
}

static void
append_escaped (GString *line, const char *text)
{
  for (const char *at = text; *at != '\0'; at++)
    {
      /* JSON allows most of them as they are, but a terminal would act on them. */
      guint control_length = trc_measure_control (at);

      if (*at == '"' || *at == '\\')
        g_string_append_c (line, '\\');

      if (control_length > 0)
        {
          g_string_append_printf (line, "\\u%04x", g_utf8_get_char (at));
          at += control_length - 1;
        }
      else
        g_string_append_c (line, *at);
    }
}

static inline void
append_string (GString *line, const char *text)
{
  char *out = trc_json_make_room (line, SHORT_TEXT + 1), *limit = out + SHORT_TEXT;

  for (*out++ = '"'; out < limit && is_plain ((guchar) *text);)
    *out++ = *text++;
  trc_json_end_at (line, out);

  if (*text != '\0')
    append_escaped (line, text);
  g_string_append_c (line, '"');
}

static inline GString *
begin_value (TrcJson *self, const char *key)
{
  char last;

  if (self->line == NULL)
    self->line = g_string_new (NULL);

  last = self->line->len > 0 ? self->line->str[self->line->len - 1] : '\n';
  if (last != '[' && last != '{' && last != ':' && last != '\n')
    g_string_append_c (self->line, ',');

  if (key != NULL)
    {
      append_string (self->line, key);
      g_string_append_c (self->line, ':');
    }

  return self->line;
}

static void
begin_container (TrcJson *self, const char *key, char bracket)
{
  GString *line = begin_value (self, key);

  g_string_append_c (line, bracket);
  self->depth++;
}

static void
end_container (TrcJson *self, char bracket)
{
  g_string_append_c (self->line, bracket);

  if (--self->depth == 0 && !self->is_kept)
    {
      puts (self->line->str);
      g_string_truncate (self->line, 0);
    }
}

void
trc_json_begin_object (TrcJson *self, const char *key)
{
  begin_container (self, key, '{');
}

void
trc_json_end_object (TrcJson *self)
{
  end_container (self, '}');
}

void
trc_json_begin_array (TrcJson *self, const char *key)
{
  begin_container (self, key, '[');
}

void
trc_json_end_array (TrcJson *self)
{
  end_container (self, ']');
}

void
trc_json_add_null (TrcJson *self, const char *key)
{
  g_string_append (begin_value (self, key), "null");
}

void
trc_json_add_boolean (TrcJson *self, const char *key, gboolean value)
{
  g_string_append (begin_value (self, key), value ? "true" : "false");
}

static inline guint
count_digits (guint64 number)
{
  guint count = 1;

  for (; number >= 10000; number /= 10000)
    count += 4;

  return count + (number >= 10) + (number >= 100) + (number >= 1000);
}

/* It writes in place, since to copy digits that were just stored one by one stalls the CPU. */
static void
add_integer (TrcJson *self, const char *key, guint64 magnitude, gboolean is_negative)
{
  GString *line = begin_value (self, key);
  char *first = trc_json_make_room (line, MAX_DIGITS);
  char *end = first + (is_negative != FALSE) + count_digits (magnitude), *at = end;

  *first = '-';

  /* Two at a time halve the chain of divisions. */
  for (; magnitude >= 100; magnitude /= 100)
    {
      guint pair = magnitude % 100;

      *--at = (char) ('0' + pair % 10);
      *--at = (char) ('0' + pair / 10);
    }

  *--at = (char) ('0' + magnitude % 10);
  if (magnitude >= 10)
    *--at = (char) ('0' + magnitude / 10);

  trc_json_end_at (line, end);
}

void
trc_json_add_unsigned (TrcJson *self, const char *key, guint64 value)
{
  add_integer (self, key, value, FALSE);
}

void
trc_json_add_signed (TrcJson *self, const char *key, gint64 value)
{
  add_integer (self, key, value < 0 ? -(guint64) value : (guint64) value, value < 0);
}

void
trc_json_add_thousandths (TrcJson *self, const char *key, gint64 value)
{
  guint64 magnitude = value < 0 ? -(guint64) value : (guint64) value;
  guint rest = magnitude % 1000;

  add_integer (self, key, magnitude / 1000, value < 0);
  if (rest > 0)
    g_string_append_c (self->line, '.');
  for (guint place = 100; rest > 0; rest %= place, place /= 10)
    g_string_append_c (self->line, (char) ('0' + rest / place));
}

void
trc_json_add_string (TrcJson *self, const char *key, const char *value)
{
  if (value == NULL)
    trc_json_add_null (self, key);
  else
    append_string (begin_value (self, key), value);
}

void
trc_json_add_optional (TrcJson *self, const char *key, gint64 value)
{
  if (value == G_MININT64)
    trc_json_add_null (self, key);
  else
    trc_json_add_signed (self, key, value);
}

void
trc_json_add_id (TrcJson *self, const char *key, gint64 id)
{
  trc_json_add_optional (self, key, trc_id_is_number (id) ? id : TRC_TIME_NONE);
}

void
trc_json_add_real (TrcJson *self, const char *key, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (isfinite (value))
    g_string_append (begin_value (self, key), g_ascii_dtostr (text, sizeof text, value));
  else
    trc_json_add_null (self, key);
}

static void
add_integer_field (TrcJson *self, const char *key, const TrcField *field)
{
  if (field->type == TRC_FIELD_SIGNED)
    trc_json_add_signed (self, key, field->signed_value);
  else
    trc_json_add_unsigned (self, key, field->unsigned_value);
}

static void
add_enumeration (TrcJson *self, const char *key, const TrcField *field)
{
  g_autoptr (GPtrArray) labels =
      trc_field_class_list_labels (field->field_class, field->unsigned_value);

  trc_json_begin_object (self, key);
  add_integer_field (self, "value", field);
  trc_json_begin_array (self, "labels");
  for (guint i = 0; i < labels->len; i++)
    trc_json_add_string (self, NULL, labels->pdata[i]);
  trc_json_end_array (self);
  trc_json_end_object (self);
}

void
trc_json_add_field (TrcJson *self, const char *key, const TrcField *field)
{
  field = trc_field_unwrap (field);

  switch (field != NULL ? field->type : TRC_FIELD_NULL)
    {
    case TRC_FIELD_BOOLEAN:
      trc_json_add_boolean (self, key, field->boolean);
      break;
    case TRC_FIELD_BIT_ARRAY:
    case TRC_FIELD_UNSIGNED:
    case TRC_FIELD_SIGNED:
      if (field->field_class->mappings != NULL)
        add_enumeration (self, key, field);
      else
        add_integer_field (self, key, field);
      break;
    case TRC_FIELD_REAL:
      if (isfinite (field->real))
        trc_json_add_real (self, key, field->real);
      else
        trc_json_add_string (self, key,
                             isnan (field->real) ? "nan"
                             : field->real > 0   ? "inf"
                                                 : "-inf");
      break;
    case TRC_FIELD_STRING:
      trc_json_add_string (self, key, field->string);
      break;
    case TRC_FIELD_BLOB:
      trc_json_begin_array (self, key);
      for (guint i = 0; i < field->length; i++)
        trc_json_add_unsigned (self, NULL, field->blob[i]);
      trc_json_end_array (self);
      break;
    case TRC_FIELD_STRUCTURE:
    case TRC_FIELD_ARRAY:
      begin_container (self, key, field->type == TRC_FIELD_ARRAY ? '[' : '{');
      for (guint i = 0; i < field->length; i++)
        trc_json_add_field (self, field->children[i].name, &field->children[i]);
      end_container (self, field->type == TRC_FIELD_ARRAY ? ']' : '}');
      break;
    default:
      trc_json_add_null (self, key);
      break;
    }
}
