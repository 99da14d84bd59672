/* Stack samples from each format: the command samples, the flame graph, and what convert keeps. */

#include "cli/trc-convert-fixture.h"
#include "formats/trc-ctf-fixture.h"
#include "formats/trc-perfetto-writer.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"

#define print(...) take_text (run_cli (__VA_ARGS__), FALSE)
#define HEADING "ts,pid,tid,event,weight,unit,stack\r\n"
#define JIT_ADDRESS G_GUINT64_CONSTANT (0xe000000000000001)

static void
assert_samples (const char *path, const char *expected)
{
  assert_made_string (print ("samples", "--csv", path), expected);
}

/* Each format is also written from the one before it. */
static void
assert_kept (const char *path, const char *expected)
{
  static const char *const formats[] = { "ctf", "sysprof", "chrome-json" };

  assert_samples (path, expected);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_free (print ("convert", "--to", formats[i], "-o", formats[i], path));
      assert_samples (formats[i], expected);
    }

  g_free (print ("convert", "--to", "sysprof", "-o", "again", "chrome-json"));
  assert_samples ("again", expected);
}

static void
add_allocation (TrcSyscap *capture, gint64 time_ns, guint64 size, guint64 address)
{
  trc_syscap_add_frame (capture, 14, time_ns, 56);
  trc_syscap_put (capture, 24, 8, 0x1000);
  trc_syscap_put (capture, 32, 8, size);
  trc_syscap_put (capture, 40, 4, 9);
  trc_syscap_put (capture, 44, 4, 1);
  trc_syscap_put (capture, 48, 8, address);
}

static const char *
save_capture (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  trc_syscap_add_frame (&capture, 7, 0, 48);
  trc_syscap_put (&capture, 24, 4, 1);
  trc_syscap_put (&capture, 28, 8, JIT_ADDRESS);
  trc_syscap_put_text (&capture, 36, "script");
  add_allocation (&capture, 30, 64, JIT_ADDRESS);
  add_allocation (&capture, 40, 0, JIT_ADDRESS);
  add_allocation (&capture, 10, 1000, JIT_ADDRESS);
  trc_syscap_add_sample (&capture, 20, (guint64[]){ JIT_ADDRESS, 0x10 }, 2);
  trc_syscap_put (&capture, 28, 4, 8);
  return trc_syscap_save (&capture, "capture");
}

static void
test_a_capture_has_samples_and_allocations (void **state)
{
  const char *path = save_capture ();

  assert_kept (path, HEADING "10,7,9,allocation,1000,bytes,script\r\n"
                             "20,7,8,sample,1,samples,\"[unknown];script\"\r\n"
                             "30,7,9,allocation,64,bytes,script\r\n");
  assert_made_string (print ("samples", "--json", "--begin", "15ns", "--filter", "ts<25ns", path),
                      "{\"ts\":20,\"pid\":7,\"tid\":8,\"event\":\"sample\",\"weight\":1,"
                      "\"unit\":\"samples\",\"dur\":null,\"stack\":[\"[unknown]\",\"script\"]}\n");
}

static void
test_a_flame_graph_adds_up_one_unit (void **state)
{
  const char *path = save_capture ();

  assert_has (print ("flame", "--samples", "--json", path),
              "\"Process 7\",\"count\":1,\"total\":1,");
  assert_has (print ("flame", "--allocations", "--json", path),
              "\"Process 7\",\"count\":2,\"total\":1064,");
  assert_has (print ("flame", "--allocations", "--bottom-up", "--json", path),
              "\"script\",\"count\":2,\"total\":1064,");
}

static void
test_json_samples_refer_to_stack_frames (void **state)
{
  assert_samples (
      trc_json_trace_save ("{'samples':[{'ts':'2','tid':'5','sf':'b','weight':30,'name':'cycles'},"
                           "{'pid':4,'tid':5,'sf':1},{'ts':3,'pid':4,'sf':9}],"
                           "'traceEvents':[{'ph':'P','ts':1,'pid':4,'tid':5,'sf':'1'}],"
                           "'stackFrames':{'b':{'name':'inner','parent':1},'1':{'name':'main'}}}"),
      HEADING "1000,4,5,sample,1,samples,main\r\n2000,4,5,cycles,30,samples,\"main;inner\"\r\n"
              "3000,4,4,sample,1,samples,[unknown]\r\n,4,5,sample,1,samples,main\r\n");
}

#define ROOT "{'id':1,'callFrame':{'functionName':'(root)'}"

