/* Text from a trace stays text. All of this runs in a locale with a decimal comma. */

#include <glib/gstdio.h>
#include <locale.h>

#include "base/trc-csv.h"
#include "formats/trc-ctf-fixture.h"
#include "support/trc-driver.h"
#include "ui/compare/trc-compare-window.h"
#include "ui/export/trc-picture.h"
#include "ui/finder/trc-finder.h"
#include "ui/inspector/trc-inspector.h"
#include "ui/layout/trc-layout.h"
#include "ui/notes/trc-notes.h"
#include "ui/window/trc-change-bar.h"
#include "ui/window/trc-problem-bar.h"

/* Markup, a mnemonic, quotes, a terminal's escape, a line break, and a turn to right-to-left. */
#define MARKER "Zq"
#define RIGHT_TO_LEFT "\xe2\x80\xae!\xe2\x80\xac"
#define HOSTILE "<i>" MARKER "&lt;_x'\"\033[1m\n" RIGHT_TO_LEFT
#define IN_JSON "\"<i>" MARKER "&lt;_x'\\\"\\u001b[1m\\n\\u202e!\\u202c"
#define INERT_WORD "<i>" MARKER "&lt;_x'\"␛[1m"
#define INERT INERT_WORD "↵�!�"

#define LOCALE "de_DE.ISO-8859-1"

/* It is cut off, so that there is a problem to show. */
static const char *
save_trace (const char *name)
{
  g_autoptr (GString) text = g_string_new (
      "[{'ph':'M','name':'process_name','pid':1,'args':{'name':@'}},"
      "{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':@'}},"
      "{'ph':'X','name':@','cat':@','pid':1,'tid':1,'ts':0,'dur':1500.5,'args':{@':@'}},"
      "{'ph':'i','name':@ a','pid':1,'tid':1,'ts':1600,'args':{@':1.5}},"
      "{'ph':'i','name':@ b','pid':1,'tid':1,'ts':1700,'args':{@':2.5}},"
      "{'ph':'C','name':@','pid':1,'ts':0,'args':{'value':0.5}},"
      "{'ph':'C','name':@','pid':1,'ts':1800,'args':{'value':2.5}},{'ph'");

  g_string_replace (text, "'", "\"", 0);
  g_string_replace (text, "@", IN_JSON, 0);
  return trc_test_save (name, text->str, text->len);
}

static guint
check_text (const char *text)
{
  if (text == NULL || strstr (text, MARKER) == NULL)
    return 0;

  /* The rules have their own way to write a line break. A finding's place ends with only the first
   * word of a program, since the rest could be arguments. */
  if (strstr (text, "[counter") == NULL && !g_str_has_suffix (text, " · " INERT_WORD ")"))
    assert_contains (text, INERT);
  assert_null (strchr (text, '\033'));
  assert_null (strstr (text, RIGHT_TO_LEFT));
  return 1;
}

/* Counts the places below @widget that have the text, and fails if it is not inert in one. */
static guint
check_widget (GtkWidget *widget)
{
  guint count = check_text (gtk_widget_get_tooltip_text (widget));

  if (GTK_IS_LABEL (widget))
    count += check_text (gtk_label_get_text (GTK_LABEL (widget)));
  else if (GTK_IS_INSCRIPTION (widget))
    count += check_text (gtk_inscription_get_text (GTK_INSCRIPTION (widget)));
  else if (GTK_IS_WINDOW (widget))
    count += check_text (gtk_window_get_title (GTK_WINDOW (widget)));

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    count += check_widget (child);

  return count;
}

#define assert_shown_inert(widget) assert_true (check_widget (GTK_WIDGET (widget)) > 0)

static void
check_page (GtkWidget *page)
{
  if (trc_driver_find (page, GTK_TYPE_COLUMN_VIEW) != NULL)
    assert_shown_inert (page);
}

static void
check_dialog (TrcWindow *window, const char *action)
{
  if (action != NULL)
    gtk_widget_activate_action (GTK_WIDGET (trc_window_get_tab (window)), action, NULL);
  trc_driver_settle (window);
  assert_shown_inert (trc_driver_find_dialog (window));
  gtk_window_destroy (trc_driver_find_dialog (window));
}

static void
select_mark (TrcWindow *window, gint64 time_ns)
{
  TrcSession *session = trc_window_get_session (window);
  const TrcModel *model = trc_session_get_model (session);

  for (guint i = 0; i < model->n_marks; i++)
    if (trc_model_get_mark (model, i).time.begin_ns == time_ns)
      trc_session_select_mark (session, trc_model_get_mark (model, i).id);
  trc_driver_settle (window);
}

static void
add_note (TrcSession *session)
{
  const TrcPart *part = trc_document_get_parts (trc_session_get_document (session))->pdata[0];
  g_autoptr (TrcNote) note =
      trc_note_dup (&(TrcNote){ part->fingerprint, part->name, { 1500, 1500 }, (char *) "" });

  trc_notes_set_text (trc_session_get_notes (session), note, HOSTILE);
}

