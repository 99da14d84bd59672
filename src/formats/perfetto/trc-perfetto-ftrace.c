#include "formats/perfetto/trc-perfetto-ftrace.h"

#include <glib/gi18n.h>

#include "formats/kit/trc-atrace.h"
#include "formats/perfetto/trc-perfetto-names.h"

/* The ids of the classes that follow the known kinds. */
#define OTHER_CLASS trc_ftrace_n_kinds
#define ATRACE_CLASS (trc_ftrace_n_kinds + 1)

#define CLONE_THREAD_FLAG 0x10000

/* For telling a bundle's fields from damage. An event fits into a page of the kernel's buffer. */
#define MAX_BUNDLE_FIELD 1024
#define MAX_EVENT_SIZE 4096

enum
{
  PRINT_TEXT = 2,

  TASK_TID = 1,
  NEW_TASK_NAME = 2,
  NEW_TASK_FLAGS = 3,
  RENAME_NAME = 3,

  GENERIC_NAME = 1,
  GENERIC_FIELD = 2,
};

typedef struct
{
  guint64 timestamp;
  gint64 tid;
  TrcWireField body;
  gboolean has_flags;
  guint8 flags;
  gboolean is_damaged;
} Event;

void
trc_perfetto_add_ftrace_classes (TrcStreamClass *stream_class)
{
  for (guint id = 0; id < trc_ftrace_n_kinds; id++)
    trc_stream_class_add_dynamic_class (stream_class, trc_ftrace_kinds[id].name);

  trc_stream_class_add_dynamic_class (stream_class, "ftrace")->is_generic = TRUE;
  trc_atrace_add_class (stream_class);
}

void
trc_perfetto_set_ftrace_roles (const TrcPerfettoSource *self, TrcRoleTable *roles)
{
  for (guint id = 0; id < trc_ftrace_n_kinds; id++)
    for (guint variant = 0; variant <= TRC_FTRACE_COMPACT; variant++)
      trc_role_table_set (roles, trc_perfetto_get_class (self, TRC_PERFETTO_FTRACE, id), variant,
                          &(TrcRole){ trc_ftrace_kinds[id].is_drawn ? TRC_ROLE_SPAN : TRC_ROLE_NONE,
                                      TRC_MARK_KERNEL });

  trc_atrace_set_roles (trc_perfetto_get_class (self, TRC_PERFETTO_FTRACE, ATRACE_CLASS), roles);
}

G_ALWAYS_INLINE static inline Event
parse_event (TrcWire message)
{
  Event event = { 0 };

  for (TrcWireField field; trc_wire_next (&message, &field);)
    if (field.number == TRC_FTRACE_TIMESTAMP)
      event.timestamp = field.value;
    else if (field.number == TRC_FTRACE_TID)
      event.tid = (guint32) field.value;
    else if (field.type == TRC_WIRE_BYTES)
      event.body = field;
    else if (field.number == TRC_FTRACE_FLAGS)
      {
        event.has_flags = TRUE;
        event.flags = (guint8) field.value;
      }

  event.is_damaged = !trc_wire_is_empty (message);
  return event;
}

/* For an event on the CPU's row. */
static TrcSignatureKey
make_key (TrcBundleScan *self, guint class_id)
{
  TrcSignatureKey key = trc_signature_key_new (
      trc_perfetto_get_class (self->scanner->source, TRC_PERFETTO_FTRACE, class_id),
      self->bundle->stream);

  key.cpu = self->bundle->cpu;
  return key;
}

static const TrcSignature *
make_other_signature (TrcBundleScan *self, guint32 number)
{
  const TrcDescribedEvent *described =
      trc_perfetto_find_described_event (self->scanner->source, self->bundle->stream, number);
  const char *known = trc_perfetto_find_name (TRC_NAMES_KERNEL_EVENTS, number);
  char numbered[sizeof "ftrace_4294967295"];
  TrcSignatureKey key = make_key (self, OTHER_CLASS);
  const TrcSignature *signature;
  TrcWire name;

  g_snprintf (numbered, sizeof numbered, "ftrace_%u", number);
  name =
      described != NULL ? described->name : trc_wire_from_text (known != NULL ? known : numbered);
  key.name = trc_wire_get_text (name);
  key.name_length = trc_wire_get_length (name);
  signature = trc_scanner_intern (&self->scanner->parent, key);

  if (described == NULL)
    trc_perfetto_scanner_postpone (
        self->scanner,
        &(TrcPerfettoLater){ .kind = TRC_LATER_UNKNOWN_KERNEL_EVENT, .signature = signature });
  return signature;
}

