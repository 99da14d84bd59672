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
         kind == TRC_INTERNED_BUILD_ID || kind == TRC_INTERNED_PATH_PART ||
         kind == TRC_INTERNED_LOG_MESSAGE || kind == TRC_INTERNED_KERNEL_SYMBOL ||
         kind == TRC_INTERNED_ANNOTATION_STRING;
}

static gboolean
is_message (guint32 kind)
{
  return kind == TRC_INTERNED_SOURCE_LOCATION || kind == TRC_INTERNED_FRAME ||
         kind == TRC_INTERNED_CALLSTACK || kind == TRC_INTERNED_MAPPING;
}

static void
add_entry (TrcInterned *self, TrcArena *arena, guint32 kind, Meaning entry, TrcInternedNews *news)
{
  guint64 key = trc_key_add (kind, trc_wire_find (entry.value, ENTRY_IID).value);
  TrcWire value = is_text (kind) ? trc_wire_find (entry.value, ENTRY_TEXT).bytes : entry.value;

  news->is_cut_short |= trc_wire_get_length (value) > TRC_MAX_INTERNED_LENGTH;
  entry.value =
      value.at != NULL ? trc_wire_clip (value, TRC_MAX_INTERNED_LENGTH) : trc_wire_from_text ("");
  news->redefines |= define (self, arena, key, entry);
}

TrcInternedNews
trc_interned_add (TrcInterned *self,
                  TrcArena *arena,
                  TrcWire data,
                  gboolean is_heap_profile,
                  guint64 position)
{
  /* Pairs of a field of ProfilePacket and a kind. One table has all its texts. */
  static const guint8 tables[][2] = {
    { 1, TRC_INTERNED_FUNCTION }, { 1, TRC_INTERNED_BUILD_ID },  { 1, TRC_INTERNED_PATH_PART },
    { 2, TRC_INTERNED_FRAME },    { 3, TRC_INTERNED_CALLSTACK }, { 4, TRC_INTERNED_MAPPING },
  };
  TrcInternedNews news = { 0 };

  for (TrcWireField field; trc_wire_next (&data, &field);)
    {
      if (!is_heap_profile && (is_text (field.number) || is_message (field.number)))
        add_entry (self, arena, field.number, (Meaning){ position, field.bytes }, &news);

      for (guint i = 0; is_heap_profile && i < G_N_ELEMENTS (tables); i++)
        if (tables[i][0] == field.number)
          add_entry (self, arena, tables[i][1], (Meaning){ position, field.bytes }, &news);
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
