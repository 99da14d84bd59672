#include "config.h"

#include "support/trc-driver.h"
#include "ui/record/trc-record-button.h"

/* Returns the dialog. */
static gpointer
enter_command (TrcWindow *window, const char *command_line)
{
  trc_driver_click (trc_driver_find_text (window, "Record…"));
  gtk_editable_set_text (trc_driver_find (trc_driver_find_dialog (window), GTK_TYPE_ENTRY),
                         command_line);
  return trc_driver_find_dialog (window);
}

static void
record (TrcWindow *window, const char *command_line)
{
  gpointer dialog = enter_command (window, command_line);

  assert_true (adw_message_dialog_get_response_enabled (dialog, "record"));
  adw_message_dialog_response (dialog, "record");
  gtk_window_destroy (dialog);
}

static gboolean
has_marks (TrcWindow *window, guint64 count)
{
  TrcSession *session = trc_window_get_session (window);

  return session != NULL && trc_session_get_model (session)->n_marks == count;
}

static gboolean
has_damage (TrcWindow *window)
{
  TrcSession *session = trc_window_get_session (window);

  return session != NULL &&
         trc_problems_has_damage (trc_document_get_problems (trc_session_get_document (session)));
}

static void
test_a_recording_opens_with_all_its_marks (void **state)
{
  record (*state, "\"$MARKS_EXAMPLE\"");
  wait_until (trc_driver_find (*state, TRC_TYPE_RECORD_BUTTON) == NULL && has_marks (*state, 246));
  assert_null (trc_driver_find_dialog (*state));
}

static void
test_the_capture_shows_until_stop_ends_the_program (void **state)
{
  record (*state, "sleep 600");
  wait_until (has_marks (*state, 0));
  trc_driver_settle (*state);
  assert_false (has_damage (*state));
  trc_driver_click (trc_driver_find (*state, TRC_TYPE_RECORD_BUTTON));

  wait_until (trc_driver_find_dialog (*state) != NULL);
  assert_null (
      strstr (adw_message_dialog_get_body (ADW_MESSAGE_DIALOG (trc_driver_find_dialog (*state))),
              "still running"));
  trc_driver_dismiss_alert (*state, "wrote no marks");
  assert_null (trc_driver_find (*state, TRC_TYPE_RECORD_BUTTON));
}

static void
test_a_failure_shows_its_last_words (void **state)
{
  const TrcPart *part;

  record (*state, "KEY=hunter2 sh -c 'seq 20 >&2; "
                  "printf \"\\033[31m<b>No such\\033[0m theme\\n\" >&2; exit 2'");
  wait_until (trc_driver_find_dialog (*state) != NULL);
  wait_until (trc_driver_find_text (trc_driver_find_dialog (*state), "20\n<b>No such theme") !=
              NULL);
  trc_driver_dismiss_alert (*state, "exited with status 2");

  wait_until (has_damage (*state));
  part =
      trc_document_get_parts (trc_session_get_document (trc_window_get_session (*state)))->pdata[0];
  assert_null (strstr (part->name, "hunter2"));
}

static void
test_a_child_that_outlives_the_recording_can_still_write_errors (void **state)
{
  const char *go = trc_test_save ("go", "", 0), *done = trc_test_save ("done", "", 0);
  g_autofree char *command = g_strdup_printf (
      "sh -c '(while test -e %s; do sleep 0.02; done; echo a >&2 && sleep 0.1 && echo b >&2 && "
      "rm %s) & exit 1'",
      go, done);

  record (*state, command);
  wait_until (trc_driver_find_dialog (*state) != NULL);
  trc_driver_dismiss_alert (*state, "exited with status 1");
  assert_int_equal (unlink (go), 0);
  wait_until (!g_file_test (done, G_FILE_TEST_EXISTS));
}

static void
test_wrong_commands_are_explained (void **state)
{
  gpointer dialog = enter_command (*state, "app | less");

  assert_false (adw_message_dialog_get_response_enabled (dialog, "record"));
  wait_until (trc_driver_find_text (dialog, "put pipes") != NULL);
  gtk_window_destroy (dialog);

  record (*state, "./no-such-program");
  trc_driver_dismiss_alert (*state, "could not be run");
  assert_null (trc_window_get_tab (*state));
}

static void
test_an_unchanged_gtk_program_has_frames (void **state)
{
  const char *path = trc_test_save ("fishbowl.syscap", "", 0);
  g_auto (TrcOutcome) recorded =
      trc_test_run ("TRACERY_CLI", "record", "-o", path, "--", "env", "-u", "G_DEBUG", "gtk4-demo",
                    "--run=fishbowl", "--autoquit", NULL);
  g_auto (TrcOutcome) frames =
      trc_test_run ("TRACERY_CLI", "frames", "--strict", "--json", path, NULL);

  assert_int_equal (recorded.status, 0);
  assert_int_equal (frames.status, 0);
  assert_contains (frames.out, "rameclock cycle");
}

static void
test_the_flatpak_says_why_it_cannot_record (void **state)
{
  g_setenv ("FLATPAK_ID", APPLICATION_ID, TRUE);
  trc_driver_send (*state, "key ctrl+r");
  g_unsetenv ("FLATPAK_ID");
  trc_driver_dismiss_alert (*state, "not allowed to run your programs");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_a_recording_opens_with_all_its_marks),
    WINDOW_TEST (test_the_capture_shows_until_stop_ends_the_program),
    WINDOW_TEST (test_a_failure_shows_its_last_words),
    WINDOW_TEST (test_a_child_that_outlives_the_recording_can_still_write_errors),
    WINDOW_TEST (test_wrong_commands_are_explained),
    WINDOW_TEST (test_the_flatpak_says_why_it_cannot_record),
    cmocka_unit_test (test_an_unchanged_gtk_program_has_frames),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
