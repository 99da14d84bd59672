#include "ui/flows/trc-flow-navigation.h"

#include "ui/trc-session-private.h"

static const TrcFlowEnd *
get_end (TrcSession *self, guint flow, TrcFlowSide side)
{
  return &g_array_index (trc_session_get_model (self)->flows, TrcFlow, flow).ends[side];
}

const guint32 *
trc_session_get_flows (TrcSession *self, TrcFlowSide side, guint *n_flows)
{
  const TrcMark *mark = trc_session_get_mark (self);

  *n_flows = 0;
  return mark != NULL ? trc_model_find_flows (trc_session_get_model (self), mark->id, side, n_flows)
                      : NULL;
}

void
trc_session_show_flow_end (TrcSession *self, guint flow, TrcFlowSide side)
{
  const TrcFlowEnd *end = get_end (self, flow, side);

  self->last_flow = flow + 1;
  if (end->mark != TRC_MARK_NONE)
    trc_session_reveal_mark (self, end->mark);
  else
    trc_session_reveal_event (self, end->event);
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
  guint last = self->last_flow, n_flows;
  const guint32 *flows = trc_session_get_flows (self, from, &n_flows);
  TrcFlowSide to = trc_flow_side_get_other (from);

  if (last != 0 && is_selected (self, get_end (self, last - 1, from)) &&
      !is_selected (self, get_end (self, last - 1, to)))
    {
      trc_session_show_flow_end (self, last - 1, to);
      return;
    }

  /* One that stays inside the mark would lead nowhere. */
  for (guint i = 0; i < MIN (n_flows, TRC_MAX_SHOWN_FLOWS); i++)
    if (!is_selected (self, get_end (self, flows[i], to)))
      {
        trc_session_show_flow_end (self, flows[i], to);
        return;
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
