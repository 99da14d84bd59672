/* Finds the callers of a sample from its registers and its copy of the stack, by the call frame
 * information of the files that were mapped. Nothing is read until a sample is decoded. */

#include "base/trc-binary.h"
#include "base/trc-cfi.h"
#include "formats/perf/trc-perf-private.h"
#include "ir/trc-symbols.h"

/* perf's numbers for the registers of x86-64. */
enum
{
  REGISTER_BX = 1,
  REGISTER_BP = 6,
  REGISTER_SP = 7,
  REGISTER_IP = 8,
};

/* Those that perf asks for there. */
#define X86_64_REGISTERS 0xff0fff

#define MIN_PAGE_SIZE G_GUINT64_CONSTANT (4096)

typedef struct
{
  TrcCfi *cfi;          /* Or NULL. */
  gboolean is_doubtful; /* It has the path and the shape of the mapped file, and may be another. */
} Rules;

struct _TrcPerfUnwinder
{
  const TrcPerfData *source;

  TrcLock lock;         /* For all that follows. */
  TrcSymbols *mappings; /* NULL until they are needed. */
  TrcDebugFiles *files;
  guint n_folders;        /* That @files knows. */
  GHashTable *by_file;    /* Rules, by build id, inode and path. */
  GHashTable *by_mapping; /* The same, by TrcMappedFile. */
};

static void
free_rules (gpointer data)
{
  Rules *rules = data;

  g_clear_pointer (&rules->cfi, trc_cfi_free);
  g_free (rules);
}

TrcPerfUnwinder *
trc_perf_unwinder_new (const TrcPerfData *source)
{
  TrcPerfUnwinder *self = g_new0 (TrcPerfUnwinder, 1);

  self->source = source;
  self->by_file = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_rules);
  self->by_mapping = g_hash_table_new (NULL, NULL);
  trc_lock_init (&self->lock);
  return self;
}

void
trc_perf_unwinder_free (TrcPerfUnwinder *self)
{
  trc_lock_clear (&self->lock);
  g_hash_table_unref (self->by_mapping);
  g_hash_table_unref (self->by_file);
  g_clear_pointer (&self->files, trc_debug_files_free);
  g_clear_pointer (&self->mappings, trc_symbols_free);
  g_free (self);
}

/* A file that was cut off does not name its machine. */
gboolean
trc_perf_can_unwind (const TrcPerfData *source, const TrcPerfAttr *attr)
{
  GVariant *machine = trc_attributes_lookup (&source->parent.parent.trace->environment, "machine");

  return machine != NULL ? g_str_equal (g_variant_get_string (machine, NULL), "x86_64")
                         : attr->user_registers == X86_64_REGISTERS;
}

static void
add_mapping (TrcPerfUnwinder *self, const TrcPerfSideRecord *side)
{
  g_autofree char *path = g_strndup (side->name.begin, trc_chars_length (side->name));
  g_autofree char *build_id = trc_perf_dup_build_id (self->source, side);

  trc_symbols_add_file (self->mappings, side->origin.pid, side->origin.time_ns,
                        (TrcMappedFile){ side->begin, side->end, path, side->offset, build_id,
                                         side->inode != 0 ? side->inode : TRC_NO_INODE });
}

static void
read_mappings (TrcPerfUnwinder *self)
{
  const GArray *locators = self->source->map_locators;

  self->mappings = trc_symbols_new (NULL);
  for (guint i = 0; i < locators->len; i++)
    {
      TrcCursor cursor = trc_perf_seek (self->source, g_array_index (locators, guint64, i));
      TrcPerfSideRecord side;
      TrcPerfRecord record;

      if (!trc_perf_take_record (&cursor, &record) ||
          !trc_perf_parse_side_record (self->source, &record, &side) || side.is_kernel)
        continue;

      if (side.index == TRC_PERF_MMAP)
        add_mapping (self, &side);
      else if (side.index == TRC_PERF_EXEC || trc_perf_is_new_process (&side.origin))
        trc_symbols_add_start (self->mappings, side.origin.pid, side.origin.time_ns,
                               side.index == TRC_PERF_FORK ? side.parent_pid : TRC_ID_NONE);
    }
}

/* A folder that the user has added since may hold a file that was missing. */
static void
prepare (TrcPerfUnwinder *self)
{
  guint n_folders = trc_count_symbol_folders ();

  if (self->mappings == NULL)
    read_mappings (self);
  if (self->files != NULL && self->n_folders == n_folders)
    return;

  g_hash_table_remove_all (self->by_mapping);
  g_hash_table_remove_all (self->by_file);
  g_clear_pointer (&self->files, trc_debug_files_free);
  self->files = trc_debug_files_new ();
  self->n_folders = n_folders;
}

/* A compressed or piped recording has no build ids, and its inodes hold only where it was made. The
 * file at the same path is worth trying if its code has just the place and size of the mapping. */
