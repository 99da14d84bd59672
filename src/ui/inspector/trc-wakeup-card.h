/* What a thread's state waited for, who woke it, and whom it woke. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

/* Both append nothing unless the selected mark is a state or a slice of a CPU. The first returns
 * whether its sentences say all that the mark's message does. */
gboolean trc_add_state_sentences (GtkBox *box, TrcSession *session);
void trc_add_wakeup_card (GtkBox *box, TrcSession *session);
