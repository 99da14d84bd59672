#include "model/trc-sleep-reason.h"

#include "ir/trc-field-text.h"
#include "model/rules/trc-schedule.h"

/* A wait shares its lane with samples and logs. So many of them are passed over. */
#define MAX_PASSED 64

static const GPtrArray *
get_thread_rows (const TrcModel *model, TrcMarkId state)
{
  return model->rows_by_signature[trc_marks_get_signature_id (&model->marks, state)]->thread->rows;
}

/* Finds the last mark that @is_wanted among those that overlap @time, on the rows of @type. */
static TrcMarkId
find_last (const TrcModel *model,
           TrcMarkId state,
           TrcRowType type,
           gboolean (*is_wanted) (const TrcModel *model, TrcMarkId mark, TrcRange time))
{
  const TrcMarks *marks = &model->marks;
  const GPtrArray *rows = get_thread_rows (model, state);
  TrcRange time = trc_marks_get_time (marks, state);
  gint64 found_ns = TRC_TIME_NONE;
  TrcMarkId found = TRC_MARK_NONE;

  for (guint k = 0; k < rows->len; k++)
    {
      const TrcRow *row = rows->pdata[k];

      for (guint depth = 0;
           row->type == type && row->kind == TRC_ROW_KIND_PLAIN && depth < row->n_lanes; depth++)
        {
          guint end = trc_lane_find_after (&row->lanes[depth], marks, time.end_ns - 1);

          for (guint i = end; i > 0 && end - i < MAX_PASSED; i--)
            {
              TrcMarkId mark = trc_lane_get_mark (&row->lanes[depth], i - 1);
              TrcRange own = trc_marks_get_time (marks, mark);

              if (own.end_ns <= time.begin_ns || own.begin_ns <= found_ns)
                break;
              if (is_wanted (model, mark, time))
                {
                  found = mark;
                  found_ns = own.begin_ns;
                }
            }
        }
    }

  return found;
}

static gboolean
is_wait (const TrcModel *model, TrcMarkId mark, TrcRange time)
{
  const TrcRole *role = trc_role_table_lookup (
      model->roles,
      trc_store_get_signature (model->marks.store, trc_marks_get_event (&model->marks, mark)));

  return role->stack_path != NULL && role->unit == TRC_UNIT_BLOCKED;
}

static gboolean
is_call_around (const TrcModel *model, TrcMarkId mark, TrcRange time)
{
  TrcRange own = trc_marks_get_time (&model->marks, mark);

  return own.begin_ns <= time.begin_ns && own.end_ns >= time.end_ns &&
         trc_model_get_kind (model, trc_marks_get_signature (&model->marks, mark)) ==
             TRC_MARK_SYSCALL;
}

TrcEventId
trc_find_recorded_wait (const TrcModel *model, TrcMarkId sleep)
{
  TrcMarkId wait = find_last (model, sleep, TRC_ROW_EVENTS, is_wait);

  return wait != TRC_MARK_NONE ? trc_marks_get_event (&model->marks, wait) : TRC_EVENT_NONE;
}

static void
copy_text (char *buffer, gsize size, const char *text)
{
  const char *end;

  g_utf8_validate_len (text, strnlen (text, size - 1), &end);
  g_strlcpy (buffer, text, (gsize) (end - text) + 1);
}

/* The fields of sched_blocked_reason, as Perfetto and as ftrace call them. */
static void
read_function (TrcSleepReason *self, const TrcEvent *event)
{
  const TrcField *caller = trc_event_lookup (event, "caller");
  const TrcField *io = trc_event_lookup (event, "io_wait");
  g_autofree char *name = caller == NULL ? g_strdup ("")
                          : caller->type == TRC_FIELD_STRING
                              ? g_strndup (caller->string, strcspn (caller->string, "+"))
                              : trc_field_to_line (caller, sizeof self->function);

  copy_text (self->function, sizeof self->function, name);
  self->is_for_io =
      trc_field_get_integer (io != NULL ? io : trc_event_lookup (event, "iowait"), 0) != 0;
}

TrcSleepReason
trc_find_sleep_reason (const TrcModel *model, TrcMarkId sleep, TrcEvent *buffer)
{
  const TrcMarks *marks = &model->marks;
  TrcSleepReason reason = { .call = find_last (model, sleep, TRC_ROW_MARKS, is_call_around) };
  TrcEventId wait = trc_find_recorded_wait (model, sleep);
  guint n_notes;
  const TrcStateNote *notes = trc_schedule_find_notes (
      model->schedule, trc_marks_get_event (marks, sleep), TRC_NOTE_REASON, &n_notes);

  if (reason.call != TRC_MARK_NONE)
    copy_text (reason.syscall, sizeof reason.syscall,
               trc_marks_get_signature (marks, reason.call)->name->text);
  else if (wait != TRC_EVENT_NONE)
    {
      TrcWait recorded = trc_store_read_wait (marks->store, wait);

      copy_text (reason.syscall, sizeof reason.syscall, recorded.syscall);
    }

  /* After lost events, the reason may be that of a later sleep. */
  if (n_notes > 0 && !trc_model_has_loss (model, trc_marks_get_time (marks, sleep)))
    {
      trc_store_read_event (marks->store, notes[0].event, buffer);
      read_function (&reason, buffer);
    }

  return reason;
}

char *
trc_dup_sleep_message (const TrcModel *model, TrcMarkId sleep, TrcEvent *buffer)
{
  TrcSleepReason reason = trc_find_sleep_reason (model, sleep, buffer);
  GString *text = g_string_new (NULL);

  if (*reason.syscall != '\0')
    g_string_append_printf (text, g_ascii_isdigit (*reason.syscall) ? "system call %s" : "%s",
                            reason.syscall);
  if (*reason.function != '\0')
    g_string_append_printf (text, text->len > 0 ? ", in %s" : "in %s", reason.function);
  if (reason.is_for_io)
    g_string_append (text, text->len > 0 ? ", for I/O" : "for I/O");

  return g_string_free (text, FALSE);
}
