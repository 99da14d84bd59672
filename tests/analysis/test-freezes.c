/* The time between frames, and frames that never end. */

#include "analysis/frames/trc-frame-summary.h"
#include "analysis/trc-curve.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"

#define PERIOD_US 10000
#define SECOND_US 1000000

/* A program at 100 Hz, written as Chrome JSON. */
typedef struct
{
  GString *text;
  const char *mark;
  int now_us;
} Program;

static Program
start (const char *mark)
{
  return (Program){ g_string_new ("["), mark };
}

static void
add_span (Program *self, const char *name, int time_us, int duration_us)
{
  g_string_append_printf (self->text, "{'ph':'X','name':'%s','pid':1,'tid':1,'ts':%d,'dur':%d},",
                          name, time_us, duration_us);
}

static void
add_begin (Program *self, const char *name)
{
  g_string_append_printf (self->text, "{'ph':'B','name':'%s','pid':1,'tid':1,'ts':%d},", name,
                          self->now_us);
}

static void
add_input (Program *self, const char *kind, int time_us, int duration_us)
{
  g_string_append_printf (
      self->text,
      "{'ph':'X','name':'event','pid':1,'tid':1,'ts':%d,'dur':%d,'args':{'detail':'%s'}},", time_us,
      duration_us, kind);
}

static void
set_cpu (Program *self, int percent)
{
  g_string_append_printf (self->text,
                          "{'ph':'C','name':'CPU','pid':1,'ts':%d,'args':{'value':%d}},",
                          self->now_us, percent);
}

static void
draw (Program *self, int n_frames, int period_us, int work_us)
{
  for (int i = 0; i < n_frames; i++, self->now_us += period_us)
    add_span (self, self->mark, self->now_us, work_us);
}

static void
animate (Program *self, int seconds)
{
  draw (self, seconds * SECOND_US / PERIOD_US, PERIOD_US, 1000);
}

static void
end_after (Program *self, int duration_us)
{
  g_string_append_printf (self->text, "{'ph':'i','name':'stop','pid':1,'tid':2,'ts':%d},",
                          self->now_us + duration_us);
}

/* Each slow frame and doubt, with its length in milliseconds. */
static char *
describe (TrcModel *model)
{
  static const char *const doubts[] = { "", "asleep", "unexplained", "busy", "unfinished" };
  g_autoptr (TrcFrames) frames = trc_frames_analyse (model, (TrcFrameOptions){ 0 }, NULL);
  const TrcFrameSource *source = frames->sources->pdata[0];
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < source->slow_frames->len; i++)
    {
      const TrcSlowFrame *frame = trc_frame_source_get_slow (source, i);

      g_string_append_printf (text, "%s %d ", frame->is_late ? "late" : "long",
                              (int) (trc_range_get_length (frame->time) / MS));
    }
  for (guint i = 0; i < source->doubts->len; i++)
    g_string_append_printf (
        text, "%s %d ", doubts[trc_frame_source_get_doubt (source, i)->type],
        (int) (trc_range_get_length (trc_frame_source_get_doubt (source, i)->time) / MS));

  return g_strchomp (g_string_free (text, FALSE));
}

static char *
finish (Program *self)
{
  g_autofree char *text = g_string_free (self->text, FALSE);
  g_autoptr (TrcDocument) document = trc_json_trace_load (text);

  return describe (trc_document_get_model (document));
}

/* Two animations of a second around a pause. A negative load is not recorded. */
static Program
pause_between (int pause_us, int load_outside, int load_inside)
{
  Program self = start ("frame");

  if (load_outside >= 0)
    set_cpu (&self, load_outside);
  animate (&self, 1);
  if (load_inside >= 0)
    set_cpu (&self, load_inside);
  self.now_us += pause_us;
  if (load_outside >= 0)
    set_cpu (&self, load_outside);
  animate (&self, 1);
  return self;
}

