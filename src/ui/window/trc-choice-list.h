/* Tells the user which of their stored choices hold for a trace. */

#pragma once

#include "ui/window/trc-tab.h"

/* One line for all of them, or NULL if there are none. */
char *trc_describe_choices (TrcChoices *choices);

/* A list with a button to remove each. It closes its window when one is used. NULL if there are
 * none.
 */
GtkWidget *trc_choice_list_new (TrcTab *tab);
