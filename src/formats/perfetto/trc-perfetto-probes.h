/* What the probes of a system and the profilers record: statistics, power, logs, stack samples and
 * heap profiles. One packet may give many events, each located by its own field. */

#pragma once

#include "formats/perfetto/trc-perfetto-packet.h"
#include "formats/perfetto/trc-perfetto-private.h"

/* The ids of the classes. */
typedef enum
{
  TRC_PROBE_SYSTEM_STATS,
  TRC_PROBE_PROCESS_STATS,
  TRC_PROBE_BATTERY,
  TRC_PROBE_RAIL,
  TRC_PROBE_GPU_COUNTER,
  TRC_PROBE_GPU_MEMORY,
  TRC_PROBE_LOG,
  TRC_PROBE_JOURNAL,
  TRC_PROBE_TIMER_SAMPLE,
  TRC_PROBE_EVENT_SAMPLE, /* Of page faults or the like, which take no time. */
  TRC_PROBE_STREAMED_SAMPLE,
  TRC_PROBE_V8_SAMPLE,
  TRC_PROBE_HEAP_SAMPLE,
  TRC_PROBE_HEAP_SIZE,
} TrcProbeClass;

/* Fields that the survey needs too. */
enum
{
  TRC_STREAMED_DELTA_US = 2,
  TRC_HEAP_DUMP = 5,
  TRC_HEAP_DUMP_TIME = 9,
};

/* The position of @at, which is inside the field that @entry lists. */
static inline guint64
trc_probe_locate (const TrcPerfettoEntry *entry, const guint8 *at)
{
  return entry->position + (guint64) (at - entry->start);
}

static inline TrcSignatureKey
trc_probe_make_key (const TrcPerfettoScanner *scanner, TrcProbeClass id)
{
  return trc_signature_key_new (trc_perfetto_get_class (scanner->source, TRC_PERFETTO_PROBES, id),
                                scanner->source->streams[TRC_PERFETTO_PROBES]);
}

/* trc-perfetto-probes.c */

/* Whether the field @number of a packet is read here. */
gboolean trc_is_probe_field (guint32 number);

/* Sends an event whose time is @reading on the clock of @entry. */
void trc_probe_send (TrcPerfettoScanner *scanner,
                     const TrcPerfettoEntry *entry,
                     TrcSignatureKey key,
                     guint64 reading,
                     guint64 position);

/* Takes the next message with @number off @rest, and says where its field is. It reports a rest
 * that is damaged. */
gboolean trc_probe_next (TrcPerfettoScanner *scanner,
                         const TrcPerfettoEntry *entry,
                         TrcWire *rest,
                         guint32 number,
                         TrcWire *message,
                         guint64 *position);

/* trc-perfetto-statistics.c */

void trc_probe_send_system_stats (TrcPerfettoScanner *scanner,
                                  const TrcPerfettoEntry *entry,
                                  TrcWire message);
void trc_probe_send_process_stats (TrcPerfettoScanner *scanner,
                                   const TrcPerfettoEntry *entry,
                                   TrcWire message);
void trc_probe_decode_statistics (TrcPerfettoDecoder *decoder,
                                  TrcProbeClass id,
                                  TrcWire message,
                                  TrcField *payload);

/* Makes @payload hold @n_samples counter samples, and returns the first. */
TrcField *trc_probe_begin_samples (TrcPerfettoDecoder *decoder, TrcField *payload, guint n_samples);

/* Returns the value of @sample, to be set. The texts must last as the event does. Without a @name,
 * that and the category are the signature's. @unit may be NULL too. */
TrcField *trc_probe_describe_sample (TrcPerfettoDecoder *decoder,
                                     TrcField *sample,
                                     const char *category,
                                     const char *name,
                                     const char *unit);

/* trc-perfetto-devices.c */

/* These two take in what a packet describes, in the survey. */
void trc_probe_describe_rails (TrcPerfettoSource *source, TrcWire message);
void trc_probe_describe_gpu_counters (TrcPerfettoSource *source, TrcWire message);

void
trc_probe_send_rails (TrcPerfettoScanner *scanner, const TrcPerfettoEntry *entry, TrcWire message);
void trc_probe_send_gpu_counters (TrcPerfettoScanner *scanner,
                                  TrcPerfettoLater *packets,
                                  guint n_packets);
void trc_probe_decode_device (const TrcPerfettoSource *source,
                              TrcPerfettoDecoder *decoder,
                              TrcProbeClass id,
                              TrcWire message,
                              TrcField *payload);

/* trc-perfetto-logs.c */

void
trc_probe_send_logs (TrcPerfettoScanner *scanner, const TrcPerfettoEntry *entry, TrcWire message);
void trc_probe_send_journal (TrcPerfettoScanner *scanner,
                             const TrcPerfettoEntry *entry,
                             TrcWire message);
void trc_probe_decode_log (TrcPerfettoDecoder *decoder,
                           TrcProbeClass id,
                           TrcWire message,
                           TrcField *payload);

/* trc-perfetto-samples.c */

void trc_probe_send_perf_sample (TrcPerfettoScanner *scanner,
                                 const TrcPerfettoEntry *entry,
                                 TrcWire message);
void trc_probe_send_streamed_samples (TrcPerfettoScanner *scanner,
                                      const TrcPerfettoEntry *entry,
                                      TrcWire message);
void trc_probe_decode_sample (const TrcPerfettoSource *source,
                              TrcPerfettoDecoder *decoder,
                              TrcProbeClass id,
                              TrcField *payload);

/* trc-perfetto-heaps.c */

void trc_probe_send_heaps (TrcPerfettoScanner *scanner, TrcPerfettoLater *packets, guint n_packets);
void trc_probe_decode_heap (const TrcPerfettoSource *source,
                            TrcPerfettoDecoder *decoder,
                            TrcProbeClass id,
                            TrcWire message,
                            TrcField *payload);
