#include "ui/window/trc-shortcuts-window.h"

#include <glib/gi18n.h>

/* One without keys is the heading of those after it. */
static const struct
{
  const char *title;
  const char *keys;
} shortcuts[] = {
  { NC_ ("shortcut", "General") },
  { NC_ ("shortcut", "Find a command or row"), "<Control>k" },
  { NC_ ("shortcut", "Open"), "<Control>o" },
  { NC_ ("shortcut", "Open folder"), "<Control><Shift>o" },
  { NC_ ("shortcut", "Record a program"), "<Control>r" },
  { NC_ ("shortcut", "Reload"), "F5" },
  { NC_ ("shortcut", "Trace details"), "<Control>i" },
  { NC_ ("shortcut", "Close tab"), "<Control>w" },
  { NC_ ("shortcut", "New window"), "<Control>n" },
  { NC_ ("shortcut", "Show or hide the inspector"), "F9" },
  { NC_ ("shortcut", "Show or hide the tables"), "<Control>F9" },
  { NC_ ("shortcut", "Sort a table by that column"), "<Control>1...9" },
  { NC_ ("shortcut", "Run the SQL query"), "<Control>Return" },
  { NC_ ("shortcut", "Help"), "F1" },
  { NC_ ("shortcut", "Keyboard shortcuts"), "<Control>question" },
  { NC_ ("shortcut", "Quit"), "<Control>q" },
  { NC_ ("shortcut", "View") },
  { NC_ ("shortcut", "Zoom in"), "w <Control>plus" },
  { NC_ ("shortcut", "Zoom out"), "s <Control>minus" },
  { NC_ ("shortcut", "Show whole trace"), "<Control>0" },
  { NC_ ("shortcut", "Go to the end of a live capture"), "l" },
  { NC_ ("shortcut", "Fit the selection"), "f" },
  { NC_ ("shortcut", "Pan to earlier"), "a <Control>bracketleft" },
  { NC_ ("shortcut", "Pan to later"), "d <Control>bracketright" },
  { NC_ ("shortcut", "Previous view"), "<Alt>Left" },
  { NC_ ("shortcut", "Next view"), "<Alt>Right" },
  { NC_ ("shortcut", "Scroll rows"), "Page_Up Page_Down" },
  { NC_ ("shortcut", "Selection") },
  { NC_ ("shortcut", "Show the critical path"), "c" },
  { NC_ ("shortcut", "Next stall"), "n" },
  { NC_ ("shortcut", "Previous stall"), "<Shift>n" },
  { NC_ ("shortcut", "Follow a flow"), "bracketright" },
  { NC_ ("shortcut", "Follow a flow back"), "bracketleft" },
  { NC_ ("shortcut", "Previous or next mark"), "Left Right" },
  { NC_ ("shortcut", "Parent or child mark"), "Up Down" },
  { NC_ ("shortcut", "Extend the range"), "<Shift>Left <Shift>Right" },
  { NC_ ("shortcut", "Widen or narrow the range"), "<Shift>Up <Shift>Down" },
  { NC_ ("shortcut", "Select rows for the range"), "<Control><Shift>Up <Control><Shift>Down" },
  { NC_ ("shortcut", "Only this thread"), "o" },
  { NC_ ("shortcut", "Menu of the mark or row"), "Menu <Shift>F10" },
  { NC_ ("shortcut", "Clear the selection"), "Escape" },
  { NC_ ("shortcut", "Rows and Notes") },
  { NC_ ("shortcut", "Find a row"), "r" },
  { NC_ ("shortcut", "Go to the row above or below"), "<Control>Up <Control>Down" },
  { NC_ ("shortcut", "Fold or unfold"), "space" },
  { NC_ ("shortcut", "Pin or unpin"), "p" },
  { NC_ ("shortcut", "Hide"), "h" },
  { NC_ ("shortcut", "Hide a part of a thread"), "<Shift>h" },
  { NC_ ("shortcut", "Move up or down"), "<Alt>Up <Alt>Down" },
  { NC_ ("shortcut", "Make shorter or taller"), "<Alt><Shift>Up <Alt><Shift>Down" },
  { NC_ ("shortcut", "Usual or full height"), "<Alt><Shift>Home <Alt><Shift>End" },
  { NC_ ("shortcut", "Narrow or widen the names"), "<Alt><Shift>Left <Alt><Shift>Right" },
  { NC_ ("shortcut", "Add a note"), "m" },
  { NC_ ("shortcut", "Export the view as PNG"), "<Control>e" },
  { NC_ ("shortcut", "Search and Filter") },
  { NC_ ("shortcut", "Search"), "<Control>f slash" },
  { NC_ ("shortcut", "Next match"), "Return <Control>g" },
  { NC_ ("shortcut", "Previous match"), "<Shift>Return <Control><Shift>g" },
  { NC_ ("shortcut", "Filter"), "<Control><Shift>f" },
  { NC_ ("shortcut", "Copy the selected mark"), "<Control>c" },
};

void
trc_foreach_shortcut (TrcShortcutFunc func, gpointer user_data)
{
  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    if (shortcuts[i].keys != NULL)
      func (g_dpgettext2 (NULL, "shortcut", shortcuts[i].title), shortcuts[i].keys, user_data);
}

/* Each alternative has a line of its own, since two may not fit side by side. */
static GtkWidget *
new_row (const char *title, const char *keys)
{
  g_auto (GStrv) alternatives = g_strsplit (keys, " ", -1);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, NULL);
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "valign",
                    GTK_ALIGN_CENTER, "margin-top", 6, "margin-bottom", 6, NULL);

  for (char **key = alternatives; *key != NULL; key++)
    gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator", *key,
                                                 "halign", GTK_ALIGN_END, NULL));

  adw_action_row_add_suffix (ADW_ACTION_ROW (row), box);
  return row;
}

void
trc_show_shortcuts (GtkWindow *parent)
{
  AdwPreferencesWindow *window = g_object_new (
      ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("Keyboard Shortcuts"), "transient-for", parent,
      "destroy-with-parent", TRUE, "default-width", 560, "default-height", 680, NULL);
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  AdwPreferencesGroup *group = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    {
      const char *title = g_dpgettext2 (NULL, "shortcut", shortcuts[i].title);

      if (shortcuts[i].keys != NULL)
        adw_preferences_group_add (group, new_row (title, shortcuts[i].keys));
      else
        {
          group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);
          adw_preferences_page_add (page, group);
        }
    }

  adw_preferences_window_add (window, page);
  gtk_window_present (GTK_WINDOW (window));
}
