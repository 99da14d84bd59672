/* The stack samples of traced_perf, and those that Chromium streams. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-callstack.h"
#include "formats/perfetto/trc-perfetto-names.h"
#include "formats/perfetto/trc-perfetto-probes.h"

enum
{
  SAMPLE_PID = 2,
  SAMPLE_TID = 3,
  SAMPLE_CALLSTACK = 4,
  SAMPLE_N_LOST = 17,
  SAMPLE_SKIP_REASON = 18,
  SAMPLE_PRODUCER_EVENT = 19,
  SKIP_NOT_IN_SCOPE = 4,

  TIMEBASE_PERIOD = 1,
  TIMEBASE_FREQUENCY = 2,
  TIMEBASE_TRACEPOINT = 3,
  TIMEBASE_COUNTER = 4,
  TIMEBASE_RAW_EVENT = 5,
  TIMEBASE_NAME = 10,
  TRACEPOINT_NAME = 1,

  COUNTER_CPU_CLOCK = 1,
  COUNTER_TASK_CLOCK = 3,
  COUNTER_CYCLES = 10,
  COUNTER_REFERENCE_CYCLES = 19,

  STREAMED_CALLSTACK = 1,
};

/* What makes the kernel take a sample. */
typedef struct
{
  TrcWire name;
  gboolean is_timer;
  gint64 period_ns; /* 0 if it has to be measured. */
} Timebase;

static Timebase
read_timebase (TrcWire message)
{
  guint64 counter = trc_wire_find (message, TIMEBASE_COUNTER).value;
  guint64 frequency = trc_wire_find (message, TIMEBASE_FREQUENCY).value;
  TrcWireField tracepoint = trc_wire_find (message, TIMEBASE_TRACEPOINT);
  gboolean is_counter =
      tracepoint.number == 0 && trc_wire_find (message, TIMEBASE_RAW_EVENT).number == 0;
  gboolean is_clock = is_counter && (counter <= COUNTER_CPU_CLOCK || counter == COUNTER_TASK_CLOCK);
  const char *usual = is_counter ? trc_perfetto_find_name (TRC_NAMES_PERF_COUNTERS, counter) : NULL;
  Timebase self = { trc_wire_find (message, TIMEBASE_NAME).bytes,
                    is_clock || (is_counter && (counter == COUNTER_CYCLES ||
                                                counter == COUNTER_REFERENCE_CYCLES)) };

  if (trc_wire_is_empty (self.name))
    self.name = usual != NULL ? trc_wire_from_text (usual)
                              : trc_wire_find (tracepoint.bytes, TRACEPOINT_NAME).bytes;

  if (self.is_timer && frequency > 0)
    self.period_ns = (gint64) (TRC_NS_PER_S / frequency);
  else if (is_clock)
    self.period_ns = (gint64) trc_wire_find (message, TIMEBASE_PERIOD).value;

  return self;
}

static void
note_missing_stack (TrcPerfettoScanner *scanner, const TrcPerfettoEntry *entry, TrcWire message)
{
  TrcWireField reason = trc_wire_find (message, SAMPLE_SKIP_REASON);

  if (reason.value == SKIP_NOT_IN_SCOPE ||
      trc_wire_find (message, SAMPLE_PRODUCER_EVENT).number != 0)
    return;

  trc_scanner_notice (&scanner->parent,
                      reason.number != 0 || trc_wire_find (message, SAMPLE_N_LOST).number != 0
                          ? _ ("The profiler skipped or lost stack samples")
                          : _ ("Samples of performance counters that have no stack are not read"),
                      trc_perfetto_get_offset (scanner->source, entry->position));
}

void
trc_probe_send_perf_sample (TrcPerfettoScanner *scanner,
                            const TrcPerfettoEntry *entry,
                            TrcWire message)
{
  gint64 tid = (guint32) trc_wire_find (message, SAMPLE_TID).value;
  gint64 pid = (guint32) trc_wire_find (message, SAMPLE_PID).value;
  TrcWireField callstack = trc_wire_find (message, SAMPLE_CALLSTACK);
  const TrcSignature **memo;

  if (callstack.number == 0)
    {
      note_missing_stack (scanner, entry, message);
      return;
    }

  trc_perfetto_check_callstack (scanner, entry, callstack.value);

  memo = trc_scanner_recall (&scanner->parent, entry->state, G_MAXUINT32, (guint64) pid,
                             (guint64) tid);
  if (*memo == NULL)
    {
      Timebase timebase = read_timebase (entry->state->timebase);
      TrcSignatureKey key = trc_probe_make_key (
          scanner, timebase.is_timer ? TRC_PROBE_TIMER_SAMPLE : TRC_PROBE_EVENT_SAMPLE);

      key.pid = pid;
      key.tid = tid;
      key.name = trc_wire_get_text (timebase.name);
      key.name_length = trc_wire_get_length (timebase.name);
      *memo = trc_scanner_intern (&scanner->parent, key);
    }

  trc_batch_add_event (
      &scanner->parent.batch, *memo,
      trc_perfetto_scanner_get_time (scanner, entry->clock, entry->reading, entry->position), 0,
      entry->position);
}

