/* Times the frame analysis beside the load of the same trace. It takes a trace, or makes some of up
 * to a million frames. */

#include <stdio.h>

#include "analysis/frames/trc-frame-summary.h"
#include "base/trc-sort.h"
#include "support/trc-workload.h"

#define N_RUNS 7

/* All that `tracery-cli frames` works out. Returns the number of frames. */
static guint
analyse (TrcModel *model)
{
  g_autoptr (TrcFrames) frames = trc_frames_analyse (model, (TrcFrameOptions){ 0 }, NULL);
  guint n_frames = 0;

  for (guint i = 0; i < frames->sources->len; i++)
    {
      g_autoptr (TrcFrameSummary) summary =
          trc_frame_summary_new (frames->sources->pdata[i], TRC_SELECT_ALL, NULL);

      n_frames += summary->frames.end;
    }

  return n_frames;
}

static void
compare (const char *path)
{
  gint64 loads_us[N_RUNS], analyses_us[N_RUNS];
  double load_ms, analysis_ms;
  guint n_frames = 0;

  for (int i = 0; i < N_RUNS; i++)
    {
      gint64 begin_us = g_get_monotonic_time ();
      g_autoptr (TrcDocument) document = trc_test_load (path, NULL);

      loads_us[i] = g_get_monotonic_time () - begin_us;
      n_frames = analyse (trc_document_get_model (document));
      analyses_us[i] = g_get_monotonic_time () - begin_us - loads_us[i];
    }

  load_ms = (double) trc_select_percentile (loads_us, N_RUNS, 50) / 1000;
  analysis_ms = (double) trc_select_percentile (analyses_us, N_RUNS, 50) / 1000;
  printf ("%u frames: load %.1f ms, analysis %.1f ms, ratio %.2f\n", n_frames, load_ms, analysis_ms,
          analysis_ms / load_ms);
}

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    compare (argv[i]);
  for (guint n_marks = 10000; argc == 1 && n_marks <= 10000000; n_marks *= 10)
    compare (trc_workload_save (1, n_marks));

  return 0;
}
