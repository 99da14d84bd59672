/* Rules, offsets and choices about frames are kept with their trace. */

#include "support/trc-driver.h"
#include "support/trc-syscap.h"
#include "ui/window/trc-rule-actions.h"

static const char *
save (const char *name, gint64 begin_ns, gint64 n_marks)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (begin_ns, FALSE);

  for (gint64 i = 0; i < n_marks; i++)
    trc_syscap_add_mark (&capture, begin_ns + i * 10 * MS, MS, i % 2 == 0 ? "ask" : "reply", "");

  return trc_syscap_save (&capture, name);
}

static const TrcModel *
get_model (TrcWindow *window)
{
  return trc_session_get_model (trc_window_get_session (window));
}

static void
plot (TrcWindow *window, guint mark)
{
  trc_session_select_mark (trc_window_get_session (window),
                           trc_model_get_mark (get_model (window), mark).id);
  gtk_widget_activate_action (GTK_WIDGET (trc_window_get_tab (window)), "tab.plot-field", "s",
                              "duration");
  trc_driver_settle (window);
}

static void
reopen (TrcWindow *window, const char *path)
{
  gtk_widget_activate_action (GTK_WIDGET (window), "win.close-tab", NULL);
  trc_driver_settle (window);
  assert_null (trc_window_get_tab (window));
  trc_driver_open (window, path);
}

/* Presses a button of Trace Details, which the bar with @opener leads to. */
static void
press_in_details (TrcWindow *window, const char *opener, const char *button)
{
  trc_driver_click (trc_driver_find_text (window, opener));
  trc_driver_click (trc_driver_find_text (trc_driver_find_dialog (window), button));
}

static void
test_a_rule_is_kept_shown_and_removed (void **state)
{
  const char *path = save ("run", 0, 20);
  GtkApplication *application = gtk_window_get_application (*state);

  trc_driver_open (*state, path);
  plot (*state, 0);
  assert_null (trc_driver_find_text (*state, "Kept from last time"));

  g_action_group_activate_action (G_ACTION_GROUP (application), "quit", NULL);
  wait_until (gtk_application_get_windows (application) == NULL);
  *state = trc_window_new (application);
  gtk_window_present (*state);
  trc_driver_open (*state, path);
  assert_int_equal (get_model (*state)->n_samples, 10);
  assert_non_null (
      trc_driver_find_text (*state, "Kept from last time: Rule [counter ask duration]"));

  press_in_details (*state, "Change", "Remove");
  assert_int_equal (get_model (*state)->n_samples, 0);
  reopen (*state, path);
  assert_int_equal (get_model (*state)->n_samples, 0);
  assert_null (trc_driver_find_text (*state, "Kept from last time"));
}

static void
test_a_rule_follows_the_content_and_the_name (void **state)
{
  trc_driver_open (*state, save ("run", 0, 20));
  plot (*state, 0);

  reopen (*state, save ("run", 1, 8));
  assert_int_equal (get_model (*state)->n_samples, 4);

  reopen (*state, save ("moved-and-grown", 0, 30));
  assert_int_equal (get_model (*state)->n_samples, 15);
  save ("moved-and-grown", 2, 6);
  trc_driver_send (*state, "key F5");
  assert_int_equal (get_model (*state)->n_samples, 3);

  reopen (*state, save ("other", 3, 20));
  assert_int_equal (get_model (*state)->n_samples, 0);
}

static void
test_a_rules_file_leaves_made_rules_and_clearing_can_be_undone (void **state)
{
  static const char rules[] = "[counter replies]\nevent=reply\nfield=duration\n";
  g_autoptr (GFile) file = g_file_new_for_path (trc_test_save ("rules", rules, strlen (rules)));
  const char *path = save ("run", 0, 20);

  trc_driver_open (*state, path);
  plot (*state, 0);
  trc_tab_load_rules (trc_window_get_tab (*state), file);
  trc_driver_settle (*state);
  assert_int_equal (get_model (*state)->n_samples, 20);

  gtk_widget_activate_action (*state, "win.clear-rules", NULL);
  trc_driver_settle (*state);
  assert_int_equal (get_model (*state)->n_samples, 0);
  trc_driver_click (trc_driver_find_text (*state, "Undo"));
  assert_int_equal (get_model (*state)->n_samples, 20);

  reopen (*state, path);
  assert_int_equal (get_model (*state)->n_samples, 10);
}

