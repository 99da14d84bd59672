/* Each lane gives a list of stretches: TrcRange, sorted and apart. Those are united for each row,
 * and then for all rows. */

#include "analysis/statistics/trc-busy.h"

#define CANCEL_INTERVAL 4096u

/* PyTorch puts these on a GPU's stream, around its kernels and between them. */
static const char *const wrapper_categories[] = { "gpu_user_annotation", "cuda_sync", NULL };

/* TensorFlow and JAX derive these rows from a device's kernels. */
static const char *const wrapper_rows[] = { "Steps",
                                            "Sparse Core Steps",
                                            "XLA Modules",
                                            "Sparse Core Modules",
                                            "TensorFlow Name Scope",
                                            "Framework Name Scope",
                                            "TensorFlow Ops",
                                            "Framework Ops",
                                            "Launch Stats",
                                            "Source code",
                                            NULL };

typedef enum
{
  VERDICT_NONE,
  VERDICT_WORK,
  VERDICT_WRAPPER,
  VERDICT_IDLE,
} Verdict;

typedef struct
{
  const TrcModel *model;
  TrcSelection selection; /* Of all rows. */
  GCancellable *cancellable;
  TrcBusy *result;
  guint8 *verdicts; /* Verdict, by signature. */
  TrcEvent buffer;
} Survey;

static gboolean
is_cpu_slice (const TrcModel *model, const TrcRow *row, TrcMarkId id)
{
  return row->cpu != TRC_CPU_NONE &&
         trc_model_get_kind (model, trc_marks_get_signature (&model->marks, id)) ==
             TRC_MARK_SCHEDULER;
}

static Verdict
judge (Survey *self, const TrcRow *row, TrcMarkId id)
{
  guint32 signature_id = trc_marks_get_signature_id (&self->model->marks, id);
  const TrcField *category;

  if (row->kind == TRC_ROW_KIND_STATES)
    return trc_model_get_state (self->model, signature_id) == TRC_THREAD_RUNNING ? VERDICT_WORK
                                                                                 : VERDICT_IDLE;

  /* A mark that never ended may only have lost its end, but a CPU keeps its last thread. */
  if (trc_marks_is_open (&self->model->marks, id) && !is_cpu_slice (self->model, row, id))
    return VERDICT_IDLE;

  if (self->verdicts[signature_id] == VERDICT_NONE)
    {
      category = trc_model_read_mark_field (self->model, id, "cat", &self->buffer);
      self->verdicts[signature_id] =
          g_strv_contains (wrapper_categories, trc_field_get_string (category, ""))
              ? VERDICT_WRAPPER
              : VERDICT_WORK;
    }

  return self->verdicts[signature_id];
}

/* @time must not begin before the last stretch does. */
static void
append (GArray *stretches, TrcRange time)
{
  TrcRange *last =
      stretches->len > 0 ? &g_array_index (stretches, TrcRange, stretches->len - 1) : NULL;

  if (last != NULL && time.begin_ns <= last->end_ns)
    last->end_ns = MAX (last->end_ns, time.end_ns);
  else
    g_array_append_val (stretches, time);
}

static GArray *
list_lane (Survey *self, const TrcRow *row, guint depth)
{
  const TrcModel *model = self->model;
  TrcRange range = self->result->range;
  TrcLaneEntry entry = trc_model_get_lane_entry (model, row, depth);
  TrcRun run = trc_selection_find_marks (&self->selection, model, row, depth);
  GArray *stretches = g_array_new (FALSE, FALSE, sizeof (TrcRange));

  /* Before its first slice, a CPU may not have been recorded. */
  if (depth == 0 && row->lanes[0].length > 0)
    {
      TrcMarkId first = trc_lane_get_mark (&row->lanes[0], 0);

      self->result->has_unknown_time |=
          is_cpu_slice (model, row, first) &&
          trc_marks_get_time (&model->marks, first).begin_ns > range.begin_ns;
    }

  for (guint i = run.first; i < run.end; i++)
    {
      TrcMarkId id = trc_lane_get_mark (&row->lanes[depth], i);
      TrcRange time = trc_marks_get_time (&model->marks, id);
      Verdict verdict;

      if ((i - run.first) % CANCEL_INTERVAL == 0 && g_cancellable_is_cancelled (self->cancellable))
        break;
      if (trc_measure_time_in (time, range) == 0 ||
          !trc_matches_has_in_lane (self->selection.matches, model, &entry, i) ||
          trc_model_is_early (model, &(TrcMark){ .time = time }))
        continue;

      verdict = judge (self, row, id);
      self->result->n_wrappers += verdict == VERDICT_WRAPPER;
      if (verdict == VERDICT_WORK)
        append (stretches,
                (TrcRange){ MAX (time.begin_ns, range.begin_ns), MIN (time.end_ns, range.end_ns) });
    }

  return stretches;
}

static GArray *
unite_two (const GArray *a, const GArray *b)
{
  const TrcRange *of_a = (const TrcRange *) a->data, *of_b = (const TrcRange *) b->data;
  GArray *both = g_array_new (FALSE, FALSE, sizeof (TrcRange));

  for (guint i = 0, k = 0; i < a->len || k < b->len;)
    append (both, k == b->len || (i < a->len && of_a[i].begin_ns <= of_b[k].begin_ns) ? of_a[i++]
                                                                                      : of_b[k++]);

  return both;
}

