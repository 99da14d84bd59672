/* A call tree as a table whose rows unfold, which can be exported. It emits "selected", with the
 * index of the node, when the user selects a row. */

#pragma once

#include <adwaita.h>

#include "analysis/calls/trc-flame.h"

#define TRC_TYPE_TREE_VIEW (trc_tree_view_get_type ())

G_DECLARE_FINAL_TYPE (TrcTreeView, trc_tree_view, TRC, TREE_VIEW, AdwBin)

/* Unfolds @flame, which may be NULL, down to the node at @selected; or if that is 0, along the
 * calls that have most of the weight. */
void trc_tree_view_show (TrcTreeView *self, TrcFlame *flame, guint selected);
