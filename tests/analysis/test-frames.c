#include "analysis/frames/trc-frame-hints.h"
#include "analysis/frames/trc-frame-summary.h"
#include "analysis/frames/trc-frame-text.h"
#include "analysis/frames/trc-stalls.h"
#include "support/trc-syscap.h"

/* A program that is played frame by frame into a capture. */
typedef struct
{
  TrcSyscap capture;
  const char *mark;
  gint64 period_ns;
  gint64 now_ns; /* When the last frame ended. */
  gint64 next_ns;
  TrcDocument *document;
  TrcFrames *frames;
} Play;

static void
clear_play (Play *self)
{
  trc_syscap_clear (&self->capture);
  g_clear_pointer (&self->frames, trc_frames_unref);
  g_clear_object (&self->document);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Play, clear_play)

static Play
new_play (const char *mark, double rate_hz)
{
  return (Play){ trc_syscap_new (0, FALSE), mark, (gint64) (1e9 / rate_hz + 0.5) };
}

static void
add_mark (Play *self, gint64 begin_ns, gint64 duration_ns, const char *name, const char *message)
{
  trc_syscap_add_mark (&self->capture, begin_ns, duration_ns, name, message);
}

/* A frame has a millisecond of layout, then @paint_ns of paint. */
static void
add_frame (Play *self, gint64 paint_ns)
{
  gint64 begin_ns = self->next_ns;

  add_mark (self, begin_ns, MS, "layout", "");
  add_mark (self, begin_ns + MS, paint_ns, "paint", "");
  add_mark (self, begin_ns, MS + paint_ns + 10 * US, self->mark, "");
  self->now_ns = begin_ns + MS + paint_ns + 10 * US;
  self->next_ns = (self->now_ns / self->period_ns + 1) * self->period_ns;
}

static void
animate (Play *self, guint n_frames)
{
  for (guint i = 0; i < n_frames; i++)
    add_frame (self, 500 * US);
}

static const TrcFrameSource *
analyse (Play *self, TrcFrameOptions options)
{
  g_clear_pointer (&self->frames, trc_frames_unref);
  if (self->document == NULL)
    self->document = trc_syscap_load (&self->capture);

  self->frames = trc_frames_analyse (trc_document_get_model (self->document), options, NULL);
  return self->frames->sources->len > 0 ? self->frames->sources->pdata[0] : NULL;
}

/* Each slow frame as "index kind: first cause". */
static char *
describe (const TrcFrameSource *source)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < source->slow_frames->len; i++)
    {
      const TrcSlowFrame *frame = trc_frame_source_get_slow (source, i);
      g_autofree char *cause = trc_cause_dup_title (trc_frame_source_get_cause (source, frame, 0),
                                                    source->analysis->model);

      g_string_append_printf (text, "%s%u %s: %s", i > 0 ? "; " : "", frame->index,
                              frame->is_startup ? "start-up"
                              : frame->is_late  ? "late"
                                                : "long",
                              cause);
    }

  return g_string_free (text, FALSE);
}

#define assert_slow(play, expected) \
  assert_made_string (describe (analyse (play, (TrcFrameOptions){ 0 })), expected)

static void
test_the_budget_follows_the_refresh_rate (void **state)
{
  static const double rates_hz[] = { 24, 60, 75, 144, 360 };

  for (gsize i = 0; i < G_N_ELEMENTS (rates_hz); i++)
    {
      g_auto (Play) play = new_play ("Frameclock cycle", rates_hz[i]);

      animate (&play, 20);
      add_frame (&play, play.period_ns);
      animate (&play, 20);

      assert_slow (&play, "20 long: paint");
      assert_int_equal (((TrcFrameSource *) play.frames->sources->pdata[0])->budget_ns,
                        play.period_ns);
    }
}

static void
test_missing_most_refreshes_does_not_halve_the_rate (void **state)
{
  g_auto (Play) play = new_play ("Frameclock cycle", 120);

  for (guint i = 0; i < 90; i++)
    {
      add_frame (&play, 500 * US);
      play.next_ns += i % 3 != 0 ? play.period_ns : 0;
    }

  assert_int_equal (analyse (&play, (TrcFrameOptions){ 0 })->budget_ns, play.period_ns);
}

