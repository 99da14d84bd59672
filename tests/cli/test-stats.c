/* The command stats. */

#include "support/trc-json-trace.h"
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

static void
test_marks_that_are_in_no_total_are_counted (void **state)
{
  const char *path = trc_json_trace_save (
      "[{'ph':'B','name':'hang','ts':0},{'ph':'X','name':'tick','ts':9,'dur':1}]");
  g_auto (TrcOutcome) stats = run ("stats", path);
  g_auto (TrcOutcome) flame = run ("flame", "--bottom-up", path);
  g_auto (TrcOutcome) filtered = run ("flame", "--filter", "name=tick", path);

  assert_contains (stats.err, "1 mark never ended");
  assert_contains (flame.err, "1 mark never ended");
  assert_null (strstr (filtered.err, "in no total"));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_stats_prints_a_line_per_name),
    cmocka_unit_test (test_stats_groups_the_marks_of_a_range),
    cmocka_unit_test (test_stats_groups_what_the_filter_keeps),
    cmocka_unit_test (test_marks_that_are_in_no_total_are_counted),
    cmocka_unit_test (test_stats_sums_up_counters),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
