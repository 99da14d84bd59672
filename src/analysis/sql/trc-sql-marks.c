/* The table `marks`. A part is a lane, and a name is a signature. */

#include "analysis/sql/trc-sql-private.h"
#include "analysis/trc-mark-facts.h"
#include "model/trc-cpu-holders.h"
#include "model/trc-waker.h"

enum
{
  NAME = TRC_SQL_DUR + 1,
  GROUP,
  MESSAGE,
  PID,
  TID,
  DEPTH,
  KIND,
  PROCESS,
  PARENT,
  CPU,
  WAKER,
};

static const TrcLaneEntry *
get_entry (const TrcSqlContext *context, guint part)
{
  return &g_array_index (context->scope.model->lanes, TrcLaneEntry, part);
}

static TrcMark
get_mark (const TrcSqlContext *context, TrcSqlPosition at)
{
  const TrcLaneEntry *entry = get_entry (context, at.part);

  return trc_model_get_mark_at (context->scope.model, entry->row, entry->depth, at.index);
}

static guint
count_parts (TrcSqlContext *context)
{
  return context->scope.model->lanes->len;
}

static TrcRun
find_rows (TrcSqlContext *context, guint part, TrcRange begins)
{
  const TrcLaneEntry *entry = get_entry (context, part);
  const TrcLane *lane = &entry->row->lanes[entry->depth];
  const TrcMarks *marks = &context->scope.model->marks;
  TrcRange range = context->scope.selection.range;
  TrcRun rows = { 0, lane->length };

  if (!trc_selection_has_row (&context->scope.selection, entry->row))
    return (TrcRun){ 0, 0 };

  if (begins.begin_ns > -TRC_TIME_LIMIT)
    rows.first = trc_lane_find_after (lane, marks, begins.begin_ns - 1);
  if (begins.begin_ns <= range.begin_ns && range.begin_ns > -TRC_TIME_LIMIT)
    rows.first = MAX (rows.first, trc_lane_find_first (lane, marks, range.begin_ns));
  if (MIN (begins.end_ns, range.end_ns) < TRC_TIME_LIMIT)
    rows.end = trc_lane_find_after (lane, marks, MIN (begins.end_ns, range.end_ns));

  return rows;
}

static gboolean
read_key (TrcSqlContext *context, TrcSqlPosition at, TrcSqlKey *key)
{
  TrcMark mark;

  if (!trc_matches_has_mark (context->scope.selection.matches,
                             get_entry (context, at.part)->first_number + at.index))
    return FALSE;

  mark = get_mark (context, at);
  *key = (TrcSqlKey){ mark.id, mark.time.begin_ns,
                      mark.is_open ? TRC_TIME_NONE : trc_range_get_length (mark.time),
                      mark.signature->id };
  return TRUE;
}

static void
read_column (TrcSqlContext *context, TrcSqlPosition at, int column, sqlite3_context *result)
{
  const TrcModel *model = context->scope.model;
  TrcMark mark = get_mark (context, at), parent = { .id = TRC_MARK_NONE };
  gint32 cpu;

  switch (column)
    {
    case GROUP:
      trc_sql_give_constant (result, trc_row_get_name (mark.row));
      break;
    case MESSAGE:
      sqlite3_result_text (result, trc_model_read_mark_message (model, mark.id, &context->buffer),
                           -1, SQLITE_TRANSIENT);
      break;
    case PID:
      trc_sql_give_task_id (result, trc_model_get_mark_pid (model, &mark));
      break;
    case TID:
      trc_sql_give_task_id (result, trc_model_get_mark_tid (model, &mark));
      break;
    case DEPTH:
      sqlite3_result_int64 (result, mark.depth);
      break;
    case KIND:
      trc_sql_give_constant (result,
                             trc_mark_kind_get_name (trc_model_get_kind (model, mark.signature)));
      break;
    case PROCESS:
      sqlite3_result_text (result, trc_process_dup_name (mark.row->process), -1, g_free);
      break;
    case CPU:
      cpu = trc_get_state_cpu (model, mark.id);
      trc_sql_give_if (result, cpu != TRC_CPU_NONE, cpu);
      break;
    case WAKER:
      trc_sql_give_task_id (result, trc_model_find_waker_tid (model, &mark, &context->buffer));
      break;
    default:
      trc_find_parent (model, &mark, &parent);
      trc_sql_give_if (result, parent.id != TRC_MARK_NONE, parent.id);
      break;
    }
}

static TrcRun
find_parts (TrcSqlContext *context, guint signature_id)
{
  const TrcRow *row = context->scope.model->rows_by_signature[signature_id];
  guint last = 0;

  if (row == NULL || row->type != TRC_ROW_MARKS || row->n_lanes == 0)
    return (TrcRun){ 0, 0 };

  for (guint length = count_parts (context); length > 1; length -= length / 2)
    last += get_entry (context, last + length / 2)->row->index <= row->index ? length / 2 : 0;

  return (TrcRun){ last + 1 - row->n_lanes, last + 1 };
}

static gboolean
locate (TrcSqlContext *context, guint32 id, TrcSqlPosition *at)
{
  const TrcModel *model = context->scope.model;
  TrcRun parts = find_parts (context, trc_marks_get_signature_id (&model->marks, id));
  TrcMark mark;

  if (parts.first == parts.end ||
      ((id & TRC_MARK_DERIVED) == 0 && trc_model_find_mark_id (model, id) != id))
    return FALSE;

  mark = trc_model_locate_mark (model, id);
  *at = (TrcSqlPosition){ parts.first + mark.depth, mark.index };
  return TRUE;
}

const TrcSqlTable trc_sql_marks = {
  .name = "marks",
  .columns = "id INTEGER, ts INTEGER, dur INTEGER, name TEXT, \"group\" TEXT, message TEXT, "
             "pid INTEGER, tid INTEGER, depth INTEGER, kind TEXT, process TEXT, parent INTEGER, "
             "cpu INTEGER, waker INTEGER",
  .has_duration = TRUE,
  .name_column = NAME,
  .count_parts = count_parts,
  .find_rows = find_rows,
  .read_key = read_key,
  .read_column = read_column,
  .count_names = trc_sql_count_signatures,
  .get_name = trc_sql_get_mark_name,
  .find_parts = find_parts,
  .locate = locate,
};
