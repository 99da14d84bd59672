/* The text of `perf script`. A locator is the offset of a sample's first line. */

#include <glib/gi18n.h>

#include "base/trc-demangle.h"
#include "base/trc-kernel-symbols.h"
#include "formats/kit/trc-classes.h"
#include "formats/kit/trc-lines.h"
#include "formats/kit/trc-printed-fields.h"
#include "formats/perf/trc-perf-script-line.h"
#include "formats/perf/trc-perf.h"
#include "ir/trc-profile.h"

#define MAX_DEPTH 1024

/* Before the first sample there may be a header, the end of a stack, and perf's warnings. */
#define MAX_LEADING_LINES 20000
#define MAX_STRANGE_LINES 20

/* So many switches show whether whole CPUs were recorded. */
#define N_STUDIED_SWITCHES 2000

#define RECORD_PREFIX "PERF_RECORD_"

typedef struct
{
  TrcPerfSource parent;
  TrcPrintedClasses printed;
} Script;

static gboolean
is_comment (TrcChars line)
{
  return trc_chars_equals (line, "#") || trc_chars_starts_with (line, "# ");
}

/* A damaged head must not pass for a frame, though its comm may be "cc1". */
static gboolean
is_indented (TrcChars text)
{
  return trc_chars_starts_with (text, "\t") || trc_chars_starts_with (text, " ");
}

static gboolean
recognise (const TrcInput *input)
{
  TrcChars text = trc_get_file_text (input->bytes);
  guint n_strange = 0;
  TrcPerfFrame frame;
  TrcPerfHead head;

  for (guint i = 0;
       i < MAX_LEADING_LINES && n_strange < MAX_STRANGE_LINES && !trc_chars_is_empty (text); i++)
    {
      TrcChars line = trc_take_short_line (&text);

      /* A damaged line of ftrace's text can look like one of these. */
      if (trc_chars_starts_with (line, "# tracer:"))
        return FALSE;
      if (trc_chars_is_empty (line) || is_comment (line))
        continue;
      if (trc_perf_parse_head (line, &head) &&
          (!trc_chars_is_empty (head.event) || trc_chars_starts_with (head.rest, RECORD_PREFIX) ||
           trc_perf_parse_frame (trc_chars_is_empty (head.rest)
                                     ? trc_take_short_line (&(TrcChars){ text.begin, text.end })
                                     : head.rest,
                                 &frame)))
        return TRUE;

      /* An archive may hold the text. */
      if (memchr (line.begin, '\0', trc_chars_length (line)) != NULL)
        return FALSE;

      n_strange += !trc_perf_parse_frame (line, &frame);
    }

  return FALSE;
}

static void
read_environment (TrcTrace *trace, TrcChars text)
{
  static const char *const keys[][2] = {
    { "# hostname : ", "hostname" },    { "# os release : ", "release" },
    { "# perf version : ", "version" }, { "# arch : ", "machine" },
    { "# cpudesc : ", "cpu" },
  };

  for (guint i = 0; i < MAX_LEADING_LINES && trc_chars_starts_with (text, "#"); i++)
    {
      TrcChars line = trc_take_short_line (&text);

      for (gsize k = 0; k < G_N_ELEMENTS (keys); k++)
        if (trc_chars_take (&line, keys[k][0]))
          trc_attributes_set_text (&trace->environment, keys[k][1], line.begin,
                                   trc_chars_length (line));
    }
}

static TrcSource *
open_source (const TrcInput *input, GError **error)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new_with_clock ("perf_clock");
  TrcPrintedClasses printed = trc_printed_classes_add (trace_class);
  Script *self = trc_perf_source_new (&trc_perf_script_format, trace_class, input);

  self->printed = printed;
  read_environment (self->parent.parent.trace, trc_get_file_text (input->bytes));
  return &self->parent.parent;
}

