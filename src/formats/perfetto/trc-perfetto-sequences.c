/* Each writer's packets are a sequence, in which a packet may rest on the ones before it. This
 * follows that state through the survey. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-callstack.h"
#include "formats/perfetto/trc-perfetto-probes.h"
#include "formats/perfetto/trc-perfetto-survey-private.h"
#include "formats/perfetto/trc-perfetto-track-event.h"

/* They are searched for each event that is decoded, and hold only a few tracks. */
#define MAX_DEFAULTS_SIZE 1024

enum
{
  DEFAULTS_TRACK_EVENT = 11,
  DEFAULTS_PERF_SAMPLE = 12,
  DEFAULTS_CLOCK = 58,
  PERF_DEFAULTS_TIMEBASE = 1,

  EXTENSION_FILES = 1,
  EXTENSION_GZIPPED_FILES = 2,

  THREAD_REFERENCE_TIME = 6,
};

typedef struct
{
  guint32 id;
  TrcPerfettoClock *clock;
} RecentClock;

struct _TrcPerfettoSequence
{
  guint64 id;
  const TrcPerfettoState *state;
  gboolean is_intact;
  guint32 default_clock_id;
  guint64 legacy_time_us;
  guint n_damages; /* In the file, when its incremental clock was last set. */

  /* Of its latest timestamps, without and with a clock of their own. */
  RecentClock recent_clocks[2];
};

static TrcPerfettoState *
set_state (TrcPerfettoSurvey *self, TrcPerfettoState state)
{
  TrcPerfettoState *copy = trc_arena_alloc (&self->source->arena, sizeof state);

  *copy = state;
  self->sequence->state = copy;
  return copy;
}

static TrcPerfettoState *
change_state (TrcPerfettoSurvey *self)
{
  return set_state (self, *self->sequence->state);
}

static void
clear_state (TrcPerfettoSurvey *self)
{
  set_state (self, (TrcPerfettoState){ .generation = self->n_generations++,
                                       .sequence = (guint32) self->sequence->id });
  self->sequence->default_clock_id = TRC_CLOCK_BOOTTIME;
}

static void
intern (TrcPerfettoSurvey *self, TrcWire data, gboolean is_heap_profile, guint64 position)
{
  TrcInternedNews news;

  if (self->sequence->state->interned == NULL)
    {
      TrcInterned *interned = trc_interned_new ();

      g_ptr_array_add (self->source->interned, interned);
      change_state (self)->interned = interned;
    }

  news = trc_interned_add (self->sequence->state->interned, &self->source->arena, data,
                           is_heap_profile, position);
  if (news.redefines)
    change_state (self);
  if (news.is_cut_short)
    trc_problems_add_notice (self->intake->problems, self->source->parent.trace->name,
                             TRC_LONG_INTERNED, trc_perfetto_get_offset (self->source, position));
}

static void
set_defaults (TrcPerfettoSurvey *self, TrcWire defaults)
{
  TrcPerfettoState *state = change_state (self);
  guint32 clock_id = (guint32) trc_wire_find (defaults, DEFAULTS_CLOCK).value;

  state->defaults = trc_wire_find (defaults, DEFAULTS_TRACK_EVENT).bytes;
  state->track_uuid = trc_wire_find (state->defaults, TRC_EVENT_TRACK).value;
  state->defaults = trc_wire_clip (state->defaults, MAX_DEFAULTS_SIZE);
  state->timebase = trc_wire_clip (
      trc_wire_find (trc_wire_find (defaults, DEFAULTS_PERF_SAMPLE).bytes, PERF_DEFAULTS_TIMEBASE)
          .bytes,
      MAX_DEFAULTS_SIZE);
  self->sequence->default_clock_id = clock_id != 0 ? clock_id : TRC_CLOCK_BOOTTIME;
}

