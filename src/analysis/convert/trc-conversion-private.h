#pragma once

#include "analysis/convert/trc-conversion.h"

/* trc-conversion-choice.c: which events a range and a filter keep. */

typedef struct
{
  guint64 *kept;    /* A bit for each TrcEventId. */
  guint64 *claimed; /* Likewise: it is a part of a mark, sample or flow, kept or not. */
  guint8 *flows;    /* Whether each flow is kept. */
  guint n_cut;      /* Kept marks that have an event that is not. */
  gint64 begin_ns;  /* As in TrcFileSink. */
} TrcChoice;

void trc_choice_init (TrcChoice *self, const TrcConversion *conversion, GCancellable *cancellable);
void trc_choice_clear (TrcChoice *self);

/* trc-conversion-places.c: processes, rows and counters as a sink sees them. */

typedef struct
{
  const TrcModel *model;
  TrcFileSink *sink;
  GHashTable *pids;     /* TrcProcess to its pid in the output. */
  TrcSinkCounter *rows; /* By the index of a row. Only those of counters use more than the row. */
  GPtrArray *by_pid;    /* TrcProcess. */
} TrcPlaces;

/* Tells @sink of the tasks. */
void trc_places_init (TrcPlaces *self, const TrcModel *model, TrcFileSink *sink);
void trc_places_clear (TrcPlaces *self);

/* The pid in the output for an event that is on no row. */
gint64 trc_places_find_pid (const TrcPlaces *self, const TrcTrack *track);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcChoice, trc_choice_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcPlaces, trc_places_clear)
