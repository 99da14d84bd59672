#include "analysis/trc-matches.h"

#include "analysis/filter/trc-filter.h"
#include "model/trc-pyramid.h"

typedef struct
{
  TrcMatches *matches;
  const TrcModel *model;
  GArray *lanes; /* TrcLaneEntry, also for rows of events. */
  GCancellable *cancellable;
} Indexing;

static guint64 *
new_bits (gsize n_bits)
{
  return g_new0 (guint64, n_bits / 64 + 1);
}

TrcMatches *
trc_matches_new (const TrcModel *model)
{
  TrcMatches *self = g_atomic_rc_box_new0 (TrcMatches);

  self->marks = new_bits (model->n_marks);
  self->events = trc_event_bits_new (model->marks.store);
  self->n_rows = model->rows->len;
  self->samples = g_new0 (guint64 *, self->n_rows);

  for (guint i = 0; i < self->n_rows; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      if (row->type == TRC_ROW_COUNTER)
        self->samples[i] = new_bits (row->counter->length);
    }

  return self;
}

static void
finalize (gpointer data)
{
  TrcMatches *self = data;

  for (guint i = 0; i < self->n_rows; i++)
    {
      g_free (self->samples[i]);
      if (self->lanes != NULL)
        g_array_unref (self->lanes[i]);
    }

  g_clear_pointer (&self->filter, trc_filter_unref);
  g_free (self->lanes);
  g_free (self->n_samples);
  g_free (self->samples);
  g_free (self->events);
  g_free (self->marks);
}

TrcMatches *
trc_matches_ref (const TrcMatches *self)
{
  return self != NULL ? g_atomic_rc_box_acquire ((TrcMatches *) self) : NULL;
}

void
trc_matches_unref (TrcMatches *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, finalize);
}

TrcLaneEntry
trc_model_get_lane_entry (const TrcModel *model, const TrcRow *row, guint depth)
{
  return (TrcLaneEntry){ row, depth,
                         row->type == TRC_ROW_MARKS
                             ? trc_model_get_mark_number (model, &(TrcMark){ row, depth })
                             : 0 };
}

static void
fill_lane (guint job, gpointer user_data)
{
  const Indexing *indexing = user_data;
  const TrcLaneEntry *entry = &g_array_index (indexing->lanes, TrcLaneEntry, job);
  const TrcLane *whole = &entry->row->lanes[entry->depth];
  TrcLane *lane =
      &g_array_index (indexing->matches->lanes[entry->row->index], TrcLane, entry->depth);
  g_autofree TrcMarkId *ids = g_new (TrcMarkId, MIN (whole->length, TRC_PAGE_LENGTH));
  guint n_ids = 0;

  for (guint i = 0; i < whole->length; i++)
    {
      if (trc_matches_has_in_lane (indexing->matches, indexing->model, entry, i))
        ids[n_ids++] = trc_lane_get_mark (whole, i);

      if (n_ids == TRC_PAGE_LENGTH || (n_ids > 0 && i + 1 == whole->length))
        {
          if (g_cancellable_is_cancelled (indexing->cancellable))
            return;
          trc_lane_add_page (lane, &indexing->model->marks, ids, n_ids);
          n_ids = 0;
        }
    }
}

void
trc_matches_add_lanes (TrcMatches *self, const TrcModel *model, GCancellable *cancellable)
{
  g_autoptr (GArray) lanes = g_array_new (FALSE, FALSE, sizeof (TrcLaneEntry));

  self->lanes = g_new (GArray *, self->n_rows);
  self->n_samples = g_new0 (guint, self->n_rows);

  for (guint i = 0; i < self->n_rows; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      self->lanes[i] = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (TrcLane)), row->n_lanes);
      g_array_set_clear_func (self->lanes[i], (GDestroyNotify) trc_lane_clear);

      for (guint word = 0; row->type == TRC_ROW_COUNTER && word <= row->counter->length / 64;
           word++)
        self->n_samples[i] += (guint) __builtin_popcountll (self->samples[i][word]);

      for (guint depth = 0; depth < row->n_lanes; depth++)
        {
          TrcLaneEntry entry = trc_model_get_lane_entry (model, row, depth);

          g_array_append_val (lanes, entry);
        }
    }

  trc_run_jobs (lanes->len, fill_lane, &(Indexing){ self, model, lanes, cancellable }, cancellable);
}

void
trc_matches_prefer (const TrcMatches *self,
                    const TrcModel *model,
                    gint64 time_ns,
                    gint64 reach_ns,
                    TrcMark *mark)
{
  const TrcLane *lane = trc_matches_get_lane (self, mark->row, mark->depth);
  gint64 least_ns = reach_ns;
  guint after;

  if (self == NULL || trc_range_get_length (mark->time) > reach_ns)
    return;

  after = trc_lane_find_after (lane, &model->marks, time_ns);
  for (guint i = MAX (after, 1) - 1; i <= after && i < lane->length; i++)
    {
      TrcMarkId id = trc_lane_get_mark (lane, i);
      TrcRange time = trc_marks_get_time (&model->marks, id);
      gint64 distance_ns = MAX (time.begin_ns - time_ns, time_ns - time.end_ns);

      if (distance_ns <= least_ns)
        {
          least_ns = distance_ns;
          *mark = trc_model_locate_mark (model, id);
        }
    }
}
