/* perf.data, and the text of perf script. */

#include <zstd.h>

#include "analysis/trc-first-view.h"
#include "base/trc-kernel-symbols.h"
#include "document/trc-specimens.h"
#include "formats/trc-perf-writer.h"
#include "ir/trc-profile.h"
#include "ir/trc-source.h"
#include "model/trc-waker.h"
#include "support/trc-syscap.h"

#define CHAIN(...) ((const guint64[]){ __VA_ARGS__, 0 })

#define MISC_EXEC 0x2000
#define MISC_OUT 0x2000
#define MISC_PREEMPTED 0x4000

static void
add_sample (TrcPerfWriter *writer, guint id, gint64 time_ns, guint64 period, const guint64 *chain)
{
  perf_begin_sample (writer, id, time_ns, period, chain);
  perf_end (writer);
}

/* It is 0x1000 bytes long. */
static void
add_mapping (TrcPerfWriter *writer, gint64 time_ns, guint64 begin, const char *path)
{
  perf_begin (writer, 10, g_str_has_prefix (path, "[kernel") ? 1 : 2);
  perf_put (writer, 4, writer->pid);
  perf_put (writer, 4, writer->tid);
  perf_put (writer, 8, begin);
  perf_put (writer, 8, 0x1000);
  perf_put (writer, 8 + 24 + 8, 0);
  perf_put_text (writer, path, 8);
  perf_end_at (writer, time_ns);
}

static void
add_comm (TrcPerfWriter *writer, gint64 time_ns, guint misc, const char *name)
{
  perf_begin (writer, 3, misc);
  perf_put (writer, 4, writer->pid);
  perf_put (writer, 4, writer->tid);
  perf_put_text (writer, name, 8);
  perf_end_at (writer, time_ns);
}

/* A fork (7) from thread 7, or an exit (4). */
static void
add_life (TrcPerfWriter *writer, guint type, gint64 time_ns)
{
  perf_begin (writer, type, 0);
  perf_put (writer, 4, writer->pid);
  perf_put (writer, 4, 7);
  perf_put (writer, 4, writer->tid);
  perf_put (writer, 4, 7);
  perf_put (writer, 8, (guint64) time_ns);
  perf_end_at (writer, time_ns);
}

static void
add_switch_record (TrcPerfWriter *writer, gint64 time_ns, guint32 tid, guint misc)
{
  writer->tid = tid;
  perf_begin (writer, 14, misc);
  perf_end_at (writer, time_ns);
}

static void
add_sched_switch (TrcPerfWriter *writer, gint64 time_ns, guint32 tid, guint state, guint32 next_tid)
{
  writer->pid = tid != 0 ? 7 : 0;
  writer->tid = tid;
  perf_begin_raw (writer, PERF_SWITCH, time_ns, 16);
  perf_put (writer, 4, tid);
  perf_put (writer, 4, next_tid);
  perf_put (writer, 8, state);
  perf_end_raw (writer);
}

static void
add_waking (TrcPerfWriter *writer, gint64 time_ns, guint32 tid, guint32 woken_tid)
{
  writer->tid = tid;
  perf_begin_raw (writer, PERF_WAKING, time_ns, 4);
  perf_put (writer, 4, woken_tid);
  perf_end_raw (writer);
}

static const char *
save (const TrcPerfWriter *writer, gboolean is_pipe)
{
  g_autoptr (GString) bytes = trc_perf_writer_finish (writer, is_pipe);

  return trc_test_save ("perf.data", bytes->str, bytes->len);
}

static TrcDocument *
load (const TrcPerfWriter *writer)
{
  return trc_test_load (save (writer, FALSE), NULL);
}

static TrcDocument *
load_text (const char *text)
{
  return trc_test_load (trc_test_save ("perf.txt", text, strlen (text)), NULL);
}

/* A line for each: "TIME TID EVENT WEIGHT DURATION OUTERMOST;…". */
static char *
describe_samples (TrcDocument *document)
{
  const TrcModel *model = trc_document_get_model (document);
  const TrcStackSamples *samples = trc_profile_load (model->profile, NULL, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < samples->length; i++)
    {
      TrcStackSample sample = trc_stack_samples_get (samples, i);
      g_autofree const char **functions = trc_call_site_list_functions (sample.site);
      g_autofree char *stack = g_strjoinv (";", (char **) functions);

      g_string_append_printf (
          text, "%lld %d %s %lld %lld %s\n",
          (long long) trc_store_get_time (model->marks.store, sample.event), (int) sample.tid,
          trc_store_get_signature (model->marks.store, sample.event)->name->text,
          (long long) sample.weight, (long long) sample.duration_ns, stack);
    }

  return g_string_free (text, FALSE);
}

