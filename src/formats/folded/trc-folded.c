/* Folded stacks: lines of "root;child;leaf COUNT". A locator is the offset of a line. */

#include "formats/folded/trc-folded.h"

#include <glib/gi18n.h>

#include "formats/kit/trc-classes.h"
#include "formats/kit/trc-json-number.h"
#include "formats/kit/trc-lines.h"
#include "formats/kit/trc-lone-thread.h"
#include "formats/kit/trc-members.h"
#include "formats/kit/trc-stack-tree.h"

#define N_STUDIED_LINES 200

typedef struct
{
  TrcSource parent;
  gboolean is_differential; /* Each line has a count before and one after. */
} Source;

typedef struct
{
  TrcChars stack;
  gint64 count;
  gint64 earlier_count;
  gboolean is_whole;
} Line;

/* What the first lines are like. */
typedef struct
{
  guint n_stacks;
  guint n_nested;
  guint n_with_two_counts;
  guint n_strange;
} Study;

static gboolean
is_comment (TrcChars line)
{
  TrcChars word = trc_chars_take_until (&line, " ");

  return trc_chars_equals (word, "#") || trc_chars_equals (word, "//");
}

/* Leaves what comes before the count in @line. That is nothing for a sample without a stack. */
static gboolean
take_count (TrcChars *line, gint64 *count, gboolean *is_whole)
{
  const char *from = line->end;

  while (from > line->begin && (g_ascii_isdigit (from[-1]) || from[-1] == '.'))
    from--;
  if (from == line->end || (from > line->begin && from[-1] != ' ' && from[-1] != '\t') ||
      !trc_json_to_scaled (&(TrcJsonValue){ from, (gsize) (line->end - from) }, 0, count,
                           is_whole) ||
      *count > TRC_TIME_LIMIT)
    return FALSE;

  *line = trc_chars_trim ((TrcChars){ line->begin, from });
  return TRUE;
}

static gboolean
parse (TrcChars text, gboolean is_differential, Line *line)
{
  line->stack = text;
  return !is_comment (text) && memchr (text.begin, '\0', trc_chars_length (text)) == NULL &&
         take_count (&line->stack, &line->count, &line->is_whole) &&
         (!is_differential || take_count (&line->stack, &line->earlier_count, NULL));
}

static Study
study_lines (GBytes *bytes)
{
  TrcChars rest = trc_get_file_text (bytes);
  Study study = { 0 };

  for (guint i = 0; i < N_STUDIED_LINES && !trc_chars_is_empty (rest); i++)
    {
      TrcChars text = trc_take_short_line (&rest);
      Line line;

      if (!parse (text, FALSE, &line))
        {
          study.n_strange += !trc_chars_is_empty (text) && !is_comment (text);
          continue;
        }

      /* Prose and source code have a space after their semicolons. */
      study.n_stacks++;
      study.n_nested += trc_chars_find (text, ";") != trc_chars_find (text, "; ");
      study.n_with_two_counts += parse (text, TRUE, &line);
    }

  return study;
}

static gboolean
recognise (const TrcInput *input)
{
  Study study = study_lines (input->bytes);

  return study.n_nested > 0 && study.n_stacks >= study.n_strange;
}

static TrcSource *
open_source (const TrcInput *input, GError **error)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new_with_clock ("none");
  Study study = study_lines (input->bytes);
  Source *self;

  trc_stream_class_add_dynamic_class (trace_class->stream_classes->pdata[0], "sample");
  self = trc_source_new (&trc_folded_format, trace_class, input->name, input->bytes);
  self->is_differential = study.n_with_two_counts == study.n_stacks;
  return &self->parent;
}

static guint
count_functions (TrcChars stack)
{
  guint count = 0;

  for (; !trc_chars_is_empty (stack); count++)
    trc_chars_take_until (&stack, ";");

  return count;
}

static gboolean
read_line (TrcScanner *scanner, TrcChars text, guint64 offset)
{
  Line line;

  if (!parse (text, ((Source *) scanner->source)->is_differential, &line))
    return is_comment (text);

  if (!line.is_whole)
    trc_scanner_notice (scanner, _ ("A count has a fraction, and was rounded"), offset);
  if (trc_chars_length (line.stack) > TRC_STACK_TREE_MAX_DEPTH &&
      count_functions (line.stack) > TRC_STACK_TREE_MAX_DEPTH)
    trc_scanner_notice (
        scanner,
        _ ("A stack is deeper than the limit of 1,024, and has lost its outermost functions"),
        offset);

  trc_batch_add_event (&scanner->batch, scanner->shared, TRC_TIME_NONE, 0, offset);
  return TRUE;
}

static void
read_source (TrcSource *source, TrcIntake *intake)
{
  TrcEventClass *sample = trc_source_get_class (source, 0);

  if (((Source *) source)->is_differential)
    trc_problems_add_notice (intake->problems, source->trace->name,
                             _ ("Each line has two counts, and the second is taken as its weight"),
                             TRC_OFFSET_NONE);

  trc_stack_tree_set_role (intake->roles, sample, 0, TRC_UNIT_SAMPLES);
  trc_scan_lines (
      &(TrcScan){ source, intake, (gpointer) trc_intern_lone_thread (source, intake, sample) },
      &(TrcLineFuncs){ read_line }, trc_get_file_text (source->bytes));
}

/* A suffix such as "_[k]" only chooses the colour of a flame graph's box. */
static TrcChars
take_function (TrcChars *stack)
{
  TrcChars name = trc_chars_take_until (stack, ";");
  gsize suffix_length = strlen ("_[k]");

  if (trc_chars_length (name) > suffix_length && name.end[-1] == ']' &&
      memcmp (name.end - suffix_length, "_[", 2) == 0)
    name.end -= suffix_length;

  return name;
}

static void
decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  gboolean is_differential = ((const Source *) source)->is_differential;
  TrcChars rest = trc_source_get_text_from (source, locator);
  TrcMembers payload = trc_members_begin (event, TRC_SCOPE_PAYLOAD);
  TrcField *functions;
  guint depth;
  Line line;

  if (!parse (trc_take_short_line (&rest), is_differential, &line))
    return;

  depth = count_functions (line.stack);
  functions = trc_members_add_array (&payload, TRC_STACK_TREE_STACK_KEY,
                                     MIN (depth, TRC_STACK_TREE_MAX_DEPTH));
  while (depth-- > 0)
    {
      TrcChars name = take_function (&line.stack);

      if (depth < TRC_STACK_TREE_MAX_DEPTH)
        trc_field_set_string (&functions[depth], payload.arena, name.begin,
                              trc_chars_length (name));
    }

  trc_members_add_integer (&payload, trc_sample_unit_words[TRC_UNIT_SAMPLES], line.count);
  if (is_differential)
    trc_members_add_integer (&payload, "samples_before", line.earlier_count);
}

const TrcFormat trc_folded_format = {
  .name = "folded",
  .size = sizeof (Source),
  .locates_by_offset = TRUE,
  .recognise = recognise,
  .open = open_source,
  .read = read_source,
  .decode = decode,
};