static void
add_extensions (TrcPerfettoSurvey *self, TrcWire descriptor)
{
  TrcWire files = trc_wire_find (descriptor, EXTENSION_FILES).bytes;
  TrcWire gzipped = trc_wire_find (descriptor, EXTENSION_GZIPPED_FILES).bytes;

  if (!trc_wire_is_empty (gzipped))
    {
      TrcInflation inflation = { TRC_GZIP, gzipped.at, trc_wire_get_length (gzipped) };
      GBytes *bytes = trc_inflate_to_memory (
          &inflation, TRC_MAX_DESCRIPTIONS_SIZE - self->inflated_extensions_size,
          self->intake->cancellable);
      gsize size;

      g_ptr_array_add (self->source->inflated, bytes);
      files.at = g_bytes_get_data (bytes, &size);
      files.end = size > 0 ? files.at + size : files.at;
      self->inflated_extensions_size += size;
      if (inflation.outcome != TRC_INFLATED_WHOLE)
        trc_problems_add (
            self->intake->problems, self->source->parent.trace->name, TRC_LARGE_DESCRIPTIONS,
            trc_perfetto_get_offset (self->source, trc_perfetto_survey_locate (self, gzipped.at)),
            0);
    }

  g_array_append_val (self->extensions, files);
}

/* Returns whether the packet has a snapshot, whose own timestamp is no step of a clock. */
static gboolean
take_definitions (TrcPerfettoSurvey *self, const TrcPerfettoPacket *packet)
{
  TrcPerfettoTracks *tracks = self->source->tracks;
  TrcWire rest = packet->fields;
  gboolean has_snapshot = FALSE;

  for (TrcWireField field; trc_wire_next (&rest, &field);)
    switch (field.number)
      {
      case TRC_PACKET_INTERNED_DATA:
        intern (self, field.bytes, FALSE, trc_perfetto_survey_locate (self, packet->fields.at));
        break;
      case TRC_PACKET_DEFAULTS:
        set_defaults (self, field.bytes);
        break;
      case TRC_PACKET_CLOCK_SNAPSHOT:
        trc_perfetto_clocks_add_snapshot (self->clocks, packet->sequence, field.bytes);
        memset (self->sequence->recent_clocks, 0, sizeof self->sequence->recent_clocks);
        self->sequence->n_damages = self->n_damages;
        has_snapshot = TRUE;
        break;
      case TRC_PACKET_TRACK:
        trc_perfetto_tracks_add_track (tracks, field.bytes);
        break;
      case TRC_PACKET_EXTENSIONS:
        add_extensions (self, field.bytes);
        break;
      case TRC_PACKET_PROCESS_TREE:
        if (trc_perfetto_packet_get_machine (packet) == 0)
          trc_perfetto_tracks_add_process_tree (tracks, field.bytes);
        break;
      case TRC_PACKET_SYSTEM:
        if (trc_perfetto_packet_get_machine (packet) == 0)
          trc_perfetto_survey_add_system (self, field.bytes);
        break;
      case TRC_PACKET_PROCESS:
        trc_perfetto_tracks_add_process (tracks, field.bytes);
        break;
      case TRC_PACKET_THREAD:
        change_state (self)->thread = trc_perfetto_tracks_add_thread (tracks, field.bytes);
        self->sequence->legacy_time_us = trc_wire_find (field.bytes, THREAD_REFERENCE_TIME).value;
        break;
      default:
        break;
      }

  return has_snapshot;
}

static guint64
get_offset (const TrcPerfettoSurvey *self, const guint8 *at)
{
  return trc_perfetto_get_offset (self->source, trc_perfetto_survey_locate (self, at));
}

static TrcPerfettoClock *
get_clock (TrcPerfettoSurvey *self, const TrcPerfettoPacket *packet)
{
  TrcPerfettoSequence *sequence = self->sequence;
  guint32 id = packet->clock != 0 ? packet->clock : sequence->default_clock_id;
  RecentClock *recent = &sequence->recent_clocks[packet->clock != 0];

  if (G_UNLIKELY (recent->clock == NULL || recent->id != id))
    *recent = (RecentClock){ id, trc_perfetto_clocks_get (self->clocks, packet->sequence, id) };

  /* Nothing tells whose packets the damage took, and giving up on all would cost far more. */
  if (G_UNLIKELY (sequence->n_damages != self->n_damages) &&
      trc_perfetto_clock_is_incremental (recent->clock))
    {
      sequence->n_damages = self->n_damages;
      trc_problems_add (self->intake->problems, self->source->parent.trace->name,
                        _ ("Times that count on from a damaged packet may be too early"),
                        get_offset (self, packet->fields.at), 0);
    }

  return recent->clock;
}

