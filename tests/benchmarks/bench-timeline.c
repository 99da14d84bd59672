/* Times the timeline's snapshot at 1920×1080 over a sweep of zooms. Each view is at a random place,
 * so that little of it is in any cache. See trc-subjects.h for the arguments.
 *
 * The peer is plain GTK building 2,000 colour nodes and 200 laid-out labels. */

#include <math.h>
#include <stdio.h>

#include "benchmarks/trc-subjects.h"
#include "ui/trc-work.h"

#define VIEWS_PER_ZOOM 60
#define PEERS_PER_ZOOM 4
#define ZOOM_STEP 1.5
#define NARROWEST_NS 1000

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static double
find_percentile (GArray *times_ms, guint percent)
{
  g_array_sort (times_ms, compare_times);
  return g_array_index (times_ms, double, (times_ms->len * percent + 99) / 100 - 1);
}

static void
report (const char *name, GArray *times_ms)
{
  printf ("  %s: median %.2f ms, p95 %.2f ms, max %.2f ms, of %u\n", name,
          find_percentile (times_ms, 50), find_percentile (times_ms, 95),
          find_percentile (times_ms, 100), times_ms->len);
}

static void
draw_peer (GtkWidget *widget, GtkSnapshot *snapshot)
{
  static PangoLayout *layout;

  if (layout == NULL)
    layout = gtk_widget_create_pango_layout (widget, "Frameclock layout");

  for (int i = 0; i < 2000; i++)
    gtk_snapshot_append_color (snapshot, &(GdkRGBA){ 0, 0, 1, 1 },
                               &GRAPHENE_RECT_INIT ((float) i, 0, 1, 20));
  for (int i = 0; i < 200; i++)
    gtk_snapshot_append_layout (snapshot, layout, &(GdkRGBA){ 0, 0, 0, 1 });
}

static void
time_snapshot (GtkWidget *widget, void (*draw) (GtkWidget *, GtkSnapshot *), GArray *times_ms)
{
  gint64 begin_us = g_get_monotonic_time ();
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;
  double time_ms;

  draw (widget, snapshot);
  node = gtk_snapshot_free_to_node (snapshot);
  time_ms = (double) (g_get_monotonic_time () - begin_us) / 1000;
  g_array_append_val (times_ms, time_ms);
}

static GArray *
time_zoom (GtkWidget *timeline, TrcSession *session, int step, GRand *rand)
{
  TrcRange bounds = trc_session_get_bounds (session);
  GArray *times_ms = g_array_new (FALSE, FALSE, sizeof (double));

  for (int i = 1; i <= VIEWS_PER_ZOOM; i++)
    {
      double factor = pow (ZOOM_STEP, step + (double) i / VIEWS_PER_ZOOM);

      trc_session_set_view (session, trc_view_zoom (trc_view_from_range (bounds), factor,
                                                    g_rand_double (rand), bounds));
      time_snapshot (timeline, GTK_WIDGET_GET_CLASS (timeline)->snapshot, times_ms);
    }

  return times_ms;
}

static void
sweep (GtkWidget *timeline, TrcSession *session)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) peer = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) worst = NULL;
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autofree char *worst_length = NULL;
  g_autofree char *worst_name = NULL;
  double whole_ns = (double) trc_range_get_length (trc_session_get_bounds (session));

  for (int step = 0; step == 0 || whole_ns / pow (ZOOM_STEP, step) > NARROWEST_NS; step++)
    {
      g_autoptr (GArray) times_ms = time_zoom (timeline, session, step, rand);

      g_array_append_vals (all, times_ms->data, times_ms->len);
      if (worst == NULL || find_percentile (times_ms, 95) > find_percentile (worst, 95))
        {
          g_clear_pointer (&worst, g_array_unref);
          g_free (worst_length);
          worst = g_steal_pointer (&times_ms);
          worst_length = trc_format_duration ((gint64) (whole_ns / pow (ZOOM_STEP, step + 0.5)));
        }

      for (int i = 0; i < PEERS_PER_ZOOM; i++)
        time_snapshot (timeline, draw_peer, peer);
    }

  worst_name = g_strdup_printf ("worst zoom (%s in view)", worst_length);
  report ("all zooms", all);
  report (worst_name, worst);
  report ("peer", peer);
}

static void
measure (TrcWindow *unused, const char *name)
{
  g_autoptr (TrcDocument) document = trc_subject_load (name);
  g_autoptr (TrcSession) session = NULL;
  GtkWidget *timeline;
  GtkWindow *window;

  session = trc_session_new (document);
  timeline = trc_timeline_new (session);
  window = g_object_new (GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 1920,
                         "default-height", 1080, "child", timeline, NULL);
  gtk_window_present (window);
  wait_until (gtk_widget_get_width (timeline) == 1920 && gtk_widget_get_height (timeline) == 1080 &&
              !trc_work_is_pending ());

  printf ("%s: %u events\n", name, trc_session_get_model (session)->marks.store->n_events);
  sweep (timeline, session);
  gtk_window_destroy (window);
}

int
main (int argc, char **argv)
{
  return trc_subjects_run (argv + 1, measure);
}
