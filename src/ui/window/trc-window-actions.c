/* The window's actions and their keys. The keys are bindings, not accelerators, so that a text
 * field gets its letters first. */

#include <glib/gi18n.h>

#include "base/trc-debug-files.h"
#include "ui/compare/trc-compare-window.h"
#include "ui/export/trc-copy-report.h"
#include "ui/flows/trc-flow-navigation.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/notes/trc-notes.h"
#include "ui/path/trc-path-focus.h"
#include "ui/record/trc-record-button.h"
#include "ui/search/trc-mark-menu.h"
#include "ui/trc-compat.h"
#include "ui/trc-feedback.h"
#include "ui/trc-session-area.h"
#include "ui/window/trc-details-window.h"
#include "ui/window/trc-rule-actions.h"
#include "ui/window/trc-shortcuts-window.h"
#include "ui/window/trc-view-actions.h"
#include "ui/window/trc-window-private.h"

#define SAMPLE_URI "resource:///app/tracery/Tracery/sample.syscap"
#define ZOOM_STEP 1.5
#define PAN_STEP 0.15

static void
open_uri (TrcWindow *self, const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);

  trc_window_open (self, &file, 1, TRC_RANGE_ALL);
}

static void
files_chosen_cb (GtkWindow *window, GListModel *files)
{
  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      trc_window_open (TRC_WINDOW (window), &file, 1, TRC_RANGE_ALL);
    }
}

static void
open_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  trc_compat_choose_files (GTK_WINDOW (widget), _ ("Open Trace"), TRC_CHOOSE_FILES,
                           files_chosen_cb);
}

static void
open_folder_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  trc_compat_choose_files (GTK_WINDOW (widget), _ ("Open Trace Folder"), TRC_CHOOSE_FOLDER,
                           files_chosen_cb);
}

static void
additions_chosen_cb (GtkWindow *window, GListModel *files)
{
  TrcSession *session = trc_window_get_session (TRC_WINDOW (window));
  g_autoptr (TrcLoader) loader =
      session != NULL ? trc_loader_new_from_document (trc_session_get_document (session)) : NULL;

  if (loader == NULL)
    return;

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      trc_loader_add_file (loader, file);
    }

  trc_tab_reload (trc_window_get_tab (TRC_WINDOW (window)), loader);
}

static void
rules_chosen_cb (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  if (file != NULL && trc_window_get_session (TRC_WINDOW (window)) != NULL)
    trc_tab_load_rules (trc_window_get_tab (TRC_WINDOW (window)), file);
}

static void
symbols_chosen_cb (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) folder = g_list_model_get_item (files, 0);

  if (folder == NULL || g_file_peek_path (folder) == NULL ||
      trc_window_get_session (TRC_WINDOW (window)) == NULL)
    return;

  trc_add_symbol_folder (g_file_peek_path (folder));
  trc_tab_derive_again (trc_window_get_tab (TRC_WINDOW (window)));
}

static void
add_symbols (TrcWindow *self)
{
  trc_compat_choose_files (GTK_WINDOW (self), _ ("Add Symbol Folder"), TRC_CHOOSE_FOLDER,
                           symbols_chosen_cb);
}

static void
add_trace (TrcWindow *self)
{
  trc_compat_choose_files (GTK_WINDOW (self), _ ("Add Trace"), TRC_CHOOSE_FILES,
                           additions_chosen_cb);
}

static void
add_folder (TrcWindow *self)
{
  trc_compat_choose_files (GTK_WINDOW (self), _ ("Add Trace Folder"), TRC_CHOOSE_FOLDER,
                           additions_chosen_cb);
}

static void
load_rules (TrcWindow *self)
{
  trc_compat_choose_files (GTK_WINDOW (self), _ ("Load Rules"), TRC_CHOOSE_FILE, rules_chosen_cb);
}

static void
clear_rules (TrcWindow *self)
{
  trc_tab_clear_rules (trc_window_get_tab (self));
}

static void
show_details (TrcWindow *self)
{
  trc_show_details (trc_window_get_tab (self));
}

static TrcWorkspace *
get_workspace (TrcWindow *self)
{
  return trc_tab_get_workspace (trc_window_get_tab (self));
}

static void
focus_filter (TrcWindow *self)
{
  trc_workspace_focus_filter (get_workspace (self));
}

static void
focus_search (TrcWindow *self)
{
  trc_workspace_focus_search (get_workspace (self));
}

static void
find_next (TrcWindow *self)
{
  trc_workspace_step_search (get_workspace (self), 1);
}

static void
find_previous (TrcWindow *self)
{
  trc_workspace_step_search (get_workspace (self), -1);
}

static void
find_row (TrcWindow *self)
{
  trc_window_open_finder (self, TRC_FIND_ROWS_FIRST);
}

