/* Notes stay with a trace that grows, and with no other. */

#include "formats/trc-ctf-fixture.h"
#include "support/trc-driver.h"
#include "support/trc-growth.h"
#include "ui/layout/trc-layout.h"
#include "ui/notes/trc-note-files.h"
#include "ui/notes/trc-notes.h"

#define END_TIME_OFFSET 80

/* As release 871a542 stored a note and a layout for this trace. */
#define RELEASED_EVENTS                                                              \
  "[{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"args\":{\"name\":\"app\"}}," \
  "{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"ts\":1000,\"dur\":500},"                 \
  "{\"ph\":\"C\",\"name\":\"c\",\"pid\":1,\"ts\":1000,\"args\":{\"v\":1}}"
#define RELEASED_FINGERPRINT "f1d93e65f0e6c816715c2be2d4d77d56"
#define RELEASED_NOTES                                                   \
  "[Tracery Notes]\nversion=1\n\n[note 1]\ntext=old\nbegin-ns=1000000\n" \
  "end-ns=1000000\ntrace-name=run.json\ntrace=" RELEASED_FINGERPRINT "\n"
#define RELEASED_LAYOUTS \
  "[Tracery Layouts]\nversion=1\n\n[row 1]\nprogram=app\nplace=1/counters\nhidden=true\n"

static const GArray *
get_notes (TrcWindow *window)
{
  return trc_notes_get_all (trc_session_get_notes (trc_window_get_session (window)));
}

static char *
describe (TrcWindow *window)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < get_notes (window)->len; i++)
    g_string_append (text, g_array_index (get_notes (window), TrcPlacedNote, i).note->text);

  return g_string_free (text, FALSE);
}

static void
add_note (TrcWindow *window, guint mark, const char *key)
{
  TrcSession *session = trc_window_get_session (window);

  trc_session_select_mark (session, trc_model_get_mark (trc_session_get_model (session), mark).id);
  trc_driver_send (window, "key m");
  trc_driver_send (window, "key %s Return", key);
}

static guint
count_marks (TrcWindow *window)
{
  return trc_session_get_model (trc_window_get_session (window))->n_marks;
}

static void
reopen (TrcWindow *window, const char *path)
{
  trc_driver_send (window, "key ctrl+w");
  assert_null (trc_window_get_tab (window));
  trc_driver_open (window, path);
}

static void
store (const char *name, const char *text)
{
  g_autofree char *path = trc_record_store_dup_path (name);
  g_autofree char *folder = g_path_get_dirname (path);

  assert_int_equal (g_mkdir_with_parents (folder, 0700), 0);
  assert_true (g_file_set_contents (path, text, -1, NULL));
}

static void
test_notes_on_a_live_capture_survive_quitting (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = { .fd = -1 };
  GtkApplication *application = gtk_window_get_application (*state);

  trc_syscap_add_mark (&capture, MS, MS, "work", "");
  growth = trc_growth_begin (&capture, "live.syscap", G_MAXSIZE);
  trc_driver_open (*state, growth.path);
  add_note (*state, 0, "a");

  trc_syscap_add_mark (&capture, 3 * MS, MS, "work", "");
  trc_growth_write (&growth, &capture, G_MAXSIZE);
  wait_until (count_marks (*state) == 2);
  add_note (*state, 1, "b");

  g_action_group_activate_action (G_ACTION_GROUP (application), "quit", NULL);
  wait_until (gtk_application_get_windows (application) == NULL);

  /* A recorder ends by putting the end time into the header. */
  trc_syscap_add_mark (&capture, 5 * MS, MS, "work", "");
  capture.bytes->data[END_TIME_OFFSET + 3] ^= 1;
  *state = trc_window_new (application);
  gtk_window_present (*state);
  trc_driver_open (*state, trc_syscap_save (&capture, "finished.syscap"));
  assert_made_string (describe (*state), "ab");
}

static void
test_tabs_on_a_live_capture_share_notes (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = { .fd = -1 };

  trc_syscap_add_mark (&capture, MS, MS, "work", "");
  growth = trc_growth_begin (&capture, "shared.syscap", G_MAXSIZE);
  trc_driver_open (*state, growth.path);

  trc_syscap_add_mark (&capture, 3 * MS, MS, "work", "");
  trc_growth_write (&growth, &capture, G_MAXSIZE);
  trc_driver_open (*state, growth.path);
  add_note (*state, 1, "a");
  trc_driver_send (*state, "key ctrl+w");
  wait_until (get_notes (*state)->len == 1);
}

