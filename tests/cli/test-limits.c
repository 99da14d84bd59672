/* Past a limit, tracery-cli names it, and needs little memory and time to say so. */

#include <unistd.h>

#include "formats/trc-ctf-fixture.h"
#include "formats/trc-ltt-writer.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"

#define TSDL TRC_TSDL_PRELUDE "trace { byte_order = le; };\n"
#define JSON "@{'type': 'preamble', 'version': 2}"
#define ONE_MARK "[{'ph': 'X', 'name': 'a', 'ts': 0, 'dur': 1}]"

/* In the part, "#" stands for its number. */
typedef struct
{
  const char *start;
  const char *part;
  guint n_parts;
  const char *end;
  const char *complaint;
} Repetition;

static char *
dup_repeated (Repetition repetition)
{
  GString *text = g_string_new (repetition.start);

  for (guint i = 0; i < repetition.n_parts; i++)
    for (const char *at = repetition.part; *at != '\0'; at++)
      if (*at == '#')
        g_string_append_printf (text, "%u", i);
      else
        g_string_append_c (text, *at);

  return g_string_free (g_string_append (text, repetition.end), FALSE);
}

static void
assert_outcome (TrcOutcome result, int status, const char *complaint)
{
  g_auto (TrcOutcome) outcome = result;

  assert_contains (outcome.err, complaint);
  assert_int_equal (outcome.status, status);
}

static void
assert_metadata_refused (const Repetition *cases, gsize n_cases)
{
  for (gsize i = 0; i < n_cases; i++)
    {
      g_autoptr (TrcFolder) folder = trc_folder_new ();
      g_autofree char *text = dup_repeated (cases[i]);
      g_autofree char *metadata = trc_ctf_expand_metadata (text);

      trc_folder_write (folder, "metadata", metadata, -1);
      assert_outcome (trc_test_run_capped ("info", folder, NULL), 1, cases[i].complaint);
    }
}

static void
test_limits_of_tsdl (void **state)
{
  static const Repetition cases[] = {
    { TSDL, "struct { ", 100000, "", "deeper than the limit of 100" },
    { TSDL "typedef u8 a", "[1]", 100000, "", "deeper than the limit of 100" },
    { TSDL "typealias ", "enum : integer { a := ", 100000, "", "deeper than the limit of 100" },
    { TSDL "event { name = ", "e", 65537, "; };", "name is longer than the limit of 65536" },
    { TSDL "struct { u8 ", "a", 65537, "; };", "name is longer than the limit of 65536" },
    { TSDL "enum : u8 { ", "a", 65537, " };", "name is longer than the limit of 65536" },
    { TSDL "env { ", "a# = 0;", 1001, " };", "attributes than the limit of 1000" },
    { TSDL "typedef u8 ", "a[0][0][0][0][0],", 200000, "a;", "classes than the limit of 1000000" },
    { TSDL "variant { u8 ", "a,", 2000000, "a; };", "parts than the limit of 2000000" },
    { TSDL "event { fields := struct {", "u8 n#; u8 a#[n#];", 1001, "}; };",
      "selectors than the limit of 1000" },
  };

  assert_metadata_refused (cases, G_N_ELEMENTS (cases));
}

static void
test_limits_of_ctf_2 (void **state)
{
  static const Repetition cases[] = {
    { "@", "[", 100000, "", "deeper than the limit of 400" },
    { "@[", "0,", 2000000, "0]", "value has more parts than the limit of 2000000" },
    { JSON "@{'type': 'event-record-class', 'name': '", "e", 65537, "'}",
      "name is longer than the limit of 65536" },
    { JSON "@{'type': 'trace-class', 'environment': {", "'a#': 0,", 1000, "'b': 0}}",
      "attributes than the limit of 1000" },
  };
  g_autofree char *path = dup_repeated (
      (Repetition){ JSON "@{'type': 'field-class-alias', 'name': 'a', 'field-class':"
                         "  {'type': 'dynamic-length-blob', 'length-field-location': {'path': [",
                    "null,", 200000, "'n']}}} @{'type': 'trace-class', 'environment': {'a': [" });

  assert_metadata_refused (cases, G_N_ELEMENTS (cases));
  assert_metadata_refused (
      &(Repetition){ path, "0,", 1900000, "0]}}", "other parts than the limit of 2000000" }, 1);
}

