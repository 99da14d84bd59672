/* Comparisons of simulated runs, on a machine whose speed differs between runs and within them. */

#include "analysis/compare/trc-comparison-text.h"
#include "analysis/compare/trc-t-test.h"
#include "support/trc-script.h"

#define N_STAGES 6
#define N_STEPS 120

/* How a program differs from the usual one. Factors that are left out are 1. */
typedef struct
{
  double all;         /* For every duration. */
  double layout;      /* For the durations of "stage 2". */
  double tail;        /* For one in ten of those. */
  double length;      /* For the number of steps. */
  double start_up;    /* For a phase that runs once, and usually takes 0.3 s. */
  double rare;        /* For a name with two short marks. */
  int n_more_calls;   /* Of "stage 2", in each step. */
  gint64 new_work_ns; /* In each step. */
  gboolean is_inside; /* The new name only marks a part of "stage 5". */
  gint64 hang_ns;     /* The last "stage 2" never ends, and the trace goes on for so long. */
  gboolean hangs;
} Program;

typedef struct
{
  TrcScript script;
  GRand *rand;
  double speeds[N_STAGES]; /* As logarithms. */
  double drift;
  gint64 now_ns;
} Machine;

static double
or_one (double factor)
{
  return factor > 0 ? factor : 1;
}

static double
draw_normal (GRand *rand, double deviation)
{
  return deviation * sqrt (-2 * log (1 - g_rand_double (rand))) *
         cos (2 * G_PI * g_rand_double (rand));
}

/* Durations are skewed, with a stall now and then. */
static gint64
work (Machine *self, const char *name, guint stage, double usual_ns)
{
  gint64 duration_ns =
      (gint64) (usual_ns * exp (self->speeds[stage] + self->drift + draw_normal (self->rand, 0.1)));

  duration_ns += g_rand_int_range (self->rand, 0, 300) == 0 ? 3 * MS : 0;
  trc_script_add (&self->script, TRC_ROLE_SPAN, name, self->now_ns, duration_ns);
  self->now_ns += duration_ns;
  return duration_ns;
}

static void
run_step (Machine *self, const Program *program)
{
  static const char *const names[N_STAGES] = { "stage 0", "stage 1", "stage 2",
                                               "stage 3", "stage 4", "stage 5" };
  gint64 last_ns = 0;

  self->drift = 0.95 * self->drift + draw_normal (self->rand, 0.015);
  for (guint i = 0; i < N_STAGES; i++)
    for (int k = 0; k <= (i == 2 ? program->n_more_calls : 0); k++)
      {
        double tail = g_rand_int_range (self->rand, 0, 10) == 0 ? or_one (program->tail) : 1;

        last_ns = work (self, names[i], i,
                        5e5 * (i + 1) * or_one (program->all) *
                            (i == 2 ? tail * or_one (program->layout) : 1));
      }

  if (program->is_inside)
    trc_script_add (&self->script, TRC_ROLE_SPAN, "fresh", self->now_ns - last_ns + 1, last_ns - 2);
  if (program->new_work_ns > 0)
    work (self, "fresh", 0, (double) program->new_work_ns);
  self->now_ns += MS;
}

static TrcRunFigures *
simulate (Program program, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (TrcModel) model = NULL;
  Machine machine = { trc_script_new (), rand };
  double speed = draw_normal (rand, 0.025);
  TrcRunFigures *figures;

  for (guint i = 0; i < N_STAGES; i++)
    machine.speeds[i] = speed + draw_normal (rand, 0.015);

  machine.now_ns =
      (gint64) (3e8 * or_one (program.start_up) * or_one (program.all) * exp (machine.speeds[0]));
  trc_script_add (&machine.script, TRC_ROLE_SPAN, "start-up", 0, machine.now_ns);
  for (int i = 0; i < 2; i++)
    work (&machine, "rare", 0, 2e4 * or_one (program.rare));
  for (int i = 0; i < N_STEPS * or_one (program.length); i++)
    run_step (&machine, &program);

  if (program.hangs)
    {
      trc_script_add (&machine.script, TRC_ROLE_UNFINISHED, "stage 2", machine.now_ns, 0);
      trc_script_add (&machine.script, TRC_ROLE_SPAN, "rare", machine.now_ns + program.hang_ns, 0);
    }

  model = trc_script_derive (&machine.script);
  figures = trc_run_figures_new (model, TRC_SELECT_ALL, (TrcRunOptions){ 0 }, NULL, NULL);
  g_clear_pointer (&model, trc_model_unref);
  trc_script_clear (&machine.script);
  return figures;
}

