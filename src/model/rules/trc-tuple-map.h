/* A table of structures that begin with a TrcTuple, which is their key. They never move, and last
 * as long as the table. */

#pragma once

#include "base/trc-arena.h"
#include "base/trc-hash.h"
#include "base/trc-set.h"

typedef struct
{
  gconstpointer owner;
  gint64 a;
  gint64 b;
  gint64 c;
} TrcTuple;

typedef struct
{
  TrcSet *set;
  TrcArena arena;
} TrcTupleMap;

static inline void
trc_tuple_map_clear (TrcTupleMap *self)
{
  trc_set_free (self->set);
  trc_arena_clear (&self->arena);
}

static inline guint32
trc_tuple_hash (const TrcTuple *self)
{
  return trc_hash_finish (trc_key_add ((guintptr) self->owner, (guint64) self->a) +
                          trc_key_add (~(guint64) self->c, (guint64) self->b));
}

static inline gboolean
trc_tuple_equal (gconstpointer data_a, gconstpointer data_b)
{
  const TrcTuple *a = data_a, *b = data_b;

  return a->owner == b->owner && a->a == b->a && a->b == b->b && a->c == b->c;
}

/* Returns NULL if there is no such entry. */
static inline gpointer
trc_tuple_map_find (const TrcTupleMap *self, TrcTuple key)
{
  return trc_set_lookup (self->set, trc_tuple_hash (&key), trc_tuple_equal, &key);
}

/* Finds an entry, or adds one of @size bytes that is zeroed but for its key. */
static inline gpointer
trc_tuple_map_get (TrcTupleMap *self, TrcTuple key, gsize size)
{
  TrcTuple *entry = trc_tuple_map_find (self, key);

  if (entry == NULL)
    {
      entry = trc_arena_alloc (&self->arena, size);
      *entry = key;
      trc_set_add (self->set, trc_tuple_hash (&key), entry);
    }

  return entry;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcTupleMap, trc_tuple_map_clear)