static void
test_the_size_of_metadata (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autofree char *path = g_build_filename (folder, "metadata", NULL);

  trc_folder_write (folder, "metadata", TSDL, -1);
  assert_int_equal (truncate (path, (64 << 20) + 1), 0);
  assert_outcome (trc_test_run_capped ("info", folder, NULL), 1, "limit of 64 MiB");
}

/* An event class of 2^(@n_doublings + 1) fields. @end follows it. */
static void
write_doubling (const TrcFolder *folder, const char *name, int n_doublings, const char *end)
{
  g_autoptr (GString) text = g_string_new (TSDL "struct s0 { };");

  for (int i = 0; i < n_doublings; i++)
    g_string_append_printf (text, "struct s%d { struct s%d a, b; };", i + 1, i);
  g_string_append_printf (text, "event { fields := struct s%d; %s };", n_doublings, end);
  trc_folder_write (folder, name, text->str, -1);
}

static void
test_aliases_cannot_multiply_fields (void **state)
{
  g_autoptr (TrcFolder) one = trc_folder_new ();
  g_autoptr (TrcFolder) many = trc_folder_new ();

  write_doubling (one, "metadata", 40, "");
  assert_outcome (trc_test_run_capped ("info", one, NULL), 1, "fields than the limit of 2000000");

  /* The first three use up what is allowed, and then fail, which keeps the test short. */
  for (int i = 0; i < 100; i++)
    {
      g_autofree char *name = g_strdup_printf ("%02d/metadata", i);

      write_doubling (many, name, 19, i < 3 ? "stream_id = 9;" : "");
    }
  trc_folder_write (many, "sound/metadata", TSDL, -1);
  assert_outcome (trc_test_run_capped ("events", many, NULL), 0,
                  "fields than the limit of 4000000");
}

static void
test_the_elements_of_an_event (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();

  trc_folder_write (folder, "metadata",
                    TSDL "event { fields := struct { u32 n; struct {} list[n][n]; }; };", -1);
  trc_folder_write_bytes (folder, "stream", "ffff0000");
  assert_outcome (trc_test_run_capped ("events", folder, NULL), 0, "limit of 4194304");
}

/* The markers have one name, and so share the format. */
static void
assert_markers_reported (void **state, guint n_markers, Repetition format)
{
  g_auto (TrcLttWriter) metadata = trc_ltt_writer_new ((TrcLttLayout){ 0 });
  g_auto (TrcLttWriter) kernel = trc_ltt_writer_new ((TrcLttLayout){ 0 });
  g_autofree char *text = dup_repeated (format);

  for (guint id = 0; id < n_markers; id++)
    trc_ltt_writer_define (&metadata, id, "same", id == 0 ? text : NULL);
  trc_ltt_writer_end_buffer (&metadata, 0);
  trc_ltt_writer_end_buffer (&kernel, 0);
  trc_ltt_writer_save (&metadata, state, "t/metadata_0");
  trc_ltt_writer_save (&kernel, state, "t/kernel_0");

  assert_outcome (trc_test_run_capped ("marks", *state, NULL), 0, format.complaint);
}

static void
test_limits_of_ltt (void **state)
{
  assert_markers_reported (state, 10001,
                           (Repetition){ "", "%d", 1, "", "markers than the limit of 10000" });
  assert_markers_reported (state, 9000,
                           (Repetition){ "", "a", 1000000, "", "limit of 4096 bytes" });
  assert_markers_reported (state, 1,
                           (Repetition){ "", "%d ", 257, "", "fields than the limit of 256" });
  assert_markers_reported (state, 9000,
                           (Repetition){ "", "%d ", 256, "", "fields than the limit of 200000" });
}

static void
assert_symbols_limited (const char *path, const void *data, gsize size)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  trc_syscap_add_sample (&capture, 1, (guint64[]){ 0x1000 }, 1);
  trc_syscap_add_file (&capture, path, data, size);
  assert_outcome (
      trc_test_run_capped ("flame", "--samples", trc_syscap_save (&capture, "symbols"), NULL), 0,
      "limit of 128 MB");
}

