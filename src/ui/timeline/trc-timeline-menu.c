/* The context menu of a mark. */

#include <glib/gi18n.h>

#include "ui/timeline/trc-timeline-private.h"

static void
show_mark_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  trc_session_show_event (TRC_TIMELINE (widget)->session);
}

static void
use_as_frame_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TrcSession *session = TRC_TIMELINE (widget)->session;
  const TrcMark *mark = trc_session_get_mark (session);

  if (mark != NULL)
    trc_frame_focus_choose_mark (trc_session_get_frame_focus (session), mark->tag->name->text);
}

void
trc_timeline_show_menu (TrcTimeline *self, double x, double y)
{
  const TrcMark *mark = trc_session_get_mark (self->session);

  if (mark == NULL)
    return;

  if (self->menu == NULL)
    {
      g_autoptr (GMenu) items = g_menu_new ();

      g_menu_append (items, _ ("_Zoom to Mark"), "timeline.show-mark");
      g_menu_append (items, _ ("Use as _Frame Mark"), "timeline.use-as-frame");
      self->menu = gtk_popover_menu_new_from_model (G_MENU_MODEL (items));
      gtk_popover_set_has_arrow (GTK_POPOVER (self->menu), FALSE);
      gtk_widget_set_halign (self->menu, GTK_ALIGN_START);
      gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
    }

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "timeline.use-as-frame",
                                 mark->row->type == TRC_ROW_MARKS);
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

static gboolean
menu_key_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TrcTimeline *self = TRC_TIMELINE (widget);
  const TrcMark *mark = trc_session_get_mark (self->session);
  graphene_rect_t box;

  if (mark == NULL || !trc_timeline_locate_mark (self, mark, &box))
    return FALSE;

  trc_timeline_show_menu (
      self, CLAMP (box.origin.x, 0, gtk_widget_get_width (widget) - 1),
      CLAMP (box.origin.y + box.size.height, 0, gtk_widget_get_height (widget) - 1));
  return TRUE;
}

void
trc_timeline_class_add_menu (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "timeline.show-mark", NULL, show_mark_cb);
  gtk_widget_class_install_action (widget_class, "timeline.use-as-frame", NULL, use_as_frame_cb);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, menu_key_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, menu_key_cb, NULL);
}
