/* Estimates the refresh interval. The median gap will not do: under load it drifts upwards. */

#include "analysis/frames/trc-frame-statement.h"
#include "analysis/frames/trc-frames-private.h"

#include <math.h>

#define MAX_SAMPLES 4096u

/* How far gaps may differ, as a factor, and still be counted as one peak, and then averaged. */
#define PEAK_WIDTH 1.1
#define MEAN_REACH 1.1

/* Timers that count milliseconds make 240 Hz a mix of gaps of 4 and 5, which must both count. */
#define TIMER_STEP_NS 1.2e6

/* A peak at a half or a third of the highest is the true interval if it has this share of that. */
#define HARMONIC_SHARE 0.1
#define MIN_HARMONIC_GAPS 8

#define MIN_PACED_GAPS 4u

#define REGULAR_REACH 1.3

/* How far a measured rate may lie from that of a display, as a factor. */
#define SNAP_REACH 1.03
#define USUAL_RATE_HZ 60

/* Frames that steadily come this far apart, or less, are an animation. */
#define LONGEST_CADENCE_NS (250 * TRC_NS_PER_MS)
#define MIN_CADENCE_FRAMES 20
#define MIN_CADENCE_REGULARITY 0.7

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

/* It is odd, so that sampling frames that come in pairs meets both halves of a pair. */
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

/* Sets @is_paced unless the frames fill that interval. */
static gint64
measure_starts (const TrcFrameSource *self, gboolean *is_paced)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) paced = g_array_new (FALSE, FALSE, sizeof (double));
  gint64 all_ns, paced_ns;

  for (guint i = 1; i < self->frames->length; i += get_stride (self->frames->length))
    {
      TrcRange previous = trc_frame_source_get_work (self, i - 1);
      TrcRange work = trc_frame_source_get_work (self, i);
      gint64 gap_ns =
          self->is_instants ? trc_range_get_length (work) : work.begin_ns - previous.begin_ns;

      add_gap (all, gap_ns);
      if (self->is_instants ||
          (double) trc_range_get_length (previous) < TRC_PACED_WORK_SHARE * (double) gap_ns)
        add_gap (paced, gap_ns);
    }

  /* Where frames fill their interval, the few pauses are stalls or idle time and not the pace. */
  all_ns = find_interval (all);
  paced_ns = find_interval (paced);
  *is_paced = paced->len >= MIN (MIN_PACED_GAPS, all->len) && paced_ns > 0 &&
              (double) paced_ns <= (double) all_ns * MEAN_REACH;
  return *is_paced ? paced_ns : all_ns;
}

static gint64
get_interval (double rate_hz)
{
  return llround (1e9 / rate_hz);
}

static double
get_environment_number (const TrcTrace *trace, const char *key)
{
  GVariant *value = trc_attributes_lookup (&trace->outermost->environment, key);

  return value != NULL && g_variant_is_of_type (value, G_VARIANT_TYPE_STRING)
             ? g_ascii_strtod (g_variant_get_string (value, NULL), NULL)
             : 0;
}

gint64
trc_find_stated_interval (const TrcTrace *trace)
{
  double rate_hz = get_environment_number (trace, TRC_REFRESH_RATE_KEY);

  return rate_hz >= 1 && rate_hz <= 10000 ? get_interval (rate_hz) : 0;
}

/* The rate of a display or a film that @rate_hz is near, or 0. */
static double
snap_rate (double rate_hz)
{
  static const double rates_hz[] = { 24,  25,  30,  48,  50,  60,  72,  75,  85,  90,  100, 120,
                                     144, 165, 170, 175, 180, 200, 240, 280, 300, 360, 480, 500 };
  double nearest_hz = rates_hz[0];

  for (gsize i = 1; i < G_N_ELEMENTS (rates_hz); i++)
    if (fabs (log (rates_hz[i] / rate_hz)) < fabs (log (nearest_hz / rate_hz)))
      nearest_hz = rates_hz[i];

  return fabs (log (nearest_hz / rate_hz)) <= log (SNAP_REACH) ? nearest_hz : 0;
}