#define assert_pause(pause_us, load_outside, load_inside, expected)         \
  G_STMT_START                                                              \
  {                                                                         \
    Program program_ = pause_between (pause_us, load_outside, load_inside); \
    assert_made_string (finish (&program_), expected);                      \
  }                                                                         \
  G_STMT_END

static void
test_a_busy_gap_is_a_freeze_however_long (void **state)
{
  assert_pause (600000, 12, 100, "late 610");
  assert_pause (30 * SECOND_US, 12, 100, "late 30010");
  assert_pause (2 * SECOND_US, 12, 35, "late 2010");
}

static void
test_a_gap_without_load_is_idle_unless_it_is_brief (void **state)
{
  assert_pause (2 * SECOND_US, 12, 0, "");
  assert_pause (400000, 12, 0, "late 410");
}

static void
test_sleep_in_a_long_animation_is_not_judged (void **state)
{
  Program program = pause_between (3 * SECOND_US, 12, 0);

  animate (&program, 2);
  assert_made_string (finish (&program), "asleep 3009");
}

static void
test_a_gap_without_evidence_is_not_judged (void **state)
{
  assert_pause (2 * SECOND_US, -1, -1, "unexplained 2009");
}

static void
test_the_load_of_another_thread_proves_nothing (void **state)
{
  assert_pause (2 * SECOND_US, 110, 100, "busy 2009");
}

static void
test_a_longer_animation_makes_a_longer_gap_an_interruption (void **state)
{
  Program program = start ("frame");

  animate (&program, 5);
  program.now_us += 2 * SECOND_US;
  animate (&program, 5);
  assert_made_string (finish (&program), "late 2010");
}

static char *
end_pause_with (const char *kind, int n_inputs, int load)
{
  Program program = pause_between (2 * SECOND_US, 12, load);

  for (int i = n_inputs; i > 0; i--)
    add_input (&program, kind, 3 * SECOND_US - i * 200, 100);
  return finish (&program);
}

static void
test_input_that_piled_up_shows_a_freeze (void **state)
{
  assert_made_string (end_pause_with ("key-press", 6, 0), "late 2010");
  assert_made_string (end_pause_with ("key-press", 1, 0), "");
  assert_made_string (end_pause_with ("scroll", 6, 0), "");
  assert_made_string (end_pause_with ("key-press", 1, 100), "late 2010");
}

static void
test_a_thread_that_handles_input_is_not_frozen (void **state)
{
  Program program = pause_between (2 * SECOND_US, 12, 100);

  add_input (&program, "motion-notify", 2500000, 100);
  assert_made_string (finish (&program), "");
}

static void
test_a_slow_handler_stalls_an_idle_window (void **state)
{
  Program program = start ("frame");

  animate (&program, 1);
  add_input (&program, "button-release", 9 * SECOND_US, 700000);
  program.now_us = 9701000;
  draw (&program, 1, PERIOD_US, 1000);
  assert_made_string (finish (&program), "late 702");
}

static void
test_a_request_that_waited_shows_a_freeze (void **state)
{
  static const int requests_us[] = { 2500000, 2995000 };
  static const char *const verdicts[] = { "late 501", "" };

  for (gsize i = 0; i < G_N_ELEMENTS (requests_us); i++)
    {
      Program program = start ("Animator::BeginFrame");

      animate (&program, 1);
      program.now_us = 3 * SECOND_US;
      g_string_append_printf (program.text,
                              "{'ph':'b','name':'Frame Request Pending','id':1,'pid':1,'ts':%d},"
                              "{'ph':'e','name':'Frame Request Pending','id':1,'pid':1,'ts':%d},",
                              requests_us[i], program.now_us + 5);
      animate (&program, 1);
      assert_made_string (finish (&program), verdicts[i]);
    }
}

