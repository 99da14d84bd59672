/* Writes CTF 1.8: a trace for each outermost trace, and a stream for each of its streams. Classes
 * are declared as events first need them. */

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/trc-hash.h"
#include "base/trc-symbol-writer.h"
#include "formats/ctf/trc-ctf-sink-stream.h"
#include "formats/ctf/trc-ctf.h"

/* Past this much metadata, a new shape gets no class of its own. */
#define MAX_SHAPED_SIZE (8 << 20)

/* Half of what a reader takes as metadata. */
#define MAX_SYMBOLS_SIZE (32 << 20)

typedef struct
{
  TrcTsdlWriter metadata;
  char *folder;
  guint n_streams;
  GHashTable *clocks;         /* TrcClockClass of the input, or NULL for nanoseconds, to ours. */
  GHashTable *stream_classes; /* A hash of what it is made from, to its id. */
  GHashTable *event_classes;  /* Likewise. */
  TrcSymbolWriter *symbols;
} Trace;

/* What a stream of the input becomes. It keeps its clock for the events whose cycles give their
 * time. Any others, as after an offset, go to a second stream that counts nanoseconds. */
typedef struct
{
  Trace *trace;
  guint number;
  TrcCtfSinkStream *outputs[2]; /* By whether it keeps the clock. */
  guint class_ids[2];
  GArray *losses;
} Stream;

typedef struct
{
  TrcFileSink parent;
  GHashTable *traces;  /* By the outermost TrcTrace. */
  GHashTable *streams; /* By TrcStream. */
  GString *context;
  TrcArena arena;
} Sink;

/* Sets @id to that of @key, and returns whether that is new. */
static gboolean
take_id (GHashTable *ids, guint64 key, guint *id)
{
  gpointer known;

  if (g_hash_table_lookup_extended (ids, &key, NULL, &known))
    {
      *id = GPOINTER_TO_UINT (known);
      return FALSE;
    }

  *id = g_hash_table_size (ids);
  g_hash_table_insert (ids, g_memdup2 (&key, sizeof key), GUINT_TO_POINTER (*id));
  return TRUE;
}

static void
add_streams (Sink *self, const TrcTrace *input)
{
  for (guint i = 0; i < input->streams->len; i++)
    {
      Stream *stream = g_new0 (Stream, 1);

      stream->trace = g_hash_table_lookup (self->traces, input->outermost);
      stream->number = stream->trace->n_streams++;
      stream->losses = g_array_new (FALSE, FALSE, sizeof (TrcMessage));
      g_hash_table_insert (self->streams, input->streams->pdata[i], stream);
    }
}

static Stream *
get_stream (Sink *self, const TrcStream *input)
{
  if (!g_hash_table_contains (self->streams, input))
    add_streams (self, input->trace);

  return g_hash_table_lookup (self->streams, input);
}

/* Times only rise, so the first that needs the clock of nanoseconds sets how far back it reaches.
 */
static const TrcClockClass *
get_clock (Sink *self, Trace *trace, const TrcClockClass *kept, gint64 time_ns)
{
  const TrcClockClass *clock = g_hash_table_lookup (trace->clocks, kept);
  TrcClockClass nanoseconds = { (char *) "nanoseconds", NULL, TRC_NS_PER_S };

  if (clock != NULL || self->parent.begin_ns == TRC_TIME_NONE)
    return clock;

  if (time_ns < 0 && time_ns != TRC_TIME_NONE)
    nanoseconds.offset_s = time_ns / TRC_NS_PER_S - 1;

  clock = trc_tsdl_writer_add_clock (&trace->metadata, kept != NULL ? kept : &nanoseconds);
  g_hash_table_insert (trace->clocks, (gpointer) kept, (gpointer) clock);
  return clock;
}

/* Returns a scope that all events of a stream must have, or NULL if it is not one of those. */
static const TrcField *
get_fixed_scope (Sink *self, const TrcEvent *event, TrcScope scope)
{
  const TrcFieldClass *field_class =
      trc_event_class_get_scope (event->signature->event_class, scope);
  TrcField *blank;

  if (field_class == NULL || field_class->type != TRC_FIELD_STRUCTURE)
    return NULL;
  if (event->scopes[scope] != NULL)
    return event->scopes[scope];

  blank = trc_arena_alloc (&self->arena, sizeof *blank);
  trc_field_init (blank, &self->arena, field_class);
  return blank;
}

