/* What tracery-cli prints and writes: text from a trace is inert in it, and the locale has no say
 * in what programs read. */

#include "document/trc-specimens.h"

#define N_STEPS 8

/* A formula, quotes, markup, ESC, BEL, DEL, CSI and a right-to-left override. It is short, to fit
 * the names of Sysprof. */
#define HOSTILE "=1\"\\<b>%s;\033[2J\a\x7f\xc2\x9b\xe2\x80\xae!\xe2\x80\xac"
#define HOSTILE_IN_JSON "=1\\\"\\\\<b>%s;\\u001b[2J\\u0007\\u007f\\u009b\\u202e!\\u202c"

/* Runs every command that reads "t", with $form. */
#define EVERY_COMMAND                                                     \
  "for c in info events marks counters stats flame; do"                   \
  " $TRACERY_CLI $c $form t; done; $TRACERY_CLI compare $form t t;"       \
  " $TRACERY_CLI frames $form --mark \"$name\" --budget 0.5us t || true;" \
  " $TRACERY_CLI query $form 'select *, 0.5 from marks' t;"

static void
assert_inert (const char *text)
{
  assert_true (g_utf8_validate (text, -1, NULL));

  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      if ((g_unichar_iscntrl (c) && c != '\n' && !g_str_has_prefix (at, "\r\n")) || c == 0x202e)
        fail_msg ("U+%04X is in “%s”", c, g_strescape (text, NULL));
    }
}

/* The formula is there, but no cell begins with it. */
static void
assert_no_formula (const char *csv)
{
  assert_contains (csv, "=1\"\"\\<b>");
  assert_false (g_regex_match_simple ("(^|,)\"?=", csv, G_REGEX_MULTILINE, 0));
}

static char *
run_every_command (const TrcFolder *folder, const char *setup, const char *form)
{
  g_autofree char *script = g_strdup_printf ("%s; form=%s; exec 2>&1; " EVERY_COMMAND, setup, form);

  return trc_folder_run_ok (folder, script);
}

static void
test_names_are_inert_in_every_command (void **state)
{
  for (gsize i = 0; i < TRC_N_SPECIMENS; i++)
    {
      g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[i], N_STEPS, HOSTILE);
      g_autofree char *table = run_every_command (folder, "name='" HOSTILE "'", "");
      g_autofree char *json = run_every_command (folder, "name='" HOSTILE "'", "--json");
      g_autofree char *csv = run_every_command (folder, "name='" HOSTILE "'", "--csv");

      assert_inert (table);
      assert_contains (table, "=1\"\\<b>%s;␛[2J");
      assert_inert (json);
      assert_contains (json, HOSTILE_IN_JSON);
      assert_inert (csv);
      assert_no_formula (csv);
    }
}

static void
test_names_are_inert_in_written_traces_and_come_back_whole (void **state)
{
  for (gsize i = 0; i < TRC_N_SPECIMENS; i++)
    {
      g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[i], N_STEPS, HOSTILE);
      g_autofree char *written = trc_folder_run_ok (
          folder,
          "for to in ctf chrome-json; do $TRACERY_CLI convert --to $to -o $to t 2>&1; done\n"
          "cat ctf/metadata chrome-json; $BABELTRACE ctf >/dev/null");
      g_autofree char *read_back =
          trc_folder_run_ok (folder, "$TRACERY_CLI marks --strict --json ctf");

      assert_inert (g_strdelimit (written, "\t", ' '));
      assert_contains (written, HOSTILE_IN_JSON);
      assert_contains (read_back, HOSTILE_IN_JSON);
    }
}

static void
test_names_are_data_in_sql (void **state)
{
  g_autoptr (TrcFolder) folder =
      trc_specimen_save (&trc_specimens[0], N_STEPS, "\"); drop table marks; --");

  assert_made_string (
      trc_folder_run_ok (
          folder, "$TRACERY_CLI query --json 'select name, count(*) n from marks group by 1' t"),
      "{\"name\":\"\\\"); drop table marks; --\",\"n\":8}\n");
}

