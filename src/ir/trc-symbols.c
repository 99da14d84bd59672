#include "ir/trc-symbols.h"

#include "base/trc-run.h"

/* How many names that begin later may lie inside the one that holds an address. */
#define MAX_NESTED 16

/* How many forks in a row, without an exec, hand a mapping down. */
#define MAX_FORKS 64

/* What Sysprof's table has for a function that it could not name. */
#define SYSPROF_UNNAMED_PREFIX "In File "

typedef struct
{
  TrcAddresses addresses;
  const char *path;
  const char *name;
} Name;

/* Sorted, they are a binary tree with each root in the middle of its range. */
typedef struct
{
  TrcAddresses addresses;
  TrcAddresses reach; /* The greatest pid and end in its tree. */
  gint64 time_ns;
  guint serial; /* How many were added before it. */
  TrcMappedFile file;
} Mapping;

typedef struct
{
  gint64 pid;
  gint64 time_ns;
  gint64 parent_pid;
} Start;

struct _TrcSymbols
{
  TrcResolver *resolver;
  TrcSymbolTable *table; /* Or NULL. */
  GArray *names;
  GArray *mappings;
  GArray *starts;
  gboolean is_sorted;
  gsize n_bytes; /* What the names that were offered would take. */
  GStringChunk *texts;
};

TrcSymbols *
trc_symbols_new (TrcResolver *resolver)
{
  TrcSymbols *self = g_new0 (TrcSymbols, 1);

  self->resolver = resolver;
  self->names = g_array_new (FALSE, FALSE, sizeof (Name));
  self->mappings = g_array_new (FALSE, FALSE, sizeof (Mapping));
  self->starts = g_array_new (FALSE, FALSE, sizeof (Start));
  self->texts = g_string_chunk_new (4096);
  return self;
}

void
trc_symbols_free (TrcSymbols *self)
{
  g_clear_pointer (&self->table, trc_symbol_table_free);
  g_array_unref (self->names);
  g_array_unref (self->mappings);
  g_array_unref (self->starts);
  g_string_chunk_free (self->texts);
  g_free (self);
}

void
trc_symbols_set_table (TrcSymbols *self, TrcSymbolTable *table)
{
  self->table = table;
}

void
trc_symbols_add_name (TrcSymbols *self,
                      TrcAddresses addresses,
                      const char *path,
                      const char *name,
                      gsize length)
{
  self->is_sorted = FALSE;
  self->n_bytes += sizeof (Name) + length;
  if (self->n_bytes <= TRC_SYMBOLS_MAX_BYTES)
    g_array_append_vals (
        self->names,
        &(Name){ addresses, path, g_string_chunk_insert_len (self->texts, name, (gssize) length) },
        1);
}

void
trc_symbols_note_past_limit (TrcSymbols *self)
{
  self->n_bytes += TRC_SYMBOLS_MAX_BYTES + 1;
}

gboolean
trc_symbols_is_past_limit (const TrcSymbols *self)
{
  return self->n_bytes > TRC_SYMBOLS_MAX_BYTES ||
         (self->table != NULL && trc_symbol_table_is_past_limit (self->table));
}

guint
trc_symbols_count_damaged (const TrcSymbols *self)
{
  return self->table != NULL ? trc_symbol_table_count_damaged (self->table) : 0;
}

void
trc_symbols_add_file (TrcSymbols *self, gint64 pid, gint64 time_ns, TrcMappedFile file)
{
  Mapping mapping = { { pid, file.begin, file.end }, { 0 }, time_ns, self->mappings->len, file };

  self->is_sorted = FALSE;
  mapping.file.path = g_string_chunk_insert_const (self->texts, file.path);
  mapping.file.build_id = g_string_chunk_insert_const (self->texts, file.build_id);
  g_array_append_val (self->mappings, mapping);
}

void
trc_symbols_add_start (TrcSymbols *self, gint64 pid, gint64 time_ns, gint64 parent_pid)
{
  self->is_sorted = FALSE;
  g_array_append_vals (self->starts, &(Start){ pid, time_ns, parent_pid }, 1);
}

