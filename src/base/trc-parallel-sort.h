#pragma once

#include <gio/gio.h>

/* Sorts @items and their @keys together, stably and on all cores. Takes O(n) time, and 8 bytes an
 * item while it runs. When @cancellable, which may be NULL, is cancelled, both are left undefined.
 */
void trc_sort_in_parallel (guint32 *items, guint32 *keys, gsize n_items, GCancellable *cancellable);
