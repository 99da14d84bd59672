#include <math.h>

#include "analysis/filter/trc-filter.h"
#include "analysis/statistics/trc-rank.h"
#include "analysis/statistics/trc-self-times.h"
#include "analysis/statistics/trc-statistics-report.h"
#include "analysis/trc-listing.h"
#include "analysis/trc-mark-facts.h"
#include "support/trc-json-trace.h"
#include "support/trc-plain-events.h"
#include "support/trc-script.h"
#include "support/trc-syscap.h"

#define BY_NAME ((TrcStatisticsOptions){ 0 })

static const TrcStatistic *
find_line (const TrcStatistics *statistics, const char *name)
{
  for (guint i = 0; i < statistics->lines->len; i++)
    if (g_str_equal (((const TrcStatistic *) statistics->lines->pdata[i])->name, name))
      return statistics->lines->pdata[i];

  fail_msg ("There is no line “%s”", name);
  return NULL;
}

/* "name count total self", joined by "; ". */
static char *
describe (const TrcModel *model, const TrcSelection *selection, TrcStatisticsOptions options)
{
  g_autoptr (TrcStatistics) statistics = trc_statistics_new (model, selection, options, NULL, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < statistics->lines->len; i++)
    {
      const TrcStatistic *line = statistics->lines->pdata[i];

      g_string_append_printf (text, "%s%s %u %d %d", i > 0 ? "; " : "", line->name, line->count,
                              (int) line->figures_ns[TRC_FIGURE_TOTAL],
                              (int) line->figures_ns[TRC_FIGURE_SELF]);
    }

  return g_string_free (text, FALSE);
}

static int
compare_durations (gconstpointer a, gconstpointer b)
{
  return (*(const gint64 *) a > *(const gint64 *) b) - (*(const gint64 *) a < *(const gint64 *) b);
}

static gboolean
is_inside (const TrcMark *mark, const TrcMark *outer)
{
  return mark->row == outer->row && mark->depth > outer->depth &&
         mark->row->lanes[mark->depth].top == mark->row->lanes[outer->depth].top &&
         mark->time.begin_ns >= outer->time.begin_ns && mark->time.end_ns <= outer->time.end_ns;
}

/* A mark that is cut is gone through a nanosecond at a time. */
static gint64
measure_self_time_in (const TrcModel *model, const TrcMark *mark, TrcRange range)
{
  gint64 begin_ns = MAX (mark->time.begin_ns, range.begin_ns), self_ns = 0;
  gint64 end_ns = MAX (begin_ns, MIN (mark->time.end_ns, range.end_ns));
  g_autofree guint8 *covered = NULL;

  if (begin_ns == mark->time.begin_ns && end_ns == mark->time.end_ns)
    return trc_measure_self_time (model, mark, NULL);

  covered = g_new0 (guint8, end_ns - begin_ns + 1);
  for (guint i = 0; i < model->n_marks; i++)
    {
      TrcMark inner = trc_model_get_mark (model, i);
      gint64 first_ns = MAX (inner.time.begin_ns, begin_ns),
             last_ns = MIN (inner.time.end_ns, end_ns);

      if (first_ns < last_ns && is_inside (&inner, mark))
        memset (covered + (first_ns - begin_ns), 1, (gsize) (last_ns - first_ns));
    }

  for (gint64 i = 0; i < end_ns - begin_ns; i++)
    self_ns += !covered[i];
  return self_ns;
}

