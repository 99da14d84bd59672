#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

/* Appends a sentence that says when the selected event was, and how long its mark took. Its self
 * time follows from a worker, in @slot. */
void trc_add_mark_sentence (GtkBox *box, TrcSession *session, GCancellable **slot);
