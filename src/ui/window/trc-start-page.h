/* What a window shows when no trace is open. */

#pragma once

#include <adwaita.h>

#define TRC_TYPE_START_PAGE (trc_start_page_get_type ())

G_DECLARE_FINAL_TYPE (TrcStartPage, trc_start_page, TRC, START_PAGE, AdwBin)

/* A menu of the same recent traces that the page lists. It stays up to date. */
GMenuModel *trc_start_page_get_recent_menu (TrcStartPage *self);
