/* The inspector's card for the stack of a cause. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/frames/trc-frames.h"

/* Appends the calls around the function of @lead, the innermost first. The others are a click away.
 */
void trc_add_stack_card (GtkBox *box, const char *title, const TrcLead *lead);
