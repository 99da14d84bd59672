#include "model/derive/trc-row-order.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int
compare_counters (const TrcCounter *a, const TrcCounter *b)
{
  int order = strcmp (a->category, b->category);

  if (order == 0)
    order = strcmp (a->name, b->name);

  return order != 0 ? order : COMPARE (a->whole.time.begin_ns, b->whole.time.begin_ns);
}

static int
get_section (const TrcRow *row)
{
  enum
  {
    OF_PROCESS,
    OF_THREAD,
    OF_ASYNC_TRACKS,
    OF_SUMMARIES
  };

  if (row->kind == TRC_ROW_KIND_SUMMARY)
    return OF_SUMMARIES;
  if (row->track->tid != TRC_ID_NONE)
    return OF_THREAD;

  return row->is_async && row->kind != TRC_ROW_KIND_DISPLAY ? OF_ASYNC_TRACKS : OF_PROCESS;
}

static int
compare_rows (gconstpointer data_a, gconstpointer data_b)
{
  const TrcRow *a = *(TrcRow *const *) data_a, *b = *(TrcRow *const *) data_b;

  if (a->type != b->type)
    return COMPARE (a->type, b->type);
  if (a->type == TRC_ROW_COUNTER)
    return a->rank != b->rank ? COMPARE (a->rank, b->rank)
                              : compare_counters (a->counter, b->counter);

  if (a->cpu != b->cpu)
    return COMPARE ((guint32) a->cpu, (guint32) b->cpu);

  if (get_section (a) != get_section (b))
    return COMPARE (get_section (a), get_section (b));
  if (a->rank != b->rank)
    return COMPARE (a->rank, b->rank);

  /* The busiest threads first, each with its states. */
  if (a->running_ns != b->running_ns)
    return COMPARE (b->running_ns, a->running_ns);
  if (a->track->tid != b->track->tid)
    return COMPARE (a->track->tid, b->track->tid);
  if (a->thread != NULL && a->thread->generation != b->thread->generation)
    return COMPARE (a->thread->generation, b->thread->generation);
  if ((a->kind == TRC_ROW_KIND_STATES) != (b->kind == TRC_ROW_KIND_STATES))
    return a->kind == TRC_ROW_KIND_STATES ? -1 : 1;

  /* The row with the most different names has the most to say. The one with the most marks is
   * usually a main loop's chatter. */
  return a->n_names != b->n_names ? COMPARE (b->n_names, a->n_names) : strcmp (a->name, b->name);
}

static int
compare_processes (gconstpointer data_a, gconstpointer data_b)
{
  const TrcProcess *a = *(TrcProcess *const *) data_a, *b = *(TrcProcess *const *) data_b;

  if (trc_process_is_of_cpus (a) != trc_process_is_of_cpus (b))
    return trc_process_is_of_cpus (a) ? -1 : 1;
  if (a->rank != b->rank)
    return COMPARE (a->rank, b->rank);
  if (a->running_ns != b->running_ns)
    return COMPARE (b->running_ns, a->running_ns);
  if (a->n_marks != b->n_marks)
    return COMPARE (b->n_marks, a->n_marks);
  if (a->pid != b->pid)
    return COMPARE ((guint64) a->pid, (guint64) b->pid);

  if (a->generation != b->generation)
    return COMPARE (a->generation, b->generation);
  if (a->machine != b->machine)
    return COMPARE (a->machine, b->machine);

  return strcmp (a->trace->name, b->trace->name);
}

/* A producer's summary is one mark that begins with the trace, alone in its row. */
static gboolean
is_summary (const TrcModel *model, const TrcRow *row)
{
  TrcMark mark;

  if (row->type != TRC_ROW_MARKS || row->kind != TRC_ROW_KIND_PLAIN || row->length != 1 ||
      model->processes->len + row->process->rows->len == 2)
    return FALSE;

  mark = trc_model_get_mark_at (model, row, 0, 0);
  return mark.time.begin_ns - model->time.begin_ns <= trc_range_get_length (model->time) / 100 &&
         trc_rules_is_summary (model->rules, mark.signature->name->text);
}

/* Where a trace orders its processes, what belongs to none of them comes last. */
static void
rank_the_rest (const GPtrArray *processes)
{
  gint64 last = 0;

  for (guint i = 0; i < processes->len; i++)
    last = MAX (last, ((const TrcProcess *) processes->pdata[i])->rank);

  for (guint i = 0; i < processes->len; i++)
    if (((const TrcProcess *) processes->pdata[i])->pid == TRC_ID_NONE)
      ((TrcProcess *) processes->pdata[i])->rank = last;
}

static void
add_row (TrcModel *model, TrcRow *row)
{
  row->index = model->rows->len;
  g_ptr_array_add (model->rows, row);

  for (guint depth = 0; row->type == TRC_ROW_MARKS && depth < row->n_lanes; depth++)
    {
      g_array_append_vals (model->lanes, &(TrcLaneEntry){ row, depth, model->n_marks }, 1);
      model->n_marks += row->lanes[depth].length;
    }
}

static int
compare_threads (gconstpointer data_a, gconstpointer data_b)
{
  const TrcRow *a = (*(TrcThread *const *) data_a)->rows->pdata[0];
  const TrcRow *b = (*(TrcThread *const *) data_b)->rows->pdata[0];

  return (a->index > b->index) - (a->index < b->index);
}

static void
list_rows_of_threads (TrcModel *model)
{
  for (guint i = 0; i < model->rows->len; i++)
    {
      TrcRow *row = model->rows->pdata[i];

      if (row->thread == NULL)
        continue;

      g_ptr_array_add (row->thread->rows, row);
      if (row->kind == TRC_ROW_KIND_STATES && row->thread->states == NULL)
        row->thread->states = row;
    }

  g_ptr_array_sort (model->threads, compare_threads);
}

void
trc_order_rows (TrcModel *model)
{
  GPtrArray *processes = model->processes;

  for (guint i = 0; i < processes->len; i++)
    {
      TrcProcess *process = processes->pdata[i];

      for (guint k = 0; k < process->rows->len; k++)
        {
          TrcRow *row = process->rows->pdata[k];

          if (is_summary (model, row))
            row->kind = TRC_ROW_KIND_SUMMARY;
          process->n_marks += row->type == TRC_ROW_MARKS ? row->length : 0;
        }
      g_ptr_array_sort (process->rows, compare_rows);
    }

  rank_the_rest (processes);
  g_ptr_array_sort (processes, compare_processes);

  for (guint i = 0; i < processes->len; i++)
    {
      const TrcProcess *process = processes->pdata[i];

      for (guint k = 0; k < process->rows->len; k++)
        add_row (model, process->rows->pdata[k]);
    }

  list_rows_of_threads (model);
}
