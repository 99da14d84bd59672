/* Sorts the marks of a row, and lays them out in lanes. */

#include "base/trc-sort.h"
#include "model/trc-lane-packer.h"
#include "model/trc-pyramid.h"
#include "model/trc-row.h"

/* How many places a mark may move, on average, before sorting by insertion is given up. */
#define MOVES_PER_MARK 12

/* The marks of a lane that are not yet in a page. */
typedef struct
{
  TrcLane lane;
  TrcMarkId *ids;
  guint length;
  guint capacity;
} OpenLane;

static inline gboolean
goes_before (TrcRange a, TrcRange b)
{
  return a.begin_ns < b.begin_ns || (a.begin_ns == b.begin_ns && a.end_ns > b.end_ns);
}

/* Rows are nearly in order: a span is written when it ends, just after those inside it. This needs
 * no memory, and gives up if the row turns out otherwise. */
static gboolean
sort_by_insertion (const TrcMarks *marks, TrcMarkId *ids, guint n_ids)
{
  TrcRange latest = trc_marks_get_time (marks, ids[0]);
  gint64 moves_left = (gint64) n_ids * MOVES_PER_MARK;

  for (guint i = 1; i < n_ids && moves_left >= 0; i++)
    {
      TrcMarkId id = ids[i];
      TrcRange time = trc_marks_get_time (marks, id);
      guint at = i;

      trc_marks_look_ahead (marks, ids, i, n_ids);
      if (!goes_before (time, latest))
        {
          latest = time;
          continue;
        }

      do
        ids[at] = ids[at - 1];
      while (--at > 0 && goes_before (time, trc_marks_get_time (marks, ids[at - 1])));

      ids[at] = id;
      moves_left -= i - at;
    }

  return moves_left >= 0;
}

static guint64
get_longest_first_key (guint32 id, gpointer marks)
{
  return ~(guint64) trc_range_get_length (trc_marks_get_time (marks, id));
}

static void
sort_by_keys (const TrcMarks *marks, TrcMarkId *ids, guint n_ids, GCancellable *cancellable)
{
  trc_sort_by_key (ids, n_ids, get_longest_first_key, (gpointer) marks, cancellable);
  trc_marks_sort_by_begin (marks, ids, n_ids, cancellable);
}

/* @ids must be rising, which decides between equal marks. */
static void
sort_marks (const TrcMarks *marks, TrcMarkId *ids, guint n_ids, GCancellable *cancellable)
{
  if (n_ids > 0 && !sort_by_insertion (marks, ids, n_ids))
    sort_by_keys (marks, ids, n_ids, cancellable);
}

static void
close_page (OpenLane *open, const TrcMarks *marks)
{
  if (open->length > 0)
    trc_lane_add_page (&open->lane, marks, open->ids, open->length);
  open->length = 0;
}

static inline void
add_to_lane (OpenLane *open, const TrcMarks *marks, TrcMarkId id)
{
  if (G_UNLIKELY (open->length == TRC_PAGE_LENGTH))
    close_page (open, marks);

  if (G_UNLIKELY (open->length == open->capacity))
    {
      open->capacity = MAX (4, 2 * open->capacity);
      open->ids = g_renew (TrcMarkId, open->ids, open->capacity);
    }

  open->ids[open->length++] = id;
}

/* Adds a stack of lanes to @lanes, an array of TrcLane. */
static void
add_stack (TrcRow *self,
           GArray *lanes,
           const TrcMarks *marks,
           const TrcMarkId *ids,
           guint n_ids,
           GCancellable *cancellable)
{
  g_autoptr (GArray) stack = g_array_new (FALSE, TRUE, sizeof (OpenLane));
  g_autoptr (TrcLanePacker) packer = trc_lane_packer_new ();

  guint top = lanes->len;

  for (guint i = 0; i < n_ids; i++)
    {
      guint depth;

      if (i % TRC_PAGE_LENGTH == 0 && g_cancellable_is_cancelled (cancellable))
        break;

      trc_marks_look_ahead (marks, ids, i, n_ids);
      depth = trc_lane_packer_place (packer, trc_marks_get_time (marks, ids[i]));
      if (depth == stack->len)
        g_array_set_size (stack, depth + 1);
      add_to_lane (&g_array_index (stack, OpenLane, depth), marks, ids[i]);
    }

  for (guint depth = 0; depth < stack->len; depth++)
    {
      OpenLane *open = &g_array_index (stack, OpenLane, depth);

      close_page (open, marks);
      g_free (open->ids);
      open->lane.top = top;
      g_array_append_val (lanes, open->lane);
      self->length += open->lane.length;
    }
}

/* The marks of one async track, from an outermost one until none is open. */
typedef struct
{
  TrcRange time;
  guint stack;
} Tree;

typedef struct
{
  const TrcMarks *marks;
  GHashTable *trees; /* By root. */
} Forest;

static gpointer
get_root (const Forest *self, TrcMarkId id)
{
  return GUINT_TO_POINTER (trc_marks_get_derived (self->marks, id)->root);
}

static guint64
get_stack_key (guint32 id, gpointer user_data)
{
  const Forest *self = user_data;

  return ((const Tree *) g_hash_table_lookup (self->trees, get_root (self, id)))->stack;
}

