/* The progress of long work, with a button to cancel it. It stays hidden if the work ends soon.
 *
 * It emits "cancelled", and then offers to start again, for which it emits "restarted". */

#pragma once

#include <adwaita.h>

#include "base/trc-workers.h"

#define TRC_TYPE_WORK_BAR (trc_work_bar_get_type ())

G_DECLARE_FINAL_TYPE (TrcWorkBar, trc_work_bar, TRC, WORK_BAR, GtkBox)

/* @progress is polled until the next call or "cancelled". With a NULL @label it is that of a load,
 * which has its own labels. */
void trc_work_bar_begin (TrcWorkBar *self, const char *label, TrcProgress *progress);
void trc_work_bar_end (TrcWorkBar *self);
