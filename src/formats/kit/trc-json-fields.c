#include "formats/kit/trc-json-fields.h"

/* What lies deeper stays JSON text. Each level reads its contents twice. */
#define MAX_FIELD_DEPTH 32

static void decode_value (TrcJsonDecoder *self, TrcField *field, TrcJsonValue value, guint depth);

gboolean
trc_json_decode_number (TrcField *field, const TrcJsonValue *value)
{
  gboolean is_whole;
  guint64 large;
  gint64 integer;
  double real;

  if (trc_json_to_scaled (value, 0, &integer, &is_whole) && is_whole)
    trc_field_set_signed (field, integer);
  else if (trc_json_to_unsigned (value, &large))
    trc_field_set_unsigned (field, large);
  else if (trc_json_to_real (value, &real))
    trc_field_set_real (field, real);
  else
    return FALSE;

  return TRUE;
}

const char *
trc_json_decode_key (TrcJsonDecoder *self, TrcJsonValue key, const TrcFieldClass *dynamic)
{
  TrcField text = { dynamic };

  decode_value (self, &text, key, 0);
  return text.string;
}

static gboolean
next_child (TrcJsonReader *reader, TrcJsonKind kind, TrcJsonValue *key, TrcJsonValue *value)
{
  return kind == TRC_JSON_OBJECT ? trc_json_next_member (reader, key, value, 0)
                                 : trc_json_next_element (reader, value, 0);
}

static gboolean
decode_children (TrcJsonDecoder *self, TrcField *field, const TrcJsonValue *parent, guint depth)
{
  TrcJsonReader reader = trc_json_enter (parent);
  TrcJsonValue key = { "" }, value;
  gboolean is_whole;
  guint length = 0;

  for (; self->n_values_left > 0 && next_child (&reader, parent->kind, &key, &value); length++)
    self->n_values_left--;
  is_whole = !reader.has_failed;

  (parent->kind == TRC_JSON_OBJECT ? trc_field_set_members
                                   : trc_field_set_elements) (field, self->arena, length);

  /* The file may have changed since they were counted. */
  reader = trc_json_enter (parent);
  for (field->length = 0;
       field->length < length && next_child (&reader, parent->kind, &key, &value); field->length++)
    {
      TrcField *child = &field->children[field->length];

      if (parent->kind == TRC_JSON_OBJECT)
        child->name = trc_json_decode_key (self, key, field->field_class);
      decode_value (self, child, value, depth + 1);
    }

  return is_whole;
}

static gboolean
decode_word (TrcField *field, const TrcJsonValue *word)
{
  if (trc_json_is (word, "true") || trc_json_is (word, "false"))
    trc_field_set_boolean (field, *word->text == 't');
  else if (!trc_json_is (word, "null"))
    return trc_json_decode_number (field, word);

  return TRUE;
}

static void
decode_value (TrcJsonDecoder *self, TrcField *field, TrcJsonValue value, guint depth)
{
  if (value.kind >= TRC_JSON_OBJECT && depth < MAX_FIELD_DEPTH)
    decode_children (self, field, &value, depth);
  else if (value.kind != TRC_JSON_WORD || !decode_word (field, &value))
    {
      value.length = MIN (value.length, self->max_string);
      trc_json_unescape (&value, self->arena);
      trc_field_set_string (field, self->arena, value.text, value.length);
    }
}

gboolean
trc_json_decode (TrcJsonDecoder *self, TrcField *field, TrcJsonValue value)
{
  if (value.kind >= TRC_JSON_OBJECT)
    return decode_children (self, field, &value, 0);

  decode_value (self, field, value, 0);
  return TRUE;
}
