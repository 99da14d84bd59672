#include "support/trc-driver.h"
#include "support/trc-json-trace.h"
#include "ui/inspector/trc-inspector.h"

/* "post" leads to both "run" and "retry". */
static const char trace[] =
    "[{'ph':'X','name':'post','tid':1,'ts':0,'dur':200},{'ph':'X','name':'run','tid':2,'ts':600,'"
    "dur':100},"
    "{'ph':'X','name':'retry','tid':3,'ts':900,'dur':100},"
    "{'ph':'s','id':1,'tid':1,'ts':100},{'ph':'f','id':1,'tid':2,'ts':500},"
    "{'ph':'s','id':2,'tid':1,'ts':150},{'ph':'f','id':2,'tid':3,'ts':800}]";

static TrcSession *
open_and_select_post (TrcWindow *window)
{
  TrcSession *session = trc_driver_open (window, trc_json_trace_save (trace));

  trc_session_select_event (session, 0);
  trc_driver_settle (window);
  return session;
}

#define assert_selected(session, expected) \
  assert_string_equal (trc_session_get_mark (session)->signature->name->text, expected)

static void
test_brackets_follow_a_flow_and_come_back (void **state)
{
  TrcSession *session = open_and_select_post (*state);

  trc_driver_send (*state, "key bracketright");
  assert_selected (session, "run");
  trc_driver_send (*state, "key bracketright");
  assert_selected (session, "run");
  trc_driver_send (*state, "key bracketleft");
  assert_selected (session, "post");
}

static void
test_the_inspector_leads_along_any_flow_and_the_keys_keep_to_it (void **state)
{
  TrcSession *session = open_and_select_post (*state);

  trc_driver_click (trc_driver_find_text (*state, "750"));
  assert_selected (session, "retry");
  trc_driver_send (*state, "key bracketleft");
  assert_selected (session, "post");
  trc_driver_send (*state, "key bracketright");
  assert_selected (session, "retry");
}

static void
test_a_mark_offers_the_flows_from_inside_it_and_their_latency (void **state)
{
  TrcSession *session = trc_driver_open (
      *state, trc_json_trace_save (
                  "[{'ph':'X','name':'draw','tid':1,'ts':0,'dur':300},"
                  "{'ph':'X','name':'call','tid':1,'ts':50,'dur':100},"
                  "{'ph':'X','name':'serve','tid':2,'ts':600,'dur':137},"
                  "{'ph':'s','id':1,'tid':1,'ts':100},{'ph':'f','id':1,'tid':2,'ts':500}]"));

  trc_session_select_event (session, 0);
  trc_driver_settle (*state);
  assert_non_null (trc_driver_find_text (*state, "From Inside It"));
  assert_non_null (trc_driver_find_text (*state, "637"));
  trc_driver_send (*state, "key bracketright");
  assert_selected (session, "serve");
}

static void
test_an_arrow_is_drawn_for_the_selection_and_can_be_clicked (void **state)
{
  TrcSession *session = open_and_select_post (*state);
  TrcTimeline *timeline = trc_driver_find (*state, TRC_TYPE_TIMELINE);
  TrcMark run = trc_model_get_mark (trc_session_get_model (session), 1);
  graphene_rect_t box;
  guint32 with_arrow;
  int x, y;

  assert_true (trc_viewport_locate_mark (trc_driver_get_viewport (*state), &run, &box));
  x = (int) box.origin.x - 7;
  y = (int) (box.origin.y + box.size.height / 2);
  with_arrow = trc_driver_read_pixel (GTK_WIDGET (timeline), x, y);

  trc_driver_point (GTK_WIDGET (timeline), x - 10, y);
  trc_driver_send (*state, "click 1");
  assert_selected (session, "run");

  trc_driver_send (*state, "key Escape");
  assert_int_not_equal (trc_driver_read_pixel (GTK_WIDGET (timeline), x, y), with_arrow);
}

#define SWITCH(time, cpu, from, from_tid, state, to, to_tid)                           \
  " " from "-" #from_tid " [00" #cpu "] d..2 " #time ": sched_switch: prev_comm=" from \
  " prev_pid=" #from_tid " prev_prio=1 prev_state=" state " ==> next_comm=" to         \
  " next_pid=" #to_tid " next_prio=1\n"

static void
test_a_mark_leads_to_its_wait_and_that_to_its_waker_and_holder (void **state)
{
  static const char *const lines[] = {
    "# tracer: nop\n",
    SWITCH (1.000, 0, "idle", 0, "R", "app", 7),
    SWITCH (1.000, 1, "idle", 0, "R", "server", 9),
    " app-7 [000] ...1 1.001: tracing_mark_write: B|7|ask\n",
    SWITCH (1.010, 0, "app", 7, "S", "hog", 8),
    " server-9 [001] d..2 1.020: sched_waking: comm=app pid=7 prio=1 target_cpu=000\n",
    SWITCH (1.050, 0, "hog", 8, "S", "app", 7),
    " app-7 [000] ...1 1.061: tracing_mark_write: E|7\n",
    NULL,
  };
  g_autofree char *text = g_strjoinv ("", (char **) lines);
  TrcSession *session = trc_driver_open (*state, trc_test_save ("wait.txt", text, strlen (text)));
  gpointer inspector = trc_driver_find (*state, TRC_TYPE_INSPECTOR);

  trc_session_select_event (session, 2);
  trc_driver_settle (*state);
  assert_selected (session, "ask");
  assert_non_null (trc_driver_find_text (inspector, "hog 8"));

  trc_driver_click (trc_driver_find_text (inspector, "50.0%"));
  assert_selected (session, "Waiting for CPU");
  assert_non_null (trc_driver_find_text (inspector, "Woken by server 9"));

  trc_driver_send (*state, "key bracketleft");
  assert_selected (session, "Running");
  assert_int_equal (trc_session_get_mark (session)->row->thread->tid, 9);

  trc_driver_send (*state, "key bracketright");
  trc_driver_click (trc_driver_find_text (inspector, "hog 8"));
  assert_selected (session, "hog 8");
}

static void
test_the_first_view_leaves_out_a_stray_mark_but_not_a_long_one (void **state)
{
  for (int is_long = 0; is_long < 2; is_long++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      TrcRange view;

      g_string_printf (text, "[{'ph':'X','name':'first','tid':2,'ts':0,'dur':%d}",
                       is_long ? 90000 : 1);
      for (int i = 0; i < 1000; i++)
        g_string_append_printf (text, ",{'ph':'X','name':'work','ts':%d,'dur':5}", 90000 + 10 * i);

      view = trc_view_to_range (
          trc_session_get_view (trc_driver_open (*state, trc_json_trace_save (text->str))));
      assert_in_range (view.begin_ns, is_long ? 0 : 89 * MS, is_long ? 0 : 90 * MS);
      assert_true (view.end_ns >= 99995 * US);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_brackets_follow_a_flow_and_come_back),
    WINDOW_TEST (test_a_mark_offers_the_flows_from_inside_it_and_their_latency),
    WINDOW_TEST (test_the_inspector_leads_along_any_flow_and_the_keys_keep_to_it),
    WINDOW_TEST (test_an_arrow_is_drawn_for_the_selection_and_can_be_clicked),
    WINDOW_TEST (test_a_mark_leads_to_its_wait_and_that_to_its_waker_and_holder),
    WINDOW_TEST (test_the_first_view_leaves_out_a_stray_mark_but_not_a_long_one),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
