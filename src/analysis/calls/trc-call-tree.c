#include "analysis/calls/trc-call-tree-private.h"
#include "base/trc-hash.h"
#include "base/trc-sort.h"

#define FIRST_SLOTS 1024u

/* Inverting a tree takes a step for each call in each stack. */
#define MAX_INVERSION_STEPS 200000000u

TrcCallTree
trc_call_tree_new (GStringChunk *names)
{
  TrcCallTree self = { g_array_new (FALSE, FALSE, sizeof (TrcFlameNode)),
                       g_new0 (guint32, FIRST_SLOTS), FIRST_SLOTS, names };

  g_array_append_vals (self.nodes, &(TrcFlameNode){ "" }, 1);
  return self;
}

void
trc_call_tree_clear (TrcCallTree *self)
{
  g_clear_pointer (&self->nodes, g_array_unref);
  g_clear_pointer (&self->slots, g_free);
}

/* A slot is free if it holds the root, which is nobody's child. */
static inline guint32 *
find_slot (const TrcCallTree *self, guint parent, const char *name)
{
  for (guint at = (guint) (trc_key_add ((guintptr) name, parent) >> 32);; at++)
    {
      guint32 *slot = &self->slots[at & (self->n_slots - 1)];
      const TrcFlameNode *node = trc_call_tree_get (self, *slot);

      if (*slot == TRC_CALL_TREE_ROOT || (node->name == name && node->parent == parent))
        return slot;
    }
}

static void
grow (TrcCallTree *self)
{
  g_free (self->slots);
  self->n_slots *= 2;
  self->slots = g_new0 (guint32, self->n_slots);

  for (guint i = 1; i < self->nodes->len; i++)
    *find_slot (self, trc_call_tree_get (self, i)->parent, trc_call_tree_get (self, i)->name) = i;
}

guint
trc_call_tree_enter (TrcCallTree *self, guint parent, const char *name, guint32 hash)
{
  guint32 *slot = find_slot (self, parent, name);
  TrcFlameNode node = { name, hash, parent };

  if (G_LIKELY (*slot != TRC_CALL_TREE_ROOT))
    return *slot;

  if (self->nodes->len == TRC_MAX_FLAME_NODES)
    {
      self->is_truncated = TRUE;
      return parent;
    }

  node.depth = trc_call_tree_get (self, parent)->depth + 1;
  *slot = self->nodes->len;
  g_array_append_val (self->nodes, node);
  if (2 * self->nodes->len > self->n_slots)
    grow (self);

  return self->nodes->len - 1;
}

/* One stack on its way outwards. */
typedef struct
{
  guint origin;
  guint from;
  guint to;
} Climb;

/* All stacks are inverted one level at a time, so the limit cuts only their outermost calls. */
TrcCallTree
trc_call_tree_invert (const TrcCallTree *self, GCancellable *cancellable)
{
  TrcCallTree inverse = trc_call_tree_new (self->names);
  g_autofree Climb *climbs = g_new (Climb, self->nodes->len);
  guint n_climbs = 0, n_steps = 0;

  for (guint i = 1; i < self->nodes->len; i++)
    if (trc_call_tree_get (self, i)->self > 0)
      climbs[n_climbs++] = (Climb){ i, i, TRC_CALL_TREE_ROOT };

  while (n_climbs > 0 && !g_cancellable_is_cancelled (cancellable))
    {
      guint n_left = 0;
      gboolean must_end;

      n_steps += n_climbs;
      must_end =
          n_steps > MAX_INVERSION_STEPS || inverse.nodes->len + 2 * n_climbs > TRC_MAX_FLAME_NODES;

      for (guint i = 0; i < n_climbs; i++)
        {
          const TrcFlameNode *origin = trc_call_tree_get (self, climbs[i].origin);
          const TrcFlameNode *from = trc_call_tree_get (self, climbs[i].from);
          guint to = trc_call_tree_enter (&inverse, climbs[i].to, from->name, from->hash);
          TrcFlameNode *node = trc_call_tree_get (&inverse, to);

          node->site = from->site;
          node->count += origin->count;
          trc_flame_node_offer_example (node, origin->example, origin->example_weight);

          if (from->parent != TRC_CALL_TREE_ROOT && !must_end)
            climbs[n_left++] = (Climb){ climbs[i].origin, from->parent, to };
          else
            node->self = trc_time_add (node->self, origin->self);
          inverse.is_truncated |= from->parent != TRC_CALL_TREE_ROOT && must_end;
        }

      n_climbs = n_left;
    }

  inverse.is_truncated |= self->is_truncated;
  inverse.n_open = self->n_open;
  inverse.lacks_symbols = self->lacks_symbols;
  return inverse;
}

static const char *
get_name (guint32 index, gpointer tree)
{
  return trc_call_tree_get (tree, index)->name;
}

static guint64
get_largest_first_key (guint32 index, gpointer tree)
{
  return ~(guint64) trc_call_tree_get (tree, index)->total;
}

static guint64
get_depth_key (guint32 index, gpointer tree)
{
  return trc_call_tree_get (tree, index)->depth;
}

/* Stores the size of each node's subtree in its `end`. */
static void
add_up (TrcCallTree *self)
{
  for (guint i = self->nodes->len; i-- > 0;)
    {
      TrcFlameNode *node = trc_call_tree_get (self, i),
                   *parent = trc_call_tree_get (self, node->parent);

      node->total = trc_time_add (node->total, node->self);
      node->end++;
      if (i == TRC_CALL_TREE_ROOT)
        break;

      parent->total = trc_time_add (parent->total, node->total);
      parent->end += node->end;
    }
}

/* Where a node went, and where its next child goes. */
typedef struct
{
  guint index;
  guint next_index;
  gint64 next_offset;
} Place;

void
trc_call_tree_lay_out (TrcCallTree *self, TrcFlame *flame, GCancellable *cancellable)
{
  guint length = self->nodes->len;
  g_autofree guint32 *order = g_new (guint32, length);
  g_autofree Place *places = g_new0 (Place, length);

  add_up (self);
  for (guint i = 0; i < length; i++)
    order[i] = i;
  trc_sort_by_text (order, length, get_name, self, cancellable);
  trc_sort_by_key (order, length, get_largest_first_key, self, cancellable);
  trc_sort_by_key (order, length, get_depth_key, self, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return;

  flame->nodes = g_new (TrcFlameNode, length);
  flame->n_nodes = length;
  flame->is_truncated = self->is_truncated;
  flame->n_open = self->n_open;
  flame->lacks_symbols = self->lacks_symbols;

  for (guint i = 0; i < length; i++)
    {
      TrcFlameNode node = *trc_call_tree_get (self, order[i]);
      Place *parent = &places[node.parent];
      guint index = parent->next_index;

      node.offset = parent->next_offset;
      node.parent = parent->index;
      node.end += index;
      *parent = (Place){ parent->index, node.end, trc_time_add (node.offset, node.total) };
      places[order[i]] = (Place){ index, index + 1, node.offset };

      flame->nodes[index] = node;
      flame->max_depth = node.depth;
    }
}
