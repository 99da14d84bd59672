/* Closing a tab or a window, and quitting, lose nothing without asking. */

#include <glib/gstdio.h>
#include <stdatomic.h>

#include "support/trc-driver.h"
#include "support/trc-json-trace.h"
#include "ui/export/trc-picture.h"
#include "ui/export/trc-save-range.h"
#include "ui/notes/trc-notes.h"
#include "ui/tables/trc-exportable.h"

#define TRACE "[{'ph': 'X', 'name': 'work', 'pid': 1, 'ts': 1000, 'dur': 500}]"
#define NOWHERE "/dev/null/nowhere"

/* A table whose export lasts until the test lets it end. */
G_DECLARE_FINAL_TYPE (SlowTable, slow_table, SLOW, TABLE, GtkWidget)

struct _SlowTable
{
  GtkWidget parent_instance;
};

static atomic_bool may_end;

static void
write_slowly (gpointer data, TrcCsv *csv, GCancellable *cancellable)
{
  while (!may_end && !g_cancellable_is_cancelled (cancellable))
    g_usleep (1000);
}

static gboolean
prepare (TrcExportable *self, TrcExport *export)
{
  *export = (TrcExport){ write_slowly, NULL, g_free };
  return TRUE;
}

static void
exportable_init (TrcExportableInterface *iface)
{
  iface->prepare = prepare;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (SlowTable,
                               slow_table,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (TRC_TYPE_EXPORTABLE, exportable_init))

static void
slow_table_class_init (SlowTableClass *klass)
{
}

static void
slow_table_init (SlowTable *self)
{
}

static TrcWorkspace *
get_workspace (TrcWindow *window)
{
  return trc_tab_get_workspace (trc_window_get_tab (window));
}

/* Returns a path at which there is no file. */
static const char *
get_new_path (const char *name)
{
  const char *path = trc_test_save (name, "", 0);

  g_unlink (path);
  return path;
}

static const char *
begin_slow_export (TrcWindow *window)
{
  g_autoptr (GObject) table = g_object_ref_sink (g_object_new (slow_table_get_type (), NULL));
  const char *path = get_new_path ("slow.csv");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  may_end = FALSE;
  trc_driver_open (window, trc_json_trace_save (TRACE));
  trc_exportable_save (TRC_EXPORTABLE (table), file,
                       trc_workspace_get_toasts (get_workspace (window)));
  return path;
}

/* Waits for a question with @text, and returns it. */
static GtkWindow *
expect_question (TrcWindow *window, const char *text)
{
  wait_until (trc_window_get_tab (window) == NULL || trc_driver_find_dialog (window) != NULL);
  assert_non_null (trc_window_get_tab (window));
  wait_until (trc_driver_find_text (trc_driver_find_dialog (window), text) != NULL);
  return trc_driver_find_dialog (window);
}

/* A real click would wait for the export, as for all work. */
static void
answer (GtkWindow *question, const char *label)
{
  GtkWidget *text = trc_driver_find_text (question, label);

  assert_non_null (text);
  g_signal_emit_by_name (gtk_widget_get_ancestor (text, GTK_TYPE_BUTTON), "clicked");
}

static void
close_tab (TrcWindow *window)
{
  gtk_widget_activate_action (GTK_WIDGET (window), "win.close-tab", NULL);
}

static void
quit (TrcWindow *window)
{
  gtk_widget_activate_action (GTK_WIDGET (window), "app.quit", NULL);
}

static void
close_window (TrcWindow *window)
{
  gtk_window_close (GTK_WINDOW (window));
}

/* Each way of closing asks about @text, and Cancel keeps all as it is. */
static void
refuse_each_closing (TrcWindow *window, const char *text)
{
  void (*const ways[]) (TrcWindow *) = { close_tab, close_window, quit };
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (window));

  for (gsize i = 0; i < G_N_ELEMENTS (ways); i++)
    {
      ways[i](window);
      assert_non_null (gtk_application_get_windows (application));
      answer (expect_question (window, text), "Cancel");
      assert_non_null (trc_window_get_session (window));
    }
}

static void
test_a_running_export_asks_and_can_be_waited_for (void **state)
{
  const char *path = begin_slow_export (*state);

  refuse_each_closing (*state, "“slow.csv” is still being written");

  close_tab (*state);
  expect_question (*state, "still being written");
  may_end = TRUE;
  wait_until (trc_window_get_tab (*state) == NULL);
  assert_true (g_file_test (path, G_FILE_TEST_EXISTS));
  assert_null (trc_driver_find_dialog (*state));
}

static void
test_a_running_export_can_be_given_up (void **state)
{
  const char *path = begin_slow_export (*state);

  close_tab (*state);
  answer (expect_question (*state, "still being written"), "Close Anyway");
  trc_driver_settle (*state);
  assert_null (trc_window_get_tab (*state));
  assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
}

