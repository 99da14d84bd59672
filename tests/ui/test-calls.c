#include "support/trc-driver.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"
#include "ui/calls/trc-calls-bar.h"
#include "ui/calls/trc-flame-view.h"
#include "ui/calls/trc-functions-view.h"
#include "ui/calls/trc-heap-view.h"
#include "ui/calls/trc-tree-view.h"
#include "ui/frames/trc-frame-navigation.h"

static const char trace[] =
    "[{'ph':'X','name':'frame','ts':0,'dur':100},{'ph':'X','name':'layout','ts':10,'dur':20},"
    "{'ph':'X','name':'frame','ts':200,'dur':100},{'ph':'X','name':'layout','ts':210,'dur':60},"
    "{'ph':'X','name':'paint','ts':280,'dur':10}]";

static TrcFlameView *
open_graph (TrcWindow *window)
{
  trc_driver_open (window, trc_json_trace_save (trace));
  trc_driver_click (trc_driver_find_text (window, "Calls"));
  return trc_driver_find (window, TRC_TYPE_FLAME_VIEW);
}

static void
click_box (TrcWindow *window, TrcFlameView *view, guint index)
{
  graphene_rect_t box = trc_flame_view_locate (view, index);

  trc_driver_point (GTK_WIDGET (view), box.origin.x + box.size.width / 2, box.origin.y + 4);
  trc_driver_send (window, "click 1");
}

static void
test_a_box_leads_to_its_longest_mark_and_can_be_widened (void **state)
{
  TrcFlameView *view = open_graph (*state);
  float whole = trc_flame_view_locate (view, 0).size.width;

  click_box (*state, view, 2);
  assert_int_equal (trc_session_get_mark (trc_window_get_session (*state))->time.begin_ns,
                    210 * US);
  assert_float_equal (trc_flame_view_locate (view, 2).size.width, whole * 0.4f, 1);

  trc_driver_send (*state, "key Return");
  assert_float_equal (trc_flame_view_locate (view, 2).size.width, whole, 1);

  trc_driver_send (*state, "key Right");
  assert_string_equal (
      trc_session_get_mark (trc_window_get_session (*state))->signature->name->text, "paint");
  assert_float_equal (trc_flame_view_locate (view, 3).size.width, whole * 0.05f, 1);
}

static void
test_it_follows_the_range_and_turns_over (void **state)
{
  TrcFlameView *view = open_graph (*state);

  trc_session_select_range (trc_window_get_session (*state), &(TrcRange){ 200 * US, 290 * US });
  trc_driver_click (trc_driver_find_text (*state, "Bottom-Up"));

  assert_int_equal (trc_flame_view_get_flame (view)->nodes[0].total, 90 * US);
  assert_string_equal (trc_flame_view_get_flame (view)->nodes[1].name, "layout");
}

#define SAMPLE "{'ph':'i','cat':'tracery.event','name':'sample','pid':1,"

static void
choose_weight (TrcWindow *window, guint position)
{
  gtk_drop_down_set_selected (
      trc_driver_find (trc_driver_find (window, TRC_TYPE_CALLS_BAR), GTK_TYPE_DROP_DOWN), position);
  trc_driver_settle (window);
}

static void
test_samples_allocations_and_leaks_have_a_graph_each (void **state)
{
  TrcSession *session = trc_driver_open (
      *state,
      trc_json_trace_save ("[" SAMPLE "'ts':1,'args':{'functions':['draw']}}," SAMPLE
                           "'ts':2,'args':{'functions':['grow'],'bytes':64,'address':8}}," SAMPLE
                           "'ts':3,'args':{'functions':['leak'],'bytes':5,'address':80}}," SAMPLE
                           "'ts':4,'args':{'functions':['free'],'bytes':0,'address':8}}]"));
  TrcFlameView *view;

  trc_driver_click (trc_driver_find_text (*state, "Calls"));
  view = trc_driver_find (*state, TRC_TYPE_FLAME_VIEW);
  assert_string_equal (trc_flame_view_get_flame (view)->nodes[2].name, "draw");
  assert_int_equal (trc_flame_view_get_flame (view)->nodes[0].total, 1);
  assert_null (trc_driver_find (*state, TRC_TYPE_HEAP_VIEW));

  choose_weight (*state, 1);
  assert_int_equal (trc_flame_view_get_flame (view)->nodes[0].total, 69);
  choose_weight (*state, 2);
  assert_int_equal (trc_flame_view_get_flame (view)->nodes[0].total, 5);

  trc_driver_point (trc_driver_find (*state, TRC_TYPE_HEAP_VIEW), 20, 30);
  trc_driver_send (*state, "mousedown 1 mousemove_relative 40 0 mouseup 1");
  assert_true (trc_session_get_range (session)->end_ns < 2 * US);
  assert_non_null (trc_driver_find_text (*state, "no allocation here"));
}

/* Frames that draw for 2 ms, of which the fourth also counts and waits; and a busy worker. */
static TrcSession *
open_recording (TrcWindow *window)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  capture.thread_name = "editor";
  for (gint64 i = 0; i < 6; i++)
    {
      trc_syscap_add_mark (&capture, i * 16 * MS, (i == 3 ? 12 : 2) * MS, "Frameclock cycle", "");
      trc_syscap_run (&capture, i * 16 * MS, 2 * MS, "main;draw;<b>fill");
    }

  trc_syscap_run (&capture, 50 * MS, 6 * MS, "main;draw;count_chars");
  trc_syscap_sleep (&capture, 56 * MS, 4 * MS, "main;draw;look_up", (TrcCaptureWait){ "futex" });
  capture.tid = 8;
  trc_syscap_run (&capture, 0, 80 * MS, "start;compress");
  return trc_driver_open (window, trc_syscap_save (&capture, "calls.syscap"));
}

