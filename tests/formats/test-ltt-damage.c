#include "formats/trc-ltt-writer.h"

#define HEADER_SIZE 68
#define BUFFER_SIZE 256
#define TICK_SIZE 8
#define TICKS_PER_BUFFER 4
#define N_BUFFERS 3

static TrcLttWriter
new_metadata (TrcLttLayout layout)
{
  TrcLttWriter metadata = trc_ltt_writer_new (layout);

  trc_ltt_writer_define (&metadata, 0, "tick", "n %d");
  trc_ltt_writer_define (&metadata, 1, "text", "at %p text %s");
  trc_ltt_writer_define (&metadata, 2, "strange", "x %f");
  trc_ltt_writer_end_buffer (&metadata, 0);
  return metadata;
}

static TrcLttWriter
new_ticks (void)
{
  TrcLttWriter kernel = trc_ltt_writer_new ((TrcLttLayout){ 0 });

  for (guint64 i = 0; i < N_BUFFERS; i++)
    {
      if (i > 0)
        trc_ltt_writer_begin_buffer (&kernel, 10 * i);
      for (guint64 j = 0; j < TICKS_PER_BUFFER; j++)
        trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, 10 * i + j, "4", j);
      trc_ltt_writer_end_buffer (&kernel, 10 * i + 9);
    }

  return kernel;
}

static TrcDocument *
load (void **state, const TrcLttWriter *kernel)
{
  g_auto (TrcLttWriter) metadata = new_metadata (kernel->layout);

  trc_ltt_writer_save (&metadata, state, "t/metadata_0");
  trc_ltt_writer_save (kernel, state, "t/kernel_0");
  return trc_ltt_load (state, "t", NULL);
}

static void
assert_outcome (void **state, const TrcLttWriter *kernel, guint n_marks, const char *problems)
{
  g_autoptr (TrcDocument) document = load (state, kernel);

  assert_made_string (trc_test_describe_problems (document), problems);
  assert_int_equal (trc_document_get_model (document)->n_marks, n_marks);
}

static void
test_a_cut_at_any_byte_keeps_the_whole_events (void **state)
{
  for (guint size = 0; size <= N_BUFFERS * BUFFER_SIZE; size++)
    {
      g_auto (TrcLttWriter) kernel = new_ticks ();
      g_autoptr (TrcDocument) document = NULL;
      guint rest = size % BUFFER_SIZE;
      guint n_last = rest > HEADER_SIZE ? (rest - HEADER_SIZE) / TICK_SIZE : 0;
      const TrcProblems *problems;

      g_byte_array_set_size (kernel.bytes, size);
      document = load (state, &kernel);
      problems = trc_document_get_problems (document);

      assert_int_equal (trc_document_get_model (document)->n_marks,
                        size / BUFFER_SIZE * TICKS_PER_BUFFER + MIN (n_last, TICKS_PER_BUFFER));
      assert_int_equal (trc_problems_get_length (problems), rest > 0);
      if (rest > 0)
        {
          const TrcProblem *problem = trc_problems_get (problems, 0);

          assert_contains (problem->description, "cut off");
          assert_string_equal (problem->file, "t/kernel_0");
          assert_int_equal (problem->first_offset + problem->lost_bytes, size);
        }
    }
}

static void
test_a_bad_header_costs_only_its_sub_buffer (void **state)
{
  /* The magic, the version, the alignment and the bytes used. */
  static const guint offsets[] = { 16, 20, 23, 55 };

  for (gsize i = 0; i < G_N_ELEMENTS (offsets); i++)
    for (guint start = 0; start <= BUFFER_SIZE; start += BUFFER_SIZE)
      {
        g_auto (TrcLttWriter) kernel = new_ticks ();
        g_autofree char *expected = g_strdup_printf (
            "t/kernel_0: Damaged sub-buffers were skipped (at byte %u; 256 bytes lost)", start);

        kernel.bytes->data[start + offsets[i]] = 0x55;
        assert_outcome (state, &kernel, 8, expected);
      }
}

