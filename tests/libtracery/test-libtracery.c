#include <dlfcn.h>

#include "libtracery/tracery.h"
#include "support/trc-json-trace.h"

/* The test has its own copy of the loader's types, so it must not load a trace itself. */

static const char *
save_trace (void)
{
  g_autoptr (GString) text =
      g_string_new ("[{'ph':'i','name':'start','pid':4,'tid':5,'ts':1,'cat':'app','args':{'detail':"
                    "'a\\nb','list':[-2,1.5,true,null]}},"
                    "{'ph':'C','name':'heap','pid':4,'ts':2,'args':{'value':3}},{'ph':'C','name':'"
                    "heap','pid':4,'ts':3,'args':{'value':7}},"
                    "{'ph':'B','name':'endless','pid':'text','ts':4},{'ph':'X','name':'lost'}");

  for (int i = 0; i < 40; i++)
    g_string_append_printf (text, ",{'ph':'X','name':'frame','pid':4,'tid':5,'ts':%d,'dur':%d}",
                            1000 + 16000 * i + (i > 30 ? 16000 : 0), i == 30 ? 30000 : 2000);

  return trc_json_trace_save (
      g_string_append (text, ",{'ph':'X','name':'layout','pid':4,'tid':5,'ts':481000,'dur':28000}]")
          ->str);
}

static TraceryDocument *
open_document (void)
{
  TraceryDocument *document =
      tracery_document_open ((const char *[]){ save_trace (), NULL }, NULL, NULL);

  assert_non_null (document);
  return document;
}

/* Frees @list. */
static gpointer
take_item (TraceryList *list, guint index)
{
  GObject *item = tracery_list_dup_item (list, index);

  g_object_unref (list);
  return item;
}

static void
test_a_sample_outlasts_its_list_and_document (void **state)
{
  const char *path = trc_json_trace_save (
      "{'traceEvents':[],'samples':[{'ts':2,'pid':4,'tid':5,'sf':2,'weight':3},{'ts':1,'pid':6}],"
      "'stackFrames':{'1':{'name':'main'},'2':{'name':'draw','parent':1}}}");
  TraceryDocument *document = tracery_document_open ((const char *[]){ path, NULL }, NULL, NULL);
  g_autoptr (TracerySample) sample =
      take_item (tracery_document_list_samples (document, "pid=4", NULL, NULL), 0);
  g_autoptr (TraceryEvent) event = NULL;
  g_auto (GStrv) stack = NULL;

  g_object_unref (document);
  event = tracery_sample_dup_event (sample);
  stack = tracery_sample_dup_stack (sample);

  assert_made_string (g_strjoinv ("/", stack), "main/draw");
  assert_int_equal (tracery_event_get_time (event), 2 * US);
  assert_int_equal (tracery_sample_get_pid (sample), 4);
  assert_int_equal (tracery_sample_get_tid (sample), 5);
  assert_int_equal (tracery_sample_get_weight (sample), 3);
  assert_string_equal (tracery_sample_get_unit (sample), "samples");
}

static void
test_a_mark_outlasts_its_list_and_document (void **state)
{
  TraceryDocument *document = open_document ();
  g_autoptr (TraceryMark) start =
      take_item (tracery_document_list_marks (document, NULL, NULL, NULL), 0);
  g_autoptr (TraceryMark) endless =
      take_item (tracery_document_list_marks (document, NULL, NULL, NULL), 1);
  g_autoptr (TraceryMark) layout =
      take_item (tracery_document_list_marks (document, "name=layout", NULL, NULL), 0);

  assert_int_equal (tracery_document_get_begin (document), 1 * US);
  assert_int_equal (tracery_document_get_end (document), 643 * MS);
  g_object_unref (document);

  assert_made_string (tracery_mark_dup_message (start), "a\nb");
  assert_int_equal (tracery_mark_get_duration (endless), -1);
  assert_int_equal (tracery_mark_get_pid (endless), -1);
  assert_string_equal (tracery_mark_get_group (layout), "Thread 5");
  assert_int_equal (tracery_mark_get_time (layout), 481 * MS);
  assert_int_equal (tracery_mark_get_depth (layout), 1);
  assert_int_equal (tracery_mark_get_tid (layout), 5);
  assert_int_equal (tracery_mark_get_cpu (layout), -1);
  assert_int_equal (tracery_mark_get_waker (layout), -1);
}

