#include "support/trc-driver.h"
#include "support/trc-syscap.h"

static const char *
save_instants (const char *name, gint64 begin_ns)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (begin_ns, FALSE);

  for (gint64 i = 0; i < 20; i++)
    trc_syscap_add_mark (&capture, begin_ns + i * 10 * MS, 0, i % 2 == 0 ? "request" : "reply", "");

  return trc_syscap_save (&capture, name);
}

static const TrcModel *
get_model (TrcWindow *window)
{
  return trc_session_get_model (trc_window_get_session (window));
}

static GtkWidget *
find_in_dialog (TrcWindow *window, const char *text)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *item = windows; item != NULL; item = item->next)
    if (gtk_window_get_transient_for (item->data) == GTK_WINDOW (window) &&
        trc_driver_find_text (item->data, text) != NULL)
      return trc_driver_find_text (item->data, text);

  return NULL;
}

static void
open_menu_of_first_mark (TrcWindow *window)
{
  TrcSession *session = trc_driver_open (window, save_instants ("instants", 0));

  trc_session_show_range (session, (TrcRange){ 0, 100 * MS });
  trc_session_select_mark (session, trc_model_get_mark (get_model (window), 2).id);
  trc_driver_send (window, "key Menu");
}

static void
test_the_menu_pairs_events_without_parsing_again (void **state)
{
  const gint64 *times;

  open_menu_of_first_mark (*state);
  times = get_model (*state)->marks.store->chunks[0].times_ns;
  trc_driver_click (trc_driver_find_text (*state, "Pair Into Spans"));
  assert_non_null (find_in_dialog (*state, "Each “request” will begin a span"));
  trc_driver_click (gtk_widget_get_ancestor (
      trc_driver_find_text (gtk_widget_get_parent (gtk_widget_get_ancestor (
                                find_in_dialog (*state, "Cancel"), GTK_TYPE_BUTTON)),
                            "Pair"),
      GTK_TYPE_BUTTON));

  assert_int_equal (get_model (*state)->n_marks, 10);
  assert_int_equal (trc_range_get_length (trc_model_get_mark (get_model (*state), 0).time),
                    10 * MS);
  assert_ptr_equal (get_model (*state)->marks.store->chunks[0].times_ns, times);
  assert_int_equal (
      trc_view_to_range (trc_session_get_view (trc_window_get_session (*state))).end_ns, 100 * MS);

  gtk_widget_activate_action (*state, "win.clear-rules", NULL);
  trc_driver_settle (*state);
  assert_int_equal (get_model (*state)->n_marks, 20);
}

static void
test_the_menu_plots_a_field (void **state)
{
  open_menu_of_first_mark (*state);
  trc_driver_click (trc_driver_find_text (*state, "Plot Field"));
  trc_driver_click (
      trc_driver_find_text (trc_driver_find (*state, GTK_TYPE_POPOVER_MENU), "duration"));
  assert_int_equal (get_model (*state)->n_samples, 10);
}

static void
test_unrelated_clocks_can_be_aligned (void **state)
{
  g_autoptr (GFile) first = g_file_new_for_path (save_instants ("first", 0));
  g_autoptr (GFile) second = g_file_new_for_path (save_instants ("second", 5000 * MS));

  trc_window_open (*state, (GFile *[]){ first, second }, 2, TRC_RANGE_ALL);
  trc_driver_settle (*state);
  assert_int_equal (get_model (*state)->time.end_ns, 5190 * MS);

  trc_driver_click (trc_driver_find_text (*state, "Set Offset"));
  trc_driver_click (find_in_dialog (*state, "Start Together"));
  assert_int_equal (get_model (*state)->time.end_ns, 190 * MS);
  assert_null (trc_driver_find_text (*state, "no common origin"));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_the_menu_pairs_events_without_parsing_again),
    WINDOW_TEST (test_the_menu_plots_a_field),
    WINDOW_TEST (test_unrelated_clocks_can_be_aligned),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
