#include "analysis/filter/trc-filter.h"
#include "analysis/trc-listing.h"
#include "support/trc-plain-events.h"
#include "support/trc-seeds.h"
#include "support/trc-syscap.h"

static TrcMatches *
apply (const TrcModel *model, const char *text)
{
  g_autoptr (GError) error = NULL;
  TrcFilterPlace mistake;
  g_autoptr (TrcFilter) filter = trc_filter_parse (text, &mistake, &error);
  TrcMatches *matches = filter != NULL ? trc_filter_apply (filter, model, TRC_FILTER_ALL, NULL,
                                                           NULL, &mistake, &error)
                                       : NULL;

  if (matches == NULL)
    fail_msg ("%s: %s", text, error->message);
  trc_seed_save_text ("filter", text);
  return matches;
}

/* A digit for each mark that is kept: its place in time. */
static void
assert_keeps (const TrcModel *model, const char *text, const char *expected)
{
  g_autoptr (TrcMatches) matches = apply (model, text);
  g_autoptr (GArray) all = trc_list_marks (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);
  g_autoptr (GString) kept = g_string_new (NULL);

  for (guint i = 0; i < all->len; i++)
    if (trc_matches_has_mark (matches, g_array_index (all, guint32, i)))
      g_string_append_printf (kept, "%u", i);

  if (!g_str_equal (kept->str, expected))
    fail_msg ("%s keeps “%s”, not “%s”", text, kept->str, expected);
}

static TrcDocument *
load_example (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  trc_syscap_add_mark (&capture, 0, 9 * MS, "Layout", "/usr/include/stdio.h");
  trc_syscap_add_mark (&capture, 1 * MS, 2 * MS, "v8::draw()", "42");
  trc_syscap_add_mark (&capture, 4 * MS, 0, "or", "ÉTÉ");
  capture.pid = 42;
  capture.group = "zoo";
  trc_syscap_add_mark (&capture, 5 * MS, 3 * MS, "say \"a\\b\"\n", "relayout");
  trc_syscap_add_log (&capture, 6 * MS, 16, "layout is late");
  return trc_syscap_load (&capture);
}

static void
test_the_ways_to_write_a_test (void **state)
{
  static const char *const cases[][2] = {
    { " ", "0123" },
    { "layout", "03" },
    { "ZOO", "3" },
    { "été", "2" },
    { "name:layout", "0" },
    { "name=layout", "" },
    { "NAME == Layout", "0" },
    { "name: 'a\\b'", "3" },
    { "\"or\"", "2" },
    { "v8::draw()", "1" },
    { "(name=v8::draw())", "1" },
    { "/usr/include/", "0" },
    { "/^(or|Lay.*)$/", "02" },
    { "message:/\\.h$/ or name~^(or|x)$", "02" },
    { "dur>2ms", "03" },
    { "dur >= 2\xc2\xa0ms", "013" },
    { "dur=0", "2" },
    { "ts>=4ms ts<0.005s", "2" },
    { "pid=42", "3" },
    { "process:\"process 7\" depth=1", "12" },
    { "tid!=1", "" },
    { "not tid=1", "0123" },
    { "kind=program group!=zoo", "012" },
    { "duration=0x1e8480", "1" },
    { "payload.message>41.5", "1" },
    { "common_context.cpu=3 \"name\"=or", "2" },
    { "or_else OR pid=7 and dur=0 or zoo", "23" },
    { "not(layout)and not dur=0", "1" },
  };
  g_autoptr (TrcDocument) document = load_example ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_keeps (trc_document_get_model (document), cases[i][0], cases[i][1]);
}

static void
test_a_written_test_holds_any_name (void **state)
{
  g_autoptr (TrcDocument) document = load_example ();
  g_autofree char *test = trc_filter_write_test ("name", "say \"a\\b\"\n");

  assert_keeps (trc_document_get_model (document), test, "3");
  assert_null (strchr (test, '\n'));
  assert_made_string (trc_filter_write_both (" ", "c"), "c");
  assert_made_string (trc_filter_write_both ("a b ", "c"), "a b and c");
  assert_made_string (trc_filter_write_both ("a or b", "c"), "(a or b) and c");
}

static void
assert_mistake (const TrcModel *model, const char *text, const char *place, const char *reason)
{
  g_autoptr (GError) error = NULL;
  TrcFilterPlace mistake = { 0 };
  g_autoptr (TrcFilter) filter = trc_filter_parse (text, &mistake, &error);

  if (filter != NULL)
    assert_null (trc_filter_apply (filter, model, TRC_FILTER_ALL, NULL, NULL, &mistake, &error));

  assert_contains (error != NULL ? error->message : "", reason);
  assert_made_string (g_strndup (text + mistake.begin, mistake.end - mistake.begin), place);
}

