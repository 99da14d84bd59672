/* Flame charts: what they make of samples, and how the timeline shows them. */

#include "support/trc-driver.h"
#include "support/trc-syscap.h"
#include "ui/export/trc-picture.h"
#include "ui/inspector/trc-inspector.h"
#include "ui/search/trc-mark-menu.h"
#include "ui/timeline/trc-timeline-tooltip.h"
#include "ui/window/trc-workspace.h"

#define LOOP "_start;main;g_application_run;g_main_context_iteration;"
#define DISPATCH LOOP "g_main_context_dispatch;g_signal_emit;g_closure_invoke;"
#define NESTING "draw_box;g_signal_emit;draw_child;"
#define DRAW DISPATCH NESTING NESTING NESTING NESTING NESTING "draw_page;draw_line"

static TrcFlameChart *
new_chart (TrcModel *model, guint n_lanes)
{
  g_autoptr (GArray) requests = g_array_new (FALSE, FALSE, sizeof (TrcChartRequest));
  g_autofree guint *n_samples = trc_count_chart_samples (model);
  g_autoptr (GPtrArray) charts = NULL;

  for (guint i = 0; i < model->rows->len && requests->len == 0; i++)
    if (n_samples[i] > 0)
      g_array_append_vals (requests, &(TrcChartRequest){ model->rows->pdata[i], n_lanes }, 1);

  charts = trc_flame_charts_new (model, NULL, requests, NULL);
  assert_int_equal (charts->len, 1);
  return trc_flame_chart_ref (charts->pdata[0]);
}

static void
add_call (const TrcCall *call, gboolean is_single, gpointer text)
{
  g_autofree char *name = trc_chart_node_dup_name (call->node);

  g_string_append_printf (text, "%s %d-%d, ", name, (int) (call->time.begin_ns / MS),
                          (int) (call->time.end_ns / MS));
}

/* @expected has a line for each lane, with times in milliseconds. */
static void
assert_chart (TrcDocument *document, guint n_lanes, const char *expected)
{
  TrcFlameChart *chart = new_chart (trc_document_get_model (document), n_lanes);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint lane = 0; lane < n_lanes; lane++)
    {
      trc_chart_index_walk (chart->all, lane, TRC_RANGE_ALL, 0, add_call, text);
      g_string_append_c (text, '\n');
    }

  g_string_replace (text, ", \n", "\n", 0);
  trc_flame_chart_unref (chart);
  assert_string_equal (text->str, expected);
}

/* A second of a main thread that draws, is blocked by a worker, and is otherwise idle. */
static TrcSyscap
new_example (void)
{
  TrcSyscap capture = trc_syscap_new (0, FALSE);

  trc_syscap_add_mark (&capture, 0, 1000 * MS, "job", "");
  trc_syscap_sleep (&capture, 0, 100 * MS, LOOP "g_poll;poll", (TrcCaptureWait){ "poll" });
  trc_syscap_run (&capture, 100 * MS, 300 * MS, DRAW ";count<b>&;strlen");
  trc_syscap_run (&capture, 400 * MS, 100 * MS, DRAW);
  trc_syscap_sleep (&capture, 500 * MS, 200 * MS, DRAW ";look_up",
                    (TrcCaptureWait){ "futex", .holder_pid = 7, .holder_tid = 9 });
  trc_syscap_sleep (&capture, 700 * MS, 300 * MS, LOOP "g_poll;poll", (TrcCaptureWait){ "poll" });

  capture.tid = 8;
  capture.thread_name = "lazy";
  trc_syscap_run (&capture, 0, 2 * MS, "start_thread;work;doze");
  capture.group = "cache 9";
  trc_syscap_add_mark (&capture, 400 * MS, 300 * MS, "pack", "");
  capture.tid = 9;
  capture.thread_name = "cache";
  trc_syscap_run (&capture, 400 * MS, 300 * MS, "start_thread;work;compress");
  return capture;
}

