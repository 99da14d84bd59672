/* Decodes the fields of a track event. */

#include "formats/perfetto/trc-perfetto-callstack.h"
#include "formats/perfetto/trc-perfetto-extensions.h"
#include "formats/perfetto/trc-perfetto-track-event.h"

#define MAX_EXTRA_COUNTERS 16

/* The categories, the track and the extra counters. */
#define MAX_CONTEXT_MEMBERS (2 + 2 * MAX_EXTRA_COUNTERS)

static const TrcSchemaMember frame_states[] = {
  { 0, "STATE_NO_UPDATE_DESIRED" },
  { 1, "STATE_PRESENTED_ALL" },
  { 2, "STATE_PRESENTED_PARTIAL" },
  { 3, "STATE_DROPPED" },
  { 0 },
};

static const TrcSchemaMember drop_reasons[] = {
  { 0, "REASON_UNSPECIFIED" },
  { 1, "REASON_DISPLAY_COMPOSITOR" },
  { 2, "REASON_MAIN_THREAD" },
  { 3, "REASON_CLIENT_COMPOSITOR" },
  { 0 },
};

static const TrcSchemaMember scroll_states[] = {
  { 0, "SCROLL_NONE" },
  { 1, "SCROLL_MAIN_THREAD" },
  { 2, "SCROLL_COMPOSITOR_THREAD" },
  { 0 },
};

static const TrcSchemaMember frame_types[] = { { 0, "FORKED" }, { 1, "BACKFILL" }, { 0 } };

static const TrcSchemaMember frame_reporter[] = {
  { 1, "state", TRC_VALUE_LABEL, .members = frame_states },
  { 2, "reason", TRC_VALUE_LABEL, .members = drop_reasons },
  { 3, "frame_source", TRC_VALUE_UNSIGNED },
  { 4, "frame_sequence", TRC_VALUE_UNSIGNED },
  { 5, "affects_smoothness", TRC_VALUE_BOOLEAN },
  { 6, "scroll_state", TRC_VALUE_LABEL, .members = scroll_states },
  { 7, "has_main_animation", TRC_VALUE_BOOLEAN },
  { 8, "has_compositor_animation", TRC_VALUE_BOOLEAN },
  { 9, "has_smooth_input_main", TRC_VALUE_BOOLEAN },
  { 13, "frame_type", TRC_VALUE_LABEL, .members = frame_types },
  { 0 },
};

static const TrcSchemaMember task[] = { { 1, "posted_from", TRC_VALUE_SOURCE_LOCATION_IID },
                                        { 0 } };

static const TrcSchemaMember log_message[] = {
  { 1, "source", TRC_VALUE_SOURCE_LOCATION_IID },
  { 2, "message", TRC_VALUE_LOG_MESSAGE_IID },
  { 0 },
};

static const TrcSchemaMember mojo_event[] = {
  { 1, "watcher_notify_interface_tag", TRC_VALUE_TEXT },
  { 2, "ipc_hash", TRC_VALUE_UNSIGNED },
  { 3, "mojo_interface_tag", TRC_VALUE_TEXT },
  { 0 },
};

static const TrcSchemaMember typed_arguments[] = {
  { 5, "task", TRC_VALUE_MESSAGE, .members = task },
  { 21, "log", TRC_VALUE_MESSAGE, .members = log_message },
  { 32, "frame_reporter", TRC_VALUE_MESSAGE, .members = frame_reporter },
  { 33, "source", TRC_VALUE_MESSAGE, .members = trc_source_location_schema },
  { 34, "source", TRC_VALUE_SOURCE_LOCATION_IID },
  { 38, "chrome_mojo_event_info", TRC_VALUE_MESSAGE, .members = mojo_event },
  { 1075, "frame_reporter", TRC_VALUE_MESSAGE, .members = frame_reporter },
  { 0 },
};

static void
add_category (GString *text, TrcWire category)
{
  if (text->len >= TRC_MAX_NAME_LENGTH)
    return;

  category = trc_wire_clip (category, TRC_MAX_NAME_LENGTH);
  g_string_append (text, text->len > 0 ? "," : "");
  g_string_append_len (text, trc_wire_get_text (category), (gssize) trc_wire_get_length (category));
}

void
trc_perfetto_list_categories (TrcWire message,
                              const TrcInterned *interned,
                              guint64 position,
                              GString *text)
{
  guint64 iid;

  g_string_truncate (text, 0);

  for (TrcWireField field; trc_wire_next (&message, &field);)
    if (field.number == TRC_EVENT_CATEGORY)
      add_category (text, field.bytes);
    else if (field.number == TRC_EVENT_CATEGORY_IID)
      while (trc_wire_read_varint (&field.bytes, &iid))
        add_category (text, trc_interned_lookup (interned, TRC_INTERNED_CATEGORY, iid, position));
}

/* One that holds only the change says so in its name. */
static const char *
name_extra_counter (TrcPerfettoDecoder *decoder, TrcPerfettoCounter counter)
{
  static const char suffix[] = "_delta";
  const char *stem = trc_perfetto_decoder_copy (decoder, counter.name);
  char *name;

  if (!counter.is_incremental)
    return stem;

  name = trc_arena_alloc (decoder->arena, strlen (stem) + sizeof suffix);
  memcpy (stpcpy (name, stem), suffix, sizeof suffix);
  return name;
}

