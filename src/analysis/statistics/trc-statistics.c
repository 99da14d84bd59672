#include "analysis/statistics/trc-statistics.h"

#include <glib/gi18n.h>

#include "analysis/statistics/trc-tally-private.h"

#define MAX_SHARES 8u
#define N_FINISHING_JOBS 64u

/* Each core tallies a share of the lanes into lines of its own, which are then merged. */
typedef struct
{
  const TrcModel *model;
  const TrcSelection *selection;
  const TrcStatisticsOptions *options;
  const TrcSerialNames *serial_names;
  TrcProgress *progress;
  GCancellable *cancellable;
  guint first_lanes[MAX_SHARES + 1];
  TrcStatistics shares[MAX_SHARES];
} Work;

static guint
share_out (Work *self)
{
  const GArray *lanes = self->model->lanes;
  guint n_wanted = MIN (g_get_num_processors (), MAX_SHARES);
  guint n_shares = 0;

  if (self->options->counted == TRC_COUNT_REQUESTS)
    return 1;

  for (guint i = 0; i < lanes->len; i++)
    {
      const TrcLaneEntry *entry = &g_array_index (lanes, TrcLaneEntry, i);

      /* A share begins a little early, so that two rows of nearly equal length get one each. */
      if (n_shares < n_wanted && trc_lane_entry_is_top (entry) &&
          entry->first_number >= (n_shares - 0.2) * self->model->n_marks / n_wanted)
        self->first_lanes[n_shares++] = i;
    }

  self->first_lanes[n_shares] = lanes->len;
  return n_shares;
}

static void
tally_share (guint index, gpointer user_data)
{
  Work *self = user_data;

  trc_tally_lanes (self->model, self->selection, self->options, self->serial_names,
                   (TrcRun){ self->first_lanes[index], self->first_lanes[index + 1] },
                   &self->shares[index], self->progress, self->cancellable);
}

/* Takes over the lines of @share. */
static void
merge_share (TrcStatistics *self, GHashTable *by_name, const TrcStatistics *share)
{
  for (guint i = 0; i < share->lines->len; i++)
    {
      TrcStatistic *line = share->lines->pdata[i];
      TrcStatistic *known = g_hash_table_lookup (by_name, line->name);

      if (known != NULL)
        {
          trc_statistic_merge (known, line);
          trc_statistic_free (line);
        }
      else
        {
          g_hash_table_insert (by_name, line->name, line);
          g_ptr_array_add (self->lines, line);
        }
    }

  self->n_marks += share->n_marks;
  self->n_open += share->n_open;
  self->n_without_field += share->n_without_field;
  self->n_summaries += share->n_summaries;
  g_ptr_array_unref (share->lines);
}

static void
finish_lines (guint index, gpointer user_data)
{
  const GPtrArray *lines = user_data;

  for (guint i = index; i < lines->len; i += N_FINISHING_JOBS)
    trc_statistic_finish (lines->pdata[i]);
}

static int
compare_lines (gconstpointer data_a, gconstpointer data_b)
{
  const TrcStatistic *a = *(TrcStatistic *const *) data_a, *b = *(TrcStatistic *const *) data_b;

  if (a->figures_ns[TRC_FIGURE_TOTAL] != b->figures_ns[TRC_FIGURE_TOTAL])
    return a->figures_ns[TRC_FIGURE_TOTAL] > b->figures_ns[TRC_FIGURE_TOTAL] ? -1 : 1;

  return strcmp (a->name, b->name);
}

TrcStatistics *
trc_statistics_new (const TrcModel *model,
                    const TrcSelection *selection,
                    TrcStatisticsOptions options,
                    TrcProgress *progress,
                    GCancellable *cancellable)
{
  g_autoptr (TrcStatistics) self = g_atomic_rc_box_new0 (TrcStatistics);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (TrcSerialNames) serial_names =
      options.joins_serial_names && trc_is_by_name (options.by)
          ? trc_serial_names_new (model, cancellable)
          : NULL;
  TrcProgress unwatched = { 0 };
  Work work = {
    model, selection, &options, serial_names, progress != NULL ? progress : &unwatched, cancellable
  };
  guint n_shares = share_out (&work);

  self->lines = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_statistic_free);

  trc_run_jobs (n_shares, tally_share, &work, NULL);
  for (guint i = 0; i < n_shares; i++)
    merge_share (self, by_name, &work.shares[i]);

  trc_run_jobs (N_FINISHING_JOBS, finish_lines, self->lines, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  g_ptr_array_sort (self->lines, compare_lines);
  return g_steal_pointer (&self);
}

TrcStatistics *
trc_statistics_ref (TrcStatistics *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
finalize (gpointer self)
{
  g_ptr_array_unref (((TrcStatistics *) self)->lines);
}

void
trc_statistics_unref (TrcStatistics *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

gboolean
trc_has_thread_states (const TrcModel *model)
{
  for (guint i = 0; i < model->rows->len; i++)
    if (((const TrcRow *) model->rows->pdata[i])->kind == TRC_ROW_KIND_STATES)
      return TRUE;

  return FALSE;
}

gboolean
trc_has_requests (const TrcModel *model)
{
  for (guint i = 0; i < model->rows->len; i++)
    if (trc_row_holds_requests (model->rows->pdata[i]))
      return TRUE;

  return FALSE;
}

const char *
trc_get_line_title (const char *name)
{
  return *name != '\0' ? name : C_ ("name or value", "(empty)");
}
