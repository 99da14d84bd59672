/* The counters of power rails and GPUs, which a trace describes once and then gives by number. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-names.h"
#include "formats/perfetto/trc-perfetto-probes.h"

#define MAX_UNIT_LENGTH 64

enum
{
  ANY_ID = 1,
  ANY_NAME = 2,

  RAILS_DESCRIPTOR = 1,
  RAILS_READING = 2,
  RAIL_SUBSYSTEM = 3,
  RAIL_TIME_MS = 2,
  RAIL_ENERGY = 3,

  GPU_DESCRIPTOR = 1,
  GPU_READING = 2,
  GPU_ID = 3,
  GPU_DESCRIPTOR_IID = 4,
  DESCRIPTOR_SPEC = 1,
  SPEC_NUMERATOR = 7,
  SPEC_DENOMINATOR = 8,
  READING_INTEGER = 2,
  READING_REAL = 3,
};

/* When a GPU's counter was last read. */
typedef struct
{
  guint64 key;
  const TrcPerfettoEntry *entry;
} Latest;

void
trc_probe_describe_rails (TrcPerfettoSource *source, TrcWire message)
{
  for (TrcWireField rail; trc_wire_next (&message, &rail);)
    if (rail.number == RAILS_DESCRIPTOR)
      trc_perfetto_describe (source, TRC_DESCRIBED_RAIL, trc_wire_find (rail.bytes, ANY_ID).value,
                             rail.bytes);
}

void
trc_probe_describe_gpu_counters (TrcPerfettoSource *source, TrcWire message)
{
  TrcWire specs = trc_wire_find (message, GPU_DESCRIPTOR).bytes;

  for (TrcWireField spec; trc_wire_next (&specs, &spec);)
    if (spec.number == DESCRIPTOR_SPEC)
      trc_perfetto_describe (source, TRC_DESCRIBED_GPU_COUNTER,
                             trc_wire_find (spec.bytes, ANY_ID).value, spec.bytes);
}

static void
append_text (GString *text, TrcWire more)
{
  more = trc_wire_clip (more, TRC_MAX_PATH_LENGTH);
  g_string_append_len (text, trc_wire_get_text (more), (gssize) trc_wire_get_length (more));
}

/* Names the counter of @reading in the scanner's text, and returns what describes it. */
static TrcWire
append_name (TrcPerfettoScanner *scanner, TrcDescribedKind kind, TrcWire reading)
{
  guint64 id = trc_wire_find (reading, ANY_ID).value;
  TrcWire description = trc_perfetto_find_description (scanner->source, kind, id);
  TrcWire name = trc_wire_find (description, ANY_NAME).bytes;

  if (trc_wire_is_empty (name))
    g_string_append_printf (scanner->text, "%s %u",
                            kind == TRC_DESCRIBED_RAIL ? "Rail" : "GPU counter", (guint) id);
  append_text (scanner->text, name);
  return description;
}

void
trc_probe_send_rails (TrcPerfettoScanner *scanner, const TrcPerfettoEntry *entry, TrcWire message)
{
  TrcSignatureKey key = trc_probe_make_key (scanner, TRC_PROBE_RAIL);
  guint64 position, time_ns;

  trc_signature_key_set_track (&key, "Power");
  for (TrcWire reading;
       trc_probe_next (scanner, entry, &message, RAILS_READING, &reading, &position);)
    {
      TrcWireField time = trc_wire_find (reading, RAIL_TIME_MS);
      TrcWire subsystem;

      g_string_truncate (scanner->text, 0);
      subsystem =
          trc_wire_find (append_name (scanner, TRC_DESCRIBED_RAIL, reading), RAIL_SUBSYSTEM).bytes;
      g_string_append (scanner->text, trc_wire_is_empty (subsystem) ? "" : " · ");
      append_text (scanner->text, subsystem);
      trc_signature_key_set_name (&key, scanner->text->str);

      if (time.number == 0 || !g_uint64_checked_mul (&time_ns, time.value, TRC_NS_PER_MS))
        time_ns = entry->reading;
      trc_probe_send (scanner, entry, key, time_ns, position);
    }
}

