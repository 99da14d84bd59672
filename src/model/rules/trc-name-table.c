#include "model/rules/trc-name-table.h"

#include "base/trc-resolver.h"
#include "base/trc-run.h"
#include "base/trc-workers.h"
#include "model/rules/trc-tuple-map.h"

/* Aliases may form a cycle. */
#define MAX_ALIASES 8

/* What was said of one value, or loaded into one process, in time order. */
typedef struct
{
  TrcTuple key;
  GArray *items; /* Name or Binary, which both begin with their moment. */
} History;

typedef struct
{
  TrcMoment since;
  const char *text; /* NULL if it is called what @other is. */
  gint64 other;
} Name;

typedef struct
{
  TrcMoment since;
  TrcMappedFile file;
} Binary;

typedef struct
{
  TrcTuple key;
  const char *name;
} Symbol;

struct _TrcNameTable
{
  TrcTupleMap names;    /* History, by process, title and value. */
  TrcTupleMap binaries; /* History, by process. */

  /* Addresses are named on demand. The lock is for all below, but for looking into the cache. */
  TrcLock lock;
  TrcTupleMap symbol_cache;
  TrcResolver *resolver;
  GStringChunk *texts;
};

static void
clear_history (gpointer data)
{
  g_array_unref (((History *) data)->items);
}

TrcNameTable *
trc_name_table_new (void)
{
  TrcNameTable *self = g_new0 (TrcNameTable, 1);

  self->names.set = trc_set_new (clear_history);
  self->binaries.set = trc_set_new (clear_history);
  trc_lock_init (&self->lock);
  self->symbol_cache.set = trc_set_new_shared ();
  self->resolver = trc_resolver_new ();
  self->texts = g_string_chunk_new (4096);
  return self;
}

void
trc_name_table_free (TrcNameTable *self)
{
  trc_tuple_map_clear (&self->names);
  trc_tuple_map_clear (&self->binaries);
  trc_lock_clear (&self->lock);
  trc_tuple_map_clear (&self->symbol_cache);
  trc_resolver_free (self->resolver);
  g_string_chunk_free (self->texts);
  g_free (self);
}

gint64
trc_hash_title (const char *title)
{
  return (gint64) trc_key_add_text (1, title, strlen (title));
}

static TrcTuple
get_key (const TrcMoment *at, gint64 title, gint64 value)
{
  return (TrcTuple){ at->signature->stream->trace, at->signature->track->pid, value, title };
}

static GArray *
get_items (TrcTupleMap *map, TrcTuple key, guint item_size)
{
  History *history = trc_tuple_map_get (map, key, sizeof *history);

  if (history->items == NULL)
    history->items = g_array_new (FALSE, FALSE, item_size);
  return history->items;
}

static gboolean
is_before (const TrcMoment *a, const TrcMoment *b)
{
  if (a->time_ns != b->time_ns)
    return a->time_ns < b->time_ns;

  return a->event != b->event ? a->event < b->event : a->order < b->order;
}

/* @history may be NULL. */
static guint
count_before (const History *history, gsize item_size, const TrcMoment *at)
{
  return TRC_COUNT_WHILE (
      i, history != NULL ? history->items->len : 0,
      is_before ((const TrcMoment *) (history->items->data + i * item_size), at));
}

void
trc_name_table_add (TrcNameTable *self,
                    const TrcMoment *at,
                    gint64 title,
                    gint64 value,
                    const char *name)
{
  GArray *names = get_items (&self->names, get_key (at, title, value), sizeof (Name));
  const char *text = g_string_chunk_insert_const (self->texts, name);

  if (names->len == 0 || g_array_index (names, Name, names->len - 1).text != text)
    g_array_append_vals (names, &(Name){ *at, text }, 1);
}

