#include "analysis/frames/trc-time-split-private.h"

typedef struct
{
  TrcTimeSplit *split;
  const TrcHistory *history;
} Adding;

TrcTimeSplit *
trc_time_split_new (void)
{
  TrcTimeSplit *self = g_new0 (TrcTimeSplit, 1);

  self->running = trc_stack_tally_new ();
  self->blocked = trc_stack_tally_new ();
  self->waits = g_array_new (FALSE, FALSE, sizeof (TrcPhase));
  self->queued = g_array_new (FALSE, FALSE, sizeof (TrcPhase));
  return self;
}

void
trc_time_split_free (TrcTimeSplit *self)
{
  trc_stack_tally_free (self->running);
  trc_stack_tally_free (self->blocked);
  g_array_unref (self->waits);
  g_array_unref (self->queued);
  g_free (self);
}

void
trc_time_split_reset (TrcTimeSplit *self)
{
  trc_stack_tally_reset (self->running);
  trc_stack_tally_reset (self->blocked);
  *self = (TrcTimeSplit){ .running = self->running,
                          .blocked = self->blocked,
                          .waits = g_array_set_size (self->waits, 0),
                          .queued = g_array_set_size (self->queued, 0),
                          .awake = { TRC_TIME_LIMIT, -TRC_TIME_LIMIT } };
}

static void
add_samples (TrcTimeSplit *self, const TrcHistory *history, TrcRange time)
{
  TrcRun run = trc_history_find_runs (history, time);

  for (guint i = run.first; i < run.end; i++)
    {
      const TrcStackSample *sample = &g_array_index (history->runs, TrcStackSample, i);
      gint64 time_ns = trc_store_get_time (history->model->marks.store, sample->event);

      trc_stack_tally_add (
          self->running, sample->site,
          (TrcSighting){ (double) sample->duration_ns, 0, 1, { time_ns, time_ns } });
    }
}

static void
add_wait (TrcTimeSplit *self, const TrcPhase *phase)
{
  double length_ns = (double) trc_range_get_length (phase->time);

  self->times.blocked_ns =
      trc_time_add (self->times.blocked_ns, trc_range_get_length (phase->time));
  trc_stack_tally_add (self->blocked, phase->wait != NULL ? phase->wait->site : NULL,
                       (TrcSighting){ length_ns, phase->was_seen ? length_ns : 0,
                                      phase->was_seen ? 1 : 0, phase->time });
  g_array_append_vals (self->waits, phase, 1);
}

static void
add_phase_cb (const TrcPhase *phase, gpointer user_data)
{
  const Adding *adding = user_data;
  TrcTimeSplit *self = adding->split;
  gint64 length_ns = trc_range_get_length (phase->time);

  add_samples (self, adding->history, phase->time);
  if (phase->state == TRC_THREAD_UNKNOWN)
    self->times.running_ns = trc_time_add (
        self->times.running_ns,
        (gint64) ((double) length_ns * trc_history_measure_samples (adding->history, phase->time)));
  else if (phase->state == TRC_THREAD_RUNNABLE)
    {
      self->times.runnable_ns = trc_time_add (self->times.runnable_ns, length_ns);
      g_array_append_vals (self->queued, phase, 1);
    }
  else if (phase->state == TRC_THREAD_RUNNING)
    {
      self->times.running_ns = trc_time_add (self->times.running_ns, length_ns);
      self->awake = (TrcRange){ MIN (self->awake.begin_ns, phase->time.begin_ns),
                                MAX (self->awake.end_ns, phase->time.end_ns) };
    }
  else if (!phase->is_idle)
    add_wait (self, phase);
}

void
trc_time_split_add (TrcTimeSplit *self, TrcHistory *history, TrcRange time)
{
  trc_history_sweep (history, time, add_phase_cb, &(Adding){ self, history });
}

/* States know how long the thread ran, and samples only where. Without states, they tell both. */
void
trc_time_split_finish (TrcTimeSplit *self)
{
  trc_stack_tally_scale (self->running, (double) self->times.running_ns,
                         self->awake.end_ns > self->awake.begin_ns ? self->awake : (TrcRange){ 0 });
}
