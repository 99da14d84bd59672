#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "analysis/convert/trc-conversion.h"
#include "cli/trc-convert-fixture.h"
#include "formats/trc-ctf-fixture.h"
#include "support/trc-syscap.h"

/* Converts to OUT in the folder of the test, and gives what it said. */
#define convert(format, ...) \
  take_text (run_cli ("convert", "--to", format, "-o", OUT, __VA_ARGS__), TRUE)

#define OUT "out"

static const char *const formats[] = { "ctf", "sysprof", "chrome-json" };

static const char json_trace[] =
    "[{'ph':'M','name':'process_name','pid':1,'args':{'name':'my \\'app\\''}},"
    "{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'main'}},"
    "{'ph':'B','name':'outer','ts':-2000000.001,'pid':1,'tid':2,'args':{'a b':[1,2],'':null}},"
    "{'ph':'X','name':'inner','ts':5,'dur':2.5,'pid':1,'tid':2,'args':{'mixed':[1,'x',{}],'tracery_"
    "value':[[1],[]]}},"
    "{'ph':'s','name':'f','cat':'c','id':1,'ts':6,'pid':1,'tid':2},"
    "{'ph':'E','ts':10,'pid':1,'tid':2,'args':{'result':true}},"
    "{'ph':'B','name':'open','stack':['0x1'],'ts':11,'pid':1,'tid':3,'args':{'detail':'text'}},"
    "{'ph':'f','bp':'e','name':'f','cat':'c','id':1,'ts':12,'pid':1,'tid':3},"
    "{'ph':'b','name':'load','cat':'c','id':7,'ts':13,'pid':1,'tid':2},"
    "{'ph':'b','name':'load','cat':'c','id':8,'ts':14,'pid':1,'tid':2},"
    "{'ph':'e','name':'load','cat':'c','id':7,'ts':15,'pid':1,'tid':2},"
    "{'ph':'e','name':'load','cat':'c','id':8,'ts':19,'pid':1,'tid':2},"
    "{'ph':'C','name':'heap','ts':20,'pid':1,'args':{'in use':9007199254740993,'free':0.5}}]";

static char *
list (const char *command, const char *path)
{
  return take_text (run_cli (command, "--json", "--strict", path), FALSE);
}

static void
assert_same (const char *command, const char *path)
{
  g_autofree char *before = list (command, path);

  assert_string_not_equal (before, "");
  assert_made_string (list (command, OUT), before);
}

static void
assert_marks (const char *expected)
{
  g_autoptr (TrcDocument) document = trc_test_load (OUT, NULL);

  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)), expected);
}

/* Returns what Babeltrace prints, which must be a line for each event. */
static char *
read_with_babeltrace (guint n_events)
{
  char *text = take_text (trc_test_run ("BABELTRACE", OUT, NULL), FALSE);
  guint n_lines = 0;

  for (const char *at = text; *at != '\0'; at++)
    n_lines += *at == '\n';

  assert_int_equal (n_lines, n_events);
  return text;
}

static void
clear_output (void)
{
  if (g_file_test (OUT, G_FILE_TEST_EXISTS))
    trc_folder_free (g_canonicalize_filename (OUT, NULL));
  g_unlink (OUT);
}

static const char *
save_capture (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (1000, TRUE);

  trc_syscap_add_process (&capture, 1000, "/usr/bin/app --fast");
  trc_syscap_define_counter (&capture, 1000, 1, "load", FALSE);
  trc_syscap_add_mark (&capture, 1101, 99, "layout", "a \"message\"");
  trc_syscap_add_mark (&capture, 1000, 500, "frame", "");
  trc_syscap_add_mark (&capture, 1400, 300, "overlaps", "");
  trc_syscap_add_log (&capture, 1450, 16, "careful");
  trc_syscap_set_counter (&capture, 1600, 1, 42);
  capture.group = "other";
  trc_syscap_add_mark (&capture, 2000, 0, "größe", "");
  trc_syscap_add_mark (&capture, -3 * TRC_NS_PER_S, 9 * TRC_NS_PER_S + 1, "early", "");
  return trc_syscap_save (&capture, "capture");
}

