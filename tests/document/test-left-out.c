/* What a folder or archive holds beside the traces that are read. */

#include "document/trc-specimens.h"

/* @script makes "x" out of the CTF trace "t". Returns the notices. */
static char *
load (const char *script)
{
  const TrcSpecimen *specimen = trc_specimens;
  g_autoptr (TrcFolder) folder = NULL;
  g_autoptr (TrcDocument) document = NULL;

  while (!g_str_equal (specimen->format, "ctf"))
    specimen++;

  folder = trc_specimen_save (specimen, 4, "step");
  trc_folder_write (folder, "a.json", "[{\"ph\":\"i\",\"name\":\"a\",\"ts\":1}]", -1);
  g_free (trc_folder_run_ok (folder, script));
  document = trc_folder_load (folder, "x", NULL);
  assert_false (trc_problems_has_damage (trc_document_get_problems (document)));
  return trc_test_describe_problems (document);
}

static void
assert_named (const char *script, const char *notice)
{
  g_autofree char *notices = load (script);

  assert_contains (notices, notice);
}

static void
test_a_trace_beside_a_folder_trace_is_named (void **state)
{
  assert_named ("mkdir x; mv t a.json x", "x/a.json: This file was left out");
  assert_named ("mkdir -p x/b; mv t x; gzip <a.json >x/b/c", "x/b/c: This file was left out");
  assert_named ("mv t x; mkdir x/b; mv a.json x/b", "x/b/a.json: This file was left out");
}

static void
test_a_trace_among_the_streams_is_no_damaged_stream (void **state)
{
  assert_made_string (load ("mv t x; mv a.json x"), "");
}

static void
test_files_in_other_formats_are_named (void **state)
{
  const char *notice = "x: 2 files are in no format that Tracery reads, and were left out: ";

  assert_named ("mkdir x; mv a.json x; echo 1 | tee x/b >x/c", notice);
  assert_named ("mkdir x; mv t x; echo Hello >x/notes", "left out: notes");
  assert_named ("echo 1 | tee b >c; tar cf x a.json b c", "left out: b, c");
  assert_named ("mkdir x; mv a.json x; for i in {10..99}; do echo 1 >x/$i; done", "28, 29, …");
}

static void
test_hidden_traces_and_links_to_folders_are_named (void **state)
{
  assert_named ("mkdir x; cp a.json x; mv a.json x/.b.json", "x/.b.json: This trace was left out");
  assert_named ("mkdir x; mv a.json x; ln -s ../t x/more", "x/more: This link to a folder");
}

static void
test_what_belongs_to_a_trace_is_not_named (void **state)
{
  assert_made_string (load ("mkdir -p x t/index; echo 1 >t/index/k.idx; mv t x; ln -s t x/last;"
                            "echo 1 >x/.DS_Store; touch x/empty"),
                      "");
  assert_made_string (load ("mkdir t/index; echo 1 >t/index/k.idx; tar cf x t"), "");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_trace_beside_a_folder_trace_is_named),
    cmocka_unit_test (test_a_trace_among_the_streams_is_no_damaged_stream),
    cmocka_unit_test (test_files_in_other_formats_are_named),
    cmocka_unit_test (test_hidden_traces_and_links_to_folders_are_named),
    cmocka_unit_test (test_what_belongs_to_a_trace_is_not_named),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
