#include "analysis/compare/trc-comparison.h"

#include <math.h>

#include "analysis/compare/trc-rank-test.h"
#include "analysis/frames/trc-frame-summary.h"

/* The chance that any name at all is called changed when none has. */
#define SIGNIFICANCE 0.01

/* About what it takes to read the clock twice. */
#define LEAST_CHANGE_NS 50

typedef struct
{
  GPtrArray *changes; /* Those with enough marks. */
  double least_change;
  GCancellable *cancellable;
} Trial;

static void
add_change (TrcComparison *self,
            const TrcStatistic *before,
            const TrcStatistic *after,
            gboolean is_of_frames)
{
  TrcChange change = {
    .name = after != NULL ? after->name : before->name,
    .sides = { before, after },
    .ratio = NAN,
    .p = 1,
    .verdict = before == NULL  ? TRC_VERDICT_NEW
               : after == NULL ? TRC_VERDICT_GONE
                               : TRC_VERDICT_SAME,
    .is_of_frames = is_of_frames,
  };
  gint64 before_ns = trc_change_get_median (&change, TRC_BEFORE);
  gint64 after_ns = trc_change_get_median (&change, TRC_AFTER);

  if (before_ns != TRC_TIME_NONE && after_ns != TRC_TIME_NONE)
    change.ratio = before_ns == after_ns ? 1
                   : before_ns == 0      ? INFINITY
                                         : (double) after_ns / (double) before_ns;

  change.has_too_few = before != NULL && after != NULL &&
                       trc_get_least_p (before->n_timed, after->n_timed) > SIGNIFICANCE;
  g_array_append_val (self->changes, change);
}

static void
pair_names (TrcComparison *self)
{
  const GPtrArray *before = self->statistics[TRC_BEFORE]->lines;
  const GPtrArray *after = self->statistics[TRC_AFTER]->lines;
  g_autoptr (GHashTable) unpaired = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTableIter iter;
  gpointer gone;

  for (guint i = 0; i < before->len; i++)
    g_hash_table_insert (unpaired, ((TrcStatistic *) before->pdata[i])->name, before->pdata[i]);

  for (guint i = 0; i < after->len; i++)
    {
      const TrcStatistic *line = after->pdata[i];
      gpointer partner = NULL;

      g_hash_table_steal_extended (unpaired, line->name, NULL, &partner);
      add_change (self, partner, line, FALSE);
    }

  g_hash_table_iter_init (&iter, unpaired);
  while (g_hash_table_iter_next (&iter, NULL, &gone))
    add_change (self, gone, NULL, FALSE);
}

static const TrcStatistic *
measure_frames (TrcComparison *self, const TrcFrameSource *source, TrcRange range)
{
  TrcStatistic *statistic = trc_statistic_new (source->name);

  for (TrcRun run = trc_frame_source_find_frames (source, range); run.first < run.end; run.first++)
    {
      const TrcSample *frame = trc_counter_get_sample (source->frames, run.first);

      trc_statistic_add_mark (statistic, frame->event, frame->integer);
    }

  trc_statistic_finish (statistic);
  g_ptr_array_add (self->frames, statistic);
  return statistic;
}

/* A source's name may hold a process id, which differs from run to run. */
static const TrcFrameSource *
take_partner (GPtrArray *unpaired, const TrcFrameSource *source)
{
  guint best = G_MAXUINT;

  for (guint i = unpaired->len; i-- > 0;)
    {
      const TrcFrameSource *other = unpaired->pdata[i];

      if (g_str_equal (other->name, source->name))
        return g_ptr_array_steal_index (unpaired, i);
      if (g_str_equal (other->mark->text, source->mark->text) &&
          g_str_equal (other->output, source->output) &&
          (other->row->process->command_line == NULL ||
           source->row->process->command_line == NULL ||
           g_str_equal (other->row->process->command_line, source->row->process->command_line)))
        best = i;
    }

  return best != G_MAXUINT ? g_ptr_array_steal_index (unpaired, best) : NULL;
}

static void
pair_frames (TrcComparison *self, const TrcComparand *before, const TrcComparand *after)
{
  g_autoptr (GPtrArray) unpaired = g_ptr_array_new ();

  g_ptr_array_extend (unpaired, before->frames->sources, NULL, NULL);

  for (guint i = 0; i < after->frames->sources->len; i++)
    {
      const TrcFrameSource *source = after->frames->sources->pdata[i];
      const TrcFrameSource *partner = take_partner (unpaired, source);

      if (partner != NULL)
        add_change (self, measure_frames (self, partner, before->range),
                    measure_frames (self, source, after->range), TRUE);
    }
}

