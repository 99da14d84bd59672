#include "analysis/compare/trc-reading.h"

#include "base/trc-sort.h"

/* With fewer marks a run says nothing of its own noise, or has no tail. */
#define MIN_FOR_NOISE 5
#define MIN_FOR_TAIL 20

/* A whole run can stay in a state that another only passes through, so this share of the variance
 * between the medians of stretches does not average out. Where they differ by more than MAX_DRIFT,
 * that is the program doing other work. */
#define LASTING_SHARE 0.3
#define MAX_DRIFT 0.3

/* Standard deviations, on the scale of each measure, that no run is trusted to stay below. */
#define LEAST_NOISE 0.01
#define LEAST_TAIL_NOISE 0.1
#define LEAST_SLOW_NOISE 0.06
#define LEAST_CPU_NOISE 0.04
#define LEAST_PEAK_NOISE 0.06

/* Work that comes in bursts makes stretches differ by more than runs do. */
#define MAX_BURST_NOISE 0.1

typedef struct
{
  const TrcStatistic *statistic;
  const TrcMarks *marks;
} Source;

/* The durations of a name, in the order of time and cut into parts with equally many marks. */
typedef struct
{
  guint length;
  double counts[TRC_N_STRETCHES];
  double sums_ns[TRC_N_STRETCHES];
  double medians[TRC_N_STRETCHES]; /* Scaled, as the tails are. */
  double tails[TRC_N_STRETCHES];
} Stretches;

static double
square (double value)
{
  return value * value;
}

static double
add_up (const double *values, guint length)
{
  double sum = 0;

  for (guint i = 0; i < length; i++)
    sum += values[i];
  return sum;
}

static double
get_variance (const double *values, guint length)
{
  double mean = add_up (values, length) / length, sum = 0;

  for (guint i = 0; i < length; i++)
    sum += square (values[i] - mean);
  return length > 1 ? sum / (length - 1) : 0;
}

/* The variance of the logarithm of the sum of a figure for each stretch of time. */
static double
get_sum_variance (const double *values)
{
  double sum = add_up (values, TRC_N_STRETCHES);

  return sum > 0 ? TRC_N_STRETCHES * get_variance (values, TRC_N_STRETCHES) / square (sum) : 0;
}

static int
compare_values (gconstpointer data_a, gconstpointer data_b)
{
  double a = *(const double *) data_a, b = *(const double *) data_b;

  return (a > b) - (a < b);
}

double
trc_find_median (double *values, guint length)
{
  qsort (values, length, sizeof *values, compare_values);
  return values[(length - 1) / 2];
}

double
trc_measure_scale (TrcMeasure measure, double value)
{
  return measure == TRC_MEASURE_SLOW_FRAMES ? 2 * asin (sqrt (value)) : log (value + 0.5);
}

static double
scale_time (double time_ns)
{
  return trc_measure_scale (TRC_MEASURE_MEAN, time_ns);
}

TrcRange
trc_range_get_stretch (TrcRange range, guint index)
{
  gint64 step_ns = trc_range_get_length (range) / TRC_N_STRETCHES;

  return (TrcRange){ range.begin_ns + index * step_ns, index + 1 < TRC_N_STRETCHES
                                                           ? range.begin_ns + (index + 1) * step_ns
                                                           : range.end_ns };
}

static gint64
get_begin (const Source *self, guint index)
{
  return trc_marks_get_time (self->marks, self->statistic->marks[index]).begin_ns;
}

static guint64
get_begin_key (guint32 index, gpointer source)
{
  return trc_key_from_signed (get_begin (source, index));
}

