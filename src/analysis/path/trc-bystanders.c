#include "analysis/path/trc-bystanders.h"

#include "model/rules/trc-linux-state.h"
#include "model/rules/trc-schedule.h"
#include "model/trc-sleep-reason.h"

/* So many sleeps, from all of a thread's life, show who wakes it. */
#define N_STUDIED 32u

/* A process that ends a quarter of those, and more than one, is a usual waker. */
#define USUAL_PART 4
#define MIN_USUAL 2

/* A timer comes upon a thread about as often as that runs. Twice that is no longer chance. */
#define BEYOND_CHANCE 2

/* A thread that is asked for something may wait for a CPU, a lock and the like before its caller
 * falls asleep. */
#define MAX_STATES_BACK 8u

typedef struct
{
  gconstpointer wakers[N_STUDIED]; /* Parties; NULL where it was no thread. */
  guint n_sleeps;
  gboolean has_interrupts;
} Habits;

struct _TrcBystanders
{
  const TrcModel *model;
  GHashTable *habits; /* By TrcThread. */
  TrcEvent buffer;
};

TrcBystanders *
trc_bystanders_new (const TrcModel *model)
{
  return g_memdup2 (&(TrcBystanders){ model, g_hash_table_new_full (NULL, NULL, NULL, g_free) },
                    sizeof (TrcBystanders));
}

void
trc_bystanders_free (TrcBystanders *self)
{
  g_hash_table_unref (self->habits);
  trc_event_clear (&self->buffer);
  g_free (self);
}

/* Its process; or itself, if that is not known. */
static gconstpointer
get_party (const TrcThread *thread)
{
  return thread->process->of_loose_threads ? (gconstpointer) thread : thread->process;
}

static gboolean
is_sleep (const TrcModel *model, const TrcMark *state)
{
  TrcThreadState type = trc_model_get_state (model, state->signature->id);

  return type == TRC_THREAD_SLEEPING || type == TRC_THREAD_BLOCKED;
}

static gboolean
would_show_interrupt (TrcBystanders *self, const TrcWaker *waker)
{
  const TrcCpuHistory *cpu = trc_schedule_find_cpu (
      self->model->schedule,
      trc_store_get_signature (self->model->marks.store, waker->event)->stream,
      MAX (waker->cpu, 0));

  if (cpu != NULL && trc_cpu_history_shows_all_interrupts (cpu))
    return TRUE;

  trc_store_read_event (self->model->marks.store, waker->event, &self->buffer);
  return trc_linux_read_context (&self->buffer) != TRC_CONTEXT_UNKNOWN;
}

static gboolean
was_woken_by (TrcBystanders *self, const TrcMark *state, gconstpointer party)
{
  TrcWaker waker = trc_model_find_waker (self->model, state, &self->buffer);

  return waker.thread != NULL && get_party (waker.thread) == party;
}

/* Whether the process that sleeps had created @waker, or had just woken it. */
static gboolean
is_reply (TrcBystanders *self, const TrcMark *sleep, const TrcThread *waker)
{
  const TrcRow *row = waker->states;
  guint end = row != NULL
                  ? trc_lane_find_after (&row->lanes[0], &self->model->marks, sleep->time.begin_ns)
                  : 0;
  TrcMark state;

  for (guint i = end; i > 0 && end - i < MAX_STATES_BACK; i--)
    {
      state = trc_model_get_mark_at (self->model, row, 0, i - 1);
      if (trc_model_get_state (self->model, state.signature->id) == TRC_THREAD_RUNNABLE &&
          was_woken_by (self, &state, get_party (sleep->row->thread)))
        return TRUE;
    }

  if (row == NULL || waker->life.begin_ns == TRC_RANGE_ALL.begin_ns)
    return FALSE;

  state = trc_model_get_mark_at (self->model, row, 0, 0);
  return was_woken_by (self, &state, get_party (sleep->row->thread));
}

static const Habits *
get_habits (TrcBystanders *self, const TrcRow *states)
{
  Habits *habits = g_hash_table_lookup (self->habits, states->thread);
  guint length = states->lanes[0].length, stride = length / N_STUDIED + 1;

  if (habits != NULL)
    return habits;

  habits = g_new0 (Habits, 1);
  g_hash_table_insert (self->habits, states->thread, habits);

  for (guint first = 0; first < length; first += stride)
    for (guint i = first; i < MIN (first + MIN (stride, MAX_STATES_BACK), length); i++)
      {
        TrcMark state = trc_model_get_mark_at (self->model, states, 0, i);
        TrcWaker waker;

        if (!is_sleep (self->model, &state))
          continue;

        waker = trc_model_find_waker (self->model, &state, &self->buffer);
        habits->wakers[habits->n_sleeps++] = waker.thread != NULL ? get_party (waker.thread) : NULL;

        habits->has_interrupts |=
            waker.kind == TRC_WAKER_TIMER || waker.kind == TRC_WAKER_INTERRUPT;
        break;
      }

  return habits;
}

/* The share of the sleeps that @party ends, or 0 if it is no usual waker. */
static double
get_usual_share (const Habits *habits, gconstpointer party)
{
  guint count = 0;

  for (guint i = 0; i < habits->n_sleeps; i++)
    count += habits->wakers[i] == party;

  return count >= MIN_USUAL && count * USUAL_PART >= habits->n_sleeps
             ? (double) count / habits->n_sleeps
             : 0;
}

static double
get_running_share (const TrcModel *model, const TrcThread *thread)
{
  gint64 life_ns = trc_measure_time_in (thread->life, model->time);

  return thread->states != NULL && life_ns > 0
             ? (double) thread->states->running_ns / (double) life_ns
             : 1;
}

static gboolean
waits_for_time (TrcBystanders *self, const TrcMark *sleep)
{
  TrcSleepReason reason = trc_find_sleep_reason (self->model, sleep->id, &self->buffer);

  return trc_model_get_state (self->model, sleep->signature->id) == TRC_THREAD_SLEEPING &&
         strstr (reason.syscall, "nanosleep") != NULL;
}

TrcWaker
trc_bystanders_find_waker (TrcBystanders *self, const TrcMark *sleep)
{
  TrcWaker waker = trc_model_find_waker (self->model, sleep, &self->buffer);
  const Habits *habits;
  double usual_share;

  if (waker.kind != TRC_WAKER_THREAD || would_show_interrupt (self, &waker))
    return waker;

  /* A signal may have cut it short. */
  if (waits_for_time (self, sleep))
    {
      waker.kind = TRC_WAKER_TIMER;
      waker.interrupted = g_steal_pointer (&waker.thread);
      waker.is_guess = TRUE;
      return waker;
    }

  if (get_party (waker.thread) == get_party (sleep->row->thread) ||
      is_reply (self, sleep, waker.thread))
    return waker;

  habits = get_habits (self, sleep->row);
  usual_share = get_usual_share (habits, get_party (waker.thread));
  waker.is_guess |= usual_share <= BEYOND_CHANCE * get_running_share (self->model, waker.thread);
  if (usual_share == 0 && habits->has_interrupts)
    {
      waker.kind = TRC_WAKER_UNKNOWN;
      waker.thread = NULL;
    }

  return waker;
}
