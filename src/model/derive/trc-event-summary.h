/* What one scan of a store tells: how many events each signature has, and when each trace begins
 * and ends. Events without a time are left out. A summary never changes. */

#pragma once

#include "base/trc-workers.h"
#include "ir/trc-problems.h"
#include "ir/trc-role.h"
#include "ir/trc-store.h"
#include "model/trc-pyramid.h"

/* A sound recording has times up to this far outside the range that its file states. */
#define TRC_CAPTURE_SLACK_NS TRC_NS_PER_S

typedef struct _TrcEventSummary
{
  TrcStore *store;

  /* An event is new if the summary that this one extends lacks it. */
  TrcEventId first_new_event;

  /* By signature id. */
  const TrcRole **roles;
  guint *counts;
  guint *new_counts;

  /* The chunks with new events are split into parts, for the cores to share. */
  guint n_parts;
  guint *counts_by_part;

  GHashTable *extents; /* By TrcTrace. See trc_event_summary_list_times(). */
} TrcEventSummary;

/* @earlier is NULL, or sums up an earlier state of @store, whose events are then not read again.
 * @roles must outlast the summary. */
TrcEventSummary *
trc_event_summary_new (const TrcEventSummary *earlier, TrcStore *store, const TrcRoleTable *roles);
void trc_event_summary_free (TrcEventSummary *self);

/* Returns a TrcRange for each TrcTrace that has a time, and reports events that lie long before the
 * start of their recording. */
GHashTable *trc_event_summary_list_times (const TrcEventSummary *self, TrcProblems *problems);

/* Lists, in file order, the TrcEventId of each new event that has @role. */
GArray *trc_event_summary_list_new (const TrcEventSummary *self, TrcRoleType role);

static inline TrcRun
trc_event_summary_get_chunks (const TrcEventSummary *self, guint part)
{
  guint first = self->first_new_event >> TRC_CHUNK_BITS, n_chunks = self->store->n_chunks - first;

  return (TrcRun){ first + n_chunks * part / self->n_parts,
                   first + n_chunks * (part + 1) / self->n_parts };
}

/* The first slot with a new event, in a chunk of some part. */
static inline guint
trc_event_summary_get_first_slot (const TrcEventSummary *self, guint chunk)
{
  return chunk == self->first_new_event >> TRC_CHUNK_BITS
             ? self->first_new_event % TRC_CHUNK_CAPACITY
             : 0;
}

/* The new events of one part, by signature id. */
static inline const guint *
trc_event_summary_get_part_counts (const TrcEventSummary *self, guint part)
{
  return self->counts_by_part + (gsize) part * self->store->signatures->len;
}

/* Adds @problem to @problems, with the file and offset of @event. */
void trc_report_at_event (TrcProblems *problems,
                          const TrcStore *store,
                          TrcEventId event,
                          TrcProblem problem);
