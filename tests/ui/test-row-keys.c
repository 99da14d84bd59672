#include "document/stored/trc-row-record.h"
#include "support/trc-test.h"
#include "ui/layout/trc-row-keys.h"

/* One process, with a mark for each word of @marks on each of two threads called "worker". Returns
 * the program and place of the second. @program and @known may be NULL. */
static char *
dup_key (const char *program, int pid, const char *marks, const char *known)
{
  g_autoptr (GString) json = g_string_new ("[");
  g_auto (GStrv) names = g_strsplit (marks, " ", -1);
  g_autoptr (GTree) records = trc_records_new (&trc_row_record_kind);
  g_autoptr (TrcRowRecord) record = trc_row_record_new (known, "1/marks", (TrcRowChoices){ 0 });
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (TrcRowKeys) keys = NULL;
  const TrcRow *row;

  if (program != NULL)
    g_string_append_printf (json, "{'ph':'M','name':'process_name','pid':%d,'args':{'name':'%s'}},",
                            pid, program);

  for (int tid = pid + 1; tid <= pid + 2; tid++)
    {
      g_string_append_printf (
          json, "{'ph':'M','name':'thread_name','pid':%d,'tid':%d,'args':{'name':'worker'}},", pid,
          tid);
      for (int i = 0; names[i] != NULL; i++)
        g_string_append_printf (json, "{'ph':'X','name':'%s','pid':%d,'tid':%d,'ts':%d,'dur':1},",
                                names[i], pid, tid, i);
    }

  json->str[json->len - 1] = ']';
  g_strdelimit (json->str, "'", '"');
  document = trc_test_load (trc_test_save ("trace.json", json->str, json->len), NULL);

  if (known != NULL)
    trc_records_put (records, record);
  keys = trc_row_keys_new (trc_document_get_model (document), records);
  row = trc_document_get_model (document)->rows->pdata[1];
  return g_strjoin (" @ ", trc_row_keys_get_program (keys, row->process),
                    trc_row_keys_get_row (keys, row), NULL);
}

static void
test_keys_leave_out_ids_paths_and_arguments (void **state)
{
  assert_made_string (dup_key ("/usr/bin/gallery --fast a.png", 7, "draw", NULL),
                      "gallery @ 1/marks/worker/2");
  assert_made_string (dup_key ("./gallery b.png", 4000, "load", NULL),
                      "gallery @ 1/marks/worker/2");
  assert_made_string (dup_key ("Renderer (4000)", 4000, "load", NULL),
                      "Renderer (#) @ 1/marks/worker/2");
}

static void
test_an_interpreter_is_known_by_its_script (void **state)
{
  assert_made_string (dup_key ("/usr/bin/python3 -u /opt/train.py 5", 7, "step", NULL),
                      "python3 train.py @ 1/marks/worker/2");
  assert_made_string (dup_key ("node serve.js", 7, "step", NULL),
                      "node serve.js @ 1/marks/worker/2");
  assert_made_string (dup_key ("python3.11", 7, "step", NULL), "{step} @ 1/marks/worker/2");
  assert_made_string (dup_key ("Process 7", 7, "step", NULL), "{step} @ 1/marks/worker/2");
}

static void
test_a_program_without_a_name_is_known_by_its_marks (void **state)
{
  static const char known[] = "{draw load save}";

  assert_made_string (dup_key (NULL, 7, "load-1 draw save quit", known),
                      "{draw load save} @ 1/marks/worker/2");
  assert_made_string (dup_key (NULL, 7, "load", known), "{load} @ 1/marks/worker/2");
  assert_made_string (dup_key (NULL, 7, "parse", known), "{parse} @ 1/marks/worker/2");
}

static void
test_a_track_under_a_thread_is_known_without_it (void **state)
{
  g_autofree char *json = g_strdelimit (
      g_strdup ("[{'ph':'M','name':'thread_name','pid':7,'tid':8,'args':{'name':'worker'}},"
                "{'ph':'C','name':'GPU 0 / queue','pid':7,'ts':1,'args':{'value':1}},"
                "{'ph':'C','name':'worker 8 / queue','pid':7,'ts':1,'args':{'value':1}}]"),
      "'", '"');
  g_autoptr (TrcDocument) document =
      trc_test_load (trc_test_save ("trace.json", json, strlen (json)), NULL);
  g_autoptr (GTree) records = trc_records_new (&trc_row_record_kind);
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (TrcRowKeys) keys = trc_row_keys_new (model, records);

  assert_string_equal (trc_row_keys_get_row (keys, model->rows->pdata[0]),
                       "1/counter//GPU 0 / queue/1");
  assert_string_equal (trc_row_keys_get_row (keys, model->rows->pdata[1]), "1/counter//queue/1");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_keys_leave_out_ids_paths_and_arguments),
    cmocka_unit_test (test_an_interpreter_is_known_by_its_script),
    cmocka_unit_test (test_a_program_without_a_name_is_known_by_its_marks),
    cmocka_unit_test (test_a_track_under_a_thread_is_known_without_it),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
