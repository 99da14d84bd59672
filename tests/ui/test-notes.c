#include "support/trc-driver.h"
#include "support/trc-syscap.h"
#include "ui/notes/trc-note-files.h"
#include "ui/notes/trc-notes.h"
#include "ui/timeline/trc-ruler.h"

/* Three marks of 100 ms, a second apart. */
static const char *
save_trace (const char *name, gint64 first_ns)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (first_ns, FALSE);

  for (gint64 i = 0; i < 3; i++)
    trc_syscap_add_mark (&capture, first_ns + i * 1000 * MS, 100 * MS, "layout", "");

  return trc_syscap_save (&capture, name);
}

static const char *
save_packed (const char *name, const char *path)
{
  g_autoptr (GBytes) packed = NULL;
  g_autofree char *plain = NULL;
  gsize size;

  assert_true (g_file_get_contents (path, &plain, &size, NULL));
  packed = trc_test_deflate (G_ZLIB_COMPRESSOR_FORMAT_GZIP, plain, size);
  return trc_test_save (name, g_bytes_get_data (packed, NULL), g_bytes_get_size (packed));
}

/* As "text begin+length", in milliseconds. */
static char *
describe (TrcWindow *window)
{
  const GArray *all = trc_notes_get_all (trc_session_get_notes (trc_window_get_session (window)));
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < all->len; i++)
    {
      const TrcPlacedNote *placed = &g_array_index (all, TrcPlacedNote, i);

      g_string_append_printf (text, "%s%s %d+%d", i > 0 ? "; " : "", placed->note->text,
                              (int) (placed->time.begin_ns / MS),
                              (int) (trc_range_get_length (placed->time) / MS));
    }

  return g_string_free (text, FALSE);
}

static void
begin_note (TrcWindow *window, guint mark)
{
  TrcSession *session = trc_window_get_session (window);

  trc_session_select_mark (session, trc_model_get_mark (trc_session_get_model (session), mark).id);
  trc_driver_send (window, "key m");
}

static void
add_note (TrcWindow *window, guint mark, const char *key)
{
  begin_note (window, mark);
  trc_driver_send (window, "key %s Return", key);
}

static char *
dup_stored_path (TrcSession *session)
{
  const TrcPart *part = trc_document_get_parts (trc_session_get_document (session))->pdata[0];

  return g_strconcat (g_get_user_data_dir (), "/tracery/notes/", part->fingerprint, ".notes", NULL);
}

static void
test_a_note_stays_with_the_content (void **state)
{
  const char *path = save_trace ("run", 0);

  trc_driver_open (*state, path);
  add_note (*state, 1, "a");
  trc_session_select_range (trc_window_get_session (*state), &(TrcRange){ 200 * MS, 700 * MS });
  trc_driver_send (*state, "key m");
  trc_driver_send (*state, "key b Return ctrl+w");

  trc_driver_open (*state, save_packed ("moved.gz", path));
  assert_made_string (describe (*state), "b 200+500; a 1000+100");

  trc_driver_open (*state, save_trace ("run", 1));
  assert_made_string (describe (*state), "");
}

static void
test_a_note_is_edited_listed_and_deleted (void **state)
{
  TrcSession *session = trc_driver_open (*state, save_trace ("run", 0));
  GtkWidget *ruler = trc_driver_find (*state, TRC_TYPE_RULER);
  double x = trc_viewport_locate_time (trc_driver_get_viewport (*state), 1020 * MS);

  begin_note (*state, 0);
  trc_driver_send (*state, "key x Escape");
  add_note (*state, 1, "a");

  trc_driver_point (ruler, x, gtk_widget_get_height (ruler) - 10);
  trc_driver_send (*state, "click 1");
  trc_driver_send (*state, "key End less b greater Return");
  assert_made_string (describe (*state), "a<b> 1000+100");

  trc_driver_click (trc_driver_find_text (*state, "Notes"));
  trc_driver_click (trc_driver_find_text (*state, "a<b>"));
  assert_in_range (trc_session_get_view (session).begin_ns, 900 * MS, 1000 * MS);
  assert_int_equal (trc_session_get_range (session)->end_ns, 1100 * MS);

  trc_driver_click (
      gtk_widget_get_last_child (gtk_widget_get_parent (trc_driver_find_text (*state, "a<b>"))));
  assert_made_string (describe (*state), "");
  trc_driver_click (trc_driver_find_text (*state, "Undo"));
  assert_made_string (describe (*state), "a<b> 1000+100");
}