/* Sets p only for a change that is large enough to matter, and that the ranks bear out. */
static void
test_change (guint index, gpointer user_data)
{
  const Trial *trial = user_data;
  TrcChange *change = trial->changes->pdata[index];
  const TrcStatistic *before = change->sides[TRC_BEFORE], *after = change->sides[TRC_AFTER];
  gint64 shift_ns = after->figures_ns[TRC_FIGURE_P50] - before->figures_ns[TRC_FIGURE_P50];
  TrcRankTest test;

  if (fabs (change->ratio - 1) < trial->least_change || ABS (shift_ns) < LEAST_CHANGE_NS)
    return;

  test = trc_test_ranks (before->durations_ns, before->n_timed, after->durations_ns, after->n_timed,
                         trial->cancellable);
  if (test.second_is_larger == (shift_ns > 0))
    change->p = test.p;
}

static int
compare_chances (gconstpointer data_a, gconstpointer data_b)
{
  const TrcChange *a = *(TrcChange *const *) data_a, *b = *(TrcChange *const *) data_b;

  return (a->p > b->p) - (a->p < b->p);
}

/* Holm's method. Names with too few marks cannot raise a false alarm, so they do not count. */
static void
judge (TrcComparison *self, double least_change, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) tested = g_ptr_array_new ();
  guint n_left;

  for (guint i = 0; i < self->changes->len; i++)
    {
      TrcChange *change = &g_array_index (self->changes, TrcChange, i);

      if (change->verdict == TRC_VERDICT_SAME && !change->has_too_few)
        g_ptr_array_add (tested, change);
    }

  trc_run_jobs (tested->len, test_change, &(Trial){ tested, least_change, cancellable },
                cancellable);
  g_ptr_array_sort (tested, compare_chances);

  n_left = tested->len;
  for (guint i = 0; i < tested->len; i++)
    {
      TrcChange *change = tested->pdata[i];

      if (change->p * n_left <= SIGNIFICANCE)
        {
          change->verdict = change->ratio > 1 ? TRC_VERDICT_SLOWER : TRC_VERDICT_FASTER;
          n_left--;
        }
      else
        change->has_too_few = n_left * trc_get_least_p (change->sides[TRC_BEFORE]->n_timed,
                                                        change->sides[TRC_AFTER]->n_timed) >
                              SIGNIFICANCE;
    }
}

/* Twice as slow is as large a change as twice as fast. What is new or gone goes by its total. */
static double
get_size (const TrcChange *self)
{
  if (self->verdict == TRC_VERDICT_NEW || self->verdict == TRC_VERDICT_GONE)
    return (double) self->sides[self->verdict == TRC_VERDICT_NEW ? TRC_AFTER : TRC_BEFORE]
        ->figures_ns[TRC_FIGURE_TOTAL];

  return isnan (self->ratio) ? 0 : self->ratio == 0 ? INFINITY : MAX (self->ratio, 1 / self->ratio);
}

static int
compare_changes (gconstpointer data_a, gconstpointer data_b)
{
  const TrcChange *a = data_a, *b = data_b;

  if (MAX (a->verdict, TRC_VERDICT_FASTER) != MAX (b->verdict, TRC_VERDICT_FASTER))
    return a->verdict < b->verdict ? -1 : 1;
  if (get_size (a) != get_size (b))
    return get_size (a) > get_size (b) ? -1 : 1;
  if (a->is_of_frames != b->is_of_frames)
    return a->is_of_frames ? 1 : -1;

  return strcmp (a->name, b->name);
}

TrcComparison *
trc_comparison_new (const TrcComparand sides[2], double least_change, GCancellable *cancellable)
{
  g_autoptr (TrcComparison) self = g_atomic_rc_box_new0 (TrcComparison);

  self->changes = g_array_new (FALSE, FALSE, sizeof (TrcChange));
  self->frames = g_ptr_array_new_with_free_func ((GDestroyNotify) trc_statistic_free);
  self->statistics[TRC_BEFORE] = trc_statistics_ref (sides[TRC_BEFORE].statistics);
  self->statistics[TRC_AFTER] = trc_statistics_ref (sides[TRC_AFTER].statistics);

  pair_names (self);
  if (sides[TRC_BEFORE].frames != NULL && sides[TRC_AFTER].frames != NULL)
    pair_frames (self, &sides[TRC_BEFORE], &sides[TRC_AFTER]);

  judge (self, least_change, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  g_array_sort (self->changes, compare_changes);
  for (guint i = 0; i < self->changes->len; i++)
    self->n_by_verdict[g_array_index (self->changes, TrcChange, i).verdict]++;

  return g_steal_pointer (&self);
}

TrcComparison *
trc_comparison_ref (TrcComparison *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
finalize (gpointer data)
{
  TrcComparison *self = data;

  g_array_unref (self->changes);
  g_ptr_array_unref (self->frames);
  trc_statistics_unref (self->statistics[TRC_BEFORE]);
  trc_statistics_unref (self->statistics[TRC_AFTER]);
}

void
trc_comparison_unref (TrcComparison *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}
