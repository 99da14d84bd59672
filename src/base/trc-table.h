/* Look-ups in tables whose rows begin with a guint64 key. */

#pragma once

#include "base/trc-arena.h"
#include "base/trc-hash.h"
#include "base/trc-run.h"
#include "base/trc-set.h"

static inline int
trc_table_compare_rows (gconstpointer row_a, gconstpointer row_b)
{
  guint64 a = *(const guint64 *) row_a, b = *(const guint64 *) row_b;

  return (a > b) - (a < b);
}

/* In rows sorted by key, counts those whose key is at most @key. */
static inline guint
trc_table_count (const GArray *rows, gsize row_size, guint64 key)
{
  return TRC_COUNT_WHILE (i, rows->len, *(const guint64 *) (rows->data + i * row_size) <= key);
}

/* Finds the last of those. Returns NULL if there is none. */
static inline gpointer
trc_table_find (const GArray *rows, gsize row_size, guint64 key)
{
  guint count = trc_table_count (rows, row_size, key);

  return count > 0 ? rows->data + (count - 1) * row_size : NULL;
}

#define TRC_FIND_LATEST(rows, Row, key) ((Row *) trc_table_find (rows, sizeof (Row), key))

/* Finds the same for keys that never fall, and searches only when they reach another row. */
typedef struct
{
  const GArray *rows;
  gsize row_size;
  const char *row;
  guint64 next_key;
} TrcTableCursor;

#define TRC_CURSOR(rows) ((TrcTableCursor){ rows, g_array_get_element_size (rows) })

static inline gconstpointer
trc_table_cursor_move (TrcTableCursor *self, guint64 key)
{
  if (G_UNLIKELY (key >= self->next_key))
    {
      guint count = trc_table_count (self->rows, self->row_size, key);

      self->row = count > 0 ? self->rows->data + (count - 1) * self->row_size : NULL;
      self->next_key = count < self->rows->len
                           ? *(const guint64 *) (self->rows->data + count * self->row_size)
                           : G_MAXUINT64;
    }

  return self->row;
}

/* Sets of rows, which are found by their key. */

static inline guint32
trc_table_hash_key (guint64 key)
{
  return trc_hash_finish (trc_hash_mix (0, key));
}

static inline gboolean
trc_table_row_has_key (gconstpointer row, gconstpointer key)
{
  return *(const guint64 *) row == *(const guint64 *) key;
}

static inline gpointer
trc_set_lookup_row (const TrcSet *set, guint64 key)
{
  return trc_set_lookup (set, trc_table_hash_key (key), trc_table_row_has_key, &key);
}

/* Finds a row, or adds one in @arena that is zero but for its key. */
static inline gpointer
trc_set_ensure_row (TrcSet *set, TrcArena *arena, gsize row_size, guint64 key)
{
  guint64 *row = trc_set_lookup_row (set, key);

  if (row == NULL)
    {
      row = trc_arena_alloc (arena, row_size);
      *row = key;
      trc_set_add (set, trc_table_hash_key (key), row);
    }

  return row;
}