static void
test_limits_of_sysprof_symbols (void **state)
{
  const gsize n_records = 60000, table_size = 32 * (n_records + 1), n_zeros = 129000000;
  g_autofree guint64 *table = g_malloc0 (table_size + G_MAXUINT16);
  g_autofree char *zeros = g_malloc0 (n_zeros);
  g_autoptr (GBytes) bomb = trc_test_deflate (G_ZLIB_COMPRESSOR_FORMAT_GZIP, zeros, n_zeros);

  /* Each name is another tail of one long text. */
  for (gsize i = 0; i < n_records; i++)
    table[4 * i + 2] = GUINT64_TO_LE ((guint64) (table_size + i) << 32);
  memset ((char *) table + table_size, 'a', G_MAXUINT16);

  assert_symbols_limited ("__symbols__", table, table_size + G_MAXUINT16);
  assert_symbols_limited ("/proc/kallsyms.gz", g_bytes_get_data (bomb, NULL),
                          g_bytes_get_size (bomb));
}

static void
test_many_labels_of_one_value_are_listed_quickly (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autofree char *metadata = dup_repeated ((Repetition){
      TSDL "event { fields := struct { enum : u8 {", "a# = 0,", 200000, "} e; }; };" });
  g_auto (TrcOutcome) outcome = { 0 };

  trc_folder_write (folder, "metadata", metadata, -1);
  trc_folder_write_bytes (folder, "stream", "00");
  outcome = trc_test_run_capped ("events", "--json", folder, NULL);

  assert_int_equal (outcome.status, 0);
  assert_contains (outcome.out, "\"a199999\"");
}

static void
test_ids_that_differ_only_in_high_bits_are_quick (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autofree char *metadata = dup_repeated (
      (Repetition){ TSDL "stream { event.header := struct { integer { size = 64; } id; }; };",
                    "event { id = 0x#00000000; };", 150000, "" });

  trc_folder_write (folder, "metadata", metadata, -1);
  assert_outcome (trc_test_run_capped ("info", folder, NULL), 0, "");
}

static void
test_limits_of_filters (void **state)
{
  static const Repetition cases[] = {
    { "", "(", 65, "a", "nested too deeply: the limit is 64" },
    { "", "not ", 65, "a", "nested too deeply: the limit is 64" },
    { "", "a ", 1001, "", "tests than the limit of 1000" },
    { "a", "é", 32768, "", "limit of 65536 bytes" },
  };
  const char *trace = trc_json_trace_save (ONE_MARK);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = dup_repeated (cases[i]);

      assert_outcome (trc_test_run_capped ("marks", "--filter", text, trace, NULL), 2,
                      cases[i].complaint);
    }
}

static TrcOutcome
run_with_rules (Repetition rules)
{
  g_autofree char *text = dup_repeated (rules);

  return trc_test_run_capped ("stats", "--rules", trc_test_save ("rules", text, strlen (text)),
                              trc_json_trace_save (ONE_MARK), NULL);
}

static void
test_limits_of_rules (void **state)
{
  static const Repetition cases[] = {
    { "", "[heap #]\nevent=a\n", 1001, "", "rules than the limit of 1000" },
    { "[heap]\nevent=", "a;", 2049, "", "[heap]: “event” is longer than the limit of 4096" },
    { "", "\n", (1 << 20) + 1, "", "rules: The file is larger than the limit of 1 MiB" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_outcome (run_with_rules (cases[i]), 2, cases[i].complaint);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_limits_of_tsdl),
    cmocka_unit_test (test_limits_of_ctf_2),
    cmocka_unit_test (test_the_size_of_metadata),
    cmocka_unit_test (test_aliases_cannot_multiply_fields),
    cmocka_unit_test (test_the_elements_of_an_event),
    trc_ltt_test (test_limits_of_ltt),
    cmocka_unit_test (test_limits_of_sysprof_symbols),
    cmocka_unit_test (test_many_labels_of_one_value_are_listed_quickly),
    cmocka_unit_test (test_ids_that_differ_only_in_high_bits_are_quick),
    cmocka_unit_test (test_limits_of_filters),
    cmocka_unit_test (test_limits_of_rules),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
