/* Visits events of a store in time order, ties in file order.
 *
 * It finds the runs that are in order already, and sorts what they hold of one window of time after
 * another. So for a few sorted streams it needs next to no memory. */

#pragma once

#include "ir/trc-store.h"

typedef struct _TrcReplay TrcReplay;

/* Takes the events that have a time and whose signature has a byte set in @wanted. Both must
 * outlast it.
 */
TrcReplay *trc_replay_new (const TrcStore *store, const guint8 *wanted);
void trc_replay_free (TrcReplay *self);

typedef struct
{
  gint64 time_ns;
  TrcEventId event;
  guint32 signature_id;
} TrcReplayed;

/* Returns how many events it has read, which is less than @capacity only at the end. */
guint trc_replay_read (TrcReplay *self, TrcReplayed *events, guint capacity);

/* Returns TRC_EVENT_NONE at the end. */
TrcEventId trc_replay_next (TrcReplay *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcReplay, trc_replay_free)
