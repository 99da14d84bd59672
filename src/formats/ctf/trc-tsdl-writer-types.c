/* Field classes as TSDL. */

#include <glib/gi18n.h>

#include "formats/ctf/trc-ctf-sink-private.h"

#define DOUBLE_TYPE "floating_point { exp_dig = 11; mant_dig = 53; align = 8; }"
#define FLOAT_TYPE "floating_point { exp_dig = 8; mant_dig = 24; align = 8; }"

static void
declare_type (TrcTsdlWriter *self, const TrcFieldClass *field_class, const TrcField *field);

static void declare_named (TrcTsdlWriter *self, const char *name, const TrcFieldClass *field_class);

static void
note_losses (TrcTsdlWriter *self, const TrcFieldClass *field_class)
{
  TrcFieldType type = field_class->type;

  if (!g_hash_table_add (self->noted, (gpointer) field_class))
    return;

  trc_file_sink_omit (self->sink, N_ ("Boolean types, written as enumerations"),
                      type == TRC_FIELD_BOOLEAN);
  trc_file_sink_omit (self->sink, N_ ("Bit array types, written as integers without their flags"),
                      type == TRC_FIELD_BIT_ARRAY);
  trc_file_sink_omit (self->sink, N_ ("Blob types, written as sequences of bytes"),
                      type == TRC_FIELD_BLOB);
  trc_file_sink_omit (self->sink, N_ ("Optional types, written as variants"),
                      type == TRC_FIELD_OPTION);
  trc_file_sink_omit (self->sink, N_ ("Dynamic types, written as the nearest fixed ones"),
                      type == TRC_FIELD_DYNAMIC);
  trc_file_sink_omit (self->sink, N_ ("Types that lose their unit or other attributes"),
                      trc_attributes_get_length (&field_class->attributes) > 0);
}

void
trc_tsdl_append_integer (GString *out, const TrcFieldClass *field_class, gboolean is_signed)
{
  guint n_bits = 8 * trc_ctf_get_size (field_class), base = field_class->base;

  if (base == 2 || base == 8 || base == 16)
    g_string_append_printf (out, "integer { size = %u; signed = %s; base = %u; }", n_bits,
                            is_signed ? "true" : "false", base);
  else
    g_string_append_printf (out, "%c%u", is_signed ? 'i' : 'u', n_bits);
}

/* The underscore keeps a name from being a keyword, and readers drop it. */
static const char *
take_member_name (TrcTsdlWriter *self, GHashTable *names, const char *name)
{
  g_autofree char *escaped = trc_ctf_own_escape_name (name != NULL ? name : "");
  char *unique = g_strconcat ("_", escaped, NULL);

  trc_file_sink_omit (self->sink, N_ ("Fields that share a name, given a number"),
                      name != NULL && g_hash_table_contains (names, unique));

  for (guint i = g_hash_table_size (names); g_hash_table_contains (names, unique); i++)
    {
      g_free (unique);
      unique = g_strdup_printf ("_%s_%u", escaped, i);
    }

  g_hash_table_add (names, unique);
  return unique;
}

/* Its options keep the names by which the labels of its selector know them. */
static void
declare_bound_variant (TrcTsdlWriter *self, const TrcCtfBound *bound)
{
  g_string_append_printf (self->classes, "variant <%s> { ", bound->text);
  for (guint i = 0; i < bound->type->members->len; i++)
    {
      const TrcCtfMember *option = trc_ctf_type_get_member (bound->type, i);

      g_hash_table_add (self->option_names, (gpointer) option->name);
      declare_named (self, option->name, option->type->field_class);
    }
  g_string_append_c (self->classes, '}');
}

static void
declare_variant (TrcTsdlWriter *self, const TrcFieldClass *field_class, guint number)
{
  g_autoptr (GHashTable) names = trc_ctf_names_new ();
  g_autoptr (GPtrArray) labels = g_ptr_array_new ();
  GString *out = self->classes;

  g_string_append (out, "enum : u32 { ");
  for (guint i = 0; i < trc_ctf_count_members (field_class); i++)
    {
      g_ptr_array_add (labels, (gpointer) take_member_name (
                                   self, names, trc_ctf_get_member (field_class, i)->name));
      g_string_append_printf (out, "\"%s\", ", (const char *) labels->pdata[i]);
    }

  g_string_append_printf (
      out, "\"tracery_none\" } tracery_choice_%u; variant <tracery_choice_%u> { ", number, number);
  for (guint i = 0; i < labels->len; i++)
    declare_named (self, labels->pdata[i], trc_ctf_get_member (field_class, i)->field_class);
  g_string_append (out, "struct { } tracery_none; }");
}

static TrcFieldType
get_type (const TrcFieldClass *field_class, const TrcField *field)
{
  return field != NULL ? field->type : field_class->type;
}

/* Whether it needs a length or a selector before it, and so can only be a member. */
static gboolean
needs_company (TrcFieldType type)
{
  return type == TRC_FIELD_BLOB || type > TRC_FIELD_STRUCTURE;
}

