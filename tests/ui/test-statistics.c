#include "analysis/filter/trc-filter.h"
#include "formats/trc-ctf-fixture.h"
#include "support/trc-driver.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"
#include "ui/compare/trc-compare-window.h"
#include "ui/inspector/trc-inspector.h"
#include "ui/statistics/trc-grouping-chooser.h"
#include "ui/statistics/trc-histogram-view.h"
#include "ui/statistics/trc-report-table.h"
#include "ui/statistics/trc-statistics-page.h"
#include "ui/statistics/trc-work-bar.h"
#include "ui/tables/trc-exportable.h"

/* Layout takes a millisecond, but for two stalls. Paint takes longer in all. */
static const char *
save_run (const char *name, gint64 layout_ns)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  for (gint64 i = 0; i < 100; i++)
    {
      trc_syscap_add_mark (&capture, i * 100 * MS, i == 30 || i == 70 ? 40 * MS + i : layout_ns + i,
                           "layout", i < 50 ? "grid" : "<b>list</b>");
      trc_syscap_add_mark (&capture, i * 100 * MS + 50 * MS, 5 * MS + i, "paint", "");
    }
  trc_syscap_define_counter (&capture, 0, 1, "heap", FALSE);
  trc_syscap_set_counter (&capture, 0, 1, 4242);

  return trc_syscap_save (&capture, name);
}

static GtkWidget *
open_page (TrcWindow *window)
{
  trc_driver_open (window, save_run ("run", MS));
  trc_driver_click (trc_driver_find_text (window, "Statistics"));
  return trc_driver_find (window, TRC_TYPE_STATISTICS_PAGE);
}

/* The first two cells of each line, as the table would be exported. */
static char *
describe_table (gpointer root)
{
  TrcExportable *table = trc_exportable_find (root);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GRegex) rest = g_regex_new ("^([^,]*,[^,]*),.*\r\n", G_REGEX_MULTILINE, 0, NULL);
  TrcCsv *csv = trc_csv_new (trc_test_append, text);
  TrcExport export;

  assert_true (TRC_EXPORTABLE_GET_IFACE (table)->prepare (table, &export));
  export.write (export.data, csv, NULL);
  export.free (export.data);
  trc_csv_finish (csv);
  return g_regex_replace (rest, text->str, -1, 0, "\\1;", 0, NULL);
}

static gint64
get_selected_duration (TrcWindow *window)
{
  return trc_range_get_length (trc_session_get_mark (trc_window_get_session (window))->time);
}

static void
choose_grouping (TrcWindow *window, gpointer root, TrcGrouping grouping)
{
  trc_grouping_chooser_set (trc_driver_find (root, TRC_TYPE_GROUPING_CHOOSER), grouping);
  trc_driver_settle (window);
}

static void
test_the_table_follows_the_range_and_the_filter (void **state)
{
  GtkWidget *page = open_page (*state);
  TrcSession *session = trc_window_get_session (*state);
  g_autoptr (TrcMatches) matches = trc_matches_new (trc_session_get_model (session));

  assert_made_string (describe_table (page), "name,count;paint,100;layout,100;");

  trc_session_select_range (session, &(TrcRange){ 0, 210 * MS });
  trc_driver_settle (*state);
  assert_made_string (describe_table (page), "name,count;paint,2;layout,3;");
  assert_non_null (trc_driver_find_text (*state, "5 marks in the selected range"));

  trc_bits_set (matches->marks, 0);
  trc_session_set_matches (session, matches);
  trc_driver_settle (*state);
  assert_made_string (describe_table (page), "name,count;layout,1;");
}

static void
test_a_click_on_a_figure_sorts_the_largest_first (void **state)
{
  GtkWidget *page = open_page (*state);

  trc_driver_click (trc_driver_find_text (page, "99%"));
  assert_made_string (describe_table (page), "name,count;layout,100;paint,100;");
  trc_driver_click (trc_driver_find_text (page, "99%"));
  assert_made_string (describe_table (page), "name,count;paint,100;layout,100;");
}

static void
test_marks_are_grouped_as_chosen (void **state)
{
  GtkWidget *page = open_page (*state);

  choose_grouping (*state, page, TRC_GROUPING_MESSAGE);
  assert_non_null (trc_driver_find_text (page, "<b>list</b>"));
  assert_non_null (trc_driver_find_text (page, "(empty)"));

  choose_grouping (*state, page, TRC_GROUPING_FIELD);
  trc_driver_send (*state, "key p i d Return");
  assert_made_string (describe_table (page), "name,count;7,200;");
  trc_driver_send (*state, "key s Return");
  assert_non_null (trc_driver_find_text (page, "No mark has a field “pids”"));

  choose_grouping (*state, page, TRC_GROUPING_COUNTERS);
  assert_non_null (trc_driver_find_text (page, "heap"));
  assert_non_null (trc_driver_find_text (page, "4242"));
}

