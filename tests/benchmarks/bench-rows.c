/* Times what the main thread does to arrange 100,000 rows, and the work that it hands over. */

#include <stdio.h>
#include <time.h>

#include "support/trc-driver.h"
#include "support/trc-syscap.h"
#include "ui/layout/trc-lanes-in-view.h"
#include "ui/layout/trc-layout.h"
#include "ui/layout/trc-row-keys.h"
#include "ui/layout/trc-row-search.h"

#define N_ROWS 100000

/* Prints the CPU time of this thread since the last call, unless @name is NULL. */
static void
lap (const char *name)
{
  static double last_ms;
  struct timespec now;
  double now_ms;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  now_ms = (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
  if (name != NULL)
    printf ("%s: %.1f ms\n", name, now_ms - last_ms);
  last_ms = now_ms;
}

static const char *
save_rows (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  for (int i = 0; i < N_ROWS; i++)
    {
      g_autofree char *group = g_strdup_printf ("worker %d", i);

      capture.group = group;
      trc_syscap_add_mark (&capture, i * US, MS, "work", "");
    }

  return trc_syscap_save (&capture, "rows");
}

int
main (void)
{
  void *window;
  TrcSession *session;
  TrcLayout *layout;
  const TrcOutline *outline;
  const TrcModel *model;
  g_autoptr (GTree) records = NULL;
  g_autoptr (GPtrArray) raised = g_ptr_array_new ();

  trc_driver_open_window (&window);
  session = trc_driver_open (window, save_rows ());
  model = trc_session_get_model (session);
  layout = trc_session_get_layout (session);
  outline = trc_layout_get_outline (layout);
  trc_layout_set_folded (layout, outline->headings->pdata[0], FALSE);

  lap (NULL);
  trc_outline_free (trc_outline_new (trc_session_get_model (session)));
  lap ("outline");
  trc_layout_set_pinned (layout, outline->by_row[N_ROWS / 2], TRUE);
  lap ("pin");
  trc_layout_move (layout, outline->by_row[N_ROWS - 1], outline->by_row[N_ROWS - 20]);
  lap ("move");
  g_ptr_array_add (raised, outline->by_row[N_ROWS / 3]);
  trc_layout_raise (layout, raised);
  lap ("raise");
  trc_viewport_rearrange (trc_driver_get_viewport (window), 0);
  lap ("settle the heights");
  for (guint i = 0; i < N_ROWS; i++)
    trc_fit_lanes (model, NULL, model->rows->pdata[i], model->time);
  lap ("fit the rows (on a worker)");
  records = trc_layout_reset (layout);
  lap ("reset");
  trc_layout_restore (layout, records);
  lap ("apply a stored layout");
  trc_row_keys_free (trc_row_keys_new (trc_session_get_model (session), records));
  lap ("name the rows (on a worker)");
  g_array_unref (trc_search_rows (outline->items, outline->n_items, "WORK 777", NULL));
  lap ("find (on a worker)");

  trc_driver_settle (window);
  return trc_driver_close_window (&window);
}