/* The thread leaves the CPU for two seconds, in @previous_state. */
static char *
switch_out (int previous_state)
{
  g_autoptr (GString) trace_text = g_string_new ("0 c0 sched_switch prev_tid=0 next_tid=105\n");
  g_autoptr (TrcModel) model = NULL;

  for (int i = 0; i < 100; i++)
    {
      gint64 time_ns = (1 + i * 10 + (i >= 50 ? 2000 : 0)) * MS;

      if (i == 50)
        g_string_append_printf (trace_text,
                                "495000000 c0 sched_switch prev_tid=105 prev_state=%d next_tid=0\n"
                                "2500000000 c0 sched_switch prev_tid=0 next_tid=105\n",
                                previous_state);
      g_string_append_printf (trace_text,
                              "%" G_GINT64_FORMAT " t105 frame_begin\n"
                              "%" G_GINT64_FORMAT " t105 frame_end\n",
                              time_ns, time_ns + MS);
    }

  model = trc_derive_from_text ("", trace_text->str);
  return describe (model);
}

static void
test_thread_states_tell_a_freeze_from_sleep (void **state)
{
  assert_made_string (switch_out (0), "late 2010");
  assert_made_string (switch_out (2), "late 2010");
  assert_made_string (switch_out (1), "");
}

static char *
sample_stacks (gboolean in_the_gap)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;

  for (gint64 ms = 0; ms < 4000; ms++)
    {
      gboolean is_gap = ms >= 1000 && ms < 3000;

      if (!is_gap && ms % 10 == 0)
        trc_syscap_add_mark (&capture, ms * MS, 3 * MS, "frame", "");
      if (is_gap ? in_the_gap : ms % 10 < 3)
        trc_syscap_add_sample (&capture, ms * MS + US, (guint64[]){ 0x1000 }, 1);
    }

  document = trc_syscap_load (&capture);
  return describe (trc_document_get_model (document));
}

static void
test_stack_samples_show_the_load (void **state)
{
  assert_made_string (sample_stacks (TRUE), "late 2010");
  assert_made_string (sample_stacks (FALSE), "");
}

static char *
leave_open (const char *name, int duration_us, const char *more)
{
  Program program = start ("frame");

  animate (&program, 1);
  add_begin (&program, name);
  end_after (&program, duration_us);
  g_string_append (program.text, more);
  return finish (&program);
}

static void
test_a_frame_that_never_ends_is_slow (void **state)
{
  assert_made_string (leave_open ("frame", 30 * SECOND_US, ""), "long 30000");

  /* The program may have hung and written no more, unless another was still being traced. */
  assert_made_string (leave_open ("frame", 0, ""), "unfinished 0");
  assert_made_string (leave_open ("frame", 2000, "{'ph':'i','name':'x','pid':5,'ts':1001000}"), "");
}

static void
test_a_lost_end_is_no_hang (void **state)
{
  Program program = start ("frame");

  animate (&program, 1);
  add_begin (&program, "frame");
  program.now_us += PERIOD_US;
  animate (&program, 1);
  assert_made_string (finish (&program), "unfinished 0");
}

static char *
end_with_load (int load)
{
  Program program = start ("frame");

  set_cpu (&program, 12);
  animate (&program, 1);
  set_cpu (&program, load);
  end_after (&program, 5 * SECOND_US);
  return finish (&program);
}

static void
test_a_hang_after_the_last_frame_is_noticed (void **state)
{
  assert_made_string (end_with_load (100), "busy 5009");
  assert_made_string (end_with_load (0), "");
  assert_made_string (leave_open ("save", 5 * SECOND_US, ""), "busy 5009");
  assert_made_string (leave_open ("WaitForEvents", 5 * SECOND_US, ""), "");
}

static char *
stop_for_work (int work_us, int n_later_frames)
{
  Program program = start ("frame");

  animate (&program, 1);
  add_span (&program, "load", program.now_us, work_us);
  program.now_us += 30 * SECOND_US;
  draw (&program, n_later_frames, PERIOD_US, 1000);
  end_after (&program, 0);
  return finish (&program);
}

