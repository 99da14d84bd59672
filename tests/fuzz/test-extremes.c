/* Traces that are sound but absurd, through all of the analysis. UBSan sees any overflow. */

#include "analysis/calls/trc-flame.h"
#include "analysis/frames/trc-frames.h"
#include "analysis/sql/trc-query.h"
#include "analysis/statistics/trc-statistics.h"
#include "support/trc-json-trace.h"
#include "support/trc-script.h"
#include "trc-fuzz.h"

#define LIMIT TRC_TIME_LIMIT

static void
add_span (TrcScript *script, const char *name, gint64 begin_ns, gint64 end_ns)
{
  trc_script_add (script, TRC_ROLE_SPAN, name, begin_ns, end_ns - begin_ns);
}

static void
test_a_budget_stays_a_time (void **state)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcModel) model = NULL;
  g_autoptr (TrcFrames) frames = NULL;

  add_span (&script, "draw", -LIMIT, -LIMIT + 1);
  add_span (&script, "draw", LIMIT - 1, LIMIT);

  /* Without these, one of the two would be a stray time. */
  for (int i = -1; i <= 1; i++)
    add_span (&script, "other", i * (LIMIT / 2), i * (LIMIT / 2));
  model = trc_script_derive (&script);
  frames = trc_frames_analyse (model, (TrcFrameOptions){ "draw" }, NULL);

  assert_int_equal (((TrcFrameSource *) frames->sources->pdata[0])->budget_ns, 16666667);
}

static void
test_sums_stop_at_the_limit (void **state)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcModel) model = NULL;
  g_autoptr (TrcStatistics) statistics = NULL;
  g_autoptr (TrcFlame) flame = NULL;

  for (int i = 0; i < 3; i++)
    add_span (&script, "long", -LIMIT, LIMIT);
  model = trc_script_derive (&script);
  statistics = trc_statistics_new (model, TRC_SELECT_ALL, (TrcStatisticsOptions){ 0 }, NULL, NULL);
  flame = trc_flame_new (model, TRC_SELECT_ALL, (TrcFlameOptions){ 0 }, NULL, NULL);

  assert_int_equal (((TrcStatistic *) statistics->lines->pdata[0])->figures_ns[TRC_FIGURE_TOTAL],
                    LIMIT);
  assert_int_equal (flame->nodes[0].total, LIMIT);
  assert_int_equal (flame->nodes[1].self, 0);
}

/* In @events, each "#" becomes the number of the repetition. */
static TrcFrames *
analyse_repeated (const char *start, const char *events, guint count)
{
  g_autoptr (GString) text = g_string_new (start);
  g_auto (GStrv) parts = g_strsplit (events, "#", -1);
  g_autoptr (TrcDocument) document = NULL;

  for (guint i = 1; i <= count; i++)
    {
      g_autofree char *number = g_strdup_printf ("%u", i);
      g_autofree char *joined = g_strjoinv (number, parts);

      g_string_append (text, joined);
    }

  document = trc_json_trace_load (text->str);
  return trc_frames_analyse (trc_document_get_model (document), (TrcFrameOptions){ NULL, MS },
                             NULL);
}

static void
test_frames_that_all_overlap_do_not_each_visit_all_marks (void **state)
{
  g_autoptr (TrcFrames) frames = analyse_repeated (
      "[{'ph': 'M', 'name': 'thread_name', 'pid': 1, 'tid': 1, 'args': {'name': "
      "'CrRendererMain'}},",
      "{'ph': 'X', 'name': 'PipelineReporter', 'pid': 1, 'tid': 2, 'ts': #, 'dur': 2e6},"
      "{'ph': 'X', 'name': 'work', 'pid': 1, 'tid': 1, 'ts': #999, 'dur': 900},",
      1000);
  const TrcFrameSource *source = frames->sources->pdata[0];

  assert_int_equal (source->slow_frames->len, 1000);
  assert_true (trc_frame_source_get_slow (source, 200)->n_causes > 0);
  assert_int_equal (trc_frame_source_get_slow (source, 999)->n_causes, 0);
}

static void
test_sources_of_frames_are_limited (void **state)
{
  g_autoptr (TrcFrames) frames = analyse_repeated (
      "[", "{'ph': 'X', 'name': 'Frameclock cycle', 'pid': 1, 'tid': #, 'ts': 0, 'dur': 1},", 1001);

  assert_int_equal (frames->sources->len, 1000);
}

static guint
count_rows (TrcModel *model, const char *sql)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TrcQuery) query = trc_query_new ((TrcQueryScope){ model, { TRC_RANGE_ALL } }, sql,
                                              NULL, &(TrcQueryPlace){ 0 }, &error);
  guint n_rows = 0;

  assert_non_null (query);
  while (trc_query_step (query, &error) != NULL)
    n_rows++;

  assert_null (error);
  return n_rows;
}

static gint64
pick_time (GRand *random)
{
  static const gint64 places[] = { -LIMIT, -LIMIT / 2, 0, LIMIT / 2, LIMIT };
  gint64 step_ns = g_rand_boolean (random) ? 1 : 16 * MS;

  return trc_time_add (places[g_rand_int_range (random, 0, G_N_ELEMENTS (places))],
                       g_rand_int_range (random, -3, 4) * step_ns);
}

static void
test_any_mix_of_extreme_times_is_analysed (void **state)
{
  static const char *const names[] = { "frame",     "Frameclock cycle", "Presented window",
                                       "DrawFrame", "DroppedFrame",     "layout",
                                       "wait" };
  static const TrcRoleType roles[] = { TRC_ROLE_BEGIN, TRC_ROLE_END, TRC_ROLE_COUNTER };

  for (guint32 seed = 0; seed < 300; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_auto (TrcScript) script = trc_script_new ();
      g_autoptr (TrcModel) model = NULL;

      for (guint i = 0; i < 2 + seed % 40; i++)
        {
          const char *name = names[(seed + g_rand_int (random) % 3) % G_N_ELEMENTS (names)];
          gint64 a = pick_time (random), b = seed % 5 == 0 ? a : pick_time (random);

          script.track = g_rand_int (random) % 4 == 0 ? "other" : "main";
          if (g_rand_int (random) % 4 == 0)
            trc_script_add (&script, roles[g_rand_int (random) % G_N_ELEMENTS (roles)], name, a, 0);
          else
            add_span (&script, name, MIN (a, b), MAX (a, b));
        }

      model = trc_script_derive (&script);
      trc_fuzz_use_model (model);
      assert_int_equal (count_rows (model, "SELECT * FROM marks WHERE ts >= -9223372036854775808 "
                                           "AND ts < 1e300"),
                        model->n_marks);
      assert_int_equal (count_rows (model, "SELECT * FROM counters"), model->n_samples);
      assert_int_equal (count_rows (model, "SELECT * FROM frames WHERE dur < 0 OR budget < 0"), 0);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_budget_stays_a_time),
    cmocka_unit_test (test_sums_stop_at_the_limit),
    cmocka_unit_test (test_frames_that_all_overlap_do_not_each_visit_all_marks),
    cmocka_unit_test (test_sources_of_frames_are_limited),
    cmocka_unit_test (test_any_mix_of_extreme_times_is_analysed),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
