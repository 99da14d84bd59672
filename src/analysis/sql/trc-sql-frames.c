/* The table `frames`, with a row for each frame. A part is a source. */

#include "analysis/frames/trc-frame-summary.h"
#include "analysis/frames/trc-frame-text.h"
#include "analysis/sql/trc-sql-private.h"

enum
{
  NAME = TRC_SQL_DUR + 1,
  MARK,
  PID,
  INDEX,
  WORK,
  BUDGET,
  SLOW,
  LATE,
  STARTUP,
  CAUSE,
  STATE,
  FUNCTION,
  SOURCE_FILE,
  LINE,
  GUESS,
  WAITED_FOR,
  EXPLANATION,
};

static const TrcFrameSource *
get_source (const TrcSqlContext *context, guint part)
{
  return context->scope.frames->sources->pdata[part];
}

static guint
count_parts (TrcSqlContext *context)
{
  if (context->scope.frames == NULL)
    context->scope.frames = context->own_frames =
        trc_frames_analyse (context->scope.model, (TrcFrameOptions){ 0 }, context->cancellable);

  return context->scope.frames != NULL ? context->scope.frames->sources->len : 0;
}

/* A late frame begins with the gap before it, so frames need not be in the order of `ts`. */
static TrcRun
find_rows (TrcSqlContext *context, guint part, TrcRange begins)
{
  return trc_frame_source_find_frames (get_source (context, part), context->scope.selection.range);
}

static gboolean
read_key (TrcSqlContext *context, TrcSqlPosition at, TrcSqlKey *key)
{
  const TrcFrameSource *source = get_source (context, at.part);
  TrcRange time = trc_frame_source_get_time (source, at.index);

  *key = (TrcSqlKey){ trc_frame_source_get_mark (source, at.index), time.begin_ns,
                      trc_range_get_length (time), at.part };
  return trc_selection_matches_id (&context->scope.selection, context->scope.model, key->id);
}

static void
read_cause (const TrcCause *cause, const TrcModel *model, int column, sqlite3_context *result)
{
  const TrcCallSite *function = cause->lead.function;

  if (column == CAUSE)
    sqlite3_result_text (result, trc_cause_dup_name (cause, model), -1, g_free);
  else if (column == STATE)
    trc_sql_give_constant (result, trc_cause_get_state_word (cause));
  else if (function == NULL)
    sqlite3_result_null (result);
  else if (column == LINE)
    trc_sql_give_if (result, function->line > 0, function->line);
  else if (column == GUESS)
    sqlite3_result_int (result, trc_cause_has_guess (cause));
  else
    trc_sql_give_constant (result, column == FUNCTION ? function->function
                                   : column == SOURCE_FILE
                                       ? function->file
                                       : trc_lead_get_name (&cause->holder.lead));
}

static void
read_column (TrcSqlContext *context, TrcSqlPosition at, int column, sqlite3_context *result)
{
  const TrcFrameSource *source = get_source (context, at.part);
  const TrcSlowFrame *slow = trc_frame_source_lookup_slow (source, at.index);
  const TrcCause *cause = slow != NULL ? trc_frame_source_get_cause (source, slow, 0) : NULL;

  switch (column)
    {
    case MARK:
      trc_sql_give_constant (result, source->mark->text);
      break;
    case PID:
      trc_sql_give_task_id (result, source->row->process->pid);
      break;
    case INDEX:
      sqlite3_result_int64 (result, at.index);
      break;
    case WORK:
      sqlite3_result_int64 (result,
                            trc_range_get_length (trc_frame_source_get_work (source, at.index)));
      break;
    case BUDGET:
      trc_sql_give_if (result, source->budget_origin != TRC_BUDGET_UNKNOWN, source->budget_ns);
      break;
    case SLOW:
      sqlite3_result_int (result, slow != NULL);
      break;
    case LATE:
    case STARTUP:
      sqlite3_result_int (result,
                          slow != NULL && (column == LATE ? slow->is_late : slow->is_startup));
      break;
    case EXPLANATION:
      if (slow != NULL)
        sqlite3_result_text (result, trc_slow_frame_describe (slow, source), -1, g_free);
      break;
    default:
      if (cause != NULL)
        read_cause (cause, context->scope.model, column, result);
      break;
    }
}

static const char *
get_name (TrcSqlContext *context, guint part)
{
  return get_source (context, part)->name;
}

const TrcSqlTable trc_sql_frames = {
  .name = "frames",
  .columns = "id INTEGER, ts INTEGER, dur INTEGER, name TEXT, mark TEXT, pid INTEGER, "
             "\"index\" INTEGER, work INTEGER, budget INTEGER, slow INTEGER, late INTEGER, "
             "startup INTEGER, cause TEXT, state TEXT, function TEXT, file TEXT, line INTEGER, "
             "guess INTEGER, waited_for TEXT, explanation TEXT",
  .has_duration = TRUE,
  .name_column = NAME,
  .count_parts = count_parts,
  .find_rows = find_rows,
  .read_key = read_key,
  .read_column = read_column,
  .get_name = get_name,
};