static void
test_work_that_stops_an_animation_needs_none_after_it (void **state)
{
  assert_made_string (stop_for_work (29 * SECOND_US, 1), "late 30010");
  assert_made_string (stop_for_work (20 * SECOND_US, 1), "busy 30009");
  assert_made_string (stop_for_work (28 * SECOND_US, 0), "busy 30009");
  assert_made_string (stop_for_work (31 * SECOND_US, 1), "busy 30009");
  assert_made_string (stop_for_work (SECOND_US, 1), "");
  assert_made_string (stop_for_work (SECOND_US, 0), "");
}

static TrcFrames *
run_at (int period_us, int work_us, const char *head, gint64 budget_ns)
{
  Program program = { g_string_new (head), "frame" };
  g_autoptr (TrcDocument) document = NULL;

  draw (&program, 50, period_us, work_us);
  g_string_append (program.text, *head == '{' ? "{}]}" : "");
  document = trc_json_trace_load (program.text->str);
  g_string_free (program.text, TRUE);
  return trc_frames_analyse (trc_document_get_model (document),
                             (TrcFrameOptions){ .budget_ns = budget_ns }, NULL);
}

static void
test_a_guess_snaps_to_the_rate_of_a_display (void **state)
{
  static const struct
  {
    int period_us, work_us, rate_hz;
    gboolean is_slow;
  } cases[] = {
    { 16400, 2000, 60 },         { 17000, 2000, 60 },        { 19000, 2000, 60 },
    { 6900, 2000, 144 },         { 33400, 20000, 30 },       { 3100, 3090, 240 },
    { 100000, 90000, 60, TRUE }, { 100000, 2000, 60, TRUE }, { 100000, 0, 60, TRUE },
    { 50000, 49900, 60, TRUE },  { 25000, 24000, 60, TRUE }, { 1000000, 2000, 60 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TrcFrames) frames = run_at (cases[i].period_us, cases[i].work_us, "[", 0);
      const TrcFrameSource *source = frames->sources->pdata[0];

      assert_int_equal (source->budget_ns, (gint64) (1e9 / cases[i].rate_hz + 0.5));
      assert_in_range (source->slow_frames->len, cases[i].is_slow ? 45 : 0,
                       cases[i].is_slow ? 50 : 0);
    }
}

static void
test_a_stated_or_chosen_rate_beats_the_guess (void **state)
{
  g_autoptr (TrcFrames) stated =
      run_at (33333, 2000, "{'displayRefreshRate':60,'traceEvents':[", 0);
  g_autoptr (TrcFrames) chosen = run_at (33333, 2000, "[", 16666667);
  g_autoptr (TrcFrames) crawling = run_at (333333, 2000, "[", 16666667);
  g_autoptr (TrcFrames) deadline = run_at (100000, 2000, "[", 5 * MS);

  assert_int_equal (((TrcFrameSource *) stated->sources->pdata[0])->budget_ns, 16666667);
  assert_in_range (((TrcFrameSource *) stated->sources->pdata[0])->slow_frames->len, 45, 49);
  assert_in_range (((TrcFrameSource *) chosen->sources->pdata[0])->slow_frames->len, 45, 49);
  assert_in_range (((TrcFrameSource *) crawling->sources->pdata[0])->slow_frames->len, 45, 49);
  assert_int_equal (((TrcFrameSource *) deadline->sources->pdata[0])->slow_frames->len, 0);
}

static void
test_the_figures_count_a_late_frame_with_its_gap (void **state)
{
  Program program = start ("frame");
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (TrcFrames) frames = NULL;
  g_autoptr (TrcFrameSummary) summary = NULL;

  draw (&program, 20, PERIOD_US, 1000);
  program.now_us += 6 * PERIOD_US;
  draw (&program, 20, PERIOD_US, 1000);
  document = trc_json_trace_load (program.text->str);
  g_string_free (program.text, TRUE);

  frames = trc_frames_analyse (trc_document_get_model (document), (TrcFrameOptions){ 0 }, NULL);
  summary = trc_frame_summary_new (frames->sources->pdata[0], TRC_SELECT_ALL, NULL);
  assert_int_equal (summary->p50_ns, MS);
  assert_int_equal (summary->p99_ns, 70 * MS);
  assert_int_equal (summary->max_ns, 70 * MS);
}