static void
test_file_names_and_mistakes_are_inert (void **state)
{
  static const char *const scripts[] = {
    "info \"$name.missing\"",
    "echo Hello >\"$name\"; info \"$name\"",
    "head -c -5 t >\"$name\"; tar cf x \"$name\"; info x; info --json x",
    "mkdir c; echo \"/* CTF 1.8 */ $name\" >c/metadata; info c",
    "echo \"[$name]\" >rules; info --rules rules t",
    "info --filter \"$name\" t",
    "info \"--$name\" t",
    "$TRACERY_CLI \"$name\"",
    "$TRACERY_CLI query \"select $name\" t",
    "$TRACERY_CLI stats --by \"$name\" t",
    "$TRACERY_CLI convert --to ctf -o \"none/$name\" t",
    "$TRACERY_CLI record -o x -- \"$name\"",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (scripts); i++)
    {
      g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[0], N_STEPS, "step");
      g_autofree char *script = g_strconcat (
          "name='" HOSTILE "\xff'; info () { $TRACERY_CLI info \"$@\"; }; ", scripts[i], NULL);
      g_auto (TrcOutcome) outcome = trc_folder_run (folder, script);

      assert_contains (outcome.err, "tracery-cli: ");
      assert_inert (outcome.err);
      assert_inert (outcome.out);
    }
}

static void
test_a_decimal_comma_changes_only_tables (void **state)
{
  static const char *const locales[] = { "LC_ALL=C", "LOCPATH=$PWD LC_ALL=de_DE.ISO-8859-1" };
  g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[1], 1100, "step");
  g_auto (GStrv) outputs = g_new0 (char *, G_N_ELEMENTS (locales) + 1);
  g_autofree char *table = NULL;

  /* The damage is so large that its size has digit groups. The header of a capture is left out,
   * since it has the time of day. */
  g_free (trc_folder_run_ok (folder, "localedef -i de_DE -f ISO-8859-1 ./de_DE.ISO-8859-1\n"
                                     "truncate -s -3 t; printf ',{\"name\":\"%2000s' >>t"));

  for (gsize i = 0; i < G_N_ELEMENTS (locales); i++)
    {
      g_autofree char *script = g_strdup_printf (
          "export %s; name=step; for form in --json --csv; do " EVERY_COMMAND " done\n"
          "$TRACERY_CLI marks --json --begin 0.5ms --end 700us --filter 'dur>1.2us share<0.3' t\n"
          "$TRACERY_CLI frames --json --mark step --budget 59.94Hz --max-p99 1.6us t || true\n"
          "$TRACERY_CLI compare --json --fail-above 2.5%% t t || true\n"
          "for to in ctf sysprof chrome-json; do $TRACERY_CLI convert --to $to -o $to t; done\n"
          "cksum ctf/* chrome-json; tail -c +257 sysprof | cksum",
          locales[i]);

      outputs[i] = trc_folder_run_ok (folder, script);
    }

  table = trc_folder_run_ok (folder, "LOCPATH=$PWD LC_ALL=de_DE.ISO-8859-1 $TRACERY_CLI stats t");
  assert_contains (table, "1,50");
  assert_contains (table, "Anzahl");
  assert_contains (outputs[0], "share: 0.25");
  assert_true (g_str_equal (outputs[0], outputs[1]));
}

static void
test_options_are_utf8_without_a_locale (void **state)
{
  g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[0], N_STEPS, "step");

  assert_made_string (
      trc_folder_run_ok (folder, "LC_ALL=C $TRACERY_CLI marks --json --end 25µs t | wc -l"), "2\n");
}

static void
test_ids_that_are_text_are_null_in_json (void **state)
{
  g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[0], N_STEPS, "step");

  trc_folder_write (folder, "ids",
                    "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":2,\"pid\":\"p\",\"tid\":\"t\"},"
                    "{\"ph\":\"C\",\"name\":\"c\",\"ts\":1,\"pid\":\"p\",\"args\":{\"v\":1}}]",
                    -1);
  assert_made_string (
      trc_folder_run_ok (folder, "for c in marks threads counters; do $TRACERY_CLI $c --json ids;"
                                 " done | grep -o '\"[pt]id\":[^,}]*' | tr '\\n' ' '"),
      "\"pid\":null \"tid\":null \"pid\":null \"tid\":null \"pid\":null ");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_names_are_inert_in_every_command),
    cmocka_unit_test (test_names_are_inert_in_written_traces_and_come_back_whole),
    cmocka_unit_test (test_names_are_data_in_sql),
    cmocka_unit_test (test_file_names_and_mistakes_are_inert),
    cmocka_unit_test (test_a_decimal_comma_changes_only_tables),
    cmocka_unit_test (test_options_are_utf8_without_a_locale),
    cmocka_unit_test (test_ids_that_are_text_are_null_in_json),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
