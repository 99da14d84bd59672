/* The findings, their reports, and stalls. */

#include "analysis/findings/trc-mark-survey.h"
#include "analysis/findings/trc-markdown-report.h"
#include "analysis/frames/trc-frame-summary.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"

#define PERIOD (10 * MS)

#define run(...) trc_test_run ("TRACERY_CLI", __VA_ARGS__, NULL)

static TrcFindings *
find (const char *path)
{
  g_autoptr (TrcDocument) document = trc_test_load (path, NULL);
  g_autoptr (TrcFrames) frames =
      trc_frames_analyse (trc_document_get_model (document), (TrcFrameOptions){ 0 }, NULL);

  return trc_findings_new (document, frames, TRC_SELECT_ALL, NULL);
}

static void
add_span (GString *events, int tid, const char *name, gint64 begin_us, gint64 length_us)
{
  g_string_append_printf (events,
                          "%s{'ph':'X','pid':1,'tid':%d,'name':'%s','ts':%" G_GINT64_FORMAT
                          ",'dur':%" G_GINT64_FORMAT "}",
                          events->len > 0 ? "," : "[", tid, name, begin_us, length_us);
}

static const char *
save_spans (GString *events)
{
  return trc_json_trace_save (g_string_append_c (events, ']')->str);
}

/* Frames 40 to 42 are 20 ms too long for one cause, and frame 43 is 90 ms too long for another. */
static const char *
save_frames (gboolean has_stalls)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  gint64 time_ns = 0;

  trc_syscap_add_process (&capture, 0, "mysql hunter2");
  for (int i = 0; i < 100; i++)
    {
      gint64 length_ns = !has_stalls || i < 40 || i > 43 ? 2 * MS : i < 43 ? 30 * MS : 100 * MS;

      trc_syscap_add_mark (&capture, time_ns, length_ns, "frame", "");
      if (length_ns > PERIOD)
        trc_syscap_add_mark (&capture, time_ns + MS, length_ns - 2 * MS, i < 43 ? "sort" : "load",
                             "hunter2");
      time_ns += MAX (length_ns, PERIOD);
    }

  return trc_syscap_save (&capture, "frames");
}

static void
test_slow_frames_with_one_cause_are_one_stall (void **state)
{
  g_autoptr (TrcFindings) findings = find (save_frames (TRUE));
  const TrcFrameSource *source = findings->frames->sources->pdata[0];
  g_autoptr (GArray) by_cost =
      trc_list_stalls (source, TRC_SELECT_ALL, (TrcSortOrder){ TRC_ORDER_DURATION, TRUE }, NULL);

  assert_int_equal (source->stalls->len, 2);
  assert_int_equal (trc_frame_source_get_stall (source, 0)->slow.end, 3);
  assert_int_equal (trc_frame_source_get_stall (source, 0)->lost_ns, 60 * MS);
  assert_memory_equal (by_cost->data, ((guint32[]){ 1, 0 }), 2 * sizeof (guint32));

  assert_string_equal (findings->headline, "150\u00a0ms lost in 2 stalls, mainly to load");
  assert_string_equal (trc_findings_get (findings, 0)->text,
                       "The worst stall lost 90.0\u00a0ms in 1 frame.");
  assert_int_equal (trc_findings_get (findings, 0)->frame, 43);
  assert_ptr_equal (findings->process, source->row->process);
}

static void
test_health_is_stated_only_where_it_is_known (void **state)
{
  g_autoptr (TrcFindings) smooth = find (save_frames (FALSE));
  g_autoptr (TrcFindings) bare =
      find (trc_json_trace_save ("[{'ph':'i','name':'a','ts':1},{'ph':'i','name':'a','ts':9}]"));
  g_auto (TrcOutcome) filtered =
      run ("report", "--json", "--filter", "name=frame dur<3ms", save_frames (TRUE));

  assert_int_equal (smooth->conclusion, TRC_CONCLUSION_HEALTHY);
  assert_int_equal (bare->conclusion, TRC_CONCLUSION_UNKNOWN);
  assert_int_equal (bare->findings->len, 0);
  assert_contains (filtered.out,
                   "{\"verdict\":\"unknown\",\"headline\":\"No stall matches the filter\"");
}

static void
test_a_report_follows_the_range_and_holds_no_arguments (void **state)
{
  g_auto (TrcOutcome) whole = run ("report", save_frames (TRUE));
  g_auto (TrcOutcome) json = run ("report", "--json", "--end", "450ms", save_frames (TRUE));
  g_auto (TrcOutcome) stall = run ("report", "--frame", "41", save_frames (TRUE));
  g_auto (TrcOutcome) good = run ("report", "--frame", "7", save_frames (TRUE));

  assert_contains (whole.out, "mainly to `load`\n");
  assert_contains (whole.out, "- Program: mysql\n");
  assert_contains (json.out, "\"lost\":40000000,\"stalls\":1,");
  assert_contains (stall.out, "## A stall of 3 frames at 0.400\u00a0s lost 60.0\u00a0ms\n");
  assert_contains (stall.out, "- sort: 28.0\u00a0ms");
  assert_null (strstr (whole.out, "hunter2"));
  assert_null (strstr (json.out, "hunter2"));
  assert_null (strstr (stall.out, "hunter2"));
  assert_int_equal (good.status, 2);
}

