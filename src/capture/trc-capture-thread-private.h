/* A marking thread's connection to the recorder. */

#pragma once

#include <time.h>

#include "capture/trc-capture-ring.h"

typedef struct
{
  TrcCaptureRing ring;
  uint32_t tail;
  size_t room; /* When the head was last read, which is rare: the recorder writes that line. */
  int32_t pid;
  bool has_asked;
  bool was_refused;
  char group[24];
} TrcCaptureThread;

/* Hidden here too, so that reading it takes no detour through the global offset table. */
extern atomic_bool trc_capture_has_recorder __attribute__ ((visibility ("hidden")));
extern _Thread_local TrcCaptureThread trc_capture_thread;

/* These keep errno. */
bool trc_capture_thread_connect (TrcCaptureThread *self);
bool trc_capture_thread_find_room (TrcCaptureThread *self, size_t length);

static inline int64_t
read_clock (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C (1000000000) + now.tv_nsec;
}

static inline bool
has_recorder (void)
{
  return __builtin_expect (atomic_load_explicit (&trc_capture_has_recorder, memory_order_relaxed),
                           false);
}

/* Returns NULL if this thread has no ring. */
static inline TrcCaptureThread *
get_thread (void)
{
  TrcCaptureThread *self = &trc_capture_thread;

  return self->ring.header != NULL || trc_capture_thread_connect (self) ? self : NULL;
}

/* Returns NULL, and counts a dropped frame, if the ring is full. */
static inline uint8_t *
begin_frame (TrcCaptureThread *self, size_t length)
{
  return length < self->room || trc_capture_thread_find_room (self, length)
             ? self->ring.body + self->tail
             : NULL;
}

static inline void
end_frame (TrcCaptureThread *self, size_t length)
{
  self->room -= length;
  self->tail += length;
  if (self->tail >= self->ring.size)
    self->tail -= self->ring.size;

  atomic_store_explicit (&self->ring.header->tail, self->tail, memory_order_release);
}
