#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"

#define cli(...) trc_test_run ("TRACERY_CLI", __VA_ARGS__, NULL)

static const char *
save_example (gsize n_cut)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (1000, FALSE);

  trc_syscap_define_counter (&capture, 1000, 1, "big", FALSE);
  trc_syscap_define_counter (&capture, 1000, 2, "odd", TRUE);
  trc_syscap_set_counter (&capture, 1300, 2, 0x7ff8000000000000);
  trc_syscap_set_counter (&capture, 1100, 1, 9007199254740993);
  trc_syscap_add_mark (&capture, 1020, 0, "tick", "say \"\033[2J\"\n\xff");
  trc_syscap_add_mark (&capture, 1010, 500, "frame", "");
  trc_syscap_add_log (&capture, 1600, 16, "late");
  return trc_test_save ("example", capture.bytes->data, capture.bytes->len - n_cut);
}

static void
assert_prints (TrcOutcome outcome, const char *expected)
{
  assert_string_equal (outcome.err, "");
  assert_string_equal (outcome.out, expected);
  assert_int_equal (outcome.status, 0);
  trc_outcome_clear (&outcome);
}

static void
assert_fails (TrcOutcome outcome, int status, const char *reason)
{
  assert_contains (outcome.err, reason);
  assert_string_equal (outcome.out, "");
  assert_int_equal (outcome.status, status);
  trc_outcome_clear (&outcome);
}

static void
test_info (void **state)
{
  assert_prints (cli ("info", "--json", save_example (0)),
                 "{\"format\":\"sysprof\",\"begin\":1000,\"end\":1600,\"events\":7,\"marks\":2,"
                 "\"counter_samples\":2,\"flows\":0,\"discarded_events\":0,\"view_begin\":1000,"
                 "\"view_end\":1600,"
                 "\"rows\":[{\"name\":\"app\",\"marks\":2,\"pid\":7}],\"problems\":[]}\n");
}

static void
test_marks (void **state)
{
  assert_prints (cli ("marks", "--json", save_example (0)),
                 "{\"ts\":1010,\"dur\":500,\"group\":\"app\",\"name\":\"frame\",\"message\":\"\","
                 "\"pid\":7,\"tid\":null,\"depth\":0,\"kind\":\"program\"}\n"
                 "{\"ts\":1020,\"dur\":0,\"group\":\"app\",\"name\":\"tick\","
                 "\"message\":\"say \\\"\\u001b[2J\\\"\\u000a\xef\xbf\xbd\","
                 "\"pid\":7,\"tid\":null,\"depth\":1,\"kind\":\"program\"}\n");
}

static void
test_counters_keep_all_64_bits (void **state)
{
  assert_prints (
      cli ("counters", "--json", save_example (0)),
      "{\"ts\":1100,\"category\":\"Stats\",\"name\":\"big\",\"value\":9007199254740993,\"pid\":7}\n"
      "{\"ts\":1300,\"category\":\"Stats\",\"name\":\"odd\",\"value\":null,\"pid\":7}\n");
}

static void
test_events_in_a_range (void **state)
{
  assert_prints (
      cli ("events", "--json", "--begin", "0.5us", "--end=600ns", save_example (0)),
      "{\"ts\":1600,\"cycles\":1600,\"name\":\"log\",\"common_context\":{\"pid\":7,\"cpu\":3},"
      "\"specific_context\":{},\"payload\":{\"severity\":{\"value\":16,\"labels\":[\"warning\"]},"
      "\"domain\":\"Domain\",\"message\":\"late\"}}\n");
}

static void
test_tables_cannot_drive_a_terminal (void **state)
{
  static const char *const commands[][2] = { { "marks", "tick   say \"␛[2J\"↵" },
                                             { "events", "␛[2J" },
                                             { "counters", "9007199254740993" },
                                             { "info", "Process 7    7  app        2\n" } };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_auto (TrcOutcome) outcome = cli (commands[i][0], save_example (0));

      assert_contains (outcome.out, commands[i][1]);
      assert_null (strchr (outcome.out, '\033'));
    }
}

