#include "support/trc-syscap.h"

#define query(...) trc_test_run ("TRACERY_CLI", "query", __VA_ARGS__, save_example (), NULL)

static const char *
save_example (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (1000, FALSE);

  trc_syscap_add_mark (&capture, 1010, 5, "=a,b", "\033[2J");
  trc_syscap_add_mark (&capture, 1020, 500, "frame", "");
  return trc_syscap_save (&capture, "example");
}

static void
assert_outcome (TrcOutcome outcome, int status, const char *out, const char *err)
{
  assert_string_equal (outcome.err, err);
  assert_string_equal (outcome.out, out);
  assert_int_equal (outcome.status, status);
  trc_outcome_clear (&outcome);
}

static void
test_three_forms_of_output (void **state)
{
  const char *sql = "SELECT name, dur / 2.0 AS half, tid, message FROM marks ORDER BY ts";

  assert_outcome (query (sql), 0,
                  "name   half  tid  message\n"
                  "=a,b    2.5       ␛[2J\n"
                  "frame   250\n",
                  "");
  assert_outcome (query ("--json", sql), 0,
                  "{\"name\":\"=a,b\",\"half\":2.5,\"tid\":null,\"message\":\"\\u001b[2J\"}\n"
                  "{\"name\":\"frame\",\"half\":250,\"tid\":null,\"message\":\"\"}\n",
                  "");
  assert_outcome (query ("--csv", "SELECT name, -dur AS d FROM marks ORDER BY ts"), 0,
                  "name,d\r\n\"'=a,b\",-5\r\nframe,-500\r\n", "");
}

static void
test_json_is_sound_whatever_is_selected (void **state)
{
  assert_outcome (query ("--json", "SELECT x'00ff' a, CAST(x'ff' AS TEXT) a, 1e999 a"), 0,
                  "{\"a\":\"00ff\",\"a:2\":\"\xef\xbf\xbd\",\"a:3\":null}\n", "");
}

static void
test_the_range_narrows_the_tables (void **state)
{
  assert_outcome (query ("--begin", "18ns", "SELECT name FROM marks"), 0, "name\nframe\n", "");
}

static void
test_a_mistake_is_wrong_usage (void **state)
{
  assert_outcome (query ("SELECT name\nFROM marks WHERE 'é' = nmae\nLIMIT 1"), 2, "",
                  "tracery-cli: No such column: nmae\n"
                  "tracery-cli:   FROM marks WHERE 'é' = nmae\n"
                  "tracery-cli:                          ^^^^\n");
  assert_outcome (query ("SELECT abs(-9223372036854775808)"), 1, "",
                  "tracery-cli: Integer overflow\n");
}

static void
test_a_field_that_no_event_had_is_named (void **state)
{
  assert_outcome (
      query ("--csv",
             "SELECT count(field(id, 'mesage')) a, count(field(id, 'message')) b FROM marks"),
      0, "a,b\r\n0,2\r\n", "tracery-cli: No event that field() read has the field 'mesage'\n");
  assert_outcome (query ("SELECT name FROM marks WHERE field(id, 'b') OR field(id, 'a')"), 0,
                  "name\n", "tracery-cli: No event that field() read has the fields 'a', 'b'\n");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_three_forms_of_output),
    cmocka_unit_test (test_json_is_sound_whatever_is_selected),
    cmocka_unit_test (test_the_range_narrows_the_tables),
    cmocka_unit_test (test_a_mistake_is_wrong_usage),
    cmocka_unit_test (test_a_field_that_no_event_had_is_named),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
