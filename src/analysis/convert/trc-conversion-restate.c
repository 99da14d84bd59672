/* States in events what rules made of a trace, for a part of it that is written as events.
 *
 * A thread that sleeps through the range was put to sleep long before, on a CPU whose other
 * switches are gone, and a function has its name from a library that was loaded at the start. So
 * the rules cannot run again. Instead, the event that begins a mark takes that mark's place, name
 * and length. A mark or sample that is left without an event gets a new one. */

#include "analysis/convert/trc-conversion-private.h"
#include "base/trc-hash.h"

/* The trace that the new events of one outermost trace belong to. */
typedef struct
{
  TrcTrace *trace;
  TrcStream *stream;
  TrcEventClass *mark_class;
  TrcEventClass *sample_classes[2]; /* By whether the value is a real. */
} Addition;

struct _TrcRestater
{
  const TrcModel *model;
  const TrcChoice *choice;
  TrcRedactor *redactor;
  TrcFileSink *sink;
  TrcCatalog *catalog;
  GHashTable *additions; /* By TrcTrace. */
  TrcEvent event;
  TrcEvent buffer;

  /* These are only for a sink that settles its events. */
  guint32 *marks;    /* By event: 0, or one more than the index of the mark that it stands for. */
  guint64 *are_ends; /* A bit for each event that stands for the end of that mark. */
  GHashTable *links; /* By event, a GArray of TrcMessage for the flows that rules made. */
};

static gboolean
is_ruled (const TrcModel *model, TrcEventId event)
{
  const TrcRole *role = trc_model_get_event_role (model, event);

  return role->type == TRC_ROLE_NONE || (role->type == TRC_ROLE_SPAN && !role->is_async);
}

gboolean
trc_model_has_ruled_parts (const TrcModel *model)
{
  for (guint i = 0; i < model->marks.derived->len; i++)
    if (is_ruled (model, g_array_index (model->marks.derived, TrcDerivedMark, i).event))
      return TRUE;

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcCounter *counter = ((const TrcRow *) model->rows->pdata[i])->counter;

      if (counter != NULL && counter->length > 0 &&
          is_ruled (model, trc_counter_get_sample (counter, 0)->event))
        return TRUE;
    }

  return FALSE;
}

/* Such an end may have no name, and would then close one of ours. */
static gboolean
has_own_ends (const TrcModel *model)
{
  const GPtrArray *signatures = model->marks.store->signatures;

  for (guint i = 0; i < signatures->len; i++)
    if (trc_role_table_lookup (model->roles, signatures->pdata[i])->type == TRC_ROLE_END &&
        ((const TrcSignature *) signatures->pdata[i])->name->length == 0)
      return TRUE;

  return FALSE;
}

/* A reader pairs an end with the innermost open mark of its name. @open_ends has their ends. */
static gboolean
nests_in_namesakes (GHashTable *open_ends, const TrcSignature *signature, TrcRange time)
{
  gpointer key = GSIZE_TO_POINTER (
      (gsize) trc_key_add ((guintptr) signature->name, signature->track->tid != TRC_ID_NONE
                                                           ? (guint64) signature->track->tid
                                                           : (guintptr) signature->track));
  GArray *ends = g_hash_table_lookup (open_ends, key);

  if (ends == NULL)
    {
      ends = g_array_new (FALSE, FALSE, sizeof (gint64));
      g_hash_table_insert (open_ends, key, ends);
    }

  while (ends->len > 0 && g_array_index (ends, gint64, ends->len - 1) < time.begin_ns)
    g_array_set_size (ends, ends->len - 1);

  if (ends->len > 0 && g_array_index (ends, gint64, ends->len - 1) <= time.end_ns)
    return FALSE;

  g_array_append_val (ends, time.end_ns);
  return TRUE;
}

