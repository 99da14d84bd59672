#include "support/trc-json-trace.h"

static void
assert_rows (const char *text, const char *expected)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (text);
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (GString) rows = g_string_new (NULL);

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];
      g_autofree char *process = trc_process_dup_name (row->process);

      g_string_append_printf (rows, "%s%s/%s", i > 0 ? "; " : "", process, trc_row_get_name (row));
    }

  assert_string_equal (rows->str, expected);
}

static const char *
name_end (const TrcModel *model, const TrcFlowEnd *end)
{
  return end->mark != TRC_MARK_NONE ? trc_marks_get_signature (&model->marks, end->mark)->name->text
                                    : "-";
}

static void
assert_flows (const char *text, const char *expected)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (text);
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (GString) flows = g_string_new (NULL);

  for (guint i = 0; i < model->flows->len; i++)
    {
      const TrcFlow *flow = &g_array_index (model->flows, TrcFlow, i);

      g_string_append_printf (flows, "%s%s>%s", i > 0 ? " " : "",
                              name_end (model, &flow->ends[TRC_FLOW_FROM]),
                              name_end (model, &flow->ends[TRC_FLOW_TO]));
    }

  assert_string_equal (flows->str, expected);
}

static void
test_an_end_closes_the_innermost_of_its_name_and_never_a_complete_span (void **state)
{
  trc_json_trace_check (
      "[{'ph':'B','name':'outer','ts':1},{'ph':'B','name':'inner','ts':2},"
      "{'ph':'X','name':'endless','ts':3},{'ph':'E','name':'outer','ts':4},"
      "{'ph':'E','ts':5},{'ph':'X','name':'cut','ts':6,'dur':-1}]",
      "outer 1000+3000 @0; inner 2000+3000 @1; endless 3000+open @2; cut 6000+open @0", "");
}

static void
test_threads_with_one_id_in_two_processes_are_two (void **state)
{
  trc_json_trace_check (
      "[{'ph':'B','name':'a','pid':1,'tid':0,'ts':1},{'ph':'B','name':'b','pid':2,'tid':0,'ts':2},"
      "{'ph':'E','pid':1,'tid':0,'ts':3},{'ph':'E','pid':2,'tid':0,'ts':7}]",
      "a 1000+2000 @0; b 2000+5000 @0", "");
}

static void
test_tasks_are_named_and_ordered_wherever_the_file_says_so (void **state)
{
  assert_rows (
      "[{'ph':'i','name':'a','pid':1,'tid':1,'ts':1},{'ph':'i','name':'a','pid':1,'tid':2,'ts':1},"
      "{'ph':'i','name':'a','pid':2,'tid':7,'ts':1},{'ph':'i','name':'a','pid':1,'ts':1,'s':'p'},"
      "{'ph':'i','name':'a','pid':1,'ts':1,'s':'g'},"
      "{'ph':'M','name':'process_labels','pid':2,'args':{'labels':'GPU 0'}},"
      "{'ph':'M','name':'process_name','pid':2,'ts':0,'args':{'name':'python'}},"
      "{'ph':'M','name':'process_sort_index','pid':1,'args':{'sort_index':5}},"
      "{'ph':'M','name':'thread_name','pid':2,'tid':7,'args':{'name':'stream 7'}},"
      "{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'I\\u002fO'}},"
      "{'ph':'M','name':'thread_sort_index','pid':1,'tid':2,'args':{'sort_index':'-1'}}]",
      "python (GPU 0)/stream 7; Process 1/Instants; Process 1/I/O 2; Process 1/Thread 1; "
      "System/Instants");
}

