#include "config.h"

#include "support/trc-driver.h"
#include "ui/record/trc-commands.h"
#include "ui/record/trc-record-button.h"
#include "ui/trc-settings.h"

/* Returns the dialog. */
static gpointer
open_dialog (TrcWindow *window)
{
  gtk_widget_activate_action (GTK_WIDGET (window), "win.record", NULL);
  trc_driver_settle (window);
  return trc_driver_find_dialog (window);
}

static gpointer
enter_command (TrcWindow *window, const char *command_line)
{
  gpointer dialog = open_dialog (window);

  gtk_editable_set_text (trc_driver_find (dialog, ADW_TYPE_ENTRY_ROW), command_line);
  return dialog;
}

static void
press_record (gpointer dialog)
{
  GtkWidget *button = gtk_window_get_default_widget (dialog);

  assert_true (gtk_widget_get_sensitive (button));
  g_signal_emit_by_name (button, "clicked");
}

static void
record (TrcWindow *window, const char *command_line)
{
  press_record (enter_command (window, command_line));
}

/* Counts the program's own marks, without the states of its threads. */
static gboolean
has_marks (TrcWindow *window, guint64 count)
{
  TrcSession *session = trc_window_get_session (window);
  const GPtrArray *rows = session != NULL ? trc_session_get_model (session)->rows : NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      const TrcRow *row = rows->pdata[i];

      count -= row->type == TRC_ROW_MARKS && row->kind != TRC_ROW_KIND_STATES ? row->length : 0;
    }

  return rows != NULL && count == 0;
}

/* Waits for the end of a recording, and closes what it had to say. */
static void
await_end (TrcWindow *window)
{
  wait_until (trc_driver_find (window, TRC_TYPE_RECORD_BUTTON) == NULL);
  if (trc_driver_find_dialog (window) != NULL)
    gtk_window_destroy (trc_driver_find_dialog (window));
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
  wait_until (trc_driver_find_text (*state, "Costliest Causes") != NULL);
  wait_until (trc_driver_find_text (*state, "was slow in") != NULL);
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

  assert_false (gtk_widget_get_sensitive (gtk_window_get_default_widget (dialog)));
  wait_until (trc_driver_find_text (dialog, "put pipes") != NULL);

  gtk_editable_set_text (trc_driver_find (dialog, ADW_TYPE_ENTRY_ROW), "./no-such-program");
  press_record (dialog);
  wait_until (trc_driver_find_text (dialog, "could not be run") != NULL);
  gtk_window_destroy (dialog);
  assert_null (trc_window_get_tab (*state));
}

static char *
dup_saved_history (void)
{
  g_autoptr (GVariant) saved = g_settings_get_value (trc_settings_get (), "recent-commands");

  return g_variant_print (saved, FALSE);
}

static void
test_an_application_is_found_and_starts_in_its_folder (void **state)
{
  const char *witness = trc_test_save ("a witness.seen", "", 0);
  g_autofree char *folder = g_path_get_dirname (witness);
  g_autofree char *history = NULL;
  GtkEditable *command;
  gpointer dialog;

  g_object_set (gtk_settings_get_default (), "gtk-recent-files-enabled", TRUE, NULL);
  dialog = enter_command (*state, "stripes zeb");
  command = trc_driver_find (dialog, ADW_TYPE_ENTRY_ROW);
  wait_until (trc_driver_find_text (dialog, "<b>Zebra") != NULL);

  press_record (dialog);
  assert_string_equal (gtk_editable_get_text (command), "rm -- 100%");
  gtk_editable_set_text (command, "rm -- 100% *.seen");
  press_record (dialog);
  await_end (*state);
  assert_false (g_file_test (witness, G_FILE_TEST_EXISTS));

  history = dup_saved_history ();
  assert_contains (history, folder);
  dialog = open_dialog (*state);
  assert_string_equal (gtk_editable_get_text (trc_driver_find (dialog, ADW_TYPE_ENTRY_ROW)),
                       "rm -- 100% *.seen");
  gtk_window_destroy (dialog);
  trc_forget_command ("rm -- 100% *.seen");
}

