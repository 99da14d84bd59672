/* Kinds of event, their columns, embedded files, and the name of a program that Sysprof started. */

#include "analysis/events/trc-embedded-files.h"
#include "analysis/events/trc-event-columns.h"
#include "model/derive/trc-started-program.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"

static TrcDocument *
load_json (const char *text)
{
  return trc_test_load (trc_json_trace_save (text), NULL);
}

static char *export(TrcDocument *document, TrcEventKind kind, guint column)
{
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (TrcEventColumns) columns = trc_event_columns_new (model, &kind, NULL);
  g_autoptr (GArray) events =
      trc_event_columns_list (columns, model, TRC_SELECT_ALL, column, FALSE, NULL);
  GString *text = g_string_new (NULL);
  TrcCsv *csv = trc_csv_new (trc_test_append, text);

  trc_event_columns_write_csv (columns, model, events, csv, NULL);
  trc_csv_finish (csv);
  g_string_replace (text, "\r\n", "|", 0);
  return g_string_free (text, FALSE);
}

static void
test_fields_are_columns_that_sort_by_value (void **state)
{
  g_autoptr (TrcDocument) document = load_json (
      "[{'ph': 'X', 'name': 'get', 'pid': 1, 'ts': 1, 'dur': 5, 'args': {'n': 10, 'to': {'url': "
      "'b'}}},"
      " {'ph': 'i', 'name': 'put', 'pid': 1, 'ts': 2, 'args': {'other': 1}},"
      " {'ph': 'i', 'name': 'get', 'pid': 1, 'ts': 3, 'args': {'n': -2.5, 'to': {'url': '=c'}}},"
      " {'ph': 'i', 'name': 'get', 'pid': 1, 'ts': 4, 'args': {'n': 9, 'a.b': [1, [2, 3]]}}]");
  g_autoptr (TrcEventColumns) columns = trc_event_columns_new (
      trc_document_get_model (document), &(TrcEventKind){ TRC_TOPIC_NONE, "get" }, NULL);
  guint n = 0;

  while (!g_str_equal (trc_event_columns_get (columns, n)->title, "n"))
    assert_true (++n < columns->all->len);

  assert_string_equal (trc_event_columns_get (columns, n + 1)->title, "url");
  assert_made_string (export(document, columns->kind, n),
                      "ts,dur,pid,tid,n,to.url,a.b|3000,0,1,1,-2.5,'=c,|4000,0,1,1,9,,\"1, (2, "
                      "3)\"|1000,5000,1,1,10,b,|");
}

static void
test_a_field_that_the_sample_missed_is_still_shown (void **state)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *csv = NULL;

  for (int i = 0; i < 4000; i++)
    g_string_append_printf (text, "{'ph':'i','name':'a','ts':%d,'args':{'in':{'x':7%s}}},", i,
                            i == 1 ? ",'rare':'yes'" : "");
  text->str[text->len - 1] = ']';

  document = load_json (text->str);
  csv = export(document, (TrcEventKind){ TRC_TOPIC_NONE, "a" }, 0);
  assert_contains (csv, "in.x,fields|");
  assert_contains (csv, ",7,rare: yes|");
}

static void
test_topics_come_first_and_logs_read_as_text (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (GArray) kinds = NULL;
  g_autoptr (GString) titles = g_string_new (NULL);
  g_autofree char *csv = NULL;

  trc_syscap_add_mark (&capture, 1, 1, "draw", "");
  trc_syscap_add_file (&capture, "/a", "a", 1);
  trc_syscap_add_process (&capture, 1, "app");
  trc_syscap_add_log (&capture, 2, G_LOG_LEVEL_WARNING, "Too slow");
  trc_syscap_add_log (&capture, 3, G_LOG_LEVEL_DEBUG, "Done");
  document = trc_syscap_load (&capture);

  kinds = trc_list_event_kinds (trc_document_get_model (document), NULL);
  for (guint i = 0; i < kinds->len; i++)
    {
      g_autofree char *title = trc_event_kind_dup_title (&g_array_index (kinds, TrcEventKind, i));

      g_string_append_printf (titles, "%s %u;", title,
                              g_array_index (kinds, TrcEventKind, i).count);
    }

  assert_string_equal (titles->str, "Logs 2;Processes 1;Embedded Files 1;mark 1;");
  csv = export(document, g_array_index (kinds, TrcEventKind, 0), 2);
  assert_true (
      g_regex_match_simple ("^ts,pid,severity,.*\\|3,7,debug,.*Done.*\\|2,7,warning,", csv, 0, 0));
}

