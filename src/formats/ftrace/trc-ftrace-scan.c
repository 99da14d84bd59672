/* Turns lines into messages. */

#include <glib/gi18n.h>

#include "formats/ftrace/trc-ftrace-private.h"
#include "formats/kit/trc-atrace.h"
#include "formats/kit/trc-classes.h"
#include "formats/kit/trc-tracepoints.h"

#define IDLE_TID 0

/* A loss lasts from the last event of its CPU until the next event of any. These may lie in other
 * pieces, so what bears on it is deferred. */
typedef struct
{
  enum
  {
    FACT_FIRST_EVENT, /* Of a piece, or after a loss. */
    FACT_LAST_EVENT,  /* Of a CPU, in a piece or before a loss. */
    FACT_LOSS,
    FACT_STRANGE_LINE, /* Before the first event of a piece. */
  } type;
  gint32 cpu;
  gint64 value; /* A time, a count or an offset. */
} Fact;

typedef struct
{
  TrcEventClass *event_class;
  gboolean is_of_cpu;
  char name[];
} Kind;

typedef struct
{
  TrcScanner parent;
  GHashTable *kinds;

  /* Of the present piece. */
  GArray *last_times; /* gint64, by CPU. */
  gboolean has_event;
  gboolean has_strange_line;
  gboolean follows_loss;
} Scanner;

static void
defer (Scanner *self, Fact fact)
{
  g_array_append_val (self->parent.deferred, fact);
}

static gint64 *
get_last_time (GArray **times, gint32 cpu)
{
  if (G_UNLIKELY (*times == NULL))
    *times = g_array_new (FALSE, FALSE, sizeof (gint64));
  while (G_UNLIKELY ((*times)->len <= (guint) cpu))
    g_array_append_vals (*times, &(gint64){ TRC_TIME_NONE }, 1);

  return &g_array_index (*times, gint64, cpu);
}

static void
defer_last_event (Scanner *self, gint32 cpu)
{
  if (*get_last_time (&self->last_times, cpu) != TRC_TIME_NONE)
    defer (self, (Fact){ FACT_LAST_EVENT, cpu, *get_last_time (&self->last_times, cpu) });
}

static Kind *
get_kind (Scanner *self, const TrcFtraceLine *line)
{
  char name[sizeof "sys_enter_" + TRC_FTRACE_MAX_NAME_LENGTH];
  char *stem = stpcpy (name, line->shape == TRC_FTRACE_SYSCALL_ENTRY  ? "sys_enter_"
                             : line->shape == TRC_FTRACE_SYSCALL_EXIT ? "sys_exit_"
                                                                      : "");
  Kind *kind;

  if (G_UNLIKELY (self->kinds == NULL))
    self->kinds = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  *(char *) mempcpy (stem, line->name.begin, trc_chars_length (line->name)) = '\0';
  kind = g_hash_table_lookup (self->kinds, name);

  if (G_UNLIKELY (kind == NULL))
    {
      kind = g_malloc0 (sizeof (Kind) + strlen (name) + 1);
      kind->event_class = trc_ftrace_ensure_class ((TrcFtraceSource *) self->parent.source, name);
      kind->is_of_cpu = trc_tracepoint_is_of_cpu (name);
      g_hash_table_insert (self->kinds, memcpy (kind->name, name, strlen (name)), kind);
    }

  return kind;
}

static const TrcSignature *
get_kernel_signature (Scanner *self, const TrcFtraceLine *line, guint variant)
{
  Kind *kind = get_kind (self, line);
  gboolean is_of_cpu = kind->is_of_cpu || line->tid == IDLE_TID;
  const TrcSignature **signature = trc_scanner_recall (
      &self->parent, kind, is_of_cpu, variant, (guint64) (is_of_cpu ? line->cpu : line->tid));

  if (G_UNLIKELY (*signature == NULL))
    {
      TrcSignatureKey key = trc_signature_key_new (kind->event_class, self->parent.source->stream);

      key.role_variant = variant;
      key.cpu = is_of_cpu ? line->cpu : TRC_CPU_NONE;
      key.tid = is_of_cpu ? TRC_ID_NONE : line->tid;
      trc_signature_key_set_name (&key, kind->name);
      *signature = trc_scanner_intern (&self->parent, key);
    }

  return *signature;
}

static void
send_marker (TrcScanner *scanner, const TrcFtraceLine *line, guint64 offset)
{
  TrcAtraceMark mark = trc_atrace_parse (line->body.begin, trc_chars_length (line->body));
  TrcSignatureKey key = { ((TrcFtraceSource *) scanner->source)->marker_class,
                          scanner->source->stream, .tid = line->tid };

  trc_atrace_note_process (&mark, trc_task_notes_ensure (scanner->notes, TRC_ID_NONE, line->tid));
  trc_atrace_send (&mark, scanner, key, line->time_ns, offset);
}

