#include "formats/perfetto/trc-perfetto-annotations.h"

#include "formats/kit/trc-json-tree.h"

/* The older form of a nested value. */
enum
{
  NESTED_TYPE = 1,
  NESTED_KEY = 2,
  NESTED_MEMBER = 3,
  NESTED_ELEMENT = 4,

  NESTED_DICTIONARY = 1,
  NESTED_ARRAY = 2,
};

static const TrcSchemaMember plain_values[] = {
  { 2, "bool", TRC_VALUE_BOOLEAN },
  { 3, "uint", TRC_VALUE_UNSIGNED },
  { 4, "int", TRC_VALUE_SIGNED },
  { 5, "double", TRC_VALUE_REAL },
  { TRC_ANNOTATION_STRING, "string", TRC_VALUE_TEXT },
  { 7, "pointer", TRC_VALUE_ADDRESS },
  { 0 },
};

static const TrcSchemaMember nested_leaves[] = {
  { 5, "int", TRC_VALUE_SIGNED },
  { 6, "double", TRC_VALUE_REAL },
  { 7, "bool", TRC_VALUE_BOOLEAN },
  { 8, "string", TRC_VALUE_TEXT },
  { 0 },
};

TrcWire
trc_perfetto_get_annotation_name (TrcWire annotation, const TrcInterned *interned, guint64 position)
{
  for (TrcWireField field; trc_wire_next (&annotation, &field);)
    if (field.number == TRC_ANNOTATION_NAME)
      return field.bytes;
    else if (field.number == TRC_ANNOTATION_NAME_IID)
      return trc_interned_lookup (interned, TRC_INTERNED_ANNOTATION_NAME, field.value, position);

  return TRC_WIRE_ABSENT;
}

static void
convert_json (TrcPerfettoDecoder *decoder, TrcField *field, const TrcJsonNode *node)
{
  TrcJsonKind kind = node->value.kind;
  guint length = 0;
  gint64 integer;
  TrcField *child;

  for (const TrcJsonNode *each = node->first; each != NULL; each = each->next)
    length++;

  if (kind == TRC_JSON_OBJECT || kind == TRC_JSON_ARRAY)
    {
      length = trc_perfetto_decoder_reserve (decoder, length);
      child = kind == TRC_JSON_OBJECT ? trc_field_set_members (field, decoder->arena, length)
                                      : trc_field_set_elements (field, decoder->arena, length);
      for (const TrcJsonNode *each = node->first; each != NULL && length-- > 0;
           each = each->next, child++)
        {
          child->name = each->key;
          convert_json (decoder, child, each);
        }
    }
  else if (kind == TRC_JSON_STRING)
    trc_perfetto_decode_text (decoder, field, trc_wire_from_text (node->string));
  else if (kind == TRC_JSON_NUMBER && trc_json_node_to_signed (node, &integer))
    trc_field_set_signed (field, integer);
  else if (kind == TRC_JSON_NUMBER)
    trc_field_set_real (field, trc_json_node_get_real (node));
  else if (kind != TRC_JSON_NULL)
    trc_field_set_boolean (field, kind == TRC_JSON_TRUE);
}

/* What does not parse stays text, and so does all once a limit is reached. */
static void
decode_json (TrcPerfettoDecoder *decoder, TrcField *field, TrcWire text)
{
  TrcParsedText input = { trc_wire_get_text (text), trc_wire_get_length (text) };
  TrcJsonReader reader = { input.text, input.text + input.length };
  const TrcJsonNode *root =
      decoder->excess == NULL ? trc_json_tree_read (&reader, &input, decoder->arena) : NULL;

  if (root != NULL && trc_json_peek (&reader) == '\0' && reader.at == reader.end)
    convert_json (decoder, field, root);
  else
    trc_perfetto_decode_text (decoder, field, text);

  g_clear_error (&input.error);
}

