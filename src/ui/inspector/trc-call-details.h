/* What the inspector says about a call of a flame chart. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

/* What "workspace.show-calls" takes to show the function of @call. It is floating. */
GVariant *trc_call_to_action_target (const TrcCall *call);

/* For the selected call. The widgets must go when the selection changes. */
void trc_add_call_details (GtkBox *box, TrcSession *session);
