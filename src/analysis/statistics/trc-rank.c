#include "analysis/statistics/trc-rank.h"

#include <glib/gi18n.h>

#include "analysis/statistics/trc-serial-names.h"

gboolean
trc_has_rank (const TrcModel *model, const TrcMark *mark)
{
  return mark->row->type == TRC_ROW_MARKS && mark->row->kind != TRC_ROW_KIND_SUMMARY &&
         !mark->is_open && !trc_model_is_early (model, mark) &&
         trc_range_get_length (mark->time) > 0;
}

static void
add_namesake (TrcRank *self, TrcStatistic *namesakes, TrcMarkId id, gint64 duration_ns)
{
  trc_statistic_add_mark (namesakes, id, duration_ns);
  self->n_longer += duration_ns > self->duration_ns;
  self->n_shorter += duration_ns < self->duration_ns;
  self->longest = duration_ns > self->longest_ns ? id : self->longest;
  self->longest_ns = MAX (self->longest_ns, duration_ns);
}

/* By signature: whether its marks go by the name of @mark, but for a serial number. */
static guint8 *
find_namesakes (const TrcModel *model, const TrcMark *mark, GCancellable *cancellable)
{
  const GPtrArray *signatures = model->marks.store->signatures;
  g_autoptr (TrcSerialNames) serial_names = trc_serial_names_new (model, cancellable);
  const char *series = trc_serial_names_lookup (serial_names, mark->signature->id);
  guint8 *is_namesake = g_new (guint8, signatures->len);

  for (guint i = 0; i < signatures->len; i++)
    is_namesake[i] = series != NULL ? trc_serial_names_lookup (serial_names, i) == series
                                    : ((const TrcSignature *) signatures->pdata[i])->name ==
                                          mark->signature->name;

  return is_namesake;
}

/* By the index of a row: whether it has namesakes that can be ranked. */
static guint8 *
find_rows_with (const TrcModel *model, const guint8 *is_namesake)
{
  const GPtrArray *signatures = model->marks.store->signatures;
  guint8 *has_name = g_new0 (guint8, model->rows->len);

  for (guint i = 0; i < signatures->len; i++)
    {
      const TrcRow *row = model->rows_by_signature[i];

      if (row != NULL && row->kind != TRC_ROW_KIND_SUMMARY && is_namesake[i])
        has_name[row->index] = TRUE;
    }

  return has_name;
}

TrcRank
trc_find_rank (const TrcModel *model,
               const TrcSelection *selection,
               const TrcMark *mark,
               GCancellable *cancellable)
{
  const TrcMarks *marks = &model->marks;
  g_autofree guint8 *is_namesake = find_namesakes (model, mark, cancellable);
  g_autofree guint8 *has_name = find_rows_with (model, is_namesake);
  g_autoptr (TrcStatistic) namesakes = trc_statistic_new ("");
  TrcRank self = { .duration_ns = trc_range_get_length (mark->time), .longest = mark->id };

  add_namesake (&self, namesakes, mark->id, self.duration_ns);

  for (guint i = 0; i < model->lanes->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcLaneEntry *entry = &g_array_index (model->lanes, TrcLaneEntry, i);

      if (!has_name[entry->row->index])
        continue;

      for (TrcRun run = trc_selection_find_marks (selection, model, entry->row, entry->depth);
           run.first < run.end; run.first++)
        {
          TrcMarkId id = trc_lane_get_mark (&entry->row->lanes[entry->depth], run.first);
          TrcRange time;

          if (id == mark->id || !is_namesake[trc_marks_get_signature_id (marks, id)] ||
              !trc_matches_has_mark (selection->matches, entry->first_number + run.first))
            continue;

          time = trc_marks_get_time (marks, id);
          if (!trc_marks_is_open (marks, id) && trc_range_contains (model->time, time.begin_ns))
            add_namesake (&self, namesakes, id, trc_range_get_length (time));
        }
    }

  trc_statistic_finish (namesakes);
  self.n_namesakes = namesakes->n_timed;
  self.median_ns = namesakes->figures_ns[TRC_FIGURE_P50];
  self.histogram = trc_histogram_new (namesakes, NULL);
  return self;
}

char *
trc_rank_describe (const TrcRank *self)
{
  guint64 n_others = self->n_namesakes - 1;

  if (n_others == 0)
    /* Translators: this is about a mark, among those of the same name. */
    return g_strdup (_ ("No other mark has this name"));
  if (self->n_longer == 0 && self->n_shorter == 0)
    return g_strdup (_ ("As long as all the others"));
  if (self->n_longer == 0)
    return g_strdup (_ ("Longer than all others with this name"));
  if (self->n_shorter == 0)
    return g_strdup (_ ("Shorter than all others with this name"));
  if (self->n_shorter >= self->n_longer)
    return g_strdup_printf (_ ("Longer than %u%% of the others"),
                            (guint) (100 * (guint64) self->n_shorter / n_others));

  return g_strdup_printf (_ ("Shorter than %u%% of the others"),
                          (guint) (100 * (guint64) self->n_longer / n_others));
}
