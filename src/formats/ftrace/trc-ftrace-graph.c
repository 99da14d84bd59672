/* Turns the lines of function_graph into spans. A line makes sense only after those before it,
 * which say whose it is and which call it ends, so one thread reads them in order once the scan has
 * judged them.
 *
 * Durations are printed more finely than times, and times may be missing. So a call keeps its
 * duration, and its start moves as far as it must to lie after its siblings and within its caller.
 */

#include <glib/gi18n.h>

#include "base/trc-time.h"
#include "formats/ftrace/trc-ftrace-private.h"
#include "formats/kit/trc-tracepoints.h"
#include "ir/trc-profile.h"

/* What a call lasts by itself if the text has neither times nor durations. */
#define MADE_UP_DURATION_NS TRC_NS_PER_US

/* If the calls inside one reach further than this past its duration, that leaves out sleep or has
 * another unit. The times count then. */
#define MAX_OVERHANG_NS (100 * TRC_NS_PER_US)

typedef struct
{
  TrcChars function;
  gint64 depth;
  gint64 begin_ns;
  guint64 offset; /* Of its first line; 0 if that is not in the text. */
  gint64 tid;
  gint32 cpu;
} OpenCall;

/* A thread, or the idle task of one CPU. */
typedef struct
{
  gint64 id;
  GArray *stack;   /* OpenCall. */
  gint64 until_ns; /* Nothing more can begin before. */
} Task;

typedef struct
{
  const TrcSignature *signature;
  Task *task;
  gint64 depth;
  gint64 begin_ns;
  gint64 duration_ns;
  guint64 first_offset;
  guint64 offset;
} Call;

typedef struct
{
  TrcChars comm;
  gint64 tid;
} Running;

typedef struct
{
  TrcFtraceSource *source;
  TrcScanner *scanner;
  GHashTable *tasks;
  Running *running; /* By CPU. The tid is TRC_ID_NONE where no line says. */
  GArray *calls;    /* In the order of their ends. */
  GArray *unfinished;
  gint64 latest_ns; /* The made-up clock: the end of the latest outermost call. */
  gint32 cpu;       /* Of the latest switch, for lines that name none. */
} Graph;

typedef void (*LineFunc) (Graph *self, TrcGraphLine *line, guint64 offset);

static void
free_task (gpointer task)
{
  g_array_unref (((Task *) task)->stack);
  g_free (task);
}

static Task *
get_task (Graph *self, const TrcFtraceLine *head)
{
  gint64 id = head->tid > 0 ? head->tid : -1 - head->cpu;
  Task *task = g_hash_table_lookup (self->tasks, &id);

  if (task == NULL)
    {
      task = g_new (Task, 1);
      *task = (Task){ id, g_array_new (FALSE, FALSE, sizeof (OpenCall)), TRC_TIME_NONE };
      g_hash_table_insert (self->tasks, &task->id, task);
    }

  return task;
}

static OpenCall *
get_top (const Task *task)
{
  return task->stack->len > 0 ? &g_array_index (task->stack, OpenCall, task->stack->len - 1) : NULL;
}

static const TrcSignature *
intern_call (const Graph *self, const OpenCall *call, guint variant)
{
  TrcSignatureKey key =
      trc_signature_key_new (self->source->call_class, self->source->parent.stream);

  key.role_variant = variant;
  key.cpu = call->tid > 0 ? TRC_CPU_NONE : call->cpu;
  key.tid = call->tid > 0 ? call->tid : TRC_ID_NONE;
  key.name = call->function.begin;
  key.name_length = trc_chars_length (call->function);
  if (key.name_length == 0)
    trc_signature_key_set_name (&key, TRC_UNKNOWN_FUNCTION);

  return trc_scanner_intern_kernel_call (self->scanner, key);
}

/* The calls from @depth inwards have lost their ends. */
static void
abandon_calls (Graph *self, Task *task, gint64 depth)
{
  for (const OpenCall *top; (top = get_top (task)) != NULL && top->depth >= depth;)
    {
      g_array_append_vals (self->unfinished, top, 1);
      g_array_set_size (task->stack, task->stack->len - 1);
    }
}

static gint64
choose_begin (const Graph *self, const Task *task, gint64 time_ns)
{
  if (time_ns == TRC_TIME_NONE && task->stack->len == 0)
    time_ns = self->latest_ns;

  return MAX (time_ns, task->until_ns);
}

/* @end_ns is the time of its last line, if that has one of its own. */
static void
end_call (Graph *self,
          Task *task,
          const OpenCall *open,
          gint64 duration_ns,
          gint64 end_ns,
          guint64 offset)
{
  Call call = { intern_call (self, open, TRC_FTRACE_WHOLE_CALL),
                task,
                open->depth,
                open->begin_ns,
                duration_ns,
                open->offset,
                offset };

  if (end_ns != TRC_TIME_NONE &&
      (duration_ns < 0 ||
       MIN (end_ns, task->until_ns) > open->begin_ns + duration_ns + MAX_OVERHANG_NS))
    call.duration_ns = MAX (end_ns - open->begin_ns, 0);
  else if (duration_ns < 0)
    call.duration_ns = MAX (task->until_ns - open->begin_ns, 0) + MADE_UP_DURATION_NS;

  call.duration_ns = MIN (call.duration_ns, TRC_TIME_LIMIT - 1 - MAX (call.begin_ns, 0));
  call.duration_ns = MAX (call.duration_ns, 0);
  task->until_ns = call.begin_ns + call.duration_ns;
  if (task->stack->len == 0)
    self->latest_ns = MAX (self->latest_ns, task->until_ns);
  g_array_append_val (self->calls, call);
}