static const TrcSignature *
make_signature (TrcBundleScan *self, guint32 number, guint variant, gint64 tid)
{
  guint id = trc_ftrace_find_kind (number);
  TrcSignatureKey key = make_key (self, id);

  if (id == OTHER_CLASS)
    return make_other_signature (self, number);

  key.role_variant = variant;
  if (tid != TRC_ID_NONE)
    {
      key.cpu = TRC_CPU_NONE;
      key.tid = tid;
    }

  return trc_scanner_intern (&self->scanner->parent, key);
}

const TrcSignature *
trc_bundle_scan_get_signature (TrcBundleScan *self, guint32 number, guint variant, gint64 tid)
{
  gboolean is_on_thread = number == TRC_FTRACE_SYSCALL_ENTRY || number == TRC_FTRACE_SYSCALL_EXIT ||
                          number == TRC_FTRACE_BINDER_SEND || number == TRC_FTRACE_BINDER_RECEIVE ||
                          number == TRC_FTRACE_BINDER_RETURN;
  const TrcSignature **memo =
      trc_scanner_recall (&self->scanner->parent, self->bundle->stream, variant, number,
                          (guint64) (is_on_thread ? tid : self->bundle->cpu));

  if (G_UNLIKELY (*memo == NULL))
    *memo = make_signature (self, number, variant, is_on_thread ? tid : TRC_ID_NONE);

  return *memo;
}

static const TrcSignature *
get_generic_signature (TrcBundleScan *self, TrcWire body)
{
  TrcWire name = trc_wire_find (body, GENERIC_NAME).bytes;
  TrcSignatureKey key = make_key (self, OTHER_CLASS);

  key.name = trc_wire_get_text (name);
  key.name_length = trc_wire_get_length (name);
  return trc_scanner_intern (&self->scanner->parent, key);
}

static void
send_mark (TrcBundleScan *self, const Event *event, TrcWire text, gint64 time_ns, guint64 position)
{
  TrcPerfettoScanner *scanner = self->scanner;
  TrcAtraceMark mark = trc_atrace_parse (trc_wire_get_text (text), trc_wire_get_length (text));
  TrcSignatureKey key = { trc_perfetto_get_class (scanner->source, TRC_PERFETTO_FTRACE,
                                                  ATRACE_CLASS),
                          self->bundle->stream, .tid = event->tid };

  /* Counters and async spans may be written for another process. A driver may give any thread's id,
   * or none. */
  if (event->body.number != TRC_FTRACE_PRINT)
    {
      gint64 owner = key.stream->machine == 0
                         ? trc_perfetto_find_process (scanner->source, mark.pid)
                         : TRC_ID_NONE;

      mark.pid = mark.pid == 0 ? TRC_ID_NONE : owner != TRC_ID_NONE ? owner : mark.pid;
    }
  else if (mark.type != TRC_ATRACE_COUNTER && mark.row == NULL && mark.pid > 0 &&
           key.stream->machine == 0)
    {
      TrcTaskNote *note = trc_task_notes_ensure (scanner->parent.notes, TRC_ID_NONE, event->tid);

      if (note->likely_pid == TRC_ID_NONE)
        note->likely_pid = mark.pid;
    }

  trc_atrace_send (&mark, &scanner->parent, key, time_ns, position);
}

static void
note_task (TrcPerfettoScanner *scanner, const Event *event)
{
  TrcWire body = event->body.bytes;
  gboolean is_new = event->body.number == TRC_FTRACE_NEW_TASK;
  gint64 tid = (gint32) trc_wire_find (body, TASK_TID).value;
  TrcTaskNote *note = trc_task_notes_ensure (scanner->parent.notes, TRC_ID_NONE,
                                             tid != 0 || is_new ? tid : event->tid);
  TrcWire name = trc_wire_find (body, is_new ? NEW_TASK_NAME : RENAME_NAME).bytes;

  if (!trc_wire_is_empty (name))
    note->name = trc_wire_to_chars (name);
  if (!is_new || note->likely_pid != TRC_ID_NONE || note->sibling_tid != TRC_ID_NONE)
    return;

  if (trc_wire_find (body, NEW_TASK_FLAGS).value & CLONE_THREAD_FLAG)
    note->sibling_tid = event->tid;
  else
    note->likely_pid = tid;
}

