#include "analysis/frames/trc-holder-private.h"

#include "analysis/path/trc-path.h"
#include "model/trc-cpu-holders.h"

/* So much of the waiting must lead somewhere. */
#define MIN_EXPLAINED_SHARE 0.25

static gboolean
does_the_same (const TrcPathFunction *a, const TrcPathFunction *b)
{
  return a->thread == b->thread && a->state == b->state && a->end == b->end;
}

/* The state comes first, since running may be spread over many marks. */
static const TrcPathFunction *
find_main_function (const TrcPath *path, const TrcThread *thread)
{
  gint64 times_ns[TRC_N_THREAD_STATES][TRC_PATH_END_UNKNOWN + 1] = { { 0 } }, most_ns = 0;
  const TrcPathFunction *const *functions = (const TrcPathFunction *const *) path->functions->pdata;
  const TrcPathFunction *best = functions[0];

  for (guint i = 0; i < path->functions->len; i++)
    {
      gint64 *time_ns = &times_ns[functions[i]->state][functions[i]->end];

      if (functions[i]->thread != thread)
        continue;

      *time_ns = trc_time_add (*time_ns, functions[i]->time_ns);
      if (*time_ns > most_ns)
        {
          most_ns = *time_ns;
          best = functions[i];
        }
    }

  while (!does_the_same (*functions, best))
    functions++;
  return *functions;
}

/* Its slow function may have returned by the time that it lets go, so all of its steps count. */
static TrcLead
find_lead (const TrcFrames *analysis, const TrcPath *path, const TrcThread *thread)
{
  g_autoptr (TrcHistory) history = trc_history_new_for_thread (analysis, thread);
  g_autoptr (TrcTimeSplit) split = trc_time_split_new ();
  double time_ns, usual_ns;
  TrcLead lead;

  trc_time_split_reset (split);
  for (guint i = 0; i < path->steps->len; i++)
    if (trc_path_get_step (path, i)->thread == thread)
      trc_time_split_add (split, history, trc_path_get_step (path, i)->time);
  trc_time_split_finish (split);

  return trc_stack_tally_take_lead (split->times.blocked_ns - split->times.runnable_ns >
                                            split->times.running_ns
                                        ? split->blocked
                                        : split->running,
                                    NULL, &lead, &time_ns, &usual_ns)
             ? lead
             : (TrcLead){ 0 };
}

/* A sampled function is left to find_lead(), which knows when there are too few samples. */
static const char *
get_mark_name (const TrcPath *path, const TrcPathFunction *function)
{
  TrcMarkId mark = function->longest.mark;

  return mark != TRC_MARK_NONE &&
                 trc_marks_get_signature (&path->model->marks, mark)->name->text == function->name
             ? function->name
             : NULL;
}

static TrcHolder
describe (const TrcFrames *analysis, const TrcPath *path, double total_ns)
{
  const TrcPathThread *sum = path->threads->pdata[0];
  const TrcPathFunction *function = find_main_function (path, sum->thread);
  TrcHolder holder = { .is_known = TRUE,
                       .source = function->source,
                       .state = function->state,
                       .end = function->end,
                       .share = (float) ((double) sum->time_ns / total_ns) };
  double own_ns = 0, guessed_ns = 0;

  for (guint i = 0; i < path->steps->len; i++)
    {
      const TrcPathStep *step = trc_path_get_step (path, i);
      double length_ns =
          step->thread == sum->thread ? (double) trc_range_get_length (step->time) : 0;

      own_ns += step->depth == 0 ? length_ns : 0;
      guessed_ns += step->is_guess ? length_ns : 0;
    }

  if (2 * own_ns > (double) sum->time_ns && holder.end != TRC_PATH_END_UNKNOWN &&
      holder.end != TRC_PATH_END_BUSY)
    return holder;

  holder.thread = sum->thread;
  holder.is_guess = 2 * guessed_ns > (double) sum->time_ns;
  holder.mark_name = get_mark_name (path, function);
  if (analysis->samples != NULL)
    holder.lead = find_lead (analysis, path, sum->thread);
  return holder;
}

