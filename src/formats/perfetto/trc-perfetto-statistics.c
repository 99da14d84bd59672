/* What is polled from /proc and /sys, as counters. Their names are data that scripts read, and so
 * are not translated. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-names.h"
#include "formats/perfetto/trc-perfetto-probes.h"

#define KIB 1024
#define SECTOR 512

enum
{
  STATS_BUDDY_INFO = 12,
  STATS_IDLE_STATES = 16,
  STATS_SLAB_INFO = 18,

  STATS_PROCESS = 1,
  PROCESS_PID = 1,

  PART_KEY = 1,
  BATTERY_NAME = 5,
};

/* A number in a message. A list of them ends with one whose number is 0. */
typedef struct
{
  guint32 number;
  const char *name;
  const char *unit;
  gint64 scale; /* 0 counts as 1. */
} Reading;

typedef enum
{
  KEY_NONE,   /* The part is itself a number. */
  KEY_INDEX,  /* The same, and there is one for each CPU or GPU. */
  KEY_NUMBER, /* From here on, the part is a message whose first field tells what it is of. */
  KEY_TEXT,
  KEY_NAMED,
} KeyType;

/* A field of SysStats. The name of a counter is its prefix, its key and the name of its reading. */
typedef struct
{
  guint32 number;
  KeyType key_type;
  const char *category;
  const char *prefix;
  const Reading *readings;
  TrcPerfettoNames names;
} Part;

typedef struct
{
  const char *category;
  const char *name;
  const Reading *reading;
  TrcWireField value;
} Sample;

#define READINGS(...) ((const Reading[]){ __VA_ARGS__, { 0 } })

static const Reading count[] = { { 2, "" }, { 0 } };

static const Part parts[] = {
  { 1, KEY_NAMED, "Memory", "", READINGS ({ 2, "", "B", KIB }), TRC_NAMES_MEMINFO },
  { 2, KEY_NAMED, "Virtual memory", "", count, TRC_NAMES_VMSTAT },
  { 3, KEY_NUMBER, "CPU times", "CPU ",
    READINGS ({ 2, " user", "ns" },
              { 3, " nice", "ns" },
              { 4, " system", "ns" },
              { 5, " idle", "ns" },
              { 6, " iowait", "ns" },
              { 7, " irq", "ns" },
              { 8, " softirq", "ns" },
              { 9, " steal", "ns" }) },
  { 4, KEY_NONE, "Processes", "Forks", count },
  { 5, KEY_NONE, "Interrupts", "All IRQs", count },
  { 6, KEY_NUMBER, "Interrupts", "IRQ ", count },
  { 7, KEY_NONE, "Interrupts", "All softirqs", count },
  { 8, KEY_NUMBER, "Interrupts", "softirq ", count },
  { 10, KEY_TEXT, "Frequencies", "", READINGS ({ 2, "" }) },
  { 11, KEY_INDEX, "Frequencies", "CPU ", READINGS ({ 2, " frequency", "kHz" }) },
  { 13, KEY_TEXT, "Disks", "",
    READINGS ({ 2, " read", "B", SECTOR },
              { 3, " read time", "ms" },
              { 4, " written", "B", SECTOR },
              { 5, " write time", "ms" },
              { 6, " discarded", "B", SECTOR },
              { 7, " discard time", "ms" },
              { 8, " flushes" },
              { 9, " flush time", "ms" }) },
  { 14, KEY_NAMED, "Pressure", "Stalled ", READINGS ({ 2, "", "ns" }), TRC_NAMES_PRESSURES },
  { 15, KEY_TEXT, "Temperatures", "", count },
  { 17, KEY_INDEX, "Frequencies", "GPU ", READINGS ({ 2, " frequency", "kHz", 1000 }) },
};