static void
test_names_are_inert_in_pages_and_panels (void **state)
{
  TrcSession *session = trc_driver_open (*state, save_trace ("run"));

  add_note (session);
  select_mark (*state, 0);
  assert_shown_inert (trc_driver_find (*state, TRC_TYPE_INSPECTOR));
  trc_driver_visit_pages (*state, check_page);
  assert_shown_inert (trc_driver_find (*state, GTK_TYPE_LIST_VIEW));

  trc_driver_send (*state, "key r");
  assert_shown_inert (trc_driver_find (*state, TRC_TYPE_FINDER));
  trc_driver_send (*state, "key Escape");
  assert_shown_inert (*state);
}

static void
check_tooltip (TrcWindow *window, GtkWidget *widget, double x, double y)
{
  GType type;

  trc_driver_point (widget, x, y);
  wait_until ((type = g_type_from_name ("GtkTooltipWindow")) != 0 &&
              trc_driver_find_text (trc_driver_find (window, type), MARKER) != NULL);
  assert_shown_inert (trc_driver_find (window, type));
}

static void
test_names_are_inert_in_tooltips (void **state)
{
  TrcSession *session = trc_driver_open (*state, save_trace ("run"));
  const GPtrArray *rows = trc_session_get_model (session)->rows;
  GtkWidget *timeline = trc_driver_find (*state, TRC_TYPE_TIMELINE);
  const TrcBands *bands = trc_viewport_get_bands (trc_driver_get_viewport (*state));

  check_tooltip (*state, timeline, 100, 5);
  for (guint i = 0; i < rows->len; i++)
    {
      const TrcBand *band = trc_bands_find_row (bands, rows->pdata[i]);

      assert_non_null (band);
      check_tooltip (*state, timeline, 100, band->y + 10);
      check_tooltip (*state, timeline, 400, band->y + 10);
    }
}

static void
test_names_are_inert_in_menus_toasts_and_dialogs (void **state)
{
  trc_driver_open (*state, save_trace ("run"));
  select_mark (*state, 1600 * US);

  trc_driver_send (*state, "key Menu");
  assert_shown_inert (trc_driver_find (*state, GTK_TYPE_POPOVER_MENU));
  trc_driver_send (*state, "key Escape");

  trc_driver_send (*state, "key h");
  assert_shown_inert (trc_driver_find (*state, g_type_from_name ("AdwToastWidget")));

  check_dialog (*state, "tab.pair-events");
  gtk_widget_activate_action (GTK_WIDGET (trc_window_get_tab (*state)), "tab.plot-field", "s",
                              HOSTILE);
  trc_driver_settle (*state);
  check_dialog (*state, "win.show-details");
}

static void
test_file_names_are_inert (void **state)
{
  const char *path = save_trace (HOSTILE);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  g_object_set (gtk_settings_get_default (), "gtk-recent-files-enabled", TRUE, NULL);
  trc_driver_open (*state, trc_test_save (HOSTILE ".txt", "Dear reader", 11));
  assert_shown_inert (trc_driver_find (*state, ADW_TYPE_STATUS_PAGE));

  trc_driver_open (*state, path);
  assert_string_equal (gtk_window_get_title (*state), INERT);
  assert_shown_inert (trc_driver_find (*state, ADW_TYPE_TAB_BAR));
  assert_shown_inert (trc_driver_find (*state, TRC_TYPE_PROBLEM_BAR));
  check_dialog (*state, "win.show-details");

  trc_driver_open (*state, path);
  check_dialog (*state, "win.compare");
  gtk_widget_activate_action (*state, "win.compare", NULL);
  trc_compare_window_load (TRC_COMPARE_WINDOW (trc_driver_find_dialog (*state)), file);
  check_dialog (*state, NULL);

  assert_int_equal (g_unlink (path), 0);
  wait_until (trc_driver_find (*state, TRC_TYPE_CHANGE_BAR) != NULL);
  assert_shown_inert (trc_driver_find (*state, TRC_TYPE_CHANGE_BAR));
  check_dialog (*state, "win.reload");

  /* The list of recent traces, and its menu. */
  trc_driver_open (*state, save_trace (HOSTILE));
  while (trc_window_get_tab (*state) != NULL)
    trc_driver_send (*state, "key ctrl+w");
  wait_until (trc_driver_find_text (trc_driver_find (*state, ADW_TYPE_ACTION_ROW), MARKER) != NULL);
  assert_shown_inert (*state);
  g_object_set (gtk_settings_get_default (), "gtk-recent-files-enabled", FALSE, NULL);
}

static void
test_a_file_name_in_another_encoding_keeps_its_ascii (void **state)
{
  trc_driver_open (*state, save_trace ("caf\xe9 run.json"));
  assert_string_equal (gtk_window_get_title (*state), "caf� run.json");

  trc_driver_open (*state, "/no/such/caf\xe9");
  assert_non_null (trc_driver_find_text (*state, "caf�: No such file"));
}