static GPtrArray *
simulate_runs (Program program, guint n_runs, guint32 seed)
{
  GPtrArray *runs = trc_runs_new ();

  for (guint i = 0; i < n_runs; i++)
    g_ptr_array_add (runs, simulate (program, seed + i));
  return runs;
}

static TrcComparison *
compare (GPtrArray *before, GPtrArray *after)
{
  return trc_comparison_new ((GPtrArray *[]){ before, after }, TRC_USUAL_LIMIT, NULL);
}

static TrcComparison *
compare_with_usual (Program program, guint n_runs)
{
  g_autoptr (GPtrArray) before = simulate_runs ((Program){ 0 }, n_runs, 1);
  g_autoptr (GPtrArray) after = simulate_runs (program, n_runs, 101);

  return compare (before, after);
}

static const TrcChange *
find_change (const TrcComparison *comparison, const char *name)
{
  for (guint i = 0; i < comparison->changes->len; i++)
    if (g_str_equal (g_array_index (comparison->changes, TrcChange, i).name, name))
      return &g_array_index (comparison->changes, TrcChange, i);

  fail_msg ("There is no line “%s”", name);
  return NULL;
}

/* Takes @n_runs out of @pool. */
static GPtrArray *
draw_runs (GPtrArray *pool, guint n_runs, GRand *rand)
{
  GPtrArray *runs = g_ptr_array_new ();

  while (runs->len < n_runs)
    g_ptr_array_add (
        runs, g_ptr_array_steal_index (pool, (guint) g_rand_int_range (rand, 0, (int) pool->len)));
  return runs;
}

typedef struct
{
  guint passed;
  guint failed;
} Percentages;

static Percentages
try_often (const char *title, GPtrArray *usual, GPtrArray *other, guint n_before, guint n_after)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Percentages found = { 0 };

  for (int i = 0; i < 100; i++)
    {
      g_autoptr (GPtrArray) before = draw_runs (usual, n_before, rand);
      g_autoptr (GPtrArray) after = draw_runs (other, n_after, rand);
      g_autoptr (TrcComparison) comparison = compare (before, after);

      found.passed += comparison->answer == TRC_ANSWER_PASS;
      found.failed += comparison->answer == TRC_ANSWER_OVER_LIMIT;
      g_ptr_array_extend (usual, before, NULL, NULL);
      g_ptr_array_extend (other, after, NULL, NULL);
    }

  print_message ("%s, %u against %u: %u%% pass, %u%% fail\n", title, n_before, n_after,
                 found.passed, found.failed);
  return found;
}

static void
test_false_alarms_are_rare_and_changes_are_found (void **state)
{
  static const guint sizes[][2] = { { 1, 1 }, { 5, 1 }, { 2, 2 }, { 3, 3 }, { 5, 5 } };
  g_autoptr (GPtrArray) usual = simulate_runs ((Program){ 0 }, 40, 1000);
  g_autoptr (GPtrArray) slower = simulate_runs ((Program){ .layout = 1.3 }, 12, 2000);
  g_autoptr (GPtrArray) stalling = simulate_runs ((Program){ .tail = 20 }, 12, 3000);

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      Percentages same = try_often ("Unchanged", usual, usual, sizes[i][0], sizes[i][1]);
      Percentages more = try_often ("30% slower", usual, slower, sizes[i][0], sizes[i][1]);
      Percentages tail = try_often ("A slow tail", usual, stalling, sizes[i][0], sizes[i][1]);

      assert_in_range (same.failed, 0, 2);
      assert_in_range (same.passed, sizes[i][1] > 2 ? 95 : 80, 100);
      assert_in_range (more.failed, sizes[i][1] > 2 ? 98 : 80, 100);
      assert_in_range (tail.failed, 80, 100);
      assert_in_range (more.passed + tail.passed, 0, 2);
    }
}

