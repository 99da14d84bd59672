/* What is made of stack samples: weights, functions, the heap, the filter and comparisons. */

#include "analysis/calls/trc-functions.h"
#include "analysis/compare/trc-comparison-text.h"
#include "analysis/filter/trc-filter.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"

static TrcMatches *
apply_filter (const TrcModel *model, const char *text)
{
  TrcFilterPlace mistake;
  g_autoptr (TrcFilter) filter = trc_filter_parse (text, &mistake, NULL);

  return trc_filter_apply (filter, model, TRC_FILTER_STACKS, NULL, NULL, &mistake, NULL);
}

/* "name self/total" for each line, in the @unit. It takes over @report. */
static char *
describe (TrcReport *report, gint64 unit)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < report->lines->len; i++)
    {
      const TrcFunction *function = report->lines->pdata[i];

      g_string_append_printf (text, "%s%s %d/%d", i > 0 ? "; " : "", function->name,
                              (int) (function->self / unit), (int) (function->total / unit));
    }

  trc_report_unref (report);
  return g_string_free (text, FALSE);
}

static TrcFunctions *
list_functions (const TrcModel *model, const TrcSelection *selection, TrcFlameOptions options)
{
  g_autoptr (TrcFlame) flame = trc_flame_new (model, selection, options, NULL, NULL);

  return trc_functions_new (flame);
}

static char *
weigh (const TrcModel *model, const TrcSelection *selection, TrcFlameOptions options)
{
  g_autoptr (TrcFunctions) functions = list_functions (model, selection, options);

  return describe (trc_report_functions (functions),
                   trc_weight_get_unit (options.weight) == TRC_UNIT_BYTES ? 1 : MS);
}

/* The main thread draws and then waits, while a worker is sampled half as often. */
static TrcSyscap
record_two_threads (void)
{
  TrcSyscap capture = trc_syscap_new (0, FALSE);

  trc_syscap_add_mark (&capture, 0, 30 * MS, "frame", "");
  trc_syscap_run (&capture, 0, 10 * MS, "main;draw");
  trc_syscap_sleep (&capture, 10 * MS, 20 * MS, "main;look_up", (TrcCaptureWait){ "futex" });

  capture.tid = 8;
  capture.thread_name = "cache";
  capture.period_ns = 2 * MS;
  trc_syscap_run (&capture, 0, 30 * MS, "start;compress");
  return capture;
}

static const TrcRow *
find_row (const TrcModel *model, const char *name, TrcRowKind kind)
{
  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      if (g_str_has_prefix (trc_row_get_name (row), name) && row->kind == kind)
        return row;
    }

  fail_msg ("There is no row %s", name);
  return NULL;
}

static void
test_time_is_that_of_the_chosen_state_range_and_thread (void **state)
{
  g_auto (TrcSyscap) capture = record_two_threads ();
  g_autoptr (TrcDocument) document = trc_syscap_load (&capture);
  TrcModel *model = trc_document_get_model (document);
  const TrcRow *marks = find_row (model, "app", TRC_ROW_KIND_PLAIN);
  const TrcRow *worker = find_row (model, "cache", TRC_ROW_KIND_STATES);
  g_auto (TrcSelection) of_worker = { TRC_RANGE_ALL, NULL, trc_row_set_new (model, &worker, 1) };
  TrcFlameOptions cpu = { TRC_WEIGHT_CPU }, blocked = { TRC_WEIGHT_BLOCKED };

  assert_made_string (weigh (model, TRC_SELECT_ALL, cpu),
                      "compress 30/30; draw 10/10; start 0/30; main 0/10");
  assert_made_string (weigh (model, &(TrcSelection){ { 6 * MS, 12 * MS } }, cpu),
                      "compress 6/6; draw 4/4; start 0/6; main 0/4");
  assert_made_string (weigh (model, &of_worker, cpu), "compress 30/30; start 0/30");
  assert_made_string (weigh (model, TRC_SELECT_ALL, blocked), "look_up 20/20; main 0/20");
  assert_made_string (weigh (model, &(TrcSelection){ { 15 * MS, 18 * MS } }, blocked),
                      "look_up 3/3; main 0/3");

  cpu.thread_of = marks;
  assert_made_string (weigh (model, TRC_SELECT_ALL, cpu), "draw 10/10; main 0/10");
}

