/* Chains the bundles of each CPU, for what one bundle alone does not tell: who ran before its first
 * switch, and from when events were lost. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-extensions.h"
#include "formats/perfetto/trc-perfetto-ftrace.h"
#include "formats/perfetto/trc-perfetto-survey-private.h"

#define FTRACE_CLOCK_BOOT 0
#define FTRACE_CLOCK_MONOTONIC_RAW 4

#define SYSTEM_UTSNAME 1
#define UTSNAME_RELEASE 3
#define UTSNAME_MACHINE 4
#define MAX_UTSNAME_LENGTH 64

#define DESCRIBED_NUMBER 1
#define DESCRIBED_TYPE 2
#define TYPE_NAME 1

/* The index of bundles has an entry for so many positions: the number of bundles before them. */
#define INDEX_STEP 4096

/* Indexes of bundles, plus one. */
typedef struct
{
  guint64 number;
  guint latest;
  guint latest_switch;
} Cpu;

typedef struct
{
  guint64 number;
  TrcStream *stream;
} Machine;

static void
take_utsname (TrcPerfettoSurvey *self, TrcWire system, guint32 number, const char *key)
{
  TrcWire text =
      trc_wire_clip (trc_wire_find (trc_wire_find (system, SYSTEM_UTSNAME).bytes, number).bytes,
                     MAX_UTSNAME_LENGTH);

  if (!trc_wire_is_empty (text))
    trc_attributes_set_text (&self->source->parent.trace->environment, key,
                             trc_wire_get_text (text), trc_wire_get_length (text));
}

void
trc_perfetto_survey_add_system (TrcPerfettoSurvey *self, TrcWire system)
{
  take_utsname (self, system, UTSNAME_RELEASE, "kernel_release");
  take_utsname (self, system, UTSNAME_MACHINE, "machine");
}

/* The recorder repeats its descriptions, for the sake of ring buffers. */
static void
describe_event (TrcPerfettoSource *source, guint32 machine, TrcWire message)
{
  TrcWire type = trc_wire_find (message, DESCRIBED_TYPE).bytes;
  TrcDescribedEvent *event = trc_set_ensure_row (
      source->kernel_events, &source->arena, sizeof *event,
      (guint64) machine << 32 | (guint32) trc_wire_find (message, DESCRIBED_NUMBER).value);

  if (event->schema != NULL)
    return;

  event->name = trc_wire_clip (trc_wire_find (type, TYPE_NAME).bytes, TRC_MAX_NAME_LENGTH);
  event->schema = trc_perfetto_read_flat_type (type, &source->arena);
}

const TrcDescribedEvent *
trc_perfetto_find_described_event (const TrcPerfettoSource *self,
                                   const TrcStream *stream,
                                   guint32 number)
{
  return trc_set_lookup_row (self->kernel_events, (guint64) stream->machine << 32 | number);
}

static const TrcStream *
get_stream (TrcPerfettoSurvey *self, guint32 number)
{
  const TrcStream *own = self->source->streams[TRC_PERFETTO_FTRACE];
  Machine *machine;

  if (number == 0)
    return own;

  machine = trc_set_ensure_row (self->machines, &self->arena, sizeof (Machine), number);
  if (machine->stream == NULL)
    {
      machine->stream =
          trc_trace_add_stream (own->trace, own->stream_class, own->trace->streams->len);
      machine->stream->machine = number;
    }

  return machine->stream;
}

