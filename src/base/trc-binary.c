#include "base/trc-binary.h"

#include <elfutils/libdwelf.h>

#include "base/trc-debug-info.h"
#include "base/trc-table.h"

#define MIN_PAGE_SIZE G_GUINT64_CONSTANT (4096)

enum
{
  PROGRAM,
  DEBUG_FILE,
  PACKED_SYMBOLS,
  SUPPLEMENT,
  N_FILES
};

struct _TrcBinary
{
  TrcElf *files[N_FILES]; /* Each may be NULL, but not both of the first two. */
  char *path;             /* Where the program was found. */
  char *debug_path;
  char *build_id;
  gboolean is_stripped;

  guint64 image_base;
  GArray *segments; /* GElf_Phdr of its code. */
  GArray *symbols;  /* TrcElfSymbol, sorted. */
  GArray *unwound;  /* TrcExtent, sorted. */
  TrcDebugInfo *debug_info;
  TrcDebugInfo *supplement;
};

static TrcElf *
open_build (const char *path, const char *build_id)
{
  g_autoptr (TrcElf) file = trc_elf_open (path, 0);

  return file != NULL && g_str_equal (trc_elf_get_build_id (file), build_id)
             ? g_steal_pointer (&file)
             : NULL;
}

static gboolean
try_program (TrcBinary *self, const char *path, guint64 inode)
{
  g_autoptr (TrcElf) file =
      *self->build_id != '\0' ? open_build (path, self->build_id) : trc_elf_open (path, inode);

  if (file == NULL || !trc_elf_has_code (file))
    return FALSE;

  g_free (self->build_id);
  self->build_id = g_strdup (trc_elf_get_build_id (file));
  self->path = g_strdup (path);
  self->files[PROGRAM] = g_steal_pointer (&file);
  return TRUE;
}

static void
find_program (TrcBinary *self, TrcDebugFiles *files, const TrcMappedFile *mapped, const char *root)
{
  g_autofree char *rooted = root != NULL ? g_build_filename (root, mapped->path, NULL) : NULL;
  g_autoptr (GPtrArray) paths = NULL;

  if (try_program (self, mapped->path, mapped->inode) ||
      (rooted != NULL && try_program (self, rooted, mapped->inode)))
    return;

  paths = *self->build_id != '\0' ? trc_debug_files_list (files, "", self->build_id, "")
                                  : trc_debug_files_list_namesakes (files, mapped->path);

  /* Of several files that only share its name, any could be the wrong one. */
  if (*self->build_id == '\0' && paths->len > 1)
    return;

  for (guint i = 0; i < paths->len; i++)
    if (try_program (self, paths->pdata[i], 0))
      return;
}

TrcElf *
trc_open_mapped_file (TrcDebugFiles *files, const TrcMappedFile *mapped)
{
  TrcBinary found = { .build_id = g_strdup (mapped->build_id) };

  find_program (&found, files, mapped, NULL);
  g_free (found.build_id);
  g_free (found.path);
  return found.files[PROGRAM];
}

static guint
rate_detail (TrcElf *file)
{
  if (file == NULL)
    return 0;
  if (trc_elf_has_section (file, ".debug_info") || trc_elf_has_section (file, ".zdebug_info"))
    return 2;

  return trc_elf_has_section (file, ".symtab") ? 1 : 0;
}

static void
find_debug_file (TrcBinary *self, TrcDebugFiles *files)
{
  TrcElf *program = self->files[PROGRAM];
  guint best = rate_detail (program);
  g_autoptr (GPtrArray) paths = NULL;
  const char *link = NULL;
  GElf_Word crc = 0;

  if (best == 2)
    return;

  if (program != NULL)
    link = dwelf_elf_gnu_debuglink (trc_elf_get_handle (program), &crc);
  paths = trc_debug_files_list (files, program != NULL ? self->path : "", self->build_id,
                                link != NULL ? link : "");

  for (guint i = 0; i < paths->len && best < 2; i++)
    {
      g_autoptr (TrcElf) file = open_build (paths->pdata[i], self->build_id);

      if (rate_detail (file) <= best ||
          (*self->build_id == '\0' && trc_elf_compute_crc (file) != crc))
        continue;

      best = rate_detail (file);
      g_clear_pointer (&self->files[DEBUG_FILE], trc_elf_free);
      self->files[DEBUG_FILE] = g_steal_pointer (&file);
      g_free (self->debug_path);
      self->debug_path = g_strdup (paths->pdata[i]);
    }
}

