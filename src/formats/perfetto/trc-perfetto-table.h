/* Look-ups in tables whose rows begin with a guint64 key. */

#pragma once

#include "base/trc-hash.h"

/* In rows sorted by key, finds the last whose key is at most @key. Returns NULL if there is none.
 */
static inline gpointer
trc_perfetto_table_find (const GArray *rows, gsize row_size, guint64 key)
{
  guint low = 0, high = rows->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (*(const guint64 *) (rows->data + middle * row_size) <= key)
        low = middle + 1;
      else
        high = middle;
    }

  return low > 0 ? rows->data + (low - 1) * row_size : NULL;
}

#define TRC_FIND_LATEST(rows, Row, key) ((Row *) trc_perfetto_table_find (rows, sizeof (Row), key))

/* Finds the same for keys that never fall, and searches only when they reach another row. */
typedef struct
{
  const GArray *rows;
  gsize row_size;
  const char *row;
  guint64 next_key;
} TrcPerfettoCursor;

#define TRC_CURSOR(rows) ((TrcPerfettoCursor){ rows, g_array_get_element_size (rows) })

static inline gconstpointer
trc_perfetto_cursor_move (TrcPerfettoCursor *self, guint64 key)
{
  if (G_UNLIKELY (key >= self->next_key))
    {
      gsize next = 0;

      self->row = trc_perfetto_table_find (self->rows, self->row_size, key);
      if (self->row != NULL)
        next = (gsize) (self->row - self->rows->data) + self->row_size;

      self->next_key = next < self->rows->len * self->row_size
                           ? *(const guint64 *) (self->rows->data + next)
                           : G_MAXUINT64;
    }

  return self->row;
}

static inline guint
trc_perfetto_hash_row (gconstpointer row)
{
  return (guint) (trc_hash_mix (0, *(const guint64 *) row) >> 32);
}

/* Makes a set of rows, in which a pointer to a key finds the row. */
static inline GHashTable *
trc_perfetto_set_new (GDestroyNotify free_row)
{
  return g_hash_table_new_full (trc_perfetto_hash_row, g_int64_equal, free_row, NULL);
}

/* Finds a row, or adds one that is zero but for its key, and is to be freed with g_free(). */
static inline gpointer
trc_perfetto_set_ensure (GHashTable *set, gsize row_size, guint64 key)
{
  guint64 *row = g_hash_table_lookup (set, &key);

  if (row == NULL)
    {
      row = g_malloc0 (row_size);
      *row = key;
      g_hash_table_add (set, row);
    }

  return row;
}