static void
test_async_spans_pair_by_id_and_keep_their_children (void **state)
{
  static const char text[] = "[{'ph':'b','cat':'c','name':'load','id':1,'pid':1,'ts':1},{'ph':'b','"
                             "cat':'c','name':'load','id':2,'pid':1,'ts':2},"
                             "{'ph':'b','cat':'c','name':'parse','id':'2','pid':9,'ts':3},{'ph':'n'"
                             ",'cat':'c','name':'tick','id':1.0,'pid':1,'ts':4},"
                             "{'ph':'e','cat':'c','id':2,'pid':1,'ts':5},{'ph':'e','cat':'c','name'"
                             ":'load','id':2,'pid':1,'ts':6},"
                             "{'ph':'e','cat':'c','name':'load','id':1,'pid':1,'ts':9},"
                             "{'ph':'S','cat':'c','name':'load','id':2,'pid':1,'ts':10},{'ph':'T','"
                             "cat':'c','name':'load','id':2,'pid':1,'ts':11},"
                             "{'ph':'F','cat':'c','name':'load','id':2,'pid':1,'ts':12}]";
  g_autoptr (TrcDocument) document = trc_json_trace_load (text);
  const TrcRow *row = trc_document_get_model (document)->rows->pdata[0];

  trc_json_trace_check (text,
                        "load 1000+8000 @0; load 2000+4000 @2; parse 3000+2000 @3; tick 4000+0 @1; "
                        "load 10000+2000 @0",
                        "steps of async spans are only listed");
  assert_rows (text, "Process 1/load");
  assert_int_equal (row->lanes[1].top, 0);
  assert_int_equal (row->lanes[3].top, 2);
}

static void
test_category_scope_and_a_local_id_keep_async_tracks_apart (void **state)
{
  static const char *const others[] = { "'cat':'d','id':1", "'cat':'c','scope':'s','id':1",
                                        "'cat':'c','id2':{'local':1}" };

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    {
      g_autofree char *text = g_strdup_printf (
          "[{'ph':'b','name':'a','cat':'c','id':1,'ts':1},{'ph':'e','name':'a',%s,'ts':2},"
          "{'ph':'e','name':'a','cat':'c','id2':{'global':1},'ts':3}]",
          others[i]);

      trc_json_trace_check (text, "a 1000+2000 @0", "did not begin in the trace (at byte 47)");
    }
}

static void
test_each_member_of_a_counter_is_a_series (void **state)
{
  static const char text[] =
      "[{'ph':'C','name':'heap','pid':1,'ts':2,'args':{'used':'7.5','free':9007199254740993}},"
      "{'ph':'C','name':'heap','pid':1,'id':'b','ts':1,'args':{'value':1e2}}]";
  g_autoptr (TrcDocument) document = trc_json_trace_load (text);
  TrcRow **rows = (TrcRow **) trc_document_get_model (document)->rows->pdata;

  assert_rows (text, "Process 1/heap b; Process 1/heap free; Process 1/heap used");
  assert_int_equal (trc_counter_get_sample (rows[0]->counter, 0)->integer, 100);
  assert_int_equal (trc_counter_get_sample (rows[1]->counter, 0)->integer, 9007199254740993);
  assert_true (trc_counter_get_sample (rows[2]->counter, 0)->real == 7.5);
}

#define SPANS                                                                                      \
  "[{'ph':'X','name':'outer','tid':1,'ts':0,'dur':10},{'ph':'X','name':'post','tid':1,'ts':2,'"    \
  "dur':2},"                                                                                       \
  "{'ph':'X','name':'idle','tid':2,'ts':4,'dur':3},{'ph':'X','name':'run','tid':2,'ts':8,'dur':5}" \
  ","                                                                                              \
  "{'ph':'X','name':'part','tid':2,'ts':8,'dur':1},"