static void
test_a_wrong_size_hides_nothing (void **state)
{
  g_auto (TrcLttWriter) kernel = new_ticks ();

  kernel.bytes->data[57] = 2;
  assert_outcome (state, &kernel, 12, "t/kernel_0: A sub-buffer states a wrong size (at byte 0)");
}

static void
test_a_file_that_ends_in_zeros_keeps_its_events (void **state)
{
  static const guint8 zeros[500];
  g_auto (TrcLttWriter) kernel = new_ticks ();

  g_byte_array_append (kernel.bytes, zeros, sizeof zeros);
  assert_outcome (
      state, &kernel, 12,
      "t/kernel_0: The end of the file is damaged or cut off (at byte 768; 500 bytes lost)");
}

static void
test_an_unknown_id_costs_the_rest_of_its_sub_buffer (void **state)
{
  g_auto (TrcLttWriter) kernel = new_ticks ();

  kernel.bytes->data[HEADER_SIZE + TICK_SIZE + 3] = 9 << 3;
  assert_outcome (state, &kernel, 9,
                  "t/kernel_0: An event that the metadata does not describe cost the rest of its "
                  "sub-buffer (at byte 76; 24 bytes lost)");
}

static void
test_a_stated_size_saves_what_follows (void **state)
{
  g_auto (TrcLttWriter) kernel = trc_ltt_writer_new ((TrcLttLayout){ 0 });
  g_autoptr (TrcDocument) document = NULL;

  trc_ltt_writer_add (&kernel, TRC_LTT_WITH_SIZE, 9, 1, "4", U64 (0));
  trc_ltt_writer_add (&kernel, TRC_LTT_WITH_SIZE, 2, 2, "8", U64 (0));
  trc_ltt_writer_add (&kernel, TRC_LTT_WITH_SIZE, 0, 3, "2", U64 (0));
  trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, 4, "4", U64 (7));
  trc_ltt_writer_end_buffer (&kernel, 5);
  document = load (state, &kernel);

  assert_made_string (trc_ltt_describe_events (document),
                      "2 kernel.strange\n3 kernel.tick\n4 kernel.tick n: 7\n");
  assert_made_string (
      trc_test_describe_problems (document),
      "t/kernel_0: An event that the metadata does not define was skipped (at byte 68; 12 bytes "
      "lost)\n"
      "t/kernel_0: An event has no usable format, and is shown without fields (at byte 80)\n"
      "t/kernel_0: An event is too short for its fields, and is shown without them (at byte 96)");
}

static void
test_a_clock_that_jumps_keeps_its_events (void **state)
{
  g_auto (TrcLttWriter) kernel = trc_ltt_writer_new ((TrcLttLayout){ 0 });

  trc_ltt_writer_add (&kernel, TRC_LTT_WITH_CYCLES, 0, G_MAXUINT64, "4", U64 (0));
  trc_ltt_writer_add (&kernel, TRC_LTT_WITH_CYCLES, 0, 900, "4", U64 (0));
  trc_ltt_writer_add (&kernel, TRC_LTT_WITH_CYCLES, 0, 100, "4", U64 (0));
  trc_ltt_writer_end_buffer (&kernel, 100);
  assert_outcome (state, &kernel, 2,
                  "t/kernel_0: An event has an impossible time, and is only listed among the "
                  "events (at byte 68)");
}

static void
assert_refused (void **state, const char *reason)
{
  g_autoptr (GError) error = NULL;

  assert_null (trc_ltt_load (state, "t", &error));
  assert_contains (error->message, reason);
}

static void
test_a_trace_without_usable_metadata_says_why (void **state)
{
  g_auto (TrcLttWriter) kernel = new_ticks ();
  g_auto (TrcLttWriter) metadata = new_metadata (kernel.layout);

  trc_ltt_writer_save (&kernel, state, "t/kernel_0");
  assert_refused (state, "t: The LTT trace has no metadata file");

  metadata.bytes->data[21] = 3;
  trc_ltt_writer_save (&metadata, state, "t/metadata_0");
  assert_refused (state, "t/metadata_0: The LTT trace has format version 2.3");

  g_byte_array_set_size (metadata.bytes, 10);
  trc_ltt_writer_save (&metadata, state, "t/metadata_0");
  assert_refused (state, "t/metadata_0: The metadata of the LTT trace is damaged");
}

