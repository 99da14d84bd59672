/* The window's program where there is no display, as tests/isolated leaves it. */

#include "support/trc-json-trace.h"

static void
test_it_points_to_the_command_line (void **state)
{
  const char *trace = trc_json_trace_save ("[{'ph': 'X', 'name': 'a', 'ts': 1, 'dur': 1}]");
  g_auto (TrcOutcome) bare = trc_test_run ("TRACERY", NULL);
  g_auto (TrcOutcome) picture = trc_test_run ("TRACERY", "--screenshot=/dev/null", trace, NULL);

  assert_int_equal (bare.status, 1);
  assert_contains (bare.err, "tracery: There is no display");
  assert_contains (bare.err, "tracery-cli");
  assert_int_equal (picture.status, 1);
  assert_string_equal (picture.err, bare.err);
}

static void
test_help_and_version_need_no_display (void **state)
{
  g_auto (TrcOutcome) help = trc_test_run ("TRACERY", "--help", NULL);
  g_auto (TrcOutcome) version = trc_test_run ("TRACERY", "--version", NULL);

  assert_int_equal (help.status, 0);
  assert_contains (help.out, "--screenshot");
  assert_int_equal (version.status, 0);
  assert_true (g_str_has_prefix (version.out, "tracery "));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_it_points_to_the_command_line),
    cmocka_unit_test (test_help_and_version_need_no_display),
  };

  /* GTK does not free what it has set up in looking for a display. */
  g_setenv ("ASAN_OPTIONS", "detect_leaks=0", TRUE);
  return cmocka_run_group_tests (tests, NULL, NULL);
}
