#include "formats/perfetto/trc-perfetto-probes.h"

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-callstack.h"
#include "ir/trc-sample-values.h"

#define COUNTERS                              \
  {                                           \
    TRC_ROLE_COUNTER, .value_path = "samples" \
  }

static const struct
{
  const char *name;
  TrcRole role;
} classes[] = {
  [TRC_PROBE_SYSTEM_STATS] = { "sys_stats", COUNTERS },
  [TRC_PROBE_PROCESS_STATS] = { "process_stats", COUNTERS },
  [TRC_PROBE_BATTERY] = { "battery", COUNTERS },
  [TRC_PROBE_RAIL] = { "power_rail", COUNTERS },
  [TRC_PROBE_GPU_COUNTER] = { "gpu_counter", COUNTERS },

  /* It gives the first values of the kernel's event of this name, so the same rule reads it. */
  [TRC_PROBE_GPU_MEMORY] = { "gpu_mem_total" },
  [TRC_PROBE_LOG] = { "android_log", { TRC_ROLE_LOG, .message_path = "message" } },
  [TRC_PROBE_JOURNAL] = { "journal", { TRC_ROLE_LOG, .message_path = "message" } },
  [TRC_PROBE_TIMER_SAMPLE] = { "perf_sample",
                               { TRC_ROLE_STACK_SAMPLE, .stack_path = TRC_PERFETTO_STACK_KEY } },
  [TRC_PROBE_EVENT_SAMPLE] = { "perf_event",
                               { TRC_ROLE_NONE, .stack_path = TRC_PERFETTO_STACK_KEY } },

  /* Chromium also samples threads that sleep. */
  [TRC_PROBE_STREAMED_SAMPLE] = { "stack_sample",
                                  { TRC_ROLE_OCCURRENCE, .stack_path = TRC_PERFETTO_STACK_KEY } },
  [TRC_PROBE_V8_SAMPLE] = { "sample" },
  [TRC_PROBE_HEAP_SAMPLE] = { "heap_sample",
                              { TRC_ROLE_NONE, .stack_path = TRC_PERFETTO_STACK_KEY,
                                .weight_path = TRC_HEAP_SUM_WEIGHT_PATH, .unit = TRC_UNIT_BYTES } },
  [TRC_PROBE_HEAP_SIZE] = { "heap_dump", COUNTERS },
};

static const TrcSchemaMember gpu_memory[] = {
  { 1, "gpu_id", TRC_VALUE_UNSIGNED },
  { 2, "pid", TRC_VALUE_UNSIGNED },
  { 3, "size", TRC_VALUE_UNSIGNED },
  { 0 },
};

void
trc_perfetto_add_probe_classes (TrcStreamClass *stream_class)
{
  for (guint id = 0; id < G_N_ELEMENTS (classes); id++)
    trc_stream_class_add_dynamic_class (stream_class, classes[id].name)->is_generic =
        id == TRC_PROBE_TIMER_SAMPLE || id == TRC_PROBE_EVENT_SAMPLE;
}

void
trc_perfetto_set_probe_roles (const TrcPerfettoSource *self, TrcRoleTable *roles)
{
  for (guint id = 0; id < G_N_ELEMENTS (classes); id++)
    {
      const TrcEventClass *event_class = trc_perfetto_get_class (self, TRC_PERFETTO_PROBES, id);

      if (id == TRC_PROBE_V8_SAMPLE)
        trc_stack_tree_set_role (roles, event_class, 0, TRC_UNIT_SAMPLES);
      else
        trc_role_table_set (roles, event_class, 0, &classes[id].role);
    }
}

gboolean
trc_is_probe_field (guint32 number)
{
  static const guint8 numbers[] = {
    TRC_PACKET_SYSTEM_STATS, TRC_PACKET_PROCESS_STATS,
    TRC_PACKET_HEAP,         TRC_PACKET_BATTERY,
    TRC_PACKET_LOG,          TRC_PACKET_RAILS,
    TRC_PACKET_GPU_COUNTERS, TRC_PACKET_STREAMED_SAMPLES,
    TRC_PACKET_SYMBOLS,      TRC_PACKET_PERF_SAMPLE,
    TRC_PACKET_GPU_MEMORY,   TRC_PACKET_JOURNAL,
  };

  return number <= G_MAXUINT8 && memchr (numbers, (int) number, sizeof numbers) != NULL;
}

