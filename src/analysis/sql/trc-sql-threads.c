/* The table `threads`. Each is a part of its own, since it has a name of its own. */

#include "analysis/sql/trc-sql-private.h"
#include "analysis/trc-thread-times.h"

enum
{
  NAME = TRC_SQL_DUR + 1,
  PID,
  TID,
  PROCESS,
  UNKNOWN, /* The times follow, in the order of TrcThreadState. */
};

static const TrcThreadTimes *
get_times (const TrcSqlContext *context, guint part)
{
  return &g_array_index (context->thread_times, TrcThreadTimes, part);
}

static guint
count_parts (TrcSqlContext *context)
{
  if (context->thread_times == NULL)
    context->thread_times = trc_list_thread_times (context->scope.model, &context->scope.selection,
                                                   context->cancellable);

  return context->thread_times != NULL ? context->thread_times->len : 0;
}

static TrcRun
find_rows (TrcSqlContext *context, guint part, TrcRange begins)
{
  return (TrcRun){ 0, 1 };
}

static gboolean
read_key (TrcSqlContext *context, TrcSqlPosition at, TrcSqlKey *key)
{
  const TrcThread *thread = get_times (context, at.part)->thread;
  const TrcRow *row = thread->rows->pdata[0];
  gboolean is_born = thread->life.begin_ns != TRC_RANGE_ALL.begin_ns;
  gboolean has_exited = thread->life.end_ns != TRC_RANGE_ALL.end_ns;

  *key = (TrcSqlKey){ trc_lane_get_mark (&row->lanes[0], 0),
                      is_born ? thread->life.begin_ns : TRC_TIME_NONE,
                      is_born && has_exited ? trc_range_get_length (thread->life) : TRC_TIME_NONE,
                      at.part };
  return TRUE;
}

static void
read_column (TrcSqlContext *context, TrcSqlPosition at, int column, sqlite3_context *result)
{
  const TrcThreadTimes *times = get_times (context, at.part);

  if (column == PID || column == TID)
    trc_sql_give_task_id (result, column == PID ? times->thread->process->pid : times->thread->tid);
  else if (column == PROCESS)
    sqlite3_result_text (result, trc_process_dup_name (times->thread->process), -1, g_free);
  else
    trc_sql_give_if (result, times->times_ns[column - UNKNOWN] != TRC_TIME_NONE,
                     times->times_ns[column - UNKNOWN]);
}

static const char *
get_name (TrcSqlContext *context, guint part)
{
  return get_times (context, part)->thread->name;
}

const TrcSqlTable trc_sql_threads = {
  .name = "threads",
  .columns = "id INTEGER, ts INTEGER, dur INTEGER, name TEXT, pid INTEGER, tid INTEGER, "
             "process TEXT, unknown INTEGER, running INTEGER, runnable INTEGER, "
             "sleeping INTEGER, blocked INTEGER",
  .has_duration = TRUE,
  .name_column = NAME,
  .count_parts = count_parts,
  .find_rows = find_rows,
  .read_key = read_key,
  .read_column = read_column,
  .get_name = get_name,
};
