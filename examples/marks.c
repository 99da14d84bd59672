/* A game loop that marks itself, with a thread that loads levels. One frame is slow.
 *
 *   cc marks.c -o marks $(pkg-config --cflags --libs tracery-capture)
 *   tracery-cli record -o marks.syscap -- ./marks
 *   tracery-cli frames marks.syscap
 */

#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <tracery-capture.h>

static void
sleep_ms (long duration_ms)
{
  nanosleep (&(struct timespec){ .tv_nsec = duration_ms * 1000000 }, NULL);
}

/* With no group given, each thread gets a row of its own. */
static void
work (const char *name, const char *message, long duration_ms)
{
  int64_t begin = tracery_capture_begin ();

  sleep_ms (duration_ms);
  tracery_capture_span (begin, NULL, name, message);
}

static void *
load_levels (void *data)
{
  for (int level = 1; level <= 3; level++)
    {
      char file[32] = "";

      /* Making the message costs more than a mark that nobody records. */
      if (tracery_capture_is_recording ())
        snprintf (file, sizeof file, "level-%d.map", level);

      work ("Load level", file, 150);
      tracery_capture_instant (NULL, "Level ready", file);
    }

  return NULL;
}

int
main (void)
{
  pthread_t loader;

  if (pthread_create (&loader, NULL, load_levels, NULL) != 0)
    return 1;

  for (int frame = 0; frame < 60; frame++)
    {
      int64_t begin = tracery_capture_begin ();

      work ("Move sprites", NULL, frame == 40 ? 50 : 2);
      work ("Draw", NULL, 4);
      tracery_capture_counter ("Game", "Sprites", 100 + 5 * frame);
      tracery_capture_frame (begin, NULL);

      work ("WaitForDisplay", NULL, 10);
    }

  return pthread_join (loader, NULL);
}