static void
test_each_output_is_a_source_with_its_own_budget (void **state)
{
  g_auto (Play) play = new_play ("", 60);

  for (gint64 i = 0; i < 40; i++)
    {
      g_autofree char *shown =
          g_strdup_printf ("DP-1, presentation was %d µs earlier", (int) (i % 4) * 1500);

      add_mark (&play, i * 10 * MS + i % 3 * MS, MS, "Clutter::FrameClock::dispatch()",
                "DP-1, dispatched 5 µs late");
      add_mark (&play, i * 10 * MS + i % 4 * 1500 * US, 0, "Clutter::FrameClock::presented()",
                shown);
      add_mark (&play, i * 20 * MS + 5 * MS, MS, "Clutter::FrameClock::dispatch()",
                "eDP-1, dispatched 5 µs late refresh_interval_us=6944");
    }

  analyse (&play, (TrcFrameOptions){ 0 });
  assert_int_equal (play.frames->sources->len, 2);

  for (guint i = 0; i < 2; i++)
    {
      const TrcFrameSource *source = play.frames->sources->pdata[i];

      assert_int_equal (source->frames->length, 40);
      assert_int_equal (source->budget_ns,
                        g_str_equal (source->output, "DP-1") ? 10 * MS : 6944 * US);
    }
}

static void
test_a_cause_is_ranked_by_its_excess (void **state)
{
  g_auto (Play) play = new_play ("frame", 60);
  const TrcFrameSource *source;
  const TrcCause *cause;

  for (guint i = 0; i < 30; i++)
    {
      if (i == 15)
        add_mark (&play, play.next_ns + 2 * MS, 6 * MS, "collect", "API");
      add_frame (&play, i == 15 ? 20 * MS : 13 * MS);
    }

  source = analyse (&play, (TrcFrameOptions){ .budget_ns = 16 * MS });
  cause = trc_frame_source_get_cause (source, trc_frame_source_get_slow (source, 0), 0);
  assert_made_string (describe (source), "15 long: collect");
  assert_made_string (trc_cause_dup_message (cause, play.frames->model), "API");
  assert_int_equal (trc_cause_get_excess (cause), 6 * MS);
  assert_int_equal (cause[1].usual_ns, 13 * MS);
  assert_int_equal (trc_cause_get_excess (&cause[1]), MS);
}

static void
test_a_mark_that_straddles_the_frame_loses (void **state)
{
  g_auto (Play) play = new_play ("Frameclock cycle", 60);

  animate (&play, 20);
  play.capture.group = "worker";
  add_mark (&play, play.next_ns + 5 * MS, 50 * MS, "download", "");
  play.capture.group = "app";
  add_mark (&play, play.next_ns, 40 * MS, play.mark, "");
  play.next_ns += 3 * play.period_ns;
  animate (&play, 20);

  assert_slow (&play, "20 long: Inside Frameclock cycle, not marked");
}

static void
test_a_gap_is_late_only_in_an_animation (void **state)
{
  g_auto (Play) play = new_play ("frameclock cycle", 60);
  gint64 gap_begin_ns;

  animate (&play, 20);
  gap_begin_ns = play.now_ns;
  play.next_ns += 5 * play.period_ns;
  animate (&play, 20);

  /* Idle: a long rest, a frame that input woke, and a blinking cursor. */
  play.next_ns += 120 * play.period_ns;
  animate (&play, 20);
  play.next_ns += 12 * play.period_ns;
  add_mark (&play, play.next_ns - MS, 100 * US, "event", "key-press");
  animate (&play, 20);
  for (int i = 0; i < 8; i++)
    {
      play.next_ns += 20 * play.period_ns;
      animate (&play, 1);
    }

  assert_slow (&play, "20 late: Not marked");
  assert_int_equal (trc_frame_source_get_time (play.frames->sources->pdata[0], 20).begin_ns,
                    gap_begin_ns);
}

static void
test_a_sleeping_main_loop_is_idle (void **state)
{
  g_auto (Play) play = new_play ("Frameclock cycle", 60);

  for (guint i = 0; i < 40; i++)
    {
      play.next_ns += i == 20 ? 6 * play.period_ns : 0;
      add_mark (&play, play.now_ns, play.next_ns - play.now_ns, "g_main_context_iterate", "");
      add_mark (&play, play.next_ns, 1511 * US, "GSource.dispatch", "");
      animate (&play, 1);
    }

  assert_slow (&play, "");
}

/* Freezes the frame clock for 100 ms between two animations, and returns when that began. */
static gint64
add_freeze (Play *self)
{
  gint64 begin_ns;

  animate (self, 20);
  begin_ns = self->now_ns;
  add_mark (self, begin_ns, 100 * MS, "frameclock frozen", "");
  self->next_ns = begin_ns + 100 * MS;
  animate (self, 20);
  return begin_ns;
}

static void
add_short_callbacks (Play *self, gint64 begin_ns)
{
  for (gint64 i = 0; i < 20; i++)
    add_mark (self, begin_ns + i * 5 * MS, 4990 * US, "GSource.dispatch", "idle");
}

