/* The tables are compared with plain copies that brute force fills, in which SQLite passes nothing
 * down. A copy is a MATERIALIZED table expression, so it keeps the affinity of its columns. */

#include "analysis/sql/trc-query-result.h"
#include "analysis/trc-listing.h"
#include "support/trc-plain-events.h"
#include "support/trc-script.h"
#include "support/trc-syscap.h"

#define PICK(random, array) ((array)[g_rand_int_range (random, 0, G_N_ELEMENTS (array))])
#define LAST_NS 300

static const char *const names[] = { "draw", "Draw", "draw ", "d%w", "d_aw", "7", "7.0", "é", "É" };

static TrcModel *
make_model (GRand *random, guint n_events)
{
  static const TrcRoleType roles[] = { TRC_ROLE_SPAN, TRC_ROLE_SPAN,    TRC_ROLE_BEGIN,
                                       TRC_ROLE_END,  TRC_ROLE_COUNTER, TRC_ROLE_LOG };
  static const char *const tracks[] = { "a", "b", "c" };
  g_auto (TrcScript) script = trc_script_new ();
  TrcModel *model = NULL;

  /* Twice, which gives two chunks. */
  for (int half = 0; half < 2; half++)
    {
      for (guint i = 0; i < n_events / 2; i++)
        {
          TrcRoleType role = PICK (random, roles);
          gboolean has_time = role != TRC_ROLE_LOG || g_rand_boolean (random);

          script.track = PICK (random, tracks);
          trc_script_add (&script, role, PICK (random, names),
                          has_time
                              ? g_rand_int_range (random, -20, LAST_NS / 2) + half * LAST_NS / 2
                              : TRC_TIME_NONE,
                          role == TRC_ROLE_SPAN ? g_rand_int_range (random, 0, 40) : 0);
        }

      g_clear_pointer (&model, trc_model_unref);
      model = trc_script_derive (&script);
    }

  return model;
}

/* Rows end with ";", and values are parted by "|". An error is its message and its place. */
static char *
ask_in (TrcQueryScope scope, const char *sql)
{
  g_autoptr (GError) error = NULL;
  TrcQueryPlace mistake;
  g_autoptr (TrcQuery) query = trc_query_new (scope, sql, NULL, &mistake, &error);
  GString *text = g_string_new (NULL);
  const TrcValue *row;

  while (query != NULL && (row = trc_query_step (query, &error)) != NULL)
    for (guint i = 0; i < trc_query_get_n_columns (query); i++)
      {
        g_autofree char *value = trc_value_to_string (&row[i]);

        g_string_append (text, row[i].type != TRC_VALUE_NULL ? value : "NULL");
        g_string_append_c (text, i + 1 < trc_query_get_n_columns (query) ? '|' : ';');
      }

  if (error != NULL)
    g_string_append_printf (text, "%s <%.*s>", error->message, (int) (mistake.end - mistake.begin),
                            sql + mistake.begin);
  return g_string_free (text, FALSE);
}

static char *
ask (TrcModel *model, const char *sql)
{
  return ask_in ((TrcQueryScope){ model, *TRC_SELECT_ALL }, sql);
}

static void
add_copy (GString *values, guint32 id, gint64 time_ns, gint64 duration_ns, const char *name)
{
  const gint64 numbers[] = { id, time_ns, duration_ns };

  g_string_append (values, ",(");
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (numbers[i] == TRC_TIME_NONE)
      g_string_append (values, "NULL,");
    else
      g_string_append_printf (values, "%" G_GINT64_FORMAT ",", numbers[i]);
  g_string_append_printf (values, "'%s')", name);
}

static void
copy_marks (TrcQueryScope scope, GString *values)
{
  for (guint number = 0; number < scope.model->n_marks; number++)
    {
      TrcMark mark = trc_model_get_mark (scope.model, number);

      if (mark.time.begin_ns <= scope.selection.range.end_ns &&
          (mark.time.end_ns > scope.selection.range.begin_ns ||
           mark.time.begin_ns >= scope.selection.range.begin_ns) &&
          trc_matches_has_mark (scope.selection.matches, number))
        add_copy (values, mark.id, mark.time.begin_ns,
                  mark.is_open ? TRC_TIME_NONE : trc_range_get_length (mark.time),
                  mark.signature->name->text);
    }
}