static void
read_debug_info (TrcBinary *self, TrcDebugFiles *files)
{
  gboolean is_separate = self->files[DEBUG_FILE] != NULL;
  g_autoptr (GPtrArray) paths = NULL;
  g_autofree char *build_id = NULL;
  const char *link;

  self->debug_info = trc_debug_info_new (self->files[is_separate ? DEBUG_FILE : PROGRAM]);
  if (self->debug_info != NULL)
    build_id = trc_debug_info_dup_supplement_id (self->debug_info, &link);
  if (build_id == NULL || !trc_is_build_id (build_id))
    return;

  paths = trc_debug_files_list (files, is_separate ? self->debug_path : self->path, build_id, link);
  for (guint i = 0; i < paths->len && self->files[SUPPLEMENT] == NULL; i++)
    self->files[SUPPLEMENT] = open_build (paths->pdata[i], build_id);

  if (self->files[SUPPLEMENT] != NULL)
    self->supplement = trc_debug_info_new (self->files[SUPPLEMENT]);
  if (self->supplement != NULL)
    trc_debug_info_set_supplement (self->debug_info, self->supplement);
}

/* Of those that begin at one address, a look-up finds the last. */
static int
compare_symbols (gconstpointer data_a, gconstpointer data_b)
{
  const TrcElfSymbol *a = data_a, *b = data_b;

  if (a->extent.begin != b->extent.begin)
    return a->extent.begin < b->extent.begin ? -1 : 1;
  if (a->extent.end != b->extent.end)
    return a->extent.end < b->extent.end ? -1 : 1;

  return (a->rank > b->rank) - (a->rank < b->rank);
}

static void
read_tables (TrcBinary *self)
{
  TrcElf *program = self->files[PROGRAM];

  self->image_base = trc_elf_find_image_base (program != NULL ? program : self->files[DEBUG_FILE]);
  trc_elf_list_code (program != NULL ? program : self->files[DEBUG_FILE], self->segments);
  if (program != NULL)
    trc_elf_list_unwound (program, self->unwound);
  g_array_sort (self->unwound, trc_table_compare_rows);

  self->is_stripped = self->files[DEBUG_FILE] == NULL && rate_detail (program) == 0;
  if (self->is_stripped)
    self->files[PACKED_SYMBOLS] = trc_elf_open_packed_symbols (program);

  for (int i = 0; i < SUPPLEMENT; i++)
    if (self->files[i] != NULL)
      trc_elf_list_symbols (self->files[i], self->symbols);
  g_array_sort (self->symbols, compare_symbols);
}

TrcBinary *
trc_binary_open (TrcDebugFiles *files, const TrcMappedFile *mapped, const char *root)
{
  g_autoptr (TrcBinary) self = g_new0 (TrcBinary, 1);

  self->build_id = g_strdup (mapped->build_id);
  self->segments = g_array_new (FALSE, FALSE, sizeof (GElf_Phdr));
  self->symbols = g_array_new (FALSE, FALSE, sizeof (TrcElfSymbol));
  self->unwound = g_array_new (FALSE, FALSE, sizeof (TrcExtent));

  find_program (self, files, mapped, root);
  find_debug_file (self, files);
  if (self->files[PROGRAM] == NULL && self->files[DEBUG_FILE] == NULL)
    return NULL;

  read_tables (self);
  read_debug_info (self, files);

  /* What is read later could be of another build. */
  for (int i = 0; i < N_FILES; i++)
    if (self->files[i] != NULL)
      trc_elf_stop_reading (self->files[i]);

  return g_steal_pointer (&self);
}