static void
test_flows_attach_to_the_span_around_them_or_the_next (void **state)
{
  assert_flows (SPANS "{'ph':'f','id':1,'tid':2,'ts':5},{'ph':'s','id':1,'tid':1,'ts':3}]",
                "post>run");
  assert_flows (SPANS "{'ph':'s','id':1,'tid':1,'ts':4},{'ph':'f','bp':'e','id':1,'tid':2,'ts':5}]",
                "outer>idle");
  assert_flows (SPANS "{'ph':'s','id':1,'tid':1,'ts':2},{'ph':'t','id':1,'tid':2,'ts':8},{'ph':'f',"
                      "'id':1,'tid':3,'ts':9},"
                      "{'ph':'f','id':1,'tid':2,'ts':9},{'ph':'f','id':2,'tid':2,'ts':9}]",
                "post>part part>- part>-");
  assert_flows ("[{'ph':'X','name':'a','ts':1,'dur':1,'bind_id':'0x1','flow_out':true},"
                "{'ph':'B','name':'b','ts':3,'bind_id':'0x1','flow_in':true,'flow_out':true},"
                "{'ph':'i','name':'c','ts':4,'bind_id':'0x1','flow_in':true,'flow_out':false},"
                "{'ph':'i','name':'d','ts':5,'bind_id':'0x1','flow_in':true}]",
                "a>b b>c b>d");
}

static void
test_args_are_the_payload_and_a_detail_is_the_message (void **state)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (
      "[{'args':{'detail':'a\\\\b.h','deep':{'list':[1,-2.5,true,null,18446744073709551615]}},'cat'"
      ":'c','ph':'B','name':'Source','ts':1},"
      "{'ph':'E','ts':2,'args':{'result':4}},{'ph':'i','name':'odd','ts':3,'args':[7]}]");
  const TrcModel *model = trc_document_get_model (document);
  TrcMarkId source = trc_model_get_mark (model, 0).id;
  g_auto (TrcEvent) buffer = { 0 };

  assert_string_equal (trc_model_read_mark_message (model, source, &buffer), "a\\b.h");
  assert_string_equal (
      trc_field_get_string (trc_model_read_mark_field (model, source, "cat", &buffer), ""), "c");
  assert_true (trc_model_read_mark_field (model, source, "args.deep.list.1", &buffer)->real ==
               -2.5);
  assert_true (trc_model_read_mark_field (model, source, "deep.list.4", &buffer)->unsigned_value ==
               G_MAXUINT64);
  assert_int_equal (
      trc_field_get_integer (trc_model_read_mark_field (model, source, "result", &buffer), 0), 4);
  assert_int_equal (
      trc_field_get_integer (
          trc_model_read_mark_field (model, trc_model_get_mark (model, 1).id, "args.0", &buffer),
          0),
      7);
}

static void
test_members_around_the_events_are_the_environment_and_ftrace_is_read (void **state)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (
      "{'samples':[{'ph':'X','name':'no event','ts':1}],'metadata':{'cpu':'fast'},'traceEvents':["
      "{'ph':'X','name':'json','pid':5,'tid':5,'ts':1000000,'dur':900}],'displayTimeUnit':'ns',"
      "'systemTraceEvents':'# tracer: nop\\n app-5 [000] ...1 1.000100: tracing_mark_write: "
      "B|5|marker\\n"
      " app-5 [000] ...1 1.000200: tracing_mark_write: E\\n'}");
  const TrcModel *model = trc_document_get_model (document);
  const TrcTrace *trace = trc_model_get_mark (model, 0).signature->stream->trace;

  assert_made_string (trc_test_describe_marks (model),
                      "json 1000000000+900000 @0; marker 1000100000+100000 @1");
  assert_made_string (trc_document_dup_format (document), "chrome-json+ftrace");
  assert_string_equal (
      g_variant_get_string (trc_attributes_lookup (&trace->environment, "cpu"), NULL), "fast");
}

static void
test_events_may_stand_without_a_list_or_in_several (void **state)
{
  static const char *const forms[] = { "%s\n%s\n",
                                       "%s,%s]",
                                       "[%s][%s]",
                                       "[[%s],[%s]]",
                                       "\xef\xbb\xbf\r\n[\r\n%s,\r\n%s,\r\n",
                                       "{'traceEvents':[%s]}\n{'traceEvents':[%s]}",
                                       "[{'traceEvents':[%s]},{'traceEvents':[%s]}]" };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autoptr (GString) text = g_string_new (forms[i]);

      g_string_replace (text, "%s", "{'ph':'i','name':'a','ts':1}", 1);
      g_string_replace (text, "%s", "{'ph':'i','name':'b','ts':2}", 1);
      trc_json_trace_check (text->str, "a 1000+0 @0; b 2000+0 @0", "");
    }
}