static void
check_attributes_cb (GMarkupParseContext *context,
                     const char *element,
                     const char **names,
                     const char **values,
                     gpointer texts,
                     GError **error)
{
  assert_string_not_equal (element, "i");
  for (int i = 0; names[i] != NULL; i++)
    if (!g_str_equal (names[i], "font-family"))
      assert_null (strchr (values[i], ','));
}

static void
check_content_cb (GMarkupParseContext *context,
                  const char *text,
                  gsize length,
                  gpointer texts,
                  GError **error)
{
  g_autofree char *line = g_strndup (text, length);

  if (strstr (line, "…") == NULL)
    check_text (line);
  g_string_append (texts, line);
}

static void
test_svg_has_inert_text_and_decimal_points (void **state)
{
  static const GMarkupParser callbacks = { check_attributes_cb, .text = check_content_cb };
  g_autoptr (GString) texts = g_string_new (NULL);
  g_autoptr (GMarkupParseContext) parser = g_markup_parse_context_new (&callbacks, 0, texts, NULL);
  g_autoptr (GFile) file = g_file_new_for_path (trc_test_save (HOSTILE ".svg", "", 0));
  g_autofree char *svg = NULL;
  TrcSession *session = trc_driver_open (*state, save_trace ("run"));

  add_note (session);
  trc_export_picture (GTK_WIDGET (trc_tab_get_workspace (trc_window_get_tab (*state))), session,
                      file, TRC_PICTURE_SVG);
  trc_driver_settle (*state);
  assert_shown_inert (trc_driver_find (*state, g_type_from_name ("AdwToastWidget")));

  assert_true (g_file_load_contents (file, NULL, &svg, NULL, NULL, NULL));
  assert_true (g_markup_parse_context_parse (parser, svg, -1, NULL));
  assert_true (g_markup_parse_context_end_parse (parser, NULL));
  assert_contains (svg, "opacity=\"0.");
  assert_contains (texts->str, INERT);
  assert_contains (texts->str, "0,5 – 2,5");
}

static void
test_stored_files_are_read_back_in_another_locale (void **state)
{
  TrcSession *session = trc_driver_open (*state, save_trace ("run"));
  TrcLayout *layout = trc_session_get_layout (session);
  const TrcPlacedNote *placed;

  add_note (session);
  trc_layout_set_pinned (layout, trc_layout_get_outline (layout)->by_row[0], TRUE);
  trc_driver_settle (*state);
  trc_driver_send (*state, "key ctrl+w");

  setlocale (LC_NUMERIC, "C");
  session = trc_driver_open (*state, save_trace ("run"));
  setlocale (LC_NUMERIC, "");

  assert_int_equal (trc_notes_get_all (trc_session_get_notes (session))->len, 1);
  placed = &g_array_index (trc_notes_get_all (trc_session_get_notes (session)), TrcPlacedNote, 0);
  assert_int_equal (placed->time.begin_ns, 1500);
  assert_string_equal (placed->note->text, HOSTILE);
  assert_int_equal (trc_layout_get_outline (trc_session_get_layout (session))->pinned->len, 1);
}

/* The command line leaves the locale for --csv, but the window exports within it. */
static void
test_csv_has_decimal_points (void **state)
{
  g_autoptr (GString) written = g_string_new (NULL);
  TrcCsv *csv = trc_csv_new (trc_test_append, written);

  trc_csv_add_real (csv, 1.5);
  trc_csv_finish (csv);
  assert_string_equal (written->str, "1.5");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_names_are_inert_in_pages_and_panels),
    WINDOW_TEST (test_names_are_inert_in_tooltips),
    WINDOW_TEST (test_names_are_inert_in_menus_toasts_and_dialogs),
    WINDOW_TEST (test_file_names_are_inert),
    WINDOW_TEST (test_a_file_name_in_another_encoding_keeps_its_ascii),
    WINDOW_TEST (test_svg_has_inert_text_and_decimal_points),
    cmocka_unit_test (test_csv_has_decimal_points),
    WINDOW_TEST (test_stored_files_are_read_back_in_another_locale),
  };
  g_autoptr (TrcFolder) locales = trc_folder_new ();
  g_autofree char *command =
      g_strdup_printf ("localedef -i de_DE -f ISO-8859-1 '%s/" LOCALE "'", locales);

  /* Before GTK starts, so that it also reads the style sheet this way. */
  assert_true (g_spawn_command_line_sync (command, NULL, NULL, NULL, NULL));
  g_setenv ("LOCPATH", locales, TRUE);
  g_unsetenv ("LC_ALL");
  g_setenv ("LANG", "C.UTF-8", TRUE);
  g_setenv ("LC_NUMERIC", LOCALE, TRUE);
  assert_non_null (setlocale (LC_ALL, ""));

  return cmocka_run_group_tests (tests, NULL, NULL);
}
