#include "formats/chrome-json/trc-chrome-limits.h"
#include "support/trc-json-trace.h"

#define LAST "{'ph':'X','name':'z','ts':9,'dur':1}"

static void
repeat (GString *text, const char *part, gsize n_times)
{
  for (gsize i = 0; i < n_times; i++)
    g_string_append (text, part);
}

/* Loads a span with @args, and reads its member "v". The field lasts as long as @event. */
static const TrcField *
read_argument (GString *args, TrcEvent *event, const char *problem, TrcDocument **document)
{
  g_autofree char *problems = NULL;
  const TrcModel *model;

  g_string_prepend (args, "[{'ph':'X','name':'a','args':");
  *document = trc_json_trace_load (g_string_append (args, ",'ts':1,'dur':1}," LAST "]")->str);
  model = trc_document_get_model (*document);
  problems = trc_test_describe_problems (*document);

  assert_contains (problems, problem);
  assert_made_string (trc_test_describe_marks (model), "a 1000+1000 @0; z 9000+1000 @0");
  trc_store_read_event (model->marks.store, 0, event);
  return trc_event_find_field (event, "v");
}

static void
test_nesting_past_the_limit_costs_its_event (void **state)
{
  for (gsize depth = TRC_JSON_MAX_DEPTH; depth <= TRC_JSON_MAX_DEPTH + 1; depth++)
    {
      g_autoptr (GString) text = g_string_new ("[{'ph':'i','name':'a','ts':1,'args':");
      gboolean fits = depth == TRC_JSON_MAX_DEPTH;

      repeat (text, "[", depth);
      repeat (text, "]", depth);
      trc_json_trace_check (
          g_string_append (text, "}]")->str, fits ? "a 1000+0 @0" : "",
          fits ? "" : "nests deeper than the limit of 1000, and was skipped (at byte 1;");
    }
}

static void
test_a_string_past_the_limit_is_shortened (void **state)
{
  g_autofree char *string = g_strnfill (TRC_CHROME_MAX_STRING + 3, 'x');
  g_autoptr (GString) args = g_string_new ("{'v':'");
  g_autoptr (TrcDocument) document = NULL;
  g_auto (TrcEvent) event = { 0 };
  const TrcField *value;

  g_string_append (g_string_append (args, string), "'}");
  value = read_argument (args, &event,
                         "longer than the limit of 64 MiB, and was shortened (at byte 1; 3 bytes",
                         &document);
  assert_int_equal (value->length, TRC_CHROME_MAX_STRING);
}

static void
test_values_past_the_limit_are_left_out (void **state)
{
  const guint n_outside = 6; /* The members of the event, and "v". */
  g_autoptr (GString) args = g_string_new ("{'v':[");
  g_autoptr (TrcDocument) document = NULL;
  g_auto (TrcEvent) event = { 0 };
  const TrcField *value;

  repeat (args, "1,", TRC_CHROME_MAX_VALUES - n_outside);
  value = read_argument (g_string_append (args, "1]}"), &event,
                         "more values than the limit of 4000000", &document);
  assert_int_equal (value->length, TRC_CHROME_MAX_VALUES - n_outside);
}

static void
check_counter (gsize name_length, gsize n_values, const char *problem)
{
  g_autoptr (GString) text = g_string_new ("[{'ph':'C','ts':1,'name':'");
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *problems = NULL;

  repeat (text, "n", name_length);
  g_string_append (text, "','args':{");
  repeat (text, "'v':1,", n_values);
  document = trc_json_trace_load (g_string_append (text, "}}]")->str);
  problems = trc_test_describe_problems (document);

  assert_int_equal (trc_document_get_model (document)->marks.store->n_events, 1);
  assert_int_equal (trc_document_get_model (document)->n_samples, problem == NULL ? n_values : 0);
  if (problem == NULL)
    assert_string_equal (problems, "");
  else
    assert_contains (problems, problem);
}

static void
test_a_counter_past_a_limit_is_only_listed (void **state)
{
  check_counter (TRC_CHROME_MAX_COUNTER_NAME, 1, NULL);
  check_counter (TRC_CHROME_MAX_COUNTER_NAME + 1, 1, "name is longer than the limit of 1024 bytes");
  check_counter (1, TRC_CHROME_MAX_COUNTER_VALUES, NULL);
  check_counter (1, TRC_CHROME_MAX_COUNTER_VALUES + 1, "more values than the limit of 100000");
}

