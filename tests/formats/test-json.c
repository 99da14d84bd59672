#include "formats/kit/trc-json-tree.h"
#include "support/trc-test.h"

/* Returns the value as GVariant prints it, or the error. */
static char *
parse (const char *text)
{
  TrcParsedText input = { text, strlen (text), NULL };
  TrcJsonReader reader = { text, text + input.length };
  TrcArena arena = { 0 };
  const TrcJsonNode *node = trc_json_tree_read (&reader, &input, &arena);
  g_autoptr (GVariant) value = node != NULL ? trc_json_node_to_variant (node) : NULL;
  g_autoptr (GError) error = input.error;

  trc_arena_clear (&arena);
  return value != NULL ? g_variant_print (value, FALSE) : g_strdup (error->message);
}

static void
test_integers_are_exact (void **state)
{
  assert_made_string (parse ("[18446744073709551615, -9223372036854775808, -25e-1]"),
                      "[<uint64 18446744073709551615>, <int64 -9223372036854775808>, <-2.5>]");
  assert_made_string (parse ("18446744073709551616"), "1.8446744073709552e+19");
}

static void
test_strings_become_valid_text (void **state)
{
  assert_made_string (parse ("{\"\\u00e9\": \"\\ud83d\\ude00\\/\\ud800\xff\"}"), "{'é': <'😀/��'>}");
}

static void
test_errors_count_lines_and_characters (void **state)
{
  assert_made_string (parse ("[\n\"é\" true]"), "Line 2, column 5: Expected a comma or “]”");
  assert_made_string (parse ("[nul]"), "Line 1, column 2: This is not JSON");
  assert_made_string (parse ("[1,,2]"), "Line 1, column 4: Expected a value");
  assert_made_string (parse ("[1e]"), "Line 1, column 2: This is not JSON");
  assert_made_string (parse ("{\"a\" 1}"), "Line 1, column 2: Expected a name and a colon");
  assert_made_string (parse ("\"\\q\""),
                      "Line 1, column 1: A string has no end, or a wrong escape");
  assert_made_string (parse ("\"a\\"), "Line 1, column 1: A string has no end, or a wrong escape");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_integers_are_exact),
    cmocka_unit_test (test_strings_become_valid_text),
    cmocka_unit_test (test_errors_count_lines_and_characters),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
