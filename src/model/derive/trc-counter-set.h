/* Collects samples into counters, each on a row of its process. For one thread at a time. */

#pragma once

#include "model/derive/trc-event-summary.h"
#include "model/derive/trc-process-table.h"

typedef struct
{
  const TrcTrace *trace;
  gint64 pid;
  gint64 id;
  const char *category;
  const char *name;

  /* These may be NULL, and are no part of a counter's identity. */
  const char *unit;
  const char *description;
} TrcCounterKey;

typedef struct _TrcCounterSet TrcCounterSet;

TrcCounterSet *trc_counter_set_new (TrcProcessTable *processes);
void trc_counter_set_free (TrcCounterSet *self);

/* Carries on the counters among @rows, the rows of an earlier model. Call it before adding. */
void trc_counter_set_continue (TrcCounterSet *self, const GPtrArray *rows);

/* The samples of one counter must come in time order. The texts of @key are copied. */
void trc_counter_set_add (TrcCounterSet *self, TrcCounterKey key, TrcCounterSample sample);

/* Adds the samples of the new events with the counter role. Returns how many events those are. */
guint trc_counter_set_add_events (TrcCounterSet *self,
                                  const TrcEventSummary *events,
                                  GCancellable *cancellable);

/* Completes the counters, and returns how many samples were added. */
guint64 trc_counter_set_finish (TrcCounterSet *self);

/* Sets the value of @sample to that of @field, scaled as its class says, and the unit of @key if it
 * has none. Fails if @field is NULL or no number. */
gboolean
trc_read_counter_field (const TrcField *field, TrcCounterKey *key, TrcCounterSample *sample);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcCounterSet, trc_counter_set_free)