static void
test_requests_lead_to_their_slowest (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  GtkWidget *page;

  for (gint64 i = 1; i <= 2; i++)
    {
      g_autoptr (GDBusMessage) call = g_dbus_message_new_method_call (NULL, "/p", "a.b", "Get");

      g_dbus_message_set_sender (call, ":1.1");
      g_dbus_message_set_serial (call, (guint32) i);
      trc_syscap_add_message (&capture, 10 * i * MS, G_BUS_TYPE_SESSION, g_object_ref (call));
      trc_syscap_add_message (&capture, 13 * i * MS, G_BUS_TYPE_SESSION,
                              g_dbus_message_new_method_reply (call));
    }

  trc_syscap_add_mark (&capture, 0, 30 * MS, "work", "");
  trc_driver_open (*state, trc_syscap_save (&capture, "calls"));
  trc_driver_click (trc_driver_find_text (*state, "Statistics"));
  page = trc_driver_find (*state, TRC_TYPE_STATISTICS_PAGE);
  choose_grouping (*state, page, TRC_GROUPING_REQUESTS);
  assert_made_string (describe_table (page), "name,count;a.b.Get,2;");

  trc_driver_click (trc_driver_find_text (page, "a.b.Get"));
  trc_driver_send (*state, "key Return");
  assert_int_equal (get_selected_duration (*state), 6 * MS);
}

static void
test_bars_lead_to_their_marks (void **state)
{
  GtkWidget *page = open_page (*state);
  GtkWidget *histogram = trc_driver_find (page, TRC_TYPE_HISTOGRAM_VIEW);
  GtkWidget *inspector = trc_driver_find (*state, TRC_TYPE_INSPECTOR);

  trc_driver_click (trc_driver_find_text (page, "layout"));
  trc_driver_point (histogram, gtk_widget_get_width (histogram) - 20, 20);
  trc_driver_send (*state, "click 1");
  assert_int_equal (get_selected_duration (*state), 40 * MS + 70);
  assert_non_null (trc_driver_find_text (inspector, "Longer than all others with this name"));

  trc_driver_send (*state, "click 1");
  assert_int_equal (get_selected_duration (*state), 40 * MS + 30);
  assert_non_null (trc_driver_find_text (page, "2 of 2 in this bar"));
  assert_non_null (trc_driver_find_text (inspector, "Longer than 98% of the others"));
  assert_non_null (trc_driver_find_text (inspector, "2 of 100"));

  trc_driver_send (*state, "key Left");
  assert_int_equal (get_selected_duration (*state), MS + 99);

  trc_driver_click (trc_driver_find_text (page, "paint"));
  trc_driver_send (*state, "key Return");
  assert_int_equal (get_selected_duration (*state), 5 * MS + 99);
}

static void
test_work_can_be_cancelled_and_started_again (void **state)
{
  GtkWidget *page = open_page (*state);
  GtkWidget *table = trc_driver_find (page, TRC_TYPE_REPORT_TABLE);
  TrcWorkBar *bar = TRC_WORK_BAR (gtk_widget_get_next_sibling (table));
  TrcProgress progress = { .done = 1, .total = 4 };

  /* Work that never ends. */
  trc_work_bar_begin (bar, "Waiting", &progress);
  wait_until (trc_driver_find_text (page, "Waiting") != NULL);
  trc_driver_settle (*state);
  assert_true (gtk_progress_bar_get_fraction (trc_driver_find (bar, GTK_TYPE_PROGRESS_BAR)) ==
               0.25);

  trc_driver_click (trc_driver_find_text (bar, "Cancel"));
  assert_null (trc_driver_find_text (page, "layout"));
  trc_driver_click (trc_driver_find_text (bar, "Start Again"));
  assert_non_null (trc_driver_find_text (page, "layout"));
  assert_false (gtk_widget_get_visible (GTK_WIDGET (bar)));
}