/* Each event holds others, in a string and in its args, so that every piece starts on a wrong guess
 * or lies wholly inside one event. */
static void
test_a_file_of_many_pieces_has_each_event_once (void **state)
{
  g_autoptr (GString) text = g_string_new ("{'traceEvents':[");
  g_autoptr (TrcDocument) document = NULL;
  const TrcModel *model;

  for (int i = 0; i < 600; i++)
    {
      g_string_append_printf (text, "%s{'ph':'X','name':'real','ts':%d,'dur':1,'args':{'list':[",
                              i > 0 ? ",\n" : "", i);
      for (int k = 0; k < (i == 300 ? 300000 : 300); k++)
        g_string_append (text, "{'ph':'X','name':'fake','ts':1},");
      g_string_append (text, "0]}}");
    }

  document = trc_json_trace_load (g_string_append (text, "]}")->str);
  model = trc_document_get_model (document);
  assert_int_equal (model->marks.store->n_events, 600);
  assert_int_equal (model->n_marks, 600);
  assert_made_string (trc_test_describe_problems (document), "");
}

static void
test_what_clang_has_just_written_opens_with_its_totals_apart (void **state)
{
  const char *header = trc_test_save ("costly.h", "int twice (int x) { return 2 * x; }\n", 36);
  const char *source = trc_test_save ("main.c", "#include \"costly.h\"\n", 20);
  const char *object = trc_test_save ("main.o", "", 0), *trace = trc_test_save ("main.json", "", 0);
  g_auto (TrcOutcome) outcome = trc_test_run (
      "CLANG", "-c", "-ftime-trace", "-ftime-trace-granularity=0", source, "-o", object, NULL);
  g_autoptr (TrcDocument) document = trc_test_load (trace, NULL);
  const TrcModel *model = trc_document_get_model (document);
  g_auto (TrcEvent) buffer = { 0 };
  guint n_includes = 0, n_totals = 0;

  assert_int_equal (outcome.status, 0);
  assert_made_string (trc_test_describe_problems (document), "");

  for (guint i = 0; i < model->n_marks; i++)
    {
      TrcMark mark = trc_model_get_mark (model, i);

      assert_int_equal (mark.row->kind == TRC_ROW_KIND_SUMMARY,
                        g_str_has_prefix (mark.signature->name->text, "Total "));
      n_totals += mark.row->kind == TRC_ROW_KIND_SUMMARY;
      n_includes += g_str_equal (mark.signature->name->text, "Source") &&
                    g_str_equal (trc_model_read_mark_message (model, mark.id, &buffer), header);
    }

  assert_int_equal (n_includes, 1);
  assert_true (n_totals > 3);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_an_end_closes_the_innermost_of_its_name_and_never_a_complete_span),
    cmocka_unit_test (test_threads_with_one_id_in_two_processes_are_two),
    cmocka_unit_test (test_tasks_are_named_and_ordered_wherever_the_file_says_so),
    cmocka_unit_test (test_async_spans_pair_by_id_and_keep_their_children),
    cmocka_unit_test (test_category_scope_and_a_local_id_keep_async_tracks_apart),
    cmocka_unit_test (test_each_member_of_a_counter_is_a_series),
    cmocka_unit_test (test_flows_attach_to_the_span_around_them_or_the_next),
    cmocka_unit_test (test_args_are_the_payload_and_a_detail_is_the_message),
    cmocka_unit_test (test_members_around_the_events_are_the_environment_and_ftrace_is_read),
    cmocka_unit_test (test_events_may_stand_without_a_list_or_in_several),
    cmocka_unit_test (test_a_file_of_many_pieces_has_each_event_once),
    cmocka_unit_test (test_what_clang_has_just_written_opens_with_its_totals_apart),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