/* As /proc/PID/status and smaps_rollup call them. */
static const Reading process_readings[] = {
  { 2, "VmSize", "B", KIB },
  { 3, "VmRSS", "B", KIB },
  { 4, "RssAnon", "B", KIB },
  { 5, "RssFile", "B", KIB },
  { 6, "RssShmem", "B", KIB },
  { 7, "VmSwap", "B", KIB },
  { 8, "VmLck", "B", KIB },
  { 9, "VmHWM", "B", KIB },
  { 10, "oom_score_adj" },
  { 13, "Private footprint", "B", KIB },
  { 14, "Peak resident set", "B", KIB },
  { 16, "Rss", "B", KIB },
  { 17, "Pss", "B", KIB },
  { 18, "Pss_Anon", "B", KIB },
  { 19, "Pss_File", "B", KIB },
  { 20, "Pss_Shmem", "B", KIB },
  { 21, "User time", "ns" },
  { 22, "System time", "ns" },
  { 23, "SwapPss", "B", KIB },
  { 24, "DMA buffers", "B", KIB },
  { 0 },
};

static const Reading battery_readings[] = {
  { 1, " charge", "µAh" },
  { 2, " capacity", "%" },
  { 3, " current", "µA" },
  { 4, " average current", "µA" },
  { 6, " energy", "µWh" },
  { 7, " voltage", "µV" },
  { 0 },
};

void
trc_probe_send_system_stats (TrcPerfettoScanner *scanner,
                             const TrcPerfettoEntry *entry,
                             TrcWire message)
{
  TrcWire rest = message, part;
  guint64 position;

  trc_probe_send (scanner, entry, trc_probe_make_key (scanner, TRC_PROBE_SYSTEM_STATS),
                  entry->reading, entry->position);

  /* No field has the number 0, so this only looks for damage. */
  trc_probe_next (scanner, entry, &rest, 0, &part, &position);
  for (TrcWireField field; trc_wire_next (&message, &field);)
    if (field.number == STATS_BUDDY_INFO || field.number == STATS_IDLE_STATES ||
        field.number == STATS_SLAB_INFO)
      {
        trc_scanner_notice (&scanner->parent,
                            _ ("Statistics of free pages, slabs and idle states are not read"),
                            TRC_OFFSET_NONE);
        return;
      }
}

void
trc_probe_send_process_stats (TrcPerfettoScanner *scanner,
                              const TrcPerfettoEntry *entry,
                              TrcWire message)
{
  TrcSignatureKey key = trc_probe_make_key (scanner, TRC_PROBE_PROCESS_STATS);
  guint64 position;

  for (TrcWire process;
       trc_probe_next (scanner, entry, &message, STATS_PROCESS, &process, &position);)
    {
      key.pid = (gint32) trc_wire_find (process, PROCESS_PID).value;
      trc_probe_send (scanner, entry, key, entry->reading, position);
    }
}

TrcField *
trc_probe_begin_samples (TrcPerfettoDecoder *decoder, TrcField *payload, guint n_samples)
{
  trc_perfetto_decoder_begin (decoder, payload, 1);
  return trc_field_set_elements (trc_perfetto_add_member (payload, "samples"), decoder->arena,
                                 n_samples);
}

/* The samples of an event have one shape, as the elements of an array in CTF must. */
TrcField *
trc_probe_describe_sample (TrcPerfettoDecoder *decoder,
                           TrcField *sample,
                           const char *category,
                           const char *name,
                           const char *unit)
{
  TrcField *value;

  trc_perfetto_decoder_begin (decoder, sample, 5);
  if (name != NULL)
    trc_perfetto_add_lasting_text (sample, "name", trc_wire_from_text (name));
  value = trc_perfetto_add_member (sample, "value");
  trc_perfetto_add_lasting_text (sample, "unit", trc_wire_from_text (unit != NULL ? unit : ""));
  if (name != NULL)
    trc_perfetto_add_lasting_text (sample, "category", trc_wire_from_text (category));
  return value;
}

/* @stem may be NULL. */
static void
add_sample (TrcPerfettoDecoder *decoder, GArray *samples, const char *stem, Sample sample)
{
  g_autofree char *name = NULL;

  if (samples->len == TRC_MAX_ARGUMENTS)
    {
      trc_perfetto_decoder_exceed (decoder, TRC_MANY_ARGUMENTS);
      return;
    }

  name = stem != NULL ? g_strconcat (stem, sample.reading->name, NULL) : NULL;
  sample.name = name != NULL ? trc_perfetto_decoder_copy (decoder, trc_wire_from_text (name))
                             : sample.reading->name;
  g_array_append_val (samples, sample);
}

