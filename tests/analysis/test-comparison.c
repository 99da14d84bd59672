#include <math.h>

#include "analysis/compare/trc-comparison-report.h"
#include "analysis/compare/trc-rank-test.h"
#include "support/trc-script.h"

/* Skewed, with a stall now and then. */
static gint64
draw_duration (GRand *rand, double median_ns, double noise)
{
  double normal =
      sqrt (-2 * log (1 - g_rand_double (rand))) * cos (2 * G_PI * g_rand_double (rand));

  return (gint64) (median_ns * exp (noise * normal) * (g_rand_int_range (rand, 0, 50) ? 1 : 8));
}

static void
add_marks (TrcScript *script, GRand *rand, const char *name, int count, double median, double noise)
{
  for (int i = 0; i < count; i++)
    trc_script_add (script, TRC_ROLE_SPAN, name, (gint64) script->locator * TRC_NS_PER_S,
                    draw_duration (rand, median, noise));
}

static TrcComparison *
compare (TrcScript *before, TrcScript *after)
{
  g_autoptr (TrcModel) model_before = trc_script_derive (before);
  g_autoptr (TrcModel) model_after = trc_script_derive (after);
  TrcStatisticsOptions all = { TRC_RANGE_ALL };
  g_autoptr (TrcStatistics) first = trc_statistics_new (model_before, all, NULL, NULL);
  g_autoptr (TrcStatistics) second = trc_statistics_new (model_after, all, NULL, NULL);

  return trc_comparison_new ((TrcComparand[]){ { first }, { second } }, TRC_LEAST_CHANGE, NULL);
}

/* Of 40 names, "name 0" takes @factor times as long in the second run. */
static TrcComparison *
compare_runs (guint32 seed, int count, double noise, double factor)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_auto (TrcScript) before = trc_script_new ();
  g_auto (TrcScript) after = trc_script_new ();

  for (int i = 0; i < 40; i++)
    {
      g_autofree char *name = g_strdup_printf ("name %d", i);
      double median_ns = exp (g_rand_double_range (rand, 9, 16));

      add_marks (&before, rand, name, count, median_ns, noise);
      add_marks (&after, rand, name, count, median_ns * (i == 0 ? factor : 1), noise);
    }

  return compare (&before, &after);
}

static void
test_one_slower_name_among_forty_is_found_alone (void **state)
{
  for (guint32 seed = 0; seed < 40; seed++)
    {
      g_autoptr (TrcComparison) comparison = compare_runs (seed, 500, seed % 2 ? 0.1 : 0.25, 1.2);
      const TrcChange *first = &g_array_index (comparison->changes, TrcChange, 0);

      assert_string_equal (first->name, "name 0");
      assert_float_equal (first->ratio, 1.2, 0.08);
      assert_made_string (trc_comparison_describe (comparison), "1 slower, 39 same");
    }
}

/* Without the correction for the number of names, a third of these runs would raise an alarm. */
static void
test_unchanged_runs_seldom_raise_an_alarm (void **state)
{
  guint n_alarms = 0;

  for (guint32 seed = 0; seed < 200; seed++)
    {
      g_autoptr (TrcComparison) comparison = compare_runs (seed, seed % 2 ? 10 : 40, 0.6, 1);

      n_alarms += comparison->n_by_verdict[TRC_VERDICT_SAME] != 40;
    }

  assert_in_range (n_alarms, 0, 6);
}