static const char *
save_json (void)
{
  g_autofree char *text = g_strdelimit (g_strdup (json_trace), "'", '"');

  return trc_test_save ("trace.json", text, strlen (text));
}

static void
test_a_capture_survives_each_format (void **state)
{
  const char *path = save_capture ();

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autoptr (TrcDocument) document = NULL;
      const TrcModel *model;

      clear_output ();
      g_free (convert (formats[i], path));
      assert_same ("marks", path);
      assert_same ("counters", path);

      document = trc_test_load (OUT, NULL);
      model = trc_document_get_model (document);
      assert_int_equal (model->time.begin_ns, 1000);
      assert_made_string (trc_process_dup_name (model->processes->pdata[0]), "app");
      assert_has (list ("events", OUT), "/usr/bin/app --fast");
    }
}

static void
test_babeltrace_reads_every_event (void **state)
{
  g_free (convert ("ctf", save_capture ()));
  assert_has (read_with_babeltrace (9), "name = \"layout\", group = \"app\", duration = 99");
  g_free (convert ("ctf", save_json ()));
  assert_has (read_with_babeltrace (13), "tracery_name = \"inner\"");
  g_free (convert ("ctf", "--offset", "2=-5s", save_json (), save_capture ()));
  g_free (read_with_babeltrace (22));
}

static void
test_json_keeps_its_marks_counters_and_flows (void **state)
{
  const char *path = save_json ();

  assert_has (convert ("ctf", path), "Dynamic types, written as the nearest fixed ones");
  assert_has (list ("events", OUT), "\"payload\":{\"a b\":[1,2],\"\":{}}");

  assert_has (list ("events", OUT), "\"tracery_value\":[\"[1]\",\"[]\"]");

  for (int i = 0; i < 2; i++)
    {
      assert_same ("marks", path);
      assert_same ("counters", path);
      assert_has (list ("info", OUT), "\"flows\":1");
      clear_output ();
      assert_made_string (convert ("chrome-json", path), "");
    }

  assert_has (list ("events", OUT), "\"payload\":{\"a b\":[1,2],\"\":null,\"result\":true}");
}

static void
test_json_has_no_spans_that_overlap_on_a_thread (void **state)
{
  g_autofree char *text = NULL;

  assert_has (convert ("chrome-json", save_capture ()), "written as async spans: 1\n");
  assert_true (g_file_get_contents (OUT, &text, NULL, NULL));
  assert_contains (text, "{\"ph\":\"b\",\"name\":\"overlaps\"");
  assert_contains (text, "\"ts\":1.101,\"pid\":7,\"tid\":\"app\",\"dur\":0.099");
}

static void
test_sysprof_says_what_it_cuts (void **state)
{
  static const char long_name[] = "[{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,"
                                  "\"args\":{\"name\":\"a thread with a long name\"}},"
                                  "{\"ph\":\"X\",\"ts\":0,\"dur\":1,\"pid\":1,"
                                  "\"name\":\"12345678901234567890123456789012345678é\"}]";
  g_autofree char *said = convert ("sysprof", save_json ());

  assert_contains (said, "Open marks, which other viewers show as ending with the trace: 1\n");
  assert_contains (said, "Flows, left out: 1\n");
  assert_has (convert ("sysprof", trc_test_save ("long", long_name, strlen (long_name))),
              "Names of marks, cut at 39 bytes: 1\n");
  assert_marks ("12345678901234567890123456789012345678 0+1000 @0");
  assert_has (list ("marks", OUT), "\"group\":\"a thread with a long  1\"");
}

