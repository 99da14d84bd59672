/* Time by state, and who held the CPU. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/trc-thread-times.h"
#include "ui/trc-session.h"

/* Appends the cards for @sums to a fact sheet. Each line leads to its longest mark. */
void trc_add_state_sums (GtkBox *box, TrcSession *session, const TrcStateSums *sums);

/* Appends them for the selected frame or mark, once a worker has summed them up. */
void trc_add_state_card (GtkBox *box, TrcSession *session, GCancellable **slot);
