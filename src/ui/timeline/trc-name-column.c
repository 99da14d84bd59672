#include "ui/timeline/trc-name-column.h"

#include <math.h>

#include "ui/trc-settings.h"

/* So many pixels left of the plot drag the edge. Those in the plot belong to its marks. */
#define GRIP 5

/* In lane heights. */
#define STEP 2

static void
set_width (TrcViewport *viewport, double width)
{
  g_settings_set_int (trc_settings_get (), "names-width",
                      trc_plot_limit_left (trc_viewport_get_theme (viewport), width));
}

gboolean
trc_is_on_name_column_edge (TrcViewport *viewport, double x)
{
  int left = trc_viewport_get_plot (viewport).left;

  return x >= left - GRIP && x < left;
}

void
trc_widen_name_column (TrcViewport *viewport, int n_steps)
{
  set_width (viewport, trc_viewport_get_plot (viewport).left +
                           n_steps * STEP * trc_viewport_get_theme (viewport)->lane_height);
}

static void
begin_cb (TrcViewport *viewport, double x, double y, GtkGesture *gesture)
{
  g_object_set_data (G_OBJECT (gesture), "first-width",
                     GINT_TO_POINTER (trc_viewport_get_plot (viewport).left));
  gtk_gesture_set_state (gesture, trc_is_on_name_column_edge (viewport, x)
                                      ? GTK_EVENT_SEQUENCE_CLAIMED
                                      : GTK_EVENT_SEQUENCE_DENIED);
}

static void
update_cb (TrcViewport *viewport, double dx, double dy, GObject *gesture)
{
  set_width (viewport, GPOINTER_TO_INT (g_object_get_data (gesture, "first-width")) + round (dx));
}

void
trc_add_name_column_drag (TrcViewport *viewport)
{
  GtkGesture *drag = gtk_gesture_drag_new ();

  /* It goes before the gestures that move rows and select ranges. */
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (drag), GTK_PHASE_CAPTURE);
  g_signal_connect_object (drag, "drag-begin", G_CALLBACK (begin_cb), viewport, G_CONNECT_SWAPPED);
  g_signal_connect_object (drag, "drag-update", G_CALLBACK (update_cb), viewport,
                           G_CONNECT_SWAPPED);
  gtk_widget_add_controller (trc_viewport_get_widget (viewport), GTK_EVENT_CONTROLLER (drag));
}
