#include "ir/trc-event.h"
#include "ir/trc-field-text.h"
#include "support/trc-test.h"

static guint n_refusals;

static void
count_refusal (const char *domain, GLogLevelFlags level, const char *message, gpointer user_data)
{
  n_refusals += strstr (message, "frozen") != NULL;
}

static TrcFieldClass *
new_structure (const char *name, TrcFieldClass *member)
{
  TrcFieldClass *structure = trc_field_class_new (TRC_FIELD_STRUCTURE);

  trc_field_class_add_member (structure, name, member);
  return structure;
}

static void
test_first_instance_freezes_a_class (void **state)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new ();
  g_autoptr (TrcCatalog) catalog = trc_catalog_new ();
  g_autoptr (GVariant) unit = g_variant_ref_sink (g_variant_new_string ("ms"));
  TrcStreamClass *stream_class = trc_trace_class_add_stream_class (trace_class, 0, NULL);
  TrcEventClass *event_class = trc_stream_class_add_event_class (stream_class, 0, "tick", 6);
  TrcFieldClass *count = trc_field_class_new (TRC_FIELD_UNSIGNED);
  g_autoptr (TrcTrace) trace = trc_trace_new (trace_class, NULL, "trace");
  TrcStream *stream = trc_trace_add_stream (trace, stream_class, 0);
  GLogLevelFlags fatal = g_log_set_always_fatal (G_LOG_FATAL_MASK);
  guint handler = g_log_set_handler ("Tracery", G_LOG_LEVEL_CRITICAL, count_refusal, NULL);

  trc_event_class_set_scope (event_class, TRC_SCOPE_PAYLOAD, new_structure ("count", count));
  trc_attributes_set (&count->attributes, "unit", unit);
  assert_true (trace_class->base.attributes.frozen && stream_class->base.attributes.frozen);
  assert_false (trc_field_class_is_frozen (count));

  trc_catalog_intern_signature (catalog,
                                &(TrcSignatureKey){ .event_class = event_class, .stream = stream });
  trc_field_class_add_mapping (count, "late", 0, 0);
  trc_attributes_set (&event_class->base.attributes, "unit", unit);

  g_log_remove_handler ("Tracery", handler);
  g_log_set_always_fatal (fatal);
  assert_int_equal (n_refusals, 2);
  assert_null (count->mappings);
  assert_null (trc_attributes_lookup (&event_class->base.attributes, "unit"));
  assert_ptr_equal (trc_attributes_lookup (&count->attributes, "unit"), unit);
}

static void
test_scopes_come_from_all_three_classes (void **state)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new ();
  TrcStreamClass *stream_class = trc_trace_class_add_stream_class (trace_class, 0, NULL);
  TrcEventClass *event_class = trc_stream_class_add_event_class (stream_class, 0, "tick", 6);
  TrcFieldClass *header = trc_field_class_new (TRC_FIELD_STRUCTURE),
                *context = trc_field_class_new (TRC_FIELD_STRUCTURE);

  trc_trace_class_set_packet_header (trace_class, header);
  trc_stream_class_set_scope (stream_class, TRC_SCOPE_PACKET_CONTEXT, context);

  assert_ptr_equal (trc_event_class_get_scope (event_class, TRC_SCOPE_PACKET_HEADER), header);
  assert_ptr_equal (trc_event_class_get_scope (event_class, TRC_SCOPE_PACKET_CONTEXT), context);
  assert_null (trc_event_class_get_scope (event_class, TRC_SCOPE_PAYLOAD));
}

static void
test_clocks_convert_without_rounding_through_a_double (void **state)
{
  g_autoptr (TrcClockClass) clock =
      trc_clock_class_new ("tsc", "unix-epoch", 3000000000, 1700000000, 2);

  assert_int_equal (trc_clock_class_take_snapshot (clock, 300000000000000001).time_ns,
                    1800000000000000001);
  assert_int_equal (trc_clock_class_take_snapshot (clock, G_MAXUINT64).time_ns, TRC_TIME_NONE);
}

static void
test_labels_may_overlap_and_repeat (void **state)
{
  g_autoptr (TrcFieldClass) level = trc_field_class_new_integer (TRUE, 8, 10);
  TrcField field;

  trc_field_class_add_mapping (level, "near", (guint64) -5, 5);
  trc_field_class_add_mapping (level, "below", (guint64) -128, (guint64) -1);
  trc_field_class_add_mapping (level, "near", (guint64) -2, 2);
  trc_field_init (&field, NULL, level);

  trc_field_set_signed (&field, -1);
  assert_made_string (trc_field_to_line (&field, 80), "below | near (-1)");
  trc_field_set_signed (&field, 6);
  assert_made_string (trc_field_to_line (&field, 80), "6");
}

static void
test_fields_are_found_by_name_index_and_path (void **state)
{
  TrcFieldClass *choice = trc_field_class_new (TRC_FIELD_VARIANT);
  g_autoptr (TrcFieldClass) root_class =
      new_structure ("items", trc_field_class_new_container (TRC_FIELD_ARRAY, choice));
  g_auto (TrcEvent) event = { 0 };
  TrcField root, *items;

  trc_field_class_add_member (choice, "mask", trc_field_class_new_integer (FALSE, 4, 2));
  trc_field_class_add_member (choice, "file",
                              new_structure ("path", trc_field_class_new (TRC_FIELD_STRING)));
  trc_field_class_add_member (
      root_class, "absent",
      trc_field_class_new_container (TRC_FIELD_OPTION, trc_field_class_new (TRC_FIELD_REAL)));

  trc_field_init (&root, &event.arena, root_class);
  items = trc_field_set_elements (&root.children[0], &event.arena, 2);
  trc_field_set_unsigned (trc_field_select_option (&items[0], &event.arena, 0), 5);
  trc_field_set_string (trc_field_select_option (&items[1], &event.arena, 1)->children,
                        &event.arena, "a\xff", 2);

  assert_string_equal (trc_field_get_string (trc_field_find (&root, "items.1.path"), NULL),
                       "a\xef\xbf\xbd");
  assert_int_equal (trc_field_get_integer (trc_field_find (&root, "items.0"), 0), 5);
  assert_string_equal (trc_field_get_child (&root, 1)->name, "absent");
  assert_null (trc_field_get_member (&root, "absent"));
  assert_null (trc_field_find (&root, "items.2"));
  assert_null (trc_field_find (&root, "item"));
  assert_made_string (trc_field_to_line (&root, 80),
                      "items: [0b0101, {path: “a\xef\xbf\xbd”}], absent: null");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_first_instance_freezes_a_class),
    cmocka_unit_test (test_scopes_come_from_all_three_classes),
    cmocka_unit_test (test_clocks_convert_without_rounding_through_a_double),
    cmocka_unit_test (test_labels_may_overlap_and_repeat),
    cmocka_unit_test (test_fields_are_found_by_name_index_and_path),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