static int
compare_starts (gconstpointer data_a, gconstpointer data_b)
{
  const Start *a = data_a, *b = data_b;

  if (a->pid != b->pid)
    return a->pid < b->pid ? -1 : 1;

  return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

static int
compare_beginnings (gconstpointer data_a, gconstpointer data_b)
{
  const TrcAddresses *a = data_a, *b = data_b;

  if (a->pid != b->pid)
    return a->pid < b->pid ? -1 : 1;

  return (a->begin > b->begin) - (a->begin < b->begin);
}

static gboolean
ends_later (TrcAddresses a, TrcAddresses b)
{
  return a.pid != b.pid ? a.pid > b.pid : a.end > b.end;
}

/* Returns the reach of the tree of @length @mappings, which must not be empty. */
static TrcAddresses
build_tree (Mapping *mappings, guint length)
{
  Mapping *root = &mappings[length / 2];
  TrcAddresses left = length > 1 ? build_tree (mappings, length / 2) : root->addresses;
  TrcAddresses right = length > 2 ? build_tree (root + 1, (length - 1) / 2) : root->addresses;

  root->reach = ends_later (left, right) ? left : right;
  if (ends_later (root->addresses, root->reach))
    root->reach = root->addresses;

  return root->reach;
}

static void
sort (TrcSymbols *self)
{
  if (self->is_sorted)
    return;

  g_array_sort (self->names, compare_beginnings);
  g_array_sort (self->starts, compare_starts);
  g_array_sort (self->mappings, compare_beginnings);
  if (self->mappings->len > 0)
    build_tree ((Mapping *) self->mappings->data, self->mappings->len);
  self->is_sorted = TRUE;
}

/* The innermost wins. */
static const Name *
find_name (const GArray *names, gint64 pid, guint64 address)
{
  TrcAddresses wanted = { pid, address };
  guint low = TRC_COUNT_WHILE (i, names->len,
                               compare_beginnings (&g_array_index (names, Name, i), &wanted) <= 0);

  for (guint i = low; i-- > low - MIN (low, MAX_NESTED);)
    {
      const Name *name = &g_array_index (names, Name, i);

      if (name->addresses.pid == pid && address < name->addresses.end)
        return name;
    }

  return pid != TRC_ID_NONE ? find_name (names, TRC_ID_NONE, address) : NULL;
}

typedef struct
{
  TrcAddresses at; /* It begins and ends at the address. */
  gint64 time_ns;
  TrcValidity life;      /* Of the program that the process ran then. */
  const Mapping *latest; /* That is not after the time. */
  const Mapping *next;
  guint n_found;
} Search;

static gboolean
is_later (const Mapping *a, const Mapping *b)
{
  return a->time_ns != b->time_ns ? a->time_ns > b->time_ns : a->serial > b->serial;
}

static void
search_tree (const Mapping *mappings, guint length, Search *search)
{
  const Mapping *root = length > 0 ? &mappings[length / 2] : NULL;

  if (root == NULL || !ends_later (root->reach, search->at) ||
      search->n_found > TRC_MAX_MAPPINGS_AT_ADDRESS)
    return;

  search_tree (mappings, length / 2, search);
  if (compare_beginnings (root, &search->at) > 0)
    return;

  search_tree (root + 1, (length - 1) / 2, search);
  if (!ends_later (root->addresses, search->at))
    return;

  search->n_found++;
  if (!trc_validity_holds (search->life, root->time_ns))
    return;

  if (root->time_ns <= search->time_ns)
    search->latest =
        search->latest == NULL || is_later (root, search->latest) ? root : search->latest;
  else if (search->next == NULL || root->time_ns < search->next->time_ns)
    search->next = root;
}

/* Returns the start of the program that the process of @address ran at its time, or NULL. */
static const Start *
search_process (TrcSymbols *self, TrcCodeAddress address, Search *search)
{
  const Start *starts = (const Start *) self->starts->data,
              wanted = { address.pid, address.time_ns };
  guint count = TRC_COUNT_WHILE (i, self->starts->len, compare_starts (&starts[i], &wanted) <= 0);
  const Start *start =
      count > 0 && starts[count - 1].pid == address.pid ? &starts[count - 1] : NULL;

  *search = (Search){ { address.pid, address.address, address.address },
                      address.time_ns,
                      TRC_ALWAYS_VALID };
  if (start != NULL)
    trc_validity_cut (&search->life, address.time_ns, start->time_ns);
  if (count < self->starts->len && starts[count].pid == address.pid)
    trc_validity_cut (&search->life, address.time_ns, starts[count].time_ns);

  search_tree ((const Mapping *) self->mappings->data, self->mappings->len, search);
  return start;
}

/* @start may be NULL. */
static const Mapping *
find_inherited (TrcSymbols *self, const Start *start, guint64 address)
{
  Search search = { 0 };

  for (int i = 0;
       i < MAX_FORKS && search.latest == NULL && start != NULL && start->parent_pid != TRC_ID_NONE;
       i++)
    start = search_process (
        self, (TrcCodeAddress){ start->parent_pid, address, FALSE, start->time_ns }, &search);

  return search.n_found <= TRC_MAX_MAPPINGS_AT_ADDRESS ? search.latest : NULL;
}

/* A recorder lists what is already mapped a little after its first samples, so the first mapping at
 * an address also holds before its time. */
static const Mapping *
find_mapping (TrcSymbols *self, TrcCodeAddress address, TrcValidity *validity)
{
  Search search;
  const Start *start = search_process (self, address, &search);
  const Mapping *found;

  validity->first_ns = MAX (validity->first_ns, search.life.first_ns);
  validity->last_ns = MIN (validity->last_ns, search.life.last_ns);
  if (search.n_found > TRC_MAX_MAPPINGS_AT_ADDRESS)
    return NULL;

  if (search.next != NULL)
    trc_validity_cut (validity, address.time_ns, search.next->time_ns);
  if (search.latest != NULL)
    trc_validity_cut (validity, address.time_ns, search.latest->time_ns);

  found = search.latest != NULL ? search.latest : find_inherited (self, start, address.address);
  if (found == NULL)
    found = search.next;
  if (found != NULL || address.pid == TRC_ID_NONE)
    return found;

  address.pid = TRC_ID_NONE;
  return find_mapping (self, address, validity);
}

const TrcMappedFile *
trc_symbols_find_file (TrcSymbols *self, TrcCodeAddress address)
{
  const Mapping *mapping;

  sort (self);
  mapping = find_mapping (self, address, &TRC_ALWAYS_VALID);
  return mapping != NULL ? &mapping->file : NULL;
}

static gboolean
is_same_file (const TrcLocation *location, const TrcMappedFile *file)
{
  if (location->build_id != NULL && *file->build_id != '\0')
    return g_ascii_strcasecmp (location->build_id, file->build_id) == 0;
  if (location->path == NULL)
    return !trc_path_is_file (file->path);

  /* The mapping's path may go on with "(deleted)". */
  return g_str_has_prefix (trc_path_get_name (file->path), trc_path_get_name (location->path));
}

/* A recorder that was killed may have written a new mapping, and not yet the names in it. */
static gboolean
is_outdated (TrcSymbols *self,
             const TrcSymbolEntry *entry,
             const Mapping *now,
             TrcCodeAddress address)
{
  const Mapping *then;

  if (now == NULL || entry->since_ns == G_MININT64 || now->time_ns <= entry->since_ns ||
      now->time_ns > address.time_ns)
    return FALSE;

  address.time_ns = entry->since_ns;
  then = find_mapping (self, address, &TRC_ALWAYS_VALID);
  return !is_same_file (&entry->location, &now->file) ||
         (trc_path_is_file (now->file.path) &&
          (then->file.inode != now->file.inode ||
           then->file.begin - then->file.offset != now->file.begin - now->file.offset));
}

/* This machine may have a debug file that the one which wrote the table did not. */
static TrcLocation
improve (TrcSymbols *self, TrcLocation stated, const Mapping *mapping, TrcCodeAddress address)
{
  TrcMappedFile file = { address.address,
                         address.address + 1,
                         stated.path,
                         stated.offset,
                         stated.build_id != NULL ? stated.build_id : "",
                         TRC_NO_INODE,
                         stated.is_linked };
  TrcLocation found;

  if (stated.path == NULL || !trc_path_is_file (stated.path) ||
      (stated.n_lines > 0 && (stated.lines[0].file != NULL || !stated.is_linked)))
    return stated;

  if (!stated.is_linked && mapping != NULL && is_same_file (&stated, &mapping->file))
    file = mapping->file;

  found = trc_resolver_locate (self->resolver, &file, NULL, address.address, address.is_caller);
  if (found.n_lines > 0 || (found.is_linked && !stated.is_linked))
    return found;

  stated.is_stripped = stated.is_stripped && found.is_stripped;
  return stated;
}

/* An entry without a pid holds for every process. */
static gboolean
find_entry (TrcSymbols *self, TrcCodeAddress address, TrcSymbolEntry *entry, TrcValidity *validity)
{
  if (trc_symbol_table_find (self->table, address, entry, validity))
    return TRUE;

  address.pid = TRC_ID_NONE;
  return trc_symbol_table_find (self->table, address, entry, validity);
}

TrcLocation
trc_symbols_locate (TrcSymbols *self, TrcCodeAddress address, TrcValidity *validity)
{
  const Mapping *mapping;
  TrcSymbolEntry entry;
  const Name *name;

  sort (self);
  mapping = find_mapping (self, address, validity);

  if (self->table != NULL && find_entry (self, address, &entry, validity) &&
      !is_outdated (self, &entry, mapping, address))
    return improve (self, trc_resolver_keep (self->resolver, entry.location), mapping, address);

  name = find_name (self->names, address.pid, address.address);
  if (name != NULL && (mapping == NULL || !g_str_has_prefix (name->name, SYSPROF_UNNAMED_PREFIX)))
    return trc_resolver_keep (self->resolver,
                              (TrcLocation){ .path = name->path == NULL && mapping != NULL
                                                         ? mapping->file.path
                                                         : name->path,
                                             .n_lines = 1,
                                             .lines = &(TrcSourceLine){ name->name } });

  return mapping != NULL ? trc_resolver_locate (self->resolver, &mapping->file, NULL,
                                                address.address, address.is_caller)
                         : (TrcLocation){ NULL };
}
