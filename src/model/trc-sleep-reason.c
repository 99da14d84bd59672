#include "model/trc-sleep-reason.h"

#include "model/rules/trc-schedule.h"
#include "model/trc-recorded-sleep.h"

/* A lower number is the id of a name that the trace has lost. */
#define LOWEST_ADDRESS (1u << 24)

/* Finds the system call that lasts through all of @sleep. */
static TrcMarkId
find_call (const TrcModel *model, TrcMarkId sleep)
{
  const TrcMarks *marks = &model->marks;
  const GPtrArray *rows =
      model->rows_by_signature[trc_marks_get_signature_id (marks, sleep)]->thread->rows;
  TrcRange time = trc_marks_get_time (marks, sleep);

  for (guint i = 0; i < rows->len; i++)
    {
      const TrcRow *row = rows->pdata[i];

      for (guint depth = row->kind == TRC_ROW_KIND_PLAIN ? row->n_lanes : 0; depth-- > 0;)
        {
          guint n_begun = trc_lane_find_after (&row->lanes[depth], marks, time.begin_ns);
          TrcMarkId mark =
              n_begun > 0 ? trc_lane_get_mark (&row->lanes[depth], n_begun - 1) : TRC_MARK_NONE;

          if (mark != TRC_MARK_NONE && trc_marks_get_time (marks, mark).end_ns >= time.end_ns &&
              trc_model_get_kind (model, trc_marks_get_signature (marks, mark)) == TRC_MARK_SYSCALL)
            return mark;
        }
    }

  return TRC_MARK_NONE;
}

/* Leaves out the offset that a kernel writes after a name, as in "sys_poll+0x0/0x8d". */
static void
copy_name (char *buffer, gsize size, const char *name)
{
  const char *end;

  g_utf8_validate_len (name, MIN (strcspn (name, "+"), size - 1), &end);
  g_strlcpy (buffer, name, (gsize) (end - name) + 1);
}

/* The fields of sched_blocked_reason, as Perfetto and as ftrace call them. */
static void
read_function (TrcSleepReason *self, const TrcEvent *event)
{
  const TrcField *caller = trc_event_lookup (event, "caller");
  const TrcField *io = trc_event_lookup (event, "io_wait");
  guint64 address = (guint64) trc_field_get_integer (caller, 0);

  if (address >= LOWEST_ADDRESS)
    g_snprintf (self->function, sizeof self->function, "0x%" G_GINT64_MODIFIER "x", address);
  else
    copy_name (self->function, sizeof self->function, trc_field_get_string (caller, ""));

  self->is_for_io =
      trc_field_get_integer (io != NULL ? io : trc_event_lookup (event, "iowait"), 0) != 0;
}

TrcSleepReason
trc_find_sleep_reason (const TrcModel *model, TrcMarkId sleep, TrcEvent *buffer)
{
  const TrcMarks *marks = &model->marks;
  TrcSleepReason reason = { .call = find_call (model, sleep) };
  TrcEventId wait = trc_find_last_recorded_sleep (model, sleep, buffer).wait;
  guint n_notes;
  const TrcStateNote *notes = trc_schedule_find_notes (
      model->schedule, trc_marks_get_event (marks, sleep), TRC_NOTE_REASON, &n_notes);

  if (reason.call != TRC_MARK_NONE)
    copy_name (reason.syscall, sizeof reason.syscall,
               trc_marks_get_signature (marks, reason.call)->name->text);
  else if (wait != TRC_EVENT_NONE)
    {
      TrcWait recorded = trc_store_read_wait (marks->store, wait);

      copy_name (reason.syscall, sizeof reason.syscall, recorded.syscall);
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
