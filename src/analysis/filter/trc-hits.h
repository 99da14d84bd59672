/* The hits of a search: marks, and instants such as logs, as a GArray of TrcMarkId by start. */

#pragma once

#include "analysis/trc-selection.h"

/* Lists what is both @sought and selected. */
GArray *trc_list_hits (const TrcModel *model,
                       const TrcMatches *sought,
                       const TrcSelection *selection,
                       GCancellable *cancellable);

/* Finds the first that begins at or after @time_ns, in O(log n). Returns the length if none does.
 */
guint trc_hits_find_first (const GArray *hits, const TrcModel *model, gint64 time_ns);

/* Finds the place of @mark, in O(log n), and returns whether it is a hit. */
gboolean
trc_hits_find_mark (const GArray *hits, const TrcModel *model, TrcMarkId mark, guint *index);
