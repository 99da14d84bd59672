/* The actions of a tab that change the user's rules: tab.plot-field and tab.pair-events, for the
 * selected event. */

#pragma once

#include "ui/window/trc-tab.h"

void trc_tab_class_add_rule_actions (GtkWidgetClass *widget_class);

/* Derives the tab's model again. Takes over @rules; if that is NULL, it shows @error instead. */
void trc_tab_apply_rules (TrcTab *self, TrcRules *rules, const GError *error);
