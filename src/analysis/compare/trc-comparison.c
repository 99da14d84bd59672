#include "analysis/compare/trc-comparison-private.h"

/* The chance that any line at all is called slower when none is. For very few runs it is higher on
 * paper, since their noise is guessed with a wide margin. */
#define FALSE_ALARM_CHANCE 0.01
#define FALSE_ALARM_CHANCE_OF_FEW 0.04

/* A new name with fewer marks in all its runs may be a rare event that the others missed. */
#define MIN_FOR_NEW_WORK 3

/* The time in the marks of a run, by self times, so that none counts twice. */
typedef struct
{
  double all_ns[2];
  double added_ns; /* For runs of equal length. */
  double new_ns;   /* What names that only AFTER has add to that. */
  guint n_shared;  /* Lines. */
} Balance;

static gboolean
has_run (const TrcComparison *self, TrcRun among, const TrcRunFigures *run)
{
  for (guint i = among.first; i < among.end; i++)
    if (((const TrcRunFigures *) self->runs->pdata[i])->digest == run->digest)
      return TRUE;

  return FALSE;
}

/* Copies of one recording would make the runs seem free of noise. */
static void
add_runs (TrcComparison *self, GPtrArray *const sides[2])
{
  guint n_on_both = 0;

  for (TrcSide side = TRC_BEFORE; side <= TRC_AFTER; side++)
    for (guint i = 0; i < sides[side]->len; i++)
      {
        TrcRunFigures *run = sides[side]->pdata[i];

        if (has_run (self, trc_comparison_get_side (self, side), run))
          {
            self->n_copies += run->lines->len > 0 || run->n_stack_samples > 0;
            continue;
          }

        n_on_both +=
            side == TRC_AFTER && has_run (self, trc_comparison_get_side (self, TRC_BEFORE), run);
        g_ptr_array_add (self->runs, trc_run_figures_ref (run));
        self->n_runs[side]++;
      }

  self->is_of_itself = 2 * n_on_both == self->runs->len;
}

static gboolean
is_shared (const TrcChange *change)
{
  return change->verdict != TRC_VERDICT_NEW && change->verdict != TRC_VERDICT_GONE;
}

static double
get_added_time (const TrcComparison *self, const TrcChange *change)
{
  double before_ns = change->self_ns[TRC_BEFORE], after_ns = change->self_ns[TRC_AFTER];

  return trc_take_lesser (after_ns - before_ns, after_ns / exp (self->length_shift) - before_ns);
}

static gboolean
is_new_work (const TrcComparison *self, const TrcChange *change)
{
  guint64 n_marks = 0;

  for (guint i = 0; i < self->runs->len && change->verdict == TRC_VERDICT_NEW; i++)
    n_marks += change->lines[i] != NULL ? change->lines[i]->count : 0;

  return change->type == TRC_LINE_MARKS && n_marks >= MIN_FOR_NEW_WORK;
}

static Balance
find_balance (const TrcComparison *self)
{
  Balance balance = { 0 };

  for (guint i = 0; i < self->changes->len; i++)
    {
      const TrcChange *change = &g_array_index (self->changes, TrcChange, i);

      balance.all_ns[TRC_BEFORE] += change->self_ns[TRC_BEFORE];
      balance.all_ns[TRC_AFTER] += change->self_ns[TRC_AFTER];
      balance.added_ns += get_added_time (self, change);
      balance.new_ns += is_new_work (self, change) ? get_added_time (self, change) : 0;
      balance.n_shared += is_shared (change) ? 1 : 0;
    }

  return balance;
}