/* A value is that of the time since the one before, so it is put where that time begins. */
void
trc_probe_send_gpu_counters (TrcPerfettoScanner *scanner,
                             TrcPerfettoLater *packets,
                             guint n_packets)
{
  TrcSignatureKey key = trc_probe_make_key (scanner, TRC_PROBE_GPU_COUNTER);
  g_autoptr (TrcSet) counters = trc_set_new (NULL);

  trc_signature_key_set_track (&key, "GPU");
  for (const TrcPerfettoLater *packet = packets; packet < packets + n_packets; packet++)
    {
      int gpu = (int) trc_wire_find (packet->message, GPU_ID).value;
      TrcWire rest = packet->message, reading;
      guint64 position;

      if (trc_wire_find (rest, GPU_DESCRIPTOR_IID).number != 0)
        trc_scanner_notice (&scanner->parent, _ ("Interned names of GPU counters are not read"),
                            TRC_OFFSET_NONE);

      while (trc_probe_next (scanner, &packet->entry, &rest, GPU_READING, &reading, &position))
        {
          Latest *latest = trc_set_ensure_row (
              counters, &scanner->arena, sizeof (Latest),
              trc_key_add (trc_key_add (1, (guint64) gpu), trc_wire_find (reading, ANY_ID).value));
          const TrcPerfettoEntry *since = latest->entry != NULL && latest->entry->clock != NULL
                                              ? latest->entry
                                              : &packet->entry;

          g_string_truncate (scanner->text, 0);
          if (gpu != 0)
            g_string_printf (scanner->text, "GPU %d ", gpu);
          append_name (scanner, TRC_DESCRIBED_GPU_COUNTER, reading);
          trc_signature_key_set_name (&key, scanner->text->str);
          trc_probe_send (scanner, since, key, since->reading, position);
          latest->entry = &packet->entry;
        }
    }
}

static const char *
spell_unit (TrcPerfettoDecoder *decoder, TrcWire spec)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 number = SPEC_NUMERATOR; number <= SPEC_DENOMINATOR; number++)
    {
      TrcWireValues units = { spec, number };

      for (guint64 unit; text->len < MAX_UNIT_LENGTH && trc_wire_values_next (&units, &unit);)
        if (trc_perfetto_find_name (TRC_NAMES_GPU_UNITS, unit) != NULL)
          g_string_append_printf (text, "%s%s",
                                  number == SPEC_DENOMINATOR ? "/"
                                  : text->len > 0            ? "·"
                                                             : "",
                                  trc_perfetto_find_name (TRC_NAMES_GPU_UNITS, unit));
    }

  return text->len > 0 ? trc_perfetto_decoder_copy (decoder, trc_wire_from_text (text->str)) : NULL;
}

void
trc_probe_decode_device (const TrcPerfettoSource *source,
                         TrcPerfettoDecoder *decoder,
                         TrcProbeClass id,
                         TrcWire message,
                         TrcField *payload)
{
  guint64 number = trc_wire_find (message, ANY_ID).value;
  TrcField *sample = trc_probe_begin_samples (decoder, payload, 1);
  TrcField *value = trc_probe_describe_sample (
      decoder, sample, NULL, NULL,
      id == TRC_PROBE_RAIL ? "J"
                           : spell_unit (decoder, trc_perfetto_find_description (
                                                      source, TRC_DESCRIBED_GPU_COUNTER, number)));
  TrcWireField real = trc_wire_find (message, READING_REAL);

  /* The trace has microjoules. */
  if (id == TRC_PROBE_RAIL)
    trc_field_set_real (value, (double) trc_wire_find (message, RAIL_ENERGY).value / 1e6);
  else if (real.number != 0)
    trc_field_set_real (value, trc_wire_to_double (real.value));
  else
    trc_field_set_signed (value, (gint64) trc_wire_find (message, READING_INTEGER).value);

  trc_perfetto_add_integer (sample, "id", (gint64) number);
}
