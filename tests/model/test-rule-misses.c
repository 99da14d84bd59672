#include "support/trc-plain-events.h"

#define TRACE_TEXT                \
  "10 t105 queued id=1 kind=io\n" \
  "20 t105 done id=1 other=7\n"   \
  "30 t106 gone id=1\n"

#define JOB "[span job]\nbegin=queued\n"

static void
assert_notices (const char *rules, const char *expected)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (rules, TRACE_TEXT);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < trc_problems_get_length (model->problems); i++)
    {
      g_autofree char *line = trc_problem_to_string (trc_problems_get (model->problems, i));

      g_string_append_printf (text, i > 0 ? "\n%s" : "%s", line);
    }

  assert_string_equal (text->str, expected);
  assert_false (trc_problems_has_damage (model->problems));
}

static void
test_rules_that_match_say_nothing (void **state)
{
  assert_notices ("", "");
  assert_notices (JOB "end=done;finished\nmatch=key;id\nname=job {kind}", "");
  assert_notices (JOB "end=done", "");
  assert_notices (JOB "end=done\nscope=all\nrow={other}", "");
  assert_notices ("[counter]\nevent=done\nfield=other\n[summary]\nevent=que*", "");
}

static void
test_a_missing_event_is_named (void **state)
{
  assert_notices (JOB "end=dne", "[span job]: A rule matched nothing: no event is called “dne”");
  assert_notices ("[counter]\nevent=x*;y\nfield=id",
                  "[counter]: A rule matched nothing: no event is called “x*;y”");
  assert_notices ("[summary]\nevent=z",
                  "[summary]: A rule matched nothing: no event is called “z”");
}

static void
test_a_missing_field_is_named (void **state)
{
  assert_notices (JOB "end=done\nmatch=kind",
                  "[span job]: A rule names the field “kind”, which no event “done” has");
  assert_notices (JOB "end=done\nname={knd}",
                  "[span job]: A rule names the field “knd”, which no event “queued” has");
  assert_notices (
      "[counter]\nevent=queued\nfield=kind",
      "[counter]: A rule needs a number in the field “kind”, which no event “queued” has");
}

static void
test_sides_that_never_meet_are_explained (void **state)
{
  static const char *const unpaired = "[span job]: A rule matched nothing: no end follows a begin "
                                      "with the same “scope” and “match”";

  assert_notices (JOB "end=gone", unpaired);
  assert_notices (JOB "end=done\nmatch=id\nend-match=other", unpaired);
  assert_notices (JOB "end=done\n[span again]\nbegin=queued\nend=done",
                  "[span again]: A rule matched nothing: the trace or an earlier rule gives its "
                  "events another meaning, or their stars stand for different texts");
}

static void
test_a_notice_goes_with_its_rule (void **state)
{
  static const char trace[] = "[{\"ph\":\"E\",\"name\":\"a\",\"ts\":1}]";
  g_autoptr (TrcDocument) document =
      trc_test_load (trc_test_save ("a.json", trace, strlen (trace)), NULL);
  g_autofree char *before = trc_test_describe_problems (document);

  for (int has_rule = TRUE; has_rule >= FALSE; has_rule--)
    {
      g_autoptr (TrcRules) rules = trc_rules_new (has_rule ? JOB "end=done" : "", NULL);
      g_autoptr (TrcLoader) loader = trc_loader_new_from_document (document);

      trc_loader_set_rules (loader, rules);
      g_object_unref (document);
      document = trc_loader_load (loader, NULL, NULL);
      assert_int_equal (trc_problems_get_length (trc_document_get_problems (document)),
                        has_rule ? 3 : 1);
    }

  assert_made_string (trc_test_describe_problems (document), before);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_rules_that_match_say_nothing),
    cmocka_unit_test (test_a_missing_event_is_named),
    cmocka_unit_test (test_a_missing_field_is_named),
    cmocka_unit_test (test_sides_that_never_meet_are_explained),
    cmocka_unit_test (test_a_notice_goes_with_its_rule),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
