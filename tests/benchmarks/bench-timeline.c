/* Times the timeline's snapshot at 1920×1080 over a sweep of zooms and pans, and scrolls both
 * tables to their end. It takes a trace, or makes one of ten million marks.
 *
 * The peer is plain GTK building 2,000 colour nodes and 200 laid-out labels. */

#include <math.h>
#include <stdio.h>

#include "support/trc-driver.h"
#include "support/trc-workload.h"
#include "ui/tables/trc-table.h"

#define PANS_PER_ZOOM 12
#define ZOOM_STEP 1.25
#define NARROWEST_NS 1000

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
report (const char *name, GArray *times_ms)
{
  const double *sorted = (double *) times_ms->data;

  g_array_sort (times_ms, compare_times);
  printf ("%s: median %.2f ms, p95 %.2f ms, max %.2f ms, of %u\n", name, sorted[times_ms->len / 2],
          sorted[times_ms->len * 95 / 100], sorted[times_ms->len - 1], times_ms->len);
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

static void
sweep (TrcSession *session)
{
  g_autoptr (GtkWidget) timeline = g_object_ref_sink (trc_timeline_new (session));
  g_autoptr (GArray) ours = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) peer = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  GtkWindow *window = g_object_new (GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 1920,
                                    "default-height", 1080, "child", timeline, NULL);
  TrcView whole = trc_view_from_range (trc_session_get_bounds (session));

  gtk_window_present (window);
  wait_until (gtk_widget_get_width (timeline) == 1920 && gtk_widget_get_height (timeline) == 1080);

  for (int step = 0; whole.length_ns / pow (ZOOM_STEP, step) > NARROWEST_NS; step++)
    for (int pan = 0; pan < PANS_PER_ZOOM; pan++)
      {
        double factor = pow (ZOOM_STEP, step + (pan + 1.0) / PANS_PER_ZOOM);

        trc_session_set_view (session, trc_view_zoom (whole, factor, g_rand_double (rand),
                                                      trc_session_get_bounds (session)));
        time_snapshot (timeline, GTK_WIDGET_GET_CLASS (timeline)->snapshot, ours);
        time_snapshot (timeline, draw_peer, peer);
      }

  report ("timeline snapshot", ours);
  report ("peer", peer);
  gtk_window_destroy (window);
}

static void
scroll_to_end (TrcWindow *window, const char *page)
{
  gint64 begin_us = g_get_monotonic_time ();
  GtkSelectionModel *rows;

  trc_driver_click (trc_driver_find_text (trc_driver_find (window, GTK_TYPE_STACK_SWITCHER), page));
  rows = gtk_column_view_get_model (trc_driver_find (window, GTK_TYPE_COLUMN_VIEW));
  gtk_widget_child_focus (trc_driver_find (window, GTK_TYPE_LIST_VIEW), GTK_DIR_TAB_FORWARD);
  trc_driver_send (window, "key End");

  assert_true (
      gtk_selection_model_is_selected (rows, g_list_model_get_n_items (G_LIST_MODEL (rows)) - 1));
  printf ("%s table: listed and at row %u after %.2f s\n", page,
          g_list_model_get_n_items (G_LIST_MODEL (rows)),
          (double) (g_get_monotonic_time () - begin_us) / 1e6);
  trc_session_select_event (trc_window_get_session (window), TRC_EVENT_NONE);
}

int
main (int argc, char **argv)
{
  const char *path = argc > 1 ? argv[1] : trc_workload_save (12, 10000000);
  TrcSession *session;
  void *window;

  trc_driver_open_window (&window);
  session = trc_driver_open (window, path);
  assert_non_null (session);
  printf ("%u marks\n", trc_session_get_model (session)->n_marks);

  scroll_to_end (window, "Marks");
  scroll_to_end (window, "Events");
  sweep (session);
  return trc_driver_close_window (&window);
}
