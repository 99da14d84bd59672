#include "formats/kit/trc-atrace.h"
#include "support/trc-test.h"

/* The text is not terminated, so that a read past its end is caught. */
static char *
describe (const char *text)
{
  static const char *const types[] = { "text",    "begin", "end",    "instant",
                                       "counter", "start", "finish", "sync" };
  g_autofree char *exact = g_memdup2 (text, MAX (strlen (text), 1));
  TrcAtraceMark mark = trc_atrace_parse (exact, strlen (text));
  GString *line = g_string_new (types[mark.type]);

  if (mark.pid != TRC_ID_NONE)
    g_string_append_printf (line, " %" G_GINT64_FORMAT, mark.pid);
  if (mark.name_length > 0)
    g_string_append_printf (line, " “%.*s”", (int) mark.name_length, mark.name);
  if (mark.row != NULL)
    g_string_append_printf (line, " on %.*s", (int) mark.row_length, mark.row);
  if (mark.type == TRC_ATRACE_COUNTER && mark.is_real)
    g_string_append_printf (line, " ≈ %g", mark.real);
  else if (mark.type == TRC_ATRACE_COUNTER)
    g_string_append_printf (line, " = %" G_GINT64_FORMAT, mark.integer);

  return g_string_free (line, FALSE);
}

static void
test_each_letter_is_read (void **state)
{
  static const char *const cases[][2] = {
    { "B|12|draw\n", "begin 12 “draw”" },
    { "B|12|a|b", "begin 12 “a|b”" },
    { "E", "end" },
    { "E|", "end" },
    { "E|12|draw", "end 12" },
    { "I|12|tap", "instant 12 “tap”" },
    { "N|12|input|tap", "instant 12 “tap” on input" },
    { "C|12|a|b|-9223372036854775807", "counter 12 “a|b” = -9223372036854775807" },
    { "C|12|load|0.25", "counter 12 “load” ≈ 0.25" },
    { "C|12|tiles|7|cc", "counter 12 “tiles” = 7" },
    { "S|12|launch|5", "start 12 “launch” on launch" },
    { "F|12|launch|5", "finish 12 “launch” on launch" },
    { "G|12|jobs|sync|5", "start 12 “sync” on jobs" },
    { "H|12|jobs|5", "finish 12 on jobs" },
    { "trace_event_clock_sync: parent_ts=1.5", "sync" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_made_string (describe (cases[i][0]), cases[i][1]);
}

static void
test_anything_else_is_text (void **state)
{
  static const char *const cases[] = {
    "",      "|",         "B",           "B|x|draw",      "Begin|12|draw", "Z|12|draw",
    "C|12|", "C|12|load", "C|12|a|high", "C|12|load|nan", "S|12|launch",   "G|12|jobs",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_made_string (describe (cases[i]), "text");
}

static guint64
get_key (const char *text)
{
  return trc_atrace_parse (text, strlen (text)).key;
}

static void
test_async_spans_match_on_process_row_and_cookie (void **state)
{
  assert_int_equal (get_key ("S|12|launch|5"), get_key ("F|12|launch|5\n"));
  assert_int_not_equal (get_key ("S|12|launch|5"), get_key ("F|13|launch|5"));
  assert_int_not_equal (get_key ("S|12|launch|5"), get_key ("F|12|lunch|5"));
  assert_int_not_equal (get_key ("S|12|launch|5"), get_key ("F|12|launch|6"));
  assert_int_not_equal (get_key ("S|12|launch|5"), get_key ("H|12|launch|5"));
  assert_int_equal (get_key ("G|12|jobs|sync|5"), get_key ("H|12|jobs|5"));
  assert_int_equal (get_key ("G|12|jobs|sync|5"), get_key ("H|12|jobs|sync|5"));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_each_letter_is_read),
    cmocka_unit_test (test_anything_else_is_text),
    cmocka_unit_test (test_async_spans_match_on_process_row_and_cookie),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
