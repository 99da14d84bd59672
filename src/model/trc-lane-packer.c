#include "model/trc-lane-packer.h"

/* Up to here, looking at each lane is faster than keeping a tree. */
#define FEW_LANES 16u

typedef struct
{
  gint64 earliest_ns;
  gint64 latest_ns;
} Ends;

struct _TrcLanePacker
{
  guint n_lanes;
  guint capacity; /* A power of two, and more than n_lanes. */

  /* A binary tree, rooted at 1, whose leaves from @capacity on hold where each lane ends. Its inner
   * nodes are kept only beyond FEW_LANES. */
  Ends *tree;
};

static void
update_node (TrcLanePacker *self, gsize node)
{
  const Ends *left = &self->tree[2 * node], *right = left + 1;

  self->tree[node] = (Ends){ MIN (left->earliest_ns, right->earliest_ns),
                             MAX (left->latest_ns, right->latest_ns) };
}

static void
set_capacity (TrcLanePacker *self, guint capacity)
{
  g_autofree Ends *old = self->tree;

  self->tree = g_new (Ends, 2 * (gsize) capacity);
  for (guint lane = 0; lane < capacity; lane++)
    self->tree[capacity + lane] =
        lane < self->n_lanes ? old[self->capacity + lane] : (Ends){ G_MININT64, G_MININT64 };

  self->capacity = capacity;
  for (guint node = capacity - 1; node > 0; node--)
    update_node (self, node);
}

TrcLanePacker *
trc_lane_packer_new (void)
{
  TrcLanePacker *self = g_new0 (TrcLanePacker, 1);

  set_capacity (self, FEW_LANES);
  return self;
}

void
trc_lane_packer_free (TrcLanePacker *self)
{
  g_free (self->tree);
  g_free (self);
}

static guint
search_lanes (const TrcLanePacker *self, gint64 begin_ns, gint64 outlast_ns)
{
  const Ends *lanes = self->tree + self->capacity;
  guint lane = 0;

  for (guint i = 0; i < self->n_lanes; i++)
    lane = lanes[i].latest_ns >= outlast_ns ? i + 1 : lane;
  while (lanes[lane].earliest_ns > begin_ns)
    lane++;

  return lane;
}

static guint
search_tree (const TrcLanePacker *self, gint64 begin_ns, gint64 outlast_ns)
{
  gsize node = 1;

  /* To the leaf after the deepest container, if there is one. */
  if (self->tree[node].latest_ns >= outlast_ns)
    {
      while (node < self->capacity)
        node = 2 * node + (self->tree[2 * node + 1].latest_ns >= outlast_ns);
      node++;
    }

  /* Rightwards to a subtree with a free lane, which exists because the last is never used. */
  while (self->tree[node].earliest_ns > begin_ns)
    {
      while (node % 2 == 1)
        node /= 2;
      node++;
    }

  while (node < self->capacity)
    node = 2 * node + (self->tree[2 * node].earliest_ns > begin_ns);

  return (guint) (node - self->capacity);
}

static inline void
set_end (TrcLanePacker *self, guint lane, gint64 end_ns)
{
  gboolean few = self->capacity == FEW_LANES;

  self->tree[self->capacity + lane] = (Ends){ end_ns, end_ns };
  for (gsize node = (self->capacity + lane) / 2; !few && node > 0; node /= 2)
    update_node (self, node);

  if (lane == self->n_lanes && ++self->n_lanes == self->capacity)
    set_capacity (self, 2 * self->capacity);
}

static inline guint
place (TrcLanePacker *self, TrcRange time, gint64 outlast_ns)
{
  guint lane = self->capacity == FEW_LANES ? search_lanes (self, time.begin_ns, outlast_ns)
                                           : search_tree (self, time.begin_ns, outlast_ns);

  set_end (self, lane, time.end_ns);
  return lane;
}

void
trc_lane_packer_add_lane (TrcLanePacker *self, gint64 end_ns)
{
  set_end (self, self->n_lanes, end_ns);
}

guint
trc_lane_packer_place (TrcLanePacker *self, TrcRange time)
{
  /* Every earlier mark that lasts until here contains this one. An instant at the very end of a
   * mark is not inside it. */
  return place (self, time, MAX (time.end_ns, time.begin_ns + 1));
}

guint
trc_lane_packer_place_apart (TrcLanePacker *self, TrcRange time)
{
  return place (self, time, G_MAXINT64);
}