static TrcElf *
open_lookalike (const TrcMappedFile *mapped)
{
  g_autoptr (TrcElf) file = *mapped->build_id == '\0' ? trc_elf_open (mapped->path, 0) : NULL;
  g_autoptr (GArray) segments = g_array_new (FALSE, FALSE, sizeof (GElf_Phdr));

  if (file != NULL)
    trc_elf_list_code (file, segments);

  for (guint i = 0; i < segments->len; i++)
    {
      const GElf_Phdr *code = &g_array_index (segments, GElf_Phdr, i);

      if (code->p_offset - mapped->offset < MIN_PAGE_SIZE &&
          mapped->offset + (mapped->end - mapped->begin) - (code->p_offset + code->p_filesz) <
              MIN_PAGE_SIZE)
        return g_steal_pointer (&file);
    }

  return NULL;
}

static const Rules *
get_rules (TrcPerfUnwinder *self, const TrcMappedFile *mapped)
{
  Rules *rules = g_hash_table_lookup (self->by_mapping, mapped);
  g_autofree char *key = NULL;

  if (rules != NULL)
    return rules;

  key = g_strdup_printf ("%s %" G_GUINT64_FORMAT " %s", mapped->build_id, mapped->inode,
                         mapped->path);
  rules = g_hash_table_lookup (self->by_file, key);
  if (rules == NULL)
    {
      rules = g_new0 (Rules, 1);
      g_hash_table_insert (self->by_file, g_steal_pointer (&key), rules);
      if (trc_path_is_file (mapped->path))
        {
          TrcElf *file = trc_open_mapped_file (self->files, mapped);

          rules->is_doubtful = file == NULL;
          rules->cfi = trc_cfi_new (file != NULL ? file : open_lookalike (mapped));
        }
    }

  g_hash_table_insert (self->by_mapping, (gpointer) mapped, rules);
  return rules;
}

/* Every address that it gives lies in mapped code, so no other word of the stack gets out. */
static guint
walk (TrcPerfUnwinder *self,
      const TrcPerfOrigin *origin,
      const TrcSnapshot *snapshot,
      guint64 *addresses)
{
  TRC_HOLD (&self->lock);
  TrcRegisters registers = { snapshot->pc, snapshot->sp, snapshot->bp, snapshot->bx };
  guint depth = 0, sure_depth = TRC_PERF_MAX_UNWOUND;
  TrcUnwound result = TRC_UNWOUND_CALLER;

  prepare (self);
  while (result == TRC_UNWOUND_CALLER && depth < TRC_PERF_MAX_UNWOUND)
    {
      const TrcMappedFile *mapped = trc_symbols_find_file (
          self->mappings, (TrcCodeAddress){ origin->pid, registers.pc, FALSE, origin->time_ns });
      const Rules *rules = mapped != NULL ? get_rules (self, mapped) : NULL;

      /* A wrong file's rules soon lead to what is no code. */
      if (mapped == NULL && depth > 0)
        return MIN (depth, sure_depth);

      addresses[depth++] = registers.pc;
      result = TRC_UNWOUND_NO_RULE;
      if (rules != NULL && rules->cfi != NULL)
        {
          result = trc_cfi_step (rules->cfi, mapped, snapshot, &registers);
          sure_depth = rules->is_doubtful ? MIN (sure_depth, depth) : sure_depth;
        }

      if (result == TRC_UNWOUND_NO_RULE)
        result = trc_step_without_rule (snapshot, &registers);
    }

  return depth;
}

/* Returns 0 for one that was not recorded. */
static guint64
get_register (const TrcPerfSample *sample, guint number)
{
  guint64 bit = G_GUINT64_CONSTANT (1) << number, recorded = sample->attr->user_registers;
  TrcCursor cursor = sample->registers;

  trc_cursor_take_array (&cursor, (guint) __builtin_popcountll (recorded & (bit - 1)),
                         sizeof (guint64));
  return recorded & bit ? trc_cursor_take_u64 (&cursor) : 0;
}

guint
trc_perf_unwind (TrcPerfUnwinder *self,
                 const TrcPerfSample *sample,
                 guint64 addresses[TRC_PERF_MAX_UNWOUND])
{
  g_autofree TrcSnapshot *snapshot = NULL;

  if (trc_chars_is_empty (sample->registers.rest) || get_register (sample, REGISTER_IP) == 0 ||
      !trc_perf_can_unwind (self->source, sample->attr))
    return 0;

  snapshot = trc_snapshot_new (
      &(TrcSnapshot){ get_register (sample, REGISTER_IP), get_register (sample, REGISTER_SP),
                      get_register (sample, REGISTER_BP), get_register (sample, REGISTER_BX),
                      trc_chars_length (sample->stack_copy) },
      sample->stack_copy.begin);
  return walk (self, &sample->origin, snapshot, addresses);
}
