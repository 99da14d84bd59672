/* The context menu of a row. */

#include <glib/gi18n.h>

#include "ui/search/trc-mark-menu.h"
#include "ui/tables/trc-index-list.h"
#include "ui/tables/trc-table-private.h"

static gboolean
show_menu (TrcTable *self, double x, double y)
{
  g_autoptr (GMenu) items = g_menu_new ();
  g_autoptr (GMenu) last_section = g_menu_new ();
  guint32 handle;

  if (!trc_index_list_lookup_selected (self->rows, &handle))
    return FALSE;

  trc_menu_append_mark_section (items, self->kind->get_name (self->session, self->held, handle));
  g_menu_append (last_section, _ ("Export _Table as CSV…"), "win.export-table");
  g_menu_append_section (items, NULL, G_MENU_MODEL (last_section));

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  self->menu = trc_show_context_menu (GTK_WIDGET (self), G_MENU_MODEL (items), x, y);
  return TRUE;
}

/* Finds the first cell of the row that @widget is in. */
static GtkWidget *
find_cell (GtkWidget *widget)
{
  while (widget != NULL && !GTK_IS_LIST_VIEW (gtk_widget_get_parent (widget)))
    widget = gtk_widget_get_parent (widget);
  while (widget != NULL && !GTK_IS_INSCRIPTION (widget))
    widget = gtk_widget_get_first_child (widget);

  return widget;
}

static void
pressed_cb (TrcTable *self, int n_presses, double x, double y)
{
  GtkWidget *cell = find_cell (gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT));

  if (cell == NULL)
    return;

  gtk_single_selection_set_selected (GTK_SINGLE_SELECTION (gtk_column_view_get_model (self->view)),
                                     trc_index_list_locate_child (cell));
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
