/* The actions of a tab that change the user's rules: tab.plot-field and tab.pair-events, for the
 * selected event. */

#pragma once

#include "ui/window/trc-tab.h"

void trc_tab_class_add_rule_actions (GtkWidgetClass *widget_class);

/* The rules of @file take the place of those from any earlier file. */
void trc_tab_load_rules (TrcTab *self, GFile *file);

/* A toast offers to undo the removal of rules. */
void trc_tab_clear_rules (TrcTab *self);
void trc_tab_remove_choice (TrcTab *self, const TrcHeldChoice *held);
