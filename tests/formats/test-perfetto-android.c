/* What the kernel, the compositor, the probes and the profilers put into a Perfetto trace. */

#include "analysis/calls/trc-flame.h"
#include "model/trc-waker.h"
#include "trc-perfetto-writer.h"

static void
test_switches_become_running_threads (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { ftrace { cpu 2"
      "  kernel_event { at 10 by 0 switch { 1 'idle' 2 0 4 0 5 'worker' 6 21 } }"
      "  kernel_event { at 30 by 21 switch { 1 'worker' 2 21 4 2 5 'idle' 6 0 } } } }"
      "packet { tree { tree_process { pid 20 3 '/bin/make' 3 'all' } tree_thread { 1 21 3 20 } } "
      "}");

  assert_marks (document, "/CPU 2: worker 21 10+20; make/worker 21: Running 10+20; "
                          "make/worker 21: Blocked 30+open");
}

static void
test_each_machine_has_its_own_cpus_and_threads (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { 45 { 1 { 3 '4.9.0' } } }"
      "packet { ftrace { cpu 0 kernel_event { at 10 by 0 switch { 2 0 5 'host' 6 7 } }"
      "  kernel_event { at 30 by 7 switch { 2 7 4 512 6 0 } } } }"
      "packet { 98 2 ftrace { cpu 0 kernel_event { at 12 by 0 switch { 2 0 5 'guest' 6 7 } }"
      "  kernel_event { at 14 by 7 switch { 2 7 4 512 6 0 } } } }");

  assert_marks (document, "/CPU 0: host 7 10+20; /host 7: Running 10+20; "
                          "/CPU 0 of machine 2: guest 7 12+2; /guest 7: Running 12+2; "
                          "/host 7: Sleeping 30+open");
}

