#include "ir/trc-symbols.h"

#include "base/trc-binary.h"

/* How many ranges that begin later may lie inside the one that holds an address. */
#define MAX_NESTED 16

#define MAX_BUILD_ID 64

/* Each takes a file descriptor. */
#define MAX_OPEN_BINARIES 256

typedef struct
{
  TrcAddresses addresses;
  const char *name;
  TrcMappedFile file;
  guint serial; /* Of a file: how many were added before it. */
} Entry;

struct _TrcSymbols
{
  GArray *names; /* Entry. */
  GArray *files; /* Entry. */
  gboolean is_sorted;
  gsize n_bytes; /* What the names that were offered would take. */
  GStringChunk *texts;
  GHashTable *binaries; /* By path, build id and inode; NULL for one that is not at hand. */
  guint n_open;
};

static void
free_binary (gpointer binary)
{
  if (binary != NULL)
    trc_binary_free (binary);
}

TrcSymbols *
trc_symbols_new (void)
{
  TrcSymbols *self = g_new0 (TrcSymbols, 1);

  self->names = g_array_new (FALSE, FALSE, sizeof (Entry));
  self->files = g_array_new (FALSE, FALSE, sizeof (Entry));
  self->texts = g_string_chunk_new (4096);
  self->binaries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_binary);
  return self;
}

void
trc_symbols_free (TrcSymbols *self)
{
  g_array_unref (self->names);
  g_array_unref (self->files);
  g_string_chunk_free (self->texts);
  g_hash_table_unref (self->binaries);
  g_free (self);
}

static const char *
keep (TrcSymbols *self, const char *text, gssize length)
{
  g_autofree char *valid = g_utf8_make_valid (text, length);

  return g_string_chunk_insert_const (self->texts, valid);
}

void
trc_symbols_add_name (TrcSymbols *self, TrcAddresses addresses, const char *name, gsize length)
{
  self->is_sorted = FALSE;
  self->n_bytes += sizeof (Entry) + length;
  if (!trc_symbols_is_past_limit (self))
    g_array_append_vals (self->names, &(Entry){ addresses, keep (self, name, (gssize) length) }, 1);
}

void
trc_symbols_note_past_limit (TrcSymbols *self)
{
  self->n_bytes += TRC_SYMBOLS_MAX_BYTES + 1;
}

gboolean
trc_symbols_is_past_limit (const TrcSymbols *self)
{
  return self->n_bytes > TRC_SYMBOLS_MAX_BYTES;
}

void
trc_symbols_add_file (TrcSymbols *self, TrcAddresses addresses, TrcMappedFile file)
{
  self->is_sorted = FALSE;
  file.path = g_string_chunk_insert_const (self->texts, file.path);
  file.build_id = g_string_chunk_insert_const (self->texts, file.build_id);
  g_array_append_vals (self->files, &(Entry){ addresses, NULL, file, self->files->len }, 1);
}

static int
compare_entries (gconstpointer data_a, gconstpointer data_b)
{
  const TrcAddresses *a = data_a, *b = data_b;

  if (a->pid != b->pid)
    return a->pid < b->pid ? -1 : 1;

  return (a->begin > b->begin) - (a->begin < b->begin);
}

static void
sort (TrcSymbols *self)
{
  if (self->is_sorted)
    return;

  g_array_sort (self->names, compare_entries);
  g_array_sort (self->files, compare_entries);
  self->is_sorted = TRUE;
}

/* Of names the innermost wins. Of files the latest does, as a library may be loaded where another
 * was. */
static Entry *
find_entry (const GArray *entries, gint64 pid, guint64 address)
{
  guint low = 0, high = entries->len;
  Entry *found = NULL;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (compare_entries (&g_array_index (entries, Entry, middle),
                           &(TrcAddresses){ pid, address }) > 0)
        high = middle;
      else
        low = middle + 1;
    }

  for (guint i = low; i-- > low - MIN (low, MAX_NESTED);)
    {
      Entry *entry = &g_array_index (entries, Entry, i);

      if (entry->addresses.pid == pid && address < entry->addresses.end &&
          (found == NULL || entry->serial > found->serial))
        found = entry;
    }

  return found == NULL && pid != TRC_ID_NONE ? find_entry (entries, TRC_ID_NONE, address) : found;
}

void
trc_symbols_set_build_id (TrcSymbols *self, gint64 pid, guint64 address, const char *build_id)
{
  Entry *entry;

  sort (self);
  entry = find_entry (self->files, pid, address);
  if (entry != NULL)
    entry->file.build_id = g_string_chunk_insert_const (self->texts, build_id);
}

static TrcBinary *
get_binary (TrcSymbols *self, const TrcMappedFile *file)
{
  g_autofree char *key =
      g_strdup_printf ("%s %" G_GUINT64_FORMAT " %s", file->build_id, file->inode, file->path);
  guint8 build_id[MAX_BUILD_ID];
  gsize length = MIN (strlen (file->build_id) / 2, MAX_BUILD_ID);
  TrcBinary *binary;

  if (g_hash_table_lookup_extended (self->binaries, key, NULL, (gpointer *) &binary))
    return binary;

  if (self->n_open == MAX_OPEN_BINARIES)
    {
      g_hash_table_remove_all (self->binaries);
      self->n_open = 0;
    }

  for (gsize i = 0; i < length; i++)
    build_id[i] = (guint8) (g_ascii_xdigit_value (file->build_id[2 * i]) * 16 +
                            g_ascii_xdigit_value (file->build_id[2 * i + 1]));

  binary = trc_binary_open (file->path, build_id, length, file->inode);
  self->n_open += binary != NULL;
  g_hash_table_insert (self->binaries, g_steal_pointer (&key), binary);
  return binary;
}

TrcLocation
trc_symbols_locate (TrcSymbols *self, gint64 pid, guint64 address, gboolean is_caller)
{
  const char *name = NULL;
  const Entry *entry;
  TrcBinary *binary;
  guint64 offset;

  sort (self);
  entry = find_entry (self->names, pid, address);
  if (entry != NULL)
    return (TrcLocation){ entry->name };

  entry = find_entry (self->files, pid, address);
  if (entry == NULL)
    return (TrcLocation){ NULL };

  offset = address - entry->addresses.begin + entry->file.offset;
  binary = get_binary (self, &entry->file);
  if (binary != NULL)
    name = (entry->file.offset_is_address ? trc_binary_name_address : trc_binary_name_file_offset) (
        binary, offset - (is_caller ? 1 : 0));

  return (TrcLocation){ name != NULL ? keep (self, name, -1) : NULL, entry->file.path, offset };
}