static TrcCompareWindow *
open_comparison (TrcWindow *window)
{
  GListModel *windows = gtk_window_get_toplevels ();

  trc_driver_open (window, save_run ("after", 2 * MS));
  assert_true (gtk_widget_activate_action (GTK_WIDGET (window), "win.compare", NULL));
  trc_driver_settle (window);

  for (guint i = 0; i < g_list_model_get_n_items (windows); i++)
    {
      g_autoptr (GObject) item = g_list_model_get_item (windows, i);

      if (TRC_IS_COMPARE_WINDOW (item))
        return TRC_COMPARE_WINDOW (item);
    }

  fail ();
  return NULL;
}

static void
test_a_trace_is_compared_with_another_tab (void **state)
{
  TrcCompareWindow *comparison;
  GtkWidget *histogram;
  int height;

  trc_driver_open (*state, save_run ("<before>", MS));
  comparison = open_comparison (*state);
  gtk_widget_activate (gtk_widget_get_ancestor (trc_driver_find_text (comparison, "<before>"),
                                                GTK_TYPE_LIST_BOX_ROW));
  wait_until (trc_driver_find_text (comparison, "▲ slower") != NULL);
  trc_driver_settle (*state);
  assert_non_null (trc_driver_find_text (comparison, "1 slower, 2 same"));
  assert_non_null (trc_driver_find_text (comparison, "+100.0%"));

  /* The first bin has marks only before, so it is an outline with nothing in it. */
  histogram = trc_driver_find (comparison, TRC_TYPE_HISTOGRAM_VIEW);
  wait_until (gtk_widget_get_height (histogram) > 0);
  height = gtk_widget_get_height (histogram);
  assert_int_not_equal (trc_driver_read_pixel (histogram, 0, height / 2), 0);
  assert_int_equal (trc_driver_read_pixel (histogram, 10, height / 2), 0);

  gtk_widget_activate_action (GTK_WIDGET (comparison), "compare.swap", NULL);
  wait_until (trc_driver_find_text (comparison, "−50.0%") != NULL);
  choose_grouping (*state, comparison, TRC_GROUPING_MESSAGE);
  assert_non_null (trc_driver_find_text (comparison, "2 unsure, 1 same"));
  gtk_window_destroy (GTK_WINDOW (comparison));
}

static void
test_a_trace_is_compared_with_a_file (void **state)
{
  TrcCompareWindow *comparison = open_comparison (*state);
  g_autoptr (GFile) junk = g_file_new_for_path (trc_test_save ("notes.txt", "Buy milk", 8));
  g_autoptr (GFile) file = g_file_new_for_path (save_run ("before", MS));

  trc_compare_window_load (comparison, junk);
  wait_until (trc_driver_find_text (comparison, "notes.txt") != NULL);

  trc_compare_window_load (comparison, file);
  wait_until (trc_driver_find_text (comparison, "▲ slower") != NULL);
  assert_made_string (describe_table (comparison),
                      "name,before;layout,1000050;paint,5000049;heap,4242;");

  /* Closing it must end the work that it has started. */
  gtk_widget_activate_action (GTK_WIDGET (comparison), "compare.swap", NULL);
  trc_compare_window_load (comparison, file);
  g_object_add_weak_pointer (G_OBJECT (comparison), (gpointer *) &comparison);
  gtk_window_destroy (GTK_WINDOW (comparison));
  trc_driver_settle (*state);
  wait_until (comparison == NULL);
}

static void
test_a_comparison_follows_the_range_and_the_filter (void **state)
{
  TrcCompareWindow *comparison = open_comparison (*state);
  TrcSession *session = trc_window_get_session (*state);
  g_autoptr (GFile) file = g_file_new_for_path (save_run ("before", MS));
  TrcFilterPlace place;
  g_autoptr (TrcFilter) filter = trc_filter_parse ("name=paint", &place, NULL);
  g_autoptr (TrcMatches) matches = trc_filter_apply (filter, trc_session_get_model (session),
                                                     TRC_FILTER_ALL, NULL, NULL, &place, NULL);

  trc_compare_window_load (comparison, file);
  trc_session_select_range (session, &(TrcRange){ 0, 990 * MS });
  trc_driver_settle (*state);
  assert_made_string (describe_table (comparison),
                      "name,before;layout,1000004;paint,5000004;heap,4242;");

  trc_session_set_matches (session, matches);
  trc_driver_settle (*state);
  assert_made_string (describe_table (comparison), "name,before;paint,5000004;");
  assert_non_null (trc_driver_find_text (comparison, "of each run, filtered"));
  gtk_window_destroy (GTK_WINDOW (comparison));
}

