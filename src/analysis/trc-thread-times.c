#include "analysis/trc-thread-times.h"

#include "model/trc-cpu-holders.h"

#define MAX_THREADS_WITH_HOLDERS 8

static void
offer_longest (TrcThreadTimes *self, TrcThreadState state, TrcMarkId mark, gint64 length_ns)
{
  if (length_ns > self->longest_ns[state])
    {
      self->longest[state] = mark;
      self->longest_ns[state] = length_ns;
    }
}

static gboolean
has_match (const TrcModel *model, const TrcRow *row, const TrcSelection *selection)
{
  for (guint depth = 0; depth < row->n_lanes; depth++)
    {
      TrcLaneEntry entry = trc_model_get_lane_entry (model, row, depth);
      TrcRun run = trc_selection_find_marks (selection, model, row, depth);

      for (guint i = run.first; i < run.end; i++)
        if (trc_matches_has_in_lane (selection->matches, model, &entry, i))
          return TRUE;
    }

  return FALSE;
}

gboolean
trc_thread_has_selected (const TrcModel *model,
                         const TrcThread *thread,
                         const TrcSelection *selection)
{
  for (guint i = 0; i < thread->rows->len; i++)
    if (has_match (model, thread->rows->pdata[i], selection))
      return TRUE;

  return FALSE;
}

static void
add_states (TrcThreadTimes *self,
            TrcStatistic *const *by_state,
            const TrcModel *model,
            const TrcRow *row,
            const TrcSelection *selection)
{
  for (guint depth = 0; depth < row->n_lanes; depth++)
    {
      TrcLaneEntry entry = trc_model_get_lane_entry (model, row, depth);
      TrcRun run = trc_selection_find_marks (selection, model, row, depth);

      for (guint i = run.first; i < run.end; i++)
        {
          TrcMarkId id = trc_lane_get_mark (&row->lanes[depth], i);
          TrcThreadState state =
              trc_model_get_state (model, trc_marks_get_signature_id (&model->marks, id));
          TrcRange time = trc_marks_get_time (&model->marks, id);
          gint64 length_ns = trc_measure_time_in (time, selection->range);

          if (state == TRC_THREAD_UNKNOWN)
            continue;

          self->times_ns[TRC_THREAD_UNKNOWN] =
              MAX (self->times_ns[TRC_THREAD_UNKNOWN] - length_ns, 0);
          if (!trc_matches_has_in_lane (selection->matches, model, &entry, i))
            continue;

          self->times_ns[state] = trc_time_add (self->times_ns[state], length_ns);
          offer_longest (self, state, id, length_ns);
          if (by_state[state] != NULL && !trc_marks_is_open (&model->marks, id))
            trc_statistic_add_mark (by_state[state], id, trc_range_get_length (time));
        }
    }
}

TrcThreadTimes
trc_tally_thread (const TrcModel *model,
                  const TrcThread *thread,
                  const TrcSelection *selection,
                  TrcStatistic *const by_state[TRC_N_THREAD_STATES])
{
  TrcSelection of_all_rows = { selection->range, selection->matches };
  TrcRange traced = { MAX (selection->range.begin_ns, model->time.begin_ns),
                      MIN (selection->range.end_ns, model->time.end_ns) };
  TrcThreadTimes times = { thread,
                           { [TRC_THREAD_UNKNOWN] = trc_measure_time_in (thread->life, traced) } };

  for (int state = TRC_THREAD_RUNNING; state < TRC_N_THREAD_STATES; state++)
    times.times_ns[state] = thread->states != NULL ? 0 : TRC_TIME_NONE;

  for (guint i = 0; i < thread->rows->len; i++)
    if (((const TrcRow *) thread->rows->pdata[i])->kind == TRC_ROW_KIND_STATES)
      add_states (&times, by_state, model, thread->rows->pdata[i], &of_all_rows);

  return times;
}

TrcThreadTimes
trc_measure_thread (const TrcModel *model, const TrcThread *thread, const TrcSelection *selection)
{
  return trc_tally_thread (model, thread, selection, (TrcStatistic *[TRC_N_THREAD_STATES]){ NULL });
}

static int
compare_times (gconstpointer data_a, gconstpointer data_b)
{
  gint64 a_ns = ((const TrcThreadTimes *) data_a)->times_ns[TRC_THREAD_RUNNING];
  gint64 b_ns = ((const TrcThreadTimes *) data_b)->times_ns[TRC_THREAD_RUNNING];

  return (a_ns < b_ns) - (a_ns > b_ns);
}

GArray *
trc_list_thread_times (const TrcModel *model,
                       const TrcSelection *selection,
                       GCancellable *cancellable)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (TrcThreadTimes));

  for (guint i = 0; i < model->threads->len; i++)
    {
      const TrcThread *thread = model->threads->pdata[i];
      TrcThreadTimes times;

      if (g_cancellable_is_cancelled (cancellable))
        return NULL;

      if (!trc_thread_has_selected (model, thread, selection))
        continue;

      times = trc_measure_thread (model, thread, selection);
      g_array_append_val (list, times);
    }

  g_array_sort (list, compare_times);
  return g_steal_pointer (&list);
}

TrcStateSums
trc_sum_states (const TrcModel *model,
                const GArray *list,
                const TrcSelection *selection,
                GCancellable *cancellable)
{
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();
  TrcStateSums sums = { 0 };

  for (guint i = 0; i < list->len; i++)
    {
      const TrcThreadTimes *own = &g_array_index (list, TrcThreadTimes, i);

      if (own->thread->states == NULL)
        continue;

      g_ptr_array_add (threads, (gpointer) own->thread);
      for (int state = 0; state < TRC_N_THREAD_STATES; state++)
        {
          sums.times.times_ns[state] =
              trc_time_add (sums.times.times_ns[state], own->times_ns[state]);
          offer_longest (&sums.times, state, own->longest[state], own->longest_ns[state]);
        }
    }

  sums.n_threads = threads->len;
  if (selection->matches == NULL && threads->len <= MAX_THREADS_WITH_HOLDERS)
    sums.holders = trc_list_cpu_holders_of_all (model, threads, selection->range, cancellable);
  return sums;
}

void
trc_state_sums_clear (TrcStateSums *self)
{
  g_clear_pointer (&self->holders, g_array_unref);
}
