#include "formats/perfetto/trc-perfetto-schema.h"

#include "formats/perfetto/trc-perfetto-limits.h"

#define SHORT_SCHEMA_LENGTH 8

const TrcSchemaMember trc_source_location_schema[] = {
  { 2, "file_name", TRC_VALUE_TEXT },
  { 3, "function_name", TRC_VALUE_TEXT },
  { 4, "line_number", TRC_VALUE_UNSIGNED },
  { 0 },
};

const TrcSchemaMember trc_numbered_schema[] = {
  { 1, "field_1" },
  { 2, "field_2" },
  { 3, "field_3" },
  { 4, "field_4" },
  { 5, "field_5" },
  { 6, "field_6" },
  { 7, "field_7" },
  { 8, "field_8" },
  { 9, "field_9" },
  { 10, "field_10" },
  { 11, "field_11" },
  { 12, "field_12" },
  { 13, "field_13" },
  { 14, "field_14" },
  { 15, "field_15" },
  { 16, "field_16" },
  { 0 },
};

const TrcSchemaMember *
trc_schema_find (const TrcSchemaMember *schema, guint64 number)
{
  for (const TrcSchemaMember *member = schema; member != NULL && member->name != NULL; member++)
    if (member->number == number)
      return member;

  return NULL;
}

void
trc_perfetto_decoder_exceed (TrcPerfettoDecoder *self, const char *message)
{
  self->excess = self->excess != NULL ? self->excess : message;
}

gboolean
trc_perfetto_decoder_enter (TrcPerfettoDecoder *self)
{
  if (self->depth == TRC_MAX_DEPTH)
    {
      trc_perfetto_decoder_exceed (self, TRC_DEEP_FIELDS);
      return FALSE;
    }

  self->depth++;
  return TRUE;
}

guint
trc_perfetto_decoder_reserve (TrcPerfettoDecoder *self, guint count)
{
  if (G_UNLIKELY (count > TRC_MAX_ELEMENTS - self->n_elements))
    {
      trc_perfetto_decoder_exceed (self, TRC_MANY_ELEMENTS);
      count = TRC_MAX_ELEMENTS - self->n_elements;
    }

  self->n_elements += count;
  return count;
}

TrcField *
trc_perfetto_append_member (TrcPerfettoDecoder *self, TrcField *structure, const char *name)
{
  TrcField earlier = *structure;

  trc_perfetto_decoder_begin (self, structure, earlier.length + 1);
  while (structure->length < earlier.length)
    {
      structure->children[structure->length] = earlier.children[structure->length];
      structure->length++;
    }

  return trc_perfetto_add_member (structure, name);
}

void
trc_perfetto_decoder_finish (TrcPerfettoDecoder *self, TrcField *payload)
{
  if (G_UNLIKELY (self->excess != NULL))
    trc_field_set_string (trc_perfetto_append_member (self, payload, "left_out"), self->arena,
                          self->excess, strlen (self->excess));
}

void
trc_perfetto_set_product (TrcField *field, gint64 value, gint64 multiplier)
{
  gint64 product;

  if (__builtin_mul_overflow (value, multiplier, &product))
    trc_field_set_real (field, (double) value * (double) multiplier);
  else
    trc_field_set_signed (field, product);
}

TrcWire
trc_perfetto_decoder_lookup (const TrcPerfettoDecoder *self, TrcInternedKind kind, guint64 iid)
{
  return trc_interned_lookup (self->interned, kind, iid, self->position);
}

void
trc_perfetto_decode_text (TrcPerfettoDecoder *self, TrcField *field, TrcWire text)
{
  if (G_UNLIKELY (trc_wire_get_length (text) > TRC_MAX_TEXT_SIZE - self->text_size))
    {
      trc_perfetto_decoder_exceed (self, TRC_MUCH_TEXT);
      text = trc_wire_clip (text, TRC_MAX_TEXT_SIZE - self->text_size);
    }

  self->text_size += trc_wire_get_length (text);
  trc_field_set_string (field, self->arena, trc_wire_get_text (text), trc_wire_get_length (text));
}

