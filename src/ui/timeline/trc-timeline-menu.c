/* The context menu of a mark. */

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/search/trc-mark-menu.h"
#include "ui/timeline/trc-timeline-private.h"

#define MAX_FIELDS 30
#define MAX_CHARS 60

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
    trc_frame_focus_choose_mark (trc_session_get_frame_focus (session),
                                 mark->signature->name->text);
}

static GMenuModel *
new_plot_menu (const TrcModel *model, TrcEventId id)
{
  g_auto (TrcEvent) event = { 0 };
  GMenu *menu = g_menu_new ();
  const TrcField *field;

  trc_store_read_event (model->marks.store, id, &event);

  for (guint i = 0;
       i < MAX_FIELDS && (field = trc_field_get_child (event.scopes[TRC_SCOPE_PAYLOAD], i)) != NULL;
       i++)
    {
      g_autofree char *line = trc_text_to_line (field->name, MAX_CHARS);
      g_autoptr (GString) label = g_string_new (line);
      g_autoptr (GMenuItem) item = NULL;

      g_string_replace (label, "_", "__", 0);
      item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, "tab.plot-field", "s", field->name);
      if (trc_field_is_number (trc_field_unwrap (field)))
        g_menu_append_item (menu, item);
    }

  return G_MENU_MODEL (menu);
}

static GMenuModel *
new_menu (const TrcModel *model, const TrcMark *mark)
{
  g_autoptr (GMenuModel) fields = new_plot_menu (model, mark->event);
  g_autoptr (GMenu) uses = g_menu_new ();
  GMenu *menu = g_menu_new ();

  g_menu_append (menu, _ ("_Zoom to Mark"), "timeline.show-mark");
  trc_menu_append_mark_section (menu, mark->signature->name->text);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (uses));
  if (mark->row->type != TRC_ROW_MARKS)
    return G_MENU_MODEL (menu);

  g_menu_append (uses, _ ("Use as _Frame Mark"), "timeline.use-as-frame");
  if (trc_range_get_length (mark->time) == 0)
    g_menu_append (uses, _ ("_Pair Into Spans…"), "tab.pair-events");
  if (g_menu_model_get_n_items (fields) > 0)
    /* Translators: draws the values of a field as a graph. */
    g_menu_append_submenu (uses, _ ("P_lot Field"), fields);

  return G_MENU_MODEL (menu);
}

void
trc_timeline_pop_up (TrcTimeline *self, GMenuModel *items, double x, double y)
{
  g_clear_pointer (&self->menu, gtk_widget_unparent);
  self->menu = trc_show_context_menu (GTK_WIDGET (self), items, x, y);
}

void
trc_timeline_show_menu (TrcTimeline *self, double x, double y)
{
  const TrcMark *mark = trc_session_get_mark (self->session);
  g_autoptr (GMenuModel) items = mark != NULL ? new_menu (self->model, mark) : NULL;

  if (items == NULL)
    return;

  trc_timeline_add_note_item (G_MENU (items), mark->time);
  trc_timeline_add_row_submenu (self, G_MENU (items));
  trc_timeline_pop_up (self, items, x, y);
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