static Stretches
cut_into_stretches (Source *source, GCancellable *cancellable)
{
  static const guint percents[] = { 50, 95 };
  guint n_marks = source->statistic->n_timed;
  Stretches self = { MIN (n_marks, TRC_N_STRETCHES) };
  g_autofree guint32 *order = g_new (guint32, n_marks);
  g_autofree gint64 *durations_ns = g_new (gint64, n_marks / self.length + 1);

  for (guint i = 0; i < n_marks; i++)
    order[i] = i;
  trc_sort_by_key (order, n_marks, get_begin_key, source, cancellable);

  for (guint i = 0; i < self.length && !g_cancellable_is_cancelled (cancellable); i++)
    {
      gsize first = (gsize) n_marks * i / self.length;
      gsize length = (gsize) n_marks * (i + 1) / self.length - first;
      gint64 found_ns[G_N_ELEMENTS (percents)];

      for (gsize k = 0; k < length; k++)
        {
          durations_ns[k] = source->statistic->durations_ns[order[first + k]];
          self.sums_ns[i] += (double) durations_ns[k];
        }

      trc_select_percentiles (durations_ns, length, percents, found_ns, G_N_ELEMENTS (percents));
      self.counts[i] = (double) length;
      self.medians[i] = scale_time ((double) found_ns[0]);
      self.tails[i] = scale_time ((double) found_ns[1]);
    }

  return self;
}

/* Where few marks last about as long as a percentile, one mark more or less makes it jump. */
static double
get_rank_variance (const TrcStatistic *statistic, guint percent)
{
  guint reach = (guint) ceil (2 * sqrt (percent * (100.0 - percent) / statistic->n_timed));
  guint percents[] = { percent - MIN (reach, percent), percent, MIN (percent + reach, 100) };
  gint64 found_ns[G_N_ELEMENTS (percents)];
  double middle;

  trc_select_percentiles (statistic->durations_ns, statistic->n_timed, percents, found_ns,
                          G_N_ELEMENTS (percents));
  middle = scale_time ((double) found_ns[1]);
  return square (
      MAX (scale_time ((double) found_ns[2]) - middle, middle - scale_time ((double) found_ns[0])) /
      2);
}

/* By the jackknife: how the mean moves as each stretch is left out. A mean that rests on only two
 * stretches counts as chance, too. */
static double
get_mean_variance (const Stretches *self)
{
  double sum_ns = add_up (self->sums_ns, self->length), count = add_up (self->counts, self->length);
  double without[TRC_N_STRETCHES], rest_ns = 0, n_rest = 0;

  for (guint i = 0; i < self->length; i++)
    {
      guint n_worse = 0;

      without[i] = scale_time (MAX (sum_ns - self->sums_ns[i], 0) / (count - self->counts[i]));
      for (guint k = 0; k < self->length; k++)
        n_worse +=
            self->sums_ns[k] > self->sums_ns[i] || (self->sums_ns[k] == self->sums_ns[i] && k < i);

      rest_ns += n_worse >= 2 ? self->sums_ns[i] : 0;
      n_rest += n_worse >= 2 ? self->counts[i] : 0;
    }

  return MAX (get_variance (without, self->length) * square (self->length - 1) / self->length,
              square ((scale_time (sum_ns / count) - scale_time (rest_ns / n_rest)) / 2));
}

/* Over the time in which the name occurs, since that may be only a phase of the run. */
static double
get_count_variance (const Source *source)
{
  double counts[TRC_N_STRETCHES] = { 0 }, count = source->statistic->count;
  TrcRange span = { TRC_TIME_LIMIT, -TRC_TIME_LIMIT };
  gint64 step_ns;

  if (source->statistic->n_timed < TRC_N_STRETCHES)
    return 1 / count;

  for (guint i = 0; i < source->statistic->n_timed; i++)
    {
      gint64 begin_ns = get_begin (source, i);

      span = (TrcRange){ MIN (span.begin_ns, begin_ns), MAX (span.end_ns, begin_ns) };
    }

  step_ns = trc_range_get_length (span) / TRC_N_STRETCHES + 1;
  for (guint i = 0; i < source->statistic->n_timed; i++)
    counts[(get_begin (source, i) - span.begin_ns) / step_ns]++;

  return MIN (get_sum_variance (counts), MAX (square (MAX_BURST_NOISE), 1 / count)) +
         square (LEAST_NOISE);
}

