/* Which functions take more or less time on the CPU, by the stack samples of the runs.
 *
 * Samples are counts, whose noise grows with their square root. So all is judged by the square
 * roots of the times, on which scale the noise is the same for every function. */

#include "analysis/compare/trc-comparison-private.h"

/* The chance that any function at all is said to have changed when none has. */
#define FALSE_ALARM_CHANCE 0.01

/* The share by which a function's time differs from run to run, however many samples it has. */
#define RUN_NOISE 0.05

/* A function is only listed if it moved by this share of all the sampled time; and if that may be
 * chance, only by the second share, and by this factor. */
#define MIN_SHARE 0.005
#define MIN_UNSURE_SHARE 0.05
#define MIN_UNSURE_FACTOR 1.5

/* A callee that moved by this share of what its caller did explains the caller. */
#define EXPLAINING_SHARE 0.8

/* The search for a call back into the program gives up after so many functions of libraries. */
#define MAX_LIBRARY_CALLS 1000u

/* A function with so many samples of its own on each side shows what the machine did. */
#define MIN_WITNESS_SAMPLES 20

typedef struct
{
  TrcComparison *comparison;
  double period_ns[2]; /* By TrcSide, the mean time of a sample. */
  double whole_ns;     /* The sampled time of a run, on the side that has more. */
  double chance;       /* Of a false alarm, for one measure of one function. */
} Judge;

/* One measure of a function, over the runs of one side. */
typedef struct
{
  double mean_ns;
  double root_variance; /* Of the square root of the mean, as the runs themselves show it. */
  double count;
} Figure;

static const TrcRunFigures *
get_run (const TrcComparison *comparison, guint index)
{
  return comparison->runs->pdata[index];
}

static Figure
read_figure (const TrcComparison *comparison, const char *name, TrcMeasure measure, TrcSide side)
{
  double n_runs = comparison->n_runs[side], roots = 0;
  Figure figure = { 0 };

  for (TrcRun runs = trc_comparison_get_side (comparison, side); runs.first < runs.end;
       runs.first++)
    {
      const TrcRunFunction *function =
          g_hash_table_lookup (get_run (comparison, runs.first)->functions, name);
      double time_ns;

      if (function == NULL)
        continue;

      time_ns = (double) (measure == TRC_MEASURE_SELF ? function->self_ns : function->total_ns);
      figure.mean_ns += time_ns / n_runs;
      figure.count += function->count / n_runs;
      roots += sqrt (time_ns) / n_runs;
    }

  if (n_runs > 1)
    figure.root_variance = MAX (figure.mean_ns - roots * roots, 0) / (n_runs - 1);
  return figure;
}

static double
find_gain (const TrcComparison *comparison, const char *name, TrcMeasure measure)
{
  return read_figure (comparison, name, measure, TRC_AFTER).mean_ns -
         read_figure (comparison, name, measure, TRC_BEFORE).mean_ns;
}

/* Takes @before to what it would be if the function had only changed as all others did, or as the
 * length of the runs did, or not at all: whichever comes nearest to @after. */
static double
find_expected (const TrcComparison *comparison, double before_ns, double after_ns)
{
  double least = exp (MIN (0, MIN (comparison->function_shift, comparison->length_shift)));
  double greatest = exp (MAX (0, MAX (comparison->function_shift, comparison->length_shift)));

  return CLAMP (after_ns, before_ns * least, before_ns * greatest);
}