static guint
count_members (const TrcField *scope)
{
  return scope != NULL && scope->type == TRC_FIELD_STRUCTURE ? scope->length : 0;
}

static void
declare_members (Trace *trace,
                 GHashTable *names,
                 const TrcField *scope,
                 gboolean is_loose,
                 gboolean is_of_packet)
{
  for (guint i = 0; i < count_members (scope); i++)
    {
      const TrcField *member = &scope->children[i];

      if (is_of_packet && trc_ctf_is_packet_member (member->name))
        continue;

      g_string_append (trace->metadata.classes, "    ");
      trc_ctf_declare_member (&trace->metadata, names, member->name, member->field_class,
                              is_loose ? NULL : member);
      g_string_append_c (trace->metadata.classes, '\n');
    }
}

static void
put_members (Trace *trace,
             GString *bytes,
             const TrcField *scope,
             gboolean is_loose,
             gboolean is_of_packet)
{
  for (guint i = 0; i < count_members (scope); i++)
    if (!is_of_packet || !trc_ctf_is_packet_member (scope->children[i].name))
      trc_ctf_put_field (&trace->metadata, bytes, &scope->children[i], is_loose);
}

static void
open_output (Sink *self, Stream *stream, const TrcEvent *event, gboolean keeps_clock)
{
  const TrcStreamClass *input = event->signature->stream->stream_class;
  const TrcField *common = get_fixed_scope (self, event, TRC_SCOPE_COMMON_CONTEXT);
  Trace *trace = stream->trace;
  const TrcClockClass *clock =
      get_clock (self, trace, keeps_clock ? input->clock_class : NULL, event->clock.time_ns);
  g_autoptr (GHashTable) names = trc_ctf_names_new ();
  GString *out = trace->metadata.classes;
  guint *id = &stream->class_ids[keeps_clock];

  if (take_id (trace->stream_classes, (guintptr) input + keeps_clock, id))
    {
      trc_tsdl_writer_begin_stream (&trace->metadata, *id, clock);
      declare_members (trace, names, get_fixed_scope (self, event, TRC_SCOPE_PACKET_CONTEXT), TRUE,
                       TRUE);
      g_hash_table_remove_all (names);
      if (count_members (common) > 0 || trace->metadata.has_signatures)
        g_string_append (out, "  };\n  event.context := struct {\n");
      if (trace->metadata.has_signatures)
        trc_tsdl_writer_declare_signature (&trace->metadata);
      declare_members (trace, names, common, TRUE, FALSE);
      g_string_append (out, "  };\n};\n");
    }

  g_hash_table_add (trace->metadata.used_streams, (gpointer) event->signature->stream);
  stream->outputs[keeps_clock] = trc_ctf_sink_stream_new (
      &self->parent, trace->folder, 2 * stream->number + !keeps_clock, *id, clock);
}

/* The scopes that an event class declares. A common context that is dynamic is among them. */
enum
{
  OWN_COMMON,
  OWN_SPECIFIC,
  OWN_PAYLOAD,
  N_OWN,
};

static guint64
get_class_key (Trace *trace, guint64 key, const TrcField *const *scopes)
{
  for (int i = 0; i < N_OWN; i++)
    key = trc_key_add (trc_key_add (key, scopes[i] != NULL ? (guintptr) scopes[i]->field_class : 0),
                       trc_ctf_get_shape (&trace->metadata, scopes[i]));

  return key;
}

static void
declare_scopes (Trace *trace, const TrcEventClass *event_class, const TrcField *const *scopes)
{
  g_autoptr (GHashTable) names = trc_ctf_names_new ();
  GString *out = trace->metadata.classes;

  if (event_class->is_generic ||
      count_members (scopes[OWN_COMMON]) + count_members (scopes[OWN_SPECIFIC]) > 0)
    {
      g_string_append (out, "  context := struct {\n");
      if (event_class->is_generic)
        g_string_append (out, "    string " TRC_CTF_OWN_PREFIX "name;\n");
      declare_members (trace, names, scopes[OWN_COMMON], FALSE, FALSE);
      declare_members (trace, names, scopes[OWN_SPECIFIC], FALSE, FALSE);
      g_string_append (out, "  };\n");
    }

  g_hash_table_remove_all (names);
  g_string_append (out, "  fields := struct {\n");
  declare_members (trace, names, scopes[OWN_PAYLOAD], FALSE, FALSE);
  g_string_append (out, "  };\n};\n");
}