static void
test_v8_chunks_count_on_from_their_profile (void **state)
{
  const char *path = trc_json_trace_save (
      "[{'ph':'P','name':'ProfileChunk','id':'0x1','ts':60,'pid':1,'tid':9,'args':{'data':{"
      "'timeDeltas':[-2],'cpuProfile':{'samples':[2]}}}},"
      "{'ph':'P','name':'ProfileChunk','id':'0x1','ts':55,'pid':1,'tid':9},"
      "{'ph':'P','name':'ProfileChunk','id':'0x1','ts':50,'pid':1,'tid':9,'args':{'data':{"
      "'timeDeltas':[1,9],'cpuProfile':{'samples':[2,3],'nodes':[" ROOT "},"
      "{'id':2,'parent':1,'callFrame':{'functionName':'run','url':'secret'}},"
      "{'id':3,'parent':2,'callFrame':{'functionName':''}}]}}}},"
      "{'ph':'P','name':'Profile','id':'0x1','ts':11,'pid':1,'tid':2,'args':{'data':{"
      "'startTime':10}}},"
      "{'ph':'I','name':'CpuProfile','ts':70,'pid':3,'tid':4,'args':{'data':{'cpuProfile':{"
      "'startTime':30,'timeDeltas':[1],'samples':[2],'nodes':[" ROOT ",'children':[2]},"
      "{'id':2,'callFrame':{'functionName':'secret'}}]}}}}]");

  assert_kept (path, HEADING "11000,1,2,sample,1,samples,run\r\n18000,1,2,sample,1,samples,run\r\n"
                             "20000,1,2,sample,1,samples,\"run;(anonymous)\"\r\n"
                             "31000,3,4,sample,1,samples,secret\r\n");

  g_free (print ("convert", "--to", "ctf", "--filter", "pid=1", "-o", "part", path));
  assert_has (print ("events", "--json", "part"), "\"run\"");
  assert_made_string (print ("query", "--csv",
                             "SELECT count(*) AS n FROM events WHERE payload LIKE '%secret%'",
                             "part"),
                      "n\r\n0\r\n");
}

static void
test_a_circle_of_callers_ends_at_the_limit (void **state)
{
  const char *path = trc_json_trace_save ("{'traceEvents':[],'samples':[{'ts':1,'sf':1}],"
                                          "'stackFrames':{'1':{'name':'f','parent':1}}}");

  assert_has (take_text (run_cli ("samples", path), TRUE), "deeper than the limit");
  assert_has (print ("flame", "--samples", "--json", path),
              "\"depth\":1024,\"name\":\"f\",\"count\":1,\"total\":1,\"self\":1}");
}

static void
test_a_track_event_has_a_stack_inline_or_interned (void **state)
{
  g_autoptr (GByteArray) bytes = trc_perfetto_write (
      THREAD_TRACK
      "packet { seq 1 time 10 event { type 1 11 1 name 'a' 55 { 1 { 1 'main' } 1 { 1 'work' } } } }"
      "packet { seq 1 time 20 event { type 2 11 1 } }"
      "packet { seq 1 time 30 event { type 3 11 1 name 'b' 56 1 } 12 { 5 { 1 1 2 'main' }"
      "  17 { 1 1 2 'lib' } 17 { 1 2 2 'libm.so' } 19 { 1 1 7 1 7 2 }"
      "  6 { 1 1 2 1 } 6 { 1 2 3 1 } 7 { 1 1 2 [1 2 3] } } }");
  const char *const paths[] = { "trace", "ctf", "chrome-json" };

  assert_true (g_file_set_contents ("trace", (char *) bytes->data, bytes->len, NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      if (i > 0)
        g_free (print ("convert", "--to", paths[i], "-o", paths[i], "trace"));
      assert_samples (paths[i], HEADING "10,10,11,a,1,samples,\"main;work\"\r\n"
                                        "30,10,11,b,1,samples,\"main;[libm.so];[unknown]\"\r\n");
      assert_has (print ("info", "--json", paths[i]), "\"marks\":2,");
    }
}

static void
test_sql_has_the_samples (void **state)
{
  assert_made_string (print ("query", "--json",
                             "SELECT ts, event, tid, weight, unit, function, stack ->> 0 AS "
                             "outermost FROM samples WHERE ts BETWEEN 20 AND 29",
                             save_capture ()),
                      "{\"ts\":20,\"event\":\"sample\",\"tid\":8,\"weight\":1,\"unit\":\"samples\","
                      "\"function\":\"script\",\"outermost\":\"[unknown]\"}\n");
  assert_made_string (print ("query", "--json", "--begin", "15ns",
                             "SELECT sum(weight) AS n FROM samples WHERE event = 'allocation'",
                             save_capture ()),
                      "{\"n\":64}\n");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    TEST (test_a_capture_has_samples_and_allocations),
    TEST (test_a_flame_graph_adds_up_one_unit),
    TEST (test_json_samples_refer_to_stack_frames),
    TEST (test_v8_chunks_count_on_from_their_profile),
    TEST (test_a_track_event_has_a_stack_inline_or_interned),
    TEST (test_sql_has_the_samples),
    TEST (test_a_circle_of_callers_ends_at_the_limit),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