static void
test_it_follows_a_frame_and_shows_what_another_page_asks_for (void **state)
{
  TrcSession *session = open_recording (*state);
  TrcFlameView *view;

  trc_session_select_frame (session,
                            trc_frame_focus_get_source (trc_session_get_frame_focus (session)), 3);
  gtk_widget_activate_action (trc_driver_find (*state, TRC_TYPE_TIMELINE), "workspace.show-calls",
                              "(s^as)", "blocked", (const char *[]){ "draw", "look_up", NULL });
  trc_driver_settle (*state);
  view = trc_driver_find (*state, TRC_TYPE_FLAME_VIEW);
  assert_string_equal (trc_flame_view_get_selected (view)->name, "look_up");

  /* A box selects its sample, which is no reason to leave the frame. */
  choose_weight (*state, 0);
  click_box (*state, view, 2);
  assert_int_equal (trc_flame_view_get_flame (view)->nodes[0].total, 8 * MS);

  trc_session_select_range (session, &(TrcRange){ 0, 10 * MS });
  trc_driver_settle (*state);
  assert_int_equal (trc_flame_view_get_flame (view)->nodes[0].total, 12 * MS);
}

static void
test_a_profile_of_sums_opens_on_its_calls_and_offers_each_type (void **state)
{
  /* A pprof profile with one sample, of 3 objects and 9 bytes. */
  static const char bytes[] = "\x0a\x02\x08\x01\x0a\x04\x08\x02\x10\x02\x12\x04\x10\x03\x10\x09"
                              "\x32\x00\x32\x07objects\x32\x05"
                              "bytes";
  TrcFlameView *view;

  trc_driver_open (*state, trc_test_save ("heap.pprof", bytes, sizeof bytes - 1));
  view = trc_driver_find (*state, TRC_TYPE_FLAME_VIEW);
  assert_true (gtk_widget_get_mapped (GTK_WIDGET (view)));
  assert_int_equal (trc_flame_view_get_flame (view)->nodes[0].total, 9);

  choose_weight (*state, 0);
  assert_int_equal (trc_flame_view_get_flame (view)->nodes[0].total, 3);
}

static void
test_the_chosen_function_goes_from_view_to_view (void **state)
{
  GtkWidget *tree, *list;

  open_recording (*state);
  trc_driver_click (trc_driver_find_text (*state, "Calls"));
  trc_driver_click (trc_driver_find_text (*state, "Call Tree"));
  tree = trc_driver_find (*state, TRC_TYPE_TREE_VIEW);
  assert_non_null (trc_driver_find_text (tree, "compress"));
  assert_null (trc_driver_find_text (tree, "draw"));

  trc_driver_click (trc_driver_find_text (tree, "main"));
  trc_driver_send (*state, "key Right");
  assert_non_null (trc_driver_find_text (tree, "<b>fill"));
  trc_driver_send (*state, "key Down Down Left Left");
  assert_null (trc_driver_find_text (tree, "<b>fill"));

  trc_driver_click (trc_driver_find_text (*state, "Functions"));
  list = trc_driver_find (*state, TRC_TYPE_FUNCTIONS_VIEW);
  assert_string_equal (trc_functions_view_get_chosen (TRC_FUNCTIONS_VIEW (list)), "draw");

  trc_driver_click (trc_driver_find_text (gtk_widget_get_last_child (list), "<b>fill"));
  trc_driver_send (*state, "key Return");
  assert_string_equal (trc_functions_view_get_chosen (TRC_FUNCTIONS_VIEW (list)), "<b>fill");

  trc_driver_send (*state, "key Return");
  assert_string_equal (
      trc_flame_view_get_selected (trc_driver_find (*state, TRC_TYPE_FLAME_VIEW))->name, "<b>fill");
}

static void
open_run (TrcWindow *window, const char *name, gint64 time_ns)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  trc_syscap_run (&capture, 0, time_ns, "main;<b>count");
  trc_driver_open (window, trc_syscap_save (&capture, name));
}

static void
test_a_comparison_names_the_function_that_grew (void **state)
{
  GtkWindow *comparison;

  open_run (*state, "one.syscap", 40 * MS);
  open_run (*state, "two.syscap", 200 * MS);
  gtk_widget_activate_action (*state, "win.compare", NULL);
  trc_driver_settle (*state);
  comparison = trc_driver_find_dialog (*state);
  gtk_widget_activate (gtk_widget_get_ancestor (trc_driver_find_text (comparison, "one.syscap"),
                                                GTK_TYPE_LIST_BOX_ROW));

  wait_until (trc_driver_find_text (comparison, "Self +400.0%, which is more") != NULL);
  assert_non_null (trc_driver_find_text (comparison, "Function <b>count"));
  assert_non_null (trc_driver_find_text (comparison, "too few stack samples"));
  gtk_window_destroy (comparison);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_a_box_leads_to_its_longest_mark_and_can_be_widened),
    WINDOW_TEST (test_samples_allocations_and_leaks_have_a_graph_each),
    WINDOW_TEST (test_it_follows_a_frame_and_shows_what_another_page_asks_for),
    WINDOW_TEST (test_a_profile_of_sums_opens_on_its_calls_and_offers_each_type),
    WINDOW_TEST (test_the_chosen_function_goes_from_view_to_view),
    WINDOW_TEST (test_a_comparison_names_the_function_that_grew),
    WINDOW_TEST (test_it_follows_the_range_and_turns_over),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
