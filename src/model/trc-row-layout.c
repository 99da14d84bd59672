/* Lays the marks of a row out in lanes. */

#include "base/trc-sort.h"
#include "model/trc-cpu-row.h"
#include "model/trc-lane-packer.h"
#include "model/trc-lane-writer.h"
#include "model/trc-row.h"

/* Sorted marks, and the time of the next. */
typedef struct
{
  const TrcMarkId *ids;
  guint length;
  guint next;
  TrcRange time;
} Queue;

static inline void
peek (Queue *queue, const TrcMarks *marks)
{
  trc_marks_look_ahead (marks, queue->ids, queue->next, queue->length);
  queue->time = queue->next < queue->length ? trc_marks_get_time (marks, queue->ids[queue->next])
                                            : (TrcRange){ G_MAXINT64, G_MAXINT64 };
}

static guint
count_events (const TrcMarkId *ids, guint n_ids)
{
  return TRC_COUNT_WHILE (i, n_ids, (ids[i] & TRC_MARK_DERIVED) == 0);
}

/* Adds a stack of lanes to @lanes, an array of TrcLane. @ids has events and then derived marks,
 * both in order. */
static void
add_stack (TrcRow *self,
           GArray *lanes,
           const TrcMarks *marks,
           const TrcMarkId *ids,
           guint n_ids,
           GCancellable *cancellable)
{
  g_autoptr (GArray) stack = g_array_new (FALSE, TRUE, sizeof (TrcLaneWriter));
  g_autoptr (TrcLanePacker) packer = trc_lane_packer_new ();
  Queue events = { ids, count_events (ids, n_ids) };
  Queue derived = { ids + events.length, n_ids - events.length };
  guint top = lanes->len;

  peek (&events, marks);
  peek (&derived, marks);

  for (guint i = 0; i < n_ids; i++)
    {
      Queue *queue = trc_range_goes_before (derived.time, events.time) ? &derived : &events;
      TrcMarkId id = queue->ids[queue->next++];
      TrcRange time = queue->time;
      guint depth;

      if (i % TRC_PAGE_LENGTH == 0 && g_cancellable_is_cancelled (cancellable))
        break;

      peek (queue, marks);
      depth = trc_lane_packer_place (packer, time);
      if (depth == stack->len)
        g_array_set_size (stack, depth + 1);
      trc_lane_writer_add (&g_array_index (stack, TrcLaneWriter, depth), marks, id, time);
    }

  for (guint depth = 0; depth < stack->len; depth++)
    {
      TrcLane lane = trc_lane_writer_finish (&g_array_index (stack, TrcLaneWriter, depth), marks);

      lane.top = top;
      g_array_append_val (lanes, lane);
      self->length += lane.length;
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

/* Each sort is nearly done already, which one of events and derived marks together would not be. */
static void
sort_for_layout (const TrcMarks *marks, TrcMarkId *ids, guint n_ids, GCancellable *cancellable)
{
  guint n_events = count_events (ids, n_ids);

  trc_marks_sort_for_layout (marks, ids, n_events, cancellable);
  trc_marks_sort_for_layout (marks, ids + n_events, n_ids - n_events, cancellable);
}

void
trc_row_fill (TrcRow *self,
              const TrcMarks *marks,
              TrcMarkId *ids,
              guint n_ids,
              GCancellable *cancellable)
{
  GArray *lanes = g_array_new (FALSE, FALSE, sizeof (TrcLane));

  sort_for_layout (marks, ids, n_ids, cancellable);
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
  trc_marks_sort_for_layout (marks, (TrcMarkId *) loose->data, loose->len, cancellable);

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

/* From the top lane down. */
typedef enum
{
  CPU_SLICES,
  CPU_SPANS,
  CPU_INSTANTS,
  N_CPU_STACKS
} CpuStack;

static CpuStack
get_cpu_stack (const TrcMarks *marks, const TrcRoleTable *roles, TrcMarkId id)
{
  if (trc_signature_get_mark_kind (trc_marks_get_signature (marks, id), roles) ==
      TRC_MARK_SCHEDULER)
    return CPU_SLICES;

  return trc_range_get_length (trc_marks_get_time (marks, id)) > 0 ? CPU_SPANS : CPU_INSTANTS;
}

void
trc_row_fill_cpu (TrcRow *self,
                  const TrcRow *earlier,
                  const TrcMarks *marks,
                  const TrcRoleTable *roles,
                  const TrcMarkId *ids,
                  guint n_ids,
                  GCancellable *cancellable)
{
  GArray *lanes = g_array_new (FALSE, FALSE, sizeof (TrcLane));
  GArray *stacks[N_CPU_STACKS];

  for (int i = 0; i < N_CPU_STACKS; i++)
    stacks[i] = g_array_new (FALSE, FALSE, sizeof (TrcMarkId));

  for (guint depth = 0; earlier != NULL && depth < earlier->n_lanes; depth++)
    for (guint i = 0; i < earlier->lanes[depth].length; i++)
      {
        TrcMarkId id = trc_lane_get_mark (&earlier->lanes[depth], i);

        g_array_append_val (stacks[get_cpu_stack (marks, roles, id)], id);
      }

  for (guint i = 0; i < n_ids; i++)
    {
      trc_marks_look_ahead (marks, ids, i, n_ids);
      g_array_append_val (stacks[get_cpu_stack (marks, roles, ids[i])], ids[i]);
    }

  for (int i = 0; i < N_CPU_STACKS; i++)
    {
      g_autoptr (GArray) stack = stacks[i];
      TrcMarkId *own = (TrcMarkId *) stack->data;

      if (stack->len == 0)
        continue;

      if (earlier != NULL)
        trc_sort_by_key (own, stack->len, get_id_key, NULL, cancellable);
      sort_for_layout (marks, own, stack->len, cancellable);
      add_stack (self, lanes, marks, own, stack->len, cancellable);
    }

  self->n_lanes = lanes->len;
  self->lanes = (TrcLane *) g_array_free (lanes, FALSE);
}
