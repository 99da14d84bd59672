#include "support/trc-driver.h"
#include "support/trc-syscap.h"
#include "ui/calls/trc-flame-view.h"
#include "ui/frames/trc-frame-comparison.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/frames/trc-frame-settings.h"
#include "ui/inspector/trc-inspector.h"

#define PERIOD (10 * MS)
#define FRAMES_ROW_Y 30

/* One frame in the middle waits half a second for the compositor. */
static TrcSession *
open_stall (TrcWindow *window, const char *mark, gint64 n_frames)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  gint64 stall_ns = n_frames / 2 * PERIOD;

  for (gint64 i = 0; i < n_frames; i++)
    trc_syscap_add_mark (&capture, i * PERIOD + (i * PERIOD > stall_ns ? 500 * MS : 0), 2 * MS,
                         mark, "");
  trc_syscap_add_mark (&capture, stall_ns + 2 * MS, 508 * MS, "frameclock frozen", "");

  if (g_str_equal (mark, "Frameclock cycle"))
    {
      capture.pid = 9;
      trc_syscap_add_process (&capture, 0, "gnome-shell");
      trc_syscap_add_mark (&capture, stall_ns + 3 * MS, 505 * MS, "Clutter::FrameClock::dispatch()",
                           "");
      trc_syscap_add_mark (&capture, stall_ns + 4 * MS, 500 * MS, "Cogl::Journal::flush()", "");
    }

  return trc_driver_open (window, trc_syscap_save (&capture, "stall"));
}

static guint
get_frame (TrcSession *session)
{
  guint index;

  assert_non_null (trc_session_get_frame (session, &index));
  return index;
}

static void
test_the_sample_shows_a_slow_frame_and_its_cause (void **state)
{
  GtkWidget *inspector;
  TrcSession *session;
  guint first;

  trc_driver_click (trc_driver_find_text (*state, "Open Sample"));
  trc_driver_send (*state, "key n");
  session = trc_window_get_session (*state);
  inspector = trc_driver_find (*state, TRC_TYPE_INSPECTOR);
  first = get_frame (session);

  assert_non_null (trc_driver_find_text (inspector, "over the budget"));
  assert_non_null (trc_driver_find_text (inspector, "Running in decode_image"));
  assert_non_null (trc_driver_find_text (inspector, "gallery.c:"));
  assert_non_null (trc_driver_find (inspector, TRC_TYPE_FRAME_COMPARISON));

  assert_null (trc_driver_find_text (inspector, "g_main_context_iteration"));
  trc_driver_click (trc_driver_find_text (inspector, "Show Whole Stack"));
  assert_non_null (trc_driver_find_text (inspector, "g_main_context_iteration"));

  trc_driver_send (*state, "key n n");
  assert_non_null (trc_driver_find_text (inspector, "Waiting for compress_cache on thread cache"));
  assert_null (trc_driver_find (*state, TRC_TYPE_FLAME_VIEW));
  trc_driver_click (trc_driver_find_text (inspector, "Blocked in look_up_thumbnail"));
  assert_non_null (trc_driver_find (*state, TRC_TYPE_FLAME_VIEW));

  trc_driver_send (*state, "key shift+n shift+n");
  assert_int_equal (get_frame (session), first);
}

static void
test_the_last_selection_wins_whole (void **state)
{
  TrcSession *session = open_stall (*state, "Frameclock cycle", 400);

  trc_driver_send (*state, "key shift+Right n f");
  assert_int_equal (get_frame (session), 201);
  assert_in_range ((gint64) trc_session_get_view (session).length_ns, 500 * MS, 700 * MS);

  trc_driver_send (*state, "key shift+Right");
  assert_null (trc_session_get_mark (session));
  assert_non_null (trc_driver_find_text (*state, "Selected Range"));
}

static void
test_one_click_leads_to_the_compositor (void **state)
{
  TrcSession *session = open_stall (*state, "Frameclock cycle", 200000);
  TrcTimeline *timeline = trc_driver_find (*state, TRC_TYPE_TIMELINE);
  double x = trc_viewport_locate_time (trc_driver_get_viewport (*state), 100000 * PERIOD);
  guint32 pixel = trc_driver_read_pixel (GTK_WIDGET (timeline), (int) x + 1, 15);

  /* The one slow frame shows, in red and above the budget. */
  assert_true (pixel >> 24 == 255 && (pixel >> 16 & 255) > 2 * (pixel & 255));

  trc_driver_point (GTK_WIDGET (timeline), x + 2, FRAMES_ROW_Y);
  trc_driver_send (*state, "click 1");
  assert_int_equal (get_frame (session), 100001);

  trc_driver_click (trc_driver_find_text (trc_driver_find (*state, TRC_TYPE_INSPECTOR),
                                          "Cogl::Journal::flush() in gnome-shell"));
  assert_string_equal (trc_session_get_mark (session)->signature->name->text,
                       "Cogl::Journal::flush()");
  assert_true (trc_session_get_view (session).length_ns < 2000 * MS);
}

