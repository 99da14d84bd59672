/* The keys that a GtkColumnView lacks: Tab leaves it, and does not go through its millions of rows,
 * and Ctrl+1 to Ctrl+9 are a click on the title of that column. */

#pragma once

#include <gtk/gtk.h>

void trc_add_column_keys (GtkColumnView *view);
