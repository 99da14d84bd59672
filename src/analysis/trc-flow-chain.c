#include "analysis/trc-flow-chain.h"

#include "analysis/trc-mark-facts.h"

typedef struct
{
  guint32 flow;
  gint64 duration_ns; /* Of the mark that it leaves. */
} InnerFlow;

/* A mark that the chain has come to. */
typedef struct
{
  TrcMark mark;
  gint64 since_ns;
  guint n_flows;
} Step;

static const TrcFlow *
get_flow (const TrcModel *model, guint32 index)
{
  return &g_array_index (model->flows, TrcFlow, index);
}

static gint64
get_time (const TrcModel *model, const TrcFlow *flow, TrcFlowSide side)
{
  return trc_store_get_time (model->marks.store, flow->ends[side].event);
}

/* Returns TrcMarkId, the outer ones first. */
static GArray *
list_inside (const TrcModel *model, const TrcMark *mark, gboolean *is_whole)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (TrcMarkId));
  const TrcRow *row = mark->row;
  guint n_left = TRC_MAX_INNER_MARKS;

  for (guint depth = mark->depth + 1;
       depth < row->n_lanes && row->lanes[depth].top == row->lanes[mark->depth].top && n_left > 0;
       depth++, n_left -= n_left > 0)
    {
      const TrcLane *lane = &row->lanes[depth];
      guint end = trc_lane_find_after (lane, &model->marks, mark->time.end_ns - 1);

      for (guint i = trc_lane_find_after (lane, &model->marks, mark->time.begin_ns - 1);
           i < end && n_left > 0; i++, n_left--)
        {
          TrcMarkId id = trc_lane_get_mark (lane, i);

          if (trc_marks_get_time (&model->marks, id).end_ns <= mark->time.end_ns)
            g_array_append_val (ids, id);
        }
    }

  if (is_whole != NULL && n_left == 0)
    *is_whole = FALSE;
  return ids;
}

gboolean
trc_find_longest_inside (const TrcModel *model, const TrcMark *mark, TrcMark *found)
{
  g_autoptr (GArray) ids = list_inside (model, mark, NULL);
  TrcMarkId longest = TRC_MARK_NONE;
  gint64 longest_ns = 0;

  for (guint i = 0; i < ids->len; i++)
    {
      TrcMarkId id = g_array_index (ids, TrcMarkId, i);
      gint64 duration_ns = trc_range_get_length (trc_marks_get_time (&model->marks, id));

      if (duration_ns > longest_ns)
        {
          longest = id;
          longest_ns = duration_ns;
        }
    }

  if (longest != TRC_MARK_NONE)
    *found = trc_model_locate_mark (model, longest);
  return longest != TRC_MARK_NONE;
}

static gboolean
stays_inside (const TrcModel *model, const TrcFlow *flow, const TrcMark *mark)
{
  TrcMarkId to = flow->ends[TRC_FLOW_TO].mark;

  return to != TRC_MARK_NONE &&
         model->rows_by_signature[trc_marks_get_signature_id (&model->marks, to)] == mark->row &&
         trc_marks_get_time (&model->marks, to).begin_ns < mark->time.end_ns;
}

static int
compare_inner_flows (gconstpointer data_a, gconstpointer data_b)
{
  const InnerFlow *a = data_a, *b = data_b;

  return (a->duration_ns < b->duration_ns) - (a->duration_ns > b->duration_ns);
}

/* Leaves *@is_whole as it is, unless a limit is reached. */
static GArray *
list_inner_flows (const TrcModel *model, const TrcMark *mark, gboolean *is_whole)
{
  g_autoptr (GArray) ids = list_inside (model, mark, is_whole);
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (InnerFlow));
  GArray *indexes = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint n_left = TRC_MAX_INNER_MARKS;

  for (guint i = 0; i < ids->len; i++)
    {
      TrcMarkId id = g_array_index (ids, TrcMarkId, i);
      InnerFlow inner = { 0, trc_range_get_length (trc_marks_get_time (&model->marks, id)) };
      guint n_flows;
      const guint32 *flows = trc_model_find_flows (model, id, TRC_FLOW_FROM, &n_flows);

      *is_whole = *is_whole && n_flows <= n_left;
      for (guint k = 0; k < n_flows && n_left > 0; k++, n_left--)
        {
          inner.flow = flows[k];
          if (!get_flow (model, flows[k])->is_reply &&
              !stays_inside (model, get_flow (model, flows[k]), mark))
            g_array_append_val (found, inner);
        }
    }

  g_array_sort (found, compare_inner_flows);
  for (guint i = 0; i < found->len; i++)
    g_array_append_val (indexes, g_array_index (found, InnerFlow, i).flow);
  return indexes;
}

GArray *
trc_list_inner_flows (const TrcModel *model, const TrcMark *mark, gboolean *is_whole)
{
  gboolean is_all = TRUE;
  GArray *flows = model->flows->len > 0 ? list_inner_flows (model, mark, &is_all)
                                        : g_array_new (FALSE, FALSE, sizeof (guint32));

  if (is_whole != NULL)
    *is_whole = is_all;
  return flows;
}