static void
add_readings (TrcPerfettoDecoder *decoder,
              GArray *samples,
              const char *category,
              const char *stem,
              const Reading *readings,
              TrcWire message)
{
  for (TrcWireField field; trc_wire_next (&message, &field);)
    for (const Reading *reading = readings; reading->number != 0; reading++)
      if (reading->number == field.number && field.type != TRC_WIRE_BYTES)
        add_sample (decoder, samples, stem, (Sample){ category, NULL, reading, field });
}

static char *
dup_stem (const char *prefix, TrcWire text)
{
  text = trc_wire_clip (text, TRC_MAX_PATH_LENGTH);
  return g_strdup_printf ("%s%.*s", prefix, (int) trc_wire_get_length (text),
                          trc_wire_get_text (text));
}

static void
add_part (TrcPerfettoDecoder *decoder,
          GArray *samples,
          const Part *part,
          TrcWireField field,
          guint *index)
{
  TrcWireField key = trc_wire_find (field.bytes, PART_KEY);
  const char *name =
      part->key_type == KEY_NAMED ? trc_perfetto_find_name (part->names, key.value) : NULL;
  g_autofree char *stem = NULL;

  if (part->key_type == KEY_NONE || part->key_type == KEY_INDEX)
    {
      for (guint64 value; decoder->excess == NULL && trc_wire_read_varint (&field.bytes, &value);)
        {
          g_autofree char *numbered = g_strdup_printf ("%s%u", part->prefix, (*index)++);

          add_sample (decoder, samples, part->key_type == KEY_INDEX ? numbered : part->prefix,
                      (Sample){ part->category, NULL, part->readings, { .value = value } });
        }
      return;
    }

  if (part->key_type == KEY_TEXT || name != NULL)
    stem = dup_stem (part->prefix, name != NULL ? trc_wire_from_text (name) : key.bytes);
  else
    stem = g_strdup_printf ("%s%d", *part->prefix != '\0' ? part->prefix : "Counter ",
                            (int) key.value);
  add_readings (decoder, samples, part->category, stem, part->readings, field.bytes);
}

static void
set_value (TrcPerfettoDecoder *decoder, TrcField *field, const Sample *sample, gboolean is_real)
{
  if (sample->value.type == TRC_WIRE_VARINT && is_real)
    trc_field_set_real (field, (double) (gint64) sample->value.value);
  else if (sample->value.type == TRC_WIRE_VARINT)
    trc_perfetto_set_product (field, (gint64) sample->value.value, MAX (sample->reading->scale, 1));
  else
    trc_perfetto_decode_value (decoder, field, &(TrcSchemaMember){ .kind = TRC_VALUE_REAL },
                               &sample->value);
}

void
trc_probe_decode_statistics (TrcPerfettoDecoder *decoder,
                             TrcProbeClass id,
                             TrcWire message,
                             TrcField *payload)
{
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  guint indexes[G_N_ELEMENTS (parts)] = { 0 };
  TrcField *fields;

  if (id == TRC_PROBE_PROCESS_STATS)
    add_readings (decoder, samples, "Process", NULL, process_readings, message);
  else if (id == TRC_PROBE_BATTERY)
    {
      TrcWire name = trc_wire_find (message, BATTERY_NAME).bytes;
      g_autofree char *stem = dup_stem (trc_wire_is_empty (name) ? "Battery" : "Battery ", name);

      add_readings (decoder, samples, "Battery", stem, battery_readings, message);
    }
  else
    for (TrcWireField field; decoder->excess == NULL && trc_wire_next (&message, &field);)
      for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
        if (parts[i].number == field.number)
          add_part (decoder, samples, &parts[i], field, &indexes[i]);

  fields = trc_probe_begin_samples (decoder, payload, samples->len);
  for (guint i = 0; i < samples->len; i++)
    {
      const Sample *sample = &g_array_index (samples, Sample, i);

      set_value (decoder,
                 trc_probe_describe_sample (decoder, &fields[i], sample->category, sample->name,
                                            sample->reading->unit),
                 sample, id == TRC_PROBE_BATTERY);
    }
}