/* "STATE BEGIN-END" in milliseconds, and "<TID" after a sleep that a thread ended. */
static char *
describe_states (TrcDocument *document, gint64 tid)
{
  const TrcModel *model = trc_document_get_model (document);
  g_auto (TrcEvent) buffer = { 0 };
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < model->threads->len; i++)
    {
      const TrcThread *thread = model->threads->pdata[i];

      for (guint k = 0;
           thread->tid == tid && thread->states != NULL && k < thread->states->lanes[0].length; k++)
        {
          TrcMark mark = trc_model_get_mark_at (model, thread->states, 0, k);
          const char *name = mark.signature->name->text;
          const TrcThread *waker = strchr ("SB", *name) != NULL
                                       ? trc_model_find_waker (model, &mark, &buffer).thread
                                       : NULL;

          g_string_append_printf (text, "%s%.4s %d-%d", k > 0 ? ", " : "", name,
                                  (int) (mark.time.begin_ns / MS), (int) (mark.time.end_ns / MS));
          if (waker != NULL)
            g_string_append_printf (text, "<%d", (int) waker->tid);
        }
    }

  return g_string_free (text, FALSE);
}

static char *
run (const char *command, const char *path)
{
  g_auto (TrcOutcome) outcome = trc_test_run ("TRACERY_CLI", command, "--json", path, NULL);

  assert_int_equal (outcome.status, 0);
  return g_steal_pointer (&outcome.out);
}

#define TWO_SAMPLES "20 7 cpu-clock 5 5 app+0x20;app+0x10\n30 7 cpu-clock 6 6 app+0x30\n"

static void
add_two_samples (TrcPerfWriter *writer)
{
  add_sample (writer, PERF_CLOCK, 30, 6, CHAIN (0x1030));
  add_mapping (writer, 10, 0x1000, "/app");
  add_sample (writer, PERF_CLOCK, 20, 5, CHAIN (0x1010, 0x1020));
}

static void
test_files_and_pipes_of_either_byte_order_are_read (void **state)
{
  for (int i = 0; i < 4; i++)
    {
      g_auto (TrcPerfWriter) writer = trc_perf_writer_new (i & 1);
      g_autoptr (TrcDocument) document = NULL;

      add_two_samples (&writer);
      document = trc_test_load (save (&writer, i >> 1), NULL);
      assert_made_string (describe_samples (document), TWO_SAMPLES);
      assert_made_string (trc_test_describe_problems (document), "");
    }
}

/* The stream never ends, and a record lies across its parts. */
static void
test_compressed_records_are_one_stream (void **state)
{
  g_auto (TrcPerfWriter) plain = trc_perf_writer_new (FALSE);
  g_auto (TrcPerfWriter) packed = trc_perf_writer_new (FALSE);
  g_autoptr (TrcDocument) document = NULL;
  ZSTD_CCtx *context = ZSTD_createCCtx ();

  add_two_samples (&plain);
  for (gsize at = 0; at < plain.data->len; at += 100)
    {
      char part[256];
      ZSTD_outBuffer out = { part, sizeof part };

      assert_int_equal (ZSTD_compressStream2 (context, &out,
                                              &(ZSTD_inBuffer){ plain.data->str + at,
                                                                MIN (100, plain.data->len - at) },
                                              ZSTD_e_flush),
                        0);
      perf_begin (&packed, at == 0 ? 81 : 83, 0);
      perf_put (&packed, at == 0 ? 0 : 8, out.pos);
      g_string_append_len (packed.data, part, (gssize) out.pos);
      perf_put (&packed, at == 0 ? 0 : 3, 0);
      perf_end (&packed);
    }
  ZSTD_freeCCtx (context);

  document = load (&packed);
  assert_made_string (describe_samples (document), TWO_SAMPLES);
  assert_made_string (trc_test_describe_problems (document), "");
}