static void
test_recursion_counts_once (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (TrcFunctions) functions = NULL;
  const TrcFunction *walk;

  trc_syscap_run (&capture, 0, 4 * MS, "main;walk;walk;walk;visit");
  trc_syscap_run (&capture, 4 * MS, 2 * MS, "main;walk;visit;walk");
  trc_syscap_run (&capture, 6 * MS, 1 * MS, "main;visit");
  trc_syscap_add_sample (&capture, 7 * MS, NULL, 0);
  trc_syscap_add_sample (&capture, 8 * MS, NULL, 0);
  document = trc_syscap_load (&capture);
  functions = list_functions (trc_document_get_model (document), TRC_SELECT_ALL,
                              (TrcFlameOptions){ TRC_WEIGHT_SAMPLES });
  walk = trc_functions_find (functions, "walk");

  assert_made_string (describe (trc_report_functions (functions), 1),
                      "visit 5/7; walk 2/6; [unknown] 2/2; main 0/7");
  assert_int_equal (walk->count, 6);
  assert_made_string (describe (trc_report_calls (walk, TRC_CALLERS), 1),
                      "main 0/6; walk 0/4; visit 2/2");
  assert_made_string (describe (trc_report_calls (walk, TRC_CALLEES), 1), "visit 4/6; walk 0/4");

  /* The callers decide between the nodes of one function, and else the weight does. */
  assert_int_equal (functions->flame
                        ->nodes[trc_flame_find_stack (functions->flame,
                                                      (const char *[]){ "main", "visit", NULL })]
                        .total,
                    1);
  assert_int_equal (
      functions->flame
          ->nodes[trc_flame_find_stack (functions->flame, (const char *[]){ "visit", NULL })]
          .total,
      4);
}

static void
test_a_word_finds_samples_by_any_function_of_their_stack (void **state)
{
  static const char *const cases[][2] = {
    { "COMPR", "compress 30/30; start 0/30" },
    { "/^sta.t$/", "compress 30/30; start 0/30" },
    { "not compress", "draw 10/10; main 0/10" },
    { "start draw", "" },
    { "name:compress", "" },
  };
  g_auto (TrcSyscap) capture = record_two_threads ();
  g_autoptr (TrcDocument) document = trc_syscap_load (&capture);
  const TrcModel *model = trc_document_get_model (document);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (TrcSelection) selection = { TRC_RANGE_ALL, apply_filter (model, cases[i][0]) };

      assert_made_string (weigh (model, &selection, (TrcFlameOptions){ TRC_WEIGHT_CPU }),
                          cases[i][1]);
    }
}

#define BLOCK(ts, pid, function, address, bytes)                                 \
  "{'ph':'i','cat':'tracery.event','name':'allocation','ts':" #ts ",'pid':" #pid \
  ",'args':{'functions':['" #function "'],'address':" #address ",'bytes':" #bytes "}},"

static void
test_a_block_is_freed_by_the_next_event_at_its_address (void **state)
{
  /* clang-format off */
  g_autoptr (TrcDocument) document = trc_json_trace_load ("["
    BLOCK (9, 1, free, 32, 0) /* Out of order. */
    BLOCK (1, 1, leak, 16, 100)
    BLOCK (2, 1, brief, 32, 1000)
    BLOCK (3, 2, free, 16, 0) /* In another process. */
    BLOCK (4, 1, free, 64, 0) /* From before the trace. */
    BLOCK (5, 1, replaced, 48, 10)
    BLOCK (6, 1, leak, 48, 20)
    BLOCK (7, 1, failed, 0, 5000));
  /* clang-format on */
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (TrcHeap) heap = trc_heap_new (model, NULL);
  g_auto (TrcSelection) of_brief = { TRC_RANGE_ALL, apply_filter (model, "brief") };
  g_autofree TrcHeapCurve *curve = trc_heap_dup_curve (heap, model, TRC_SELECT_ALL);
  g_autofree TrcHeapCurve *filtered = trc_heap_dup_curve (heap, model, &of_brief);

  assert_made_string (
      weigh (model, TRC_SELECT_ALL, (TrcFlameOptions){ TRC_WEIGHT_UNFREED, .heap = heap }),
      "leak 120/120");
  assert_int_equal (heap->n_untracked, 1);
  assert_int_equal (curve->peak, 1120);
  assert_int_equal (curve->last, 120);
  assert_int_equal (curve->greatest[1], 100);
  assert_int_equal (curve->greatest[TRC_HEAP_CURVE_LENGTH / 4], 1100);
  assert_int_equal (filtered->peak, 1000);
  assert_int_equal (filtered->last, 0);
}

/* A run of @n_samples, in which layout takes @factor times its usual time and all else @speed. */
static GPtrArray *
record_run (guint32 seed, int n_samples, double factor, double speed)
{
  static const char *const stacks[] = { "main;run;layout", "main;run;paint", "main;run;parse",
                                        "main;flush" };
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (TrcDocument) document = NULL;
  GPtrArray *runs = trc_runs_new ();
  gint64 now_ns = seed;

  for (int i = 0; i < n_samples * speed * (3 + factor) / 4; i++, now_ns += MS)
    {
      int choice = 3 - (int) g_rand_double_range (random, 0, 3 + factor);

      trc_syscap_add_thread_sample (&capture, now_ns, stacks[MAX (choice, 0)]);
    }

  document = trc_syscap_load (&capture);
  g_ptr_array_add (runs, trc_run_figures_new (trc_document_get_model (document), TRC_SELECT_ALL,
                                              (TrcRunOptions){ 0 }, NULL, NULL));
  return runs;
}

