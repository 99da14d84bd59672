#include "base/trc-resolver.h"

#include "base/trc-arena.h"
#include "base/trc-binary.h"
#include "base/trc-demangle.h"
#include "base/trc-kernel-symbols.h"

/* Each holds its symbols and DWARF in memory. */
#define MAX_OPEN_BINARIES 512

/* The kernel adds this to the path of a mapping. */
#define DELETED_SUFFIX " (deleted)"

struct _TrcResolver
{
  TrcDebugFiles *files;
  GHashTable *binaries; /* By build id, inode and path; NULL for one that is not at hand. */
  guint n_open;
  TrcKernelSymbols *kernel; /* NULL until it is needed. */
  GStringChunk *texts;
  TrcArena arena;
};

static void
free_binary (gpointer binary)
{
  if (binary != NULL)
    trc_binary_free (binary);
}

TrcResolver *
trc_resolver_new (void)
{
  TrcResolver *self = g_new0 (TrcResolver, 1);

  self->binaries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_binary);
  self->texts = g_string_chunk_new (4096);
  return self;
}

void
trc_resolver_free (TrcResolver *self)
{
  g_hash_table_unref (self->binaries);
  g_clear_pointer (&self->files, trc_debug_files_free);
  g_clear_pointer (&self->kernel, trc_kernel_symbols_free);
  g_string_chunk_free (self->texts);
  trc_arena_clear (&self->arena);
  g_free (self);
}

const char *
trc_resolver_intern (TrcResolver *self, const char *text)
{
  g_autofree char *valid = NULL;

  if (text == NULL)
    return NULL;

  valid = g_utf8_make_valid (text, (gssize) strnlen (text, TRC_MAX_SYMBOL_LENGTH));
  return g_string_chunk_insert_const (self->texts, valid);
}

TrcLocation
trc_resolver_keep (TrcResolver *self, TrcLocation location)
{
  TrcSourceLine *lines = location.n_lines > 0
                             ? trc_arena_alloc (&self->arena, location.n_lines * sizeof *lines)
                             : NULL;

  for (guint i = 0; i < location.n_lines; i++)
    {
      g_autofree char *function = trc_demangle (location.lines[i].function);

      lines[i] = (TrcSourceLine){ trc_resolver_intern (self, function),
                                  trc_resolver_intern (self, location.lines[i].file),
                                  location.lines[i].line };
    }

  location.path = trc_resolver_intern (self, location.path);
  location.build_id = trc_resolver_intern (self, location.build_id);
  location.lines = lines;
  return location;
}

static TrcBinary *
get_binary (TrcResolver *self, const TrcMappedFile *mapped, const char *root)
{
  g_autofree char *key =
      g_strdup_printf ("%s %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT " %s", mapped->build_id,
                       mapped->inode, mapped->changed_ns, mapped->path);
  TrcBinary *binary;

  if (g_hash_table_lookup_extended (self->binaries, key, NULL, (gpointer *) &binary))
    return binary;

  if (self->n_open == MAX_OPEN_BINARIES)
    {
      g_hash_table_remove_all (self->binaries);
      self->n_open = 0;
    }

  if (self->files == NULL)
    self->files = trc_debug_files_new ();

  binary = trc_binary_open (self->files, mapped, root);
  self->n_open += binary != NULL;
  g_hash_table_insert (self->binaries, g_steal_pointer (&key), binary);
  return binary;
}

static TrcLocation
locate_in_kernel (TrcResolver *self, const char *build_id, guint64 offset)
{
  TrcSourceLine line = { NULL };

  if (self->kernel == NULL)
    self->kernel = trc_kernel_symbols_new ();

  line.function = trc_kernel_symbols_find (self->kernel, build_id, offset);
  return trc_resolver_keep (
      self,
      (TrcLocation){ .path = TRC_KERNEL_PATH, .n_lines = line.function != NULL, .lines = &line });
}

TrcLocation
trc_resolver_locate (TrcResolver *self,
                     const TrcMappedFile *mapped,
                     const char *root,
                     guint64 address,
                     gboolean is_caller)
{
  g_autofree char *path = g_strdup (mapped->path);
  g_autofree char *build_id = g_ascii_strdown (mapped->build_id, -1);
  g_autofree char *symbol = NULL;
  guint64 offset = address - mapped->begin + mapped->offset;
  TrcLocation location = { .build_id = *build_id != '\0' ? build_id : NULL,
                           .offset = offset,
                           .start = offset,
                           .is_linked = mapped->is_linked,
                           .is_stripped = TRUE };
  TrcSourceLine lines[TRC_MAX_INLINED];
  TrcMappedFile file = *mapped;
  TrcBinary *binary;

  if (g_str_equal (path, TRC_KERNEL_PATH))
    return locate_in_kernel (self, build_id, offset - (is_caller ? 1 : 0));

  if (g_str_has_suffix (path, DELETED_SUFFIX))
    path[strlen (path) - strlen (DELETED_SUFFIX)] = '\0';

  file.path = path;
  file.build_id = build_id;
  binary = get_binary (self, &file, root);
  if (binary != NULL && trc_binary_find_linked_address (binary, mapped, address, &offset))
    location = trc_binary_locate (binary, offset, is_caller, lines);

  /* A symbol may end in its version, as "memcpy@@GLIBC_2.14" does. */
  if (location.n_lines > 0)
    lines[0].function = symbol = g_strndup (lines[0].function, strcspn (lines[0].function, "@"));

  location.path = path;
  return trc_resolver_keep (self, location);
}
