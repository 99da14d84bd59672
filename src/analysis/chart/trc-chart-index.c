#include "analysis/chart/trc-chart-index.h"

/* A block of level n has 4ⁿ slices, and begins at a multiple of that. Level 0 is the slices. */
#define LEVEL_BITS 2
#define MAX_LEVELS 16
#define NO_SLICE G_MAXUINT

/* The innermost nodes of a block. */
typedef struct
{
  guint lowest;
  guint highest;
  guint deepest;
  guint typical;
  float typical_ns;
  gboolean is_joined; /* Each slice but the first is joined to the one before. */
} Summary;

struct _TrcChartIndex
{
  const TrcChartTree *tree;
  const TrcChartNode *nodes;
  TrcSlice *slices; /* After the last comes one that only has the running time. */
  guint length;
  guint n_levels;
  Summary *levels[MAX_LEVELS]; /* Only whole blocks have a summary. */
};

static inline guint
get_size (guint level)
{
  return 1u << LEVEL_BITS * level;
}

static inline Summary
get_summary (const TrcChartIndex *self, guint level, guint first)
{
  const TrcSlice *slice = &self->slices[first];
  guint node = slice->node;

  if (level > 0)
    return self->levels[level][first >> LEVEL_BITS * level];

  return (Summary){ node, node, node, node, (float) trc_range_get_length (slice->time), TRUE };
}

static Summary
sum_up (const TrcChartIndex *self, guint level, guint first)
{
  Summary parts[1 << LEVEL_BITS];
  Summary sum = get_summary (self, level - 1, first);

  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      guint start = first + i * get_size (level - 1);
      Summary part = parts[i] = get_summary (self, level - 1, start);

      for (guint k = 0; k < i; k++)
        part.typical_ns += parts[k].typical == part.typical ? parts[k].typical_ns : 0;
      if (part.typical_ns > sum.typical_ns)
        {
          sum.typical = part.typical;
          sum.typical_ns = part.typical_ns;
        }

      if (self->nodes[part.deepest].lane > self->nodes[sum.deepest].lane)
        sum.deepest = part.deepest;
      sum.lowest = MIN (sum.lowest, part.lowest);
      sum.highest = MAX (sum.highest, part.highest);
      sum.is_joined &= part.is_joined && (i == 0 || self->slices[start].is_joined);
    }

  return sum;
}

TrcChartIndex *
trc_chart_index_new (const TrcChartTree *tree, GArray *slices)
{
  TrcChartIndex *self = g_new (TrcChartIndex, 1);

  *self = (TrcChartIndex){ tree, trc_chart_tree_get_nodes (tree), NULL, slices->len, 1 };
  g_array_append_vals (slices, &(TrcSlice){ 0 }, 1);
  self->slices = (TrcSlice *) g_array_free (slices, FALSE);
  self->slices[0].running_before_ns = 0;

  for (TrcSlice *slice = self->slices; slice < self->slices + self->length; slice++)
    slice[1].running_before_ns =
        slice->running_before_ns +
        (self->nodes[slice->node].syscall == NULL ? trc_range_get_length (slice->time) : 0);

  for (guint level = 1; level < MAX_LEVELS && get_size (level) <= self->length; level++)
    {
      guint n_blocks = self->length / get_size (level);

      self->levels[self->n_levels++] = g_new (Summary, n_blocks);
      for (guint i = 0; i < n_blocks; i++)
        self->levels[level][i] = sum_up (self, level, i * get_size (level));
    }

  return self;
}

void
trc_chart_index_free (TrcChartIndex *self)
{
  for (guint level = 1; level < self->n_levels; level++)
    g_free (self->levels[level]);
  g_free (self->slices);
  g_free (self);
}

guint
trc_chart_index_get_length (const TrcChartIndex *self)
{
  return self->length;
}

/* How many slices begin at or before @time_ns. */
static guint
count_begun (const TrcChartIndex *self, gint64 time_ns)
{
  guint found = 0;

  for (guint length = self->length + 1; length > 1; length -= length / 2)
    found += self->slices[found + length / 2 - 1].time.begin_ns <= time_ns ? length / 2 : 0;

  return found;
}

gint64
trc_chart_index_measure_running (const TrcChartIndex *self, gint64 time_ns)
{
  guint n_begun = count_begun (self, time_ns);
  const TrcSlice *last = &self->slices[n_begun - (n_begun > 0)];

  return n_begun == 0
             ? 0
             : last->running_before_ns + MIN (time_ns - last->time.begin_ns,
                                              last[1].running_before_ns - last->running_before_ns);
}

