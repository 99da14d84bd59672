/* Track descriptors and process trees. They hold for the whole trace, whatever their time and
 * wherever they stand in it. */

#pragma once

#include "formats/kit/trc-wire.h"
#include "ir/trc-tasks.h"

/* What a CounterDescriptor says. */
typedef struct
{
  TrcWire name;
  TrcWire unit;
  gint64 multiplier;
  gboolean is_incremental;
} TrcPerfettoCounter;

typedef struct
{
  guint64 uuid;
  guint64 parent_uuid;
  gint64 pid; /* Its own or an ancestor's, or TRC_ID_NONE. */
  gint64 tid; /* Only of a thread's own track. */
  gboolean is_task;
  TrcWire name;
  guint8 child_ordering;
  gint32 rank;
  TrcWire counter_descriptor;
  TrcPerfettoCounter counter;

  const char *thread; /* What the names of rows under its thread begin with, or NULL. */
  TrcWire group;      /* The names of the groups around it. */
  TrcWire path; /* Its thread, its groups and its name. It is empty if it has only a thread. */
} TrcPerfettoTrack;

typedef struct _TrcPerfettoTracks TrcPerfettoTracks;

/* It tells @tasks of processes and threads. All bytes that it is given must outlast it. */
TrcPerfettoTracks *trc_perfetto_tracks_new (TrcTasks *tasks);
void trc_perfetto_tracks_free (TrcPerfettoTracks *self);

void trc_perfetto_tracks_add_track (TrcPerfettoTracks *self, TrcWire descriptor);
void trc_perfetto_tracks_add_process_tree (TrcPerfettoTracks *self, TrcWire tree);

/* For the descriptors that old writers put straight into a packet. */
void trc_perfetto_tracks_add_process (TrcPerfettoTracks *self, TrcWire descriptor);
const TrcTask *trc_perfetto_tracks_add_thread (TrcPerfettoTracks *self, TrcWire descriptor);

/* Call it after the last descriptor, and before the first look-up. Returns whether all names are
 * within the limits. */
gboolean trc_perfetto_tracks_resolve (TrcPerfettoTracks *self);

/* A track that was never described has no name and no process. */
const TrcPerfettoTrack *trc_perfetto_tracks_lookup (const TrcPerfettoTracks *self, guint64 uuid);
