#include "analysis/compare/trc-run-figures.h"

#include "analysis/calls/trc-functions.h"
#include "analysis/filter/trc-filter.h"
#include "analysis/frames/trc-frame-summary.h"
#include "analysis/statistics/trc-counter-statistics.h"
#include "base/trc-hash.h"
#include "model/derive/trc-started-program.h"

#define N_JOBS 64u

/* The share by which a steady rate differs from run to run. */
#define INTERVAL_NOISE 0.02

typedef struct
{
  TrcRunFigures *figures;
  TrcModel *model;
  TrcSelection selection; /* Its range lies within the trace. */
  TrcRunOptions options;
  GCancellable *cancellable;
} Survey;

/* The counters of one name. */
typedef struct
{
  guint line;
  double by_stretch[TRC_N_STRETCHES];
} Usage;

static TrcRunLine *
add_line (TrcRunFigures *self, TrcLineType type, const char *name)
{
  TrcRunLine line = { type, name };

  for (TrcMeasure measure = 0; measure < TRC_N_MEASURES; measure++)
    line.readings[measure] = TRC_NO_READING;

  g_array_append_val (self->lines, line);
  return &g_array_index (self->lines, TrcRunLine, self->lines->len - 1);
}

static const char *
keep_text (TrcRunFigures *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert (self->texts, text) : NULL;
}

static void
read_marks (guint job, gpointer user_data)
{
  const Survey *self = user_data;
  const GArray *lines = self->figures->lines;

  for (guint i = job; i < lines->len && !g_cancellable_is_cancelled (self->cancellable);
       i += N_JOBS)
    {
      TrcRunLine *line = &g_array_index (lines, TrcRunLine, i);

      line->drift =
          trc_read_marks (line->statistic, &self->model->marks, line->readings, self->cancellable);
    }
}

static double
find_shared_drift (const GArray *lines)
{
  g_autofree double *drifts = g_new (double, lines->len + 1);
  guint length = 0;

  for (guint i = 0; i < lines->len; i++)
    if (trc_run_line_is_witness (&g_array_index (lines, TrcRunLine, i)))
      drifts[length++] = g_array_index (lines, TrcRunLine, i).drift;

  return length >= TRC_MIN_WITNESSES ? trc_find_median (drifts, length) : 0;
}

static void
add_marks (Survey *self)
{
  const GPtrArray *statistics = self->figures->statistics->lines;

  for (guint i = 0; i < statistics->len; i++)
    {
      const TrcStatistic *statistic = statistics->pdata[i];
      TrcRunLine *line = add_line (self->figures, TRC_LINE_MARKS, statistic->name);

      line->statistic = statistic;
      line->count = statistic->count;
    }

  trc_run_jobs (N_JOBS, read_marks, self, self->cancellable);
  self->figures->shared_drift = find_shared_drift (self->figures->lines);
}

static gboolean
keeps_frame (const Survey *self, TrcMarkId mark)
{
  const TrcFilter *filter = trc_selection_get_filter (&self->selection);

  return filter == NULL || trc_filter_keeps_frame (filter, self->model, mark, mark, NULL);
}

/* The median is that of the work. The mean and the tail count a late frame with its gap. */
static void
read_frames (const Survey *self, TrcRunLine *line, const TrcStatistic *with_gaps)
{
  TrcReading of_work[TRC_N_MEASURES];
  double with_gaps_drift;

  memcpy (of_work, line->readings, sizeof of_work);
  line->drift = trc_read_marks (line->statistic, &self->model->marks, of_work, self->cancellable);
  with_gaps_drift =
      trc_read_marks (with_gaps, &self->model->marks, line->readings, self->cancellable);
  line->readings[TRC_MEASURE_MEDIAN] = of_work[TRC_MEASURE_MEDIAN];
  line->drift = MIN (line->drift, with_gaps_drift);

  /* Drawing more frames is no regression, and the line of the frame mark has their total. */
  line->readings[TRC_MEASURE_COUNT] = line->readings[TRC_MEASURE_TOTAL] = TRC_NO_READING;
}

