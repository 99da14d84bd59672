/* Dragging in the gutter: a name moves its row, and the lower edge resizes it. */

#include <math.h>

#include "ui/timeline/trc-timeline-private.h"

#define EDGE 5

/* Below the threshold of trc-gestures.c, so that this decides first. */
#define THRESHOLD 3

typedef struct
{
  TrcTimeline *timeline;
  TrcItem *item; /* NULL unless it is pressed. */
  gboolean resizes;
  gboolean has_begun;
  guint first_height;
  double first_y;
  const TrcItem *target;
} Drag;

/* Returns the row whose lower edge is at the point, if it can be resized. */
static TrcItem *
pick_edge (TrcTimeline *timeline, double x, double y)
{
  double content_y = y + trc_timeline_get_scroll (timeline);
  const TrcBand *band = trc_bands_find_at (timeline->bands, content_y - EDGE / 2.0);

  return band != NULL && band->row != NULL && x < trc_timeline_get_plot (timeline).left &&
                 content_y >= band->y + band->height - EDGE &&
                 trc_item_get_max_height (band->item) > 1
             ? band->item
             : NULL;
}

static void
motion_cb (Drag *self, double x, double y, GtkEventController *controller)
{
  GdkModifierType buttons = GDK_BUTTON1_MASK | GDK_BUTTON2_MASK;

  if ((gtk_event_controller_get_current_event_state (controller) & buttons) == 0)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self->timeline),
                                     pick_edge (self->timeline, x, y) != NULL ? "ns-resize" : NULL);
}

static void
begin_cb (Drag *self, double x, double y, GtkGesture *gesture)
{
  GdkDevice *device =
      gtk_event_controller_get_current_event_device (GTK_EVENT_CONTROLLER (gesture));
  TrcHit hit = trc_timeline_pick (self->timeline, x, y);
  TrcItem *edge = pick_edge (self->timeline, x, y);

  *self = (Drag){ self->timeline, edge, edge != NULL, .first_y = y };
  if (edge == NULL && hit.band != NULL && hit.in_gutter)
    self->item = hit.band->item;

  /* A finger scrolls. */
  if (device != NULL && gdk_device_get_source (device) == GDK_SOURCE_TOUCHSCREEN)
    self->item = NULL;

  if (self->item != NULL)
    self->first_height = trc_item_get_height (self->item);
  else
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_DENIED);
}

/* Finds the last sibling on the way from the dragged band to @y. */
static void
aim (Drag *self, double y)
{
  TrcTimeline *timeline = self->timeline;
  const TrcOutline *outline = trc_layout_get_outline (timeline->layout);
  const GPtrArray *siblings = trc_outline_get_siblings (outline, self->item);
  const TrcBand *band = trc_bands_find_item (timeline->bands, self->item);
  int step = band != NULL && y < band->y ? -1 : 1;

  self->target = NULL;
  timeline->drop_y = NAN;

  while (band != NULL && (band = trc_bands_step (timeline->bands, band, step)) != NULL &&
         (step < 0 ? band->y + band->height > y : band->y <= y))
    if (band->item != NULL && trc_outline_get_siblings (outline, band->item) == siblings)
      {
        self->target = band->item;
        timeline->drop_y = step < 0 ? band->y : band->y + band->height;
      }

  /* A heading lands below all the rows of the other. */
  band = step > 0 ? trc_bands_find_item (timeline->bands, self->target) : NULL;
  while (band != NULL && (band = trc_bands_step (timeline->bands, band, 1)) != NULL &&
         band->item != NULL && band->item->heading == self->target)
    timeline->drop_y = band->y + band->height;

  gtk_widget_queue_draw (GTK_WIDGET (timeline));
}

static void
update_cb (Drag *self, double dx, double dy, GtkGesture *gesture)
{
  TrcTimeline *timeline = self->timeline;

  if (self->item == NULL || (!self->has_begun && hypot (dx, dy) < THRESHOLD))
    return;

  if (!self->has_begun)
    {
      self->has_begun = TRUE;
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_set_cursor_from_name (GTK_WIDGET (timeline),
                                       self->resizes ? "ns-resize" : "grabbing");
      trc_layout_set_current (timeline->layout, self->item);
    }

  if (self->resizes)
    trc_layout_set_height (
        timeline->layout, self->item,
        (guint) MAX (self->first_height + round (dy / timeline->theme->lane_height), 1));
  else
    aim (self, self->first_y + dy + trc_timeline_get_scroll (timeline));
}

static void
cancel_cb (Drag *self)
{
  self->target = NULL;
}

static void
end_cb (Drag *self)
{
  TrcTimeline *timeline = self->timeline;
  const TrcOutline *outline = trc_layout_get_outline (timeline->layout);

  /* A key may have pinned it meanwhile. */
  if (self->target != NULL && trc_outline_get_siblings (outline, self->item) ==
                                  trc_outline_get_siblings (outline, self->target))
    trc_layout_move (timeline->layout, self->item, self->target);

  *self = (Drag){ timeline };
  timeline->drop_y = NAN;
  gtk_widget_queue_draw (GTK_WIDGET (timeline));
}

void
trc_timeline_add_row_drag (TrcTimeline *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *gesture = gtk_gesture_drag_new ();
  Drag *drag = g_new0 (Drag, 1);

  drag->timeline = self;
  g_object_set_data_full (G_OBJECT (self), "row-drag", drag, g_free);

  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), drag);
  g_signal_connect_swapped (gesture, "drag-begin", G_CALLBACK (begin_cb), drag);
  g_signal_connect_swapped (gesture, "drag-update", G_CALLBACK (update_cb), drag);
  g_signal_connect_swapped (gesture, "cancel", G_CALLBACK (cancel_cb), drag);
  g_signal_connect_swapped (gesture, "drag-end", G_CALLBACK (end_cb), drag);

  /* The controller that is added last is asked first. */
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (gesture));
}