static void
test_one_run_cannot_tell_a_slower_program_from_a_slower_machine (void **state)
{
  g_autoptr (TrcComparison) one = compare_with_usual ((Program){ .all = 1.4 }, 1);
  g_autoptr (TrcComparison) five = compare_with_usual ((Program){ .all = 1.4 }, 5);
  g_autoptr (TrcComparison) gross = compare_with_usual ((Program){ .all = 5 }, 1);

  assert_int_equal (one->answer, TRC_ANSWER_ALL_SLOWER);
  assert_int_equal (find_change (one, "stage 3")->verdict, TRC_VERDICT_UNSURE);
  assert_int_equal (find_change (one, "stage 3")->doubt, TRC_CHANGE_DOUBT_MACHINE);
  assert_int_equal (five->answer, TRC_ANSWER_OVER_LIMIT);
  assert_int_equal (find_change (five, "stage 3")->verdict, TRC_VERDICT_SLOWER);
  assert_int_equal (gross->answer, TRC_ANSWER_OVER_LIMIT);
}

static void
test_a_phase_that_runs_once_takes_several_runs (void **state)
{
  g_autoptr (TrcComparison) one = compare_with_usual ((Program){ .start_up = 1.5 }, 1);
  g_autoptr (TrcComparison) five = compare_with_usual ((Program){ .start_up = 1.5 }, 5);

  assert_true (one->answer > TRC_ANSWER_OVER_LIMIT);
  assert_made_string (trc_change_explain (find_change (one, "start-up")),
                      "There are too few marks to tell a change from chance. About 5 runs on each "
                      "side would settle it.");
  assert_true (find_change (five, "start-up")->is_over_limit);
}

static void
test_a_rare_name_does_not_bar_a_pass (void **state)
{
  g_autoptr (TrcComparison) comparison = compare_with_usual ((Program){ .rare = 3 }, 1);

  assert_int_equal (find_change (comparison, "rare")->verdict, TRC_VERDICT_UNSURE);
  assert_int_equal (comparison->answer, TRC_ANSWER_PASS);
}

static void
test_more_calls_are_slower (void **state)
{
  g_autoptr (TrcComparison) comparison = compare_with_usual ((Program){ .n_more_calls = 1 }, 1);
  const TrcChange *first = &g_array_index (comparison->changes, TrcChange, 0);

  assert_string_equal (first->name, "stage 2");
  assert_true (first->is_over_limit);
  assert_made_string (trc_change_describe_reason (first), "Count +100.0%");
}

static void
test_a_longer_run_is_not_slower_and_does_not_pass (void **state)
{
  for (guint n_runs = 1; n_runs <= 3; n_runs += 2)
    {
      g_autoptr (TrcComparison) longer = compare_with_usual ((Program){ .length = 3 }, n_runs);
      g_autoptr (TrcComparison) cut_short = compare_with_usual ((Program){ .length = 0.1 }, n_runs);

      assert_int_equal (longer->answer, TRC_ANSWER_OTHER_LENGTH);
      assert_int_equal (find_change (longer, "stage 4")->doubt, TRC_CHANGE_DOUBT_LENGTH);
      assert_int_equal (cut_short->answer, TRC_ANSWER_OTHER_LENGTH);
    }
}

static void
test_a_new_name_fails_only_if_it_adds_time (void **state)
{
  g_autoptr (TrcComparison) heavy = compare_with_usual ((Program){ .new_work_ns = 5 * MS }, 1);
  g_autoptr (TrcComparison) light = compare_with_usual ((Program){ .new_work_ns = 50 * US }, 1);
  g_autoptr (TrcComparison) inside = compare_with_usual ((Program){ .is_inside = TRUE }, 1);

  assert_int_equal (find_change (heavy, "fresh")->verdict, TRC_VERDICT_NEW);
  assert_true (find_change (heavy, "fresh")->is_over_limit);
  assert_int_equal (light->answer, TRC_ANSWER_PASS);
  assert_int_equal (inside->answer, TRC_ANSWER_PASS);
}

