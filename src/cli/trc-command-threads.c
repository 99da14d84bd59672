#include "analysis/statistics/trc-thread-statistics.h"
#include "cli/trc-command.h"

#define N_NAME_COLUMNS 4
#define N_FIGURES 10

static char *by;

static const TrcTextColumn columns[N_NAME_COLUMNS + N_FIGURES] = {
  { N_ ("PID"), TRUE, "pid" },
  { N_ ("TID"), TRUE, "tid" },
  { N_ ("Process"), FALSE, "process" },
  { N_ ("Name"), FALSE, "name" },
  { N_ ("Running"), TRUE, "running" },
  { N_ ("Waiting for CPU"), TRUE, "runnable" },
  { N_ ("Sleeping"), TRUE, "sleeping" },
  { N_ ("Blocked"), TRUE, "blocked" },
  { N_ ("Unknown"), TRUE, "unknown" },
  /* Translators: how often a thread waited for a CPU. */
  { N_ ("CPU Waits"), TRUE, "latency_count" },
  { N_ ("Median"), TRUE, "latency_p50" },
  { N_ ("99%"), TRUE, "latency_p99" },
  { N_ ("Longest"), TRUE, "latency_max" },
  { N_ ("Longest At"), TRUE, "latency_max_ts" },
};

enum
{
  COUNT_FIGURE = 5,
  TIME_FIGURE = 9,
};

/* In the order of the columns. */
static gint64
get_figure (const TrcThreadStatistic *line, guint index)
{
  const gint64 *times_ns = line->times.times_ns;
  const gint64 figures[N_FIGURES] = {
    times_ns[TRC_THREAD_RUNNING],
    times_ns[TRC_THREAD_RUNNABLE],
    times_ns[TRC_THREAD_SLEEPING],
    times_ns[TRC_THREAD_BLOCKED],
    times_ns[TRC_THREAD_UNKNOWN],
    times_ns[TRC_THREAD_RUNNABLE] != TRC_TIME_NONE ? line->waits->count : TRC_TIME_NONE,
    line->waits->figures_ns[TRC_FIGURE_P50],
    line->waits->figures_ns[TRC_FIGURE_P99],
    line->waits->figures_ns[TRC_FIGURE_MAX],
    line->longest_wait_ns,
  };

  return figures[index];
}

static void
print_json (const GPtrArray *lines)
{
  g_auto (TrcJson) json = { 0 };

  for (guint i = 0; i < lines->len; i++)
    {
      const TrcThreadStatistic *line = lines->pdata[i];
      const TrcThread *thread = line->times.thread;
      g_autofree char *process = trc_process_dup_name (line->process);

      trc_json_begin_object (&json, NULL);
      trc_json_add_id (&json, "pid", line->process->pid);
      if (thread != NULL)
        trc_json_add_id (&json, "tid", thread->tid);
      trc_json_add_string (&json, "process", process);
      if (thread != NULL)
        trc_json_add_string (&json, "name", thread->name);
      for (guint k = 0; k < N_FIGURES; k++)
        trc_json_add_optional (&json, columns[N_NAME_COLUMNS + k].key, get_figure (line, k));
      trc_json_end_object (&json);
    }
}

static void
add_figures (TrcTextTable *table, const TrcThreadStatistic *line, gint64 origin_ns)
{
  for (guint i = 0; i < N_FIGURES; i++)
    {
      gint64 figure = get_figure (line, i);

      if (figure != TRC_TIME_NONE && i == COUNT_FIGURE)
        trc_text_table_add_count (table, (guint64) figure);
      else if (figure != TRC_TIME_NONE && i == TIME_FIGURE)
        trc_text_table_take_integer (table, figure,
                                     trc_format_time (figure - origin_ns, TRC_NS_PER_US));
      else
        trc_text_table_add_duration (table, figure);
    }
}

static void
print_table (const TrcRequest *request, const GPtrArray *lines, gboolean is_by_process)
{
  TrcTextColumn of_process[2 + N_FIGURES] = { columns[0], columns[2] };
  g_autoptr (TrcTextTable) table = NULL;

  memcpy (of_process + 2, columns + N_NAME_COLUMNS, N_FIGURES * sizeof *columns);
  table = is_by_process ? trc_request_new_table (request, of_process, G_N_ELEMENTS (of_process))
                        : trc_request_new_table (request, columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < lines->len; i++)
    {
      const TrcThreadStatistic *line = lines->pdata[i];
      const TrcThread *thread = line->times.thread;

      trc_text_table_add_id (table, line->process->pid);
      if (thread != NULL)
        trc_text_table_add_id (table, thread->tid);
      trc_text_table_take (table, trc_process_dup_name (line->process));
      if (thread != NULL)
        trc_text_table_add (table, thread->name != NULL ? thread->name : "");
      add_figures (table, line, request->model->time.begin_ns);
    }
}

static TrcExitStatus
run (const TrcRequest *request)
{
  gboolean is_by_process = g_strcmp0 (by, "process") == 0;
  g_autoptr (GPtrArray) lines = NULL;

  if (by != NULL && !is_by_process && !g_str_equal (by, "thread"))
    {
      /* Translators: do not translate the quoted words. */
      trc_complain ("%s", _ ("--by takes “thread” or “process”"));
      return TRC_EXIT_USAGE;
    }

  lines = trc_list_thread_statistics (request->model, &request->selection, is_by_process, NULL);
  if (request->json)
    print_json (lines);
  else
    print_table (request, lines, is_by_process);

  return TRC_EXIT_DONE;
}

static const GOptionEntry options[] = {
  { "by", 0, 0, G_OPTION_ARG_FILENAME, &by,
    /* Translators: do not translate the quoted words. */
    N_ ("Print a line for each “thread” or each “process”"), N_ ("KEY") },
  { NULL },
};

const TrcCommand trc_threads_command = { .name = "threads",
                                         .summary =
                                             N_ ("List the threads, with their time in each state"),
                                         .run = run,
                                         .options = options };
