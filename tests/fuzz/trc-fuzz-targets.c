#include "analysis/filter/trc-filter.h"
#include "analysis/frames/trc-frame-summary.h"
#include "analysis/frames/trc-stalls.h"
#include "base/trc-resolver.h"
#include "base/trc-symbol-table.h"
#include "document/stored/trc-choice-record.h"
#include "document/stored/trc-note.h"
#include "document/stored/trc-row-record.h"
#include "formats/chrome-json/trc-chrome.h"
#include "formats/cpuprofile/trc-cpuprofile.h"
#include "formats/ctf/trc-ctf.h"
#include "formats/firefox/trc-firefox.h"
#include "formats/folded/trc-folded.h"
#include "formats/ftrace/trc-ftrace.h"
#include "formats/ltt/trc-ltt.h"
#include "formats/perf/trc-perf.h"
#include "formats/perfetto/trc-perfetto.h"
#include "formats/pprof/trc-pprof.h"
#include "formats/sysprof/trc-sysprof.h"
#include "formats/trace-dat/trc-trace-dat.h"
#include "formats/trc-foreign.h"
#include "formats/trc-formats.h"
#include "recorder/trc-jit-map-private.h"
#include "support/trc-plain-events.h"
#include "trc-fuzz.h"

/* What rules and filters are tried on. It has the names that the unit tests' rules use. */
static const char trace_text[] =
    "0 c0 state tid=7 pid=7 name=editor\n"
    "1 t5 queued id=1 kind=io size=16 ptr=4096 path=/a millivolts=3300\n"
    "2 t5 queued id=2 kind=é size=18446744073709551615 ptr=0\n"
    "3 t5 load_begin id=1\n"
    "4 t6 done id=1 ptr=4096\n"
    "5 c0 sched_switch prev_tid=0 next_tid=7 next_comm=make prev_state=1\n"
    "6 c1 sched_wakeup tid=5\n"
    "7 t5 load_end id=9223372036854775808\n"
    "8 t105 done id=2\n"
    "4611686018427387903 c0 sched_switch prev_tid=7 next_tid=5\n";

/* And filters on this too, which has messages, nested fields, a counter and a slow frame. */
static const char frames_trace[] =
    "[{\"ph\":\"X\",\"name\":\"frame\",\"cat\":\"ui\",\"pid\":42,\"ts\":0,\"dur\":2000},"
    "{\"ph\":\"X\",\"name\":\"frame\",\"pid\":42,\"ts\":16667,\"dur\":2000},"
    "{\"ph\":\"X\",\"name\":\"frame\",\"pid\":42,\"ts\":33333,\"dur\":2000},"
    "{\"ph\":\"X\",\"name\":\"frame\",\"pid\":42,\"ts\":50000,\"dur\":90000},"
    "{\"ph\":\"X\",\"name\":\"Layout\",\"pid\":42,\"ts\":50001,\"dur\":80000,"
    "\"args\":{\"size\":-3,\"a\":[1.5,true,null,{\"b\":\"ÉTÉ\"}],\"message\":\"relayout\"}},"
    "{\"ph\":\"B\",\"name\":\"v8::draw()\",\"pid\":1,\"ts\":5},"
    "{\"ph\":\"C\",\"name\":\"heap\",\"pid\":1,\"ts\":6,\"args\":{\"used\":7}}]";

static void
run_trace (const TrcFuzzTarget *self, const char *data, gsize size)
{
  g_autoptr (TrcModel) model = trc_fuzz_load (self->format, data, size);

  if (model != NULL)
    trc_fuzz_use_model (model);
}

/* Every format gets to look at the bytes, and those that are not read are refused in words. */
static void
run_foreign (const TrcFuzzTarget *self, const char *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  const TrcInput input = { (char *) "input", bytes };
  g_autoptr (GError) error = NULL;

  trc_formats_recognise (&input);
  g_assert (trc_foreign_format.open (&input, &error) == NULL);
  trc_fuzz_check_text (error->message);
}

static void
apply_filter (const TrcFilter *filter, const TrcFrames *frames)
{
  g_autoptr (GError) error = NULL;
  TrcFilterPlace mistake;
  g_autoptr (TrcMatches) matches =
      trc_filter_apply (filter, frames->model, TRC_FILTER_ALL, NULL, NULL, &mistake, &error);

  g_assert ((matches == NULL) == (error != NULL));
  if (matches == NULL)
    {
      trc_fuzz_check_text (error->message);
      return;
    }

  trc_matches_add_lanes (matches, frames->model, NULL);
  for (guint i = 0; i < frames->sources->len; i++)
    if (trc_selection_has_frame_source (&(TrcSelection){ TRC_RANGE_ALL, matches },
                                        frames->sources->pdata[i]))
      g_array_unref (trc_list_stalls (
          frames->sources->pdata[i], &(TrcSelection){ TRC_RANGE_ALL, matches }, TRC_BY_TIME, NULL));
}

static void
run_filter (const TrcFuzzTarget *self, const char *data, gsize size)
{
  static TrcFrames *traces[2];
  g_autofree char *text = g_utf8_make_valid (data, (gssize) size);
  g_autoptr (GError) error = NULL;
  TrcFilterPlace mistake;
  g_autoptr (TrcFilter) filter = trc_filter_parse (text, &mistake, &error);

  for (gsize i = 0; i < G_N_ELEMENTS (traces) && traces[i] == NULL; i++)
    {
      g_autoptr (TrcModel) model =
          i == 0 ? trc_derive_from_text ("[counter]\nevent=queued\nfield=millivolts", trace_text)
                 : trc_fuzz_load (&trc_chrome_format, frames_trace, strlen (frames_trace));

      traces[i] = trc_frames_analyse (model, (TrcFrameOptions){ .mark = "frame" }, NULL);
    }

  if (filter == NULL)
    {
      g_assert (mistake.begin <= mistake.end && mistake.end <= strlen (text));
      trc_fuzz_check_text (error->message);
      return;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (traces); i++)
    apply_filter (filter, traces[i]);
}