static void
test_a_mark_that_never_ends_does_not_pass (void **state)
{
  Program hanging = { .hangs = TRUE, .hang_ns = 30 * TRC_NS_PER_S };
  g_autoptr (TrcComparison) seen = compare_with_usual (hanging, 1);
  g_autoptr (TrcComparison) unseen = compare_with_usual ((Program){ .hangs = TRUE }, 1);
  g_autoptr (GPtrArray) before = simulate_runs ((Program){ .hangs = TRUE, .hang_ns = MS }, 3, 1);
  g_autoptr (GPtrArray) after =
      simulate_runs ((Program){ .hangs = TRUE, .hang_ns = 2 * MS }, 3, 101);
  g_autoptr (TrcComparison) always_stopped = compare (before, after);
  g_autoptr (TrcComparison) once_in_four = NULL;

  g_ptr_array_add (after, simulate (hanging, 200));
  once_in_four = compare (before, after);

  assert_int_equal (seen->answer, TRC_ANSWER_OVER_LIMIT);
  assert_int_equal (find_change (seen, "stage 2")->unended_ns, hanging.hang_ns);
  assert_int_equal (unseen->answer, TRC_ANSWER_DOUBTS);
  assert_int_equal (find_change (unseen, "stage 2")->doubt, TRC_CHANGE_DOUBT_UNENDED);
  assert_int_equal (always_stopped->answer, TRC_ANSWER_PASS);
  assert_int_equal (once_in_four->answer, TRC_ANSWER_OVER_LIMIT);
}

static void
test_copies_of_a_run_are_one_run (void **state)
{
  g_autoptr (GPtrArray) before = trc_runs_new ();
  g_autoptr (GPtrArray) after = trc_runs_new ();
  g_autoptr (TrcComparison) copies = NULL;
  g_autoptr (TrcComparison) itself = NULL;

  for (int i = 0; i < 4; i++)
    {
      g_ptr_array_add (before, simulate ((Program){ 0 }, 1));
      g_ptr_array_add (after, simulate ((Program){ .all = 1.4 }, 2));
    }

  copies = compare (before, after);
  itself = compare (before, before);
  assert_int_equal (copies->n_copies, 6);
  assert_int_equal (copies->answer, TRC_ANSWER_ALL_SLOWER);
  assert_true (itself->is_of_itself);
  assert_made_string (trc_comparison_describe (itself), "8 same");
}

static void
test_the_t_distribution_has_its_known_quantiles (void **state)
{
  assert_float_equal (trc_get_t_tail (1, 1), 0.25, 1e-6);
  assert_float_equal (trc_get_t_tail (4.303, 2), 0.025, 1e-5);
  assert_float_equal (trc_get_t_tail (4.032, 5), 0.005, 1e-5);
  assert_float_equal (trc_get_t_tail (4.144, 10), 0.001, 1e-5);
  assert_float_equal (trc_get_t_tail (-2.042, 30), 0.975, 1e-4);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_false_alarms_are_rare_and_changes_are_found),
    cmocka_unit_test (test_one_run_cannot_tell_a_slower_program_from_a_slower_machine),
    cmocka_unit_test (test_a_phase_that_runs_once_takes_several_runs),
    cmocka_unit_test (test_a_rare_name_does_not_bar_a_pass),
    cmocka_unit_test (test_more_calls_are_slower),
    cmocka_unit_test (test_a_longer_run_is_not_slower_and_does_not_pass),
    cmocka_unit_test (test_a_new_name_fails_only_if_it_adds_time),
    cmocka_unit_test (test_a_mark_that_never_ends_does_not_pass),
    cmocka_unit_test (test_copies_of_a_run_are_one_run),
    cmocka_unit_test (test_the_t_distribution_has_its_known_quantiles),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