static void
test_mappings_and_names_follow_forks_and_execs (void **state)
{
  g_auto (TrcPerfWriter) writer = trc_perf_writer_new (FALSE);
  g_autoptr (TrcDocument) document = NULL;
  const TrcTasks *tasks;

  writer.pid = writer.tid = 8;
  add_comm (&writer, 50, MISC_EXEC, "ls");
  add_mapping (&writer, 51, 0x1000, "/ls");
  add_life (&writer, 7, 20);
  for (gint64 time_ns = 40; time_ns <= 60; time_ns += 20)
    add_sample (&writer, PERF_CLOCK, time_ns, 1, CHAIN (0x1010, 0x2020, 0x3030));

  writer.pid = writer.tid = 7;
  add_comm (&writer, 0, 0, "sh");
  add_mapping (&writer, 0, 0x1000, "/app");
  add_mapping (&writer, 0, 0x2000, "/old");
  add_mapping (&writer, 30, 0x3000, "/later");
  writer.tid = 9;
  add_life (&writer, 7, 35);
  add_sample (&writer, PERF_CLOCK, 70, 1, CHAIN (0x1010, 0x3030));

  document = load (&writer);
  assert_made_string (describe_samples (document),
                      "40 8 cpu-clock 1 1 [unknown];old+0x20;app+0x10\n"
                      "60 8 cpu-clock 1 1 [unknown];[unknown];ls+0x10\n"
                      "70 9 cpu-clock 1 1 later+0x30;app+0x10\n");
  tasks = ((TrcSource *) trc_document_get_model (document)->marks.store->sources->pdata[0])
              ->trace->tasks;
  assert_string_equal (trc_tasks_lookup (tasks, 8, 8)->name, "ls");
  assert_string_equal (trc_tasks_lookup (tasks, 7, 9)->name, "sh");
  assert_string_equal (trc_profile_load (trc_document_get_model (document)->profile, NULL, NULL)
                           ->unnamed[0]
                           .build_id,
                       "0102030405060708090a0b0c0d0e0f1011121314");
}

static void
test_another_kernel_gets_no_names (void **state)
{
  g_auto (TrcPerfWriter) writer = trc_perf_writer_new (FALSE);
  g_autoptr (TrcDocument) document = NULL;
  TrcKernelSymbols *running = trc_kernel_symbols_new ();

  assert_null (trc_kernel_symbols_find (running, "0102", 0x100000));
  trc_kernel_symbols_free (running);

  add_mapping (&writer, 0, 0xffffffff81000000, "[kernel.kallsyms]_text");
  add_sample (&writer, PERF_CLOCK, 1, 1, CHAIN (0xffffffff81000100));
  document = load (&writer);
  assert_made_string (describe_samples (document), "1 7 cpu-clock 1 1 [kernel]\n");
}

/* The first sample of cycles comes early, while the kernel seeks the period. */
static void
test_only_the_best_timer_stands_for_time (void **state)
{
  g_auto (TrcPerfWriter) writer = trc_perf_writer_new (FALSE);
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *flame = NULL;
  g_autofree char *script = NULL;
  g_autoptr (TrcFolder) folder = NULL;
  g_auto (TrcOutcome) counted = { 0 };

  add_sample (&writer, PERF_CYCLES, 1, 600, NULL);
  add_sample (&writer, PERF_CYCLES, 2, 3000, NULL);
  add_sample (&writer, PERF_CYCLES, 3, 3100, NULL);
  add_sample (&writer, PERF_FAULTS, 4, 9, NULL);
  add_sample (&writer, PERF_FAULTS, 5, 8, NULL);
  document = load (&writer);
  assert_made_string (describe_samples (document),
                      "1 7 cycles 600 250000 [unknown]\n2 7 cycles 3000 1000000 [unknown]\n3 7 "
                      "cycles 3100 1000000 [unknown]\n"
                      "4 7 page-faults 9 0 [unknown]\n5 7 page-faults 8 0 [unknown]\n");

  add_sample (&writer, PERF_CLOCK, 6, 4242, NULL);
  flame = run ("flame", save (&writer, FALSE));
  assert_contains (flame, "\"total\":4242");

  assert_true (trc_is_profile (trc_document_get_model (document)));

  /* Sysprof's format has only one kind of sample. */
  folder = trc_folder_new ();
  script = g_strdup_printf (
      "$TRACERY_CLI convert --to sysprof -o out '%s'; $TRACERY_CLI samples --json out | wc -l",
      save (&writer, FALSE));
  assert_made_string (trc_folder_run_ok (folder, script), "1\n");

  g_string_truncate (writer.data, 0);
  add_two_samples (&writer);
  counted =
      trc_test_run ("TRACERY_CLI", "flame", "--json", "--samples", save (&writer, FALSE), NULL);
  assert_contains (counted.out, "\"total\":2,");
}

