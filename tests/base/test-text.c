#include "base/trc-text.h"
#include "support/trc-test.h"

#define NBSP "\xc2\xa0"
#define THIN "\xe2\x80\xaf"

static void
test_times_parse_exactly (void **state)
{
  static const struct
  {
    const char *text;
    gint64 time_ns;
  } cases[] = {
    { "1.5s", 1500000000 },
    { "16.7ms", 16700000 },
    { "3 µs", 3000 },
    { "7us", 7000 },
    { "12NS", 12 },
    { ".25s", 250000000 },
    { "-2ms", -2000000 },
    { "1.5min", 90000000000 },
    { "1712195496.004644183s", 1712195496004644183 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      gint64 time_ns;

      assert_true (trc_time_parse (cases[i].text, &time_ns, NULL));
      assert_int_equal (time_ns, cases[i].time_ns);
    }
}

static void
test_what_is_no_time_is_named (void **state)
{
  static const char *const texts[] = { "15",     "ms",        "1,5s",
                                       "1.2.3s", "4 parsecs", "99999999999999999999s" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;
      gint64 time_ns;

      assert_false (trc_time_parse (texts[i], &time_ns, &error));
      assert_contains (error->message, texts[i]);
    }
}

static void
test_ranges_count_from_the_origin (void **state)
{
  TrcRange offsets;

  assert_true (trc_range_parse ("2ns", NULL, &offsets, NULL));
  assert_true (
      trc_range_equal (trc_range_resolve (offsets, 100), (TrcRange){ 102, TRC_TIME_LIMIT }));
  assert_false (trc_range_parse ("2s", "1s", &offsets, NULL));
  assert_int_equal (trc_time_add (TRC_TIME_LIMIT, G_MAXINT64), TRC_TIME_LIMIT);
  assert_int_equal (trc_time_add (TRC_TIME_LIMIT, 1), TRC_TIME_LIMIT);
  assert_int_equal (trc_time_add (-TRC_TIME_LIMIT, -1), -TRC_TIME_LIMIT);
}

static void
test_durations_have_three_digits (void **state)
{
  assert_made_string (trc_format_duration (999), "999" NBSP "ns");
  assert_made_string (trc_format_duration (1234), "1.23" NBSP "µs");
  assert_made_string (trc_format_duration (16666667), "16.7" NBSP "ms");
  assert_made_string (trc_format_duration (999999), "1.00" NBSP "ms");
  assert_made_string (trc_format_duration (1051 * TRC_NS_PER_S), "1051" NBSP "s");
}

static void
test_times_show_the_digits_that_matter (void **state)
{
  assert_made_string (trc_format_time (1210000000, 10 * MS), "1.21" NBSP "s");
  assert_made_string (trc_format_time (2000000000, TRC_NS_PER_S), "2" NBSP "s");
  assert_made_string (trc_format_time (-1000000007, 1), "−1.000" THIN "000" THIN "007" NBSP "s");
}

static void
test_control_characters_become_visible (void **state)
{
  assert_made_string (trc_text_to_line ("a\033[31m\nb\xc2\x9b", 100), "a␛[31m↵b\xef\xbf\xbd");
  assert_made_string (trc_text_to_line ("äöüß", 2), "äö…");
}

static void
test_quantities_are_short (void **state)
{
  assert_made_string (trc_format_quantity (59.998, NULL), "60");
  assert_made_string (trc_format_quantity (40.54, "%"), "40.5" NBSP "%");
  assert_made_string (trc_format_quantity (2500000, "B"), "2.5" NBSP "MB");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_times_parse_exactly),
    cmocka_unit_test (test_what_is_no_time_is_named),
    cmocka_unit_test (test_ranges_count_from_the_origin),
    cmocka_unit_test (test_durations_have_three_digits),
    cmocka_unit_test (test_times_show_the_digits_that_matter),
    cmocka_unit_test (test_control_characters_become_visible),
    cmocka_unit_test (test_quantities_are_short),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