void
trc_name_table_add_alias (TrcNameTable *self,
                          const TrcMoment *at,
                          gint64 title,
                          gint64 value,
                          gint64 other)
{
  g_array_append_vals (get_items (&self->names, get_key (at, title, value), sizeof (Name)),
                       &(Name){ *at, NULL, other }, 1);
}

const char *
trc_name_table_find (const TrcNameTable *self, const TrcMoment *at, gint64 title, gint64 value)
{
  for (int i = 0; i <= MAX_ALIASES; i++)
    {
      const History *history = trc_tuple_map_find (&self->names, get_key (at, title, value));
      guint n_names = count_before (history, sizeof (Name), at);
      const Name *name = n_names > 0 ? &g_array_index (history->items, Name, n_names - 1) : NULL;

      if (name == NULL || name->text != NULL)
        return name != NULL ? name->text : NULL;
      value = name->other;
    }

  return NULL;
}

void
trc_name_table_add_binary (TrcNameTable *self,
                           const TrcMoment *at,
                           const char *path,
                           guint64 base,
                           guint64 size,
                           gboolean is_relocated)
{
  Binary binary = { *at,
                    { base, base + size, g_string_chunk_insert_const (self->texts, path),
                      is_relocated ? 0 : base, "", .is_linked = TRUE } };

  g_array_append_val (get_items (&self->binaries, get_key (at, 0, 0), sizeof binary), binary);
}

/* Of the first @n_loaded binaries, finds the latest that holds @address, or returns NULL. */
static Binary *
find_binary (const History *history, guint n_loaded, guint64 address)
{
  for (guint i = n_loaded; i-- > 0;)
    {
      Binary *binary = &g_array_index (history->items, Binary, i);

      if (address >= binary->file.begin && address < binary->file.end)
        return binary;
    }

  return NULL;
}

void
trc_name_table_set_build_id (TrcNameTable *self,
                             const TrcMoment *at,
                             guint64 address,
                             const char *build_id)
{
  const History *history = trc_tuple_map_find (&self->binaries, get_key (at, 0, 0));
  Binary *binary = history != NULL ? find_binary (history, history->items->len, address) : NULL;

  if (binary != NULL)
    binary->file.build_id = g_string_chunk_insert_const (self->texts, build_id);
}

static char *
resolve (TrcNameTable *self, Binary *binary, guint64 address)
{
  g_autofree char *file = NULL;
  TrcLocation location;

  if (binary == NULL)
    return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);

  location = trc_resolver_locate (self->resolver, &binary->file, NULL, address, FALSE);
  if (location.n_lines > 0)
    return g_strdup (location.lines[0].function);

  file = g_path_get_basename (location.path);
  return g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", file, location.offset);
}

static const Symbol *
add_symbol (TrcNameTable *self,
            TrcTuple key,
            const History *history,
            guint n_loaded,
            guint64 address)
{
  TRC_HOLD (&self->lock);
  Symbol *symbol = trc_tuple_map_find (&self->symbol_cache, key);
  g_autofree char *name = NULL;

  if (symbol != NULL)
    return symbol;

  /* Other threads see it as soon as it is in the set, so it must be whole by then. */
  name = resolve (self, find_binary (history, n_loaded, address), address);
  symbol = trc_arena_alloc (&self->symbol_cache.arena, sizeof *symbol);
  *symbol = (Symbol){ key, g_string_chunk_insert_const (self->texts, name) };
  trc_set_add (self->symbol_cache.set, trc_tuple_hash (&key), symbol);
  return symbol;
}

const char *
trc_name_table_find_symbol (TrcNameTable *self, const TrcMoment *at, guint64 address)
{
  const History *history = trc_tuple_map_find (&self->binaries, get_key (at, 0, 0));
  guint n_loaded = count_before (history, sizeof (Binary), at);
  TrcTuple key = { history, n_loaded, (gint64) address };
  const Symbol *symbol = trc_tuple_map_find (&self->symbol_cache, key);

  return (symbol != NULL ? symbol : add_symbol (self, key, history, n_loaded, address))->name;
}