/* Gives up those of @scopes that would need a class for which there is no more room. */
static guint
get_event_class (Sink *self,
                 Trace *trace,
                 guint stream_class_id,
                 const TrcSinkEvent *event,
                 const TrcField **scopes)
{
  const TrcSignature *signature = event->event->signature;
  guint64 role = trc_key_add (trc_key_add (signature->role_variant, event->role->type),
                              event->role->mark_kind);
  guint64 base =
      trc_key_add (trc_key_add ((guintptr) signature->event_class, role), stream_class_id);
  guint64 key = get_class_key (trace, base, scopes);
  gboolean is_dynamic = FALSE;
  guint id;

  if (trace->metadata.classes->len > MAX_SHAPED_SIZE &&
      !g_hash_table_contains (trace->event_classes, &key))
    {
      for (int i = 0; i < N_OWN; i++)
        if (trc_ctf_get_shape (&trace->metadata, scopes[i]) != 0)
          {
            scopes[i] = NULL;
            is_dynamic = TRUE;
          }

      key = get_class_key (trace, base, scopes);
      trc_file_sink_omit (
          &self->parent,
          N_ ("Events whose fields are left out, since too many differ in their names"),
          is_dynamic);
    }

  if (!take_id (trace->event_classes, key, &id))
    return id;

  for (int i = 0; i < N_OWN; i++)
    is_dynamic |= scopes[i] != NULL && trc_ctf_is_dynamic (scopes[i]->field_class);
  trc_file_sink_omit (&self->parent, N_ ("Event classes made to give dynamic fields fixed types"),
                      is_dynamic);

  trc_tsdl_writer_begin_event (&trace->metadata, stream_class_id, id, event);
  declare_scopes (trace, signature->event_class, scopes);
  return id;
}

static gboolean
can_keep_clock (const Stream *stream, const TrcEvent *event)
{
  const TrcClockClass *clock = event->signature->stream->stream_class->clock_class;

  if (event->clock.time_ns == TRC_TIME_NONE)
    return stream->outputs[TRUE] != NULL;

  return clock != NULL &&
         trc_clock_class_take_snapshot (clock, event->clock.cycles).time_ns == event->clock.time_ns;
}

static void
add_symbols (Sink *self, Trace *trace, const TrcSinkEvent *sample)
{
  const TrcField *stack = trc_event_find_field (sample->event, sample->role->stack_path);
  g_autofree TrcStackEntry *entries =
      trc_profile_locate_stack (self->parent.profile, sample->event, stack);

  for (guint i = 0; entries != NULL && i < stack->length; i++)
    {
      gsize length = trace->metadata.symbols->len;

      if (stack->children[i].type == TRC_FIELD_STRING || entries[i].location == NULL ||
          !trc_symbol_writer_add (trace->symbols, entries[i].address, entries[i].location) ||
          length < MAX_SYMBOLS_SIZE)
        continue;

      g_string_truncate (trace->metadata.symbols, length);
      trc_file_sink_omit (&self->parent, N_ ("Addresses that lose the name of their function"), 1);
    }
}

static void
add_event (TrcFileSink *sink, const TrcSinkEvent *given)
{
  Sink *self = (Sink *) sink;
  const TrcEvent *event = given->event;
  Stream *stream = get_stream (self, event->signature->stream);
  Trace *trace = stream->trace;
  gboolean keeps_clock = can_keep_clock (stream, event);
  const TrcField *scopes[N_OWN] = { NULL, event->scopes[TRC_SCOPE_SPECIFIC_CONTEXT],
                                    event->scopes[TRC_SCOPE_PAYLOAD] };
  const TrcField *common;
  GString *bytes;
  guint id;

  if (stream->outputs[keeps_clock] == NULL)
    open_output (self, stream, event, keeps_clock);

  common = get_fixed_scope (self, event, TRC_SCOPE_COMMON_CONTEXT);
  if (common == NULL)
    scopes[OWN_COMMON] = event->scopes[TRC_SCOPE_COMMON_CONTEXT];
  for (int i = 0; i < OWN_PAYLOAD; i++)
    scopes[i] = trc_ctf_spell_out_arrays (&trace->metadata, scopes[i], &self->arena);
  id = get_event_class (self, trace, stream->class_ids[keeps_clock], given, scopes);

  put_members (trace, g_string_truncate (self->context, 0),
               get_fixed_scope (self, event, TRC_SCOPE_PACKET_CONTEXT), TRUE, TRUE);
  bytes = trc_ctf_sink_stream_begin_event (stream->outputs[keeps_clock], given, id, self->context,
                                           stream->losses);

  if (trace->metadata.has_signatures)
    trc_ctf_sink_stream_add_signature (stream->outputs[keeps_clock], given);
  put_members (trace, bytes, common, TRUE, FALSE);
  if (event->signature->event_class->is_generic)
    trc_ctf_put_text (bytes, event->signature->name->text);
  for (int i = 0; i < N_OWN; i++)
    put_members (trace, bytes, scopes[i], FALSE, FALSE);

  trc_arena_reset (&self->arena);
  trc_file_sink_omit (sink, N_ ("Events with an impossible time, given their stream’s last"),
                      !trace->metadata.has_signatures && event->clock.time_ns == TRC_TIME_NONE &&
                          sink->begin_ns != TRC_TIME_NONE);
  if (given->role->stack_path != NULL)
    add_symbols (self, trace, given);
}

