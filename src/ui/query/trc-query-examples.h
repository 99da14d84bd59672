#pragma once

#include <gio/gio.h>

/* Each item activates @action with the text of a query. */
GMenuModel *trc_query_examples_new_menu (const char *action);

/* The one that a new page starts with. */
const char *trc_query_examples_get_first (gboolean has_marks);
