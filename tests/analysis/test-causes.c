/* Causes that go down to thread states and functions. */

#include "analysis/frames/trc-frame-summary.h"
#include "analysis/frames/trc-frame-text.h"
#include "support/trc-syscap.h"

#define LOOP "main;g_main_context_iteration;"
#define CALLBACK LOOP "g_main_context_dispatch;"

/* A recorded program at 100 Hz, whose frames take 2 ms. */
typedef struct
{
  TrcSyscap capture;
  gint64 now_ns;
} Program;

static void
run (Program *self, int duration_ms, const char *stack)
{
  trc_syscap_run (&self->capture, self->now_ns, duration_ms * MS, stack);
  self->now_ns += duration_ms * MS;
}

static void
wait_for (Program *self, int duration_ms, const char *stack, TrcCaptureWait wait)
{
  trc_syscap_sleep (&self->capture, self->now_ns, duration_ms * MS, stack, wait);
  self->now_ns += duration_ms * MS;
}

static void
sleep_in (Program *self, int duration_ms, const char *stack)
{
  wait_for (self, duration_ms, stack, (TrcCaptureWait){ 0 });
}

static void
idle (Program *self, int duration_ms)
{
  sleep_in (self, duration_ms, LOOP "poll");
}

static void
be_in_state (Program *self, int duration_ms, TrcCaptureState state)
{
  trc_syscap_add_state (&self->capture, self->now_ns, duration_ms * MS, state);
  self->now_ns += duration_ms * MS;
}

static void
mark_frame (Program *self, int duration_ms)
{
  trc_syscap_add_mark (&self->capture, self->now_ns, duration_ms * MS, "frameclock cycle", "");
}

static void
animate (Program *self, int n_frames)
{
  for (int i = 0; i < n_frames; i++)
    {
      mark_frame (self, 2);
      run (self, 2, CALLBACK "draw;layout");
      idle (self, 8);
    }
}

static Program
start (void)
{
  Program self = { trc_syscap_new (0, FALSE) };

  animate (&self, 30);
  return self;
}

static TrcFrames *
analyse (Program *self)
{
  g_autoptr (TrcDocument) document = trc_syscap_load (&self->capture);

  trc_syscap_clear (&self->capture);
  return trc_frames_analyse (trc_document_get_model (document), (TrcFrameOptions){ 0 }, NULL);
}

static TrcFrames *
finish (Program *self)
{
  animate (self, 30);
  return analyse (self);
}

/* A line for each slow frame and doubt, with plain spaces. */
static char *
describe (TrcFrames *taken)
{
  g_autoptr (TrcFrames) frames = taken;
  const TrcFrameSource *source = frames->sources->pdata[0];
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < source->slow_frames->len; i++)
    {
      g_autofree char *sentence =
          trc_slow_frame_describe (trc_frame_source_get_slow (source, i), source);

      g_string_append_printf (text, "%s%s", i > 0 ? "\n" : "", sentence);
    }

  for (guint i = 0; i < source->doubts->len; i++)
    {
      g_autofree char *title =
          trc_cause_dup_title (&trc_frame_source_get_doubt (source, i)->cause, frames->model);

      g_string_append_printf (text, "[%s]", title);
    }

  g_string_replace (text, "\xc2\xa0", " ", 0);
  return g_string_free (text, FALSE);
}

static const TrcCause *
get_cause (const TrcFrames *frames, guint rank)
{
  const TrcFrameSource *source = frames->sources->pdata[0];

  assert_int_equal (source->slow_frames->len, 1);
  return trc_frame_source_get_cause (source, trc_frame_source_get_slow (source, 0), rank);
}

static void
test_the_function_is_the_one_that_grew (void **state)
{
  Program program = start ();

  mark_frame (&program, 52);
  run (&program, 2, CALLBACK "draw;layout");
  run (&program, 50, CALLBACK "draw;count_chars;memcpy");
  assert_made_string (describe (finish (&program)),
                      "Frame 30 took 52.0 ms: running in count_chars for 50.0 ms more than usual");

  program = start ();
  mark_frame (&program, 52);
  run (&program, 52, CALLBACK "draw;layout");
  assert_made_string (describe (finish (&program)),
                      "Frame 30 took 52.0 ms: running in layout for 52.0 ms, usually 2.00 ms");
}