/* Old writers put the time into the event. Returns NULL if it is not there. */
static TrcPerfettoClock *
read_legacy_time (TrcPerfettoSurvey *self, TrcWire event, guint64 *reading)
{
  for (TrcWireField field; trc_wire_next (&event, &field);)
    if (field.number == TRC_EVENT_DELTA_US || field.number == TRC_EVENT_ABSOLUTE_US)
      {
        if (field.number == TRC_EVENT_DELTA_US)
          field.value = self->sequence->legacy_time_us += field.value;
        if (!g_uint64_checked_mul (reading, field.value, TRC_NS_PER_US))
          return NULL;

        return trc_perfetto_clocks_get (self->clocks, 0, TRC_CLOCK_MONOTONIC);
      }

  return NULL;
}

static TrcWire
get_event (const TrcPerfettoPacket *packet)
{
  return trc_wire_find ((TrcWire){ packet->event, packet->fields.end }, packet->event_number).bytes;
}

static inline void
continue_run (TrcPerfettoSurvey *self, guint64 position)
{
  GArray *runs = self->source->runs;

  if (runs->len == 0 ||
      g_array_index (runs, TrcPerfettoRun, runs->len - 1).state != self->sequence->state)
    g_array_append_vals (runs, &(TrcPerfettoRun){ position, self->sequence->state }, 1);
}

static void
list_event (TrcPerfettoSurvey *self,
            const TrcPerfettoPacket *packet,
            TrcPerfettoClock *clock,
            guint64 reading)
{
  const TrcPerfettoState *state = self->sequence->state;
  guint64 position = trc_perfetto_survey_locate (self, packet->event);

  if (packet->event_number == TRC_PACKET_FTRACE)
    {
      GArray *bundles = self->source->bundles;

      clock = trc_perfetto_survey_add_bundle (self, packet->event, get_event (packet),
                                              trc_perfetto_packet_get_machine (packet));
      g_array_index (bundles, TrcPerfettoBundle, bundles->len - 1).interned = state->interned;
    }
  else if (packet->event_number == TRC_PACKET_TRACK_EVENT)
    {
      TrcPerfettoClock *legacy_clock = clock == NULL || state->thread != NULL
                                           ? read_legacy_time (self, get_event (packet), &reading)
                                           : NULL;

      clock = legacy_clock != NULL ? legacy_clock : clock;
      continue_run (self, position);
    }

  trc_perfetto_survey_add_item (self, position, clock, reading);
}

/* Takes in what the message of a probe defines. Returns the clock of its events, which is @clock
 * unless they have times of their own. */
static TrcPerfettoClock *
prepare_probe (TrcPerfettoSurvey *self,
               const TrcWireField *field,
               guint64 position,
               TrcPerfettoClock *clock,
               guint64 *reading)
{
  TrcWireValues deltas = { field->bytes, TRC_STREAMED_DELTA_US };
  guint64 value;

  switch (field->number)
    {
    case TRC_PACKET_LOG:
      return trc_perfetto_clocks_get (self->clocks, 0, TRC_CLOCK_REALTIME);

    case TRC_PACKET_RAILS:
      trc_probe_describe_rails (self->source, field->bytes);
      return trc_perfetto_clocks_get (self->clocks, 0, TRC_CLOCK_BOOTTIME);

    case TRC_PACKET_GPU_COUNTERS:
      trc_probe_describe_gpu_counters (self->source, field->bytes);
      return clock;

    case TRC_PACKET_STREAMED_SAMPLES:
      if (self->sequence->state->thread == NULL)
        return clock;

      *reading = self->sequence->legacy_time_us * TRC_NS_PER_US;
      while (trc_wire_values_next (&deltas, &value))
        self->sequence->legacy_time_us += value;
      return trc_perfetto_clocks_get (self->clocks, 0, TRC_CLOCK_MONOTONIC);

    case TRC_PACKET_HEAP:
      intern (self, field->bytes, TRUE, position);
      value = trc_wire_find (trc_wire_find (field->bytes, TRC_HEAP_DUMP).bytes, TRC_HEAP_DUMP_TIME)
                  .value;
      if (value == 0)
        return clock;

      *reading = value;
      return trc_perfetto_clocks_get (self->clocks, 0, TRC_CLOCK_MONOTONIC_COARSE);

    default:
      return clock;
    }
}