static void
write_ctf (const TrcFolder *folder)
{
  trc_folder_write (
      folder, "in/metadata",
      TRC_TSDL_PRELUDE
      "trace { major = 1; minor = 8; byte_order = le; };\n"
      "env { note = \"\\\"; }; event { \\\\\\n\"; };\n"
      "clock { name = c; freq = 1000; offset_s = 5; };\n"
      "enum colour : u8 { red, \"*/ \\\"\" = 1 ... 9 };\n"
      "stream { packet.context := struct { u16 packet_size; u16 content_size; u8 events_discarded;"
      "    u8 cpu_id; };\n"
      "  event.header := struct { integer { size = 8; map = clock.c.value; } timestamp; u8 id; };"
      "  event.context := struct { u8 n; u8 list[n]; }; };\n"
      "event { name = \"a\\\"; b\"; id = 0; fields := struct { enum colour _event; u8 grid[2][2];\n"
      "  struct { enum : u8 { x, y } k; variant <k> { u8 x[2]; string y; } v; } some[2];\n"
      "  integer { size = 3; signed = true; } small; u8 _value; }; };\n"
      "event { name = other; id = 1; fields := struct { enum colour c; }; };\n",
      -1);
  trc_folder_write_bytes (folder, "in/stream",
                          "c000 c000 00 03  01 00 01 07  05 01020304 00 0809 01 'hi' 00 07 06 "
                          "5000 5000 02 04  02 01 00  00");
}

static void
test_ctf_keeps_every_field (void **state)
{
  g_autofree char *metadata = NULL;
  g_autofree char *printed = NULL;
  const char *declared;

  write_ctf (*state);
  assert_made_string (convert ("ctf", "--strict", "in"), "");
  assert_same ("events", "in");
  assert_same ("marks", "in");
  assert_same ("info", "in");
  assert_has (list ("info", OUT), "\"discarded_events\":2");
  printed = take_text (trc_test_run ("BABELTRACE", "in", NULL), FALSE);
  assert_contains (printed, "{ cpu_id = 4 }");
  assert_made_string (read_with_babeltrace (2), printed);

  assert_true (g_file_get_contents (OUT "/metadata", &metadata, NULL, NULL));
  declared = strstr (metadata, "enum colour :");
  assert_non_null (declared);
  assert_null (strstr (declared + 1, "enum colour :"));
}

static void
test_ctf_2_gets_the_nearest_types (void **state)
{
  g_autofree char *metadata = trc_ctf_expand_metadata (
      "@{'type':'preamble','version':2}@{'type':'data-stream-class'}"
      "@{'type':'event-record-class','name':'e','payload-field-class':{'type':'structure',"
      "'member-classes':[{'name':'is on','field-class':{'type':'fixed-length-boolean','length':8,"
      "'byte-order':'little-endian'}}]}}");

  trc_folder_write (*state, "in/metadata", metadata, -1);
  trc_folder_write_bytes (*state, "in/stream", "01");
  assert_has (convert ("ctf", "in"), "Boolean types, written as enumerations: 1\n");
  assert_has (list ("events", OUT), "{\"is on\":{\"value\":1,\"labels\":[\"true\"]}}");
  g_free (read_with_babeltrace (1));
}

static void
test_trimming_keeps_marks_whole (void **state)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      clear_output ();
      g_free (convert (formats[i], "--begin", "2000008us", "--end", "2000009us", save_json ()));
      assert_marks ("outer -2000000001+2000010001 @0");

      g_free (convert (formats[i], "--filter", "dur<3us", save_json ()));
      assert_marks ("inner 5000+2500 @0; load 13000+2000 @0");

      g_free (
          convert (formats[i], "--begin", "900ns", "--filter", "not name:early", save_capture ()));
      assert_marks ("größe 2000+0 @0");
      assert_has (list ("info", OUT), "\"begin\":1900,");
    }
}

static void
test_a_trimmed_capture_keeps_its_symbols (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  const guint64 address = G_GUINT64_CONSTANT (0xe000000000000001);

  trc_syscap_add_frame (&capture, 7, 0, 48);
  trc_syscap_put (&capture, 24, 4, 1);
  trc_syscap_put (&capture, 28, 8, address);
  trc_syscap_put_text (&capture, 36, "render");
  trc_syscap_add_frame (&capture, 2, 500, 40);
  trc_syscap_put (&capture, 24, 2, 1);
  trc_syscap_put (&capture, 32, 8, address);
  trc_syscap_add_mark (&capture, 0, 10, "first", "");

  g_free (convert ("sysprof", "--begin", "100ns", trc_syscap_save (&capture, "sampled")));
  assert_marks ("");
  assert_has (take_text (run_cli ("flame", "--samples", OUT), FALSE), "render");
}

static void
test_merging_keeps_processes_apart (void **state)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      clear_output ();
      g_free (convert (formats[i], "--offset", "2=1ns", "--filter", "name:frame", save_capture (),
                       save_capture ()));
      assert_marks ("frame 1000+500 @0; frame 1001+500 @0");
    }
}

