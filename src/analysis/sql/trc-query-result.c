#include "analysis/sql/trc-query-result.h"

#define MAX_KEPT_SIZE ((gsize) 100 * 1000 * 1000)

/* Returns the bytes that it takes. */
static gsize
keep_row (TrcQueryResult *self, const TrcValue *row)
{
  gsize size = self->n_columns * sizeof *row;

  for (guint i = 0; i < self->n_columns; i++)
    {
      TrcValue value = row[i];

      if (value.type == TRC_VALUE_TEXT)
        {
          size += strlen (value.text);
          value.text = g_string_chunk_insert (self->texts, value.text);
        }
      g_array_append_val (self->values, value);
    }

  self->n_rows++;
  return size;
}

TrcQueryResult *
trc_query_result_new (TrcQuery *query, GError **error)
{
  g_autoptr (TrcQueryResult) self = g_atomic_rc_box_new0 (TrcQueryResult);
  GError *failure = NULL;
  const TrcValue *row;
  gsize size = 0;

  self->columns = g_strdupv ((char **) trc_query_get_columns (query));
  self->n_columns = trc_query_get_n_columns (query);
  self->values = g_array_new (FALSE, FALSE, sizeof (TrcValue));
  self->texts = g_string_chunk_new (4096);

  while ((row = trc_query_step (query, &failure)) != NULL &&
         self->n_rows < TRC_QUERY_MAX_KEPT_ROWS && size < MAX_KEPT_SIZE)
    size += keep_row (self, row);

  if (failure != NULL)
    {
      g_propagate_error (error, failure);
      return NULL;
    }

  self->is_partial = row != NULL;
  self->notice = trc_query_dup_notice (query);
  return g_steal_pointer (&self);
}

TrcQueryResult *
trc_query_result_ref (TrcQueryResult *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
finalize (gpointer data)
{
  TrcQueryResult *self = data;

  g_strfreev (self->columns);
  g_free (self->notice);
  g_array_unref (self->values);
  g_string_chunk_free (self->texts);
}

void
trc_query_result_unref (TrcQueryResult *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

gboolean
trc_query_result_read_integer (const TrcQueryResult *self,
                               guint index,
                               const char *name,
                               gint64 *value)
{
  const TrcValue *row = trc_query_result_get_row (self, index);

  for (guint i = 0; i < self->n_columns; i++)
    if (g_ascii_strcasecmp (self->columns[i], name) == 0 && row[i].type == TRC_VALUE_INTEGER)
      {
        *value = row[i].integer;
        return TRUE;
      }

  return FALSE;
}

static void
write_headings (const char *const *columns, TrcCsv *csv)
{
  for (; *columns != NULL; columns++)
    trc_csv_add_text (csv, *columns);
  trc_csv_end_row (csv);
}

static void
write_row (const TrcValue *row, guint n_columns, TrcCsv *csv)
{
  for (const TrcValue *value = row; value < row + n_columns; value++)
    if (value->type == TRC_VALUE_INTEGER)
      trc_csv_add_integer (csv, value->integer);
    else if (value->type == TRC_VALUE_REAL)
      trc_csv_add_real (csv, value->real);
    else
      trc_csv_add_text (csv, value->type == TRC_VALUE_TEXT ? value->text : NULL);

  trc_csv_end_row (csv);
}

void
trc_query_result_write_csv (const TrcQueryResult *self, TrcCsv *csv)
{
  write_headings ((const char *const *) self->columns, csv);
  for (guint i = 0; i < self->n_rows; i++)
    write_row (trc_query_result_get_row (self, i), self->n_columns, csv);
}

gboolean
trc_query_write_csv (TrcQuery *query, TrcCsv *csv, GError **error)
{
  GError *failure = NULL;
  const TrcValue *row;

  write_headings (trc_query_get_columns (query), csv);
  while ((row = trc_query_step (query, &failure)) != NULL)
    write_row (row, trc_query_get_n_columns (query), csv);

  if (failure == NULL)
    return TRUE;

  g_propagate_error (error, failure);
  return FALSE;
}
