#include "support/trc-json-trace.h"

#define FIRST "{'ph':'X','name':'a','ts':1,'dur':1}"
#define LAST "{'ph':'X','name':'z','ts':9,'dur':1}"
#define BOTH "a 1000+1000 @0; z 9000+1000 @0"

static const char *const events[] = {
  "{'ph':'M','name':'thread_name','pid':'p','tid':1,'args':{'name':'m\\u00e9'}}",
  "{'ph':'B','name':'a}]','pid':'p','tid':1,'ts':1.5,'args':{'l':[1,{'x':'\\''}]}}",
  "{'ph':'b','name':'b','cat':'c','id2':{'local':'0x1'},'pid':1,'ts':2e0}",
  "{'ph':'s','name':'f','id':4,'pid':'p','tid':1,'ts':3}",
  "{'ph':'C','name':'c','id':1,'pid':1,'ts':'4','args':{'v':1,'w':'2'}}",
  "{'ph':'f','name':'f','id':4,'pid':1,'ts':5}",
  "{'ph':'X','name':'x','pid':1,'ts':6,'dur':1,'args':{'detail':'d'}}",
  "{'ph':'E','pid':'p','tid':1,'ts':7}",
};

/* @ends gets the length of the text after each event. */
static GString *
write_trace (gsize *ends)
{
  GString *text = g_string_new ("{'traceEvents':[");

  for (gsize i = 0; i < G_N_ELEMENTS (events); i++)
    {
      g_string_append_printf (text, "%s%s", i > 0 ? ",\n" : "", events[i]);
      ends[i] = text->len;
    }

  g_string_append (text, "],'metadata':{'a':1}}");
  g_strdelimit (text->str, "'", '"');
  return text;
}

static void
check_between (const char *middle, const char *marks, const char *problem)
{
  g_autofree char *text = g_strconcat ("{'traceEvents':[" FIRST ",", middle, "," LAST "]}", NULL);

  trc_json_trace_check (text, marks, problem);
}

static void
assert_refused (const char *text, const char *reason)
{
  g_autoptr (GError) error = NULL;

  assert_null (trc_test_load (trc_json_trace_save (text), &error));
  assert_contains (error->message, reason);
}

static void
test_a_cut_anywhere_keeps_each_whole_event_and_is_reported (void **state)
{
  gsize ends[G_N_ELEMENTS (events)];
  g_autoptr (GString) text = write_trace (ends);
  guint n_whole = 0;

  for (gsize length = strlen ("{'traceEvents':"); length < text->len; length++)
    {
      g_autoptr (TrcDocument) document =
          trc_test_load (trc_test_save ("cut.json", text->str, length), NULL);
      g_autofree char *problems = trc_test_describe_problems (document);

      n_whole += n_whole < G_N_ELEMENTS (events) && ends[n_whole] == length;
      assert_int_equal (trc_document_get_model (document)->marks.store->n_events, n_whole);

      assert_contains (problems, "cut off (at byte");
    }
}

static void
test_a_file_that_lost_its_beginning_keeps_the_rest (void **state)
{
  trc_json_trace_check ("me':'x','ts':0,'args':{}},\n" FIRST ",\n" LAST "]}", BOTH,
                        "not valid JSON, and was skipped (at byte 0; 27 bytes lost)");
}

static void
test_any_changed_byte_costs_at_most_its_own_event (void **state)
{
  static const char bytes[] = "\"{}[],:\\x0 \xff";
  gsize ends[G_N_ELEMENTS (events)];
  g_autoptr (GString) text = write_trace (ends);
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  g_auto (TrcEvent) buffer = { 0 };

  for (gsize at = strlen ("{'traceEvents':["); at < text->len; at++)
    for (int round = 0; round < 2; round++)
      {
        g_autofree char *changed = g_strdup (text->str);
        g_autoptr (TrcDocument) document = NULL;
        const TrcStore *store;

        changed[at] = bytes[g_rand_int_range (random, 0, sizeof bytes)];
        document = trc_test_load (trc_test_save ("changed.json", changed, text->len), NULL);
        store = trc_document_get_model (document)->marks.store;
        if (store->n_events < G_N_ELEMENTS (events) - 1)
          fail_msg ("%u events are left of %s", store->n_events, changed);
        if (store->n_events < G_N_ELEMENTS (events))
          assert_true (trc_problems_has_damage (trc_document_get_problems (document)));

        for (TrcEventId id = 0; id < store->n_events; id++)
          trc_store_read_event (store, id, &buffer);
      }
}