static void
copy_events (TrcQueryScope scope, GString *values)
{
  const TrcStore *store = scope.model->marks.store;
  g_autoptr (GArray) ids = trc_list_events (scope.model, &scope.selection, TRC_BY_TIME, NULL);

  for (guint i = 0; i < ids->len; i++)
    {
      TrcEventId id = g_array_index (ids, TrcEventId, i);

      add_copy (values, id, trc_store_get_time (store, id), 0,
                trc_signature_get_event_name (trc_store_get_signature (store, id)));
    }
}

static void
copy_counters (TrcQueryScope scope, GString *values)
{
  for (guint i = 0; i < scope.model->rows->len; i++)
    {
      const TrcRow *row = scope.model->rows->pdata[i];

      for (guint k = 0; row->type == TRC_ROW_COUNTER && k < row->counter->length; k++)
        {
          const TrcCounterSample *sample = trc_counter_get_sample (row->counter, k);

          if (trc_range_contains (scope.selection.range, sample->time_ns) &&
              trc_matches_has_sample (scope.selection.matches, row, k))
            add_copy (values, sample->event, sample->time_ns, 0, row->counter->name);
        }
    }
}

static TrcMatches *
make_matches (GRand *random, const TrcModel *model)
{
  TrcMatches *matches = trc_matches_new (model);

  for (guint i = 0; i < 200; i++)
    {
      const TrcRow *row = model->rows->pdata[g_rand_int_range (random, 0, (int) model->rows->len)];

      trc_bits_set (matches->marks,
                    (guint) g_rand_int_range (random, 0, (int) model->n_marks) / 2 * 2);
      trc_bits_set (matches->events, trc_event_id_new (i % 2, i / 3));
      if (row->type == TRC_ROW_COUNTER)
        trc_bits_set (matches->samples[row->index], i % row->counter->length / 2 * 2);
    }

  return matches;
}

static void
add_number (GString *sql, GRand *random, const char *column)
{
  static const char *const forms[] = { "%d", "%d", "%d", "%d", "%d.5", "%d.0", "'%d'", "'%d.5'" };
  static const char *const odd[] = {
    "NULL",
    "'x'",
    "x'00'",
    "1e300",
    "-1e300",
    "9223372036854775807",
    "-9223372036854775808",
    "2147483650",
    "16385",
    "4294967295",
  };

  if (g_rand_int_range (random, 0, 6) == 0)
    g_string_append (sql, PICK (random, odd));
  else
    g_string_append_printf (
        sql, PICK (random, forms),
        g_rand_int_range (random, -25, g_str_equal (column, "ts") ? LAST_NS : 45));
}

static void
add_condition (GString *sql, GRand *random, gboolean has_duration)
{
  static const char *const columns[] = { "ts", "ts", "id", "dur" };
  static const char *const operators[] = { "=", "<", "<=", ">", ">=", "!=", "IS" };
  static const char *const by_name[] = {
    "t.name = '%s'",
    "t.name = '%s' COLLATE NOCASE",
    "t.name COLLATE RTRIM = '%s'",
    "t.name COLLATE NOCASE IN ('%s', 'é')",
    "t.name IN ('%s', 7, 'draw', NULL)",
    "t.name IN (SELECT '%s' COLLATE NOCASE)",
    "t.name = CAST('%s' AS NUMERIC)",
    "t.name = CAST('%s' AS BLOB)",
    "t.name = '%s' || char(0)",
    "t.name > '%s'",
    "t.name LIKE '%s'",
    "t.name LIKE '%s%%'",
    "t.name LIKE 'd' || '%s' ESCAPE 'd'",
    "t.name NOT LIKE '%s'",
    "t.name GLOB '%s*'",
    "'%s' LIKE t.name",
  };
  const char *column = columns[g_rand_int_range (random, 0, has_duration ? 4 : 3)];
  int shape = g_rand_int_range (random, 0, 6);

  if (shape < 2)
    {
      g_string_append_printf (sql, PICK (random, by_name), PICK (random, names));
      return;
    }

  g_string_append_printf (sql, "t.%s %s (", column, shape == 2 ? "IN" : PICK (random, operators));
  for (int i = 0; i < (shape == 2 ? 4 : 1); i++)
    {
      g_string_append (sql, i > 0 ? "," : "");
      add_number (sql, random, column);
    }
  g_string_append (sql, ")");
}