static void
check_line (const TrcModel *model, const TrcStatistic *line, const GArray *marks, TrcRange range)
{
  static const guint percents[] = { 0, 50, 95, 99, 100 };
  g_autoptr (GArray) durations = g_array_new (FALSE, FALSE, sizeof (gint64));
  gint64 total_ns = 0, self_ns = 0;

  for (guint i = 0; i < marks->len; i++)
    {
      const TrcMark *mark = &g_array_index (marks, TrcMark, i);
      gint64 duration_ns = trc_range_get_length (mark->time);
      gboolean is_outermost = TRUE;

      if (mark->is_open)
        continue;

      for (guint k = 0; k < marks->len; k++)
        is_outermost &= g_array_index (marks, TrcMark, k).is_open ||
                        !is_inside (mark, &g_array_index (marks, TrcMark, k));

      total_ns += is_outermost ? MIN (mark->time.end_ns, range.end_ns) -
                                     MAX (mark->time.begin_ns, range.begin_ns)
                               : 0;
      self_ns += measure_self_time_in (model, mark, range);
      g_array_append_val (durations, duration_ns);
    }

  assert_int_equal (line->count, marks->len);
  assert_int_equal (line->figures_ns[TRC_FIGURE_TOTAL], total_ns);
  assert_int_equal (line->figures_ns[TRC_FIGURE_SELF], self_ns);

  g_array_sort (durations, compare_durations);
  for (gsize i = 0; i < G_N_ELEMENTS (percents); i++)
    {
      guint rank = MAX (1, (durations->len * percents[i] + 99) / 100);

      assert_int_equal (line->figures_ns[TRC_FIGURE_MIN + i],
                        durations->len > 0 ? g_array_index (durations, gint64, rank - 1)
                                           : TRC_TIME_NONE);
    }
}

static char *
dup_key (const TrcModel *model, const TrcMark *mark, const char *by)
{
  g_auto (TrcEvent) buffer = { 0 };

  if (g_str_equal (by, "value"))
    return g_strdup_printf (
        "%d",
        (int) trc_field_get_integer (trc_model_read_mark_field (model, mark->id, by, &buffer), -1));

  return g_strdup (g_str_equal (by, "group") ? mark->row->name : mark->signature->name->text);
}

static void
check_against_brute_force (const TrcModel *model,
                           const TrcSelection *selection,
                           TrcStatisticsOptions options)
{
  g_autoptr (TrcStatistics) statistics = trc_statistics_new (model, selection, options, NULL, NULL);
  g_autoptr (GArray) numbers = trc_list_marks (model, selection, TRC_BY_TIME, NULL);
  g_autoptr (GHashTable) groups =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  gint64 previous_ns = G_MAXINT64;

  for (guint i = 0; i < numbers->len; i++)
    {
      TrcMark mark = trc_model_get_mark (model, g_array_index (numbers, guint32, i));
      g_autofree char *key = dup_key (model, &mark, options.by);

      if (!g_hash_table_contains (groups, key))
        g_hash_table_insert (groups, g_strdup (key), g_array_new (FALSE, FALSE, sizeof mark));
      g_array_append_val (g_hash_table_lookup (groups, key), mark);
    }

  assert_int_equal (statistics->n_marks, numbers->len);
  assert_int_equal (statistics->lines->len, g_hash_table_size (groups));

  for (guint i = 0; i < statistics->lines->len; i++)
    {
      const TrcStatistic *line = statistics->lines->pdata[i];

      check_line (model, line, g_hash_table_lookup (groups, line->name), selection->range);
      assert_true (line->figures_ns[TRC_FIGURE_TOTAL] <= previous_ns);
      previous_ns = line->figures_ns[TRC_FIGURE_TOTAL];
    }
}

/* Few times make many ties, and long marks make tangles. */
static TrcModel *
derive_random (TrcScript *script, GRand *rand, int span_ns)
{
  static const char *const names[] = { "a", "b", "c", "d" };
  int longest_ns = g_rand_int_range (rand, 2, span_ns);

  for (int n_left = g_rand_int_range (rand, 1, 400); n_left > 0; n_left--)
    {
      script->track = names[g_rand_int_range (rand, 0, 2)];
      script->locator = (guint64) g_rand_int_range (rand, 0, 5);
      trc_script_add (script, g_rand_int_range (rand, 0, 40) ? TRC_ROLE_SPAN : TRC_ROLE_UNFINISHED,
                      names[g_rand_int_range (rand, 0, 4)], g_rand_int_range (rand, 0, span_ns),
                      g_rand_int_range (rand, 0, g_rand_boolean (rand) ? longest_ns : 4));
    }

  return trc_script_derive (script);
}

