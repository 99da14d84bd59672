#include "support/trc-driver.h"
#include "support/trc-json-trace.h"
#include "ui/flame/trc-flame-view.h"

static const char trace[] =
    "[{'ph':'X','name':'frame','ts':0,'dur':100},{'ph':'X','name':'layout','ts':10,'dur':20},"
    "{'ph':'X','name':'frame','ts':200,'dur':100},{'ph':'X','name':'layout','ts':210,'dur':60},"
    "{'ph':'X','name':'paint','ts':280,'dur':10}]";

static TrcFlameView *
open_graph (TrcWindow *window)
{
  trc_driver_open (window, trc_json_trace_save (trace));
  trc_driver_click (trc_driver_find_text (window, "Flame Graph"));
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
test_samples_and_allocations_have_a_graph_each (void **state)
{
  TrcFlameView *view;

  trc_driver_open (*state,
                   trc_json_trace_save ("[" SAMPLE "'ts':1,'args':{'functions':['draw']}}," SAMPLE
                                        "'ts':2,'args':{'functions':['grow'],'bytes':64}}]"));
  trc_driver_click (trc_driver_find_text (*state, "Flame Graph"));
  view = trc_driver_find (*state, TRC_TYPE_FLAME_VIEW);
  assert_string_equal (trc_flame_view_get_flame (view)->nodes[2].name, "draw");
  assert_int_equal (trc_flame_view_get_flame (view)->nodes[0].total, 1);

  trc_driver_click (trc_driver_find_text (*state, "Allocations"));
  assert_string_equal (trc_flame_view_get_flame (view)->nodes[2].name, "grow");
  assert_int_equal (trc_flame_view_get_flame (view)->nodes[0].total, 64);

  trc_driver_click (trc_driver_find_text (*state, "Samples"));
  assert_int_equal (trc_flame_view_get_flame (view)->nodes[0].total, 1);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_a_box_leads_to_its_longest_mark_and_can_be_widened),
    WINDOW_TEST (test_samples_and_allocations_have_a_graph_each),
    WINDOW_TEST (test_it_follows_the_range_and_turns_over),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
