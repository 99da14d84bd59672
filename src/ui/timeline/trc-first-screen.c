#include "ui/timeline/trc-first-screen.h"

#define MANY_ROWS 80
#define OPEN_ROWS 20

/* With more lanes than fit on a screen, a row with less than this share of the busiest row's marks
 * and of its time shows only its top lane. */
#define MANY_LANES 40
#define MINOR_SHARE 0.05

#define MAX_OPEN_ASYNC_LANES 12
#define MAX_OPEN_CPU_COUNTERS 3

/* With many rows, only the first processes, which are the busiest, start open. */
static void
fold_the_rest (const TrcModel *model, TrcFolds *folds)
{
  const GPtrArray *processes = model->processes;
  guint n_rows = 0;

  for (guint i = 0; i < processes->len && model->rows->len > MANY_ROWS; i++)
    {
      TrcProcess *process = processes->pdata[i];
      gboolean has_most = process->n_marks > model->n_marks / 2;

      if (!trc_process_is_of_cpus (process) && !has_most && processes->len > 1 &&
          (n_rows > OPEN_ROWS || process->rows->len > MANY_ROWS))
        g_hash_table_add (folds->headings[TRC_SECTION_MARKS], process);
      else
        n_rows += process->rows->len;
    }
}

static void
add_covered (const TrcCluster *cluster, gpointer covered_ns)
{
  *(double *) covered_ns += (double) cluster->covered_ns;
}

static double
measure_busy_time (const TrcModel *model, const TrcRow *row)
{
  double covered_ns = 0;

  if (row->n_lanes > 1 && !row->is_async)
    trc_lane_walk (&row->lanes[0], &model->marks, model->time, trc_range_get_length (model->time),
                   add_covered, &covered_ns);

  return covered_ns;
}

static void
fold_minor_rows (const TrcModel *model, TrcFolds *folds)
{
  g_autofree double *busy_ns = g_new (double, model->rows->len);
  double most_ns = 0, most_marks = 0;

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      busy_ns[i] = measure_busy_time (model, row);
      most_ns = MAX (most_ns, busy_ns[i]);
      most_marks = MAX (most_marks, row->n_lanes > 1 ? row->length : 0);
    }

  for (guint i = 0; i < model->rows->len; i++)
    {
      TrcRow *row = model->rows->pdata[i];

      if (row->is_async ? row->n_lanes > MAX_OPEN_ASYNC_LANES
                        : row->n_lanes > 1 && busy_ns[i] < MINOR_SHARE * most_ns &&
                              row->length < MINOR_SHARE * most_marks)
        g_hash_table_add (folds->rows, row);
    }
}

/* The system's counters come before all processes, and a graph for each CPU would push those out of
 * sight. */
static void
fold_cpu_counters (const TrcModel *model, TrcFolds *folds)
{
  guint n_counters = 0;

  for (guint i = 0; i < model->rows->len && model->processes->len > 1; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      if (row->type == TRC_ROW_COUNTER && trc_process_is_of_cpus (row->process) &&
          ++n_counters > MAX_OPEN_CPU_COUNTERS)
        g_hash_table_add (folds->headings[TRC_SECTION_COUNTERS], row->process);
    }
}

void
trc_first_screen_choose_folds (const TrcModel *model, TrcFolds *folds)
{
  for (guint i = 0; i < model->processes->len; i++)
    g_hash_table_add (folds->headings[TRC_SECTION_SUMMARIES], model->processes->pdata[i]);

  fold_cpu_counters (model, folds);
  fold_the_rest (model, folds);
  if (model->lanes->len > MANY_LANES)
    fold_minor_rows (model, folds);
}
