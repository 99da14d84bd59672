/* Times the load of each hard shape at two sizes, to show that it stays near linear. The peer is an
 * ordinary capture of as many marks. */

#include <stdio.h>

#include "base/trc-sort.h"
#include "formats/trc-ctf-fixture.h"
#include "support/trc-workload.h"

#define N_RUNS 5
#define SMALL 100000
#define LARGE 1000000
#define EVENTS_PER_STREAM 100

static double
time_load (const char *path)
{
  gint64 times_us[N_RUNS];

  for (int i = 0; i < N_RUNS; i++)
    {
      gint64 begin_us = g_get_monotonic_time ();
      TrcDocument *document = trc_test_load (path, NULL);

      times_us[i] = g_get_monotonic_time () - begin_us;
      g_object_unref (document);
    }

  return (double) trc_select_percentile (times_us, N_RUNS, 50) / 1000;
}

static double
time_stream_files (guint n_events)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();

  trc_folder_write (folder, "metadata",
                    TRC_TSDL_PRELUDE "trace { byte_order = le; }; event { name = work; };"
                                     "stream { event.header := struct { u32 timestamp; }; };",
                    -1);
  for (guint stream = 0; stream < n_events / EVENTS_PER_STREAM; stream++)
    {
      g_autofree char *name = g_strdup_printf ("stream_%u", stream);
      guint32 times[EVENTS_PER_STREAM];

      for (guint i = 0; i < EVENTS_PER_STREAM; i++)
        times[i] = GUINT32_TO_LE (i * n_events + stream);
      trc_folder_write (folder, name, times, sizeof times);
    }

  return time_load (folder);
}

static void
report (const char *name, double small_ms, double large_ms)
{
  printf ("%-14s %7.1f ms; ten times as much %7.1f ms; ratio %4.1f\n", name, small_ms, large_ms,
          large_ms / small_ms);
}

int
main (void)
{
  double peer_ms = time_load (trc_workload_save (1, SMALL));

  report ("peer", peer_ms, time_load (trc_workload_save (1, LARGE)));

  for (const TrcHardShape *shape = trc_hard_shapes; shape->name != NULL; shape++)
    {
      double small_ms = time_load (trc_hard_shape_save (shape, SMALL));

      report (shape->name, small_ms, time_load (trc_hard_shape_save (shape, LARGE)));
    }

  report ("stream files", time_stream_files (SMALL), time_stream_files (LARGE));
  return EXIT_SUCCESS;
}
