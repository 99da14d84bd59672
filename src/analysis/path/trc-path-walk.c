/* The walk goes forwards in time with a stack of visits. All threads on the stack but the top one
 * are waiting, so none of them can be a waker. That ends cycles, and bounds the stack by the number
 * of threads. */

#include "analysis/path/trc-path-walk.h"

#include "analysis/path/trc-bystanders.h"
#include "model/rules/trc-schedule.h"
#include "model/trc-recorded-sleep.h"

/* A thread's turn to account for some time. */
typedef struct
{
  const TrcThread *thread;
  gint64 end_ns;
  gint64 woke_ns; /* When it woke the thread before it, which may be after the range. */
  guint index;    /* Among its states. None before this one ends after the present. */
  gboolean is_guess;
  TrcRecordedSleep sleep; /* The last that was looked up. It may last over many states. */
} Visit;

typedef struct
{
  const TrcModel *model;
  GArray *steps;
  GArray *visits;
  GHashTable *visited; /* The threads of those. */
  gint64 now_ns;
  GCancellable *cancellable;
  TrcBystanders *bystanders;
  TrcEvent buffer;
} Walk;

static Visit *
get_top (const Walk *self)
{
  return &g_array_index (self->visits, Visit, self->visits->len - 1);
}

/* Returns FALSE if the thread of @visit is waiting itself. */
static gboolean
push (Walk *self, Visit visit)
{
  if (!g_hash_table_add (self->visited, (gpointer) visit.thread))
    return FALSE;

  visit.sleep.end_ns = self->now_ns;
  if (visit.thread->states != NULL)
    visit.index =
        trc_lane_find_first (&visit.thread->states->lanes[0], &self->model->marks, self->now_ns);
  g_array_append_val (self->visits, visit);
  return TRUE;
}

static void
pop (Walk *self)
{
  g_hash_table_remove (self->visited, get_top (self)->thread);
  g_array_set_size (self->visits, self->visits->len - 1);
}

static void
add_step (Walk *self, gint64 end_ns, TrcPathStep step)
{
  const Visit *visit = get_top (self);

  step.time = (TrcRange){ self->now_ns, MIN (end_ns, visit->end_ns) };
  step.thread = visit->thread;
  step.depth = self->visits->len - 1;
  step.is_guess = visit->is_guess;
  g_array_append_val (self->steps, step);
  self->now_ns = step.time.end_ns;
}

static void
add_unknown (Walk *self, gint64 end_ns)
{
  add_step (
      self, end_ns,
      (TrcPathStep){ .mark = TRC_MARK_NONE, .wait = TRC_EVENT_NONE, .end = TRC_PATH_END_UNKNOWN });
}

/* Hands the time until @end_ns to the thread of @waker, unless the trace contradicts itself. */
static gboolean
follow (Walk *self, const TrcWaker *waker, gint64 end_ns)
{
  const Visit *visit = get_top (self);
  gint64 woke_ns = MAX (waker->time_ns, end_ns);

  /* A thread that sleeps on cannot have woken another. A recording's times are a little off, so
   * this allows what is small beside the wait. No long sleep is thus followed over and over. */
  if (waker->thread == NULL ||
      (woke_ns > visit->woke_ns && woke_ns - visit->woke_ns > visit->woke_ns - self->now_ns))
    return FALSE;

  return push (self,
               (Visit){ waker->thread, MIN (end_ns, visit->end_ns), MIN (woke_ns, visit->woke_ns),
                        .is_guess = visit->is_guess || waker->is_guess });
}

static gboolean
has_loss (const TrcModel *model, TrcRange time, gint64 *begin_ns)
{
  const TrcRange *loss = trc_model_find_loss (model, time.begin_ns + 1);

  *begin_ns = loss != NULL ? MIN (loss->begin_ns, time.end_ns) : time.end_ns;
  return *begin_ns < time.end_ns;
}

