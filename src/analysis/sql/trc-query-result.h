/* The rows of a query, kept to be looked at. It never changes, and any thread that holds a
 * reference may read it. */

#pragma once

#include "analysis/sql/trc-query.h"
#include "base/trc-csv.h"

#define TRC_QUERY_MAX_KEPT_ROWS 100000

typedef struct
{
  char **columns;
  guint n_columns;
  guint n_rows;
  gboolean is_partial; /* The query has more rows than there was room for. */
  char *notice;        /* See trc_query_dup_notice(). */
  GArray *values;
  GStringChunk *texts;
} TrcQueryResult;

/* Runs @query. */
TrcQueryResult *trc_query_result_new (TrcQuery *query, GError **error);
TrcQueryResult *trc_query_result_ref (TrcQueryResult *self);
void trc_query_result_unref (TrcQueryResult *self);

static inline const TrcValue *
trc_query_result_get_row (const TrcQueryResult *self, guint index)
{
  return &g_array_index (self->values, TrcValue, (gsize) index * self->n_columns);
}

/* Reads the column @name of a row, in any letter case. Fails if that is no integer. */
gboolean trc_query_result_read_integer (const TrcQueryResult *self,
                                        guint index,
                                        const char *name,
                                        gint64 *value);

void trc_query_result_write_csv (const TrcQueryResult *self, TrcCsv *csv);

/* Runs @query and writes all its rows, without keeping them. */
gboolean trc_query_write_csv (TrcQuery *query, TrcCsv *csv, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcQueryResult, trc_query_result_unref)
