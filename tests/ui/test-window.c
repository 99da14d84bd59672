#include "support/trc-driver.h"
#include "support/trc-syscap.h"
#include "ui/inspector/trc-inspector.h"
#include "ui/tables/trc-table.h"
#include "ui/timeline/trc-ruler.h"
#include "ui/trc-compat.h"

static const char *
save_marks (gint64 n_marks, gsize n_cut)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  for (gint64 i = 0; i < n_marks; i++)
    trc_syscap_add_mark (&capture, i * MS, i == 7 ? 900 * US : 100 * US,
                         i == 7             ? "slowest"
                         : i + 1 == n_marks ? "final"
                                            : "usual",
                         "");

  return trc_test_save ("<marks>", capture.bytes->data, capture.bytes->len - n_cut);
}

static void
test_the_sample_opens_from_the_start_page (void **state)
{
  trc_driver_click (trc_driver_find_text (*state, "Open Sample"));
  assert_true (trc_session_get_model (trc_window_get_session (*state))->n_marks > 1000);
  assert_null (trc_driver_find (*state, GTK_TYPE_PROGRESS_BAR));
}

static void
test_closing_a_tab_frees_its_trace (void **state)
{
  static gpointer document;

  document = trc_session_get_document (trc_driver_open (*state, save_marks (100, 0)));
  g_object_add_weak_pointer (document, &document);

  trc_driver_send (*state, "key Down ctrl+w");
  wait_until (g_atomic_pointer_get (&document) == NULL);
  assert_non_null (trc_driver_find_text (*state, "Open Sample"));
}

static void
test_a_tab_may_close_while_it_loads (void **state)
{
  g_autoptr (GFile) file = g_file_new_for_path (save_marks (100000, 0));

  trc_window_open (*state, &file, 1, TRC_RANGE_ALL);
  assert_true (trc_window_is_loading (*state));
  gtk_widget_activate_action (*state, "win.close-tab", NULL);
  trc_driver_settle (*state);
  assert_null (trc_window_get_tab (*state));
}

static void
test_each_tab_has_its_own_view (void **state)
{
  TrcSession *first = trc_driver_open (*state, save_marks (100, 0));
  TrcSession *second = trc_driver_open (*state, save_marks (100, 0));

  trc_driver_send (*state, "key ctrl+Page_Up");
  trc_driver_send (*state, "key w");
  assert_true (trc_session_get_view (first).length_ns < trc_session_get_view (second).length_ns);
}

static void
test_bad_input_is_explained (void **state)
{
  trc_driver_open (*state, save_marks (10, 4));
  assert_non_null (
      trc_driver_find_text (*state, "cut off inside a frame (at byte 1192; 100 bytes lost)"));
  assert_non_null (trc_driver_find_text (*state, "9 marks"));

  trc_driver_open (*state, save_marks (0, 0));
  assert_non_null (trc_driver_find_text (*state, "Empty Trace"));

  trc_driver_open (*state, trc_test_save ("<b>&", "Dear reader", 11));
  assert_non_null (trc_driver_find_text (*state, "<b>&: This is not a trace"));
}

static void
test_keys_toggle_the_panels (void **state)
{
  trc_driver_open (*state, save_marks (10, 0));

  trc_driver_send (*state, "key F9 ctrl+F9");
  assert_null (trc_driver_find (*state, TRC_TYPE_INSPECTOR));
  assert_null (trc_driver_find (*state, TRC_TYPE_TABLE));

  trc_driver_send (*state, "key F9 ctrl+F9");
  assert_non_null (trc_driver_find (*state, TRC_TYPE_INSPECTOR));
  assert_non_null (trc_driver_find (*state, TRC_TYPE_TABLE));
}

static void
test_a_title_sorts_and_a_row_selects (void **state)
{
  TrcSession *session = trc_driver_open (*state, save_marks (5000, 0));
  GtkWidget *table = trc_driver_find (*state, TRC_TYPE_TABLE);

  trc_driver_click (trc_driver_find_text (table, "Duration"));
  assert_non_null (trc_driver_find_text (table, "slowest"));
  trc_driver_click (trc_driver_find_text (table, "Duration"));
  assert_null (trc_driver_find_text (table, "slowest"));
  trc_driver_click (trc_driver_find_text (table, "Duration"));

  trc_session_show_range (session, (TrcRange){ 3000 * MS, 3010 * MS });
  trc_driver_click (trc_driver_find_text (table, "slowest"));
  assert_int_equal (trc_session_get_mark (session)->time.begin_ns, 7 * MS);
  assert_true (trc_range_contains (trc_view_to_range (trc_session_get_view (session)), 7 * MS));
}

static void
test_a_key_sorts_by_its_column (void **state)
{
  GtkColumnView *view;

  trc_driver_open (*state, save_marks (50, 0));
  view = trc_driver_find (*state, GTK_TYPE_COLUMN_VIEW);
  trc_driver_click (trc_driver_find_text (view, "usual"));

  for (int i = 0; i < 2; i++)
    {
      gboolean is_descending;

      trc_driver_send (*state, "key ctrl+2");
      assert_string_equal (
          gtk_column_view_column_get_title (trc_compat_get_sort_column (view, &is_descending)),
          "Duration");
      assert_int_equal (is_descending, i == 0);
    }
}

