/* Who woke a thread, who held its CPU, and what it slept on. */

#include "analysis/trc-thread-times.h"
#include "analysis/trc-wakeups.h"
#include "model/trc-cpu-holders.h"
#include "support/trc-plain-events.h"
#include "support/trc-syscap.h"

/* Thread 7 sleeps from 10 on. Thread 8 runs on CPU 0, and 9 on CPU 1. */
#define ASLEEP                                                 \
  "1 c0 sched_switch prev_tid=0 next_tid=7 next_comm=app\n"    \
  "2 c1 sched_switch prev_tid=0 next_tid=9 next_comm=server\n" \
  "10 c0 sched_switch prev_tid=7 prev_state=1 next_tid=8 next_comm=make\n"

#define RUNS "90 c0 sched_switch prev_tid=8 prev_state=0 next_tid=7\n99 c0 tick\n"

static const TrcThread *
get_thread (const TrcModel *model, gint64 tid)
{
  for (guint i = 0; i < model->threads->len; i++)
    if (((const TrcThread *) model->threads->pdata[i])->tid == tid)
      return model->threads->pdata[i];

  g_assert_not_reached ();
}

static TrcMark
get_state (const TrcModel *model, gint64 tid, guint index)
{
  return trc_model_get_mark_at (model, get_thread (model, tid)->states, 0, index);
}

static char *
describe_waker (const TrcModel *model, gint64 tid, guint index)
{
  static const char *const kinds[] = {
    "unknown", "nobody", "thread", "parent", "timer", "interrupt"
  };
  TrcMark state = get_state (model, tid, index);
  g_auto (TrcEvent) buffer = { 0 };
  TrcWaker waker = trc_model_find_waker (model, &state, &buffer);
  GString *text = g_string_new (kinds[waker.kind]);

  if (waker.thread != NULL)
    g_string_append_printf (text, " %d", (int) waker.thread->tid);
  if (waker.name != NULL)
    g_string_append_printf (text, " %s", waker.name);
  if (waker.interrupted != NULL)
    g_string_append_printf (text, " in %d", (int) waker.interrupted->tid);
  if (waker.cpu != TRC_CPU_NONE)
    g_string_append_printf (text, " on %d", waker.cpu);

  return g_string_free (g_string_append (text, waker.is_guess ? "?" : ""), FALSE);
}

static char *
describe_holders (const TrcModel *model, TrcRange range)
{
  g_autoptr (GArray) holders = trc_list_cpu_holders (model, get_thread (model, 7), range, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < holders->len; i++)
    {
      const TrcCpuHolder *holder = &g_array_index (holders, TrcCpuHolder, i);

      g_string_append_printf (
          text, "%s=%d;",
          holder->thread != NULL
              ? trc_model_locate_mark (model, holder->longest).signature->name->text
          : holder->is_idle ? "idle"
                            : "unknown",
          (int) holder->held_ns);
    }

  return g_string_free (text, FALSE);
}

static char *
dup_message (const TrcModel *model, guint index)
{
  g_auto (TrcEvent) buffer = { 0 };

  return g_strdup (trc_model_read_mark_message (model, get_state (model, 7, index).id, &buffer));
}