static char *
compare (guint32 seed, int n_samples, double factor, double speed)
{
  g_autoptr (GPtrArray) before = record_run (2 * seed, n_samples, 1, 1);
  g_autoptr (GPtrArray) after = record_run (2 * seed + 1, n_samples, factor, speed);
  g_autoptr (TrcComparison) comparison =
      trc_comparison_new ((GPtrArray *[]){ before, after }, TRC_USUAL_LIMIT, NULL);
  g_autoptr (GPtrArray) notes = trc_comparison_list_notes (comparison);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < comparison->changes->len; i++)
    {
      const TrcChange *change = &g_array_index (comparison->changes, TrcChange, i);

      assert_false (change->is_over_limit || change->bars_pass);
      g_string_append_printf (text, "%s %c; ", change->name, "+-?"[change->verdict]);
    }

  for (guint i = 0; i < notes->len; i++)
    g_string_append (text, notes->pdata[i]);
  return g_string_free (text, FALSE);
}

static void
test_a_comparison_names_the_function_that_grew_and_not_its_callers (void **state)
{
  g_autofree char *alike = compare (1, 1000, 1, 2);
  g_autofree char *few = compare (1, 12, 2.5, 1);

  assert_made_string (compare (1, 1000, 2, 1), "layout +; ");
  assert_made_string (compare (2, 1000, 0.3, 1), "layout -; ");
  for (guint32 seed = 3; seed < 13; seed++)
    assert_made_string (compare (seed, 1000, 1, 1), "");

  assert_true (g_str_has_prefix (alike, "Most functions changed alike"));
  assert_contains (few, "layout ?; ");
  assert_contains (few, "too few stack samples");
}

/* A run that spends @time_ns in strlen(), called back from a main loop. */
static GPtrArray *
record_library_calls (gint64 time_ns)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  GPtrArray *runs = trc_runs_new ();
  TrcRunFigures *run;

  trc_syscap_run (&capture, 0, time_ns, "main;loop;draw;count;strlen");
  document = trc_syscap_load (&capture);
  run = trc_run_figures_new (trc_document_get_model (document), TRC_SELECT_ALL,
                             (TrcRunOptions){ 0 }, NULL, NULL);
  ((TrcRunFunction *) g_hash_table_lookup (run->functions, "loop"))->is_system = TRUE;
  ((TrcRunFunction *) g_hash_table_lookup (run->functions, "strlen"))->is_system = TRUE;
  g_ptr_array_add (runs, run);
  return runs;
}

static void
test_a_library_that_grew_comes_with_its_last_caller_in_the_program (void **state)
{
  g_autoptr (GPtrArray) before = record_library_calls (50 * MS);
  g_autoptr (GPtrArray) after = record_library_calls (300 * MS);
  g_autoptr (TrcComparison) comparison =
      trc_comparison_new ((GPtrArray *[]){ before, after }, TRC_USUAL_LIMIT, NULL);

  assert_int_equal (comparison->changes->len, 2);
  assert_string_equal (g_array_index (comparison->changes, TrcChange, 0).name, "count");
  assert_string_equal (g_array_index (comparison->changes, TrcChange, 1).name, "strlen");
}

static void
test_the_command_lists_functions_and_calls (void **state)
{
  g_auto (TrcSyscap) capture = record_two_threads ();
  const char *path = trc_syscap_save (&capture, "threads");
  g_auto (TrcOutcome) functions =
      trc_test_run ("TRACERY_CLI", "flame", "--functions", "--csv", "--filter", "draw", path, NULL);
  g_auto (TrcOutcome) callers = trc_test_run ("TRACERY_CLI", "flame", "--callers", "look_up",
                                              "--weight", "blocked", "--json", path, NULL);
  g_auto (TrcOutcome) mistaken = trc_test_run ("TRACERY_CLI", "flame", "--weight", "x", path, NULL);

  assert_contains (functions.out, "draw,10000000,10000000,1");
  assert_null (strstr (functions.out, "compress"));
  assert_contains (callers.out, "{\"name\":\"main\",\"total\":20000000,\"count\":1,");
  assert_int_equal (mistaken.status, 2);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_time_is_that_of_the_chosen_state_range_and_thread),
    cmocka_unit_test (test_recursion_counts_once),
    cmocka_unit_test (test_a_word_finds_samples_by_any_function_of_their_stack),
    cmocka_unit_test (test_a_block_is_freed_by_the_next_event_at_its_address),
    cmocka_unit_test (test_a_comparison_names_the_function_that_grew_and_not_its_callers),
    cmocka_unit_test (test_a_library_that_grew_comes_with_its_last_caller_in_the_program),
    cmocka_unit_test (test_the_command_lists_functions_and_calls),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