static void
decode_nested (TrcPerfettoDecoder *decoder, TrcField *field, TrcWire message)
{
  guint64 type = trc_wire_find (message, NESTED_TYPE).value;
  guint32 number = type == NESTED_DICTIONARY ? NESTED_MEMBER : NESTED_ELEMENT;
  guint length = trc_wire_count (message, number), n_keys = 0, n_values = 0;
  TrcField *children = NULL;

  if (!trc_perfetto_decoder_enter (decoder))
    return;

  length = trc_perfetto_decoder_reserve (decoder, length);
  if (type == NESTED_DICTIONARY)
    {
      length = MIN (length, trc_wire_count (message, NESTED_KEY));
      children = trc_field_set_members (field, decoder->arena, length);
    }
  else if (type == NESTED_ARRAY)
    children = trc_field_set_elements (field, decoder->arena, length);

  for (TrcWireField value; trc_wire_next (&message, &value);)
    if (children == NULL)
      {
        const TrcSchemaMember *leaf = trc_schema_find (nested_leaves, value.number);

        if (leaf != NULL)
          trc_perfetto_decode_value (decoder, field, leaf, &value);
      }
    else if (type == NESTED_DICTIONARY && value.number == NESTED_KEY && n_keys < length)
      children[n_keys++].name = trc_perfetto_decoder_copy (decoder, value.bytes);
    else if (value.number == number && n_values < length)
      decode_nested (decoder, &children[n_values++], value.bytes);

  if (type == NESTED_DICTIONARY)
    field->length = n_keys;
  decoder->depth--;
}

/* A message has its fields by number if that loses none of them, and else stays bytes. */
static void
decode_proto (TrcPerfettoDecoder *decoder, TrcField *field, const TrcWireField *message)
{
  TrcWire rest = message->bytes;
  gboolean fits = TRUE;
  guint32 last = 0;

  for (TrcWireField member; fits && trc_wire_next (&rest, &member); last = member.number)
    fits = member.number > last && trc_schema_find (trc_numbered_schema, member.number) != NULL;

  if (fits && trc_wire_is_empty (rest))
    trc_perfetto_decode_message (decoder, field, trc_numbered_schema, message->bytes);
  else
    trc_field_set_blob (field, message->bytes.at, trc_wire_get_length (message->bytes));
}

static void decode_value (TrcPerfettoDecoder *decoder, TrcField *field, TrcWire annotation);

static void
decode_children (TrcPerfettoDecoder *decoder, TrcField *field, TrcWire annotation, guint32 number)
{
  guint length = trc_wire_count (annotation, number), index = 0;

  if (!trc_perfetto_decoder_enter (decoder))
    return;

  length = trc_perfetto_decoder_reserve (decoder, length);
  if (number == TRC_ANNOTATION_MEMBER)
    trc_perfetto_decoder_begin (decoder, field, length);
  else
    trc_field_set_elements (field, decoder->arena, length);

  for (TrcWireField value; index < length && trc_wire_next (&annotation, &value);)
    {
      if (value.number == number && number == TRC_ANNOTATION_MEMBER)
        trc_perfetto_decode_annotation (decoder, field, value.bytes);
      else if (value.number == number)
        decode_value (decoder, &field->children[index], value.bytes);
      index += value.number == number;
    }

  decoder->depth--;
}

static void
decode_value (TrcPerfettoDecoder *decoder, TrcField *field, TrcWire annotation)
{
  TrcWire rest = annotation;

  for (TrcWireField value; field->type == TRC_FIELD_NULL && trc_wire_next (&rest, &value);)
    {
      const TrcSchemaMember *plain = trc_schema_find (plain_values, value.number);

      if (plain != NULL)
        trc_perfetto_decode_value (decoder, field, plain, &value);
      else if (value.number == TRC_ANNOTATION_STRING_IID)
        trc_perfetto_decode_text (
            decoder, field,
            trc_perfetto_decoder_lookup (decoder, TRC_INTERNED_ANNOTATION_STRING, value.value));
      else if (value.number == TRC_ANNOTATION_JSON)
        decode_json (decoder, field, value.bytes);
      else if (value.number == TRC_ANNOTATION_MESSAGE)
        decode_proto (decoder, field, &value);
      else if (value.number == TRC_ANNOTATION_NESTED)
        decode_nested (decoder, field, value.bytes);
      else if (value.number == TRC_ANNOTATION_MEMBER || value.number == TRC_ANNOTATION_ELEMENT)
        {
          decode_children (decoder, field, annotation, value.number);
          return;
        }
    }
}

void
trc_perfetto_decode_annotation (TrcPerfettoDecoder *decoder,
                                TrcField *structure,
                                TrcWire annotation)
{
  TrcWire name =
      trc_perfetto_get_annotation_name (annotation, decoder->interned, decoder->position);

  decode_value (decoder,
                trc_perfetto_add_member (structure, trc_perfetto_decoder_copy (decoder, name)),
                annotation);
}
