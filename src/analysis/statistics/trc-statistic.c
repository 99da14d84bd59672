#include "analysis/statistics/trc-statistic.h"

#include "base/trc-memory.h"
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

static void
copy_marks (TrcStatistic *self,
            guint at,
            const gint64 *durations_ns,
            const TrcMarkId *marks,
            guint length)
{
  if (length == 0)
    return;

  memcpy (self->durations_ns + at, durations_ns, length * sizeof *durations_ns);
  memcpy (self->marks + at, marks, length * sizeof *marks);
}

void
trc_statistic_reserve (TrcStatistic *self, guint n_more)
{
  gint64 *old_durations_ns = self->durations_ns;
  TrcMarkId *old_marks = self->marks;

  if (self->n_timed + n_more <= self->capacity)
    return;

  /* Not with realloc(), which would break the huge pages up. */
  self->capacity = self->n_timed + n_more;
  self->durations_ns = trc_new_large (gint64, self->capacity);
  self->marks = trc_new_large (TrcMarkId, self->capacity);
  copy_marks (self, 0, old_durations_ns, old_marks, self->n_timed);
  g_free (old_durations_ns);
  g_free (old_marks);
}

void
trc_statistic_merge (TrcStatistic *self, const TrcStatistic *other)
{
  trc_statistic_reserve (self, other->n_timed);
  copy_marks (self, self->n_timed, other->durations_ns, other->marks, other->n_timed);

  self->n_timed += other->n_timed;
  self->count += other->count;
  self->n_open += other->n_open;
  self->longest_open_ns = MAX (self->longest_open_ns, other->longest_open_ns);
  trc_statistic_add_time (self, TRC_FIGURE_TOTAL, other->figures_ns[TRC_FIGURE_TOTAL]);
  trc_statistic_add_time (self, TRC_FIGURE_SELF, other->figures_ns[TRC_FIGURE_SELF]);
}

void
trc_statistic_finish (TrcStatistic *self)
{
  static const guint percents[TRC_N_FIGURES - TRC_FIGURE_MIN] = { 0, 50, 95, 99, 100 };

  if (self->n_timed > 0)
    trc_select_percentiles (self->durations_ns, self->n_timed, percents,
                            &self->figures_ns[TRC_FIGURE_MIN], G_N_ELEMENTS (percents));
}

TrcMarkId
trc_statistic_find_longest (const TrcStatistic *self)
{
  for (guint i = 0; i < self->n_timed; i++)
    if (self->durations_ns[i] == self->figures_ns[TRC_FIGURE_MAX])
      return self->marks[i];

  return TRC_MARK_NONE;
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
