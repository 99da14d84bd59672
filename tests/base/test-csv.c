#include <math.h>

#include "base/trc-csv.h"
#include "support/trc-test.h"

static void
assert_cell (const char *text, gboolean for_terminal, const char *expected)
{
  g_autoptr (GString) written = g_string_new (NULL);
  TrcCsv *csv = trc_csv_new (trc_test_append, written);

  if (for_terminal)
    trc_csv_guard_terminal (csv);
  trc_csv_add_headings (csv, text, NULL);
  trc_csv_finish (csv);

  assert_made_string (g_strconcat (expected, "\r\n", NULL), written->str);
}

static void
test_text_stays_text (void **state)
{
  static const char *const cases[][2] = {
    { "plain é", "plain é" },
    { "", "\"\"" },
    { "a,\"b\"\nc", "\"a,\"\"b\"\"\nc\"" },
    { "a;=1", "\"a;=1\"" },
    { "=1+1", "'=1+1" },
    { "+1", "'+1" },
    { "-1", "'-1" },
    { "@a", "'@a" },
    { "\ta", "\"'\ta\"" },
    { "\ra", "\"'␍a\"" },
    { " =1", "' =1" },
    { " ", " " },
    { "a\r\nb", "\"a\r\nb\"" },
    { "\033[2J\xc2\x9b", "␛[2J\xef\xbf\xbd" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_cell (cases[i][0], FALSE, cases[i][1]);
  assert_cell ("\033[2J\n", TRUE, "␛[2J↵");
}

static void
test_numbers_are_whole_and_no_row_is_lost (void **state)
{
  static const char row[] = "-9007199254740993,18446744073709551615,-0.10000000000000001,,\r\n";
  g_autoptr (GString) written = g_string_new (NULL);
  TrcCsv *csv = trc_csv_new (trc_test_append, written);

  for (int i = 0; i < 5000; i++)
    {
      trc_csv_add_integer (csv, -9007199254740993);
      trc_csv_add_unsigned (csv, G_MAXUINT64);
      trc_csv_add_real (csv, -0.1);
      trc_csv_add_real (csv, NAN);
      trc_csv_add_optional (csv, TRC_TIME_NONE);
      trc_csv_end_row (csv);
    }
  trc_csv_finish (csv);

  assert_int_equal (g_string_replace (written, row, "", 0), 5000);
  assert_string_equal (written->str, "");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_text_stays_text),
    cmocka_unit_test (test_numbers_are_whole_and_no_row_is_lost),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
