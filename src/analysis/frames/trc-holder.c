#include "analysis/frames/trc-holder-private.h"

#include "ir/trc-wait.h"

/* One thread must have held up this much of the waiting. */
#define MIN_HOLDER_SHARE 0.25

typedef struct
{
  gint64 pid;
  gint64 tid;
  const TrcTrace *trace;
  double time_ns;
  double guessed_ns;
  GArray *ranges;
} Candidate;

static void
free_candidate (gpointer data)
{
  g_array_unref (((Candidate *) data)->ranges);
  g_free (data);
}

static Candidate *
add_to_candidate (GHashTable *candidates, const TrcWait *wait, const TrcTrace *trace, TrcRange time)
{
  Candidate *candidate = g_hash_table_lookup (candidates, &wait->holder_tid);

  if (candidate == NULL)
    {
      candidate =
          g_memdup2 (&(Candidate){ wait->holder_pid, wait->holder_tid, trace,
                                   .ranges = g_array_new (FALSE, FALSE, sizeof (TrcRange)) },
                     sizeof (Candidate));
      g_hash_table_insert (candidates, &candidate->tid, candidate);
    }

  candidate->time_ns += (double) trc_range_get_length (time);
  candidate->guessed_ns += wait->holder_is_guess ? (double) trc_range_get_length (time) : 0;
  g_array_append_val (candidate->ranges, time);
  return candidate;
}

/* Its slow function may have returned by the time that it lets go, so all of the wait counts. */
static TrcHolder
describe (const TrcFrames *analysis, const Candidate *candidate)
{
  TrcRange last = g_array_index (candidate->ranges, TrcRange, 0);
  g_autoptr (TrcHistory) history =
      trc_history_new (analysis, candidate->trace, candidate->pid, candidate->tid,
                       last.begin_ns + trc_range_get_length (last) / 2);
  g_autoptr (TrcTimeSplit) split = trc_time_split_new ();
  TrcHolder holder = { TRUE, 2 * candidate->guessed_ns > candidate->time_ns, candidate->pid,
                       candidate->tid, history->thread };
  double time_ns, usual_ns;

  trc_time_split_reset (split);
  for (guint i = 0; i < candidate->ranges->len; i++)
    trc_time_split_add (split, history, g_array_index (candidate->ranges, TrcRange, i));
  trc_time_split_finish (split);

  if (!trc_stack_tally_take_lead (split->times.blocked_ns - split->times.runnable_ns >
                                          split->times.running_ns
                                      ? split->blocked
                                      : split->running,
                                  NULL, &holder.lead, &time_ns, &usual_ns))
    holder.lead = (TrcLead){ 0 };

  return holder;
}

TrcHolder
trc_find_holder (const TrcFrames *analysis, const GArray *waits, const char *function)
{
  const TrcStore *store = analysis->model->marks.store;
  g_autoptr (GHashTable) candidates =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, free_candidate);
  const Candidate *best = NULL, *candidate;
  const TrcPhase *later = NULL;
  TrcWait known = { .holder_tid = TRC_ID_NONE };
  double total_ns = 0;

  /* Backwards, since only the last part of a long wait may know who ended it. */
  for (guint i = waits->len; i-- > 0;)
    {
      const TrcPhase *phase = &g_array_index (waits, TrcPhase, i);
      TrcWait wait;

      if (trc_stack_find_call (phase->wait->site, function) == NULL)
        continue;

      wait = trc_store_read_wait (store, phase->wait->event);
      if (wait.holder_tid != TRC_ID_NONE || later == NULL ||
          later->time.begin_ns != phase->time.end_ns || later->wait->site != phase->wait->site)
        known = wait;

      later = phase;
      total_ns += (double) trc_range_get_length (phase->time);
      if (known.holder_tid == TRC_ID_NONE)
        continue;

      candidate = add_to_candidate (
          candidates, &known, trc_store_get_signature (store, phase->wait->event)->track->trace,
          phase->time);
      if (best == NULL || candidate->time_ns > best->time_ns)
        best = candidate;
    }

  return best != NULL && best->time_ns >= MIN_HOLDER_SHARE * total_ns ? describe (analysis, best)
                                                                      : (TrcHolder){ 0 };
}
