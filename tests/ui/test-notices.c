/* What the window says of a trace that is sound, but not shown whole. */

#include "capture/trc-capture-ending.h"
#include "cli/trc-symbols-fixture.h"
#include "support/trc-driver.h"
#include "support/trc-growth.h"
#include "support/trc-json-trace.h"
#include "ui/window/trc-problem-bar.h"
#include "ui/window/trc-rule-actions.h"
#include "ui/window/trc-symbol-bar.h"

#define METADATA_FRAME 11
#define METADATA_ID_OFFSET 24
#define METADATA_TEXT_OFFSET 64

#define MARK "{'ph': 'X', 'name': 'work', 'pid': 1, 'ts': 1000, 'dur': 500}"
#define STRAY_END "{'ph': 'E', 'pid': 1, 'ts': 1001}"
#define UNKNOWN "{'ph': '?', 'name': 'odd', 'pid': 1, 'ts': 1002}"

static void
load_rules (TrcWindow *window, const char *text)
{
  g_autoptr (GFile) file = g_file_new_for_path (trc_test_save ("rules", text, strlen (text)));

  trc_tab_load_rules (trc_window_get_tab (window), file);
  trc_driver_settle (window);
}

static void
test_a_trace_with_nothing_to_draw_says_what_it_holds (void **state)
{
  /* A Perfetto packet with a time, a sequence and an empty heap_graph. */
  static const char packets[] = "\x0a\x07\x40\x01\x50\x01\xc2\x03\x00"
                                "\x0a\x07\x40\x02\x50\x01\xc2\x03\x00";

  trc_driver_open (*state, trc_test_save ("heap", packets, sizeof packets - 1));
  assert_null (trc_driver_find_text (*state, "Empty Trace"));
  assert_non_null (trc_driver_find_text (*state, "heap_graph"));
  assert_null (trc_driver_find (*state, TRC_TYPE_PROBLEM_BAR));
}

static void
test_a_notice_shows_until_it_is_dismissed (void **state)
{
  GtkWidget *bar;

  trc_driver_open (*state, trc_json_trace_save ("[" MARK "," STRAY_END "," UNKNOWN "]"));
  bar = trc_driver_find (*state, TRC_TYPE_PROBLEM_BAR);
  assert_non_null (trc_driver_find_text (bar, "unknown phase"));
  assert_null (trc_driver_find_text (bar, "more"));
  assert_true (gtk_widget_has_css_class (bar, "calm"));

  trc_driver_click (gtk_widget_get_last_child (gtk_widget_get_first_child (bar)));
  load_rules (*state, "[summary]\nevent=work\n");
  assert_null (trc_driver_find (*state, TRC_TYPE_PROBLEM_BAR));
}

static void
test_a_minor_notice_is_only_in_the_details (void **state)
{
  trc_driver_open (*state, trc_json_trace_save ("[" STRAY_END "," MARK "]"));
  assert_null (trc_driver_find (*state, TRC_TYPE_PROBLEM_BAR));

  trc_driver_send (*state, "key ctrl+i");
  assert_non_null (trc_driver_find_text (trc_driver_find_dialog (*state), "did not begin"));
}

static void
test_damage_comes_before_notices (void **state)
{
  GtkWidget *bar;

  trc_driver_open (*state, trc_json_trace_save ("[" UNKNOWN "," MARK ", {'ph': 'X', 'na"));
  bar = trc_driver_find (*state, TRC_TYPE_PROBLEM_BAR);
  assert_non_null (trc_driver_find_text (bar, "and 1 more problem"));
  assert_null (trc_driver_find_text (bar, "unknown phase"));
  assert_false (gtk_widget_has_css_class (bar, "calm"));
}

static void
add_mark (TrcWindow *window, TrcGrowth *growth, TrcSyscap *capture, const char *name)
{
  guint n_marks = trc_session_get_model (trc_window_get_session (window))->n_marks;

  trc_syscap_add_mark (capture, (n_marks + 1) * MS, US, name, "");
  trc_growth_write (growth, capture, G_MAXSIZE);
  wait_until (trc_session_get_model (trc_window_get_session (window))->n_marks > n_marks);
}