static void
test_few_lanes_keep_the_calls_that_tell (void **state)
{
  g_auto (TrcSyscap) capture = new_example ();
  g_autoptr (TrcDocument) document = trc_syscap_load (&capture);

  assert_chart (document, 1, "strlen 100-400, draw_line 400-500, Waiting in futex 500-700\n");
  assert_chart (document, 4,
                "draw_page 100-700\n"
                "draw_line 100-700\n"
                "count<b>& 100-400, look_up 500-700\n"
                "strlen 100-400, Waiting in futex 500-700\n");

  /* A recursion counts once, and plumbing not at all. */
  assert_chart (document, 6,
                "draw_box 100-700\n"
                "draw_child 100-700\n"
                "draw_page 100-700\n"
                "draw_line 100-700\n"
                "count<b>& 100-400, look_up 500-700\n"
                "strlen 100-400, Waiting in futex 500-700\n");
}

static void
test_a_call_goes_on_only_while_its_thread_is_known_to_be_awake (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  TrcFlameChart *chart;
  TrcCall call;

  trc_syscap_run (&capture, 0, 10 * MS, "work");
  trc_syscap_add_state (&capture, 10 * MS, 30 * MS, TRC_CAPTURE_RUNNABLE);
  trc_syscap_run (&capture, 40 * MS, 10 * MS, "work");
  trc_syscap_add_state (&capture, 50 * MS, 10 * MS, TRC_CAPTURE_SLEEPING);
  trc_syscap_run (&capture, 60 * MS, 10 * MS, "work");
  trc_syscap_run (&capture, 80 * MS, 10 * MS, "work");
  document = trc_syscap_load (&capture);
  assert_chart (document, 1, "work 0-50, work 60-70, work 80-90\n");

  chart = new_chart (trc_document_get_model (document), 1);
  assert_true (trc_chart_index_find_nearest (chart->all, 0, 20 * MS, 0, &call));
  assert_int_equal (call.running_ns, 20 * MS);
  assert_int_equal (trc_chart_index_measure_running (chart->all, 42 * MS), 12 * MS);
  assert_false (trc_chart_index_find_nearest (chart->all, 0, 75 * MS, 4 * MS, &call));
  trc_flame_chart_unref (chart);
}

static void
test_a_script_engine_shows_only_its_scripts (void **state)
{
  static const char profile[] =
      "[{'ph':'P','name':'Profile','id':'1','pid':1,'tid':2,'ts':0,'args':{'data':{'startTime':0}}}"
      ","
      "{'ph':'P','name':'ProfileChunk','id':'1','pid':1,'tid':3,'ts':9,'args':{'data':{"
      "'cpuProfile':{'nodes':[{'id':1,'callFrame':{'functionName':'(root)'}},"
      "{'id':2,'parent':1,'callFrame':{'functionName':'(idle)'}},"
      "{'id':3,'parent':1,'callFrame':{'functionName':'tick'}},"
      "{'id':4,'parent':3,'callFrame':{'functionName':'spin'}}],'samples':[3,4,4,2,2,4,4]},"
      "'timeDeltas':[1000,2000,2000,2000,2000,2000,90000]}}}]";
  g_autofree char *json = g_strdelimit (g_strdup (profile), "'", '"');
  g_autoptr (TrcDocument) document =
      trc_test_load (trc_test_save ("v8.json", json, strlen (json)), NULL);

  assert_chart (document, 2,
                "tick 0-6, tick 10-12, tick 100-102\n"
                "spin 2-6, spin 10-12, spin 100-102\n");
}

static void
keep_call (const TrcCall *call, gboolean is_single, gpointer calls)
{
  TrcCall kept = *call;

  kept.node = is_single ? call->node : NULL;
  g_array_append_val (calls, kept);
}

static GArray *
list_calls (const TrcFlameChart *chart, guint lane, gint64 resolution_ns)
{
  GArray *calls = g_array_new (FALSE, FALSE, sizeof (TrcCall));

  trc_chart_index_walk (chart->all, lane, TRC_RANGE_ALL, resolution_ns, keep_call, calls);
  return calls;
}