static void
test_statistics_agree_with_brute_force (void **state)
{
  static const char *const fields[] = { "name", "group", "value" };

  for (guint32 seed = 0; seed < 150; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_auto (TrcScript) script = trc_script_new ();
      int span_ns = seed % 2 ? 30 : 3000;
      g_autoptr (TrcModel) model = derive_random (&script, rand, span_ns);
      g_autoptr (TrcMatches) matches = trc_matches_new (model);
      gint64 begin_ns = g_rand_int_range (rand, 0, span_ns);
      TrcRange range = { begin_ns, begin_ns + g_rand_int_range (rand, 0, span_ns / 3) };

      for (guint i = 0; i < model->n_marks; i++)
        if (g_rand_boolean (rand))
          trc_bits_set (matches->marks, i);

      for (guint i = 0; i < 4; i++)
        check_against_brute_force (
            model, &(TrcSelection){ i & 1 ? range : TRC_RANGE_ALL, i & 2 ? matches : NULL },
            (TrcStatisticsOptions){ fields[seed % 3] });
    }
}

static void
test_a_long_row_agrees_with_brute_force (void **state)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcModel) model = NULL;

  for (int i = 0; i < 20000; i++)
    {
      script.locator = (guint64) g_rand_int_range (rand, 0, 200);
      trc_script_add (&script, TRC_ROLE_SPAN, "a", g_rand_int_range (rand, 0, 200000),
                      g_rand_int_range (rand, 0, 60));
    }

  model = trc_script_derive (&script);
  check_against_brute_force (model, TRC_SELECT_ALL, (TrcStatisticsOptions){ "value" });
}

/* One after the other, these would take 10¹⁰ steps. */
static void
test_self_times_of_a_staircase_with_shared_children (void **state)
{
  const gint64 n = 100000;
  g_autofree TrcRange *times = g_new (TrcRange, 2 * n);
  g_autofree gint64 *self_ns = g_new0 (gint64, 2 * n);

  for (gint64 i = 0; i < n; i++)
    {
      times[i] = (TrcRange){ i, 10 * n + i };
      times[n + i] = (TrcRange){ n + 3 * i, n + 3 * i + 2 };
    }

  trc_measure_self_times (times, (guint) (2 * n), TRC_RANGE_ALL, self_ns, NULL);
  for (gint64 i = 0; i < 2 * n; i++)
    assert_int_equal (self_ns[i], i < n ? 8 * n : 2);

  /* Cut to this range the steps are all alike, but still none is inside another. */
  trc_measure_self_times (times, (guint) (2 * n), (TrcRange){ n, n + 30 }, self_ns, NULL);
  for (gint64 i = 0; i < 2 * n; i++)
    assert_int_equal (self_ns[i], i < n ? 10 : i < n + 10 ? 2 : 0);
}

static void
test_deep_recursion_counts_once (void **state)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcModel) model = NULL;

  for (gint64 i = 0; i < 10000; i++)
    trc_script_add (&script, TRC_ROLE_SPAN, "fib", i, 20000 - 2 * i);

  model = trc_script_derive (&script);
  assert_made_string (describe (model, TRC_SELECT_ALL, BY_NAME), "fib 10000 20000 20000");
}

static void
test_async_marks_nest_only_in_their_own_stack (void **state)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcModel) model = NULL;
  const struct
  {
    TrcRoleType role;
    guint64 track;
    gint64 time_ns;
  } events[] = {
    { TRC_ROLE_BEGIN, 1, 0 }, { TRC_ROLE_BEGIN, 2, 10 }, { TRC_ROLE_BEGIN, 2, 20 },
    { TRC_ROLE_END, 2, 25 },  { TRC_ROLE_END, 2, 60 },   { TRC_ROLE_END, 1, 100 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (events); i++)
    {
      trc_role_table_set (script.roles, script.classes[events[i].role], 0,
                          &(TrcRole){ events[i].role, .is_async = TRUE });
      trc_script_add (&script, events[i].role, "fetch", events[i].time_ns, 0);
      trc_script_send (&script, (TrcMessage){ TRC_MESSAGE_LINK, .link_type = TRC_LINK_TRACK,
                                              .key = events[i].track });
    }

  model = trc_script_derive (&script);
  assert_made_string (describe (model, TRC_SELECT_ALL, BY_NAME), "fetch 3 150 150");
}