static void
study_switches (Script *self, TrcChars text, GCancellable *cancellable)
{
  for (guint i = 0; i < N_STUDIED_SWITCHES && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const char *begin = trc_chars_find (text, " " TRC_PERF_SCHED_SWITCH ":");
      TrcPrintedSwitch change;
      TrcPerfHead head;

      if (begin == NULL)
        return;

      while (begin > text.begin && begin[-1] != '\n' && begin[-1] != '\r')
        begin--;
      text.begin = begin;
      if (!trc_perf_parse_head (trc_chars_trim (trc_chars_take_line (&text)), &head))
        continue;

      trc_perf_take_last_frame (&head.rest);
      if (trc_parse_printed_switch (head.rest, &change))
        trc_perf_source_note_switch (&self->parent, head.origin.cpu, change.prev.pid,
                                     change.next.pid);
    }
}

/* Returns FALSE for a record that gives no event. @text follows its prefix. */
static gboolean
find_side_class (TrcChars text, TrcPerfSideClass *index)
{
  if (trc_chars_take (&text, "SWITCH_CPU_WIDE ") || trc_chars_take (&text, "SWITCH "))
    *index = trc_chars_starts_with (text, "OUT") ? TRC_PERF_SWITCH_OUT : TRC_PERF_SWITCH_IN;
  else if (trc_chars_starts_with (text, "COMM exec:"))
    *index = TRC_PERF_EXEC;
  else if (trc_chars_starts_with (text, "EXIT("))
    *index = TRC_PERF_EXIT;
  else
    return FALSE;

  return TRUE;
}

static void
note_thread (TrcScanner *scanner, TrcPerfOrigin origin, TrcChars comm)
{
  TrcTaskNote *note = trc_task_notes_ensure (scanner->notes, TRC_ID_NONE, origin.tid);

  if (origin.pid != TRC_ID_NONE)
    note->owner_pid = origin.pid;

  /* perf calls a thread ":1234" until it knows the name. */
  if (!trc_chars_is_empty (comm) && *comm.begin != ':')
    note->name = comm;
}

static void
read_record (TrcScanner *scanner, const TrcPerfHead *head, TrcChars text, guint64 offset)
{
  TrcPerfSideClass index;
  gint64 count = 0;

  if (find_side_class (text, &index))
    trc_perf_send_side_event (scanner, index, &head->origin, offset);
  else if (trc_chars_take (&text, "LOST") && trc_chars_take_number_back (&text, &count))
    trc_batch_add (&scanner->batch,
                   trc_message_new_loss (scanner->source->stream, (guint64) count,
                                         head->origin.time_ns, head->origin.time_ns));
}

typedef struct
{
  TrcScanner parent;
  const TrcPerfKind *recent_kind; /* It spares most samples the source's lock. */
} Scanner;

static void
read_sample (Scanner *self, const TrcPerfHead *head, guint64 offset)
{
  /* A text that does not name its event is most likely of the default one. */
  gboolean is_named = !trc_chars_is_empty (head->event);
  TrcChars name = is_named ? head->event : trc_chars_from_string ("sample");

  if (self->recent_kind == NULL || !trc_chars_equals (name, self->recent_kind->event_class->name))
    self->recent_kind =
        trc_perf_source_ensure_kind ((TrcPerfSource *) self->parent.source, name,
                                     is_named ? trc_perf_find_measure (name) : TRC_PERF_CYCLES);

  if (self->recent_kind != NULL)
    trc_perf_send_sample (&self->parent, self->recent_kind, &head->origin, offset);
  else
    trc_scanner_report (
        &self->parent,
        _ ("There are more kinds of event than the limit of 4,096, and the rest were left out"),
        offset, 0);
}

/* Frames are read with the head before them. */
static gboolean
read_line (TrcScanner *scanner, TrcChars line, guint64 offset)
{
  TrcPerfFrame frame;
  TrcPerfHead head;

  if (is_comment (line))
    return memchr (line.begin, '\0', trc_chars_length (line)) == NULL;
  if (!trc_perf_parse_head (line, &head))
    return trc_chars_starts_with (line, RECORD_PREFIX) ||
           (trc_perf_parse_frame (line, &frame) &&
            is_indented (trc_source_get_text_from (scanner->source, offset))) ||
           trc_perf_is_source_line (line) || trc_perf_is_aside (line);

  if (!trc_chars_take (&head.rest, RECORD_PREFIX))
    read_sample ((Scanner *) scanner, &head, offset);
  else if (head.origin.time_ns > 0)
    read_record (scanner, &head, head.rest, offset);
  else
    return TRUE;

  if (head.origin.tid != TRC_ID_NONE)
    note_thread (scanner, head.origin, head.comm);
  return TRUE;
}