static void
test_zooming_out_sums_up_short_calls_and_keeps_long_ones_exact (void **state)
{
  static const char *const stacks[] = { "a", "a;b", "a;c", "a;b;d", "e;b" };
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (GRand) random = g_rand_new_with_seed (16);
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (GArray) exact = NULL;
  g_autoptr (GArray) coarse = NULL;
  guint n_long = 0, next = 0;
  TrcFlameChart *chart;

  for (gint64 i = 0, time_ns = 0; i < 2000; i++)
    {
      gint64 length_ns = i % 200 == 77 ? 300 * MS : MS;

      trc_syscap_run (&capture, time_ns, length_ns,
                      length_ns > MS ? "a;long" : stacks[g_rand_int_range (random, 0, 5)]);
      time_ns += length_ns;
    }

  document = trc_syscap_load (&capture);
  chart = new_chart (trc_document_get_model (document), 3);
  exact = list_calls (chart, 1, 0);
  coarse = list_calls (chart, 1, 50 * MS);
  assert_true (exact->len > 800 && coarse->len < exact->len / 4);

  for (const TrcCall *call = (TrcCall *) exact->data; call < (TrcCall *) exact->data + exact->len;
       call++)
    {
      const TrcCall *found;

      while ((found = &g_array_index (coarse, TrcCall, next))->time.end_ns <= call->time.begin_ns)
        assert_in_range (++next, 0, coarse->len - 1);

      assert_true (found->time.begin_ns <= call->time.begin_ns);
      assert_int_equal (found->node != NULL, g_str_equal (call->node->site->function, "long"));
      n_long += found->node == call->node && trc_range_equal (found->time, call->time);
    }

  assert_int_equal (n_long, 10);
  trc_flame_chart_unref (chart);
}

static TrcSession *
open_example (TrcWindow *window)
{
  g_auto (TrcSyscap) capture = new_example ();

  return trc_driver_open (window, trc_syscap_save (&capture, "example"));
}

static const TrcBand *
get_chart_band (TrcWindow *window, guint number)
{
  const TrcBands *bands = trc_viewport_get_bands (trc_driver_get_viewport (window));
  const TrcBand *band = trc_bands_find_at (bands, 0);

  for (; band->type != TRC_BAND_CHART || number-- > 0; assert_non_null (band))
    band = trc_bands_step (bands, band, 1);

  return band;
}

static graphene_point_t
locate (TrcWindow *window, guint number, guint lane, gint64 time_ms)
{
  TrcViewport *viewport = trc_driver_get_viewport (window);
  double y = trc_bands_get_lane_y (trc_viewport_get_bands (viewport),
                                   get_chart_band (window, number), lane);

  return (graphene_point_t){ (float) trc_viewport_locate_time (viewport, time_ms * MS),
                             (float) (y + 2 - trc_viewport_get_scroll (viewport)) };
}

static GtkWidget *
get_timeline (TrcWindow *window)
{
  return trc_driver_find (window, TRC_TYPE_TIMELINE);
}

static void
click (TrcWindow *window, graphene_point_t point, int n_times)
{
  g_object_set (gtk_settings_get_default (), "gtk-double-click-time", n_times > 1 ? 60000 : 0,
                NULL);
  trc_driver_point (get_timeline (window), point.x, point.y);
  trc_driver_send (window, "click --repeat %d --delay 20 1", n_times);
}

static guint
read_alpha (TrcWindow *window, guint lane, gint64 time_ms)
{
  graphene_point_t point = locate (window, 0, lane, time_ms);

  return trc_driver_read_pixel (get_timeline (window), (int) point.x, (int) point.y) >> 24;
}

static void
assert_selected (TrcSession *session, const char *name, gint64 begin_ms, gint64 end_ms)
{
  g_autofree char *found = NULL;

  assert_non_null (trc_session_get_call (session));
  found = trc_chart_node_dup_name (trc_session_get_call (session)->node);
  assert_string_equal (found, name);
  assert_int_equal (trc_session_get_mark (session)->time.begin_ns, begin_ms * MS);
  assert_int_equal (trc_session_get_mark (session)->time.end_ns, end_ms * MS);
}

