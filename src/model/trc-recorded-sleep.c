#include "model/trc-recorded-sleep.h"

#include "base/trc-hash.h"
#include "ir/trc-wait.h"
#include "model/rules/trc-rule-field.h"

/* A wait shares its lane with samples and logs. So many of them are passed over. */
#define MAX_PASSED 64

/* The recorder's parts last 400 ms, so this is over six minutes. */
#define MAX_PARTS 1024

/* Of one state. The waker of one with more is not known. */
#define MAX_WAITS 256

typedef struct
{
  TrcRange time;
  TrcEventId event;
} Part;

static gboolean
is_wait (const TrcModel *model, TrcMarkId mark)
{
  const TrcRole *role = trc_role_table_lookup (
      model->roles,
      trc_store_get_signature (model->marks.store, trc_marks_get_event (&model->marks, mark)));

  return role->stack_path != NULL && role->unit == TRC_UNIT_BLOCKED;
}

/* Leaves @first as it is if no wait of @lane comes before it. */
static void
search_lane (const TrcModel *model, const TrcLane *lane, gint64 time_ns, Part *first)
{
  guint start = trc_lane_find_first (lane, &model->marks, time_ns);

  for (guint i = start; i < lane->length; i++)
    {
      TrcMarkId mark = trc_lane_get_mark (lane, i);
      TrcRange time = trc_marks_get_time (&model->marks, mark);

      if (time.begin_ns >= first->time.begin_ns)
        return;

      if (time.end_ns > time_ns && is_wait (model, mark))
        *first = (Part){ time, trc_marks_get_event (&model->marks, mark) };
      else if (i - start >= MAX_PASSED && time.begin_ns > time_ns)
        *first = (Part){ time, TRC_EVENT_NONE };
    }
}

/* Finds the first that ends after @time_ns. Without an event, it is only where to look again. */
static Part
find_part (const TrcModel *model, const TrcThread *thread, gint64 time_ns)
{
  Part first = { { G_MAXINT64, G_MAXINT64 }, TRC_EVENT_NONE };

  for (guint i = 0; i < thread->rows->len; i++)
    {
      const TrcRow *row = thread->rows->pdata[i];

      for (guint depth = 0; row->type == TRC_ROW_EVENTS && depth < row->n_lanes; depth++)
        search_lane (model, &row->lanes[depth], time_ns, &first);
    }

  return first;
}

/* A number that stands for the stack of a wait. The profile would know, but takes long to decode.
 */
static guint64
hash_stack (const TrcModel *model, TrcEventId wait, TrcEvent *buffer)
{
  const TrcField *stack;
  guint64 hash = 0;

  trc_store_read_event (model->marks.store, wait, buffer);
  stack = trc_event_find_field (
      buffer, trc_role_table_lookup (model->roles, buffer->signature)->stack_path);
  for (guint i = 0; stack != NULL && trc_field_has_children (stack) && i < stack->length; i++)
    hash = trc_key_add (hash, (guint64) trc_field_to_match_key (&stack->children[i]));

  return hash;
}

static gboolean
goes_on_in (const TrcModel *model, Part part, Part next, TrcEvent *buffer)
{
  guint64 hash;

  if (next.event == TRC_EVENT_NONE || next.time.begin_ns != part.time.end_ns)
    return FALSE;

  hash = hash_stack (model, part.event, buffer);
  return hash == hash_stack (model, next.event, buffer);
}

static TrcWaker
find_wait_waker (const TrcModel *model, TrcEventId event, gint64 end_ns, TrcEvent *buffer)
{
  TrcWaker waker = { .mark = TRC_MARK_NONE, end_ns, event, TRC_CPU_NONE };
  TrcWait wait;

  trc_store_read_event (model->marks.store, event, buffer);
  wait = trc_event_get_wait (buffer);
  if (wait.holder_tid != TRC_ID_NONE)
    {
      waker.thread = trc_model_find_thread (model, buffer->signature->stream, wait.holder_pid,
                                            wait.holder_tid, end_ns);
      waker.kind = waker.thread != NULL ? TRC_WAKER_THREAD : TRC_WAKER_UNKNOWN;
      waker.is_guess = waker.thread != NULL && wait.holder_is_guess;
    }
  else if (strstr (wait.syscall, "nanosleep") != NULL)
    {
      /* A signal may have cut it short. */
      waker.kind = TRC_WAKER_TIMER;
      waker.is_guess = TRUE;
    }

  return waker;
}

TrcRecordedSleep
trc_find_recorded_sleep (const TrcModel *model,
                         const TrcThread *thread,
                         gint64 time_ns,
                         TrcEvent *buffer)
{
  Part part = find_part (model, thread, time_ns);
  TrcRecordedSleep sleep = { part.time.begin_ns, TRC_EVENT_NONE };

  if (part.time.begin_ns > time_ns)
    return sleep;

  sleep.wait = part.event;
  for (int i = 0; i < MAX_PARTS; i++)
    {
      Part next = find_part (model, thread, part.time.end_ns);

      sleep.end_ns = part.time.end_ns;
      sleep.waker = find_wait_waker (model, part.event, sleep.end_ns, buffer);
      if (sleep.waker.kind != TRC_WAKER_UNKNOWN || !goes_on_in (model, part, next, buffer))
        break;

      part = next;
    }

  return sleep;
}

TrcRecordedSleep
trc_find_last_recorded_sleep (const TrcModel *model, TrcMarkId state, TrcEvent *buffer)
{
  const TrcThread *thread =
      model->rows_by_signature[trc_marks_get_signature_id (&model->marks, state)]->thread;
  TrcRange time = trc_marks_get_time (&model->marks, state);
  TrcRecordedSleep none = { time.end_ns,
                            TRC_EVENT_NONE,
                            { .mark = TRC_MARK_NONE, time.end_ns, TRC_EVENT_NONE, TRC_CPU_NONE } };
  TrcRecordedSleep last = none;

  for (int i = 0; i < MAX_WAITS && time.begin_ns < time.end_ns; i++)
    {
      TrcRecordedSleep sleep = trc_find_recorded_sleep (model, thread, time.begin_ns, buffer);

      last = sleep.wait != TRC_EVENT_NONE ? sleep : last;
      time.begin_ns = sleep.end_ns;
    }

  return time.begin_ns >= time.end_ns ? last : none;
}
