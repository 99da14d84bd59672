#include "support/trc-script.h"

static void
decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  TrcField *value =
      trc_field_set_members (trc_event_add_scope (event, TRC_SCOPE_PAYLOAD), &event->arena, 1);

  value->name = "value";
  trc_field_set_unsigned (value, locator);
}

static const TrcFormat format = { .name = "script", .decode = decode };

TrcScript
trc_script_new (void)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new ();
  TrcStreamClass *stream_class = trc_trace_class_add_stream_class (trace_class, 0, NULL);
  TrcSource *source = trc_source_new (&format, trace_class, "script", NULL);
  TrcScript self = {
    .catalog = trc_catalog_new (),
    .roles = trc_role_table_new (),
    .sources = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_source_free),
    .segments = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_segment_free),
    .track = "main",
  };

  for (guint role = 0; role < G_N_ELEMENTS (self.classes); role++)
    {
      self.classes[role] =
          trc_stream_class_add_event_class (stream_class, role, "step", TRC_LOG_LEVEL_NONE);
      trc_event_class_set_scope (self.classes[role], TRC_SCOPE_PAYLOAD,
                                 trc_field_class_new (TRC_FIELD_DYNAMIC));
      trc_role_table_set (self.roles, self.classes[role], 0,
                          &(TrcRole){ role, .value_path = "value" });
    }

  self.stream = trc_trace_add_stream (source->trace, stream_class, 0);
  g_ptr_array_add (self.sources, source);
  return self;
}

void
trc_script_clear (TrcScript *self)
{
  g_clear_pointer (&self->store, trc_store_unref);
  g_ptr_array_unref (self->segments);
  g_ptr_array_unref (self->sources);
  trc_role_table_unref (self->roles);
  trc_catalog_unref (self->catalog);
}

void
trc_script_send (TrcScript *self, TrcMessage message)
{
  if (self->segments->len == 0)
    g_ptr_array_add (self->segments, trc_segment_new ());

  trc_segment_add (self->segments->pdata[0], &message, 1);
}

void
trc_script_add (TrcScript *self,
                TrcRoleType role,
                const char *name,
                gint64 time_ns,
                gint64 duration_ns)
{
  TrcSignatureKey key = {
    self->classes[role], self->stream,         0,    TRC_CPU_NONE, 1, TRC_ID_NONE,
    self->track,         strlen (self->track), name, strlen (name)
  };

  trc_script_send (self, (TrcMessage){ TRC_MESSAGE_EVENT,
                                       { trc_catalog_intern_signature (self->catalog, &key) },
                                       time_ns,
                                       duration_ns,
                                       { self->locator++ } });
}

TrcModel *
trc_script_derive (TrcScript *self)
{

  g_autoptr (TrcStore) earlier = self->store;
  TrcProgress progress = { 0 };

  self->store = trc_store_new (earlier, self->catalog, self->sources, self->segments, NULL);
  g_ptr_array_set_size (self->segments, 0);
  return trc_model_derive (self->store, self->roles, NULL, &progress, NULL);
}