static void
add_frame_source (Survey *self, const TrcFrameSource *source)
{
  TrcRun run = trc_frame_source_find_frames (source, self->selection.range);
  g_autoptr (TrcStatistic) work = trc_statistic_new (source->name);
  g_autoptr (TrcStatistic) with_gaps = trc_statistic_new ("");
  g_autofree char *mark_and_output = g_strjoin ("\n", source->mark->text, source->output, NULL);
  double n_slow[TRC_N_STRETCHES] = { 0 }, n_frames[TRC_N_STRETCHES] = { 0 };
  TrcRunLine *line;

  for (guint i = run.first; i < run.end && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      const TrcCounterSample *frame = trc_counter_get_sample (source->frames, i);
      gsize stretch = (gsize) (i - run.first) * TRC_N_STRETCHES / (run.end - run.first);

      if (!keeps_frame (self, frame->event))
        continue;

      trc_statistic_add_mark (work, frame->event, frame->integer);
      trc_statistic_add_mark (with_gaps, frame->event,
                              trc_range_get_length (trc_frame_source_get_time (source, i)));
      n_frames[stretch]++;
      n_slow[stretch] += trc_frame_source_lookup_slow (source, i) != NULL;
    }

  if (work->count == 0)
    return;

  for (TrcRun doubts = trc_frame_source_find_doubts (source, self->selection.range);
       doubts.first < doubts.end; doubts.first++)
    self->figures->possible_stalls_ns = trc_time_add (
        self->figures->possible_stalls_ns,
        trc_range_get_length (trc_frame_source_get_doubt (source, doubts.first)->time));

  trc_statistic_finish (work);
  trc_statistic_finish (with_gaps);
  line = add_line (self->figures, TRC_LINE_FRAMES, work->name);
  line->statistic = work;
  line->count = work->count;
  line->mark_and_output = keep_text (self->figures, mark_and_output);
  if (!trc_process_is_named_by_command (source->row->process))
    line->command_line = keep_text (self->figures, source->row->process->command_line);
  g_ptr_array_add (self->figures->frames, g_steal_pointer (&work));

  read_frames (self, line, with_gaps);

  /* Each run has a budget of its own, so at half the rate no frame need be slow. Frames that fill
   * their interval would only repeat what their work says. */
  if (source->cadence_ns > 0 &&
      line->readings[TRC_MEASURE_MEDIAN].value < TRC_PACED_WORK_SHARE * (double) source->cadence_ns)
    line->readings[TRC_MEASURE_INTERVAL] =
        (TrcReading){ (double) source->cadence_ns, INTERVAL_NOISE * INTERVAL_NOISE };

  if (trc_frame_source_is_judged (source))
    line->readings[TRC_MEASURE_SLOW_FRAMES] = trc_read_slow_frames (n_slow, n_frames);
}

static void
add_frames (Survey *self)
{
  g_autoptr (TrcFrames) frames = trc_frames_analyse (
      self->model, (TrcFrameOptions){ .mark = self->options.frame_mark }, self->cancellable);

  for (guint i = 0; frames != NULL && i < frames->sources->len; i++)
    if (trc_selection_has_row (&self->selection,
                               ((const TrcFrameSource *) frames->sources->pdata[i])->row))
      add_frame_source (self, frames->sources->pdata[i]);
}

static gboolean
has_any_word (const char *text, const char *const *words)
{
  while (*words != NULL && strstr (text, *words) == NULL)
    words++;

  return *words != NULL;
}

/* Returns TRC_LINE_MARKS unless the counter measures a program's use of CPU or memory. A counter
 * without a process is about the whole machine. */
