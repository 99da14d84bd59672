#include "base/trc-set.h"

#include "base/trc-memory.h"

#define FIRST_CAPACITY 16

static TrcSetTable *
new_table (gsize capacity)
{
  gsize size = sizeof (TrcSetTable) + capacity * sizeof (TrcSetSlot);
  TrcSetTable *table = trc_prefer_huge_pages (g_malloc0 (size), size);

  table->mask = capacity - 1;
  return table;
}

TrcSet *
trc_set_new (GDestroyNotify clear_member)
{
  TrcSet *self = g_new0 (TrcSet, 1);

  self->table = new_table (FIRST_CAPACITY);
  self->clear_member = clear_member;
  return self;
}

TrcSet *
trc_set_new_shared (void)
{
  TrcSet *self = trc_set_new (NULL);

  self->is_shared = TRUE;
  return self;
}

void
trc_set_free (TrcSet *self)
{
  TrcSetTable *table = self->table;

  for (gsize i = 0; self->clear_member != NULL && i <= table->mask; i++)
    if (table->slots[i].member != NULL)
      self->clear_member (table->slots[i].member);

  while (table != NULL)
    {
      g_autofree TrcSetTable *freed = table;

      table = freed->outgrown;
    }
  g_free (self);
}

static void
put (TrcSetTable *table, guint32 hash, gpointer member)
{
  gsize at = hash & table->mask;

  while (table->slots[at].member != NULL)
    at = (at + 1) & table->mask;

  table->slots[at].hash = hash;
  atomic_store_explicit (&table->slots[at].member, member, memory_order_release);
}

static void
grow (TrcSet *self)
{
  TrcSetTable *old = self->table, *table = new_table (2 * (old->mask + 1));

  for (gsize i = 0; i <= old->mask; i++)
    if (old->slots[i].member != NULL)
      put (table, old->slots[i].hash, old->slots[i].member);

  if (self->is_shared)
    table->outgrown = old;
  else
    g_free (old);
  self->table = table;
}

void
trc_set_add (TrcSet *self, guint32 hash, gpointer member)
{
  if (self->length++ > self->table->mask / 2)
    grow (self);
  put (self->table, hash, member);
}