static void
read_source (TrcSource *source, TrcIntake *intake)
{
  static const TrcLineFuncs funcs = { read_line };
  TrcChars text = trc_get_file_text (source->bytes);

  study_switches ((Script *) source, text, intake->cancellable);
  trc_scan_lines (&(TrcScan){ source, intake, NULL, sizeof (Scanner) }, &funcs, text);
  trc_perf_source_set_roles ((TrcPerfSource *) source, intake);
}

/* Takes the next frame of a stack, which ends at any other line. */
static gboolean
take_frame (TrcChars *lines, TrcPerfFrame *frame)
{
  for (int i = 0; i < 2; i++)
    {
      gboolean is_frame = is_indented (*lines);
      TrcChars line = trc_take_short_line (lines);
      TrcPerfHead head;

      if (trc_perf_parse_head (line, &head))
        return FALSE;
      if (is_frame && trc_perf_parse_frame (line, frame))
        return TRUE;
      if (!trc_perf_is_source_line (line))
        return FALSE;
    }

  return FALSE;
}

/* Without a symbol, it is the module's name in brackets. */
static char *
dup_function (TrcPerfFrame frame)
{
  g_autofree char *symbol = g_strndup (frame.symbol.begin, trc_chars_length (frame.symbol));
  g_autofree char *module = NULL;

  /* A symbol may end in its version, as "memcpy@@GLIBC_2.14" does. */
  if (strstr (symbol, "@@") != NULL || strstr (symbol, "@GLIB") != NULL)
    *strchr (symbol, '@') = '\0';
  if (*symbol != '\0' && !g_str_equal (symbol, TRC_UNKNOWN_FUNCTION))
    return trc_demangle_with_parameters (symbol);
  if (trc_chars_starts_with (frame.module, "[kernel"))
    return g_strdup (TRC_KERNEL_PATH);

  trc_chars_take_back (&frame.module, " (deleted)");
  module = g_strndup (frame.module.begin, trc_chars_length (frame.module));
  if (*module == '[')
    return g_steal_pointer (&module);

  return *module == '/' ? g_strdup_printf ("[%s]", trc_path_get_name (module))
                        : g_strdup (TRC_UNKNOWN_FUNCTION);
}

/* @own is the frame in the head's line, which counts only if none follow. */
static void
add_stack (const TrcMembers *payload, TrcChars own, TrcChars lines)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (TrcPerfFrame));
  TrcPerfFrame frame;
  TrcField *elements;

  while (frames->len < MAX_DEPTH && take_frame (&lines, &frame))
    g_array_append_val (frames, frame);
  if (frames->len == MAX_DEPTH && take_frame (&lines, &frame))
    trc_members_add_text (
        payload, "left_out",
        trc_chars_from_string (_ ("The stack is deeper than the limit of 1,024 frames")));
  if (frames->len == 0 && trc_perf_parse_frame (own, &frame))
    g_array_append_val (frames, frame);

  elements = trc_members_add_array (payload, "stack", frames->len);
  for (guint i = 0; i < frames->len; i++)
    {
      g_autofree char *function = dup_function (g_array_index (frames, TrcPerfFrame, i));

      trc_field_set_string (&elements[i], payload->arena, function, strlen (function));
    }
}