static void
test_a_misnamed_file_is_reported (void **state)
{
  g_auto (TrcLttWriter) kernel = new_ticks ();

  trc_ltt_writer_save (&kernel, state, "t/kernel_0.old");
  assert_outcome (
      state, &kernel, 12,
      "t/kernel_0.old: The name of an LTT file must be its channel and CPU, like kernel_0");
}

static void
test_a_file_emptied_after_loading_has_no_fields (void **state)
{
  g_auto (TrcLttWriter) kernel = new_ticks ();
  g_autoptr (TrcDocument) document = load (state, &kernel);
  g_autofree char *events = NULL;

  g_byte_array_set_size (kernel.bytes, 0);
  trc_ltt_writer_save (&kernel, state, "t/kernel_0");
  events = trc_ltt_describe_events (document);

  assert_contains (events, "22 kernel.tick\n23 kernel.tick\n");
}

static void
test_seeded_damage_spares_the_other_files (void **state)
{
  for (guint32 seed = 0; seed < 1000; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      TrcLttLayout layout = { seed % 2 == 1, seed % 3 * 4, seed / 3 % 3 * 4 };
      g_auto (TrcLttWriter) metadata = new_metadata (layout);
      g_auto (TrcLttWriter) kernel = trc_ltt_writer_new (layout);
      g_autoptr (TrcDocument) document = NULL;
      g_autofree char *events = NULL;

      trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, 1, "4", U64 (42));
      for (guint i = 0; i < 9; i++)
        trc_ltt_writer_add (&kernel, TRC_LTT_WITH_CYCLES + i % 3, 1, 2 + i, "ls", U64 (i), "text");
      trc_ltt_writer_end_buffer (&kernel, 20);
      trc_ltt_writer_save (&kernel, state, "t/kernel_1");

      /* The damaged metadata declares other ids, so that the sound file's stay as they are. */
      g_byte_array_set_size (metadata.bytes, 0);
      trc_ltt_writer_begin_buffer (&metadata, 0);
      trc_ltt_writer_define (&metadata, 3, "more", "a #n2u%hu b %s c #p%lu d %zu");
      trc_ltt_writer_end_buffer (&metadata, 0);
      trc_ltt_writer_begin_buffer (&kernel, 20);
      trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 3, 21, "nsll", U64 (1), "b", U64 (2), U64 (3));
      trc_ltt_writer_end_buffer (&kernel, 30);

      for (guint i = 0; i < 1 + seed % 16; i++)
        {
          GByteArray *bytes = g_rand_boolean (random) ? kernel.bytes : metadata.bytes;

          bytes->data[g_rand_int (random) % bytes->len] = (guint8) g_rand_int (random);
        }

      trc_ltt_writer_save (&metadata, state, "t/metadata_1");
      document = load (state, &kernel);
      events = trc_ltt_describe_events (document);
      assert_contains (events, "1 kernel.tick n: 42\n");
      assert_contains (events, "10 kernel.text at: 0x8, text: “text”\n");
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    trc_ltt_test (test_a_cut_at_any_byte_keeps_the_whole_events),
    trc_ltt_test (test_a_bad_header_costs_only_its_sub_buffer),
    trc_ltt_test (test_a_wrong_size_hides_nothing),
    trc_ltt_test (test_a_file_that_ends_in_zeros_keeps_its_events),
    trc_ltt_test (test_an_unknown_id_costs_the_rest_of_its_sub_buffer),
    trc_ltt_test (test_a_stated_size_saves_what_follows),
    trc_ltt_test (test_a_clock_that_jumps_keeps_its_events),
    trc_ltt_test (test_a_trace_without_usable_metadata_says_why),
    trc_ltt_test (test_a_misnamed_file_is_reported),
    trc_ltt_test (test_a_file_emptied_after_loading_has_no_fields),
    trc_ltt_test (test_seeded_damage_spares_the_other_files),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