typedef struct
{
  const char *header;
  const char *event; /* With %d for its time. */
  const char *separator;
  const char *footer;
} TextFormat;

#define JSON_EVENT "{\"ph\":\"X\",\"name\":\"work\",\"dur\":1,\"ts\":%d}"

static const TextFormat text_formats[] = {
  { "[", JSON_EVENT, ",\n", ",\n" },
  { "[", JSON_EVENT, ",", "]\n" },
  { "{\"traceEvents\":[\n", JSON_EVENT, ",\n", "\n],\"otherData\":{\"list\":[{}]}}" },
  { "# tracer: nop\n", "app-7 [000] .... %d.000000: work: n=1", "\n", "\n" },
};

static const char *
save_text (const TextFormat *format, int first, int n_events)
{
  g_autoptr (GString) text = g_string_new (format->header);

  for (int i = 0; i < n_events; i++)
    {
      g_autofree char *time = g_strdup_printf ("%d", first + 2 * i);

      g_string_append (text, i > 0 ? format->separator : "");
      g_string_append (text, format->event);
      g_string_replace (text, "%d", time, 1);
    }

  g_string_append (text, format->footer);
  return trc_test_save ("text", text->str, text->len);
}

static void
test_notes_on_a_grown_file_survive_reloading_and_reopening (void **state)
{
  for (gsize i = 0; i < G_N_ELEMENTS (text_formats); i++)
    {
      const TextFormat *format = &text_formats[i];
      int first = 100 * ((int) i + 1);

      trc_driver_open (*state, save_text (format, first, 1));
      add_note (*state, 0, "a");

      save_text (format, first, 2);
      trc_driver_send (*state, "key F5");
      assert_int_equal (count_marks (*state), 2);
      assert_made_string (describe (*state), "a");

      reopen (*state, save_text (format, first, 3));
      assert_made_string (describe (*state), "a");

      reopen (*state, save_text (format, first + 1, 4));
      assert_made_string (describe (*state), "");
      trc_driver_send (*state, "key ctrl+w");
    }
}

static void
test_a_note_that_is_deleted_after_growth_stays_deleted (void **state)
{
  TrcNotes *notes;

  trc_driver_open (*state, save_text (text_formats, 1, 1));
  add_note (*state, 0, "a");
  reopen (*state, save_text (text_formats, 1, 2));
  add_note (*state, 1, "b");

  notes = trc_session_get_notes (trc_window_get_session (*state));
  trc_notes_set_text (notes, g_array_index (get_notes (*state), TrcPlacedNote, 0).note, "");
  trc_driver_settle (*state);
  reopen (*state, save_text (text_formats, 1, 3));
  assert_made_string (describe (*state), "b");
}

static void
test_notes_stay_when_a_folder_grows (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();

  trc_folder_write (folder, "metadata",
                    TRC_TSDL_PRELUDE "trace { major = 1; minor = 8; byte_order = le; };\n"
                                     "clock { name = c; };\n"
                                     "typealias integer { size = 8; map = clock.c.value; } := t;\n"
                                     "stream { event.header := struct { t timestamp; }; };\n"
                                     "event { name = work; fields := struct { u8 n; }; };\n",
                    -1);
  trc_folder_write_bytes (folder, "cpu1", "01 00  02 00");
  trc_driver_open (*state, folder);
  add_note (*state, 0, "a");

  trc_folder_write_bytes (folder, "cpu0", "05 00");
  trc_folder_write_bytes (folder, "cpu1", "01 00  02 00  03 00");
  reopen (*state, folder);
  assert_int_equal (count_marks (*state), 4);
  assert_made_string (describe (*state), "a");
}

/* The two differ in one byte, which lies between the blocks that a fingerprint is made from. */
static const char *
save_twin (const char *name, char letter)
{
  g_autofree char *padding = g_strnfill (1 << 20, ' ');
  g_autofree char *text = g_strdup_printf (
      "[{\"ph\":\"X\",\"dur\":1,\"ts\":1,%.6000s\"name\":\"%c\"%s}]", padding, letter, padding);

  return trc_test_save (name, text, strlen (text));
}

