/* Times updates of a thousand marks each, as the capture that they are added to grows. */

#include <stdio.h>

#include "base/trc-sort.h"
#include "support/trc-growth.h"

#define N_RUNS 33
#define STEP 1000

/* Only the new bytes are kept in memory. */
static void
write_marks (TrcGrowth *growth, TrcSyscap *capture, gint64 *n_marks)
{
  static const char *const groups[] = { "app", "io", "gpu", "net" };

  g_byte_array_set_size (capture->bytes, 0);
  for (gint64 end = *n_marks + STEP; *n_marks < end; *n_marks += 2)
    {
      capture->group = groups[*n_marks / 2 % 4];
      trc_syscap_add_mark (capture, *n_marks * US + 1, 500, "layout", "");
      trc_syscap_add_mark (capture, *n_marks * US, 900, "frame", "");
    }

  growth->size = 0;
  trc_growth_write (growth, capture, G_MAXSIZE);
}

int
main (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = trc_growth_begin (&capture, "growing.syscap", G_MAXSIZE);
  gint64 n_marks = 0;

  for (gint64 size = 100000; size <= 10000000; size *= 10)
    {
      g_autoptr (TrcDocument) document = NULL;
      gint64 updates_us[N_RUNS], load_us;

      while (n_marks < size)
        write_marks (&growth, &capture, &n_marks);

      load_us = g_get_monotonic_time ();
      document = trc_growth_load (&growth, NULL);
      load_us = g_get_monotonic_time () - load_us;

      for (int i = 0; i < N_RUNS; i++)
        {
          write_marks (&growth, &capture, &n_marks);
          updates_us[i] = g_get_monotonic_time ();
          trc_growth_update (&document);
          updates_us[i] = g_get_monotonic_time () - updates_us[i];
        }

      printf ("%" G_GINT64_FORMAT " marks: load %.1f ms, update %.1f ms\n", size,
              (double) load_us / 1000,
              (double) trc_select_percentile (updates_us, N_RUNS, 50) / 1000);
    }

  return 0;
}
