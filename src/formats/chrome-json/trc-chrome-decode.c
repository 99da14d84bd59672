/* Reads the fields of an event: its args are the payload, and its other members the context. */

#include "formats/chrome-json/trc-chrome-limits.h"

/* What lies deeper stays JSON text. Each level reads its contents twice. */
#define MAX_FIELD_DEPTH 32

typedef struct
{
  TrcArena *arena;
  guint n_values_left;
} Decoder;

static void decode_value (Decoder *self, TrcField *field, TrcJsonValue value, guint depth);

static gboolean
decode_number (TrcField *field, const TrcJsonValue *value)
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

static const char *
decode_key (Decoder *self, TrcJsonValue key, const TrcFieldClass *dynamic)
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

static void
decode_children (Decoder *self, TrcField *field, const TrcJsonValue *parent, guint depth)
{
  TrcJsonReader reader = trc_json_enter (parent);
  TrcJsonValue key = { "" }, value;
  guint length = 0;

  for (; self->n_values_left > 0 && next_child (&reader, parent->kind, &key, &value); length++)
    self->n_values_left--;

  (parent->kind == TRC_JSON_OBJECT ? trc_field_set_members
                                   : trc_field_set_elements) (field, self->arena, length);

  /* The file may have changed since they were counted. */
  reader = trc_json_enter (parent);
  for (field->length = 0;
       field->length < length && next_child (&reader, parent->kind, &key, &value); field->length++)
    {
      TrcField *child = &field->children[field->length];

      if (parent->kind == TRC_JSON_OBJECT)
        child->name = decode_key (self, key, field->field_class);
      decode_value (self, child, value, depth + 1);
    }
}

static gboolean
decode_word (TrcField *field, const TrcJsonValue *word)
{
  if (trc_json_is (word, "true") || trc_json_is (word, "false"))
    trc_field_set_boolean (field, *word->text == 't');
  else if (!trc_json_is (word, "null"))
    return decode_number (field, word);

  return TRUE;
}

static void
decode_value (Decoder *self, TrcField *field, TrcJsonValue value, guint depth)
{
  if (value.kind >= TRC_JSON_OBJECT && depth < MAX_FIELD_DEPTH)
    decode_children (self, field, &value, depth);
  else if (value.kind != TRC_JSON_WORD || !decode_word (field, &value))
    {
      trc_chrome_make_text (&value, self->arena);
      trc_field_set_string (field, self->arena, value.text, value.length);
    }
}

/* Bazel puts the values of its counters in quotes. */
static void
unquote_numbers (TrcField *values)
{
  for (TrcField *value = values->children; value < values->children + values->length; value++)
    if (value->type == TRC_FIELD_STRING)
      decode_number (value, &(TrcJsonValue){ value->string, value->length, TRC_JSON_STRING });
}

/* The name and time are the event's own, and a real would spoil the time. */
static gboolean
is_context (const TrcField *member, const TrcEvent *event)
{
  if (g_str_equal (member->name, "args"))
    return FALSE;

  return event->clock.time_ns == TRC_TIME_NONE ||
         !(g_str_equal (member->name, "name") || g_str_equal (member->name, "ts"));
}

void
trc_chrome_decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  const TrcChromeSource *self = (const TrcChromeSource *) source;
  const char *at = self->text + locator;
  TrcField *context = trc_event_add_scope (event, TRC_SCOPE_COMMON_CONTEXT);
  TrcField *payload;
  guint n_kept = 0;

  if (event->signature->event_class->id == TRC_CHROME_SAMPLE &&
      trc_stack_tree_decode (self->samples, locator, event))
    {
      trc_field_set_members (context, &event->arena, 0);
      return;
    }

  payload = trc_event_add_scope (event, TRC_SCOPE_PAYLOAD);
  trc_field_set_members (payload, &event->arena, 0);
  decode_children (&(Decoder){ &event->arena, TRC_CHROME_MAX_VALUES }, context,
                   &(TrcJsonValue){ at, (gsize) (self->end - at), TRC_JSON_OBJECT }, 0);

  for (TrcField *member = context->children; member < context->children + context->length; member++)
    {
      if (is_context (member, event))
        context->children[n_kept++] = *member;
      else if (g_str_equal (member->name, "args") && member->type == TRC_FIELD_STRUCTURE)
        *payload = (TrcField){ payload->field_class, NULL, member->type, member->length,
                               .children = member->children };
      else if (g_str_equal (member->name, "args") && member->type != TRC_FIELD_NULL)
        *trc_field_set_members (payload, &event->arena, 1) = *member;
    }
  context->length = n_kept;

  if (event->signature->event_class->id == TRC_CHROME_COUNTER && payload->length > 0)
    unquote_numbers (payload);
}