static void
test_a_function_counts_as_one_by_any_path (void **state)
{
  Program program = start ();
  g_autoptr (TrcFrames) frames = NULL;

  run (&program, 30, CALLBACK "gtk_a;g_utf8_strlen");
  run (&program, 40, CALLBACK "gtk_b;g_utf8_strlen");
  run (&program, 20, "g_utf8_strlen");
  frames = finish (&program);

  assert_string_equal (get_cause (frames, 0)->lead.function->function, "g_utf8_strlen");
  assert_string_equal (get_cause (frames, 0)->lead.stack->caller->function, "gtk_b");
  assert_int_equal (get_cause (frames, 0)->time_ns, 90 * MS);
}

static void
test_a_name_leads_where_the_rest_is_scattered (void **state)
{
  Program program = start ();

  run (&program, 30, CALLBACK "gtk_widget_snapshot_child;pango_shape_item;memcpy");
  run (&program, 70, CALLBACK "gtk_widget_snapshot_child");
  assert_made_string (
      describe (finish (&program)),
      "Frame 30 took 110 ms: running in pango_shape_item for 30.0 ms more than usual");
}

static void
test_a_frame_is_split_by_state_and_function (void **state)
{
  Program program = start ();
  g_autoptr (TrcFrames) frames = NULL;

  run (&program, 40, CALLBACK "parse;g_regex_match");
  sleep_in (&program, 60, CALLBACK "save;fsync");
  run (&program, 30, CALLBACK "sort");
  frames = finish (&program);

  assert_made_string (trc_cause_dup_title (get_cause (frames, 0), frames->model),
                      "Blocked in save");
  assert_made_string (trc_cause_dup_title (get_cause (frames, 1), frames->model),
                      "Running in parse");
  assert_string_equal (get_cause (frames, 1)->lead.callee->function, "g_regex_match");
  assert_made_string (trc_cause_dup_title (get_cause (frames, 2), frames->model),
                      "Running in sort");
  assert_null (get_cause (frames, 3));
}

static char *
describe_with_samples (int n_samples, int stride_ms)
{
  Program program = start ();

  mark_frame (&program, 40);
  program.capture.period_ns = 10 * MS / (stride_ms < 10 ? 10 : 1);
  for (int i = 0; i < n_samples; i++)
    trc_syscap_add_thread_sample (&program.capture, program.now_ns + (1 + i * stride_ms) * MS,
                                  CALLBACK "draw;decode");
  be_in_state (&program, 40, TRC_CAPTURE_RUNNING);
  program.capture.period_ns = MS;
  return describe (finish (&program));
}

static void
test_few_samples_are_a_guess_or_nothing (void **state)
{
  static const char *const unnamed =
      "Frame 30 took 40.0 ms: Inside frameclock cycle, not marked for 40.0 ms, usually 2.00 ms";
  static const char *const guessed =
      "Frame 30 took 40.0 ms: probably running in decode for 40.0 ms more than usual";

  assert_made_string (describe_with_samples (2, 20), unnamed);
  assert_made_string (describe_with_samples (4, 10), guessed);

  /* The rest of the time is the kernel's. */
  assert_made_string (describe_with_samples (8, 5), guessed);
  assert_made_string (describe_with_samples (8, 1), unnamed);
}

static Program
wait_for_lock (gboolean is_guess)
{
  Program program = start ();
  gint64 begin_ns = program.now_ns;

  /* Only the last part of the wait knows the holder. */
  sleep_in (&program, 150, CALLBACK "look_up;g_mutex_lock;syscall");
  wait_for (
      &program, 20, CALLBACK "look_up;g_mutex_lock;syscall",
      (TrcCaptureWait){ "futex", .holder_pid = 7, .holder_tid = 8, .holder_is_guess = is_guess });

  program.capture.tid = 8;
  program.capture.thread_name = "cache";
  trc_syscap_run (&program.capture, begin_ns, 140 * MS, "worker;compress;memcpy");
  trc_syscap_run (&program.capture, begin_ns + 140 * MS, 200 * MS, "worker;tidy_up");
  program.capture.tid = 9;
  trc_syscap_run (&program.capture, begin_ns, 300 * MS, "decoy");
  program.capture.tid = 7;
  program.capture.thread_name = "main";
  animate (&program, 30);
  return program;
}