/* A mark stays a pair where it can, since it then has the fields of its end too. */
static void
assign_events (TrcRestater *self)
{
  const TrcMarks *marks = &self->model->marks;
  gboolean may_pair = !has_own_ends (self->model);
  g_autoptr (GHashTable) open_ends =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);

  for (guint i = 0; i < marks->derived->len; i++)
    {
      const TrcDerivedMark *mark = trc_marks_get_derived (marks, TRC_MARK_DERIVED | i);
      const TrcSignature *signature = marks->store->signatures->pdata[mark->signature_id];
      TrcRange time = trc_marks_get_time (marks, TRC_MARK_DERIVED | i);

      if (!trc_bits_get (self->choice->derived, i) || !is_ruled (self->model, mark->event) ||
          self->model->rows_by_signature[signature->id]->kind == TRC_ROW_KIND_STATES ||
          self->marks[mark->event] != 0 || trc_bits_get (self->choice->is_mark, mark->event))
        continue;

      self->marks[mark->event] = i + 1;
      if (may_pair && mark->end_event != TRC_EVENT_NONE && mark->end_event != mark->event &&
          trc_model_get_kind (self->model, signature) != TRC_MARK_SCHEDULER &&
          !trc_bits_get (self->choice->begins_mark, mark->end_event) &&
          self->marks[mark->end_event] == 0 && nests_in_namesakes (open_ends, signature, time))
        {
          self->marks[mark->end_event] = i + 1;
          trc_bits_set (self->are_ends, mark->end_event);
        }
    }
}

static void
link_flows (TrcRestater *self)
{
  for (guint i = 0; i < self->model->flows->len; i++)
    for (int side = 0; side < 2 && self->choice->flows[i]; side++)
      {
        gpointer event =
            GUINT_TO_POINTER (g_array_index (self->model->flows, TrcFlow, i).ends[side].event);
        TrcMessage link = { TRC_MESSAGE_LINK,
                            .link_type = side == TRC_FLOW_FROM ? TRC_LINK_LEAVES : TRC_LINK_ARRIVES,
                            .key = trc_key_add (1, i) };

        if (!g_hash_table_contains (self->links, event))
          g_hash_table_insert (self->links, event, g_array_new (FALSE, FALSE, sizeof (TrcMessage)));
        g_array_append_val (g_hash_table_lookup (self->links, event), link);
      }
}

static void
free_addition (gpointer data)
{
  trc_trace_free (((Addition *) data)->trace);
  g_free (data);
}

TrcRestater *
trc_restater_new (const TrcModel *model,
                  const TrcChoice *choice,
                  TrcRedactor *redactor,
                  TrcFileSink *sink)
{
  const TrcStore *store = model->marks.store;
  TrcRestater *self = g_new (TrcRestater, 1);

  *self = (TrcRestater){ model,
                         choice,
                         redactor,
                         sink,
                         trc_catalog_new (),
                         g_hash_table_new_full (NULL, NULL, NULL, free_addition) };
  if (!sink->settles_events)
    return self;

  self->marks = g_new0 (guint32, (gsize) trc_store_get_end (store) + 1);
  self->are_ends = trc_event_bits_new (store);
  self->links = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  assign_events (self);
  link_flows (self);
  return self;
}

void
trc_restater_free (TrcRestater *self)
{
  trc_event_clear (&self->event);
  trc_event_clear (&self->buffer);
  trc_catalog_unref (self->catalog);
  g_hash_table_unref (self->additions);
  g_clear_pointer (&self->links, g_hash_table_unref);
  g_free (self->marks);
  g_free (self->are_ends);
  g_free (self);
}

/* The signature of a mark, for an event of another class or stream. */
static const TrcSignature *
change_signature (TrcRestater *self,
                  const TrcSignature *signature,
                  const TrcEventClass *to_class,
                  const TrcStream *stream)
{
  const char *name = trc_redactor_get_name (self->redactor, signature);

  return trc_catalog_intern_signature (
      self->catalog, &(TrcSignatureKey){ (TrcEventClass *) to_class, stream, 0, signature->cpu,
                                         signature->track->pid, signature->track->tid,
                                         signature->track->name->text,
                                         signature->track->name->length, name, strlen (name) });
}

static TrcRoleType
get_role_type (const TrcRestater *self, TrcEventId id, guint index)
{
  TrcEventId end = trc_marks_get_derived (&self->model->marks, TRC_MARK_DERIVED | index)->end_event;

  if (end == TRC_EVENT_NONE)
    return TRC_ROLE_UNFINISHED;
  if (self->marks[end] != index + 1 || !trc_bits_get (self->are_ends, end))
    return TRC_ROLE_SPAN;

  return id == end ? TRC_ROLE_END : TRC_ROLE_BEGIN;
}

