/* The commands stats and compare. */

#include "support/trc-syscap.h"

#define run(...) trc_test_run ("TRACERY_CLI", __VA_ARGS__, NULL)

static const char *
save_compile (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  trc_syscap_add_mark (&capture, 0, 1000, "Compile", "");
  trc_syscap_add_mark (&capture, 100, 400, "Source", "=vector.h");
  trc_syscap_add_mark (&capture, 200, 100, "Source", "alloc.h");
  trc_syscap_add_mark (&capture, 600, 50, "Source", "alloc.h");
  trc_syscap_define_counter (&capture, 0, 1, "heap", FALSE);
  trc_syscap_set_counter (&capture, 0, 1, 10);
  trc_syscap_set_counter (&capture, 750, 1, 50);
  return trc_syscap_save (&capture, "compile");
}

static void
test_stats_prints_a_line_per_name (void **state)
{
  g_auto (TrcOutcome) json = run ("stats", "--json", save_compile ());
  g_auto (TrcOutcome) table = run ("stats", save_compile ());

  assert_string_equal (json.out,
                       "{\"name\":\"Compile\",\"count\":1,\"total\":1000,\"self\":550,"
                       "\"min\":1000,\"p50\":1000,\"p95\":1000,\"p99\":1000,\"max\":1000}\n"
                       "{\"name\":\"Source\",\"count\":3,\"total\":450,\"self\":450,"
                       "\"min\":50,\"p50\":100,\"p95\":400,\"p99\":400,\"max\":400}\n");
  assert_contains (table.out, "400\u00a0ns  Source\n");
  assert_string_equal (table.err, "");
}

static void
test_stats_groups_the_marks_of_a_range (void **state)
{
  g_auto (TrcOutcome) csv = run ("stats", "--csv", "--by", "message", "--begin", "250ns", "--end",
                                 "260ns", save_compile ());
  g_auto (TrcOutcome) missing = run ("stats", "--by", "colour", save_compile ());

  assert_string_equal (csv.out, "name,count,total,self,min,p50,p95,p99,max\r\n"
                                ",1,10,0,1000,1000,1000,1000,1000\r\n"
                                "'=vector.h,1,10,0,400,400,400,400,400\r\n"
                                "alloc.h,1,10,10,100,100,100,100,100\r\n");
  assert_int_equal (missing.status, 2);
  assert_contains (missing.err, "No mark has a field “colour”");
}

static void
test_stats_groups_what_the_filter_keeps (void **state)
{
  g_auto (TrcOutcome) csv = run ("stats", "--csv", "--by", "message", "--filter",
                                 "name=Source dur<300ns", save_compile ());

  assert_string_equal (csv.out, "name,count,total,self,min,p50,p95,p99,max\r\n"
                                "alloc.h,2,150,150,50,50,100,100,100\r\n");
}

static void
test_stats_sums_up_counters (void **state)
{
  g_auto (TrcOutcome) json = run ("stats", "--counters", "--json", save_compile ());
  g_auto (TrcOutcome) mixed = run ("stats", "--counters", "--by", "group", save_compile ());

  assert_contains (json.out, "{\"name\":\"heap\",");
  assert_contains (json.out, "\"min\":10,\"mean\":20,\"max\":50}");
  assert_int_equal (mixed.status, 2);
}

/* Runs differ in their noise and in their process id. */
static const char *
save_run (const char *name, gint32 pid, int layout_percent)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (GRand) rand = g_rand_new_with_seed ((guint32) pid);

  capture.pid = pid;
  for (gint64 i = 0; i < 300; i++)
    {
      gint64 layout_ns = g_rand_int_range (rand, 900, 1100) * US * layout_percent / 100;
      gint64 paint_ns = g_rand_int_range (rand, 900, 1100) * US;

      trc_syscap_add_mark (&capture, i * 16 * MS, layout_ns + paint_ns, "Frameclock cycle", "");
      trc_syscap_add_mark (&capture, i * 16 * MS, layout_ns, "layout", "grid");
      trc_syscap_add_mark (&capture, i * 16 * MS + layout_ns, paint_ns, "paint", "");
    }

  return trc_syscap_save (&capture, name);
}