static void
read_exit (Graph *self, Task *task, const TrcGraphLine *line, OpenCall call, guint64 offset)
{
  gint64 end_ns = line->head.time_ns;
  const OpenCall *top;

  abandon_calls (self, task, line->depth + 1);
  top = get_top (task);

  /* A name that differs shows that lines were lost in between. */
  if (top != NULL && top->depth == line->depth &&
      (trc_chars_is_empty (line->function) ||
       (trc_chars_length (line->function) == trc_chars_length (top->function) &&
        memcmp (line->function.begin, top->function.begin, trc_chars_length (top->function)) == 0)))
    {
      call = *top;
      g_array_set_size (task->stack, task->stack->len - 1);
      end_call (self, task, &call, line->duration_ns, end_ns, offset);
      return;
    }

  /* A ring buffer that has wrapped begins with exits. */
  abandon_calls (self, task, line->depth);
  if (line->duration_ns >= 0)
    {
      call.begin_ns = choose_begin (self, task, end_ns) - line->duration_ns;
      call.offset = 0;
      end_call (self, task, &call, line->duration_ns, TRC_TIME_NONE, offset);
    }
}

/* The heads have only seven characters of a name. */
static void
note_names (const Graph *self, const TrcFtraceLine *head)
{
  TrcTaskNotes *notes = self->scanner->notes;
  TrcTaskNote *thread = trc_task_notes_ensure (notes, TRC_ID_NONE, MAX (head->tid, 0));
  TrcPrintedSwitch change;

  if (trc_chars_is_empty (thread->name) && !trc_chars_starts_with (head->comm, "<"))
    thread->name = head->comm;
  if (head->shape == TRC_FTRACE_SWITCH && trc_parse_printed_switch (head->body, &change))
    {
      trc_task_notes_ensure (notes, TRC_ID_NONE, change.prev.pid)->name = change.prev.comm;
      trc_task_notes_ensure (notes, TRC_ID_NONE, change.next.pid)->name = change.next.comm;
    }
}

/* Fills in what the line leaves out, and says so. Returns whether it has its own time and CPU. */
static gboolean
complete_head (Graph *self, TrcGraphLine *line, guint64 offset)
{
  TrcFtraceLine *head = &line->head;
  gboolean is_placed = head->time_ns != TRC_TIME_NONE && head->cpu != TRC_CPU_NONE;
  gboolean is_first = g_hash_table_size (self->tasks) == 0;

  if (is_first && head->time_ns == TRC_TIME_NONE)
    trc_scanner_notice (self->scanner,
                        _ ("The text has no times, so those shown are not real: only the order of "
                           "calls and the durations that it states are. Record with the option "
                           "funcgraph-abstime"),
                        TRC_OFFSET_NONE);
  if (is_first && head->cpu == TRC_CPU_NONE && head->tid == TRC_ID_NONE)
    trc_scanner_notice (self->scanner,
                        _ ("The lines name neither a CPU nor a task, so calls on different CPUs "
                           "may be mixed up"),
                        TRC_OFFSET_NONE);

  head->cpu = head->cpu != TRC_CPU_NONE ? head->cpu : self->cpu;
  if (head->tid == TRC_ID_NONE)
    {
      head->comm = self->running[head->cpu].comm;
      head->tid = self->running[head->cpu].tid;
      if (line->type == TRC_GRAPH_COMMENT)
        g_array_append_vals (self->source->graph_tids, &(TrcFtraceTid){ offset, head->tid }, 1);
    }

  return is_placed;
}

static void
read_line (Graph *self, TrcGraphLine *line, guint64 offset)
{
  TrcFtraceLine *head = &line->head;
  gboolean is_placed;
  OpenCall call;
  Task *task;

  if (line->type == TRC_GRAPH_SWITCH)
    self->running[self->cpu = head->cpu] = (Running){ line->next_comm, line->next_tid };
  if (line->type == TRC_GRAPH_SWITCH || line->type == TRC_GRAPH_ORNAMENT)
    return;

  is_placed = complete_head (self, line, offset);
  task = get_task (self, head);
  if (head->shape != TRC_FTRACE_GRAPH)
    note_names (self, head);

  if (line->type == TRC_GRAPH_ENTRY || line->type == TRC_GRAPH_LEAF)
    abandon_calls (self, task, line->depth);
  call = (OpenCall){ line->function, line->depth, choose_begin (self, task, head->time_ns),
                     offset,         head->tid,   head->cpu };

  if (line->type == TRC_GRAPH_COMMENT)
    {
      head->time_ns = head->time_ns != TRC_TIME_NONE ? head->time_ns : call.begin_ns;
      head->tid = MAX (head->tid, 0);
      trc_ftrace_send_line (self->scanner, head, is_placed, offset);
    }
  else if (line->type == TRC_GRAPH_EXIT)
    read_exit (self, task, line, call, offset);
  else
    {
      task->until_ns = call.begin_ns;
      if (line->type == TRC_GRAPH_ENTRY)
        g_array_append_val (task->stack, call);
      else
        end_call (self, task, &call, line->duration_ns,
                  line->duration_ns < 0 ? head->time_ns : TRC_TIME_NONE, offset);
    }
}