void
trc_probe_send (TrcPerfettoScanner *scanner,
                const TrcPerfettoEntry *entry,
                TrcSignatureKey key,
                guint64 reading,
                guint64 position)
{
  trc_batch_add_event (&scanner->parent.batch, trc_scanner_intern (&scanner->parent, key),
                       trc_perfetto_scanner_get_time (scanner, entry->clock, reading, position), 0,
                       position);
}

gboolean
trc_probe_next (TrcPerfettoScanner *scanner,
                const TrcPerfettoEntry *entry,
                TrcWire *rest,
                guint32 number,
                TrcWire *message,
                guint64 *position)
{
  const guint8 *start = rest->at;

  for (TrcWireField field; trc_wire_next (rest, &field); start = rest->at)
    if (field.number == number && field.type == TRC_WIRE_BYTES)
      {
        *message = field.bytes;
        *position = trc_probe_locate (entry, start);
        return TRUE;
      }

  if (!trc_wire_is_empty (*rest))
    trc_perfetto_scanner_report (scanner, _ ("The end of an event is damaged"),
                                 trc_probe_locate (entry, start), trc_wire_get_length (*rest));
  return FALSE;
}

void
trc_perfetto_send_probe (TrcPerfettoScanner *scanner,
                         const TrcPerfettoEntry *entry,
                         const TrcWireField *field)
{
  switch (field->number)
    {
    case TRC_PACKET_SYSTEM_STATS:
      trc_probe_send_system_stats (scanner, entry, field->bytes);
      break;
    case TRC_PACKET_PROCESS_STATS:
      trc_probe_send_process_stats (scanner, entry, field->bytes);
      break;
    case TRC_PACKET_BATTERY:
    case TRC_PACKET_GPU_MEMORY:
      trc_probe_send (scanner, entry,
                      trc_probe_make_key (scanner, field->number == TRC_PACKET_BATTERY
                                                       ? TRC_PROBE_BATTERY
                                                       : TRC_PROBE_GPU_MEMORY),
                      entry->reading, entry->position);
      break;
    case TRC_PACKET_RAILS:
      trc_probe_send_rails (scanner, entry, field->bytes);
      break;
    case TRC_PACKET_LOG:
      trc_probe_send_logs (scanner, entry, field->bytes);
      break;
    case TRC_PACKET_JOURNAL:
      trc_probe_send_journal (scanner, entry, field->bytes);
      break;
    case TRC_PACKET_PERF_SAMPLE:
      trc_probe_send_perf_sample (scanner, entry, field->bytes);
      break;
    case TRC_PACKET_STREAMED_SAMPLES:
      trc_probe_send_streamed_samples (scanner, entry, field->bytes);
      break;
    case TRC_PACKET_GPU_COUNTERS:
    case TRC_PACKET_HEAP:
      trc_perfetto_scanner_postpone (
          scanner, &(TrcPerfettoLater){
                       *entry, field->number == TRC_PACKET_HEAP ? TRC_LATER_HEAP : TRC_LATER_GPU,
                       field->bytes });
      break;
    default:
      break;
    }
}

void
trc_perfetto_decode_probe (const TrcPerfettoSource *self,
                           TrcPerfettoDecoder *decoder,
                           TrcEvent *event)
{
  TrcProbeClass id = (TrcProbeClass) event->signature->event_class->id;
  TrcWire message = trc_perfetto_get_field (self, decoder->position).bytes;
  TrcField *payload;

  if (id == TRC_PROBE_V8_SAMPLE &&
      trc_stack_tree_decode (self->v8_samples, decoder->position, event))
    return;

  payload = trc_event_add_scope (event, TRC_SCOPE_PAYLOAD);
  decoder->interned = trc_perfetto_find_state (self, decoder->position)->interned;
  switch (id)
    {
    case TRC_PROBE_SYSTEM_STATS:
    case TRC_PROBE_PROCESS_STATS:
    case TRC_PROBE_BATTERY:
      trc_probe_decode_statistics (decoder, id, message, payload);
      break;
    case TRC_PROBE_RAIL:
    case TRC_PROBE_GPU_COUNTER:
      trc_probe_decode_device (self, decoder, id, message, payload);
      break;
    case TRC_PROBE_GPU_MEMORY:
      trc_perfetto_decode_message (decoder, payload, gpu_memory, message);
      break;
    case TRC_PROBE_LOG:
    case TRC_PROBE_JOURNAL:
      trc_probe_decode_log (decoder, id, message, payload);
      break;
    case TRC_PROBE_HEAP_SAMPLE:
    case TRC_PROBE_HEAP_SIZE:
      trc_probe_decode_heap (self, decoder, id, message, payload);
      break;
    default:
      trc_probe_decode_sample (self, decoder, id, payload);
      break;
    }
}
