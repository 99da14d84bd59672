#include "model/trc-waker.h"

#include "model/rules/trc-linux-state.h"
#include "model/rules/trc-scheduler.h"
#include "model/trc-recorded-sleep.h"

/* In one lane, so many marks may share the time of a wake-up. */
#define MAX_TIES 16

static TrcWaker
new_waker (TrcWakerKind kind, gint64 time_ns)
{
  return (TrcWaker){ kind, .mark = TRC_MARK_NONE, time_ns, TRC_EVENT_NONE, TRC_CPU_NONE };
}

/* No interrupt lasts through a switch, so the end of one that began before @turn was lost. */
static gboolean
is_interrupt_around (const TrcModel *self, TrcMarkId id, const TrcTurn *turn, TrcEventId event)
{
  const TrcStore *store = self->marks.store;
  const TrcDerivedMark *mark = trc_marks_get_derived (&self->marks, id);

  return mark != NULL &&
         trc_model_get_kind (self, store->signatures->pdata[mark->signature_id]) ==
             TRC_MARK_INTERRUPT &&
         trc_event_goes_before (store, mark->event, event) &&
         (mark->end_event == TRC_EVENT_NONE ||
          trc_event_goes_before (store, event, mark->end_event)) &&
         (turn->event == TRC_EVENT_NONE || trc_event_goes_before (store, turn->event, mark->event));
}

/* Finds the innermost on @row, which may be NULL. */
static TrcMarkId
find_interrupt (const TrcModel *self, const TrcRow *row, const TrcTurn *turn, TrcEventId event)
{
  gint64 time_ns = trc_store_get_time (self->marks.store, event);

  for (guint depth = row != NULL ? row->n_lanes : 0; depth-- > 0;)
    {
      const TrcLane *lane = &row->lanes[depth];
      guint end = trc_lane_find_after (lane, &self->marks, time_ns);

      for (guint i = end; i > 0 && end - i < MAX_TIES; i--)
        {
          TrcMarkId id = trc_lane_get_mark (lane, i - 1);

          if (trc_marks_get_time (&self->marks, id).end_ns < time_ns)
            break;
          if (is_interrupt_around (self, id, turn, event))
            return id;
        }
    }

  return TRC_MARK_NONE;
}

static gboolean
is_timer (const char *name)
{
  return name != NULL && (strstr (name, "timer") != NULL || strstr (name, "TIMER") != NULL);
}

/* By these, one CPU hands work to another. */
static gboolean
is_between_cpus (const char *name)
{
  return strstr (name, "IPI") != NULL || strstr (name, "reschedule") != NULL ||
         strstr (name, "call_function") != NULL;
}

/* Where a wake-up was recorded. */
typedef struct
{
  gint32 cpu;
  TrcTurn turn; /* With the thread that the event itself names, if it does. */
  TrcMarkId interrupt;
  TrcLinuxContext context;

  /* The waker may have been on another CPU, and have asked this one to finish the wake-up. */
  gboolean may_be_relayed;
} Scene;

static Scene
read_scene (const TrcModel *self, TrcEventId id, const TrcEvent *event)
{
  const TrcSignature *signature = event->signature;
  gint64 time_ns = trc_store_get_time (self->marks.store, id);
  gint64 tid = signature->track->tid != TRC_ID_NONE ? signature->track->tid
                                                    : trc_linux_read_current_tid (event);
  const TrcCpuHistory *cpu = trc_schedule_find_cpu (
      self->schedule, signature->stream,
      signature->track->tid != TRC_ID_NONE ? signature->cpu : MAX (signature->cpu, 0));
  Scene scene = {
    signature->cpu, { .event = TRC_EVENT_NONE }, TRC_MARK_NONE, trc_linux_read_context (event)
  };

  if (cpu != NULL)
    {
      scene.turn = trc_cpu_history_find_turn (cpu, &self->marks, id);
      scene.turn.is_known &=
          !trc_model_has_loss (self, (TrcRange){ scene.turn.time.begin_ns, time_ns });
      if (scene.context != TRC_CONTEXT_THREAD)
        scene.interrupt =
            find_interrupt (self, trc_cpu_history_get_interrupts (cpu), &scene.turn, id);
    }

  if (scene.interrupt != TRC_MARK_NONE &&
      trc_model_has_loss (
          self, (TrcRange){ trc_marks_get_time (&self->marks, scene.interrupt).begin_ns, time_ns }))
    scene.interrupt = TRC_MARK_NONE;

  if (tid != TRC_ID_NONE)
    {
      if (scene.turn.thread == NULL || scene.turn.thread->tid != tid)
        scene.turn.thread = tid != TRC_IDLE_TID ? trc_model_find_thread (self, signature->stream,
                                                                         TRC_ID_NONE, tid, time_ns)
                                                : NULL;
      scene.turn.is_known = tid == TRC_IDLE_TID || scene.turn.thread != NULL;
    }

  scene.may_be_relayed =
      trc_linux_get_wakeup_stage (signature) == TRC_WAKEUP_QUEUED &&
      trc_schedule_count_cpus (self->schedule) > 1 &&
      trc_field_get_integer (trc_event_lookup (event, "target_cpu"), scene.cpu) == scene.cpu;
  return scene;
}

