/* Enumerations are declared once, however many events use them, and are printed last. A tracer may
 * make their labels from data, so an output without private parts has only those that it uses. */

#include "base/trc-hash.h"
#include "formats/ctf/trc-ctf-sink-private.h"

struct _TrcTsdlEnumeration
{
  const TrcFieldClass *field_class;
  const char *name;   /* NULL until it is declared. */
  GHashTable *values; /* Those that were written. */
};

void
trc_tsdl_enumeration_free (TrcTsdlEnumeration *self)
{
  g_hash_table_unref (self->values);
  g_free (self);
}

static TrcTsdlEnumeration *
get_enumeration (TrcTsdlWriter *self, const TrcFieldClass *field_class)
{
  TrcTsdlEnumeration *enumeration = g_hash_table_lookup (self->enumerations, field_class);

  if (enumeration == NULL)
    {
      enumeration = g_new (TrcTsdlEnumeration, 1);
      *enumeration = (TrcTsdlEnumeration){
        field_class, NULL, g_hash_table_new_full (trc_hash_int64, g_int64_equal, g_free, NULL)
      };
      g_hash_table_insert (self->enumerations, (gpointer) field_class, enumeration);
    }

  return enumeration;
}

const char *
trc_tsdl_writer_declare_enumeration (TrcTsdlWriter *self, const TrcFieldClass *field_class)
{
  TrcTsdlEnumeration *enumeration = get_enumeration (self, field_class);
  const char *given = g_hash_table_lookup (self->given_names, field_class);

  if (enumeration->name == NULL)
    {
      enumeration->name = trc_tsdl_writer_take_name (self, given != NULL ? given : "unnamed");
      g_ptr_array_add (self->declared_enumerations, enumeration);
    }

  return enumeration->name;
}

void
trc_tsdl_writer_note_value (TrcTsdlWriter *self, const TrcField *field)
{
  GHashTable *values;

  if (!self->sink->omits_private || field->field_class->mappings == NULL)
    return;

  values = get_enumeration (self, field->field_class)->values;
  if (!g_hash_table_contains (values, &field->unsigned_value))
    g_hash_table_add (values, g_memdup2 (&field->unsigned_value, sizeof (guint64)));
}

static gboolean
is_used (const TrcTsdlWriter *self,
         const TrcTsdlEnumeration *enumeration,
         const TrcMapping *mapping)
{
  g_autofree char *as_option = g_strconcat ("_", mapping->label, NULL);
  GHashTableIter iter;
  guint64 *value;

  /* A variant's selector must have a label for each of its options. */
  if (!self->sink->omits_private || g_hash_table_contains (self->option_names, mapping->label) ||
      g_hash_table_contains (self->option_names, as_option))
    return TRUE;
  if (mapping->low == mapping->high)
    return g_hash_table_contains (enumeration->values, &mapping->low);

  /* The subtractions wrap, which makes the test right for signed values too. */
  g_hash_table_iter_init (&iter, enumeration->values);
  while (g_hash_table_iter_next (&iter, (gpointer *) &value, NULL))
    if (*value - mapping->low <= mapping->high - mapping->low)
      return TRUE;

  return FALSE;
}

static void
append_value (GString *out, guint64 value, gboolean is_signed)
{
  if (is_signed)
    g_string_append_printf (out, "%" G_GINT64_FORMAT, (gint64) value);
  else
    g_string_append_printf (out, "%" G_GUINT64_FORMAT, value);
}

static void
print_mapping (GString *out, const char *label, const TrcMapping *mapping, gboolean is_signed)
{
  trc_tsdl_append_string (g_string_append (out, "  "), label);
  append_value (g_string_append (out, " = "), mapping->low, is_signed);
  if (mapping->high != mapping->low)
    append_value (g_string_append (out, " ... "), mapping->high, is_signed);
  g_string_append (out, ",\n");
}

static void
print_enumeration (const TrcTsdlWriter *self, const TrcTsdlEnumeration *enumeration, GString *out)
{
  const GArray *mappings = enumeration->field_class->mappings;
  gboolean is_signed = enumeration->field_class->type == TRC_FIELD_SIGNED;
  gsize length_without_labels;

  g_string_append_printf (out, "\nenum %s : ", enumeration->name);
  trc_tsdl_append_integer (out, enumeration->field_class, is_signed);
  length_without_labels = g_string_append (out, " {\n")->len;

  for (const TrcMapping *mapping = (TrcMapping *) mappings->data;
       mapping < (TrcMapping *) mappings->data + mappings->len; mapping++)
    if (is_used (self, enumeration, mapping))
      print_mapping (out, mapping->label, mapping, is_signed);

  /* TSDL has no empty enumeration. */
  if (out->len == length_without_labels)
    print_mapping (out, "unused", (TrcMapping *) mappings->data, is_signed);

  g_string_append (out, "};\n");
}

void
trc_tsdl_writer_print_enumerations (const TrcTsdlWriter *self, GString *out)
{
  for (guint i = 0; i < self->declared_enumerations->len; i++)
    print_enumeration (self, self->declared_enumerations->pdata[i], out);
}
