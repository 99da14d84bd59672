#include "ui/flows/trc-flow-navigation.h"

#include "analysis/trc-flow-chain.h"
#include "analysis/trc-wakeups.h"
#include "ui/trc-session-private.h"

const guint32 *
trc_session_get_flows (TrcSession *self, TrcFlowSide side, guint *n_flows)
{
  const TrcMark *mark = trc_session_get_mark (self);

  *n_flows = 0;
  return mark != NULL ? trc_model_find_flows (trc_session_get_model (self), mark->id, side, n_flows)
                      : NULL;
}

GArray *
trc_session_list_inner_flows (TrcSession *self, gboolean *is_whole)
{
  const TrcMark *mark = trc_session_get_mark (self);

  return mark != NULL ? trc_list_inner_flows (trc_session_get_model (self), mark, is_whole)
                      : g_array_new (FALSE, FALSE, sizeof (guint32));
}

TrcFlow
trc_flow_between (const TrcModel *model, TrcMarkId from, TrcMarkId to)
{
  return (TrcFlow){ { { trc_marks_get_event (&model->marks, from), from },
                      { trc_marks_get_event (&model->marks, to), to } } };
}

static void
add_wakeup (GArray *flows, const TrcModel *model, TrcMarkId from, TrcMarkId to, gint64 time_ns)
{
  if (from != TRC_MARK_NONE)
    g_array_append_vals (
        flows, &(TrcShownFlow){ trc_flow_between (model, from, to), { time_ns, time_ns } }, 1);
}

static void
add_wakeups (GArray *flows, const TrcModel *model, const TrcMark *mark, TrcFlowSide side)
{
  g_auto (TrcEvent) buffer = { 0 };
  g_autoptr (GArray) woken = NULL;
  gboolean is_complete;
  TrcMark state;

  if (mark == NULL || !trc_find_own_state (model, mark, &state))
    return;

  if (side == TRC_FLOW_TO)
    {
      TrcWaker waker = trc_model_find_waker (model, &state, &buffer);

      add_wakeup (flows, model, trc_find_waker_mark (model, &state, &waker), mark->id,
                  waker.time_ns);
      return;
    }

  woken = trc_list_woken (model, &state, &is_complete);
  for (guint i = 0; i < woken->len; i++)
    add_wakeup (flows, model, mark->id, g_array_index (woken, TrcMark, i).id,
                g_array_index (woken, TrcMark, i).time.begin_ns);
}

GArray *
trc_session_list_flows (TrcSession *self, TrcFlowSide side)
{
  const TrcModel *model = trc_session_get_model (self);
  GArray *flows = g_array_new (FALSE, FALSE, sizeof (TrcShownFlow));
  guint n_own;
  const guint32 *own = trc_session_get_flows (self, side, &n_own);
  g_autoptr (GArray) stored = side == TRC_FLOW_FROM ? trc_session_list_inner_flows (self, NULL)
                                                    : g_array_new (FALSE, FALSE, sizeof (guint32));

  g_array_prepend_vals (stored, own, MIN (n_own, TRC_MAX_SHOWN_FLOWS));
  for (guint i = 0; i < MIN (stored->len, TRC_MAX_SHOWN_FLOWS); i++)
    {
      TrcShownFlow shown = { g_array_index (model->flows, TrcFlow,
                                            g_array_index (stored, guint32, i)) };

      for (int end = TRC_FLOW_FROM; end <= TRC_FLOW_TO; end++)
        shown.times_ns[end] = trc_store_get_time (model->marks.store, shown.flow.ends[end].event);
      g_array_append_val (flows, shown);
    }

  add_wakeups (flows, model, trc_session_get_mark (self), side);
  return flows;
}

void
trc_session_show_flow_end (TrcSession *self, const TrcFlow *flow, TrcFlowSide side)
{
  TrcFlowEnd end = flow->ends[side];

  self->last_flow = *flow;
  self->has_last_flow = TRUE;
  if (end.mark != TRC_MARK_NONE)
    trc_session_reveal_mark (self, end.mark);
  else
    trc_session_reveal_event (self, end.event);
}

static gboolean
is_selected (TrcSession *self, const TrcFlowEnd *end)
{
  const TrcMark *mark = trc_session_get_mark (self);

  return mark != NULL ? mark->id == end->mark : trc_session_get_event (self) == end->event;
}

static void
follow (TrcSession *self, TrcFlowSide from)
{
  g_autoptr (GArray) flows = trc_session_list_flows (self, from);
  TrcFlowSide to = trc_flow_side_get_other (from);
  TrcFlow last = self->last_flow;

  if (self->has_last_flow && is_selected (self, &last.ends[from]) &&
      !is_selected (self, &last.ends[to]))
    {
      trc_session_show_flow_end (self, &last, to);
      return;
    }

  /* One that stays inside the mark would lead nowhere. */
  for (guint i = 0; i < flows->len; i++)
    {
      const TrcFlow *flow = &g_array_index (flows, TrcShownFlow, i).flow;

      if (!is_selected (self, &flow->ends[to]))
        {
          trc_session_show_flow_end (self, flow, to);
          return;
        }
    }
}

void
trc_session_follow_flow (TrcSession *self)
{
  follow (self, TRC_FLOW_FROM);
}

void
trc_session_follow_flow_back (TrcSession *self)
{
  follow (self, TRC_FLOW_TO);
}