static void
test_the_waker_is_what_ran_at_the_wake_up (void **state)
{
  static const char *const cases[][2] = {
    { "20 c1 sched_waking tid=7\n21 c0 sched_wakeup tid=7 target_cpu=0\n", "thread 9 on 1" },
    { "19 c1 irq_handler_entry irq=3 name=disk\n20 c1 sched_waking tid=7\n21 c1 irq_handler_exit\n",
      "interrupt IRQ 3 disk in 9 on 1" },
    { "20 c1 irq_handler_entry irq=3 name=disk\n20 c1 irq_handler_exit\n20 c1 sched_waking tid=7\n",
      "thread 9 on 1" },
    { "18 c1 irq_handler_entry irq=3 name=apic\n19 c1 hrtimer_expire_entry\n20 c1 sched_waking "
      "tid=7\n"
      "21 c1 hrtimer_expire_exit\n22 c1 irq_handler_exit\n",
      "timer hrtimer in 9 on 1" },
    { "20 c1 sched_waking tid=7 common_flags=d.h2\n", "interrupt in 9 on 1" },
    { "20 c1 sched_waking tid=7 common_flags=dN.2\n", "thread 9 on 1" },
    { "15 c1 sched_switch prev_tid=9 prev_state=1 next_tid=0\n20 c1 sched_waking tid=7\n",
      "interrupt on 1" },

    /* Nothing shows who ran there. */
    { "20 c2 sched_waking tid=7\n", "unknown on 2" },
    { "20 c1 sched_waking tid=7\n30 c1 sched_switch prev_tid=5 prev_state=1 next_tid=0\n",
      "unknown on 1" },
    { "20 c2 sched_waking tid=7 common_pid=9\n", "thread 9 on 2" },

    /* The CPU that gets the thread may only finish what another began. */
    { "20 c1 sched_wakeup tid=7 target_cpu=0\n", "thread 9 on 1" },
    { "20 c0 sched_wakeup tid=7 target_cpu=0\n", "thread 8 on 0?" },
    { "20 c0 sched_wakeup tid=7 target_cpu=0 common_flags=1\n", "thread 8 on 0" },
    { "20 c0 sched_wakeup tid=7 target_cpu=0 common_flags=9\n", "unknown" },

    /* The waker came while the thread was still leaving its CPU. */
    { "9 c1 sched_waking tid=7\n20 c0 sched_wakeup tid=7 target_cpu=0\n", "thread 9 on 1" },
    { "9 c1 sched_waking tid=7\n", "thread 9 on 1" },
    { "8 c1 sched_waking tid=7\n9 c1 sched_wakeup tid=7\n", "unknown" },
    { "", "unknown" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strconcat (ASLEEP, cases[i][0], RUNS, NULL);
      g_autoptr (TrcModel) model = trc_derive_from_text ("", text);

      /* The sleep, and the states after it, all tell the same. */
      for (guint index = 1; index < get_thread (model, 7)->states->length; index++)
        assert_made_string (describe_waker (model, 7, index), cases[i][1]);
    }
}

static void
test_a_thread_is_born_or_preempted (void **state)
{
  g_autoptr (TrcModel) model =
      trc_derive_from_text ("", ASLEEP "20 c1 sched_wakeup_new tid=11 target_cpu=1\n" RUNS);
  TrcMark run = get_state (model, 9, 0), wait = get_state (model, 11, 0);
  g_auto (TrcEvent) buffer = { 0 };
  TrcWaker waker = trc_model_find_waker (model, &wait, &buffer);
  gboolean is_complete;
  g_autoptr (GArray) woken = trc_list_woken (model, &run, &is_complete);

  assert_made_string (describe_waker (model, 11, 0), "parent 9 on 1");
  assert_made_string (describe_waker (model, 8, 1), "nobody");
  assert_int_equal (trc_find_waker_mark (model, &wait, &waker), run.id);
  assert_true (is_complete && woken->len == 1 && g_array_index (woken, TrcMark, 0).id == wait.id);
}

static void
test_lost_events_leave_a_sleep_and_a_cpu_unknown (void **state)
{
  static const char text[] =
      "# tracer: nop\n"
      " a-7 [000] d..2 1.001: sched_switch: prev_comm=a prev_pid=7 prev_prio=1 prev_state=S ==> "
      "next_comm=b next_pid=8 next_prio=1\n"
      "CPU:0 [LOST 5 EVENTS]\n"
      " b-8 [000] d..2 1.002: sched_waking: comm=a pid=7 prio=1 target_cpu=000\n"
      " b-8 [000] d..2 1.003: sched_switch: prev_comm=b prev_pid=8 prev_prio=1 prev_state=S ==> "
      "next_comm=a next_pid=7 next_prio=1\n";
  g_autoptr (TrcDocument) document =
      trc_test_load (trc_test_save ("lost.txt", text, strlen (text)), NULL);
  const TrcModel *model = trc_document_get_model (document);

  assert_made_string (describe_waker (model, 7, 0), "unknown");
  assert_made_string (describe_waker (model, 7, 1), "thread 8 on 0");
  assert_made_string (describe_holders (model, TRC_RANGE_ALL), "unknown=1000000;");
}

static void
test_a_recording_s_guess_stays_one (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  const TrcModel *model;

  trc_syscap_sleep (&capture, 1 * MS, MS, "main;lock",
                    (TrcCaptureWait){ .holder_pid = 7, .holder_tid = 8 });
  trc_syscap_run (&capture, 2 * MS, MS, "main");
  trc_syscap_sleep (&capture, 3 * MS, MS, "main;join",
                    (TrcCaptureWait){ .holder_pid = 7, .holder_tid = 8, .holder_is_guess = TRUE });
  trc_syscap_sleep (&capture, 5 * MS, MS, "main;read", (TrcCaptureWait){ 0 });
  trc_syscap_sleep (&capture, 6 * MS, MS, "main;lock", (TrcCaptureWait){ 0 });
  trc_syscap_sleep (&capture, 7 * MS, MS, "main;lock",
                    (TrcCaptureWait){ .holder_pid = 7, .holder_tid = 8 });
  capture.tid = 8;
  trc_syscap_run (&capture, 1 * MS, 5 * MS, "work");
  document = trc_syscap_load (&capture);
  model = trc_document_get_model (document);

  assert_made_string (describe_waker (model, 7, 0), "thread 8");
  assert_made_string (describe_waker (model, 7, 1), "thread 8");
  assert_made_string (describe_waker (model, 7, 2), "thread 8?");
  assert_made_string (describe_waker (model, 7, 3), "unknown");

  /* Only the last part of a long wait knows its holder. */
  assert_made_string (describe_waker (model, 7, 4), "thread 8");
}

static void
test_holders_are_ranked_by_their_share (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (
      "", ASLEEP "20 c1 sched_waking tid=7 target_cpu=1\n"
                 "25 c0 sched_switch prev_tid=8 prev_state=0 next_tid=6 next_comm=hog\n"
                 "75 c0 sched_switch prev_tid=6 prev_state=1 next_tid=0\n"
                 "80 c0 sched_switch prev_tid=0 prev_state=0 next_tid=8\n" RUNS);
  TrcThreadTimes times =
      trc_measure_thread (model, get_thread (model, 8), &(TrcSelection){ { 20, 99 } });

  assert_made_string (describe_holders (model, TRC_RANGE_ALL), "hog 6=50;make 8=15;idle=5;");
  assert_made_string (describe_holders (model, (TrcRange){ 72, 84 }), "idle=5;make 8=4;hog 6=3;");
  assert_made_string (dup_message (model, 2), "hog 6 held the CPU for 71% of the wait");
  assert_int_equal (trc_get_state_cpu (model, get_state (model, 7, 2).id), 0);

  /* Its first run is longer, but lies mostly outside the range. */
  assert_int_equal (times.longest[TRC_THREAD_RUNNING], get_state (model, 8, 2).id);
}

static void
test_holders_follow_a_migration (void **state)
{
  g_autoptr (TrcModel) seen =
      trc_derive_from_text ("", ASLEEP "20 c1 sched_wakeup tid=7 target_cpu=1\n"
                                       "80 c0 sched_migrate_task tid=7 dest_cpu=0\n" RUNS);
  g_autoptr (TrcModel) unseen =
      trc_derive_from_text ("", ASLEEP "15 c0 sched_switch prev_tid=8 prev_state=1 next_tid=0\n"
                                       "20 c1 sched_wakeup tid=7 target_cpu=1\n"
                                       "2000020 c0 sched_switch prev_tid=0 next_tid=8\n"
                                       "2000030 c0 sched_switch prev_tid=8 next_tid=7\n");

  assert_made_string (describe_holders (seen, TRC_RANGE_ALL), "server 9=60;make 8=10;");
  assert_int_equal (trc_find_unseen_move (seen, get_state (seen, 7, 2).id), TRC_CPU_NONE);
  assert_made_string (describe_holders (unseen, TRC_RANGE_ALL), "server 9=2000000;make 8=10;");
  assert_int_equal (trc_find_unseen_move (unseen, get_state (unseen, 7, 2).id), 1);
}

static void
test_a_message_owns_up_to_an_unseen_move (void **state)
{
  g_autoptr (TrcModel) model =
      trc_derive_from_text ("", ASLEEP "20 c1 sched_wakeup tid=7 target_cpu=1\n" RUNS);

  assert_made_string (dup_message (model, 2), "make 8 held the CPU for 100% of the wait, which "
                                              "moved from CPU 1 to CPU 0 at an unknown time");
}

static void
test_a_thread_is_not_queued_where_it_last_ran (void **state)
{
  g_autoptr (TrcModel) placed =
      trc_derive_from_text ("", ASLEEP "20 c1 sched_waking tid=7 target_cpu=1\n"
                                       "80 c1 sched_migrate_task tid=7 dest_cpu=0\n" RUNS);
  g_autoptr (TrcModel) pulled =
      trc_derive_from_text ("", ASLEEP "20 c1 sched_waking tid=7 target_cpu=1\n"
                                       "80 c0 sched_migrate_task tid=7 dest_cpu=0\n" RUNS);

  assert_made_string (describe_holders (placed, TRC_RANGE_ALL), "make 8=70;");
  assert_made_string (describe_holders (pulled, TRC_RANGE_ALL), "server 9=60;make 8=10;");
}

static void
test_the_message_of_a_very_long_wait_is_an_estimate (void **state)
{
  g_autoptr (GString) text = g_string_new (ASLEEP "20 c1 sched_waking tid=7\n");
  g_autoptr (TrcModel) model = NULL;
  g_autofree char *message = NULL;

  for (int time = 100; time < 204900; time += 200)
    g_string_append_printf (text,
                            "%d c0 sched_switch prev_tid=8 prev_state=0 next_tid=6 next_comm=hog\n"
                            "%d c0 sched_switch prev_tid=6 prev_state=0 next_tid=8\n",
                            time, time + 150);
  model = trc_derive_from_text (
      "", g_string_append (text, "204900 c0 sched_switch prev_tid=8 next_tid=7\n")->str);
  message = dup_message (model, 2);

  assert_true (g_regex_match_simple ("^hog 6 held the CPU for about 7[3-7]% ", message, 0, 0));
  assert_made_string (describe_holders (model, TRC_RANGE_ALL), "hog 6=153600;make 8=51280;");
}

static void
test_a_sleep_says_what_it_was_for (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (
      "", "1 c0 sched_switch prev_tid=0 next_tid=7\n"
          "2 c0 syscall_entry_read\n"
          "3 c0 sched_switch prev_tid=7 prev_state=2 next_tid=8\n"
          "4 c0 sched_waking tid=7\n"
          "5 c0 sched_blocked_reason pid=7 iowait=1 caller=lock_page+0x1c/0x80\n"
          "6 c0 sched_switch prev_tid=8 prev_state=0 next_tid=7\n"
          "7 c0 syscall_exit_read\n"
          "8 c0 sched_blocked_reason pid=7 iowait=0 caller=down_read\n"
          "9 c0 sched_switch prev_tid=7 prev_state=2 next_tid=8\n"
          "10 c0 sched_switch prev_tid=8 prev_state=0 next_tid=7\n"
          "11 c0 sched_switch prev_tid=7 prev_state=2 next_tid=8\n"
          "12 c0 sched_blocked_reason pid=7 io_wait=0 caller=2\n");

  assert_made_string (dup_message (model, 1), "read, in lock_page, for I/O");
  assert_made_string (dup_message (model, 4), "in down_read");
  assert_made_string (dup_message (model, 6), "");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_the_waker_is_what_ran_at_the_wake_up),
    cmocka_unit_test (test_a_thread_is_born_or_preempted),
    cmocka_unit_test (test_lost_events_leave_a_sleep_and_a_cpu_unknown),
    cmocka_unit_test (test_a_recording_s_guess_stays_one),
    cmocka_unit_test (test_holders_are_ranked_by_their_share),
    cmocka_unit_test (test_holders_follow_a_migration),
    cmocka_unit_test (test_a_message_owns_up_to_an_unseen_move),
    cmocka_unit_test (test_a_thread_is_not_queued_where_it_last_ran),
    cmocka_unit_test (test_the_message_of_a_very_long_wait_is_an_estimate),
    cmocka_unit_test (test_a_sleep_says_what_it_was_for),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