static void
add_loss (TrcFileSink *sink, const TrcMessage *loss)
{
  g_array_append_vals (get_stream ((Sink *) sink, loss->stream)->losses, loss, 1);
}

static void
add_task (TrcFileSink *sink, const TrcTrace *input, const TrcTask *task)
{
  Trace *trace = g_hash_table_lookup (((Sink *) sink)->traces, input->outermost);

  g_variant_builder_add (&trace->metadata.tasks, "(xxsxx)", task->pid, task->tid,
                         task->name != NULL ? task->name : "", task->rank, task->owner_pid);
}

static GHashTable *
new_id_table (void)
{
  return g_hash_table_new_full (trc_hash_int64, g_int64_equal, g_free, NULL);
}

static void
begin (TrcFileSink *sink)
{
  Sink *self = (Sink *) sink;

  self->traces = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->streams = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->context = g_string_new (NULL);

  for (guint i = 0; i < sink->traces->len; i++)
    {
      Trace *trace = g_new0 (Trace, 1);

      trc_tsdl_writer_init (&trace->metadata, sink, i);
      trace->folder = sink->traces->len > 1 ? g_strdup_printf ("%s/trace_%04u", sink->path, i + 1)
                                            : g_strdup (sink->path);
      trace->clocks = g_hash_table_new (NULL, NULL);
      trace->stream_classes = new_id_table ();
      trace->event_classes = new_id_table ();
      trace->symbols = trc_symbol_writer_new (trace->metadata.symbols, sink->omits_private);
      g_hash_table_insert (self->traces, sink->traces->pdata[i], trace);

      if (sink->traces->len > 1 && g_mkdir (trace->folder, 0777) != 0)
        trc_file_sink_fail (sink, errno);
    }
}

static void
finish_stream (gpointer input, gpointer data, gpointer sink)
{
  Stream *stream = data;

  for (int i = 1; i >= 0; i--)
    if (stream->outputs[i] != NULL)
      trc_ctf_sink_stream_finish (stream->outputs[i], stream->losses);

  trc_file_sink_omit_losses (sink, stream->losses->len);
  g_array_unref (stream->losses);
}

static void
finish_trace (gpointer input, gpointer data, gpointer sink)
{
  Trace *trace = data;
  g_autoptr (GString) text = trc_tsdl_writer_print (&trace->metadata);
  g_autofree char *path = g_build_filename (trace->folder, "metadata", NULL);

  trc_file_sink_append (sink, path, text->str, text->len);
  trc_tsdl_writer_clear (&trace->metadata);
  g_free (trace->folder);
  g_hash_table_unref (trace->clocks);
  g_hash_table_unref (trace->stream_classes);
  g_hash_table_unref (trace->event_classes);
  trc_symbol_writer_free (trace->symbols);
}

static void
end (TrcFileSink *sink)
{
  Sink *self = (Sink *) sink;

  g_hash_table_foreach (self->streams, finish_stream, sink);
  g_hash_table_foreach (self->traces, finish_trace, sink);
  g_hash_table_unref (self->streams);
  g_hash_table_unref (self->traces);
  g_string_free (self->context, TRUE);
  trc_arena_clear (&self->arena);
}

const TrcSinkFormat trc_ctf_sink_format = {
  .name = "ctf",
  .title = N_ ("Common Trace Format"),
  .summary = N_ ("A folder with every event and field, for Babeltrace and others"),
  .suffix = ".ctf",
  .size = sizeof (Sink),
  .wrote_folder = trc_ctf_wrote_folder,
  .begin = begin,
  .add_task = add_task,
  .add_event = add_event,
  .add_loss = add_loss,
  .end = end,
};
