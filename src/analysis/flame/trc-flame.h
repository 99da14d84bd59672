/* A flame graph: the selected stacks, merged by name. Marks are cut to the range.
 * docs/flame-graph.md defines it.
 *
 * It never changes, and any thread that holds a reference may read it. */

#pragma once

#include "analysis/trc-selection.h"
#include "ir/trc-profile.h"

/* Past so many, further stacks end at the boxes that there are. */
#define TRC_MAX_FLAME_NODES 4000000u

/* Weights are nanoseconds, or in the unit of the samples. */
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

  /* Its longest mark, or the TrcEventId of its first sample. */
  guint32 example;
  gint64 example_weight;
} TrcFlameNode;

typedef struct
{
  /* Each before its children, and those with the largest first. The first is a root of depth 0. */
  TrcFlameNode *nodes;
  guint n_nodes;
  guint max_depth;
  gboolean of_samples;
  TrcSampleUnit unit; /* If it is of samples. */
  gboolean is_truncated;
  gboolean lacks_symbols; /* The trace has more than TRC_SYMBOLS_MAX_BYTES of them. */
  guint n_open;           /* Marks that are left out, since they never ended. */
  GStringChunk *names;
} TrcFlame;

typedef struct
{

  TrcProfile *profile; /* That of the model, for a graph of stack samples; NULL for one of marks. */
  gboolean is_bottom_up;
  TrcSampleUnit unit; /* Only the samples of one unit can be added up. */
} TrcFlameOptions;

gboolean trc_has_stack_samples (const TrcModel *model);

/* Returns NULL if cancelled. @progress may be NULL. */
TrcFlame *trc_flame_new (const TrcModel *model,
                         const TrcSelection *selection,
                         TrcFlameOptions options,
                         TrcProgress *progress,
                         GCancellable *cancellable);
TrcFlame *trc_flame_ref (TrcFlame *self);
void trc_flame_unref (TrcFlame *self);

/* "16.7 ms", "12 samples" or "4.1 kB". */
char *trc_flame_format_weight (const TrcFlame *self, gint64 weight);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcFlame, trc_flame_unref)
