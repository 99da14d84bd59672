#include "libtracery/tracery-private.h"

/**
 * TraceryFlow:
 *
 * One event led to another, elsewhere.
 */
struct _TraceryFlow
{
  GObject parent_instance;
  TrcDocument *document;
  const TrcFlow *flow;
};

static void
tracery_flow_clear (TraceryFlow *self)
{
  g_clear_object (&self->document);
}

G_DEFINE_FINAL_TYPE (TraceryFlow, tracery_flow, G_TYPE_OBJECT)
TRC_DEFINE_WRAPPER (TraceryFlow, tracery_flow)

GObject *
trc_wrap_flow (GObject *owner, guint32 handle)
{
  TraceryFlow *self = g_object_new (TRACERY_TYPE_FLOW, NULL);
  const TrcModel *model = trc_document_get_model (TRC_DOCUMENT (owner));

  self->document = TRC_DOCUMENT (g_object_ref (owner));
  self->flow = &g_array_index (model->flows, TrcFlow, handle);
  return G_OBJECT (self);
}

static TraceryMark *
dup_mark (TraceryFlow *self, TrcFlowSide side)
{
  const TrcModel *model = trc_document_get_model (self->document);
  TrcMark mark;

  if (self->flow->ends[side].mark == TRC_MARK_NONE)
    return NULL;

  mark = trc_model_locate_mark (model, self->flow->ends[side].mark);
  if (mark.row->type != TRC_ROW_MARKS)
    return NULL;

  return TRACERY_MARK (
      trc_wrap_mark (G_OBJECT (self->document), trc_model_get_mark_number (model, &mark)));
}

/**
 * tracery_flow_dup_from_event:
 * @self: a flow
 *
 * Returns: (transfer full): the event that it leaves
 */
TraceryEvent *
tracery_flow_dup_from_event (TraceryFlow *self)
{
  g_return_val_if_fail (TRACERY_IS_FLOW (self), NULL);

  return TRACERY_EVENT (
      trc_wrap_event (G_OBJECT (self->document), self->flow->ends[TRC_FLOW_FROM].event));
}

/**
 * tracery_flow_dup_from_mark:
 * @self: a flow
 *
 * Returns: (transfer full) (nullable): the mark that it leaves, if there is one
 */
TraceryMark *
tracery_flow_dup_from_mark (TraceryFlow *self)
{
  g_return_val_if_fail (TRACERY_IS_FLOW (self), NULL);

  return dup_mark (self, TRC_FLOW_FROM);
}

/**
 * tracery_flow_dup_to_event:
 * @self: a flow
 *
 * Returns: (transfer full): the event that it arrives at
 */
TraceryEvent *
tracery_flow_dup_to_event (TraceryFlow *self)
{
  g_return_val_if_fail (TRACERY_IS_FLOW (self), NULL);

  return TRACERY_EVENT (
      trc_wrap_event (G_OBJECT (self->document), self->flow->ends[TRC_FLOW_TO].event));
}

/**
 * tracery_flow_dup_to_mark:
 * @self: a flow
 *
 * Returns: (transfer full) (nullable): the mark that it arrives at, if there is one
 */
TraceryMark *
tracery_flow_dup_to_mark (TraceryFlow *self)
{
  g_return_val_if_fail (TRACERY_IS_FLOW (self), NULL);

  return dup_mark (self, TRC_FLOW_TO);
}