static void
test_summaries_and_early_marks_are_not_ranked (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (1000 * MS, FALSE);
  g_autoptr (TrcDocument) document = NULL;

  trc_syscap_add_mark (&capture, 5, 1000 * MS + 20, "draw", "");
  trc_syscap_add_mark (&capture, 1000 * MS, 10, "draw", "");
  trc_syscap_add_mark (&capture, 1000 * MS + 100, 30, "load", "");
  capture.group = "sums";
  trc_syscap_add_mark (&capture, 1000 * MS, 40, "Total draw", "");
  document = trc_syscap_load (&capture);

  assert_made_string (describe (trc_document_get_model (document), TRC_SELECT_ALL, BY_NAME),
                      "load 1 30 30; draw 2 10 10");
}

static void
test_thread_states_are_ranked_apart (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (
      "", "0 c0 sched_switch prev_tid=0 prev_state=0 next_tid=5 next_comm=make\n"
          "10 c0 sched_switch prev_tid=5 prev_state=1 next_tid=0 next_comm=idle\n"
          "500 c0 sched_switch prev_tid=0 prev_state=0 next_tid=5 next_comm=make\n"
          "520 c0 sched_switch prev_tid=5 prev_state=1 next_tid=0 next_comm=idle\n");
  g_autoptr (TrcStatistics) states = trc_statistics_new (
      model, TRC_SELECT_ALL, (TrcStatisticsOptions){ .counted = TRC_COUNT_STATES }, NULL, NULL);
  g_autoptr (TrcStatistics) both = trc_statistics_new (
      model, TRC_SELECT_ALL, (TrcStatisticsOptions){ .counted = TRC_COUNT_BOTH }, NULL, NULL);

  assert_made_string (describe (model, TRC_SELECT_ALL, BY_NAME), "make 5 2 30 30");
  assert_int_equal (find_line (states, "Sleeping")->figures_ns[TRC_FIGURE_TOTAL], 490);
  assert_int_equal (states->n_marks + 2, model->n_marks);
  assert_int_equal (both->n_marks, model->n_marks);
}

static void
test_the_states_of_a_thread_fill_any_range (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (
      "", "0 c0 sched_switch prev_tid=0 prev_state=0 next_tid=5 next_comm=make\n"
          "10 c0 sched_switch prev_tid=5 prev_state=1 next_tid=0 next_comm=idle\n"
          "500 c0 tick\n");
  TrcStatisticsOptions options = { .counted = TRC_COUNT_STATES };

  assert_made_string (describe (model, &(TrcSelection){ { 6, 106 } }, options),
                      "Sleeping 1 96 96; Running 1 4 4");
}

