#include "analysis/trc-flow-chain.h"
#include "support/trc-plain-events.h"

#define CALL(time, tid, id) \
#time " t" #tid " binder_transaction debug_id=" #id " reply=0 flags=16\n"
#define ONE_WAY(time, tid, id) \
#time " t" #tid " binder_transaction debug_id=" #id " reply=0 flags=17\n"
#define REPLY(time, tid, id, to) \
#time " t" #tid " binder_transaction debug_id=" #id " reply=1 to_thread=" #to "\n"
#define RECEIVE(time, tid, id) #time " t" #tid " binder_transaction_received debug_id=" #id "\n"

static void
append_mark (GString *text, const TrcModel *model, TrcMarkId id)
{
  g_string_append_printf (text, "%s@%d", trc_marks_get_signature (&model->marks, id)->name->text,
                          (int) trc_marks_get_time (&model->marks, id).begin_ns);
}

static char *
describe_flows (const TrcModel *model)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < model->flows->len; i++)
    for (int side = 0; side < 2; side++)
      {
        append_mark (text, model, g_array_index (model->flows, TrcFlow, i).ends[side].mark);
        g_string_append (text, side == TRC_FLOW_FROM ? " > " : "\n");
      }

  return g_string_free (text, FALSE);
}

static TrcMark
find_mark (const TrcModel *model, const char *name)
{
  for (guint i = 0; i < model->n_marks; i++)
    if (g_str_equal (trc_model_get_mark (model, i).signature->name->text, name))
      return trc_model_get_mark (model, i);

  fail_msg ("No mark is called %s", name);
  return (TrcMark){ 0 };
}

static void
assert_rows_have (const TrcModel *model, const char *part)
{
  g_autofree char *rows = trc_describe_rows (model);

  assert_contains (rows, part);
}

static void
test_binder_calls_nest_and_flow_both_ways (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (
      "",
      "1 t5 draw_begin\n" ONE_WAY (2, 5, 9) RECEIVE (3, 205, 9) CALL (4, 5, 1)
          RECEIVE (5, 105, 1) "6 t105 layout_begin\n" CALL (7, 105, 2) RECEIVE (8, 5, 2)
              REPLY (9, 5, 3, 105) RECEIVE (10, 105, 3) "11 t105 layout_end\n" REPLY (12, 105, 4, 5)
                  RECEIVE (13, 5, 4) "14 t5 draw_end\n");
  TrcMark draw = find_mark (model, "draw"), inside, reply;
  g_autoptr (GArray) inner = trc_list_inner_flows (model, &draw, NULL);

  assert_rows_have (model, "main 5: draw 1+13, binder transaction async 2+0, binder transaction "
                           "4+9, binder reply 8+1\n");
  assert_rows_have (model, "main 105: binder reply 5+7, layout 6+5, binder transaction 7+3\n");
  assert_made_string (describe_flows (model), "binder transaction async@2 > binder async rcv@3\n"
                                              "binder transaction@4 > binder reply@5\n"
                                              "binder transaction@7 > binder reply@8\n"
                                              "binder reply@8 > binder transaction@7\n"
                                              "binder reply@5 > binder transaction@4\n");

  /* The longest call comes first, and the reply that the thread gave is no call. */
  assert_int_equal (inner->len, 2);
  assert_int_equal (g_array_index (inner, guint32, 0), 1);
  reply = trc_model_locate_mark (model,
                                 g_array_index (model->flows, TrcFlow, 1).ends[TRC_FLOW_TO].mark);
  assert_int_equal (trc_model_get_kind (model, reply.signature), TRC_MARK_KERNEL);
  assert_true (trc_find_longest_inside (model, &reply, &inside));
  assert_string_equal (inside.signature->name->text, "layout");
}

static void
test_a_binder_call_without_a_reply_takes_no_other_calls (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (
      "",
      CALL (1, 5, 1) "2 t5 binder_return cmd=29190\n3 t5 binder_return cmd=29189\n" CALL (4, 5, 2)
          CALL (5, 5, 3) RECEIVE (6, 105, 3) REPLY (7, 105, 4, 6) RECEIVE (8, 6, 4)
              RECEIVE (9, 6, 77));

  assert_rows_have (model,
                    "main 5: binder transaction failed 1+2, binder_return 2+0, binder_return 3+0, "
                    "binder transaction, end unknown 4+0, binder transaction 5+open\n");
  assert_rows_have (model, "main 105: binder reply 6+open, binder reply sent 7+0\n");
  assert_rows_have (model, "main 6: binder reply received 8+0, binder transaction received 9+0\n");
}

