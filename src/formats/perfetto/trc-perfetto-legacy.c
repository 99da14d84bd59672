/* Legacy events: those of Chrome's JSON, with their phase letters, inside a track event. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-track-event.h"

enum
{
  LEGACY_NAME_IID = 1,
  LEGACY_PHASE = 2,
  LEGACY_DURATION_US = 3,
  LEGACY_ID = 6,
  LEGACY_ID_SCOPE = 7,
  LEGACY_BIND_ID = 8,
  LEGACY_LOCAL_ID = 10,
  LEGACY_GLOBAL_ID = 11,
  LEGACY_BINDS_TO_ENCLOSING = 12,
  LEGACY_FLOW_DIRECTION = 13,
  LEGACY_INSTANT_REACH = 14,
  LEGACY_PID = 18,
  LEGACY_TID = 19,

  FLOW_IN = 1,
  FLOW_OUT = 2,

  REACH_GLOBAL = 1,
  REACH_PROCESS = 2,
};

static guint64
get_value (const TrcTrackEvent *self, guint32 number)
{
  return trc_wire_find (self->legacy, number).value;
}

static TrcTrackClass
get_class (guint64 phase)
{
  static const char *const letters[] = {
    [TRC_TRACK_BEGIN] = "BbS",  [TRC_TRACK_END] = "EeF",    [TRC_TRACK_INSTANT] = "iIRn",
    [TRC_TRACK_COMPLETE] = "X", [TRC_TRACK_COUNTERS] = "C", [TRC_TRACK_FLOW] = "stf",
    [TRC_TRACK_METADATA] = "M",
  };

  for (guint id = 0; id < G_N_ELEMENTS (letters) && phase > 0 && phase <= 'z'; id++)
    if (letters[id] != NULL && strchr (letters[id], (int) phase) != NULL)
      return id;

  return TRC_TRACK_OTHER;
}

/* Its number is 0 if the event has none. */
static TrcWireField
find_id (const TrcTrackEvent *self)
{
  TrcWire rest = self->legacy;

  for (TrcWireField field; trc_wire_next (&rest, &field);)
    if (field.number == LEGACY_ID || field.number == LEGACY_LOCAL_ID ||
        field.number == LEGACY_GLOBAL_ID)
      return field;

  return (TrcWireField){ 0 };
}

static guint64
add_text (guint64 key, TrcWire text)
{
  return trc_key_add_text (key, trc_wire_get_text (text), trc_wire_get_length (text));
}

static guint64
hash_id (const TrcTrackEvent *self, TrcPerfettoScanner *scanner)
{
  TrcWireField id = find_id (self);
  guint64 key = trc_key_add (id.value, id.number == LEGACY_LOCAL_ID ? self->pid : TRC_ID_NONE);

  trc_perfetto_list_categories (self->message, self->entry->state->interned, self->entry->position,
                                scanner->text);
  return add_text (trc_key_add_text (key, scanner->text->str, scanner->text->len),
                   trc_wire_find (self->legacy, LEGACY_ID_SCOPE).bytes);
}

static void
move_off_thread (TrcTrackEvent *self, gint64 pid, guint64 key)
{
  self->variant |= TRC_TRACK_IS_ASYNC;
  self->pid = pid;
  self->tid = TRC_ID_NONE;
  self->row = TRC_WIRE_ABSENT;
  self->track_key = key;
}

/* Chromium sets the track to 0 here, and means the writer's own thread unless it names another. */
static void
place (TrcTrackEvent *self, TrcPerfettoScanner *scanner)
{
  TrcWireField pid = trc_wire_find (self->legacy, LEGACY_PID);
  TrcWireField tid = trc_wire_find (self->legacy, LEGACY_TID);

  self->uuid = self->uuid != 0 ? self->uuid : self->entry->state->track_uuid;
  trc_track_event_place (self, scanner);

  if (pid.number != 0)
    move_off_thread (self, (gint32) pid.value, trc_key_add (LEGACY_PID, pid.value));

  if (tid.number != 0 && (gint32) tid.value != -1)
    {
      self->variant &= ~TRC_TRACK_IS_ASYNC;
      self->tid = (gint32) tid.value;
      self->row = TRC_WIRE_ABSENT;
    }
}

static void
set_duration (TrcTrackEvent *self, TrcPerfettoScanner *scanner)
{
  TrcWireField duration = trc_wire_find (self->legacy, LEGACY_DURATION_US);

  if (duration.number == 0 || (gint64) duration.value < 0 || self->time_ns == TRC_TIME_NONE)
    self->variant |= TRC_TRACK_IS_UNFINISHED;
  else if ((gint64) duration.value <= (TRC_TIME_LIMIT - self->time_ns) / TRC_NS_PER_US)
    self->duration_ns = (gint64) duration.value * TRC_NS_PER_US;
  else
    trc_perfetto_scanner_report (
        scanner, _ ("A mark has an impossible duration, and is shown as an instant"),
        self->entry->position, 0);
}

