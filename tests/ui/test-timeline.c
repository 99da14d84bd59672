#include <math.h>

#include "support/trc-driver.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"
#include "ui/inspector/trc-inspector.h"
#include "ui/timeline/trc-overview.h"

/* Ten seconds, with a job in each, and two steps in each job. */
static TrcSession *
open_example (TrcWindow *window)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  for (gint64 i = 0; i < 10; i++)
    {
      trc_syscap_add_mark (&capture, i * 1000 * MS + 100 * MS, 200 * MS, "read",
                           "<b>not bold</b> & more");
      trc_syscap_add_mark (&capture, i * 1000 * MS + 400 * MS, 300 * MS, "write", "");
      trc_syscap_add_mark (&capture, i * 1000 * MS, (i < 9 ? 800 : 1000) * MS, "job", "");
    }

  return trc_driver_open (window, trc_syscap_save (&capture, "example"));
}

static TrcTimeline *
get_timeline (TrcWindow *window)
{
  return trc_driver_find (window, TRC_TYPE_TIMELINE);
}

static graphene_point_t
locate (TrcWindow *window, guint depth, guint index)
{
  const TrcModel *model = trc_session_get_model (trc_window_get_session (window));
  TrcMark mark = trc_model_get_mark_at (model, model->rows->pdata[0], depth, index);
  graphene_point_t centre;
  graphene_rect_t box;

  assert_true (trc_viewport_locate_mark (trc_driver_get_viewport (window), &mark, &box));
  graphene_rect_get_center (&box, &centre);
  return centre;
}

static void
point_at_mark (TrcWindow *window, guint depth, guint index)
{
  trc_driver_point (GTK_WIDGET (get_timeline (window)), locate (window, depth, index).x,
                    locate (window, depth, index).y);
}

static void
point_at_time (TrcWindow *window, gint64 time_ns)
{
  trc_driver_point (GTK_WIDGET (get_timeline (window)),
                    trc_viewport_locate_time (trc_driver_get_viewport (window), time_ns), 200);
}

static void
assert_near (gint64 time_ns, gint64 expected_ms)
{
  assert_in_range (time_ns + 30 * MS, expected_ms * MS, (expected_ms + 60) * MS);
}

static void
assert_shows (TrcSession *session, gint64 begin_ms, gint64 end_ms)
{
  assert_near (trc_view_to_range (trc_session_get_view (session)).begin_ns, begin_ms);
  assert_near (trc_view_to_range (trc_session_get_view (session)).end_ns, end_ms);
}

static void
assert_selected (TrcSession *session, const char *name, gint64 begin_ms)
{
  assert_non_null (trc_session_get_mark (session));
  assert_string_equal (trc_session_get_mark (session)->signature->name->text, name);
  assert_int_equal (trc_session_get_mark (session)->time.begin_ns, begin_ms * MS);
}

static void
test_a_click_selects_and_the_inspector_tells (void **state)
{
  TrcSession *session = open_example (*state);
  GtkWidget *inspector = trc_driver_find (*state, TRC_TYPE_INSPECTOR);

  point_at_mark (*state, 1, 6);
  trc_driver_send (*state, "click 1");
  assert_selected (session, "read", 3100);
  assert_non_null (trc_driver_find_text (inspector, "<b>not bold</b> & more"));

  trc_driver_send (*state, "key Up");
  assert_non_null (trc_driver_find_text (inspector, "300\xc2\xa0ms"));

  trc_driver_send (*state, "key Escape");
  assert_null (trc_session_get_mark (session));
}

static void
test_arrows_walk_the_marks (void **state)
{
  TrcSession *session = open_example (*state);

  trc_driver_send (*state, "key Down");
  assert_selected (session, "job", 5000);
  trc_driver_send (*state, "key Left Down Right");
  assert_selected (session, "write", 4400);
  trc_driver_send (*state, "key Right Up");
  assert_selected (session, "job", 5000);
}

static void
test_a_double_click_fits_and_history_goes_back (void **state)
{
  TrcSession *session = open_example (*state);

  point_at_mark (*state, 0, 4);
  g_object_set (gtk_settings_get_default (), "gtk-double-click-time", 60000, NULL);
  trc_driver_send (*state, "click --repeat 2 --delay 20 1");
  assert_shows (session, 3936, 4864);
  trc_driver_send (*state, "key alt+Left");
  assert_shows (session, 0, 10000);
  trc_driver_send (*state, "key alt+Right");
  assert_shows (session, 3936, 4864);
  trc_driver_send (*state, "key ctrl+0");
  assert_shows (session, 0, 10000);
}