void
trc_restater_send_event (TrcRestater *self, TrcEventId id, TrcEvent *event, TrcSinkEvent given)
{
  const GArray *links =
      self->links != NULL ? g_hash_table_lookup (self->links, GUINT_TO_POINTER (id)) : NULL;
  TrcRole role = *given.role;

  role.is_settled |= self->sink->settles_events;
  given.role = &role;

  if (self->marks != NULL && self->marks[id] != 0)
    {
      TrcMarkId mark = TRC_MARK_DERIVED | (self->marks[id] - 1);
      const TrcSignature *signature = trc_marks_get_signature (&self->model->marks, mark);

      role.type = get_role_type (self, id, self->marks[id] - 1);
      role.mark_kind = trc_model_get_kind (self->model, signature);
      event->signature = change_signature (self, signature, event->signature->event_class,
                                           event->signature->stream);
      if (role.type == TRC_ROLE_SPAN)
        given.message.duration_ns =
            trc_range_get_length (trc_marks_get_time (&self->model->marks, mark));
    }
  else if (self->marks != NULL && role.type == TRC_ROLE_SPAN && !role.is_async &&
           trc_bits_get (self->choice->claimed, id) && !trc_bits_get (self->choice->is_mark, id))
    role.type = TRC_ROLE_NONE;

  /* In a converted trace, an event itself can be a CPU's slice, which is called after a thread. */
  if (given.role->mark_kind == TRC_MARK_SCHEDULER &&
      event->signature == trc_store_get_signature (self->model->marks.store, id) &&
      trc_redactor_get_name (self->redactor, event->signature) != event->signature->name->text)
    event->signature = change_signature (self, event->signature, event->signature->event_class,
                                         event->signature->stream);

  if (links != NULL && given.n_links == 0)
    {
      given.links = (const TrcMessage *) links->data;
      given.n_links = links->len;
    }

  self->sink->format->add_event (self->sink, &given);
}

/* Its payload has one member. */
static TrcEventClass *
add_class (TrcStreamClass *stream_class, const char *name, const char *member, TrcFieldClass *type)
{
  TrcEventClass *event_class = trc_stream_class_add_event_class (
      stream_class, stream_class->event_classes->len, name, TRC_LOG_LEVEL_NONE);
  TrcFieldClass *payload = trc_field_class_new (TRC_FIELD_STRUCTURE);

  trc_field_class_add_member (payload, member, type);
  event_class->is_generic = TRUE;
  trc_event_class_set_scope (event_class, TRC_SCOPE_PAYLOAD, payload);
  return event_class;
}

static TrcFieldClass *
new_samples_class (gboolean is_real)
{
  TrcFieldClass *sample = trc_field_class_new (TRC_FIELD_STRUCTURE);

  trc_field_class_add_member (sample, "value",
                              trc_field_class_new (is_real ? TRC_FIELD_REAL : TRC_FIELD_SIGNED));
  trc_field_class_add_member (sample, "id", trc_field_class_new (TRC_FIELD_SIGNED));
  trc_field_class_add_member (sample, "unit", trc_field_class_new (TRC_FIELD_STRING));
  trc_field_class_add_member (sample, "description", trc_field_class_new (TRC_FIELD_STRING));
  return trc_field_class_new_container (TRC_FIELD_ARRAY, sample);
}