static void
test_without_frames_a_regular_mark_is_offered (void **state)
{
  open_stall (*state, "tick", 100);
  assert_non_null (trc_driver_find_text (*state, "101 marks"));

  trc_driver_click (
      trc_driver_find_text (trc_driver_find (*state, GTK_TYPE_STACK_SWITCHER), "Frames"));
  assert_non_null (trc_driver_find_text (*state, "No Frames Found"));
  trc_driver_click (trc_driver_find_text (trc_driver_find (*state, GTK_TYPE_FLOW_BOX), "tick"));
  assert_non_null (trc_driver_find_text (*state, "1 of 100 frames slow"));
}

static void
test_the_context_menu_chooses_the_frame_mark (void **state)
{
  open_stall (*state, "tick", 100);
  trc_driver_send (*state, "key Down");
  trc_driver_send (*state, "key Left Menu");
  trc_driver_click (trc_driver_find_text (*state, "Use as Frame Mark"));
  assert_non_null (trc_driver_find_text (*state, "1 of 100 frames slow"));
}

static void
test_the_budget_can_be_overridden (void **state)
{
  open_stall (*state, "Frameclock cycle", 100);
  trc_driver_click (trc_driver_find_text (*state, "(100\xc2\xa0Hz)"));

  trc_driver_send (*state, "type soon");
  trc_driver_send (*state, "key Return");
  assert_non_null (trc_driver_find_text (trc_driver_find (*state, TRC_TYPE_FRAME_SETTINGS),
                                         "“soon” is not a time"));

  trc_driver_send (*state, "key ctrl+a type 1,5ms");
  trc_driver_send (*state, "key Return");
  assert_non_null (trc_driver_find_text (*state, "100 of 100 frames slow"));
}

static void
test_a_possible_stall_is_listed_and_leads_to_its_place (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  TrcSession *session;
  TrcRange view;

  for (gint64 i = 0; i < 1000; i++)
    trc_syscap_add_mark (&capture, i * PERIOD + (i >= 500 ? 4000 * MS : 0), 2 * MS, "frame", "");
  session = trc_driver_open (*state, trc_syscap_save (&capture, "pause"));
  assert_non_null (trc_driver_find_text (*state, "0 of 1000 frames slow"));

  trc_driver_click (trc_driver_find_text (*state, "1 Possible Stall"));
  trc_driver_click (trc_driver_find_text (trc_driver_find (*state, GTK_TYPE_POPOVER),
                                          "the trace does not show why"));
  view = trc_view_to_range (trc_session_get_view (session));
  assert_in_range (view.begin_ns, 3500 * MS, 4992 * MS);
  assert_in_range (view.end_ns, 9000 * MS, 10500 * MS);
}

static void
test_the_page_follows_the_filter_or_says_that_it_does_not (void **state)
{
  trc_driver_click (trc_driver_find_text (*state, "Open Sample"));
  wait_until (trc_driver_find_text (*state, "Running in decode_image") != NULL);
  assert_null (trc_driver_find_text (*state, "not filtered"));

  trc_driver_send (*state, "key ctrl+shift+f type sort_photos");
  wait_until (trc_driver_find_text (*state, "1 of 4 slow frames match") != NULL);
  assert_non_null (trc_driver_find_text (*state, "All frames, not filtered"));
  assert_null (trc_driver_find_text (*state, "Running in decode_image"));
}

static void
test_stepping_skips_the_slow_frames_that_do_not_match (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  gint64 time_ns = 0;
  TrcSession *session;

  for (int i = 0; i < 100; i++)
    {
      gboolean is_slow = i > 0 && i % 20 == 0;

      trc_syscap_add_mark (&capture, time_ns, is_slow ? 39 * MS : 2 * MS, "frame", "");
      if (is_slow)
        trc_syscap_add_mark (&capture, time_ns + MS, 37 * MS, i % 40 == 0 ? "sort" : "load", "");
      time_ns += is_slow ? 4 * PERIOD : PERIOD;
    }
  session = trc_driver_open (*state, trc_syscap_save (&capture, "causes"));
  trc_session_show_all (session);
  trc_driver_send (*state, "key ctrl+shift+f type name:sort");
  wait_until (trc_driver_find_text (*state, "2 of 4 slow frames match") != NULL);

  trc_session_show_next_slow_frame (session);
  wait_until (trc_session_get_mark (session) != NULL);
  assert_int_equal (get_frame (session), 40);
  trc_session_show_previous_slow_frame (session);
  wait_until (get_frame (session) != 40);
  assert_int_equal (get_frame (session), 80);
  trc_session_show_next_slow_frame (session);
  wait_until (get_frame (session) != 80);
  assert_int_equal (get_frame (session), 40);
}

static void
test_the_pages_follow_the_selected_rows (void **state)
{
  TrcSession *session = open_stall (*state, "Frameclock cycle", 100);
  TrcModel *model = trc_session_get_model (session);
  const TrcRow *frames_row =
      trc_frame_focus_get_source (trc_session_get_frame_focus (session))->row;
  const TrcRow *other_row = model->rows->pdata[frames_row->index == 0];
  g_autoptr (TrcRowSet) with_frames = trc_row_set_new (model, &frames_row, 1);
  g_autoptr (TrcRowSet) without = trc_row_set_new (model, &other_row, 1);

  trc_session_select_rows (session, without);
  wait_until (trc_driver_find_text (*state, "0 of 1 slow frame matches") != NULL);
  trc_session_select_rows (session, with_frames);
  wait_until (trc_driver_find_text (*state, "1 of 1 slow frame matches") != NULL);
  trc_session_select_rows (session, NULL);
  wait_until (trc_driver_find_text (*state, "1 of 100 frames slow") != NULL);
}