static void
test_samples_that_differ_only_in_period_keep_their_weights (void **state)
{
  g_auto (TrcPerfWriter) writer = trc_perf_writer_new (FALSE);
  g_autoptr (TrcDocument) document = NULL;
  const TrcStackSamples *samples;

  for (guint i = 0; i < 100; i++)
    add_sample (&writer, PERF_CYCLES, 1 + i, 1000 + i * 37 % 100, NULL);

  document = load (&writer);
  samples = trc_profile_load (trc_document_get_model (document)->profile, NULL, NULL);
  assert_int_equal (samples->n_groups, 1);
  for (guint i = 0; i < 100; i++)
    assert_int_equal (trc_stack_samples_get (samples, i).weight, 1000 + i * 37 % 100);
}

static void
test_tracepoints_have_their_fields (void **state)
{
  for (int is_big_endian = 0; is_big_endian < 2; is_big_endian++)
    {
      g_auto (TrcPerfWriter) writer = trc_perf_writer_new (is_big_endian);
      g_autoptr (TrcDocument) document = NULL;
      g_autofree char *events = NULL;

      writer.own_fields = PERF_FIELD ("short low", 8, 2, 1) PERF_FIELD ("char comm[2]", 10, 2, 1)
          PERF_FIELD ("u16 pair[2]", 12, 4, 0) PERF_FIELD ("__data_loc char[] path", 16, 4, 1)
              PERF_FIELD ("__rel_loc char[] near", 20, 4, 1) PERF_FIELD ("int beyond", 400, 4, 1);
      perf_begin_raw (&writer, PERF_OWN, 5, 20);
      perf_put (&writer, 2, (guint64) -2);
      g_string_append (writer.data, "sh");
      perf_put (&writer, 2, 1);
      perf_put (&writer, 2, 65535);
      perf_put (&writer, 4, 4 << 16 | 24);
      perf_put (&writer, 4, 3 << 16 | 1);
      perf_put_text (&writer, "/ab", 1);
      perf_end_raw (&writer);

      document = load (&writer);
      assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                          "sched:own 5+0 @0");
      events = run ("events", save (&writer, is_big_endian));
      assert_contains (events, "\"low\":-2,\"comm\":\"sh\",\"pair\":[1,65535],\"path\":\"/"
                               "ab\",\"near\":\"ab\",\"beyond\":null");
    }
}

static void
test_whole_cpus_give_states_and_wakers (void **state)
{
  g_auto (TrcPerfWriter) writer = trc_perf_writer_new (FALSE);
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *marks = NULL;

  add_sched_switch (&writer, 10 * MS, 0, 0, 7);
  add_sched_switch (&writer, 20 * MS, 7, 2, 8);
  add_waking (&writer, 30 * MS, 8, 7);
  add_sched_switch (&writer, 40 * MS, 8, 1, 7);
  add_sched_switch (&writer, 50 * MS, 7, 16, 0);

  document = load (&writer);
  assert_made_string (describe_states (document, 7),
                      "Runn 10-20, Bloc 20-30<8, Wait 30-40, Runn 40-50");
  marks = run ("marks", save (&writer, FALSE));
  assert_contains (marks, "\"CPU 0\"");
}