static TrcVerdict
judge_measure (const Judge *self, const char *name, TrcMeasure measure)
{
  const TrcComparison *comparison = self->comparison;
  Figure figures[2] = { read_figure (comparison, name, measure, TRC_BEFORE),
                        read_figure (comparison, name, measure, TRC_AFTER) };
  double after_ns = figures[TRC_AFTER].mean_ns;
  double expected_ns = find_expected (comparison, figures[TRC_BEFORE].mean_ns, after_ns);
  double lesser_ns = MIN (expected_ns, after_ns), greater_ns = MAX (expected_ns, after_ns);
  double variance = 0, step_ns = 0, distance;

  for (TrcSide side = TRC_BEFORE; side <= TRC_AFTER; side++)
    {
      double own = (self->period_ns[side] + RUN_NOISE * RUN_NOISE * lesser_ns) / 4;

      variance += MAX (own / comparison->n_runs[side], figures[side].root_variance);
      step_ns = MAX (step_ns, self->period_ns[side] / comparison->n_runs[side]);
    }

  if (greater_ns <= lesser_ns * (1 + comparison->limit) ||
      greater_ns - lesser_ns < MIN_SHARE * self->whole_ns)
    return TRC_VERDICT_SAME;

  /* Without one more sample on each side, a few against none would seem too sure. */
  distance = sqrt (greater_ns + step_ns) - sqrt (lesser_ns + step_ns);
  if (erfc (distance / sqrt (2 * variance)) < self->chance)
    return after_ns > expected_ns ? TRC_VERDICT_SLOWER : TRC_VERDICT_FASTER;

  return greater_ns >= lesser_ns * MIN_UNSURE_FACTOR &&
                 greater_ns - lesser_ns >= MIN_UNSURE_SHARE * self->whole_ns
             ? TRC_VERDICT_UNSURE
             : TRC_VERDICT_SAME;
}

/* Appends to @found the callees of @name that moved by most of @gain_ns, unless it has them. */
static void
list_explaining_callees (const TrcComparison *comparison,
                         const char *name,
                         double gain_ns,
                         GPtrArray *found)
{
  for (TrcRun runs = trc_comparison_get_side (comparison, gain_ns > 0 ? TRC_AFTER : TRC_BEFORE);
       runs.first < runs.end; runs.first++)
    {
      const TrcRunFunction *function =
          g_hash_table_lookup (get_run (comparison, runs.first)->functions, name);
      TrcRunFunction *callee;
      GHashTableIter iter;

      if (function == NULL || function->callees == NULL)
        continue;

      g_hash_table_iter_init (&iter, function->callees);
      while (g_hash_table_iter_next (&iter, (gpointer *) &callee, NULL))
        if (find_gain (comparison, callee->name, TRC_MEASURE_CPU_TIME) / gain_ns >=
                EXPLAINING_SHARE &&
            !g_ptr_array_find (found, callee, NULL))
          g_ptr_array_add (found, callee);
    }
}

static gboolean
is_system (const TrcComparison *comparison, const char *name)
{
  for (guint i = 0; i < comparison->runs->len; i++)
    {
      const TrcRunFunction *function =
          g_hash_table_lookup (get_run (comparison, i)->functions, name);

      if (function != NULL && function->is_system)
        return TRUE;
    }

  return FALSE;
}

/* Every caller up to main() grows with a function. Of those, only the program's last one before a
 * system library is worth a line, since that is where a person can act. A library that calls back
 * into the program, as a main loop does, is not the last. */
static gboolean
is_explained_by_callee (const TrcComparison *comparison, const char *name)
{
  double gain_ns = find_gain (comparison, name, TRC_MEASURE_CPU_TIME);
  g_autoptr (GPtrArray) callees = g_ptr_array_new ();
  gboolean is_own = !is_system (comparison, name);

  list_explaining_callees (comparison, name, gain_ns, callees);
  for (guint i = 0; i < MIN (callees->len, MAX_LIBRARY_CALLS); i++)
    {
      const TrcRunFunction *callee = callees->pdata[i];

      if (!is_own || (!callee->is_system && !g_str_equal (callee->name, name)))
        return TRUE;
      list_explaining_callees (comparison, callee->name, gain_ns, callees);
    }

  return FALSE;
}

static void
add_change (const Judge *self, TrcChange change)
{
  double n_samples = 0;

  for (TrcSide side = TRC_BEFORE; side <= TRC_AFTER; side++)
    {
      Figure total = read_figure (self->comparison, change.name, TRC_MEASURE_CPU_TIME, side);

      for (TrcMeasure measure = 0; measure < TRC_N_MEASURES; measure++)
        change.values[measure][side] = NAN;
      change.values[TRC_MEASURE_CPU_TIME][side] = total.mean_ns;
      change.values[TRC_MEASURE_SELF][side] =
          read_figure (self->comparison, change.name, TRC_MEASURE_SELF, side).mean_ns;
      change.counts[side] = (guint) round (total.count);
      n_samples += change.values[change.measure][side] / self->period_ns[side] *
                   self->comparison->n_runs[side];
    }

  if (change.verdict == TRC_VERDICT_UNSURE)
    change.doubt =
        n_samples < 2 * TRC_ENOUGH_SAMPLES ? TRC_CHANGE_DOUBT_TOO_FEW : TRC_CHANGE_DOUBT_NOISE;
  g_array_append_val (self->comparison->changes, change);
}