const char *
trc_perfetto_decoder_copy (TrcPerfettoDecoder *self, TrcWire text)
{
  TrcField field;

  trc_field_init (&field, self->arena, self->classes[TRC_VALUE_RAW]);
  trc_perfetto_decode_text (self, &field, text);
  return field.string;
}

void
trc_perfetto_decoder_begin (TrcPerfettoDecoder *self, TrcField *field, guint capacity)
{
  field->type = TRC_FIELD_STRUCTURE;
  field->length = 0;
  field->children = trc_arena_alloc (self->arena, capacity * sizeof (TrcField));
}

static void
decode_raw (TrcPerfettoDecoder *self, TrcField *field, const TrcWireField *value)
{
  gsize length = trc_wire_get_length (value->bytes);

  if (value->type != TRC_WIRE_BYTES)
    trc_field_set_signed (field, (gint64) value->value);
  else if (g_utf8_validate_len (trc_wire_get_text (value->bytes), length, NULL))
    trc_perfetto_decode_text (self, field, value->bytes);
  else
    trc_field_set_blob (field, value->bytes.at, length);
}

static double
get_real (const TrcWireField *value)
{
  guint32 bits = (guint32) value->value;
  float narrow;

  memcpy (&narrow, &bits, sizeof narrow);
  return value->type == TRC_WIRE_FIXED32 ? narrow : trc_wire_to_double (value->value);
}

static void
set_classed_number (TrcPerfettoDecoder *self, TrcField *field, TrcValueKind kind, guint64 number)
{
  const char *name = field->name;

  trc_field_init (field, self->arena, self->classes[kind]);
  trc_field_set_unsigned (field, number);
  field->name = name;
}

void
trc_perfetto_decode_value (TrcPerfettoDecoder *self,
                           TrcField *field,
                           const TrcSchemaMember *member,
                           const TrcWireField *value)
{
  const TrcSchemaMember *label;
  TrcWire symbol;

  switch (member->kind)
    {
    case TRC_VALUE_RAW:
      decode_raw (self, field, value);
      break;
    case TRC_VALUE_SIGNED:
      trc_field_set_signed (field, (gint64) value->value);
      break;
    case TRC_VALUE_INT32:
      trc_field_set_signed (field, (gint32) value->value);
      break;
    case TRC_VALUE_ZIGZAG:
      trc_field_set_signed (field, (gint64) (value->value >> 1 ^ -(value->value & 1)));
      break;
    case TRC_VALUE_UNSIGNED:
      trc_field_set_unsigned (field, value->value);
      break;
    case TRC_VALUE_BOOLEAN:
      trc_field_set_boolean (field, value->value != 0);
      break;
    case TRC_VALUE_REAL:
      trc_field_set_real (field, get_real (value));
      break;
    case TRC_VALUE_TEXT:
      trc_perfetto_decode_text (self, field, value->bytes);
      break;
    case TRC_VALUE_LABEL:
      label = trc_schema_find (member->members, (guint32) value->value);
      if (label != NULL)
        trc_perfetto_decode_text (self, field, trc_wire_from_text (label->name));
      else
        trc_field_set_signed (field, (gint64) value->value);
      break;
    case TRC_VALUE_MESSAGE:
      trc_perfetto_decode_message (self, field, member->members, value->bytes);
      break;
    case TRC_VALUE_SOURCE_LOCATION_IID:
      trc_perfetto_decode_message (
          self, field, trc_source_location_schema,
          trc_perfetto_decoder_lookup (self, TRC_INTERNED_SOURCE_LOCATION, value->value));
      break;
    case TRC_VALUE_LOG_MESSAGE_IID:
      trc_perfetto_decode_text (
          self, field, trc_perfetto_decoder_lookup (self, TRC_INTERNED_LOG_MESSAGE, value->value));
      break;
    case TRC_VALUE_KERNEL_SYMBOL:
      symbol = trc_perfetto_decoder_lookup (self, TRC_INTERNED_KERNEL_SYMBOL, value->value);
      if (symbol.at != NULL)
        trc_perfetto_decode_text (self, field, symbol);
      else
        set_classed_number (self, field, TRC_VALUE_ADDRESS, value->value);
      break;
    default:
      set_classed_number (self, field, member->kind, value->value);
      break;
    }
}

