/* In this order, a mark is inside another exactly if it comes later and ends no later. */

#include "analysis/statistics/trc-self-times.h"

#include "base/trc-sort.h"

/* How many open marks a mark may look at, on average, before the sweep is given up. */
#define STEPS_PER_MARK 24
#define CANCEL_INTERVAL 16384

typedef struct
{
  gint64 end_ns;
  gint64 covered_until_ns;
  guint index;
  gboolean is_nested; /* All the open marks before it contain it, and so whatever it contains. */
} OpenMark;

/* Takes each mark off those that contain it. Gives up if too many overlap without nesting. */
static gboolean
sweep (const TrcRange *times, guint n_marks, TrcRange range, gint64 *self_ns)
{
  g_autofree OpenMark *open = g_new (OpenMark, n_marks);
  gint64 steps_left = (gint64) n_marks * STEPS_PER_MARK;
  guint n_open = 0;

  for (guint i = 0; i < n_marks && steps_left >= 0; i++)
    {
      TrcRange time = times[i];
      gboolean is_nested = TRUE;
      guint first = n_open, n_kept;

      self_ns[i] = trc_measure_time_in (time, range);
      if (self_ns[i] == 0)
        continue;

      while (first > 0)
        {
          OpenMark *outer = &open[--first];

          if (outer->end_ns < time.end_ns)
            {
              is_nested &= outer->end_ns <= time.begin_ns;
              continue;
            }

          self_ns[outer->index] -= trc_measure_time_in (
              (TrcRange){ MAX (time.begin_ns, outer->covered_until_ns), time.end_ns }, range);
          outer->covered_until_ns = MAX (outer->covered_until_ns, time.end_ns);
          if (outer->is_nested)
            break;
        }

      steps_left -= n_open - first;
      for (n_kept = first; first < n_open; first++)
        if (open[first].end_ns > time.begin_ns)
          open[n_kept++] = open[first];

      open[n_kept] = (OpenMark){ time.end_ns, time.begin_ns, i, is_nested };
      n_open = n_kept + 1;
    }

  return steps_left >= 0;
}

/* Where marks overlap without nesting, they are taken last to first, while each moment remembers
 * the earliest end of those that cover it. A mark's self time is then the time for which it lowers
 * that end.
 *
 * The moments are the leaves of a tree, in which a node stands for all its leaves that share the
 * latest end ("segment tree beats"). Going deeper always merges two ends, which bounds the cost. */
typedef struct
{
  guint32 latest;      /* Ends are given by their place among the sorted edges. */
  guint32 next_latest; /* 0 if all are the same. */
  gint64 latest_ns;    /* How much time has the latest. */
} Node;

/* A node's first child follows it, and the second follows the descendants of the first. */
typedef struct
{
  Node *node;
  guint first;
  guint end;
} Subtree;

typedef struct
{
  const TrcRange *times;
  guint n_marks;
  TrcRange range;
} Edges;

/* The starts, and then the ends backwards: of marks that end together, the inner ends first. */
static gint64
get_edge_time (const Edges *self, guint32 edge)
{
  return edge < self->n_marks ? self->times[edge].begin_ns
                              : self->times[2 * self->n_marks - 1 - edge].end_ns;
}

static guint64
get_edge_key (guint32 edge, gpointer edges)
{
  return trc_key_from_signed (get_edge_time (edges, edge));
}

static void
split (Subtree tree, Subtree halves[2])
{
  guint middle = tree.first + (tree.end - tree.first) / 2;

  halves[0] = (Subtree){ tree.node + 1, tree.first, middle };
  halves[1] = (Subtree){ tree.node + 2 * (gsize) (middle - tree.first), middle, tree.end };
}

static void
plant (Subtree tree, const Edges *edges, const guint32 *sorted)
{
  TrcRange time = { get_edge_time (edges, sorted[tree.first]),
                    get_edge_time (edges, sorted[tree.end]) };
  Subtree halves[2];

  *tree.node = (Node){ G_MAXUINT32, 0, trc_measure_time_in (time, edges->range) };
  if (tree.end - tree.first == 1)
    return;

  split (tree, halves);
  plant (halves[0], edges, sorted);
  plant (halves[1], edges, sorted);
}

static Node
join (Node a, Node b)
{
  if (a.latest == b.latest)
    return (Node){ a.latest, MAX (a.next_latest, b.next_latest), a.latest_ns + b.latest_ns };
  if (a.latest > b.latest)
    return (Node){ a.latest, MAX (a.next_latest, b.latest), a.latest_ns };

  return (Node){ b.latest, MAX (b.next_latest, a.latest), b.latest_ns };
}

/* Lowers the leaves from @first up to @end to at most @end, and returns the time that changed. */
static gint64
lower (Subtree tree, guint first, guint end)
{
  Subtree halves[2];
  gint64 changed_ns = 0;

  if (tree.end <= first || tree.first >= end || tree.node->latest <= end)
    return 0;

  if (tree.first >= first && tree.end <= end && tree.node->next_latest < end)
    {
      tree.node->latest = end;
      return tree.node->latest_ns;
    }

  split (tree, halves);
  for (int i = 0; i < 2; i++)
    {
      halves[i].node->latest = MIN (halves[i].node->latest, tree.node->latest);
      changed_ns += lower (halves[i], first, end);
    }

  *tree.node = join (*halves[0].node, *halves[1].node);
  return changed_ns;
}

static void
untangle (const TrcRange *times,
          guint n_marks,
          TrcRange range,
          gint64 *self_ns,
          GCancellable *cancellable)
{
  guint n_edges = 2 * n_marks;
  Edges edges = { times, n_marks, range };
  g_autofree guint32 *sorted = g_new0 (guint32, n_edges);
  g_autofree guint32 *places = g_new0 (guint32, n_edges);
  g_autofree Node *nodes = NULL;
  Subtree tree;

  for (guint i = 0; i < n_edges; i++)
    sorted[i] = i;
  trc_sort_by_key (sorted, n_edges, get_edge_key, &edges, cancellable);
  for (guint i = 0; i < n_edges; i++)
    places[sorted[i]] = i;

  nodes = g_new (Node, 2 * (gsize) n_edges);
  tree = (Subtree){ nodes, 0, n_edges - 1 };
  plant (tree, &edges, sorted);

  for (guint i = n_marks; i-- > 0;)
    {
      if (i % CANCEL_INTERVAL == 0 && g_cancellable_is_cancelled (cancellable))
        return;
      self_ns[i] = lower (tree, places[i], places[n_edges - 1 - i]);
    }
}

void
trc_measure_self_times (const TrcRange *times,
                        guint n_marks,
                        TrcRange range,
                        gint64 *self_ns,
                        GCancellable *cancellable)
{
  if (n_marks > 0 && !sweep (times, n_marks, range, self_ns))
    untangle (times, n_marks, range, self_ns, cancellable);
}