static void
judge_function (const Judge *self, const char *name)
{
  TrcVerdict own = judge_measure (self, name, TRC_MEASURE_SELF);
  TrcVerdict whole = judge_measure (self, name, TRC_MEASURE_CPU_TIME);
  gboolean is_by_whole =
      own > TRC_VERDICT_FASTER && whole < own && !is_explained_by_callee (self->comparison, name);

  if (is_by_whole || own != TRC_VERDICT_SAME)
    add_change (self,
                (TrcChange){ TRC_LINE_FUNCTION, name, .verdict = is_by_whole ? whole : own,
                             .measure = is_by_whole ? TRC_MEASURE_CPU_TIME : TRC_MEASURE_SELF });
}

/* What the middle one of the well sampled functions did, where there are enough of those. */
static double
find_shared_shift (const Judge *self, const char *const *names, guint n_names)
{
  g_autofree double *shifts = g_new (double, n_names + 1);
  guint length = 0;
  double lower;

  for (guint i = 0; i < n_names; i++)
    {
      double before_ns =
          read_figure (self->comparison, names[i], TRC_MEASURE_SELF, TRC_BEFORE).mean_ns;
      double after_ns =
          read_figure (self->comparison, names[i], TRC_MEASURE_SELF, TRC_AFTER).mean_ns;

      if (before_ns >= MIN_WITNESS_SAMPLES * self->period_ns[TRC_BEFORE] &&
          after_ns >= MIN_WITNESS_SAMPLES * self->period_ns[TRC_AFTER])
        shifts[length++] = log (after_ns / before_ns);
    }

  if (length < TRC_MIN_WITNESSES)
    return 0;

  lower = trc_find_median (shifts, length);
  return trc_take_lesser (lower, shifts[length / 2]);
}

/* Returns whether functions can be compared. */
static gboolean
count_samples (Judge *self)
{
  TrcComparison *comparison = self->comparison;

  comparison->are_samples_timed = TRUE;
  for (TrcSide side = TRC_BEFORE; side <= TRC_AFTER; side++)
    {
      double sampled_ns = 0;

      for (TrcRun runs = trc_comparison_get_side (comparison, side); runs.first < runs.end;
           runs.first++)
        {
          const TrcRunFigures *run = get_run (comparison, runs.first);

          comparison->n_stack_samples[side] += run->n_stack_samples;
          comparison->are_samples_timed &= run->sampled_ns > 0 || run->n_stack_samples == 0;
          sampled_ns += (double) run->sampled_ns;
        }

      self->period_ns[side] = sampled_ns / (double) MAX (comparison->n_stack_samples[side], 1);
      self->whole_ns = MAX (self->whole_ns, sampled_ns / comparison->n_runs[side]);
    }

  return comparison->are_samples_timed && self->period_ns[TRC_BEFORE] > 0 &&
         self->period_ns[TRC_AFTER] > 0;
}

void
trc_comparison_add_functions (TrcComparison *self, GCancellable *cancellable)
{
  g_autoptr (GHashTable) all = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree const char **names = NULL;
  Judge judge = { self };
  guint n_names;

  if (!count_samples (&judge) || self->is_of_itself)
    return;

  for (guint i = 0; i < self->runs->len; i++)
    {
      GHashTableIter iter;
      gpointer name;

      g_hash_table_iter_init (&iter, get_run (self, i)->functions);
      while (g_hash_table_iter_next (&iter, &name, NULL))
        g_hash_table_add (all, name);
    }

  names = (const char **) g_hash_table_get_keys_as_array (all, &n_names);
  judge.chance = FALSE_ALARM_CHANCE / (2.0 * n_names);
  self->function_shift = find_shared_shift (&judge, names, n_names);

  for (guint i = 0; i < n_names && !g_cancellable_is_cancelled (cancellable); i++)
    judge_function (&judge, names[i]);
}
