/* The context menu of a row. */

#include <glib/gi18n.h>

#include "ui/search/trc-mark-menu.h"
#include "ui/tables/trc-index-list.h"
#include "ui/tables/trc-table-private.h"

static GtkSingleSelection *
get_selection (TrcTable *self)
{
  return GTK_SINGLE_SELECTION (gtk_column_view_get_model (self->view));
}

static gboolean
show_menu (TrcTable *self, double x, double y)
{
  GObject *item =
      self->handles != NULL ? gtk_single_selection_get_selected_item (get_selection (self)) : NULL;
  g_autoptr (GMenu) items = g_menu_new ();
  g_autoptr (GMenu) last_section = g_menu_new ();

  if (item == NULL)
    return FALSE;

  trc_menu_append_mark_section (
      items, self->kind->get_name (self->session, self->held, trc_index_list_get_handle (item)));
  g_menu_append (last_section, _ ("Export _Table as CSV…"), "win.export-table");
  g_menu_append_section (items, NULL, G_MENU_MODEL (last_section));

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  self->menu = trc_show_context_menu (GTK_WIDGET (self), G_MENU_MODEL (items), x, y);
  return TRUE;
}

/* Finds the row that @widget is in. Its first cell holds a widget that knows its list item. */
static GtkListItem *
find_list_item (GtkWidget *widget)
{
  while (widget != NULL && !GTK_IS_LIST_VIEW (gtk_widget_get_parent (widget)))
    widget = gtk_widget_get_parent (widget);
  while (widget != NULL && !GTK_IS_INSCRIPTION (widget))
    widget = gtk_widget_get_first_child (widget);

  return widget != NULL ? g_object_get_data (G_OBJECT (widget), "list-item") : NULL;
}

static void
pressed_cb (TrcTable *self, int n_presses, double x, double y)
{
  GtkListItem *row = find_list_item (gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT));

  if (row == NULL)
    return;

  gtk_single_selection_set_selected (get_selection (self), gtk_list_item_get_position (row));
  show_menu (self, x, y);
}

static gboolean
menu_key_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (widget));
  graphene_rect_t box;

  return focus != NULL && gtk_widget_compute_bounds (focus, widget, &box) &&
         show_menu (TRC_TABLE (widget), gtk_widget_get_width (widget) / 4.0,
                    CLAMP (box.origin.y + box.size.height, 0, gtk_widget_get_height (widget) - 1));
}

void
trc_table_class_add_menu (GtkWidgetClass *widget_class)
{
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, menu_key_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, menu_key_cb, NULL);
}

void
trc_table_add_menu (TrcTable *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (click), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}
