/* A call tree, laid out as a flame graph: the selected stacks, merged by name. Marks and waits are
 * cut to the range. docs/calls.md defines it.
 *
 * It never changes, and any thread that holds a reference may read it. */

#pragma once

#include "analysis/calls/trc-heap.h"
#include "analysis/calls/trc-weight.h"

/* Past so many, further stacks end at the boxes that there are. */
#define TRC_MAX_FLAME_NODES 4000000u

typedef struct
{
  const char *name;
  guint32 hash; /* Of the name, as in TrcName. */
  guint parent;
  guint depth;
  guint end;    /* The index after its last descendant. */
  guint count;  /* Of the marks or samples that it stands for. */
  gint64 total; /* Its self weight and the totals of its children. */
  gint64 self;
  gint64 offset; /* The weight to its left. */

  /* Its longest mark, or the TrcEventId of its longest wait, largest allocation or first sample. */
  guint32 example;
  gint64 example_weight;

  const TrcCallSite *site; /* One of its function, for where that is; or NULL. */
} TrcFlameNode;

typedef struct
{
  /* Each before its children, and those with the largest first. The first is a root of depth 0. */
  TrcFlameNode *nodes;
  guint n_nodes;
  guint max_depth;
  TrcWeight weight; /* That of samples in place of the CPU's, if the time of some is not known. */
  gboolean is_bottom_up;
  gboolean is_truncated;
  gboolean lacks_symbols; /* The trace has more than TRC_SYMBOLS_MAX_BYTES of them. */
  guint n_open;           /* Marks that are left out, since they never ended. */
  GStringChunk *names;
  TrcProfile *profile; /* Holds the call sites and their names. NULL for marks. */
} TrcFlame;

typedef struct
{
  TrcWeight weight;
  gboolean is_bottom_up;
  const TrcHeap *heap; /* That of the model. Only TRC_WEIGHT_UNFREED needs it. */

  /* If not NULL, only the thread that this row's marks were made on counts. Where the row names
   * none, that is its process's main thread. It may be of an earlier state of a growing trace. */
  const TrcRow *thread_of;

  /* If not NULL, the name of the TrcSampleType to weigh by. @weight is then that of the type. */
  const char *sample_type;
} TrcFlameOptions;

/* Returns NULL if cancelled. @progress may be NULL. */
TrcFlame *trc_flame_new (const TrcModel *model,
                         const TrcSelection *selection,
                         TrcFlameOptions options,
                         TrcProgress *progress,
                         GCancellable *cancellable);
TrcFlame *trc_flame_ref (TrcFlame *self);
void trc_flame_unref (TrcFlame *self);

/* Lists the names from the outermost caller to the node at @index, and ends with NULL. */
char **trc_flame_dup_stack (const TrcFlame *self, guint index);

/* Finds the node of the last name of @stack that has most of the others as its callers, and of
 * those the heaviest. Returns 0 if no node has that name. Takes O(nodes). */
guint trc_flame_find_stack (const TrcFlame *self, const char *const *stack);

/* Follows the heaviest callees for as long as they have most of the weight, and returns the last.
 * What lies above it is the same in nearly every stack. */
guint trc_flame_find_fork (const TrcFlame *self);

/* "text.c:212", or else "libz.so.1", or NULL. */
char *trc_flame_node_dup_place (const TrcFlameNode *self);

/* A few lines for people, with its name, weights and place. */
char *trc_flame_describe_node (const TrcFlame *self, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcFlame, trc_flame_unref)
