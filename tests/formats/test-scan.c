/* The kit's scans, on a format in which '[' begins a record and ']' ends it. */

#include "formats/kit/trc-classes.h"
#include "formats/kit/trc-lines.h"
#include "support/trc-test.h"

static const TrcFormat format = { .name = "test" };

typedef struct
{
  TrcSource *source;
  TrcIntake intake;
  TrcProgress progress;
  TrcScan scan;
} Fixture;

static void
set_up (Fixture *self, const char *text)
{
  g_autoptr (TrcTraceClass) trace_class = trc_trace_class_new_with_clock ("clock");
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  *self = (Fixture){ trc_source_new (&format, trace_class, "file", bytes) };
  self->intake.segments = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_segment_free);
  self->intake.problems = trc_problems_new ();
  self->intake.progress = &self->progress;
  self->scan = (TrcScan){ self->source, &self->intake,
                          .deferred = g_array_new (TRUE, FALSE, sizeof (char)) };
}

static void
tear_down (Fixture *self)
{
  g_array_unref (self->scan.deferred);
  trc_problems_free (self->intake.problems);
  g_ptr_array_unref (self->intake.segments);
  trc_source_free (self->source);
}

static gsize
find_record (TrcScanner *scanner, gsize from, gsize limit)
{
  const char *text = trc_chars_from_bytes (scanner->source->bytes).begin;

  while (from < limit && text[from] != '[')
    from++;

  return from;
}

/* Defers the second byte of each record, and names thread 1 after it. */
static gsize
read_records (TrcScanner *scanner, gsize offset, gsize limit)
{
  TrcChars text = trc_chars_from_bytes (scanner->source->bytes);

  while (offset < limit && text.begin[offset] == '[')
    {
      TrcChars rest = { text.begin + offset + 1, text.end };

      if (scanner->is_guess && *rest.begin == 'g')
        return TRC_SCAN_GAVE_UP;
      if (*rest.begin == '!')
        trc_scanner_report (scanner, "Bad", offset, 0);

      g_array_append_val (scanner->deferred, *rest.begin);
      trc_task_notes_ensure (scanner->notes, 1, 1)->name = trc_chars_clip (rest, 1);
      trc_chars_take_until (&rest, "]");
      offset = (gsize) (rest.begin - text.begin);
    }

  return offset;
}

static void
test_wrong_guesses_leave_no_trace (void **state)
{
  static const char text[] = "[a][b [! [! [!][c][g][d [!][e]stop[!][f]";

  for (gsize piece_size = 1; piece_size <= sizeof text; piece_size++)
    {
      gsize offset = 0;
      Fixture self;

      set_up (&self, text);
      trc_scan_records (&self.scan, &(TrcRecordFuncs){ piece_size, find_record, read_records },
                        self.source->bytes, &offset, strlen (text));

      assert_string_equal (self.scan.deferred->data, "abcgde");
      assert_string_equal (text + offset, "stop[!][f]");
      assert_int_equal (trc_problems_get_length (self.intake.problems), 0);
      assert_string_equal (trc_tasks_lookup (self.source->trace->tasks, 1, 1)->name, "e");
      tear_down (&self);
    }
}

static gboolean
read_line (TrcScanner *scanner, TrcChars line, guint64 offset)
{
  g_array_append_val (scanner->deferred, *line.begin);
  return *line.begin != '!';
}

static void
test_a_line_end_may_straddle_two_pieces (void **state)
{
  for (gsize n_blank = (4 << 20) - 6; n_blank <= (4 << 20) - 2; n_blank++)
    {
      g_autofree char *blank = g_strnfill (n_blank, ' ');
      g_autofree char *text = g_strconcat (blank, "\na\r\n b\r!\nc\n", NULL);
      Fixture self;

      set_up (&self, text);
      trc_scan_lines (&self.scan, &(TrcLineFuncs){ read_line },
                      trc_get_file_text (self.source->bytes));

      assert_string_equal (self.scan.deferred->data, "ab!c");
      assert_int_equal (trc_problems_get_length (self.intake.problems), 1);
      assert_int_equal (trc_problems_get (self.intake.problems, 0)->first_offset, n_blank + 7);
      tear_down (&self);
    }
}

static void
test_a_number_may_be_a_time_since_1970 (void **state)
{
  TrcChars now = trc_chars_from_string ("1798615000000000000 ");
  TrcChars huge = trc_chars_from_string ("9223372036854775808");
  gint64 number;

  assert_true (trc_chars_take_number (&now, &number));
  assert_int_equal (number, G_GINT64_CONSTANT (1798615000000000000));
  assert_false (trc_chars_take_number (&huge, &number));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_wrong_guesses_leave_no_trace),
    cmocka_unit_test (test_a_line_end_may_straddle_two_pieces),
    cmocka_unit_test (test_a_number_may_be_a_time_since_1970),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