/* The processes of other machines are not known. */
static inline gboolean
is_rss (const TrcPerfettoBundle *bundle, const Event *event)
{
  return (event->body.number == TRC_FTRACE_RSS || event->body.number == TRC_FTRACE_RSS_THROTTLED) &&
         bundle->stream->machine == 0;
}

static void
send_event (TrcBundleScan *self, const Event *event, guint64 position)
{
  gint64 time_ns = trc_bundle_scan_get_time (self, event->timestamp, position);
  guint32 number = event->body.number;
  const TrcSignature *signature;

  if (number == TRC_FTRACE_PRINT)
    {
      send_mark (self, event, trc_wire_find (event->body.bytes, PRINT_TEXT).bytes, time_ns,
                 position);
      return;
    }

  if (number > TRC_FTRACE_BINDER_RECEIVE &&
      trc_perfetto_spell_driver_mark (&event->body, self->scanner->text))
    {
      send_mark (self, event, trc_wire_from_text (self->scanner->text->str), time_ns, position);
      return;
    }

  if ((number == TRC_FTRACE_NEW_TASK || number == TRC_FTRACE_RENAME) &&
      self->bundle->stream->machine == 0)
    note_task (self->scanner, event);

  signature = number == TRC_FTRACE_GENERIC
                  ? get_generic_signature (self, event->body.bytes)
                  : trc_bundle_scan_get_signature (self, number, 0, event->tid);
  if (is_rss (self->bundle, event))
    trc_perfetto_note_space (self->scanner, &event->body, event->tid, time_ns, signature);

  trc_batch_add_event (&self->scanner->parent.batch, signature, time_ns, 0, position);
}

static gboolean
is_sound (const Event *event)
{
  return !event->is_damaged && event->body.number != 0;
}

static gboolean
is_likely_field (TrcWire rest)
{
  TrcWireField field;
  Event event;

  if (!trc_wire_next (&rest, &field) || field.type != TRC_WIRE_BYTES)
    return FALSE;
  if (field.number == TRC_BUNDLE_COMPACT)
    return trc_wire_is_empty (rest) && trc_wire_next (&field.bytes, &field) &&
           field.type == TRC_WIRE_BYTES;
  if (field.number != TRC_BUNDLE_EVENT || trc_wire_get_length (field.bytes) > MAX_EVENT_SIZE)
    return FALSE;

  event = parse_event (field.bytes);
  return is_sound (&event) && event.timestamp != 0;
}

/* Returns where the bundle resumes after the bad field that @rest starts with. */
static const guint8 *
skip_damage (const TrcBundleScan *self, TrcWire rest)
{
  const guint8 *from = rest.at;

  do
    rest.at++;
  while (!trc_wire_is_empty (rest) && !is_likely_field (rest));

  trc_perfetto_scanner_report (self->scanner, _ ("Damaged kernel events were skipped"),
                               trc_bundle_scan_locate (self, from), (gsize) (rest.at - from));
  return rest.at;
}

void
trc_perfetto_send_bundle (TrcPerfettoScanner *scanner, const TrcPerfettoEntry *entry)
{
  TrcBundleScan self = { scanner, entry->clock,
                         trc_perfetto_find_bundle (scanner->source, entry->position) };
  TrcWire compact = TRC_WIRE_ABSENT;

  /* It is a bundle, unless the file was written over since the survey. */
  if (self.bundle == NULL || self.bundle->position != entry->position)
    return;

  for (TrcWire message = self.bundle->events; !trc_wire_is_empty (message);)
    {
      TrcWire from = message;
      TrcWireField field = { 0 };
      gboolean is_whole = trc_wire_next (&message, &field) && field.number <= MAX_BUNDLE_FIELD;
      Event event = field.number == TRC_BUNDLE_EVENT ? parse_event (field.bytes) : (Event){ 0 };

      if (is_sound (&event))
        send_event (&self, &event, trc_bundle_scan_locate (&self, from.at));
      else if (self.bundle->is_cut && message.at == from.at)
        {
          if (trc_wire_take_cut (&message, &field) && field.number == TRC_BUNDLE_COMPACT)
            compact = field.bytes;
          break;
        }
      else if (!is_whole || field.number == TRC_BUNDLE_EVENT)
        message.at = skip_damage (&self, from);
      else if (field.number == TRC_BUNDLE_COMPACT)
        compact = field.bytes;
    }

  if (compact.at != NULL)
    trc_bundle_scan_send_compact (&self, compact);
}