/* Thread 99 is not recorded, and nor is whoever ends the second sleep. */
static void
test_a_process_gets_states_from_its_switch_records (void **state)
{
  g_auto (TrcPerfWriter) writer = trc_perf_writer_new (FALSE);
  g_autoptr (TrcDocument) without = NULL;
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *notice = NULL;

  add_sched_switch (&writer, 20 * MS, 7, 2, 99);
  add_waking (&writer, 30 * MS, 8, 7);
  add_waking (&writer, 31 * MS, 8, 99);
  without = load (&writer);
  assert_made_string (describe_states (without, 7), "");
  notice = trc_test_describe_problems (without);
  assert_contains (notice, "--switch-events");

  add_switch_record (&writer, 15 * MS, 8, 0);
  add_switch_record (&writer, 20 * MS + 5, 7, MISC_OUT);
  add_comm (&writer, 10 * MS, MISC_EXEC, "app");
  add_switch_record (&writer, 40 * MS, 7, 0);
  add_switch_record (&writer, 50 * MS, 7, MISC_OUT | MISC_PREEMPTED);
  add_switch_record (&writer, 60 * MS, 7, 0);
  add_switch_record (&writer, 70 * MS, 7, MISC_OUT);
  add_switch_record (&writer, 80 * MS, 7, 0);
  add_life (&writer, 4, 90 * MS);
  add_switch_record (&writer, 99 * MS, 8, MISC_OUT);

  document = load (&writer);
  assert_made_string (describe_states (document, 7),
                      "Runn 10-20, Bloc 20-30<8, Wait 30-40, Runn 40-50, Wait 50-60, Runn 60-70, "
                      "Slee 70-80, Runn 80-90");
  assert_made_string (describe_states (document, 99), "");
}

static void
test_losses_count_once (void **state)
{
  g_auto (TrcPerfWriter) writer = trc_perf_writer_new (FALSE);
  g_autoptr (TrcDocument) document = NULL;
  const GArray *losses;

  add_two_samples (&writer);
  for (guint type = 2; type <= 13; type += 11)
    {
      perf_begin (&writer, type, 0);
      perf_put (&writer, type == 2 ? 8 : 0, PERF_CLOCK);
      perf_put (&writer, 8, 31);
      perf_end_at (&writer, type == 2 ? 25 : 0);
    }

  document = load (&writer);
  losses = trc_document_get_model (document)->marks.store->losses;
  assert_int_equal (losses->len, 1);
  assert_int_equal (g_array_index (losses, TrcMessage, 0).count, 31);
  assert_int_equal (g_array_index (losses, TrcMessage, 0).duration_ns, 5);
}

static void
assert_keeps (const GString *bytes, gsize length, guint n_events, const char *problem)
{
  g_autoptr (TrcDocument) document =
      trc_test_load (trc_test_save ("damaged", bytes->str, length), NULL);
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_int_equal (trc_document_get_model (document)->marks.store->n_events, n_events);
  assert_contains (problems, problem);
  assert_true (trc_problems_has_damage (trc_document_get_problems (document)));
}

static void
test_damage_costs_only_its_records (void **state)
{
  /* The header with its seven events takes 944 bytes, and each sample 72. */
  const gsize data = 944, third = data + 144;
  g_auto (TrcPerfWriter) writer = trc_perf_writer_new (FALSE);
  g_autoptr (GString) bytes = NULL;
  g_autoptr (GError) error = NULL;

  for (int i = 1; i <= 9; i++)
    add_sample (&writer, PERF_CLOCK, i, 1, NULL);
  bytes = trc_perf_writer_finish (&writer, FALSE);

  assert_null (trc_test_load (trc_test_save ("cut", bytes->str, 200), &error));
  assert_contains (error->message, "inside its header");
  assert_keeps (bytes, third + 10, 2, "The last record is cut off (at byte 1088; 10 bytes lost)");
  assert_keeps (bytes, bytes->len - 10, 9, "A description of the recording is cut off");

  /* A size that would swallow the next record. */
  bytes->str[third + 6] = (char) 144;
  assert_keeps (bytes, bytes->len, 8,
                "Damaged records were left out (at byte 1088; 72 bytes lost)");

  /* perf writes the size of the data when it ends. */
  memset (bytes->str + 48, 0, 8);
  assert_keeps (bytes, third, 2, "perf did not finish the file");
}