static void
test_changes_rank_by_certainty_and_then_by_size (void **state)
{
  static const struct
  {
    const char *name;
    int counts[2];
    double medians_ns[2];
  } names[] = {
    { "halved", { 50, 50 }, { 2e6, 1e6 } },
    { "slower", { 50, 50 }, { 1e6, 1.3e6 } },
    { "new", { 0, 5 }, { 0, 1e6 } },
    { "gone", { 5, 0 }, { 1e6, 0 } },
    { "twice", { 2, 2 }, { 1e6, 50e6 } },
    { "tiny", { 500, 500 }, { 40, 60 } },
    { "slight", { 500, 500 }, { 1e6, 1.02e6 } },
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_auto (TrcScript) before = trc_script_new ();
  g_auto (TrcScript) after = trc_script_new ();
  g_autoptr (TrcComparison) comparison = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      add_marks (&before, rand, names[i].name, names[i].counts[0], names[i].medians_ns[0], 0.001);
      add_marks (&after, rand, names[i].name, names[i].counts[1], names[i].medians_ns[1], 0.001);
    }

  comparison = compare (&before, &after);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    assert_string_equal (g_array_index (comparison->changes, TrcChange, i).name, names[i].name);
  assert_made_string (trc_comparison_describe (comparison),
                      "1 slower, 1 faster, 1 new, 1 gone, 2 same, 1 with too few marks to tell");
}

/* Twice the pairs in which the value outside @mask is the larger, less their mean. */
static int
measure_excess (const gint64 *values, guint n_values, guint mask)
{
  int excess = 0;

  for (guint i = 0; i < n_values; i++)
    for (guint k = 0; k < n_values; k++)
      if ((mask >> i & 1) != 0 && (mask >> k & 1) == 0)
        excess += (values[k] > values[i]) - (values[k] < values[i]);

  return excess;
}

static void
test_small_samples_agree_with_every_permutation (void **state)
{
  guint n_checked = 0;

  for (guint32 seed = 0; seed < 200; seed++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
      guint n_first = 1 + seed % 7, n_all = n_first + 1 + seed / 7 % 7, n_ways = 0, n_extreme = 0;
      gint64 values[14] = { 0 };
      TrcRankTest test;
      int excess;

      for (guint i = 0; i < n_all; i++)
        values[i] = g_rand_int_range (rand, 0, 4) + ((i < n_first) == (seed % 2) ? 2 : 0);
      test = trc_test_ranks (values, n_first, values + n_first, n_all - n_first, NULL);
      excess = measure_excess (values, n_all, (1u << n_first) - 1);

      for (guint mask = 0; mask < 1u << n_all; mask++)
        if (__builtin_popcount (mask) == (int) n_first)
          {
            n_ways++;
            n_extreme += ABS (measure_excess (values, n_all, mask)) >= ABS (excess);
          }

      assert_int_equal (test.second_is_larger, excess > 0);
      if (test.p <= 0.1 || n_extreme <= n_ways / 50)
        {
          assert_true (fabs (test.p - (double) n_extreme / n_ways) < 1e-12);
          n_checked++;
        }
    }

  assert_true (n_checked > 50);
}

static void
test_one_value_against_many_ties_proves_little (void **state)
{
  g_autofree gint64 *many = g_new0 (gint64, 5000);

  for (int i = 0; i < 100; i++)
    many[i] = 1000;

  /* One in fifty of the many is as long. */
  assert_true (trc_test_ranks (many, 5000, many, 1, NULL).p >= 0.02);
}

static void
test_large_samples_with_ties_follow_the_normal_curve (void **state)
{
  gint64 first[60], second[80];

  for (int i = 0; i < 80; i++)
    {
      first[i % 60] = i % 60 % 10;
      second[i] = i % 10 + 2;
    }

  /* U is 3,264 of 4,800, and its variance 55,921.7. */
  assert_true (fabs (trc_test_ranks (first, 60, second, 80, NULL).p / 0.00026071 - 1) < 1e-4);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_one_slower_name_among_forty_is_found_alone),
    cmocka_unit_test (test_unchanged_runs_seldom_raise_an_alarm),
    cmocka_unit_test (test_changes_rank_by_certainty_and_then_by_size),
    cmocka_unit_test (test_small_samples_agree_with_every_permutation),
    cmocka_unit_test (test_one_value_against_many_ties_proves_little),
    cmocka_unit_test (test_large_samples_with_ties_follow_the_normal_curve),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
