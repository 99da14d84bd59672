/* Searches what the filter keeps, in the filter's language, and steps from hit to hit. */

#pragma once

#include <adwaita.h>

#include "ui/trc-session.h"

#define TRC_TYPE_SEARCH_BAR (trc_search_bar_get_type ())

G_DECLARE_FINAL_TYPE (TrcSearchBar, trc_search_bar, TRC, SEARCH_BAR, AdwBin)

/* It searches only while it is visible. Escape hides it. */
void trc_search_bar_set_session (TrcSearchBar *self, TrcSession *session);

/* Goes to the next or previous hit, for a @step of 1 or -1, as soon as the hits are known. */
void trc_search_bar_step (TrcSearchBar *self, int step);
