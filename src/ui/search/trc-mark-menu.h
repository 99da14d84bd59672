/* What the context menus of marks and of table rows share. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

/* Adds "Only These" and "Hide These" for what is called @name, and "Copy" for the selection. */
void trc_menu_append_mark_section (GMenu *menu, const char *name);

/* Makes a popover that is a child of @parent, and shows it at a point. */
GtkWidget *trc_show_context_menu (GtkWidget *parent, GMenuModel *items, double x, double y);

/* The selected mark or event as a few lines of text, or NULL. */
char *trc_session_describe_selection (TrcSession *session);