static void
test_the_saved_history_holds_no_secret (void **state)
{
  static const char *const secret[] = { "KEY=hunter2 app", "sh -c 'a=hunter2 app'",
                                        "app --api-key hunter2", "app ftp://ada:hunter2@host" };
  g_autofree char *history = NULL;

  g_object_set (gtk_settings_get_default (), "gtk-recent-files-enabled", TRUE, NULL);
  trc_remember_command ("GSK_RENDERER=cairo app --size=2", "/");
  for (gsize i = 0; i < G_N_ELEMENTS (secret); i++)
    trc_remember_command (secret[i], "/");

  history = dup_saved_history ();
  assert_string_equal (history, "[('GSK_RENDERER=cairo app --size=2', '/')]");
  assert_int_equal (trc_get_recent_commands ()->len, 5);

  g_object_set (gtk_settings_get_default (), "gtk-recent-files-enabled", FALSE, NULL);
  trc_remember_command ("app", "/");
  assert_made_string (dup_saved_history (), "[]");
}

static void
test_attaching_leaves_the_process_running (void **state)
{
  g_autofree char *seconds =
      g_strdup_printf ("200.%08u", (guint) g_random_int_range (0, 100000000));
  g_autoptr (GSubprocess) sleeper =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                        "sleep", seconds, NULL);
  gint64 pid = g_ascii_strtoll (g_subprocess_get_identifier (sleeper), NULL, 10);
  gpointer dialog = open_dialog (*state);
  const TrcModel *model;

  gtk_stack_set_visible_child_name (trc_driver_find (dialog, GTK_TYPE_STACK), "attach");
  trc_driver_settle (*state);
  assert_false (gtk_widget_get_sensitive (gtk_window_get_default_widget (dialog)));
  gtk_editable_set_text (trc_driver_find (dialog, GTK_TYPE_SEARCH_ENTRY), seconds);
  press_record (dialog);

  wait_until (trc_window_get_session (*state) != NULL &&
              trc_session_get_model (trc_window_get_session (*state))->processes->len > 0);
  model = trc_session_get_model (trc_window_get_session (*state));
  assert_int_equal (((const TrcProcess *) model->processes->pdata[0])->pid, pid);
  trc_driver_settle (*state);
  trc_driver_click (trc_driver_find (*state, TRC_TYPE_RECORD_BUTTON));
  await_end (*state);

  g_subprocess_force_exit (sleeper);
  assert_true (g_subprocess_wait (sleeper, NULL, NULL));
  assert_int_equal (g_subprocess_get_term_sig (sleeper), SIGKILL);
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

/* GIO lists the applications once, so this comes before all tests. */
static int
install_application (void **state)
{
  g_autofree char *folder = g_path_get_dirname (trc_test_save ("100%", "", 0));
  g_autofree char *applications = g_build_filename (folder, "applications", NULL);
  g_autofree char *path = g_build_filename (applications, "zebra.desktop", NULL);
  g_autofree char *data = g_strconcat (folder, ":/usr/local/share:/usr/share", NULL);
  g_autofree char *entry =
      g_strdup_printf ("[Desktop Entry]\nType=Application\nName=<b>Zebra\nKeywords=stripes;\n"
                       "Exec=rm -- \"100%%%%\" %%U\nPath=%s\n",
                       folder);

  g_setenv ("XDG_DATA_DIRS", data, TRUE);
  return g_mkdir_with_parents (applications, 0700) != 0 ||
         !g_file_set_contents (path, entry, -1, NULL);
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
    WINDOW_TEST (test_an_application_is_found_and_starts_in_its_folder),
    WINDOW_TEST (test_the_saved_history_holds_no_secret),
    WINDOW_TEST (test_attaching_leaves_the_process_running),
    WINDOW_TEST (test_the_flatpak_says_why_it_cannot_record),
    cmocka_unit_test (test_an_unchanged_gtk_program_has_frames),
  };

  return cmocka_run_group_tests (tests, install_application, NULL);
}
