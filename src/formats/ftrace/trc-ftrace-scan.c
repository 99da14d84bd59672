/* Lines stand alone, so the text is cut into pieces that are read side by side. What reaches
 * across pieces, the names of threads and the extent of losses, is joined afterwards. */

#include <glib/gi18n.h>

#include "base/trc-hash.h"
#include "base/trc-mapping.h"
#include "formats/common/trc-atrace.h"
#include "formats/ftrace/trc-ftrace-private.h"

#define PIECE_SIZE ((gsize) 4 * 1024 * 1024)
#define IDLE_TID 0
#define N_RECENT_SIGNATURES 16

typedef struct
{
  gint64 tid;
  TrcFtraceText comm;
  gint64 tgid;
  gint64 marked_pid; /* What its marks say, which in a container is not what the kernel does. */
} Thread;

typedef struct
{
  gint64 last_ns; /* Or TRC_TIME_NONE. */
  char name[sizeof "CPU -2147483648"];
} Cpu;

/* It lasts from the CPU's last event until the next line. */
typedef struct
{
  gint32 cpu;
  gint64 count;
  TrcRange time; /* Either end is TRC_TIME_NONE if it lies in another piece. */
} Loss;

typedef struct
{
  TrcEventClass *event_class;
  gboolean is_of_cpu;
  const TrcSignature *recent_signatures[N_RECENT_SIGNATURES]; /* By CPU or thread. */
  char name[];
} Kind;

typedef struct
{
  TrcFtraceSource *source;
  TrcIntake *intake;
  TrcFtraceText text;
  TrcSegment *segment;
  TrcProblems *problems;
  GHashTable *threads;
  GArray *cpus;
  GArray *losses;
  guint n_ended_losses;
  gint64 first_ns;         /* Or TRC_TIME_NONE. */
  const char *first_other; /* The first line that is neither a comment nor an event. */

  /* While it is read. */
  GHashTable *kinds;
  TrcBatch *batch;
} Piece;

static Cpu *
get_cpu (GArray *cpus, gint32 number)
{
  while (G_UNLIKELY (cpus->len <= (guint) number))
    {
      Cpu cpu = { TRC_TIME_NONE };

      g_snprintf (cpu.name, sizeof cpu.name, "CPU %u", cpus->len);
      g_array_append_val (cpus, cpu);
    }

  return &g_array_index (cpus, Cpu, number);
}

static Thread *
note_thread (Piece *self, const TrcFtraceLine *line)
{
  Thread *thread = g_hash_table_lookup (self->threads, &line->tid);

  if (G_UNLIKELY (thread == NULL))
    {
      thread = g_memdup2 (&(Thread){ line->tid }, sizeof *thread);
      g_hash_table_add (self->threads, thread);
    }

  /* "<...>" and "<1234>" stand for a name that the kernel has forgotten. */
  if (!trc_ftrace_is_empty (line->comm) && (*line->comm.begin != '<' || line->comm.end[-1] != '>'))
    thread->comm = line->comm;
  if (line->tgid > 0)
    thread->tgid = line->tgid;
  return thread;
}

static Kind *
get_kind (Piece *self, const TrcFtraceLine *line)
{
  char name[sizeof "sys_enter_" + TRC_FTRACE_MAX_NAME_LENGTH];
  char *stem = stpcpy (name, line->shape == TRC_FTRACE_SYSCALL_ENTRY  ? "sys_enter_"
                             : line->shape == TRC_FTRACE_SYSCALL_EXIT ? "sys_exit_"
                                                                      : "");
  Kind *kind;

  *(char *) mempcpy (stem, line->name.begin, trc_ftrace_length (line->name)) = '\0';
  kind = g_hash_table_lookup (self->kinds, name);

  if (G_UNLIKELY (kind == NULL))
    {
      kind = g_malloc0 (sizeof (Kind) + strlen (name) + 1);
      kind->event_class = trc_ftrace_ensure_class (self->source, name);
      kind->is_of_cpu = trc_ftrace_is_of_cpu (name);
      g_hash_table_insert (self->kinds, memcpy (kind->name, name, strlen (name)), kind);
    }

  return kind;
}