static char *
make_query (GRand *random, gboolean has_duration)
{
  static const char *const joins[] = {
    "",
    "",
    "",
    "",
    "",
    "",
    "JOIN it u ON u.ts > t.ts AND u.ts <= t.ts + 3 AND u.name = t.name",
    "JOIN it u ON u.id = t.id + 1",
    "LEFT JOIN it u ON u.name = t.ts",
  };
  GString *sql = g_string_new (NULL);

  g_string_printf (sql, "SELECT t.id, t.ts, t.name%s FROM it t %s WHERE ",
                   has_duration ? ", t.dur" : "", PICK (random, joins));
  add_condition (sql, random, has_duration);
  for (int n_more = g_rand_int_range (random, 0, 3); n_more > 0; n_more--)
    {
      g_string_append (sql, g_rand_int_range (random, 0, 3) > 0 ? " AND " : " OR ");
      add_condition (sql, random, has_duration);
    }

  return g_string_free (g_string_append (sql, " ORDER BY 1, 2, 3"), FALSE);
}

static void
compare_with_copy (const char *table, void (*copy) (TrcQueryScope, GString *), guint n_seeds)
{
  guint n_answered = 0, n_queries = 40;

  for (guint seed = 0; seed < n_seeds; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      g_autoptr (TrcModel) model = make_model (random, 160);
      g_autoptr (TrcMatches) matches = seed % 3 == 2 ? make_matches (random, model) : NULL;
      TrcQueryScope scope = {
        model, { seed % 2 ? (TrcRange){ 40 + seed, 200 + seed } : TRC_RANGE_ALL, matches }
      };
      g_autoptr (GString) values = g_string_new ("(NULL,NULL,NULL,NULL)");

      copy (scope, values);
      for (guint i = 0; i < n_queries; i++)
        {
          g_autofree char *query = make_query (random, copy == copy_marks);
          g_autofree char *direct =
              g_strdup_printf ("WITH it AS NOT MATERIALIZED (SELECT * FROM %s) %s", table, query);
          g_autofree char *copied = g_strdup_printf (
              "WITH it (id, ts, dur, name) AS MATERIALIZED (SELECT CAST(column1 AS INTEGER), "
              "CAST(column2 AS INTEGER), CAST(column3 AS INTEGER), CAST(column4 AS TEXT) "
              "FROM (VALUES %s) LIMIT -1 OFFSET 1) %s",
              values->str, query);
          g_autofree char *expected = ask (model, copied);
          g_autofree char *got = ask_in (scope, direct);

          if (!g_str_equal (got, expected) || strchr (got, '<') != NULL)
            fail_msg ("Seed %u, %s: %.200s, not %.200s", seed, direct, got, expected);
          n_answered += *got != '\0';
        }
    }

  assert_true (n_answered > n_seeds * n_queries / 4);
}

static void
test_marks_agree_with_brute_force (void **state)
{
  compare_with_copy ("marks", copy_marks, 18);
}

static void
test_events_agree_with_brute_force (void **state)
{
  compare_with_copy ("events", copy_events, 6);
}

static void
test_counters_agree_with_brute_force (void **state)
{
  compare_with_copy ("counters", copy_counters, 6);
}

static TrcDocument *
load_text (const char *text)
{
  return trc_test_load (trc_test_save ("trace", text, strlen (text)), NULL);
}

static TrcDocument *
load_example (void)
{
  return load_text ("app-8 (7) [000] 0.000000010: tracing_mark_write: B|7|it's \"x\"\n"
                    "app-8 (7) [000] 0.000000012: sys_read(fd: 3, buf: ffffffff81000000)\n"
                    "app-8 (7) [000] 0.000000015: sys_read -> 0x20\n"
                    "app-8 (7) [000] 0.000000020: tracing_mark_write: C|7|load|0.5\n"
                    "app-7 (7) [000] 0.000000030: cpu_mode: state=18446744073709551615\n");
}