/* An event that Perfetto itself did not know comes with the names of its fields. */
static void
decode_generic (TrcPerfettoDecoder *decoder, TrcField *payload, TrcWire body)
{
  static const TrcSchemaMember values[] = {
    { 3, "string", TRC_VALUE_TEXT },
    { 4, "int", TRC_VALUE_SIGNED },
    { 5, "uint", TRC_VALUE_UNSIGNED },
    { 0 },
  };
  guint capacity = trc_perfetto_decoder_reserve (decoder, trc_wire_count (body, GENERIC_FIELD));

  trc_perfetto_decoder_begin (decoder, payload, capacity);

  for (TrcWireField field, value; payload->length < capacity && trc_wire_next (&body, &field);)
    if (field.number == GENERIC_FIELD)
      {
        TrcField *member = trc_perfetto_add_member (
            payload,
            trc_perfetto_decoder_copy (decoder, trc_wire_find (field.bytes, GENERIC_NAME).bytes));

        while (trc_wire_next (&field.bytes, &value))
          if (trc_schema_find (values, value.number) != NULL)
            trc_perfetto_decode_value (decoder, member, trc_schema_find (values, value.number),
                                       &value);
      }
}

static void
decode_mark (const TrcWireField *body, TrcEvent *event)
{
  g_autoptr (GString) spelt = body->number != TRC_FTRACE_PRINT ? g_string_new (NULL) : NULL;
  TrcWire text = spelt != NULL && trc_perfetto_spell_driver_mark (body, spelt)
                     ? trc_wire_from_text (spelt->str)
                     : trc_wire_find (body->bytes, PRINT_TEXT).bytes;

  trc_atrace_decode (trc_wire_get_text (text), trc_wire_get_length (text), event);
}

static const TrcSchemaMember *
find_other_schema (const TrcPerfettoSource *self, const TrcPerfettoBundle *bundle, guint32 number)
{
  const TrcDescribedEvent *described =
      trc_perfetto_find_described_event (self, bundle->stream, number);

  return described != NULL ? described->schema : trc_numbered_schema;
}

void
trc_perfetto_decode_ftrace (const TrcPerfettoSource *self,
                            TrcPerfettoDecoder *decoder,
                            TrcEvent *event)
{
  const TrcPerfettoBundle *bundle = trc_perfetto_find_bundle (self, decoder->position);
  TrcField *context = trc_event_add_scope (event, TRC_SCOPE_COMMON_CONTEXT);
  guint64 id = event->signature->event_class->id;
  TrcWireField field = { 0 };
  Event parsed;

  trc_perfetto_decoder_begin (decoder, context, 3);
  trc_perfetto_add_integer (context, "cpu", bundle->cpu);

  if (id != ATRACE_CLASS && event->signature->role_variant == TRC_FTRACE_COMPACT)
    {
      trc_perfetto_decode_compact (self, decoder, bundle, event);
      return;
    }

  trc_wire_next (
      &(TrcWire){ bundle->start + (decoder->position - bundle->position), bundle->events.end },
      &field);
  parsed = parse_event (field.bytes);
  trc_perfetto_add_integer (context, "common_pid", parsed.tid);
  if (parsed.has_flags)
    trc_perfetto_add_integer (context, "common_flags", parsed.flags);
  decoder->interned = bundle->interned;

  if (id == ATRACE_CLASS)
    decode_mark (&parsed.body, event);
  else if (parsed.body.number == TRC_FTRACE_GENERIC)
    decode_generic (decoder, trc_event_add_scope (event, TRC_SCOPE_PAYLOAD), parsed.body.bytes);
  else
    trc_perfetto_decode_message (decoder, trc_event_add_scope (event, TRC_SCOPE_PAYLOAD),
                                 id == OTHER_CLASS
                                     ? find_other_schema (self, bundle, parsed.body.number)
                                     : trc_ftrace_kinds[id].schema,
                                 parsed.body.bytes);

  if (is_rss (bundle, &parsed))
    trc_perfetto_add_space_owner (self, decoder, event->scopes[TRC_SCOPE_PAYLOAD], &parsed.body,
                                  parsed.tid);
}