static void
test_waits_and_wrappers_are_no_work (void **state)
{
  g_autoptr (GString) events = g_string_new (NULL);
  g_autoptr (TrcFindings) findings = NULL;

  add_span (events, 1, "run all", 0, 100000);
  add_span (events, 2, "compile", 1000, 60000);
  add_span (events, 2, "link", 62000, 30000);
  add_span (events, 3, "sleep", 0, 100000);
  add_span (events, 4, "fetch", 0, 90000);
  add_span (events, 4, "WaitForReply", 100, 89800);
  findings = find (save_spans (events));

  assert_string_equal (findings->headline, "compile took 60.0\u00a0ms");
  assert_int_equal (findings->findings->len, 4);
  assert_string_equal (trc_findings_get (findings, 1)->name, "link");
  assert_string_equal (trc_findings_get (findings, 2)->name, "WaitForReply");
  assert_int_equal (trc_findings_get (findings, 3)->type, TRC_FINDING_WAIT);
  assert_string_equal (trc_findings_get (findings, 3)->name, "run all");
}

static void
test_a_sleeping_thread_does_no_work (void **state)
{
  g_autoptr (TrcFindings) findings = find (trc_json_trace_save (
      "# tracer: nop\n"
      " <idle>-0 [000] .... 1.000000: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 "
      "prev_state=R ==> next_comm=app next_pid=7 next_prio=120\n"
      " app-7 [000] .... 1.000000: tracing_mark_write: B|7|fetch\n"
      " app-7 [000] .... 1.001000: sched_switch: prev_comm=app prev_pid=7 prev_prio=120 "
      "prev_state=S ==> next_comm=swapper next_pid=0 next_prio=120\n"
      " <idle>-0 [000] .... 1.700000: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 "
      "prev_state=R ==> next_comm=app next_pid=7 next_prio=120\n"
      " app-7 [000] .... 1.700000: tracing_mark_write: E|7\n"
      " app-7 [000] .... 1.700000: tracing_mark_write: B|7|parse\n"
      " app-7 [000] .... 2.000000: tracing_mark_write: E|7\n"));

  assert_string_equal (findings->headline, "parse took 300\u00a0ms");
}

static void
test_samples_name_the_function_to_read (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcFindings) findings = NULL;

  for (gint64 i = 0; i < 40; i++)
    trc_syscap_add_thread_sample (&capture, i * MS,
                                  i < 20   ? "main;parse;memcpy"
                                  : i < 30 ? "main;parse"
                                           : "main;print");
  findings = find (trc_syscap_save (&capture, "sampled"));

  assert_string_equal (findings->headline, "parse accounts for 75%");
  assert_string_equal (trc_findings_get (findings, 0)->stack[1], "parse");
  assert_string_equal (trc_findings_get (findings, 1)->name, "print");
}

static void
test_an_outlier_is_the_innermost_mark (void **state)
{
  g_autoptr (GString) events = g_string_new (NULL);
  g_autoptr (TrcFindings) findings = NULL;

  for (gint64 i = 0; i < 50; i++)
    {
      add_span (events, 1, "handle", i * 100000, i == 20 ? 40020 : 120);
      add_span (events, 1, "query", i * 100000 + 10, i == 20 ? 40000 : 100);
    }
  findings = find (save_spans (events));

  assert_string_equal (findings->headline, "query once took 40.0\u00a0ms");
  assert_string_equal (trc_findings_get (findings, 0)->text, "It usually takes 100\u00a0µs.");
  assert_int_equal (trc_findings_get (findings, 0)->time.begin_ns, 2000010 * US);
}

static void
test_causes_add_up_to_the_time_lost (void **state)
{
  g_autoptr (TrcFindings) findings = find (save_frames (TRUE));
  g_autoptr (TrcFrameSummary) summary =
      trc_frame_summary_new (findings->frames->sources->pdata[0], TRC_SELECT_ALL, NULL);
  const TrcCauseTotal *totals = (const TrcCauseTotal *) summary->causes->data;

  assert_int_equal (summary->causes->len, 2);
  assert_int_equal (totals[0].total_excess_ns + totals[1].total_excess_ns, 182 * MS);
  assert_in_range (totals[0].lost_ns, 90 * MS - 1, 90 * MS);
  assert_in_range (totals[1].lost_ns, 60 * MS - 3, 60 * MS);
  assert_int_equal (trc_findings_get (findings, 1)->cost_ns, totals[0].lost_ns);
}

