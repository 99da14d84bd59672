#include "ui/window/trc-side-panel.h"

#include <glib/gi18n.h>

#include "ui/trc-settings.h"

#define WIDTH_KEY "inspector-width"
#define HANDLE_WIDTH 6
#define KEY_STEP 20

struct _TrcSidePanel
{
  GtkWidget parent_instance;

  GtkWidget *handle;
  GtkWidget *child;
};

G_DEFINE_FINAL_TYPE (TrcSidePanel, trc_side_panel, GTK_TYPE_WIDGET)

static gboolean
is_mirrored (GtkWidget *widget)
{
  return gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
}

static void
move_edge (GtkWidget *self, int dx)
{
  int width = gtk_widget_get_width (self) + (is_mirrored (self) ? dx : -dx);

  if (dx != 0)
    g_settings_set_int (trc_settings_get (), WIDTH_KEY, CLAMP (width, 1, G_MAXINT16));
}

/* The handle moves along with the pointer, so @dx counts from where the edge is now. */
static void
drag_update_cb (GtkWidget *self, double dx, double dy, GtkGesture *drag)
{
  gtk_gesture_set_state (drag, GTK_EVENT_SEQUENCE_CLAIMED);
  move_edge (self, (int) dx);
}

static gboolean
key_pressed_cb (GtkWidget *self, guint key, guint code, GdkModifierType modifiers)
{
  if ((key != GDK_KEY_Left && key != GDK_KEY_Right) ||
      (modifiers & gtk_accelerator_get_default_mod_mask ()) != 0)
    return GDK_EVENT_PROPAGATE;

  move_edge (self, key == GDK_KEY_Left ? -KEY_STEP : KEY_STEP);
  return GDK_EVENT_STOP;
}

static void
trc_side_panel_measure (GtkWidget *widget,
                        GtkOrientation orientation,
                        int for_size,
                        int *minimum,
                        int *natural,
                        int *minimum_baseline,
                        int *natural_baseline)
{
  gtk_widget_measure (TRC_SIDE_PANEL (widget)->child, orientation, -1, minimum, natural, NULL,
                      NULL);
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *natural = MAX (*minimum, g_settings_get_int (trc_settings_get (), WIDTH_KEY));
}

static void
trc_side_panel_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TrcSidePanel *self = TRC_SIDE_PANEL (widget);
  GtkRequisition size;

  gtk_widget_allocate (self->child, width, height, -1, NULL);
  gtk_widget_get_preferred_size (self->handle, &size, NULL);
  gtk_widget_size_allocate (
      self->handle,
      &(GtkAllocation){ is_mirrored (widget) ? width - size.width : 0, 0, size.width, height }, -1);
}

static void
trc_side_panel_dispose (GObject *object)
{
  g_clear_pointer (&TRC_SIDE_PANEL (object)->handle, gtk_widget_unparent);
  g_clear_pointer (&TRC_SIDE_PANEL (object)->child, gtk_widget_unparent);

  G_OBJECT_CLASS (trc_side_panel_parent_class)->dispose (object);
}

static void
trc_side_panel_class_init (TrcSidePanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_side_panel_dispose;
  widget_class->measure = trc_side_panel_measure;
  widget_class->size_allocate = trc_side_panel_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "sidepanel");
}

static void
trc_side_panel_init (TrcSidePanel *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->handle = g_object_new (GTK_TYPE_SEPARATOR, "orientation", GTK_ORIENTATION_VERTICAL,
                               "width-request", HANDLE_WIDTH, "focusable", TRUE, NULL);
  gtk_widget_set_cursor_from_name (self->handle, "col-resize");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->handle), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Width of the Inspector"), -1);

  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_update_cb), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  gtk_widget_add_controller (self->handle, GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (self->handle, keys);
  g_signal_connect_object (trc_settings_get (), "changed::" WIDTH_KEY,
                           G_CALLBACK (gtk_widget_queue_resize), self, G_CONNECT_SWAPPED);
}

GtkWidget *
trc_side_panel_new (GtkWidget *child)
{
  TrcSidePanel *self = g_object_new (TRC_TYPE_SIDE_PANEL, "hexpand", FALSE, NULL);

  self->child = child;
  gtk_widget_set_parent (child, GTK_WIDGET (self));
  gtk_widget_set_parent (self->handle, GTK_WIDGET (self));
  return GTK_WIDGET (self);
}
