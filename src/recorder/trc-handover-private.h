/* The recorder's side of Sysprof's hand-over: gives rings out, and empties them into a capture.
 * Nothing that a program leaves in a ring is trusted. */

#pragma once

#include <glib.h>

#include "capture/tracery-capture.h"

typedef struct _TrcHandover TrcHandover;

typedef struct
{
  guint64 n_frames;    /* That were copied. */
  guint64 n_dropped;   /* By the program, for want of room. */
  guint64 n_damaged;   /* Stretches that were no frames. */
  guint64 n_overflows; /* Times that a ring was full, and its writer did not count what it lost. */
  int ring_error;      /* The errno value with which a ring could not be made, or 0. */
} TrcTally;

/* Gives the program's end of the socket in @program_fd. Returns NULL and sets errno on failure.
 * @writer and @tally must outlast it. */
TrcHandover *trc_handover_new (TraceryCaptureWriter *writer, TrcTally *tally, int *program_fd);
void trc_handover_free (TrcHandover *self);

/* Waits for a request, and returns the process that made it, or 0. That process stands still, and
 * so can be looked at, until it is answered. */
GPid trc_handover_wait (TrcHandover *self, int timeout_ms);
void trc_handover_answer (TrcHandover *self, GPid pid);

/* Returns whether a ring was filling up, so that there is no time to wait. */
gboolean trc_handover_drain (TrcHandover *self);

/* Frees the rings of processes that have ended. */
void trc_handover_prune (TrcHandover *self);