/* Until its first switch, a CPU runs the task that this switches from. */
static void
find_first_task (Graph *self, TrcGraphLine *line, guint64 offset)
{
  if (line->type != TRC_GRAPH_SWITCH || self->running[line->head.cpu].tid != TRC_ID_NONE)
    return;

  self->running[line->head.cpu] = (Running){ line->head.comm, line->head.tid };
  self->cpu = self->cpu != TRC_CPU_NONE ? self->cpu : line->head.cpu;
}

/* Visits the lines that hold @word. */
static void
visit_lines (Graph *self, const char *word, LineFunc func)
{
  const GArray *sections = self->source->sections;
  TrcGraphLine line;

  for (guint i = 0; i < sections->len; i++)
    for (TrcChars rest = g_array_index (sections, TrcChars, i);
         !trc_chars_is_empty (rest) &&
         !g_cancellable_is_cancelled (self->scanner->intake->cancellable);)
      {
        TrcChars text = trc_chars_take_line (&rest);

        if (trc_chars_length (text) <= TRC_MAX_LINE_LENGTH && trc_chars_find (text, word) != NULL &&
            trc_ftrace_parse_graph (self->source, text, &line))
          func (self, &line, trc_ftrace_get_offset (self->source, text.begin));
      }
}

/* Going backwards, a caller comes before its calls. On the stack, a call's begin stands for where
 * the next of them must end. */
static void
fit_into_callers (GArray *calls)
{
  for (guint i = calls->len; i-- > 0;)
    {
      Call *call = &g_array_index (calls, Call, i);
      GArray *stack = call->task->stack;
      OpenCall *caller;

      while ((caller = get_top (call->task)) != NULL &&
             (caller->depth >= call->depth || caller->offset > call->offset))
        g_array_set_size (stack, stack->len - 1);

      if (caller != NULL)
        caller->begin_ns = call->begin_ns =
            MAX (MIN (call->begin_ns, MAX (caller->begin_ns, call->duration_ns - TRC_TIME_LIMIT) -
                                          call->duration_ns),
                 -TRC_TIME_LIMIT);

      g_array_append_vals (stack,
                           &(OpenCall){ .depth = call->depth,
                                        call->begin_ns + call->duration_ns,
                                        call->first_offset },
                           1);
    }
}

static int
compare_offsets (gconstpointer data_a, gconstpointer data_b)
{
  const OpenCall *a = data_a, *b = data_b;

  return (a->offset > b->offset) - (a->offset < b->offset);
}

static void
send_calls (Graph *self)
{
  GHashTableIter iter;
  gpointer task;

  for (g_hash_table_iter_init (&iter, self->tasks); g_hash_table_iter_next (&iter, NULL, &task);)
    abandon_calls (self, task, G_MININT64);
  g_array_sort (self->unfinished, compare_offsets);
  fit_into_callers (self->calls);

  for (guint i = 0; i < self->unfinished->len; i++)
    {
      const OpenCall *call = &g_array_index (self->unfinished, OpenCall, i);

      trc_batch_add_event (&self->scanner->batch, intern_call (self, call, TRC_FTRACE_OPEN_CALL),
                           call->begin_ns, 0, call->offset);
    }

  for (guint i = 0; i < self->calls->len; i++)
    {
      const Call *call = &g_array_index (self->calls, Call, i);

      trc_batch_add_event (&self->scanner->batch, call->signature, call->begin_ns,
                           call->duration_ns, call->offset);
    }
}

void
trc_ftrace_read_graph (TrcScanner *scanner, guint index)
{
  g_autoptr (GHashTable) tasks =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, free_task);
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (Call));
  g_autoptr (GArray) unfinished = g_array_new (FALSE, FALSE, sizeof (OpenCall));
  g_autofree Running *running = g_new (Running, TRC_FTRACE_MAX_CPU + 1);
  Graph graph = {
    (TrcFtraceSource *) scanner->source, scanner, tasks, running, calls, unfinished, 0, TRC_CPU_NONE
  };

  for (guint cpu = 0; cpu <= TRC_FTRACE_MAX_CPU; cpu++)
    running[cpu] = (Running){ trc_chars_from_string (""), TRC_ID_NONE };

  if (graph.source->has_graph_layout)
    visit_lines (&graph, " => ", find_first_task);
  graph.cpu = MAX (graph.cpu, 0);
  visit_lines (&graph, "", read_line);
  send_calls (&graph);
}
