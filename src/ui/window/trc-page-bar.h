/* The bar above the pages. It has two children, the switcher and the tools, which stand side by
 * side where there is room, and otherwise one above the other. */

#pragma once

#include <gtk/gtk.h>

#define TRC_TYPE_PAGE_BAR (trc_page_bar_get_type ())

G_DECLARE_FINAL_TYPE (TrcPageBar, trc_page_bar, TRC, PAGE_BAR, GtkWidget)
