#include "ui/timeline/trc-row-drag.h"

#include <math.h>

#include "ui/timeline/trc-hit-test.h"
#include "ui/timeline/trc-name-column.h"

/* How many pixels at the bottom of a row resize it. */
#define EDGE 5

/* Less than the threshold in trc-gestures.c, so that this gesture claims the drag first. */
#define THRESHOLD 3

struct _TrcRowDrag
{
  GObject parent_instance;

  TrcViewport *viewport;

  TrcItem *item; /* The row that is pressed, or NULL. */
  gboolean resizes;
  gboolean has_begun; /* The pointer has passed the threshold. */
  guint first_height;
  double first_y;

  const TrcItem *target; /* The sibling whose place the row would take, or NULL. */
  double drop_y;         /* Where it would land, from the top of all rows. */
};

G_DEFINE_FINAL_TYPE (TrcRowDrag, trc_row_drag, G_TYPE_OBJECT)

/* Returns the row whose lower edge is at the point, if it can be resized. */
static TrcItem *
pick_edge (TrcViewport *viewport, double x, double y)
{
  const TrcBands *bands = trc_viewport_get_bands (viewport);
  double content_y = y + trc_viewport_get_scroll (viewport);
  const TrcBand *band = trc_bands_find_at (bands, content_y - EDGE / 2.0);

  return band != NULL && band->row != NULL && x < trc_viewport_get_plot (viewport).left &&
                 content_y >= band->y + band->height - EDGE &&
                 trc_item_get_max_height (band->item) > 1
             ? band->item
             : NULL;
}

static void
motion_cb (TrcRowDrag *self, double x, double y, GtkEventController *controller)
{
  GdkModifierType buttons = GDK_BUTTON1_MASK | GDK_BUTTON2_MASK;

  if ((gtk_event_controller_get_current_event_state (controller) & buttons) == 0)
    gtk_widget_set_cursor_from_name (trc_viewport_get_widget (self->viewport),
                                     trc_is_on_name_column_edge (self->viewport, x) ? "col-resize"
                                     : pick_edge (self->viewport, x, y) != NULL     ? "ns-resize"
                                                                                    : NULL);
}

static void
begin_cb (TrcRowDrag *self, double x, double y, GtkGesture *gesture)
{
  GdkDevice *device =
      gtk_event_controller_get_current_event_device (GTK_EVENT_CONTROLLER (gesture));
  TrcHit hit = trc_hit_test (self->viewport, x, y);
  TrcItem *edge = pick_edge (self->viewport, x, y);

  self->item = edge;
  self->resizes = edge != NULL;
  self->has_begun = FALSE;
  self->first_y = y;
  self->target = NULL;
  if (edge == NULL && hit.band != NULL && hit.in_gutter)
    self->item = hit.band->item;

  /* On a touchscreen, a drag scrolls. */
  if (device != NULL && gdk_device_get_source (device) == GDK_SOURCE_TOUCHSCREEN)
    self->item = NULL;

  if (self->item != NULL)
    self->first_height = trc_item_get_height_to_resize (self->item);
  else
    gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_DENIED);
}

/* The target is the last sibling that the pointer has reached on its way from the row to @y. */
static void
find_target (TrcRowDrag *self, double y)
{
  TrcLayout *layout = trc_viewport_get_layout (self->viewport);
  const TrcBands *bands = trc_viewport_get_bands (self->viewport);
  const TrcOutline *outline = trc_layout_get_outline (layout);
  const TrcBand *band = trc_bands_find_item (bands, self->item);
  int step = band != NULL && y < band->y ? -1 : 1;

  self->target = NULL;

  while (band != NULL && (band = trc_bands_step (bands, band, step)) != NULL &&
         (step < 0 ? band->y + band->height > y : band->y <= y))
    if (trc_outline_can_swap (outline, self->item, band->item) &&
        !trc_items_are_one_row (self->item, band->item))
      {
        const TrcBand *last = trc_bands_get_last_part (bands, band);

        self->target = band->item;
        self->drop_y =
            step < 0 ? trc_bands_get_first_part (bands, band)->y : last->y + last->height;
      }

  /* A heading that moves down lands below the rows of its target. */
  band = step > 0 ? trc_bands_find_item (bands, self->target) : NULL;
  while (band != NULL && (band = trc_bands_step (bands, band, 1)) != NULL &&
         (band->item != NULL ? band->item->heading : band->section) == self->target)
    self->drop_y = band->y + band->height;

  gtk_widget_queue_draw (trc_viewport_get_widget (self->viewport));
}

static void
update_cb (TrcRowDrag *self, double dx, double dy, GtkGesture *gesture)
{
  TrcLayout *layout = trc_viewport_get_layout (self->viewport);

  if (self->item == NULL || (!self->has_begun && hypot (dx, dy) < THRESHOLD))
    return;

  if (!self->has_begun)
    {
      self->has_begun = TRUE;
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      gtk_widget_set_cursor_from_name (trc_viewport_get_widget (self->viewport),
                                       self->resizes ? "ns-resize" : "grabbing");
      trc_layout_set_current (layout, self->item);
    }

  if (self->resizes)
    trc_layout_set_height (
        layout, self->item,
        (guint) MAX (self->first_height +
                         round (dy / trc_viewport_get_theme (self->viewport)->lane_height),
                     1));
  else
    find_target (self, self->first_y + dy + trc_viewport_get_scroll (self->viewport));
}

static void
cancel_cb (TrcRowDrag *self)
{
  self->target = NULL;
}

static void
end_cb (TrcRowDrag *self)
{
  TrcLayout *layout = trc_viewport_get_layout (self->viewport);
  const TrcOutline *outline = trc_layout_get_outline (layout);

  /* A key may have pinned the row during the drag, which gives it other siblings. */
  if (trc_outline_can_swap (outline, self->item, self->target))
    trc_layout_move (layout, self->item, self->target);

  self->item = NULL;
  self->target = NULL;
  gtk_widget_queue_draw (trc_viewport_get_widget (self->viewport));
}

static void
trc_row_drag_dispose (GObject *object)
{
  TrcRowDrag *self = TRC_ROW_DRAG (object);

  g_clear_object (&self->viewport);

  G_OBJECT_CLASS (trc_row_drag_parent_class)->dispose (object);
}

static void
trc_row_drag_class_init (TrcRowDragClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_row_drag_dispose;
}

static void
trc_row_drag_init (TrcRowDrag *self)
{
}

TrcRowDrag *
trc_row_drag_new (TrcViewport *viewport)
{
  TrcRowDrag *self = g_object_new (TRC_TYPE_ROW_DRAG, NULL);
  GtkWidget *widget = trc_viewport_get_widget (viewport);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  self->viewport = g_object_ref (viewport);

  g_signal_connect_object (motion, "motion", G_CALLBACK (motion_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (drag, "drag-begin", G_CALLBACK (begin_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (drag, "drag-update", G_CALLBACK (update_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (drag, "cancel", G_CALLBACK (cancel_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (drag, "drag-end", G_CALLBACK (end_cb), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
  return self;
}

void
trc_row_drag_draw (TrcRowDrag *self, GtkSnapshot *snapshot)
{
  double y = self->drop_y - trc_viewport_get_scroll (self->viewport);
  int width = gtk_widget_get_width (trc_viewport_get_widget (self->viewport));

  if (self->target != NULL)
    trc_fill (snapshot, trc_viewport_get_theme (self->viewport)->accent_fill,
              trc_rect (0, y - 1, width, 2));
}
