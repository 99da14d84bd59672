/* Both metadata languages, and the fields that they describe. */

#include "trc-ctf-fixture.h"

#define LITTLE TRC_TSDL_PRELUDE "trace { byte_order = le; };\n"
#define BIG TRC_TSDL_PRELUDE "trace { byte_order = be; };\n"
#define EVENT(fields) "event { name = e; fields := struct { " fields " }; };"

#define JSON_PRELUDE                                                             \
  "@{'type': 'preamble', 'version': 2}\n"                                        \
  "@{'type': 'field-class-alias', 'name': 'u8', 'field-class': {'length': 8,"    \
  "  'type': 'fixed-length-unsigned-integer', 'byte-order': 'little-endian'}}\n" \
  "@{'type': 'data-stream-class'}\n"
#define JSON_EVENT(members)                                                          \
  JSON_PRELUDE "@{'type': 'event-record-class', 'name': 'e', 'payload-field-class':" \
               "  {'type': 'structure', 'member-classes': [" members "]}}"

static void
assert_events (const char *metadata, const char *listing, const char *expected)
{
  g_autoptr (TrcDocument) document = trc_ctf_load (metadata, listing, NULL);

  assert_made_string (trc_test_describe_problems (document), "");
  assert_made_string (trc_ctf_describe_events (document), expected);
}

static void
assert_refused (const char *metadata, const char *reason)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TrcDocument) document = trc_ctf_load (metadata, "", &error);

  assert_null (document);
  assert_contains (error->message, reason);
}

static void
test_bit_fields_follow_the_byte_order (void **state)
{
#define BIT_FIELDS EVENT ("integer { size = 3; } a; integer { size = 13; signed = true; } b;")
  assert_events (LITTLE BIT_FIELDS, "f5 ff", "e a: 5, b: -2");
  assert_events (BIG BIT_FIELDS, "bf fe", "e a: 5, b: -2");
}

static void
test_padding_bases_and_reals (void **state)
{
  assert_events (
      LITTLE EVENT ("u8 _a; integer { size = 16; align = 32; base = hex; byte_order = network; } b;"
                    "floating_point { exp_dig = 8; mant_dig = 24; } c;"
                    "floating_point { exp_dig = 5; mant_dig = 11; } d;"),
      "01 eeeeee abcd 0000c03f 00c1", "e a: 1, b: 0xabcd, c: 1.5, d: -2.5");
}

static void
test_sequences_strings_and_variants (void **state)
{
  assert_events (LITTLE EVENT ("u8 _n; u8 list[n]; char text[4];"
                               "enum : u8 { number, word = 5 ... 6 } tag;"
                               "variant <tag> { u16 number; string word; } v;"),
                 "02 0708 'ab' 00 'z' 06 'hi' 00   00 'abcd' 00 0100",
                 "e n: 2, list: [7, 8], text: “ab”, tag: word (6), v: hi; "
                 "e n: 0, list: [], text: “abcd”, tag: number (0), v: 1");
}

static void
test_a_length_may_be_in_the_packet (void **state)
{
  assert_events (LITTLE "stream { packet.context := struct { u8 n; }; };" EVENT (
                     "u8 list[stream.packet.context.n];"),
                 "02 0102 0304", "e list: [1, 2]; e list: [3, 4]");
}

static void
test_a_named_enumeration_is_one_class (void **state)
{
  g_autoptr (TrcDocument) document = trc_ctf_load (
      LITTLE "enum state : u8 { off, on };" EVENT ("enum state a; enum state b;"), "00 01", NULL);
  g_auto (TrcEvent) event = { 0 };
  const TrcFieldClass *named;

  trc_ctf_read_event (document, 0, &event);
  named = trc_trace_class_lookup_field_class (event.signature->stream->trace->trace_class,
                                              "enum state");
  assert_ptr_equal (trc_event_find_field (&event, "a")->field_class, named);
  assert_ptr_equal (trc_event_find_field (&event, "b")->field_class, named);
}

