#include "model/derive/trc-flows.h"

#include "base/trc-hash.h"
#include "base/trc-self-marks.h"
#include "base/trc-sort.h"
#include "model/derive/trc-event-summary.h"

/* Below this depth, a flow's end attaches to a mark further up. */
#define MAX_SEARCHED_LANES 256u

#define FLOWS_PER_JOB 16384u

typedef struct
{
  TrcEventId event;
  TrcLinkType type;
  gboolean has_arrived; /* Of one that leaves. */
  const guint64 *key;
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

static GArray *
list_points (const TrcStore *store)
{
  GArray *points = g_array_new (FALSE, FALSE, sizeof (Point));

  for (guint i = 0; i < store->n_chunks; i++)
    for (guint k = 0; k < store->chunks[i].n_links; k++)
      {
        const TrcLink *link = &store->chunks[i].links[k];

        if (link->type != TRC_LINK_TRACK && store->chunks[i].times_ns[link->slot] != TRC_TIME_NONE)
          g_array_append_vals (
              points, &(Point){ trc_event_id_new (i, link->slot), link->type, FALSE, &link->key },
              1);
      }

  return points;
}

static GHashTable *
get_open_flows (const TrcStore *store, GHashTable *by_trace, TrcEventId event)
{
  TrcTrace *trace = trc_store_get_signature (store, event)->stream->trace;
  GHashTable *open = g_hash_table_lookup (by_trace, trace);

  if (open == NULL)
    {
      open = g_hash_table_new (trc_hash_int64, g_int64_equal);
      g_hash_table_insert (by_trace, trace, open);
    }

  return open;
}

/* Whether the event of @point, which arrives, also leaves with that key. */
static gboolean
passes_on (const GArray *points, const Point *point)
{
  const Point *next = point + 1;

  return next < (const Point *) points->data + points->len && next->event == point->event &&
         next->type == TRC_LINK_LEAVES && *next->key == *point->key;
}

/* A start serves each of its receivers, as one launch does many kernels. But once it has had one, a
 * point that leads on begins a new flow, since ids are used again. */
void
trc_flows_join (GArray *flows, const TrcStore *store, GCancellable *cancellable)
{
  TRC_MARK_BLOCK ("Join flows");
  g_autoptr (GArray) points = list_points (store);
  g_autofree guint32 *order = order_by_time (store, points, cancellable);
  g_autoptr (GHashTable) by_trace =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_hash_table_unref);

  for (guint i = 0; i < points->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      Point *point = &g_array_index (points, Point, order[i]), *start;
      GHashTable *open = get_open_flows (store, by_trace, point->event);

      if (point->type == TRC_LINK_LEAVES)
        {
          g_hash_table_insert (open, (gpointer) point->key, point);
          continue;
        }

      start = g_hash_table_lookup (open, point->key);
      if (start == NULL || (start->has_arrived && passes_on (points, point)))
        continue;

      start->has_arrived = TRUE;
      g_array_append_vals (flows,
                           &(TrcFlow){ { { start->event }, { point->event } },
                                       .leads_to_next = point->type == TRC_LINK_ARRIVES_AT_NEXT },
                           1);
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
            end->mark = trc_model_find_mark_id (model, end->mark);
            continue;
          }

        end->mark = model->events->roles[signature]->type != TRC_ROLE_NONE
                        ? trc_model_find_mark_id (model, end->event)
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
