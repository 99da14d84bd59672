#include "analysis/path/trc-path.h"

#include "analysis/frames/trc-function-kinds.h"
#include "ir/trc-wait.h"
#include "model/rules/trc-schedule.h"
#include "model/trc-sleep-reason.h"

/* Each piece looks into each lane. */
#define MAX_LANES 256u

/* A sample stands for at most so many times its period. */
#define MAX_STRETCH 2

typedef struct
{
  TrcPath *path;
  const TrcStackSamples *samples; /* Or NULL. */
  GHashTable *threads;            /* TrcPathThread, by TrcThread. */
  GHashTable *functions;          /* A set of TrcPathFunction. */
  GHashTable *names;              /* By TrcCallSite. */
  GCancellable *cancellable;
  TrcEvent buffer;

  /* The step that is being split, and how far that has come. */
  const TrcPathStep *step;
  const char *reason;
  gint64 now_ns;
  guint first_piece;
} Summing;

static guint
hash_function (gconstpointer data)
{
  const TrcPathFunction *self = data;

  return (g_direct_hash (self->thread) * 31 + g_direct_hash (self->name)) * 31 +
         g_direct_hash (self->reason) + g_direct_hash (self->source) + self->state;
}

static gboolean
functions_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcPathFunction *a = data_a, *b = data_b;

  return a->thread == b->thread && a->name == b->name && a->reason == b->reason &&
         a->source == b->source && a->state == b->state && a->end == b->end &&
         a->is_guess == b->is_guess;
}

static void
keep_longer (TrcPathPlace *longest, TrcPathPlace place)
{
  if (trc_range_get_length (place.time) > trc_range_get_length (longest->time))
    *longest = place;
}

static TrcPathFunction *
ensure_function (Summing *self, const char *name)
{
  const TrcPathStep *step = self->step;
  TrcPathFunction key = { step->thread,
                          name,
                          self->reason,
                          step->source,
                          step->state,
                          step->end,
                          trc_path_step_has_guess (step) };
  TrcPathFunction *function = g_hash_table_lookup (self->functions, &key);

  if (function == NULL)
    {
      function = g_memdup2 (&key, sizeof key);
      g_hash_table_add (self->functions, function);
      g_ptr_array_add (self->path->functions, function);
    }

  return function;
}

/* Gives the step until @end_ns to @name. */
static void
add_piece (Summing *self, gint64 end_ns, const char *name, TrcMarkId mark)
{
  GArray *pieces = self->path->pieces;
  TrcPathFunction *function = ensure_function (self, name);
  TrcPathPiece *last = pieces->len > self->first_piece
                           ? &g_array_index (pieces, TrcPathPiece, pieces->len - 1)
                           : NULL;

  if (last != NULL && last->function == function && last->place.mark == mark)
    last->place.time.end_ns = end_ns;
  else
    g_array_append_vals (pieces, &(TrcPathPiece){ { { self->now_ns, end_ns }, mark }, function },
                         1);

  function->time_ns = trc_time_add (function->time_ns, end_ns - self->now_ns);
  keep_longer (&function->longest, trc_path_get_piece (self->path, pieces->len - 1)->place);
  self->now_ns = end_ns;
}

/* Finds the mark of @lane that covers the present, and brings @until_ns forward to when that
 * changes. */
static TrcMarkId
find_covering (const Summing *self, const TrcLane *lane, gint64 *until_ns)
{
  const TrcMarks *marks = &self->path->model->marks;
  guint next = trc_lane_find_after (lane, marks, self->now_ns);
  TrcMarkId mark = next > 0 ? trc_lane_get_mark (lane, next - 1) : TRC_MARK_NONE;

  if (mark != TRC_MARK_NONE && trc_marks_get_time (marks, mark).end_ns > self->now_ns)
    {
      *until_ns = MIN (*until_ns, trc_marks_get_time (marks, mark).end_ns);
      return mark;
    }

  if (next < lane->length)
    *until_ns =
        MIN (*until_ns, trc_marks_get_time (marks, trc_lane_get_mark (lane, next)).begin_ns);
  return TRC_MARK_NONE;
}

/* The innermost is the one that began last. */
static TrcMarkId
find_innermost (const Summing *self, gint64 *until_ns)
{
  const TrcMarks *marks = &self->path->model->marks;
  const GPtrArray *rows = self->step->thread->rows;
  TrcMarkId best = TRC_MARK_NONE;

  for (guint i = 0; i < rows->len; i++)
    {
      const TrcRow *row = rows->pdata[i];

      if (row->type != TRC_ROW_MARKS || row->kind != TRC_ROW_KIND_PLAIN || row->is_async)
        continue;

      for (guint depth = 0; depth < MIN (row->n_lanes, MAX_LANES); depth++)
        {
          TrcMarkId mark = find_covering (self, &row->lanes[depth], until_ns);

          if (mark != TRC_MARK_NONE &&
              (best == TRC_MARK_NONE || !trc_range_goes_before (trc_marks_get_time (marks, mark),
                                                                trc_marks_get_time (marks, best))))
            best = mark;
        }
    }

  return best;
}

