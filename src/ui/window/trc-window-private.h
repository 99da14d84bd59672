#pragma once

#include "ui/window/trc-start-page.h"
#include "ui/window/trc-window.h"

struct _TrcWindow
{
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  AdwSplitButton *open_button;
  GMenu *open_menu;
  GtkWidget *panel_buttons;
  GtkStack *stack;
  TrcStartPage *start_page;
  AdwTabView *tabs;
};

/* trc-window-actions.c */
void trc_window_class_add_actions (GtkWidgetClass *widget_class);

/* Points the actions at @workspace, which may be NULL. */
void trc_window_update_actions (TrcWindow *self, TrcWorkspace *workspace);