/* A program that keeps no display's rate either outruns one, or falls short of it. */
static double
assume_rate (double rate_hz)
{
  static const double common_hz[] = { 240, 144, 120 };

  for (gsize i = 0; i < G_N_ELEMENTS (common_hz); i++)
    if (rate_hz > common_hz[i])
      return common_hz[i];

  return rate_hz > 24 && rate_hz < 35 ? 30 : USUAL_RATE_HZ;
}

static void
snap_budget (TrcFrameSource *self)
{
  double rate_hz = 1e9 / (double) self->budget_ns, snapped_hz = snap_rate (rate_hz);

  self->budget_ns = get_interval (snapped_hz > 0 ? snapped_hz : assume_rate (rate_hz));

  /* Frames that never pause keep their allowance for jitter, unless they fall short of the rate. */
  if (snapped_hz == 0 &&
      (self->budget_origin != TRC_BUDGET_FROM_UNPACED_STARTS || rate_hz < assume_rate (rate_hz)))
    self->budget_origin = TRC_BUDGET_ASSUMED;
}

/* Whether a chosen budget stands for a display's rate, and is not only a deadline for the work. */
static gboolean
is_usual_rate (gint64 budget_ns)
{
  static const double rates_hz[] = { 30, 60, 90, 120, 144, 240 };

  for (gsize i = 0; i < G_N_ELEMENTS (rates_hz); i++)
    if (fabs ((double) budget_ns / (double) get_interval (rates_hz[i]) - 1) < 0.01)
      return TRUE;

  return FALSE;
}

static void
choose_budget (TrcFrameSource *self, gint64 chosen_ns, gint64 starts_ns)
{
  /* A program at half the rate that the user asks for must not be measured against itself. A loop
   * with a deadline may come as seldom as it likes. */
  if (is_usual_rate (chosen_ns) && self->budget_origin != TRC_BUDGET_STATED)
    self->pace_ns = MIN (self->pace_ns, get_interval (USUAL_RATE_HZ));
  else if (self->budget_origin == TRC_BUDGET_ASSUMED)
    self->pace_ns = MAX (self->pace_ns, starts_ns);

  self->pace_ns = MAX (self->pace_ns, chosen_ns);
  self->budget_ns = chosen_ns;
  self->budget_origin = TRC_BUDGET_CHOSEN;
}

void
trc_frame_source_settle_budget (TrcFrameSource *self, const GArray *marks, gint64 chosen_ns)
{
  gboolean is_paced, is_from_starts = self->budget_ns == 0;
  gint64 starts_ns = measure_starts (self, &is_paced);

  if ((starts_ns <= LONGEST_CADENCE_NS || is_usual_rate (chosen_ns)) &&
      marks->len >= MIN_CADENCE_FRAMES &&
      trc_measure_regularity (self->analysis->model, marks) >= MIN_CADENCE_REGULARITY)
    self->cadence_ns = starts_ns;

  /* A pipeline is always busy, and still starts its frames at each refresh. */
  if (is_from_starts)
    {
      self->budget_ns = starts_ns;
      self->budget_origin = starts_ns == 0                      ? TRC_BUDGET_UNKNOWN
                            : is_paced || self->reports != NULL ? TRC_BUDGET_FROM_STARTS
                                                                : TRC_BUDGET_FROM_UNPACED_STARTS;
    }

  if (self->budget_ns > 0 && self->budget_origin != TRC_BUDGET_STATED)
    snap_budget (self);

  /* An excerpt states the budget that was estimated from the whole trace, which is more reliable.
   */
  trc_frame_source_read_statement (self);
  self->pace_ns = self->budget_ns;

  if (chosen_ns > 0)
    choose_budget (self, chosen_ns, starts_ns);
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