/* Returns the number of elements, and decodes as many as @array, which may be NULL, has. */
static guint
walk_elements (TrcPerfettoDecoder *self,
               TrcField *array,
               const TrcSchemaMember *member,
               TrcWire message)
{
  TrcWireValues values = { message, member->number, member->kind == TRC_VALUE_REAL };
  gboolean is_packable = member->kind != TRC_VALUE_TEXT && member->kind != TRC_VALUE_MESSAGE &&
                         member->kind != TRC_VALUE_RAW;
  TrcWireField value = { member->number };
  guint count = 0;

  while (is_packable ? trc_wire_values_next (&values, &value.value)
                     : trc_wire_next (&message, &value))
    if (value.number == member->number)
      {
        if (array != NULL && count < array->length)
          trc_perfetto_decode_value (self, &array->children[count], member, &value);
        count++;
      }

  return count;
}

static void
add_new_member (TrcPerfettoDecoder *self,
                TrcField *structure,
                const TrcSchemaMember *member,
                const TrcWireField *value,
                TrcWire message)
{
  TrcField *field;

  /* Most fields of the kernel's events are these, and rules read many of those events. */
  if (member->kind == TRC_VALUE_INT32 && !member->is_repeated)
    {
      trc_perfetto_add_integer (structure, member->name, (gint32) value->value);
      return;
    }

  field = trc_perfetto_add_member (structure, member->name);
  if (!member->is_repeated)
    {
      trc_perfetto_decode_value (self, field, member, value);
      return;
    }

  trc_field_set_elements (
      field, self->arena,
      trc_perfetto_decoder_reserve (self, walk_elements (self, NULL, member, message)));
  walk_elements (self, field, member, message);
}

void
trc_perfetto_decode_member (TrcPerfettoDecoder *self,
                            TrcField *structure,
                            const TrcSchemaMember *member,
                            const TrcWireField *value,
                            TrcWire message)
{
  for (guint i = 0; i < structure->length; i++)
    if (structure->children[i].name == member->name)
      return;

  add_new_member (self, structure, member, value, message);
}

/* How many members a message can have, or a few more. A short schema spares counting its fields. */
static guint
estimate_members (const TrcSchemaMember *schema, TrcWire message)
{
  for (guint i = 0; i <= SHORT_SCHEMA_LENGTH; i++)
    if (schema == NULL || schema[i].name == NULL)
      return i;

  return trc_wire_count (message, 0);
}

void
trc_perfetto_decode_message (TrcPerfettoDecoder *self,
                             TrcField *field,
                             const TrcSchemaMember *schema,
                             TrcWire message)
{
  const TrcSchemaMember *unseen = schema; /* No member from here on has been added. */
  TrcWire rest = message;
  guint capacity;

  if (!trc_perfetto_decoder_enter (self))
    return;

  capacity = trc_perfetto_decoder_reserve (self, estimate_members (schema, message));
  trc_perfetto_decoder_begin (self, field, capacity);

  for (TrcWireField value; field->length < capacity && trc_wire_next (&rest, &value);)
    {
      /* Writers mostly keep to the order of the schema. */
      const TrcSchemaMember *member =
          unseen->number == value.number ? unseen : trc_schema_find (schema, value.number);

      if (member != NULL && member >= unseen)
        {
          add_new_member (self, field, member, &value, message);
          unseen = member + 1;
        }
      else if (member != NULL)
        trc_perfetto_decode_member (self, field, member, &value, message);
    }

  self->depth--;
}