static void
assert_refused (const char *format, const char *output, const char *input, const char *reason)
{
  g_auto (TrcOutcome) outcome = run_cli ("convert", "--to", format, "-o", output, input);

  assert_int_equal (outcome.status, 1);
  assert_contains (outcome.err, reason);
}

static void
test_inputs_and_strange_folders_are_spared (void **state)
{
  const char *path = save_capture ();

  write_ctf (*state);
  assert_int_equal (symlink (path, "link") | symlink ("in", "folder-link"), 0);
  assert_refused ("sysprof", path, path, "the trace itself");
  assert_refused ("sysprof", "link", path, "the trace itself");
  assert_refused ("sysprof", path, "link", "the trace itself");
  assert_refused ("sysprof", "folder-link/new", "in", "the trace itself");
  assert_refused ("sysprof", "in/stream", "in/metadata", "the trace itself");
  assert_refused ("ctf", ".", "in", "the trace itself");
  assert_refused ("ctf", "in", path, "not from an earlier conversion");
  assert_refused ("sysprof", "in", path, "That is a folder");
  assert_refused ("sysprof", "missing/out", path, "No such file");

  g_free (convert ("ctf", path));
  assert_refused ("ctf", OUT, OUT, "the trace itself");
  trc_folder_write (*state, OUT "/notes.txt", "mine", -1);
  assert_refused ("ctf", OUT, path, "not from an earlier conversion");
  assert_int_equal (g_unlink (OUT "/notes.txt"), 0);
  assert_same ("marks", path);
  assert_int_equal (g_unlink ("link") | g_unlink ("folder-link"), 0);
}

static void
assert_only_output (void)
{
  g_autoptr (GDir) folder = g_dir_open (".", 0, NULL);

  assert_string_equal (g_dir_read_name (folder), OUT);
  assert_null (g_dir_read_name (folder));
}

static void
test_a_failure_leaves_the_old_output (void **state)
{
  const char *old = save_capture (), *json = save_json ();
  g_autoptr (TrcDocument) document = trc_test_load (json, NULL);
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();
  struct rlimit usual;

  g_cancellable_cancel (cancelled);
  getrlimit (RLIMIT_FSIZE, &usual);
  signal (SIGXFSZ, SIG_IGN);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      TrcConversion conversion = { document, *TRC_SELECT_ALL, trc_conversion_get_formats ()[i],
                                   OUT };
      g_autoptr (GError) error = NULL;
      TrcConversionReport *report;

      clear_output ();
      g_free (convert (formats[i], old));

      setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 300, usual.rlim_max });
      report = trc_conversion_run (&conversion, NULL, &error);
      setrlimit (RLIMIT_FSIZE, &usual);
      assert_null (report);
      assert_contains (error->message, "too large");

      assert_null (trc_conversion_run (&conversion, cancelled, NULL));
      assert_same ("marks", old);
      assert_only_output ();
    }
}

static void
test_usage_is_checked_before_loading (void **state)
{
  g_auto (TrcOutcome) no_format = run_cli ("convert", "--to", "xml", "-o", OUT, "missing");
  g_auto (TrcOutcome) no_output = run_cli ("convert", "--to", "ctf", "missing");

  assert_int_equal (no_format.status, 2);
  assert_int_equal (no_output.status, 2);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    TEST (test_a_capture_survives_each_format),
    TEST (test_babeltrace_reads_every_event),
    TEST (test_json_keeps_its_marks_counters_and_flows),
    TEST (test_json_has_no_spans_that_overlap_on_a_thread),
    TEST (test_sysprof_says_what_it_cuts),
    TEST (test_ctf_keeps_every_field),
    TEST (test_ctf_2_gets_the_nearest_types),
    TEST (test_trimming_keeps_marks_whole),
    TEST (test_a_trimmed_capture_keeps_its_symbols),
    TEST (test_merging_keeps_processes_apart),
    TEST (test_inputs_and_strange_folders_are_spared),
    TEST (test_a_failure_leaves_the_old_output),
    TEST (test_usage_is_checked_before_loading),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
