/* heapprofd's profiles. A dump gives, for each callstack, its totals since the start. A sample here
 * holds what its dump adds to the one before, so that samples can be summed over any range. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-callstack.h"
#include "formats/perfetto/trc-perfetto-probes.h"
#include "ir/trc-sample-values.h"

enum
{
  DUMP_PID = 1,
  DUMP_SAMPLE = 2,
  DUMP_WAS_REJECTED = 4,
  DUMP_HAS_OVERRUN = 7,
  DUMP_IS_CORRUPTED = 8,
  DUMP_HIT_GUARDRAIL = 10,
  DUMP_HEAP_NAME = 11,

  SAMPLE_CALLSTACK = 1,
  SAMPLE_ALLOCATED = 2,
  SAMPLE_FREED = 3,
  SAMPLE_AT_PEAK = 8,
};

/* Of a callstack, or of a whole heap. */
typedef struct
{
  guint64 key;
  guint latest;    /* The index of its sum, plus one. */
  guint64 reading; /* The time of a heap's latest dump. */
  gint64 allocated;
  gint64 live;
} Totals;

static gint64
get_size (TrcWire message, guint32 number)
{
  return (gint64) MIN (trc_wire_find (message, number).value, (guint64) TRC_TIME_LIMIT);
}

static TrcPerfettoHeapSum *
get_sum (const GArray *sums, guint index)
{
  return &g_array_index (sums, TrcPerfettoHeapSum, index - 1);
}

static void
add_sum (GArray *sums, Totals *totals, TrcPerfettoHeapSum sum)
{
  sum.previous = totals->latest;
  g_array_append_val (sums, sum);
  totals->latest = sums->len;
}

static void
add_sample (GArray *sums, Totals *heap, Totals *stack, TrcWire sample, guint64 position)
{
  gint64 allocated = MAX (get_size (sample, SAMPLE_ALLOCATED), get_size (sample, SAMPLE_AT_PEAK));
  gint64 live = MAX (allocated - get_size (sample, SAMPLE_FREED), 0);

  /* A callstack that held nothing may be forgotten, and then counts from zero again. */
  add_sum (sums, stack,
           (TrcPerfettoHeapSum){
               position, allocated >= stack->allocated ? allocated - stack->allocated : allocated,
               live, live });
  heap->live = trc_time_add (heap->live, live - stack->live);
  stack->allocated = allocated;
  stack->live = live;
}

static gboolean
is_incomplete (TrcWire dump)
{
  for (TrcWireField field; trc_wire_next (&dump, &field);)
    if (field.value != 0 &&
        (field.number == DUMP_WAS_REJECTED || field.number == DUMP_HAS_OVERRUN ||
         field.number == DUMP_IS_CORRUPTED || field.number == DUMP_HIT_GUARDRAIL))
      return TRUE;

  return FALSE;
}

static void
send_dump (TrcPerfettoScanner *scanner,
           TrcSet *totals,
           const TrcPerfettoEntry *entry,
           TrcWire dump,
           guint64 position)
{
  GArray *sums = scanner->source->heap_sums;
  TrcWire name = trc_wire_clip (trc_wire_find (dump, DUMP_HEAP_NAME).bytes, TRC_MAX_PATH_LENGTH);
  guint64 stated = trc_wire_find (dump, TRC_HEAP_DUMP_TIME).value;
  guint64 reading = stated != 0 ? stated : entry->reading;
  TrcSignatureKey key = trc_probe_make_key (scanner, TRC_PROBE_HEAP_SIZE);
  gint64 pid = (guint32) trc_wire_find (dump, DUMP_PID).value;
  Totals *heap = trc_set_ensure_row (
      totals, &scanner->arena, sizeof (Totals),
      trc_key_add_text (trc_key_add (trc_key_add (1, entry->state->sequence), (guint64) pid),
                        trc_wire_get_text (name), trc_wire_get_length (name)));

  if (is_incomplete (dump))
    trc_scanner_notice (&scanner->parent,
                        _ ("The heap profiler gave up on a process, so its profile ends early"),
                        trc_perfetto_get_offset (scanner->source, position));

  g_string_printf (scanner->text, "Heap%s%.*s", trc_wire_is_empty (name) ? "" : " ",
                   (int) trc_wire_get_length (name), trc_wire_get_text (name));
  key.pid = pid;
  trc_signature_key_set_track (&key, "Memory");
  trc_signature_key_set_name (&key, scanner->text->str);

  /* The parts of a large dump have one time, and give one size. */
  if (heap->latest == 0 || heap->reading != reading)
    {
      g_array_append_vals (sums, &(TrcPerfettoHeapSum){ position }, 1);
      heap->latest = sums->len;
      heap->reading = reading;
      trc_probe_send (scanner, entry, key, reading, position);
    }

  key.event_class = trc_probe_make_key (scanner, TRC_PROBE_HEAP_SAMPLE).event_class;
  for (TrcWire sample; trc_probe_next (scanner, entry, &dump, DUMP_SAMPLE, &sample, &position);)
    {
      guint64 iid = trc_wire_find (sample, SAMPLE_CALLSTACK).value;

      trc_perfetto_check_callstack (scanner, entry, iid);
      add_sample (sums, heap,
                  trc_set_ensure_row (totals, &scanner->arena, sizeof (Totals),
                                      trc_key_add (heap->key, iid)),
                  sample, position);
      trc_probe_send (scanner, entry, key, reading, position);
    }

  get_sum (sums, heap->latest)->live = heap->live;
}

