/* Flows beyond those that end at a mark: the ones from inside it, and the chain that it is part of.
 */

#pragma once

#include "model/trc-model.h"

/* Of the marks inside one, no more are searched, so the main thread may ask. */
#define TRC_MAX_INNER_MARKS 4096u

/* A chain is followed for no more marks in each direction. */
#define TRC_MAX_CHAIN_MARKS 10000u

/* Lists, as guint32 indexes, the flows that leave @mark from the marks inside it. That from the
 * longest comes first, and replies are left out. @is_whole may be NULL. */
GArray *trc_list_inner_flows (const TrcModel *model, const TrcMark *mark, gboolean *is_whole);

/* Finds the longest of the marks inside @mark, among those that are searched. */
gboolean trc_find_longest_inside (const TrcModel *model, const TrcMark *mark, TrcMark *found);

/* Flows that follow one another, each from the mark that the one before led to or from inside that.
 * Its first mark is where they begin: the span around it, if they begin at an instant. Where they
 * branch, the last is the one that ends latest. */
typedef struct
{
  TrcMark first;
  TrcMark last;
  guint n_flows;
  gint64 latency_ns; /* From where the first flow leaves to the end of the last mark. */
  gboolean is_whole; /* If not, it goes on, or its last mark is open. */
} TrcFlowChain;

/* Returns FALSE if no flow touches @mark, or if cancelled. */
gboolean trc_find_flow_chain (const TrcModel *model,
                              const TrcMark *mark,
                              TrcFlowChain *chain,
                              GCancellable *cancellable);
