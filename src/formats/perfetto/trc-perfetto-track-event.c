/* Sends track events. Their fields are left for trc-perfetto-arguments.c. */

#include "formats/perfetto/trc-perfetto-track-event.h"

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-callstack.h"

/* What the fields of an event say, before anything is looked up. */
typedef struct
{
  TrcWire name;
  TrcWire legacy;
  guint64 name_iid;
  guint64 uuid;
  TrcTrackClass class_id;
  gboolean has_name_iid;
  gboolean has_detail;
  gboolean has_flows;
  gboolean has_stack;
} Outline;

static const struct
{
  const char *name;
  TrcRole role;
} classes[] = {
  [TRC_TRACK_OTHER] = { "event" },
  [TRC_TRACK_BEGIN] = { "begin", { TRC_ROLE_BEGIN } },
  [TRC_TRACK_END] = { "end", { TRC_ROLE_END } },
  [TRC_TRACK_INSTANT] = { "instant", { TRC_ROLE_SPAN } },
  [TRC_TRACK_COUNTER] = { "counter", { TRC_ROLE_COUNTER, .value_path = "samples" } },
  [TRC_TRACK_STATE] = { "state", { TRC_ROLE_SPAN } },
  [TRC_TRACK_COMPLETE] = { "complete", { TRC_ROLE_SPAN } },
  [TRC_TRACK_COUNTERS] = { "counters", { TRC_ROLE_COUNTER, .value_path = "" } },
  [TRC_TRACK_FLOW] = { "flow" },
  [TRC_TRACK_METADATA] = { "metadata" },
};

void
trc_perfetto_add_track_event_classes (TrcStreamClass *stream_class)
{
  for (guint id = 0; id < G_N_ELEMENTS (classes); id++)
    trc_stream_class_add_dynamic_class (stream_class, classes[id].name)->is_generic = TRUE;
}

static gboolean
makes_marks (TrcTrackClass id)
{
  return classes[id].role.type != TRC_ROLE_NONE && classes[id].role.type != TRC_ROLE_COUNTER;
}

void
trc_perfetto_set_track_event_roles (const TrcPerfettoSource *self, TrcRoleTable *roles)
{
  for (guint id = 0; id < G_N_ELEMENTS (classes); id++)
    for (guint variant = 0; variant < TRC_TRACK_N_VARIANTS; variant++)
      {
        TrcRole role = classes[id].role;

        if (makes_marks (id))
          {
            role.type = variant & TRC_TRACK_IS_UNFINISHED ? TRC_ROLE_UNFINISHED : role.type;
            role.is_async = (variant & TRC_TRACK_IS_ASYNC) != 0;
            role.message_is_label = (variant & TRC_TRACK_HAS_DETAIL) != 0;
            role.message_path = role.message_is_label ? "detail" : NULL;
            role.stack_path = variant & TRC_TRACK_HAS_STACK ? TRC_PERFETTO_STACK_KEY : NULL;
          }

        trc_role_table_set (roles, trc_perfetto_get_class (self, TRC_PERFETTO_TRACK_EVENTS, id),
                            variant, &role);
      }
}

void
trc_track_event_look_up_name (TrcTrackEvent *self, TrcPerfettoScanner *scanner, guint64 iid)
{
  self->name = trc_interned_lookup (self->entry->state->interned, TRC_INTERNED_EVENT_NAME, iid,
                                    self->entry->position);

  if (G_UNLIKELY (self->name.at == NULL))
    trc_perfetto_scanner_report (scanner, _ ("An event refers to a name that was never defined"),
                                 self->entry->position, 0);
}

static const TrcPerfettoTrack *
get_track (TrcPerfettoScanner *scanner, guint64 uuid)
{
  /* A uuid of 0 also stands for every track that was never described. */
  if (uuid == 0 || scanner->track == NULL || scanner->track->uuid != uuid)
    scanner->track = trc_perfetto_tracks_lookup (scanner->source->tracks, uuid);

  return scanner->track;
}

void
trc_track_event_place (TrcTrackEvent *self, TrcPerfettoScanner *scanner)
{
  const TrcPerfettoTrack *track = get_track (scanner, self->uuid);
  const TrcTask *thread = self->uuid == 0 ? self->entry->state->thread : NULL;

  self->pid = thread != NULL ? thread->pid : track->pid;
  self->tid = thread != NULL ? thread->tid : track->tid;

  if (self->tid == TRC_ID_NONE)
    {
      self->variant |= TRC_TRACK_IS_ASYNC;
      self->row = track->path;
      self->track_key = self->uuid;
    }
}

