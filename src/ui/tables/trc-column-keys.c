#include "ui/tables/trc-column-keys.h"

#include "ui/trc-compat.h"

static gboolean
leave_cb (GtkWidget *view, GVariant *direction, gpointer user_data)
{
  gtk_widget_set_can_focus (view, FALSE);
  g_signal_emit_by_name (gtk_widget_get_root (view), "move-focus", g_variant_get_int32 (direction));
  gtk_widget_set_can_focus (view, TRUE);
  return TRUE;
}

static gboolean
sort_cb (GtkWidget *widget, GVariant *position, gpointer user_data)
{
  GtkColumnView *view = GTK_COLUMN_VIEW (widget);
  g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (
      gtk_column_view_get_columns (view), (guint) g_variant_get_int32 (position));
  gboolean is_descending, turns;

  if (column == NULL || gtk_column_view_column_get_sorter (column) == NULL)
    return FALSE;

  turns = trc_compat_get_sort_column (view, &is_descending) == column && !is_descending;
  gtk_column_view_sort_by_column (view, column, turns ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  return TRUE;
}

static void
add_key (GtkEventController *keys,
         guint key,
         GdkModifierType modifiers,
         GtkShortcutFunc func,
         int argument)
{
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new_with_arguments (gtk_keyval_trigger_new (key, modifiers),
                                       gtk_callback_action_new (func, NULL, NULL), "i", argument));
}

void
trc_add_column_keys (GtkColumnView *view)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  add_key (keys, GDK_KEY_Tab, 0, leave_cb, GTK_DIR_TAB_FORWARD);
  add_key (keys, GDK_KEY_Tab, GDK_SHIFT_MASK, leave_cb, GTK_DIR_TAB_BACKWARD);
  for (int i = 0; i < 9; i++)
    add_key (keys, GDK_KEY_1 + (guint) i, GDK_CONTROL_MASK, sort_cb, i);

  gtk_widget_add_controller (GTK_WIDGET (view), keys);
}
