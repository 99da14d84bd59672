#include "analysis/statistics/trc-rank.h"

#include <glib/gi18n.h>

#include "analysis/trc-series.h"

gboolean
trc_has_rank (const TrcModel *model, const TrcMark *mark)
{
  return mark->row->type == TRC_ROW_MARKS && mark->row->kind != TRC_ROW_KIND_SUMMARY &&
         !mark->is_open && !trc_model_is_early (model, mark) &&
         trc_range_get_length (mark->time) > 0;
}

static const char *
get_if_named (const TrcSignature *signature, gpointer name)
{
  return signature->name == name ? signature->name->text : NULL;
}

TrcRank
trc_find_rank (const TrcModel *model, const TrcMark *mark, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) all =
      trc_list_series (model, get_if_named, (gpointer) mark->signature->name, cancellable);
  g_autoptr (TrcStatistic) namesakes = trc_statistic_new ("");
  TrcRank self = { .duration_ns = trc_range_get_length (mark->time), .longest = mark->id };

  self.longest_ns = self.duration_ns;

  for (guint i = 0; i < all->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcSeries *series = all->pdata[i];

      for (guint k = 0; k < series->marks->len && series->row->kind != TRC_ROW_KIND_SUMMARY; k++)
        {
          TrcMarkId id = g_array_index (series->marks, TrcMarkId, k);
          gint64 duration_ns = trc_range_get_length (trc_marks_get_time (&model->marks, id));

          trc_statistic_add_mark (namesakes, id, duration_ns);
          self.n_longer += duration_ns > self.duration_ns;
          self.n_shorter += duration_ns < self.duration_ns;
          self.longest = duration_ns > self.longest_ns ? id : self.longest;
          self.longest_ns = MAX (self.longest_ns, duration_ns);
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
    return g_strdup (_ ("The only one of its name"));
  if (self->n_longer == 0 && self->n_shorter == 0)
    return g_strdup (_ ("As long as all the others"));
  if (self->n_longer == 0)
    return g_strdup (_ ("The longest of its name"));
  if (self->n_shorter == 0)
    return g_strdup (_ ("The shortest of its name"));
  if (self->n_shorter >= self->n_longer)
    return g_strdup_printf (_ ("Longer than %u%% of the others"),
                            (guint) (100 * (guint64) self->n_shorter / n_others));

  return g_strdup_printf (_ ("Shorter than %u%% of the others"),
                          (guint) (100 * (guint64) self->n_longer / n_others));
}
