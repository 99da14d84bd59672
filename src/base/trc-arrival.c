#include "base/trc-arrival.h"

/* Readers are woken only so often. */
#define STEP_SIZE ((gsize) 1 << 20)

void
trc_arrival_clear (TrcArrival *self)
{
  g_clear_pointer (&self->room, g_bytes_unref);
  pthread_cond_destroy (&self->has_changed);
  trc_lock_clear (&self->lock);
}

void
trc_arrival_advance (TrcArrival *self, gsize size)
{
  TRC_HOLD (&self->lock);

  if (size / STEP_SIZE > self->size / STEP_SIZE)
    pthread_cond_broadcast (&self->has_changed);
  self->size = size;
}

void
trc_arrival_end (TrcArrival *self)
{
  TRC_HOLD (&self->lock);

  self->is_whole = TRUE;
  pthread_cond_broadcast (&self->has_changed);
}

gsize
trc_arrival_wait (TrcArrival *self, gsize size)
{
  TRC_HOLD (&self->lock);

  while (self->size < size && !self->is_whole)
    pthread_cond_wait (&self->has_changed, &self->lock);

  return self->size;
}