static void
test_short_callbacks_only_fill_a_wait (void **state)
{
  g_auto (Play) play = new_play ("Frameclock cycle", 60);

  add_short_callbacks (&play, add_freeze (&play));
  assert_slow (&play, "20 late: Waiting");
}

static void
test_a_long_callback_holds_the_frame_up (void **state)
{
  g_auto (Play) held = new_play ("Frameclock cycle", 60);
  g_auto (Play) finished_early = new_play ("Frameclock cycle", 60);

  add_mark (&held, add_freeze (&held) + MS, 98 * MS, "GSource.dispatch", "save");
  assert_slow (&held, "20 late: GSource.dispatch");

  add_mark (&finished_early, add_freeze (&finished_early) + MS, 60 * MS, "GSource.dispatch",
            "save");
  assert_slow (&finished_early, "20 late: Waiting");
}

static void
test_a_wait_is_followed_to_the_compositor (void **state)
{
  g_auto (Play) play = new_play ("Frameclock cycle", 60);
  gint64 begin_ns = add_freeze (&play);

  add_short_callbacks (&play, begin_ns);
  play.capture.pid = 9;
  trc_syscap_add_process (&play.capture, 0, "gnome-shell");
  for (gint64 i = 0; i < 20; i++)
    add_mark (&play, i * play.period_ns - play.period_ns / 2 + begin_ns % play.period_ns + 8 * MS,
              i < 19 ? MS : 95 * MS, "Clutter::FrameClock::dispatch()", "");
  add_mark (&play, begin_ns + 2 * MS, 80 * MS, "Cogl::Journal::flush()", "");

  /* The compositor comes first, since it explains its own slow frame. */
  assert_slow (&play, "19 long: Cogl::Journal::flush()");
  assert_made_string (describe (play.frames->sources->pdata[1]),
                      "20 late: Cogl::Journal::flush() in gnome-shell");
}

static void
test_startup_is_kept_out_of_the_totals (void **state)
{
  g_auto (Play) play = new_play ("Frameclock cycle", 60);
  g_autoptr (TrcFrameSummary) summary = NULL;
  g_autoptr (GArray) longest_first = NULL;
  const TrcCauseTotal *total;

  add_frame (&play, 900 * MS);
  for (gint64 extra_ms = 20; extra_ms <= 80; extra_ms += 30)
    {
      animate (&play, 32);
      add_frame (&play, extra_ms * MS + 500 * US);
    }

  assert_slow (&play, "0 start-up: paint; 33 long: paint; 66 long: paint; 99 long: paint");
  summary = trc_frame_summary_new (play.frames->sources->pdata[0], TRC_SELECT_ALL, NULL);
  total = &g_array_index (summary->causes, TrcCauseTotal, 0);
  assert_int_equal (total->n_frames, 3);
  assert_int_equal (total->median_excess_ns, 50 * MS);
  assert_int_equal (summary->p95_ns, 1510 * US);
  assert_int_equal (summary->p99_ns, 81510 * US);
  assert_int_equal (summary->histogram[0], 96);

  longest_first = trc_list_stalls (play.frames->sources->pdata[0], TRC_SELECT_ALL,
                                   (TrcSortOrder){ TRC_ORDER_DURATION, TRUE }, NULL);
  assert_memory_equal (longest_first->data, ((guint32[]){ 0, 3, 2, 1 }), 4 * sizeof (guint32));
}

static void
test_frames_that_never_pause_may_jitter (void **state)
{
  g_auto (Play) play = new_play ("game frame", 60);

  for (gint64 i = 0; i < 60; i++)
    {
      add_mark (&play, play.next_ns, 500 * US, "frame setup", "");
      add_frame (&play, (i == 30 ? 40 : 15) * MS + i % 5 * 300 * US);
      play.next_ns = play.now_ns;
    }

  assert_slow (&play, "30 long: paint");
  assert_int_equal (play.frames->sources->len, 1);
}

static void
test_any_instant_can_be_the_frame_mark (void **state)
{
  g_auto (Play) play = new_play ("", 50);
  g_autoptr (GPtrArray) regular = NULL;
  g_autoptr (GPtrArray) similar = NULL;
  const TrcFrameSource *source;

  for (gint64 i = 0; i < 40; i++)
    {
      add_mark (&play, i * 20 * MS + (i >= 20 ? 70 * MS : 0), 0, "present", "");
      add_mark (&play, i * i * i * 10 * US, 0, "stack frame pushed", "");
    }
  add_mark (&play, 385 * MS, 75 * MS, "load level", "");

  assert_null (analyse (&play, (TrcFrameOptions){ 0 }));
  regular = trc_list_regular_names (play.frames->model, NULL);
  similar = trc_list_similar_names (play.frames->model, "Presnet");
  assert_string_equal (regular->pdata[0], "present");
  assert_int_equal (similar->len, 1);
  assert_string_equal (similar->pdata[0], "present");

  source = analyse (&play, (TrcFrameOptions){ .mark = "present" });
  assert_made_string (describe (source), "20 late: load level");
  assert_int_equal (source->budget_ns, 20 * MS);
  assert_int_equal (trc_range_get_length (trc_frame_source_get_time (source, 20)), 90 * MS);
}