static void
judge_lines (TrcComparison *self, const Balance *balance, GCancellable *cancellable)
{
  double all_ns = MAX (balance->all_ns[TRC_BEFORE], 1);
  double chance =
      self->runs->len >= TRC_ENOUGH_RUNS ? FALSE_ALARM_CHANCE : FALSE_ALARM_CHANCE_OF_FEW;

  /* A name that was changed, or a new mark inside an old one, adds no time in all. */
  gboolean is_much_new = balance->all_ns[TRC_BEFORE] > 0 &&
                         MIN (balance->added_ns, balance->new_ns) > self->limit * all_ns;

  for (guint i = 0; i < self->changes->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TrcChange *change = &g_array_index (self->changes, TrcChange, i);

      /* Half of the allowed rate of false alarms is divided by time, so that many small names do
       * not hide a change in a large one. */
      if (is_shared (change))
        trc_change_judge (
            change, self,
            chance / 2 * (1.0 / balance->n_shared + change->self_ns[TRC_BEFORE] / all_ns), all_ns);
      else if (is_much_new && is_new_work (self, change))
        change->is_over_limit =
            get_added_time (self, change) * self->changes->len >= balance->new_ns;
      else if (change->verdict == TRC_VERDICT_GONE && change->type != TRC_LINE_MARKS)
        change->bars_pass = TRUE;

      trc_change_judge_unended (change, self);
    }

  self->overall_shift = log1p (MAX (balance->added_ns / all_ns, -0.999));
}

/* By time, or by count where the marks take none. */
static gboolean
is_mostly_unmeasured (const TrcComparison *self, const Balance *balance, TrcSide side)
{
  double lead = 0;

  for (guint i = 0; i < self->changes->len; i++)
    {
      const TrcChange *change = &g_array_index (self->changes, TrcChange, i);
      double weight = balance->all_ns[side] > 0 ? change->self_ns[side] : change->counts[side];

      if (change->type == TRC_LINE_MARKS)
        lead += change->is_unmeasured || !is_shared (change) ? weight : -weight;
    }

  return lead > 0;
}

static double
find_longest_possible_stalls (const TrcComparison *self, TrcSide side)
{
  gint64 longest_ns = 0;

  for (TrcRun runs = trc_comparison_get_side (self, side); runs.first < runs.end; runs.first++)
    longest_ns = MAX (longest_ns,
                      ((const TrcRunFigures *) self->runs->pdata[runs.first])->possible_stalls_ns);

  return (double) longest_ns;
}

static TrcAnswer
find_answer (const TrcComparison *self, const Balance *balance)
{
  gboolean has_grave_doubt = FALSE, has_measured = FALSE;

  for (guint i = 0; i < self->changes->len; i++)
    {
      const TrcChange *change = &g_array_index (self->changes, TrcChange, i);

      if (change->is_over_limit)
        return TRC_ANSWER_OVER_LIMIT;
      has_grave_doubt |= change->bars_pass;
      has_measured |= is_shared (change) && !change->is_unmeasured;
    }

  if (balance->n_shared == 0)
    return TRC_ANSWER_NOTHING_SHARED;
  if (self->is_other_length)
    return TRC_ANSWER_OTHER_LENGTH;
  if (balance->all_ns[TRC_BEFORE] > 0 && self->overall_shift > log1p (self->limit))
    return TRC_ANSWER_ALL_SLOWER;
  if (has_grave_doubt)
    return TRC_ANSWER_DOUBTS;

  /* Possible stalls are in no frame's figures. One that the earlier runs also have is normal. */
  if (find_longest_possible_stalls (self, TRC_AFTER) >
      (1 + self->limit) * find_longest_possible_stalls (self, TRC_BEFORE))
    return TRC_ANSWER_POSSIBLE_STALLS;

  return !has_measured || is_mostly_unmeasured (self, balance, TRC_BEFORE) ||
                 is_mostly_unmeasured (self, balance, TRC_AFTER)
             ? TRC_ANSWER_MOSTLY_UNMEASURED
             : TRC_ANSWER_PASS;
}

/* Twice as slow is as large a change as twice as fast. What is new or gone goes by its total, and a
 * function by the time that it gained or lost. */