static char *
describe_lock (gboolean is_guess)
{
  Program program = wait_for_lock (is_guess);

  return describe (analyse (&program));
}

static void
test_a_wait_names_what_its_holder_did (void **state)
{
  assert_made_string (describe_lock (FALSE),
                      "Frame 30 took 180 ms: blocked in look_up, waiting for compress on thread "
                      "cache for 170 ms more than usual");
  assert_made_string (describe_lock (TRUE),
                      "Frame 30 took 180 ms: blocked in look_up, probably waiting for compress on "
                      "thread cache for 170 ms more than usual");
}

static void
test_scripts_and_excerpts_get_the_cause (void **state)
{
  static const char *const formats[] = { "sysprof", "chrome-json" };
  Program program = wait_for_lock (TRUE);
  const char *path = trc_syscap_save (&program.capture, "lock");
  g_auto (TrcOutcome) json = trc_test_run ("TRACERY_CLI", "frames", "--json", path, NULL);

  trc_syscap_clear (&program.capture);
  assert_contains (json.out, "\"state\":\"blocked\"");
  assert_contains (json.out, "\"look_up\",\"g_mutex_lock\",\"syscall\"],\"guess\":false,\"waited_"
                             "for\":{\"pid\":7,\"tid\":8");
  assert_contains (json.out, "[\"worker\",\"compress\",\"memcpy\"],\"guess\":true");

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      const char *copy = trc_test_save (formats[i], "", 0);
      g_auto (TrcOutcome) converted =
          trc_test_run ("TRACERY_CLI", "convert", "--to", formats[i], "--begin", "250ms", "--end",
                        "500ms", "-o", copy, path, NULL);
      g_auto (TrcOutcome) rows = trc_test_run (
          "TRACERY_CLI", "query", "--csv",
          "SELECT state, function, waited_for, guess FROM frames WHERE slow", copy, NULL);

      assert_int_equal (converted.status, 0);
      assert_string_equal (rows.out,
                           "state,function,waited_for,guess\r\nblocked,look_up,compress,1\r\n");
    }
}

static void
test_short_sleeps_add_up (void **state)
{
  Program program = start ();

  for (int i = 0; i < 20; i++)
    {
      sleep_in (&program, 2, CALLBACK "retry;g_usleep");
      be_in_state (&program, 2, TRC_CAPTURE_SLEEPING);
      run (&program, 1, CALLBACK "retry");
    }

  assert_made_string (describe (finish (&program)),
                      "Frame 30 took 110 ms: blocked in retry for 80.0 ms more than usual");
}

static void
test_under_load_the_time_on_the_cpu_decides (void **state)
{
  Program program = start ();

  run (&program, 20, CALLBACK "index");
  be_in_state (&program, 80, TRC_CAPTURE_RUNNABLE);
  assert_made_string (describe (finish (&program)),
                      "Frame 30 took 110 ms: running in index for 100 ms more than usual");

  program = start ();
  run (&program, 7, CALLBACK "index");
  be_in_state (&program, 93, TRC_CAPTURE_RUNNABLE);
  assert_made_string (
      describe (finish (&program)),
      "Frame 30 took 110 ms: Not marked, waiting for a CPU for 108 ms, usually 8.00 ms");
}

static char *
describe_sleep (const char *stack)
{
  Program program = start ();

  sleep_in (&program, 60, stack);
  return describe (finish (&program));
}

static void
test_only_the_main_loop_s_own_poll_is_idle (void **state)
{
  static const char *const blocked =
      "Frame 30 took 70.0 ms: blocked in ask for 60.0 ms more than usual";

  assert_made_string (describe_sleep (LOOP "poll"), "");
  assert_made_string (describe_sleep (CALLBACK "ask;g_spawn_sync;poll"), blocked);
  assert_made_string (describe_sleep (CALLBACK "ask;g_main_loop_run;poll"), blocked);
  assert_made_string (describe_sleep ("main;ask;g_dbus_call_sync;g_main_loop_run;poll"), blocked);
}

