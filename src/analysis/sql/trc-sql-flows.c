/* The table `flows`, which has one part. A flow has the id and name of the event that it leaves. */

#include "analysis/sql/trc-sql-private.h"

enum
{
  NAME = TRC_SQL_DUR + 1,
  FROM_MARK,
  TO_MARK,
  TO_EVENT,
};

static const TrcFlow *
get_flow (const TrcSqlContext *context, TrcSqlPosition at)
{
  return &g_array_index (context->scope.model->flows, TrcFlow, at.index);
}

static guint
count_parts (TrcSqlContext *context)
{
  return 1;
}

static TrcRun
find_rows (TrcSqlContext *context, guint part, TrcRange begins)
{
  return (TrcRun){ 0, context->scope.model->flows->len };
}

static gboolean
read_key (TrcSqlContext *context, TrcSqlPosition at, TrcSqlKey *key)
{
  const TrcStore *store = context->scope.model->marks.store;
  const TrcFlowEnd *from = &get_flow (context, at)->ends[TRC_FLOW_FROM];
  const TrcFlowEnd *to = &get_flow (context, at)->ends[TRC_FLOW_TO];
  gint64 from_ns = trc_store_get_time (store, from->event),
         to_ns = trc_store_get_time (store, to->event);

  *key = (TrcSqlKey){ from->event, from_ns, to_ns - from_ns,
                      trc_store_get_signature_id (store, from->event) };
  return trc_selection_has_flow (&context->scope.selection, context->scope.model,
                                 get_flow (context, at));
}

static void
read_column (TrcSqlContext *context, TrcSqlPosition at, int column, sqlite3_context *result)
{
  const TrcFlowEnd *end =
      &get_flow (context, at)->ends[column == FROM_MARK ? TRC_FLOW_FROM : TRC_FLOW_TO];

  if (column == TO_EVENT)
    sqlite3_result_int64 (result, end->event);
  else
    trc_sql_give_if (result, end->mark != TRC_MARK_NONE, end->mark);
}

const TrcSqlTable trc_sql_flows = {
  .name = "flows",
  .columns = "id INTEGER, ts INTEGER, dur INTEGER, name TEXT, from_mark INTEGER, to_mark INTEGER, "
             "to_event INTEGER",
  .has_duration = TRUE,
  .name_column = NAME,
  .count_parts = count_parts,
  .find_rows = find_rows,
  .read_key = read_key,
  .read_column = read_column,
  .count_names = trc_sql_count_signatures,
  .get_name = trc_sql_get_mark_name,
};
