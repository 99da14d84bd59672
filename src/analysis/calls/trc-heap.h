/* The allocations of a trace, each paired with the event that frees it.
 *
 * An allocation's member `address` says where its block is, and one of no bytes frees the block
 * there. A heap never changes, and any thread that holds a reference may read it. */

#pragma once

#include "analysis/trc-selection.h"

#define TRC_HEAP_CURVE_LENGTH 1024

typedef struct
{
  GArray *changes;  /* Private. */
  guint64 *unfreed; /* A bit for each TrcEventId: an allocation that nothing frees. */
  guint n_frees;
  guint n_untracked; /* Allocations without an address or a time, whose fate is not known. */
} TrcHeap;

/* The bytes that were allocated since the trace began, and not yet freed. */
typedef struct
{
  TrcRange time;
  gint64 greatest[TRC_HEAP_CURVE_LENGTH]; /* In each equal part of @time. */
  gint64 peak;
  gint64 last;
} TrcHeapCurve;

/* Returns NULL if cancelled. */
TrcHeap *trc_heap_new (const TrcModel *model, GCancellable *cancellable);
TrcHeap *trc_heap_ref (TrcHeap *self);
void trc_heap_unref (TrcHeap *self);

/* The curve over the whole trace, of the allocations that the filter of @selection keeps. Free it
 * with g_free(). */
TrcHeapCurve *
trc_heap_dup_curve (const TrcHeap *self, const TrcModel *model, const TrcSelection *selection);

/* A sentence on why what was never freed may be no leak, or may be too little; or NULL. */
const char *trc_heap_get_caveat (const TrcHeap *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcHeap, trc_heap_unref)