/* Before a thread was created, its time is that of its creator. */
static void
take_gap (Walk *self, const TrcMark *next)
{
  gint64 born_ns = MIN (next->row->thread->life.begin_ns, next->time.begin_ns), lost_ns;
  gboolean is_unborn =
      next->index == 0 && self->now_ns < next->time.begin_ns && born_ns != TRC_RANGE_ALL.begin_ns &&
      !has_loss (self->model, (TrcRange){ born_ns, next->time.begin_ns }, &lost_ns);
  TrcWaker waker =
      is_unborn ? trc_model_find_waker (self->model, next, &self->buffer) : (TrcWaker){ 0 };

  if (waker.kind != TRC_WAKER_PARENT || !follow (self, &waker, next->time.begin_ns))
    add_unknown (self, next->time.begin_ns);
}

/* Also brings @end_ns forward to the end of a recording's wait, and notes that in @step. */
static TrcWaker
find_waker (Walk *self, const TrcMark *state, TrcPathStep *step, gint64 *end_ns)
{
  Visit *visit = get_top (self);

  if (trc_get_scheduled_state (self->model, state->id) != NULL)
    return trc_bystanders_find_waker (self->bystanders, state);

  if (visit->sleep.end_ns <= self->now_ns)
    visit->sleep =
        trc_find_recorded_sleep (self->model, visit->thread, self->now_ns, &self->buffer);

  step->wait = visit->sleep.wait;
  *end_ns = MIN (*end_ns, visit->sleep.end_ns);
  return visit->sleep.waker;
}

static void
take_state (Walk *self, const TrcMark *state)
{
  TrcPathStep step = { .mark = state->id,
                       .wait = TRC_EVENT_NONE,
                       .state = trc_model_get_state (self->model, state->signature->id) };
  gint64 end_ns;

  /* The event that really ended the state may be among those that were lost. */
  gboolean is_cut = has_loss (self->model, state->time, &end_ns);

  if (self->now_ns >= end_ns || step.state == TRC_THREAD_UNKNOWN)
    {
      add_unknown (self, state->time.end_ns);
      return;
    }

  if (step.state == TRC_THREAD_SLEEPING || step.state == TRC_THREAD_BLOCKED)
    {
      TrcWaker waker = is_cut ? (TrcWaker){ 0 } : find_waker (self, state, &step, &end_ns);

      if (follow (self, &waker, end_ns))
        return;

      step.end = waker.kind == TRC_WAKER_TIMER       ? TRC_PATH_END_TIMER
                 : waker.kind == TRC_WAKER_INTERRUPT ? TRC_PATH_END_INTERRUPT
                                                     : TRC_PATH_END_UNKNOWN;
      step.source = waker.name;
      step.is_end_guess = step.end != TRC_PATH_END_UNKNOWN && waker.is_guess;
    }

  add_step (self, end_ns, step);
}

static void
advance (Walk *self)
{
  Visit *visit = get_top (self);
  const TrcRow *states = visit->thread->states;
  TrcMark state;

  if (self->now_ns >= visit->end_ns)
    {
      pop (self);
      return;
    }

  if (states == NULL || visit->index >= states->lanes[0].length)
    {
      add_unknown (self, visit->end_ns);
      return;
    }

  state = trc_model_get_mark_at (self->model, states, 0, visit->index);
  if (state.time.end_ns <= self->now_ns)
    visit->index++;
  else if (state.time.begin_ns > self->now_ns)
    take_gap (self, &state);
  else
    take_state (self, &state);
}

gboolean
trc_path_walk (const TrcModel *model,
               const TrcThread *thread,
               TrcRange range,
               GArray *steps,
               GCancellable *cancellable)
{
  g_autoptr (GArray) visits = g_array_new (FALSE, FALSE, sizeof (Visit));
  g_autoptr (GHashTable) visited = g_hash_table_new (NULL, NULL);
  g_autoptr (TrcBystanders) bystanders = trc_bystanders_new (model);
  Walk walk = { model, steps, visits, visited, range.begin_ns, cancellable, bystanders };

  push (&walk, (Visit){ thread, range.end_ns, G_MAXINT64 });
  while (walk.now_ns < range.end_ns && !g_cancellable_is_cancelled (cancellable))
    advance (&walk);

  trc_event_clear (&walk.buffer);
  return walk.now_ns >= range.end_ns;
}
