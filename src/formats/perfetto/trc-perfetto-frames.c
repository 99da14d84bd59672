/* Android's FrameTimeline: when each frame was expected to run, and when it did. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-private.h"

#define FRAME_COOKIE 1
#define DISPLAY_PID 3
#define SURFACE_PID 4

static const TrcSchemaMember display_frame[] = {
  { 2, "token", TRC_VALUE_SIGNED },        { 4, "present_type", TRC_VALUE_PRESENT_TYPE },
  { 5, "on_time", TRC_VALUE_BOOLEAN },     { 6, "gpu_composition", TRC_VALUE_BOOLEAN },
  { 7, "jank_type", TRC_VALUE_JANK_TYPE }, { 0 },
};

static const TrcSchemaMember surface_frame[] = {
  { 2, "token", TRC_VALUE_SIGNED },        { 3, "display_token", TRC_VALUE_SIGNED },
  { 5, "layer_name", TRC_VALUE_TEXT },     { 6, "present_type", TRC_VALUE_PRESENT_TYPE },
  { 7, "on_time", TRC_VALUE_BOOLEAN },     { 8, "gpu_composition", TRC_VALUE_BOOLEAN },
  { 9, "jank_type", TRC_VALUE_JANK_TYPE }, { 0 },
};

/* In the order of their fields in FrameTimelineEvent, from 1. The names are data that scripts read,
 * and so are not translated. */
static const struct
{
  const char *class_name;
  const char *name;
  const char *row;
  guint32 pid_number;
  const TrcSchemaMember *schema;
} kinds[] = {
  { "expected_display_frame", "Expected display frame", "Expected frames", DISPLAY_PID,
    display_frame },
  { "actual_display_frame", "Display frame", "Actual frames", DISPLAY_PID, display_frame },
  { "expected_surface_frame", "Expected surface frame", "Expected frames", SURFACE_PID,
    surface_frame },
  { "actual_surface_frame", "Surface frame", "Actual frames", SURFACE_PID, surface_frame },
  { "frame_end", "", "" },
};

void
trc_perfetto_add_frame_classes (TrcStreamClass *stream_class, TrcFieldClass **field_classes)
{
  static const char *const present_types[] = { "Unspecified", "On time", "Late",
                                               "Early",       "Dropped", "Unknown" };
  static const char *const jank_bits[] = {
    "None",
    "Compositor scheduling",
    "Prediction error",
    "Display HAL",
    "Compositor CPU deadline missed",
    "Compositor GPU deadline missed",
    "App deadline missed",
    "Buffer stuffing",
    "Unknown",
    "Compositor stuffing",
    "Dropped",
    "Not animating",
    "App resynced jitter",
    "Display not on",
    "Display mode changing",
    "Display power mode changing",
  };

  for (guint id = 0; id < G_N_ELEMENTS (kinds); id++)
    trc_stream_class_add_dynamic_class (stream_class, kinds[id].class_name);

  field_classes[TRC_VALUE_PRESENT_TYPE] = trc_field_class_new (TRC_FIELD_UNSIGNED);
  for (guint i = 0; i < G_N_ELEMENTS (present_types); i++)
    trc_field_class_add_mapping (field_classes[TRC_VALUE_PRESENT_TYPE], present_types[i], i, i);

  field_classes[TRC_VALUE_JANK_TYPE] = trc_field_class_new (TRC_FIELD_BIT_ARRAY);
  field_classes[TRC_VALUE_JANK_TYPE]->n_bits = 32;
  for (guint i = 0; i < G_N_ELEMENTS (jank_bits); i++)
    trc_field_class_add_mapping (field_classes[TRC_VALUE_JANK_TYPE], jank_bits[i], i, i);
}

void
trc_perfetto_set_frame_roles (const TrcPerfettoSource *self, TrcRoleTable *roles)
{
  for (guint id = 0; id < G_N_ELEMENTS (kinds); id++)
    trc_role_table_set (roles, trc_perfetto_get_class (self, TRC_PERFETTO_FRAMES, id), 0,
                        &(TrcRole){ kinds[id].schema != NULL ? TRC_ROLE_BEGIN : TRC_ROLE_END,
                                    TRC_MARK_DISPLAY, .message_path = "layer_name",
                                    .is_async = TRUE });
}

void
trc_perfetto_send_frame (TrcPerfettoScanner *scanner,
                         const TrcPerfettoEntry *entry,
                         TrcWire message)
{
  TrcWireField frame, pid;
  TrcSignatureKey key;
  guint id;

  if (!trc_wire_next (&message, &frame) || frame.number > G_N_ELEMENTS (kinds))
    {
      trc_perfetto_scanner_report (scanner, _ ("A frame event of an unknown kind was left out"),
                                   entry->position, 0);
      return;
    }

  id = frame.number - 1;
  pid = trc_wire_find (frame.bytes, kinds[id].pid_number);
  key = trc_signature_key_new (trc_perfetto_get_class (scanner->source, TRC_PERFETTO_FRAMES, id),
                               scanner->source->streams[TRC_PERFETTO_FRAMES]);
  key.pid = pid.number != 0 ? (gint32) pid.value : TRC_ID_NONE;
  trc_signature_key_set_track (&key, kinds[id].row);
  trc_signature_key_set_name (&key, kinds[id].name);

  trc_batch_add_event (
      &scanner->parent.batch, trc_catalog_intern_signature (scanner->parent.intake->catalog, &key),
      trc_perfetto_scanner_get_time (scanner, entry->clock, entry->reading, entry->position), 0,
      entry->position);
  trc_batch_add_link (
      &scanner->parent.batch, TRC_LINK_TRACK,
      trc_key_add (TRC_PERFETTO_FRAMES, trc_wire_find (frame.bytes, FRAME_COOKIE).value));
}

void
trc_perfetto_decode_frame (TrcPerfettoDecoder *decoder, TrcWire message, TrcEvent *event)
{
  guint id = (guint) event->signature->event_class->id;

  trc_perfetto_decode_message (decoder, trc_event_add_scope (event, TRC_SCOPE_PAYLOAD),
                               kinds[id].schema, trc_wire_find (message, id + 1).bytes);
}
