#pragma once

#include "ui/finder/trc-finder.h"
#include "ui/window/trc-start-page.h"
#include "ui/window/trc-window.h"

struct _TrcWindow
{
  AdwApplicationWindow parent_instance;

  GtkWidget *header_bar;
  AdwWindowTitle *title;
  AdwSplitButton *open_button;
  GMenu *open_menu;
  GMenuModel *main_menu;
  GtkWidget *panel_buttons;
  GtkStack *stack;
  TrcStartPage *start_page;
  AdwTabView *tabs;

  GtkWidget *finder; /* The last that was opened, or NULL. */
};

/* trc-window-finder.c */
void trc_window_open_finder (TrcWindow *self, TrcFinderOrder order);
void trc_window_close_finder (TrcWindow *self);

/* trc-window-actions.c */
void trc_window_class_add_actions (GtkWidgetClass *widget_class);

/* Points the actions at @workspace, which may be NULL. */
void trc_window_update_actions (TrcWindow *self, TrcWorkspace *workspace);
