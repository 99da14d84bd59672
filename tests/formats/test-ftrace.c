#include "ir/trc-field-text.h"
#include "support/trc-plain-events.h"

#define HEAD "app-7 [001] d..2 0.000000010: "

static TrcDocument *
load (const char *text)
{
  return trc_test_load (trc_test_save ("trace", text, strlen (text)), NULL);
}

/* Of the first event. */
static char *
describe_event (const char *line, TrcScope scope)
{
  g_autofree char *text = g_strconcat (line, "\n", NULL);
  g_autoptr (TrcDocument) document = load (text);
  g_auto (TrcEvent) event = { 0 };
  g_autofree char *fields = NULL;

  assert_made_string (trc_test_describe_problems (document), "");
  trc_store_read_event (trc_document_get_model (document)->marks.store, 0, &event);
  fields = trc_field_to_line (event.scopes[scope], 1000);
  return scope == TRC_SCOPE_PAYLOAD
             ? g_strdup_printf ("%s: %s", event.signature->event_class->name, fields)
             : g_strdup_printf ("%" G_GINT64_FORMAT " %s", event.clock.time_ns, fields);
}

static void
assert_rows (const char *text, const char *expected)
{
  g_autoptr (TrcDocument) document = load (text);

  assert_made_string (trc_test_describe_problems (document), "");
  assert_made_string (trc_describe_rows (trc_document_get_model (document)), expected);
}

