#include "analysis/frames/trc-activity-private.h"

#include <math.h>

#include "base/trc-sort.h"

#define N_PERIOD_SAMPLES 255u

/* Samples that are usually further apart were not taken by a timer, and measure no load. */
#define LONGEST_STACK_PERIOD_NS (20 * TRC_NS_PER_MS)

#define MAX_REQUEST_LANES 64u

static const TrcModel *
get_model (const TrcActivity *self)
{
  return self->source->analysis->model;
}

static const TrcSignature *
get_first_signature (const TrcModel *model, const TrcRow *row)
{
  return trc_marks_get_signature (&model->marks, trc_lane_get_mark (&row->lanes[0], 0));
}

static gint64
get_begin (const TrcModel *model, const TrcLane *lane, guint index)
{
  return trc_marks_get_time (&model->marks, trc_lane_get_mark (lane, index)).begin_ns;
}

static void
take_stacks (TrcActivity *self, const TrcLane *lane)
{
  gint64 gaps_ns[N_PERIOD_SAMPLES], period_ns;
  guint n_gaps = MIN (lane->length - 1, N_PERIOD_SAMPLES);

  for (guint i = 0; i < n_gaps; i++)
    {
      guint at = (guint) ((guint64) i * (lane->length - 1) / n_gaps);

      gaps_ns[i] =
          get_begin (get_model (self), lane, at + 1) - get_begin (get_model (self), lane, at);
    }

  period_ns = n_gaps > 0 ? trc_select_percentile (gaps_ns, n_gaps, 50) : 0;
  if (period_ns > 0 && period_ns <= LONGEST_STACK_PERIOD_NS)
    {
      self->stacks = lane;
      self->stack_period_ns = (double) period_ns;
    }
}

static void
take_marks (TrcActivity *self, const TrcRow *row, const TrcThread *thread)
{
  const TrcSignature *signature = get_first_signature (get_model (self), row);

  if (row->is_async && self->source->analysis->meanings[signature->id] == TRC_MEANING_REQUEST)
    g_ptr_array_add (self->requests, (gpointer) row);
  else if (row->type == TRC_ROW_EVENTS &&
           trc_role_table_lookup (get_model (self)->roles, signature)->type ==
               TRC_ROLE_STACK_SAMPLE &&
           (self->stacks == NULL || (thread != NULL && row->thread == thread)))
    take_stacks (self, &row->lanes[0]);
}

TrcActivity
trc_activity_new (const TrcFrameSource *source, const TrcThread *thread)
{
  TrcActivity self = { source, .cores = g_ptr_array_new (), .requests = g_ptr_array_new () };
  const TrcProcess *process = source->row->process;
  const GPtrArray *cores = source->analysis->core_rows;

  self.states = thread != NULL ? thread->states : NULL;

  for (guint i = 0; i < process->rows->len; i++)
    {
      const TrcRow *row = process->rows->pdata[i];

      if (row->type == TRC_ROW_COUNTER && trc_is_process_load (row->counter))
        self.cpu = row->counter;
      else if (row->type != TRC_ROW_COUNTER && row->n_lanes > 0 && row->lanes[0].length > 0)
        take_marks (&self, row, thread);
    }

  for (guint i = 0; i < cores->len; i++)
    if (((const TrcRow *) cores->pdata[i])->process->trace == process->trace)
      g_ptr_array_add (self.cores, ((const TrcRow *) cores->pdata[i])->counter);

  return self;
}

void
trc_activity_clear (TrcActivity *self)
{
  g_ptr_array_unref (self->cores);
  g_ptr_array_unref (self->requests);
}

/* Returns NaN unless the value is known for more than half of @time. */
static double
average (double sum, double known_ns, TrcRange time)
{
  return 2 * known_ns > (double) trc_range_get_length (time) ? sum / known_ns : NAN;
}

double
trc_activity_measure_thread (const TrcActivity *self, TrcRange time)
{
  const TrcMarks *marks = &get_model (self)->marks;
  const TrcLane *lane = self->states != NULL ? &self->states->lanes[0] : NULL;
  double busy_ns = 0, known_ns = 0;

  if (lane == NULL)
    return NAN;

  for (guint i = trc_lane_find_first (lane, marks, time.begin_ns);
       i < lane->length && get_begin (get_model (self), lane, i) < time.end_ns; i++)
    {
      TrcMarkId mark = trc_lane_get_mark (lane, i);
      double length_ns = (double) trc_measure_time_in (trc_marks_get_time (marks, mark), time);

      known_ns += length_ns;
      if (trc_model_get_state (get_model (self), trc_marks_get_signature_id (marks, mark)) !=
          TRC_THREAD_SLEEPING)
        busy_ns += length_ns;
    }

  return average (busy_ns, known_ns, time);
}

/* A value holds until the next sample. */
static double
measure_percentage (const TrcCounter *counter, TrcRange time)
{
  double sum = 0, known_ns = 0;

  for (guint i = MAX (trc_counter_find_after (counter, time.begin_ns), 1) - 1;
       i < counter->length && trc_counter_get_sample (counter, i)->time_ns < time.end_ns; i++)
    {
      const TrcCounterSample *sample = trc_counter_get_sample (counter, i);
      TrcRange held = { sample->time_ns, i + 1 < counter->length
                                             ? trc_counter_get_sample (counter, i + 1)->time_ns
                                             : time.end_ns };

      if (isfinite (trc_counter_sample_get_value (sample)))
        {
          sum += trc_counter_sample_get_value (sample) / 100 *
                 (double) trc_measure_time_in (held, time);
          known_ns += (double) trc_measure_time_in (held, time);
        }
    }

  return average (sum, known_ns, time);
}

double
trc_activity_measure_process (const TrcActivity *self, TrcRange time)
{
  const TrcMarks *marks = &get_model (self)->marks;

  if (self->cpu != NULL)
    return measure_percentage (self->cpu, time);
  if (self->stacks == NULL)
    return NAN;

  return (trc_lane_find_after (self->stacks, marks, time.end_ns) -
          trc_lane_find_after (self->stacks, marks, time.begin_ns)) *
         self->stack_period_ns / (double) MAX (trc_range_get_length (time), 1);
}

double
trc_activity_measure_machine (const TrcActivity *self, TrcRange time)
{
  double busiest = NAN;

  for (guint i = 0; i < self->cores->len; i++)
    busiest = fmax (busiest, measure_percentage (self->cores->pdata[i], time));

  return busiest;
}

gint64
trc_activity_find_request (const TrcActivity *self, gint64 time_ns)
{
  const TrcMarks *marks = &get_model (self)->marks;
  gint64 oldest_ns = G_MAXINT64;

  for (guint i = 0; i < self->requests->len; i++)
    {
      const TrcRow *row = self->requests->pdata[i];

      for (guint depth = 0; depth < MIN (row->n_lanes, MAX_REQUEST_LANES); depth++)
        {
          const TrcLane *lane = &row->lanes[depth];
          guint index = trc_lane_find_first (lane, marks, time_ns);

          if (index < lane->length && !trc_marks_is_open (marks, trc_lane_get_mark (lane, index)))
            oldest_ns = MIN (oldest_ns, get_begin (get_model (self), lane, index));
        }
    }

  return oldest_ns <= time_ns ? oldest_ns : TRC_TIME_NONE;
}
