/* The critical path, against a scheduler whose truth is known and in single cases. */

#include "analysis/path/trc-path-text.h"
#include "support/trc-json-trace.h"
#include "support/trc-simulator.h"
#include "support/trc-syscap.h"

#define N_SEEDS 12
#define N_RANGES 12

static const TrcThread *
find_thread (const TrcModel *model, gint64 tid)
{
  for (guint i = 0; i < model->threads->len; i++)
    if (((const TrcThread *) model->threads->pdata[i])->tid == tid)
      return model->threads->pdata[i];

  fail_msg ("There is no thread %d", (int) tid);
  return NULL;
}

static void
assert_covers_once (const TrcPath *path, TrcRange range)
{
  gint64 steps_ns = range.begin_ns, pieces_ns = range.begin_ns, threads_ns = 0, functions_ns = 0;

  for (guint i = 0; i < path->steps->len; i++)
    {
      assert_int_equal (trc_path_get_step (path, i)->time.begin_ns, steps_ns);
      assert_true (trc_path_get_step (path, i)->time.end_ns > steps_ns);
      steps_ns = trc_path_get_step (path, i)->time.end_ns;
    }

  for (guint i = 0; i < path->pieces->len; i++)
    {
      assert_int_equal (trc_path_get_piece (path, i)->place.time.begin_ns, pieces_ns);
      pieces_ns = trc_path_get_piece (path, i)->place.time.end_ns;
    }

  for (guint i = 0; i < path->threads->len; i++)
    threads_ns += ((const TrcPathThread *) path->threads->pdata[i])->time_ns;
  for (guint i = 0; i < path->functions->len; i++)
    functions_ns += ((const TrcPathFunction *) path->functions->pdata[i])->time_ns;

  assert_int_equal (steps_ns, range.end_ns);
  assert_int_equal (pieces_ns, range.end_ns);
  assert_int_equal (threads_ns, trc_range_get_length (range));
  assert_int_equal (functions_ns, trc_range_get_length (range));
}

static const TrcTrueState *
find_true_state (const GPtrArray *truth, guint thread, gint64 time_ns)
{
  const GArray *states = truth->pdata[thread];

  return &g_array_index (
      states, TrcTrueState,
      TRC_COUNT_WHILE (i, states->len,
                       g_array_index (states, TrcTrueState, i).begin_ns <= time_ns) -
          1);
}

static gboolean
is_ended_by_thread (const TrcTrueState *state)
{
  return state->ended_by == TRC_WAKER_THREAD || state->ended_by == TRC_WAKER_PARENT;
}

/* At any moment, the path is where one gets by going from each waiting thread to its waker. After a
 * loss it may stop early and say so, but it may say nothing wrong. */
static void
assert_true_at (const TrcPathStep *step,
                const GPtrArray *truth,
                guint thread,
                gint64 time_ns,
                gboolean may_stop)
{
  const TrcTrueState *state = find_true_state (truth, thread, time_ns);

  for (guint depth = 0; depth < step->depth; depth++)
    {
      assert_true (is_ended_by_thread (state));
      thread = state->waker;
      state = find_true_state (truth, thread, time_ns);
    }

  assert_int_equal (step->thread->tid, TRC_SIMULATOR_FIRST_TID + thread);
  assert_false (trc_path_step_has_guess (step));
  if (!may_stop || step->state != TRC_THREAD_UNKNOWN)
    assert_int_equal (step->state, state->state);
  if (may_stop && step->end == TRC_PATH_END_UNKNOWN)
    return;

  assert_false (is_ended_by_thread (state));
  assert_int_equal (step->end, state->ended_by == TRC_WAKER_TIMER       ? TRC_PATH_END_TIMER
                               : state->ended_by == TRC_WAKER_INTERRUPT ? TRC_PATH_END_INTERRUPT
                               : state->state >= TRC_THREAD_SLEEPING    ? TRC_PATH_END_UNKNOWN
                                                                        : TRC_PATH_END_BUSY);
}

