/* What a mark costs the program, beside libsysprof-capture. Run it alone, and under a recorder. */

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sysprof-capture.h>
#include <time.h>
#include <tracery-capture.h>
#include <unistd.h>

/* A round fits in a ring, and is followed by a pause, so that no mark is cheap for being dropped.
 */
#define N_MARKS 20000
#define N_ROUNDS 41
#define PAUSE_US 20000

#define TEXTS "Main thread", "Lay out widgets", "GtkColumnView"

static TraceryCaptureWriter *our_writer;
static SysprofCaptureWriter *their_writer;

static void
mark_ours (void)
{
  for (int i = 0; i < N_MARKS; i++)
    tracery_capture_span (tracery_capture_begin (), TEXTS);
}

static void
mark_theirs (void)
{
  for (int i = 0; i < N_MARKS; i++)
    {
      int64_t begin = sysprof_collector_is_active () ? SYSPROF_CAPTURE_CURRENT_TIME : 0;

      if (begin != 0)
        sysprof_collector_mark (begin, SYSPROF_CAPTURE_CURRENT_TIME - begin, TEXTS);
    }
}

static void
write_ours (void)
{
  for (int i = 0; i < N_MARKS; i++)
    tracery_capture_writer_add_mark (our_writer, i, 0, 7, 5, TEXTS);
}

static void
write_theirs (void)
{
  for (int i = 0; i < N_MARKS; i++)
    sysprof_capture_writer_add_mark (their_writer, i, 0, 7, 5, TEXTS);
}

static double
read_cpu_ns (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e9 + (double) now.tv_nsec;
}

static int
compare_costs (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
compare (const char *title, void (*ours) (void), void (*theirs) (void))
{
  double costs_ns[2][N_ROUNDS];

  for (int i = 0; i < 2 * N_ROUNDS; i++)
    {
      double begin_ns = read_cpu_ns ();

      (i % 2 == 0 ? ours : theirs) ();
      costs_ns[i % 2][i / 2] = (read_cpu_ns () - begin_ns) / N_MARKS;
      if (tracery_capture_is_recording ())
        usleep (PAUSE_US);
    }

  for (int i = 0; i < 2; i++)
    qsort (costs_ns[i], N_ROUNDS, sizeof (double), compare_costs);
  printf ("%-24s %6.1f ns   libsysprof-capture %6.1f ns\n", title, costs_ns[0][N_ROUNDS / 2],
          costs_ns[1][N_ROUNDS / 2]);
}

int
main (void)
{
  sysprof_clock_init ();
  if (tracery_capture_is_recording ())
    {
      compare ("A span, recorded", mark_ours, mark_theirs);
      return 0;
    }

  our_writer = tracery_capture_writer_new (open ("/dev/null", O_WRONLY), 0, NULL);
  their_writer = sysprof_capture_writer_new_from_fd (open ("/dev/null", O_WRONLY), 0);
  compare ("A span, not recorded", mark_ours, mark_theirs);
  compare ("A mark, to a writer", write_ours, write_theirs);
  return 0;
}
