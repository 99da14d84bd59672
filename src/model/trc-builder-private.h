/* What the steps of deriving a model share. */

#pragma once

#include "model/trc-model.h"

typedef struct
{
  TrcModel *model;
  const TrcStore *store;
  TrcProblems *problems;
  TrcProgress *progress;
  GCancellable *cancellable;

  const TrcRole **roles; /* By tag id. */
  guint *counts;         /* By tag id: the events that have a time. */
  GHashTable *processes; /* A set of TrcProcess, by trace and pid. */
} TrcBuilder;

#define TRC_ROLE_BIT(type) (1u << (type))

/* trc-builder.c */

/* Finds a process, or adds it to the model. */
TrcProcess *trc_builder_get_process (TrcBuilder *self, const TrcTrace *trace, gint64 pid);

/* Lists, in file order, the TrcEventId of each event that has a time and one of @role_bits. */
GArray *trc_builder_list_events (const TrcBuilder *self, guint role_bits);

/* trc-builder-extent.c: sets the model's time, and the counts. */
void trc_builder_measure (TrcBuilder *self);

/* trc-builder-pairs.c: derives a mark for each begin event, in file order. */
void trc_builder_pair_events (TrcBuilder *self);

/* trc-builder-counters.c */
void trc_builder_add_counters (TrcBuilder *self);

/* trc-builder-order.c: puts processes and rows in order, and numbers rows and marks. */
void trc_builder_arrange (TrcBuilder *self);