/* Presses @key until the focus has been in @through, and has left @area. */
static void
assert_leads_through (GtkWidget *through, GtkWidget *area, const char *key)
{
  GtkRoot *root = gtk_widget_get_root (area);
  gboolean has_been_there = FALSE;

  for (guint n_presses = 0; gtk_widget_is_ancestor (gtk_root_get_focus (root), area); n_presses++)
    {
      assert_in_range (n_presses, 0, 20);
      has_been_there |= gtk_widget_is_ancestor (gtk_root_get_focus (root), through);
      trc_driver_send (TRC_WINDOW (root), "key %s", key);
    }

  assert_true (has_been_there);
}

static void
tab_through_page (GtkWidget *page)
{
  GtkWidget *workspace = gtk_widget_get_ancestor (page, TRC_TYPE_WORKSPACE);

  trc_workspace_focus_filter (TRC_WORKSPACE (workspace));
  assert_leads_through (page, workspace, "Tab");
}

static void
test_tab_leads_through_each_page_and_out (void **state)
{
  GtkWidget *workspace;

  gtk_widget_activate_action (*state, "win.open-sample", NULL);
  trc_driver_settle (*state);
  trc_driver_send (*state, "key F9");
  workspace = trc_driver_find (*state, TRC_TYPE_WORKSPACE);

  trc_driver_click (trc_driver_find_text (trc_driver_find (workspace, TRC_TYPE_TABLE), "Long"));
  assert_leads_through (trc_driver_find (workspace, TRC_TYPE_RULER), workspace, "shift+Tab");
  trc_driver_visit_pages (*state, tab_through_page);
}

static void
test_both_tables_reach_their_last_row (void **state)
{
  static const char *const pages[] = { "Marks", "Events" };
  TrcSession *session = trc_driver_open (*state, save_marks (200000, 0));

  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      trc_session_select_event (session,
                                trc_model_get_mark (trc_session_get_model (session), 0).event);
      trc_driver_click (
          trc_driver_find_text (trc_driver_find (*state, GTK_TYPE_STACK_SWITCHER), pages[i]));
      trc_driver_click (trc_driver_find_text (trc_driver_find (*state, TRC_TYPE_TABLE), "usual"));
      trc_driver_send (*state, "key ctrl+End");
      assert_non_null (trc_driver_find_text (trc_driver_find (*state, TRC_TYPE_TABLE), "final"));
    }
}

static void
test_a_long_table_turns_pages_to_the_selection (void **state)
{
  static TrcTableKind kind;
  g_autoptr (TrcSession) session = g_object_ref (trc_driver_open (*state, save_marks (250, 0)));
  GtkWidget *workspace = trc_driver_find (*state, TRC_TYPE_WORKSPACE);

  kind = trc_marks_table;
  kind.page_length = 100;
  gtk_stack_add_child (GTK_STACK (gtk_widget_get_parent (workspace)),
                       trc_table_new (session, &kind));
  gtk_widget_hide (workspace);
  gtk_stack_set_visible_child (GTK_STACK (gtk_widget_get_parent (workspace)),
                               gtk_widget_get_next_sibling (workspace));
  trc_driver_settle (*state);
  assert_non_null (trc_driver_find_text (*state, "Rows 1 to 100"));

  trc_session_select_event (session,
                            trc_model_get_mark (trc_session_get_model (session), 249).event);
  trc_driver_settle (*state);
  assert_non_null (trc_driver_find_text (*state, "Rows 201 to 250"));
  assert_non_null (trc_driver_find_text (*state, "final"));

  trc_driver_click (
      trc_driver_find (trc_driver_find (*state, GTK_TYPE_ACTION_BAR), GTK_TYPE_BUTTON));
  assert_non_null (trc_driver_find_text (*state, "Rows 101 to 200"));
}

static void
test_screenshots_and_exit_statuses (void **state)
{
  const char *picture = trc_test_save ("shot.png", "", 0);
  g_auto (TrcOutcome) good =
      trc_test_run ("TRACERY", "--screenshot", picture, "--begin=2ms", save_marks (10, 0), NULL);
  g_autoptr (GdkTexture) texture = gdk_texture_new_from_filename (picture, NULL);
  g_auto (TrcOutcome) missing =
      trc_test_run ("TRACERY", "--screenshot", picture, "/no/such/file", NULL);
  g_auto (TrcOutcome) unwritable =
      trc_test_run ("TRACERY", "--screenshot", "/no/such/folder/a.png", NULL);
  g_auto (TrcOutcome) unknown = trc_test_run ("TRACERY", "--loud", NULL);
  g_auto (TrcOutcome) unitless = trc_test_run ("TRACERY", "--end=5", NULL);

  assert_int_equal (good.status, 0);
  assert_true (gdk_texture_get_width (texture) >= 1200 && gdk_texture_get_height (texture) >= 800);
  assert_int_equal (missing.status, 1);
  assert_contains (missing.err, "No such file");
  assert_int_equal (unwritable.status, 1);
  assert_int_equal (unknown.status, 2);
  assert_int_equal (unitless.status, 2);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_the_sample_opens_from_the_start_page),
    WINDOW_TEST (test_closing_a_tab_frees_its_trace),
    WINDOW_TEST (test_a_tab_may_close_while_it_loads),
    WINDOW_TEST (test_each_tab_has_its_own_view),
    WINDOW_TEST (test_bad_input_is_explained),
    WINDOW_TEST (test_keys_toggle_the_panels),
    WINDOW_TEST (test_a_title_sorts_and_a_row_selects),
    WINDOW_TEST (test_a_key_sorts_by_its_column),
    WINDOW_TEST (test_tab_leads_through_each_page_and_out),
    WINDOW_TEST (test_both_tables_reach_their_last_row),
    WINDOW_TEST (test_a_long_table_turns_pages_to_the_selection),
    WINDOW_TEST (test_screenshots_and_exit_statuses),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
