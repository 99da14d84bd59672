#include "formats/perfetto/trc-perfetto-interned.h"

#include "formats/perfetto/trc-perfetto-limits.h"
#include "formats/perfetto/trc-perfetto-table.h"

#define FIRST_N_BITS 3

enum
{
  ENTRY_IID = 1,
  ENTRY_TEXT = 2,
};

typedef struct
{
  guint64 position;
  TrcWire value;
} Meaning;

typedef struct
{
  guint64 key;
  TrcWire first;
  GArray *later; /* Meaning. Only a careless writer uses an iid twice. */
} Entry;

/* A hash table that is at most half full. An entry whose value is absent is free. */
struct _TrcInterned
{
  Entry *entries;
  gsize length;
  guint n_bits;
};

static gsize
get_capacity (const TrcInterned *self)
{
  return (gsize) 1 << self->n_bits;
}

TrcInterned *
trc_interned_new (void)
{
  TrcInterned *self = g_new (TrcInterned, 1);

  *self = (TrcInterned){ g_new0 (Entry, 1 << FIRST_N_BITS), 0, FIRST_N_BITS };
  return self;
}

void
trc_interned_free (TrcInterned *self)
{
  for (gsize i = 0; i < get_capacity (self); i++)
    g_clear_pointer (&self->entries[i].later, g_array_unref);

  g_free (self->entries);
  g_free (self);
}

/* Returns the entry of @key, or the free one where it belongs. */
static Entry *
find_entry (const TrcInterned *self, guint64 key)
{
  gsize index = key >> (64 - self->n_bits);

  while (self->entries[index].key != key && self->entries[index].first.at != NULL)
    index = (index + 1) & (get_capacity (self) - 1);

  return &self->entries[index];
}

static void
grow (TrcInterned *self)
{
  g_autofree Entry *entries = self->entries;
  gsize capacity = get_capacity (self);

  self->n_bits++;
  self->entries = g_new0 (Entry, get_capacity (self));
  for (gsize i = 0; i < capacity; i++)
    if (entries[i].first.at != NULL)
      *find_entry (self, entries[i].key) = entries[i];
}

/* Returns whether @key had a meaning before. */
static gboolean
define (TrcInterned *self, guint64 key, Meaning meaning)
{
  Entry *entry = find_entry (self, key);

  if (entry->first.at == NULL)
    {
      *entry = (Entry){ key, meaning.value };
      if (2 * ++self->length > get_capacity (self))
        grow (self);
      return FALSE;
    }

  if (entry->later == NULL)
    entry->later = g_array_new (FALSE, FALSE, sizeof (Meaning));
  g_array_append_val (entry->later, meaning);
  return TRUE;
}

TrcInternedNews
trc_interned_add (TrcInterned *self, TrcWire data, guint64 position)
{
  TrcInternedNews news = { 0 };

  for (TrcWireField field; trc_wire_next (&data, &field);)
    {
      TrcWire value = field.bytes;

      if (field.number > TRC_INTERNED_SOURCE_LOCATION && field.number != TRC_INTERNED_LOG_MESSAGE &&
          field.number != TRC_INTERNED_ANNOTATION_STRING)
        continue;

      if (field.number != TRC_INTERNED_SOURCE_LOCATION)
        value = trc_wire_find (field.bytes, ENTRY_TEXT).bytes;

      news.is_cut_short |= trc_wire_get_length (value) > TRC_MAX_INTERNED_LENGTH;
      value = trc_wire_clip (value, TRC_MAX_INTERNED_LENGTH);
      news.redefines |=
          define (self, trc_key_add (field.number, trc_wire_find (field.bytes, ENTRY_IID).value),
                  (Meaning){ position, value.at != NULL ? value : trc_wire_from_text ("") });
    }

  return news;
}

TrcWire
trc_interned_lookup (const TrcInterned *self, TrcInternedKind kind, guint64 iid, guint64 position)
{
  const Entry *entry = self != NULL ? find_entry (self, trc_key_add (kind, iid)) : NULL;
  const Meaning *later;

  if (entry == NULL)
    return TRC_WIRE_ABSENT;

  later = entry->later != NULL ? TRC_FIND_LATEST (entry->later, Meaning, position) : NULL;
  return later != NULL ? later->value : entry->first;
}
