/* pprof's profiles: sums by stack, without times or threads. */

#include "formats/pprof/trc-pprof.h"

#include <glib/gi18n.h>

#include "base/trc-location.h"
#include "formats/kit/trc-classes.h"
#include "formats/kit/trc-lone-thread.h"
#include "formats/kit/trc-stack-tree.h"
#include "formats/pprof/trc-pprof-private.h"

#define MAX_LABELS 256u
#define LAST_KNOWN_FIELD 16

enum
{
  SAMPLE_LOCATION = 1,
  SAMPLE_VALUE,
  SAMPLE_LABEL,
  LABEL_KEY = 1,
  LABEL_STRING,
  LABEL_NUMBER,
};

/* The members of the payload. */
enum
{
  VALUES,
  LABELS,
  LOCATIONS,
  PERIOD,
};

static TrcWire
get_file (GBytes *bytes)
{
  TrcChars text = trc_chars_from_bytes (bytes);

  return (TrcWire){ (const guint8 *) text.begin, (const guint8 *) text.end };
}

TrcChars
trc_pprof_get_string (const TrcPprofSource *self, guint64 index)
{
  return index < self->strings->len
             ? trc_chars_clip (trc_wire_to_chars (g_array_index (self->strings, TrcWire, index)),
                               TRC_MAX_SYMBOL_LENGTH)
             : trc_chars_from_string ("");
}

static guint
count_numbers (TrcWire message, guint32 number)
{
  TrcWireValues values = { message, number };
  guint count = 0;

  for (guint64 value; trc_wire_values_next (&values, &value);)
    count++;

  return count;
}

static gboolean
is_value_type (TrcWire message)
{
  TrcWireField field;

  while (trc_wire_next (&message, &field))
    if (field.type != TRC_WIRE_VARINT || field.number > 2)
      return FALSE;

  return trc_wire_is_empty (message);
}

/* It has no magic, and its fields come in any order. So it is judged by the first that tell: a
 * sample type, with a sample or the empty string that begins every table. */
static gboolean
recognise (const TrcInput *input)
{
  TrcWire rest = get_file (input->bytes);
  gboolean has_type = FALSE, has_strings = FALSE, has_sample = FALSE;

  for (TrcWireField field;
       !(has_type && (has_strings || has_sample)) && trc_wire_next (&rest, &field);)
    {
      gboolean is_type = field.number == TRC_PPROF_SAMPLE_TYPE;

      if (field.number > LAST_KNOWN_FIELD ||
          (field.number <= TRC_PPROF_STRING && field.type != TRC_WIRE_BYTES) ||
          ((is_type || field.number == TRC_PPROF_PERIOD_TYPE) && !is_value_type (field.bytes)) ||
          (field.number == TRC_PPROF_STRING && !has_strings && !trc_wire_is_empty (field.bytes)))
        return FALSE;

      has_type |= is_type && !trc_wire_is_empty (field.bytes);
      has_strings |= field.number == TRC_PPROF_STRING;
      has_sample |=
          field.number == TRC_PPROF_SAMPLE && count_numbers (field.bytes, SAMPLE_VALUE) > 0;
    }

  return has_type && (has_strings || has_sample);
}

static TrcSource *
open_source (const TrcInput *input, GError **error)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new_with_clock ("none");
  TrcPprofSource *self = trc_source_new (&trc_pprof_format, trace_class, input->name, input->bytes);
  TrcWireField field;

  self->file = get_file (input->bytes);
  self->strings = g_array_new (FALSE, FALSE, sizeof (TrcWire));
  for (TrcWire rest = self->file; trc_wire_next (&rest, &field);)
    if (field.number == TRC_PPROF_STRING)
      g_array_append_val (self->strings, field.bytes);

  trc_pprof_add_sample_class (self, self->parent.stream->stream_class);
  return &self->parent;
}

/* Returns FALSE for a sample that must be left out. */
static gboolean
check_sample (const TrcPprofSource *self,
              TrcWire sample,
              guint n_types,
              guint64 offset,
              TrcProblems *problems)
{
  const char *file = self->parent.trace->name;
  TrcWireValues values = { sample, SAMPLE_VALUE };
  gboolean is_negative = FALSE;
  guint n_values = 0;

  for (guint64 value; trc_wire_values_next (&values, &value); n_values++)
    is_negative |= (gint64) value < 0;

  if (n_values != n_types || !trc_wire_is_empty (values.message))
    {
      trc_problems_add (problems, file, _ ("A sample is damaged, and was left out"), offset,
                        trc_wire_get_length (sample));
      return FALSE;
    }

  if (is_negative)
    trc_problems_add_notice (
        problems, file,
        _ ("A value is negative, as in the difference of two profiles, and weighs nothing"),
        offset);
  if (count_numbers (sample, SAMPLE_LOCATION) > TRC_STACK_TREE_MAX_DEPTH)
    trc_problems_add_notice (
        problems, file,
        _ ("A stack is deeper than the limit of 1,024, and has lost its outermost functions"),
        offset);
  return TRUE;
}

