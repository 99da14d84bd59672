/* The inspector's card that ranks a mark by duration among the marks with its name. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

/* Appends a card if @mark has a duration to rank, and fills it from a worker. The caller must
 * cancel *@slot before @box is destroyed. */
void trc_add_rank_card (GtkBox *box, TrcSession *session, const TrcMark *mark, GCancellable **slot);