void
trc_ftrace_send_line (TrcScanner *scanner,
                      const TrcFtraceLine *line,
                      gboolean is_placed,
                      guint64 offset)
{
  /* Between made-up times, a span would have a made-up duration. */
  if (line->shape == TRC_FTRACE_MARKER && is_placed)
    send_marker (scanner, line, offset);
  else
    trc_batch_add_event (
        &scanner->batch,
        get_kernel_signature ((Scanner *) scanner, line, is_placed ? 0 : TRC_FTRACE_UNPLACED),
        line->time_ns, 0, offset);
}

static gboolean
is_sound (const TrcFtraceLine *line)
{
  TrcPrintedSwitch change;

  if (line->shape == TRC_FTRACE_SWITCH)
    return trc_parse_printed_switch (line->body, &change);

  /* A hole in a file reads as zeros, and joins the start of one line to the end of another. */
  return memchr (line->body.begin, '\0', trc_chars_length (line->body)) == NULL;
}

static gboolean
tells_of_overwriting (TrcChars comment)
{
  gint64 n_kept, n_written;

  return trc_chars_take (&comment, "# entries-in-buffer/entries-written: ") &&
         trc_chars_take_number (&comment, &n_kept) && trc_chars_take (&comment, "/") &&
         trc_chars_take_number (&comment, &n_written) && n_written > n_kept;
}

/* Such a line is read with the event before it. */
static gboolean
is_stack_frame (TrcChars text)
{
  return trc_chars_starts_with (text, "=>");
}

gboolean
trc_ftrace_parse_graph (const TrcFtraceSource *self, TrcChars text, TrcGraphLine *line)
{
  TrcFtraceLine head;

  if (self->has_graph_layout && trc_graph_parse_line (text, line))
    return line->type != TRC_GRAPH_COMMENT || is_sound (&line->head);

  text = trc_chars_trim (text);
  return !trc_chars_starts_with (text, "# ") && trc_ftrace_parse_line (text, &head) &&
         head.shape == TRC_FTRACE_GRAPH && is_sound (&head) && trc_graph_parse_event (&head, line);
}

static void
note_time (Scanner *self, gint32 cpu, gint64 time_ns)
{
  if (G_UNLIKELY (!self->has_event || self->follows_loss))
    defer (self, (Fact){ FACT_FIRST_EVENT, cpu, time_ns });
  *get_last_time (&self->last_times, cpu) = time_ns;
  self->has_event = TRUE;
  self->follows_loss = FALSE;
}

/* The lines of function_graph are only judged here, and sent later. */
static gboolean
read_event (TrcScanner *scanner, TrcChars text, guint64 offset)
{
  TrcFtraceSource *source = (TrcFtraceSource *) scanner->source;
  Scanner *self = (Scanner *) scanner;
  TrcTaskNote *thread;
  TrcFtraceLine line;
  TrcGraphLine graph;

  if (G_UNLIKELY (source->has_graph_layout) && trc_graph_parse_line (text, &graph))
    {
      if (graph.type < TRC_GRAPH_SWITCH)
        note_time (self, MAX (graph.head.cpu, 0), graph.head.time_ns);
      return graph.type != TRC_GRAPH_COMMENT || is_sound (&graph.head);
    }

  if (trc_chars_starts_with (text, "# ") || !trc_ftrace_parse_line (text, &line) ||
      !is_sound (&line) ||
      (line.shape == TRC_FTRACE_GRAPH && !trc_graph_parse_event (&line, &graph)))
    return FALSE;

  /* "<...>" and "<1234>" stand for a name that the kernel has forgotten. */
  thread = trc_task_notes_ensure (scanner->notes, TRC_ID_NONE, line.tid);
  if (!trc_chars_is_empty (line.comm) && (*line.comm.begin != '<' || line.comm.end[-1] != '>'))
    thread->name = line.comm;
  if (line.tgid > 0)
    thread->owner_pid = line.tgid;

  note_time (self, line.cpu, line.time_ns);
  if (G_UNLIKELY (line.is_in_ticks))
    trc_scanner_notice (scanner, _ ("A time has no unit, and is shown as nanoseconds"), offset);

  if (line.shape != TRC_FTRACE_GRAPH)
    trc_ftrace_send_line (scanner, &line, TRUE, offset);
  else if (!g_atomic_int_get (&source->has_graph))
    g_atomic_int_set (&source->has_graph, TRUE);

  return TRUE;
}

