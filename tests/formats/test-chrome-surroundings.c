/* What a Chrome JSON file holds beside its marks: a base time, and data that is not shown. */

#include "analysis/frames/trc-frames.h"
#include "formats/trc-ctf-fixture.h"
#include "formats/trc-perfetto-writer.h"
#include "ir/trc-source.h"
#include "support/trc-json-trace.h"

#define EVENT(name, ts) "'traceEvents':[{'ph':'X','name':'" name "','ts':" ts ",'dur':1,'pid':1}]"

static TrcDocument *
merge (const char *first, const char *second)
{
  g_autoptr (GFile) a = g_file_new_for_path (trc_json_trace_save (first));
  g_autoptr (GFile) b = g_file_new_for_path (trc_json_trace_save (second));
  g_autoptr (TrcLoader) loader = trc_loader_new ((GFile *[]){ a, b }, 2);

  return trc_loader_load (loader, NULL, NULL);
}

static gint64
get_shift (TrcDocument *document, guint part)
{
  return trc_document_get_shift (document, trc_document_get_parts (document)->pdata[part]);
}

static void
test_merged_traces_line_up_by_their_base_times (void **state)
{
  static const char later[] = "{" EVENT ("b", "0") ",'baseTimeNanoseconds':1760000000000007001}";
  g_autoptr (TrcDocument) both =
      merge ("{'baseTimeNanoseconds':1760000000000000000," EVENT ("a", "5") "}", later);
  g_autoptr (TrcDocument) unrelated = merge ("{" EVENT ("a", "5") "}", later);

  assert_made_string (trc_test_describe_marks (trc_document_get_model (both)),
                      "a 5000+1000 @0; b 7001+1000 @0");
  assert_false (trc_document_has_unrelated_clocks (both));

  /* Notes are stored on a trace's own clock, and move by this. */
  assert_int_equal (get_shift (both, 0), 0);
  assert_int_equal (get_shift (both, 1), 7001);

  trc_json_trace_check (later, "b 0+1000 @0", "");
  assert_true (trc_document_has_unrelated_clocks (unrelated));
  assert_int_equal (get_shift (unrelated, 1), 0);
}

static void
test_a_copy_keeps_its_base_time (void **state)
{
  static const char *const formats[] = { "ctf", "chrome-json" };
  const char *first = trc_json_trace_save ("{'baseTimeNanoseconds':1000," EVENT ("a", "0") "}");
  const char *second = trc_json_trace_save ("{'baseTimeNanoseconds':1700," EVENT ("b", "0") "}");

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autoptr (TrcFolder) folder = trc_folder_new ();
      g_autofree char *copy = g_build_filename (folder, "copy", NULL);
      g_auto (TrcOutcome) written = trc_test_run ("TRACERY_CLI", "convert", "--to", formats[i],
                                                  "--begin", "0ns", "-o", copy, second, NULL);
      g_auto (TrcOutcome) read = trc_test_run ("TRACERY_CLI", "marks", "--json", first, copy, NULL);

      assert_int_equal (written.status, 0);
      assert_contains (read.out, "{\"ts\":700,");
    }
}

static void
test_what_is_not_shown_is_named (void **state)
{
  static const char *const cases[][2] = {
    { "[{'ph':'P','name':'V8Sample','ts':1,'pid':1}]", "in an unknown form" },
    { "[{'ph':'v','name':'periodic_interval','ts':1,'pid':1}]", "Memory dumps" },
    { "{'traceEvents':[],'samples':[1]}", "is no sample" },
    { "{'traceEvents':[],'systemTraceEvents':{'name':'ETW'}}", "is no ftrace text" },
    { "{'traceEvents':[],'samples':[]}", "" },
  };
  g_autoptr (GString) crowded = g_string_new ("{'traceEvents':[]");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    trc_json_trace_check (cases[i][0], "", cases[i][1]);

  for (int i = 0; i <= 500; i++)
    g_string_append_printf (crowded, ",'key %d':1", i);
  trc_json_trace_check (g_string_append_c (crowded, '}')->str, "", "more entries than the limit");
}

static void
test_a_snapshot_of_flutters_devtools_is_read (void **state)
{
  g_autoptr (GByteArray) bytes = trc_perfetto_write (
      THREAD_TRACK "packet { seq 1 time 10 event { type 3 on 1 name 'binary' } }");
  g_autoptr (GString) text =
      g_string_new ("{'devToolsSnapshot':true,'performance':{'traceBinary':[");
  g_autoptr (TrcDocument) document = NULL;
  const TrcSource *source;

  trc_json_trace_check ("{'devToolsSnapshot':true,'performance':{" EVENT ("a", "5") "}}",
                        "a 5000+1000 @0", "");

  for (guint i = 0; i < bytes->len; i++)
    g_string_append_printf (text, "%s%u", i > 0 ? "," : "", bytes->data[i]);
  document = trc_json_trace_load (g_string_append (text, "],'displayRefreshRate':90}}")->str);
  source = trc_document_get_model (document)->marks.store->sources->pdata[0];

  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                      "binary 10+0 @0");
  assert_string_equal (
      g_variant_get_string (
          trc_attributes_lookup (&source->trace->environment, "displayRefreshRate"), NULL),
      "90");
}

static guint
count_slow_frames (const char *statement)
{
  g_autofree char *text =
      g_strdup_printf ("{'otherData':{'traceryFrameVerdicts':'%s\\n'},'traceEvents':["
                       "{'ph':'X','name':'frame','ts':10,'dur':1,'pid':1},"
                       "{'ph':'X','name':'frame','ts':20,'dur':1,'pid':1}]}",
                       statement);
  g_autoptr (TrcDocument) document = trc_json_trace_load (text);
  g_autoptr (TrcFrames) frames =
      trc_frames_analyse (trc_document_get_model (document), (TrcFrameOptions){ 0 }, NULL);

  assert_int_equal (frames->sources->len, 1);
  return ((const TrcFrameSource *) frames->sources->pdata[0])->slow_frames->len;
}

static void
test_stated_verdicts_that_cannot_be_right_are_ignored (void **state)
{
  static const char *const wrong[] = {
    "3 10000 2000 10000 8333333 0 1 1 1 9000 10000 frame",
    "2 10000 2000 10000 8333333 0 1 2 1 9000 10000 frame",
    "2 10000 2000 10000 8333333 0 1 1 1 -9000 10000 frame",
    "2 10000 2000 10000 8333333 0 2 1 1 9000 10000 0 0 0 1 frame",
    "2 10000 2000 10000 8333333 0 1 1 1 9000 99999999999999999999 frame",
    "2 10000 2000 10000 8333333 0 4000000000 frame",
  };

  assert_int_equal (count_slow_frames ("2 10000 2000 10000 8333333 0 1 1 1 9000 10000 frame"), 1);
  for (gsize i = 0; i < G_N_ELEMENTS (wrong); i++)
    assert_int_equal (count_slow_frames (wrong[i]), 0);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_merged_traces_line_up_by_their_base_times),
    cmocka_unit_test (test_a_copy_keeps_its_base_time),
    cmocka_unit_test (test_what_is_not_shown_is_named),
    cmocka_unit_test (test_a_snapshot_of_flutters_devtools_is_read),
    cmocka_unit_test (test_stated_verdicts_that_cannot_be_right_are_ignored),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
