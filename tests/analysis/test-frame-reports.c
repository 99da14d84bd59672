/* The frames of Chromium and Android. */

#include "analysis/frames/trc-frame-summary.h"
#include "analysis/frames/trc-frame-text.h"
#include "support/trc-json-trace.h"

#define PERIOD_US 8333
#define N_FRAMES 60
#define STALLED 30

static TrcFrames *
analyse (GString *text, TrcFrameOptions options)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (text->str);

  return trc_frames_analyse (trc_document_get_model (document), options, NULL);
}

static const TrcFrameSource *
find_source (const TrcFrames *frames, const char *mark)
{
  for (guint i = 0; i < frames->sources->len; i++)
    if (g_str_equal (((const TrcFrameSource *) frames->sources->pdata[i])->mark->text, mark))
      return frames->sources->pdata[i];

  fail_msg ("There is no source with %s", mark);
  g_assert_not_reached ();
}

static char *
dup_first_cause (const TrcFrameSource *source)
{
  return trc_cause_dup_name (
      trc_frame_source_get_cause (source, trc_frame_source_get_slow (source, 0), 0),
      source->analysis->model);
}

static void
add_span (GString *text, const char *name, int tid, int time_us, int duration_us)
{
  g_string_append_printf (text, "{'ph':'X','name':'%s','pid':1,'tid':%d,'ts':%d,'dur':%d},", name,
                          tid, time_us, duration_us);
}

/* Two callbacks a frame, and a script that costs two frames. Good frames outlast a refresh. */
static GString *
write_page (void)
{
  GString *text = g_string_new (
      "[{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'CrRendererMain'}},");

  for (int i = 0; i < N_FRAMES; i++)
    {
      gboolean is_dropped = i == STALLED + 1 || i == STALLED + 2;
      int time_us = i * PERIOD_US, script_us = i == STALLED ? 3 * PERIOD_US - 2000 : 200;

      g_string_append_printf (text,
                              "{'ph':'b','name':'PipelineReporter','id':%d,'pid':1,'ts':%d,'args':{"
                              "'frame_reporter':{'state':'%s'}}},"
                              "{'ph':'e','name':'PipelineReporter','id':%d,'pid':1,'ts':%d},",
                              i, time_us, is_dropped ? "STATE_DROPPED" : "STATE_PRESENTED_ALL", i,
                              time_us + PERIOD_US + 500);
      add_span (text, "BeginFrame", 3, time_us, 0);
      add_span (text, "Scheduler::BeginImplFrame", 3, time_us + 10, 50);
      add_span (text, is_dropped ? "DroppedFrame" : "DrawFrame", 3, time_us + 100, 0);
      add_span (text, "background", 4, time_us + 400, 7000);

      if (is_dropped)
        continue;
      add_span (text, "RunTask", 2, time_us, script_us + 1000);
      add_span (text, "FireAnimationFrame", 2, time_us + 100, 100);
      add_span (text, "FireAnimationFrame", 2, time_us + 210, script_us + 20);
      add_span (text, "script", 2, time_us + 220, script_us);
    }

  return text;
}

static void
test_chromium_says_which_frames_it_dropped (void **state)
{
  g_autoptr (GString) text = write_page ();
  g_autoptr (TrcFrames) frames = analyse (text, (TrcFrameOptions){ 0 });
  const TrcFrameSource *pipeline = frames->sources->pdata[0];

  assert_int_equal (frames->sources->len, 3);
  assert_string_equal (pipeline->mark->text, "PipelineReporter");
  assert_int_equal (pipeline->budget_ns, 8333333);
  assert_int_equal (pipeline->slow_frames->len, 2);
  assert_int_equal (trc_frame_source_get_slow (pipeline, 0)->index, STALLED + 1);
  assert_made_string (trc_frame_source_describe_report (pipeline, STALLED + 1), "Dropped");
  assert_made_string (dup_first_cause (pipeline), "script");
}

static void
test_callbacks_in_one_task_are_one_frame (void **state)
{
  g_autoptr (GString) text = write_page ();
  g_autoptr (TrcFrames) frames = analyse (text, (TrcFrameOptions){ 0 });
  const TrcFrameSource *callbacks = find_source (frames, "FireAnimationFrame");

  assert_int_equal (callbacks->frames->length, N_FRAMES - 2);
  assert_int_equal (callbacks->slow_frames->len, 1);
  assert_made_string (dup_first_cause (callbacks), "script");
}

static void
test_drops_count_for_the_frame_drawn_after_them (void **state)
{
  g_autoptr (GString) text = write_page ();
  g_autoptr (TrcFrames) frames = analyse (text, (TrcFrameOptions){ 0 });
  const TrcFrameSource *drawing = find_source (frames, "DrawFrame");
  g_autoptr (TrcFrameSummary) summary = trc_frame_summary_new (drawing, TRC_SELECT_ALL, NULL);

  assert_int_equal (drawing->slow_frames->len, 1);
  assert_int_equal (trc_frame_source_get_slow (drawing, 0)->index, STALLED + 1);
  assert_int_equal (summary->n_dropped, 2);
}

static void
test_a_chosen_budget_holds_beside_the_verdicts (void **state)
{
  g_autoptr (GString) text = write_page ();
  g_autoptr (TrcFrames) frames = analyse (text, (TrcFrameOptions){ "PipelineReporter", 5 * MS });

  assert_int_equal (find_source (frames, "PipelineReporter")->slow_frames->len, N_FRAMES);
}