static void
test_mistakes_are_pointed_at (void **state)
{
  static const char *const cases[][3] = {
    { "a dur>2", "2", "a number and a unit" },
    { "é nmae:x", "nmae", "No event has a field “nmae”" },
    { "duration.x=1", "duration.x", "No event has a field" },
    { "duration>2ms", "2ms", "plain number" },
    { "pid=me", "me", "whole number" },
    { "pid~4", "4", "no regular expression" },
    { "name>a", "a", "is text" },
    { "kind=user", "user", "The kinds are" },
    { "name~[a", "[a", "regular expression" },
    { "a \"b c", "\"b c", "never closed" },
    { "(a (b)", "(", "never closed" },
    { "a) b", ")", "never opened" },
    { "name:(a or b)", "(a", "lone bracket" },
    { "a or", "", "missing here" },
    { "a ()", ")", "missing here" },
    { "name:", ":", "value is missing" },
    { ">2ms", ">", "key is missing" },
    { "dur=>2ms", "=>", "The comparisons" },
    { "a && b", "&&", "Write “and”" },
  };
  g_autoptr (TrcDocument) document = load_example ();
  g_autofree char *deep = g_strnfill (60000, '(');

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_mistake (trc_document_get_model (document), cases[i][0], cases[i][1], cases[i][2]);
  assert_mistake (trc_document_get_model (document), deep, "(", "too deeply");
}

static void
test_a_pattern_that_gives_up_is_an_error (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;

  trc_syscap_add_mark (&capture, 0, 1, "mark", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!");
  document = trc_syscap_load (&capture);
  assert_mistake (trc_document_get_model (document), "message~^(a+)+$", "^(a+)+$", "too many ways");
}

static void
test_any_text_parses_or_is_refused (void **state)
{
  static const char *const pieces[] = { "(",   ")",  "\"",  "'",   "\\",   "/", " ",
                                        "not", "or", "and", "dur", "name", ":", "=",
                                        "!",   "<",  "~",   "2",   "ms",   "é", "\xe2\x80\x83" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int i = 0; i < 20000; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (TrcFilter) filter = NULL;
      g_autoptr (GError) error = NULL;
      TrcFilterPlace mistake = { 0 };

      for (int n = g_rand_int_range (rand, 1, 9); n > 0; n--)
        g_string_append (text, pieces[g_rand_int_range (rand, 0, G_N_ELEMENTS (pieces))]);

      filter = trc_filter_parse (text->str, &mistake, &error);
      assert_true ((filter == NULL) == (error != NULL));
      assert_in_range (mistake.end, mistake.begin, text->len);
      assert_true (
          g_utf8_validate_len (text->str + mistake.begin, mistake.end - mistake.begin, NULL));
    }
}

static void
test_a_span_has_the_fields_of_both_its_events (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text ("[span]\nbegin=open\nend=close\n",
                                                     "10 t105 open path=notes.txt\n"
                                                     "20 t105 close status=-2\n"
                                                     "30 t105 open path=log\n"
                                                     "40 t105 close status=9007199254740993\n"
                                                     "50 t105 open path=log\n");

  assert_keeps (model, "notes", "0");
  assert_keeps (model, "status<0 path:txt", "0");
  assert_keeps (model, "status>9007199254740992", "1");
  assert_keeps (model, "status!=-2", "1");
  assert_keeps (model, "not dur>=0", "2");
  assert_keeps (model, "tid=105 path=log", "12");
}

static void
test_events_answer_to_their_class_and_labels (void **state)
{
  static const struct
  {
    const char *text;
    guint count;
  } cases[] = { { "layout", 3 },      { "name=mark", 4 },        { "name!=mark", 1 },
                { "name=Layout", 1 }, { "severity=warning", 1 }, { "severity=16", 1 },
                { "dur>2ms", 2 },     { "depth=0", 0 } };
  g_autoptr (TrcDocument) document = load_example ();
  const TrcModel *model = trc_document_get_model (document);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TrcMatches) matches = apply (model, cases[i].text);

      assert_int_equal (trc_count_events (model, &(TrcSelection){ TRC_RANGE_ALL, matches }),
                        cases[i].count);
    }
}

static void
test_a_cancelled_filter_gives_nothing (void **state)
{
  g_autoptr (TrcDocument) document = load_example ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  TrcFilterPlace mistake;
  g_autoptr (TrcFilter) filter = trc_filter_parse ("duration=1", &mistake, NULL);

  g_cancellable_cancel (cancellable);
  assert_null (trc_filter_apply (filter, trc_document_get_model (document), TRC_FILTER_ALL, NULL,
                                 cancellable, &mistake, &error));
  assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_the_ways_to_write_a_test),
    cmocka_unit_test (test_a_written_test_holds_any_name),
    cmocka_unit_test (test_mistakes_are_pointed_at),
    cmocka_unit_test (test_a_pattern_that_gives_up_is_an_error),
    cmocka_unit_test (test_any_text_parses_or_is_refused),
    cmocka_unit_test (test_a_span_has_the_fields_of_both_its_events),
    cmocka_unit_test (test_events_answer_to_their_class_and_labels),
    cmocka_unit_test (test_a_cancelled_filter_gives_nothing),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
