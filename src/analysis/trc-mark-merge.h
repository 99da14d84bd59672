/* Merges the lanes of a model into one list in time order, on all cores. */

#pragma once

#include "analysis/trc-selection.h"

/* A key to sort by afterwards. It is asked for here, while the mark is in the cache. */
typedef guint32 (*TrcMarkKeyFunc) (TrcMarkId id, TrcRange time, gconstpointer user_data);

/* Lists the numbers of the selected marks; ties are by number.
 * With @get_key, which is called from any thread, *@keys gets a new array in the same order. If
 * cancelled, the list is empty. */
GArray *trc_merge_marks (const TrcModel *model,
                         const TrcSelection *selection,
                         TrcMarkKeyFunc get_key,
                         gconstpointer user_data,
                         guint32 **keys,
                         GCancellable *cancellable);
