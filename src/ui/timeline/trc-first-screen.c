#include "ui/timeline/trc-first-screen.h"

#include "analysis/findings/trc-findings.h"

#define MANY_ROWS 80
#define OPEN_ROWS 20

/* With more lanes than fit on a screen, a row with less than this share of the busiest row's marks
 * and of its time shows only its top lane. */
#define MANY_LANES 40
#define MINOR_SHARE 0.05

#define MAX_OPEN_ASYNC_LANES 12
#define MAX_OPEN_CPU_COUNTERS 3
#define MAX_OPEN_CHARTS 4

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Where a row goes in a process that has flame charts. */
typedef struct
{
  const TrcRow *row;
  enum
  {
    OF_MAIN_THREAD,
    OF_MARKED_THREAD,
    OF_UNMARKED_THREAD,
    OF_NO_THREAD
  } group;
  guint n_samples;    /* Of an unmarked thread. */
  guint thread_index; /* That of its first row. */
  guint step;         /* Within the thread. */
} Place;

GPtrArray *
trc_first_screen_order_processes (const TrcModel *model)
{
  GPtrArray *processes = g_ptr_array_sized_new (model->processes->len);
  GPtrArray *profilers = g_ptr_array_new ();

  for (guint i = 0; i < model->processes->len; i++)
    g_ptr_array_add (trc_process_is_profiler (model->processes->pdata[i]) ? profilers : processes,
                     model->processes->pdata[i]);

  g_ptr_array_extend_and_steal (processes, profilers);

  /* Where there are only counters, those of the system say most. */
  for (guint i = 1; i < processes->len && model->n_marks == 0; i++)
    if (((const TrcProcess *) processes->pdata[i])->pid == TRC_ID_NONE)
      g_ptr_array_insert (processes, 0, g_ptr_array_steal_index (processes, i));

  return processes;
}

static guint
count_rows (const GPtrArray *rows, gboolean are_counters)
{
  guint count = 0;

  for (guint i = 0; i < rows->len; i++)
    count += (((const TrcRow *) rows->pdata[i])->type == TRC_ROW_COUNTER) == are_counters;

  return count;
}

