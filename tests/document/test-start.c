/* The start of a large trace, and reading a file while it is still unpacked. */

#include <sys/stat.h>

#include "document/trc-specimens.h"

#define N_STEPS 160000
#define START_SIZE 32768

/* Over 20 MB of JSON: several pieces are read before all has arrived. */
#define N_ARRIVING_STEPS 300000

static TrcDocument *
load_start (const TrcFolder *folder, const char *name, gsize size)
{
  g_autoptr (GFile) file = g_file_new_build_filename (folder, name, NULL);
  g_autoptr (TrcLoader) whole = trc_loader_new (&file, 1);
  g_autoptr (TrcLoader) start = trc_loader_new_for_start (whole, size);

  return trc_loader_load (start, NULL, NULL);
}

static void
assert_is_start (const TrcFolder *folder, const char *name, gsize size, TrcDocument *whole)
{
  g_autoptr (TrcDocument) start = load_start (folder, name, size);
  g_autofree char *format = trc_document_dup_format (whole);
  const TrcModel *all = trc_document_get_model (whole), *part;

  assert_non_null (start);
  assert_true (trc_document_is_partial (start));
  part = trc_document_get_model (start);
  assert_in_range (part->n_marks, 20, all->n_marks / 2);
  assert_int_equal (part->time.begin_ns, all->time.begin_ns);
  assert_true (part->time.end_ns < all->time.end_ns);

  /* Firefox has the names of a thread's marks after them. */
  for (guint i = 0; i < part->n_marks && !g_str_equal (format, "firefox"); i += part->n_marks / 10)
    {
      TrcMark mark = trc_model_get_mark (part, i), same;
      TrcEventId event =
          trc_store_find_same_event (all->marks.store, part->marks.store, mark.event);

      assert_int_not_equal (event, TRC_EVENT_NONE);
      assert_true (trc_model_find_mark (all, event, &same));
      assert_int_equal (same.time.begin_ns, mark.time.begin_ns);
      assert_string_equal (trc_row_get_name (same.row), trc_row_get_name (mark.row));
    }
}

static void
test_the_start_is_part_of_the_whole (void **state)
{
  const TrcSpecimen *specimen = *state;
  g_autoptr (TrcFolder) folder =
      trc_specimen_save (specimen, N_STEPS, "some work that has a long name");
  g_autoptr (TrcDocument) whole = trc_folder_load (folder, "t", NULL);

  assert_false (trc_document_is_partial (whole));
  assert_is_start (folder, "t", START_SIZE / 4, whole);
  assert_null (load_start (folder, "t", 4 << 20));

  /* These two say last what their events are, and so have no start once they are packed. */
  if (g_str_equal (specimen->format, "perf") || g_str_equal (specimen->format, "trace-dat"))
    return;

  g_free (trc_folder_run_ok (folder,
                             specimen->is_folder ? "zip -qr1 packed t" : "gzip -1 <t >packed.zip"));
  assert_is_start (folder, "packed.zip", START_SIZE, whole);
}

static void
test_a_pipe_is_left_to_the_whole (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autofree char *path = g_build_filename (folder, "pipe", NULL);

  /* Reading it would wait for a writer. */
  assert_int_equal (mkfifo (path, 0600), 0);
  assert_null (load_start (folder, "pipe", START_SIZE));
}

static void
assert_same_when_packed (const TrcFolder *folder, const char *script)
{
  g_autofree char *both = g_strconcat (script, " >plain/t; zstd -qf -1 plain/t -o packed/t", NULL);
  g_autoptr (TrcDocument) plain = NULL;
  g_autoptr (TrcDocument) packed = NULL;
  g_autofree char *expected = NULL;

  g_free (trc_folder_run_ok (folder, both));
  plain = trc_folder_load (folder, "plain/t", NULL);
  packed = trc_folder_load (folder, "packed/t", NULL);
  expected = trc_summarise_document (plain);
  assert_made_string (trc_summarise_document (packed), expected);
  assert_string_equal (((TrcPart *) trc_document_get_parts (packed)->pdata[0])->fingerprint,
                       ((TrcPart *) trc_document_get_parts (plain)->pdata[0])->fingerprint);
}

static void
test_json_is_the_same_if_read_as_it_arrives (void **state)
{
  g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[1], N_ARRIVING_STEPS, "work");

  g_free (trc_folder_run_ok (folder, "mkdir plain packed"));
  assert_same_when_packed (folder, "cat t");
  assert_same_when_packed (folder, "head -c 17000001 t");
  assert_same_when_packed (folder, "sed '100000s/\"ts\":/\"ts\"/; 200000s/}}/}/' t");
  assert_same_when_packed (folder, "{ head -c 9000000 t; head -c 9000000 /dev/zero; }");
  assert_same_when_packed (folder,
                           "{ echo '{\"traceEvents\":'; cat t; echo ',\"systemTraceEvents\":"
                           "\"a-1 [000] 1.5: tracing_mark_write: B|1|b\\n\"}'; }");

  /* Its beginning does not tell what it is. */
  assert_same_when_packed (folder,
                           "{ echo '{\"other\":'; head -n 120000 t; echo '1],\"traceEvents\":';"
                           " head -n 500 t; echo '{}]}'; }");
}

int
main (void)
{
  struct CMUnitTest tests[TRC_N_SPECIMENS + 2] = {
    cmocka_unit_test (test_a_pipe_is_left_to_the_whole),
    cmocka_unit_test (test_json_is_the_same_if_read_as_it_arrives),
  };

  for (gsize i = 0; i < TRC_N_SPECIMENS; i++)
    tests[i + 2] =
        (struct CMUnitTest){ trc_specimens[i].format, test_the_start_is_part_of_the_whole,
                             .initial_state = (void *) &trc_specimens[i] };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