static void
test_an_empty_trace_succeeds (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (1000, FALSE);
  g_auto (TrcOutcome) json =
      cli ("info", "--json", "--strict", trc_syscap_save (&capture, "empty"));
  g_auto (TrcOutcome) table = cli ("marks", "--begin=1s", trc_syscap_save (&capture, "empty"));

  assert_contains (json.out, "\"begin\":null,\"end\":null,\"events\":0");
  assert_contains (table.err, "empty");
  assert_int_equal (json.status + table.status, 0);
}

static void
test_damage_fails_only_when_strict (void **state)
{
  g_auto (TrcOutcome) outcome = cli ("info", "--json", save_example (3));

  assert_int_equal (outcome.status, 0);
  assert_contains (outcome.err, "cut off inside a frame (at byte 1048");
  assert_contains (outcome.out, "\"problems\":[\"example: The capture is cut off");
  assert_fails (cli ("info", "--strict", save_example (3)), 1, "cut off");
}

static void
test_exit_statuses (void **state)
{
  assert_fails (cli ("info", "/no/such/file"), 1, "No such file");
  assert_fails (cli ("info"), 2, "Name a trace");
  assert_fails (cli ("dance"), 2, "no command");
  assert_fails (cli ("info", "--loud", save_example (0)), 2, "--loud");
  assert_fails (cli ("info", "--begin", "5", save_example (0)), 2, "a number and a unit");
}

static const char *
save_frames (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  for (gint64 i = 0; i < 40; i++)
    trc_syscap_add_mark (&capture, (i + (i > 20 ? 2 : 0)) * 10 * MS, (i == 20 ? 25 : 2) * MS,
                         "Frameclock cycle", "");
  trc_syscap_add_mark (&capture, 201 * MS, 23 * MS, "load", "a.png");
  return trc_syscap_save (&capture, "frames");
}

static void
test_frames (void **state)
{
  assert_prints (
      cli ("frames", "--json", "--max-slow=1", "--max-p99=25ms", save_frames ()),
      "{\"name\":\"Process 7 · GTK\",\"mark\":\"Frameclock cycle\",\"pid\":7,\"budget\":10000000,"
      "\"frames\":40,\"slow\":1,\"dropped\":null,\"p50\":2000000,\"p95\":2000000,\"p99\":25000000,"
      "\"max\":25000000,"
      "\"slow_frames\":[{\"index\":20,\"ts\":200000000,\"dur\":25000000,\"late\":false,"
      "\"freeze\":false,\"startup\":false,\"unfinished\":false,\"dropped\":0,\"jank\":null,"
      "\"causes\":[{\"name\":\"load\",\"excess\":23000000,\"usual\":0,"
      "\"type\":\"mark\",\"message\":\"a.png\",\"process\":null,\"state\":null,\"running\":null,"
      "\"runnable\":null,\"blocked\":null,\"function\":null,\"file\":null,\"line\":null,"
      "\"library\":null,"
      "\"samples\":0,\"stack\":null,\"guess\":false,\"waited_for\":null}]}],\"doubts\":[]}\n");
}

static void
assert_ends (TrcOutcome outcome, int status, const char *complaint)
{
  assert_contains (outcome.err, complaint);
  assert_int_equal (outcome.status, status);
  trc_outcome_clear (&outcome);
}

static void
test_frame_limits (void **state)
{
  assert_ends (cli ("frames", "--max-slow=0", save_frames ()), 3, "1 frame was slow");
  assert_ends (cli ("frames", "--max-p99=20ms", save_frames ()), 3, "99th percentile");
  assert_ends (cli ("frames", "--max-slow=0", "--budget=30ms", save_frames ()), 0, "");
  assert_ends (cli ("frames", "--max-slow=0", "--begin=240ms", save_frames ()), 0, "");
  assert_fails (cli ("frames", "--max-slow=-1", save_frames ()), 2, "-1");
  assert_fails (cli ("frames", "--budget=0Hz", save_frames ()), 2, "no budget");
}

static void
test_a_limit_without_frames_never_passes (void **state)
{
  assert_fails (cli ("frames", "--json", save_example (0)), 0, "No frames");
  assert_fails (cli ("frames", "--max-slow=9", save_example (0)), 1, "too few frames");
  assert_ends (cli ("frames", "--max-p99=1s", "--begin=9s", save_frames ()), 1, "too few frames");
  assert_fails (cli ("frames", "--mark=frameclock", save_frames ()), 2, "  Frameclock cycle");
}