static void
load_runs (TrcCompareWindow *comparison, TrcSide side, const TrcFolder *folder, int start_up_ms)
{
  g_autoptr (GFile) file = g_file_new_for_path (folder);

  for (int i = 0; i < 4; i++)
    {
      g_autofree char *name = g_strdup_printf ("%d.json", i);
      g_autofree char *text = g_strdup_printf (
          "[{\"ph\":\"X\",\"name\":\"start-up\",\"ts\":0,\"dur\":%d}]", (start_up_ms + i) * 1000);

      trc_folder_write (folder, name, text, -1);
    }

  trc_compare_window_load_runs (comparison, side, file);
  trc_driver_settle (TRC_WINDOW (gtk_window_get_transient_for (GTK_WINDOW (comparison))));
}

static void
test_folders_of_runs_are_compared (void **state)
{
  TrcCompareWindow *comparison = open_comparison (*state);
  g_autoptr (TrcFolder) before = trc_folder_new ();
  g_autoptr (TrcFolder) after = trc_folder_new ();

  trc_folder_write (after, "ruined.json", "", 0);
  load_runs (comparison, TRC_BEFORE, before, 100);
  load_runs (comparison, TRC_AFTER, after, 150);

  wait_until (trc_driver_find_text (comparison, "Median +49.5%, which is more than chance") !=
              NULL);
  assert_non_null (trc_driver_find_text (comparison, "(4 runs)"));
  assert_non_null (trc_driver_find_text (comparison, "A run cannot be read"));
  gtk_window_destroy (GTK_WINDOW (comparison));
}

static void
test_states_and_latency_are_shown (void **state)
{
  TrcSession *session = trc_driver_open (
      *state, trc_json_trace_save (
                  "# tracer: nop\n"
                  "<idle>-0 [000] d..2 1.000000: sched_switch: prev_comm=swapper prev_pid=0 "
                  "prev_prio=120 prev_state=R ==> next_comm=a next_pid=7 next_prio=120\n"
                  "a-7 [000] d..2 1.010000: sched_switch: prev_comm=a prev_pid=7 prev_prio=120 "
                  "prev_state=R ==> next_comm=b next_pid=8 next_prio=120\n"
                  "b-8 [000] d..2 1.040000: sched_switch: prev_comm=b prev_pid=8 prev_prio=120 "
                  "prev_state=S ==> next_comm=a next_pid=7 next_prio=120\n"
                  "a-7 [000] d..2 1.050000: sched_switch: prev_comm=a prev_pid=7 prev_prio=120 "
                  "prev_state=S ==> next_comm=swapper next_pid=0 next_prio=120\n"));
  TrcWorkspace *workspace = trc_driver_find (*state, TRC_TYPE_WORKSPACE);

  trc_driver_click (trc_driver_find_text (*state, "Statistics"));
  trc_workspace_set_filter (workspace, "name=Running");
  wait_until (trc_session_get_matches (session) != NULL);
  trc_driver_settle (*state);
  assert_non_null (
      trc_driver_find_text (trc_driver_find (*state, TRC_TYPE_REPORT_TABLE), "Running"));

  trc_workspace_set_filter (workspace, "");
  trc_grouping_chooser_set (trc_driver_find (*state, TRC_TYPE_GROUPING_CHOOSER),
                            TRC_GROUPING_THREAD_LATENCY);
  wait_until (trc_session_get_matches (session) == NULL);
  trc_driver_settle (*state);
  trc_driver_click (trc_driver_find_text (*state, "a (7)"));
  trc_driver_send (*state, "key Return");
  assert_int_equal (trc_range_get_length (trc_session_get_mark (session)->time), 30 * MS);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_the_table_follows_the_range_and_the_filter),
    WINDOW_TEST (test_a_click_on_a_figure_sorts_the_largest_first),
    WINDOW_TEST (test_marks_are_grouped_as_chosen),
    WINDOW_TEST (test_requests_lead_to_their_slowest),
    WINDOW_TEST (test_bars_lead_to_their_marks),
    WINDOW_TEST (test_work_can_be_cancelled_and_started_again),
    WINDOW_TEST (test_a_trace_is_compared_with_another_tab),
    WINDOW_TEST (test_a_trace_is_compared_with_a_file),
    WINDOW_TEST (test_a_comparison_follows_the_range_and_the_filter),
    WINDOW_TEST (test_folders_of_runs_are_compared),
    WINDOW_TEST (test_states_and_latency_are_shown),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