typedef gboolean (
    *BlockTest) (const TrcChartIndex *self, guint level, guint first, int step, gint64 argument);

/* Returns the size of the largest block that passes @test and has @edge as its beginning, for a
 * @step of 1, or as its end, for -1. It is 0 if not even a slice passes. */
G_ALWAYS_INLINE static inline guint
find_block (const TrcChartIndex *self, guint edge, int step, BlockTest test, gint64 argument)
{
  guint found = 0;

  for (guint level = 0; level < self->n_levels; level++)
    {
      guint size = get_size (level);

      if (edge % size != 0 || size > (step > 0 ? self->length - edge : edge) ||
          !test (self, level, step > 0 ? edge : edge - size, step, argument))
        break;
      found = size;
    }

  return found;
}

/* Moves @edge, which lies between two slices, over all that pass @test. */
G_ALWAYS_INLINE static inline guint
skip (const TrcChartIndex *self, guint edge, int step, BlockTest test, gint64 argument)
{
  for (guint size; (size = find_block (self, edge, step, test, argument)) > 0;)
    edge = step > 0 ? edge + size : edge - size;

  return edge;
}

static inline gboolean
is_within (const TrcChartIndex *self, Summary summary, guint node)
{
  return summary.lowest >= node && summary.highest < self->nodes[node].end && summary.is_joined;
}

static inline gboolean
continues_call (const TrcChartIndex *self, guint level, guint first, int step, gint64 node)
{
  return is_within (self, get_summary (self, level, first), (guint) node) &&
         self->slices[step > 0 ? first : first + get_size (level)].is_joined;
}

static inline gboolean
lacks_lane (const TrcChartIndex *self, guint level, guint first, int step, gint64 lane)
{
  return self->nodes[get_summary (self, level, first).deepest].lane < lane;
}

static inline gboolean
is_shorter (const TrcChartIndex *self, guint level, guint first, int step, gint64 limit_ns)
{
  return self->slices[first + get_size (level) - 1].time.end_ns -
             self->slices[first].time.begin_ns <
         limit_ns;
}

static TrcCall
describe (const TrcChartIndex *self, guint node, TrcRun slices)
{
  const TrcSlice *first = &self->slices[slices.first], *end = &self->slices[slices.end];

  return (TrcCall){ &self->nodes[node],
                    { first->time.begin_ns, end[-1].time.end_ns },
                    end->running_before_ns - first->running_before_ns,
                    first->event,
                    slices };
}

/* The whole call that @slices are a part of. */
static TrcCall
extend (const TrcChartIndex *self, guint node, TrcRun slices)
{
  return describe (self, node,
                   (TrcRun){ skip (self, slices.first, -1, continues_call, node),
                             skip (self, slices.end, 1, continues_call, node) });
}

/* @slice must reach @lane. */
static TrcCall
get_call (const TrcChartIndex *self, guint slice, guint lane)
{
  return extend (self, trc_chart_tree_find_in_lane (self->tree, self->slices[slice].node, lane),
                 (TrcRun){ slice, slice + 1 });
}

/* Returns the call at @first if that is long, or else sums up a block from there. Where the block
 * has more than one call, none is looked for: that would double the cost of a dense lane. */
static gboolean
find_piece (const TrcChartIndex *self,
            guint first,
            guint lane,
            gint64 resolution_ns,
            TrcCall *piece)
{
  guint size =
      MAX (find_block (self, first, 1, is_shorter, trc_time_add (resolution_ns, resolution_ns)), 1);
  Summary summary = get_summary (self, (guint) g_bit_nth_lsf (size, -1) / LEVEL_BITS, first);
  gboolean is_typical = self->nodes[summary.typical].lane >= lane;
  guint node = trc_chart_tree_find_in_lane (self->tree,
                                            is_typical ? summary.typical : summary.deepest, lane);

  if (is_within (self, summary, node))
    {
      *piece = extend (self, node, (TrcRun){ first, first + size });
      if (trc_range_get_length (piece->time) >= resolution_ns)
        return TRUE;
    }

  *piece = describe (self, node, (TrcRun){ first, first + size });

  /* Most of its time is then spent above this lane. */
  if (!is_typical)
    piece->running_ns /= 4;
  return FALSE;
}

