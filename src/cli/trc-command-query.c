#include "analysis/sql/trc-query-result.h"
#include "cli/trc-command.h"

static void
print_json (TrcQuery *query, GError **error)
{
  const char *const *columns = trc_query_get_columns (query);
  g_auto (TrcJson) json = { 0 };
  const TrcValue *row;

  while (!ferror (stdout) && (row = trc_query_step (query, error)) != NULL)
    {
      trc_json_begin_object (&json, NULL);
      for (guint i = 0; columns[i] != NULL; i++)
        if (row[i].type == TRC_VALUE_INTEGER)
          trc_json_add_signed (&json, columns[i], row[i].integer);
        else if (row[i].type == TRC_VALUE_REAL)
          trc_json_add_real (&json, columns[i], row[i].real);
        else
          trc_json_add_string (&json, columns[i],
                               row[i].type == TRC_VALUE_TEXT ? row[i].text : NULL);
      trc_json_end_object (&json);
    }
}

/* SQL's columns have no types, so the first row decides which are aligned as numbers. */
static void
print_table (TrcQuery *query, GError **error)
{
  guint n_columns = trc_query_get_n_columns (query);
  g_autofree TrcTextColumn *columns = g_new (TrcTextColumn, n_columns);
  g_autoptr (TrcTextTable) table = NULL;
  const TrcValue *row = trc_query_step (query, error);

  if (*error != NULL)
    return;

  for (guint i = 0; i < n_columns; i++)
    columns[i] = (TrcTextColumn){ NULL, row != NULL && trc_value_is_number (&row[i]),
                                  trc_query_get_columns (query)[i] };

  table = trc_text_table_new (columns, n_columns);
  for (; row != NULL && !ferror (stdout); row = trc_query_step (query, error))
    for (guint i = 0; i < n_columns; i++)
      trc_text_table_take (table, trc_value_to_string (&row[i]));
}

/* Prints the line of the mistake, and marks under it. */
static void
point_at (const char *sql, TrcQueryPlace mistake)
{
  const char *at = sql + mistake.begin, *feed = memrchr (sql, '\n', mistake.begin);
  const char *begin = feed != NULL ? feed + 1 : sql;
  gsize n_left = strcspn (at, "\r\n");
  g_autofree char *line = g_strndup (begin, (gsize) (at - begin) + n_left);
  g_autofree char *marks = g_strnfill (
      (gsize) g_utf8_strlen (at, (gssize) MIN (n_left, mistake.end - mistake.begin)), '^');

  trc_complain ("  %s", g_strdelimit (line, "\t", ' '));
  trc_complain ("  %*s%s", (int) g_utf8_strlen (begin, at - begin), "", marks);
}

static TrcExitStatus
run (const TrcRequest *request)
{
  TrcQueryScope scope = { trc_document_get_model (request->document), request->selection };
  g_autofree char *sql = g_utf8_make_valid (request->arguments[0], -1);
  g_autoptr (GError) error = NULL;
  g_autofree char *notice = NULL;
  TrcQueryPlace mistake;
  g_autoptr (TrcQuery) query = trc_query_new (scope, sql, NULL, &mistake, &error);

  if (query != NULL && request->json)
    print_json (query, &error);
  else if (query != NULL && request->csv)
    {
      g_autoptr (TrcCsv) csv = trc_csv_new_for_stdout ();

      trc_query_write_csv (query, csv, &error);
    }
  else if (query != NULL)
    print_table (query, &error);

  notice = error == NULL ? trc_query_dup_notice (query) : NULL;
  if (notice != NULL)
    trc_complain ("%s", notice);
  if (error == NULL)
    return TRC_EXIT_DONE;

  trc_complain ("%s", error->message);
  if (mistake.end > mistake.begin)
    point_at (sql, mistake);
  return g_error_matches (error, TRC_QUERY_ERROR, TRC_QUERY_ERROR_MISTAKE) ? TRC_EXIT_USAGE
                                                                           : TRC_EXIT_FAILED;
}

const TrcCommand trc_query_command = {
  .name = "query",
  /* Translators: do not translate the tables' names. */
  .summary = N_ ("Ask in SQL, of events, marks, threads, samples and more"),
  .run = run,
  .usage = N_ ("SQL TRACE…"),
  .n_arguments = 1,
};