static void
test_a_nested_loop_that_draws_is_idle (void **state)
{
  Program program = start ();

  for (int i = 0; i < 5; i++)
    {
      mark_frame (&program, 2);
      run (&program, 2, CALLBACK "run_dialog;g_main_loop_run;g_main_context_dispatch;draw");
      sleep_in (&program, 400, CALLBACK "run_dialog;g_main_loop_run;poll");
    }

  assert_made_string (describe (finish (&program)), "");
}

static void
test_a_slow_handler_in_a_still_window_is_a_stall (void **state)
{
  Program program = start ();

  idle (&program, 2000);
  run (&program, 60, CALLBACK "on_click");
  idle (&program, 4);
  animate (&program, 1);
  idle (&program, 2000);

  /* These two draw nothing. */
  sleep_in (&program, 300, CALLBACK "on_key;read");
  idle (&program, 1000);
  run (&program, 120, CALLBACK "autosave");
  idle (&program, 1000);

  assert_made_string (describe (finish (&program)),
                      "Frame 30 took 66.0 ms: running in on_click for 60.0 ms more than usual\n"
                      "Before frame 31 the window froze for 300 ms: blocked in on_key for 300 ms "
                      "more than usual[Running in autosave]");
}

static void
test_a_hang_after_the_last_frame_is_named (void **state)
{
  Program program = start ();

  idle (&program, 500);
  sleep_in (&program, 3000, CALLBACK "on_quit;pthread_mutex_lock");
  assert_made_string (describe (analyse (&program)), "[Blocked in on_quit]");
}

static void
test_frames_may_be_drawn_by_another_thread (void **state)
{
  Program program = { trc_syscap_new (0, FALSE) };

  trc_syscap_sleep (&program.capture, 0, 2000 * MS, "main;pthread_join", (TrcCaptureWait){ 0 });
  program.capture.tid = 8;
  animate (&program, 30);
  idle (&program, 300);
  animate (&program, 30);
  run (&program, 50, CALLBACK "index");
  assert_made_string (describe (finish (&program)),
                      "Frame 60 took 60.0 ms: running in index for 50.0 ms more than usual");
}

static void
test_the_summary_joins_a_function_s_frames (void **state)
{
  Program program = start ();
  g_autoptr (TrcFrames) frames = NULL;
  g_autoptr (TrcFrameSummary) summary = NULL;

  run (&program, 50, CALLBACK "index");
  animate (&program, 10);
  run (&program, 70, CALLBACK "sort");
  animate (&program, 10);
  mark_frame (&program, 40);
  run (&program, 40, CALLBACK "draw;index");
  frames = finish (&program);
  summary =
      trc_frame_summary_new (frames->sources->pdata[0], &(TrcSelection){ TRC_RANGE_ALL }, NULL);

  assert_int_equal (summary->causes->len, 2);
  assert_string_equal (
      trc_lead_get_name (&g_array_index (summary->causes, TrcCauseTotal, 0).worst.lead), "index");
  assert_int_equal (g_array_index (summary->causes, TrcCauseTotal, 0).total_excess_ns, 90 * MS);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_the_function_is_the_one_that_grew),
    cmocka_unit_test (test_a_function_counts_as_one_by_any_path),
    cmocka_unit_test (test_a_name_leads_where_the_rest_is_scattered),
    cmocka_unit_test (test_a_frame_is_split_by_state_and_function),
    cmocka_unit_test (test_few_samples_are_a_guess_or_nothing),
    cmocka_unit_test (test_a_wait_names_what_its_holder_did),
    cmocka_unit_test (test_scripts_and_excerpts_get_the_cause),
    cmocka_unit_test (test_short_sleeps_add_up),
    cmocka_unit_test (test_under_load_the_time_on_the_cpu_decides),
    cmocka_unit_test (test_only_the_main_loop_s_own_poll_is_idle),
    cmocka_unit_test (test_a_nested_loop_that_draws_is_idle),
    cmocka_unit_test (test_a_slow_handler_in_a_still_window_is_a_stall),
    cmocka_unit_test (test_a_hang_after_the_last_frame_is_named),
    cmocka_unit_test (test_frames_may_be_drawn_by_another_thread),
    cmocka_unit_test (test_the_summary_joins_a_function_s_frames),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
