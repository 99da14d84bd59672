/* What the steps of deriving a model share. */

#pragma once

#include "base/trc-hash.h"
#include "base/trc-set.h"
#include "model/trc-model.h"
#include "model/trc-pyramid.h"
#include "model/trc-thread-table.h"

/* A sound recording has times this far outside the range that its file states. */
#define TRC_CAPTURE_SLACK_NS TRC_NS_PER_S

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

typedef struct
{
  TrcModel *model;
  const TrcStore *store; /* As it was given, without the signatures of derived marks. */
  TrcProgress *progress;
  GCancellable *cancellable;

  /* By the id of a signature of @store. */
  const TrcRole **roles;
  guint *counts;    /* The events that have a time. */
  guint8 *is_taken; /* Whether the story makes their marks. */

  /* The new chunks are split into parts, for the cores to share. */
  guint n_parts;
  guint *counts_by_part; /* For each part, @counts of its events alone. */

  GHashTable *bins;
  GHashTable *processes;
  TrcThreadTable *thread_table;
  GHashTable *threads;
  GHashTable *counters;

  /* The model that is extended, or NULL, and where the events begin that it lacks. */
  const TrcModel *earlier;
  TrcEventId first_event;
} TrcBuilder;

/* The first slot of a chunk that has a new event, for the chunks from that of the first on. */
static inline guint
trc_builder_get_first_slot (const TrcBuilder *self, guint chunk)
{
  return chunk == self->first_event >> TRC_CHUNK_BITS ? self->first_event % TRC_CHUNK_CAPACITY : 0;
}

static inline TrcRun
trc_builder_get_chunks (const TrcBuilder *self, guint part)
{
  guint first = self->first_event >> TRC_CHUNK_BITS, n_chunks = self->store->n_chunks - first;

  return (TrcRun){ first + n_chunks * part / self->n_parts,
                   first + n_chunks * (part + 1) / self->n_parts };
}

static inline guint *
trc_builder_get_part_counts (const TrcBuilder *self, guint part)
{
  return self->counts_by_part + (gsize) part * self->store->signatures->len;
}

static inline gboolean
trc_builder_has_earlier_signature (const TrcBuilder *self, guint signature)
{
  return self->earlier != NULL && signature < self->earlier->marks.store->signatures->len;
}

static inline guint
trc_builder_count_earlier (const TrcBuilder *self, guint signature)
{
  return trc_builder_has_earlier_signature (self, signature) ? self->earlier->counts[signature] : 0;
}

/* trc-builder.c */

/* Lists, in file order, the TrcEventId of each new event that has a time and @role. */
GArray *trc_builder_list_events (const TrcBuilder *self, TrcRoleType role);

/* trc-builder-rows.c: makes the rows of marks and of counters, and fills them on all cores. */
GHashTable *trc_builder_bins_new (void);
void trc_builder_fill_rows (TrcBuilder *self);

/* Returns the row of marks on the track of @signature, or NULL. The rows must have been filled. */
const TrcRow *trc_builder_find_row (TrcBuilder *self, const TrcSignature *signature);

/* trc-builder-flows.c. The first needs only the store; for the second the rows must be in order. */
void trc_builder_join_flows (TrcBuilder *self);
void trc_builder_attach_flows (TrcBuilder *self);

/* trc-builder-extent.c: sets the model's times, and the counts. */
void trc_builder_measure (TrcBuilder *self);

/* trc-builder-strays.c: sets the model's ranges from its traces' times, and narrows those. */
void trc_builder_set_times (TrcBuilder *self);

/* Adds @problem to the model's, with the file and place of @event. */
void trc_builder_report (TrcBuilder *self, TrcEventId event, TrcProblem problem);

/* trc-builder-processes.c */
GHashTable *trc_builder_processes_new (void);

/* Finds one, or adds it. */
TrcProcess *trc_builder_get_process (TrcBuilder *self, const TrcTrace *trace, gint64 pid);

/* Learns a thread's name from a signature that has @n_events. */
void trc_builder_note_thread (TrcBuilder *self, const TrcSignature *signature, guint n_events);

/* Adds the row for @signature, under its process and with its name. */
TrcRow *trc_builder_add_row (TrcBuilder *self,
                             const TrcSignature *signature,
                             TrcRowType type,
                             TrcRowKind kind);
void trc_builder_name_processes (TrcBuilder *self);

/* trc-builder-threads.c */
GHashTable *trc_builder_threads_new (void);

/* Finds one, or adds it. */
TrcThread *
trc_builder_get_thread (TrcBuilder *self, TrcProcess *process, const TrcThreadInfo *info);

/* Moves each derived mark to the thread that had its id at the time. Returns whether it appended
 * marks, which leaves them out of order. */
gboolean trc_builder_split_reused_ids (TrcBuilder *self);

/* Gives the threads their rows, which must be in order. */
void trc_builder_finish_threads (TrcBuilder *self);

/* rules/trc-story.c: derives marks in time order. In extending a model, it only finds out whether
 * there is a story. */
void trc_builder_tell_story (TrcBuilder *builder);

/* trc-builder-counters.c. The samples of one counter must come in time order. */
GHashTable *trc_builder_counters_new (void);
void trc_builder_add_sample (TrcBuilder *self, TrcCounterKey key, TrcCounterSample sample);

/* Adds @field if it is a number, scaled and labelled as its class says. */
void trc_builder_add_field_sample (TrcBuilder *self,
                                   TrcCounterKey key,
                                   TrcEventId event,
                                   const TrcField *field);

/* Adds the samples of the events with the counter role, and finishes all counters. */
void trc_builder_finish_counters (TrcBuilder *self);

/* trc-builder-order.c: puts processes and rows in order, and numbers rows and marks. */
void trc_builder_arrange (TrcBuilder *self);