static void
test_zoom_keeps_the_time_under_the_pointer (void **state)
{
  TrcSession *session = open_example (*state);
  double x = trc_viewport_locate_time (trc_driver_get_viewport (*state), 7000 * MS);

  point_at_time (*state, 7000 * MS);
  trc_driver_send (*state, "keydown ctrl click 4 click 4 keyup ctrl key w");
  assert_true (trc_session_get_view (session).length_ns < 5000 * MS);
  assert_true (fabs (trc_viewport_locate_time (trc_driver_get_viewport (*state), 7000 * MS) - x) <
               4);

  trc_driver_send (*state, "key s ctrl+minus s s");
  assert_shows (session, 0, 10000);
}

static void
test_keys_wheel_and_drags_pan (void **state)
{
  TrcSession *session = open_example (*state);
  gint64 before_ns;

  trc_session_show_range (session, (TrcRange){ 4000 * MS, 6000 * MS });
  trc_driver_send (*state, "key d d a ctrl+bracketright");
  assert_shows (session, 4600, 6600);

  point_at_time (*state, 6000 * MS);
  trc_driver_send (*state, "mousedown 2");
  point_at_time (*state, 5000 * MS);
  trc_driver_send (*state, "mouseup 2");
  assert_shows (session, 5600, 7600);

  before_ns = trc_session_get_view (session).begin_ns;
  trc_driver_send (*state, "keydown shift click 4 click 4 keyup shift");
  assert_true (trc_session_get_view (session).begin_ns < before_ns);
  assert_null (trc_session_get_range (session));
}

static void
test_a_drag_selects_a_range_that_the_table_follows (void **state)
{
  TrcSession *session = open_example (*state);

  assert_non_null (trc_driver_find_text (*state, "30 marks"));
  point_at_time (*state, 4900 * MS);
  trc_driver_send (*state, "mousedown 1");
  point_at_time (*state, 2900 * MS);
  trc_driver_send (*state, "mouseup 1");

  assert_near (trc_session_get_range (session)->begin_ns, 2900);
  assert_near (trc_session_get_range (session)->end_ns, 4900);
  assert_non_null (trc_driver_find_text (*state, "6 marks in the selected range"));

  trc_driver_send (*state, "key shift+Right f");
  assert_shows (session, 2720, 5330);
  trc_driver_send (*state, "key Escape");
  assert_non_null (trc_driver_find_text (*state, "30 marks"));
}

static void
test_the_overview_moves_the_view (void **state)
{
  TrcSession *session = open_example (*state);
  GtkWidget *overview = trc_driver_find (*state, TRC_TYPE_OVERVIEW);
  double left = trc_viewport_locate_time (trc_driver_get_viewport (*state), 0);
  double second = trc_viewport_locate_time (trc_driver_get_viewport (*state), 1000 * MS) - left;

  for (int i = 0; i < 2; i++)
    {
      trc_driver_point (overview, left + (1 + i) * second, 20);
      trc_driver_send (*state, "mousedown 1");
      trc_driver_point (overview, left + (3 + 4 * i) * second, 20);
      trc_driver_send (*state, "mouseup 1");

      /* The first drag draws a view, and the second moves it by its middle. */
      assert_shows (session, 1000 + 5000 * i, 3000 + 5000 * i);
    }
}

static void
test_a_row_folds_and_opens_for_the_selection (void **state)
{
  TrcSession *session = open_example (*state);
  const TrcModel *model = trc_session_get_model (session);
  TrcMark inner = trc_model_get_mark_at (model, model->rows->pdata[0], 1, 0);
  graphene_rect_t box;

  trc_driver_point (GTK_WIDGET (get_timeline (*state)), 50, locate (*state, 0, 0).y);
  trc_driver_send (*state, "click 1");
  assert_false (trc_viewport_locate_mark (trc_driver_get_viewport (*state), &inner, &box));

  trc_driver_send (*state, "key Down Down");
  assert_true (trc_viewport_locate_mark (trc_driver_get_viewport (*state), &inner, &box));
}

/* How many pixels of the lane of a mark are inked, @dx from its beginning. */
static int
measure_ink (TrcWindow *window, guint row, guint index, int dx)
{
  TrcViewport *viewport = trc_driver_get_viewport (window);
  const TrcModel *model = trc_session_get_model (trc_viewport_get_session (viewport));
  TrcMark mark = trc_model_get_mark_at (model, model->rows->pdata[row], 0, index);
  int x = (int) trc_viewport_locate_time (viewport, mark.time.begin_ns) + dx, n_inked = 0;
  graphene_rect_t box;

  assert_true (trc_viewport_locate_mark (viewport, &mark, &box));
  for (int y = (int) box.origin.y; y < (int) (box.origin.y + box.size.height); y++)
    n_inked += trc_driver_read_pixel (GTK_WIDGET (get_timeline (window)), x, y) >> 24 == 255;

  return n_inked;
}