static TrcFrameFocus *
get_focus (TrcWindow *window)
{
  return trc_session_get_frame_focus (trc_window_get_session (window));
}

static void
test_the_frame_mark_and_budget_are_kept (void **state)
{
  trc_driver_open (*state, save ("run", 0, 20));
  trc_frame_focus_choose_mark (get_focus (*state), "ask");
  trc_frame_focus_choose_budget (get_focus (*state), 7 * MS);

  reopen (*state, save ("run", 0, 30));
  assert_int_equal (trc_frame_focus_get_options (get_focus (*state)).budget_ns, 7 * MS);
  assert_string_equal (trc_frame_focus_get_options (get_focus (*state)).mark, "ask");
  assert_non_null (trc_driver_find_text (*state, "Frame mark “ask” · Frame budget of 7"));

  press_in_details (*state, "Change", "Remove");
  reopen (*state, save ("run", 0, 30));
  assert_int_equal (trc_frame_focus_get_options (get_focus (*state)).budget_ns, 7 * MS);
  assert_null (trc_frame_focus_get_options (get_focus (*state)).mark);

  reopen (*state, save ("run", 1, 30));
  assert_int_equal (trc_frame_focus_get_options (get_focus (*state)).budget_ns, 0);
}

static gint64
merge (TrcWindow *window, const char *first, const char *second)
{
  g_autoptr (GFile) first_file = g_file_new_for_path (first);
  g_autoptr (GFile) second_file = g_file_new_for_path (second);

  trc_window_open (window, (GFile *[]){ first_file, second_file }, 2, TRC_RANGE_ALL);
  trc_driver_settle (window);
  return get_model (window)->time.end_ns;
}

static void
test_an_offset_is_kept_for_the_same_pair (void **state)
{
  const char *first = save ("first", 0, 2), *second = save ("second", 5000 * MS, 2);

  assert_int_equal (merge (*state, first, second), 5011 * MS);
  press_in_details (*state, "Set Offset", "Start Together");

  assert_int_equal (merge (*state, save ("third", 1, 2), second), 5011 * MS);
  assert_int_equal (merge (*state, first, second), 11 * MS);

  press_in_details (*state, "Change", "Remove");
  assert_int_equal (get_model (*state)->time.end_ns, 5011 * MS);
  assert_int_equal (merge (*state, first, second), 5011 * MS);
}

static GtkTextBuffer *
open_query (TrcWindow *window)
{
  trc_driver_click (trc_driver_find_text (window, "Query"));
  return gtk_text_view_get_buffer (trc_driver_find (window, GTK_TYPE_TEXT_VIEW));
}

static void
test_a_query_survives_a_new_rule_and_reloading (void **state)
{
  g_autofree char *text = NULL;

  trc_driver_open (*state, save ("run", 0, 20));
  gtk_text_buffer_set_text (open_query (*state), "SELECT half", -1);
  plot (*state, 0);
  trc_driver_send (*state, "key F5");

  g_object_get (open_query (*state), "text", &text, NULL);
  assert_string_equal (text, "SELECT half");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_a_rule_is_kept_shown_and_removed),
    WINDOW_TEST (test_a_rule_follows_the_content_and_the_name),
    WINDOW_TEST (test_a_rules_file_leaves_made_rules_and_clearing_can_be_undone),
    WINDOW_TEST (test_the_frame_mark_and_budget_are_kept),
    WINDOW_TEST (test_an_offset_is_kept_for_the_same_pair),
    WINDOW_TEST (test_a_query_survives_a_new_rule_and_reloading),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
