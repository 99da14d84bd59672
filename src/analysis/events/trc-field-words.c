#include "analysis/events/trc-field-words.h"

#include "ir/trc-field-text.h"

#define MAX_UTF8_BYTES 4

/* Up to here, bytes are likely an address or an id, which people read in hex. */
#define MAX_HEX_BYTES 20

/* Text may have one odd byte in so many, such as a letter of another encoding. */
#define BYTES_PER_ODD_BYTE 20

gboolean
trc_is_text (const guint8 *data, gsize size)
{
  const char *at = (const char *) data, *end = at + size;
  gsize n_odd = 0;

  if (size > 0 && memchr (data, '\0', size) != NULL)
    return FALSE;

  while (at < end)
    {
      gunichar c = g_utf8_get_char_validated (at, end - at);
      gboolean is_valid = g_unichar_validate (c);

      n_odd += !is_valid || (g_unichar_iscntrl (c) && !g_unichar_isspace (c));
      at = is_valid ? g_utf8_next_char (at) : at + 1;
    }

  return n_odd <= size / BYTES_PER_ODD_BYTE;
}

static void
take (GString *text, char *part)
{
  g_string_append (text, part);
  g_free (part);
}

static void
append_blob (GString *text, const TrcField *field, gsize max_bytes)
{
  gsize size = MIN (field->length, max_bytes);

  if (size > 0 && trc_is_text (field->blob, size))
    take (text, g_utf8_make_valid ((const char *) field->blob, (gssize) size));
  else if (field->length <= MAX_HEX_BYTES)
    take (text, trc_field_to_line (field, max_bytes));
  else
    take (text, g_format_size (field->length));
}

static void
append_number (GString *text, const TrcField *field, gsize max_bytes)
{
  g_autoptr (GPtrArray) labels =
      field->type == TRC_FIELD_SIGNED || field->type == TRC_FIELD_UNSIGNED
          ? trc_field_class_list_labels (field->field_class, field->unsigned_value)
          : NULL;

  if (labels != NULL && labels->len == 1)
    g_string_append (text, labels->pdata[0]);
  else
    take (text, trc_field_to_line (field, max_bytes));
}

static void
append_elements (GString *text, const TrcField *array, gsize max_bytes)
{
  for (guint i = 0; i < array->length && text->len <= max_bytes; i++)
    {
      const TrcField *element = trc_field_unwrap (&array->children[i]);
      gboolean is_nested = element != NULL && element->type == TRC_FIELD_ARRAY;

      if (i > 0)
        g_string_append (text,
                         element != NULL && element->type == TRC_FIELD_STRUCTURE ? "; " : ", ");
      g_string_append (text, is_nested ? "(" : "");
      trc_append_field_words (text, element, max_bytes);
      g_string_append (text, is_nested ? ")" : "");
    }
}

void
trc_append_member_words (GString *text, const TrcField *member, gsize max_bytes)
{
  const TrcField *value = trc_field_unwrap (member);
  gsize before = text->len, named;

  if (value == NULL || text->len > max_bytes)
    return;
  if (value->type == TRC_FIELD_STRUCTURE)
    {
      trc_append_field_words (text, value, max_bytes);
      return;
    }

  if (before > 0 && !g_str_has_suffix (text->str, " "))
    g_string_append (text, ", ");
  g_string_append_printf (text, "%s: ", member->name != NULL ? member->name : "");
  named = text->len;

  trc_append_field_words (text, value, max_bytes);
  if (text->len == named)
    g_string_truncate (text, before);
}

void
trc_append_field_words (GString *text, const TrcField *field, gsize max_bytes)
{
  field = trc_field_unwrap (field);
  if (field == NULL)
    return;

  if (field->type == TRC_FIELD_STRUCTURE)
    for (guint i = 0; i < field->length; i++)
      trc_append_member_words (text, &field->children[i], max_bytes);
  else if (field->type == TRC_FIELD_ARRAY)
    append_elements (text, field, max_bytes);
  else if (field->type == TRC_FIELD_STRING)
    g_string_append (text, field->string);
  else if (field->type == TRC_FIELD_BLOB)
    append_blob (text, field, max_bytes);
  else
    append_number (text, field, max_bytes);
}

char *
trc_field_to_words (const TrcField *field, gsize max_chars)
{
  GString *text = g_string_new (NULL);

  trc_append_field_words (text, field, max_chars * MAX_UTF8_BYTES);
  return g_string_free (text, FALSE);
}