static void
test_metadata_in_packets_or_with_a_mark (void **state)
{
#define PACKET(bits) "571dd175 00000000000000000000000000000000 00000000" bits bits "000000 0108"
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autoptr (TrcDocument) document = NULL;

  trc_folder_write_bytes (
      folder, "metadata",
      PACKET ("c8010000") "'trace { byte_order ='" PACKET (
          "e8020000") "' le; }; event { name = e; fields := struct{string s;};};'");
  trc_folder_write_bytes (folder, "stream", "'x' 00");
  document = trc_test_load (folder, NULL);
  assert_made_string (trc_ctf_describe_events (document), "e s: “x”");

  assert_events ("\xef\xbb\xbf" LITTLE "// A comment.\r\n" EVENT ("u8 a;\r\n"), "01", "e a: 1");
}

static void
test_ctf2_field_classes (void **state)
{
  assert_events (
      JSON_EVENT ("{'name': 'n', 'field-class': {'type': 'variable-length-signed-integer'}},"
                  "{'name': 's', 'field-class': {'type': 'null-terminated-string', 'encoding': "
                  "'utf-16be'}},"
                  "{'name': 'f', 'field-class': {'type': 'fixed-length-bit-map', 'length': 8,"
                  "  'byte-order': 'little-endian', 'flags': {'low': [[0, 1]], 'high': [[7, 7]]}}},"
                  "{'name': 'has', 'field-class': 'u8'},"
                  "{'name': 'o', 'field-class': {'type': 'optional', 'field-class': 'u8',"
                  "  'selector-field-location': {'path': ['has']}, 'selector-field-ranges': [[1, "
                  "18446744073709551615]]}}"),
      "807f 00e9d83dde000000 02 01 09", "e n: -128, s: “é😀”, f: low (0x2), has: 1, o: 9");
}

static void
test_ctf2_attributes_are_flattened (void **state)
{
  g_autoptr (TrcDocument) document = trc_ctf_load (
      JSON_PRELUDE
      "@{'type': 'event-record-class', 'attributes': {'any': {'log-level': 'warning'}},"
      "  'payload-field-class': {'type': 'structure', 'member-classes': [{'name': 'size', "
      "'field-class':"
      "    {'type': 'variable-length-unsigned-integer', 'attributes': {'example.org': {'unit': "
      "'B', 'multiplier': 512}}}}]}}",
      "01", NULL);
  g_auto (TrcEvent) event = { 0 };
  const TrcAttributes *attributes;

  trc_ctf_read_event (document, 0, &event);
  attributes = &trc_event_find_field (&event, "size")->field_class->attributes;
  assert_string_equal (g_variant_get_string (trc_attributes_lookup (attributes, "unit"), NULL),
                       "B");
  assert_true (g_variant_get_double (trc_attributes_lookup (attributes, "multiplier")) == 512);
  assert_int_equal (event.signature->event_class->log_level, 4);
}

static void
test_errors_give_line_and_column (void **state)
{
  assert_refused ("trace {\n  byte_order = le\n};", "Line 3, column 1: Expected “;”");
  assert_refused (LITTLE "typealias nothing := x;", "Line 7, column 11: The type “nothing”");
  assert_refused (LITTLE EVENT ("u8 a[n]; u8 n;"),
                  "Line 7, column 42: The length or selector of “a”");
  assert_refused ("@{'type': 'preamble',\n 'version': 2,}", "Line 2, column 15");
  assert_refused ("@{'type': 'preamble', 'version': 2, 'extensions': {'x': {'y': 1}}}",
                  "extension");
}

static void
test_the_digits_of_a_real_do_not_wrap_around (void **state)
{
  assert_refused (
      LITTLE EVENT ("floating_point { exp_dig = 18446744073709551615; mant_dig = 33; } a;"),
      "from 1 to 64 bits");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_bit_fields_follow_the_byte_order),
    cmocka_unit_test (test_padding_bases_and_reals),
    cmocka_unit_test (test_sequences_strings_and_variants),
    cmocka_unit_test (test_a_length_may_be_in_the_packet),
    cmocka_unit_test (test_a_named_enumeration_is_one_class),
    cmocka_unit_test (test_metadata_in_packets_or_with_a_mark),
    cmocka_unit_test (test_ctf2_field_classes),
    cmocka_unit_test (test_ctf2_attributes_are_flattened),
    cmocka_unit_test (test_errors_give_line_and_column),
    cmocka_unit_test (test_the_digits_of_a_real_do_not_wrap_around),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