static void
test_ink_follows_busy_time (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  int full;

  /* Nearly idle, one long mark, half busy, and then a short mark by itself. */
  for (gint64 i = 0; i < 4000; i++)
    trc_syscap_add_mark (&capture, i * MS, 5 * US, "tick", "");
  trc_syscap_add_mark (&capture, 4000 * MS, 100 * MS, "tick", "");
  for (gint64 i = 4100; i < 8100; i++)
    trc_syscap_add_mark (&capture, i * MS, 500 * US, "tick", "");
  trc_syscap_add_mark (&capture, 8600 * MS, US, "tick", "");
  trc_syscap_add_mark (&capture, 9000 * MS, US, "tick", "");
  trc_driver_open (*state, trc_syscap_save (&capture, "dense"));

  full = measure_ink (*state, 0, 4000, 3);
  assert_true (full >= 12);
  assert_int_equal (measure_ink (*state, 0, 2000, 0), 1);
  assert_in_range (measure_ink (*state, 0, 6000, 0), full / 2 - 1, full / 2 + 1);
  assert_in_range (measure_ink (*state, 0, 8001, 0), full / 2 - 1, full / 2 + 1);
}

static void
test_sleep_is_blank_and_hides_no_running (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  /* More than a page of them, in which every sleep is longer than every run. */
  for (gint64 i = 0; i < 9000; i++)
    {
      trc_syscap_add_state (&capture, i * MS, 250 * US, TRC_CAPTURE_RUNNING);
      trc_syscap_add_state (&capture, i * MS + 250 * US, 750 * US, TRC_CAPTURE_SLEEPING);
    }
  trc_syscap_add_state (&capture, 9000 * MS, 2000 * MS, TRC_CAPTURE_SLEEPING);
  trc_syscap_add_state (&capture, 11000 * MS, 1000 * MS, TRC_CAPTURE_RUNNING);
  trc_driver_open (*state, trc_syscap_save (&capture, "dozing"));

  assert_in_range (measure_ink (*state, 0, 9000, 0), 1, measure_ink (*state, 0, 18001, 5) / 2);
  assert_int_equal (measure_ink (*state, 0, 18000, 20), 0);
}

static void
test_an_area_is_of_some_rows (void **state)
{
  TrcSession *session = trc_driver_open (
      *state, trc_json_trace_save ("[{'ph':'X','name':'a','ts':0,'dur':100,'pid':1,'tid':1},"
                                   "{'ph':'X','name':'b','ts':0,'dur':100,'pid':1,'tid':2},"
                                   "{'ph':'X','name':'c','ts':0,'dur':100,'pid':1,'tid':3}]"));
  const TrcSelection *selection = trc_session_get_selection (session);
  graphene_point_t centre = locate (*state, 0, 0);

  point_at_mark (*state, 0, 0);
  trc_driver_send (*state, "click 1 mousemove_relative 40 0 mousedown 1");
  trc_driver_point (GTK_WIDGET (get_timeline (*state)), centre.x + 140, centre.y);
  trc_driver_send (*state, "mouseup 1");
  assert_null (trc_session_get_mark (session));
  assert_non_null (trc_driver_find_text (*state, "Selected Area"));
  assert_non_null (trc_driver_find_text (*state, "100.0%"));
  assert_non_null (trc_driver_find_text (*state, "1 mark in the selected range"));

  trc_driver_send (*state, "key ctrl+shift+Down shift+Right");
  assert_non_null (trc_driver_find_text (*state, "Showing only 2 rows"));
  trc_driver_send (*state, "key Escape");
  assert_null (selection->rows);

  /* A thread that was chosen by itself outlasts a range. */
  trc_driver_send (*state, "key o shift+Right Escape");
  assert_non_null (selection->rows);
  trc_driver_click (trc_driver_find_text (*state, "Show All Rows"));
  assert_null (selection->rows);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_a_click_selects_and_the_inspector_tells),
    WINDOW_TEST (test_arrows_walk_the_marks),
    WINDOW_TEST (test_a_double_click_fits_and_history_goes_back),
    WINDOW_TEST (test_zoom_keeps_the_time_under_the_pointer),
    WINDOW_TEST (test_keys_wheel_and_drags_pan),
    WINDOW_TEST (test_a_drag_selects_a_range_that_the_table_follows),
    WINDOW_TEST (test_an_area_is_of_some_rows),
    WINDOW_TEST (test_the_overview_moves_the_view),
    WINDOW_TEST (test_a_row_folds_and_opens_for_the_selection),
    WINDOW_TEST (test_ink_follows_busy_time),
    WINDOW_TEST (test_sleep_is_blank_and_hides_no_running),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