static const TrcSignature *
get_kernel_signature (Piece *self, const TrcFtraceLine *line, const Cpu *cpu)
{
  Kind *kind = get_kind (self, line);
  gboolean is_of_cpu = kind->is_of_cpu || line->tid == IDLE_TID;
  gint32 cpu_number = is_of_cpu ? line->cpu : TRC_CPU_NONE;
  gint64 tid = is_of_cpu ? TRC_ID_NONE : line->tid;
  const TrcSignature **signature =
      &kind->recent_signatures[(is_of_cpu ? line->cpu : line->tid) % N_RECENT_SIGNATURES];

  if (*signature == NULL || (*signature)->cpu != cpu_number || (*signature)->track->tid != tid)
    *signature = trc_catalog_intern_signature (
        self->intake->catalog,
        &(TrcSignatureKey){ kind->event_class, self->source->stream, 0, cpu_number, TRC_ID_NONE,
                            tid, cpu->name, is_of_cpu ? strlen (cpu->name) : 0, kind->name,
                            strlen (kind->name) });

  return *signature;
}

static void
send_event (Piece *self, const TrcFtraceLine *line, guint64 offset)
{
  Thread *thread = note_thread (self, line);
  Cpu *cpu = get_cpu (self->cpus, line->cpu);

  cpu->last_ns = line->time_ns;
  for (; self->n_ended_losses < self->losses->len; self->n_ended_losses++)
    g_array_index (self->losses, Loss, self->n_ended_losses).time.end_ns = line->time_ns;

  if (self->first_ns == TRC_TIME_NONE)
    self->first_ns = line->time_ns;
  if (G_UNLIKELY (line->is_in_ticks))
    trc_problems_add_notice (self->problems, self->source->parent.trace->name,
                             _ ("A time has no unit, and is shown as nanoseconds"), offset);

  if (line->shape == TRC_FTRACE_MARKER)
    {
      TrcAtraceMark mark = trc_atrace_parse (line->body.begin, trc_ftrace_length (line->body));

      /* Other marks may be written on behalf of another process. */
      if (mark.pid > 0 && (thread->marked_pid == 0 || mark.type == TRC_ATRACE_BEGIN))
        thread->marked_pid = mark.pid;
      trc_atrace_send (
          &mark,
          &(TrcSignatureKey){ self->source->marker_class, self->source->stream, .tid = line->tid },
          line->time_ns, offset, self->intake->catalog, self->batch);
    }
  else
    trc_batch_add_event (self->batch, get_kernel_signature (self, line, cpu), line->time_ns, 0,
                         offset);
}

static gboolean
is_sound (const TrcFtraceLine *line)
{
  TrcFtraceSwitch change;

  if (line->shape == TRC_FTRACE_SWITCH)
    return trc_ftrace_parse_switch (line->body, &change);

  /* A hole in a file reads as zeros, and joins the start of one line to the end of another. */
  return memchr (line->body.begin, '\0', trc_ftrace_length (line->body)) == NULL;
}

static gboolean
tells_of_overwriting (TrcFtraceText comment)
{
  gint64 n_kept, n_written;

  return trc_ftrace_take (&comment, "# entries-in-buffer/entries-written: ") &&
         trc_ftrace_take_number (&comment, &n_kept) && trc_ftrace_take (&comment, "/") &&
         trc_ftrace_take_number (&comment, &n_written) && n_written > n_kept;
}

/* Such a line is read with the event before it. */
static gboolean
is_stack_frame (TrcFtraceText text)
{
  return trc_ftrace_starts_with (text, "=>");
}

static void
read_other_line (Piece *self, TrcFtraceText text, guint64 offset, gsize size)
{
  const char *file = self->source->parent.trace->name;
  Loss loss = { .time.end_ns = TRC_TIME_NONE };

  if (tells_of_overwriting (text))
    trc_problems_add_notice (self->problems, file,
                             _ ("The kernel’s buffer was full, and lost its oldest events"),
                             offset);
  else if (trc_ftrace_parse_loss (text, &loss.cpu, &loss.count))
    {
      loss.time.begin_ns = get_cpu (self->cpus, loss.cpu)->last_ns;
      g_array_append_val (self->losses, loss);
    }
  else if (*text.begin == '#' && memchr (text.begin, '\0', trc_ftrace_length (text)) == NULL)
    return;
  else if (trc_ftrace_looks_like_event (text))
    trc_problems_add (self->problems, file, _ ("A line cannot be read as an event"), offset, size);
  else if (self->first_ns != TRC_TIME_NONE && !is_stack_frame (text))
    trc_problems_add_notice (self->problems, file, _ ("A line that is no event was passed over"),
                             offset);
  else if (self->first_other == NULL && self->first_ns == TRC_TIME_NONE &&
           !trc_ftrace_take_back (&text, "TRACE:") && !trc_ftrace_starts_with (text, "capturing"))
    self->first_other = text.begin;
}

