#include "formats/kit/trc-classes.h"

TrcTraceClass *
trc_trace_class_new_with_clock (const char *clock_name)
{
  g_autoptr (TrcClockClass) clock_class =
      trc_clock_class_new (clock_name, NULL, TRC_NS_PER_S, 0, 0);
  TrcTraceClass *self = trc_trace_class_new ();

  trc_trace_class_add_stream_class (self, 0, clock_class);
  return self;
}

TrcEventClass *
trc_stream_class_add_dynamic_class (TrcStreamClass *self, const char *name)
{
  TrcEventClass *event_class =
      trc_stream_class_add_event_class (self, self->event_classes->len, name, TRC_LOG_LEVEL_NONE);

  trc_event_class_set_scope (event_class, TRC_SCOPE_PAYLOAD,
                             trc_field_class_new (TRC_FIELD_DYNAMIC));
  return event_class;
}

TrcFieldClass *
trc_trace_class_new_structure (TrcTraceClass *self, const char *const *members)
{
  TrcFieldClass *structure = trc_field_class_new (TRC_FIELD_STRUCTURE);

  for (const char *const *pair = members; *pair != NULL; pair += 2)
    trc_field_class_add_member (
        structure, pair[0],
        trc_field_class_ref (trc_trace_class_lookup_field_class (self, pair[1])));

  return structure;
}

void
trc_trace_class_name_basic_classes (TrcTraceClass *self)
{
  trc_trace_class_name_field_class (self, "address", trc_field_class_new_integer (FALSE, 64, 16));
  trc_trace_class_name_field_class (self, "int", trc_field_class_new (TRC_FIELD_SIGNED));
  trc_trace_class_name_field_class (self, "uint", trc_field_class_new (TRC_FIELD_UNSIGNED));
  trc_trace_class_name_field_class (self, "bool", trc_field_class_new (TRC_FIELD_BOOLEAN));
  trc_trace_class_name_field_class (self, "text", trc_field_class_new (TRC_FIELD_STRING));
  trc_trace_class_name_field_class (self, "blob", trc_field_class_new (TRC_FIELD_BLOB));
  trc_trace_class_name_field_class (self, "number", trc_field_class_new (TRC_FIELD_DYNAMIC));
}
