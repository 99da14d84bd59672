/* Following the flows of the selected mark: those that its trace states, and wake-ups. */

#pragma once

#include "ui/trc-session.h"

/* Of each side of a mark. It may have any number, and the main thread looks at no more. */
#define TRC_MAX_SHOWN_FLOWS 100u

/* Lists, as indexes, the first flows that have the selected mark on @side. */
const guint32 *trc_session_get_flows (TrcSession *self, TrcFlowSide side, guint *n_flows);

/* Lists those that leave from the marks inside it, as trc_list_inner_flows() does. */
GArray *trc_session_list_inner_flows (TrcSession *self, gboolean *is_whole);

typedef struct
{
  TrcFlow flow;
  gint64 times_ns[2]; /* Of its ends, by TrcFlowSide. */
} TrcShownFlow;

/* Lists TrcShownFlow for the first of those, and for the wake-ups that have the mark on @side. */
GArray *trc_session_list_flows (TrcSession *self, TrcFlowSide side);

/* A flow that the model does not store. */
TrcFlow trc_flow_between (const TrcModel *model, TrcMarkId from, TrcMarkId to);

/* Selects the end of a flow, and brings it into sight. */
void trc_session_show_flow_end (TrcSession *self, const TrcFlow *flow, TrcFlowSide side);

/* Each takes the flow that led here, if it can, so that one undoes the other. */
void trc_session_follow_flow (TrcSession *self);
void trc_session_follow_flow_back (TrcSession *self);

static inline TrcFlowSide
trc_flow_side_get_other (TrcFlowSide side)
{
  return side == TRC_FLOW_FROM ? TRC_FLOW_TO : TRC_FLOW_FROM;
}