TrcPerfettoClock *
trc_perfetto_survey_add_bundle (TrcPerfettoSurvey *self,
                                const guint8 *start,
                                TrcWire message,
                                guint32 machine)
{
  TrcPerfettoBundle bundle = { trc_perfetto_survey_locate (self, start), start, message,
                               get_stream (self, machine), .time = { G_MAXINT64, TRC_TIME_NONE } };
  guint64 clock = FTRACE_CLOCK_BOOT, ftrace_ns = 0, boot_ns = 0;
  GArray *bundles = self->source->bundles;
  gboolean has_switches = FALSE;
  Cpu *cpu;

  for (TrcWireField field; trc_wire_next (&message, &field);)
    if (field.number == TRC_BUNDLE_CPU)
      bundle.cpu = (gint32) (field.value & G_MAXINT32);
    else if (field.number == TRC_BUNDLE_FOLLOWS_LOSS)
      bundle.follows_loss = field.value != 0;
    else if (field.number == TRC_BUNDLE_COMPACT)
      has_switches |=
          !trc_wire_is_empty (trc_wire_find (field.bytes, TRC_COMPACT_SWITCH_TIME).bytes);
    else if (field.number == TRC_BUNDLE_CLOCK)
      clock = field.value;
    else if (field.number == TRC_BUNDLE_FTRACE_TIME)
      ftrace_ns = field.value;
    else if (field.number == TRC_BUNDLE_BOOT_TIME)
      boot_ns = field.value;
    else if (field.number == TRC_BUNDLE_DESCRIPTION)
      describe_event (self->source, machine, field.bytes);

  cpu = trc_set_ensure_row (self->cpus, &self->arena, sizeof (Cpu),
                            (guint64) machine << 32 | (guint64) bundle.cpu);
  if (bundle.follows_loss)
    cpu->latest_switch = 0;

  while (self->source->bundle_index->len <= bundle.position / INDEX_STEP)
    g_array_append_val (self->source->bundle_index, bundles->len);

  bundle.previous = cpu->latest;
  bundle.previous_switch = cpu->latest_switch;
  g_array_append_val (bundles, bundle);
  cpu->latest = bundles->len;
  cpu->latest_switch = has_switches ? bundles->len : cpu->latest_switch;

  if (ftrace_ns != 0 && boot_ns != 0)
    trc_perfetto_clocks_tie_ftrace (self->clocks, ftrace_ns, boot_ns);

  return trc_perfetto_clocks_get (self->clocks, 0,
                                  clock == FTRACE_CLOCK_BOOT            ? TRC_CLOCK_BOOTTIME
                                  : clock == FTRACE_CLOCK_MONOTONIC_RAW ? TRC_CLOCK_MONOTONIC_RAW
                                                                        : TRC_CLOCK_FTRACE);
}

TrcPerfettoClock *
trc_perfetto_survey_add_cut_bundle (TrcPerfettoSurvey *self, const guint8 *start, TrcWire *message)
{
  GArray *bundles = self->source->bundles;
  TrcPerfettoClock *clock;
  TrcWireField field;

  if (trc_wire_find (*message, TRC_BUNDLE_CPU).number == 0)
    return NULL;

  clock = trc_perfetto_survey_add_bundle (self, start, *message, 0);
  g_array_index (bundles, TrcPerfettoBundle, bundles->len - 1).is_cut = TRUE;
  while (trc_wire_next (message, &field))
    ;

  return clock;
}

TrcPerfettoBundle *
trc_perfetto_find_bundle (const TrcPerfettoSource *self, guint64 position)
{
  TrcPerfettoBundle *bundles = (TrcPerfettoBundle *) self->bundles->data;
  guint n_before = position / INDEX_STEP < self->bundle_index->len
                       ? g_array_index (self->bundle_index, guint, position / INDEX_STEP)
                       : self->bundles->len;

  while (n_before < self->bundles->len && bundles[n_before].position <= position)
    n_before++;

  return n_before > 0 ? &bundles[n_before - 1] : NULL;
}

/* The file does not say how many events were lost, so the count is 0. */
static TrcMessage
describe_loss (const TrcPerfettoSource *self, const TrcPerfettoBundle *bundle)
{
  gint64 end_ns = bundle->time.end_ns != TRC_TIME_NONE ? bundle->time.begin_ns : TRC_TIME_NONE;
  gint64 begin_ns =
      bundle->previous != 0
          ? g_array_index (self->bundles, TrcPerfettoBundle, bundle->previous - 1).time.end_ns
          : TRC_TIME_NONE;

  return trc_message_new_loss (bundle->stream, 0, begin_ns, end_ns);
}

void
trc_perfetto_send_ftrace_losses (const TrcPerfettoSource *self, TrcIntake *intake)
{
  for (guint i = 0; i < self->bundles->len; i++)
    {
      const TrcPerfettoBundle *bundle = &g_array_index (self->bundles, TrcPerfettoBundle, i);

      if (!bundle->follows_loss)
        continue;

      trc_intake_add (intake, describe_loss (self, bundle));
      trc_problems_add_notice (intake->problems, self->parent.trace->name,
                               _ ("The kernel discarded an unknown number of events"),
                               trc_perfetto_get_offset (self, bundle->position));
    }
}