static double
get_level (const TrcCurve *curve, gint64 time_ms)
{
  return curve->levels[(time_ms * TRC_NS_PER_MS - curve->time.begin_ns) * TRC_CURVE_LENGTH /
                       trc_range_get_length (curve->time)];
}

static void
test_the_overview_measures_time_and_not_events (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (TrcFrames) frames = NULL;
  TrcCurve busy, lost;

  /* Frames of 1 ms at 100 Hz, but for one of 30 ms and one of a second. A wait lies over it all. */
  for (gint64 ms = 0, length_ms; ms < 4000; ms += MAX (length_ms, 10))
    {
      length_ms = ms == 1000 ? 30 : ms == 2000 ? 1000 : 1;
      trc_syscap_add_mark (&capture, ms * TRC_NS_PER_MS, length_ms * TRC_NS_PER_MS,
                           "Frameclock cycle", "");
    }
  capture.group = "worker";
  trc_syscap_add_mark (&capture, 0, 4 * TRC_NS_PER_S, "epoll_wait", "");
  document = trc_syscap_load (&capture);
  frames = trc_frames_analyse (trc_document_get_model (document),
                               (TrcFrameOptions){ .budget_ns = 10 * TRC_NS_PER_MS }, NULL);

  trc_curve_measure_busy_time (&busy, frames->model, NULL);
  assert_float_equal (get_level (&busy, 2500), 1, 0.01);
  assert_true (get_level (&busy, 500) < 0.3);

  trc_curve_measure_lost_time (&lost, frames->sources->pdata[0], NULL);
  assert_int_equal ((gint64) get_level (&lost, 500), 0);
  assert_int_equal ((gint64) get_level (&lost, 1015), 20 * TRC_NS_PER_MS);
  assert_int_equal ((gint64) get_level (&lost, 2900), 990 * TRC_NS_PER_MS);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_busy_gap_is_a_freeze_however_long),
    cmocka_unit_test (test_a_gap_without_load_is_idle_unless_it_is_brief),
    cmocka_unit_test (test_sleep_in_a_long_animation_is_not_judged),
    cmocka_unit_test (test_a_gap_without_evidence_is_not_judged),
    cmocka_unit_test (test_the_load_of_another_thread_proves_nothing),
    cmocka_unit_test (test_a_longer_animation_makes_a_longer_gap_an_interruption),
    cmocka_unit_test (test_input_that_piled_up_shows_a_freeze),
    cmocka_unit_test (test_a_thread_that_handles_input_is_not_frozen),
    cmocka_unit_test (test_a_slow_handler_stalls_an_idle_window),
    cmocka_unit_test (test_a_request_that_waited_shows_a_freeze),
    cmocka_unit_test (test_thread_states_tell_a_freeze_from_sleep),
    cmocka_unit_test (test_stack_samples_show_the_load),
    cmocka_unit_test (test_a_frame_that_never_ends_is_slow),
    cmocka_unit_test (test_a_lost_end_is_no_hang),
    cmocka_unit_test (test_a_hang_after_the_last_frame_is_noticed),
    cmocka_unit_test (test_work_that_stops_an_animation_needs_none_after_it),
    cmocka_unit_test (test_a_guess_snaps_to_the_rate_of_a_display),
    cmocka_unit_test (test_a_stated_or_chosen_rate_beats_the_guess),
    cmocka_unit_test (test_the_figures_count_a_late_frame_with_its_gap),
    cmocka_unit_test (test_the_overview_measures_time_and_not_events),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