#define FTRACE(tid, time, text) " task-" #tid " [000] .... 1.0000" #time ": " text "\n"
#define FTRACE_SEND(tid, time, id, to, reply)                                                \
  FTRACE (tid, time,                                                                         \
          "binder_transaction: transaction=" #id " dest_node=0 dest_proc=1 dest_thread=" #to \
          " reply=" #reply " flags=0x10 code=0x1")
#define FTRACE_RECEIVE(tid, time, id) \
  FTRACE (tid, time, "binder_transaction_received: transaction=" #id)

static void
test_binder_in_ftrace_text_with_failures_and_losses (void **state)
{
  static const char text[] = "# tracer: nop\n" FTRACE_SEND (5, 10, 1, 0, 0)
      FTRACE_RECEIVE (6, 11, 1) FTRACE_SEND (6, 13, 2, 5, 1) FTRACE_RECEIVE (5, 14, 2)
          FTRACE_SEND (5, 20, 3, 0, 0) FTRACE (5, 21, "binder_return: cmd=0x7212 BR_FROZEN_REPLY")
              FTRACE_SEND (5, 30, 4, 0, 0)
                  FTRACE_RECEIVE (6, 31, 4) "CPU:0 [LOST 4 EVENTS]\n" FTRACE_SEND (6, 40, 7, 5, 1)
                      FTRACE_RECEIVE (5, 41, 7) FTRACE_SEND (7, 50, 8, 0, 0)
                          FTRACE (7, 51, "tracing_mark_write: B|7|next")
                              FTRACE (7, 52, "tracing_mark_write: E|7");
  g_autoptr (TrcDocument) document =
      trc_test_load (trc_test_save ("binder.txt", text, strlen (text)), NULL);
  const TrcModel *model = trc_document_get_model (document);

  assert_rows_have (
      model, "binder transaction 1000010000+4000, binder transaction failed 1000020000+1000");
  assert_rows_have (
      model, "binder transaction, end unknown 1000030000+0, binder reply received 1000041000+0");
  assert_rows_have (model, "binder reply 1000011000+2000, binder reply, end unknown 1000031000+0");
  assert_rows_have (model, "binder transaction, end unknown 1000050000+0, next 1000051000+1000");
}

/* A camera with a timer, and a filter and a viewer in another process. */
#define NODES                                                                            \
  "0 t5 ros2:rcl_node_init node_handle=1 node_name=camera namespace=/\n"                 \
  "0 t5 ros2:rcl_publisher_init node_handle=1 rmw_publisher_handle=2 topic_name=/raw\n"  \
  "0 t5 ros2:rcl_publisher_init node_handle=1 rmw_publisher_handle=9 topic_name=/info\n" \
  "0 t5 ros2:rcl_timer_init timer_handle=3 period=2500000\n"                             \
  "0 t5 ros2:rclcpp_timer_callback_added timer_handle=3 callback=4\n"                    \
  "0 t5 ros2:rclcpp_callback_register callback=4 symbol=std::_Bind<tick>\n"              \
  "0 t5 ros2:rclcpp_timer_link_node timer_handle=3 node_handle=1\n"                      \
  "0 t105 ros2:rcl_node_init node_handle=1 node_name=filter namespace=/arm\n"            \
  "0 t105 ros2:rcl_subscription_init subscription_handle=2 node_handle=1 "               \
  "rmw_subscription_handle=3 topic_name=/raw\n"                                          \
  "0 t105 ros2:rclcpp_subscription_init subscription_handle=2 subscription=4\n"          \
  "0 t105 ros2:rclcpp_subscription_callback_added subscription=4 callback=5\n"           \
  "0 t105 ros2:rcl_subscription_init subscription_handle=12 node_handle=1 "              \
  "rmw_subscription_handle=13 topic_name=/clean\n"                                       \
  "0 t105 ros2:rclcpp_buffer_to_ipb buffer=16 ipb=17\n"                                  \
  "0 t105 ros2:rclcpp_ipb_to_subscription ipb=17 subscription=14\n"                      \
  "0 t105 ros2:rclcpp_subscription_callback_added subscription=14 callback=15\n"         \
  "0 t105 ros2:rclcpp_subscription_init subscription_handle=12 subscription=14\n"

static void
test_ros_messages_flow_from_first_publisher_to_last_callback (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (
      "", NODES "10 t5 ros2:callback_start callback=4\n"
                "11 t5 ros2:rmw_publish rmw_publisher_handle=2 timestamp=77\n"
                "12 t5 dds:write writer=8 timestamp=77\n"
                "13 t5 ros2:rmw_publish rmw_publisher_handle=9 timestamp=77\n"
                "14 t5 ros2:callback_end callback=4\n"
                "20 t105 ros2:rmw_take rmw_subscription_handle=3 source_timestamp=77\n"
                "21 t105 ros2:callback_start callback=5\n"
                "22 t105 ros2:rclcpp_ring_buffer_enqueue buffer=16 index=0\n"
                "23 t105 ros2:callback_end callback=5\n"
                "30 t106 ros2:rclcpp_ring_buffer_dequeue buffer=16 index=0\n"
                "31 t106 ros2:callback_start callback=15\n"
                "40 t106 ros2:callback_end callback=15\n");
  const char *const callbacks[] = { "/camera timer 2.5 ms", "/arm/filter /raw",
                                    "/arm/filter /clean" };
  g_auto (TrcEvent) buffer = { 0 };

  assert_made_string (describe_flows (model),
                      "ros2:rmw_publish@11 > /arm/filter /raw@21\n"
                      "ros2:rclcpp_ring_buffer_enqueue@22 > /arm/filter /clean@31\n");
  assert_rows_have (model, "Deliveries: delivery /raw 11+9\n");
  assert_string_equal (
      trc_model_read_mark_message (model, find_mark (model, callbacks[0]).id, &buffer),
      "std::_Bind<tick>");

  for (gsize i = 0; i < G_N_ELEMENTS (callbacks); i++)
    {
      TrcMark mark = find_mark (model, callbacks[i]);
      TrcFlowChain chain;

      assert_true (trc_find_flow_chain (model, &mark, &chain, NULL));
      assert_string_equal (chain.first.signature->name->text, callbacks[0]);
      assert_string_equal (chain.last.signature->name->text, callbacks[2]);
      assert_int_equal (chain.latency_ns, 29);
      assert_int_equal (chain.n_flows, 2);
      assert_true (chain.is_whole);
    }
}

static void
test_ros_messages_are_not_joined_by_guess (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (
      "", NODES "10 t5 ros2:rmw_publish message=1\n"
                "11 t105 ros2:rmw_take rmw_subscription_handle=3 source_timestamp=5\n"
                "12 t105 ros2:callback_start callback=5\n"
                "13 t105 ros2:callback_end callback=5\n"
                "20 t5 ros2:rmw_publish rmw_publisher_handle=2 timestamp=6\n"
                "21 t6 ros2:rmw_publish rmw_publisher_handle=2 timestamp=6\n"
                "22 t105 ros2:rmw_take rmw_subscription_handle=3 source_timestamp=6\n"
                "30 t5 ros2:rmw_publish rmw_publisher_handle=2 timestamp=7\n"
                "31 t105 ros2:rmw_take rmw_subscription_handle=3 source_timestamp=7\n"
                "32 t105 ros2:callback_start callback=15\n"
                "33 t105 ros2:callback_end callback=15\n"
                "40 t5 ros2:rmw_publish rmw_publisher_handle=2 timestamp=8\n"
                "41 t105 ros2:rmw_take rmw_subscription_handle=3 source_timestamp=8\n"
                "42 t105 ros2:rclcpp_executor_wait_for_work\n"
                "43 t105 ros2:callback_start callback=5\n");

  assert_made_string (describe_flows (model), "ros2:rmw_publish@30 > ros2:rmw_take@31\n"
                                              "ros2:rmw_publish@40 > ros2:rmw_take@41\n");
}

static void
test_a_flow_goes_on_only_from_the_mark_that_it_led_to (void **state)
{
  g_autoptr (TrcModel) model =
      trc_derive_from_text ("[span]\nbegin=send\nend=get\nmatch=id\nscope=all",
                            "1 t5 a_begin\n1 t105 b_begin\n2 t5 send id=1\n3 t105 get id=1\n4 t105 "
                            "send id=2\n5 t5 get id=2\n"
                            "6 t5 a_end\n6 t105 b_end\n");
  TrcMark mark = find_mark (model, "a");
  TrcFlowChain chain;

  assert_true (trc_find_flow_chain (model, &mark, &chain, NULL));
  assert_int_equal (chain.latency_ns, 1);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_binder_calls_nest_and_flow_both_ways),
    cmocka_unit_test (test_a_binder_call_without_a_reply_takes_no_other_calls),
    cmocka_unit_test (test_binder_in_ftrace_text_with_failures_and_losses),
    cmocka_unit_test (test_ros_messages_flow_from_first_publisher_to_last_callback),
    cmocka_unit_test (test_ros_messages_are_not_joined_by_guess),
    cmocka_unit_test (test_a_flow_goes_on_only_from_the_mark_that_it_led_to),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
