#include "analysis/compare/trc-rank-test.h"

#include <math.h>

#include "base/trc-sort.h"

/* Enough for 20 values against 20, or 3 against 300. */
#define MAX_EXACT_STEPS 2e6

/* Above this no correction for small samples makes a result significant. */
#define MAX_EXACT_P 0.1

/* With fewer, ties make the rank sum too lumpy to narrow the normal curve for them. */
#define MIN_FOR_TIE_CORRECTION 20

typedef struct
{
  const gint64 *values[2];
  guint lengths[2];
} Samples;

static guint64
get_value (guint32 index, gpointer samples)
{
  const Samples *self = samples;

  return (guint64) (index < self->lengths[0] ? self->values[0][index]
                                             : self->values[1][index - self->lengths[0]]);
}

/* Counts the ways to choose @n_chosen of the rising @ranks by their sum, and returns the share of
 * those that lie at least @distance from the mean. */
static double
count_exactly (const guint32 *ranks, guint n_ranks, guint n_chosen, double distance)
{
  gsize width = 2 * (gsize) n_ranks * n_chosen + 1;
  g_autofree double *ways = g_new0 (double, (n_chosen + 1) * width);
  double mean = n_chosen * (n_ranks + 1.0), n_all = 0, n_extreme = 0;

  ways[0] = 1;
  for (guint i = 0; i < n_ranks; i++)
    for (gsize k = MIN (i + 1, n_chosen); k > 0; k--)
      for (gsize sum = 0; sum <= (k - 1) * ranks[i]; sum++)
        ways[k * width + sum + ranks[i]] += ways[(k - 1) * width + sum];

  for (gsize sum = 0; sum < width; sum++)
    {
      n_all += ways[n_chosen * width + sum];
      n_extreme += fabs ((double) sum - mean) >= distance ? ways[n_chosen * width + sum] : 0;
    }

  return n_extreme / n_all;
}

TrcRankTest
trc_test_ranks (const gint64 *first,
                guint n_first,
                const gint64 *second,
                guint n_second,
                GCancellable *cancellable)
{
  Samples samples = { { first, second }, { n_first, n_second } };
  guint n_all = n_first + n_second, n_fewer = MIN (n_first, n_second);
  g_autofree guint32 *items = g_new0 (guint32, n_all);
  double n = n_all, excess = 0, ties = 0, variance, p;

  for (guint i = 0; i < n_all; i++)
    items[i] = i;
  trc_sort_by_key (items, n_all, get_value, &samples, cancellable);

  /* Each item gives way to its rank. Ranks are doubled, so that the mean of a tie stays whole. */
  for (guint begin = 0, end = 0; begin < n_all; begin = end)
    {
      guint64 value = get_value (items[begin], &samples);
      double n_tied;

      while (end < n_all && get_value (items[end], &samples) == value)
        end++;

      n_tied = end - begin;
      ties += n_tied * n_tied * n_tied - n_tied;
      for (guint i = begin; i < end; i++)
        {
          excess += items[i] >= n_first ? (double) begin + end - n : 0;
          items[i] = begin + end + 1;
        }
    }

  if (excess == 0)
    return (TrcRankTest){ 1, FALSE };

  variance = (double) n_first * n_second / 3 * (n + 1 - ties / (n * (n - 1)));
  p = erfc ((fabs (excess) - 1) / sqrt (2 * variance));

  if (p <= MAX_EXACT_P && 2 * n * n * n_fewer * n_fewer <= MAX_EXACT_STEPS)
    p = count_exactly (items, n_all, n_fewer, fabs (excess));
  else if (n_fewer < MIN_FOR_TIE_CORRECTION)
    p = erfc ((fabs (excess) - 1) / sqrt (2.0 * n_first * n_second / 3 * (n + 1)));

  return (TrcRankTest){ p, excess > 0 };
}

double
trc_get_least_p (guint n_first, guint n_second)
{
  double p = 2;

  for (guint i = 1; i <= MIN (n_first, n_second) && p > 0; i++)
    p *= i / ((double) MAX (n_first, n_second) + i);

  return MIN (p, 1);
}