static void
test_the_other_columns (void **state)
{
  g_autoptr (TrcDocument) document = load_example ();
  TrcModel *model = trc_document_get_model (document);

  assert_made_string (ask (model, "SELECT m.ts, m.dur, m.name, m.\"group\", m.pid, m.tid, m.depth, "
                                  "m.kind, m.process, p.ts FROM marks m "
                                  "LEFT JOIN marks p ON p.id = m.parent ORDER BY m.ts"),
                      "10|NULL|it's \"x\"|app 8|7|8|0|program|app|NULL;"
                      "12|3|read|app 8|7|8|1|syscall|app|10;"
                      "30|0|cpu_mode|app 7|7|7|0|kernel|app|NULL;");
  assert_made_string (ask (model, "SELECT ts - trace_begin(), name, value, pid FROM counters"),
                      "10|load|0.5|7;");
  assert_made_string (ask (model, "SELECT name, tid, cycles, common_context ->> 'common_comm', "
                                  "specific_context, payload ->> 'text' FROM events WHERE id = 0"),
                      "tracing_mark_write|8|10|app|{}|B|7|it's \"x\";");
}

static void
test_field_reads_either_end_of_a_mark (void **state)
{
  g_autoptr (TrcDocument) document = load_example ();
  TrcModel *model = trc_document_get_model (document);

  assert_made_string (
      ask (model,
           "SELECT field(id, 'fd'), field(id, 'ret'), field(id, 'common_context.common_cpu'), "
           "field(id, 'buf') = 0xffffffff81000000, field(id, 'none') FROM marks WHERE depth"),
      "3|32|0|1|NULL;");
  assert_made_string (ask (model, "SELECT field(id, 'state') > 1e19 FROM events WHERE ts = 30"),
                      "1;");
  assert_made_string (ask (model,
                           "SELECT field(-1, 'fd'), field(5, 'fd'), field(2147483650, 'fd'), "
                           "field(4294967297, 'fd'), field('x', 'text'), field(1, NULL)"),
                      "NULL|NULL|NULL|NULL|NULL|NULL;");
}

static void
test_frames_have_their_verdicts (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (TrcMatches) nothing = NULL;
  TrcModel *model;

  for (gint64 i = 0; i < 200; i++)
    trc_syscap_add_mark (&capture, (i > 150 ? i + 4 : i) * 10 * MS, i == 150 ? 45 * MS : 2 * MS,
                         "Frameclock cycle", "");
  trc_syscap_add_mark (&capture, 1501 * MS, 40 * MS, "layout", "why");
  document = trc_syscap_load (&capture);
  model = trc_document_get_model (document);
  nothing = trc_matches_new (model);

  assert_made_string (ask (model, "SELECT \"index\", f.dur, budget, mark, cause, m.message "
                                  "FROM frames f JOIN marks m ON m.parent = f.id WHERE slow"),
                      "150|45000000|10000000|Frameclock cycle|layout|why;");
  assert_made_string (ask (model, "SELECT count(*) FROM frames WHERE ts < 1e8"), "10;");
  assert_made_string (
      ask_in ((TrcQueryScope){ model, { { 5 * MS, 35 * MS } } }, "SELECT \"index\" FROM frames"),
      "1;2;3;");
  assert_made_string (
      ask_in ((TrcQueryScope){ model, { TRC_RANGE_ALL, nothing } }, "SELECT * FROM frames"), "");
}

static void
test_a_query_can_only_read (void **state)
{
  g_autoptr (TrcDocument) document = load_example ();
  g_autofree char *path = g_strconcat (trc_test_save ("unused", "", 0), ".db", NULL);
  static const char *const forms[] = {
    "ATTACH '%s' AS other",
    "VACUUM INTO '%s'",
    "SELECT load_extension('%s')",
    "PRAGMA temp_store_directory = '%s'",
    "SELECT * FROM pragma_table_info('%s')",
    "CREATE TEMP TABLE t AS SELECT '%s'",
    "BEGIN -- %s",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autofree char *sql = g_strdup_printf (forms[i], path);
      g_autofree char *answer = ask (trc_document_get_model (document), sql);

      assert_contains (answer, "A query can only read");
      assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
    }

  assert_made_string (ask (trc_document_get_model (document), "DELETE FROM marks"),
                      "Table marks may not be modified <>");
}