/* Such as the thread's CPU time. */
static void
add_extra_counters (const TrcPerfettoSource *self,
                    TrcPerfettoDecoder *decoder,
                    TrcField *context,
                    TrcWireValues values,
                    TrcWireValues uuids,
                    TrcWire defaults)
{
  guint64 value, uuid;

  if (trc_wire_find (uuids.message, uuids.number).number == 0)
    uuids.message = defaults;

  for (guint i = 0; i < MAX_EXTRA_COUNTERS && trc_wire_values_next (&values, &value) &&
                    trc_wire_values_next (&uuids, &uuid);
       i++)
    {
      TrcPerfettoCounter counter = trc_perfetto_tracks_lookup (self->tracks, uuid)->counter;
      TrcField *member = trc_perfetto_add_member (context, name_extra_counter (decoder, counter));

      if (values.is_fixed64)
        trc_field_set_real (member, trc_wire_to_double (value) * (double) counter.multiplier);
      else
        trc_perfetto_set_product (member, (gint64) value, counter.multiplier);
    }
}

static void
decode_context (const TrcPerfettoSource *self,
                TrcPerfettoDecoder *decoder,
                TrcField *context,
                TrcWire message,
                const TrcPerfettoState *state,
                guint64 uuid)
{
  g_autoptr (GString) categories = g_string_new (NULL);

  trc_perfetto_list_categories (message, decoder->interned, decoder->position, categories);
  trc_perfetto_decoder_begin (decoder, context,
                              MIN (2 + trc_wire_get_length (message), MAX_CONTEXT_MEMBERS));
  trc_field_set_string (trc_perfetto_add_member (context, "cat"), decoder->arena, categories->str,
                        categories->len);
  trc_perfetto_decode_value (decoder, trc_perfetto_add_member (context, "track_uuid"),
                             &(TrcSchemaMember){ .kind = TRC_VALUE_ADDRESS },
                             &(TrcWireField){ .value = uuid });

  add_extra_counters (self, decoder, context, (TrcWireValues){ message, TRC_EVENT_EXTRA_INTEGER },
                      (TrcWireValues){ message, TRC_EVENT_EXTRA_INTEGER_TRACK }, state->defaults);
  add_extra_counters (self, decoder, context,
                      (TrcWireValues){ message, TRC_EVENT_EXTRA_REAL, .is_fixed64 = TRUE },
                      (TrcWireValues){ message, TRC_EVENT_EXTRA_REAL_TRACK }, state->defaults);
}

/* The id keeps apart two tracks of one name. */
static void
decode_samples (const TrcPerfettoSource *self,
                TrcPerfettoDecoder *decoder,
                TrcField *samples,
                TrcWire message,
                guint64 uuid)
{
  TrcPerfettoCounter counter = trc_perfetto_tracks_lookup (self->tracks, uuid)->counter;
  const TrcPerfettoTotal *total =
      TRC_FIND_LATEST (self->totals, TrcPerfettoTotal, decoder->position);
  TrcField *sample = trc_field_set_elements (samples, decoder->arena, 1), *value;
  TrcWireField real = trc_wire_find (message, TRC_EVENT_REAL);
  TrcPerfettoTotal own = { .integer = (gint64) trc_wire_find (message, TRC_EVENT_INTEGER).value,
                           .real = trc_wire_to_double (real.value) };

  if (total == NULL || total->position != decoder->position)
    total = &own;

  trc_perfetto_decoder_begin (decoder, sample, 3);
  value = trc_perfetto_add_member (sample, "value");
  if (real.number == 0 && total->real == 0)
    trc_perfetto_set_product (value, total->integer, counter.multiplier);
  else
    trc_field_set_real (value,
                        (total->real + (double) total->integer) * (double) counter.multiplier);

  trc_field_set_unsigned (trc_perfetto_add_member (sample, "id"), uuid);
  if (!trc_wire_is_empty (counter.unit))
    trc_perfetto_decode_text (decoder, trc_perfetto_add_member (sample, "unit"), counter.unit);
}

void
trc_perfetto_decode_track_event (const TrcPerfettoSource *self,
                                 TrcPerfettoDecoder *decoder,
                                 TrcWire message,
                                 TrcEvent *event)
{
  const TrcPerfettoState *state = trc_perfetto_find_state (self, decoder->position);
  TrcField *payload = trc_event_add_scope (event, TRC_SCOPE_PAYLOAD);
  TrcWireField track = trc_wire_find (message, TRC_EVENT_TRACK);
  guint64 uuid = track.number != 0 ? track.value : state->track_uuid;
  guint capacity = MIN (trc_wire_count (message, 0) + 1, TRC_MAX_ARGUMENTS);
  gboolean is_counter = event->signature->event_class->id == TRC_TRACK_COUNTER;
  TrcWire rest = message;

  decoder->interned = state->interned;
  decode_context (self, decoder, trc_event_add_scope (event, TRC_SCOPE_COMMON_CONTEXT), message,
                  state, uuid);

  trc_perfetto_decoder_begin (decoder, payload, capacity);
  if (is_counter)
    decode_samples (self, decoder, trc_perfetto_add_member (payload, "samples"), message, uuid);
  else if (event->signature->role_variant & TRC_TRACK_HAS_STACK)
    trc_perfetto_decode_callstack (
        self, decoder, trc_perfetto_add_member (payload, TRC_PERFETTO_STACK_KEY), message);

  for (TrcWireField field; trc_wire_next (&rest, &field);)
    {
      const TrcSchemaMember *typed = trc_schema_find (typed_arguments, field.number);

      if (typed == NULL && field.number >= TRC_FIRST_EXTENSION && !is_counter)
        typed = trc_schema_find (self->extensions, field.number);

      if (field.number != TRC_EVENT_ANNOTATION && typed == NULL)
        continue;

      if (payload->length == capacity)
        {
          trc_perfetto_decoder_exceed (decoder, TRC_MANY_ARGUMENTS);
          return;
        }

      if (typed == NULL)
        trc_perfetto_decode_annotation (decoder, payload, field.bytes);
      else
        trc_perfetto_decode_member (decoder, payload, typed, &field, message);
    }
}