/* The third frame pointer leads to the secret, as if that were a return address. */
static void
test_a_copy_of_the_stack_gives_callers_and_nothing_else (void **state)
{
  const guint64 secret = 0x5445524345535f4d,
                stack[] = { secret, 0x8018, 0x1020, 0x8028, 0x1030, 0, secret, secret };
  const guint64 registers[20] = { secret, secret, [6] = 0x8008, 0x8000, 0x1010, secret };
  g_auto (TrcPerfWriter) writer = trc_perf_writer_new (FALSE);
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (GString) bytes = NULL;

  add_mapping (&writer, 1, 0x1000, "/app");
  perf_begin_sample (&writer, PERF_DWARF, 2, 1, NULL);
  perf_put (&writer, 8, 2);
  for (gsize i = 0; i < G_N_ELEMENTS (registers); i++)
    perf_put (&writer, 8, registers[i]);
  perf_put (&writer, 8, sizeof stack);
  for (gsize i = 0; i < G_N_ELEMENTS (stack); i++)
    perf_put (&writer, 8, stack[i]);
  perf_put (&writer, 8, sizeof stack);
  perf_end (&writer);

  document = load (&writer);
  assert_made_string (describe_samples (document),
                      "2 7 task-clock 1 1 app+0x30;app+0x20;app+0x10\n");

  /* As bytes, in decimal, as a number or bytes in hexadecimal, and in Base64 at each alignment. */
  bytes = trc_perf_writer_finish (&writer, FALSE);
  trc_folder_write (folder, "t", bytes->str, (gssize) bytes->len);
  assert_made_string (
      trc_folder_run_ok (
          folder,
          "for to in ctf sysprof chrome-json; do $TRACERY_CLI convert --to $to -o $to t; done\n"
          "$TRACERY_CLI events t >table; $TRACERY_CLI events --json t >json\n"
          "grep -q app+0x30 chrome-json; grep -q task-clock json\n"
          "grep -rliE "
          "\"M_SECRET|$((0x5445524345535f4d))|5445524345535f4d|4d.?5f.?53.?45|TV9TRUNS|U0VDUkVU|"
          "X1NFQ1JF\" ."),
      "./t\n");
}

static void
test_what_perf_has_just_recorded_is_read (void **state)
{
  TrcFolder *folder = trc_folder_new ();
  TrcOutcome recording = trc_folder_run (
      folder,
      "record () { perf record -q -N --no-bpf-event -e cpu-clock:u -F 499 \"$@\" $SAMPLED; }\n"
      "record --no-period --no-timestamp -o bare\n"
      "record -g -o pointers; [ $(uname -m) != x86_64 ] || record --call-graph dwarf -o dwarf");
  gboolean is_allowed = recording.status == 0;

  trc_outcome_clear (&recording);
  if (!is_allowed)
    {
      trc_folder_free (folder);
      skip ();
    }

  for (int is_dwarf = 0; is_dwarf < 2; is_dwarf++)
    {
      g_autofree char *path = g_build_filename (folder, is_dwarf ? "dwarf" : "pointers", NULL);
      g_autoptr (TrcDocument) document =
          g_file_test (path, G_FILE_TEST_EXISTS) ? trc_test_load (path, NULL) : NULL;
      const TrcStackSamples *samples =
          document != NULL
              ? trc_profile_load (trc_document_get_model (document)->profile, NULL, NULL)
              : NULL;
      guint n_right = 0;

      for (guint i = 0; samples != NULL && i < samples->length; i++)
        {
          g_autofree const char **functions =
              trc_call_site_list_functions (trc_stack_samples_get (samples, i).site);

          /* The program has no frame pointers. */
          n_right += g_strv_contains (functions, "main") &&
                     (!is_dwarf || g_str_equal (functions[0], "_start"));
        }

      assert_true (samples == NULL || (n_right > 20 && n_right > samples->length / 2));
      assert_true (document == NULL ||
                   !trc_problems_has_damage (trc_document_get_problems (document)));
    }

  /* Without a period, a sample stands for that of the frequency. */
  assert_made_string (
      trc_folder_run_ok (folder,
                         "$TRACERY_CLI samples --json bare | grep -o '\"dur\":[0-9]*' | sort -u"),
      "\"dur\":2004008\n");

  trc_folder_free (folder);
}

