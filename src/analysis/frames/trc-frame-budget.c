/* Estimates the refresh interval. The median gap will not do: under load it drifts upwards. */

#include "analysis/frames/trc-frames-private.h"

#define MAX_SAMPLES 4096u

/* How far gaps may differ, as a factor, and still be counted as one peak, and then averaged. */
#define PEAK_WIDTH 1.1
#define MEAN_REACH 1.1

/* Timers that count milliseconds make 240 Hz a mix of gaps of 4 and 5, which must both count. */
#define TIMER_STEP_NS 1.2e6

/* A peak at a half or a third of the highest is the true interval if it has this share of that. */
#define HARMONIC_SHARE 0.1
#define MIN_HARMONIC_GAPS 8

/* A frame that works for more of a gap than this did not wait for a refresh. */
#define PACED_WORK_SHARE 0.75
#define MIN_PACED_GAPS 4u

#define REGULAR_REACH 1.3

typedef struct
{
  double centre_ns;
  guint count;
} Peak;

static int
compare_gaps (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
add_gap (GArray *gaps, gint64 gap_ns)
{
  if (gap_ns > 0)
    g_array_append_vals (gaps, &(double){ (double) gap_ns }, 1);
}

/* Odd, so that frames that come in pairs are not all met at the same end. */
static guint
get_stride (guint length)
{
  return (length / MAX_SAMPLES) | 1;
}

static Peak
average_near (const GArray *gaps, double centre_ns, double reach)
{
  Peak peak = { 0 };

  for (guint i = 0; i < gaps->len; i++)
    {
      double gap_ns = g_array_index (gaps, double, i);

      if (gap_ns >= centre_ns / reach && gap_ns <= centre_ns * reach)
        {
          peak.centre_ns += gap_ns;
          peak.count++;
        }
    }

  peak.centre_ns /= MAX (peak.count, 1);
  return peak;
}

static gint64
round_interval (Peak peak)
{
  return peak.centre_ns < (double) TRC_TIME_LIMIT ? (gint64) (peak.centre_ns + 0.5)
                                                  : TRC_TIME_LIMIT;
}

static gint64
find_interval (GArray *gaps)
{
  const double *sorted = (double *) gaps->data;
  Peak highest = { 0 };

  if (gaps->len == 0)
    return 0;

  g_array_sort (gaps, compare_gaps);
  for (guint first = 0, end = 0; first < gaps->len; first++)
    {
      while (end < gaps->len && sorted[end] <= sorted[first] * PEAK_WIDTH)
        end++;
      if (end - first > highest.count)
        highest = (Peak){ sorted[first + (end - first) / 2], end - first };
    }

  highest = average_near (gaps, highest.centre_ns,
                          CLAMP (1 + TIMER_STEP_NS / highest.centre_ns, MEAN_REACH, REGULAR_REACH));

  /* A program that mostly misses every second refresh still meets some. */
  for (int divisor = 3; divisor >= 2; divisor--)
    {
      Peak harmonic = average_near (gaps, highest.centre_ns / divisor, 1.05);

      if (harmonic.count >= MIN_HARMONIC_GAPS && harmonic.count >= HARMONIC_SHARE * highest.count)
        return round_interval (harmonic);
    }

  return round_interval (highest);
}

gint64
trc_estimate_interval (const GArray *times_ns)
{
  g_autoptr (GArray) gaps = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint i = 1; i < times_ns->len; i += get_stride (times_ns->len))
    add_gap (gaps, g_array_index (times_ns, gint64, i) - g_array_index (times_ns, gint64, i - 1));

  return gaps->len >= MIN_PACED_GAPS ? find_interval (gaps) : 0;
}

gint64
trc_estimate_counter_interval (const TrcModel *model, const TrcTrace *trace, const char *prefix)
{
  g_autoptr (GArray) times_ns = g_array_new (FALSE, FALSE, sizeof (gint64));
  const TrcCounter *longest = NULL;

  for (guint i = 0; i < model->rows->len; i++)
    {
      const TrcRow *row = model->rows->pdata[i];

      if (row->type == TRC_ROW_COUNTER && row->process->trace->outermost == trace->outermost &&
          g_str_has_prefix (row->name, prefix) && row->counter->whole.least == 0 &&
          row->counter->whole.greatest == 1 &&
          (longest == NULL || row->counter->length > longest->length))
        longest = row->counter;
    }

  for (guint i = 0; longest != NULL && i < MIN (longest->length, MAX_SAMPLES); i++)
    g_array_append_vals (times_ns, &trc_counter_get_sample (longest, i)->time_ns, 1);

  return trc_estimate_interval (times_ns);
}

void
trc_frame_source_estimate_from_starts (TrcFrameSource *self)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) paced = g_array_new (FALSE, FALSE, sizeof (double));
  gint64 paced_ns;

  for (guint i = 1; i < self->frames->length; i += get_stride (self->frames->length))
    {
      TrcRange previous = trc_frame_source_get_work (self, i - 1);
      TrcRange work = trc_frame_source_get_work (self, i);
      gint64 gap_ns =
          self->is_instants ? trc_range_get_length (work) : work.begin_ns - previous.begin_ns;

      add_gap (all, gap_ns);
      if (self->is_instants ||
          (double) trc_range_get_length (previous) < PACED_WORK_SHARE * (double) gap_ns)
        add_gap (paced, gap_ns);
    }

  self->budget_ns = find_interval (all);
  self->budget_origin = self->budget_ns > 0 ? TRC_BUDGET_FROM_UNPACED_STARTS : TRC_BUDGET_UNKNOWN;

  /* Where frames fill their interval, the few pauses are stalls or idle time and not the pace. */
  paced_ns = find_interval (paced);
  if (paced->len >= MIN (MIN_PACED_GAPS, all->len) && paced_ns > 0 &&
      (double) paced_ns <= (double) self->budget_ns * MEAN_REACH)
    {
      self->budget_ns = paced_ns;
      self->budget_origin = TRC_BUDGET_FROM_STARTS;
    }
}

double
trc_measure_regularity (const TrcModel *model, const GArray *marks)
{
  g_autoptr (GArray) gaps = g_array_new (FALSE, FALSE, sizeof (double));
  guint n_sampled = 0;
  double median;

  for (guint i = 1; i < marks->len; i += get_stride (marks->len), n_sampled++)
    add_gap (
        gaps,
        trc_marks_get_time (&model->marks, g_array_index (marks, TrcMarkId, i)).begin_ns -
            trc_marks_get_time (&model->marks, g_array_index (marks, TrcMarkId, i - 1)).begin_ns);

  if (gaps->len == 0)
    return 0;

  g_array_sort (gaps, compare_gaps);
  median = g_array_index (gaps, double, gaps->len / 2);
  return (double) average_near (gaps, median, REGULAR_REACH).count / n_sampled;
}
