/* What surrounds the timeline: the share of each part, the finder, and the Events page. */

#include "support/trc-driver.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"
#include "ui/events/trc-events-page.h"
#include "ui/finder/trc-finder.h"
#include "ui/inspector/trc-inspector.h"
#include "ui/tables/trc-table.h"
#include "ui/trc-settings.h"
#include "ui/window/trc-problem-bar.h"

#define MARKS "[{'ph': 'X', 'name': 'load', 'pid': 1, 'tid': 1, 'ts': 0, 'dur': 9}"

static int
get_height (gpointer root, GType type)
{
  return gtk_widget_get_height (trc_driver_find (root, type));
}

static void
check_share_of_rows (GtkWidget *page)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (page));

  assert_true (2 * get_height (window, TRC_TYPE_TIMELINE) >= gtk_widget_get_height (window));
  assert_true (gtk_widget_get_height (page) >= 150);
}

static void
test_rows_get_half_of_a_laptop_screen (void **state)
{
  GtkWidget *switcher, *filter;
  graphene_rect_t box;

  trc_driver_resize (*state, 1366, 736);
  trc_driver_open (*state, trc_json_trace_save (MARKS ", {'p"));
  assert_non_null (trc_driver_find (*state, TRC_TYPE_PROBLEM_BAR));
  trc_driver_visit_pages (*state, check_share_of_rows);

  switcher = trc_driver_find (*state, GTK_TYPE_STACK_SWITCHER);
  filter = trc_driver_find (*state, TRC_TYPE_FILTER_ENTRY);
  assert_true (gtk_widget_compute_bounds (filter, switcher, &box));
  assert_true (box.origin.y < 4);
  assert_int_equal (g_settings_get_int (trc_settings_get (), "pages-height"), 0);
}

static void
drag (GtkWidget *widget, int x, int y, int dx, int dy)
{
  TrcWindow *window = TRC_WINDOW (gtk_widget_get_root (widget));

  trc_driver_point (widget, x, y);
  trc_driver_send (window, "mousedown 1 mousemove_relative -- %d %d", dx, dy);
  trc_driver_send (window, "mouseup 1");
}

static void
test_the_panels_resize_and_remember_it (void **state)
{
  GtkApplication *application = gtk_window_get_application (*state);
  GtkWidget *inspector;
  int width, height;

  trc_driver_open (*state, trc_json_trace_save (MARKS "]"));
  inspector = trc_driver_find (*state, TRC_TYPE_INSPECTOR);
  width = gtk_widget_get_width (inspector);
  height = gtk_widget_get_height (inspector);
  drag (inspector, 2, 100, -100, 0);
  drag (inspector, 100, height, 0, -80);
  assert_in_range (height - gtk_widget_get_height (inspector), 70, 90);
  height = gtk_widget_get_height (inspector);
  gtk_window_destroy (*state);

  *state = trc_window_new (application);
  gtk_window_present (*state);
  trc_driver_open (*state, trc_json_trace_save (MARKS "]"));
  inspector = trc_driver_find (*state, TRC_TYPE_INSPECTOR);
  assert_int_equal (gtk_widget_get_width (inspector), width + 100);
  assert_int_equal (gtk_widget_get_height (inspector), height);
}

static GtkWidget *
find (TrcWindow *window, const char *text)
{
  GtkWidget *finder;

  if (trc_driver_find (window, TRC_TYPE_FINDER) == NULL)
    trc_driver_send (window, "key ctrl+k");
  finder = trc_driver_find (window, TRC_TYPE_FINDER);
  gtk_editable_set_text (trc_driver_find (finder, GTK_TYPE_TEXT), text);
  trc_driver_settle (window);
  return finder;
}

static void
test_the_finder_runs_what_is_possible_now (void **state)
{
  TrcSession *session;

  assert_non_null (trc_driver_find_text (find (*state, "FOLDER open"), "Shift+Ctrl+O"));
  assert_non_null (trc_driver_find_text (find (*state, "zoom"), "0 matches"));
  trc_driver_send (*state, "key Escape");

  session = trc_driver_open (*state, trc_json_trace_save (MARKS "]"));
  assert_non_null (trc_driver_find_text (find (*state, "clear rules"), "0 matches"));
  trc_driver_click (trc_driver_find_text (find (*state, "show times"), "Clock"));
  assert_true (trc_settings_shows_clock_times ());

  /* The pointer now rests on the second line, which Enter must not take for a choice. */
  find (*state, "show times");
  trc_driver_send (*state, "mousemove_relative 1 0 key Return");
  assert_false (trc_settings_shows_clock_times ());

  /* Only a key does this. */
  find (*state, "next mark");
  trc_driver_send (*state, "key Down Return");
  assert_non_null (trc_session_get_mark (session));

  trc_driver_send (*state, "key F9");
  assert_null (trc_driver_find (*state, TRC_TYPE_INSPECTOR));
}

static void
test_logs_and_files_are_a_click_away (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autofree char *text = NULL;
  TrcSession *session;
  GtkWidget *page, *table;

  trc_syscap_add_mark (&capture, 1, 9, "draw", "");
  trc_syscap_add_log (&capture, 2, G_LOG_LEVEL_WARNING, "<b>Slow</b>");
  trc_syscap_add_log (&capture, 3, G_LOG_LEVEL_DEBUG, "Done");
  trc_syscap_add_file (&capture, "/etc/os-release", "NAME=Linux\n", 11);
  session = trc_driver_open (*state, trc_syscap_save (&capture, "logs.syscap"));

  find (*state, "embedded");
  trc_driver_send (*state, "key Return");
  page = trc_driver_find (*state, TRC_TYPE_EVENTS_PAGE);
  g_object_get (gtk_text_view_get_buffer (trc_driver_find (page, GTK_TYPE_TEXT_VIEW)), "text",
                &text, NULL);
  assert_string_equal (text, "NAME=Linux\n");

  trc_driver_click (trc_driver_find_text (page, "Logs"));
  table = trc_driver_find (page, TRC_TYPE_TABLE);
  assert_non_null (trc_driver_find_text (*state, "2 events"));
  assert_non_null (trc_driver_find_text (table, "severity"));
  trc_driver_click (trc_driver_find_text (table, "<b>Slow</b>"));
  assert_int_equal (trc_session_get_mark (session)->time.begin_ns, 2);
}

static void
test_a_long_group_takes_the_room_of_an_empty_message (void **state)
{
  GtkWidget *cell;
  g_autoptr (PangoLayout) layout = NULL;
  int width;

  trc_driver_open (*state, trc_json_trace_save (
                               MARKS ", {'ph': 'M', 'name': 'thread_name', 'pid': 1, 'tid': 1,"
                                     " 'args': {'name': 'skyframe-evaluator-execution-117'}}]"));
  cell = trc_driver_find_text (trc_driver_find (*state, TRC_TYPE_TABLE), "skyframe");
  layout = gtk_widget_create_pango_layout (cell, gtk_inscription_get_text (GTK_INSCRIPTION (cell)));
  pango_layout_get_pixel_size (layout, &width, NULL);
  assert_true (width <= gtk_widget_get_width (cell));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_rows_get_half_of_a_laptop_screen),
    WINDOW_TEST (test_the_panels_resize_and_remember_it),
    WINDOW_TEST (test_the_finder_runs_what_is_possible_now),
    WINDOW_TEST (test_logs_and_files_are_a_click_away),
    WINDOW_TEST (test_a_long_group_takes_the_room_of_an_empty_message),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