void
trc_chart_index_walk (const TrcChartIndex *self,
                      guint lane,
                      TrcRange range,
                      gint64 resolution_ns,
                      TrcCallFunc func,
                      gpointer user_data)
{
  guint next = MAX (count_begun (self, range.begin_ns), 1) - 1;
  TrcCall held = { 0 }, piece;

  while ((next = skip (self, next, 1, lacks_lane, lane)) < self->length &&
         self->slices[next].time.begin_ns <= range.end_ns)
    {
      gboolean is_single = find_piece (self, next, lane, resolution_ns, &piece);

      /* A cluster is held back, since a long call may turn out to begin inside it. */
      if (held.node != NULL && is_single)
        held.time.end_ns = MIN (held.time.end_ns, piece.time.begin_ns);
      if (held.node != NULL && held.time.begin_ns <= held.time.end_ns)
        func (&held, FALSE, user_data);

      if (is_single)
        func (&piece, TRUE, user_data);
      held = is_single ? (TrcCall){ 0 } : piece;
      next = piece.slices.end;
    }

  if (held.node != NULL)
    func (&held, FALSE, user_data);
}

/* Finds the nearest slice on one side of @edge that reaches @lane. */
static guint
find_slice (const TrcChartIndex *self, guint edge, int step, guint lane)
{
  edge = skip (self, edge, step, lacks_lane, lane);
  if (edge == (step > 0 ? self->length : 0))
    return NO_SLICE;

  return step > 0 ? edge : edge - 1;
}

static gboolean
take_call (const TrcChartIndex *self, guint slice, guint lane, TrcCall *found)
{
  if (slice != NO_SLICE)
    *found = get_call (self, slice, lane);

  return slice != NO_SLICE;
}

gboolean
trc_chart_index_find_nearest (const TrcChartIndex *self,
                              guint lane,
                              gint64 time_ns,
                              gint64 reach_ns,
                              TrcCall *found)
{
  guint edge = count_begun (self, time_ns);
  gboolean is_found = FALSE;
  TrcCall call;

  for (int step = 1; step >= -1; step -= 2)
    if (take_call (self, find_slice (self, edge, step, lane), lane, &call))
      {
        gint64 distance_ns =
            MAX (MAX (call.time.begin_ns - time_ns, time_ns - call.time.end_ns), 0);

        if (distance_ns <= reach_ns)
          {
            *found = call;
            reach_ns = distance_ns;
            is_found = TRUE;
          }
      }

  return is_found;
}

gboolean
trc_chart_index_find_neighbour (const TrcChartIndex *self,
                                const TrcCall *call,
                                int step,
                                TrcCall *found)
{
  guint edge = step > 0 ? call->slices.end : call->slices.first;

  return take_call (self, find_slice (self, edge, step, call->node->lane), call->node->lane, found);
}

gboolean
trc_chart_index_find_vertically (const TrcChartIndex *self,
                                 const TrcCall *call,
                                 int step,
                                 TrcCall *found)
{
  guint lane = call->node->lane, slice;

  if (step < 0)
    return lane > 0 && take_call (self, call->slices.first, lane - 1, found);

  slice = find_slice (self, call->slices.first, 1, lane + 1);
  return slice < call->slices.end && take_call (self, slice, lane + 1, found);
}

gboolean
trc_chart_index_find_same (const TrcChartIndex *self, const TrcCall *call, TrcCall *found)
{
  guint slice = count_begun (self, call->time.begin_ns);
  const TrcChartNode *sought = call->node;
  guint leaf;

  /* Slices without a length may begin together. */
  while (slice > 1 && self->slices[slice - 1].event != call->first_event &&
         self->slices[slice - 2].time.begin_ns == call->time.begin_ns)
    slice--;
  if (slice-- == 0)
    return FALSE;

  leaf = self->slices[slice].node;
  for (guint lane = 0; lane <= self->nodes[leaf].lane; lane++)
    {
      const TrcChartNode *node = &self->nodes[trc_chart_tree_find_in_lane (self->tree, leaf, lane)];

      /* The two may be of different profiles, so their call sites cannot be compared. */
      if (sought->syscall != NULL
              ? node->syscall != NULL
              : node->syscall == NULL && node->site->depth == sought->site->depth)
        return take_call (self, slice, lane, found);
    }

  return FALSE;
}
