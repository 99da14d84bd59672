/* The inspector's account of one frame: its verdict, a typical frame beside it, and its causes. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

/* Fills @box, and goes on to do so from a worker, which *@slot cancels. */
void trc_add_frame_details (GtkBox *box,
                            TrcSession *session,
                            const TrcFrameSource *source,
                            guint index,
                            GCancellable **slot);