static void
test_numbered_frames_are_one_source_and_vsync_gives_the_budget (void **state)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (TrcFrames) frames = NULL;
  const TrcFrameSource *source;

  for (int i = 0; i < N_FRAMES; i++)
    {
      g_autofree char *name = g_strdup_printf ("Choreographer#doFrame %d", 1000 + i);

      g_string_append_printf (text,
                              "{'ph':'C','name':'VSYNC-app','pid':9,'ts':%d,'args':{'value':%d}},",
                              i * PERIOD_US, i % 2);
      if (i % 2 == 1)
        continue;
      add_span (text, name, 1, i * PERIOD_US, i == STALLED ? 12000 : 1000);
      add_span (text, "Choreographer#doFrame - resynced", 1, i * PERIOD_US + 1, 500);
    }

  frames = analyse (text, (TrcFrameOptions){ "Choreographer#doFrame 1002" });
  source = find_source (frames, "Choreographer#doFrame");
  assert_int_equal (frames->sources->len, 1);
  assert_int_equal (source->frames->length, N_FRAMES / 2);
  assert_int_equal (source->budget_ns, 8333333);
  assert_non_null (trc_frame_source_lookup_slow (source, STALLED / 2));
}

/* Ten reporters, of which the fourth is dropped and the seventh partial. */
static char *
judge_reporters (const char *drop_args, const char *partial_args)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (TrcFrames) frames = NULL;
  GString *verdicts = g_string_new (NULL);
  const TrcFrameSource *pipeline;

  for (int i = 0; i < 10; i++)
    {
      g_string_append_printf (text,
                              "{'ph':'b','name':'PipelineReporter','id':%d,'pid':1,'ts':%d,'args':{"
                              "'frame_reporter':{'state':'STATE_%s'%s}}},"
                              "{'ph':'e','name':'PipelineReporter','id':%d,'pid':1,'ts':%d},",
                              i, i * PERIOD_US,
                              i == 3   ? "DROPPED"
                              : i == 6 ? "PRESENTED_PARTIAL"
                                       : "PRESENTED_ALL",
                              i == 3   ? drop_args
                              : i == 6 ? partial_args
                                       : "",
                              i, i * PERIOD_US + 500);
      add_span (text, i == 3 ? "DroppedFrame" : "DrawFrame", 3, i * PERIOD_US + 100, 0);
    }

  frames = analyse (text, (TrcFrameOptions){ 0 });
  pipeline = find_source (frames, "PipelineReporter");
  for (guint i = 0; i < pipeline->slow_frames->len; i++)
    {
      g_autofree char *report = trc_frame_source_describe_report (
          pipeline, trc_frame_source_get_slow (pipeline, i)->index);

      g_string_append_printf (verdicts, "%s, ", report);
    }

  g_string_append_printf (verdicts, "%u drawn late",
                          find_source (frames, "DrawFrame")->slow_frames->len);
  return g_string_free (verdicts, FALSE);
}

static void
test_chromium_says_what_the_user_could_see (void **state)
{
  static const char yes[] = ",'affects_smoothness':true", no[] = ",'affects_smoothness':false";

  assert_made_string (judge_reporters (yes, no), "Dropped, 1 drawn late");
  assert_made_string (judge_reporters (no, yes), "Partial, 0 drawn late");
  assert_made_string (judge_reporters ("", yes), "Partial, 0 drawn late");
  assert_made_string (judge_reporters ("", ""), "Dropped, 1 drawn late");
}

static void
test_some_of_androids_bits_are_no_jank (void **state)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (TrcFrames) frames = NULL;
  const TrcFrameSource *source;
  guint slow_bits = 0;

  for (int i = 0; i < 17; i++)
    g_string_append_printf (text,
                            "{'ph':'X','name':'Surface frame','pid':1,'ts':%d,'dur':900,"
                            "'args':{'jank_type':%d}},",
                            i * PERIOD_US, 1 << i | 128);

  frames = analyse (text, (TrcFrameOptions){ 0 });
  source = frames->sources->pdata[0];
  for (guint i = 0; i < source->slow_frames->len; i++)
    slow_bits |= 1u << trc_frame_source_get_slow (source, i)->index;

  assert_int_equal (slow_bits, 2 | 4 | 8 | 16 | 32 | 64 | 256 | 1024 | 4096);
  assert_string_equal (source->reports[6].jank, "App deadline missed, Buffer stuffing");
}

static void
test_flutter_has_a_source_for_each_thread (void **state)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (TrcFrames) frames = NULL;

  for (int i = 0; i < N_FRAMES; i++)
    {
      add_span (text, "Animator::BeginFrame", 1, i * PERIOD_US, 2000);
      add_span (text, "Frame", 4, i * PERIOD_US + 10, 1900);
      add_span (text, "GPURasterizer::Draw", 2, i * PERIOD_US + 2000, i == STALLED ? 8400 : 3000);
    }

  frames = analyse (text, (TrcFrameOptions){ 0 });
  assert_int_equal (frames->sources->len, 2);
  assert_string_equal (((TrcFrameSource *) frames->sources->pdata[0])->name,
                       "Process 1 · Flutter raster");
  assert_int_equal (find_source (frames, "GPURasterizer::Draw")->slow_frames->len, 1);
  assert_int_equal (find_source (frames, "Animator::BeginFrame")->slow_frames->len, 0);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_chromium_says_which_frames_it_dropped),
    cmocka_unit_test (test_callbacks_in_one_task_are_one_frame),
    cmocka_unit_test (test_drops_count_for_the_frame_drawn_after_them),
    cmocka_unit_test (test_a_chosen_budget_holds_beside_the_verdicts),
    cmocka_unit_test (test_numbered_frames_are_one_source_and_vsync_gives_the_budget),
    cmocka_unit_test (test_chromium_says_what_the_user_could_see),
    cmocka_unit_test (test_some_of_androids_bits_are_no_jank),
    cmocka_unit_test (test_flutter_has_a_source_for_each_thread),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
