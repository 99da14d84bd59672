/* Opens the finder, with the menus of all that the window shows now. */

#include "ui/timeline/trc-row-actions.h"
#include "ui/timeline/trc-timeline-menu.h"
#include "ui/timeline/trc-timeline.h"
#include "ui/trc-feedback.h"
#include "ui/window/trc-window-private.h"

/* The innermost widget whose keys and actions are commands. */
static GtkWidget *
find_subject (TrcWindow *self, TrcWorkspace *workspace)
{
  GtkWidget *timeline;

  if (workspace == NULL)
    return GTK_WIDGET (self);

  timeline = trc_find_descendant (GTK_WIDGET (workspace), TRC_TYPE_TIMELINE);
  return gtk_widget_get_mapped (timeline) ? timeline : GTK_WIDGET (workspace);
}

void
trc_window_close_finder (TrcWindow *self)
{
  if (self->finder != NULL)
    gtk_popover_popdown (GTK_POPOVER (self->finder));
  g_clear_pointer (&self->finder, gtk_widget_unparent);
}

void
trc_window_open_finder (TrcWindow *self, TrcFinderOrder order)
{
  TrcSession *session = trc_window_get_session (self);
  TrcWorkspace *workspace =
      session != NULL ? trc_tab_get_workspace (trc_window_get_tab (self)) : NULL;
  GtkWidget *subject = find_subject (self, workspace);
  g_autoptr (GMenu) menu = g_menu_new ();

  trc_window_close_finder (self);

  if (workspace != NULL)
    trc_workspace_append_pages (workspace, menu);
  g_menu_append_section (menu, NULL, self->main_menu);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (self->open_menu));
  if (TRC_IS_TIMELINE (subject))
    {
      trc_menu_append_selection_section (menu, session);
      trc_menu_append_row_sections (menu, trc_timeline_get_viewport (TRC_TIMELINE (subject)));
    }

  self->finder = trc_finder_new (subject, G_MENU_MODEL (menu), session, order);
  gtk_widget_set_parent (self->finder, self->header_bar);
  gtk_popover_popup (GTK_POPOVER (self->finder));
}
