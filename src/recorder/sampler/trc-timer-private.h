/* The recorder's side of sampling by a timer. See recorder/preload/trc-preload.c. */

#pragma once

#include "recorder/sampler/trc-observation-private.h"

#define TRC_PRELOAD_NAME "libtracery-preload.so"

typedef struct _TrcTimer TrcTimer;

/* Returns NULL, with errno set, if the library or its memory cannot be had. */
TrcTimer *trc_timer_new (void);

/* Programs that are still running then stop their timers. */
void trc_timer_free (TrcTimer *self);

/* Takes @environment over, and returns one in which a program loads the library. */
GStrv trc_timer_extend_environment (const TrcTimer *self, GStrv environment);

/* Appends samples in no order. Returns how many there has been no room for. */
guint64 trc_timer_drain (TrcTimer *self, GPtrArray *observations);
