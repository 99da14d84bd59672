#include "analysis/statistics/trc-thread-statistics.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"

static char *
dup_title (const TrcProcess *process, const TrcThread *thread)
{
  g_autofree char *name = thread != NULL ? g_strdup (thread->name != NULL ? thread->name : "")
                                         : trc_process_dup_name (process);
  gint64 id = thread != NULL ? thread->tid : process->pid;

  if (!trc_id_is_number (id) || (thread == NULL && process->command_line == NULL))
    return g_steal_pointer (&name);

  return g_strchug (g_strdup_printf ("%s (%" G_GINT64_FORMAT ")", name, id));
}

static TrcThreadStatistic *
new_line (const TrcThread *thread, gboolean is_of_process)
{
  TrcThreadStatistic *self = g_new (TrcThreadStatistic, 1);

  self->process = thread->process;
  self->times = (TrcThreadTimes){ is_of_process ? NULL : thread };
  for (int state = 0; state < TRC_N_THREAD_STATES; state++)
    self->times.times_ns[state] = TRC_TIME_NONE;
  self->title = dup_title (self->process, self->times.thread);
  self->runs = trc_statistic_new ("");
  self->waits = trc_statistic_new ("");
  self->longest_wait_ns = TRC_TIME_NONE;
  return self;
}

static void
free_line (gpointer data)
{
  TrcThreadStatistic *self = data;

  trc_statistic_free (self->runs);
  trc_statistic_free (self->waits);
  g_free (self->title);
  g_free (self);
}

static void
add_thread (TrcThreadStatistic *self,
            const TrcModel *model,
            const TrcThread *thread,
            const TrcSelection *selection)
{
  TrcStatistic *by_state[TRC_N_THREAD_STATES] = {
    [TRC_THREAD_RUNNING] = self->runs, [TRC_THREAD_RUNNABLE] = self->waits
  };
  TrcThreadTimes own = trc_tally_thread (model, thread, selection, by_state);
  gint64 *sums_ns = self->times.times_ns;

  for (int state = 0; state < TRC_N_THREAD_STATES; state++)
    if (own.times_ns[state] != TRC_TIME_NONE)
      sums_ns[state] = trc_time_add (MAX (sums_ns[state], 0), own.times_ns[state]);
}

static void
finish_line (gpointer data, gpointer marks)
{
  TrcThreadStatistic *self = data;

  trc_statistic_finish (self->runs);
  trc_statistic_finish (self->waits);
  if (self->waits->n_timed > 0)
    self->longest_wait_ns =
        trc_marks_get_time (marks, trc_statistic_find_longest (self->waits)).begin_ns;
}

static int
compare_lines (gconstpointer data_a, gconstpointer data_b)
{
  gint64 a_ns = (*(TrcThreadStatistic *const *) data_a)->times.times_ns[TRC_THREAD_RUNNING];
  gint64 b_ns = (*(TrcThreadStatistic *const *) data_b)->times.times_ns[TRC_THREAD_RUNNING];

  return (a_ns < b_ns) - (a_ns > b_ns);
}

GPtrArray *
trc_list_thread_statistics (const TrcModel *model,
                            const TrcSelection *selection,
                            gboolean is_by_process,
                            GCancellable *cancellable)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (free_line);
  g_autoptr (GHashTable) by_process = g_hash_table_new (NULL, NULL);

  for (guint i = 0; !g_cancellable_is_cancelled (cancellable) && i < model->threads->len; i++)
    {
      const TrcThread *thread = model->threads->pdata[i];
      TrcThreadStatistic *line =
          is_by_process ? g_hash_table_lookup (by_process, thread->process) : NULL;

      if (!trc_thread_has_selected (model, thread, selection))
        continue;

      if (line == NULL)
        {
          line = new_line (thread, is_by_process);
          g_ptr_array_add (lines, line);
          g_hash_table_insert (by_process, thread->process, line);
        }

      add_thread (line, model, thread, selection);
    }

  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  g_ptr_array_foreach (lines, finish_line, (gpointer) &model->marks);
  g_ptr_array_sort (lines, compare_lines);
  return g_steal_pointer (&lines);
}

TrcSelection
trc_selection_copy_with_threads (const TrcSelection *selection, TrcModel *model)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();

  if (selection->rows == NULL)
    return trc_selection_copy (selection);

  for (guint i = 0; i < model->rows->len; i++)
    {
      TrcRow *row = model->rows->pdata[i];

      if (trc_selection_has_row (selection, row) && row->thread != NULL)
        g_ptr_array_extend (rows, row->thread->rows, NULL, NULL);
      else if (trc_selection_has_row (selection, row))
        g_ptr_array_add (rows, row);
    }

  return (TrcSelection){ selection->range, trc_matches_ref (selection->matches),
                         trc_row_set_new (model, (const TrcRow *const *) rows->pdata, rows->len) };
}

/* The reports */

static TrcCell
get_title (gconstpointer line, int detail)
{
  return (TrcCell){ .text = ((const TrcThreadStatistic *) line)->title };
}

static char *
describe_title (gconstpointer line, int detail)
{
  return g_strdup (get_title (line, detail).text);
}

static TrcCell
get_time (gconstpointer line, int state)
{
  return (TrcCell){ .integer = ((const TrcThreadStatistic *) line)->times.times_ns[state] };
}

