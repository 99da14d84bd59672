#include "ui/timeline/trc-timeline-menu.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/inspector/trc-call-details.h"
#include "ui/notes/trc-notes.h"
#include "ui/path/trc-path-focus.h"
#include "ui/search/trc-mark-menu.h"
#include "ui/timeline/trc-hit-test.h"
#include "ui/timeline/trc-row-actions.h"

#define MAX_FIELDS 30
#define MAX_CHARS 60

struct _TrcTimelineMenu
{
  GObject parent_instance;

  TrcViewport *viewport;
  GtkWidget *popover; /* The last that was opened, or NULL. */
};

G_DEFINE_FINAL_TYPE (TrcTimelineMenu, trc_timeline_menu, G_TYPE_OBJECT)

static void
show_mark_cb (GSimpleAction *action, GVariant *parameter, gpointer viewport)
{
  trc_session_show_event (trc_viewport_get_session (viewport));
}

static void
use_as_frame_cb (GSimpleAction *action, GVariant *parameter, gpointer viewport)
{
  TrcSession *session = trc_viewport_get_session (viewport);
  const TrcMark *mark = trc_session_get_mark (session);

  if (mark != NULL)
    trc_frame_focus_choose_mark (trc_session_get_frame_focus (session),
                                 mark->signature->name->text);
}

static void
add_note_cb (GSimpleAction *action, GVariant *parameter, gpointer viewport)
{
  const TrcItem *item = trc_layout_get_current (trc_viewport_get_layout (viewport));
  TrcRange time;

  g_variant_get (parameter, "(xx)", &time.begin_ns, &time.end_ns);
  trc_notes_begin (trc_session_get_notes (trc_viewport_get_session (viewport)), time,
                   item != NULL ? item->process->trace : NULL);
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

static GMenu *
new_mark_menu (const TrcModel *model, const TrcMark *mark)
{
  g_autoptr (GMenuModel) fields = new_plot_menu (model, mark->event);
  g_autoptr (GMenu) uses = g_menu_new ();
  GMenu *menu = g_menu_new ();

  g_menu_append (menu, _ ("_Zoom to Mark"), "timeline.show-mark");
  trc_menu_append_mark_section (menu, mark->signature->name->text);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (uses));
  if (mark->row->type != TRC_ROW_MARKS)
    return menu;

  g_menu_append (uses, _ ("Use as _Frame Mark"), "timeline.use-as-frame");
  if (trc_range_get_length (mark->time) == 0)
    g_menu_append (uses, _ ("_Pair Into Spans…"), "tab.pair-events");
  if (g_menu_model_get_n_items (fields) > 0)
    /* Translators: draws the values of a field as a graph. */
    g_menu_append_submenu (uses, _ ("P_lot Field"), fields);

  return menu;
}

static GMenu *
new_call_menu (const TrcCall *call)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (_ ("_Show in Calls"), NULL);
  GMenu *menu = g_menu_new ();

  g_menu_append (menu, _ ("_Zoom to Call"), "timeline.show-mark");
  g_menu_item_set_action_and_target_value (item, "workspace.show-calls",
                                           trc_call_to_action_target (call));
  if (call->node->site != NULL)
    g_menu_append_item (menu, item);
  g_menu_append (menu, _ ("_Copy"), "win.copy");
  return menu;
}

static GMenu *
new_selection_menu (TrcSession *session, const TrcMark *mark)
{
  return trc_session_get_call (session) != NULL
             ? new_call_menu (trc_session_get_call (session))
             : new_mark_menu (trc_session_get_model (session), mark);
}

void
trc_menu_append_selection_section (GMenu *menu, TrcSession *session)
{
  const TrcMark *mark = trc_session_get_mark (session);
  g_autoptr (GMenu) section = mark != NULL ? new_selection_menu (session, mark) : NULL;

  if (section != NULL)
    g_menu_append_section (menu, _ ("Selection"), G_MENU_MODEL (section));
}

static void
append_note_item (GMenu *menu, TrcRange time)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (_ ("Add _Note…"), NULL);

  g_menu_item_set_action_and_target (item, "timeline.add-note", "(xx)", time.begin_ns, time.end_ns);
  g_menu_item_set_attribute (item, "accel", "s", "m");
  g_menu_append_item (menu, item);
}

static void
append_path_item (GMenu *menu, TrcSession *session)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (_ ("Show Critical Pat_h"), "win.show-path");

  g_menu_item_set_attribute (item, "accel", "s", "c");
  if (trc_session_can_show_path (session))
    g_menu_append_item (menu, item);
}

static void
pop_up (TrcTimelineMenu *self, GMenu *menu, double x, double y)
{
  g_clear_pointer (&self->popover, gtk_widget_unparent);
  self->popover =
      trc_show_context_menu (trc_viewport_get_widget (self->viewport), G_MENU_MODEL (menu), x, y);
}

