#include "ir/trc-source.h"
#include "libtracery/tracery-private.h"

G_STATIC_ASSERT ((int) TRACERY_SCOPE_PAYLOAD == (int) TRC_SCOPE_PAYLOAD);

G_DEFINE_ENUM_TYPE (TraceryScope,
                    tracery_scope,
                    G_DEFINE_ENUM_VALUE (TRACERY_SCOPE_PACKET_HEADER, "packet-header"),
                    G_DEFINE_ENUM_VALUE (TRACERY_SCOPE_PACKET_CONTEXT, "packet-context"),
                    G_DEFINE_ENUM_VALUE (TRACERY_SCOPE_EVENT_HEADER, "event-header"),
                    G_DEFINE_ENUM_VALUE (TRACERY_SCOPE_COMMON_CONTEXT, "common-context"),
                    G_DEFINE_ENUM_VALUE (TRACERY_SCOPE_SPECIFIC_CONTEXT, "specific-context"),
                    G_DEFINE_ENUM_VALUE (TRACERY_SCOPE_PAYLOAD, "payload"))

/**
 * TraceryTrace:
 *
 * One of the traces in a document. A folder or an archive may hold several.
 */
struct _TraceryTrace
{
  GObject parent_instance;
  TrcDocument *document;
  const TrcTrace *trace;
};

/**
 * TraceryEvent:
 *
 * One record of a trace, with its fields.
 */
struct _TraceryEvent
{
  GObject parent_instance;
  TrcDocument *document;
  TrcEvent event;
};

static void
tracery_trace_clear (TraceryTrace *self)
{
  g_clear_object (&self->document);
}

static void
tracery_event_clear (TraceryEvent *self)
{
  trc_event_clear (&self->event);
  g_clear_object (&self->document);
}

G_DEFINE_FINAL_TYPE (TraceryTrace, tracery_trace, G_TYPE_OBJECT)
TRC_DEFINE_WRAPPER (TraceryTrace, tracery_trace)
G_DEFINE_FINAL_TYPE (TraceryEvent, tracery_event, G_TYPE_OBJECT)
TRC_DEFINE_WRAPPER (TraceryEvent, tracery_event)

/**
 * tracery_trace_get_id:
 * @self: a trace
 *
 * Returns: its place among the traces of its document, from 0
 */
guint
tracery_trace_get_id (TraceryTrace *self)
{
  guint id = 0;

  g_return_val_if_fail (TRACERY_IS_TRACE (self), 0);

  g_ptr_array_find (trc_document_get_model (self->document)->marks.store->sources,
                    self->trace->source, &id);
  return id;
}

/**
 * tracery_trace_get_name:
 * @self: a trace
 *
 * Returns: the name of its file or folder, for people
 */
const char *
tracery_trace_get_name (TraceryTrace *self)
{
  g_return_val_if_fail (TRACERY_IS_TRACE (self), NULL);

  return self->trace->name;
}

/**
 * tracery_trace_get_format:
 * @self: a trace
 *
 * Returns: the name of its format, as `tracery-cli info` gives it
 */
const char *
tracery_trace_get_format (TraceryTrace *self)
{
  g_return_val_if_fail (TRACERY_IS_TRACE (self), NULL);

  return self->trace->source->format->name;
}

GObject *
trc_wrap_event (GObject *owner, guint32 handle)
{
  TraceryEvent *self = g_object_new (TRACERY_TYPE_EVENT, NULL);

  self->document = TRC_DOCUMENT (g_object_ref (owner));
  trc_store_read_event (trc_document_get_model (self->document)->marks.store, handle, &self->event);
  return G_OBJECT (self);
}

/**
 * tracery_event_get_name:
 * @self: an event
 *
 * Returns: its name, which is empty if it has none
 */
const char *
tracery_event_get_name (TraceryEvent *self)
{
  const char *name;

  g_return_val_if_fail (TRACERY_IS_EVENT (self), NULL);

  name = trc_signature_get_event_name (self->event.signature);
  return name != NULL ? name : "";
}

/**
 * tracery_event_has_time:
 * @self: an event
 *
 * Returns: whether its time is known
 */
gboolean
tracery_event_has_time (TraceryEvent *self)
{
  g_return_val_if_fail (TRACERY_IS_EVENT (self), FALSE);

  return self->event.clock.time_ns != TRC_TIME_NONE;
}

/**
 * tracery_event_get_time:
 * @self: an event
 *
 * Returns: its time, or 0 if it has none
 */
gint64
tracery_event_get_time (TraceryEvent *self)
{
  return tracery_event_has_time (self) ? self->event.clock.time_ns : 0;
}

/**
 * tracery_event_get_cycles:
 * @self: an event
 *
 * Returns: the reading of its clock, or 0 if it has no time
 */
guint64
tracery_event_get_cycles (TraceryEvent *self)
{
  return tracery_event_has_time (self) ? self->event.clock.cycles : 0;
}

/**
 * tracery_event_dup_trace:
 * @self: an event
 *
 * Returns: (transfer full): the trace that it is in
 */
TraceryTrace *
tracery_event_dup_trace (TraceryEvent *self)
{
  TraceryTrace *trace;

  g_return_val_if_fail (TRACERY_IS_EVENT (self), NULL);

  trace = g_object_new (TRACERY_TYPE_TRACE, NULL);
  trace->document = g_object_ref (self->document);
  trace->trace = self->event.signature->stream->trace;
  return trace;
}

/**
 * tracery_event_dup_scope:
 * @self: an event
 * @scope: which part
 *
 * Returns: (transfer full) (nullable): a structure of that part's fields, if the event has the part
 */
TraceryField *
tracery_event_dup_scope (TraceryEvent *self, TraceryScope scope)
{
  g_return_val_if_fail (TRACERY_IS_EVENT (self) && (guint) scope < TRC_N_SCOPES, NULL);

  return trc_wrap_field (self, self->event.scopes[scope]);
}

/**
 * tracery_event_dup_field:
 * @self: an event
 * @path: names and indexes, such as `request.parts.0`
 *
 * Looks for a field in each scope, the payload first.
 *
 * Returns: (transfer full) (nullable): the field, if there is one
 */
TraceryField *
tracery_event_dup_field (TraceryEvent *self, const char *path)
{
  g_return_val_if_fail (TRACERY_IS_EVENT (self) && path != NULL, NULL);

  return trc_wrap_field (self, trc_event_lookup (&self->event, path));
}