static const Addition *
get_addition (TrcRestater *self, TrcEventId event)
{
  const TrcStream *stream = trc_store_get_signature (self->model->marks.store, event)->stream;
  const TrcTrace *outermost = stream->trace->outermost;
  gconstpointer key = stream->machine != 0 ? (gconstpointer) stream : outermost;
  Addition *addition = g_hash_table_lookup (self->additions, key);
  g_autoptr (TrcTraceClass) trace_class = NULL;
  TrcStreamClass *stream_class;

  if (addition != NULL)
    return addition;

  trace_class = trc_trace_class_new ();
  stream_class = trc_trace_class_add_stream_class (trace_class, 0, NULL);
  addition = g_new (Addition, 1);
  addition->mark_class =
      add_class (stream_class, "tracery:mark", "message", trc_field_class_new (TRC_FIELD_STRING));
  for (int is_real = 0; is_real < 2; is_real++)
    addition->sample_classes[is_real] =
        add_class (stream_class, "tracery:sample", "samples", new_samples_class (is_real));
  addition->trace = trc_trace_new (trace_class, outermost->source, outermost->name);
  addition->trace->outermost = outermost;
  addition->stream = trc_trace_add_stream (addition->trace, stream_class, 0);
  addition->stream->machine = stream->machine;
  g_hash_table_insert (self->additions, (gpointer) key, addition);
  return addition;
}

/* Starts a new event, and returns the member of its payload. */
static TrcField *
begin_event (TrcRestater *self, const TrcSignature *signature, gint64 time_ns)
{
  trc_arena_reset (&self->event.arena);
  self->event.signature = signature;
  self->event.clock = (TrcClockSnapshot){ (guint64) time_ns, time_ns };
  return trc_event_add_scope (&self->event, TRC_SCOPE_PAYLOAD)->children;
}

static void
finish_event (TrcRestater *self, const TrcRole *role, gint64 duration_ns)
{
  self->sink->format->add_event (self->sink,
                                 &(TrcSinkEvent){ &self->event, role, &(TrcSinkRow){ 0 },
                                                  .message.duration_ns = duration_ns });
}

static void
set_text (TrcRestater *self, TrcField *field, const char *text)
{
  trc_field_set_string (field, &self->event.arena, text != NULL ? text : "",
                        text != NULL ? strlen (text) : 0);
}

void
trc_restater_send_mark (TrcRestater *self, const TrcMark *mark)
{
  const Addition *addition;
  const char *message;
  TrcField *field;

  if (self->marks == NULL || (mark->id & TRC_MARK_DERIVED) == 0 ||
      !is_ruled (self->model, mark->event) ||
      self->marks[mark->event] == (mark->id & ~TRC_MARK_DERIVED) + 1)
    return;

  addition = get_addition (self, mark->event);
  message = trc_redactor_get_message (
      self->redactor, mark, trc_model_read_mark_message (self->model, mark->id, &self->buffer));
  field = begin_event (
      self, change_signature (self, mark->signature, addition->mark_class, addition->stream),
      mark->time.begin_ns);
  set_text (self, field, message);
  finish_event (self,
                &(TrcRole){ mark->is_open ? TRC_ROLE_UNFINISHED : TRC_ROLE_SPAN,
                            trc_model_get_kind (self->model, mark->signature), "message",
                            .is_settled = TRUE },
                mark->is_open ? 0 : trc_range_get_length (mark->time));
}

void
trc_restater_send_sample (TrcRestater *self, const TrcRow *row, const TrcCounterSample *sample)
{
  const TrcCounter *counter = row->counter;
  const Addition *addition;
  const TrcSignature *signature;
  TrcField *members;

  if (is_ruled (self->model, sample->event) ? !self->sink->settles_events
                                            : trc_bits_get (self->choice->kept, sample->event))
    return;

  addition = get_addition (self, sample->event);
  signature = trc_catalog_intern_signature (
      self->catalog,
      &(TrcSignatureKey){ addition->sample_classes[sample->is_real != FALSE], addition->stream, 0,
                          TRC_CPU_NONE, row->process->pid, TRC_ID_NONE, counter->category,
                          strlen (counter->category), counter->name, strlen (counter->name) });
  members =
      trc_field_set_elements (begin_event (self, signature, sample->time_ns), &self->event.arena, 1)
          ->children;

  if (sample->is_real)
    trc_field_set_real (&members[0], sample->real);
  else
    trc_field_set_signed (&members[0], sample->integer);
  trc_field_set_signed (&members[1], counter->id);
  set_text (self, &members[2], counter->unit);
  set_text (self, &members[3], counter->description);
  finish_event (self, &(TrcRole){ TRC_ROLE_COUNTER, .value_path = "samples" }, 0);
}