static TrcLineType
classify_counter (const TrcRow *row)
{
  static const char *const of_memory[] = { "memory", "mem.", "heap", "rss", NULL };
  static const char *const of_no_cost[] = { "free", "avail", "limit", "idle", "freq", NULL };
  const TrcCounter *counter = row->counter;
  g_autofree char *joined = g_strjoin (" ", counter->category, counter->name, NULL);
  g_autofree char *words = g_ascii_strdown (joined, -1);

  if (row->process->pid < 0 || has_any_word (words, of_no_cost))
    return TRC_LINE_MARKS;
  if (trc_is_process_load (counter) ||
      (g_strcmp0 (counter->unit, "%") == 0 && strstr (words, "cpu") != NULL))
    return TRC_LINE_CPU;

  return has_any_word (words, of_memory) ? TRC_LINE_MEMORY : TRC_LINE_MARKS;
}

static void
add_usage (Survey *self, GHashTable *usages, const TrcCounterStatistic *counter, guint stretch)
{
  TrcLineType type = classify_counter (counter->row);
  const char *name = counter->row->counter->name;
  g_autofree char *key = g_strdup_printf ("%d%s", type, name);
  Usage *usage = g_hash_table_lookup (usages, key);

  if (type == TRC_LINE_MARKS || isnan (counter->mean))
    return;

  if (usage == NULL)
    {
      usage = g_new0 (Usage, 1);
      usage->line = self->figures->lines->len;
      g_hash_table_insert (usages, g_steal_pointer (&key), usage);
      add_line (self->figures, type, keep_text (self->figures, name))->unit =
          keep_text (self->figures, counter->row->counter->unit);
    }

  g_array_index (self->figures->lines, TrcRunLine, usage->line).count += counter->count;
  usage->by_stretch[stretch] += CLAMP (
      type == TRC_LINE_CPU ? counter->mean / 100 * (double) counter->held_ns : counter->greatest, 0,
      (double) TRC_TIME_LIMIT);
}

static void
add_counters (Survey *self)
{
  g_autoptr (GHashTable) usages = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  GHashTableIter iter;
  gpointer data;

  for (guint stretch = 0; stretch < TRC_N_STRETCHES; stretch++)
    {
      TrcSelection part = trc_selection_with_range (
          &self->selection, trc_range_get_stretch (self->selection.range, stretch));
      g_autoptr (GArray) counters = NULL;

      /* Or a sample on the edge would count twice. */
      part.range.end_ns -= stretch + 1 < TRC_N_STRETCHES;
      counters = trc_list_counter_statistics (self->model, &part, self->cancellable);
      for (guint i = 0; counters != NULL && i < counters->len; i++)
        add_usage (self, usages, &g_array_index (counters, TrcCounterStatistic, i), stretch);
    }

  g_hash_table_iter_init (&iter, usages);
  while (g_hash_table_iter_next (&iter, NULL, &data))
    {
      const Usage *usage = data;
      TrcRunLine *line = &g_array_index (self->figures->lines, TrcRunLine, usage->line);

      if (line->type == TRC_LINE_CPU)
        line->readings[TRC_MEASURE_CPU_TIME] = trc_read_cpu_time (usage->by_stretch);
      else
        line->readings[TRC_MEASURE_PEAK] = trc_read_peak (usage->by_stretch);
    }
}

static void
free_function (gpointer data)
{
  TrcRunFunction *self = data;

  g_clear_pointer (&self->callees, g_hash_table_unref);
  g_free (self);
}

static void
keep_functions (TrcRunFigures *self, const TrcFunctions *list)
{
  const TrcFlame *flame = list->flame;
  g_autofree TrcRunFunction **kept = g_new (TrcRunFunction *, list->functions->len + 1);

  for (guint i = 0; i < list->functions->len; i++)
    {
      const TrcFunction *function = &g_array_index (list->functions, TrcFunction, i);
      const TrcCallSite *site = flame->nodes[function->heaviest].site;

      kept[i] = g_new (TrcRunFunction, 1);
      *kept[i] =
          (TrcRunFunction){ keep_text (self, function->name), function->self, function->total,
                            function->count, site != NULL && site->is_system };
      g_hash_table_insert (self->functions, (gpointer) kept[i]->name, kept[i]);
    }

  for (guint i = 1; i < flame->n_nodes; i++)
    {
      guint caller = list->by_node[flame->nodes[i].parent];

      if (caller == TRC_FUNCTION_NONE || caller == list->by_node[i])
        continue;

      if (kept[caller]->callees == NULL)
        kept[caller]->callees = g_hash_table_new (NULL, NULL);
      g_hash_table_add (kept[caller]->callees, kept[list->by_node[i]]);
    }
}