static void
judge_wakeup (const TrcModel *self, TrcWaker *waker, TrcEvent *buffer)
{
  const char *name = NULL;
  gboolean is_first;
  Scene scene;

  trc_store_read_event (self->marks.store, waker->event, buffer);
  scene = read_scene (self, waker->event, buffer);
  is_first = trc_linux_get_wakeup_stage (buffer->signature) == TRC_WAKEUP_FIRST;
  if (scene.interrupt != TRC_MARK_NONE)
    name = trc_marks_get_signature (&self->marks, scene.interrupt)->name->text;

  /* An idle CPU does nothing of its own. */
  if (name != NULL || scene.context >= TRC_CONTEXT_SOFT_INTERRUPT ||
      (scene.turn.is_known && scene.turn.thread == NULL))
    {
      if (scene.may_be_relayed &&
          (name != NULL ? is_between_cpus (name) : scene.context != TRC_CONTEXT_SOFT_INTERRUPT))
        return;

      waker->kind = is_timer (name) ? TRC_WAKER_TIMER : TRC_WAKER_INTERRUPT;
      waker->interrupted = scene.turn.is_known ? scene.turn.thread : NULL;
      waker->name = name;
      waker->mark = scene.interrupt;
    }
  else if (scene.turn.is_known)
    {
      waker->kind = is_first ? TRC_WAKER_PARENT : TRC_WAKER_THREAD;
      waker->thread = scene.turn.thread;
      waker->is_guess = scene.may_be_relayed && scene.context == TRC_CONTEXT_UNKNOWN;
    }

  waker->cpu = scene.cpu;
}

/* @event ends a sleep or begins a wait. If it is a switch, the answer is @of_switch. */
static TrcWaker
find_scheduled (const TrcModel *self,
                const TrcMark *state,
                TrcEventId event,
                TrcWakerKind of_switch,
                TrcEvent *buffer)
{
  TrcWaker waker = new_waker (TRC_WAKER_UNKNOWN, trc_store_get_time (self->marks.store, event));
  const TrcSignature *signature = trc_store_get_signature (self->marks.store, event);

  /* A thread's own switch is in no CPU's history. */
  gboolean is_switch =
      (signature->cpu == TRC_CPU_NONE && signature->track->tid == state->signature->track->tid) ||
      trc_schedule_find_switch (self->schedule, self->marks.store, event) != NULL;
  guint n_notes;
  const TrcStateNote *early =
      trc_schedule_find_notes (self->schedule, event, TRC_NOTE_WAKING, &n_notes);

  if (is_switch && (early == NULL || of_switch == TRC_WAKER_NOBODY))
    return new_waker (of_switch, waker.time_ns);

  waker.event = early != NULL ? early->event : event;
  judge_wakeup (self, &waker, buffer);
  return waker;
}

TrcWaker
trc_model_find_waker (const TrcModel *self, const TrcMark *state, TrcEvent *buffer)
{
  const TrcDerivedMark *scheduled = trc_get_scheduled_state (self, state->id);
  TrcThreadState type = trc_model_get_state (self, state->signature->id), earlier_type;
  TrcMark earlier;

  if (type == TRC_THREAD_SLEEPING || type == TRC_THREAD_BLOCKED)
    {
      /* Where events were lost, the thread may have run, and the wake-up end another sleep. */
      if (state->is_open || trc_model_has_loss (self, state->time))
        return new_waker (TRC_WAKER_UNKNOWN, state->time.end_ns);

      return scheduled != NULL
                 ? find_scheduled (self, state, scheduled->end_event, TRC_WAKER_UNKNOWN, buffer)
                 : trc_find_last_recorded_sleep (self, state->id, buffer).waker;
    }

  if (type == TRC_THREAD_RUNNABLE && scheduled != NULL)
    return find_scheduled (self, state, scheduled->event, TRC_WAKER_NOBODY, buffer);
  if (type == TRC_THREAD_UNKNOWN || state->index == 0)
    return new_waker (TRC_WAKER_UNKNOWN, state->time.begin_ns);

  earlier = trc_model_get_mark_at (self, state->row, state->depth, state->index - 1);
  earlier_type = trc_model_get_state (self, earlier.signature->id);
  if (earlier.time.end_ns != state->time.begin_ns || earlier_type == type)
    return new_waker (TRC_WAKER_UNKNOWN, state->time.begin_ns);

  return earlier_type == TRC_THREAD_RUNNING ? new_waker (TRC_WAKER_NOBODY, state->time.begin_ns)
                                            : trc_model_find_waker (self, &earlier, buffer);
}

gint64
trc_model_find_waker_tid (const TrcModel *self, const TrcMark *state, TrcEvent *buffer)
{
  TrcWaker waker;

  if (trc_model_get_state (self, state->signature->id) != TRC_THREAD_RUNNABLE)
    return TRC_ID_NONE;

  waker = trc_model_find_waker (self, state, buffer);
  return waker.thread != NULL && !waker.is_guess ? waker.thread->tid : TRC_ID_NONE;
}
