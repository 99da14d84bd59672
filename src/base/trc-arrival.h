/* Bytes that one thread is still writing while others read what is there. */

#pragma once

#include "base/trc-workers.h"

typedef struct
{
  TrcLock lock;
  pthread_cond_t has_changed;
  GBytes *room; /* Far more than will come. Only what has arrived may be touched. */
  gsize size;
  gboolean is_whole;
} TrcArrival;

#define TRC_ARRIVAL_INIT                                \
  {                                                     \
    PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER \
  }

void trc_arrival_clear (TrcArrival *self);

/* For the writer, which first sets the room. */
void trc_arrival_advance (TrcArrival *self, gsize size);
void trc_arrival_end (TrcArrival *self);

/* Waits until @size bytes are there or no more will come, and returns how many there are. */
gsize trc_arrival_wait (TrcArrival *self, gsize size);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcArrival, trc_arrival_clear)
