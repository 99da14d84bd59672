/* The verdict on one line, from the differences in all its measures. */

#include "analysis/compare/trc-comparison-private.h"
#include "analysis/compare/trc-t-test.h"

/* A figure that moves by less has not changed, unless the limit is lower still. */
#define LEAST_SHARE 0.03
#define LEAST_TIME_NS 100 /* Reading the clock twice can vary by as much. */
#define LEAST_CPU_NS (20 * TRC_NS_PER_MS)
#define LEAST_BYTES 262144

/* In standard errors: the differences that raise a doubt, make it serious, and settle it. */
#define T_SUGGESTIVE 2.0
#define T_GRAVE 3.0
#define T_SETTLED 4.0

/* A line is only the same if its noise would not have hidden this factor. */
#define VISIBLE_FACTOR 1.5

/* Even a doubt about a rare name is grave from this factor on, if it adds this share of all time.
 */
#define GRAVE_FACTOR 2.0
#define GRAVE_SHARE 0.01

/* A mark hangs if it outlasts its namesakes by this factor, and takes this share of its run. */
#define HANG_FACTOR 3.0
#define HANG_SHARE 0.05

#define MIN_RUNS_ADVISED 5
#define MAX_RUNS_ADVISED 100

/* What one measure says. Sizes are logarithms of factors. */
typedef struct
{
  TrcMeasure measure;
  gboolean is_certain;
  double seen; /* For runs of equal length. */
  double own;  /* Without what the machine may have done, too. */
  double t;    /* Of the latter, and never negative. NaN if the noise is not known. */
  TrcDifference difference;
} Finding;

static gboolean
grows_with_length (TrcMeasure measure)
{
  return measure == TRC_MEASURE_COUNT || measure == TRC_MEASURE_TOTAL ||
         measure == TRC_MEASURE_CPU_TIME || measure == TRC_MEASURE_PEAK;
}

/* Whether the figures differ by too little to measure or to matter, whatever their ratio. */
static gboolean
is_negligible (const TrcChange *self, TrcMeasure measure)
{
  const double *values = self->values[measure];
  double distance = fabs (values[TRC_AFTER] - values[TRC_BEFORE]);

  switch (measure)
    {
    case TRC_MEASURE_MEDIAN:
    case TRC_MEASURE_P95:
      /* Many clocks tick in microseconds, and then one tick is only rounding. */
      return distance < LEAST_TIME_NS ||
             (distance == TRC_NS_PER_US && fmod (values[TRC_BEFORE], TRC_NS_PER_US) == 0);
    case TRC_MEASURE_MEAN:
      return distance < LEAST_TIME_NS;
    case TRC_MEASURE_TOTAL:
      return distance < (double) LEAST_TIME_NS * self->counts[TRC_AFTER];
    case TRC_MEASURE_CPU_TIME:
      return distance < LEAST_CPU_NS;
    case TRC_MEASURE_PEAK:
      return g_strcmp0 (self->unit, "B") == 0 && distance < LEAST_BYTES;
    default:
      return FALSE;
    }
}

static TrcDifference
find_difference (const TrcChange *self, const TrcComparison *comparison, TrcMeasure measure)
{
  TrcDifference whole = trc_find_difference (comparison, self, measure, NULL), by_length;

  if (!grows_with_length (measure) || isnan (whole.shift))
    return whole;

  /* Some work grows with a run and some is done once, so a change must show either way. */
  by_length = trc_find_difference (comparison, self, measure, comparison->lengths);
  whole.shift = trc_take_lesser (whole.shift, by_length.shift);
  return whole.shift == by_length.shift && by_length.error < whole.error ? by_length : whole;
}

/* A few runs are weak evidence, the more so if the machine's speed differs between them. A name
 * that left the others behind all through each run shows sooner. */
static void
try_against_others (Finding *self,
                    const TrcChange *change,
                    const TrcComparison *comparison,
                    double chance)
{
  TrcDifference relative = trc_find_relative_difference (comparison, change, self->measure);
  double own = trc_take_lesser (self->seen, relative.shift);
  double t = fabs (own) / relative.error;

  if (t > 0 && trc_get_t_tail (t, relative.dof) < chance &&
      !(trc_get_t_tail (self->t, self->difference.dof) < chance))
    *self = (Finding){ self->measure, FALSE, self->seen, own, t, relative };
}