static void
test_a_wait_has_its_cpu_and_waker (void **state)
{
  static const char text[] =
      "# tracer: nop\n"
      " a-7 [002] d..2 1.001: sched_switch: prev_comm=a prev_pid=7 prev_prio=1 prev_state=S ==> "
      "next_comm=b next_pid=8 next_prio=1\n"
      " b-8 [002] d..2 1.002: sched_waking: comm=a pid=7 prio=1 target_cpu=002\n"
      " b-8 [002] d..2 1.003: sched_switch: prev_comm=b prev_pid=8 prev_prio=1 prev_state=S ==> "
      "next_comm=a next_pid=7 next_prio=1\n";
  g_autoptr (TraceryDocument) document = tracery_document_open (
      (const char *[]){ trc_test_save ("wait.txt", text, strlen (text)), NULL }, NULL, NULL);
  g_autoptr (TraceryMark) wait =
      take_item (tracery_document_list_marks (document, "name:Waiting", NULL, NULL), 0);

  assert_int_equal (tracery_mark_get_cpu (wait), 2);
  assert_int_equal (tracery_mark_get_waker (wait), 8);
}

static void
test_fields_are_found_by_scope_name_index_and_path (void **state)
{
  g_autoptr (TraceryDocument) document = open_document ();
  g_autoptr (TraceryMark) mark =
      take_item (tracery_document_list_marks (document, NULL, NULL, NULL), 0);
  g_autoptr (TraceryEvent) event = tracery_mark_dup_event (mark);
  g_autoptr (TraceryField) payload = tracery_event_dup_scope (event, TRACERY_SCOPE_PAYLOAD);
  g_autoptr (TraceryField) list = tracery_field_dup_member (payload, "list");
  g_autoptr (TraceryField) integer = tracery_field_dup_child (list, 0);
  g_autoptr (TraceryField) real = tracery_event_dup_field (event, "list.1");
  g_autoptr (TraceryField) truth = tracery_field_dup_child (list, 2);
  g_autoptr (TraceryField) nothing = tracery_field_dup_child (list, 3);
  g_autoptr (TraceryField) category = tracery_event_dup_field (event, "cat");

  assert_int_equal (tracery_event_get_cycles (event), 1000);
  assert_int_equal (tracery_field_get_kind (list), TRACERY_FIELD_KIND_ARRAY);
  assert_int_equal (tracery_field_get_n_children (list), 4);
  assert_int_equal (tracery_field_get_signed (integer), -2);
  assert_true (tracery_field_get_real (real) == 1.5);
  assert_int_equal (tracery_field_get_unsigned (truth), 1);
  assert_int_equal (tracery_field_get_kind (nothing), TRACERY_FIELD_KIND_NULL);
  assert_made_string (tracery_field_dup_text (category), "app");
  assert_int_equal (tracery_field_get_signed (category), 0);

  assert_null (tracery_field_dup_child (list, 4));
  assert_null (tracery_field_dup_member (payload, "other"));
  assert_null (tracery_event_dup_scope (event, TRACERY_SCOPE_PACKET_HEADER));
}

static void
test_an_event_knows_its_trace_among_several (void **state)
{
  const char *paths[] = { save_trace (), trc_json_trace_save ("[{'ph':'i','name':'early','ts':0}]"),
                          NULL };
  g_autoptr (TraceryDocument) document = tracery_document_open (paths, NULL, NULL);
  g_autoptr (TraceryList) events = tracery_document_list_events (document, NULL, NULL, NULL);
  g_autoptr (TraceryEvent) first = g_list_model_get_item (G_LIST_MODEL (events), 0);
  g_autoptr (TraceryEvent) last =
      g_list_model_get_item (G_LIST_MODEL (events), tracery_list_get_length (events) - 1);
  g_autoptr (TraceryTrace) trace = tracery_event_dup_trace (first);
  g_auto (GStrv) problems = tracery_document_dup_problems (document);

  assert_int_equal (tracery_trace_get_id (trace), 1);
  assert_true (g_str_has_suffix (paths[1], tracery_trace_get_name (trace)));
  assert_string_equal (tracery_trace_get_format (trace), "chrome-json");
  assert_false (tracery_event_has_time (last));
  assert_contains (problems[0], "has no time");
}

static void
test_mistakes_are_errors (void **state)
{
  g_autoptr (TraceryDocument) document = open_document ();
  g_autoptr (GError) missing = NULL;
  g_autoptr (GError) mistake = NULL;

  assert_null (tracery_document_open ((const char *[]){ "/missing.json", NULL }, NULL, &missing));
  assert_true (g_error_matches (missing, G_IO_ERROR, G_IO_ERROR_NOT_FOUND));
  assert_null (tracery_document_list_marks (document, "(dur>", NULL, &mistake));
  assert_non_null (mistake);
}

static void
test_only_the_public_functions_are_exported (void **state)
{
  g_auto (TrcOutcome) outcome = trc_test_run ("NM", "--dynamic", "--defined-only", "--just-symbols",
                                              g_getenv ("LIBTRACERY"), NULL);
  g_auto (GStrv) names = g_strsplit (g_strchomp (outcome.out), "\n", -1);

  assert_true (g_strv_contains ((const char *const *) names, "tracery_document_open"));
  for (char **name = names; *name != NULL; name++)
    if (!g_str_has_prefix (*name, "tracery_") && **name != '_')
      fail_msg ("%s is exported", *name);
}