static void
show_for_mark (TrcTimelineMenu *self, const TrcMark *mark, double x, double y)
{
  TrcSession *session = trc_viewport_get_session (self->viewport);
  g_autoptr (GMenu) menu = new_selection_menu (session, mark);
  g_autoptr (GMenu) row_menu = g_menu_new ();

  append_path_item (menu, session);
  append_note_item (menu, mark->time);
  trc_menu_append_row_sections (row_menu, self->viewport);
  g_menu_append_submenu (menu, _ ("_Row"), G_MENU_MODEL (row_menu));
  pop_up (self, menu, x, y);
}

static void
show_for_row (TrcTimelineMenu *self, double x, double y)
{
  TrcPlot plot = trc_viewport_get_plot (self->viewport);
  const TrcRange *range = trc_session_get_range (trc_viewport_get_session (self->viewport));
  gint64 time_ns = trc_plot_get_time (&plot, MIN (x, plot.left + plot.width));
  g_autoptr (GMenu) menu = g_menu_new ();

  if (x >= plot.left && !trc_session_is_partial (trc_viewport_get_session (self->viewport)))
    append_note_item (menu, range != NULL && trc_range_contains (*range, time_ns)
                                ? *range
                                : (TrcRange){ time_ns, time_ns });
  trc_menu_append_row_sections (menu, self->viewport);
  pop_up (self, menu, x, y);
}

static void
pressed_cb (TrcTimelineMenu *self, int n_presses, double x, double y)
{
  TrcHit hit = trc_hit_test (self->viewport, x, y);
  TrcItem *item = hit.band != NULL ? hit.band->item : NULL;
  TrcSession *session = trc_viewport_get_session (self->viewport);

  if (hit.has_mark)
    trc_session_select_mark (session, hit.mark.id);
  else if (hit.chart != NULL)
    trc_session_select_call (session, hit.chart, &hit.call);
  trc_layout_set_current (trc_viewport_get_layout (self->viewport), item);

  if ((hit.has_mark || hit.chart != NULL) && trc_session_get_mark (session) != NULL &&
      !trc_session_is_partial (session))
    show_for_mark (self, trc_session_get_mark (session), x, y);
  else
    show_for_row (self, x, y);
}

/* Opens the menu of the selected mark, unless that is folded away or another row is current.
 */
static gboolean
menu_key_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TrcTimelineMenu *self = user_data;
  TrcViewport *viewport = self->viewport;
  const TrcMark *mark = trc_session_get_mark (trc_viewport_get_session (viewport));
  const TrcBand *band = trc_viewport_get_current_band (viewport);
  double right = gtk_widget_get_width (widget) - 1, bottom = gtk_widget_get_height (widget) - 1;
  double row_y = band != NULL ? band->y - trc_viewport_get_scroll (viewport) : 0;
  graphene_rect_t box;

  if (mark != NULL && (band == NULL || band->row == mark->row) &&
      !trc_session_is_partial (trc_viewport_get_session (viewport)) &&
      trc_viewport_locate_mark (viewport, mark, &box))
    show_for_mark (self, mark, CLAMP (box.origin.x, 0, right),
                   CLAMP (box.origin.y + box.size.height, 0, bottom));
  else
    show_for_row (self, trc_viewport_get_plot (viewport).left / 2.0,
                  CLAMP (row_y + trc_viewport_get_theme (viewport)->lane_height, 0, bottom));

  return TRUE;
}

static void
trc_timeline_menu_dispose (GObject *object)
{
  TrcTimelineMenu *self = TRC_TIMELINE_MENU (object);

  g_clear_pointer (&self->popover, gtk_widget_unparent);
  g_clear_object (&self->viewport);

  G_OBJECT_CLASS (trc_timeline_menu_parent_class)->dispose (object);
}

static void
trc_timeline_menu_class_init (TrcTimelineMenuClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_timeline_menu_dispose;
}

static void
trc_timeline_menu_init (TrcTimelineMenu *self)
{
}

TrcTimelineMenu *
trc_timeline_menu_new (TrcViewport *viewport)
{
  static const GActionEntry actions[] = {
    { "show-mark", show_mark_cb },
    { "use-as-frame", use_as_frame_cb },
    { "add-note", add_note_cb, "(xx)" },
  };
  TrcTimelineMenu *self = g_object_new (TRC_TYPE_TIMELINE_MENU, NULL);
  GtkWidget *widget = trc_viewport_get_widget (viewport);
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  GtkEventController *keys = gtk_shortcut_controller_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  self->viewport = g_object_ref (viewport);

  g_action_map_add_action_entries (G_ACTION_MAP (group), actions, G_N_ELEMENTS (actions), viewport);
  gtk_widget_insert_action_group (widget, "timeline", G_ACTION_GROUP (group));

  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("Menu|<Shift>F10"),
                        gtk_callback_action_new (menu_key_cb, self, NULL)));
  gtk_widget_add_controller (widget, keys);

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), GDK_BUTTON_SECONDARY);
  g_signal_connect_object (click, "pressed", G_CALLBACK (pressed_cb), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
  return self;
}

gboolean
trc_timeline_menu_is_open (TrcTimelineMenu *self)
{
  return self->popover != NULL && gtk_widget_get_visible (self->popover);
}

void
trc_timeline_menu_present (TrcTimelineMenu *self)
{
  if (self->popover != NULL)
    gtk_popover_present (GTK_POPOVER (self->popover));
}
