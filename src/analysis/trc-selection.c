#include "analysis/trc-selection.h"

TrcSelection
trc_selection_copy (const TrcSelection *self)
{
  return (TrcSelection){ self->range, trc_matches_ref (self->matches),
                         trc_row_set_ref (self->rows) };
}

void
trc_selection_clear (TrcSelection *self)
{
  g_clear_pointer (&self->matches, trc_matches_unref);
  g_clear_pointer (&self->rows, trc_row_set_unref);
}

TrcRun
trc_selection_find_marks (const TrcSelection *self,
                          const TrcModel *model,
                          const TrcRow *row,
                          guint depth)
{
  const TrcLane *lane = &row->lanes[depth];
  guint first, end;

  if (!trc_selection_has_row (self, row))
    return (TrcRun){ 0, 0 };
  if (trc_range_equal (self->range, TRC_RANGE_ALL))
    return (TrcRun){ 0, lane->length };

  first = trc_lane_find_first (lane, &model->marks, self->range.begin_ns);
  end = trc_lane_find_after (lane, &model->marks, self->range.end_ns);
  return (TrcRun){ first, MAX (first, end) };
}

TrcRun
trc_selection_find_samples (const TrcSelection *self, const TrcRow *row)
{
  if (row->type != TRC_ROW_COUNTER || !trc_selection_has_row (self, row))
    return (TrcRun){ 0, 0 };

  return (TrcRun){ trc_counter_find_after (row->counter, self->range.begin_ns - 1),
                   trc_counter_find_after (row->counter, self->range.end_ns) };
}

gboolean
trc_selection_matches_id (const TrcSelection *self, const TrcModel *model, TrcMarkId id)
{
  TrcMark mark;

  if (!trc_selection_is_filtered (self))
    return TRUE;

  mark = trc_model_locate_mark (model, id);
  return mark.row->type == TRC_ROW_MARKS
             ? trc_selection_matches_mark (self, mark.row, trc_model_get_mark_number (model, &mark))
             : trc_selection_has_row (self, mark.row) &&
                   trc_matches_has_event (self->matches, mark.event);
}

static gboolean
matches_flow_end (const TrcSelection *self, const TrcModel *model, const TrcFlowEnd *end)
{
  return end->mark != TRC_MARK_NONE ? trc_selection_matches_id (self, model, end->mark)
                                    : trc_selection_matches_event (self, end->event);
}

gboolean
trc_selection_has_flow (const TrcSelection *self, const TrcModel *model, const TrcFlow *flow)
{
  const TrcFlowEnd *from = &flow->ends[TRC_FLOW_FROM], *to = &flow->ends[TRC_FLOW_TO];
  gint64 from_ns, to_ns;

  if (trc_range_equal (self->range, TRC_RANGE_ALL) && !trc_selection_is_filtered (self))
    return TRUE;

  from_ns = trc_store_get_time (model->marks.store, from->event);
  to_ns = trc_store_get_time (model->marks.store, to->event);
  return MIN (from_ns, to_ns) <= self->range.end_ns &&
         MAX (from_ns, to_ns) >= self->range.begin_ns &&
         (matches_flow_end (self, model, from) || matches_flow_end (self, model, to));
}
