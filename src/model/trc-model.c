#include "model/trc-model.h"

static void
finalize (gpointer data)
{
  TrcModel *self = data;

  g_free (self->rows_by_tag);
  g_array_unref (self->lanes);
  g_ptr_array_unref (self->rows);
  g_ptr_array_unref (self->processes);
  g_array_unref (self->marks.derived);
  trc_role_table_unref (self->roles);
  trc_store_unref (self->marks.store);
}

TrcModel *
trc_model_ref (TrcModel *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
trc_model_unref (TrcModel *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

TrcMark
trc_model_get_mark_at (const TrcModel *self, const TrcRow *row, guint depth, guint index)
{
  TrcMarkId id = trc_lane_get_mark (&row->lanes[depth], index);

  return (TrcMark){
    .row = row,
    .depth = depth,
    .index = index,
    .id = id,
    .event = trc_marks_get_event (&self->marks, id),
    .tag = trc_marks_get_tag (&self->marks, id),
    .time = trc_marks_get_time (&self->marks, id),
    .is_open = trc_marks_is_open (&self->marks, id),
  };
}

TrcMark
trc_model_get_mark (const TrcModel *self, guint number)
{
  const TrcLaneEntry *entry = &g_array_index (self->lanes, TrcLaneEntry, 0);

  g_assert (number < self->n_marks);

  for (guint length = self->lanes->len; length > 1; length -= length / 2)
    entry += entry[length / 2].first_number <= number ? length / 2 : 0;

  return trc_model_get_mark_at (self, entry->row, entry->depth, number - entry->first_number);
}

guint
trc_model_get_mark_number (const TrcModel *self, const TrcMark *mark)
{
  const TrcLaneEntry *entry = &g_array_index (self->lanes, TrcLaneEntry, 0);

  g_assert (mark->row->type == TRC_ROW_MARKS);

  /* To the last lane of the row. */
  for (guint length = self->lanes->len; length > 1; length -= length / 2)
    entry += entry[length / 2].row->index <= mark->row->index ? length / 2 : 0;

  return (entry - (entry->depth - mark->depth))->first_number + mark->index;
}

/* Searches a lane for the mark of @event. Marks that begin together in one lane are instants, in
 * file order. */
static gboolean
find_in_lane (const TrcModel *self,
              const TrcLane *lane,
              TrcEventId event,
              gint64 time_ns,
              guint *index)
{
  guint low = trc_lane_find_after (lane, &self->marks, time_ns - 1);
  guint end = trc_lane_find_after (lane, &self->marks, time_ns);

  for (guint high = end; low + 1 < high;)
    {
      guint middle = low + (high - low) / 2;

      if (trc_marks_get_event (&self->marks, trc_lane_get_mark (lane, middle)) <= event)
        low = middle;
      else
        high = middle;
    }

  *index = low;
  return low < end && trc_marks_get_event (&self->marks, trc_lane_get_mark (lane, low)) == event;
}

gboolean
trc_model_find_mark (const TrcModel *self, TrcEventId event, TrcMark *mark)
{
  const TrcRow *row = self->rows_by_tag[trc_store_get_tag_id (self->marks.store, event)];
  gint64 time_ns = trc_store_get_time (self->marks.store, event);
  guint index;

  for (guint depth = 0; row != NULL && time_ns != TRC_TIME_NONE && depth < row->n_lanes; depth++)
    if (find_in_lane (self, &row->lanes[depth], event, time_ns, &index))
      {
        *mark = trc_model_get_mark_at (self, row, depth, index);
        return TRUE;
      }

  return FALSE;
}

gboolean
trc_model_is_early (const TrcModel *self, const TrcMark *mark)
{
  return mark->time.begin_ns < self->time.begin_ns;
}

const char *
trc_model_read_message (const TrcModel *self, TrcEventId event, TrcEvent *buffer)
{
  const TrcRole *role =
      trc_role_table_lookup (self->roles, trc_store_get_tag (self->marks.store, event));

  if (role->message_path == NULL)
    return "";

  trc_store_read_event (self->marks.store, event, buffer);
  return trc_field_get_string (trc_event_find_field (buffer, role->message_path), "");
}
