#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

/* Appends the latency and the two ends of the chain of flows that the selected mark is part of.
 * They show once a worker has found a chain. */
void trc_add_chain_card (GtkBox *box, TrcSession *session);
