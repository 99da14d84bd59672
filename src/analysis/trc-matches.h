/* The marks and events of one model that a filter keeps. It never changes, and any thread that
 * holds a reference may read it. Wherever one is taken, NULL keeps everything. */

#pragma once

#include "model/trc-model.h"

typedef struct
{
  guint64 *marks;  /* A bit for each mark's number. */
  guint64 *events; /* A bit for each TrcEventId. */
} TrcMatches;

static inline gboolean
trc_matches_has_mark (const TrcMatches *self, guint number)
{
  return self == NULL || (self->marks[number / 64] >> (number % 64) & 1) != 0;
}

static inline gboolean
trc_matches_has_event (const TrcMatches *self, TrcEventId event)
{
  return self == NULL || (self->events[event / 64] >> (event % 64) & 1) != 0;
}
