/* The table `samples`. It has one part, and a name is a signature. */

#include "analysis/sql/trc-sql-private.h"
#include "ir/trc-json.h"

enum
{
  EVENT = TRC_SQL_TS + 1,
  PID,
  TID,
  WEIGHT,
  UNIT,
  FUNCTION,
  STACK,
};

static const TrcStore *
get_store (const TrcSqlContext *context)
{
  return context->scope.model->marks.store;
}

/* A query that is cancelled meanwhile sees no part. */
static guint
count_parts (TrcSqlContext *context)
{
  context->samples = trc_profile_load (context->scope.model->profile, NULL, context->cancellable);
  return context->samples != NULL;
}

static TrcRun
find_rows (TrcSqlContext *context, guint part, TrcRange begins)
{
  return trc_stack_samples_find (context->samples, get_store (context), begins);
}

static gboolean
read_key (TrcSqlContext *context, TrcSqlPosition at, TrcSqlKey *key)
{
  const TrcStore *store = get_store (context);
  TrcEventId event = context->samples->events[at.index];

  *key = (TrcSqlKey){ event, trc_store_get_time (store, event), TRC_TIME_NONE,
                      trc_store_get_signature_id (store, event) };
  return trc_selection_has_event (&context->scope.selection, store, event);
}

static void
give_stack (sqlite3_context *result, const TrcCallSite *site)
{
  g_auto (TrcJson) json = { .is_kept = TRUE };

  trc_json_add_call_site (&json, NULL, site);
  sqlite3_result_text64 (result, json.line->str, json.line->len, SQLITE_TRANSIENT, SQLITE_UTF8);
}

static void
read_column (TrcSqlContext *context, TrcSqlPosition at, int column, sqlite3_context *result)
{
  TrcStackSample sample = trc_stack_samples_get (context->samples, at.index);

  switch (column)
    {
    case PID:
      trc_sql_give_task_id (
          result, trc_store_get_signature (get_store (context), sample.event)->track->pid);
      break;
    case TID:
      trc_sql_give_task_id (result, sample.tid);
      break;
    case WEIGHT:
      sqlite3_result_int64 (result, sample.weight);
      break;
    case UNIT:
      trc_sql_give_constant (result, trc_sample_unit_words[sample.unit]);
      break;
    case FUNCTION:
      if (sample.site != NULL)
        sqlite3_result_text (result, sample.site->function, -1, SQLITE_TRANSIENT);
      break;
    default:
      give_stack (result, sample.site);
      break;
    }
}

const TrcSqlTable trc_sql_samples = {
  .name = "samples",
  .columns = "id INTEGER, ts INTEGER, event TEXT, pid INTEGER, tid INTEGER, weight INTEGER, "
             "unit TEXT, function TEXT, stack TEXT",
  .name_column = EVENT,
  .count_parts = count_parts,
  .find_rows = find_rows,
  .read_key = read_key,
  .read_column = read_column,
  .count_names = trc_sql_count_signatures,
  .get_name = trc_sql_get_event_name,
};
