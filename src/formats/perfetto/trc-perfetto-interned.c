#include "formats/perfetto/trc-perfetto-interned.h"

#include "formats/perfetto/trc-perfetto-table.h"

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

static void
free_entry (gpointer data)
{
  g_clear_pointer (&((Entry *) data)->later, g_array_unref);
  g_free (data);
}

TrcInterned *
trc_interned_new (void)
{
  return (TrcInterned *) trc_perfetto_set_new (free_entry);
}

void
trc_interned_free (TrcInterned *self)
{
  g_hash_table_unref ((GHashTable *) self);
}

static void
define (TrcInterned *self, guint64 key, Meaning meaning)
{
  Entry *entry = trc_perfetto_set_ensure ((GHashTable *) self, sizeof (Entry), key);

  if (entry->first.at == NULL)
    {
      entry->first = meaning.value;
      return;
    }

  if (entry->later == NULL)
    entry->later = g_array_new (FALSE, FALSE, sizeof (Meaning));
  g_array_append_val (entry->later, meaning);
}

void
trc_interned_add (TrcInterned *self, TrcWire data, guint64 position)
{
  for (TrcWireField field; trc_wire_next (&data, &field);)
    {
      TrcWire value = field.bytes;

      if (field.number > TRC_INTERNED_SOURCE_LOCATION && field.number != TRC_INTERNED_LOG_MESSAGE &&
          field.number != TRC_INTERNED_ANNOTATION_STRING)
        continue;

      if (field.number != TRC_INTERNED_SOURCE_LOCATION)
        value = trc_wire_find (field.bytes, ENTRY_TEXT).bytes;

      define (self, trc_key_add (field.number, trc_wire_find (field.bytes, ENTRY_IID).value),
              (Meaning){ position, value.at != NULL ? value : trc_wire_from_text ("") });
    }
}

TrcWire
trc_interned_lookup (const TrcInterned *self, TrcInternedKind kind, guint64 iid, guint64 position)
{
  guint64 key = trc_key_add (kind, iid);
  const Entry *entry = self != NULL ? g_hash_table_lookup ((GHashTable *) self, &key) : NULL;
  const Meaning *later;

  if (entry == NULL)
    return TRC_WIRE_ABSENT;

  later = entry->later != NULL ? TRC_FIND_LATEST (entry->later, Meaning, position) : NULL;
  return later != NULL ? later->value : entry->first;
}
