/* A hash set for loops that look something up for every event. Unlike a GHashTable it lets the
 * compiler inline the comparison, and it can be read without a lock. Members are never removed. */

#pragma once

#include <glib.h>
#include <stdatomic.h>

typedef struct
{
  guint32 hash;
  _Atomic gpointer member;
} TrcSetSlot;

typedef struct _TrcSetTable
{
  struct _TrcSetTable *outgrown; /* Kept for readers that may still be in it. */
  gsize mask;
  TrcSetSlot slots[];
} TrcSetTable;

typedef struct
{
  TrcSetTable *_Atomic table;
  guint length;
  gboolean is_shared;
  GDestroyNotify clear_member;
} TrcSet;

/* @clear_member may be NULL. */
TrcSet *trc_set_new (GDestroyNotify clear_member);

/* Any thread may look into this one while one other adds to it. */
TrcSet *trc_set_new_shared (void);
void trc_set_free (TrcSet *self);

/* No member may be equal to @member yet. Every bit of @hash must be a good one. */
void trc_set_add (TrcSet *self, guint32 hash, gpointer member);

/* Returns the member with @hash that @matches @key, or NULL. */
G_ALWAYS_INLINE static inline gpointer
trc_set_lookup (const TrcSet *self, guint32 hash, GEqualFunc matches, gconstpointer key)
{
  const TrcSetTable *table = atomic_load_explicit (&self->table, memory_order_acquire);

  for (gsize at = hash;; at++)
    {
      const TrcSetSlot *slot = &table->slots[at & table->mask];
      gpointer member = atomic_load_explicit (&slot->member, memory_order_acquire);

      if (member == NULL || (slot->hash == hash && matches (member, key)))
        return member;
    }
}

/* Many look-ups at once need not wait for memory one by one: call this for each, and then
 * trc_set_prefetch_member() for each. */
G_ALWAYS_INLINE static inline void
trc_set_prefetch_slot (const TrcSet *self, guint32 hash)
{
  const TrcSetTable *table = atomic_load_explicit (&self->table, memory_order_acquire);

  __builtin_prefetch (&table->slots[hash & table->mask]);
}

G_ALWAYS_INLINE static inline void
trc_set_prefetch_member (const TrcSet *self, guint32 hash)
{
  const TrcSetTable *table = atomic_load_explicit (&self->table, memory_order_acquire);
  const char *member =
      atomic_load_explicit (&table->slots[hash & table->mask].member, memory_order_relaxed);

  if (member != NULL)
    {
      __builtin_prefetch (member + 16);
      __builtin_prefetch (member + 80);
    }
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcSet, trc_set_free)
