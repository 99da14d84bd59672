/* Which thread an id stands for, and which of its states a trace can show. */

#include "analysis/trc-thread-times.h"
#include "model/rules/trc-linux-state.h"
#include "support/trc-plain-events.h"

static char *
describe_states (const char *trace_text, gint64 tid)
{
  g_autoptr (TrcModel) model = trc_derive_from_text ("", trace_text);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < model->n_marks; i++)
    {
      TrcMark mark = trc_model_get_mark (model, i);

      if (mark.row->kind == TRC_ROW_KIND_STATES && mark.row->thread->tid == tid)
        g_string_append_printf (
            text, "%s %d-%d;",
            trc_thread_state_get_name (trc_model_get_state (model, mark.signature->id)),
            (int) (mark.time.begin_ns / TRC_NS_PER_MS), (int) (mark.time.end_ns / TRC_NS_PER_MS));
    }

  return g_string_free (text, FALSE);
}

static void
test_a_thread_woken_onto_a_missing_cpu_does_not_wait (void **state)
{
  assert_made_string (
      describe_states ("1000000 c0 sched_switch prev_tid=0 next_tid=7\n"
                       "2000000 c0 sched_switch prev_tid=7 prev_state=1 next_tid=8\n"
                       "10000000 c0 sched_waking tid=7 target_cpu=0\n"
                       "11000000 c0 sched_wakeup tid=7 target_cpu=2\n"
                       "900000000 c0 sched_waking tid=7 target_cpu=2\n"
                       "901000000 c0 sched_wakeup tid=7 target_cpu=0\n"
                       "905000000 c0 sched_switch prev_tid=8 prev_state=0 next_tid=7\n"
                       "906000000 c0 sched_switch prev_tid=7 prev_state=1 next_tid=8\n"
                       "999000000 c0 tick\n",
                       7),
      "Running 1-2;Sleeping 2-10;Waiting for CPU 900-905;Running 905-906;");
}

static void
test_states_before_a_ring_has_every_cpu_are_unknown (void **state)
{
  const char *trace_text = "1000000 c0 sched_switch prev_tid=0 next_tid=7\n"
                           "2000000 c0 sched_switch prev_tid=7 prev_state=256 next_tid=8\n"
                           "3000000 c0 sched_switch prev_tid=8 prev_state=1 next_tid=0\n"
                           "900000000 c1 sched_switch prev_tid=0 next_tid=7\n"
                           "910000000 c1 sched_switch prev_tid=7 prev_state=0 next_tid=8\n"
                           "1500000000 c0 sched_switch prev_tid=0 next_tid=7\n";

  assert_made_string (describe_states (trace_text, 7),
                      "Running 1-2;Running 900-910;Waiting for CPU 910-1500;Running 1500-1500;");
  assert_made_string (describe_states (trace_text, 8), "Running 2-3;Running 910-1500;");
}

static void
test_no_thread_waits_for_an_idle_cpu_while_another_is_missing (void **state)
{
  assert_made_string (describe_states ("1000000 c0 sched_switch prev_tid=9 next_tid=0\n"
                                       "2000000 c0 sched_waking tid=8 target_cpu=1\n"
                                       "3000000 c0 sched_waking tid=7 target_cpu=0\n"
                                       "500000000 c0 sched_switch prev_tid=0 next_tid=7\n",
                                       7),
                      "Running 500-500;");
}

static void
test_a_quiet_cpu_is_not_missing (void **state)
{
  assert_made_string (
      describe_states ("1000000 c0 sched_switch prev_tid=0 next_tid=7\n"
                       "2000000 c0 sched_switch prev_tid=7 prev_state=2 next_tid=0\n"
                       "900000000 c0 sched_wakeup tid=7 target_cpu=1\n"
                       "902000000 c1 sched_switch prev_tid=0 next_tid=7\n",
                       7),
      "Running 1-2;Blocked 2-900;Waiting for CPU 900-902;Running 902-902;");
}

