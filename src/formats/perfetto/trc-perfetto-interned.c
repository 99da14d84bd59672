#include "formats/perfetto/trc-perfetto-interned.h"

#include "base/trc-table.h"
#include "formats/perfetto/trc-perfetto-limits.h"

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
clear_entry (gpointer entry)
{
  g_clear_pointer (&((Entry *) entry)->later, g_array_unref);
}

TrcInterned *
trc_interned_new (void)
{
  return (TrcInterned *) trc_set_new (clear_entry);
}

void
trc_interned_free (TrcInterned *self)
{
  trc_set_free ((TrcSet *) self);
}

/* Returns whether @key had a meaning before. */
static gboolean
define (TrcInterned *self, TrcArena *arena, guint64 key, Meaning meaning)
{
  Entry *entry = trc_set_ensure_row ((TrcSet *) self, arena, sizeof (Entry), key);

  if (entry->first.at == NULL)
    {
      entry->first = meaning.value;
      return FALSE;
    }

  if (entry->later == NULL)
    entry->later = g_array_new (FALSE, FALSE, sizeof (Meaning));
  g_array_append_val (entry->later, meaning);
  return TRUE;
}

static gboolean
is_text (guint32 kind)
{
  return kind <= TRC_INTERNED_ANNOTATION_NAME || kind == TRC_INTERNED_FUNCTION ||
         kind == TRC_INTERNED_PATH_PART || kind == TRC_INTERNED_LOG_MESSAGE ||
         kind == TRC_INTERNED_KERNEL_SYMBOL || kind == TRC_INTERNED_ANNOTATION_STRING;
}

static gboolean
is_message (guint32 kind)
{
  return kind == TRC_INTERNED_SOURCE_LOCATION || kind == TRC_INTERNED_FRAME ||
         kind == TRC_INTERNED_CALLSTACK || kind == TRC_INTERNED_MAPPING;
}

TrcInternedNews
trc_interned_add (TrcInterned *self, TrcArena *arena, TrcWire data, guint64 position)
{
  TrcInternedNews news = { 0 };

  for (TrcWireField field; trc_wire_next (&data, &field);)
    {
      TrcWire value = field.bytes;

      if (is_text (field.number))
        value = trc_wire_find (field.bytes, ENTRY_TEXT).bytes;
      else if (!is_message (field.number))
        continue;

      news.is_cut_short |= trc_wire_get_length (value) > TRC_MAX_INTERNED_LENGTH;
      value = trc_wire_clip (value, TRC_MAX_INTERNED_LENGTH);
      news.redefines |= define (
          self, arena, trc_key_add (field.number, trc_wire_find (field.bytes, ENTRY_IID).value),
          (Meaning){ position, value.at != NULL ? value : trc_wire_from_text ("") });
    }

  return news;
}

TrcWire
trc_interned_lookup (const TrcInterned *self, TrcInternedKind kind, guint64 iid, guint64 position)
{
  const Entry *entry =
      self != NULL ? trc_set_lookup_row ((const TrcSet *) self, trc_key_add (kind, iid)) : NULL;
  const Meaning *later;

  if (entry == NULL)
    return TRC_WIRE_ABSENT;

  later = entry->later != NULL ? TRC_FIND_LATEST (entry->later, Meaning, position) : NULL;
  return later != NULL ? later->value : entry->first;
}