void
trc_binary_free (TrcBinary *self)
{
  g_clear_pointer (&self->debug_info, trc_debug_info_free);
  g_clear_pointer (&self->supplement, trc_debug_info_free);
  for (int i = 0; i < N_FILES; i++)
    g_clear_pointer (&self->files[i], trc_elf_free);

  g_array_unref (self->segments);
  g_array_unref (self->symbols);
  g_array_unref (self->unwound);
  g_free (self->path);
  g_free (self->debug_path);
  g_free (self->build_id);
  g_free (self);
}

gboolean
trc_binary_find_linked_address (TrcBinary *self,
                                const TrcMappedFile *mapped,
                                guint64 address,
                                guint64 *linked)
{
  guint64 offset = address - mapped->begin + mapped->offset;

  *linked = offset;
  if (mapped->is_linked && offset - TRC_FROM_IMAGE_BASE <= G_MAXUINT32)
    *linked = offset - TRC_FROM_IMAGE_BASE + self->image_base;

  for (guint i = 0; i < self->segments->len && !mapped->is_linked; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->segments, GElf_Phdr, i);
      guint64 lead = segment->p_vaddr % MIN_PAGE_SIZE;

      if (self->files[PROGRAM] != NULL && offset - segment->p_offset < segment->p_filesz)
        {
          *linked = offset - segment->p_offset + segment->p_vaddr;
          return TRUE;
        }

      /* A debug file has lost the offsets, but a mapping of all its code needs none. */
      if (self->files[PROGRAM] == NULL && self->segments->len == 1 &&
          mapped->end - mapped->begin - (lead + segment->p_memsz) < MIN_PAGE_SIZE)
        {
          *linked = address - mapped->begin + segment->p_vaddr - lead;
          return TRUE;
        }
    }

  return mapped->is_linked;
}

static const TrcExtent *
find_unwound (TrcBinary *self, guint64 address)
{
  const TrcExtent *extent = TRC_FIND_LATEST (self->unwound, TrcExtent, address);

  return extent != NULL && address < extent->end ? extent : NULL;
}

/* @unwound is the function at @address according to .eh_frame, or NULL. */
static const TrcElfSymbol *
find_symbol (TrcBinary *self, guint64 address, const TrcExtent *unwound)
{
  const TrcElfSymbol *symbol = TRC_FIND_LATEST (self->symbols, TrcElfSymbol, address);
  const TrcExtent *last;

  if (symbol == NULL)
    return NULL;

  /* Some assembly gives no size. */
  if (symbol->extent.begin == symbol->extent.end)
    return unwound != NULL && unwound->begin == symbol->extent.begin ? symbol : NULL;

  if (address >= symbol->extent.end)
    return NULL;
  if (unwound == NULL || unwound->begin == symbol->extent.begin)
    return symbol;

  /* Either it is unwound in parts, as clone() is, or damage has put it over its neighbours. */
  last = find_unwound (self, symbol->extent.end - 1);
  return last != NULL && last->end == symbol->extent.end ? symbol : NULL;
}

TrcLocation
trc_binary_locate (TrcBinary *self, guint64 linked, gboolean is_caller, TrcSourceLine *lines)
{
  guint64 address = linked - (is_caller ? 1 : 0);
  const TrcExtent *unwound = find_unwound (self, address);
  const TrcElfSymbol *symbol = find_symbol (self, address, unwound);
  guint n_lines =
      self->debug_info != NULL ? trc_debug_info_find (self->debug_info, address, lines) : 0;

  /* A function has the same name with its debug file as without. */
  if (symbol != NULL && n_lines == 0)
    lines[n_lines++] = (TrcSourceLine){ symbol->name };
  else if (symbol != NULL)
    lines[0].function = symbol->name;

  return (TrcLocation){
    .build_id = *self->build_id != '\0' ? self->build_id : NULL,
    .offset = linked,
    .start = unwound != NULL ? unwound->begin : linked,
    .is_linked = TRUE,
    .is_stripped = self->is_stripped,
    .n_lines = n_lines > 0 && lines[0].function != NULL ? n_lines : 0,
    .lines = lines,
  };
}