static void
test_prev_state_is_read_by_the_kernel_s_version (void **state)
{
  static const struct
  {
    const char *release;
    gint64 bits;
    TrcThreadState state;
    gboolean is_dead;
  } cases[] = {
    { "3.2.0-4", 512, TRC_THREAD_RUNNABLE }, { "4.9.0", 512, TRC_THREAD_SLEEPING },
    { "4.9.0", 130, TRC_THREAD_BLOCKED },    { "4.9.0", 1026, TRC_THREAD_SLEEPING },
    { "4.9.0", 4096, TRC_THREAD_RUNNABLE },  { "4.9.0", 64, TRC_THREAD_UNKNOWN, TRUE },
    { "4.14.1", 64, TRC_THREAD_SLEEPING },   { "6.1", 128, TRC_THREAD_SLEEPING },
    { "6.1", 256, TRC_THREAD_RUNNABLE },     { "6.1", 32, TRC_THREAD_UNKNOWN, TRUE },
    { "", 64, TRC_THREAD_UNKNOWN },          { "custom", 512, TRC_THREAD_UNKNOWN },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      TrcTrace trace = { 0 };
      gboolean is_dead;

      trc_attributes_set (&trace.environment, "kernel_release",
                          g_variant_new_string (cases[i].release));
      assert_int_equal (trc_linux_read_state (trc_linux_get_era (&trace), cases[i].bits, &is_dead),
                        cases[i].state);
      assert_int_equal (is_dead, cases[i].is_dead);
      trc_attributes_clear (&trace.environment);
    }
}

static void
test_an_id_used_again_in_one_process_is_another_thread (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (
      "", "10 c0 sched_process_fork child_tid=7 child_pid=5 child_comm=first\n"
          "11 c0 sched_wakeup_new tid=7\n"
          "20 c0 sched_switch prev_tid=0 next_tid=7\n"
          "25 c0 sched_process_exit tid=7\n"
          "30 c0 sched_switch prev_tid=7 prev_state=16 next_tid=0\n"
          "40 c0 sched_process_fork child_tid=7 child_pid=5 child_comm=second\n"
          "41 c0 sched_wakeup_new tid=7\n"
          "50 c0 sched_switch prev_tid=0 next_tid=7\n"
          "90 c0 sched_switch prev_tid=7 prev_state=2 next_tid=0\n"
          "99 c0 tick\n");
  g_autoptr (GArray) list = trc_list_thread_times (model, &(TrcSelection){ { 22, 95 } }, NULL);
  const TrcThreadTimes *times = (const TrcThreadTimes *) list->data;

  assert_int_equal (list->len, 2);
  assert_string_equal (times[0].thread->name, "second");
  assert_int_equal (times[0].thread->life.begin_ns, 40);
  assert_memory_equal (times[0].times_ns, ((gint64[]){ 1, 40, 9, 0, 5 }), sizeof times->times_ns);
  assert_string_equal (times[1].thread->name, "first");
  assert_true (trc_range_equal (times[1].thread->life, (TrcRange){ 10, 30 }));
  assert_memory_equal (times[1].times_ns, ((gint64[]){ 0, 8, 0, 0, 0 }), sizeof times->times_ns);
  assert_ptr_equal (times[0].thread->process, times[1].thread->process);
}

static void
test_a_pid_used_again_is_another_process (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (
      "", "10 c0 sched_process_fork child_tid=100 child_pid=100 child_comm=first\n"
          "12 c0 sched_process_fork child_tid=105 child_pid=100 child_comm=early\n"
          "20 c0 sched_switch prev_tid=0 next_tid=105\n"
          "22 t105 before\n"
          "24 c0 sched_switch prev_tid=105 prev_state=16 next_tid=100\n"
          "30 c0 sched_switch prev_tid=100 prev_state=16 next_tid=0\n"
          "40 c0 sched_process_fork child_tid=100 child_pid=100 child_comm=second\n"
          "42 c0 sched_process_fork child_tid=105 child_pid=100 child_comm=late\n"
          "50 c0 sched_switch prev_tid=0 next_tid=105\n"
          "52 t105 after\n"
          "90 c0 sched_switch prev_tid=105 prev_state=16 next_tid=0\n");
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < model->n_marks; i++)
    {
      TrcMark mark = trc_model_get_mark (model, i);

      if (mark.row->thread != NULL && mark.row->thread->tid == 105)
        g_string_append_printf (text, "%s/%s;", mark.row->process->command_line,
                                mark.signature->name->text);
    }

  assert_string_equal (text->str, "second/Running;second/after;first/Running;first/before;");
}

/* ftrace lists one name for each id, which is the last. */
static void
test_threads_of_one_id_keep_their_own_names (void **state)
{
  const char *text =
      "x-0 [000] d..3 1.000: sched_switch: prev_comm=x prev_pid=0 prev_prio=1 prev_state=R "
      "==> next_comm=cc next_pid=5 next_prio=1\n"
      "cc-5 [000] d..3 1.002: sched_switch: prev_comm=cc prev_pid=5 prev_prio=1 prev_state=X "
      "==> next_comm=x next_pid=0 next_prio=1\n"
      "x-0 [000] d..3 1.003: sched_switch: prev_comm=x prev_pid=0 prev_prio=1 prev_state=R "
      "==> next_comm=ld next_pid=5 next_prio=1\n"
      "ld-5 [000] d..3 1.004: sched_switch: prev_comm=ld prev_pid=5 prev_prio=1 prev_state=S "
      "==> next_comm=x next_pid=0 next_prio=1\n";
  g_autoptr (TrcDocument) document =
      trc_test_load (trc_test_save ("trace", text, strlen (text)), NULL);
  const GPtrArray *threads = trc_document_get_model (document)->threads;

  assert_int_equal (threads->len, 2);
  assert_string_equal (((const TrcThread *) threads->pdata[0])->name, "cc");
  assert_string_equal (((const TrcThread *) threads->pdata[1])->name, "ld");
}