/* @rest is what could not be read. Go writes the strings last, so a cut may leave none. */
static void
report_end (const TrcPprofSource *self, TrcWire rest, TrcProblems *problems)
{
  TrcWire cut = rest;
  TrcWireField field;

  if (!trc_wire_is_empty (rest) || self->strings->len == 0)
    trc_problems_add (problems, self->parent.trace->name,
                      trc_wire_get_length (rest) <= 2 || trc_wire_take_cut (&cut, &field)
                          ? _ ("The file is cut off")
                          : _ ("The profile is damaged, and the rest of it was left out"),
                      (guint64) (rest.at - self->file.at), trc_wire_get_length (rest));
}

static void
read_source (TrcSource *source, TrcIntake *intake)
{
  TrcPprofSource *self = (TrcPprofSource *) source;
  TrcEventClass *sample_class = trc_source_get_class (source, 0);
  const TrcSignature *signature = trc_intern_lone_thread (source, intake, sample_class);
  guint n_types = trc_wire_count (self->file, TRC_PPROF_SAMPLE_TYPE);
  TrcBatch batch = { trc_segment_new () };
  TrcWire rest = self->file;
  TrcWireField field;

  if (n_types > TRC_MAX_SAMPLE_TYPES)
    trc_problems_add (
        intake->problems, source->trace->name,
        _ ("There are more sample types than the limit of 64, and the rest were left out"),
        TRC_OFFSET_NONE, 0);

  for (guint64 offset = 0; trc_wire_next (&rest, &field);
       offset = (guint64) (rest.at - self->file.at))
    if (field.number == TRC_PPROF_SAMPLE && !g_cancellable_is_cancelled (intake->cancellable) &&
        check_sample (self, field.bytes, n_types, offset, intake->problems))
      trc_batch_add_event (&batch, signature, TRC_TIME_NONE, 0, offset);

  trc_batch_flush (&batch);
  g_ptr_array_add (intake->segments, batch.segment);
  report_end (self, rest, intake->problems);

  trc_role_table_set (intake->roles, sample_class, 0,
                      &(TrcRole){ TRC_ROLE_OCCURRENCE, .stack_path = "locations",
                                  .weight_path = self->weight_path, .unit = self->unit });
  trc_pprof_read_locations (self, intake);
  trc_progress_advance (intake->progress, trc_wire_get_length (self->file));
}

static void
set_string (const TrcPprofSource *self, TrcField *field, guint64 index, TrcArena *arena)
{
  TrcChars text = trc_pprof_get_string (self, index);

  trc_field_set_string (field, arena, text.begin, trc_chars_length (text));
}

static void
decode_labels (const TrcPprofSource *self, TrcWire sample, TrcField *labels, TrcArena *arena)
{
  guint length = MIN (trc_wire_count (sample, SAMPLE_LABEL), MAX_LABELS);

  trc_field_set_members (labels, arena, length);
  labels->length = 0;
  for (TrcWireField field; labels->length < length && trc_wire_next (&sample, &field);)
    if (field.number == SAMPLE_LABEL)
      {
        TrcField *label = &labels->children[labels->length++], key = *label;
        guint64 string = trc_wire_find (field.bytes, LABEL_STRING).value;

        set_string (self, &key, trc_wire_find (field.bytes, LABEL_KEY).value, arena);
        label->name = key.string;
        if (string != 0)
          set_string (self, label, string, arena);
        else
          trc_field_set_signed (label, (gint64) trc_wire_find (field.bytes, LABEL_NUMBER).value);
      }
}

static void
decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  const TrcPprofSource *self = (const TrcPprofSource *) source;
  TrcField *members = trc_event_add_scope (event, TRC_SCOPE_PAYLOAD)->children, *locations;
  TrcWire sample =
      trc_wire_find ((TrcWire){ self->file.at + locator, self->file.end }, TRC_PPROF_SAMPLE).bytes;
  TrcWireValues values = { sample, SAMPLE_VALUE }, ids = { sample, SAMPLE_LOCATION };
  guint depth = count_numbers (sample, SAMPLE_LOCATION);
  guint64 value;

  for (guint i = 0; i < self->n_types && trc_wire_values_next (&values, &value); i++)
    {
      gint64 limit = TRC_TIME_LIMIT / self->factors[i];

      trc_field_set_signed (&members[VALUES].children[i],
                            CLAMP ((gint64) value, -limit, limit) * self->factors[i]);
    }

  if (self->time_type >= 0)
    trc_field_set_signed (&members[PERIOD], members[VALUES].children[self->time_type].signed_value);
  decode_labels (self, sample, &members[LABELS], &event->arena);

  depth = MIN (depth, TRC_STACK_TREE_MAX_DEPTH);
  locations = trc_field_set_elements (&members[LOCATIONS], &event->arena, depth);
  for (guint i = 0; i < depth && trc_wire_values_next (&ids, &value); i++)
    trc_field_set_unsigned (&locations[i], value);
}

static void
clear_source (TrcSource *source)
{
  TrcPprofSource *self = (TrcPprofSource *) source;

  g_array_unref (self->strings);
  g_free (self->weight_path);
}

const TrcFormat trc_pprof_format = {
  .name = "pprof",
  .size = sizeof (TrcPprofSource),
  .locates_by_offset = TRUE,
  .recognise = recognise,
  .open = open_source,
  .read = read_source,
  .decode = decode,
  .clear = clear_source,
};
