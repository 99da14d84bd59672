#include "ir/trc-trace-class.h"

static void
clear_base (TrcClassBase *self)
{
  for (int scope = 0; scope < TRC_N_SCOPES; scope++)
    g_clear_pointer (&self->scopes[scope], trc_field_class_unref);
  trc_attributes_clear (&self->attributes);
}

static void
set_scope (TrcClassBase *self, TrcScope scope, TrcFieldClass *field_class)
{
  g_return_if_fail (!self->attributes.frozen);
  g_return_if_fail (field_class->type == TRC_FIELD_STRUCTURE ||
                    field_class->type == TRC_FIELD_DYNAMIC);

  g_clear_pointer (&self->scopes[scope], trc_field_class_unref);
  self->scopes[scope] = field_class;
}

void
trc_class_base_freeze (TrcClassBase *self)
{
  if (self->attributes.frozen)
    return;

  self->attributes.frozen = TRUE;
  for (int scope = 0; scope < TRC_N_SCOPES; scope++)
    trc_field_class_freeze (self->scopes[scope]);
}

static void
free_event_class (gpointer data)
{
  TrcEventClass *self = data;

  clear_base (&self->base);
  g_free (self->name);
  g_free (self);
}

static void
free_stream_class (gpointer data)
{
  TrcStreamClass *self = data;

  clear_base (&self->base);
  g_clear_pointer (&self->clock_class, trc_clock_class_unref);
  g_ptr_array_unref (self->event_classes);
  g_free (self);
}

static void
finalize (gpointer data)
{
  TrcTraceClass *self = data;

  clear_base (&self->base);
  g_ptr_array_unref (self->stream_classes);
  g_hash_table_unref (self->named_field_classes);
}

TrcTraceClass *
trc_trace_class_new (void)
{
  TrcTraceClass *self = g_atomic_rc_box_new0 (TrcTraceClass);

  self->stream_classes = g_ptr_array_new_with_free_func (free_stream_class);
  self->named_field_classes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                                     (GDestroyNotify) trc_field_class_unref);
  return self;
}

TrcTraceClass *
trc_trace_class_ref (TrcTraceClass *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
trc_trace_class_unref (TrcTraceClass *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

void
trc_trace_class_set_packet_header (TrcTraceClass *self, TrcFieldClass *field_class)
{
  set_scope (&self->base, TRC_SCOPE_PACKET_HEADER, field_class);
}

void
trc_stream_class_set_scope (TrcStreamClass *self, TrcScope scope, TrcFieldClass *field_class)
{
  g_return_if_fail (scope >= TRC_SCOPE_PACKET_CONTEXT && scope <= TRC_SCOPE_COMMON_CONTEXT);

  set_scope (&self->base, scope, field_class);
}

void
trc_event_class_set_scope (TrcEventClass *self, TrcScope scope, TrcFieldClass *field_class)
{
  g_return_if_fail (scope == TRC_SCOPE_SPECIFIC_CONTEXT || scope == TRC_SCOPE_PAYLOAD);

  set_scope (&self->base, scope, field_class);
}

void
trc_trace_class_name_field_class (TrcTraceClass *self, const char *name, TrcFieldClass *field_class)
{
  g_hash_table_replace (self->named_field_classes, g_strdup (name), field_class);
}

TrcFieldClass *
trc_trace_class_lookup_field_class (const TrcTraceClass *self, const char *name)
{
  return g_hash_table_lookup (self->named_field_classes, name);
}

TrcStreamClass *
trc_trace_class_add_stream_class (TrcTraceClass *self, guint64 id, TrcClockClass *clock_class)
{
  TrcStreamClass *stream_class = g_new0 (TrcStreamClass, 1);

  stream_class->trace_class = self;
  stream_class->id = id;
  stream_class->clock_class = clock_class != NULL ? trc_clock_class_ref (clock_class) : NULL;
  stream_class->event_classes = g_ptr_array_new_with_free_func (free_event_class);
  g_ptr_array_add (self->stream_classes, stream_class);
  return stream_class;
}

TrcEventClass *
trc_stream_class_add_event_class (TrcStreamClass *self, guint64 id, const char *name, int log_level)
{
  TrcEventClass *event_class = g_new0 (TrcEventClass, 1);

  event_class->stream_class = self;
  event_class->id = id;
  event_class->name = g_strdup (name);
  event_class->log_level = log_level;
  g_ptr_array_add (self->event_classes, event_class);
  return event_class;
}

const TrcFieldClass *
trc_event_class_get_scope (const TrcEventClass *self, TrcScope scope)
{
  if (scope == TRC_SCOPE_PACKET_HEADER)
    return self->stream_class->trace_class->base.scopes[scope];
  if (scope <= TRC_SCOPE_COMMON_CONTEXT)
    return self->stream_class->base.scopes[scope];

  return self->base.scopes[scope];
}