/* What a callstack holds at a dump and at every later one was never freed. Each sample gets the
 * part of that which is new, so that together they come to what is live at the last dump. */
static void
find_unfreed (const GArray *sums)
{
  for (guint i = sums->len; i > 0; i--)
    {
      TrcPerfettoHeapSum *sum = get_sum (sums, i);
      TrcPerfettoHeapSum *previous = sum->previous != 0 ? get_sum (sums, sum->previous) : NULL;

      if (previous != NULL)
        {
          previous->unfreed = MIN (previous->live, sum->unfreed);
          sum->unfreed -= previous->unfreed;
        }
    }
}

void
trc_probe_send_heaps (TrcPerfettoScanner *scanner, TrcPerfettoLater *packets, guint n_packets)
{
  g_autoptr (TrcSet) totals = trc_set_new (NULL);
  guint64 position;

  for (const TrcPerfettoLater *packet = packets; packet < packets + n_packets; packet++)
    for (TrcWire rest = packet->message, dump;
         trc_probe_next (scanner, &packet->entry, &rest, TRC_HEAP_DUMP, &dump, &position);)
      send_dump (scanner, totals, &packet->entry, dump, position);

  find_unfreed (scanner->source->heap_sums);
}

void
trc_probe_decode_heap (const TrcPerfettoSource *source,
                       TrcPerfettoDecoder *decoder,
                       TrcProbeClass id,
                       TrcWire message,
                       TrcField *payload)
{
  const TrcPerfettoHeapSum *sum =
      TRC_FIND_LATEST (source->heap_sums, TrcPerfettoHeapSum, decoder->position);
  TrcField *values;

  if (id == TRC_PROBE_HEAP_SIZE)
    {
      trc_field_set_signed (
          trc_probe_describe_sample (decoder, trc_probe_begin_samples (decoder, payload, 1), NULL,
                                     NULL, "B"),
          sum->live);
      return;
    }

  trc_perfetto_decoder_begin (decoder, payload, 2);
  values = trc_perfetto_add_member (payload, TRC_SAMPLE_VALUES_KEY);
  trc_perfetto_decoder_begin (decoder, values, 4);
  trc_perfetto_add_integer (values, TRC_HEAP_SUM_ALLOCATED, sum->allocated);
  trc_perfetto_add_integer (
      values, TRC_HEAP_SUM_GROWTH,
      sum->live - (sum->previous != 0 ? get_sum (source->heap_sums, sum->previous)->live : 0));
  trc_perfetto_add_integer (values, "live", sum->live);
  trc_perfetto_add_integer (values, TRC_HEAP_SUM_UNFREED, sum->unfreed);
  trc_perfetto_decode_interned_callstack (source, decoder,
                                          trc_perfetto_add_member (payload, TRC_PERFETTO_STACK_KEY),
                                          trc_wire_find (message, SAMPLE_CALLSTACK).value);
}