static void
copy (TrcWindow *self)
{
  g_autofree char *text = trc_session_describe_selection (trc_window_get_session (self));

  if (text != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
}

static void
show_path (TrcWindow *self)
{
  if (!trc_path_focus_show (trc_session_get_path_focus (trc_window_get_session (self))))
    trc_show_toast (GTK_WIDGET (get_workspace (self)),
                    _ ("Select a mark, frame or range of a thread whose states were traced"), NULL);
}

static void
copy_report (TrcWindow *self)
{
  trc_copy_report (GTK_WIDGET (get_workspace (self)),
                   trc_workspace_get_session (get_workspace (self)));
}

static void
export_table (TrcWindow *self)
{
  trc_workspace_export_table (get_workspace (self));
}

static const struct
{
  const char *name;
  void (*func) (TrcWindow *self);
} trace_actions[] = {
  { "win.add-trace", add_trace },
  { "win.add-folder", add_folder },
  { "win.add-symbols", add_symbols },
  { "win.load-rules", load_rules },
  { "win.clear-rules", clear_rules },
  { "win.show-details", show_details },
  { "win.compare", trc_show_compare_window },
  { "win.copy-report", copy_report },
  { "win.export-table", export_table },
  { "win.save-range", trc_window_save_range },
  { "win.export-png", trc_window_export_png },
  { "win.export-svg", trc_window_export_svg },
  { "win.export-notes", trc_window_export_notes },
  { "win.import-notes", trc_window_import_notes },
  { "win.reset-rows", trc_window_reset_rows },
  { "win.find-row", find_row },
  { "win.filter", focus_filter },
  { "win.search", focus_search },
  { "win.find-next", find_next },
  { "win.find-previous", find_previous },
  { "win.copy", copy },
  { "win.show-path", show_path },
};

static void
trace_action_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (gsize i = 0; i < G_N_ELEMENTS (trace_actions); i++)
    if (g_str_equal (name, trace_actions[i].name))
      trace_actions[i].func (TRC_WINDOW (widget));
}

static void
open_uri_cb (GtkWidget *widget, const char *name, GVariant *uri)
{
  open_uri (TRC_WINDOW (widget), g_variant_get_string (uri, NULL));
}

static void
open_sample_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  open_uri (TRC_WINDOW (widget), SAMPLE_URI);
}

static void
show_shortcuts_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  trc_show_shortcuts (GTK_WINDOW (widget));
}

static void
find_command_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  trc_window_open_finder (TRC_WINDOW (widget), TRC_FIND_COMMANDS_FIRST);
}

static void
reload_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  trc_tab_read_again (trc_window_get_tab (TRC_WINDOW (widget)));
}

static void
close_tab_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AdwTabView *tabs = TRC_WINDOW (widget)->tabs;

  if (adw_tab_view_get_selected_page (tabs) != NULL)
    adw_tab_view_close_page (tabs, adw_tab_view_get_selected_page (tabs));
  else
    gtk_window_close (GTK_WINDOW (widget));
}

static void
zoom_in (TrcSession *session)
{
  trc_session_zoom (session, ZOOM_STEP, trc_session_get_anchor (session));
}

static void
zoom_out (TrcSession *session)
{
  trc_session_zoom (session, 1 / ZOOM_STEP, trc_session_get_anchor (session));
}

static void
pan_earlier (TrcSession *session)
{
  trc_session_pan (session, -PAN_STEP);
}

static void
clear_path_or_selection (TrcSession *session)
{
  if (!trc_path_focus_clear (trc_session_get_path_focus (session)))
    trc_session_clear_selection (session);
}

static void
pan_later (TrcSession *session)
{
  trc_session_pan (session, PAN_STEP);
}

static const struct
{
  const char *name;
  void (*func) (TrcSession *session);
  const char *keys;
  gboolean needs_whole; /* It is not for the start of a trace that is still loading. */
} session_actions[] = {
  { "win.zoom-in", zoom_in, "w|<Control>plus|<Control>equal|<Control>KP_Add" },
  { "win.zoom-out", zoom_out, "s|<Control>minus|<Control>KP_Subtract" },
  { "win.show-all", trc_session_show_all, "<Control>0|<Control>KP_0" },
  { "win.show-selection", trc_session_show_selection, "f" },
  { "win.pan-earlier", pan_earlier, "a|<Control>bracketleft" },
  { "win.pan-later", pan_later, "d|<Control>bracketright" },
  { "win.go-back", trc_session_go_back, "<Alt>Left" },
  { "win.go-forward", trc_session_go_forward, "<Alt>Right" },
  { "win.next-slow-frame", trc_session_show_next_slow_frame, "n", TRUE },
  { "win.previous-slow-frame", trc_session_show_previous_slow_frame, "<Shift>n", TRUE },
  { "win.follow-flow", trc_session_follow_flow, "bracketright" },
  { "win.follow-flow-back", trc_session_follow_flow_back, "bracketleft" },
  { "win.add-note", trc_session_add_note, "m", TRUE },
  { "win.clear-selection", clear_path_or_selection, "Escape" },
};