static void
test_every_head_is_read (void **state)
{
  static const char *const cases[][2] = {
    { "  ls-47  [002] 106439.675591341: e:",
      "106439675591341 common_comm: “ls”, common_pid: 47, common_cpu: 2" },
    { "<idle>-0 (-------) [010] dNh2. 1.000002: e:",
      "1000002000 common_comm: “<idle>”, common_pid: 0, common_cpu: 10, common_flags: “dNh2.”" },
    { "chain-ma-106    12d.s3.    17.438179: e:",
      "17438179000 common_comm: “chain-ma”, common_pid: 106, common_cpu: 12, common_flags: "
      "“d.s3.”" },
    { "a-1 [2] b:c-58 (  57) [1000] 3... 1712195496.004644183: e:",
      "1712195496004644183 common_comm: “a-1 [2] b:c”, common_pid: 58, common_tgid: 57, "
      "common_cpu: 1000, common_flags: “3...”" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_made_string (describe_event (cases[i][0], TRC_SCOPE_COMMON_CONTEXT), cases[i][1]);
}

static void
test_every_body_is_read (void **state)
{
  static const char *const cases[][2] = {
    { HEAD "e: comm=Jit thread pool pid=5 cpu=010 delta=-3 load=0.5 ptr=0xff p=0000000012345678",
      "e: comm: “Jit thread pool”, pid: 5, cpu: 10, delta: -3, load: 0.5, ptr: 0xff, "
      "p: “0000000012345678”" },
    { HEAD "e: comm=42 runtime=54 [ns] vec=3 [action=NET_RX]",
      "e: comm: “42”, runtime: 54, vec: 3, action: “NET_RX”" },
    { HEAD "e: pll rate=18446744073709551615, a=, b=x=y",
      "e: text: “pll”, rate: 18446744073709551615, a: “”, b: “x=y”" },
    { HEAD "e: a=1 b=2 c=3 d=4 e=5 f=6 g=7 h=8 i=9",
      "e: a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, h: 8, i: 9" },
    { HEAD "sched_waking: comm=a b=c pid=5 prio=-1 success=1 target_cpu=002",
      "sched_waking: comm: “a b=c”, pid: 5, prio: -1, success: 1, target_cpu: 2" },
    { HEAD "sched_waking: comm=a pid=5 prio=9 target_cpu=002 load=3",
      "sched_waking: comm: “a”, pid: 5, prio: 9, target_cpu: 2, load: 3" },
    { HEAD "no name here", "print: text: “no name here”" },
    { HEAD "sched_wakeup: kworker/0:1:46 [120] success=1 CPU:002",
      "sched_wakeup: comm: “kworker/0:1”, pid: 46, prio: 120, target_cpu: 2" },
    { HEAD "sched_waking: dl:46 [-1] CPU:002",
      "sched_waking: comm: “dl”, pid: 46, prio: -1, target_cpu: 2" },
    { HEAD "sys_read(fd: 10, buf: 7ffe)", "sys_enter_read: fd: 0x10, buf: 0x7ffe" },
    { HEAD "sys_write(fd: 1, buf: 0x5581 (68:69, ...) \"hi\"..., count: 0x200)",
      "sys_enter_write: fd: 0x1, buf: “(68:69, ...) \"hi\"...”, count: 0x200" },
    { HEAD "sys_open(filename: 0x7f10 \"/a, b: c\", flags: 0)",
      "sys_enter_open: filename: “/a, b: c”, flags: 0x0" },
    { HEAD "sys_enter_read: fd: 0x00000010", "sys_enter_read: fd: 0x10" },
    { HEAD "sys_read -> 0xfffffffffffffff5", "sys_exit_read: ret: -11" },
    { HEAD "sys_exit: NR 3 = -9", "sys_exit: id: 3, ret: -9" },
    { HEAD "schedule <-do_wait", "function: ip: “schedule”, parent_ip: “do_wait”" },
    { HEAD "<stack trace>\n => schedule\n => do_wait",
      "kernel_stack: caller: [“schedule”, “do_wait”]" },
    { HEAD "0: C|7|n|4", "tracing_mark_write: text: “C|7|n|4”, value: 4" },
    { HEAD "print:   tracing_mark_write: hello", "tracing_mark_write: text: “hello”" },
    { HEAD "print:   0xffff0819ff24s: hello", "tracing_mark_write: text: “hello”" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_made_string (describe_event (cases[i][0], TRC_SCOPE_PAYLOAD), cases[i][1]);
}

static void
test_the_shapes_of_a_switch_agree (void **state)
{
  static const char *const traces[] = {
    "<idle>-0 [001] 0.000000010: sched_switch: prev_comm=swapper/1 prev_pid=0 prev_prio=120 "
    "prev_state=R ==> next_comm=a b:c next_pid=7 next_prio=-1\n"
    "<...>-7 [001] 0.000000030: sched_switch: prev_comm=a b:c prev_pid=7 prev_prio=-1 "
    "prev_state=D|K ==> next_comm=swapper/1 next_pid=0 next_prio=120\n"
    "<idle>-0 [000] 0.000000070: sched_wakeup: comm=a b:c pid=7 prio=-1 target_cpu=001\n",

    "<idle>-0 [001] 0.000000010: sched_switch:    swapper/1:0 [120] R ==> a b:c:7 [-1]\n"
    "<...>-7 [001] 0.000000030: sched_switch:    a b:c:7 [-1] D ==> swapper/1:0 [120]\n"
    "<idle>-0 [000] 0.000000070: sched_wakeup:    a b:c:7 [-1] CPU:001\n",

    "<idle>-0 [001] 0.000000010: sched_switch: prev_comm=swapper/1 prev_pid=0 prev_prio=120 "
    "prev_state=0 next_comm=a b:c next_pid=7 next_prio=-1\n"
    "<...>-7 [001] 0.000000030: sched_switch: prev_comm=a b:c prev_pid=7 prev_prio=-1 "
    "prev_state=2 next_comm=swapper/1 next_pid=0 next_prio=120\n"
    "<idle>-0 [000] 0.000000070: sched_wakeup: comm=a b:c pid=7 prio=-1 target_cpu=1\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    assert_rows (traces[i], "CPU 1: a b:c 7 10+20\n"
                            "a b:c 7: Running 10+20, Blocked 30+40, Waiting for CPU 70+open\n");
}

static void
test_state_letters_become_bits (void **state)
{
  static const char *const cases[][2] = {
    { "R", "R (0)" },  { "R+", "R+ (256)" },   { "S", "S (1)" },   { "x", "X (16)" },
    { "Z", "Z (32)" }, { "D|K|N", "I (128)" }, { "W", "I (128)" }, { "4096", "4096" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *line =
          g_strdup_printf (HEAD "sched_switch: a:7 [1] %s ==> b:8 [1]", cases[i][0]);
      g_autofree char *expected = g_strdup_printf ("prev_state: %s,", cases[i][1]);
      g_autofree char *fields = describe_event (line, TRC_SCOPE_PAYLOAD);

      assert_contains (fields, expected);
    }
}

static void
test_system_calls_and_interrupts_become_spans (void **state)
{
  const char *text = "a-7 [000] 0.000000010: sys_read(fd: 3)\n"
                     "a-7 [000] 0.000000012: irq_handler_entry: irq=30 name=ahci[0]\n"
                     "a-7 [000] 0.000000015: irq_handler_exit: irq=30 ret=handled\n"
                     "a-7 [001] 0.000000020: sys_read -> 0x1\n"
                     "a-7 [001] 0.000000030: sys_enter: NR 39 (0, 0)\n"
                     "a-7 [001] 0.000000035: sys_exit: NR 39 = 7\n"
                     "a-7 [001] 0.000000040: sys_exit(error_code: 0)\n"
                     "a-7 [001] 0.000000042: sched_process_exit: comm=a pid=7 prio=120\n";
  g_autoptr (TrcDocument) document = load (text);
  const TrcModel *model = trc_document_get_model (document);
  TrcMark read;

  assert_rows (text, "CPU 0: IRQ 30 ahci[0] 12+3\na 7: read 10+10, 39 30+5, exit 40+2\n");
  assert_true (trc_model_find_mark (model, 0, &read));
  assert_int_equal (trc_model_get_kind (model, read.signature), TRC_MARK_SYSCALL);
}

static void
test_marks_pair_and_tell_the_process (void **state)
{
  g_autoptr (TrcDocument) document =
      load ("   app-7 [000] 0.000000005: sched_process_fork: comm=app pid=7 child_comm=app "
            "child_pid=8\n"
            "render-8 [000] 0.000000010: tracing_mark_write: B|7|draw\n"
            " <...>-8 [001] 0.000000012: tracing_mark_write: S|7|load|1\n"
            " <...>-8 [001] 0.000000014: tracing_mark_write: C|7|layers|3\n"
            " <...>-8 [001] 0.000000020: tracing_mark_write: E\n"
            " net-9 (7) [000] 0.000000030: tracing_mark_write: F|7|load|1\n"
            " net-9 (7) [000] 0.000000031: tracing_mark_write: I|1|done\n");
  const TrcModel *model = trc_document_get_model (document);
  g_autofree char *rows = trc_describe_rows (model);
  const TrcProcess *process = model->processes->pdata[0];

  assert_contains (rows, "render 8: draw 10+10\n");
  assert_contains (rows, "load: load 12+18\n");
  assert_contains (rows, "net 9: done 31+0\n");
  assert_int_equal (model->n_samples, 1);
  assert_int_equal (model->processes->len, 1);
  assert_int_equal (process->pid, 7);
  assert_string_equal (process->command_line, "app");
}

#define BEGIN "a-7 [000] 0.000000010: tracing_mark_write: B|7|draw"
#define END "a-7 [000] 0.000000030: tracing_mark_write: E"
#define JSON_EVENT "{\"ph\": \"X\", \"name\": \"load\", \"pid\": 9, \"ts\": 1, \"dur\": 2}"

static void
test_the_wrapping_makes_no_difference (void **state)
{
  static const char *const traces[] = {
    "\xef\xbb\xbf" BEGIN "\r\n" END "\r\n",
    "# tracer: nop\r" BEGIN "\r" END "\r",
    "capturing trace... done\r\r\nTRACE:\r\r\n# tracer: nop\r\r\n" BEGIN "\r\r\n\r\r\n" END
    "\r\r\n",
    "[sudo] password:\nCPU 1 is empty\ncpus=2\n" BEGIN "\n" END "\n",
    "<!doctype html>\n<script>\n# tracer: nop\n" BEGIN
    "\n'<script class=\"trace-data\">'</script>\n"
    "<SCRIPT type='application/text' class='trace-data'>" BEGIN "</SCRIPT>\n"
    "<script class=\"trace-data\">\n" END "\n  </script>\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    assert_rows (traces[i], "a 7: draw 10+20\n");
}

static void
test_text_between_events_is_named (void **state)
{
  g_autoptr (TrcDocument) document = load (BEGIN "\n more of it\n" END "\n");
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_contains (problems, "A line that is no event was passed over");
  assert_false (trc_problems_has_damage (trc_document_get_problems (document)));
  assert_made_string (trc_describe_rows (trc_document_get_model (document)), "a 7: draw 10+20\n");
}

static void
test_text_and_json_lie_inside_each_other (void **state)
{
  static const char *const traces[] = {
    "{\"traceEvents\": [" JSON_EVENT "], \"systemTraceEvents\": \"" BEGIN "\\n" END "\\n\"}",
    "<html><script class='trace-data'>[" JSON_EVENT "]</script>"
    "<script class='trace-data'>" BEGIN "\n" END "</script>"
    "<script class='trace-data'>{\"traceEvents\": [" JSON_EVENT "], "
    "\"metadata\": {\"clock-domain\": \"SYSTRACE\"}}</script>",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    {
      g_autoptr (TrcDocument) document = load (traces[i]);

      assert_made_string (trc_test_describe_problems (document), "");
      assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                          "draw 10+20 @0; load 1000+2000 @0");
    }
}

/* Large enough for three pieces, with a loss that reaches across all of them. */
static void
test_pieces_are_joined (void **state)
{
  g_autoptr (GString) text =
      g_string_new ("old-7 [003] 0.000000001: tracing_mark_write: B|7|all\n");
  g_autoptr (TrcDocument) document = NULL;
  const TrcModel *model;
  const TrcMessage *losses;
  guint n_events = 2;

  for (; text->len < (gsize) 9 * 1024 * 1024; n_events++)
    g_string_append_printf (text, "<idle>-0 [000] 0.%09u: cpu_idle: state=1 %300s\n", n_events, "");
  g_string_append (text, "CPU:3 [LOST 31 EVENTS]\n"
                         "new-7 [003] 1.000000001: tracing_mark_write: E\n"
                         "CPU:3 [2 EVENTS DROPPED]\n"
                         "CPU:4 [EVENTS DROPPED]\n");
  document = load (text->str);
  model = trc_document_get_model (document);
  losses = (const TrcMessage *) model->marks.store->losses->data;

  assert_made_string (trc_describe_rows (model), "new 7: all 1+1000000000\n");
  assert_int_equal (model->marks.store->n_events, n_events);
  assert_int_equal (model->marks.store->losses->len, 3);
  assert_int_equal (losses[0].count, 31);
  assert_int_equal (losses[0].time_ns, 1);
  assert_int_equal (losses[0].duration_ns, TRC_NS_PER_S);
  assert_int_equal (losses[1].count, 2);
  assert_int_equal (losses[2].count, 0);
}

static void
test_the_layouts_of_function_graph_agree (void **state)
{
  static const char *const traces[] = {
    "# tracer: function_graph\n"
    " 0.000010 |   1)  app-7  |               |  read() {\n"
    " 0.000011 |   1)  app-7  |   0.500 us    |    check();\n"
    " 0.000020 |   1)  app-7  | + 10.250 us   |  }\n",

    /* From trace_pipe, with flags, arguments and results, and after a migration. */
    "0.000010 |   1)  app-7  |  d..1. |               |  read(fd=3) { /* <-caller+0x1/0x2 */\n"
    "0.000011 |   1)  app-7  |  d..1. |   ==========> |\n"
    "0.000011 |   1)  app-7  |  d..1. |   0.500 us    |    check [ext4](); /* ret=0x0 */\n"
    "0.000020 |   0)  app-7  |  d..1. | + 10.250 us   |  } /* read = -22 */\n",

    /* Only the switch says whose the lines before it are. */
    "10 us |   1)               |  read() {\n"
    "11 us |   1)   0.500 us    |    check();\n"
    " ------------------------------------------\n"
    " 1)  app-7  =>  <idle>-0\n"
    " 0)  <idle>-0  =>  app-7\n"
    "20 us |   0) + 10.250 us   |  }\n",

    /* A ring buffer that has wrapped. */
    "0.000011 |   1)  app-7  |   0.500 us    |    check();\n"
    "0.00002025 |   1)  app-7  | + 10.250 us   |  } /* read */\n",

    "app-7 [001] 0.000010: funcgraph_entry:                   |  read() { (0)\n"
    "app-7 [001] 0.000011: funcgraph_entry:        0.500 us   |    check(); (1)\n"
    "app-7 [001] 0.000020: funcgraph_exit:       + 10.250 us  |  } (0)\n",

    "app-7 [001] 0.000010: funcgraph_entry: func=read depth=0\n"
    "app-7 [001] 0.000011: funcgraph_entry: --> check (1)\n"
    "app-7 [001] 0.000011: funcgraph_exit: <-- check (1) (start: 100  end: 2f4) over: 0\n"
    "app-7 [001] 0.000020: funcgraph_exit: func=read depth=0 calltime=0x0 rettime=0x280a\n",

    /* With --ts-diff, and from a trace-cmd that writes no "0x". */
    "app-7 [001] 0.000010:        funcgraph_entry: func=read depth=0\n"
    "app-7 [001] 0.000011: (+1)   funcgraph_entry: func=check depth=1\n"
    "app-7 [001] 0.000011: (+0)   funcgraph_exit: func=check depth=1 calltime=100 rettime=2f4\n"
    "app-7 [001] 0.000020: (+9)   funcgraph_exit: func=read depth=0 calltime=0 rettime=280a\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    assert_rows (traces[i], "app 7: read 10000+10250, check 11000+500\n");

  assert_made_string (
      describe_event ("1.000000 | 0) 0.5 us |  f(n=1); /* = -2 */", TRC_SCOPE_PAYLOAD),
      "kernel call: args: “n=1”, retval: “-2”");
}

static void
test_calls_keep_their_durations_where_times_are_rounded (void **state)
{
  assert_rows ("0.000100 | 0) app-7 |            |  outer() {\n"
               "0.000100 | 0) app-7 | 0.300 us   |    a();\n"
               "0.000101 | 0) app-7 | 0.300 us   |    b();\n"
               "0.000101 | 0) app-7 | 0.900 us   |  }\n",
               "app 7: outer 100000+900, a 100000+300, b 100600+300\n");
}

static void
test_made_up_times_are_called_so_and_give_no_states (void **state)
{
  g_autoptr (TrcDocument) document =
      load (" 0)               |  outer() {\n"
            " 0)   2.000 us    |    inner();\n"
            " 0)               |    /* sched_switch: prev_comm=application prev_pid=7 prev_prio=1 "
            "prev_state=S ==> next_comm=b next_pid=8 next_prio=1 */\n"
            " 0) # 1500.000 us |  }\n"
            " 0)   1.000 us    |  next();\n"
            " 0)  applica-7  =>  b-8\n");
  g_autofree char *problems = trc_test_describe_problems (document);
  g_autofree char *rows = trc_describe_rows (trc_document_get_model (document));

  assert_contains (problems, "those shown are not real");
  assert_false (trc_problems_has_damage (trc_document_get_problems (document)));
  assert_contains (rows, "outer 0+1500000, inner 0+2000, next 1500000+1000\n");
  assert_null (strstr (rows, "Running"));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_every_head_is_read),
    cmocka_unit_test (test_every_body_is_read),
    cmocka_unit_test (test_the_shapes_of_a_switch_agree),
    cmocka_unit_test (test_state_letters_become_bits),
    cmocka_unit_test (test_system_calls_and_interrupts_become_spans),
    cmocka_unit_test (test_marks_pair_and_tell_the_process),
    cmocka_unit_test (test_the_wrapping_makes_no_difference),
    cmocka_unit_test (test_text_between_events_is_named),
    cmocka_unit_test (test_text_and_json_lie_inside_each_other),
    cmocka_unit_test (test_pieces_are_joined),
    cmocka_unit_test (test_the_layouts_of_function_graph_agree),
    cmocka_unit_test (test_calls_keep_their_durations_where_times_are_rounded),
    cmocka_unit_test (test_made_up_times_are_called_so_and_give_no_states),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
