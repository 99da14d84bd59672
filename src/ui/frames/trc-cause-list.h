/* A list of causes, each of which leads to its mark or its calls. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

GtkListBox *trc_cause_list_new (TrcSession *session);

/* Adds @cause of the frame at @index of @source, above a line of @detail. If it stands for a total,
 * it is kept brief. Choosing it shows the frame, and selects the cause's mark in it. For a function
 * it shows the frame, and once that is selected, the function's calls. */
void trc_cause_list_add (GtkListBox *self,
                         const TrcFrameSource *source,
                         guint index,
                         const TrcCause *cause,
                         const char *detail,
                         gboolean is_of_total);