/* In pairs, so that each stretch is copied only log n times. Takes over @lists. */
static GArray *
unite (GQueue *lists, GCancellable *cancellable)
{
  while (lists->length > 1)
    {
      g_autoptr (GArray) a = g_queue_pop_head (lists);
      g_autoptr (GArray) b = g_queue_pop_head (lists);

      g_queue_push_tail (lists, g_cancellable_is_cancelled (cancellable) ? g_steal_pointer (&a)
                                                                         : unite_two (a, b));
    }

  return lists->length > 0 ? g_queue_pop_head (lists)
                           : g_array_new (FALSE, FALSE, sizeof (TrcRange));
}

static void
add_gap (TrcBusyTime *self, TrcRange gap)
{
  gint64 length_ns = trc_range_get_length (gap);
  guint at = self->n_gaps;

  if (length_ns <= 0)
    return;

  for (; at > 0 && trc_range_get_length (self->gaps[at - 1]) < length_ns; at--)
    if (at < TRC_MAX_GAPS)
      self->gaps[at] = self->gaps[at - 1];

  if (at < TRC_MAX_GAPS)
    self->gaps[at] = gap;
  self->n_gaps = MIN (self->n_gaps + 1, TRC_MAX_GAPS);
}

static TrcBusyTime
sum_up (const TrcRow *row, const GArray *stretches, TrcRange range)
{
  TrcBusyTime self = { row };
  gint64 reach_ns = range.begin_ns;

  for (guint i = 0; i < stretches->len; i++)
    {
      TrcRange time = g_array_index (stretches, TrcRange, i);

      add_gap (&self, (TrcRange){ reach_ns, time.begin_ns });
      self.busy_ns += trc_range_get_length (time);
      reach_ns = time.end_ns;
    }

  add_gap (&self, (TrcRange){ reach_ns, range.end_ns });
  return self;
}

/* The row's own name has the id of its thread too. */
static gboolean
is_wrapper_row (const TrcRow *row)
{
  return g_strv_contains (wrapper_rows, row->thread != NULL && row->thread->name != NULL
                                            ? row->thread->name
                                            : trc_row_get_name (row));
}

/* Returns the row that tells when @row is busy, or NULL. A thread may sleep inside its marks, so
 * its states know better, unless a filter asks about certain marks. */
static const TrcRow *
choose_row (const TrcRow *row, const TrcSelection *selection)
{
  if (!trc_selection_has_row (selection, row) || row->kind == TRC_ROW_KIND_SUMMARY ||
      row->kind == TRC_ROW_KIND_DISPLAY || is_wrapper_row (row))
    return NULL;

  if (row->thread != NULL && row->thread->states != NULL && !row->is_async &&
      selection->matches == NULL)
    return row->thread->states;

  return row->type == TRC_ROW_MARKS ? row : NULL;
}

static int
compare_rows (gconstpointer data_a, gconstpointer data_b)
{
  const TrcBusyTime *a = data_a, *b = data_b;

  return (a->busy_ns < b->busy_ns) - (a->busy_ns > b->busy_ns);
}

TrcBusy *
trc_busy_new (const TrcModel *model, const TrcSelection *selection, GCancellable *cancellable)
{
  g_autoptr (TrcBusy) self = g_new0 (TrcBusy, 1);
  g_autofree guint8 *verdicts = g_new0 (guint8, model->marks.store->signatures->len);
  g_autofree guint8 *is_done = g_new0 (guint8, model->rows->len);
  g_autoptr (GArray) together = NULL;
  Survey survey = { model, { selection->range, selection->matches }, cancellable, self, verdicts };
  GQueue rows = G_QUEUE_INIT;
  const TrcRange *loss;

  self->rows = g_array_new (FALSE, FALSE, sizeof (TrcBusyTime));
  self->range.begin_ns = MAX (selection->range.begin_ns, model->time.begin_ns);
  self->range.end_ns = MIN (selection->range.end_ns, model->time.end_ns);
  if (self->range.end_ns <= self->range.begin_ns)
    {
      self->range.end_ns = self->range.begin_ns;
      return g_steal_pointer (&self);
    }

  loss = trc_model_find_loss (model, self->range.begin_ns);
  self->has_unknown_time = loss != NULL && loss->begin_ns < self->range.end_ns;

  for (guint i = 0; i < model->rows->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcRow *row = choose_row (model->rows->pdata[i], selection);
      GQueue lanes = G_QUEUE_INIT;
      TrcBusyTime time;

      if (row == NULL || is_done[row->index])
        continue;

      is_done[row->index] = TRUE;
      for (guint depth = 0; depth < row->n_lanes; depth++)
        g_queue_push_tail (&lanes, list_lane (&survey, row, depth));

      g_queue_push_tail (&rows, unite (&lanes, cancellable));
      time = sum_up (row, g_queue_peek_tail (&rows), self->range);
      g_array_append_val (self->rows, time);
    }

  together = unite (&rows, cancellable);
  self->together = sum_up (NULL, together, self->range);
  g_array_sort (self->rows, compare_rows);
  trc_event_clear (&survey.buffer);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

void
trc_busy_free (TrcBusy *self)
{
  g_array_unref (self->rows);
  g_free (self);
}
