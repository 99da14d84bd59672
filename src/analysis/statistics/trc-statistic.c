#include "analysis/statistics/trc-statistic.h"

#include "base/trc-sort.h"

TrcStatistic *
trc_statistic_new (const char *name)
{
  gsize size = strlen (name) + 1;
  TrcStatistic *self = g_malloc0 (sizeof *self + size);

  memcpy (self->name, name, size);
  for (TrcFigure figure = TRC_FIGURE_MIN; figure < TRC_N_FIGURES; figure++)
    self->figures_ns[figure] = TRC_TIME_NONE;
  return self;
}

void
trc_statistic_free (TrcStatistic *self)
{
  g_free (self->durations_ns);
  g_free (self->marks);
  g_free (self);
}

void
trc_statistic_reserve (TrcStatistic *self, guint n_more)
{
  self->capacity = MAX (self->capacity, self->n_timed + n_more);
  self->durations_ns = g_renew (gint64, self->durations_ns, self->capacity);
  self->marks = g_renew (TrcMarkId, self->marks, self->capacity);
}

void
trc_statistic_merge (TrcStatistic *self, const TrcStatistic *other)
{
  trc_statistic_reserve (self, other->n_timed);
  for (guint i = 0; i < other->n_timed; i++)
    trc_statistic_add_mark (self, other->marks[i], other->durations_ns[i]);

  self->count += other->count - other->n_timed;
  trc_statistic_add_time (self, TRC_FIGURE_TOTAL, other->figures_ns[TRC_FIGURE_TOTAL]);
  trc_statistic_add_time (self, TRC_FIGURE_SELF, other->figures_ns[TRC_FIGURE_SELF]);
}

void
trc_statistic_finish (TrcStatistic *self)
{
  gint64 least_ns = G_MAXINT64, greatest_ns = 0;

  if (self->n_timed == 0)
    return;

  for (guint i = 0; i < self->n_timed; i++)
    {
      least_ns = MIN (least_ns, self->durations_ns[i]);
      greatest_ns = MAX (greatest_ns, self->durations_ns[i]);
    }

  self->figures_ns[TRC_FIGURE_MIN] = least_ns;
  self->figures_ns[TRC_FIGURE_P50] = trc_select_percentile (self->durations_ns, self->n_timed, 50);
  self->figures_ns[TRC_FIGURE_P95] = trc_select_percentile (self->durations_ns, self->n_timed, 95);
  self->figures_ns[TRC_FIGURE_P99] = trc_select_percentile (self->durations_ns, self->n_timed, 99);
  self->figures_ns[TRC_FIGURE_MAX] = greatest_ns;
}

static guint64
get_longest_first_key (guint32 index, gpointer durations_ns)
{
  return ~(guint64) ((const gint64 *) durations_ns)[index];
}

GArray *
trc_statistic_list_marks (const TrcStatistic *self, TrcRange durations, GCancellable *cancellable)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < self->n_timed; i++)
    if (trc_range_contains (durations, self->durations_ns[i]))
      g_array_append_val (list, i);

  trc_sort_by_key ((guint32 *) list->data, list->len, get_longest_first_key, self->durations_ns,
                   cancellable);
  for (guint i = 0; i < list->len; i++)
    g_array_index (list, TrcMarkId, i) = self->marks[g_array_index (list, guint32, i)];

  return list;
}

char *
trc_format_figure (gint64 time_ns)
{
  return time_ns != TRC_TIME_NONE ? trc_format_duration (time_ns) : g_strdup ("–");
}