static double
guess_noise (Source *source, TrcReading *readings, GCancellable *cancellable)
{
  Stretches stretches = cut_into_stretches (source, cancellable);
  double of_medians = get_variance (stretches.medians, stretches.length);
  double of_tails = get_variance (stretches.tails, stretches.length);
  double drift = LASTING_SHARE * MIN (of_medians, square (MAX_DRIFT));
  double lasting = drift + square (LEAST_NOISE);

  readings[TRC_MEASURE_MEDIAN].variance =
      lasting + MAX (of_medians / stretches.length, get_rank_variance (source->statistic, 50));
  readings[TRC_MEASURE_MEAN].variance = lasting + get_mean_variance (&stretches);
  readings[TRC_MEASURE_P95].variance =
      lasting + square (LEAST_TAIL_NOISE) +
      MAX (of_tails / stretches.length, get_rank_variance (source->statistic, 95));
  readings[TRC_MEASURE_TOTAL].variance =
      readings[TRC_MEASURE_MEAN].variance + readings[TRC_MEASURE_COUNT].variance;
  return drift;
}

double
trc_read_marks (const TrcStatistic *statistic,
                const TrcMarks *marks,
                TrcReading *readings,
                GCancellable *cancellable)
{
  Source source = { statistic, marks };
  double sum_ns = 0;

  readings[TRC_MEASURE_COUNT] = (TrcReading){ statistic->count, get_count_variance (&source) };
  if (statistic->n_timed == 0)
    return 0;

  for (guint i = 0; i < statistic->n_timed; i++)
    sum_ns += (double) statistic->durations_ns[i];

  readings[TRC_MEASURE_MEDIAN].value = (double) statistic->figures_ns[TRC_FIGURE_P50];
  readings[TRC_MEASURE_MEAN].value = sum_ns / statistic->n_timed;
  readings[TRC_MEASURE_TOTAL].value = (double) statistic->figures_ns[TRC_FIGURE_TOTAL];
  if (statistic->n_timed >= MIN_FOR_TAIL)
    readings[TRC_MEASURE_P95].value = (double) statistic->figures_ns[TRC_FIGURE_P95];

  return statistic->n_timed >= MIN_FOR_NOISE ? guess_noise (&source, readings, cancellable) : 0;
}

TrcReading
trc_read_slow_frames (const double *n_slow, const double *n_frames)
{
  double n_all = add_up (n_frames, TRC_N_STRETCHES), shares[TRC_N_STRETCHES];
  guint length = 0;

  for (guint i = 0; i < TRC_N_STRETCHES; i++)
    if (n_frames[i] > 0)
      shares[length++] = trc_measure_scale (TRC_MEASURE_SLOW_FRAMES, n_slow[i] / n_frames[i]);

  if (length == 0)
    return TRC_NO_READING;

  return (TrcReading){ add_up (n_slow, TRC_N_STRETCHES) / n_all,
                       MAX (1 / n_all, get_variance (shares, length) / length) +
                           square (LEAST_SLOW_NOISE) };
}

TrcReading
trc_read_cpu_time (const double *times_ns)
{
  return (TrcReading){ add_up (times_ns, TRC_N_STRETCHES),
                       MIN (get_sum_variance (times_ns), square (MAX_BURST_NOISE)) +
                           square (LEAST_CPU_NOISE) };
}

TrcReading
trc_read_peak (const double *peaks)
{
  double highest = 0, second = 0;

  for (guint i = 0; i < TRC_N_STRETCHES; i++)
    {
      second = MAX (second, MIN (highest, peaks[i]));
      highest = MAX (highest, peaks[i]);
    }

  /* The samples of another run may miss a peak that is brief. */
  return (TrcReading){ highest, square ((log (highest + 1) - log (second + 1)) / 2) +
                                    square (LEAST_PEAK_NOISE) };
}