static void
test_samples_explain_the_frames_of_a_capture (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  const char *path;

  for (int i = 1; i <= 40; i++)
    trc_syscap_add_mark (&capture, 16 * MS * (i + (i > 30 ? 5 : 0)), i == 30 ? 80 * MS : 2 * MS,
                         "frame", "");
  path = trc_test_save ("capture", capture.bytes->data, capture.bytes->len);

  for (int is_monotonic = 0; is_monotonic < 2; is_monotonic++)
    {
      g_auto (TrcPerfWriter) writer = trc_perf_writer_new (FALSE);
      g_auto (TrcOutcome) outcome = { 0 };
      const char *profile;

      writer.is_monotonic = is_monotonic;
      add_mapping (&writer, MS, 0x1000, "/app");
      for (int i = 0; i < 80; i++)
        add_sample (&writer, PERF_CLOCK, (480 + i) * MS, MS, CHAIN (0x1010));

      profile = save (&writer, FALSE);
      outcome = trc_test_run ("TRACERY_CLI", "frames", "--mark", "frame",
                              is_monotonic ? path : profile, is_monotonic ? profile : path, NULL);
      assert_contains (outcome.out, "app+0x10");
      assert_int_equal (strstr (outcome.err, "clock") == NULL, is_monotonic);
    }
}