/* A second of frames, a pause, and another; and then @tail. */
static const char *
save_pause (int pause_us, const char *tail)
{
  g_autoptr (GString) text = g_string_new ("[");

  for (int i = 0; i < 200; i++)
    g_string_append_printf (text, "{'ph':'X','name':'frame','pid':1,'ts':%d,'dur':900},",
                            i * 10000 + (i >= 100 ? pause_us : 0));

  return trc_json_trace_save (g_string_append (text, tail)->str);
}

static void
test_a_limit_passes_only_what_was_judged (void **state)
{
  static const char hang[] =
      "{'ph':'B','name':'frame','pid':1,'ts':2e6},{'ph':'i','pid':1,'ts':9e6}";
  static const char stray[] = "{'ph':'X','name':'frame','pid':1,'ts':1e14,'dur':900}";
  static const char lone[] = "{'ph':'X','name':'Frameclock cycle','pid':2,'ts':0,'dur':1e6}";

  assert_ends (cli ("frames", "--max-slow=0", save_pause (0, "")), 0, "");
  assert_ends (cli ("frames", "--max-slow=0", save_pause (0, hang)), 3, "1 frame was slow");
  assert_ends (cli ("frames", "--max-slow=0", save_pause (0, "{'ph':'X','na")), 1, "is damaged");
  assert_ends (cli ("frames", "--max-p99=1s", save_pause (0, "{'ph':'X','na")), 1, "is damaged");
  assert_ends (cli ("frames", "--max-slow=0", save_pause (50000, "{'ph':'X','na")), 3, "was slow");
  assert_ends (cli ("frames", "--max-slow=0", "--filter=dur>20ms", save_pause (0, hang)), 1,
               "leaves out a frame that never ended");
  assert_ends (cli ("frames", "--max-slow=0", "--budget=100Hz",
                    save_pause (0, "{'ph':'X','name':'frame','pid':2,'ts':0,'dur':1e6}")),
               3, "Process 2");
  assert_ends (
      cli ("frames", "--max-slow=0", save_pause (0, "{'ph':'B','name':'frame','pid':2,'ts':0}")), 1,
      "give --budget");
  assert_ends (cli ("frames", "--max-slow=0", save_pause (0, stray)), 1, "stray times are left");
  assert_ends (cli ("frames", "--max-slow=0", save_pause (0, lone)), 1, "give --budget");
  assert_ends (cli ("frames", "--max-slow=0", "--end=25ms", save_pause (0, "")), 1, "too few");
  assert_ends (cli ("frames", "--max-slow=0", save_pause (2000000, "")), 1, "checked at 0.990");
  assert_ends (cli ("frames", "--max-slow=1", save_pause (2000000, "")), 0, "");
  assert_ends (cli ("frames", "--max-p99=1s", save_pause (2000000, "")), 1, "checked at 0.990");
  assert_ends (cli ("frames", "--max-slow=0", "--begin=3s", save_pause (2000000, "")), 0, "");
  assert_ends (
      cli ("frames", "--max-p99=50ms", "--begin=0.8s", "--end=1.3s", save_pause (90000, "")), 3,
      "is 100");
}

static void
test_rules_and_offsets (void **state)
{
  static const char rules[] = "[counter]\nevent=load\nfield=duration\nunit=ns\n";
  g_auto (TrcOutcome) plotted =
      cli ("counters", "--json", "--rules", trc_test_save ("my.rules", rules, strlen (rules)),
           save_frames ());
  g_auto (TrcOutcome) moved =
      cli ("info", "--json", "--offset=2=1s", save_frames (), save_example (0));

  assert_contains (plotted.out, "\"category\":\"load\",\"name\":\"duration\",\"value\":23000000");
  assert_contains (moved.out, "\"begin\":0,\"end\":1000001600");
  assert_string_equal (moved.err, "");
  assert_ends (cli ("info", save_frames (), save_example (0)), 0,
               "no common origin; --offset 2=-0.000001s");
  assert_fails (cli ("info", "--offset=3=1s", save_frames ()), 2, "no offset");
  assert_fails (cli ("info", "--rules", trc_test_save ("bad.rules", "[span]", 6), save_frames ()),
                2, "bad.rules: [span]: “begin” is missing");
}

