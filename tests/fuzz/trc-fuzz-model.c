#include "analysis/calls/trc-flame.h"
#include "analysis/compare/trc-comparison-text.h"
#include "analysis/findings/trc-mark-survey.h"
#include "analysis/frames/trc-frame-summary.h"
#include "analysis/frames/trc-frame-text.h"
#include "analysis/statistics/trc-counter-statistics.h"
#include "analysis/statistics/trc-histogram.h"
#include "analysis/trc-mark-facts.h"
#include "base/trc-elf.h"
#include "ir/trc-field-text.h"
#include "ir/trc-json.h"
#include "trc-fuzz.h"

/* Of what people ask about one at a time, only so many are tried. */
#define N_TRIED 256u
#define LINE_LENGTH 200

/* The linker puts this in place of trc_elf_open(), so that no path in an input is opened. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
__typeof__ (trc_elf_open) __wrap_trc_elf_open;

TrcElf *
__wrap_trc_elf_open (const char *path, guint64 inode)
{
  return NULL;
}

static void
read_events (const TrcModel *model)
{
  g_autoptr (GArray) ids = trc_list_events (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);
  g_auto (TrcEvent) event = { 0 };
  g_auto (TrcJson) json = { .is_kept = TRUE };

  g_assert (ids->len == model->marks.store->n_events);

  for (guint i = 0; i < ids->len; i += ids->len / N_TRIED + 1)
    {
      trc_store_read_event (model->marks.store, g_array_index (ids, TrcEventId, i), &event);
      g_assert (event.clock.time_ns == TRC_TIME_NONE || trc_time_is_valid (event.clock.time_ns));
      trc_fuzz_check_text (event.signature->name->text);
      trc_fuzz_take_text (trc_field_to_line (event.scopes[TRC_SCOPE_PAYLOAD], LINE_LENGTH));

      trc_json_begin_array (&json, NULL);
      for (int scope = 0; scope < TRC_N_SCOPES; scope++)
        if (event.scopes[scope] != NULL)
          trc_json_add_field (&json, NULL, event.scopes[scope]);
      trc_json_end_array (&json);
      trc_fuzz_check_text (json.line->str);
      g_string_truncate (json.line, 0);
    }
}

static void
read_marks (const TrcModel *model)
{
  g_autoptr (GArray) numbers = trc_list_marks (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);
  g_auto (TrcEvent) event = { 0 };

  g_assert (numbers->len == model->n_marks);

  for (guint i = 0; i < numbers->len; i += numbers->len / N_TRIED + 1)
    {
      TrcMark mark = trc_model_get_mark (model, g_array_index (numbers, guint32, i));

      g_assert (trc_time_is_valid (mark.time.begin_ns) && trc_time_is_valid (mark.time.end_ns));
      g_assert (mark.time.begin_ns <= mark.time.end_ns);
      g_assert (trc_measure_self_time (model, &mark, NULL) >= 0);
      trc_fuzz_check_text (mark.signature->name->text);
      trc_fuzz_take_text (trc_summarise_mark (model, &mark, LINE_LENGTH, &event));
    }

  for (guint i = 0; i < model->rows->len; i++)
    trc_fuzz_check_text (trc_row_get_name (model->rows->pdata[i]));
  for (guint i = 0; i < model->processes->len; i++)
    trc_fuzz_take_text (trc_process_dup_name (model->processes->pdata[i]));
}

static void
explain_frames (const TrcFrameSource *source)
{
  g_assert (source->budget_ns >= 0 && source->pace_ns <= TRC_TIME_LIMIT);
  trc_frame_summary_free (trc_frame_summary_new (source, TRC_SELECT_ALL, NULL));
  trc_fuzz_take_text (trc_frame_source_describe_budget (source));
  g_array_unref (trc_frame_source_explain (source, 0));

  for (guint i = 0; i < MIN (source->slow_frames->len, N_TRIED); i++)
    trc_fuzz_take_text (
        trc_frame_source_describe_frame (source, trc_frame_source_get_slow (source, i)->index));
}

static void
weigh_stacks (const TrcModel *model, TrcWeight weight, gboolean is_bottom_up)
{
  g_autoptr (TrcHeap) heap = weight == TRC_WEIGHT_UNFREED ? trc_heap_new (model, NULL) : NULL;
  g_autoptr (TrcFlame) flame = trc_flame_new (
      model, TRC_SELECT_ALL, (TrcFlameOptions){ weight, is_bottom_up, heap }, NULL, NULL);

  for (guint i = 0; i < flame->n_nodes; i++)
    g_assert (flame->nodes[i].self >= 0 && flame->nodes[i].self <= flame->nodes[i].total);
}

static void
compare_with_second_half (TrcModel *model)
{
  gint64 middle_ns =
      trc_model_has_time (model) ? model->time.begin_ns / 2 + model->time.end_ns / 2 : 0;
  g_autoptr (GPtrArray) whole = trc_runs_new ();
  g_autoptr (GPtrArray) half = trc_runs_new ();
  g_autoptr (TrcComparison) comparison = NULL;

  g_ptr_array_add (whole,
                   trc_run_figures_new (model, TRC_SELECT_ALL, (TrcRunOptions){ 0 }, NULL, NULL));
  g_ptr_array_add (half,
                   trc_run_figures_new (model, &(TrcSelection){ { middle_ns, TRC_TIME_LIMIT } },
                                        (TrcRunOptions){ 0 }, NULL, NULL));
  comparison = trc_comparison_new ((GPtrArray *[]){ whole, half }, TRC_USUAL_LIMIT, NULL);

  g_ptr_array_unref (trc_comparison_list_notes (comparison));
  for (guint i = 0; i < comparison->changes->len; i++)
    g_free (trc_change_explain (&g_array_index (comparison->changes, TrcChange, i)));
}

static void
sum_up (const TrcModel *model)
{
  g_autoptr (TrcStatistics) statistics = trc_statistics_new (
      model, TRC_SELECT_ALL, (TrcStatisticsOptions){ .counted = TRC_COUNT_BOTH }, NULL, NULL);

  for (guint i = 0; i < statistics->lines->len; i++)
    trc_histogram_new (statistics->lines->pdata[i], NULL);

  g_array_unref (trc_list_counter_statistics (model, TRC_SELECT_ALL, NULL));
  for (TrcWeight weight = 0; weight < TRC_N_WEIGHTS; weight++)
    if ((trc_find_weights (model) & 1u << weight) != 0)
      weigh_stacks (model, weight, model->n_marks % 2);
}

void
trc_fuzz_use_model (TrcModel *model)
{
  g_autoptr (TrcFrames) frames = trc_frames_analyse (model, (TrcFrameOptions){ 0 }, NULL);

  /* With so few marks allowed, it has to estimate. */
  if (trc_model_has_time (model))
    trc_survey_free (trc_survey_new (model, &(TrcSelection){ model->time }, 8, NULL));

  read_events (model);
  read_marks (model);
  for (guint i = 0; i < frames->sources->len; i++)
    explain_frames (frames->sources->pdata[i]);
  sum_up (model);
  compare_with_second_half (model);
}