static void
check_example (const char *interpreter, const char *option, const char *name)
{
  g_autofree char *script = g_build_filename (g_getenv ("EXAMPLES"), name, NULL);
  g_auto (TrcOutcome) outcome = trc_test_run (interpreter, option, script, save_trace (), NULL);

  if (outcome.status != 0)
    fail_msg ("%s", outcome.err);
  assert_string_equal (outcome.out, "mark frame: 30000000 ns\n"
                                    "mark layout: 28000000 ns\n"
                                    "counter heap: up to 7\n"
                                    "slow frame at 481000000 ns: layout\n"
                                    "event start at 1000 ns in trace 0\n"
                                    "  detail = a\nb\n"
                                    "  list = [-2, 1.5, true, null]\n");
}

static void
test_the_examples_agree (void **state)
{

  check_example ("PYTHON", "-B", "summary.py");
  check_example ("RUBY", "-W0", "summary.rb");
  check_example ("GJS", "-m", "summary.js");
}

static void
test_a_script_writes_a_capture_and_reads_it_back (void **state)
{
  static const char script[] =
      "import gi, os, sys\n"
      "gi.require_version('Tracery', '1')\n"
      "from gi.repository import Tracery\n"
      "writer = Tracery.CaptureWriter.new(os.open(sys.argv[1], os.O_WRONLY), 0, None)\n"
      "writer.add_mark(5, -1, 7, 3, 'app', 'load', '')\n"
      "writer.add_sample(6, -1, 7, 7, [writer.add_symbol(7, 'main')[1]])\n"
      "writer.finish(9)\n"
      "reader = Tracery.CaptureReader.new(os.open(sys.argv[1], os.O_RDONLY))\n"
      "print(reader.next(), reader.get_name(), reader.get_duration(), Tracery.capture_begin())\n"
      "print(Tracery.Document.open(sys.argv[1:], None).list_events('name=sample', "
      "None)[0].get_time())\n";
  g_auto (TrcOutcome) outcome =
      trc_test_run ("PYTHON", "-c", script, trc_test_save ("script.syscap", "", 0), NULL);

  if (outcome.status != 0)
    fail_msg ("%s", outcome.err);
  assert_string_equal (outcome.out, "10 load 3 0\n6\n");
}

/* They are not built with AddressSanitizer, which must claim its addresses before GJS takes some,
 * and they keep memory until they exit. */
static void
prepare_interpreters (void)
{
  void *symbol = dlsym (RTLD_DEFAULT, "__asan_init");
  Dl_info runtime;

  if (symbol != NULL && dladdr (symbol, &runtime) != 0)
    g_setenv ("LD_PRELOAD", runtime.dli_fname, TRUE);
  g_setenv ("ASAN_OPTIONS", "detect_leaks=0", TRUE);
}

static void
test_threads_and_flows_are_listed (void **state)
{
  const char *path =
      trc_json_trace_save ("[{'ph':'X','name':'post','pid':4,'tid':5,'ts':1,'dur':5},"
                           "{'ph':'s','name':'task','id':1,'pid':4,'tid':5,'ts':2},"
                           "{'ph':'X','name':'run','pid':6,'tid':5,'ts':8,'dur':5},"
                           "{'ph':'f','bp':'e','name':'task','id':1,'pid':6,'tid':5,'ts':9}]");
  g_autoptr (TraceryDocument) document =
      tracery_document_open ((const char *[]){ path, NULL }, NULL, NULL);
  g_autoptr (TraceryThread) thread = take_item (tracery_document_list_threads (document), 1);
  g_autoptr (TraceryFlow) flow = take_item (tracery_document_list_flows (document), 0);
  g_autoptr (TraceryMark) mark = tracery_flow_dup_to_mark (flow);
  g_autoptr (TraceryEvent) event = tracery_flow_dup_from_event (flow);

  assert_int_equal (tracery_thread_get_pid (thread), 6);
  assert_int_equal (tracery_thread_get_tid (thread), 5);
  assert_int_equal (tracery_thread_get_running_time (thread), -1);
  assert_string_equal (tracery_mark_get_name (mark), "run");
  assert_int_equal (tracery_event_get_time (event), 2 * US);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_threads_and_flows_are_listed),
    cmocka_unit_test (test_a_mark_outlasts_its_list_and_document),
    cmocka_unit_test (test_a_sample_outlasts_its_list_and_document),
    cmocka_unit_test (test_fields_are_found_by_scope_name_index_and_path),
    cmocka_unit_test (test_an_event_knows_its_trace_among_several),
    cmocka_unit_test (test_mistakes_are_errors),
    cmocka_unit_test (test_only_the_public_functions_are_exported),
    cmocka_unit_test (test_the_examples_agree),
    cmocka_unit_test (test_a_script_writes_a_capture_and_reads_it_back),
    cmocka_unit_test (test_a_wait_has_its_cpu_and_waker),
  };

  prepare_interpreters ();
  return cmocka_run_group_tests (tests, NULL, NULL);
}
