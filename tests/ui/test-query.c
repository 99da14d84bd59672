#include "support/trc-driver.h"
#include "support/trc-syscap.h"
#include "ui/query/trc-query-examples.h"
#include "ui/query/trc-query-job.h"
#include "ui/query/trc-query-page.h"
#include "ui/tables/trc-exportable.h"
#include "ui/window/trc-workspace.h"

#define COUNTING "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

static GtkWidget *
open_page (TrcWindow *window)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  trc_syscap_add_mark (&capture, 0, 1 * MS, "parse", "");
  trc_syscap_add_mark (&capture, 500 * MS, 7 * MS, "<b>layout</b>", "");
  trc_syscap_add_mark (&capture, 900 * MS, 3 * MS, "paint", "");
  trc_driver_open (window, trc_syscap_save (&capture, "three"));
  trc_driver_click (
      trc_driver_find_text (trc_driver_find (window, GTK_TYPE_STACK_SWITCHER), "Query"));
  return trc_driver_find (window, TRC_TYPE_QUERY_PAGE);
}

static GtkTextBuffer *
get_buffer (GtkWidget *page)
{
  return gtk_text_view_get_buffer (trc_driver_find (page, GTK_TYPE_TEXT_VIEW));
}

static void
run (TrcWindow *window, GtkWidget *page, const char *sql)
{
  gtk_text_buffer_set_text (get_buffer (page), sql, -1);
  trc_driver_click (trc_driver_find_text (page, "Run"));
}

static void
test_a_row_leads_to_the_timeline (void **state)
{
  GtkWidget *page = open_page (*state);
  TrcSession *session = trc_window_get_session (*state);

  assert_non_null (trc_driver_find_text (*state, "3 rows"));
  trc_driver_click (trc_driver_find_text (page, "<b>layout</b>"));
  assert_int_equal (trc_session_get_mark (session)->time.begin_ns, 500 * MS);

  run (*state, page, "SELECT 'there', 77 AS id, ts, dur FROM marks WHERE name = 'paint'");
  trc_driver_click (trc_driver_find_text (trc_driver_find (page, GTK_TYPE_LIST_VIEW), "there"));
  assert_in_range (trc_session_get_view (session).begin_ns, 898 * MS, 900 * MS);
  assert_true (trc_session_get_view (session).length_ns < 5 * MS);
}

static void
test_a_mistake_is_underlined_and_the_result_stays (void **state)
{
  GtkWidget *page = open_page (*state);
  GtkTextIter iter;

  trc_driver_click (trc_driver_find (page, GTK_TYPE_TEXT_VIEW));
  trc_driver_send (*state, "key ctrl+a type nonsense");
  trc_driver_send (*state, "key ctrl+Return");
  assert_non_null (trc_driver_find_text (page, "Near \"nonsense\""));

  run (*state, page, "SELECT 'é', nmae FROM marks");
  gtk_text_buffer_get_start_iter (get_buffer (page), &iter);
  assert_true (gtk_text_iter_forward_to_tag_toggle (&iter, NULL));
  assert_int_equal (gtk_text_iter_get_offset (&iter), 12);
  assert_non_null (trc_driver_find_text (page, "paint"));

  run (*state, page, "SELECT 6 * 7 AS answer");
  assert_null (trc_driver_find_text (page, "No such column"));
  assert_non_null (trc_driver_find_text (page, "42"));
}

static void
test_a_field_that_no_event_had_is_named (void **state)
{
  GtkWidget *page = open_page (*state);

  run (*state, page, "SELECT name, field(id, '<b>ret') FROM marks");
  assert_non_null (trc_driver_find_text (page, "has the field '<b>ret'"));
  assert_non_null (trc_driver_find_text (page, "paint"));

  run (*state, page, "SELECT field(id, 'message') FROM marks");
  assert_null (trc_driver_find_text (page, "has the field"));
}

static void
test_an_endless_query_can_be_cancelled (void **state)
{
  GtkWidget *page = open_page (*state);

  gtk_text_buffer_set_text (get_buffer (page), COUNTING "SELECT max(i) FROM n", -1);
  gtk_widget_activate_action (page, "query.run", NULL);
  wait_until (trc_driver_find_text (page, "Cancel") != NULL);

  gtk_widget_activate (gtk_widget_get_parent (trc_driver_find_text (page, "Cancel")));
  trc_driver_settle (*state);
  assert_non_null (trc_driver_find_text (page, "Run"));
  assert_non_null (trc_driver_find_text (*state, "3 rows"));
}

static void
test_the_result_follows_the_range_and_the_filter (void **state)
{
  GtkWidget *page = open_page (*state);
  TrcSession *session = trc_window_get_session (*state);
  g_autoptr (TrcMatches) nothing = trc_matches_new (trc_session_get_model (session));

  trc_session_select_range (session, &(TrcRange){ 400 * MS, 901 * MS });
  wait_until (trc_driver_find_text (*state, "2 rows in the selected range") != NULL);
  trc_session_set_matches (session, nothing);
  wait_until (trc_driver_find_text (page, "No rows") != NULL);
}

static void
test_every_example_runs (void **state)
{
  g_autoptr (GMenuModel) examples = trc_query_examples_new_menu ("use");
  int n_examples = g_menu_model_get_n_items (examples) - 1;
  g_autoptr (GMenuModel) tables =
      g_menu_model_get_item_link (examples, n_examples, G_MENU_LINK_SECTION);
  GtkWidget *page = open_page (*state);

  for (int i = 0; i < n_examples + g_menu_model_get_n_items (tables); i++)
    {
      g_autofree char *sql = NULL;
      TrcQueryJob *job;

      assert_true (g_menu_model_get_item_attribute (i < n_examples ? examples : tables,
                                                    i < n_examples ? i : i - n_examples,
                                                    G_MENU_ATTRIBUTE_TARGET, "s", &sql));
      job = trc_query_job_new (trc_window_get_session (*state), sql);
      trc_query_job_run (job, NULL);
      assert_non_null (job->result);
      trc_query_job_free (job);
    }

  trc_driver_click (trc_driver_find_text (page, "Examples"));
  trc_driver_click (trc_driver_find_text (page, "Events by Name"));
  assert_non_null (trc_driver_find_text (*state, "1 row"));
}

static void
test_an_export_has_more_rows_than_are_shown (void **state)
{
  GtkWidget *page = open_page (*state);
  const char *path = trc_test_save ("rows.csv", "", 0);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *text = NULL;

  run (*state, page, COUNTING "SELECT i FROM n LIMIT 100002");
  assert_non_null (trc_driver_find_text (*state, "The first 100000 rows"));

  trc_exportable_save (trc_exportable_find (page), file,
                       trc_workspace_get_toasts (trc_driver_find (*state, TRC_TYPE_WORKSPACE)));
  trc_driver_settle (*state);
  assert_true (g_file_get_contents (path, &text, NULL, NULL));
  assert_true (g_str_has_prefix (text, "i\r\n1\r\n"));
  assert_true (g_str_has_suffix (text, "\r\n100002\r\n"));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_a_row_leads_to_the_timeline),
    WINDOW_TEST (test_a_mistake_is_underlined_and_the_result_stays),
    WINDOW_TEST (test_a_field_that_no_event_had_is_named),
    WINDOW_TEST (test_an_endless_query_can_be_cancelled),
    WINDOW_TEST (test_the_result_follows_the_range_and_the_filter),
    WINDOW_TEST (test_every_example_runs),
    WINDOW_TEST (test_an_export_has_more_rows_than_are_shown),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
