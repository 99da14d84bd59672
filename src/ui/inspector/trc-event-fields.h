/* All that a trace has on the selected event: its exact times, scopes, attributes and environment.
 * They are behind one expander, whose state is a setting, and are read only once it is open. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

void trc_add_event_fields (GtkBox *box, TrcSession *session);