static void
test_each_line_holds_what_a_filter_for_its_value_keeps (void **state)
{
  static const char *const keys[] = { "name",  "group", "process", "kind",    "PID", "tid",
                                      "depth", "dur",   "ts",      "message", "size" };
  g_autoptr (TrcDocument) document = trc_json_trace_load (
      "[{'ph':'M','name':'process_name','pid':1,'args':{'name':'editor'}},"
      "{'ph':'X','name':'a','ts':5,'dur':9.5,'pid':1,'tid':1,'args':{'size':3}},"
      "{'ph':'X','name':'b','ts':6,'dur':2,'pid':1,'tid':1,'args':{'size':4}},"
      "{'ph':'X','name':'b','ts':6,'dur':2,'pid':1,'tid':2,'args':{'size':4}},"
      "{'ph':'X','name':'a','ts':7,'dur':1,'pid':2,'tid':3,'args':{'size':3}}]");
  const TrcModel *model = trc_document_get_model (document);

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autoptr (TrcStatistics) grouped = trc_statistics_new (
          model, TRC_SELECT_ALL, (TrcStatisticsOptions){ .by = keys[i] }, NULL, NULL);

      assert_int_equal (grouped->n_marks, 4);
      for (guint k = 0; k < grouped->lines->len; k++)
        {
          const TrcStatistic *line = grouped->lines->pdata[k];
          TrcFilterPlace place;
          g_autofree char *text = trc_filter_write_test (keys[i], line->name);
          g_autoptr (TrcFilter) filter = trc_filter_parse (text, &place, NULL);
          g_autoptr (TrcMatches) matches =
              trc_filter_apply (filter, model, TRC_FILTER_MARKS, NULL, NULL, &place, NULL);

          assert_non_null (matches);
          assert_int_equal (__builtin_popcountll (matches->marks[0]), line->count);
        }
    }

  assert_made_string (describe (model, TRC_SELECT_ALL, (TrcStatisticsOptions){ .by = "process" }),
                      "editor 3 11500 11500; Process 2 1 1000 1000");
}

static void
test_marks_without_the_field_are_left_out (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text ("", "0 t1 read_begin fd=3\n"
                                                         "10 t1 read_end ret=-1\n"
                                                         "20 t1 idle_begin\n"
                                                         "90 t1 idle_end\n");
  TrcStatisticsOptions by_end_field = { "ret" };
  g_autoptr (TrcStatistics) statistics =
      trc_statistics_new (model, TRC_SELECT_ALL, by_end_field, NULL, NULL);

  assert_made_string (describe (model, TRC_SELECT_ALL, by_end_field), "-1 1 10 10");
  assert_int_equal (statistics->n_without_field, 1);
}

static void
test_cancelled_work_gives_nothing (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text ("", "0 t1 a_begin\n10 t1 a_end\n");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  assert_null (trc_statistics_new (model, TRC_SELECT_ALL, BY_NAME, NULL, cancellable));
}

static void
test_each_bar_lists_its_marks (void **state)
{
  for (guint32 seed = 0; seed < 60; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      g_autoptr (TrcStatistic) statistic = trc_statistic_new ("");
      TrcHistogram histogram;
      guint n_listed = 0;

      for (guint i = 0; i <= seed; i++)
        trc_statistic_add_mark (statistic, i,
                                (gint64) exp2 (g_rand_double (rand) * (seed + 2)) - 1);
      histogram = trc_histogram_new (statistic, NULL);

      for (guint bin = 0; bin < histogram.n_bins; bin++)
        {
          g_autoptr (GArray) marks = trc_statistic_list_marks (
              statistic, trc_histogram_get_durations (&histogram, bin), NULL);

          assert_true (histogram.edges_ns[bin] < histogram.edges_ns[bin + 1]);
          assert_int_equal (marks->len, histogram.counts[bin]);
          for (guint i = 1; i < marks->len; i++)
            assert_true (statistic->durations_ns[g_array_index (marks, guint32, i - 1)] >=
                         statistic->durations_ns[g_array_index (marks, guint32, i)]);
          n_listed += marks->len;
        }

      assert_int_equal (n_listed, seed + 1);
    }
}

static void
test_a_mark_stands_among_its_namesakes_in_all_rows (void **state)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcModel) model = NULL;
  TrcRank rank;
  TrcMark mark;

  for (gint64 i = 0; i <= 10; i++)
    {
      script.track = i % 2 ? "odd" : "even";
      trc_script_add (&script, TRC_ROLE_SPAN, "layout", 100 * i, 10 + i);
    }
  trc_script_add (&script, TRC_ROLE_SPAN, "paint", 2000, 500);
  trc_script_add (&script, TRC_ROLE_UNFINISHED, "layout", 1500, 0);
  model = trc_script_derive (&script);

  assert_true (trc_model_find_mark (model, 9, &mark));
  rank = trc_find_rank (model, TRC_SELECT_ALL, &mark, NULL);
  assert_int_equal (rank.n_namesakes, 11);
  assert_int_equal (rank.median_ns, 15);
  assert_int_equal (rank.longest, 10);
  assert_made_string (trc_rank_describe (&rank), "Longer than 90% of the others");
}