static void
read_line (Piece *self, TrcFtraceText whole)
{
  const char *file = self->source->parent.trace->name;
  guint64 offset = trc_ftrace_get_offset (self->source, whole.begin);
  gboolean has_end = whole.end < self->source->text.end;
  TrcFtraceText text = trc_ftrace_trim (whole);
  TrcFtraceLine line;

  if (trc_ftrace_is_empty (text))
    return;

  if (G_UNLIKELY (trc_ftrace_length (whole) > TRC_FTRACE_MAX_LINE_LENGTH))
    trc_problems_add (self->problems, file, TRC_FTRACE_LONG_LINE, offset,
                      trc_ftrace_length (whole) + has_end);
  else if (!trc_ftrace_starts_with (text, "# ") && trc_ftrace_parse_line (text, &line) &&
           is_sound (&line))
    {
      send_event (self, &line, offset);
      if (!has_end)
        trc_problems_add_notice (self->problems, file,
                                 _ ("The last line has no line end, and may be cut off"), offset);
    }
  else if (has_end)
    read_other_line (self, text, offset, trc_ftrace_length (whole) + 1);
  else
    trc_problems_add (self->problems, file, _ ("The last line is cut off"), offset,
                      trc_ftrace_length (whole));
}

static void
read_piece (guint index, gpointer pieces)
{
  Piece *self = (Piece *) pieces + index;
  g_autoptr (GHashTable) kinds = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autofree TrcBatch *batch = g_new0 (TrcBatch, 1);

  batch->sink = trc_segment_get_sink (self->segment);
  self->kinds = kinds;
  self->batch = batch;

  trc_mapping_prefetch (self->source->bytes, trc_ftrace_get_offset (self->source, self->text.begin),
                        trc_ftrace_length (self->text));
  for (TrcFtraceText rest = self->text; !trc_ftrace_is_empty (rest);)
    read_line (self, trc_ftrace_take_line (&rest));

  trc_batch_add (batch, (TrcMessage){ TRC_MESSAGE_STREAM_END, .stream = self->source->stream });
  trc_batch_flush (batch);
  trc_progress_advance (self->intake->progress, trc_ftrace_length (self->text));
}

static void
clear_piece (gpointer data)
{
  Piece *self = data;

  trc_problems_free (self->problems);
  g_hash_table_unref (self->threads);
  g_array_unref (self->cpus);
  g_array_unref (self->losses);
}

static void
cut_into_pieces (TrcFtraceSource *source, TrcIntake *intake, TrcFtraceText rest, GArray *pieces)
{
  while (!trc_ftrace_is_empty (rest))
    {
      Piece piece = {
        .source = source,
        .intake = intake,
        .text.begin = rest.begin,
        .segment = trc_segment_new (),
        .problems = trc_problems_new (),
        .threads = g_hash_table_new_full (trc_hash_int64, g_int64_equal, g_free, NULL),
        .cpus = g_array_new (FALSE, FALSE, sizeof (Cpu)),
        .losses = g_array_new (FALSE, FALSE, sizeof (Loss)),
        .first_ns = TRC_TIME_NONE,
      };

      rest.begin += MIN (trc_ftrace_length (rest), PIECE_SIZE);
      trc_ftrace_take_line (&rest);
      piece.text.end = rest.begin;
      g_ptr_array_add (intake->segments, piece.segment);
      g_array_append_val (pieces, piece);
    }
}

static void
name_threads (const Piece *self)
{
  TrcTasks *tasks = self->source->parent.trace->tasks;
  GHashTableIter iter;
  Thread *thread;

  g_hash_table_iter_init (&iter, self->threads);
  while (g_hash_table_iter_next (&iter, (gpointer *) &thread, NULL))
    {
      TrcTask *task = trc_tasks_ensure (tasks, TRC_ID_NONE, thread->tid);

      trc_task_set_name (task, thread->comm.begin, trc_ftrace_length (thread->comm));
      if (thread->tgid > 0)
        task->owner_pid = thread->tgid;
      else if (thread->marked_pid > 0 && task->owner_pid == TRC_ID_NONE)
        task->owner_pid = thread->marked_pid;
    }
}