static void
test_the_menu_adds_a_note_where_it_opened (void **state)
{
  GtkWidget *timeline;
  const GArray *all;

  trc_driver_open (*state, save_trace ("run", 0));
  timeline = trc_driver_find (*state, TRC_TYPE_TIMELINE);
  add_note (*state, 0, "a");

  trc_driver_point (timeline,
                    trc_viewport_locate_time (trc_driver_get_viewport (*state), 1500 * MS), 200);
  trc_driver_send (*state, "click 3");
  trc_driver_click (trc_driver_find_text (timeline, "Add Note"));
  trc_driver_send (*state, "key b Return");

  all = trc_notes_get_all (trc_session_get_notes (trc_window_get_session (*state)));
  assert_int_equal (all->len, 2);
  assert_in_range (g_array_index (all, TrcPlacedNote, 1).time.end_ns, 1490 * MS, 1510 * MS);
}

static void
test_closing_keeps_what_is_being_typed (void **state)
{
  const char *path = save_trace ("run", 0);

  trc_driver_open (*state, path);
  begin_note (*state, 2);
  trc_driver_send (*state, "key a");
  gtk_widget_activate_action (*state, "win.close-tab", NULL);
  trc_driver_settle (*state);

  trc_driver_open (*state, path);
  assert_made_string (describe (*state), "a 2000+100");
}

static void
test_tabs_and_processes_share_notes (void **state)
{
  const char *path = save_trace ("run", 0);
  g_autofree char *stored = dup_stored_path (trc_driver_open (*state, path));
  g_autofree char *text = NULL;

  add_note (*state, 0, "a");

  /* As another process would. */
  assert_true (g_file_get_contents (stored, &text, NULL, NULL));
  strstr (text, "text=a")[strlen ("text=")] = 'z';
  assert_true (g_file_set_contents (stored, text, -1, NULL));
  add_note (*state, 1, "b");

  trc_driver_open (*state, path);
  add_note (*state, 2, "c");
  trc_driver_send (*state, "key ctrl+w");
  assert_made_string (describe (*state), "z 0+100; b 1000+100; c 2000+100");
}

static void
test_notes_follow_their_trace_when_merged (void **state)
{
  g_autoptr (GFile) first = g_file_new_for_path (save_trace ("first", 0));
  g_autoptr (GFile) second = g_file_new_for_path (save_trace ("second", 50000 * MS));
  g_autoptr (TrcLoader) loader = trc_loader_new ((GFile *[]){ first, second }, 2);

  trc_driver_open (*state, g_file_peek_path (second));
  add_note (*state, 0, "a");

  trc_loader_set_offset (loader, 1, -49500 * MS);
  trc_window_load (*state, loader, NULL, TRC_RANGE_ALL);
  trc_driver_settle (*state);
  add_note (*state, 1, "b");
  add_note (*state, 4, "c");
  assert_made_string (describe (*state), "a 500+100; b 1000+100; c 1500+100");

  trc_driver_send (*state, "key ctrl+w");
  assert_made_string (describe (*state), "a 50000+100; c 51000+100");
}

static void
import (TrcWindow *window, GFile *file)
{
  trc_import_notes (trc_driver_find (window, TRC_TYPE_TIMELINE), trc_window_get_session (window),
                    file);
  trc_driver_settle (window);
}