static void
session_action_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (gsize i = 0; i < G_N_ELEMENTS (session_actions); i++)
    if (g_str_equal (name, session_actions[i].name))
      session_actions[i].func (trc_tab_get_session (trc_window_get_tab (TRC_WINDOW (widget))));
}

static void
add_keys (GtkWidgetClass *widget_class, const char *action, const char *keys)
{
  g_autoptr (GtkShortcut) shortcut =
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys), gtk_named_action_new (action));

  gtk_widget_class_add_shortcut (widget_class, shortcut);
}

void
trc_window_class_add_actions (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "win.open", NULL, open_cb);
  gtk_widget_class_install_action (widget_class, "win.open-folder", NULL, open_folder_cb);
  gtk_widget_class_install_action (widget_class, "win.open-uri", "s", open_uri_cb);
  gtk_widget_class_install_action (widget_class, "win.open-sample", NULL, open_sample_cb);
  gtk_widget_class_install_action (widget_class, "win.close-tab", NULL, close_tab_cb);
  gtk_widget_class_install_action (widget_class, "win.reload", NULL, reload_cb);
  gtk_widget_class_install_action (widget_class, "win.show-shortcuts", NULL, show_shortcuts_cb);
  gtk_widget_class_install_action (widget_class, "win.find-command", NULL, find_command_cb);
  trc_record_class_add_actions (widget_class);

  for (gsize i = 0; i < G_N_ELEMENTS (trace_actions); i++)
    gtk_widget_class_install_action (widget_class, trace_actions[i].name, NULL, trace_action_cb);

  add_keys (widget_class, "win.open", "<Control>o");
  add_keys (widget_class, "win.open-folder", "<Control><Shift>o");
  add_keys (widget_class, "win.show-shortcuts", "<Control>question");
  add_keys (widget_class, "win.find-command", "<Control>k");
  add_keys (widget_class, "win.find-row", "r");
  add_keys (widget_class, "win.reload", "F5");
  add_keys (widget_class, "win.show-details", "<Control>i");
  add_keys (widget_class, "win.export-png", "<Control>e");
  add_keys (widget_class, "win.close-tab", "<Control>w");
  add_keys (widget_class, "win.filter", "<Control><Shift>f");
  add_keys (widget_class, "win.search", "<Control>f");
  add_keys (widget_class, "win.search", "slash");
  add_keys (widget_class, "win.find-next", "<Control>g");
  add_keys (widget_class, "win.find-previous", "<Control><Shift>g");
  add_keys (widget_class, "win.show-path", "c");
  add_keys (widget_class, "win.copy", "<Control>c");
  add_keys (widget_class, "win.show-inspector", "F9");
  add_keys (widget_class, "win.show-pages", "<Control>F9");

  for (gsize i = 0; i < G_N_ELEMENTS (session_actions); i++)
    {
      g_auto (GStrv) keys = g_strsplit (session_actions[i].keys, "|", -1);

      gtk_widget_class_install_action (widget_class, session_actions[i].name, NULL,
                                       session_action_cb);
      for (char **key = keys; *key != NULL; key++)
        add_keys (widget_class, session_actions[i].name, *key);
    }
}

void
trc_window_update_actions (TrcWindow *self, TrcWorkspace *workspace)
{
  static const char *const panels[] = { "show-inspector", "show-pages", "show-search" };
  TrcTab *tab = trc_window_get_tab (self);
  gboolean has_session = tab != NULL && trc_tab_get_session (tab) != NULL;

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.reload",
                                 tab != NULL && trc_tab_get_document (tab) != NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (session_actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), session_actions[i].name,
                                   workspace != NULL ||
                                       (has_session && !session_actions[i].needs_whole));

  for (gsize i = 0; i < G_N_ELEMENTS (trace_actions); i++)
    gtk_widget_action_set_enabled (GTK_WIDGET (self), trace_actions[i].name, workspace != NULL);
  gtk_widget_action_set_enabled (
      GTK_WIDGET (self), "win.clear-rules",
      workspace != NULL &&
          *trc_session_get_model (trc_workspace_get_session (workspace))->rules->text != '\0');

  for (gsize i = 0; i < G_N_ELEMENTS (panels); i++)
    {
      g_autoptr (GPropertyAction) action =
          workspace != NULL ? g_property_action_new (panels[i], workspace, panels[i]) : NULL;

      g_action_map_remove_action (G_ACTION_MAP (self), panels[i]);
      if (action != NULL)
        g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
    }
}