static char *
describe_time (gconstpointer line, int state)
{
  return trc_format_figure (get_time (line, state).integer);
}

static TrcCell
get_run (gconstpointer line, int figure)
{
  return (TrcCell){ .integer = ((const TrcThreadStatistic *) line)->runs->figures_ns[figure] };
}

static char *
describe_run (gconstpointer line, int figure)
{
  return trc_format_figure (get_run (line, figure).integer);
}

static TrcCell
get_wait (gconstpointer line, int figure)
{
  return (TrcCell){ .integer = ((const TrcThreadStatistic *) line)->waits->figures_ns[figure] };
}

static char *
describe_wait (gconstpointer line, int figure)
{
  return trc_format_figure (get_wait (line, figure).integer);
}

static TrcCell
get_n_waits (gconstpointer line, int detail)
{
  return (TrcCell){ .integer = ((const TrcThreadStatistic *) line)->waits->count };
}

static char *
describe_n_waits (gconstpointer line, int detail)
{
  return trc_format_count ((guint64) get_n_waits (line, detail).integer);
}

static const TrcReportColumn cpu_time_columns[] = {
  { "name", N_ ("Name"), TRC_CELL_TEXT, get_title, describe_title, .is_name = TRUE },
  { "running", N_ ("Running"), TRC_CELL_INTEGER, get_time, describe_time, TRC_THREAD_RUNNING },
  /* Translators: the longest that a thread stayed on a CPU. */
  { "longest_run", N_ ("Longest Run"), TRC_CELL_INTEGER, get_run, describe_run, TRC_FIGURE_MAX },
  { "runnable", N_ ("Waiting for CPU"), TRC_CELL_INTEGER, get_time, describe_time,
    TRC_THREAD_RUNNABLE },
  { "sleeping", N_ ("Sleeping"), TRC_CELL_INTEGER, get_time, describe_time, TRC_THREAD_SLEEPING },
  { "blocked", N_ ("Blocked"), TRC_CELL_INTEGER, get_time, describe_time, TRC_THREAD_BLOCKED },
  { "unknown", N_ ("Unknown"), TRC_CELL_INTEGER, get_time, describe_time, TRC_THREAD_UNKNOWN },
};

static const TrcReportColumn latency_columns[] = {
  { "name", N_ ("Name"), TRC_CELL_TEXT, get_title, describe_title, .is_name = TRUE },
  { "runnable", N_ ("Waiting for CPU"), TRC_CELL_INTEGER, get_time, describe_time,
    TRC_THREAD_RUNNABLE },
  { "latency_count", N_ ("Count"), TRC_CELL_INTEGER, get_n_waits, describe_n_waits },
  { "latency_p50", N_ ("Median"), TRC_CELL_INTEGER, get_wait, describe_wait, TRC_FIGURE_P50 },
  { "latency_p99", N_ ("99%"), TRC_CELL_INTEGER, get_wait, describe_wait, TRC_FIGURE_P99 },
  { "latency_max", N_ ("Longest"), TRC_CELL_INTEGER, get_wait, describe_wait, TRC_FIGURE_MAX },
};

typedef struct
{
  TrcModel *model;
  GPtrArray *lines;
} Result;

static void
free_result (gpointer data)
{
  Result *self = data;

  g_ptr_array_unref (self->lines);
  trc_model_unref (self->model);
  g_free (self);
}

static TrcReport *
new_report (const TrcReportColumn *columns, guint n_columns, TrcModel *model, GPtrArray *lines)
{
  TrcReport *report = trc_report_new (
      columns, n_columns, g_memdup2 (&(Result){ trc_model_ref (model), lines }, sizeof (Result)),
      free_result);

  for (guint i = 0; i < lines->len; i++)
    if (get_time (lines->pdata[i], TRC_THREAD_RUNNING).integer != TRC_TIME_NONE)
      g_ptr_array_add (report->lines, lines->pdata[i]);

  return report;
}

TrcReport *
trc_report_cpu_time (TrcModel *model, GPtrArray *lines)
{
  TrcReport *report = new_report (cpu_time_columns, G_N_ELEMENTS (cpu_time_columns), model, lines);

  report->ranked_by = &cpu_time_columns[1];
  return report;
}

static int
compare_longest_waits (gconstpointer data_a, gconstpointer data_b)
{
  gint64 a_ns = get_wait (*(const gpointer *) data_a, TRC_FIGURE_MAX).integer;
  gint64 b_ns = get_wait (*(const gpointer *) data_b, TRC_FIGURE_MAX).integer;

  return (a_ns < b_ns) - (a_ns > b_ns);
}

TrcReport *
trc_report_latency (TrcModel *model, GPtrArray *lines)
{
  TrcReport *report = new_report (latency_columns, G_N_ELEMENTS (latency_columns), model, lines);

  g_ptr_array_sort (report->lines, compare_longest_waits);
  report->ranked_by = &latency_columns[G_N_ELEMENTS (latency_columns) - 1];
  return report;
}

const TrcStatistic *
trc_report_get_states (const TrcReport *report, gconstpointer line)
{
  const TrcThreadStatistic *self = line;

  return report->columns == cpu_time_columns  ? self->runs
         : report->columns == latency_columns ? self->waits
                                              : NULL;
}