static void
test_text_is_read_in_its_common_shapes (void **state)
{
  static const char *const cases[][2] = {
    { "# ========\n# os release : 6.1\n#\n"
      "worker: 2 9 1.000002:  500 cpu-clock:ppp: \n"
      "\t  63c _Z4betav+0x1c (/a (deleted))\n\t  695 f(int (*) ()) (inlined)\n  a.c:12\n"
      "\t21b97 [unknown] (/lib/libc.so.6)\n\t    0 [unknown] ([unknown])\n\n",
      "1000002000 9 cpu-clock:ppp 500 500 [unknown];[libc.so.6];f(int (*) ());beta()\n" },
    { "   cc1  7/9 [001]  1.000000003:  3 page-faults:  ffffffff817d6351 [unknown] "
      "([kernel.kallsyms])\n"
      "   cc1  7/9 [001]  1.000000004: PERF_RECORD_MMAP2 7/9: [0x1000(0x1000) @ 0]: r-xp /a\n"
      "   cc1  7/9 [001]  1.000000005:  4 page-faults:  7f4217136ba0 4005d0 add+0x0 (/a)\n",
      "1000000003 9 page-faults 3 0 [kernel]\n1000000005 9 page-faults 4 0 add\n" },
    { "java 9 2.000000: cpu_core/cycles/u:\r\n\t4005d0 run\r\n\r\njava 9 2.001000: "
      "cpu_core/cycles/u:\r\n\r\n",
      "2000000000 9 cpu_core/cycles/u 1 1000000 run\n2001000000 9 cpu_core/cycles/u 1 1000000 \n" },
    { "a 9 3.000000:\n\t4005d0 run (/a)\n", "3000000000 9 sample 1 0 run\n" },
    { "a 9 [000] 3.000000: x:y: n=1 ffffffff817d6351 f+0x1 ([kernel.kallsyms])\n",
      "3000000000 9 x:y 1 0 f\n" },

    /* With the fields addr, insn, misc, uregs and srccode. */
    { "a 9 3.000000: 1 page-faults: 7ffffc8a0f60 [unknown] ([stack]) 4005d0 decade (/a)\n"
      "a 9 3.000001: 1 page-faults: 4005d0 f+0x1 (/a) ilen: 2 insn: 41 56\n"
      "a 9 [001] U 3.000002: 1 page-faults:\n\t4005d0 g (/a)\n ABI:2 SP:0x7f\n|12  g ();\n",
      "3000000000 9 page-faults 1 0 decade\n3000001000 9 page-faults 1 0 f\n"
      "3000002000 9 page-faults 1 0 g\n" },

    /* Of two rates of one clock, only one stands for time. */
    { "a 9 3.000000: 5 cpu-clock:k: 4005d0 f\na 9 3.000001: 6 cpu-clock:u: 4005d0 f\n",
      "3000000000 9 cpu-clock:k 5 5 f\n3000001000 9 cpu-clock:u 6 6 f\n" },
    { "a 9 3.000000: 5 cpu-clock: 4005d0 f\na 9 3.000001: 6 cpu-clock/period=6/: 4005d0 f\n",
      "3000000000 9 cpu-clock 5 5 f\n3000001000 9 cpu-clock/period=6/ 6 0 f\n" },

    /* simpleperf has left out the leading zeros of its microseconds. */
    { "Gecko\t9 [007] 4.8374:\t\t1000 task-clock:u:\n        b3cea6c4\tLock::unlock() (/libc.so)\n",
      "4008374000 9 task-clock:u 1000 1000 Lock::unlock()\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TrcDocument) document = load_text (cases[i][0]);

      assert_made_string (describe_samples (document), cases[i][1]);
      assert_made_string (trc_test_describe_problems (document), "");
    }
}

static void
test_text_gives_states_and_wakers (void **state)
{
  g_autoptr (TrcDocument) whole =
      load_text ("swapper 0 [000] 0.010000: sched:sched_switch: swapper/0:0 [120] R ==> a:7 [120]\n"
                 "a 7 [000] 0.020000: sched:sched_switch: prev_comm=a prev_pid=7 prev_prio=120 "
                 "prev_state=D ==> next_comm=b next_pid=8 next_prio=120\n"
                 "b 8 [000] 0.030000: sched:sched_waking: comm=a pid=7 prio=120 target_cpu=000\n"
                 "b 8 [000] 0.040000: sched:sched_switch: b:8 [120] S ==> a:7 [120]\n"
                 "a 7 [000] 0.045000: syscalls:sys_enter_read: fd: 0x00000003\n"
                 "a 7 [000] 0.050000: syscalls:sys_exit_read: 0x1\n");
  g_autoptr (TrcDocument) own = load_text ("a 7 0.010000: PERF_RECORD_SWITCH IN\n"
                                           "a 7 0.020000: PERF_RECORD_SWITCH OUT preempt\n"
                                           "a 7 0.030000: PERF_RECORD_SWITCH IN\n"
                                           "a 7 0.040000: PERF_RECORD_EXIT(7:7):(1:1)\n"
                                           "a 8 0.050000: PERF_RECORD_SWITCH IN\n");
  g_autofree char *marks = trc_test_describe_marks (trc_document_get_model (whole));

  assert_made_string (describe_states (whole, 7),
                      "Runn 10-20, Bloc 20-30<8, Wait 30-40, Runn 40-50");
  assert_contains (marks, "read 45000000+5000000");
  assert_made_string (describe_states (own, 7), "Runn 10-20, Wait 20-30, Runn 30-40");
}

static void
test_a_damaged_head_costs_only_its_sample (void **state)
{
  g_autoptr (TrcDocument) document = load_text ("a 9 1.000000: 5 cpu-clock:\n\t10 f (/a)\n"
                                                "cc1 9 1.0?0000: 5 cpu-clock:\n\t10 g (/a)\n\n"
                                                "a 9 3.000000: 5 cpu-clock:\n\t10 h (/a)\n");
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_made_string (describe_samples (document),
                      "1000000000 9 cpu-clock 5 5 f\n3000000000 9 cpu-clock 5 5 h\n");
  assert_contains (problems, "A line cannot be read as an event (at byte 38");
}

static void
test_an_archive_without_a_magic_number_is_no_text (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autoptr (TrcDocument) document = NULL;

  g_free (trc_folder_run_ok (folder,
                             "printf 'a 9 %d.000000: cycles:\\n' 1 2 >t; tar cf x --format=v7 t"));
  document = trc_folder_load (folder, "x", NULL);
  assert_made_string (trc_test_describe_problems (document), "");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_files_and_pipes_of_either_byte_order_are_read),
    cmocka_unit_test (test_compressed_records_are_one_stream),
    cmocka_unit_test (test_mappings_and_names_follow_forks_and_execs),
    cmocka_unit_test (test_another_kernel_gets_no_names),
    cmocka_unit_test (test_only_the_best_timer_stands_for_time),
    cmocka_unit_test (test_samples_that_differ_only_in_period_keep_their_weights),
    cmocka_unit_test (test_tracepoints_have_their_fields),
    cmocka_unit_test (test_whole_cpus_give_states_and_wakers),
    cmocka_unit_test (test_a_process_gets_states_from_its_switch_records),
    cmocka_unit_test (test_losses_count_once),
    cmocka_unit_test (test_damage_costs_only_its_records),
    cmocka_unit_test (test_a_copy_of_the_stack_gives_callers_and_nothing_else),
    cmocka_unit_test (test_what_perf_has_just_recorded_is_read),
    cmocka_unit_test (test_samples_explain_the_frames_of_a_capture),
    cmocka_unit_test (test_text_is_read_in_its_common_shapes),
    cmocka_unit_test (test_text_gives_states_and_wakers),
    cmocka_unit_test (test_an_archive_without_a_magic_number_is_no_text),
    cmocka_unit_test (test_a_damaged_head_costs_only_its_sample),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