/* With many rows in a section, only the first processes, which are the busiest, start open. */
static void
fold_the_rest (const TrcModel *model,
               const GPtrArray *processes,
               TrcSection section,
               TrcFolds *folds)
{
  gboolean are_counters = section == TRC_SECTION_COUNTERS;
  guint n_open = 0;

  if (count_rows (model->rows, are_counters) <= MANY_ROWS)
    return;

  for (guint i = 0; i < processes->len; i++)
    {
      TrcProcess *process = processes->pdata[i];
      gboolean has_most = !are_counters && process->n_marks > model->n_marks / 2;
      guint n_rows = count_rows (process->rows, are_counters);

      if (!trc_process_is_of_cpus (process) && !has_most && processes->len > 1 &&
          (n_open > OPEN_ROWS || n_rows > MANY_ROWS))
        g_hash_table_add (folds->headings[section], process);
      else
        n_open += n_rows;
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

      if (folds->n_samples[i] > 0)
        continue;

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

gboolean
trc_first_screen_opens_chart (guint n_busier, guint n_samples, guint most)
{
  return n_busier < MAX_OPEN_CHARTS && n_samples >= MINOR_SHARE * most;
}

gboolean
trc_row_is_of_main_thread (const TrcRow *row)
{
  return row->thread == NULL || row->thread->tid == row->process->pid;
}

static int
compare_charts (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const guint *n_samples = user_data;

  return COMPARE (n_samples[(*(TrcRow *const *) b)->index],
                  n_samples[(*(TrcRow *const *) a)->index]);
}

/* A main thread may have few samples because it is blocked, which is then the thing to see. */
static void
fold_idle_charts (const TrcModel *model, TrcFolds *folds)
{
  g_autoptr (GPtrArray) charts = g_ptr_array_new ();

  for (guint i = 0; i < model->rows->len; i++)
    if (folds->n_samples[i] > 0)
      g_ptr_array_add (charts, model->rows->pdata[i]);

  g_ptr_array_sort_with_data (charts, compare_charts, (gpointer) folds->n_samples);
  for (guint i = 0; i < charts->len; i++)
    {
      const TrcRow *row = charts->pdata[i], *busiest = charts->pdata[0];
      const TrcRow *first = row->process->rows->pdata[0];
      gboolean is_under_marks = trc_row_is_of_main_thread (row) && first->type == TRC_ROW_MARKS &&
                                first->kind != TRC_ROW_KIND_STATES;

      if (!is_under_marks && !trc_first_screen_opens_chart (i, folds->n_samples[row->index],
                                                            folds->n_samples[busiest->index]))
        g_hash_table_add (folds->rows, (gpointer) row);
    }
}

void
trc_first_screen_choose_folds (const TrcModel *model, const GPtrArray *processes, TrcFolds *folds)
{
  for (guint i = 0; i < model->processes->len; i++)
    g_hash_table_add (folds->headings[TRC_SECTION_SUMMARIES], model->processes->pdata[i]);

  fold_cpu_counters (model, folds);
  fold_the_rest (model, processes, TRC_SECTION_MARKS, folds);
  fold_the_rest (model, processes, TRC_SECTION_COUNTERS, folds);
  fold_idle_charts (model, folds);
  if (model->lanes->len > MANY_LANES)
    fold_minor_rows (model, folds);
}

/* A capture has no thread for a mark, but a group may be named after one, as in "worker 4711". */
static const TrcThread *
find_thread (const TrcRow *row, GHashTable *threads_by_name)
{
  return row->thread != NULL || !trc_row_has_work (row)
             ? row->thread
             : g_hash_table_lookup (threads_by_name, row->name);
}

static Place
find_place (const TrcRow *row, const TrcThread *thread, const guint *n_samples)
{
  gboolean is_chart = n_samples[row->index] > 0;
  const GPtrArray *rows = thread != NULL ? thread->rows : NULL;
  Place place = { row, OF_UNMARKED_THREAD,
                  .step = row->kind == TRC_ROW_KIND_STATES ? 0
                          : trc_row_has_work (row)         ? 1
                          : is_chart                       ? 2
                                                           : 3 };

  if (rows == NULL)
    {
      place.group = is_chart || trc_row_has_work (row) || row->kind == TRC_ROW_KIND_DISPLAY
                        ? OF_MAIN_THREAD
                        : OF_NO_THREAD;
      place.step = is_chart ? 2 : 1;
      return place;
    }

  for (guint i = 0; i < rows->len; i++)
    {
      const TrcRow *each = rows->pdata[i];

      place.n_samples += n_samples[each->index];
      if (trc_row_has_work (each))
        place.group = OF_MARKED_THREAD;
    }

  if (place.group == OF_UNMARKED_THREAD && thread->tid == row->process->pid)
    return (Place){ row, OF_MAIN_THREAD, .step = place.step };

  place.n_samples = place.group == OF_UNMARKED_THREAD ? place.n_samples : 0;
  place.thread_index = ((const TrcRow *) rows->pdata[0])->index;
  return place;
}

static int
compare_places (gconstpointer data_a, gconstpointer data_b)
{
  const Place *a = data_a, *b = data_b;

  if (a->group != b->group)
    return COMPARE (a->group, b->group);
  if (a->n_samples != b->n_samples)
    return COMPARE (b->n_samples, a->n_samples);

  return a->thread_index != b->thread_index ? COMPARE (a->thread_index, b->thread_index)
                                            : COMPARE (a->step, b->step);
}

GPtrArray *
trc_first_screen_order_rows (const TrcProcess *process, const guint *n_samples)
{
  g_autoptr (GArray) places = NULL;
  g_autoptr (GHashTable) threads = NULL;
  gboolean has_chart = FALSE;
  GPtrArray *rows;

  for (guint i = 0; i < process->rows->len; i++)
    has_chart |= n_samples[((const TrcRow *) process->rows->pdata[i])->index] > 0;
  if (!has_chart)
    return g_ptr_array_ref (process->rows);

  threads = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < process->rows->len; i++)
    {
      const TrcRow *row = process->rows->pdata[i];

      if (row->kind == TRC_ROW_KIND_STATES)
        g_hash_table_insert (threads, row->name, row->thread);
    }

  places = g_array_sized_new (FALSE, FALSE, sizeof (Place), process->rows->len);
  for (guint i = 0; i < process->rows->len; i++)
    {
      const TrcRow *row = process->rows->pdata[i];
      Place place = find_place (row, find_thread (row, threads), n_samples);

      g_array_append_val (places, place);
    }

  g_array_sort (places, compare_places);
  rows = g_ptr_array_sized_new (places->len);
  for (guint i = 0; i < places->len; i++)
    g_ptr_array_add (rows, (gpointer) g_array_index (places, Place, i).row);

  return rows;
}
