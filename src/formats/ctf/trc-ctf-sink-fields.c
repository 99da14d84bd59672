/* Fields as bytes, laid out as trc-tsdl-writer-types.c declares them. */

#include <glib/gi18n.h>

#include "base/trc-hash.h"
#include "formats/ctf/trc-ctf-sink-private.h"
#include "ir/trc-json.h"

/* The options of a loose dynamic field. */
enum
{
  LOOSE_SIGNED,
  LOOSE_UNSIGNED,
  LOOSE_REAL,
  LOOSE_TEXT,
};

gboolean
trc_ctf_has_dynamic (TrcTsdlWriter *self, const TrcFieldClass *field_class)
{
  gboolean has_dynamic = trc_ctf_is_dynamic (field_class);
  gpointer known;

  if (field_class->type < TRC_FIELD_STRUCTURE || has_dynamic)
    return has_dynamic;
  if (g_hash_table_lookup_extended (self->has_dynamic, field_class, NULL, &known))
    return known != NULL;

  has_dynamic = field_class->element != NULL && trc_ctf_has_dynamic (self, field_class->element);
  for (guint i = 0; i < trc_ctf_count_members (field_class); i++)
    has_dynamic |= trc_ctf_has_dynamic (self, trc_ctf_get_member (field_class, i)->field_class);

  g_hash_table_insert (self->has_dynamic, (gpointer) field_class, GINT_TO_POINTER (has_dynamic));
  return has_dynamic;
}

guint64
trc_ctf_get_element_shape (TrcTsdlWriter *self, const TrcField *array)
{
  guint64 shape = array->length > 0 ? trc_ctf_get_shape (self, array->children) : 0;

  for (guint i = 1; i < array->length && shape != 0; i++)
    if (trc_ctf_get_shape (self, &array->children[i]) != shape)
      shape = 0;

  return shape;
}

guint64
trc_ctf_get_shape (TrcTsdlWriter *self, const TrcField *field)
{
  guint64 shape;

  if (field == NULL || !trc_ctf_has_dynamic (self, field->field_class))
    return 0;

  shape = trc_key_add (1, field->type);
  if (field->type == TRC_FIELD_ARRAY)
    shape = trc_key_add (shape, trc_ctf_get_element_shape (self, field));

  for (guint i = 0; field->type == TRC_FIELD_STRUCTURE && i < field->length; i++)
    {
      const TrcField *member = &field->children[i];

      if (trc_ctf_is_dynamic (field->field_class) && member->name != NULL)
        shape = trc_key_add_text (shape, member->name, strlen (member->name));
      shape = trc_key_add (shape, trc_ctf_get_shape (self, member));
    }

  return shape;
}

static void
put_real (GString *bytes, double value, guint size)
{
  float narrow = size == 4 ? (float) value : 0;
  guint32 word;
  guint64 bits;

  memcpy (&word, &narrow, sizeof word);
  memcpy (&bits, &value, sizeof bits);
  trc_ctf_put_number (bytes, size == 4 ? word : bits, size);
}

static void
put_loose (TrcTsdlWriter *self, GString *bytes, const TrcField *field)
{
  g_auto (TrcJson) json = { .is_kept = TRUE };

  trc_ctf_put_number (bytes,
                      field->type == TRC_FIELD_SIGNED     ? LOOSE_SIGNED
                      : field->type == TRC_FIELD_UNSIGNED ? LOOSE_UNSIGNED
                      : field->type == TRC_FIELD_REAL     ? LOOSE_REAL
                                                          : LOOSE_TEXT,
                      1);

  if (field->type >= TRC_FIELD_UNSIGNED && field->type <= TRC_FIELD_STRING)
    {
      trc_ctf_put_field (self, bytes, field, FALSE);
      return;
    }

  trc_json_add_field (&json, NULL, field);
  trc_ctf_put_text (bytes, json.line->str);
  trc_file_sink_omit (self->sink, N_ ("Values among others of another type, written as JSON text"),
                      1);
}