/* Leaves the steps that say more than that the thread slept. */
static void
keep_explanations (GArray *steps)
{
  guint n_kept = 0;

  for (guint i = 0; i < steps->len; i++)
    {
      TrcPathStep step = g_array_index (steps, TrcPathStep, i);

      if (step.depth > 0 || step.end != TRC_PATH_END_UNKNOWN)
        g_array_index (steps, TrcPathStep, n_kept++) = step;
    }

  g_array_set_size (steps, n_kept);
}

static void
walk_phase (const TrcModel *model, const TrcPhase *phase, GArray *steps)
{
  if (phase->thread != NULL)
    trc_path_walk (model, phase->thread, phase->time, steps, NULL);
}

TrcHolder
trc_take_holder (const TrcFrames *analysis, GArray *waits, const char *function)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (TrcPathStep));
  g_autoptr (TrcPath) path = NULL;
  double total_ns = 0;
  TrcPhase joined = { 0 }; /* The parts of a long wait are walked as one. */
  guint n_left = 0;

  for (guint i = 0; i < waits->len; i++)
    {
      TrcPhase phase = g_array_index (waits, TrcPhase, i);

      if (function != NULL &&
          (phase.wait == NULL || trc_stack_find_call (phase.wait->site, function) == NULL))
        {
          g_array_index (waits, TrcPhase, n_left++) = phase;
          continue;
        }

      total_ns += (double) trc_range_get_length (phase.time);
      if (phase.thread != joined.thread || phase.time.begin_ns != joined.time.end_ns)
        {
          walk_phase (analysis->model, &joined, steps);
          joined = phase;
        }
      joined.time.end_ns = phase.time.end_ns;
    }

  walk_phase (analysis->model, &joined, steps);
  g_array_set_size (waits, n_left);
  keep_explanations (steps);
  if (steps->len == 0)
    return (TrcHolder){ 0 };

  path = trc_path_new_for_steps (analysis->model, steps, NULL);
  return (double) path->time_ns >= MIN_EXPLAINED_SHARE * total_ns
             ? describe (analysis, path, total_ns)
             : (TrcHolder){ 0 };
}

static void
rank_rival (TrcCause *self, TrcRival rival)
{
  for (guint i = 0; i < TRC_MAX_RIVALS; i++)
    if (rival.held_ns > self->rivals[i].held_ns ||
        (rival.held_ns == self->rivals[i].held_ns && rival.held_ns > 0 &&
         rival.thread->tid < self->rivals[i].thread->tid))
      {
        TrcRival displaced = self->rivals[i];

        self->rivals[i] = rival;
        rival = displaced;
      }
}

void
trc_cause_find_rivals (TrcCause *self, const TrcModel *model, const GArray *queued)
{
  g_autoptr (GHashTable) rivals = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  GHashTableIter iter;
  TrcRival *rival;

  for (guint i = 0; i < queued->len; i++)
    {
      const TrcPhase *phase = &g_array_index (queued, TrcPhase, i);
      g_autoptr (GArray) holders = trc_list_cpu_holders (model, phase->thread, phase->time, NULL);

      for (guint k = 0; k < holders->len; k++)
        {
          const TrcCpuHolder *holder = &g_array_index (holders, TrcCpuHolder, k);

          if (holder->thread == NULL)
            continue;

          rival = g_hash_table_lookup (rivals, holder->thread);
          if (rival == NULL)
            {
              rival = g_memdup2 (&(TrcRival){ holder->thread }, sizeof *rival);
              g_hash_table_insert (rivals, (gpointer) holder->thread, rival);
            }
          rival->held_ns = trc_time_add (rival->held_ns, holder->held_ns);
        }
    }

  g_hash_table_iter_init (&iter, rivals);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &rival))
    rank_rival (self, *rival);
}
