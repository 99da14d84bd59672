/* Times whole-trace statistics beside the load of the same trace. It takes a trace, or makes some
 * of ten million marks, and some of a million in the shapes that could make it quadratic. */

#include <stdio.h>
#include <time.h>

#include "analysis/findings/trc-findings.h"
#include "analysis/statistics/trc-statistics.h"
#include "base/trc-sort.h"
#include "support/trc-workload.h"

#define N_RUNS 5
#define MILLION 1000000

typedef enum
{
  ALL_NAMED_APART,
  NESTED,
  OVERLAPPING,
  OVERLAPPING_AROUND_CHILDREN,
} Shape;

static TrcRange
place_mark (Shape shape, gint64 i)
{
  gint64 tower_ns = i / 10000 * 20001;

  if (shape == NESTED)
    return (TrcRange){ tower_ns + i % 10000, tower_ns + 20000 - i % 10000 };
  if (shape == OVERLAPPING || (shape == OVERLAPPING_AROUND_CHILDREN && i < MILLION / 2))
    return (TrcRange){ i, i + TRC_NS_PER_S };

  return (TrcRange){ 3 * i, 3 * i + 1 + i % 2 };
}

static const char *
save_shape (Shape shape)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  for (int i = 0; i < MILLION; i++)
    {
      g_autofree char *name = g_strdup_printf ("name %d", shape == ALL_NAMED_APART ? i : i % 10);
      TrcRange time = place_mark (shape, i);

      trc_syscap_add_mark (&capture, time.begin_ns, trc_range_get_length (time), name, "");
    }

  return trc_syscap_save (&capture, "shape.syscap");
}

static double
get_median_ms (const gint64 *times_us)
{
  return (double) trc_select_percentile (times_us, N_RUNS, 50) / 1000;
}

static void
measure_findings (const char *title, const char *path)
{
  g_autoptr (TrcDocument) document = trc_test_load (path, NULL);
  g_autoptr (TrcFrames) frames =
      trc_frames_analyse (trc_document_get_model (document), (TrcFrameOptions){ 0 }, NULL);
  gint64 begin_us = g_get_monotonic_time ();
  g_autoptr (TrcFindings) findings = trc_findings_new (document, frames, TRC_SELECT_ALL, NULL);

  printf ("%s: findings %.0f ms (%s)\n", title,
          (double) (g_get_monotonic_time () - begin_us) / 1000, findings->headline);
}

static void
measure (const char *title, const char *path)
{
  gint64 wall_us[2][N_RUNS], cpu_us[2][N_RUNS];

  for (int run = 0; run < N_RUNS; run++)
    {
      g_autoptr (TrcDocument) document = NULL;
      g_autoptr (TrcStatistics) statistics = NULL;

      for (int step = 0; step < 2; step++)
        {
          gint64 begin_us = g_get_monotonic_time ();
          clock_t begin = clock ();

          if (step == 0)
            document = trc_test_load (path, NULL);
          else
            statistics = trc_statistics_new (trc_document_get_model (document), TRC_SELECT_ALL,
                                             (TrcStatisticsOptions){ 0 }, NULL, NULL);

          wall_us[step][run] = g_get_monotonic_time () - begin_us;
          cpu_us[step][run] = (clock () - begin) * G_USEC_PER_SEC / CLOCKS_PER_SEC;
        }
    }

  printf ("%s: load %.0f ms (CPU %.0f), statistics %.0f ms (CPU %.0f), ratio %.2f\n", title,
          get_median_ms (wall_us[0]), get_median_ms (cpu_us[0]), get_median_ms (wall_us[1]),
          get_median_ms (cpu_us[1]), get_median_ms (wall_us[1]) / get_median_ms (wall_us[0]));
  measure_findings (title, path);
}

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    measure (argv[i], argv[i]);
  if (argc > 1)
    return 0;

  measure ("10 million marks in one row", trc_workload_save (1, 10 * MILLION));
  measure ("10 million marks in eight rows", trc_workload_save (8, 10 * MILLION));
  measure ("A million names", save_shape (ALL_NAMED_APART));
  measure ("A million marks, nested 10,000 deep", save_shape (NESTED));
  measure ("A million marks that all overlap", save_shape (OVERLAPPING));
  measure ("Half of them around the other half", save_shape (OVERLAPPING_AROUND_CHILDREN));
  return 0;
}