static char *
describe_counter (const TrcModel *model, gint64 begin_ns, gint64 end_ns)
{
  g_autoptr (GArray) list =
      trc_list_counter_statistics (model, &(TrcSelection){ { begin_ns, end_ns } }, NULL);
  const TrcCounterStatistic *line = (const TrcCounterStatistic *) list->data;

  return list->len == 0 ? g_strdup ("none")
                        : g_strdup_printf ("%u: %g %g %g", line->count, line->least, line->mean,
                                           line->greatest);
}

static void
test_a_counter_is_weighted_by_time (void **state)
{
  const gint64 samples[][2] = { { 100, 10 }, { 190, 110 }, { 200, 0 } };
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcModel) model = NULL;

  trc_script_add (&script, TRC_ROLE_SPAN, "all", 0, 300);
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      script.locator = (guint64) samples[i][1];
      trc_script_add (&script, TRC_ROLE_COUNTER, "heap", samples[i][0], 0);
    }
  model = trc_script_derive (&script);

  assert_made_string (describe_counter (model, -1000, 1000), "3: 0 10 110");
  assert_made_string (describe_counter (model, 185, 195), "1: 10 60 110");
  assert_made_string (describe_counter (model, 120, 130), "0: 10 10 10");
  assert_made_string (describe_counter (model, 190, 190), "1: 110 110 110");
  assert_made_string (describe_counter (model, 0, 99), "none");
  assert_made_string (describe_counter (model, 400, 500), "none");
}

static void
test_a_report_sorts_what_is_missing_last (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text ("", "0 t1 tick\n");
  const double means[] = { 2.5, NAN, -7, 0, -0.5, 100 };
  GArray *counters = g_array_new (FALSE, FALSE, sizeof (TrcCounterStatistic));
  const TrcRow row = { .process = &(TrcProcess){ 0 }, .counter = &(TrcCounter){ 0 } };
  g_autoptr (TrcReport) report = NULL;
  g_autoptr (GArray) rising = NULL;
  g_autoptr (GArray) falling = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (means); i++)
    g_array_append_vals (counters, &(TrcCounterStatistic){ &row, .mean = means[i] }, 1);
  report = trc_report_counters (model, counters);

  assert_string_equal (report->columns[6].key, "mean");
  rising = trc_report_sort (report, &report->columns[6], FALSE, NULL);
  falling = trc_report_sort (report, &report->columns[6], TRUE, NULL);
  assert_memory_equal (rising->data, ((guint32[]){ 2, 4, 3, 0, 5, 1 }), 6 * sizeof (guint32));
  assert_memory_equal (falling->data, ((guint32[]){ 5, 0, 3, 4, 2, 1 }), 6 * sizeof (guint32));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_statistics_agree_with_brute_force),
    cmocka_unit_test (test_a_long_row_agrees_with_brute_force),
    cmocka_unit_test (test_self_times_of_a_staircase_with_shared_children),
    cmocka_unit_test (test_deep_recursion_counts_once),
    cmocka_unit_test (test_async_marks_nest_only_in_their_own_stack),
    cmocka_unit_test (test_summaries_and_early_marks_are_not_ranked),
    cmocka_unit_test (test_thread_states_are_ranked_apart),
    cmocka_unit_test (test_the_states_of_a_thread_fill_any_range),
    cmocka_unit_test (test_each_line_holds_what_a_filter_for_its_value_keeps),
    cmocka_unit_test (test_marks_without_the_field_are_left_out),
    cmocka_unit_test (test_cancelled_work_gives_nothing),
    cmocka_unit_test (test_each_bar_lists_its_marks),
    cmocka_unit_test (test_a_mark_stands_among_its_namesakes_in_all_rows),
    cmocka_unit_test (test_a_counter_is_weighted_by_time),
    cmocka_unit_test (test_a_report_sorts_what_is_missing_last),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
