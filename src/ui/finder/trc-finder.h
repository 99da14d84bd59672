/* A popover that finds commands, pages and rows by name. It also pins, hides and shows rows, of
 * which the hidden ones are listed first. A finder is made for one opening. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

typedef enum
{
  TRC_FIND_COMMANDS_FIRST,
  TRC_FIND_ROWS_FIRST,
} TrcFinderOrder;

#define TRC_TYPE_FINDER (trc_finder_get_type ())

G_DECLARE_FINAL_TYPE (TrcFinder, trc_finder, TRC, FINDER, GtkPopover)

/* It offers the items of @menu and the keyboard shortcuts, as they act in @widget. @session may be
 * NULL, and there are then no rows. */
GtkWidget *
trc_finder_new (GtkWidget *widget, GMenuModel *menu, TrcSession *session, TrcFinderOrder order);