static void
test_every_moment_of_a_frame_is_given_out_once (void **state)
{
  static const char *const names[] = { "a", "b", "WaitForGPU", "frameclock frozen",
                                       "g_main_context_iterate" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);
  g_auto (Play) play = new_play ("frame", 60);
  const TrcFrameSource *source;

  for (guint i = 0; i < 200; i++)
    {
      add_frame (&play, g_rand_int_range (rand, 1, 25) * MS);
      play.next_ns += i % 17 == 0 ? 3 * play.period_ns : 0;
    }
  for (guint i = 0; i < 3000; i++)
    add_mark (&play, g_rand_int_range (rand, 0, 5000000) * US,
              g_rand_int_range (rand, 0, 30000) * US, names[i % G_N_ELEMENTS (names)], "");

  source = analyse (&play, (TrcFrameOptions){ "frame", 16 * MS });
  for (guint i = 0; i < source->frames->length; i++)
    {
      g_autoptr (GArray) parts = trc_frame_source_explain (source, i);
      gint64 total_ns = 0;

      for (guint k = 0; k < parts->len; k++)
        {
          g_autofree char *name =
              trc_cause_dup_name (&g_array_index (parts, TrcCause, k), play.frames->model);

          assert_false (
              g_strv_contains ((const char *[]){ names[2], names[3], names[4], NULL }, name));
          total_ns += g_array_index (parts, TrcCause, k).time_ns;
        }

      assert_int_equal (total_ns, trc_range_get_length (trc_frame_source_get_time (source, i)));
    }
}

static void
test_a_lasting_drop_in_rate_is_slow (void **state)
{
  g_auto (Play) play = new_play ("frame", 60);

  for (guint i = 0; i < 90; i++)
    {
      play.next_ns += i >= 30 && i < 60 ? 2 * play.period_ns : 0;
      animate (&play, 1);
    }

  assert_int_equal (analyse (&play, (TrcFrameOptions){ 0 })->slow_frames->len, 30);
}

static void
test_a_tighter_budget_hides_no_stall (void **state)
{
  g_auto (Play) play = new_play ("frame", 60);

  animate (&play, 20);
  play.next_ns += 6 * play.period_ns;
  animate (&play, 20);

  assert_made_string (describe (analyse (&play, (TrcFrameOptions){ .budget_ns = 2 * MS })),
                      "20 late: Not marked");
}

static void
test_a_long_freeze_with_work_in_it_is_not_idle (void **state)
{
  g_auto (Play) play = new_play ("frame", 60);

  animate (&play, 20);
  add_mark (&play, play.next_ns, 1100 * MS, "load level", "");
  play.next_ns += 120 * play.period_ns;
  animate (&play, 20);

  assert_slow (&play, "20 late: load level");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_the_budget_follows_the_refresh_rate),
    cmocka_unit_test (test_missing_most_refreshes_does_not_halve_the_rate),
    cmocka_unit_test (test_each_output_is_a_source_with_its_own_budget),
    cmocka_unit_test (test_a_cause_is_ranked_by_its_excess),
    cmocka_unit_test (test_a_mark_that_straddles_the_frame_loses),
    cmocka_unit_test (test_a_gap_is_late_only_in_an_animation),
    cmocka_unit_test (test_a_sleeping_main_loop_is_idle),
    cmocka_unit_test (test_short_callbacks_only_fill_a_wait),
    cmocka_unit_test (test_a_long_callback_holds_the_frame_up),
    cmocka_unit_test (test_a_wait_is_followed_to_the_compositor),
    cmocka_unit_test (test_startup_is_kept_out_of_the_totals),
    cmocka_unit_test (test_frames_that_never_pause_may_jitter),
    cmocka_unit_test (test_any_instant_can_be_the_frame_mark),
    cmocka_unit_test (test_every_moment_of_a_frame_is_given_out_once),
    cmocka_unit_test (test_a_lasting_drop_in_rate_is_slow),
    cmocka_unit_test (test_a_tighter_budget_hides_no_stall),
    cmocka_unit_test (test_a_long_freeze_with_work_in_it_is_not_idle),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