static void
add_marks (Summing *self, gint64 end_ns)
{
  while (self->now_ns < end_ns && !g_cancellable_is_cancelled (self->cancellable))
    {
      gint64 until_ns = end_ns;
      TrcMarkId mark = find_innermost (self, &until_ns);

      if (mark != TRC_MARK_NONE)
        add_piece (self, until_ns,
                   trc_marks_get_signature (&self->path->model->marks, mark)->name->text, mark);
      else
        add_piece (self, until_ns, NULL, self->step->mark);
    }
}

/* Of the kinds of function that @stack has, takes the one that a person can best act on, and of
 * that kind the innermost. */
static const char *
name_stack (Summing *self, const TrcCallSite *stack)
{
  const char *name = g_hash_table_lookup (self->names, stack);
  TrcFunctionKind best = TRC_FUNCTION_LOOP;

  if (name != NULL)
    return name;

  name = stack->function;
  for (const TrcCallSite *site = stack; site != NULL; site = site->caller)
    {
      TrcFunctionKind kind = trc_call_site_get_kind (site);

      if (kind == TRC_FUNCTION_LOOP)
        break;
      if (kind < best)
        {
          best = kind;
          name = site->function;
        }
    }

  g_hash_table_insert (self->names, (gpointer) stack, (gpointer) name);
  return name;
}

static gboolean
is_run_of (const TrcStackSample *sample, const TrcThread *thread, const TrcStore *store)
{
  return sample->tid == thread->tid && sample->unit == TRC_UNIT_SAMPLES && sample->site != NULL &&
         sample->duration_ns > 0 &&
         trc_store_get_signature (store, sample->event)->track->trace->outermost ==
             thread->process->trace->outermost;
}

/* A sample stands for the time since the one before, and the last also for the rest of the step. */
static void
add_samples (Summing *self)
{
  const TrcStore *store = self->path->model->marks.store;
  const TrcPathStep *step = self->step;
  TrcRun run = trc_stack_samples_find (self->samples, store, step->time);
  TrcStackSample last = { 0 };

  for (guint i = run.first; i < run.end && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      TrcStackSample sample = trc_stack_samples_get (self->samples, i);
      gint64 time_ns;

      if (!is_run_of (&sample, step->thread, store))
        continue;

      last = sample;
      time_ns = MIN (trc_store_get_time (store, sample.event), step->time.end_ns);
      if ((time_ns - self->now_ns) / MAX_STRETCH > sample.duration_ns)
        add_marks (self, time_ns - sample.duration_ns);
      if (time_ns > self->now_ns)
        add_piece (self, time_ns, name_stack (self, sample.site), step->mark);
    }

  if (last.site != NULL && self->now_ns < step->time.end_ns)
    add_piece (self,
               (step->time.end_ns - self->now_ns) / MAX_STRETCH > last.duration_ns
                   ? self->now_ns + last.duration_ns
                   : step->time.end_ns,
               name_stack (self, last.site), step->mark);
}

/* Returns NULL if it has none. */
static const TrcCallSite *
find_wait_stack (const TrcStackSamples *samples, const TrcStore *store, TrcEventId wait)
{
  gint64 time_ns = trc_store_get_time (store, wait);
  TrcRun run = trc_stack_samples_find (samples, store, (TrcRange){ time_ns, time_ns + 1 });

  for (guint i = run.first; i < run.end; i++)
    if (samples->events[i] == wait)
      return trc_stack_samples_get (samples, i).site;

  return NULL;
}

static void
add_wait (Summing *self)
{
  const TrcCallSite *stack =
      find_wait_stack (self->samples, self->path->model->marks.store, self->step->wait);

  if (stack != NULL)
    add_piece (self, self->step->time.end_ns, name_stack (self, stack), self->step->mark);
}

static const char *
find_reason (Summing *self)
{
  const TrcModel *model = self->path->model;
  g_autofree char *reason = NULL;

  if (self->step->wait != TRC_EVENT_NONE)
    {
      TrcWait wait = trc_store_read_wait (model->marks.store, self->step->wait);

      reason = g_strdup (wait.syscall);
    }
  else if (trc_get_scheduled_state (model, self->step->mark) != NULL)
    reason = trc_dup_sleep_message (model, self->step->mark, &self->buffer);

  return reason != NULL && *reason != '\0' ? g_string_chunk_insert_const (self->path->texts, reason)
                                           : NULL;
}

