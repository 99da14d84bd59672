/* Finds rows and headings by name. */

#pragma once

#include "ui/layout/trc-outline.h"

/* Returns the indexes, as guint32, of the @items that have each word of @text in their name, their
 * counter's category, or their process's name or pid, in any case. Hidden ones come first, then
 * those whose own name has all the words. */
GArray *
trc_search_rows (const TrcItem *items, guint n_items, const char *text, GCancellable *cancellable);