static double
get_size (const TrcChange *self)
{
  double ratio = trc_change_get_ratio (self, self->measure);

  if (self->type == TRC_LINE_FUNCTION)
    return fabs (self->values[self->measure][TRC_AFTER] - self->values[self->measure][TRC_BEFORE]);
  if (!is_shared (self))
    return fmax (
        self->values[TRC_MEASURE_TOTAL][self->verdict == TRC_VERDICT_NEW ? TRC_AFTER : TRC_BEFORE],
        0);

  return self->unended_ns > 0 || ratio == 0 ? INFINITY : isnan (ratio) ? 0 : MAX (ratio, 1 / ratio);
}

static int
compare_changes (gconstpointer data_a, gconstpointer data_b)
{
  const TrcChange *a = data_a, *b = data_b;

  if (MAX (a->verdict, TRC_VERDICT_FASTER) != MAX (b->verdict, TRC_VERDICT_FASTER))
    return a->verdict < b->verdict ? -1 : 1;
  if (a->verdict == TRC_VERDICT_UNSURE && a->bars_pass != b->bars_pass)
    return a->bars_pass ? -1 : 1;
  if ((a->type == TRC_LINE_FUNCTION) != (b->type == TRC_LINE_FUNCTION))
    return a->type == TRC_LINE_FUNCTION ? 1 : -1;
  if (get_size (a) != get_size (b))
    return get_size (a) > get_size (b) ? -1 : 1;
  if (a->type != b->type)
    return a->type < b->type ? -1 : 1;

  return strcmp (a->name, b->name);
}

TrcComparison *
trc_comparison_new (GPtrArray *const sides[2], double limit, GCancellable *cancellable)
{
  g_autoptr (TrcComparison) self = g_atomic_rc_box_new0 (TrcComparison);
  Balance balance;

  self->changes = g_array_new (FALSE, FALSE, sizeof (TrcChange));
  self->runs = trc_runs_new ();
  self->limit = limit;

  add_runs (self, sides);
  trc_comparison_pair_lines (self, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  trc_comparison_find_shifts (self);
  balance = find_balance (self);
  if (!self->is_of_itself)
    judge_lines (self, &balance, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  self->answer = find_answer (self, &balance);

  /* They come after the answer, since they only explain it. */
  trc_comparison_add_functions (self, cancellable);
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
  g_ptr_array_unref (self->runs);
  g_free (self->lengths);
  g_free (self->speeds);
  trc_arena_clear (&self->arena);
}

void
trc_comparison_unref (TrcComparison *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

gint64
trc_change_get_integer (const TrcChange *self, TrcMeasure measure, TrcSide side)
{
  double value = self->values[measure][side];

  return isnan (value)                     ? TRC_TIME_NONE
         : value < (double) TRC_TIME_LIMIT ? llround (value)
                                           : TRC_TIME_LIMIT;
}

double
trc_change_get_ratio (const TrcChange *self, TrcMeasure measure)
{
  double before = self->values[measure][TRC_BEFORE], after = self->values[measure][TRC_AFTER];

  return before == after            ? 1
         : before == 0 && after > 0 ? INFINITY
         : before == 0              ? NAN
                                    : after / before;
}

TrcMeasure
trc_change_get_main_measure (const TrcChange *self)
{
  return self->type == TRC_LINE_FUNCTION ? self->measure
         : self->type == TRC_LINE_CPU    ? TRC_MEASURE_CPU_TIME
         : self->type == TRC_LINE_MEMORY ? TRC_MEASURE_PEAK
                                         : TRC_MEASURE_MEDIAN;
}

TrcStatistic *
trc_comparison_dup_durations (const TrcComparison *self, const TrcChange *change, TrcSide side)
{
  TrcStatistic *all = trc_statistic_new (change->name);

  for (TrcRun runs = trc_comparison_get_side (self, side);
       change->lines != NULL && runs.first < runs.end; runs.first++)
    if (change->lines[runs.first] != NULL && change->lines[runs.first]->statistic != NULL)
      trc_statistic_merge (all, change->lines[runs.first]->statistic);

  return all;
}
