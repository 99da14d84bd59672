#include "model/derive/trc-flows.h"

#include "base/trc-hash.h"
#include "base/trc-self-marks.h"
#include "base/trc-sort.h"
#include "model/derive/trc-event-summary.h"

/* Below this depth, a flow's end attaches to a mark further up. */
#define MAX_SEARCHED_LANES 256u

#define FLOWS_PER_JOB 16384u

#define LOOK_AHEAD 16

typedef struct
{
  TrcEventId event;
  guint8 type;        /* TrcLinkType. */
  guint8 passes_on;   /* Its event arrives, and also leaves with that key. */
  guint8 has_arrived; /* Of one that leaves. */
  guint64 key;        /* With its trace. */
} Point;

/* One end of a flow that is to be attached. */
typedef struct
{
  TrcEventId event;
  gboolean to_next;
  const TrcRow *row;
  TrcMarkId *mark;
} End;

typedef struct
{
  const TrcStore *store;
  const GArray *items; /* Each begins with a TrcEventId. */
} Sorting;

static guint64
get_time_key (guint32 index, gpointer user_data)
{
  const Sorting *self = user_data;
  const TrcEventId *event =
      (TrcEventId *) (self->items->data +
                      (gsize) index * g_array_get_element_size ((GArray *) self->items));

  return trc_key_from_signed (trc_store_get_time (self->store, *event));
}

static guint32 *
list_indexes (guint length)
{
  guint32 *indexes = g_new (guint32, length);

  for (guint i = 0; i < length; i++)
    indexes[i] = i;

  return indexes;
}

static guint32 *
order_by_time (const TrcStore *store, const GArray *items, GCancellable *cancellable)
{
  guint32 *order = list_indexes (items->len);

  trc_sort_by_key (order, items->len, get_time_key, &(Sorting){ store, items }, cancellable);
  return order;
}

/* Sets @n_starts to how many of them leave. */
static GArray *
list_points (const TrcStore *store, gsize *n_starts)
{
  GArray *points = g_array_new (FALSE, FALSE, sizeof (Point));

  for (guint i = 0; i < store->n_chunks; i++)
    for (guint k = 0; k < store->chunks[i].n_links; k++)
      {
        const TrcChunk *chunk = &store->chunks[i];
        const TrcLink *link = &chunk->links[k], *next = link + 1;
        TrcEventId event = trc_event_id_new (i, link->slot);
        Point point = { event, link->type };

        if (link->type == TRC_LINK_TRACK || chunk->times_ns[link->slot] == TRC_TIME_NONE)
          continue;

        point.passes_on = k + 1 < chunk->n_links && next->slot == link->slot &&
                          next->type == TRC_LINK_LEAVES && next->key == link->key;
        point.key =
            trc_key_add (store->sources->len > 1
                             ? (guintptr) trc_store_get_signature (store, event)->stream->trace
                             : 0,
                         link->key);
        *n_starts += link->type == TRC_LINK_LEAVES;
        g_array_append_val (points, point);
      }

  return points;
}

/* @starts is a hash table of the latest point that left with each key. */
static inline Point **
find_start (Point **starts, guint n_bits, guint64 key)
{
  gsize at = key >> (64 - n_bits);

  while (starts[at] != NULL && starts[at]->key != key)
    at = (at + 1) & (((gsize) 1 << n_bits) - 1);

  return &starts[at];
}

/* A start serves each of its receivers, as one launch does many kernels. But once it has had one, a
 * point that leads on begins a new flow, since ids are used again. */
void
trc_flows_join (GArray *flows, const TrcStore *store, GCancellable *cancellable)
{
  TRC_MARK_BLOCK ("Join flows");
  gsize n_starts = 0;
  g_autoptr (GArray) points = list_points (store, &n_starts);
  g_autofree guint32 *order = order_by_time (store, points, cancellable);
  guint n_bits = g_bit_storage (n_starts + n_starts / 2 + 1);
  g_autofree Point **starts = g_new0 (Point *, (gsize) 1 << n_bits);
  Point *all = (Point *) points->data;

  for (guint i = 0; i < points->len; i++)
    {
      Point *point = &all[order[i]], **start = find_start (starts, n_bits, point->key);

      if (i % FLOWS_PER_JOB == 0 && g_cancellable_is_cancelled (cancellable))
        return;
      if (i + 2 * LOOK_AHEAD < points->len)
        {
          __builtin_prefetch (&all[order[i + 2 * LOOK_AHEAD]]);
          __builtin_prefetch (&starts[all[order[i + LOOK_AHEAD]].key >> (64 - n_bits)]);
        }

      if (point->type == TRC_LINK_LEAVES)
        *start = point;
      else if (*start != NULL && !((*start)->has_arrived && point->passes_on))
        {
          (*start)->has_arrived = TRUE;
          g_array_append_vals (
              flows,
              &(TrcFlow){ { { (*start)->event }, { point->event } },
                          .leads_to_next = point->type == TRC_LINK_ARRIVES_AT_NEXT },
              1);
        }
    }
}

/* For a mark that ends when @event happens. In an excerpt, a reply's flow has such ends. */
static gboolean
is_ended_by (const TrcModel *model, TrcMarkId id, TrcEventId event)
{
  const TrcStore *store = model->marks.store;

  return trc_model_get_kind (model, trc_store_get_signature (store, event)) == TRC_MARK_KERNEL &&
         trc_model_get_kind (model, trc_marks_get_signature (&model->marks, id)) == TRC_MARK_KERNEL;
}