static void
list_probe (TrcPerfettoSurvey *self,
            const TrcPerfettoPacket *packet,
            TrcPerfettoClock *clock,
            guint64 reading)
{
  TrcWire rest = packet->fields;
  const guint8 *start = rest.at;
  TrcWireField field = { 0 };
  guint64 position;

  while (trc_wire_next (&rest, &field) && field.number != packet->data_number)
    start = rest.at;

  position = trc_perfetto_survey_locate (self, start);
  if (field.number == TRC_PACKET_SYMBOLS)
    trc_perfetto_add_symbols (self->source, field.bytes);
  else if (trc_perfetto_packet_get_machine (packet) != 0)
    trc_problems_add_notice (self->intake->problems, self->source->parent.trace->name,
                             _ ("The statistics, logs and samples of other machines are not read"),
                             TRC_OFFSET_NONE);
  else
    {
      clock = prepare_probe (self, &field, position, clock, &reading);
      continue_run (self, position);
      trc_perfetto_survey_add_item (self, position, clock, reading);
    }
}

/* Both are usual where a ring buffer has overwritten the start of a recording. */
static void
note_loss (TrcPerfettoSurvey *self, const char *description, const TrcPerfettoPacket *packet)
{
  trc_problems_add_notice (self->intake->problems, self->source->parent.trace->name, description,
                           get_offset (self, packet->fields.at));
}

static void
follow_sequence (TrcPerfettoSurvey *self, const TrcPerfettoPacket *packet)
{
  if (self->sequence == NULL || self->sequence->id != packet->sequence)
    self->sequence = trc_set_ensure_row (self->sequences, &self->arena,
                                         sizeof (TrcPerfettoSequence), packet->sequence);

  /* The first packet of every sequence says so too. */
  if (packet->follows_loss && self->sequence->state != NULL)
    note_loss (self, _ ("The recorder lost packets"), packet);

  if (packet->clears_state || self->sequence->state == NULL)
    clear_state (self);
  if (packet->clears_state || packet->follows_loss)
    self->sequence->is_intact = packet->clears_state;
}

void
trc_perfetto_survey_take_packet (TrcPerfettoSurvey *self, const TrcPerfettoPacket *packet)
{
  TrcPerfettoClock *clock = NULL;
  gboolean is_probe = packet->data_number != 0 && packet->event == NULL &&
                      !packet->has_compressed && trc_is_probe_field (packet->data_number);
  gboolean has_snapshot;
  guint64 reading = 0;

  if (packet->data_number != 0 && !is_probe)
    trc_perfetto_survey_note_unread (self, packet);

  follow_sequence (self, packet);
  has_snapshot = packet->has_definitions && take_definitions (self, packet);

  if (G_UNLIKELY (packet->needs_state && !self->sequence->is_intact))
    {
      self->n_skipped_events += packet->event != NULL || is_probe;
      if (packet->event != NULL || is_probe)
        note_loss (self, _ ("An event was skipped, because the state that it needs was lost"),
                   packet);
      return;
    }

  if (packet->has_timestamp && (!has_snapshot || packet->event != NULL))
    {
      clock = get_clock (self, packet);
      reading = trc_perfetto_clock_advance (clock, packet->timestamp);
    }

  if (packet->event != NULL)
    list_event (self, packet, clock, reading);
  else if (is_probe)
    list_probe (self, packet, clock, reading);
  else if (packet->has_compressed)
    {
      TrcWireField compressed = trc_perfetto_packet_get_compressed (packet);

      if (compressed.number != 0)
        trc_perfetto_survey_inflate (self, &compressed, packet->fields.end);
    }
}