static void
test_pointer_and_keys_reach_calls (void **state)
{
  TrcSession *session = open_example (*state);
  GtkWidget *inspector = trc_driver_find (*state, TRC_TYPE_INSPECTOR);
  const TrcBands *bands = trc_viewport_get_bands (trc_driver_get_viewport (*state));
  graphene_point_t point = locate (*state, 0, 4, 250);
  TrcHit hit = trc_hit_test (trc_driver_get_viewport (*state), point.x, point.y);
  g_autofree char *tooltip = trc_hit_dup_tooltip (&hit, session);
  g_autofree char *copied = NULL;

  /* The main thread is right under the marks, then the busy one. The idle one is folded. */
  assert_string_equal (trc_bands_step (bands, get_chart_band (*state, 0), -1)->row->name, "app");
  assert_int_equal (get_chart_band (*state, 1)->row->thread->tid, 9);
  assert_int_equal (trc_bands_step (bands, get_chart_band (*state, 1), -1)->row->kind,
                    TRC_ROW_KIND_PLAIN);
  assert_int_equal (get_chart_band (*state, 1)->n_lanes, 2);
  assert_int_equal (get_chart_band (*state, 2)->n_lanes, 1);

  assert_contains (tooltip, "<b>count&lt;b&gt;&amp;</b>");
  assert_contains (tooltip, "300 samples");
  click (*state, point, 1);
  assert_selected (session, "count<b>&", 100, 400);
  assert_non_null (trc_driver_find_text (inspector, "draw_page"));
  copied = trc_session_describe_selection (session);
  assert_contains (copied, "\n  count<b>&\n  draw_line");

  trc_driver_send (*state, "key Right Down");
  assert_selected (session, "Waiting in futex", 500, 700);
  assert_non_null (trc_driver_find_text (inspector, "cache 9"));
  trc_driver_send (*state, "key Up Up Up Up Up Up");
  assert_string_equal (trc_session_get_mark (session)->signature->name->text, "job");
  trc_driver_send (*state, "key Down Down Down Down");
  assert_selected (session, "draw_line", 100, 700);

  click (*state, locate (*state, 0, 5, 600), 2);
  assert_in_range (trc_view_to_range (trc_session_get_view (session)).begin_ns, 480 * MS, 490 * MS);
  assert_in_range (trc_view_to_range (trc_session_get_view (session)).end_ns, 710 * MS, 720 * MS);
}

static void
test_waits_are_pale_and_the_filter_dims (void **state)
{
  open_example (*state);
  assert_int_equal (read_alpha (*state, 0, 230), 255);
  assert_in_range (read_alpha (*state, 0, 630), 70, 110);
  assert_int_equal (read_alpha (*state, 0, 830), 0);

  gtk_widget_activate_action (get_timeline (*state), "workspace.narrow-filter", "s", "ts>400ms");
  wait_until (read_alpha (*state, 0, 230) < 70);
  assert_true (read_alpha (*state, 0, 230) > 0);
  assert_int_equal (read_alpha (*state, 0, 430), 255);
}

static void
test_the_parts_of_a_state_are_one_bar (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  TrcViewport *viewport;

  trc_syscap_add_state (&capture, 0, 400 * MS, TRC_CAPTURE_BLOCKED);
  trc_syscap_add_state (&capture, 400 * MS, 400 * MS, TRC_CAPTURE_BLOCKED);
  trc_syscap_run (&capture, 800 * MS, 200 * MS, "work");
  trc_driver_open (*state, trc_syscap_save (&capture, "states"));
  viewport = trc_driver_get_viewport (*state);

  /* The last pixel of a bar is left empty, to set it off from the next. */
  for (gint64 end_ms = 400; end_ms <= 800; end_ms += 400)
    {
      int x = (int) (trc_viewport_locate_time (viewport, end_ms * MS) - 0.5);
      int y = (int) get_chart_band (*state, 0)->y - 5;

      assert_int_equal (trc_driver_read_pixel (get_timeline (*state), x, y) >> 24 == 255,
                        end_ms == 400);
    }
}

static void
test_a_picture_has_the_chart (void **state)
{
  TrcSession *session = open_example (*state);
  g_autoptr (GFile) file = g_file_new_for_path (trc_test_save ("chart.svg", "", 0));
  g_autofree char *svg = NULL;

  trc_export_picture (trc_driver_find (*state, TRC_TYPE_WORKSPACE), session, file, TRC_PICTURE_SVG);
  trc_driver_settle (*state);
  assert_true (g_file_load_contents (file, NULL, &svg, NULL, NULL, NULL));
  assert_contains (svg, ">count&lt;b&gt;&amp;<");
  assert_contains (svg, ">Waiting in futex<");
}

