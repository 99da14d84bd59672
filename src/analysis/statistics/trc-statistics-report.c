#include "analysis/statistics/trc-statistics-report.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/trc-text.h"

static TrcCell
get_name (gconstpointer line, int detail)
{
  return (TrcCell){ .text = ((const TrcStatistic *) line)->name };
}

static char *
describe_name (gconstpointer line, int detail)
{
  return g_strdup (trc_get_line_title (get_name (line, detail).text));
}

static TrcCell
get_count (gconstpointer line, int detail)
{
  return (TrcCell){ .integer = ((const TrcStatistic *) line)->count };
}

static char *
describe_count (gconstpointer line, int detail)
{
  return trc_format_count (((const TrcStatistic *) line)->count);
}

static TrcCell
get_figure (gconstpointer line, int figure)
{
  return (TrcCell){ .integer = ((const TrcStatistic *) line)->figures_ns[figure] };
}

static char *
describe_figure (gconstpointer line, int figure)
{
  gint64 time_ns = get_figure (line, figure).integer;

  return trc_format_figure (
      ((const TrcStatistic *) line)->n_timed > 0 || time_ns > 0 ? time_ns : TRC_TIME_NONE);
}

TrcReport *
trc_report_statistics (TrcStatistics *statistics)
{
  static const TrcReportColumn columns[] = {
    { "name", N_ ("Name"), TRC_CELL_TEXT, get_name, describe_name, .is_name = TRUE },
    /* Translators: a noun; how many marks there are. */
    { "count", N_ ("Count"), TRC_CELL_INTEGER, get_count, describe_count },
    { "total", N_ ("Total"), TRC_CELL_INTEGER, get_figure, describe_figure, TRC_FIGURE_TOTAL },
    /* Translators: the time in a mark, less that in the marks inside it. */
    { "self", N_ ("Self"), TRC_CELL_INTEGER, get_figure, describe_figure, TRC_FIGURE_SELF },
    { "min", N_ ("Shortest"), TRC_CELL_INTEGER, get_figure, describe_figure, TRC_FIGURE_MIN },
    { "p50", N_ ("Median"), TRC_CELL_INTEGER, get_figure, describe_figure, TRC_FIGURE_P50 },
    /* Translators: the 95th percentile. */
    { "p95", N_ ("95%"), TRC_CELL_INTEGER, get_figure, describe_figure, TRC_FIGURE_P95 },
    { "p99", N_ ("99%"), TRC_CELL_INTEGER, get_figure, describe_figure, TRC_FIGURE_P99 },
    { "max", N_ ("Longest"), TRC_CELL_INTEGER, get_figure, describe_figure, TRC_FIGURE_MAX },
  };
  TrcReport *report =
      trc_report_new (columns, G_N_ELEMENTS (columns), trc_statistics_ref (statistics),
                      (GDestroyNotify) trc_statistics_unref);

  report->ranked_by = &columns[2];
  g_ptr_array_extend (report->lines, statistics->lines, NULL, NULL);
  return report;
}

gboolean
trc_report_is_of_marks (const TrcReport *report)
{
  return report->columns[0].get == get_name;
}

enum
{
  CATEGORY,
  NAME,
  UNIT,
  PID,
  COUNT,
  LEAST,
  MEAN,
  GREATEST,
};

static TrcCell
get_counter_cell (gconstpointer line, int detail)
{
  const TrcCounterStatistic *self = line;
  gint64 pid = self->row->process->pid;
  const TrcCell cells[] = {
    [CATEGORY] = { .text = self->row->counter->category },
    [NAME] = { .text = self->row->counter->name },
    [UNIT] = { .text = self->row->counter->unit },
    [PID] = { .integer = trc_id_is_number (pid) ? pid : TRC_TIME_NONE },
    [COUNT] = { .integer = self->count },
    [LEAST] = { .real = self->least },
    [MEAN] = { .real = self->mean },
    [GREATEST] = { .real = self->greatest },
  };

  return cells[detail];
}

static char *
describe_counter_cell (gconstpointer line, int detail)
{
  const TrcCounterStatistic *self = line;
  TrcCell cell = get_counter_cell (line, detail);

  if (detail == PID)
    return trc_process_dup_name (self->row->process);
  if (detail == COUNT)
    return trc_format_count (self->count);
  if (detail < PID)
    return g_strdup (cell.text);

  return isnan (cell.real) ? g_strdup ("–")
                           : trc_format_quantity (cell.real, self->row->counter->unit);
}

typedef struct
{
  TrcModel *model;
  GArray *counters;
} Counters;

static void
free_counters (gpointer data)
{
  Counters *self = data;

  trc_model_unref (self->model);
  g_array_unref (self->counters);
  g_free (self);
}

TrcReport *
trc_report_counters (TrcModel *model, GArray *counters)
{
  static const TrcReportColumn columns[] = {
    { "name", N_ ("Name"), TRC_CELL_TEXT, get_counter_cell, describe_counter_cell, NAME, TRUE },
    { "category", N_ ("Category"), TRC_CELL_TEXT, get_counter_cell, describe_counter_cell, CATEGORY,
      TRUE },
    { "pid", N_ ("Process"), TRC_CELL_INTEGER, get_counter_cell, describe_counter_cell, PID, TRUE },
    { "unit", NULL, TRC_CELL_TEXT, get_counter_cell, NULL, UNIT },
    /* Translators: how many values a counter has. */
    { "count", N_ ("Samples"), TRC_CELL_INTEGER, get_counter_cell, describe_counter_cell, COUNT },
    { "min", N_ ("Least"), TRC_CELL_REAL, get_counter_cell, describe_counter_cell, LEAST },
    { "mean", N_ ("Mean"), TRC_CELL_REAL, get_counter_cell, describe_counter_cell, MEAN },
    { "max", N_ ("Greatest"), TRC_CELL_REAL, get_counter_cell, describe_counter_cell, GREATEST },
  };
  TrcReport *report = trc_report_new (
      columns, G_N_ELEMENTS (columns),
      g_memdup2 (&(Counters){ trc_model_ref (model), counters }, sizeof (Counters)), free_counters);

  for (guint i = 0; i < counters->len; i++)
    g_ptr_array_add (report->lines, &g_array_index (counters, TrcCounterStatistic, i));
  return report;
}
