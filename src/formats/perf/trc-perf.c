#include <glib/gi18n.h>

#include "formats/kit/trc-classes.h"
#include "formats/perf/trc-perf-private.h"
#include "ir/trc-trace-symbols.h"

/* Damage can leave very many short stretches, and each piece has a cost. */
#define MAX_PIECES 4096

/* These samples were dropped on purpose, by a filter. */
#define MISC_FILTERED 0x8000

static gboolean
is_big_endian (const TrcInput *input)
{
  return trc_chars_starts_with (trc_chars_from_bytes (input->bytes), "2ELIFREP");
}

static gboolean
recognise (const TrcInput *input)
{
  return trc_chars_starts_with (trc_chars_from_bytes (input->bytes), "PERFILE2") ||
         is_big_endian (input);
}

static TrcSource *
open_source (const TrcInput *input, GError **error)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new_with_clock ("perf_clock");
  TrcPerfData *self = trc_perf_source_new (&trc_perf_format, trace_class, input);

  trc_attributes_set (&self->parent.parent.trace->attributes, TRC_ENDS_AT_SYMBOL_KEY,
                      g_variant_new_boolean (TRUE));
  self->is_big_endian = is_big_endian (input);
  self->attrs = g_ptr_array_new_with_free_func (trc_perf_attr_free);
  self->attrs_by_id = g_hash_table_new (NULL, NULL);
  self->build_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->header_problems = trc_problems_new ();
  self->map_locators = g_array_new (FALSE, FALSE, sizeof (guint64));
  self->unwinder = trc_perf_unwinder_new (self);
  if (trc_perf_read_header (self, error))
    return &self->parent.parent;

  trc_source_free (&self->parent.parent);
  return NULL;
}

/* A buffer is written out in one go, so the record before a loss is mostly of the same CPU. */
static void
send_loss (TrcScanner *scanner, TrcPerfRecord record, gint64 previous_ns)
{
  const TrcPerfData *self = (const TrcPerfData *) scanner->source;
  gint64 time_ns = trc_perf_take_origin (self, &record.body).time_ns;
  gboolean is_of_samples = record.type == TRC_PERF_RECORD_LOST_SAMPLES;
  guint64 count;

  trc_cursor_take (&record.body, is_of_samples ? 0 : sizeof (guint64));
  count = trc_cursor_take_u64 (&record.body);

  /* When it ends, perf states the losses of each event once more, without a time. */
  if (count > 0 && !(is_of_samples && ((record.misc & MISC_FILTERED) != 0 ||
                                       (time_ns == TRC_TIME_NONE && self->has_lost_records))))
    trc_batch_add (&scanner->batch, trc_message_new_loss (scanner->source->stream, count,
                                                          MIN (previous_ns, time_ns), time_ns));
}

static void
read_stretch (TrcScanner *scanner, TrcPerfStretch stretch)
{
  const TrcPerfData *self = (const TrcPerfData *) scanner->source;
  TrcCursor cursor = trc_perf_seek (self, stretch.begin);
  gint64 previous_ns = TRC_TIME_NONE;
  TrcPerfSideRecord side;
  TrcPerfSample sample;
  TrcPerfRecord record;

  for (guint64 at = stretch.begin; at < stretch.end && trc_perf_take_record (&cursor, &record);
       at += record.size)
    if (trc_perf_parse_sample (self, &record, &sample) && sample.attr->kind != NULL)
      {
        trc_perf_send_sample (scanner, sample.attr->kind, &sample.origin, at);
        previous_ns = sample.origin.time_ns;
      }
    else if (trc_perf_parse_side_record (self, &record, &side))
      trc_perf_send_side_event (scanner, side.index, &side.origin, at);
    else if (record.type == TRC_PERF_RECORD_LOST || record.type == TRC_PERF_RECORD_LOST_SAMPLES)
      send_loss (scanner, record, previous_ns);
}

static void
read_piece (TrcScanner *scanner, guint index)
{
  const GArray *stretches = scanner->shared;
  guint64 n_pieces = MIN (stretches->len, MAX_PIECES), length = stretches->len;

  for (guint64 i = length * index / n_pieces; i < length * (index + 1) / n_pieces; i++)
    read_stretch (scanner, g_array_index (stretches, TrcPerfStretch, i));
}

static void
read_source (TrcSource *source, TrcIntake *intake)
{
  TrcPerfData *self = (TrcPerfData *) source;
  g_autoptr (GArray) stretches = trc_perf_survey (self, intake);

  trc_problems_merge (intake->problems, self->header_problems);
  trc_perf_name_attrs (self);
  trc_scan_pieces (&(TrcScan){ source, intake, stretches }, MIN (stretches->len, MAX_PIECES),
                   read_piece);
  trc_perf_source_set_roles (&self->parent, intake);

  for (guint i = 0; i < self->attrs->len; i++)
    {
      const TrcPerfAttr *attr = self->attrs->pdata[i];

      if (attr->n_samples > 0 && attr->user_registers != 0 && !trc_perf_can_unwind (self, attr))
        trc_problems_add_notice (intake->problems, source->trace->name,
                                 _ ("DWARF stacks are unwound only for x86-64. Open the text of "
                                    "“perf script” to see the callers"),
                                 TRC_OFFSET_NONE);
    }
}

static void
clear_source (TrcSource *source)
{
  TrcPerfData *self = (TrcPerfData *) source;

  trc_perf_unwinder_free (self->unwinder);
  g_array_unref (self->map_locators);
  trc_problems_free (self->header_problems);
  g_clear_pointer (&self->tracepoints, trc_tracepoints_free);
  g_hash_table_unref (self->build_ids);
  g_hash_table_unref (self->attrs_by_id);
  g_ptr_array_unref (self->attrs);
  g_clear_pointer (&self->unpacked, g_bytes_unref);
  trc_perf_source_clear (&self->parent);
}

const TrcFormat trc_perf_format = {
  .name = "perf",
  .size = sizeof (TrcPerfData),
  .finds_own_start = TRUE,
  .recognise = recognise,
  .open = open_source,
  .read = read_source,
  .decode = trc_perf_decode,
  .hash_sample = trc_perf_hash_sample,
  .clear = clear_source,
};
