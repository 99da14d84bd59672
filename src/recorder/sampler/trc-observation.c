#include "recorder/sampler/trc-observation-private.h"

#include "base/trc-workers.h"

struct _TrcObservationQueue
{
  TrcLock lock;
  pthread_cond_t filled;
  GQueue items;
  atomic_size_t size;
};

TrcObservation *
trc_observation_new (TrcObservationType type, GPid pid, GPid tid, gint64 time_ns)
{
  TrcObservation *self = g_new0 (TrcObservation, 1);

  self->type = type;
  self->pid = pid;
  self->tid = tid;
  self->time_ns = time_ns;
  self->end_ns = time_ns;
  return self;
}

void
trc_observation_free (TrcObservation *self)
{
  g_free (self->text);
  g_free (self->snapshot);
  g_bytes_unref (self->stack);
  g_free (self);
}

TrcObservationQueue *
trc_observation_queue_new (void)
{
  TrcObservationQueue *self = g_new0 (TrcObservationQueue, 1);

  trc_lock_init (&self->lock);
  pthread_cond_init (&self->filled, NULL);
  return self;
}

void
trc_observation_queue_free (TrcObservationQueue *self)
{
  g_queue_clear_full (&self->items, (GDestroyNotify) trc_observation_free);
  pthread_cond_destroy (&self->filled);
  trc_lock_clear (&self->lock);
  g_free (self);
}

void
trc_observation_queue_push (TrcObservationQueue *self, TrcObservation *observation)
{
  TRC_HOLD (&self->lock);

  g_queue_push_tail (&self->items, observation);
  if (observation->snapshot != NULL)
    self->size += observation->snapshot->size;

  /* Waking the taker for each sample would cost more than unwinding it. */
  if (observation->type == TRC_OBSERVED_TIME || observation->type == TRC_OBSERVED_END)
    pthread_cond_signal (&self->filled);
}

void
trc_observation_queue_take (TrcObservationQueue *self, GQueue *taken, gboolean may_wait)
{
  TRC_HOLD (&self->lock);

  while (may_wait && self->items.length == 0)
    pthread_cond_wait (&self->filled, &self->lock);

  *taken = self->items;
  g_queue_init (&self->items);
  self->size = 0;
}

gsize
trc_observation_queue_get_size (TrcObservationQueue *self)
{
  return self->size;
}