/* Trees that overlap have nothing to do with each other, so each gets the first free stack. */
static void
add_async_stacks (TrcRow *self,
                  GArray *lanes,
                  const TrcMarks *marks,
                  TrcMarkId *ids,
                  guint n_ids,
                  GCancellable *cancellable)
{
  g_autoptr (GHashTable) by_root = g_hash_table_new (NULL, NULL);
  g_autoptr (TrcLanePacker) packer = trc_lane_packer_new ();
  g_autofree Tree *trees = g_new (Tree, n_ids);
  Forest forest = { marks, by_root };
  guint n_trees = 0;

  for (guint i = 0; i < n_ids; i++)
    {
      TrcRange time = trc_marks_get_time (marks, ids[i]);
      Tree *tree = g_hash_table_lookup (by_root, get_root (&forest, ids[i]));

      if (tree == NULL)
        {
          tree = &trees[n_trees++];
          tree->time = time;
          g_hash_table_insert (by_root, get_root (&forest, ids[i]), tree);
        }
      tree->time.end_ns = MAX (tree->time.end_ns, time.end_ns);
    }

  for (guint i = 0; i < n_trees; i++)
    trees[i].stack = trc_lane_packer_place_apart (packer, trees[i].time);
  trc_sort_by_key (ids, n_ids, get_stack_key, &forest, cancellable);

  for (guint first = 0, end = 0; first < n_ids && !g_cancellable_is_cancelled (cancellable);
       first = end)
    {
      guint64 stack = get_stack_key (ids[first], &forest);

      while (end < n_ids && get_stack_key (ids[end], &forest) == stack)
        end++;
      add_stack (self, lanes, marks, ids + first, end - first, cancellable);
    }
}

void
trc_row_fill (TrcRow *self,
              const TrcMarks *marks,
              TrcMarkId *ids,
              guint n_ids,
              GCancellable *cancellable)
{
  GArray *lanes = g_array_new (FALSE, FALSE, sizeof (TrcLane));

  sort_marks (marks, ids, n_ids, cancellable);

  if (self->is_async)
    add_async_stacks (self, lanes, marks, ids, n_ids, cancellable);
  else
    add_stack (self, lanes, marks, ids, n_ids, cancellable);

  self->n_lanes = lanes->len;
  self->lanes = (TrcLane *) g_array_free (lanes, FALSE);
}

/* What a lane keeps of its earlier state, and the marks that follow. */
typedef struct
{
  guint n_kept;
  GArray *added;
} Splice;

static guint64
get_id_key (guint32 id, gpointer user_data)
{
  return id;
}

static void
add_splice (GArray *splices, guint n_kept)
{
  g_array_append_vals (splices, &(Splice){ n_kept, g_array_new (FALSE, FALSE, sizeof (TrcMarkId)) },
                       1);
}

/* Moves the marks that begin at @time_ns or later to @loose, and puts @packer in the state that it
 * had before them. Lanes come into use in order, so those that keep a mark are the first. */
static void
rewind_row (const TrcRow *row,
            const TrcMarks *marks,
            gint64 time_ns,
            TrcLanePacker *packer,
            GArray *splices,
            GArray *loose)
{
  for (const TrcLane *lane = row->lanes; lane < row->lanes + row->n_lanes; lane++)
    {
      guint n_kept = trc_lane_find_after (lane, marks, time_ns - 1);

      for (guint i = n_kept; i < lane->length; i++)
        g_array_append_vals (loose, &(TrcMarkId){ trc_lane_get_mark (lane, i) }, 1);

      if (n_kept > 0)
        {
          trc_lane_packer_add_lane (
              packer, trc_marks_get_time (marks, trc_lane_get_mark (lane, n_kept - 1)).end_ns);
          add_splice (splices, n_kept);
        }
    }
}

void
trc_row_extend (TrcRow *self,
                const TrcRow *earlier,
                const TrcMarks *marks,
                const TrcMarkId *ids,
                guint n_ids,
                GCancellable *cancellable)
{
  g_autoptr (TrcLanePacker) packer = trc_lane_packer_new ();
  g_autoptr (GArray) splices = g_array_new (FALSE, FALSE, sizeof (Splice));
  g_autoptr (GArray) loose = g_array_new (FALSE, FALSE, sizeof (TrcMarkId));
  gint64 first_ns = G_MAXINT64;

  for (guint i = 0; i < n_ids; i++)
    first_ns = MIN (first_ns, trc_marks_get_time (marks, ids[i]).begin_ns);

  rewind_row (earlier, marks, first_ns, packer, splices, loose);
  trc_sort_by_key ((TrcMarkId *) loose->data, loose->len, get_id_key, NULL, cancellable);
  g_array_append_vals (loose, ids, n_ids);
  sort_marks (marks, (TrcMarkId *) loose->data, loose->len, cancellable);

  for (guint i = 0; i < loose->len; i++)
    {
      TrcMarkId id = g_array_index (loose, TrcMarkId, i);
      guint depth;

      if (i % TRC_PAGE_LENGTH == 0 && g_cancellable_is_cancelled (cancellable))
        break;

      depth = trc_lane_packer_place (packer, trc_marks_get_time (marks, id));
      if (depth == splices->len)
        add_splice (splices, 0);
      g_array_append_val (g_array_index (splices, Splice, depth).added, id);
    }

  self->n_lanes = splices->len;
  self->lanes = g_new0 (TrcLane, splices->len);
  for (guint depth = 0; depth < splices->len; depth++)
    {
      Splice splice = g_array_index (splices, Splice, depth);

      trc_lane_splice (&self->lanes[depth],
                       splice.n_kept > 0 ? &earlier->lanes[depth] : &(TrcLane){ 0 }, splice.n_kept,
                       marks, (TrcMarkId *) splice.added->data, splice.added->len);
      self->length += self->lanes[depth].length;
      g_array_unref (splice.added);
    }
}