static void
test_work_says_what_it_measures (void **state)
{
  g_autoptr (GString) events = g_string_new (NULL);
  g_autoptr (TrcFindings) findings = NULL;

  add_span (events, 3, "fetch", 997000, 3000);
  add_span (events, 4, "fetch", 997000, 3000);
  add_span (events, 4, "fetch", 996000, 0);
  add_span (events, 5, "org.example.department.gallery.viewer", 0, 50000);
  add_span (events, 5, "sleep", 1000, 45000);
  findings = find (save_spans (events));

  assert_string_equal (trc_findings_get (findings, 0)->text,
                       "3 calls of fetch took 6.00\u00a0ms in all, summed over threads: only 0.6% "
                       "of the whole 1.00\u00a0s.");
  assert_string_equal (trc_findings_get (findings, 1)->text,
                       "…gallery.viewer lasted 50.0\u00a0ms, of which 5.00\u00a0ms was its own "
                       "work: only 0.5% of the whole 1.00\u00a0s.");
}

static void
test_an_idle_machine_has_no_trivial_findings (void **state)
{
  g_autoptr (TrcFindings) findings = find (trc_json_trace_save (
      "# tracer: nop\n"
      " <idle>-0 [000] .... 1.000000: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 "
      "prev_state=R ==> next_comm=sshd next_pid=7 next_prio=120\n"
      " sshd-7 [000] .... 1.001000: sched_switch: prev_comm=sshd prev_pid=7 prev_prio=120 "
      "prev_state=S ==> next_comm=swapper next_pid=0 next_prio=120\n"
      " <idle>-0 [000] .... 2.000000: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 "
      "prev_state=R ==> next_comm=sshd next_pid=7 next_prio=120\n"));

  assert_string_equal (findings->headline, "Nothing was slow: the machine was mostly idle");
  assert_int_equal (findings->findings->len, 1);
}

static void
test_the_program_is_the_recorded_one (void **state)
{
  g_autoptr (TrcFindings) findings = find (trc_json_trace_save (
      "{'traceEvents':[{'ph':'M','name':'process_name','pid':1,'args':{'name':'Renderer'}},"
      "{'ph':'X','pid':1,'tid':1,'name':'a','ts':0,'dur':9}],"
      "'metadata':{'command_line':'/usr/bin/browser --key hunter2'}}"));
  g_autofree char *report = trc_findings_to_markdown (findings);

  assert_contains (report, "- Program: browser\n");
}

static void
test_many_marks_are_estimated_from_few (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (TrcSurvey) survey = NULL;
  const TrcModel *model;
  const TrcSurveyLine *top;

  for (gint64 i = 0; i < 40000; i++)
    trc_syscap_add_mark (&capture, i * MS,
                         i == 12345   ? 900 * US
                         : i % 2 == 1 ? 30 * US
                                      : 10 * US,
                         i % 2 == 1 ? "odd" : "even", "");
  document = trc_syscap_load (&capture);
  model = trc_document_get_model (document);
  survey = trc_survey_new (model, &(TrcSelection){ model->time }, 2000, NULL);
  top = survey->lines->pdata[0];

  assert_true (survey->is_estimate);
  assert_string_equal (top->name, "odd");
  assert_in_range (top->durations_ns->len, 100, 1010);
  assert_in_range ((gint64) top->work_ns, 570 * MS, 630 * MS);
  assert_int_equal (top->longest.time_ns, 900 * US);
}

static void
test_text_from_a_trace_stays_text (void **state)
{
  g_autoptr (GString) events =
      g_string_new ("[{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'<b>*x*@all'}},"
                    "{'ph':'M','name':'thread_name','pid':1,'tid':3,'args':{'name':'[a](b)'}}");
  g_autoptr (TrcFindings) findings = NULL;
  g_autofree char *report = NULL;

  add_span (events, 2, "`<img>\\n# a``", 0, 1000);
  add_span (events, 3, "b", 0, 900);
  findings = find (save_spans (events));
  report = trc_findings_to_markdown (findings);

  assert_contains (report, "## ``` `<img>");
  assert_contains (report, "# a`` ``` took");
  assert_contains (report, "`<b>*x*@all`");
  assert_contains (report, "\\[a\\](b)");
  assert_null (strstr (report, "\n# a"));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_slow_frames_with_one_cause_are_one_stall),
    cmocka_unit_test (test_health_is_stated_only_where_it_is_known),
    cmocka_unit_test (test_a_report_follows_the_range_and_holds_no_arguments),
    cmocka_unit_test (test_waits_and_wrappers_are_no_work),
    cmocka_unit_test (test_a_sleeping_thread_does_no_work),
    cmocka_unit_test (test_samples_name_the_function_to_read),
    cmocka_unit_test (test_an_outlier_is_the_innermost_mark),
    cmocka_unit_test (test_causes_add_up_to_the_time_lost),
    cmocka_unit_test (test_work_says_what_it_measures),
    cmocka_unit_test (test_an_idle_machine_has_no_trivial_findings),
    cmocka_unit_test (test_the_program_is_the_recorded_one),
    cmocka_unit_test (test_many_marks_are_estimated_from_few),
    cmocka_unit_test (test_text_from_a_trace_stays_text),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