/* A thread whose id is that of a process is its main thread, whether or not it says so. */
static void
find_main_threads (const Piece *self)
{
  TrcTasks *tasks = self->source->parent.trace->tasks;
  GHashTableIter iter;
  Thread *thread;

  g_hash_table_iter_init (&iter, self->threads);
  while (g_hash_table_iter_next (&iter, (gpointer *) &thread, NULL))
    {
      gint64 pid = trc_tasks_lookup (tasks, TRC_ID_NONE, thread->tid)->owner_pid;
      TrcTask *task = pid != TRC_ID_NONE ? trc_tasks_ensure (tasks, TRC_ID_NONE, pid) : NULL;

      if (task != NULL && task->owner_pid == TRC_ID_NONE)
        task->owner_pid = pid;
    }
}

/* @cpus is as the pieces before left them, and @next_ns the first time after this one. */
static void
send_losses (const Piece *self, GArray *cpus, gint64 next_ns)
{
  TrcSink *sink = trc_segment_get_sink (self->segment);

  for (guint i = 0; i < self->losses->len; i++)
    {
      const Loss *loss = &g_array_index (self->losses, Loss, i);
      gint64 end_ns = loss->time.end_ns != TRC_TIME_NONE ? loss->time.end_ns : next_ns;
      gint64 begin_ns = loss->time.begin_ns != TRC_TIME_NONE ? loss->time.begin_ns
                                                             : get_cpu (cpus, loss->cpu)->last_ns;

      begin_ns = begin_ns != TRC_TIME_NONE ? begin_ns : end_ns;
      sink->consume (sink,
                     &(TrcMessage){ TRC_MESSAGE_DISCARDED_EVENTS, .stream = self->source->stream,
                                    begin_ns, end_ns > begin_ns ? end_ns - begin_ns : 0,
                                    .count = (guint64) loss->count },
                     1);
    }

  for (gint32 i = 0; i < (gint32) self->cpus->len; i++)
    if (get_cpu (self->cpus, i)->last_ns != TRC_TIME_NONE)
      get_cpu (cpus, i)->last_ns = get_cpu (self->cpus, i)->last_ns;
}

static gint64
find_first_time (const GArray *pieces, guint from)
{
  for (guint i = from; i < pieces->len; i++)
    if (g_array_index (pieces, Piece, i).first_ns != TRC_TIME_NONE)
      return g_array_index (pieces, Piece, i).first_ns;

  return TRC_TIME_NONE;
}

void
trc_ftrace_scan (TrcFtraceSource *self, TrcIntake *intake)
{
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  g_autoptr (GArray) cpus = g_array_new (FALSE, FALSE, sizeof (Cpu));
  const char *first_other = NULL;

  g_array_set_clear_func (pieces, clear_piece);
  for (guint i = 0; i < self->sections->len; i++)
    cut_into_pieces (self, intake, g_array_index (self->sections, TrcFtraceText, i), pieces);

  trc_run_jobs (pieces->len, read_piece, pieces->data, intake->cancellable);

  for (guint i = 0; i < pieces->len; i++)
    {
      const Piece *piece = &g_array_index (pieces, Piece, i);

      trc_problems_merge (intake->problems, piece->problems);
      name_threads (piece);
      send_losses (piece, cpus,
                   piece->losses->len > 0 ? find_first_time (pieces, i + 1) : TRC_TIME_NONE);
      first_other = first_other != NULL ? first_other : piece->first_other;
    }

  for (guint i = 0; i < pieces->len; i++)
    find_main_threads (&g_array_index (pieces, Piece, i));

  if (self->surplus_class != NULL)
    trc_problems_add_notice (intake->problems, self->parent.trace->name, TRC_FTRACE_MANY_CLASSES,
                             TRC_OFFSET_NONE);

  if (first_other != NULL && find_first_time (pieces, 0) == TRC_TIME_NONE)
    trc_problems_add (
        intake->problems, self->parent.trace->name,
        _ ("No line is an event. The layouts of function_graph and latency-format are not read"),
        trc_ftrace_get_offset (self, first_other), 0);
}