static void
take_metadata (TrcTrackEvent *self, TrcPerfettoScanner *scanner)
{
  TrcWire annotation = trc_wire_find (self->message, TRC_EVENT_ANNOTATION).bytes;
  gboolean is_of_thread = trc_wire_is_text (self->name, "thread_name");
  TrcWire name = trc_wire_find (annotation, TRC_ANNOTATION_STRING).bytes;

  /* Its time is often 0, which is not when the trace began. */
  self->time_ns = TRC_TIME_NONE;

  if (!trc_wire_is_empty (name) &&
      (is_of_thread ? self->tid != TRC_ID_NONE : trc_wire_is_text (self->name, "process_name")))
    trc_task_notes_ensure (scanner->parent.notes, self->pid, is_of_thread ? self->tid : TRC_ID_NONE)
        ->name = trc_wire_to_chars (name);
}

/* Counters of one name are told apart by their ids. */
static void
name_counter (TrcTrackEvent *self, GString *text)
{
  TrcWireField id = find_id (self);

  self->tid = TRC_ID_NONE;
  self->variant = 0;
  if (id.number == 0)
    return;

  g_string_printf (text, "[0x%" G_GINT64_MODIFIER "x]", id.value);
  g_string_prepend_len (text, trc_wire_get_text (self->name),
                        (gssize) trc_wire_get_length (self->name));
  self->name = trc_wire_from_text (text->str);
}

void
trc_track_event_interpret_legacy (TrcTrackEvent *self, TrcPerfettoScanner *scanner)
{
  guint64 phase = get_value (self, LEGACY_PHASE), name_iid = get_value (self, LEGACY_NAME_IID);
  guint64 reach = get_value (self, LEGACY_INSTANT_REACH);

  if (self->name.at == NULL && name_iid != 0)
    trc_track_event_look_up_name (self, scanner, name_iid);

  self->name = trc_perfetto_scanner_clip_name (scanner, self->name, self->entry->position);
  self->class_id = get_class (phase);
  place (self, scanner);

  if (trc_wire_is_text (self->name, "ProfileChunk") ||
      (phase == 'P' && trc_wire_is_text (self->name, "Profile")))
    self->profile_key =
        trc_key_add (trc_key_add (1, (guint64) self->pid), find_id (self).value) | 1;

  if (self->class_id == TRC_TRACK_COMPLETE)
    set_duration (self, scanner);
  else if (self->class_id == TRC_TRACK_METADATA)
    take_metadata (self, scanner);
  else if (self->class_id == TRC_TRACK_COUNTERS)
    name_counter (self, scanner->text);
  else if (self->class_id != TRC_TRACK_OTHER && strchr ("benSF", (int) phase) != NULL &&
           find_id (self).number != 0)
    move_off_thread (self, self->pid, hash_id (self, scanner));
  else if (self->class_id == TRC_TRACK_INSTANT && (reach == REACH_GLOBAL || reach == REACH_PROCESS))
    move_off_thread (self, reach == REACH_PROCESS ? self->pid : TRC_ID_NONE,
                     trc_key_add (LEGACY_INSTANT_REACH, 0));
}

void
trc_track_event_send_legacy_flows (const TrcTrackEvent *self, TrcPerfettoScanner *scanner)
{
  guint64 direction = get_value (self, LEGACY_FLOW_DIRECTION);
  guint64 key = trc_key_add (LEGACY_BIND_ID, get_value (self, LEGACY_BIND_ID));
  TrcLinkType arrival = TRC_LINK_ARRIVES;

  if (self->class_id == TRC_TRACK_FLOW)
    {
      guint64 phase = get_value (self, LEGACY_PHASE);

      direction = (phase != 's' ? FLOW_IN : 0) | (phase != 'f' ? FLOW_OUT : 0);
      key = add_text (hash_id (self, scanner), self->name);
      if (phase == 'f' && get_value (self, LEGACY_BINDS_TO_ENCLOSING) == 0)
        arrival = TRC_LINK_ARRIVES_AT_NEXT;
    }

  if (direction & FLOW_IN)
    trc_batch_add_link (&scanner->parent.batch, arrival, key);
  if (direction & FLOW_OUT)
    trc_batch_add_link (&scanner->parent.batch, TRC_LINK_LEAVES, key);
}