static void
text_read_cb (GObject *clipboard, GAsyncResult *result, gpointer text)
{
  *(char **) text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
}

static char *
copy_report (TrcWindow *window)
{
  char *text = NULL;

  trc_driver_click (
      trc_driver_find (trc_driver_find (window, TRC_TYPE_INSPECTOR), GTK_TYPE_BUTTON));
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (window)), NULL, text_read_cb,
                                 &text);
  wait_until (text != NULL);
  return text;
}

static void
test_the_verdict_leads_to_stalls_and_is_the_report (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcOutcome) printed = { 0 };
  g_autofree char *path = NULL, *summary = NULL, *stall = NULL;
  gint64 time_ns = 0;
  TrcSession *session;

  for (int i = 0; i < 100; i++)
    {
      gint64 length_ns = i == 71 ? 90 * MS : i / 3 == 10 || i == 70 ? 30 * MS : 2 * MS;

      trc_syscap_add_mark (&capture, time_ns, length_ns, "frame", "");
      if (length_ns > PERIOD)
        trc_syscap_add_mark (&capture, time_ns + MS, length_ns - 2 * MS, "sort", "");
      time_ns += MAX (length_ns, PERIOD);
    }
  path = g_strdup (trc_syscap_save (&capture, "stalls"));
  session = trc_driver_open (*state, path);
  assert_non_null (trc_driver_find_text (*state, "160\u00a0ms lost in 2 stalls"));

  summary = copy_report (*state);
  printed = trc_test_run ("TRACERY_CLI", "report", path, NULL);
  assert_string_equal (summary, printed.out);

  trc_driver_click (trc_driver_find_text (*state, "The worst stall lost"));
  assert_int_equal (get_frame (session), 71);
  stall = copy_report (*state);
  assert_contains (stall, "## A stall of 2 frames");

  trc_driver_send (*state, "key n");
  assert_int_equal (get_frame (session), 30);
  trc_driver_send (*state, "key n");
  assert_int_equal (get_frame (session), 71);
}

static void
test_buttons_lead_to_each_frame_of_a_stall (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  TrcSession *session;
  guint frame;

  for (gint64 i = 0, time_ns = 0; i < 400; i++)
    {
      gint64 length_ns = i == 200 ? 90 * MS : i == 201 ? 150 * MS : 2 * MS;

      trc_syscap_add_mark (&capture, time_ns, length_ns, "Frameclock cycle", "");
      time_ns += MAX (length_ns, PERIOD);
    }

  session = trc_driver_open (*state, trc_syscap_save (&capture, "stall"));
  trc_driver_send (*state, "key n");
  assert_true (trc_session_get_frame (session, &frame) != NULL && frame == 201);

  trc_driver_click (trc_driver_find_text (trc_driver_find (*state, TRC_TYPE_INSPECTOR), "200"));
  assert_true (trc_session_get_frame (session, &frame) != NULL && frame == 200);
}

static void
test_the_fields_stay_open (void **state)
{
  GtkWidget *inspector;

  open_stall (*state, "tick", 100);
  inspector = trc_driver_find (*state, TRC_TYPE_INSPECTOR);
  trc_driver_send (*state, "key Down");
  assert_non_null (trc_driver_find_text (inspector, "Took "));
  assert_null (trc_driver_find_text (inspector, "Event Header"));

  trc_driver_click (trc_driver_find_text (inspector, "Fields"));
  trc_driver_send (*state, "key Escape");
  trc_session_select_mark (trc_window_get_session (*state), 0);
  wait_until (trc_driver_find_text (inspector, "Event Header") != NULL);
  trc_driver_click (trc_driver_find_text (inspector, "Fields"));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_the_sample_shows_a_slow_frame_and_its_cause),
    WINDOW_TEST (test_the_verdict_leads_to_stalls_and_is_the_report),
    WINDOW_TEST (test_buttons_lead_to_each_frame_of_a_stall),
    WINDOW_TEST (test_the_fields_stay_open),
    WINDOW_TEST (test_the_last_selection_wins_whole),
    WINDOW_TEST (test_one_click_leads_to_the_compositor),
    WINDOW_TEST (test_without_frames_a_regular_mark_is_offered),
    WINDOW_TEST (test_the_context_menu_chooses_the_frame_mark),
    WINDOW_TEST (test_the_budget_can_be_overridden),
    WINDOW_TEST (test_stepping_skips_the_slow_frames_that_do_not_match),
    WINDOW_TEST (test_the_pages_follow_the_selected_rows),
    WINDOW_TEST (test_a_possible_stall_is_listed_and_leads_to_its_place),
    WINDOW_TEST (test_the_page_follows_the_filter_or_says_that_it_does_not),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