static void
place_counter (TrcTrackEvent *self, TrcPerfettoScanner *scanner)
{
  const TrcPerfettoTrack *track = get_track (scanner, self->uuid);
  TrcPerfettoCounter counter = track->counter;

  self->pid = track->pid;
  self->tid = TRC_ID_NONE;
  self->row = track->group;
  if (!trc_wire_is_empty (track->name) || trc_wire_is_empty (self->name))
    self->name = counter.name;

  if (track->thread != NULL)
    {
      g_string_assign (scanner->text, track->thread);
      g_string_append_len (scanner->text, trc_wire_get_text (self->name),
                           (gssize) MIN (trc_wire_get_length (self->name), TRC_MAX_NAME_LENGTH));
      self->name = trc_wire_from_text (scanner->text->str);
    }

  if (counter.is_incremental)
    g_array_append_vals (
        scanner->parent.deferred,
        &(TrcPerfettoTotal){
            self->entry->position, trc_key_add (self->uuid, self->entry->state->generation),
            (gint64) trc_wire_find (self->message, TRC_EVENT_INTEGER).value,
            trc_wire_to_double (trc_wire_find (self->message, TRC_EVENT_REAL).value) },
        1);
}

static gboolean
is_detail (TrcWire annotation, const TrcPerfettoEntry *entry)
{
  return trc_wire_is_text (
      trc_perfetto_get_annotation_name (annotation, entry->state->interned, entry->position),
      "detail");
}

static inline gboolean
is_flow (guint32 number)
{
  return number == TRC_EVENT_FLOW || number == TRC_EVENT_FLOW_END || number == TRC_EVENT_OLD_FLOW ||
         number == TRC_EVENT_OLD_FLOW_END;
}

static inline Outline
parse (TrcPerfettoScanner *scanner, const TrcPerfettoEntry *entry, TrcWire rest)
{
  Outline self = { .uuid = entry->state->track_uuid };

  for (TrcWireField field; trc_wire_next (&rest, &field);)
    if (field.number == TRC_EVENT_TYPE)
      self.class_id = field.value <= TRC_TRACK_STATE ? field.value : TRC_TRACK_OTHER;
    else if (field.number == TRC_EVENT_EXTRA_INTEGER || field.number == TRC_EVENT_CATEGORY_IID)
      continue;
    else if (field.number == TRC_EVENT_NAME_IID)
      {
        self.name_iid = field.value;
        self.has_name_iid = TRUE;
      }
    else if (field.number == TRC_EVENT_ANNOTATION)
      self.has_detail |= is_detail (field.bytes, entry);
    else if (field.number == TRC_EVENT_TRACK)
      self.uuid = field.value;
    else if (field.number == TRC_EVENT_NAME)
      {
        self.name = field.bytes;
        self.has_name_iid = FALSE;
      }
    else if (field.number == TRC_EVENT_LEGACY)
      self.legacy = field.bytes;
    else if (field.number == TRC_EVENT_CALLSTACK || field.number == TRC_EVENT_CALLSTACK_IID)
      self.has_stack = TRUE;
    else
      self.has_flows |= is_flow (field.number);

  if (G_UNLIKELY (!trc_wire_is_empty (rest)))
    trc_perfetto_scanner_report (scanner, _ ("The end of an event is damaged"), entry->position,
                                 trc_wire_get_length (rest));

  return self;
}

void
trc_track_event_send_flows (TrcWire message, TrcBatch *batch)
{
  for (TrcWireField field; trc_wire_next (&message, &field);)
    {
      gboolean is_new = field.number == TRC_EVENT_FLOW || field.number == TRC_EVENT_FLOW_END;
      guint64 id;

      if (!is_flow (field.number))
        continue;

      while (is_new && field.type != TRC_WIRE_VARINT
                 ? trc_wire_read_fixed (&field.bytes, sizeof id, &id)
                 : trc_wire_read_varint (&field.bytes, &id))
        {
          trc_batch_add_link (batch, TRC_LINK_ARRIVES, id);
          if (field.number == TRC_EVENT_FLOW || field.number == TRC_EVENT_OLD_FLOW)
            trc_batch_add_link (batch, TRC_LINK_LEAVES, id);
        }
    }
}

