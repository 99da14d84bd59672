#include "base/trc-workers.h"

#include <glib/gi18n.h>

#define MAX_THREADS 16

typedef struct
{
  atomic_uint next;
  guint n_jobs;
  TrcJobFunc func;
  gpointer user_data;
  GCancellable *cancellable;
} Queue;

static void *
work (void *data)
{
  Queue *queue = data;

  while (!g_cancellable_is_cancelled (queue->cancellable))
    {
      guint index = atomic_fetch_add (&queue->next, 1);

      if (index >= queue->n_jobs)
        break;
      queue->func (index, queue->user_data);
    }

  return NULL;
}

void
trc_run_jobs (guint n_jobs, TrcJobFunc func, gpointer user_data, GCancellable *cancellable)
{
  Queue queue = { 0, n_jobs, func, user_data, cancellable };
  guint n_threads = MIN (MIN (n_jobs, MAX_THREADS), g_get_num_processors ());
  pthread_t helpers[MAX_THREADS];
  guint n_helpers = 0;

  /* The caller works too, so a thread that cannot be started only costs time. */
  while (n_helpers + 1 < n_threads && pthread_create (&helpers[n_helpers], NULL, work, &queue) == 0)
    n_helpers++;

  work (&queue);

  for (guint i = 0; i < n_helpers; i++)
    pthread_join (helpers[i], NULL);
}

static const struct
{
  const char *label;
  double from, to;
} stages[] = {
  [TRC_STAGE_UNPACKING] = { N_ ("Unpacking…"), 0, 0.4 },
  [TRC_STAGE_READING] = { N_ ("Reading events…"), 0.4, 0.8 },
  [TRC_STAGE_INDEXING] = { N_ ("Arranging marks…"), 0.8, 1 },
};

void
trc_progress_begin_stage (TrcProgress *self, TrcStage stage, guint64 total)
{
  self->done = 0;
  self->total = total;
  self->stage = stage;
}

void
trc_progress_advance (TrcProgress *self, guint64 amount)
{
  self->done += amount;
}

double
trc_progress_get_fraction (TrcProgress *self)
{
  int stage = self->stage;
  double total = (double) self->total;
  double share = total > 0 ? (double) self->done / total : 0;

  return stages[stage].from + MIN (share, 1) * (stages[stage].to - stages[stage].from);
}

const char *
trc_progress_get_label (TrcProgress *self)
{
  return _ (stages[self->stage].label);
}
