#include "analysis/statistics/trc-histogram.h"

#include <math.h>

typedef struct
{
  gint64 least_ns; /* Above zero, which has no logarithm. */
  gint64 greatest_ns;
  gboolean has_instants;
} Extent;

static void
extend (Extent *self, const TrcStatistic *statistic)
{
  for (guint i = 0; statistic != NULL && i < statistic->n_timed; i++)
    {
      gint64 duration_ns = statistic->durations_ns[i];

      self->least_ns = MIN (self->least_ns, duration_ns > 0 ? duration_ns : G_MAXINT64);
      self->greatest_ns = MAX (self->greatest_ns, duration_ns);
      self->has_instants |= duration_ns == 0;
    }
}

static void
add_edges (TrcHistogram *self, Extent extent)
{
  guint n_steps = TRC_MAX_BINS - self->n_bins;
  double ratio = ((double) extent.greatest_ns + 1) / (double) extent.least_ns;

  self->edges_ns[self->n_bins++] = extent.least_ns;

  for (guint step = 1; step < n_steps; step++)
    {
      double edge = (double) extent.least_ns * pow (ratio, (double) step / n_steps);
      gint64 edge_ns = (gint64) MIN (edge, (double) TRC_TIME_LIMIT);

      if (edge_ns > self->edges_ns[self->n_bins - 1] && edge_ns <= extent.greatest_ns)
        self->edges_ns[self->n_bins++] = edge_ns;
    }
}

TrcHistogram
trc_histogram_new (const TrcStatistic *statistic, const TrcStatistic *other)
{
  Extent extent = { G_MAXINT64, 0, FALSE };
  TrcHistogram self = { 0 };

  extend (&extent, statistic);
  extend (&extent, other);

  self.n_bins = extent.has_instants ? 1 : 0;
  if (extent.greatest_ns > 0)
    add_edges (&self, extent);
  self.edges_ns[self.n_bins] = extent.greatest_ns + 1;

  for (guint i = 0; statistic != NULL && i < statistic->n_timed; i++)
    self.counts[trc_histogram_find_bin (&self, statistic->durations_ns[i])]++;

  return self;
}

guint
trc_histogram_find_bin (const TrcHistogram *self, gint64 duration_ns)
{
  guint bin = 0;

  for (guint length = self->n_bins; length > 1; length -= length / 2)
    bin += self->edges_ns[bin + length / 2] <= duration_ns ? length / 2 : 0;

  return bin;
}