/* @cursors has, for each lane, the first mark that ends at or after the end before this one. */
static TrcMarkId
find_mark (const TrcModel *model, const End *end, guint *cursors)
{
  gint64 time_ns = trc_store_get_time (model->marks.store, end->event);
  gint64 next_ns = G_MAXINT64;
  TrcMarkId around = TRC_MARK_NONE, next = TRC_MARK_NONE;

  for (guint depth = 0; depth < MIN (end->row->n_lanes, MAX_SEARCHED_LANES); depth++)
    {
      const TrcLane *lane = &end->row->lanes[depth];

      cursors[depth] = trc_lane_find_first_near (lane, &model->marks, time_ns - 1, cursors[depth]);

      /* One that ends here, one that is around it, and the one after. */
      for (guint i = cursors[depth]; i < MIN (cursors[depth] + 3, lane->length); i++)
        {
          TrcMarkId id = trc_lane_get_mark (lane, i);
          TrcRange time = trc_marks_get_time (&model->marks, id);

          if (time.end_ns == time_ns && !end->to_next && is_ended_by (model, id, end->event))
            return id;
          if (trc_range_contains (time, time_ns) && time.end_ns > time.begin_ns &&
              (time.end_ns > time_ns || around == TRC_MARK_NONE))
            around = id;
          if (time.begin_ns >= time_ns && time.begin_ns < next_ns)
            {
              next = id;
              next_ns = time.begin_ns;
            }
          if (time.end_ns > time_ns && (!end->to_next || time.begin_ns >= time_ns))
            break;
        }
    }

  return end->to_next ? next : around;
}

static guint64
get_row_key (guint32 index, gpointer ends)
{
  return g_array_index ((GArray *) ends, End, index).row->index;
}

static void
attach_ends (const TrcModel *model, GArray *ends, GCancellable *cancellable)
{
  g_autofree guint32 *order = order_by_time (model->marks.store, ends, cancellable);
  guint cursors[MAX_SEARCHED_LANES] = { 0 };
  guint row_index = 0;

  trc_sort_by_key (order, ends->len, get_row_key, ends, cancellable);

  for (guint i = 0; i < ends->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const End *end = &g_array_index (ends, End, order[i]);

      if (end->row->index != row_index)
        memset (cursors, 0, sizeof cursors);
      row_index = end->row->index;
      *end->mark = find_mark (model, end, cursors);
    }
}

static guint64
get_from_key (guint32 index, gpointer flows)
{
  return g_array_index ((GArray *) flows, TrcFlow, index).ends[TRC_FLOW_FROM].mark;
}

static guint64
get_to_key (guint32 index, gpointer flows)
{
  return g_array_index ((GArray *) flows, TrcFlow, index).ends[TRC_FLOW_TO].mark;
}

typedef struct
{
  TrcModel *model;
  GCancellable *cancellable;
  const TrcRow **rows_by_signature; /* The row of marks on its track, or NULL. */
} Attaching;

static void
attach_slice (guint slice, gpointer user_data)
{
  const Attaching *attaching = user_data;
  TrcModel *model = attaching->model;
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (End));
  guint hint = 0;

  for (guint i = slice * FLOWS_PER_JOB; i < MIN ((slice + 1) * FLOWS_PER_JOB, model->flows->len);
       i++)
    for (int side = 0; side < 2; side++)
      {
        TrcFlow *flow = &g_array_index (model->flows, TrcFlow, i);
        TrcFlowEnd *end = &flow->ends[side];
        guint32 signature = trc_store_get_signature_id (model->marks.store, end->event);
        const TrcRow *row = attaching->rows_by_signature[signature];

        if (flow->is_anchored)
          {
            end->mark = trc_model_find_mark_id_near (model, end->mark, &hint);
            continue;
          }

        end->mark = model->events->roles[signature]->type != TRC_ROLE_NONE
                        ? trc_model_find_mark_id_near (model, end->event, &hint)
                        : TRC_MARK_NONE;
        if (end->mark == TRC_MARK_NONE && row != NULL)
          g_array_append_vals (
              ends,
              &(End){ end->event, side == TRC_FLOW_TO && flow->leads_to_next, row, &end->mark }, 1);
      }

  attach_ends (model, ends, attaching->cancellable);
}

static void
index_side (guint side, gpointer user_data)
{
  const Attaching *attaching = user_data;
  TrcModel *model = attaching->model;

  model->flows_by_mark[side] = list_indexes (model->flows->len);
  trc_sort_by_key (model->flows_by_mark[side], model->flows->len,
                   side == TRC_FLOW_FROM ? get_from_key : get_to_key, model->flows,
                   attaching->cancellable);
}

void
trc_flows_attach (TrcModel *model, TrcRowBuilder *rows, GCancellable *cancellable)
{
  TRC_MARK_BLOCK ("Attach flows");
  guint n_flows = model->flows->len;
  g_autofree const TrcRow **rows_by_signature = NULL;
  const GPtrArray *signatures = model->events->store->signatures;
  Attaching attaching = { model, cancellable };

  if (n_flows == 0)
    return;

  rows_by_signature = g_new (const TrcRow *, signatures->len);
  for (guint i = 0; i < signatures->len; i++)
    rows_by_signature[i] = trc_row_builder_find (rows, signatures->pdata[i]);

  attaching.rows_by_signature = rows_by_signature;
  trc_run_jobs ((n_flows + FLOWS_PER_JOB - 1) / FLOWS_PER_JOB, attach_slice, &attaching,
                cancellable);
  trc_run_jobs (2, index_side, &attaching, cancellable);
}
