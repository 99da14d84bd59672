#include "analysis/trc-wakeups.h"

#include "base/trc-run.h"
#include "model/trc-cpu-holders.h"

#define MAX_SEARCHED_MARKS 20000u
#define MAX_JUDGED_WAKEUPS 100u

/* A thread may wake another just as it leaves its CPU, or comes to it. So of the states that touch
 * @time_ns, a run is preferred. */
static TrcMarkId
find_state_at (const TrcModel *model, const TrcThread *thread, gint64 time_ns)
{
  const TrcLane *lane = thread->states != NULL ? &thread->states->lanes[0] : NULL;
  TrcMarkId found = TRC_MARK_NONE;

  if (lane == NULL)
    return TRC_MARK_NONE;

  for (guint first = trc_lane_find_first (lane, &model->marks, time_ns - 1), i = first;
       i < MIN (first + TRC_N_THREAD_STATES, lane->length); i++)
    {
      TrcMark mark = trc_model_get_mark_at (model, thread->states, 0, i);

      if (!trc_range_contains (mark.time, time_ns))
        break;
      if (trc_model_get_state (model, mark.signature->id) == TRC_THREAD_RUNNING)
        return mark.id;
      found = mark.id;
    }

  return found;
}

gboolean
trc_find_own_state (const TrcModel *model, const TrcMark *mark, TrcMark *state)
{
  const TrcThread *thread =
      mark->row->thread == NULL ? trc_model_get_mark_thread (model, mark) : NULL;
  TrcMarkId run =
      thread != NULL ? find_state_at (model, thread,
                                      mark->time.begin_ns + (trc_range_get_length (mark->time) > 0))
                     : TRC_MARK_NONE;

  *state = run != TRC_MARK_NONE ? trc_model_locate_mark (model, run) : *mark;
  return trc_model_get_state (model, state->signature->id) != TRC_THREAD_UNKNOWN;
}

TrcMarkId
trc_find_waker_mark (const TrcModel *model, const TrcMark *state, const TrcWaker *waker)
{
  if (waker->kind == TRC_WAKER_NOBODY)
    return find_state_at (model, state->row->thread, waker->time_ns);

  return waker->thread != NULL ? find_state_at (model, waker->thread, waker->time_ns) : waker->mark;
}

GArray *
trc_list_woken (const TrcModel *model, const TrcMark *run, gboolean *is_complete)
{
  const TrcStore *store = model->marks.store;
  const TrcDerivedMark *marks = (const TrcDerivedMark *) model->marks.derived->data;
  guint length = model->marks.derived->len, n_judged = 0;
  guint first =
      TRC_COUNT_WHILE (i, length, trc_store_get_time (store, marks[i].event) < run->time.begin_ns);
  guint end =
      TRC_COUNT_WHILE (i, length, trc_store_get_time (store, marks[i].event) <= run->time.end_ns);
  gint32 cpu = trc_get_state_cpu (model, run->id);
  GArray *woken = g_array_new (FALSE, FALSE, sizeof (TrcMark));
  g_auto (TrcEvent) buffer = { 0 };
  guint at = first;

  if (cpu == TRC_CPU_NONE || trc_model_get_state (model, run->signature->id) != TRC_THREAD_RUNNING)
    end = first;

  for (; at < MIN (end, first + MAX_SEARCHED_MARKS) && n_judged < MAX_JUDGED_WAKEUPS; at++)
    {
      gint32 own_cpu = trc_store_get_signature (store, marks[at].event)->cpu;
      TrcMark wait;

      if (trc_model_get_state (model, marks[at].signature_id) != TRC_THREAD_RUNNABLE ||
          (own_cpu != cpu && own_cpu != TRC_CPU_NONE))
        continue;

      n_judged++;
      wait = trc_model_locate_mark (model, TRC_MARK_DERIVED | at);
      if (trc_model_find_waker (model, &wait, &buffer).thread == run->row->thread)
        g_array_append_val (woken, wait);
    }

  *is_complete = at >= end;
  return woken;
}