static void
test_compare_ranks_names_and_frames (void **state)
{
  const char *before = save_run ("before", 1, 100), *after = save_run ("after", 2, 120);
  g_auto (TrcOutcome) json = run ("compare", "--json", before, after);
  g_auto (TrcOutcome) by_message = run ("compare", "--by", "message", after, before);
  g_auto (GStrv) lines = g_strsplit (json.out, "\n", -1);

  assert_int_equal (json.status, 0);
  assert_int_equal (g_strv_length (lines), 5);
  assert_contains (lines[0], "{\"name\":\"layout\",\"before\":");
  assert_contains (lines[0], "\"verdict\":\"slower\",\"before_count\":300,\"after_count\":300");
  assert_float_equal (g_ascii_strtod (strstr (lines[0], "\"change\":") + 9, NULL), 1.2, 0.02);
  assert_contains (lines[2], "\"verdict\":\"slower\"");
  assert_contains (lines[2], "\"type\":\"frames\"");
  assert_contains (lines[3], "\"verdict\":\"same\"");

  assert_contains (by_message.out, "grid");
  assert_contains (by_message.out, "1 faster, 1 same");
}

static void
test_compare_fails_only_above_its_limit (void **state)
{
  const char *before = save_run ("before", 1, 100), *after = save_run ("after", 2, 120);
  g_auto (TrcOutcome) over = run ("compare", "--fail-above", "15%", before, after);
  g_auto (TrcOutcome) under = run ("compare", "--fail-above", "25%", before, after);
  g_auto (TrcOutcome) faster = run ("compare", "--fail-above", "5%", after, before);
  g_auto (TrcOutcome) filtered =
      run ("compare", "--fail-above", "5%", "--filter", "name=paint", before, after);
  g_auto (TrcOutcome) again =
      run ("compare", "--fail-above", "5%", before, save_run ("again", 3, 100));
  g_auto (TrcOutcome) slight =
      run ("compare", "--fail-above", "0.5%", before, save_run ("slight", 4, 103));

  assert_int_equal (over.status, 3);
  assert_contains (over.err, "layout is slower");
  assert_null (strstr (over.err, "Frameclock"));
  assert_int_equal (under.status, 0);
  assert_int_equal (faster.status, 0);
  assert_int_equal (filtered.status, 0);
  assert_int_equal (again.status, 0);
  assert_contains (slight.err, "Frameclock cycle is slower");
}

static void
test_compare_says_when_it_cannot_check (void **state)
{
  const char *before = save_run ("before", 1, 100);
  g_auto (TrcOutcome) unrelated = run ("compare", "--fail-above", "5%", before, save_compile ());
  g_auto (TrcOutcome) few = run ("compare", "--fail-above", "5%", save_compile (), save_compile ());
  g_auto (TrcOutcome) alone = run ("compare", before);
  g_auto (TrcOutcome) no_unit = run ("compare", "--fail-above", "0.1", before, before);

  assert_int_equal (unrelated.status, 1);
  assert_contains (unrelated.out, "2 new, 3 gone");
  assert_int_equal (few.status, 0);
  assert_contains (few.err, "2 of 2 names have too few marks");
  assert_int_equal (alone.status, 2);
  assert_int_equal (no_unit.status, 2);
  assert_contains (no_unit.err, "such as 10%");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_stats_prints_a_line_per_name),
    cmocka_unit_test (test_stats_groups_the_marks_of_a_range),
    cmocka_unit_test (test_stats_groups_what_the_filter_keeps),
    cmocka_unit_test (test_stats_sums_up_counters),
    cmocka_unit_test (test_compare_ranks_names_and_frames),
    cmocka_unit_test (test_compare_fails_only_above_its_limit),
    cmocka_unit_test (test_compare_says_when_it_cannot_check),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