static void
assert_includes (TrcOutcome outcome, const char *part)
{
  assert_contains (outcome.out, part);
  assert_int_equal (outcome.status, 0);
  trc_outcome_clear (&outcome);
}

static void
test_every_command_filters_and_prints_csv (void **state)
{
  assert_prints (cli ("marks", "--csv", "--filter", "dur=0", save_example (0)),
                 "ts,dur,group,name,message,pid,tid,depth,kind,cpu,waker\r\n"
                 "1020,0,app,tick,\"say \"\"␛[2J\"\"\n\xef\xbf\xbd\",7,,1,program,,\r\n");
  assert_prints (cli ("events", "--csv", "--filter", "severity=warning", save_example (0)),
                 "ts,pid,tid,name,fields\r\n"
                 "1600,7,,log,\"severity: warning (16), domain: “Domain”, message: “late”\"\r\n");
  assert_prints (cli ("counters", "--csv", "--filter", "category=Stats value>9007199254740992",
                      save_example (0)),
                 "ts,pid,category,name,value,unit\r\n1100,7,Stats,big,9007199254740993,\r\n");
  assert_prints (cli ("info", "--csv", "--filter", "name=tick or name=odd", save_example (0)),
                 "format,begin,end,events,marks,counter_samples,flows,discarded_events\r\n"
                 "sysprof,1000,1600,1,1,1,0,0\r\n");
  assert_prints (
      cli ("frames", "--csv", "--filter", "a.png", save_frames ()),
      "source,index,ts,dur,late,startup,dropped,jank,cause,excess,usual,message,"
      "state,function,waited_for,guess\r\n"
      "Process 7 · GTK,20,200000000,25000000,false,false,0,,load,23000000,0,a.png,,,,false\r\n");
  assert_fails (cli ("marks", "--csv", "--json", save_example (0)), 2, "either");
}

static void
test_a_filter_chooses_among_slow_frames (void **state)
{
  assert_includes (cli ("frames", "--json", "--max-slow=0", "--filter=name!=load", save_frames ()),
                   "\"frames\":40,\"slow\":0");
  assert_ends (cli ("frames", "--max-slow=0", "--filter=pid=7 name:cycle", save_frames ()), 3,
               "1 frame was slow");
  assert_fails (cli ("frames", "--max-slow=0", "--filter=pid=8", save_frames ()), 1,
                "leaves out every process");
}

static void
test_a_caret_points_at_a_mistake (void **state)
{
  assert_fails (cli ("marks", "--filter", "日本 dur>20", "/no/such/file"), 2,
                "  日本 dur>20\n           ^^\n");
  assert_fails (cli ("info", "--filter", "\033 size=1", save_example (0)), 2,
                "  ␛ size=1\n    ^^^^\n");
  assert_fails (cli ("info", "--filter=a", "--filter=b", save_example (0)), 2, "once");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_info),
    cmocka_unit_test (test_marks),
    cmocka_unit_test (test_counters_keep_all_64_bits),
    cmocka_unit_test (test_events_in_a_range),
    cmocka_unit_test (test_tables_cannot_drive_a_terminal),
    cmocka_unit_test (test_an_empty_trace_succeeds),
    cmocka_unit_test (test_damage_fails_only_when_strict),
    cmocka_unit_test (test_exit_statuses),
    cmocka_unit_test (test_frames),
    cmocka_unit_test (test_frame_limits),
    cmocka_unit_test (test_a_limit_without_frames_never_passes),
    cmocka_unit_test (test_a_limit_passes_only_what_was_judged),
    cmocka_unit_test (test_rules_and_offsets),
    cmocka_unit_test (test_every_command_filters_and_prints_csv),
    cmocka_unit_test (test_a_filter_chooses_among_slow_frames),
    cmocka_unit_test (test_a_caret_points_at_a_mistake),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
