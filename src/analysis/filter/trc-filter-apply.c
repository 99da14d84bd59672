/* Applies a filter to a whole model. Each job sets whole words of a bit array of its own. */

#include <glib/gi18n.h>

#include "analysis/filter/trc-filter-private.h"

#define MARKS_PER_JOB 8192u
#define SIGNATURES_PER_JOB 256u

/* What the filter says of the marks or the events of one signature. */
typedef struct
{
  guint8 *truths; /* Of each test, if the sum is TRC_MAYBE. */
  guint8 sum;
  guint8 is_shared; /* Each mark is an event, and one judgement does for both. */
} Verdict;

typedef struct
{
  const TrcFilter *filter;
  const TrcModel *model;
  TrcMatches *matches;
  TrcProgress *progress;
  GCancellable *cancellable;
  gboolean may_share;
  gboolean of_all_events; /* Or only of the stack samples. */
  GPtrArray *in_stacks;
  Verdict *of_marks;
  Verdict *of_events;
  _Atomic (const TrcFilterTest *) abandoned;
} Run;

static void
end_job (Run *run, TrcSubject *subject, guint n_done)
{
  if (subject->abandoned != NULL)
    run->abandoned = subject->abandoned;
  trc_event_clear (&subject->buffer);
  trc_progress_advance (run->progress, n_done);
}

static gboolean
is_stopped (const Run *run, const TrcSubject *subject)
{
  return subject->abandoned != NULL || run->abandoned != NULL ||
         g_cancellable_is_cancelled (run->cancellable);
}

static Verdict
judge_signature (const Run *run, TrcSubject *subject, TrcFilterTargets type)
{
  Verdict verdict = { g_new (guint8, run->filter->tests->len) };

  subject->type = type;
  verdict.sum = (guint8) trc_filter_judge_signature (run->filter, subject, verdict.truths);
  if (verdict.sum != TRC_MAYBE)
    g_clear_pointer (&verdict.truths, g_free);

  return verdict;
}

static void
judge_signatures (guint job, gpointer user_data)
{
  Run *run = user_data;
  const GPtrArray *signatures = run->model->marks.store->signatures;
  TrcSubject subject = { run->model };

  for (guint id = job * SIGNATURES_PER_JOB;
       id < MIN ((job + 1) * SIGNATURES_PER_JOB, signatures->len) && !is_stopped (run, &subject);
       id++)
    {
      Verdict *marks = &run->of_marks[id], *events = &run->of_events[id];

      subject.signature = signatures->pdata[id];
      subject.row = run->model->rows_by_signature[id];

      if (subject.row != NULL && subject.row->type == TRC_ROW_MARKS)
        *marks = judge_signature (run, &subject, TRC_FILTER_MARKS);
      if (subject.signature->role_variant < TRC_DERIVED_VARIANT &&
          (run->of_all_events ||
           trc_role_table_lookup (run->model->roles, subject.signature)->stack_path != NULL))
        *events = judge_signature (run, &subject, TRC_FILTER_EVENTS);

      marks->is_shared = events->is_shared =
          run->may_share && marks->truths != NULL && events->truths != NULL &&
          memcmp (marks->truths, events->truths, run->filter->tests->len) == 0;
    }

  end_job (run, &subject, 0);
}

static inline gboolean
judge (const Run *run, TrcSubject *subject, const Verdict *verdict, TrcMarkId id)
{
  if (verdict->sum != TRC_MAYBE)
    return verdict->sum == TRC_YES;

  /* One pattern on one text can take a good part of a second. */
  if (run->filter->root->dearest >= TRC_ABOUT_MESSAGE && is_stopped (run, subject))
    return FALSE;

  subject->id = id;
  subject->has_read = FALSE;
  return trc_filter_node_judge_item (run->filter->root, subject, verdict->truths);
}

static void
judge_marks (guint job, gpointer user_data)
{
  Run *run = user_data;
  const TrcMarks *marks = &run->model->marks;
  guint first = job * MARKS_PER_JOB, end = MIN (first + MARKS_PER_JOB, run->model->n_marks);
  TrcSubject subject = { run->model, TRC_FILTER_MARKS, .in_stacks = run->in_stacks };
  TrcMarkId ids[MARKS_PER_JOB];

  for (guint number = first; number < end;)
    {
      TrcMark head = trc_model_get_mark (run->model, number);
      const TrcLane *lane = &head.row->lanes[head.depth];
      guint n_ids = MIN (end - number, lane->length - head.index);

      subject.row = head.row;
      subject.depth = head.depth;
      for (guint i = 0; i < n_ids; i++)
        ids[i] = trc_lane_get_mark (lane, head.index + i);

      for (guint i = 0; i < n_ids; i++, number++)
        {
          const Verdict *verdict = &run->of_marks[trc_marks_get_signature_id (marks, ids[i])];

          trc_marks_look_ahead (marks, ids, i, n_ids);
          if (!judge (run, &subject, verdict, ids[i]))
            continue;

          trc_bits_set (run->matches->marks, number);
          if (verdict->is_shared)
            __atomic_fetch_or (&run->matches->events[ids[i] / 64],
                               G_GUINT64_CONSTANT (1) << (ids[i] % 64), __ATOMIC_RELAXED);
        }
    }

  end_job (run, &subject, end - first);
}