/* The last flow to arrive by @time_ns at @mark, or else at the nearest mark around it. A reply only
 * ends a call that the mark made itself. */
static const TrcFlow *
find_cause (const TrcModel *model, TrcMark mark, gint64 time_ns)
{
  const TrcFlow *cause = NULL;
  TrcMark inner;

  do
    {
      guint n_flows;
      const guint32 *flows = trc_model_find_flows (model, mark.id, TRC_FLOW_TO, &n_flows);

      for (guint i = 0; i < n_flows; i++)
        {
          const TrcFlow *flow = get_flow (model, flows[i]);
          gint64 arrival_ns = get_time (model, flow, TRC_FLOW_TO);

          if (!flow->is_reply && arrival_ns <= time_ns &&
              flow->ends[TRC_FLOW_FROM].mark != TRC_MARK_NONE &&
              (cause == NULL || arrival_ns > get_time (model, cause, TRC_FLOW_TO)))
            cause = flow;
        }
      inner = mark;
    }
  while (cause == NULL && trc_find_parent (model, &inner, &mark));

  return cause;
}

/* Returns when the first flow left, or TRC_TIME_NONE if none led to @mark. */
static gint64
walk_back (const TrcModel *model,
           const TrcMark *mark,
           TrcFlowChain *chain,
           GCancellable *cancellable)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  gint64 time_ns = mark->time.end_ns;
  const TrcFlow *cause;

  while ((cause = find_cause (model, chain->first, time_ns)) != NULL &&
         g_hash_table_add (seen, (gpointer) cause))
    {
      if (chain->n_flows == TRC_MAX_CHAIN_MARKS || g_cancellable_is_cancelled (cancellable))
        {
          chain->is_whole = FALSE;
          break;
        }

      chain->first = trc_model_locate_mark (model, cause->ends[TRC_FLOW_FROM].mark);
      chain->n_flows++;
      time_ns = get_time (model, cause, TRC_FLOW_FROM);
    }

  return chain->n_flows > 0 ? time_ns : TRC_TIME_NONE;
}

/* Adds the marks that @from leads to. Returns when the first of those flows left. */
static gint64
add_steps (const TrcModel *model, Step from, GArray *steps, GHashTable *seen, gboolean *is_whole)
{
  g_autoptr (GArray) flows = list_inner_flows (model, &from.mark, is_whole);
  guint n_own;
  const guint32 *own = trc_model_find_flows (model, from.mark.id, TRC_FLOW_FROM, &n_own);
  gint64 first_ns = G_MAXINT64;

  g_array_append_vals (flows, own, n_own);

  for (guint i = 0; i < flows->len; i++)
    {
      const TrcFlow *flow = get_flow (model, g_array_index (flows, guint32, i));
      TrcMarkId to = flow->ends[TRC_FLOW_TO].mark;

      if (flow->is_reply || to == TRC_MARK_NONE ||
          get_time (model, flow, TRC_FLOW_FROM) < from.since_ns ||
          !g_hash_table_add (seen, GUINT_TO_POINTER (to)))
        continue;

      first_ns = MIN (first_ns, get_time (model, flow, TRC_FLOW_FROM));
      if (steps->len > TRC_MAX_CHAIN_MARKS)
        *is_whole = FALSE;
      else
        g_array_append_vals (steps,
                             &(Step){ trc_model_locate_mark (model, to),
                                      get_time (model, flow, TRC_FLOW_TO), from.n_flows + 1 },
                             1);
    }

  return first_ns;
}

gboolean
trc_find_flow_chain (const TrcModel *model,
                     const TrcMark *mark,
                     TrcFlowChain *chain,
                     GCancellable *cancellable)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (Step));
  gint64 begin_ns;
  TrcMark around;

  *chain = (TrcFlowChain){ *mark, *mark, .is_whole = TRUE };
  begin_ns = walk_back (model, mark, chain, cancellable);

  g_hash_table_add (seen, GUINT_TO_POINTER (mark->id));
  g_array_append_vals (steps, &(Step){ *mark, G_MININT64, chain->n_flows }, 1);

  for (guint i = 0; i < steps->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      Step step = g_array_index (steps, Step, i);
      gint64 left_ns = add_steps (model, step, steps, seen, &chain->is_whole);

      if (begin_ns == TRC_TIME_NONE)
        begin_ns = left_ns;

      /* A mark that hands on may outlast those that it hands to, and is still not the last. */
      if (i > 0 && left_ns == G_MAXINT64 &&
          (chain->last.id == mark->id || step.mark.time.end_ns > chain->last.time.end_ns))
        {
          chain->last = step.mark;
          chain->n_flows = step.n_flows;
        }
    }

  if (chain->n_flows == 0 || g_cancellable_is_cancelled (cancellable))
    return FALSE;

  if (trc_range_get_length (chain->first.time) == 0 &&
      trc_find_parent (model, &chain->first, &around))
    chain->first = around;
  chain->latency_ns = chain->last.time.end_ns - begin_ns;
  chain->is_whole = chain->is_whole && !chain->last.is_open;
  return TRUE;
}