static TrcPrintedShape
find_shape (const char *event)
{
  static const struct
  {
    const char *prefix;
    TrcPrintedShape shape;
  } shapes[] = {
    { TRC_PERF_SCHED_SWITCH, TRC_PRINTED_SWITCH },
    { "sched:sched_wakeup", TRC_PRINTED_WAKEUP },
    { "sched:sched_waking", TRC_PRINTED_WAKEUP },
    { "syscalls:sys_enter_", TRC_PRINTED_SYSCALL_ENTRY },
    { "syscalls:sys_exit_", TRC_PRINTED_SYSCALL_EXIT },
    { "raw_syscalls:", TRC_PRINTED_RAW_SYSCALL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    if (g_str_has_prefix (event, shapes[i].prefix))
      return shapes[i].shape;

  return TRC_PRINTED_PAIRS;
}

/* Returns NULL for a record that is no sample. */
static const TrcPerfKind *
get_kind (const TrcSource *source, const TrcSignature *signature)
{
  return signature->event_class->id >= TRC_PERF_N_SIDE_CLASSES
             ? g_hash_table_lookup (((const TrcPerfSource *) source)->kinds,
                                    signature->event_class->name)
             : NULL;
}

static gint64
get_period_ns (const TrcPerfKind *kind, const TrcPerfHead *head)
{
  return kind->measure >= TRC_PERF_TASK_CLOCK ? MAX (head->period, 0) : 0;
}

static gint64
get_weight (const TrcPerfHead *head)
{
  return head->period >= 0 ? head->period : 1;
}

/* Leaves only a tracepoint's fields in @head. */
static TrcChars
take_own_frame (const TrcPerfKind *kind, TrcPerfHead *head)
{
  return kind->measure == TRC_PERF_TRACEPOINT ? trc_perf_take_last_frame (&head->rest)
                                              : trc_perf_find_own_frame (head->rest);
}

static void
decode (const TrcSource *source, guint64 locator, TrcEvent *event)
{
  const Script *self = (const Script *) source;
  const TrcPerfKind *kind = get_kind (source, event->signature);
  TrcChars lines = trc_source_get_text_from (source, locator), own;
  TrcMembers payload;
  TrcPerfHead head;

  if (!trc_perf_parse_head (trc_take_short_line (&lines), &head))
    return;

  trc_perf_add_context (event, &head.origin, TRUE);
  payload = trc_members_begin (event, TRC_SCOPE_PAYLOAD);
  if (kind == NULL)
    {
      trc_perf_add_switch (&payload, (TrcPerfSideClass) event->signature->event_class->id,
                           head.origin.tid, trc_chars_find (head.rest, "OUT preempt") != NULL);
      return;
    }

  own = take_own_frame (kind, &head);
  if (kind->measure == TRC_PERF_TRACEPOINT)
    trc_members_add_printed (&payload, &self->printed, find_shape (kind->event_class->name),
                             head.rest);
  trc_perf_add_sample (&self->parent, &payload, kind, head.origin.tid, get_weight (&head),
                       get_period_ns (kind, &head));
  add_stack (&payload, own, lines);
}

static guint64
hash_sample (const TrcSource *source,
             const TrcSignature *signature,
             guint64 locator,
             gint64 *weight)
{
  const TrcPerfKind *kind = get_kind (source, signature);
  TrcChars lines = trc_source_get_text_from (source, locator), own;
  TrcPerfFrame frame;
  TrcPerfHead head;
  guint64 hash;

  if (kind == NULL || kind->is_on_cpu || !trc_perf_parse_head (trc_take_short_line (&lines), &head))
    return 0;

  own = take_own_frame (kind, &head);
  hash =
      trc_key_add_text ((guint64) get_period_ns (kind, &head), own.begin, trc_chars_length (own));
  for (guint i = 0; i < MAX_DEPTH && take_frame (&lines, &frame); i++)
    hash = trc_key_add_text (
        trc_key_add_text (hash, frame.symbol.begin, trc_chars_length (frame.symbol)),
        frame.module.begin, trc_chars_length (frame.module));

  *weight = get_weight (&head);
  return hash;
}

static void
clear_source (TrcSource *source)
{
  trc_perf_source_clear ((TrcPerfSource *) source);
}

const TrcFormat trc_perf_script_format = {
  .name = "perf-script",
  .size = sizeof (Script),
  .locates_by_offset = TRUE,
  .recognise = recognise,
  .open = open_source,
  .read = read_source,
  .decode = decode,
  .hash_sample = hash_sample,
  .clear = clear_source,
};
