/* Watches the files of a document, and offers to reload once they have changed. */

#pragma once

#include <adwaita.h>

#include "document/trc-document.h"

#define TRC_TYPE_CHANGE_BAR (trc_change_bar_get_type ())

G_DECLARE_FINAL_TYPE (TrcChangeBar, trc_change_bar, TRC, CHANGE_BAR, AdwBin)

/* Hides, and starts afresh. The loading of @document began at @loaded_us, by the wall clock. */
void trc_change_bar_watch (TrcChangeBar *self, TrcDocument *document, gint64 loaded_us);

/* For what only a follower can see: that a longer file is not the one that it was. */
void trc_change_bar_report_rewriting (TrcChangeBar *self);