/* Adds to @ends_ns the time of the steps that are other threads', by their end. */
static void
check_simulation (TrcSimulation simulation, gint64 *ends_ns)
{
  const char *file = trc_test_save ("simulated.txt", "", 0);
  FILE *out = fopen (file, "w");
  TrcRange time;
  g_autoptr (GPtrArray) truth = trc_simulate (&simulation, out, &time);
  g_autoptr (GRand) rand = g_rand_new_with_seed (simulation.seed);
  g_autoptr (TrcDocument) document = NULL;
  gint32 length_ns = (gint32) trc_range_get_length (time);
  TrcModel *model;

  assert_int_equal (fclose (out), 0);
  document = trc_test_load (file, NULL);
  model = trc_document_get_model (document);

  for (int i = 0; i < N_RANGES; i++)
    {
      const TrcThread *thread =
          model->threads->pdata[g_rand_int_range (rand, 0, (gint32) model->threads->len)];
      guint index = (guint) (thread->tid - TRC_SIMULATOR_FIRST_TID);
      gint64 a_ns = time.begin_ns + g_rand_int_range (rand, 0, length_ns);
      gint64 b_ns = time.begin_ns + g_rand_int_range (rand, 0, length_ns);
      TrcRange range = i == 0 ? time : (TrcRange){ MIN (a_ns, b_ns), MAX (a_ns, b_ns) };
      g_autoptr (TrcPath) path = trc_path_new (model, thread, range, NULL);

      assert_covers_once (path, range);
      for (guint k = 0; k < path->steps->len; k++)
        {
          const TrcPathStep *step = trc_path_get_step (path, k);

          ends_ns[step->end] += step->depth > 0 ? trc_range_get_length (step->time) : 0;
          for (int part = 0; part <= 2 && !simulation.hides_cpu && thread->tid > 0; part++)
            assert_true_at (step, truth, index,
                            step->time.begin_ns +
                                (trc_range_get_length (step->time) - 1) * part / 2,
                            simulation.has_losses);
        }
    }
}

static void
check_simulations (gboolean has_losses, gboolean hides_cpu)
{
  gint64 ends_ns[TRC_PATH_END_UNKNOWN + 1] = { 0 };

  for (guint32 seed = 1; seed <= N_SEEDS; seed++)
    check_simulation ((TrcSimulation){ seed, 1 + hides_cpu + seed % 4, 6 + seed, 800, seed % 3 != 0,
                                       has_losses, hides_cpu, .keeps_truth = TRUE },
                      ends_ns);

  assert_true (ends_ns[TRC_PATH_END_BUSY] > MS);
  assert_true (ends_ns[TRC_PATH_END_TIMER] > MS);
  assert_true (ends_ns[TRC_PATH_END_INTERRUPT] > MS);
  assert_int_equal (ends_ns[TRC_PATH_END_UNKNOWN] > 0, has_losses || hides_cpu);
}

static void
test_the_path_is_the_true_one (void **state)
{
  check_simulations (FALSE, FALSE);
}

static void
test_after_losses_it_says_nothing_wrong (void **state)
{
  check_simulations (TRUE, FALSE);
}

static void
test_without_a_cpu_it_still_covers_the_range (void **state)
{
  check_simulations (FALSE, TRUE);
}

static void
test_a_long_chain_is_followed_to_its_end (void **state)
{
  const char *file = trc_test_save ("chain.txt", "", 0);
  FILE *out = fopen (file, "w");
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TrcPath) path = NULL;
  const TrcPathFunction *longest;
  const TrcThread *first;
  TrcModel *model;

  trc_simulate_chain (2000, out);
  assert_int_equal (fclose (out), 0);
  document = trc_test_load (file, NULL);
  model = trc_document_get_model (document);
  first = find_thread (model, TRC_SIMULATOR_FIRST_TID);
  path = trc_path_new (model, first, TRC_RANGE_ALL, NULL);
  longest = path->functions->pdata[0];

  assert_covers_once (path, model->time);
  assert_int_equal (path->threads->len, 2000);
  assert_int_equal (longest->thread->tid, TRC_SIMULATOR_FIRST_TID + 1999);
  assert_int_equal (longest->end, TRC_PATH_END_TIMER);

  g_cancellable_cancel (cancellable);
  assert_null (trc_path_new (model, first, TRC_RANGE_ALL, cancellable));
}

