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
    WINDOW_TEST (test_changes_and_failures_are_shown),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