static void
test_marks_go_to_the_thread_that_had_the_id (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { ftrace { cpu 0 kernel_event { at 1 by 1 new_task { 1 9 2 'old' 3 0 } }"
      "  kernel_event { at 2 by 9 print { text 'I|9|early' } }"
      "  kernel_event { at 3 by 1 new_task { 1 8 2 'parent' 3 0 } }"
      "  kernel_event { at 4 by 8 new_task { 1 9 2 'new' 3 0x10000 } }"
      "  kernel_event { at 5 by 9 print { text 'I|8|late' } } } }");

  assert_marks (document, "old/old 9: early 2+0; parent/new 9: late 5+0");
}

/* The writer would compress a message in field 50, so those are bytes: the calls 100 and 102, and
 * the reply 101 to thread 7. */
static void
test_binder_calls_are_on_their_threads_without_switches (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { ftrace { cpu 0 kernel_event { at 1 by 7 50 '\010\144' }"
      "  kernel_event { at 2 by 8 51 { 1 100 } } kernel_event { at 5 by 8 50 "
      "'\010\145\040\007\050\001' } } "
      "}"
      "packet { ftrace { cpu 1 kernel_event { at 6 by 7 51 { 1 101 } }"
      "  kernel_event { at 7 by 7 50 '\010\146' } kernel_event { at 9 by 7 486 { 1 0x7205 } } } }");

  assert_marks (document, "/Thread 7: binder transaction 1+5; /Thread 8: binder reply 2+3; "
                          "/Thread 7: binder transaction failed 7+2");
  assert_int_equal (trc_document_get_model (document)->flows->len, 2);
}

#define COMPACT_SWITCH(cpu, time, tid, more)                                                    \
  "packet { ftrace { cpu " #cpu " " more " compact { comm 't" #tid "' switch_times [" #time "]" \
  " states [1] next_tids [" #tid "] next_priorities [120] next_comms [0] } } }"

static void
test_compact_switches_know_the_thread_before (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { ftrace { cpu 0 compact { comm 'a' comm 'b'"
      "  switch_times [10 5] states [0 2] next_tids [1 2] next_priorities [-1 9] next_comms [0 1]"
      "  waking_times [12] woken_tids [2] woken_cpus [3] woken_priorities [9] woken_comms [1] } } }"
      "packet { ftrace { cpu 0 } }" COMPACT_SWITCH (1, 20, 3, "") COMPACT_SWITCH (0, 30, 4, ""));

  assert_payloads (document, "prev_state: 0, next_comm: “a”, next_pid: 1, next_prio: -1; "
                             "comm: “b”, pid: 2, prio: 9, target_cpu: 3; "
                             "prev_comm: “a”, prev_pid: 1, prev_prio: -1, "
                             "prev_state: 2, next_comm: “b”, next_pid: 2, next_prio: 9; "
                             "prev_state: 1, next_comm: “t3”, next_pid: 3, next_prio: 120; "
                             "prev_comm: “b”, prev_pid: 2, prev_prio: 9, "
                             "prev_state: 1, next_comm: “t4”, next_pid: 4, next_prio: 120");
  assert_problems (document, "");
}

static void
test_flags_and_kernel_symbols_explain_a_wait (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { 12 { 26 { iid 4 text 'filemap_fault' } } ftrace { cpu 0"
      "  kernel_event { at 25 by 2 18 { 1 1 2 4 3 1 } }"
      "  kernel_event { at 75 by 2 5 16 20 { 2 1 5 0 } }"
      "  compact { comm 'a' switch_times [10 10 10 10 20 10 10] states [0 2 0 1 0 1 0]"
      "    next_tids [1 2 1 2 1 2 1] next_priorities [0 0 0 0 0 0 0] next_comms [0 0 0 0 0 0 0]"
      "    waking_times [24 26] woken_tids [1 1] woken_cpus [0 0] woken_priorities [0 0]"
      "    woken_comms [0 0] 12 [9 1] } } }");
  const TrcModel *model = trc_document_get_model (document);
  const TrcRow *states = ((const TrcThread *) model->threads_by_tid->pdata[0])->states;
  const TrcWakerKind kinds[] = { TRC_WAKER_INTERRUPT, TRC_WAKER_THREAD, TRC_WAKER_INTERRUPT };
  g_auto (TrcEvent) buffer = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      TrcMark sleep = trc_model_get_mark_at (model, states, 0, 3 * i + 1);

      assert_int_equal (trc_model_find_waker (model, &sleep, &buffer).kind, kinds[i]);
      assert_string_equal (trc_model_read_mark_message (model, sleep.id, &buffer),
                           i == 0 ? "in filemap_fault, for I/O" : "");
    }
}

static void
test_lost_events_are_a_gap (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (COMPACT_SWITCH (
      0, 10, 1, "") COMPACT_SWITCH (1, 20, 2, "") COMPACT_SWITCH (0, 50, 3, "events_lost 1"));
  const TrcRange *loss = trc_model_find_loss (trc_document_get_model (document), 0);
  g_autofree char *payloads = trc_perfetto_describe_fields (document, TRC_SCOPE_PAYLOAD);
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_true (loss != NULL && trc_range_equal (*loss, (TrcRange){ 10, 50 }));
  assert_null (strstr (payloads, "prev_pid"));
  assert_contains (problems, "The kernel discarded");
}

static void
test_marks_and_new_tasks_tell_the_process (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { ftrace { cpu 0"
      "  kernel_event { at 10 by 8 print { text 'B|7|draw\n' } }"
      "  kernel_event { at 11 by 8 new_task { 1 9 2 'helper' 3 0x10000 } }"
      "  kernel_event { at 12 by 9 329 { 1 3 2 5 } } kernel_event { at 14 by 9 330 { 1 3 2 0 } }"
      "  kernel_event { at 15 by 8 print { text 'C|7|queue|2\n' } }"
      "  kernel_event { at 16 by 8 frequency { 1 300000 2 4 } } } }"
      "packet { ftrace { cpu 1 kernel_event { at 20 by 8 print { text 'E|7\n' } } } }"
      "packet { tree { tree_process { pid 7 3 'com.example:ui' } } }");

  assert_marks (document, "com.example:ui/Thread 8: draw 10+10; com.example:ui/helper 9: 3 12+2");
  assert_made_string (trc_perfetto_describe_samples (document),
                      "/queue 15=2; cpu_frequency/CPU 4 16=300000kHz");
}

static void
test_other_kernel_events_are_listed (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { ftrace { cpu 3 kernel_event { at 1 by 5 9999 { 1 -2 3 'x' } }"
      "  kernel_event { at 2 by 6 generic { 1 'own_event' 2 { 1 'size' 5 12 } } } } }");
  const TrcStore *store = trc_document_get_model (document)->marks.store;

  assert_marks (document, "");
  assert_string_equal (trc_signature_get_event_name (trc_store_get_signature (store, 0)),
                       "ftrace_9999");
  assert_string_equal (trc_signature_get_event_name (trc_store_get_signature (store, 1)),
                       "own_event");
  assert_payloads (document, "field_1: -2, field_3: “x”; size: 12");
  assert_made_string (trc_perfetto_describe_fields (document, TRC_SCOPE_COMMON_CONTEXT),
                      "cpu: 3, common_pid: 5; cpu: 3, common_pid: 6");
}

static void
test_kernel_times_move_to_the_main_clock (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { snapshot { main_clock 3 clock { id 3 reading 0 } clock { id 6 reading 100 }"
      "                    clock { id 5 reading 200 } } }"
      "packet { ftrace { kernel_event { at 101 by 1 print { text 'I|1|boot' } } } }"
      "packet { ftrace { 5 4 kernel_event { at 202 by 1 print { text 'I|1|raw' } } } }"
      "packet { ftrace { 5 2 6 900 7 100 kernel_event { at 903 by 1 print { text 'I|1|global' } } "
      "} }");

  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                      "boot 1+0 @0; raw 2+0 @0; global 3+0 @0");
}

static void
test_frames_pair_by_cookie (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { tree { tree_process { pid 7 3 'app' } tree_process { pid 8 3 'sf' } } }"
      "packet { time 10 frame { expected_surface { cookie 1 2 50 3 60 4 7 5 'Bar' } } }"
      "packet { time 11 frame { actual_surface { cookie 2 2 50 3 60 4 7 5 'Bar' 6 2 7 0 9 66 } } }"
      "packet { time 12 frame { expected_display { cookie 3 2 60 3 8 } } }"
      "packet { time 13 frame { actual_display { cookie 4 2 60 3 8 4 1 5 1 7 1 } } }"
      "packet { time 20 frame { frame_end { cookie 1 } } }"
      "packet { time 30 frame { frame_end { cookie 4 } } }"
      "packet { time 40 frame { frame_end { cookie 2 } } }");
  const TrcModel *model = trc_document_get_model (document);

  assert_marks (document, "app/Expected frames: Expected surface frame 10+10; "
                          "app/Actual frames: Surface frame 11+29; "
                          "sf/Expected frames: Expected display frame 12+open; "
                          "sf/Actual frames: Display frame 13+17");
  assert_int_equal (trc_model_get_kind (model, trc_model_get_mark (model, 0).signature),
                    TRC_MARK_DISPLAY);
  assert_payloads (
      document, "token: 50, display_token: 60, layer_name: “Bar”; "
                "token: 50, display_token: 60, layer_name: “Bar”, present_type: Late (2), "
                "on_time: false, jank_type: App deadline missed | Compositor scheduling (0x42); "
                "token: 60; "
                "token: 60, present_type: On time (1), on_time: true, jank_type: None (0x1); ; ; ");
}

#define assert_counters(document, expected) \
  assert_made_string (trc_perfetto_describe_samples (document), expected)
#define APP "packet { tree { tree_process { pid 20 3 'app' } tree_thread { 1 21 2 'ui' 3 20 } } }"

static void
test_drivers_write_spans_and_counters (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      APP "packet { ftrace { cpu 0"
          "  kernel_event { at 1 by 21 331 { 1 1 2 'zero' 3 9 } } kernel_event { at 2 by 21 80 { 2 "
          "'mdss' 3 1 } }"
          "  kernel_event { at 3 by 21 348 { 2 'old' 3 0 } } kernel_event { at 4 by 21 467 { 2 66 "
          "4 'lwis' } }"
          "  kernel_event { at 5 by 21 484 { 4 69 } } kernel_event { at 6 by 21 331 { 1 2 } }"
          "  kernel_event { at 7 by 0 333 { 1 21 2 'a|b' 3 67 4 -3 } } } }");

  assert_marks (document, "app/ui 21: zero 1+5; app/ui 21: mdss 2+1; app/ui 21: lwis 4+1");
  assert_counters (document, "/a|b 7=-3");
  assert_int_equal (trc_document_get_model (document)->processes->len, 1);
}

static void
test_a_wake_lock_is_taken_once (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { ftrace { cpu 0 kernel_event { at 1 by 7 print { text 'S|7|Lock|0' } }"
      "  kernel_event { at 2 by 7 print { text 'S|7|Lock|0' } }"
      "  kernel_event { at 3 by 7 print { text 'S|7|Lock|1' } }"
      "  kernel_event { at 4 by 7 print { text 'F|7|Lock|0' } }"
      "  kernel_event { at 5 by 7 print { text 'S|7|Lock|0' } } } }");

  assert_marks (document, "Process 7/Lock: Lock 1+3; Process 7/Lock: Lock 3+open; "
                          "Process 7/Lock: Lock 5+open");
}

static void
test_kernel_events_may_describe_themselves (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { ftrace { cpu 0 kernel_event { at 1 by 5 65536 { 1 -4 2 'x' } }"
      "  kernel_event { at 2 by 5 414 { 1 7 } } kernel_event { at 3 by 5 9999 { 1 8 } } } }"
      "packet { ftrace { cpu 1 kernel_event { at 4 by 5 414 { 1 9 } }"
      "  11 { 1 65536 2 { 1 'own' 2 { 1 'count' 3 1 5 3 } 2 { 1 'label' 3 2 5 9 } } } } }");

  assert_payloads (document, "count: -4, label: “x”; field_1: 7; field_1: 8; field_1: 9");
  assert_problems (document, "t: These kernel events are only listed, with their fields by number: "
                             "dma_fence_init, ftrace_9999");
}

static void
test_system_calls_are_named_by_architecture (void **state)
{
  const char *const cases[][2] = { { "x86_64", "getrusage" },
                                   { "aarch64", "futex" },
                                   { "vax", "98" } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strdup_printf (
          "packet { 45 { 1 { 4 '%s' } } } packet { ftrace { cpu 0"
          "  kernel_event { at 1 by 7 329 { 1 98 } } kernel_event { at 2 by 7 330 { 1 98 } }"
          "  kernel_event { at 3 by 7 329 { 1 -1 } } kernel_event { at 4 by 7 330 { 1 -1 } } } }",
          cases[i][0]);
      g_autofree char *marks =
          g_strdup_printf ("/Thread 7: %s 1+1; /Thread 7: -1 3+1", cases[i][1]);
      g_autoptr (TrcDocument) document = trc_perfetto_load (text);

      assert_marks (document, marks);
    }
}

static void
test_memory_counts_for_the_process_whose_it_is (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      APP "packet { tree { tree_process { pid 3 3 'kswapd' } } } packet { ftrace { cpu 0"
          "  kernel_event { at 1 by 21 313 { 1 0 2 8192 3 1 4 77 } }"
          "  kernel_event { at 2 by 3 359 { 1 0 2 0 3 77 4 4096 } }"
          "  kernel_event { at 3 by 3 313 { 1 0 2 1 3 0 4 78 } }"
          "  kernel_event { at 4 by 0 13 { 1 0xffffffff 2 3 } }"
          "  kernel_event { at 5 by 20 313 { 1 0 2 512 3 1 4 79 } }"
          "  kernel_event { at 6 by 20 313 { 1 0 2 1 3 0 4 77 } }"
          "  kernel_event { at 7 by 20 313 { 1 0 2 0 3 0 4 79 } } } }");

  assert_counters (
      document,
      "rss_stat/Resident file memory 1=8192B; rss_stat_throttled/Resident file memory 2=4096B; "
      "cpu_idle/CPU 3 idle state 4=-1; rss_stat/Resident file memory 5=512B; "
      "rss_stat/Resident file memory 7=0B");
  assert_int_equal (trc_document_get_model (document)->processes->len, 2);
}

static void
test_statistics_and_power_are_counters (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { time 1 7 { 1 { 1 2 2 3 } } } packet { time 2 7 { 2 { 1 49 2 5 } } }"
      "packet { time 3 7 { 11 [300] } } packet { time 4 9 { 1 { 1 20 10 -900 } } }"
      "packet { time 5 38 { 3 -7 } } packet { time 6 71 { 1 0 2 0 3 64 } }"
      "packet { time 7 40 { 2 { 1 4 2 1 3 2500000 } } } packet { 40 { 1 { 1 4 2 'S2M' 3 'CPU' } } "
      "}");

  assert_counters (
      document,
      "Memory/MemFree 1=3072B; Virtual memory/pgfault 2=5; Frequencies/CPU 0 frequency 3=300kHz; "
      "Process/oom_score_adj 4=-900; Battery/Battery current 5=-7µA; "
      "gpu_mem_total/GPU 0 memory 6=64B; Power/S2M · CPU 1000000=2.5J");
  assert_problems (document, "");
}

/* CTF would write the odd ones as text, and they would be lost as counters. */
static void
test_the_samples_of_an_event_have_one_shape (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { time 1 9 { 1 { 1 20 3 1 10 5 } } } packet { time 2 38 { 1 4 2 0.5 } }");
  g_auto (TrcEvent) event = { 0 };

  for (TrcEventId id = 0; id < 2; id++)
    {
      trc_store_read_event (trc_document_get_model (document)->marks.store, id, &event);
      assert_int_equal (trc_event_find_field (&event, "samples.0")->length,
                        trc_event_find_field (&event, "samples.1")->length);
      assert_int_equal (trc_event_find_field (&event, "samples.0.value")->type,
                        trc_event_find_field (&event, "samples.1.value")->type);
    }
}

static void
test_a_gpu_counter_is_of_the_time_before (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { time 10 52 { 1 { 1 { 1 1 2 'Read' 7 7 8 22 } } 2 { 1 1 2 0 } } }"
      "packet { time 20 52 { 2 { 1 1 2 40 } } } packet { time 30 52 { 2 { 1 1 3 2.5 } } }");

  assert_counters (document, "GPU/Read 10=0B/s; GPU/Read 10=40B/s; GPU/Read 20=2.5B/s");
}

static void
test_logs_move_from_the_real_time (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { snapshot { clock { id 1 reading 1000 } clock { id 6 reading 0 } } }"
      "packet { time 9 39 { 1 { 2 20 5 1005 6 'Tag' 7 5 8 'slow' }"
      "                     1 { 1 2 5 1003 9 { 1 'n' 2 -4 } 9 { 1 's' 4 'x' } } } }"
      "packet { time 4 132 { 1 20 5 3 7 'failed' } }");
  const TrcStore *store = trc_document_get_model (document)->marks.store;

  assert_payloads (
      document,
      "buffer: “events”, message: “n=-4 s=x”; message: “failed”; domain: “Tag”, message: “slow”");
  assert_string_equal (trc_store_get_signature (store, 0)->name->text, "warning");
  assert_int_equal (trc_store_get_time (store, 0), 5);
}

static void
test_a_damaged_entry_keeps_those_before (void **state)
{
  g_autoptr (TrcDocument) document =
      trc_perfetto_load ("packet { seq 1 time 4 9 '\012\004\010\024\030\002\012\177\010' }");

  assert_counters (document, "Process/VmRSS 4=2048B");
  assert_true (trc_problems_has_damage (trc_document_get_problems (document)));
}

#define STACKS                                                                                   \
  "interned { 5 { iid 1 text 'main' } 5 { iid 2 text '_ZN2ui4drawEv' } 17 { iid 1 text 'a.so' }" \
  "  16 { iid 1 text 'id' } 19 { iid 1 2 1 7 1 } 6 { iid 1 2 1 } 6 { iid 2 2 2 }"                \
  "  6 { iid 3 3 1 4 64 } 7 { iid 1 2 [1 2] } 7 { iid 2 2 [1 3] } }"

/* As "time on tid: stack", joined by "; ". */
static char *
describe_stacks (TrcDocument *document)
{
  const TrcModel *model = trc_document_get_model (document);
  const TrcStackSamples *samples = trc_profile_load (model->profile, NULL, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < samples->length; i++)
    {
      TrcStackSample sample = trc_stack_samples_get (samples, i);
      g_autofree const char **functions = trc_call_site_list_functions (sample.site);
      g_autofree char *stack = g_strjoinv (">", (char **) functions);

      g_string_append_printf (text, "%s%d on %d: %s", i > 0 ? "; " : "",
                              (int) trc_store_get_time (model->marks.store, sample.event),
                              (int) sample.tid, stack);
    }

  return g_string_free (text, FALSE);
}

static gint64
weigh (TrcDocument *document, TrcWeight weight, gint64 from_ns)
{
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (TrcHeap) heap = trc_heap_new (model, NULL);
  g_autoptr (TrcFlame) flame =
      trc_flame_new (model, &(TrcSelection){ .range = { from_ns, 1000 } },
                     (TrcFlameOptions){ weight, .heap = heap }, NULL, NULL);

  return flame->nodes[0].total;
}

static void
test_perf_samples_take_later_symbols (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { seq 1 defaults { 12 { 1 { 2 100 4 1 } } } " STACKS " }"
      "packet { seq 1 time 1 66 { 2 20 3 21 4 1 } } packet { seq 1 time 2 66 { 2 20 3 21 4 2 } }"
      "packet { seq 1 time 3 66 { 2 20 3 21 18 2 } }"
      "packet { seq 2 defaults { 12 { 1 { 1 1 4 2 } } } " STACKS " }"
      "packet { seq 2 time 4 66 { 2 20 3 22 4 1 } }"
      "packet { 61 { 1 '/lib/a.so' 2 'id' 3 { 1 64 2 { 1 'inner' } 2 { 1 'outer' } } } }");
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_made_string (describe_stacks (document),
                      "1 on 21: main>ui::draw; 2 on 21: main>outer>inner; 4 on 22: main>ui::draw");
  assert_int_equal (weigh (document, TRC_WEIGHT_CPU, 0), 20 * TRC_NS_PER_MS);
  assert_contains (problems, "skipped or lost stack samples");
}

static void
test_streamed_samples_count_on_across_packets (void **state)
{
  g_autoptr (TrcDocument) document =
      trc_perfetto_load ("packet { seq 1 old_thread { pid 20 tid 21 reference_us 5 } " STACKS " }"
                         "packet { seq 1 54 { 1 [1 2] 2 [1 2] } } packet { seq 1 54 { 1 1 2 1 } }");

  assert_made_string (
      describe_stacks (document),
      "6000 on 21: main>ui::draw; 8000 on 21: main>[a.so]; 9000 on 21: main>ui::draw");
}

static void
test_v8_chunks_are_samples_of_the_profiled_thread (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      THREAD_TRACK
      "packet { track { uuid 2 thread { pid 10 tid 12 } } }"
      "packet { snapshot { clock { id 3 reading 0 } clock { id 6 reading 500 } } }"
      "packet { time 2 event { on 2 name 'ProfileChunk' legacy { phase 80 any_id 1 } annotation { "
      "key 'data' json '{"
      "  \"cpuProfile\":{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"f\"}}],"
      "  \"samples\":[1,1]},\"timeDeltas\":[1,2]}' } } }"
      "packet { time 1 event { on 1 name 'Profile' legacy { phase 80 any_id 1 }"
      "  annotation { key 'data' json '{\"startTime\":7}' } } }");

  assert_made_string (describe_stacks (document), "8500 on 11: f; 10500 on 11: f");
}