static Finding
examine (const TrcChange *self, const TrcComparison *comparison, TrcMeasure measure, double chance)
{
  Finding finding = { measure, .difference = find_difference (self, comparison, measure) };
  const TrcDifference *difference = &finding.difference;

  finding.seen = finding.own =
      is_negligible (self, measure) || isnan (difference->shift) ? 0 : difference->shift;
  if (trc_measure_is_time (measure) && !difference->is_between_runs)
    finding.own = trc_take_lesser (finding.seen, finding.seen - comparison->shared[measure].shift);
  finding.t = fabs (finding.own) / difference->error;
  if (measure <= TRC_MEASURE_MEAN && difference->is_between_runs)
    try_against_others (&finding, self, comparison, chance);

  /* The test uses a transformed scale, but the limit applies to the plain ratio. */
  if (measure == TRC_MEASURE_SLOW_FRAMES && finding.own != 0)
    {
      double half_frame = 0.5 / self->counts[TRC_BEFORE];

      finding.seen = log ((self->values[measure][TRC_AFTER] + half_frame) /
                          (self->values[measure][TRC_BEFORE] + half_frame));
      finding.seen = finding.own = finding.seen * finding.own > 0 ? finding.seen : 0;
    }

  /* A change in the number of calls matters only if their total time changes too. */
  if (measure == TRC_MEASURE_COUNT && self->values[TRC_MEASURE_TOTAL][TRC_BEFORE] > 0)
    {
      double of_total = find_difference (self, comparison, TRC_MEASURE_TOTAL).shift;

      finding.seen = finding.own =
          isnan (of_total) ? finding.own : trc_take_lesser (finding.own, of_total);
    }

  finding.is_certain = fabs (finding.own) > log1p (MIN (comparison->limit, LEAST_SHARE)) &&
                       finding.t > 0 && trc_get_t_tail (finding.t, difference->dof) < chance;
  return finding;
}

/* Whether it looks like a change by more than @limit, either way, that could not be shown. One hang
 * shows only in the mean and is no better than chance there, so some measures need no evidence. */
static gboolean
is_suspect (const Finding *self, double limit)
{
  gboolean needs_evidence =
      self->measure >= TRC_MEASURE_P95 && self->measure <= TRC_MEASURE_SLOW_FRAMES;

  return fabs (self->seen) > limit && !(self->is_certain && fabs (self->own) > limit) &&
         (!needs_evidence || self->t > T_SUGGESTIVE);
}

/* The plainer measures come first, and give way only to a change that is clearly larger. */
static void
prefer (const Finding **best, const Finding *other, double limit)
{
  if (*best == NULL || fabs (other->seen) > 1.25 * fabs ((*best)->seen) ||
      (other->own > limit && (*best)->own <= limit))
    *best = other;
}

static gboolean
is_grave (const TrcChange *self,
          const TrcComparison *comparison,
          const Finding *doubt,
          double all_ns)
{
  double total_ns = self->values[TRC_MEASURE_TOTAL][TRC_BEFORE];
  double added_share = total_ns * expm1 (doubt->seen) / all_ns;

  if (self->type != TRC_LINE_MARKS)
    return TRUE;

  /* A tail is only a small part of the total. */
  if (doubt->measure == TRC_MEASURE_P95)
    return doubt->t > T_GRAVE && total_ns >= GRAVE_SHARE * all_ns;

  return added_share > comparison->limit / 2 ||
         (added_share > GRAVE_SHARE && (doubt->seen > log (GRAVE_FACTOR) || doubt->t > T_GRAVE));
}

static void
set_doubt (TrcChange *self, const TrcComparison *comparison, const Finding *finding)
{
  double limit = log1p (comparison->limit);
  double size = finding->measure == TRC_MEASURE_SLOW_FRAMES ? finding->difference.shift
                                                            : MAX (fabs (finding->seen), limit);
  double n_needed = ceil (2 * pow (T_SETTLED * finding->difference.noise / size, 2));
  guint n_more = MIN (comparison->n_runs[TRC_BEFORE], comparison->n_runs[TRC_AFTER]) + 2;

  self->doubt = isnan (finding->difference.error) ? TRC_CHANGE_DOUBT_TOO_FEW
                : fabs (finding->seen) > limit && fabs (finding->own) <= limit
                    ? TRC_CHANGE_DOUBT_MACHINE
                    : TRC_CHANGE_DOUBT_NOISE;

  /* The stretches of one run say little about how many runs it takes. */
  if (!finding->difference.is_between_runs || isnan (n_needed))
    n_needed = 0;
  self->n_runs_needed = MAX ((guint) CLAMP (n_needed, MIN_RUNS_ADVISED, MAX_RUNS_ADVISED), n_more);
}

static gboolean
is_unmeasured (const TrcChange *self, const Finding *findings)
{
  const Finding *typical = &findings[trc_change_get_main_measure (self)];

  /* Instants have no duration to miss a change in. */
  if (self->values[TRC_MEASURE_MEAN][TRC_BEFORE] == 0 &&
      self->values[TRC_MEASURE_MEAN][TRC_AFTER] == 0)
    return isnan (typical->difference.error);

  return !(typical->seen + T_SUGGESTIVE * typical->difference.error < log (VISIBLE_FACTOR) ||
           findings[TRC_MEASURE_MEAN].seen +
                   T_SUGGESTIVE * findings[TRC_MEASURE_MEAN].difference.error <
               log (VISIBLE_FACTOR));
}

