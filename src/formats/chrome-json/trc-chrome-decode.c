/* Reads the fields of an event: its args are the payload, and its other members the context. */

#include "formats/chrome-json/trc-chrome-limits.h"
#include "formats/chrome-json/trc-chrome-mend.h"
#include "formats/kit/trc-json-fields.h"

/* Bazel puts the values of its counters in quotes. */
static void
unquote_numbers (TrcField *values)
{
  for (TrcField *value = values->children; value < values->children + values->length; value++)
    if (value->type == TRC_FIELD_STRING)
      trc_json_decode_number (value,
                              &(TrcJsonValue){ value->string, value->length, TRC_JSON_STRING });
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

static gboolean
decode_members (TrcEvent *event, TrcField *field, TrcJsonValue object)
{
  return trc_json_decode (
      &(TrcJsonDecoder){ &event->arena, TRC_CHROME_MAX_VALUES, TRC_CHROME_MAX_STRING }, field,
      object);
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
  if (!decode_members (event, context,
                       (TrcJsonValue){ at, (gsize) (self->end - at), TRC_JSON_OBJECT }))
    {
      TrcJsonValue mended = trc_chrome_mend (at, self->end, &event->arena, &at);

      if (mended.kind == TRC_JSON_OBJECT)
        decode_members (event, context, mended);
    }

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
