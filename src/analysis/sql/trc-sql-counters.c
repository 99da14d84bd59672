/* The table `counters`. A part is a row of the model, and most have no samples. */

#include <math.h>

#include "analysis/sql/trc-sql-private.h"

enum
{
  NAME = TRC_SQL_TS + 1,
  CATEGORY,
  VALUE,
  UNIT,
  PID,
};

static const TrcRow *
get_row (const TrcSqlContext *context, guint part)
{
  return context->scope.model->rows->pdata[part];
}

static guint
count_parts (TrcSqlContext *context)
{
  return context->scope.model->rows->len;
}

static TrcRun
find_rows (TrcSqlContext *context, guint part, TrcRange begins)
{
  TrcRange range = context->scope.selection.range;
  TrcSelection narrowed = trc_selection_with_range (
      &context->scope.selection,
      (TrcRange){ MAX (begins.begin_ns, range.begin_ns), MIN (begins.end_ns, range.end_ns) });

  return trc_selection_find_samples (&narrowed, get_row (context, part));
}

static gboolean
read_key (TrcSqlContext *context, TrcSqlPosition at, TrcSqlKey *key)
{
  const TrcRow *row = get_row (context, at.part);
  const TrcCounterSample *sample = trc_counter_get_sample (row->counter, at.index);

  *key = (TrcSqlKey){ sample->event, sample->time_ns, TRC_TIME_NONE, at.part };
  return trc_matches_has_sample (context->scope.selection.matches, row, at.index);
}

static void
read_column (TrcSqlContext *context, TrcSqlPosition at, int column, sqlite3_context *result)
{
  const TrcRow *row = get_row (context, at.part);
  const TrcCounterSample *sample = trc_counter_get_sample (row->counter, at.index);

  if (column == CATEGORY || column == UNIT)
    trc_sql_give_constant (result, column == UNIT ? row->counter->unit : row->counter->category);
  else if (column == PID)
    trc_sql_give_task_id (result, row->process->pid);
  else if (!sample->is_real)
    sqlite3_result_int64 (result, sample->integer);
  else if (isfinite (sample->real))
    sqlite3_result_double (result, sample->real);
}

static const char *
get_name (TrcSqlContext *context, guint part)
{
  const TrcRow *row = get_row (context, part);

  return row->type == TRC_ROW_COUNTER ? row->counter->name : NULL;
}

const TrcSqlTable trc_sql_counters = {
  .name = "counters",
  .columns =
      "id INTEGER, ts INTEGER, name TEXT, category TEXT, value NUMERIC, unit TEXT, pid INTEGER",
  .name_column = NAME,
  .count_parts = count_parts,
  .find_rows = find_rows,
  .read_key = read_key,
  .read_column = read_column,
  .get_name = get_name,
};
