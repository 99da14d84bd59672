#include "ui/timeline/trc-gestures.h"

#include <math.h>

#include "ui/timeline/trc-area.h"

#define ZOOM_PER_NOTCH 1.35
#define PIXELS_PER_NOTCH 60.0
#define DRAG_THRESHOLD 4

typedef enum
{
  DRAG_UNDECIDED,
  DRAG_SELECTS,
  DRAG_PANS
} DragMode;

typedef struct
{
  GtkWidget *widget;
  TrcSession *session;
  TrcViewport *viewport; /* May be NULL. */
  TrcPlotFunc get_plot;

  DragMode mode;
  gint64 anchor_ns;
  double anchor_y; /* From the top of all rows. */
  double last_x;
  double last_y;
  double last_scale;
} Gestures;

static void
motion_cb (Gestures *self, double x, double y)
{
  TrcPlot plot = self->get_plot (self->widget);

  trc_session_set_pointer (self->session, trc_plot_get_place (&plot, x));
}

static void
leave_cb (Gestures *self)
{
  trc_session_set_pointer (self->session, NAN);
}

static gboolean
scroll_cb (Gestures *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double notches = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL
                       ? 1
                       : 1 / PIXELS_PER_NOTCH;

  if (modifiers & GDK_CONTROL_MASK)
    trc_session_zoom (self->session, pow (ZOOM_PER_NOTCH, -dy * notches),
                      trc_session_get_anchor (self->session));
  else if ((modifiers & GDK_SHIFT_MASK) || fabs (dx) > fabs (dy))
    trc_session_pan (self->session, (fabs (dx) > fabs (dy) ? dx : dy) * notches * PIXELS_PER_NOTCH /
                                        self->get_plot (self->widget).width);
  else
    return GDK_EVENT_PROPAGATE;

  return GDK_EVENT_STOP;
}

static void
pinch_begin_cb (Gestures *self, GdkEventSequence *sequence, GtkGesture *gesture)
{
  self->last_scale = 1;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
pinch_cb (Gestures *self, double scale, GtkGesture *gesture)
{
  TrcPlot plot = self->get_plot (self->widget);
  double x, y;

  if (scale > 0 && gtk_gesture_get_bounding_box_center (gesture, &x, &y))
    {
      trc_session_zoom (self->session, scale / self->last_scale,
                        CLAMP (trc_plot_get_place (&plot, x), 0, 1));
      self->last_scale = scale;
    }
}

static gint64
get_time_in_bounds (Gestures *self, double x)
{
  TrcPlot plot = self->get_plot (self->widget);

  return trc_plot_get_time (&plot, CLAMP (x, plot.left, plot.left + plot.width));
}

static double
get_y_in_rows (Gestures *self, double y)
{
  return self->viewport != NULL ? CLAMP (y, 0, gtk_widget_get_height (self->widget) - 1) +
                                      trc_viewport_get_scroll (self->viewport)
                                : 0;
}

static void
drag_begin_cb (Gestures *self, double x, double y, GtkGesture *gesture)
{
  self->mode = DRAG_UNDECIDED;
  self->anchor_ns = get_time_in_bounds (self, x);
  self->anchor_y = get_y_in_rows (self, y);
  self->last_x = self->last_y = 0;

  if (gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) > GDK_BUTTON_MIDDLE)
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_DENIED);
}

static void
decide_drag (Gestures *self, GtkGesture *gesture)
{
  GtkEventController *controller = GTK_EVENT_CONTROLLER (gesture);
  GdkDevice *device = gtk_event_controller_get_current_event_device (controller);
  gboolean pans =
      gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) == GDK_BUTTON_MIDDLE ||
      (gtk_event_controller_get_current_event_state (controller) & GDK_SHIFT_MASK) != 0 ||
      (device != NULL && gdk_device_get_source (device) == GDK_SOURCE_TOUCHSCREEN);

  self->mode = pans ? DRAG_PANS : DRAG_SELECTS;
  gtk_widget_set_cursor_from_name (self->widget, pans ? "grabbing" : "col-resize");
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void
pan_by (Gestures *self, double dx, double dy)
{
  GtkAdjustment *rows = GTK_IS_SCROLLABLE (self->widget)
                            ? gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->widget))
                            : NULL;

  trc_session_pan (self->session, -dx / self->get_plot (self->widget).width);
  if (rows != NULL)
    gtk_adjustment_set_value (rows, gtk_adjustment_get_value (rows) - dy);
}

static void
drag_update_cb (Gestures *self, double dx, double dy, GtkGesture *gesture)
{
  double start_x, start_y;

  if (self->mode == DRAG_UNDECIDED && hypot (dx, dy) >= DRAG_THRESHOLD)
    decide_drag (self, gesture);

  if (self->mode == DRAG_PANS)
    {
      pan_by (self, dx - self->last_x, dy - self->last_y);
      self->last_x = dx;
      self->last_y = dy;
    }
  else if (self->mode == DRAG_SELECTS &&
           gtk_gesture_drag_get_start_point (GTK_GESTURE_DRAG (gesture), &start_x, &start_y))
    {
      gint64 time_ns = get_time_in_bounds (self, start_x + dx);
      TrcRange range = { MIN (time_ns, self->anchor_ns), MAX (time_ns, self->anchor_ns) };

      if (self->viewport != NULL && time_ns != self->anchor_ns)
        trc_select_area_between (self->viewport, range, self->anchor_y,
                                 get_y_in_rows (self, start_y + dy));
      else
        trc_session_select_range (self->session, time_ns != self->anchor_ns ? &range : NULL);
    }
}

static void
drag_end_cb (Gestures *self)
{
  gtk_widget_set_cursor (self->widget, NULL);
}

void
trc_add_time_gestures (GtkWidget *widget,
                       TrcSession *session,
                       TrcViewport *viewport,
                       TrcPlotFunc get_plot)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *scroll =
      gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkGesture *pinch = gtk_gesture_zoom_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();
  Gestures *self = g_new (Gestures, 1);

  *self = (Gestures){ widget, session, viewport, get_plot };
  g_object_set_data_full (G_OBJECT (widget), "time-gestures", self, g_free);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (drag), 0);

  g_signal_connect_swapped (motion, "enter", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), self);
  g_signal_connect_swapped (scroll, "scroll", G_CALLBACK (scroll_cb), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (pinch_begin_cb), self);
  g_signal_connect_swapped (pinch, "scale-changed", G_CALLBACK (pinch_cb), self);
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_begin_cb), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (drag_end_cb), self);

  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, scroll);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (pinch));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
}