static void
add_to_thread (Summing *self)
{
  const TrcPathStep *step = self->step;
  TrcPathThread *sum = g_hash_table_lookup (self->threads, step->thread);
  gint64 length_ns = trc_range_get_length (step->time);

  if (sum == NULL)
    {
      sum = g_memdup2 (&(TrcPathThread){ step->thread }, sizeof *sum);
      g_hash_table_insert (self->threads, (gpointer) step->thread, sum);
      g_ptr_array_add (self->path->threads, sum);
    }

  sum->time_ns = trc_time_add (sum->time_ns, length_ns);
  sum->states_ns[step->state] = trc_time_add (sum->states_ns[step->state], length_ns);
  sum->is_guess |= step->is_guess;
  for (guint i = self->first_piece; i < self->path->pieces->len; i++)
    keep_longer (&sum->longest, trc_path_get_piece (self->path, i)->place);
  self->path->time_ns = trc_time_add (self->path->time_ns, length_ns);
}

static void
add_step (Summing *self, const TrcPathStep *step)
{
  gboolean is_asleep = step->state == TRC_THREAD_SLEEPING || step->state == TRC_THREAD_BLOCKED;

  self->step = step;
  self->reason = is_asleep ? find_reason (self) : NULL;
  self->now_ns = step->time.begin_ns;
  self->first_piece = self->path->pieces->len;

  if (self->samples != NULL && step->wait != TRC_EVENT_NONE)
    add_wait (self);
  else if (self->samples != NULL && !is_asleep && step->state != TRC_THREAD_RUNNABLE)
    add_samples (self);

  add_marks (self, step->time.end_ns);
  add_to_thread (self);
}

static int
compare_times (gint64 a_ns, gint64 b_ns)
{
  return (a_ns < b_ns) - (a_ns > b_ns);
}

static int
compare_threads (gconstpointer a, gconstpointer b)
{
  return compare_times ((*(TrcPathThread *const *) a)->time_ns,
                        (*(TrcPathThread *const *) b)->time_ns);
}

static int
compare_functions (gconstpointer a, gconstpointer b)
{
  return compare_times ((*(TrcPathFunction *const *) a)->time_ns,
                        (*(TrcPathFunction *const *) b)->time_ns);
}

TrcPath *
trc_path_new_for_steps (TrcModel *model, GArray *steps, GCancellable *cancellable)
{
  g_autoptr (TrcPath) self = g_new (TrcPath, 1);
  g_autoptr (GHashTable) threads = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) functions = g_hash_table_new (hash_function, functions_equal);
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);
  Summing summing = { self,    trc_profile_load (model->profile, NULL, cancellable),
                      threads, functions,
                      names,   cancellable };

  *self = (TrcPath){ trc_model_ref (model),
                     g_array_ref (steps),
                     g_array_new (FALSE, FALSE, sizeof (TrcPathPiece)),
                     g_ptr_array_new_with_free_func (g_free),
                     g_ptr_array_new_with_free_func (g_free),
                     .texts = g_string_chunk_new (256) };

  for (guint i = 0; i < steps->len && !g_cancellable_is_cancelled (cancellable); i++)
    add_step (&summing, trc_path_get_step (self, i));
  trc_event_clear (&summing.buffer);

  g_ptr_array_sort (self->threads, compare_threads);
  g_ptr_array_sort (self->functions, compare_functions);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

TrcPath *
trc_path_new (TrcModel *model, const TrcThread *thread, TrcRange range, GCancellable *cancellable)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (TrcPathStep));

  range = (TrcRange){ CLAMP (range.begin_ns, model->time.begin_ns, model->time.end_ns),
                      CLAMP (range.end_ns, model->time.begin_ns, model->time.end_ns) };
  return trc_path_walk (model, thread, range, steps, cancellable)
             ? trc_path_new_for_steps (model, steps, cancellable)
             : NULL;
}

void
trc_path_free (TrcPath *self)
{
  g_array_unref (self->steps);
  g_array_unref (self->pieces);
  g_ptr_array_unref (self->threads);
  g_ptr_array_unref (self->functions);
  g_string_chunk_free (self->texts);
  trc_model_unref (self->model);
  g_free (self);
}

guint
trc_path_find_piece (const TrcPath *self, gint64 time_ns)
{
  return TRC_COUNT_WHILE (i, self->pieces->len,
                          trc_path_get_piece (self, i)->place.time.end_ns <= time_ns);
}
