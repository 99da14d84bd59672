/* Each fast way of reading must agree with the portable one, on sound text and on damaged text. */

#include "formats/chrome-json/trc-chrome-fast-path.h"
#include "formats/kit/trc-json-vectors.h"
#include "support/trc-test.h"

#define N_ROUNDS 20000

#define PICK(random, choices) ((choices)[g_rand_int_range (random, 0, G_N_ELEMENTS (choices))])

static gboolean
one_in (GRand *random, int n)
{
  return g_rand_int_range (random, 0, n) == 0;
}

static void
write_space (GString *text, GRand *random)
{
  static const char *const spaces[] = { " ", "\n  ", "\r\n\t",
                                        "                                     " };

  if (one_in (random, 8))
    g_string_append (text, PICK (random, spaces));
}

static void
write_string (GString *text, GRand *random)
{
  static const char *const parts[] = {
    "a", "}", "[", ":", ",", "7", "\xff", "null", "\\\\", "\\\"", "a longer part of a name"
  };

  g_string_append_c (text, '"');
  while (!one_in (random, 4))
    g_string_append (text, PICK (random, parts));
  g_string_append_c (text, '"');
}

static void write_value (GString *text, GRand *random, guint depth);

static void
write_nested (GString *text, GRand *random, gboolean is_object, guint depth)
{
  static const char *const keys[] = { "ph",   "ts",     "args",
                                      "args", "detail", "pid",
                                      "tts",  "",       "a \\\"key\\\" of more than one vector" };

  g_string_append_c (text, is_object ? '{' : '[');
  for (int n_left = g_rand_int_range (random, 0, 6); n_left > 0; n_left--)
    {
      write_space (text, random);
      if (is_object)
        {
          g_string_append_printf (text, "\"%s\"", PICK (random, keys));
          write_space (text, random);
          g_string_append_c (text, ':');
        }
      write_value (text, random, depth + 1);
      g_string_append (text, n_left > 1 ? "," : "");
    }
  g_string_append_c (text, is_object ? '}' : ']');
}

static void
write_value (GString *text, GRand *random, guint depth)
{
  static const char *const words[] = {
    "0", "4100", "86400123.456", "-1E+9", "null", "true", "1234567890123456789012345678901234"
  };

  write_space (text, random);
  if (depth < 4 && one_in (random, 3))
    write_nested (text, random, one_in (random, 2), depth);
  else if (one_in (random, 2))
    write_string (text, random);
  else
    g_string_append (text, PICK (random, words));
  write_space (text, random);
}

/* The first byte stays. */
static void
damage (GString *text, GRand *random)
{
  static const char bytes[] = "\"\\{}[]:,,1n. \f\v#;\xe2";

  do
    {
      int at = g_rand_int_range (random, 1, (int) text->len + 1);

      if (one_in (random, 2))
        g_string_erase (text, at, at < (int) text->len);
      if (!one_in (random, 3))
        g_string_insert_c (text, at, PICK (random, bytes));
    }
  while (one_in (random, 3));
}

/* Gives a reader of an object and what follows it, in a block of its own so that reading too far is
 * caught. Free its beginning. */
static TrcJsonReader
make_object (GRand *random, gboolean is_sound)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gsize length;
  char *copy;

  write_nested (text, random, TRUE, 0);
  if (!is_sound)
    damage (text, random);
  for (int i = 0; i < 10; i++)
    g_string_append (text, ",{\"ts\":1}");

  length = is_sound || one_in (random, 2) ? text->len
                                          : (gsize) g_rand_int_range (random, 1, (int) text->len);
  copy = g_memdup2 (text->str, length);
  return (TrcJsonReader){ copy, copy + length };
}

static void
test_skimming_ends_where_walking_does (void **state)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < N_ROUNDS; round++)
    {
      gboolean is_sound = round % 4 == 0;
      TrcJsonReader reader = make_object (random, is_sound);
      g_autofree char *text = (char *) reader.at;
      const char *after = trc_json_skim (reader.at, reader.end);

      /* From this depth on, nothing inside is skimmed. */
      trc_json_walk (&reader, TRC_JSON_MAX_SKIMMED_DEPTH);
      if (is_sound)
        assert_int_equal (after != NULL, trc_vectors_are_available ());
      if (after != NULL && (reader.has_failed || reader.met_decimal_comma || reader.at != after))
        fail_msg ("Skimmed %.*s", (int) (after - text), text);
    }
}

