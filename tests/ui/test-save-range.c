#include "support/trc-driver.h"
#include "support/trc-syscap.h"
#include "ui/export/trc-save-range.h"

enum
{
  CTF,
  SYSPROF,
  JSON,
};

static const char *
open_with_range (TrcWindow *window)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  const char *path;

  trc_syscap_add_mark (&capture, 0, 100, "before", "");
  trc_syscap_add_mark (&capture, 200, 300, "chosen", "");
  trc_syscap_add_log (&capture, 300, 16, "careful");
  trc_syscap_add_mark (&capture, 900, 100, "after", "");
  path = trc_syscap_save (&capture, "run");
  trc_session_select_range (trc_driver_open (window, path), &(TrcRange){ 250, 600 });
  return path;
}

static const char *
save (TrcWindow *window, guint format, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  trc_save_range (trc_workspace_get_toasts (trc_tab_get_workspace (trc_window_get_tab (window))),
                  trc_window_get_session (window), trc_conversion_get_formats ()[format], FALSE,
                  file);
  trc_driver_settle (window);
  return path;
}

static void
test_the_action_says_what_it_will_save (void **state)
{
  open_with_range (*state);
  gtk_widget_activate_action (*state, "win.save-range", NULL);
  trc_driver_dismiss_alert (*state, "The selected 350");
}

static void
test_the_selection_is_saved (void **state)
{
  g_autoptr (TrcDocument) document = NULL;

  open_with_range (*state);
  document = trc_test_load (save (*state, SYSPROF, trc_test_save ("part", "", 0)), NULL);
  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                      "chosen 200+300 @0");
  wait_until (trc_driver_find_text (*state, "Saved as “part”") != NULL);
}

static void
test_the_format_of_the_trace_comes_first (void **state)
{
  GtkWidget *row;

  open_with_range (*state);
  gtk_widget_activate_action (*state, "win.save-range", NULL);
  wait_until (trc_driver_find (trc_driver_find_dialog (*state), ADW_TYPE_ACTION_ROW) != NULL);

  row = trc_driver_find (trc_driver_find_dialog (*state), ADW_TYPE_ACTION_ROW);
  assert_string_equal (adw_preferences_row_get_title (ADW_PREFERENCES_ROW (row)),
                       "Sysprof Capture");
  assert_true (gtk_check_button_get_active (trc_driver_find (row, GTK_TYPE_CHECK_BUTTON)));
  assert_false (
      gtk_switch_get_active (trc_driver_find (trc_driver_find_dialog (*state), GTK_TYPE_SWITCH)));
  trc_driver_dismiss_alert (*state, "will be saved");
}

/* Nothing is selected, and all of the trace is in view. */
static void
test_even_a_whole_trace_loses_its_arguments (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  const TrcProcess *process;

  trc_syscap_add_process (&capture, 0, "app --token=secret");
  trc_syscap_add_mark (&capture, 0, 100, "chosen", "");
  trc_driver_open (*state, trc_syscap_save (&capture, "run"));

  document = trc_test_load (save (*state, SYSPROF, trc_test_save ("part", "", 0)), NULL);
  process = trc_document_get_model (document)->processes->pdata[0];
  assert_string_equal (process->command_line, "app");
  wait_until (trc_driver_find_text (trc_driver_find_dialog (*state), "Left Out as Private") !=
              NULL);
  trc_driver_dismiss_alert (*state, "differs from the trace");
}

static void
test_changes_and_failures_are_shown (void **state)
{
  const char *path = open_with_range (*state);

  save (*state, JSON, trc_test_save ("part", "", 0));
  trc_driver_dismiss_alert (*state, "differs from the trace");
  save (*state, JSON, path);
  trc_driver_dismiss_alert (*state, "the trace itself");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_the_action_says_what_it_will_save),
    WINDOW_TEST (test_the_selection_is_saved),
    WINDOW_TEST (test_the_format_of_the_trace_comes_first),
    WINDOW_TEST (test_even_a_whole_trace_loses_its_arguments),
    WINDOW_TEST (test_changes_and_failures_are_shown),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
