#include "analysis/filter/trc-hits.h"

#include "base/trc-sort.h"

static guint64
get_id_key (guint32 id, gpointer user_data)
{
  return id;
}

GArray *
trc_list_hits (const TrcModel *model,
               const TrcMatches *sought,
               const TrcSelection *selection,
               GCancellable *cancellable)
{
  GArray *hits = g_array_new (FALSE, FALSE, sizeof (TrcMarkId));

  for (guint i = 0; i < model->rows->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      for (guint depth = 0; depth < row->n_lanes; depth++)
        {
          TrcLaneEntry lane = trc_model_get_lane_entry (model, row, depth);
          TrcRun run = trc_selection_find_marks (selection, model, row, depth);

          for (guint index = run.first; index < run.end; index++)
            if (trc_matches_has_in_lane (sought, model, &lane, index) &&
                trc_matches_has_in_lane (selection->matches, model, &lane, index))
              g_array_append_vals (
                  hits, &(TrcMarkId){ trc_lane_get_mark (&row->lanes[depth], index) }, 1);
        }
    }

  /* Ties are by id, so that any one of them can be found by bisection. */
  trc_sort_by_key ((TrcMarkId *) hits->data, hits->len, get_id_key, NULL, cancellable);
  trc_marks_sort_by_begin (&model->marks, (TrcMarkId *) hits->data, hits->len, cancellable);
  return hits;
}

static gboolean
goes_before (const TrcModel *model, TrcMarkId id, gint64 time_ns, TrcMarkId mark)
{
  gint64 begin_ns = trc_marks_get_time (&model->marks, id).begin_ns;

  return begin_ns < time_ns || (begin_ns == time_ns && id < mark);
}

static guint
count_before (const GArray *hits, const TrcModel *model, gint64 time_ns, TrcMarkId mark)
{
  return TRC_COUNT_WHILE (i, hits->len,
                          goes_before (model, g_array_index (hits, TrcMarkId, i), time_ns, mark));
}

guint
trc_hits_find_first (const GArray *hits, const TrcModel *model, gint64 time_ns)
{
  return count_before (hits, model, time_ns, 0);
}

gboolean
trc_hits_find_mark (const GArray *hits, const TrcModel *model, TrcMarkId mark, guint *index)
{
  *index = count_before (hits, model, trc_marks_get_time (&model->marks, mark).begin_ns, mark);
  return *index < hits->len && g_array_index (hits, TrcMarkId, *index) == mark;
}