static void
test_a_chart_folds_opens_and_keeps_its_height (void **state)
{
  TrcSession *session = open_example (*state);

  trc_layout_reveal (trc_session_get_layout (session), get_chart_band (*state, 0)->item);
  trc_driver_send (*state, "key space");
  trc_driver_send (*state, "key Down");
  assert_selected (session, "Waiting in futex", 500, 700);
  trc_driver_send (*state, "key Left");
  assert_selected (session, "draw_line", 400, 500);
  trc_driver_send (*state, "key alt+shift+End");
  assert_int_equal (get_chart_band (*state, 0)->n_lanes, 26);
  click (*state, locate (*state, 0, 1, 250), 1);
  assert_selected (session, "main", 100, 700);

  trc_driver_send (*state, "key alt+shift+Home alt+shift+Down ctrl+w");
  open_example (*state);
  wait_until (get_chart_band (*state, 0)->n_lanes == 7);
}

static void
add_sysprof_samples (TrcSyscap *capture, gint32 tid, gint64 first_ms, gint64 end_ms)
{
  for (gint64 time_ms = first_ms; time_ms < end_ms; time_ms += 2)
    {
      trc_syscap_add_sample (capture, (time_ms + 1) * MS, (const guint64[]){ 16, 32 }, 2);
      trc_syscap_put (capture, 28, 4, (guint64) tid);
    }
}

static void
test_sysprof_samples_get_a_chart_for_each_thread_as_they_come (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (GFile) file = NULL;
  g_autoptr (GFileOutputStream) stream = NULL;
  TrcSession *session;
  guint length;

  trc_syscap_add_mark (&capture, 0, 300 * MS, "job", "");
  add_sysprof_samples (&capture, 8, 0, 100);
  add_sysprof_samples (&capture, 7, 50, 80);
  add_sysprof_samples (&capture, 7, 90, 120);
  length = capture.bytes->len;
  file = g_file_new_for_path (trc_syscap_save (&capture, "sysprof"));
  stream = g_file_append_to (file, G_FILE_CREATE_NONE, NULL, NULL);
  session = trc_driver_open (*state, g_file_peek_path (file));

  click (*state, locate (*state, 0, 0, 60), 1);
  assert_selected (session, TRC_UNKNOWN_FUNCTION, 50, 80);
  click (*state, locate (*state, 1, 0, 60), 1);
  assert_selected (session, TRC_UNKNOWN_FUNCTION, 0, 100);

  add_sysprof_samples (&capture, 9, 200, 260);
  assert_true (g_output_stream_write_all (G_OUTPUT_STREAM (stream), capture.bytes->data + length,
                                          capture.bytes->len - length, NULL, NULL, NULL));
  wait_until (get_chart_band (*state, 0)->item->chart.n_others == 2);
  trc_driver_settle (*state);
  assert_selected (session, TRC_UNKNOWN_FUNCTION, 0, 100);
  click (*state, locate (*state, 2, 0, 230), 1);
  assert_selected (session, TRC_UNKNOWN_FUNCTION, 200, 260);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_few_lanes_keep_the_calls_that_tell),
    cmocka_unit_test (test_a_call_goes_on_only_while_its_thread_is_known_to_be_awake),
    cmocka_unit_test (test_a_script_engine_shows_only_its_scripts),
    cmocka_unit_test (test_zooming_out_sums_up_short_calls_and_keeps_long_ones_exact),
    WINDOW_TEST (test_pointer_and_keys_reach_calls),
    WINDOW_TEST (test_waits_are_pale_and_the_filter_dims),
    WINDOW_TEST (test_the_parts_of_a_state_are_one_bar),
    WINDOW_TEST (test_a_picture_has_the_chart),
    WINDOW_TEST (test_a_chart_folds_opens_and_keeps_its_height),
    WINDOW_TEST (test_sysprof_samples_get_a_chart_for_each_thread_as_they_come),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
