#include "ir/trc-field-text.h"

#include "base/trc-text.h"

#define MAX_UTF8_BYTES 4

static void append_field (GString *text, const TrcField *field, gsize max_bytes);

static void
append_integer (GString *text, const TrcField *field)
{
  const TrcFieldClass *field_class = field->field_class;
  guint64 bits = field->unsigned_value & (G_MAXUINT64 >> (64 - field_class->n_bits));
  g_autoptr (GPtrArray) labels = trc_field_class_list_labels (field_class, field->unsigned_value);

  for (guint i = 0; i < labels->len; i++)
    g_string_append_printf (text, "%s%s", (char *) labels->pdata[i],
                            i + 1 < labels->len ? " | " : " (");

  if (field_class->base == 16 || field->type == TRC_FIELD_BIT_ARRAY)
    g_string_append_printf (text, "0x%" G_GINT64_MODIFIER "x", bits);
  else if (field_class->base == 8)
    g_string_append_printf (text, "%#" G_GINT64_MODIFIER "o", bits);
  else if (field_class->base == 2)
    {
      g_string_append (text, "0b");
      for (guint i = field_class->n_bits; i-- > 0;)
        g_string_append_c (text, (bits >> i & 1) ? '1' : '0');
    }
  else if (field->type == TRC_FIELD_SIGNED)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, field->signed_value);
  else
    g_string_append_printf (text, "%" G_GUINT64_FORMAT, field->unsigned_value);

  if (labels->len > 0)
    g_string_append_c (text, ')');
}

/* With a point in every locale: commas divide the fields, and this text goes into files. */
static void
append_real (GString *text, const char *format, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (text, g_ascii_formatd (digits, sizeof digits, format, value));
}

static void
append_children (GString *text, const TrcField *field, gsize max_bytes)
{
  for (guint i = 0; i < field->length && text->len <= max_bytes; i++)
    {
      const TrcField *child = &field->children[i];

      if (i > 0)
        g_string_append (text, ", ");
      if (child->name != NULL)
        g_string_append_printf (text, "%s: ", child->name);

      if (child->type == TRC_FIELD_STRING)
        g_string_append_printf (text, "“%s”", child->string);
      else
        append_field (text, child, max_bytes);
    }
}

static void
append_field (GString *text, const TrcField *field, gsize max_bytes)
{
  field = trc_field_unwrap (field);

  if (trc_field_is_number (field) && (trc_field_class_get_unit (field->field_class) != NULL ||
                                      trc_field_class_get_multiplier (field->field_class) != 1))
    {
      const char *unit = trc_field_class_get_unit (field->field_class);

      append_real (text, "%.15g",
                   trc_field_get_real (field) *
                       trc_field_class_get_multiplier (field->field_class));
      if (unit != NULL)
        g_string_append_printf (text, " %s", unit);
      return;
    }

  switch (field != NULL ? field->type : TRC_FIELD_NULL)
    {
    case TRC_FIELD_BOOLEAN:
      g_string_append (text, field->boolean ? "true" : "false");
      break;
    case TRC_FIELD_BIT_ARRAY:
    case TRC_FIELD_UNSIGNED:
    case TRC_FIELD_SIGNED:
      append_integer (text, field);
      break;
    case TRC_FIELD_REAL:
      append_real (text, "%.10g", field->real);
      break;
    case TRC_FIELD_STRING:
      g_string_append (text, field->string);
      break;
    case TRC_FIELD_BLOB:
      for (guint i = 0; i < field->length && text->len <= max_bytes; i++)
        g_string_append_printf (text, i > 0 ? " %02x" : "%02x", field->blob[i]);
      break;
    case TRC_FIELD_STRUCTURE:
    case TRC_FIELD_ARRAY:
      g_string_append_c (text, field->type == TRC_FIELD_ARRAY ? '[' : '{');
      append_children (text, field, max_bytes);
      g_string_append_c (text, field->type == TRC_FIELD_ARRAY ? ']' : '}');
      break;
    default:
      g_string_append (text, "null");
      break;
    }
}

char *
trc_field_to_line (const TrcField *field, gsize max_chars)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (field != NULL && field->type == TRC_FIELD_STRUCTURE)
    append_children (text, field, max_chars * MAX_UTF8_BYTES);
  else if (field != NULL)
    append_field (text, field, max_chars * MAX_UTF8_BYTES);

  return trc_text_to_line (text->str, max_chars);
}