static void
test_a_rule_that_matches_nothing_is_named_until_it_matches (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = { .fd = -1 };

  trc_syscap_add_mark (&capture, 0, US, "work", "");
  growth = trc_growth_begin (&capture, "ruled.syscap", G_MAXSIZE);
  trc_driver_open (*state, growth.path);
  load_rules (*state, "[counter]\nevent=late\nfield=duration\n");
  assert_non_null (trc_driver_find_text (*state, "no event is called “late”"));

  add_mark (*state, &growth, &capture, "work");
  assert_non_null (trc_driver_find_text (*state, "no event is called “late”"));
  add_mark (*state, &growth, &capture, "late");
  assert_null (trc_driver_find (*state, TRC_TYPE_PROBLEM_BAR));
}

static void
test_a_killed_recorder_is_reported_when_its_capture_stops (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = { .fd = -1 };

  trc_syscap_add_frame (&capture, METADATA_FRAME, 0, METADATA_TEXT_OFFSET + 8);
  trc_syscap_put_text (&capture, METADATA_ID_OFFSET, TRC_ENDING_BEGAN);
  trc_syscap_put_text (&capture, METADATA_TEXT_OFFSET, "1");
  trc_syscap_add_mark (&capture, 0, US, "work", "");
  growth = trc_growth_begin (&capture, "killed.syscap", G_MAXSIZE);
  trc_driver_open (*state, growth.path);
  assert_null (trc_driver_find (*state, TRC_TYPE_PROBLEM_BAR));

  trc_growth_end (&growth);
  wait_until (trc_driver_find_text (*state, "The recording is unfinished") != NULL);
}

static GtkWidget *
find_download_button (TrcWindow *window)
{
  return trc_driver_find_text (trc_driver_find (window, TRC_TYPE_SYMBOL_BAR), "Download…");
}

static void
ask_for_download (TrcWindow *window)
{
  GtkWindow *dialog;

  trc_driver_click (find_download_button (window));
  dialog = trc_driver_find_dialog (window);
  assert_non_null (trc_driver_find_text (dialog, g_getenv ("DEBUGINFOD_URLS")));
  adw_message_dialog_response (ADW_MESSAGE_DIALOG (dialog), "download");
  gtk_window_destroy (dialog);
}

static void
test_missing_names_are_downloaded_only_on_request (void **state)
{
  TrcRange range = { MS, 2 * MS };
  GSubprocess *server;
  GtkWidget *cancel;
  int listener, request = -1;
  TrcSession *session;

  build_library (NULL);
  listener = listen_as_server (&(guint16){ 0 });
  session = trc_driver_open (*state, save_capture (library.mapped));
  trc_session_select_range (session, &range);
  assert_non_null (trc_driver_find_text (*state, "Function names are missing for libtext.so"));
  assert_int_equal (accept (listener, NULL, NULL), -1);

  /* This server never answers, so the work only ends if it is cancelled. */
  ask_for_download (*state);
  wait_until ((request = accept (listener, NULL, NULL)) >= 0);
  cancel = trc_driver_find_text (trc_driver_find (*state, TRC_TYPE_SYMBOL_BAR), "Cancel");
  g_signal_emit_by_name (gtk_widget_get_parent (cancel), "clicked");
  trc_driver_settle (*state);
  close (request);
  close (listener);

  server = start_server ();
  ask_for_download (*state);
  wait_until (trc_driver_find (*state, TRC_TYPE_SYMBOL_BAR) == NULL);
  trc_driver_settle (*state);
  session = trc_window_get_session (*state);
  assert_string_equal (
      trc_stack_samples_get (
          trc_profile_load (trc_session_get_model (session)->profile, NULL, NULL), IN_FOLD)
          .site->caller->function,
      "text::fold");
  assert_true (trc_range_equal (*trc_session_get_range (session), range));

  stop_server (server);
  remove_library (NULL);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_a_trace_with_nothing_to_draw_says_what_it_holds),
    WINDOW_TEST (test_a_notice_shows_until_it_is_dismissed),
    WINDOW_TEST (test_a_minor_notice_is_only_in_the_details),
    WINDOW_TEST (test_damage_comes_before_notices),
    WINDOW_TEST (test_a_rule_that_matches_nothing_is_named_until_it_matches),
    WINDOW_TEST (test_a_killed_recorder_is_reported_when_its_capture_stops),
    WINDOW_TEST (test_missing_names_are_downloaded_only_on_request),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