static void
test_a_program_s_thread_is_the_kernel_s_only_in_the_same_process (void **state)
{
  g_autoptr (TrcModel) model =
      trc_derive_from_text ("", "0 c0 lttng_statedump_process_state tid=105 pid=1\n"
                                "10 c0 sched_switch prev_tid=0 next_tid=105\n"
                                "20 c0 sched_switch prev_tid=105 prev_state=1 next_tid=106\n"
                                "21 t105 sandboxed\n"
                                "22 t106 plain\n");

  assert_int_equal (model->threads->len, 3);
  for (guint i = 0; i < model->threads->len; i++)
    {
      const TrcThread *thread = model->threads->pdata[i];

      assert_int_equal (thread->states == NULL, thread->tid == 105 && thread->process->pid == 100);
      assert_int_equal (thread->rows->len, thread->tid == 106 ? 2 : 1);
    }
}

static void
test_zephyr_s_calls_pair_within_their_thread (void **state)
{
  assert_derived ("",
                  "1 c-1 thread_switched_in thread_id=1 name=alpha\n"
                  "2 c-1 take_enter\n"
                  "3 c-1 thread_switched_out thread_id=1 name=alpha\n"
                  "4 c-1 thread_switched_in thread_id=2 name=beta\n"
                  "5 c-1 take_enter\n"
                  "7 c-1 thread_switched_out thread_id=2 name=beta\n"
                  "8 c-1 thread_switched_in thread_id=1 name=alpha\n"
                  "9 c-1 take_exit\n"
                  "20 c-1 thread_switched_out thread_id=1 name=alpha\n"
                  "21 c-1 thread_switched_in thread_id=3 name=idle\n",
                  "CPU -1: alpha 1 1+2, beta 2 4+3, alpha 1 8+12\n"
                  "alpha 1: Running 1+2, Running 8+12\n"
                  "alpha 1 calls: take 2+7\n"
                  "beta 2: Running 4+3\n"
                  "beta 2 calls: take 5+open\n");
}

static void
test_threads_interrupts_and_instants_of_a_cpu_share_no_lane (void **state)
{
  g_autoptr (TrcModel) model =
      trc_derive_from_text ("", "10 c0 irq_handler_entry irq=3 name=eth\n"
                                "12 c0 tick\n"
                                "15 c0 irq_handler_exit irq=3\n"
                                "20 c0 sched_switch prev_tid=0 next_tid=7 next_comm=make\n"
                                "30 c0 irq_handler_entry irq=3 name=eth\n"
                                "35 c0 irq_handler_exit irq=3\n"
                                "40 c0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n"
                                "50 c0 tick\n");
  const TrcRow *cpu = model->rows->pdata[0];
  GString *text = g_string_new (NULL);

  for (guint depth = 0; depth < cpu->n_lanes; depth++)
    for (guint i = 0; i < cpu->lanes[depth].length; i++)
      g_string_append_printf (text, "%u:%d ", depth,
                              (int) trc_model_get_mark_at (model, cpu, depth, i).time.begin_ns);

  assert_made_string (g_string_free (text, FALSE), "0:20 1:10 1:30 2:12 2:50 ");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_threads_interrupts_and_instants_of_a_cpu_share_no_lane),
    cmocka_unit_test (test_a_thread_woken_onto_a_missing_cpu_does_not_wait),
    cmocka_unit_test (test_states_before_a_ring_has_every_cpu_are_unknown),
    cmocka_unit_test (test_no_thread_waits_for_an_idle_cpu_while_another_is_missing),
    cmocka_unit_test (test_a_quiet_cpu_is_not_missing),
    cmocka_unit_test (test_prev_state_is_read_by_the_kernel_s_version),
    cmocka_unit_test (test_an_id_used_again_in_one_process_is_another_thread),
    cmocka_unit_test (test_a_pid_used_again_is_another_process),
    cmocka_unit_test (test_threads_of_one_id_keep_their_own_names),
    cmocka_unit_test (test_a_program_s_thread_is_the_kernel_s_only_in_the_same_process),
    cmocka_unit_test (test_zephyr_s_calls_pair_within_their_thread),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