static void
test_an_export_goes_on_through_a_reload (void **state)
{
  const char *path = begin_slow_export (*state);
  TrcWorkspace *old = get_workspace (*state);

  g_object_add_weak_pointer (G_OBJECT (old), (gpointer *) &old);
  gtk_widget_activate_action (*state, "win.reload", NULL);
  wait_until (old == NULL);

  may_end = TRUE;
  trc_driver_settle (*state);
  assert_true (g_file_test (path, G_FILE_TEST_EXISTS));
}

static void
export_picture (TrcWindow *window, GFile *file)
{
  trc_export_picture (GTK_WIDGET (get_workspace (window)), trc_window_get_session (window), file,
                      TRC_PICTURE_SVG);
}

static void
save_range (TrcWindow *window, GFile *file)
{
  trc_save_range (trc_workspace_get_toasts (get_workspace (window)),
                  trc_window_get_session (window), trc_conversion_get_formats ()[0], FALSE, file);
}

static void
check_failing_export (TrcWindow *window, void (*export) (TrcWindow *window, GFile *file))
{
  g_autoptr (GFile) file = g_file_new_for_path (NOWHERE);

  trc_driver_open (window, trc_json_trace_save (TRACE));
  export(window, file);
  close_tab (window);
  trc_driver_settle (window);

  assert_non_null (trc_window_get_session (window));
  trc_driver_dismiss_alert (window, "Not a directory");
}

static void
test_a_picture_that_fails_keeps_its_tab_open (void **state)
{
  check_failing_export (*state, export_picture);
}

static void
test_a_range_that_fails_keeps_its_tab_open (void **state)
{
  check_failing_export (*state, save_range);
}

/* With a folder in the place of the lock, no note can be saved, even by root. */
static const char *
block_notes (void)
{
  g_autofree char *lock = trc_record_store_dup_path ("notes/.lock");

  assert_int_equal (g_mkdir_with_parents (lock, 0700), 0);
  return g_intern_string (lock);
}

/* Returns the path of the trace. */
static const char *
type_note (TrcWindow *window)
{
  const char *path = trc_json_trace_save (TRACE);

  trc_driver_open (window, path);
  trc_driver_send (window, "key m");
  trc_driver_send (window, "key x y z");
  return path;
}

static void
test_a_failed_save_asks_and_is_tried_again (void **state)
{
  const char *lock = block_notes ();
  TrcSession *session;

  type_note (*state);
  refuse_each_closing (*state, "Notes could not be saved");

  assert_int_equal (g_rmdir (lock), 0);
  close_tab (*state);
  wait_until (trc_window_get_tab (*state) == NULL);
  session = trc_driver_open (*state, trc_json_trace_save (TRACE));
  assert_int_equal (trc_notes_get_all (trc_session_get_notes (session))->len, 1);
}

static void
test_unsaved_notes_outlast_a_reload_and_can_be_exported (void **state)
{
  const char *path = get_new_path ("rescued.notes");
  g_autofree char *text = NULL;
  const char *trace;
  GtkWindow *chooser;

  block_notes ();
  trace = type_note (*state);
  trc_driver_send (*state, "key Return");
  assert_true (g_file_set_contents (trace, "[]", -1, NULL));
  trc_driver_send (*state, "key F5");
  assert_null (trc_window_get_session (*state));

  close_tab (*state);
  answer (expect_question (*state, "Notes could not be saved"), "Export Notes");
  wait_until (GTK_IS_FILE_CHOOSER (chooser = trc_driver_find_dialog (*state)));
  trc_driver_settle (*state);
  gtk_editable_set_text (GTK_EDITABLE (gtk_window_get_focus (chooser)), path);
  trc_driver_click (trc_driver_find_text (chooser, "Save"));
  wait_until (trc_driver_find_text (*state, "Exported to") != NULL);
  assert_true (g_file_get_contents (path, &text, NULL, NULL));
  assert_contains (text, "text=xyz");

  close_tab (*state);
  wait_until (trc_window_get_tab (*state) == NULL);
}

static void
test_quitting_can_give_up_a_failed_save (void **state)
{
  GtkApplication *application = gtk_window_get_application (*state);

  block_notes ();
  type_note (*state);
  quit (*state);
  assert_non_null (gtk_application_get_windows (application));
  answer (expect_question (*state, "Quit Without Saving?"), "Quit Anyway");
  assert_null (gtk_application_get_windows (application));
  *state = trc_window_new (application);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_a_running_export_asks_and_can_be_waited_for),
    WINDOW_TEST (test_a_running_export_can_be_given_up),
    WINDOW_TEST (test_an_export_goes_on_through_a_reload),
    WINDOW_TEST (test_a_picture_that_fails_keeps_its_tab_open),
    WINDOW_TEST (test_a_range_that_fails_keeps_its_tab_open),
    WINDOW_TEST (test_a_failed_save_asks_and_is_tried_again),
    WINDOW_TEST (test_unsaved_notes_outlast_a_reload_and_can_be_exported),
    WINDOW_TEST (test_quitting_can_give_up_a_failed_save),
  };

  /* The file chooser needs a name for the list of recent files. */
  g_set_prgname ("test-closing");
  return cmocka_run_group_tests (tests, NULL, NULL);
}