/* A sample is located by the number of its callstack, which may be one of a packed run. */
void
trc_probe_send_streamed_samples (TrcPerfettoScanner *scanner,
                                 const TrcPerfettoEntry *entry,
                                 TrcWire message)
{
  TrcSignatureKey key = trc_probe_make_key (scanner, TRC_PROBE_STREAMED_SAMPLE);
  const TrcPerfettoTrack *track =
      trc_perfetto_tracks_lookup (scanner->source->tracks, entry->state->track_uuid);
  const TrcTask *thread = entry->state->thread;
  TrcWireValues deltas = { message, TRC_STREAMED_DELTA_US };
  guint64 reading = entry->reading, iid, delta_us;
  TrcPerfettoEntry timed = *entry;

  key.pid = thread != NULL ? thread->pid : track->pid;
  key.tid = thread != NULL ? thread->tid : track->tid;
  trc_signature_key_set_track (&key, key.tid == TRC_ID_NONE ? "Stack samples" : "");

  for (TrcWireField field; trc_wire_next (&message, &field);)
    for (const guint8 *at = field.bytes.at;
         field.number == STREAMED_CALLSTACK && trc_wire_read_varint (&field.bytes, &iid);
         at = field.bytes.at)
      {
        if (trc_wire_values_next (&deltas, &delta_us))
          reading += delta_us * TRC_NS_PER_US;
        else
          timed.clock = NULL;

        trc_perfetto_check_callstack (scanner, entry, iid);
        trc_probe_send (scanner, &timed, key, reading, trc_probe_locate (entry, at));
      }

  if (!trc_wire_is_empty (message))
    trc_perfetto_scanner_report (scanner, _ ("The end of an event is damaged"), entry->position,
                                 trc_wire_get_length (message));
}

static guint64
get_callstack (const TrcPerfettoSource *source, TrcProbeClass id, guint64 position)
{
  const TrcPerfettoBlock *block = TRC_FIND_LATEST (source->blocks, TrcPerfettoBlock, position);
  guint64 iid = 0;

  if (id != TRC_PROBE_STREAMED_SAMPLE)
    return trc_wire_find (trc_perfetto_block_get_field (block, position).bytes, SAMPLE_CALLSTACK)
        .value;

  trc_wire_read_varint (
      &(TrcWire){ block->bytes.at + (position - block->position), block->bytes.end }, &iid);
  return iid;
}

void
trc_probe_decode_sample (const TrcPerfettoSource *source,
                         TrcPerfettoDecoder *decoder,
                         TrcProbeClass id,
                         TrcField *payload)
{
  gint64 period_ns =
      read_timebase (trc_perfetto_find_state (source, decoder->position)->timebase).period_ns;

  trc_perfetto_decoder_begin (decoder, payload, 2);
  trc_perfetto_decode_interned_callstack (source, decoder,
                                          trc_perfetto_add_member (payload, TRC_PERFETTO_STACK_KEY),
                                          get_callstack (source, id, decoder->position));
  if (id == TRC_PROBE_TIMER_SAMPLE && period_ns > 0)
    trc_perfetto_add_integer (payload, "period_ns", period_ns);
}

guint64
trc_perfetto_hash_sample (const TrcSource *source,
                          const TrcSignature *signature,
                          guint64 locator,
                          gint64 *weight)
{
  const TrcPerfettoSource *self = (const TrcPerfettoSource *) source;
  TrcProbeClass id = (TrcProbeClass) signature->event_class->id;

  if (signature->stream != self->streams[TRC_PERFETTO_PROBES] || id == TRC_PROBE_HEAP_SAMPLE)
    return 0;
  if (id == TRC_PROBE_V8_SAMPLE)
    return trc_stack_tree_hash (self->v8_samples, locator, weight);

  return trc_key_add (trc_key_add (1, (guintptr) trc_perfetto_find_state (self, locator)),
                      get_callstack (self, id, locator));
}