static void
add_functions (Survey *self)
{
  g_autoptr (TrcFlame) flame = NULL;
  g_autoptr (TrcFunctions) list = NULL;

  if ((trc_find_weights (self->model) & 1u << TRC_WEIGHT_CPU) != 0)
    flame = trc_flame_new (self->model, &self->selection, (TrcFlameOptions){ TRC_WEIGHT_CPU }, NULL,
                           self->cancellable);
  if (flame == NULL)
    return;

  self->figures->n_stack_samples = flame->nodes[0].count;
  if (flame->weight != TRC_WEIGHT_CPU)
    return;

  self->figures->sampled_ns = flame->nodes[0].total;
  list = trc_functions_new (flame);
  keep_functions (self->figures, list);
}

static guint64
make_digest (const TrcRunFigures *self, TrcRange time)
{
  guint64 digest = trc_key_add (trc_key_add (1, (guint64) time.begin_ns), (guint64) time.end_ns);
  GHashTableIter iter;
  const TrcRunFunction *function;

  /* A sum, since they are in no order. */
  g_hash_table_iter_init (&iter, self->functions);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &function))
    digest += trc_key_add (g_str_hash (function->name), (guint64) function->total_ns);

  for (guint i = 0; i < self->lines->len; i++)
    {
      const TrcRunLine *line = &g_array_index (self->lines, TrcRunLine, i);

      digest = trc_key_add (trc_key_add (digest, g_str_hash (line->name)), line->count);
      for (guint k = 0; line->statistic != NULL && k < line->statistic->n_timed; k++)
        digest = trc_key_add (digest, (guint64) line->statistic->durations_ns[k]);

      for (TrcMeasure measure = 0; measure < TRC_N_MEASURES; measure++)
        {
          guint64 bits;

          memcpy (&bits, &line->readings[measure].value, sizeof bits);
          digest = trc_key_add (digest, bits);
        }
    }

  return digest;
}

TrcRunFigures *
trc_run_figures_new (TrcModel *model,
                     const TrcSelection *selection,
                     TrcRunOptions options,
                     TrcProgress *progress,
                     GCancellable *cancellable)
{
  g_autoptr (TrcRunFigures) self = g_atomic_rc_box_new0 (TrcRunFigures);
  Survey survey = { self, model, *selection, options, cancellable };
  TrcRange *range = &survey.selection.range;

  self->lines = g_array_new (FALSE, FALSE, sizeof (TrcRunLine));
  self->frames = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_statistic_free);
  self->texts = g_string_chunk_new (256);
  self->functions = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_function);
  self->statistics = trc_statistics_new (model, selection, (TrcStatisticsOptions){ options.by },
                                         progress, cancellable);
  if (self->statistics == NULL)
    return NULL;

  *range = (TrcRange){ MAX (range->begin_ns, model->time.begin_ns),
                       MIN (range->end_ns, model->time.end_ns) };
  if (!trc_model_has_time (model) || range->begin_ns > range->end_ns)
    return g_steal_pointer (&self);

  self->length_ns = trc_measure_time_in (model->main_time, *range);
  add_marks (&survey);
  if (trc_is_by_name (options.by))
    {
      add_frames (&survey);
      add_counters (&survey);
      add_functions (&survey);
    }

  self->digest = make_digest (self, model->time);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

TrcRunFigures *
trc_run_figures_ref (TrcRunFigures *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
finalize (gpointer data)
{
  TrcRunFigures *self = data;

  g_array_unref (self->lines);
  g_ptr_array_unref (self->frames);
  g_hash_table_unref (self->functions);
  g_string_chunk_free (self->texts);
  g_clear_pointer (&self->statistics, trc_statistics_unref);
}

void
trc_run_figures_unref (TrcRunFigures *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}