/* What grew only as much as the runs did may still be more work, or a leak. */
static void
doubt_length (TrcChange *self, const TrcComparison *comparison)
{
  TrcMeasure measure = self->type == TRC_LINE_MEMORY ? TRC_MEASURE_PEAK : TRC_MEASURE_COUNT;
  gboolean is_in_question = measure == TRC_MEASURE_PEAK
                                ? comparison->length_shift > log1p (comparison->limit)
                                : comparison->is_other_length;
  double shift = log (trc_change_get_ratio (self, measure));

  if (is_in_question &&
      (measure == TRC_MEASURE_PEAK ? shift : fabs (shift)) > log (VISIBLE_FACTOR) &&
      !is_negligible (self, measure))
    {
      self->verdict = TRC_VERDICT_UNSURE;
      self->doubt = TRC_CHANGE_DOUBT_LENGTH;
      self->measure = measure;
      self->bars_pass = measure == TRC_MEASURE_PEAK;
    }
}

static void
set_verdict (TrcChange *self, TrcVerdict verdict, const Finding *finding)
{
  self->verdict = verdict;
  self->measure = finding->measure;
}

void
trc_change_judge (TrcChange *self, const TrcComparison *comparison, double chance, double all_ns)
{
  const Finding *slower = NULL, *faster = NULL, *maybe_slower = NULL, *maybe_faster = NULL, *doubt;
  double limit = log1p (comparison->limit);
  TrcMeasure main_measure = trc_change_get_main_measure (self);
  Finding findings[TRC_N_MEASURES];
  guint n_others = 0;

  for (TrcMeasure measure = 0; measure < TRC_N_MEASURES; measure++)
    n_others += measure != main_measure && !isnan (trc_change_get_ratio (self, measure));

  for (TrcMeasure measure = 0; measure < TRC_N_MEASURES; measure++)
    {
      const Finding *finding = &findings[measure];

      /* The main measure gets half of the chance. */
      findings[measure] = examine (self, comparison, measure,
                                   chance / 2 / (measure == main_measure ? 1 : MAX (n_others, 1)));
      if (finding->is_certain)
        prefer (finding->own > 0 ? &slower : &faster, finding, limit);
      if (is_suspect (finding, limit))
        prefer (finding->seen > 0 ? &maybe_slower : &maybe_faster, finding, limit);
      if (is_suspect (finding, limit) && finding->seen > 0)
        self->bars_pass |= is_grave (self, comparison, finding, all_ns);
    }

  self->is_over_limit = slower != NULL && slower->own > limit;
  self->is_unmeasured = slower == NULL && faster == NULL && is_unmeasured (self, findings);
  doubt = maybe_slower != NULL               ? maybe_slower
          : slower != NULL || faster != NULL ? NULL
          : maybe_faster != NULL             ? maybe_faster
          : self->is_unmeasured              ? &findings[self->measure]
                                             : NULL;

  if (doubt != NULL && !self->is_over_limit)
    set_doubt (self, comparison, doubt);

  if (self->is_over_limit || (slower != NULL && doubt == NULL))
    set_verdict (self, TRC_VERDICT_SLOWER, slower);
  else if (doubt != NULL)
    set_verdict (self, slower != NULL && slower == doubt ? TRC_VERDICT_SLOWER : TRC_VERDICT_UNSURE,
                 doubt);
  else if (faster != NULL)
    set_verdict (self, TRC_VERDICT_FASTER, faster);
  else
    doubt_length (self, comparison);
}

void
trc_change_judge_unended (TrcChange *self, const TrcComparison *comparison)
{
  gboolean all_end_before = TRUE, is_unended = FALSE;
  double usual_ns = 0;
  gint64 hang_ns = 0;

  for (guint i = 0; i < comparison->runs->len && self->type == TRC_LINE_MARKS; i++)
    {
      const TrcRunFigures *run = comparison->runs->pdata[i];
      const TrcStatistic *marks = self->lines[i] != NULL ? self->lines[i]->statistic : NULL;
      double open_ns = marks != NULL ? (double) marks->longest_open_ns : 0;

      if (i < comparison->n_runs[TRC_BEFORE])
        {
          /* A mark that is open all through a run is as long as the recording happens to be. */
          all_end_before &= run->statistics->n_open == 0;
          usual_ns = MAX (usual_ns, open_ns > (double) run->length_ns / 2 ? INFINITY : open_ns);
          usual_ns = MAX (usual_ns, marks != NULL ? (double) marks->figures_ns[TRC_FIGURE_MAX] : 0);
        }
      else if (marks != NULL && marks->n_open > 0)
        {
          is_unended = TRUE;
          if (open_ns > HANG_FACTOR * usual_ns && open_ns > HANG_SHARE * (double) run->length_ns)
            hang_ns = MAX (hang_ns, marks->longest_open_ns);
        }
    }

  if (hang_ns > 0 && self->verdict != TRC_VERDICT_NEW)
    {
      self->verdict = TRC_VERDICT_SLOWER;
      self->doubt = TRC_CHANGE_DOUBT_NONE;
      self->n_runs_needed = 0;
      self->is_over_limit = TRUE;
      self->unended_ns = hang_ns;
    }
  else if (!self->is_over_limit && (hang_ns > 0 || (is_unended && all_end_before)))
    {
      self->verdict = self->verdict == TRC_VERDICT_NEW ? TRC_VERDICT_NEW : TRC_VERDICT_UNSURE;
      self->doubt = TRC_CHANGE_DOUBT_UNENDED;
      self->n_runs_needed = 0;
      self->bars_pass = TRUE;
    }
}