static gboolean
read_other (TrcScanner *scanner, TrcChars text, guint64 offset)
{
  Scanner *self = (Scanner *) scanner;
  Fact loss = { FACT_LOSS };

  if (tells_of_overwriting (text))
    trc_scanner_notice (scanner, _ ("The kernel’s buffer was full, and lost its oldest events"),
                        offset);
  else if (trc_ftrace_parse_loss (text, &loss.cpu, &loss.value))
    {
      defer_last_event (self, loss.cpu);
      defer (self, loss);
      self->follows_loss = TRUE;
    }
  else if (*text.begin == '#' && memchr (text.begin, '\0', trc_chars_length (text)) == NULL)
    return TRUE;
  else if (trc_ftrace_looks_like_event (text) ||
           (((TrcFtraceSource *) scanner->source)->has_graph_layout &&
            trc_chars_find (text, "|  ") != NULL))
    return FALSE;
  else if (self->has_event && !is_stack_frame (text))
    trc_scanner_notice (scanner, _ ("A line that is no event was passed over"), offset);
  else if (!self->has_strange_line && !self->has_event && !trc_chars_take_back (&text, "TRACE:") &&
           !trc_chars_starts_with (text, "capturing"))
    {
      defer (self, (Fact){ FACT_STRANGE_LINE, 0, (gint64) offset });
      self->has_strange_line = TRUE;
    }

  return TRUE;
}

static void
end_piece (TrcScanner *scanner)
{
  Scanner *self = (Scanner *) scanner;

  for (guint cpu = 0; self->last_times != NULL && cpu < self->last_times->len; cpu++)
    defer_last_event (self, (gint32) cpu);

  g_clear_pointer (&self->last_times, g_array_unref);
  self->has_event = self->has_strange_line = self->follows_loss = FALSE;
}

static void
clear_scanner (TrcScanner *scanner)
{
  g_clear_pointer (&((Scanner *) scanner)->kinds, g_hash_table_unref);
}

/* Returns the index of the first fact of that type from @from on, or the length. */
static guint
find_fact (const GArray *facts, guint from, guint type)
{
  while (from < facts->len && g_array_index (facts, Fact, from).type != type)
    from++;

  return from;
}

static void
send_losses (const TrcSource *source, const GArray *facts, TrcIntake *intake)
{
  g_autoptr (GArray) last_times = NULL;

  for (guint i = 0, next = 0; i < facts->len; i++)
    {
      const Fact *fact = &g_array_index (facts, Fact, i);

      next = find_fact (facts, MAX (next, i), FACT_FIRST_EVENT);
      if (fact->type == FACT_LAST_EVENT)
        *get_last_time (&last_times, fact->cpu) = fact->value;
      else if (fact->type == FACT_LOSS)
        trc_intake_add (intake, trc_message_new_loss (source->stream, (guint64) fact->value,
                                                      *get_last_time (&last_times, fact->cpu),
                                                      next < facts->len
                                                          ? g_array_index (facts, Fact, next).value
                                                          : TRC_TIME_NONE));
    }
}

void
trc_ftrace_scan (TrcFtraceSource *self, TrcIntake *intake)
{
  static const TrcLineFuncs funcs = { read_event, read_other, end_piece };
  g_autoptr (GArray) facts = g_array_new (FALSE, FALSE, sizeof (Fact));
  TrcScan scan = { &self->parent, intake, NULL, sizeof (Scanner), clear_scanner, facts };
  guint strange;

  for (guint i = 0; i < self->sections->len; i++)
    trc_scan_lines (&scan, &funcs, g_array_index (self->sections, TrcChars, i));

  if (self->has_graph || self->has_graph_layout)
    {
      self->call_class =
          trc_stream_class_add_dynamic_class (self->parent.stream->stream_class, "kernel call");
      self->call_class->is_generic = TRUE;
      trc_scan_pieces (&scan, 1, trc_ftrace_read_graph);
    }

  send_losses (&self->parent, facts, intake);
  if (self->surplus_class != NULL)
    trc_problems_add_notice (intake->problems, self->parent.trace->name, TRC_FTRACE_MANY_CLASSES,
                             TRC_OFFSET_NONE);

  strange = find_fact (facts, 0, FACT_STRANGE_LINE);
  if (strange < facts->len && find_fact (facts, 0, FACT_FIRST_EVENT) == facts->len)
    trc_problems_add (intake->problems, self->parent.trace->name,
                      _ ("No line is an event. The layout of latency-format is not read"),
                      (guint64) g_array_index (facts, Fact, strange).value, 0);
}