static void
test_missing_brackets_and_quotes_cost_only_their_event (void **state)
{
  static const char *const broken[] = {
    "{'ph':'i','name':'m','ts':5",
    "'ph':'i','name':'m','ts':5}",
    "{'ph':'i','name':'m','ts':5,'args':{'l':[1,2",
    "{'ph':'i','name':'m','ts':}",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (broken); i++)
    check_between (broken[i], BOTH, "was skipped (at byte 53;");
}

static void
test_stray_commas_and_empty_events_cost_nothing (void **state)
{
  trc_json_trace_check ("[," FIRST ",,\n" LAST ",]", BOTH,
                        "nothing was lost (3 times; first at byte 1)");
  trc_json_trace_check ("[" FIRST LAST "]", BOTH, "nothing was lost (at byte 37)");
  trc_json_trace_check ("[{'ph':'X',,'name':'a' 'ts':1,'dur':1,}," LAST ",", BOTH, "");
  check_between ("{}", BOTH, "An event is empty (at byte 53)");
  check_between ("null,7,'text'", BOTH, "not an event (3 times; first at byte 53;");
}

static void
test_every_spelling_of_a_time_is_exact (void **state)
{
  static const struct
  {
    const char *text;
    gint64 time_ns;
  } times[] = {
    { "1712195496004644.183", 1712195496004644183 },
    { "1.712195496004644183E+15", 1712195496004644183 },
    { "286843.54000000004", 286843540 },
    { "0.0005", 1 },
    { "-0.0005", -1 },
    { "0.00049999", 0 },
    { "15e-4", 2 },
    { "1e-999999999999", 0 },
    { "0e999999999999", 0 },
    { "-0", 0 },
    { "' 12.5 '", 12500 },
    { "'1e3'", 1000000 },
    { "+7", 7000 },
    { ".5", 500 },
    { "5.", 5000 },
    { "0000000000000000000000003", 3000 },
    { "-4000000000000000", -4000000000000000000 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    {
      g_autofree char *text = g_strdup_printf ("[{'ph':'i','name':'a','ts':%s}]", times[i].text);
      g_autofree char *marks = g_strdup_printf ("a %" G_GINT64_FORMAT "+0 @0", times[i].time_ns);

      trc_json_trace_check (text, marks, "");
    }

  trc_json_trace_check ("[{'ph':'X','name':'a','ts':1,5,'dur':0,25}]", "a 1500+250 @0",
                        "read as a decimal point");
}

static void
test_a_time_that_cannot_be_read_costs_only_its_mark (void **state)
{
  static const char *const times[] = { "nan",
                                       "-Infinity",
                                       "1e300",
                                       "99999999999999999999",
                                       "4700000000000000",
                                       "'1,5'",
                                       "'soon'",
                                       "''",
                                       "true",
                                       "[1]",
                                       "{}" };

  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    {
      g_autofree char *start = g_strdup_printf ("{'ph':'X','name':'m','ts':%s,'dur':1}", times[i]);
      g_autofree char *length = g_strdup_printf ("{'ph':'X','name':'m','ts':5,'dur':%s}", times[i]);

      check_between (start, BOTH, "its event is only listed (at byte 53)");
      check_between (length, "a 1000+1000 @0; m 5000+open @0; z 9000+1000 @1",
                     "shown as unfinished (at byte 53)");
    }

  check_between ("{'ph':'X','name':'m','dur':1}", BOTH, "has no time");
}

static void
test_ids_may_be_zero_wide_or_text (void **state)
{
  static const char *const pairs[][2] = {
    { "0", "'zero'" },
    { "1", "4294967297" },
    { "18446744073709551615", "18446744073709551614" },
    { "'left'", "'right'" },
    { "-1", "''" },
    { "-9223372036854775808", "1.5" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    for (int is_async = 0; is_async < 2; is_async++)
      {
        g_autoptr (GString) text = g_string_new (
            "[{'ph':'B','name':'a','tid':ONE,'ts':1},{'ph':'B','name':'b','tid':TWO,'ts':2},"
            "{'ph':'E','tid':ONE,'ts':3},{'ph':'E','tid':TWO,'ts':7}]");

        g_string_replace (text, "ONE", pairs[i][0], 0);
        g_string_replace (text, "TWO", pairs[i][1], 0);
        g_string_replace (text, "'B'", is_async ? "'b'" : "'B'", 0);
        g_string_replace (text, "'E'", is_async ? "'e'" : "'E'", 0);
        g_string_replace (text, "tid", is_async ? "id" : "tid", 0);
        trc_json_trace_check (text->str, "a 1000+2000 @0; b 2000+5000 @0", "");
      }

  trc_json_trace_check (
      "[{'ph':'B','name':'a','pid':'12','tid':3e1,'ts':1},{'ph':'E','pid':12.0,'tid':'30','ts':2}]",
      "a 1000+1000 @0", "");
  check_between ("{'ph':'b','name':'m','ts':5}", BOTH, "has no id");
}

static void
test_any_order_of_events_gives_the_same_marks (void **state)
{
  const char *parts[] = {
    "{'ph':'B','name':'a','ts':1}",         "{'ph':'E','ts':9}",
    "{'ph':'X','name':'b','ts':1,'dur':5}", "{'ph':'X','name':'c','ts':1,'dur':2}",
    "{'ph':'X','name':'d','ts':4,'dur':4}", NULL
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < 40; round++)
    {
      int other = g_rand_int_range (random, 0, 5);
      const char *moved = parts[other];
      g_autofree char *list = NULL;
      g_autofree char *text = NULL;

      parts[other] = parts[round % 5];
      parts[round % 5] = moved;
      list = g_strjoinv (",", (char **) parts);
      text = g_strconcat ("[", list, "]", NULL);
      trc_json_trace_check (text, "a 1000+8000 @0; b 1000+5000 @1; c 1000+2000 @2; d 4000+4000 @2",
                            "");
    }
}

static void
test_an_end_without_a_begin_is_noted_but_is_no_damage (void **state)
{
  const char *path =
      trc_json_trace_save ("[{'ph':'E','ts':0}," FIRST ",{'ph':'B','name':'b','ts':3}]");
  g_auto (TrcOutcome) outcome =
      trc_test_run ("TRACERY_CLI", "marks", "--strict", "--json", path, NULL);

  assert_int_equal (outcome.status, 0);
  assert_contains (outcome.err, "did not begin in the trace (at byte 1)");
  assert_contains (outcome.out, "\"ts\":3000,\"dur\":null");
}

static void
test_names_may_hold_any_bytes_and_be_of_any_type (void **state)
{
  trc_json_trace_check (
      "[{'ph':'i','ts':1,'name':'a\tb\n\\u0000\\ud800\xff\\q\\ud83c\\udf75'},{'ph':'i','ts':2,'"
      "name':42},"
      "{'ph':'i','ts':3,'name':null,'args':null,'pid':null,'cat':[],'s':4}]",
      "a\tb\n\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\\q🍵 1000+0 @0; 42 2000+0 @0;  3000+0 @0", "");
  check_between ("{'ph':7,'name':'m','ts':5}", BOTH, "no phase letter");
  check_between ("{'ph':'x','name':'m','ts':5}", BOTH, "unknown phase");
  check_between ("{'ph':'C','name':'m','ts':5,'args':{'v':nan}}", BOTH, "value is no number");
  check_between ("{'ph':'C','name':'m','ts':5}", BOTH, "value is no number");
}

static void
test_endless_nesting_costs_its_event (void **state)
{
  g_autoptr (GString) text = g_string_new ("{'ph':'i','ts':5,'args':");

  for (int i = 0; i < 200000; i++)
    g_string_append (text, "{'a':[");

  check_between (text->str, BOTH, "deeper than the limit of 1000, and was skipped (at byte 53;");
}

static void
test_other_json_is_refused_as_such (void **state)
{
  static const char *const texts[] = {
    "{'name':'package','version':1}",         "[1,2,3]",           "[{'id':1}]", "{}",
    "{'log':{'events':[{'ph':'i','ts':1}]}}", "{'water':{'ph':7}}"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    assert_refused (texts[i], "JSON, but not a trace");

  trc_json_trace_check ("[]", "", "");
  trc_json_trace_check ("{'traceEvents':[]}", "", "");
  trc_json_trace_check ("{'traceEvents':{'a':1}}", "", "is not an array");
}

static void
test_a_faulty_member_costs_only_itself (void **state)
{
  static const char *const cases[][2] = {
    { "'name':'f('a', 'b'): <x>'", "f(\"a\", \"b\"): <x>" },
    { "'name':'C:\\dir\\'", "C:\\dir\\" },
    { "'name':'n", "n" },
    { "'name':two words", "two words" },
    { "'name':'n','args':{'a': ,'b':['c'd'],'e':}", "n" },
    { "'cat':,'name':'n','args':", "n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strdup_printf (
          "{'traceEvents':[{'ph':'X',%s,'ts':1,'dur':2},{'ph':'X','ts':4,'dur':1,%s}]}",
          cases[i][0], cases[i][0]);
      g_autofree char *marks =
          g_strdup_printf ("%s 1000+2000 @0; %s 4000+1000 @0", cases[i][1], cases[i][1]);
      g_autoptr (TrcDocument) document = trc_json_trace_load (text);

      assert_int_equal (trc_problems_get_length (trc_document_get_problems (document)), 1);
      trc_json_trace_check (text, marks, "was taken as text (2 times");
    }
}

static void
test_the_other_members_of_a_mended_event_are_its_fields (void **state)
{
  g_auto (TrcOutcome) outcome =
      trc_test_run ("TRACERY_CLI", "events", "--json",
                    trc_json_trace_save (
                        "{'traceEvents':[{'ph':'i','ts':1,'args':{'a':,'b':'say 'hi'','c':3}}]}"),
                    NULL);

  assert_contains (outcome.out, "{\"a\":null,\"b\":\"say \\\"hi\\\"\",\"c\":3}");
}

static void
test_an_event_with_a_faulty_time_or_id_is_not_mended (void **state)
{
  check_between ("{'ph':'X','name':'n','ts':1 2,'dur':2}", BOTH, "was skipped");
  check_between ("{'ph':'X','name':'n','ts':1,'dur':}", BOTH, "was skipped");
  check_between ("{'ph':'i','name':'n' tid':5,'ts':1}", BOTH, "was skipped");
}

static void
test_json_before_the_trace_is_skipped (void **state)
{
  static const char *const traces[] = { "{'traceEvents':[%s]}", "[%s]", "%s" };

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autoptr (GString) text = g_string_new ("{'level':'info'}\n{'name':'app','ts':3}\n");

      g_string_replace (g_string_append (text, traces[i]), "%s", "{'ph':'i','name':'n','ts':1}", 1);
      trc_json_trace_check (text->str, "n 1000+0 @0", "before the trace was skipped");
    }
}

static void
test_a_start_serves_each_of_its_receivers (void **state)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (
      "[{'ph':'s','id':9,'ts':1},{'ph':'f','id':9,'ts':2},{'ph':'f','id':9,'ts':3},"
      "{'ph':'t','id':9,'ts':4},{'ph':'f','id':9,'ts':5}]");

  assert_int_equal (trc_document_get_model (document)->flows->len, 3);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_cut_anywhere_keeps_each_whole_event_and_is_reported),
    cmocka_unit_test (test_a_file_that_lost_its_beginning_keeps_the_rest),
    cmocka_unit_test (test_any_changed_byte_costs_at_most_its_own_event),
    cmocka_unit_test (test_missing_brackets_and_quotes_cost_only_their_event),
    cmocka_unit_test (test_stray_commas_and_empty_events_cost_nothing),
    cmocka_unit_test (test_every_spelling_of_a_time_is_exact),
    cmocka_unit_test (test_a_time_that_cannot_be_read_costs_only_its_mark),
    cmocka_unit_test (test_ids_may_be_zero_wide_or_text),
    cmocka_unit_test (test_any_order_of_events_gives_the_same_marks),
    cmocka_unit_test (test_an_end_without_a_begin_is_noted_but_is_no_damage),
    cmocka_unit_test (test_names_may_hold_any_bytes_and_be_of_any_type),
    cmocka_unit_test (test_endless_nesting_costs_its_event),
    cmocka_unit_test (test_other_json_is_refused_as_such),
    cmocka_unit_test (test_a_faulty_member_costs_only_itself),
    cmocka_unit_test (test_the_other_members_of_a_mended_event_are_its_fields),
    cmocka_unit_test (test_an_event_with_a_faulty_time_or_id_is_not_mended),
    cmocka_unit_test (test_json_before_the_trace_is_skipped),
    cmocka_unit_test (test_a_start_serves_each_of_its_receivers),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
