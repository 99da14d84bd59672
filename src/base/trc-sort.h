/* Stable sorts of 32-bit handles by keys that are fetched once each. Comparing through the handles
 * instead would miss the cache at every step.
 *
 * When @cancellable, which may be NULL, is cancelled, the order is left undefined. */

#pragma once

#include <gio/gio.h>

typedef guint64 (*TrcKeyFunc) (guint32 item, gpointer user_data);

/* The text need only last until the next call. */
typedef const char *(*TrcTextFunc) (guint32 item, gpointer user_data);

/* Maps a signed number to a key of the same order. */
static inline guint64
trc_key_from_signed (gint64 value)
{
  return (guint64) value ^ (G_GUINT64_CONSTANT (1) << 63);
}

/* Takes O(n) time, and 20 bytes an item while it runs. */
void trc_sort_by_key (guint32 *items,
                      gsize n_items,
                      TrcKeyFunc get_key,
                      gpointer user_data,
                      GCancellable *cancellable);

/* Sorts by bytes, ignoring ASCII case. Only the first 256 bytes count. */
void trc_sort_by_text (guint32 *items,
                       gsize n_items,
                       TrcTextFunc get_text,
                       gpointer user_data,
                       GCancellable *cancellable);

/* Returns a percentile of @values by nearest rank, in O(n). They must not be negative, and there
 * must be at least one. */
gint64 trc_select_percentile (const gint64 *values, gsize n_values, guint percent);

#define TRC_MAX_PERCENTILES 8

/* The same for several ascending @percents at once. 0 gives the least value. */
void trc_select_percentiles (const gint64 *values,
                             gsize n_values,
                             const guint *percents,
                             gint64 *found,
                             guint n_percents);

void trc_reverse (guint32 *items, gsize n_items);