static void
test_heap_dumps_give_what_was_allocated_and_never_freed (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { seq 1 " STACKS " 37 { 5 { 1 20 9 10 2 { 1 1 2 100 3 20 } } 6 1 } }"
      "packet { seq 1 37 { 5 { 1 20 9 10 2 { 1 2 2 7 } } } }"
      "packet { seq 1 37 { 5 { 1 20 9 20 2 { 1 1 2 150 3 120 } 2 { 1 2 2 7 3 7 } } } }"
      "packet { seq 1 37 { 5 { 1 20 9 30 2 { 1 1 2 200 3 140 } } } }");
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (TrcHeap) heap = trc_heap_new (model, NULL);
  g_autofree TrcHeapCurve *curve = trc_heap_dup_curve (heap, model, TRC_SELECT_ALL);

  assert_int_equal (curve->peak, 87);
  assert_int_equal (curve->last, 60);
  assert_counters (document, "Memory/Heap 10=87B; Memory/Heap 20=30B; Memory/Heap 30=60B");
  assert_int_equal (weigh (document, TRC_WEIGHT_BYTES, 0), 207);
  assert_int_equal (weigh (document, TRC_WEIGHT_UNFREED, 0), 60);
  assert_int_equal (weigh (document, TRC_WEIGHT_BYTES, 15), 100);
  assert_int_equal (weigh (document, TRC_WEIGHT_UNFREED, 15), 30);
  assert_problems (document, "");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_switches_become_running_threads),
    cmocka_unit_test (test_each_machine_has_its_own_cpus_and_threads),
    cmocka_unit_test (test_marks_go_to_the_thread_that_had_the_id),
    cmocka_unit_test (test_compact_switches_know_the_thread_before),
    cmocka_unit_test (test_flags_and_kernel_symbols_explain_a_wait),
    cmocka_unit_test (test_binder_calls_are_on_their_threads_without_switches),
    cmocka_unit_test (test_lost_events_are_a_gap),
    cmocka_unit_test (test_marks_and_new_tasks_tell_the_process),
    cmocka_unit_test (test_other_kernel_events_are_listed),
    cmocka_unit_test (test_kernel_times_move_to_the_main_clock),
    cmocka_unit_test (test_frames_pair_by_cookie),
    cmocka_unit_test (test_drivers_write_spans_and_counters),
    cmocka_unit_test (test_a_wake_lock_is_taken_once),
    cmocka_unit_test (test_kernel_events_may_describe_themselves),
    cmocka_unit_test (test_system_calls_are_named_by_architecture),
    cmocka_unit_test (test_memory_counts_for_the_process_whose_it_is),
    cmocka_unit_test (test_statistics_and_power_are_counters),
    cmocka_unit_test (test_the_samples_of_an_event_have_one_shape),
    cmocka_unit_test (test_a_gpu_counter_is_of_the_time_before),
    cmocka_unit_test (test_logs_move_from_the_real_time),
    cmocka_unit_test (test_a_damaged_entry_keeps_those_before),
    cmocka_unit_test (test_perf_samples_take_later_symbols),
    cmocka_unit_test (test_streamed_samples_count_on_across_packets),
    cmocka_unit_test (test_v8_chunks_are_samples_of_the_profiled_thread),
    cmocka_unit_test (test_heap_dumps_give_what_was_allocated_and_never_freed),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
