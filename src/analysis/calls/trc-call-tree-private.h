/* A flame graph while it grows. Its nodes are in no order, but each comes after its parent. */

#pragma once

#include "analysis/calls/trc-flame.h"

#define TRC_CALL_TREE_ROOT 0u

typedef struct
{
  GArray *nodes;  /* TrcFlameNode. */
  guint32 *slots; /* An open hash table of indexes, by parent and name. */
  guint n_slots;
  GStringChunk *names;
  gboolean is_truncated;
  gboolean lacks_symbols;
  guint n_open;
} TrcCallTree;

/* The tree borrows @names. */
TrcCallTree trc_call_tree_new (GStringChunk *names);
void trc_call_tree_clear (TrcCallTree *self);

static inline TrcFlameNode *
trc_call_tree_get (const TrcCallTree *self, guint index)
{
  return &g_array_index (self->nodes, TrcFlameNode, index);
}

/* Equal names must be one pointer, which outlasts the tree. A full tree returns @parent. */
guint trc_call_tree_enter (TrcCallTree *self, guint parent, const char *name, guint32 hash);

static inline void
trc_flame_node_offer_example (TrcFlameNode *self, guint32 example, gint64 weight)
{
  if (weight > self->example_weight)
    {
      self->example = example;
      self->example_weight = weight;
    }
}

/* The same weights, from the innermost name outwards. */
TrcCallTree trc_call_tree_invert (const TrcCallTree *self, GCancellable *cancellable);

/* Fills the nodes of @flame, unless cancelled. */
void trc_call_tree_lay_out (TrcCallTree *self, TrcFlame *flame, GCancellable *cancellable);

/* trc-flame-marks.c and trc-flame-samples.c */
void trc_call_tree_add_marks (TrcCallTree *self,
                              const TrcModel *model,
                              const TrcSelection *selection,
                              const TrcRow *thread_of,
                              TrcProgress *progress,
                              GCancellable *cancellable);

/* Returns the weight that it went by. */
TrcWeight trc_call_tree_add_samples (TrcCallTree *self,
                                     const TrcModel *model,
                                     const TrcSelection *selection,
                                     const TrcFlameOptions *options,
                                     TrcProgress *progress,
                                     GCancellable *cancellable);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcCallTree, trc_call_tree_clear)