static const TrcSignature *
make_signature (const TrcTrackEvent *self, TrcPerfettoScanner *scanner)
{
  TrcWire name = trc_perfetto_scanner_clip_name (scanner, self->name, self->entry->position),
          row = self->row;

  if (trc_wire_is_empty (name) && self->class_id != TRC_TRACK_END && makes_marks (self->class_id))
    name = trc_wire_is_empty (row) ? trc_wire_from_text ("Unnamed") : row;
  if (trc_wire_is_empty (row) && (self->variant & TRC_TRACK_IS_ASYNC))
    row = name;

  return trc_catalog_intern_signature (
      scanner->parent.intake->catalog,
      &(TrcSignatureKey){
          trc_perfetto_get_class (scanner->source, TRC_PERFETTO_TRACK_EVENTS, self->class_id),
          scanner->source->streams[TRC_PERFETTO_TRACK_EVENTS], self->variant, TRC_CPU_NONE,
          self->pid, self->tid, trc_wire_get_text (row), trc_wire_get_length (row),
          trc_wire_get_text (name), trc_wire_get_length (name) });
}

/* Returns the signature if it holds for all events with the same outline and state, or else NULL.
 */
static const TrcSignature *
interpret_and_send (TrcPerfettoScanner *scanner,
                    TrcTrackEvent *self,
                    gboolean has_name_iid,
                    guint64 name_iid)
{
  gboolean is_state = self->class_id == TRC_TRACK_STATE, is_name_sound;
  const TrcSignature *signature;

  if (has_name_iid)
    trc_track_event_look_up_name (self, scanner, name_iid);
  is_name_sound = self->name.at != NULL ? trc_wire_get_length (self->name) <= TRC_MAX_NAME_LENGTH
                                        : !has_name_iid;

  /* An end closes the innermost span, whatever it is called. */
  if (self->class_id == TRC_TRACK_END)
    self->name = TRC_WIRE_ABSENT;

  if (self->class_id == TRC_TRACK_COUNTER)
    place_counter (self, scanner);
  else if (self->class_id == TRC_TRACK_OTHER && self->legacy.at != NULL)
    trc_track_event_interpret_legacy (self, scanner);
  else
    trc_track_event_place (self, scanner);

  if (is_state && self->name.at == NULL && !has_name_iid)
    self->class_id = TRC_TRACK_OTHER;

  signature = make_signature (self, scanner);
  if (is_state || self->profile_key != 0)
    trc_perfetto_scanner_postpone (
        scanner,
        &(TrcPerfettoLater){ *self->entry, is_state ? TRC_LATER_STATE : TRC_LATER_V8, self->message,
                             signature, self->time_ns, is_state ? self->uuid : self->profile_key });
  if (!is_state)
    trc_track_event_send (scanner, signature, self->time_ns, self->duration_ns,
                          self->entry->position, self->track_key);

  /* A name that is missing or too long is reported for each of its events. */
  return is_name_sound ? signature : NULL;
}

/* The signature of most events follows from their sequence's state, their track and their name's
 * iid. Returns NULL for the others. */
static inline const TrcSignature **
recall_signature (TrcPerfettoScanner *scanner,
                  const TrcPerfettoEntry *entry,
                  const Outline *outline)
{
  if (outline->name.at != NULL || outline->legacy.at != NULL || outline->has_stack ||
      outline->class_id >= TRC_TRACK_COUNTER)
    return NULL;

  return trc_scanner_recall (&scanner->parent, entry->state,
                             outline->class_id << 2 | outline->has_detail << 1 |
                                 outline->has_name_iid,
                             outline->name_iid, outline->uuid);
}

void
trc_perfetto_send_track_event (TrcPerfettoScanner *scanner,
                               const TrcPerfettoEntry *entry,
                               TrcWire message)
{
  gint64 time_ns =
      trc_perfetto_scanner_get_time (scanner, entry->clock, entry->reading, entry->position);
  Outline outline = parse (scanner, entry, message);
  const TrcSignature **memo = recall_signature (scanner, entry, &outline);

  if (G_LIKELY (memo != NULL && *memo != NULL))
    {
      trc_track_event_send (scanner, *memo, time_ns, 0, entry->position, outline.uuid);
      if (outline.has_flows)
        trc_track_event_send_flows (message, &scanner->parent.batch);
    }
  else
    {
      TrcTrackEvent self = {
        entry,
        message,
        outline.legacy,
        outline.name,
        outline.uuid,
        outline.class_id,
        (outline.has_detail ? TRC_TRACK_HAS_DETAIL : 0) |
            (outline.has_stack ? TRC_TRACK_HAS_STACK : 0),
        .time_ns = time_ns,
      };
      const TrcSignature *signature =
          interpret_and_send (scanner, &self, outline.has_name_iid, outline.name_iid);

      if (memo != NULL)
        *memo = signature;
      if (outline.class_id == TRC_TRACK_STATE)
        return;

      if (outline.has_flows)
        trc_track_event_send_flows (message, &scanner->parent.batch);
      if (self.legacy.at != NULL)
        trc_track_event_send_legacy_flows (&self, scanner);
    }
}
