/* What surrounds the timeline: the share of each part, the finder, and the Events page. */

#include "support/trc-driver.h"
#include "support/trc-json-trace.h"
#include "ui/inspector/trc-inspector.h"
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

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_rows_get_half_of_a_laptop_screen),
    WINDOW_TEST (test_the_panels_resize_and_remember_it),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