static void
test_a_file_cannot_add_classes (void **state)
{
  g_autoptr (GHashTable) classes = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (TrcDocument) document = NULL;
  g_auto (TrcEvent) event = { 0 };
  const TrcStore *store;

  for (int letter = 'A'; letter <= 'z'; letter++)
    g_string_append_printf (text, "{'ph':'\\u%04x','name':'n%d','ts':1,'id':1,'args':{'k%d':1}},",
                            letter, letter, letter);

  g_string_append (text, "{'ph':'i','cat':'tracery.event','ts':1,'args':{'functions':[]}},");
  document = trc_json_trace_load (g_string_append (text, LAST "]")->str);
  store = trc_document_get_model (document)->marks.store;
  for (TrcEventId id = 0; id < store->n_events; id++)
    {
      trc_store_read_event (store, id, &event);
      g_hash_table_add (classes, (gpointer) event.signature->event_class);
    }

  assert_int_equal (g_hash_table_size (classes), TRC_CHROME_N_CLASSES);
}

static void
test_times_at_the_limit_do_not_overflow (void **state)
{
  trc_json_trace_check (
      "[{'ph':'X','name':'a','ts':-4611686018427387.903,'dur':9223372036854775.806}]",
      "a -4611686018427387903+9223372036854775806 @0", "");
  trc_json_trace_check (
      "[{'ph':'X','name':'a','ts':-4611686018427387.903,'dur':9223372036854775.807}]",
      "a -4611686018427387903+open @0", "out of range");
  trc_json_trace_check ("[{'ph':'X','name':'a','ts':1,'dur':9999999999999999.9999}]",
                        "a 1000+open @0", "out of range");
  trc_json_trace_check ("[{'ph':'i','name':'a','ts':4611686018427387.9035}]", "", "out of range");
}

/* Each fault swallows the rest of the file, which has four pieces. */
static void
test_many_open_brackets_cost_only_their_events (void **state)
{
  g_autofree char *filling = g_strnfill (1000, 'x');
  g_autofree char *sound =
      g_strdup_printf ("{'ph':'i','name':'a','ts':1,'args':{'v':'%s'}},", filling);
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (TrcDocument) document = NULL;

  for (int i = 0; i < 130; i++)
    {
      g_string_append (text, "{'ph':'i','name':'b','ts':1,'args':{'v':[1,");
      repeat (text, sound, 100);
    }

  document = trc_json_trace_load (g_string_append (text, LAST "]")->str);
  assert_int_equal (trc_document_get_model (document)->n_marks, 130 * 100 + 1);
  assert_true (trc_problems_has_damage (trc_document_get_problems (document)));
}

static void
check_capped (const char *head,
              const char *part,
              gsize n_times,
              const char *tail,
              const char *problem)
{
  g_autoptr (GString) text = g_string_new (head);
  g_auto (TrcOutcome) outcome = { 0 };

  repeat (text, part, n_times);
  outcome =
      trc_test_run_capped ("info", trc_json_trace_save (g_string_append (text, tail)->str), NULL);
  assert_int_equal (outcome.status, 0);
  assert_contains (outcome.err, problem);
}

static void
test_far_past_a_limit_little_time_and_memory_are_needed (void **state)
{
  g_autofree char *name = g_strnfill (100000, 'n');
  g_autoptr (GString) counter = g_string_new (NULL);

  check_capped ("[" LAST ",", "{'a':[", 500000, "", "nests deeper than the limit");

  /* Its counters' names would take five gigabytes. */
  g_string_printf (counter, "[{'ph':'C','ts':1,'name':'%s','args':{", name);
  for (int i = 0; i < 50000; i++)
    g_string_append_printf (counter, "'%d':1,", i);
  check_capped (counter->str, "", 0, "}}]", "name is longer than the limit");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_nesting_past_the_limit_costs_its_event),
    cmocka_unit_test (test_a_string_past_the_limit_is_shortened),
    cmocka_unit_test (test_values_past_the_limit_are_left_out),
    cmocka_unit_test (test_a_counter_past_a_limit_is_only_listed),
    cmocka_unit_test (test_a_file_cannot_add_classes),
    cmocka_unit_test (test_times_at_the_limit_do_not_overflow),
    cmocka_unit_test (test_many_open_brackets_cost_only_their_events),
    cmocka_unit_test (test_far_past_a_limit_little_time_and_memory_are_needed),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
