#include "support/trc-script.h"

/* Plays steps such as "+draw 10", which begins a mark, and "-draw 20" or "- 20", which end one. */
static char *
pair (const char *steps)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_auto (GStrv) parts = g_strsplit (steps, ", ", -1);
  g_autoptr (TrcModel) model = NULL;

  for (char **part = parts; *part != NULL; part++)
    {
      char *time = strchr (*part, ' ');

      *time++ = '\0';
      trc_script_add (&script, **part == '+' ? TRC_ROLE_BEGIN : TRC_ROLE_END, *part + 1,
                      g_ascii_strtoll (time, NULL, 10), 0);
    }

  model = trc_script_derive (&script);
  return trc_test_describe_marks (model);
}

static void
test_an_end_without_a_name_closes_the_innermost (void **state)
{
  assert_made_string (pair ("+a 1, +b 2, - 3, - 9"), "a 1+8 @0; b 2+1 @1");
}

static void
test_a_named_end_leaves_those_inside_open (void **state)
{
  assert_made_string (pair ("+a 1, +b 2, -a 3, +c 4, - 5, - 9"), "a 1+2 @0; b 2+7 @1; c 4+1 @2");
}

static void
test_strays_stay_events_and_unended_marks_stay_open (void **state)
{
  assert_made_string (pair ("- 1, +a 2, -b 3, +a 4, -a 6, -c 8"), "a 2+open @0; a 4+2 @1");
}

static void
test_events_pair_in_time_order_with_ties_in_file_order (void **state)
{
  assert_made_string (pair ("- 9, +a 1, - 5, +b 5"), "a 1+4 @0; b 5+4 @0");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_an_end_without_a_name_closes_the_innermost),
    cmocka_unit_test (test_a_named_end_leaves_those_inside_open),
    cmocka_unit_test (test_strays_stay_events_and_unended_marks_stay_open),
    cmocka_unit_test (test_events_pair_in_time_order_with_ties_in_file_order),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