/* Times are milliseconds, from 10 to 99. */
#define AT(ms, cpu, task) task " [00" #cpu "] d..2 1.0" #ms "000: "
#define SWITCH(ms, cpu, from, from_tid, state, to, to_tid)                                        \
  AT (ms, cpu, from "-" #from_tid)                                                                \
  "sched_switch: prev_comm=" from " prev_pid=" #from_tid " prev_prio=120 prev_state=" state " ==" \
  "> next_comm=" to " next_pid=" #to_tid " next_prio=120\n"
#define WAKE(ms, cpu, task, name, tid, target) \
  AT (ms, cpu, task) "sched_waking: comm=" name " pid=" #tid " prio=120 target_cpu=00" #target "\n"
#define MARK(ms, cpu, task, text) AT (ms, cpu, task) "tracing_mark_write: " text "\n"

static const char *
save_lines (const char *const *lines)
{
  g_autofree char *text = g_strjoinv ("", (char **) lines);

  return trc_test_save ("case.txt", text, strlen (text));
}

/* Each piece as "tid function: state ms". */
static char *
describe_path (TrcDocument *taken, gint64 tid, TrcRange range)
{
  g_autoptr (TrcDocument) document = taken;
  TrcModel *model = trc_document_get_model (document);
  g_autoptr (TrcPath) path = trc_path_new (model, find_thread (model, tid), range, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < path->pieces->len; i++)
    {
      const TrcPathPiece *piece = trc_path_get_piece (path, i);
      g_autofree char *state = trc_path_function_describe_state (piece->function);

      g_string_append_printf (text, "%s%d %s: %s %d", i > 0 ? "; " : "",
                              (int) piece->function->thread->tid,
                              piece->function->name != NULL ? piece->function->name : "-", state,
                              (int) (trc_range_get_length (piece->place.time) / MS));
    }

  return g_string_free (text, FALSE);
}

/* "app" draws a frame. It waits for "server", which "hog" keeps off the CPU. */
static const char *const request[] = {
  SWITCH (10, 0, "swapper", 0, "R", "app", 1),
  SWITCH (10, 1, "swapper", 0, "R", "server", 2),
  MARK (10, 0, "app-1", "B|1|frame"),
  SWITCH (12, 0, "app", 1, "S", "swapper", 0),
  MARK (13, 1, "server-2", "B|2|serve"),
  MARK (15, 1, "server-2", "B|2|parse"),
  MARK (45, 1, "server-2", "E|2"),
  SWITCH (46, 1, "server", 2, "R", "hog", 3),
  SWITCH (50, 1, "hog", 3, "S", "server", 2),
  MARK (51, 1, "server-2", "E|2"),
  WAKE (51, 1, "server-2", "app", 1, 0),
  SWITCH (52, 0, "swapper", 0, "R", "app", 1),
  MARK (53, 0, "app-1", "E|1"),
  MARK (53, 0, "app-1", "B|1|frame"),
  SWITCH (54, 0, "app", 1, "R", "hog", 4),
  SWITCH (84, 0, "hog", 4, "S", "mouse", 5),
  SWITCH (94, 0, "mouse", 5, "S", "app", 1),
  MARK (95, 0, "app-1", "E|1"),
  NULL,
};

static void
test_a_step_is_split_by_its_innermost_marks (void **state)
{
  assert_made_string (
      describe_path (trc_test_load (save_lines (request), NULL), 1, (TrcRange){ 0, 1053 * MS }),
      "1 frame: Running 2; 2 -: Running 1; 2 serve: Running 2; 2 parse: Running "
      "30; 2 serve: Running 1; 2 serve: Waiting for CPU 4; 2 serve: Running 1; "
      "1 frame: Waiting for CPU 1; 1 frame: Running 1");
}

static void
test_causes_name_whom_they_waited_for (void **state)
{
  g_auto (TrcOutcome) text = trc_test_run ("TRACERY_CLI", "frames", "--mark", "frame", "--budget",
                                           "10ms", save_lines (request), NULL);
  g_auto (TrcOutcome) json = trc_test_run ("TRACERY_CLI", "frames", "--json", "--mark", "frame",
                                           "--budget", "10ms", save_lines (request), NULL);

  assert_contains (text.out, "Waiting for parse on thread server");
  assert_contains (text.out, "The CPU was held by hog (75%), mouse (25%)");
  assert_contains (json.out, "\"tid\":2,\"thread\":\"server\",\"mark\":\"parse\",\"state\":"
                             "\"running\",\"end\":null");
  assert_contains (json.out, "\"tid\":4,\"thread\":\"hog\",\"dur\":30000000}");
}

static void
test_the_command_prints_steps_and_sums (void **state)
{
  const char *file = save_lines (request);
  g_auto (TrcOutcome) csv = trc_test_run ("TRACERY_CLI", "path", "--tid", "1", "--csv", "--begin",
                                          "1ms", "--end", "36ms", file, NULL);
  g_auto (TrcOutcome) text = trc_test_run ("TRACERY_CLI", "path", "--tid", "1", file, NULL);
  g_auto (TrcOutcome) absent = trc_test_run ("TRACERY_CLI", "path", "--tid", "9", file, NULL);
  g_auto (TrcOutcome) twice = trc_test_run (
      "TRACERY_CLI", "path", "--tid", "1", file,
      trc_json_trace_save ("[{'ph':'X','name':'a','pid':7,'tid':1,'ts':1010000,'dur':5}]"), NULL);

  assert_string_equal (csv.out, "ts,dur,pid,tid,name,state,function,depth,end,source,guess\r\n"
                                "1011000000,1000000,1,1,app,running,frame,0,,,0\r\n"
                                "1012000000,34000000,2,2,server,running,parse,1,,,0\r\n");
  assert_contains (text.out, "By function:");
  assert_contains (text.out, "35.3%  server 2");
  assert_int_equal (absent.status, 2);
  assert_contains (absent.err, "no thread 9");
  assert_int_equal (twice.status, 2);
  assert_contains (twice.err, "--nth 2");
}

static void
test_a_cycle_ends_in_unknown (void **state)
{
  static const char *const lines[] = {
    SWITCH (10, 0, "a", 1, "S", "swapper", 0),
    SWITCH (10, 1, "b", 2, "S", "swapper", 0),
    WAKE (20, 0, "a-1", "b", 2, 1),
    WAKE (20, 1, "b-2", "a", 1, 0),
    SWITCH (21, 0, "swapper", 0, "R", "a", 1),
    NULL,
  };

  assert_made_string (describe_path (trc_test_load (save_lines (lines), NULL), 1, TRC_RANGE_ALL),
                      "2 -: Sleeping, waker unknown 10; 1 -: Waiting for CPU 1");
}

static void
test_a_wake_up_on_an_unrecorded_cpu_is_unknown (void **state)
{
  static const char *const lines[] = {
    SWITCH (10, 0, "a", 1, "S", "b", 2),
    SWITCH (20, 0, "b", 2, "S", "a", 1),
    NULL,
  };

  assert_made_string (describe_path (trc_test_load (save_lines (lines), NULL), 1, TRC_RANGE_ALL),
                      "1 -: Sleeping, waker unknown 10");
}

static char *
describe_without_flags (const char *const *lines)
{
  g_autofree char *joined = g_strjoinv ("", (char **) lines);
  g_autoptr (GString) text = g_string_new (joined);

  g_string_replace (text, " d..2", "", 0);
  return describe_path (trc_test_load (trc_test_save ("bare.txt", text->str, text->len), NULL), 1,
                        (TrcRange){ 1030 * MS, 1040 * MS });
}

static void
test_a_thread_that_a_timer_may_have_come_upon_is_not_blamed (void **state)
{
  const char *lines[] = {
    SWITCH (10, 0, "tick", 1, "S", "swapper", 0), SWITCH (10, 1, "hog", 2, "S", "swapper", 0),
    WAKE (20, 0, "<idle>-0", "tick", 1, 0),       SWITCH (21, 0, "swapper", 0, "R", "tick", 1),
    WAKE (22, 1, "<idle>-0", "hog", 2, 1),        SWITCH (23, 1, "swapper", 0, "R", "hog", 2),
    SWITCH (30, 0, "tick", 1, "S", "swapper", 0), WAKE (40, 1, "hog-2", "tick", 1, 0),
    SWITCH (41, 0, "swapper", 0, "R", "tick", 1), NULL,
  };

  assert_made_string (describe_without_flags (lines), "1 -: Sleeping, waker unknown 10");
  assert_made_string (describe_path (trc_test_load (save_lines (lines), NULL), 1,
                                     (TrcRange){ 1030 * MS, 1040 * MS }),
                      "2 -: Running 10");

  /* Nothing shows that interrupts wake it. */
  lines[2] = "";
  assert_made_string (describe_without_flags (lines), "2 -: Running · a guess 10");

  /* It had asked. */
  lines[4] = WAKE (22, 0, "tick-1", "hog", 2, 1);
  assert_made_string (describe_without_flags (lines), "2 -: Running 10");
}

static void
test_a_busy_thread_is_not_blamed_for_each_timer (void **state)
{
  const char *lines[] = {
    SWITCH (10, 0, "tick", 1, "S", "swapper", 0),
    SWITCH (10, 1, "swapper", 0, "R", "hog", 2),
    "",
    "",
    "",
    WAKE (20, 1, "hog-2", "tick", 1, 0),
    SWITCH (21, 0, "swapper", 0, "R", "tick", 1),
    "",
    SWITCH (30, 0, "tick", 1, "S", "swapper", 0),
    WAKE (40, 1, "hog-2", "tick", 1, 0),
    SWITCH (41, 0, "swapper", 0, "R", "tick", 1),
    SWITCH (42, 1, "hog", 2, "S", "swapper", 0),
    "",
    NULL,
  };

  assert_made_string (describe_without_flags (lines), "2 -: Running · a guess 10");

  /* It seldom runs, and yet ends each sleep. */
  lines[12] = MARK (99, 0, "tick-1", "B|1|end");
  assert_made_string (describe_without_flags (lines), "2 -: Running 10");

  /* A device's interrupts do not show those of timers. */
  lines[12] = "";
  lines[2] = AT (11, 1, "hog-2") "irq_handler_entry: irq=3 name=disk\n" AT (
      12, 1, "hog-2") "irq_handler_exit: irq=3 ret=handled\n";
  assert_made_string (describe_without_flags (lines), "2 -: Running · a guess 10");

  lines[7] = AT (29, 0, "tick-1") "sys_enter_nanosleep: rqtp=1\n";
  lines[12] = AT (42, 0, "tick-1") "sys_exit_nanosleep: ret=0\n";
  assert_made_string (describe_without_flags (lines),
                      "1 nanosleep: Sleeping until a timer · a guess 10");

  lines[3] = AT (13, 1, "hog-2") "hrtimer_expire_entry: now=1\n";
  lines[4] = AT (14, 1, "hog-2") "hrtimer_expire_exit: now=1\n";
  assert_made_string (describe_without_flags (lines), "2 -: Running 10");
}

#define BINDER(ms, cpu, task, id, to, reply) \
  AT (ms, cpu, task)                         \
  "binder_transaction: transaction=" #id " dest_thread=" #to " reply=" #reply " flags=0x0\n"
#define RECEIVE(ms, cpu, task, id) \
  AT (ms, cpu, task) "binder_transaction_received: transaction=" #id "\n"

static void
test_a_cause_is_the_mark_that_made_a_binder_call (void **state)
{
  static const char *const lines[] = {
    MARK (10, 0, "app-1", "B|1|frame"),
    MARK (11, 0, "app-1", "B|1|relayout"),
    BINDER (12, 0, "app-1", 1, 0, 0),
    RECEIVE (13, 1, "server-2", 1),
    BINDER (50, 1, "server-2", 2, 1, 1),
    RECEIVE (51, 0, "app-1", 2),
    MARK (52, 0, "app-1", "E|1"),
    MARK (53, 0, "app-1", "E|1"),
    MARK (53, 0, "app-1", "B|1|frame"),
    MARK (54, 0, "app-1", "E|1"),
    NULL,
  };
  g_auto (TrcOutcome) frames = trc_test_run ("TRACERY_CLI", "frames", "--csv", "--mark", "frame",
                                             "--budget", "10ms", save_lines (lines), NULL);
  g_auto (TrcOutcome) marks =
      trc_test_run ("TRACERY_CLI", "marks", "--csv", save_lines (lines), NULL);

  assert_contains (marks.out, "1012000000,39000000,");
  assert_contains (frames.out, ",relayout,41000000,");
}

static void
test_csv_has_cpus_and_wakers (void **state)
{
  g_auto (TrcOutcome) marks =
      trc_test_run ("TRACERY_CLI", "marks", "--csv", save_lines (request), NULL);

  assert_contains (marks.out, ",1,1,0,scheduler,0,2\r\n");
  assert_contains (marks.out, ",2,2,0,scheduler,1,\r\n");
}

static void
test_a_recording_is_followed_by_its_holders_and_named_by_its_stacks (void **state)
{
  TrcSyscap capture = trc_syscap_new (0, FALSE);

  trc_syscap_sleep (&capture, 0, 30 * MS, "main;look_up;pthread_mutex_lock",
                    (TrcCaptureWait){ "futex", .holder_pid = 7, .holder_tid = 8 });
  capture.tid = 8;
  trc_syscap_sleep (
      &capture, 0, 20 * MS, "worker;fetch;pthread_mutex_lock",
      (TrcCaptureWait){ "futex", .holder_pid = 7, .holder_tid = 9, .holder_is_guess = TRUE });
  trc_syscap_run (&capture, 20 * MS, 10 * MS, "worker;compress;memcpy");
  capture.tid = 9;
  trc_syscap_sleep (&capture, 0, 5 * MS, "loader;load;read", (TrcCaptureWait){ "read" });
  trc_syscap_run (&capture, 5 * MS, 15 * MS, "loader;decode");

  assert_made_string (describe_path (trc_syscap_load (&capture), 7, TRC_RANGE_ALL),
                      "9 load: Sleeping, waker unknown · read · a guess 5; "
                      "9 decode: Running · a guess 15; 8 compress: Running 10");
  trc_syscap_clear (&capture);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_the_path_is_the_true_one),
    cmocka_unit_test (test_after_losses_it_says_nothing_wrong),
    cmocka_unit_test (test_without_a_cpu_it_still_covers_the_range),
    cmocka_unit_test (test_a_long_chain_is_followed_to_its_end),
    cmocka_unit_test (test_a_step_is_split_by_its_innermost_marks),
    cmocka_unit_test (test_causes_name_whom_they_waited_for),
    cmocka_unit_test (test_the_command_prints_steps_and_sums),
    cmocka_unit_test (test_a_cycle_ends_in_unknown),
    cmocka_unit_test (test_a_wake_up_on_an_unrecorded_cpu_is_unknown),
    cmocka_unit_test (test_a_thread_that_a_timer_may_have_come_upon_is_not_blamed),
    cmocka_unit_test (test_a_busy_thread_is_not_blamed_for_each_timer),
    cmocka_unit_test (test_a_cause_is_the_mark_that_made_a_binder_call),
    cmocka_unit_test (test_csv_has_cpus_and_wakers),
    cmocka_unit_test (test_a_recording_is_followed_by_its_holders_and_named_by_its_stacks),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