static void
test_mistakes_are_pointed_at (void **state)
{
  static const char *const cases[][2] = {
    { "SELECT 'é', nmae FROM marks", "No such column: nmae <nmae>" },
    { "SELECT remark FROM mark", "No such table: mark. The tables are events, marks, threads, "
                                 "flows, counters, frames and samples <mark>" },
    { "SELECT group FROM marks",
      "Near \"group\": syntax error. As a column, it is written in quotes: \"group\" <group>" },
    { "SELECT 1 + ", "Incomplete input <+>" },
    { "SELECT 1; DROP TABLE marks", "Only one query can run at a time <DROP>" },
    { "SELECT :x", "A query cannot have parameters <>" },
    { " -- nothing", "The query is empty <>" },
    { "SELECT 1;; -- fine", "1;" },
    { "SELECT zeroblob(1e8)", "String or blob too big <>" },
  };
  g_autoptr (TrcDocument) document = load_example ();
  g_autofree char *quoted =
      ask (trc_document_get_model (document), "SELECT 1 FROM marks WHERE name = \"read\"");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_made_string (ask (trc_document_get_model (document), cases[i][0]), cases[i][1]);
  assert_contains (quoted, "Text is written in single quotes <\"read\">");
}

#define ENDLESS "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

static gpointer
cancel_soon (gpointer cancellable)
{
  g_usleep (20 * G_TIME_SPAN_MILLISECOND);
  g_cancellable_cancel (cancellable);
  return NULL;
}

static void
test_an_endless_query_is_cancelled_or_cut_short (void **state)
{
  g_autoptr (TrcDocument) document = load_example ();
  TrcQueryScope scope = { trc_document_get_model (document), *TRC_SELECT_ALL };
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  TrcQueryPlace mistake;
  g_autoptr (TrcQuery) silent =
      trc_query_new (scope, ENDLESS "SELECT max(i) FROM n", cancellable, &mistake, NULL);
  g_autoptr (TrcQuery) talkative =
      trc_query_new (scope, ENDLESS "SELECT i FROM n", NULL, &mistake, NULL);
  g_autoptr (TrcQueryResult) result = trc_query_result_new (talkative, NULL);
  GThread *thread = g_thread_new (NULL, cancel_soon, cancellable);

  assert_null (trc_query_step (silent, &error));
  g_thread_join (thread);
  assert_true (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
  assert_true (result->is_partial);
  assert_int_equal (result->n_rows, TRC_QUERY_MAX_KEPT_ROWS);
}

static void
test_threads_and_flows_are_tables (void **state)
{
  g_autoptr (TrcModel) model =
      trc_derive_from_text ("[span post]\nbegin=send\nend=take\nscope=all\n",
                            "0 c0 sched_process_fork child_tid=7 child_pid=5 child_comm=make\n"
                            "10 c0 sched_switch prev_tid=0 next_tid=7\n"
                            "30 c0 sched_switch prev_tid=7 prev_state=16 next_tid=0\n"
                            "40 t101 send\n"
                            "45 t201 take\n");

  assert_made_string (
      ask (model, "SELECT ts, dur, name, pid, tid, running, unknown FROM threads ORDER BY tid"),
      "0|30|make|5|7|20|10;NULL|NULL|main|100|101|NULL|45;NULL|NULL|main|200|201|NULL|45;");
  assert_made_string (ask (model, "SELECT count(*) FROM threads WHERE name = 'main'"), "2;");
  assert_made_string (ask (model,
                           "SELECT f.ts, f.dur, m.tid FROM flows f JOIN marks m ON m.id = to_mark "
                           "WHERE f.name = 'send'"),
                      "40|5|201;");
  assert_made_string (ask_in ((TrcQueryScope){ model, { { 0, 15 } } },
                              "SELECT running, (SELECT count(*) FROM flows) FROM threads"),
                      "5|0;");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_threads_and_flows_are_tables),
    cmocka_unit_test (test_marks_agree_with_brute_force),
    cmocka_unit_test (test_events_agree_with_brute_force),
    cmocka_unit_test (test_counters_agree_with_brute_force),
    cmocka_unit_test (test_the_other_columns),
    cmocka_unit_test (test_field_reads_either_end_of_a_mark),
    cmocka_unit_test (test_frames_have_their_verdicts),
    cmocka_unit_test (test_a_query_can_only_read),
    cmocka_unit_test (test_mistakes_are_pointed_at),
    cmocka_unit_test (test_an_endless_query_is_cancelled_or_cut_short),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
