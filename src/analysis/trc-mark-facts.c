#include "analysis/trc-mark-facts.h"

#include <glib/gi18n.h>

#include "model/trc-pyramid.h"

char *
trc_describe_duration (const TrcModel *model, const TrcMark *mark)
{
  if (mark->is_open)
    return g_strdup (C_ ("duration", "unfinished"));
  if (trc_range_get_length (mark->time) == 0)
    return g_strdup (C_ ("duration", "instant"));
  if (trc_model_is_early (model, mark))
    return g_strdup (C_ ("duration", "unknown"));

  return trc_format_duration (trc_range_get_length (mark->time));
}

gboolean
trc_find_neighbour (const TrcModel *model, const TrcMark *mark, int step, TrcMark *found)
{
  guint index = mark->index + (guint) step;

  if (index >= mark->row->lanes[mark->depth].length)
    return FALSE;

  *found = trc_model_get_mark_at (model, mark->row, mark->depth, index);
  return TRUE;
}

static TrcRange
get_time (const TrcModel *model, const TrcLane *lane, guint index)
{
  return trc_marks_get_time (&model->marks, trc_lane_get_mark (lane, index));
}

gboolean
trc_find_parent (const TrcModel *model, const TrcMark *mark, TrcMark *found)
{
  for (guint depth = mark->depth; depth-- > mark->row->lanes[mark->depth].top;)
    {
      const TrcLane *lane = &mark->row->lanes[depth];
      guint after = trc_lane_find_after (lane, &model->marks, mark->time.begin_ns);

      if (after > 0 && get_time (model, lane, after - 1).end_ns >=
                           MAX (mark->time.end_ns, mark->time.begin_ns + 1))
        {
          *found = trc_model_get_mark_at (model, mark->row, depth, after - 1);
          return TRUE;
        }
    }

  return FALSE;
}

static gboolean
is_in_stack (const TrcMark *mark, guint depth)
{
  return depth < mark->row->n_lanes &&
         mark->row->lanes[depth].top == mark->row->lanes[mark->depth].top;
}

static TrcRun
find_inside (const TrcModel *model, const TrcLane *lane, TrcRange time)
{
  return (TrcRun){ trc_lane_find_after (lane, &model->marks, time.begin_ns - 1),
                   trc_lane_find_first (lane, &model->marks, time.end_ns) };
}

gboolean
trc_find_child (const TrcModel *model, const TrcMark *mark, TrcMark *found)
{
  for (guint depth = mark->depth + 1; is_in_stack (mark, depth); depth++)
    {
      TrcRun inside = find_inside (model, &mark->row->lanes[depth], mark->time);

      if (inside.first < inside.end)
        {
          *found = trc_model_get_mark_at (model, mark->row, depth, inside.first);
          return TRUE;
        }
    }

  return FALSE;
}

gboolean
trc_find_nearest (const TrcModel *model,
                  const TrcRow *row,
                  guint depth,
                  gint64 time_ns,
                  gint64 reach_ns,
                  TrcMark *found)
{
  const TrcLane *lane = &row->lanes[depth];
  guint after = trc_lane_find_after (lane, &model->marks, time_ns);
  gint64 to_earlier_ns =
      after > 0 ? time_ns - get_time (model, lane, after - 1).end_ns : G_MAXINT64;
  gint64 to_later_ns =
      after < lane->length ? get_time (model, lane, after).begin_ns - time_ns : G_MAXINT64;

  if (MIN (to_earlier_ns, to_later_ns) > reach_ns)
    return FALSE;

  *found =
      trc_model_get_mark_at (model, row, depth, to_earlier_ns <= to_later_ns ? after - 1 : after);
  return TRUE;
}

gint64
trc_measure_self_time (const TrcModel *model, const TrcMark *mark, GCancellable *cancellable)
{
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (TrcMarkId));
  gint64 self_ns = trc_range_get_length (mark->time);
  gint64 covered_until_ns = mark->time.begin_ns;

  /* Not the next lane alone: where marks overlap, a child can lie further down. */
  for (guint depth = mark->depth + 1;
       is_in_stack (mark, depth) && !g_cancellable_is_cancelled (cancellable); depth++)
    {
      const TrcLane *lane = &mark->row->lanes[depth];

      for (TrcRun run = find_inside (model, lane, mark->time); run.first < run.end; run.first++)
        g_array_append_vals (ids, &(TrcMarkId){ trc_lane_get_mark (lane, run.first) }, 1);
    }

  trc_marks_sort_by_begin (&model->marks, (TrcMarkId *) ids->data, ids->len, cancellable);

  for (guint i = 0; i < ids->len; i++)
    {
      TrcRange time = trc_marks_get_time (&model->marks, g_array_index (ids, TrcMarkId, i));

      self_ns -= MAX (0, time.end_ns - MAX (time.begin_ns, covered_until_ns));
      covered_until_ns = MAX (covered_until_ns, time.end_ns);
    }

  return self_ns;
}
