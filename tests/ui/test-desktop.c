/* The window as a part of the desktop: settings, help and dropped files. */

#include "config.h"

#include <glib/gstdio.h>

#include "support/trc-driver.h"
#include "support/trc-json-trace.h"
#include "ui/inspector/trc-inspector.h"
#include "ui/tables/trc-table.h"

#define TRACE                                                              \
  "[{'ph': 'X', 'name': 'first', 'pid': 1, 'ts': 7000000000, 'dur': 500}," \
  " {'ph': 'X', 'name': 'second', 'pid': 1, 'ts': 7000250000, 'dur': 500}]"

static void
test_a_new_window_is_as_the_last_was_left (void **state)
{
  g_autoptr (GSettings) store = g_settings_new (APPLICATION_ID);
  GtkApplication *application = gtk_window_get_application (*state);
  int old_width;

  trc_driver_open (*state, trc_json_trace_save (TRACE));
  trc_driver_resize (*state, 1100, 700);
  trc_driver_send (*state, "key F9 ctrl+F9");
  old_width = gtk_widget_get_width (*state);
  gtk_window_destroy (*state);

  assert_in_range (g_settings_get_int (store, "window-width"), 1000, 1100);
  assert_false (g_settings_get_boolean (store, "show-inspector"));

  *state = trc_window_new (application);
  gtk_window_present (*state);
  trc_driver_open (*state, trc_json_trace_save (TRACE));
  assert_int_equal (gtk_widget_get_width (*state), old_width);
  assert_null (trc_driver_find (*state, TRC_TYPE_INSPECTOR));
  assert_null (trc_driver_find (*state, GTK_TYPE_STACK_SWITCHER));
}

static void
test_times_may_be_those_of_the_clock (void **state)
{
  g_autoptr (GSettings) store = g_settings_new (APPLICATION_ID);
  TrcSession *session = trc_driver_open (*state, trc_json_trace_save (TRACE));
  GtkWidget *table = trc_driver_find (*state, TRC_TYPE_TABLE);
  GtkWidget *inspector = trc_driver_find (*state, TRC_TYPE_INSPECTOR);

  trc_session_select_mark (session, trc_model_get_mark (trc_session_get_model (session), 1).id);
  trc_driver_settle (*state);
  assert_non_null (trc_driver_find_text (table, "0.250"));
  assert_null (trc_driver_find_text (*state, "7000.250"));

  gtk_widget_activate_action (*state, "app.time-origin", "s", "clock");
  trc_driver_settle (*state);
  assert_non_null (trc_driver_find_text (table, "7000.250"));
  assert_non_null (trc_driver_find_text (inspector, "7000.250"));
  assert_made_string (g_settings_get_string (store, "time-origin"), "clock");
}

static void
test_dropped_files_open_in_tabs (void **state)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (*state);
  g_autoptr (GFile) file = g_file_new_for_path (trc_json_trace_save (TRACE));
  g_auto (GValue) value = G_VALUE_INIT;
  gboolean is_taken = FALSE;

  g_value_take_boxed (g_value_init (&value, GDK_TYPE_FILE_LIST),
                      gdk_file_list_new_from_array ((GFile *[]){ file, file }, 2));
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_DROP_TARGET (controller))
        g_signal_emit_by_name (controller, "drop", &value, 0.0, 0.0, &is_taken);
    }

  trc_driver_settle (*state);
  assert_true (is_taken);
  assert_int_equal (adw_tab_view_get_n_pages (trc_driver_find (*state, ADW_TYPE_TAB_VIEW)), 2);
  assert_int_equal (trc_session_get_model (trc_window_get_session (*state))->n_marks, 2);
}

/* The viewer is a stand-in, which writes down what it was asked to show. */
static void
test_f1_opens_the_manual (void **state)
{
  const char *asked = trc_test_save ("asked", "", 0);
  g_autofree char *command = g_strdup_printf ("sh -c \"echo \\$0 >%s\"", asked);
  g_autoptr (GAppInfo) viewer =
      g_app_info_create_from_commandline (command, "Viewer", G_APP_INFO_CREATE_SUPPORTS_URIS, NULL);
  g_autofree char *uri = NULL;
  GStatBuf status;

  assert_true (g_app_info_set_as_default_for_type (viewer, "x-scheme-handler/help", NULL));
  trc_driver_send (*state, "key F1");
  wait_until (g_stat (asked, &status) == 0 && status.st_size > 0);

  assert_true (g_file_get_contents (asked, &uri, NULL, NULL));
  assert_string_equal (uri, "help:tracery\n");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_f1_opens_the_manual),
    WINDOW_TEST (test_a_new_window_is_as_the_last_was_left),
    WINDOW_TEST (test_times_may_be_those_of_the_clock),
    WINDOW_TEST (test_dropped_files_open_in_tabs),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