static void
test_notes_are_exported_and_imported (void **state)
{
  TrcSession *session = trc_driver_open (*state, save_trace ("monday", 0));
  g_autoptr (GFile) file = g_file_new_for_path (trc_test_save ("sent.notes", "", 0));
  TrcNotes *notes = trc_session_get_notes (session);

  add_note (*state, 0, "a");
  add_note (*state, 1, "b");
  trc_export_notes (trc_driver_find (*state, TRC_TYPE_TIMELINE), session, file);
  trc_notes_set_text (notes, g_array_index (trc_notes_get_all (notes), TrcPlacedNote, 0).note, "");
  trc_driver_settle (*state);

  import (*state, file);
  assert_non_null (trc_driver_find_text (*state, "1 note imported"));
  import (*state, file);
  assert_non_null (trc_driver_find_text (*state, "here already"));
  assert_made_string (describe (*state), "a 0+100; b 1000+100");

  trc_driver_open (*state, save_trace ("tuesday", 1));
  import (*state, file);
  trc_driver_dismiss_alert (*state, "2 notes are for another trace, which was called “monday”");
  assert_made_string (describe (*state), "");
}

/* Opens a trace whose stored notes are @text, and returns the path of these. */
static char *
reopen_with (TrcWindow *window, const char *text)
{
  const char *path = save_trace ("run", 0);
  char *stored = dup_stored_path (trc_driver_open (window, path));

  add_note (window, 0, "a");
  trc_driver_send (window, "key ctrl+w");
  assert_true (g_file_set_contents (stored, text, -1, NULL));
  trc_driver_open (window, path);
  return stored;
}

static void
test_damage_is_reported_and_notes_go_on (void **state)
{
  g_autofree char *stored = reopen_with (*state, "rubbish");
  g_autofree char *text = NULL;

  assert_non_null (trc_driver_find_text (*state, "notes is damaged. It is kept as"));
  add_note (*state, 1, "b");
  assert_true (g_file_get_contents (stored, &text, NULL, NULL));
  assert_contains (text, "text=b");
}

static void
test_a_failed_write_is_shown_and_tried_again (void **state)
{
  g_autofree char *stored = dup_stored_path (trc_driver_open (*state, save_trace ("run", 0)));
  g_autofree char *text = NULL;

  assert_int_equal (g_mkdir_with_parents (stored, 0700), 0);
  add_note (*state, 1, "b");
  assert_non_null (trc_driver_find_text (*state, "Notes could not be saved"));

  assert_int_equal (remove (stored), 0);
  add_note (*state, 2, "c");
  assert_null (trc_driver_find_text (*state, "Notes could not be saved"));
  assert_true (g_file_get_contents (stored, &text, NULL, NULL));
  assert_contains (text, "text=b");
}

static void
test_a_screenshot_writes_nothing (void **state)
{
  const char *path = save_trace ("run", 0);
  g_autofree char *stored = dup_stored_path (trc_driver_open (*state, path));
  g_autofree char *text = NULL;
  g_auto (TrcOutcome) outcome = { 0 };

  add_note (*state, 0, "a");
  assert_true (g_file_set_contents (stored, "rubbish", -1, NULL));
  outcome = trc_test_run ("TRACERY", "--screenshot", trc_test_save ("shot.png", "", 0), path, NULL);

  assert_int_equal (outcome.status, 0);
  assert_true (g_file_get_contents (stored, &text, NULL, NULL));
  assert_string_equal (text, "rubbish");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_a_note_stays_with_the_content),
    WINDOW_TEST (test_a_note_is_edited_listed_and_deleted),
    WINDOW_TEST (test_the_menu_adds_a_note_where_it_opened),
    WINDOW_TEST (test_closing_keeps_what_is_being_typed),
    WINDOW_TEST (test_tabs_and_processes_share_notes),
    WINDOW_TEST (test_notes_follow_their_trace_when_merged),
    WINDOW_TEST (test_notes_are_exported_and_imported),
    WINDOW_TEST (test_damage_is_reported_and_notes_go_on),
    WINDOW_TEST (test_a_failed_write_is_shown_and_tried_again),
    WINDOW_TEST (test_a_screenshot_writes_nothing),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
