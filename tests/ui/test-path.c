#include "support/trc-driver.h"
#include "ui/path/trc-path-focus.h"
#include "ui/path/trc-path-row.h"
#include "ui/trc-session-area.h"

/* "request" waits for "serve" on another thread, while "decoy" runs too. */
static const char trace[] =
    "<idle>-0 [000] d..2 1.010000: sched_switch: swapper:0 [120] R ==> app:1 [120]\n"
    "<idle>-0 [001] d..2 1.010000: sched_switch: swapper:0 [120] R ==> server:2 [120]\n"
    "app-1 [000] d..2 1.010000: tracing_mark_write: B|1|request\n"
    "server-2 [001] d..2 1.011000: tracing_mark_write: B|2|serve\n"
    "app-1 [000] d..2 1.012000: sched_switch: app:1 [120] S ==> other:3 [120]\n"
    "other-3 [000] d..2 1.012000: tracing_mark_write: B|3|decoy\n"
    "other-3 [000] d..2 1.050000: tracing_mark_write: E|3\n"
    "server-2 [001] d..2 1.050000: tracing_mark_write: E|2\n"
    "server-2 [001] d..2 1.050000: sched_waking: comm=app pid=1 prio=120 target_cpu=000\n"
    "other-3 [000] d..2 1.051000: sched_switch: other:3 [120] S ==> app:1 [120]\n"
    "app-1 [000] d..2 1.060000: tracing_mark_write: E|1\n";

static TrcMark
find_mark (TrcSession *session, const char *name)
{
  const TrcModel *model = trc_session_get_model (session);

  for (guint i = 0; i < model->n_marks; i++)
    if (g_str_equal (trc_model_get_mark (model, i).signature->name->text, name))
      return trc_model_get_mark (model, i);

  fail_msg ("There is no mark %s", name);
  return (TrcMark){ 0 };
}

static guint32
read_mark_pixel (TrcWindow *window, TrcMark mark)
{
  graphene_rect_t box;

  assert_true (trc_viewport_locate_mark (trc_driver_get_viewport (window), &mark, &box));
  return trc_driver_read_pixel (trc_driver_find (window, TRC_TYPE_TIMELINE),
                                (int) (box.origin.x + box.size.width * 0.7f),
                                (int) (box.origin.y + box.size.height / 2));
}

static void
test_the_path_leads_to_the_waker_and_dims_the_rest (void **state)
{
  TrcSession *session =
      trc_driver_open (*state, trc_test_save ("request.txt", trace, strlen (trace)));
  TrcMark serve = find_mark (session, "serve"), decoy = find_mark (session, "decoy");
  guint32 on_path, off_path;

  g_action_group_activate_action (G_ACTION_GROUP (*state), "show-pages", NULL);
  trc_session_select_mark (session, find_mark (session, "request").id);
  trc_driver_settle (*state);
  on_path = read_mark_pixel (*state, serve);
  off_path = read_mark_pixel (*state, decoy);

  trc_driver_click (trc_driver_find_text (*state, "Show Critical Path"));
  assert_non_null (trc_driver_find (*state, TRC_TYPE_PATH_ROW));
  assert_int_equal (read_mark_pixel (*state, serve), on_path);
  assert_int_not_equal (read_mark_pixel (*state, decoy), off_path);

  trc_driver_click (trc_driver_find_text (*state, "76.0%"));
  assert_int_equal (trc_session_get_mark (session)->id, serve.id);
  assert_non_null (trc_driver_find_text (*state, "By Function"));

  trc_session_select_mark (session, decoy.id);
  trc_driver_settle (*state);
  assert_null (trc_driver_find_text (*state, "By Function"));
  assert_non_null (trc_driver_find (*state, TRC_TYPE_PATH_ROW));

  trc_driver_send (*state, "key Escape");
  assert_null (trc_driver_find (*state, TRC_TYPE_PATH_ROW));
  assert_int_equal (trc_session_get_mark (session)->id, decoy.id);
  assert_int_equal (read_mark_pixel (*state, decoy), off_path);
}

static void
test_the_key_takes_a_range_of_one_thread (void **state)
{
  TrcSession *session =
      trc_driver_open (*state, trc_test_save ("request.txt", trace, strlen (trace)));
  TrcPathFocus *focus = trc_session_get_path_focus (session);
  const TrcRow *row = find_mark (session, "request").row;
  g_autoptr (TrcRowSet) rows = trc_row_set_new (trc_session_get_model (session), &row, 1);

  trc_driver_send (*state, "key c");
  assert_non_null (trc_driver_find_text (*state, "whose states were traced"));

  trc_session_select_area (session, (TrcRange){ 1020 * MS, 1030 * MS }, rows);
  trc_driver_send (*state, "key c");
  assert_int_equal (trc_path_focus_get_path (focus)->time_ns, 10 * MS);
  assert_int_equal (trc_path_get_step (trc_path_focus_get_path (focus), 0)->thread->tid, 2);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_the_path_leads_to_the_waker_and_dims_the_rest),
    WINDOW_TEST (test_the_key_takes_a_range_of_one_thread),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