static void
declare_array (TrcTsdlWriter *self,
               const char *name,
               guint number,
               const TrcFieldClass *field_class,
               const TrcField *field)
{
  g_autoptr (GString) lengths = g_string_new (NULL);
  const TrcFieldClass *element = field_class;

  if (trc_ctf_get_bound (self, field_class) == NULL)
    {
      g_string_append_printf (self->classes, "u32 tracery_length_%u; ", number);
      g_string_append_printf (lengths, "[tracery_length_%u]", number);
      element = trc_ctf_is_dynamic (field_class) ? field_class : field_class->element;
    }

  for (; element != NULL && element->type == TRC_FIELD_ARRAY &&
         trc_ctf_get_bound (self, element) != NULL;
       element = element->element)
    g_string_append_printf (lengths, "[%s]", trc_ctf_get_bound (self, element)->text);

  if (element == NULL || (field != NULL && field->type == TRC_FIELD_BLOB))
    g_string_append (self->classes, "integer { size = 8; base = 16; }");
  else
    declare_type (self, element,
                  field != NULL && trc_ctf_get_element_shape (self, field) != 0 ? field->children
                                                                                : NULL);
  g_string_append_printf (self->classes, " %s%s;", name, lengths->str);
}

static void
declare_with_company (TrcTsdlWriter *self,
                      const char *name,
                      guint number,
                      const TrcFieldClass *field_class,
                      const TrcField *field)
{
  TrcFieldType type = get_type (field_class, field);
  GString *out = self->classes;

  note_losses (self, field_class);

  if (type == TRC_FIELD_BLOB || type == TRC_FIELD_ARRAY)
    {
      declare_array (self, name, number, field_class, field);
      return;
    }

  if (trc_ctf_get_bound (self, field_class) != NULL)
    declare_bound_variant (self, trc_ctf_get_bound (self, field_class));
  else if (type == TRC_FIELD_VARIANT)
    declare_variant (self, field_class, number);
  else if (type == TRC_FIELD_OPTION)
    {
      g_string_append_printf (out,
                              "enum : u8 { none, some } tracery_choice_%u; "
                              "variant <tracery_choice_%u> { struct { } none; ",
                              number, number);
      declare_named (self, "some", field_class->element);
      g_string_append_c (out, '}');
    }
  else
    g_string_append_printf (
        out,
        "enum : u8 { whole, large, real, text } tracery_choice_%u; variant <tracery_choice_%u> "
        "{ i64 whole; u64 large; " DOUBLE_TYPE " real; string text; }",
        number, number);

  g_string_append_printf (out, " %s;", name);
}

/* Declares an option of a variant, where nothing can stand beside it. */
static void
declare_named (TrcTsdlWriter *self, const char *name, const TrcFieldClass *field_class)
{
  if (trc_ctf_get_bound (self, field_class) != NULL)
    declare_with_company (self, name, 0, field_class, NULL);
  else
    {
      declare_type (self, field_class, NULL);
      g_string_append_printf (self->classes, " %s;", name);
    }
  g_string_append_c (self->classes, ' ');
}

static void
declare_structure (TrcTsdlWriter *self, const TrcFieldClass *field_class, const TrcField *field)
{
  g_autoptr (GHashTable) names = trc_ctf_names_new ();

  g_string_append (self->classes, "struct {");
  for (guint i = 0; i < (field != NULL ? field->length : trc_ctf_count_members (field_class)); i++)
    {
      g_string_append_c (self->classes, ' ');
      if (field != NULL)
        trc_ctf_declare_member (self, names, field->children[i].name,
                                field->children[i].field_class, &field->children[i]);
      else
        trc_ctf_declare_member (self, names, trc_ctf_get_member (field_class, i)->name,
                                trc_ctf_get_member (field_class, i)->field_class, NULL);
    }
  g_string_append (self->classes, " }");
}

static void
declare_type (TrcTsdlWriter *self, const TrcFieldClass *field_class, const TrcField *field)
{
  TrcFieldType type = get_type (field_class, field);
  GString *out = self->classes;

  note_losses (self, field_class);

  if (needs_company (type))
    {
      g_string_append (out, "struct { ");
      declare_with_company (self, TRC_CTF_OWN_VALUE, 0, field_class, field);
      g_string_append (out, " }");
    }
  else if (type == TRC_FIELD_STRUCTURE)
    declare_structure (self, field_class, field);
  else if (type == TRC_FIELD_NULL)
    g_string_append (out, "struct { }");
  else if (type == TRC_FIELD_STRING)
    g_string_append (out, "string");
  else if (type == TRC_FIELD_REAL)
    g_string_append (out, trc_ctf_get_size (field_class) == 4 ? FLOAT_TYPE : DOUBLE_TYPE);
  else if (type == TRC_FIELD_BOOLEAN)
    g_string_append (out, "enum : u8 { \"false\", \"true\" }");
  else if (type != TRC_FIELD_BIT_ARRAY && field_class->mappings != NULL &&
           field_class->mappings->len > 0)
    g_string_append_printf (out, "enum %s",
                            trc_tsdl_writer_declare_enumeration (self, field_class));
  else
    trc_tsdl_append_integer (out, field_class, type == TRC_FIELD_SIGNED);
}

void
trc_ctf_declare_member (TrcTsdlWriter *self,
                        GHashTable *names,
                        const char *name,
                        const TrcFieldClass *field_class,
                        const TrcField *field)
{
  name = take_member_name (self, names, name);

  if (needs_company (get_type (field_class, field)))
    declare_with_company (self, name, g_hash_table_size (names), field_class, field);
  else
    {
      declare_type (self, field_class, field);
      g_string_append_printf (self->classes, " %s;", name);
    }
}