static void
judge_events (guint job, gpointer user_data)
{
  Run *run = user_data;
  const TrcChunk *chunk = &run->model->marks.store->chunks[job];
  TrcSubject subject = { run->model, TRC_FILTER_EVENTS, .in_stacks = run->in_stacks };

  for (guint slot = 0; slot < chunk->length; slot++)
    {
      const Verdict *verdict = &run->of_events[chunk->signature_ids[slot]];

      /* An event without a time is in no lane. */
      if (verdict->is_shared && chunk->times_ns[slot] != TRC_TIME_NONE)
        continue;

      subject.row = run->model->rows_by_signature[chunk->signature_ids[slot]];
      if (judge (run, &subject, verdict, trc_event_id_new (job, slot)))
        trc_bits_set (run->matches->events, trc_event_id_new (job, slot));
    }

  end_job (run, &subject, chunk->length);
}

static void
judge_samples (guint job, gpointer user_data)
{
  Run *run = user_data;
  const TrcRow *row = run->model->rows->pdata[job];
  TrcSubject subject = { run->model, .row = row };
  Verdict verdict;

  if (row->type != TRC_ROW_COUNTER)
    return;

  verdict = judge_signature (run, &subject, TRC_FILTER_SAMPLES);
  for (guint i = 0; i < row->counter->length && verdict.sum != TRC_NO; i++)
    {
      subject.sample = trc_counter_get_sample (row->counter, i);
      if (judge (run, &subject, &verdict, subject.sample->event))
        trc_bits_set (run->matches->samples[job], i);
    }

  g_free (verdict.truths);
  end_job (run, &subject, row->counter->length);
}

static const TrcFilterTest *
find_unknown_field (const Run *run)
{
  for (guint i = 0; i < run->filter->tests->len && run->model->marks.store->n_events > 0; i++)
    {
      const TrcFilterTest *test = run->filter->tests->pdata[i];

      if (test->key != TRC_ABOUT_FIELD ||
          (run->model->n_samples > 0 &&
           (g_str_equal (test->path, "value") || g_str_equal (test->path, "category"))))
        continue;

      if (!trc_model_has_field (run->model, test->path, run->progress, run->cancellable))
        return test;
    }

  return NULL;
}

static void
judge_all (Run *run, TrcFilterTargets targets)
{
  const TrcModel *model = run->model;
  const TrcStore *store = model->marks.store;
  guint n_marks = targets & TRC_FILTER_MARKS ? model->n_marks : 0;
  gboolean has_events =
      (targets & TRC_FILTER_EVENTS) != 0 ||
      ((targets & TRC_FILTER_STACKS) != 0 && trc_find_sample_units (store, model->roles) != 0);
  g_autoptr (GPtrArray) in_stacks =
      n_marks > 0 || has_events
          ? trc_filter_search_stacks (run->filter, model, &run->abandoned, run->cancellable)
          : NULL;

  run->in_stacks = in_stacks;
  run->of_all_events = (targets & TRC_FILTER_EVENTS) != 0;
  run->may_share = n_marks > 0 && run->filter->root->dearest >= TRC_ABOUT_MESSAGE;
  run->of_marks = g_new0 (Verdict, store->signatures->len);
  run->of_events = g_new0 (Verdict, store->signatures->len);

  trc_progress_begin_stage (run->progress, TRC_STAGE_INDEXING,
                            (guint64) n_marks + (has_events ? store->n_events : 0) +
                                (targets & TRC_FILTER_SAMPLES ? model->n_samples : 0));

  trc_run_jobs (store->signatures->len / SIGNATURES_PER_JOB + 1, judge_signatures, run,
                run->cancellable);
  trc_run_jobs ((n_marks + MARKS_PER_JOB - 1) / MARKS_PER_JOB, judge_marks, run, run->cancellable);
  if (has_events)
    trc_run_jobs (store->n_chunks, judge_events, run, run->cancellable);
  if (targets & TRC_FILTER_SAMPLES)
    trc_run_jobs (model->rows->len, judge_samples, run, run->cancellable);

  for (guint id = 0; id < store->signatures->len; id++)
    {
      g_free (run->of_marks[id].truths);
      g_free (run->of_events[id].truths);
    }
  g_free (run->of_marks);
  g_free (run->of_events);
}

TrcMatches *
trc_filter_apply (const TrcFilter *self,
                  const TrcModel *model,
                  TrcFilterTargets targets,
                  TrcProgress *progress,
                  GCancellable *cancellable,
                  TrcFilterPlace *mistake,
                  GError **error)
{
  g_autoptr (TrcMatches) matches = trc_matches_new (model);
  TrcProgress unseen = { 0 };
  Run run = { self, model, matches, progress != NULL ? progress : &unseen, cancellable };
  const TrcFilterTest *unknown = find_unknown_field (&run);

  if (unknown == NULL)
    judge_all (&run, targets);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  if (unknown != NULL)
    {
      *mistake = unknown->key_place;
      g_set_error (
          error, TRC_FILTER_ERROR, TRC_FILTER_ERROR_NO_FIELD,
          /* Translators: do not translate the keys. */
          _ ("No event has a field “%s”. The keys are name, group, process, message, dur, "
             "ts, pid, tid, depth and kind; to look for a text, put it in quotation marks"),
          unknown->path);
      return NULL;
    }

  if (run.abandoned != NULL)
    {
      *mistake = ((const TrcFilterTest *) run.abandoned)->value_place;
      g_set_error_literal (error, TRC_FILTER_ERROR, TRC_FILTER_ERROR_PATTERN,
                           _ ("This regular expression tries too many ways to match"));
      return NULL;
    }

  matches->filter = trc_filter_ref (self);
  return g_steal_pointer (&matches);
}