static void
test_what_is_too_deep_to_skim_is_walked (void **state)
{
  for (gsize depth = TRC_JSON_SKIM_MAX_DEPTH - 1; depth < TRC_JSON_SKIM_MAX_DEPTH + 4; depth++)
    for (int is_matched = 0; is_matched < 2; is_matched++)
      {
        g_autofree char *opening = g_strnfill (depth, '[');
        g_autofree char *closing = g_strnfill (depth, ']');
        g_autofree char *text =
            g_strconcat ("{\"a\":", opening, closing, is_matched ? "}" : "]", NULL);
        TrcJsonReader reader = { text, text + strlen (text) };
        TrcJsonValue value;

        assert_int_equal (trc_json_read_value (&reader, &value, FALSE, 0), is_matched);
      }
}

static void
assert_records_equal (const TrcChromeRecord *a, const TrcChromeRecord *b)
{
  assert_int_equal (a->present, b->present);
  assert_int_equal (a->has_detail, b->has_detail);
  assert_int_equal (a->is_wrapper, b->is_wrapper);

  for (TrcChromeMember member = 0; member < TRC_N_MEMBERS; member++)
    if (trc_chrome_record_has (a, member))
      assert_memory_equal (&a->members[member], &b->members[member], sizeof (TrcJsonValue));
}

static void
test_the_fast_path_never_changes_what_is_read (void **state)
{
  g_autoptr (TrcChromeFastPath) fast_path = trc_chrome_fast_path_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (int round = 0; round < N_ROUNDS; round++)
    {
      gboolean is_sound = round % 4 == 0;
      TrcJsonReader reader = make_object (random, is_sound), hasty = reader;
      g_autofree char *text = (char *) reader.at;
      TrcChromeRecord expected, record;
      gboolean was_read = trc_chrome_fast_path_read (fast_path, &record, &hasty);

      if (is_sound)
        assert_int_equal (was_read, trc_vectors_are_available ());
      if (!was_read)
        {
          assert_ptr_equal (hasty.at, text);
          continue;
        }

      if (!trc_chrome_record_read (&expected, &reader) || reader.met_decimal_comma ||
          reader.at != hasty.at)
        fail_msg ("Read %.*s", (int) (hasty.at - text), text);
      assert_records_equal (&record, &expected);
    }
}

static void
test_numbers_are_the_same_digit_by_digit (void **state)
{
  static const char digits[] = "00001234567899", others[] = "....-e/: \xb0";
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (int round = 0; round < 5 * N_ROUNDS; round++)
    {
      gsize length = (gsize) g_rand_int_range (random, 1, 24);
      g_autofree char *text = g_malloc (length);
      TrcJsonValue value = { text, length, TRC_JSON_WORD };
      int scale = round % (TRC_JSON_MAX_SCALE + 1);
      gboolean is_whole, should_be_whole, is_number;
      gint64 number, expected;

      for (gsize i = 0; i < length; i++)
        text[i] = one_in (random, 12) ? PICK (random, others)
                                      : digits[g_rand_int_range (random, 0, sizeof digits - 1)];

      is_number = trc_json_to_scaled_slowly (&value, scale, &expected, &should_be_whole);
      if (trc_json_to_scaled (&value, scale, &number, &is_whole) != is_number ||
          (is_number && (number != expected || is_whole != should_be_whole)))
        fail_msg ("%.*s at scale %d", (int) length, text, scale);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_skimming_ends_where_walking_does),
    cmocka_unit_test (test_what_is_too_deep_to_skim_is_walked),
    cmocka_unit_test (test_the_fast_path_never_changes_what_is_read),
    cmocka_unit_test (test_numbers_are_the_same_digit_by_digit),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
