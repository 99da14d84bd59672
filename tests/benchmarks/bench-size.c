/* What size costs: the wait for the first picture, a cap on memory, packing, and a long listing.
 * Each is timed beside the same work without it. The files take up to 14 GB at once.
 *
 * Usage: bench-size TRACERY-CLI BENCH-TIMELINE */

#include <glib/gstdio.h>
#include <stdio.h>

#include "base/trc-sort.h"
#include "support/trc-driver.h"
#include "support/trc-workload.h"
#include "ui/trc-work.h"

#define N_RUNS 5
#define N_PROGRAMS 12

typedef gint64 (*TimeFunc) (gconstpointer subject);

static TrcWindow *window;

static void
compare (const char *title, TimeFunc time, gconstpointer subject, gconstpointer peer)
{
  gint64 own_us[N_RUNS], peer_us[N_RUNS];
  double own_s, peer_s;

  for (int i = 0; i < N_RUNS; i++)
    {
      peer_us[i] = time (peer);
      own_us[i] = time (subject);
    }

  own_s = (double) trc_select_percentile (own_us, N_RUNS, 50) / 1e6;
  peer_s = (double) trc_select_percentile (peer_us, N_RUNS, 50) / 1e6;
  printf ("%-56s %6.3f s against %6.3f s: %.2f\n", title, own_s, peer_s, own_s / peer_s);
}

/* The shell has the programs and the files in its environment. */
static gint64
time_command (gconstpointer command)
{
  gint64 begin_us = g_get_monotonic_time ();
  int status;

  assert_true (
      g_spawn_sync (NULL, (char *[]){ (char *) "/bin/sh", (char *) "-c", (char *) command, NULL },
                    NULL, 0, NULL, NULL, NULL, NULL, &status, NULL));
  assert_int_equal (status, 0);
  return g_get_monotonic_time () - begin_us;
}

static void
painted_cb (GdkFrameClock *clock, gboolean *shows_marks)
{
  GtkWidget *timeline = trc_driver_find (window, TRC_TYPE_TIMELINE);

  *shows_marks = timeline != NULL && gtk_widget_get_width (timeline) > 0;
}

/* From the request to open it until a frame with its timeline has been painted. */
static gint64
time_first_picture (gconstpointer path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  GdkFrameClock *clock = gtk_widget_get_frame_clock (GTK_WIDGET (window));
  gboolean shows_marks = FALSE;
  gulong handler = g_signal_connect (clock, "after-paint", G_CALLBACK (painted_cb), &shows_marks);
  gint64 begin_us = g_get_monotonic_time (), time_us;

  trc_window_open (window, &file, 1, TRC_RANGE_ALL);
  wait_until (shows_marks);
  time_us = g_get_monotonic_time () - begin_us;

  g_signal_handler_disconnect (clock, handler);
  trc_driver_settle (window);
  gtk_widget_activate_action (GTK_WIDGET (window), "win.close-tab", NULL);
  trc_driver_settle (window);
  return time_us;
}

static void
measure_first_picture (void)
{
  const char *small = trc_workload_save_json (N_PROGRAMS, 33000);
  const char *large = trc_workload_save_json (N_PROGRAMS, 20000000);

  trc_driver_open_window ((void **) &window);
  compare ("First picture, 3 GB of JSON against 5 MB", time_first_picture, large, small);
  g_unlink (large);

  g_setenv ("TRACE", trc_workload_save_json (N_PROGRAMS, 2000000), TRUE);
  time_command ("gzip -k \"$TRACE\" && zstd -q \"$TRACE\"");
  large = g_strconcat (g_getenv ("TRACE"), ".gz", NULL);
  compare ("First picture, 300 MB gzipped against 5 MB", time_first_picture, large, small);
  g_free ((char *) large);
  trc_driver_close_window ((void **) &window);
}

#define INFO "\"$CLI\" info >/dev/null \"$TRACE\""

int
main (int argc, char **argv)
{
  if (argc != 3)
    return EXIT_FAILURE;

  setlinebuf (stdout);
  g_setenv ("CLI", argv[1], TRUE);
  g_setenv ("TIMELINE", argv[2], TRUE);

  measure_first_picture ();
  compare ("Load 300 MB of JSON, gzip against plain", time_command, INFO ".gz", INFO);
  compare ("Load 300 MB of JSON, zstd against plain", time_command, INFO ".zst", INFO);
  time_command ("rm \"$TRACE\"*");

  g_setenv ("TRACE", trc_workload_save (N_PROGRAMS, 10000000), TRUE);
  compare ("Load 10 million marks, in 100 MB against no cap", time_command,
           "prlimit --data=100000000 " INFO, INFO);
  compare ("List them as JSON, against loading them", time_command,
           "\"$CLI\" marks --json >/dev/null \"$TRACE\"", INFO);

  g_setenv ("TRACE", trc_workload_save (N_PROGRAMS, 100000000), TRUE);
  printf ("Load 100 million marks in 1 GB: %.1f s\n",
          (double) time_command ("prlimit --data=1000000000 " INFO) / 1e6);
  time_command ("prlimit --data=1000000000 \"$TIMELINE\" \"$TRACE\"");
  return EXIT_SUCCESS;
}