static void
run_rules (const TrcFuzzTarget *self, const char *data, gsize size)
{
  g_autofree char *text = g_utf8_make_valid (data, (gssize) size);
  g_autoptr (GError) error = NULL;
  g_autoptr (TrcRules) rules = trc_rules_new (text, &error);
  g_autoptr (TrcModel) model = rules != NULL ? trc_derive_from_text (text, trace_text) : NULL;

  if (model != NULL)
    trc_fuzz_use_model (model);
  else
    trc_fuzz_check_text (error->message);
}

/* Whatever can be read is written so that it reads back the same. */
static void
check_round_trip (const TrcRecordKind *kind, const char *data, gsize size)
{
  g_autoptr (GError) damage = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GTree) records = trc_records_parse (kind, data, size, &damage);
  g_autoptr (GBytes) written = trc_records_serialize (kind, records);
  g_autoptr (GTree) read_back = trc_records_parse (kind, g_bytes_get_data (written, NULL),
                                                   g_bytes_get_size (written), &error);
  g_autoptr (GBytes) written_again = trc_records_serialize (kind, read_back);

  trc_fuzz_check_text (damage != NULL ? damage->message : NULL);
  g_assert_no_error (error);
  g_assert (g_bytes_equal (written, written_again));
}

/* The input serves both as a trace, which must begin with its own prefix, and as a prefix. */
static void
check_prefix (const char *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  g_autofree char *text = g_strndup (data, size);
  g_autoptr (TrcContent) content = NULL;
  TrcInput input = { (char *) "trace", bytes };

  g_ptr_array_add (inputs, &input);
  content = trc_content_new (inputs);
  g_assert_true (size == 0 || trc_content_begins_with (content, trc_content_get_prefix (content)));
  g_free (trc_content_dup_checksum (content, text, NULL));
}

static void
run_notes (const TrcFuzzTarget *self, const char *data, gsize size)
{
  check_round_trip (&trc_note_kind, data, size);
  check_round_trip (&trc_row_record_kind, data, size);
  check_round_trip (&trc_choice_record_kind, data, size);
  check_prefix (data, size);
}

/* The input serves as a mangled name, a table of symbols and a JIT map. */
static void
run_symbols (const TrcFuzzTarget *self, const char *data, gsize size)
{
  g_autoptr (TrcSymbolTable) table =
      trc_symbol_table_new (g_string_new_len (data, (gssize) size), -1);
  g_autoptr (TrcResolver) resolver = trc_resolver_new ();
  g_autoptr (TrcJitMap) map = trc_jit_map_new (-1, 0);
  g_autofree char *text = g_strndup (data, size);
  TrcLocation named = { .n_lines = 1, .lines = &(TrcSourceLine){ text } };
  TrcSymbolEntry entry;

  trc_fuzz_check_text (trc_resolver_keep (resolver, named).lines[0].function);
  trc_jit_map_feed (map, data, size);

  for (guint64 at = 0; at <= 0xf0; at += 0x10)
    {
      TrcValidity validity = TRC_ALWAYS_VALID;

      if (trc_symbol_table_find (table, (TrcCodeAddress){ 7, at, TRUE, 6 }, &entry, &validity))
        trc_fuzz_check_text (trc_resolver_keep (resolver, entry.location).path);
      g_assert (trc_validity_holds (validity, 6));
      trc_fuzz_check_text (
          trc_resolver_intern (resolver, trc_jit_map_find (map, 0x4000 + at, FALSE)));
    }
}

/* The two languages of CTF's metadata differ in their seeds and words. */
static const TrcFuzzTarget targets[] = {
  { "sysprof", run_trace, &trc_sysprof_format },
  { "tsdl", run_trace, &trc_ctf_format },
  { "ctf2", run_trace, &trc_ctf_format },
  { "ctf-streams", run_trace, &trc_ctf_format, .keeps_metadata = TRUE },
  { "ltt", run_trace, &trc_ltt_format },
  { "json", run_trace, &trc_chrome_format },
  { "perfetto", run_trace, &trc_perfetto_format },
  { "ftrace", run_trace, &trc_ftrace_format },
  { "trace-dat", run_trace, &trc_trace_dat_format },
  { "perf", run_trace, &trc_perf_format },
  { "perf-script", run_trace, &trc_perf_script_format },
  { "cpuprofile", run_trace, &trc_cpuprofile_format },
  { "firefox", run_trace, &trc_firefox_format },
  { "pprof", run_trace, &trc_pprof_format },
  { "folded", run_trace, &trc_folded_format },
  { "foreign", run_foreign },
  { "filter", run_filter },
  { "rules", run_rules },
  { "notes", run_notes },
  { "symbols", run_symbols },
};

const TrcFuzzTarget *
trc_fuzz_find_target (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++)
    if (g_strcmp0 (targets[i].name, name) == 0)
      return &targets[i];

  g_printerr ("There is no such fuzz target\n");
  exit (2);
}