static TrcFileContents *
embed (const char *path, const void *data, gsize size, gsize n_lost)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (GPtrArray) files = NULL;

  trc_syscap_add_file (&capture, "/z", "other", 5);
  trc_syscap_add_file (&capture, path, data, size);
  g_byte_array_set_size (capture.bytes, capture.bytes->len - (guint) n_lost);
  document = trc_syscap_load (&capture);

  files = trc_list_embedded_files (trc_document_get_model (document), NULL);
  assert_int_equal (files->len, 2);
  return trc_embedded_file_read (files->pdata[0], trc_document_get_model (document)->marks.store,
                                 NULL);
}

static void
test_files_are_joined_and_unpacked (void **state)
{
  g_autofree char *large = g_strnfill (TRC_MAX_SHOWN_SIZE + 1, 'a');
  g_autoptr (GBytes) packed =
      trc_test_deflate (G_ZLIB_COMPRESSOR_FORMAT_GZIP, "one\ttwo\r\nthree, in \033[1mbold", 26);
  const void *data = g_bytes_get_data (packed, NULL);
  g_autoptr (TrcFileContents) whole = embed ("/a/b.gz", data, g_bytes_get_size (packed), 0);
  g_autoptr (TrcFileContents) damaged = embed ("/a/b.gz", data, g_bytes_get_size (packed) - 9, 0);
  g_autoptr (TrcFileContents) binary = embed ("/a", "\177ELF\0\1", 6, 0);
  g_autoptr (TrcFileContents) joined = embed ("/a", large, TRC_MAX_SHOWN_SIZE + 1, 0);
  g_autoptr (TrcFileContents) cut = embed ("/a", large, 100000, 16);

  assert_string_equal (whole->text, "one\ttwo\nthree, in ␛[1mbol");
  assert_string_equal (whole->name, "b");
  assert_int_equal (g_bytes_get_size (whole->bytes), 26);

  assert_int_equal (damaged->state, TRC_CONTENTS_DAMAGED);
  assert_string_equal (damaged->name, "b.gz");
  assert_null (binary->text);
  assert_int_equal (cut->state, TRC_CONTENTS_CUT);

  assert_true (joined->is_shortened);
  assert_int_equal (strcspn (joined->text, "\n"), TRC_MAX_SHOWN_LINE);
  assert_int_equal (g_bytes_get_size (joined->bytes), TRC_MAX_SHOWN_SIZE + 1);
}

/* Process 9 is the first to write a mark of the two that are not listed. */
static char *
name_program (const char *command, const char *listed)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  const GPtrArray *processes;
  char *name = NULL;

  if (listed != NULL)
    trc_syscap_add_process (&capture, 0, listed);
  trc_syscap_add_metadata (&capture, 0, "spawnable.argv", command);
  trc_syscap_add_mark (&capture, 1, 1, "a", "");
  capture.pid = 2;
  trc_syscap_add_mark (&capture, 8, 1, "a", "");
  capture.pid = 9;
  trc_syscap_add_mark (&capture, 5, 1, "a", "");
  document = trc_syscap_load (&capture);

  processes = trc_document_get_model (document)->processes;
  for (guint i = 0; i < processes->len; i++)
    {
      const TrcProcess *process = processes->pdata[i];

      assert_int_equal (trc_process_is_named_by_command (process),
                        process->pid == 9 && process->command_line != NULL);
      if (process->pid == 9)
        name = trc_process_dup_name (process);
    }

  return name;
}

static void
test_the_started_program_gets_its_name (void **state)
{
  assert_made_string (name_program ("'./my app' 'x' ", "shell"), "my app");
  assert_made_string (name_program ("'env' 'A=b' 'timeout' '-k' '1' '10' 'demo' '-x'", "shell"),
                      "demo");

  assert_made_string (name_program ("'sh' '-c' 'a; b'", "shell"), "Process 9");
  assert_made_string (name_program ("'timeout' '-s' 'INT' '9' 'demo'", "shell"), "Process 9");
  assert_made_string (name_program ("'demo", "shell"), "Process 9");
  assert_made_string (name_program ("'demo'", "/bin/demo -x"), "Process 9");
  assert_made_string (name_program ("'demo'", NULL), "Process 9");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_fields_are_columns_that_sort_by_value),
    cmocka_unit_test (test_a_field_that_the_sample_missed_is_still_shown),
    cmocka_unit_test (test_topics_come_first_and_logs_read_as_text),
    cmocka_unit_test (test_files_are_joined_and_unpacked),
    cmocka_unit_test (test_the_started_program_gets_its_name),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
