#include "analysis/statistics/trc-counter-statistics.h"

#include <math.h>

/* Returns FALSE if the counter has no value in @range. */
static gboolean
sum_up (TrcCounterStatistic *self, TrcRange range, const TrcMatches *matches)
{
  const TrcCounter *counter = self->row->counter;
  guint first = trc_counter_find_after (counter, range.begin_ns - 1);
  guint end = trc_counter_find_after (counter, range.end_ns);
  long double area = 0, sum = 0;
  guint n_finite = 0;

  if (first > 0 && trc_counter_find_after (counter, range.begin_ns) == first)
    first--;

  for (guint i = first; i < end; i++)
    {
      const TrcCounterSample *sample = trc_counter_get_sample (counter, i);
      gint64 until_ns =
          i + 1 < end ? trc_counter_get_sample (counter, i + 1)->time_ns : range.end_ns;
      gint64 held_ns = until_ns - MAX (sample->time_ns, range.begin_ns);
      double value = trc_counter_sample_get_value (sample);

      if (!trc_matches_has_sample (matches, self->row, i))
        continue;

      self->count += sample->time_ns >= range.begin_ns;
      if (!isfinite (value))
        continue;

      self->least = fmin (self->least, value);
      self->greatest = fmax (self->greatest, value);
      area += (long double) value * held_ns;
      self->held_ns += held_ns;
      sum += value;
      n_finite++;
    }

  if (n_finite > 0)
    self->mean = (double) (self->held_ns > 0 ? area / self->held_ns : sum / n_finite);

  return self->count > 0 || n_finite > 0;
}

GArray *
trc_list_counter_statistics (const TrcModel *model,
                             const TrcSelection *selection,
                             GCancellable *cancellable)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (TrcCounterStatistic));

  /* A sample that is stamped before the capture began holds only from then. */
  TrcRange range = { MAX (selection->range.begin_ns, model->time.begin_ns),
                     MIN (selection->range.end_ns, model->time.end_ns) };

  for (guint i = 0; i < model->rows->len && range.begin_ns <= range.end_ns; i++)
    {
      TrcCounterStatistic statistic = { model->rows->pdata[i], 0, NAN, NAN, NAN };

      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      if (statistic.row->type == TRC_ROW_COUNTER &&
          trc_selection_has_row (selection, statistic.row) &&
          sum_up (&statistic, range, selection->matches))
        g_array_append_val (list, statistic);
    }

  return g_steal_pointer (&list);
}
