#include "formats/ltt/trc-ltt-marker-private.h"

static gboolean
accept_text (const char **text, const char *prefix)
{
  gboolean found = g_str_has_prefix (*text, prefix);

  if (found)
    *text += strlen (prefix);

  return found;
}

static guint8
parse_length (const char **text, const TrcLttAbi *abi)
{
  if (accept_text (text, "hh"))
    return 1;
  if (accept_text (text, "h"))
    return 2;
  if (accept_text (text, "ll") || accept_text (text, "L") || accept_text (text, "q") ||
      accept_text (text, "j"))
    return 8;
  if (accept_text (text, "l"))
    return abi->long_size;
  if (accept_text (text, "z") || accept_text (text, "Z") || accept_text (text, "t"))
    return abi->size_t_size;

  return abi->int_size;
}

/* One side of "#2u%lu". */
typedef struct
{
  guint8 size;
  char letter; /* Or NUL. */
} Conversion;

static Conversion
parse_conversion (const char **text, const TrcLttAbi *abi)
{
  gboolean has_size = g_ascii_isdigit (**text);
  Conversion conversion = { has_size ? (guint8) (*(*text)++ - '0') : parse_length (text, abi), 0 };

  if (**text != '\0' && strchr ("cdiopsuxX", **text) != NULL)
    conversion.letter = *(*text)++;

  if (!has_size && conversion.letter == 'p')
    conversion.size = abi->pointer_size;
  else if (!has_size && conversion.letter == 'c')
    conversion.size = 1;

  return conversion;
}

static guint8
get_base (char letter)
{
  if (letter == 'x' || letter == 'X' || letter == 'p')
    return 16;

  return letter == 'o' ? 8 : 10;
}

/* @text is at a '#' or a '%'. */
static gboolean
parse_type (const char **text, const TrcLttAbi *abi, TrcLttField *field)
{
  gboolean overridden = accept_text (text, "#");
  Conversion stored = { 0 };
  Conversion shown;

  if (overridden)
    {
      field->network_order = accept_text (text, "n");
      stored = parse_conversion (text, abi);
    }

  if (!accept_text (text, "%"))
    return FALSE;

  *text += strspn (*text, "-+ #.0123456789");
  shown = parse_conversion (text, abi);
  if (shown.letter == '\0')
    return FALSE;

  if (!overridden)
    stored = shown;
  else if (stored.letter == '\0')
    stored.letter = shown.letter;

  if (stored.letter == 's')
    return TRUE;

  field->size = stored.size;
  field->is_signed = stored.letter == 'd' || stored.letter == 'i';
  field->base = get_base (get_base (stored.letter) != 10 ? stored.letter : shown.letter);
  return field->size == 1 || field->size == 2 || field->size == 4 || field->size == 8;
}

/* Finds the next '#' or '%' that starts a type, or the end. */
static const char *
find_type (const char *text)
{
  do
    text += strcspn (text, "#%");
  while (accept_text (&text, "%%"));

  return text;
}

guint
trc_ltt_count_conversions (const char *format)
{
  guint count = 0;

  for (; (format = strchr (format, '%')) != NULL; format++)
    {
      count += format[1] != '%';
      format += format[1] == '%';
    }

  return count;
}

/* The name is the first word before the type: "ip 0x%lX" is called ip. */
static char *
dup_field_name (const char *text, guint index)
{
  gsize length;

  text += strspn (text, " \t");
  length = strcspn (text, " \t=:#%");
  return length > 0 ? g_strndup (text, length) : g_strdup_printf ("field_%u", index);
}

static gboolean
parse_format (TrcLttMarker *self, const TrcLttAbi *abi, const char *format, TrcFieldClass *payload)
{
  for (const char *type = find_type (format); *type != '\0'; type = find_type (format))
    {
      g_autofree char *name = dup_field_name (format, self->fields->len);
      TrcLttField field = { 0 };

      if (!parse_type (&type, abi, &field))
        return FALSE;

      g_array_append_val (self->fields, field);
      self->largest_size = MAX (self->largest_size, field.size);
      trc_field_class_add_member (
          payload, name,
          field.size == 0
              ? trc_field_class_new (TRC_FIELD_STRING)
              : trc_field_class_new_integer (field.is_signed, 8u * field.size, field.base));

      /* What clings to a conversion, like the S of %pS or a comma, is no name. */
      format = type + strcspn (type, " \t#%");
    }

  return TRUE;
}

TrcLttMarker *
trc_ltt_marker_new (TrcEventClass *event_class, const TrcLttAbi *abi, const char *format)
{
  g_autoptr (TrcFieldClass) payload = trc_field_class_new (TRC_FIELD_STRUCTURE);
  TrcLttMarker *self = g_new (TrcLttMarker, 1);

  *self = (TrcLttMarker){ event_class, g_array_new (FALSE, FALSE, sizeof (TrcLttField)),
                          abi->alignment, 1 };

  if (format != NULL)
    trc_attributes_set (&event_class->base.attributes, "format", g_variant_new_string (format));

  if (format != NULL && trc_ltt_alignment_is_valid (abi->alignment) &&
      parse_format (self, abi, format, payload))
    trc_event_class_set_scope (event_class, TRC_SCOPE_PAYLOAD, g_steal_pointer (&payload));
  else
    g_clear_pointer (&self->fields, g_array_unref);

  return self;
}

void
trc_ltt_marker_free (TrcLttMarker *self)
{
  g_clear_pointer (&self->fields, g_array_unref);
  g_free (self);
}

void
trc_ltt_marker_skip_payload (const TrcLttMarker *self, TrcLttCursor *cursor)
{
  for (guint i = 0; i < self->fields->len && !cursor->failed; i++)
    {
      gsize size = g_array_index (self->fields, TrcLttField, i).size;

      if (size == 0)
        trc_ltt_cursor_read_string (cursor, &size);
      else
        {
          trc_ltt_cursor_align (cursor, (guint) size);
          trc_ltt_cursor_skip (cursor, size);
        }
    }
}