static void
put_variant (TrcTsdlWriter *self, GString *bytes, const TrcField *field)
{
  const TrcFieldClass *field_class = field->field_class;
  guint index = 0;

  /* One more option than the class has stands for a field that was never filled. */
  while (index < trc_ctf_count_members (field_class) &&
         (field->length == 0 ||
          trc_ctf_get_member (field_class, index)->field_class != field->children->field_class ||
          g_strcmp0 (trc_ctf_get_member (field_class, index)->name, field->children->name) != 0))
    index++;

  if (trc_ctf_get_bound (self, field_class) == NULL)
    trc_ctf_put_number (bytes, index, 4);
  if (index < trc_ctf_count_members (field_class))
    trc_ctf_put_field (self, bytes, field->children, TRUE);
}

void
trc_ctf_put_field (TrcTsdlWriter *self, GString *bytes, const TrcField *field, gboolean is_loose)
{
  if (is_loose && trc_ctf_is_dynamic (field->field_class))
    {
      put_loose (self, bytes, field);
      return;
    }

  switch (field->type)
    {
    case TRC_FIELD_BOOLEAN:
      trc_ctf_put_number (bytes, field->boolean != FALSE, 1);
      return;
    case TRC_FIELD_BIT_ARRAY:
    case TRC_FIELD_UNSIGNED:
    case TRC_FIELD_SIGNED:
      trc_tsdl_writer_note_value (self, field);
      trc_ctf_put_number (bytes, field->unsigned_value, trc_ctf_get_size (field->field_class));
      return;
    case TRC_FIELD_REAL:
      put_real (bytes, field->real, trc_ctf_get_size (field->field_class));
      return;
    case TRC_FIELD_STRING:
      trc_ctf_put_text (bytes, field->string != NULL ? field->string : "");
      return;
    case TRC_FIELD_BLOB:
      trc_ctf_put_number (bytes, field->length, 4);
      g_string_append_len (bytes, field->length > 0 ? (const char *) field->blob : "",
                           field->length);
      return;
    case TRC_FIELD_VARIANT:
      put_variant (self, bytes, field);
      return;
    case TRC_FIELD_OPTION:
      trc_ctf_put_number (bytes, field->length, 1);
      is_loose = TRUE;
      break;
    case TRC_FIELD_ARRAY:
      if (trc_ctf_get_bound (self, field->field_class) == NULL)
        trc_ctf_put_number (bytes, field->length, 4);
      is_loose = is_loose || trc_ctf_get_element_shape (self, field) == 0;
      break;
    case TRC_FIELD_STRUCTURE:
      break;
    default:
      return;
    }

  for (guint i = 0; i < field->length; i++)
    trc_ctf_put_field (self, bytes, &field->children[i], is_loose);
}

const TrcField *
trc_ctf_spell_out_arrays (TrcTsdlWriter *self, const TrcField *field, TrcArena *arena)
{
  g_auto (TrcJson) json = { .is_kept = TRUE };
  TrcField *copy;

  if (field == NULL || !trc_ctf_is_dynamic (field->field_class) || !trc_field_has_children (field))
    return field;

  copy = trc_arena_alloc (arena, sizeof *copy);
  *copy = (TrcField){ field->field_class, field->name };

  if (field->type == TRC_FIELD_ARRAY)
    {
      trc_json_add_field (&json, NULL, field);
      trc_field_set_string (copy, arena, json.line->str, json.line->len);
      trc_file_sink_omit (self->sink, N_ ("Arrays in an event’s context, written as JSON text"), 1);
      return copy;
    }

  trc_field_set_members (copy, arena, field->length);
  for (guint i = 0; i < field->length; i++)
    copy->children[i] = *trc_ctf_spell_out_arrays (self, &field->children[i], arena);

  return copy;
}