static char *
dup_fingerprint (TrcWindow *window)
{
  const GPtrArray *parts =
      trc_document_get_parts (trc_tab_get_document (trc_window_get_tab (window)));

  return g_strdup (((const TrcPart *) parts->pdata[0])->fingerprint);
}

static void
test_large_files_that_differ_little_keep_their_own_notes (void **state)
{
  const char *first = save_twin ("first", 'x');
  g_autofree char *fingerprint = NULL;

  trc_driver_open (*state, first);
  fingerprint = dup_fingerprint (*state);
  add_note (*state, 0, "a");

  reopen (*state, save_twin ("second", 'y'));
  assert_made_string (dup_fingerprint (*state), fingerprint);
  assert_made_string (describe (*state), "");
  add_note (*state, 0, "b");

  reopen (*state, first);
  assert_made_string (describe (*state), "a");
}

static void
test_notes_from_an_earlier_state_can_be_imported (void **state)
{
  g_autoptr (GFile) file = g_file_new_for_path (trc_test_save ("sent.notes", "", 0));
  TrcSession *session = trc_driver_open (*state, save_text (text_formats, 1, 1));

  add_note (*state, 0, "a");
  trc_export_notes (trc_driver_find (*state, TRC_TYPE_TIMELINE), session, file);
  trc_notes_set_text (trc_session_get_notes (session),
                      g_array_index (get_notes (*state), TrcPlacedNote, 0).note, "");
  trc_driver_settle (*state);

  reopen (*state, save_text (text_formats, 1, 2));
  trc_import_notes (trc_driver_find (*state, TRC_TYPE_TIMELINE), trc_window_get_session (*state),
                    file);
  trc_driver_settle (*state);
  assert_made_string (describe (*state), "a");
}

static const char *
save_released (const char *more)
{
  g_autofree char *text = g_strconcat (RELEASED_EVENTS, more, "]", NULL);

  return trc_test_save ("run.json", text, strlen (text));
}

static void
test_what_the_first_release_stored_opens_and_follows_growth (void **state)
{
  TrcSession *session;
  const TrcOutline *outline;

  store ("notes/" RELEASED_FINGERPRINT ".notes", RELEASED_NOTES);
  store ("layouts", RELEASED_LAYOUTS);
  session = trc_driver_open (*state, save_released (""));
  assert_made_string (describe (*state), "old");
  assert_int_equal (g_array_index (get_notes (*state), TrcPlacedNote, 0).time.begin_ns, MS);

  outline = trc_layout_get_outline (trc_session_get_layout (session));
  assert_int_equal (outline->headings->len, 2);
  assert_false (((const TrcItem *) outline->headings->pdata[0])->choices.is_hidden);
  assert_true (((const TrcItem *) outline->headings->pdata[1])->choices.is_hidden);

  reopen (*state, save_released (",{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"ts\":2000,\"dur\":5}"));
  assert_made_string (describe (*state), "old");
}

static void
test_notes_are_kept_beside_a_file_of_a_newer_version (void **state)
{
  static const char newer[] = "[Tracery Notes]\nversion=2\n";
  g_autofree char *path = trc_record_store_dup_path ("notes/" RELEASED_FINGERPRINT ".notes");
  g_autofree char *text = NULL;

  store ("notes/" RELEASED_FINGERPRINT ".notes", newer);
  trc_driver_open (*state, save_released (""));
  assert_non_null (trc_driver_find_text (*state, "newer version"));
  add_note (*state, 0, "b");

  reopen (*state, save_released (""));
  assert_made_string (describe (*state), "b");
  assert_true (g_file_get_contents (path, &text, NULL, NULL));
  assert_string_equal (text, newer);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_notes_on_a_live_capture_survive_quitting),
    WINDOW_TEST (test_tabs_on_a_live_capture_share_notes),
    WINDOW_TEST (test_notes_on_a_grown_file_survive_reloading_and_reopening),
    WINDOW_TEST (test_a_note_that_is_deleted_after_growth_stays_deleted),
    WINDOW_TEST (test_notes_stay_when_a_folder_grows),
    WINDOW_TEST (test_large_files_that_differ_little_keep_their_own_notes),
    WINDOW_TEST (test_notes_from_an_earlier_state_can_be_imported),
    WINDOW_TEST (test_what_the_first_release_stored_opens_and_follows_growth),
    WINDOW_TEST (test_notes_are_kept_beside_a_file_of_a_newer_version),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
