#include "base/trc-cfi.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <sys/auxv.h>

/* DWARF's numbers for the registers. */
#define BX 3
#define BP 6
#define SP 7
#define PC 16

#define MAX_OPERANDS 8
#define MAX_ROWS_TO_ENTRY 256

struct _TrcCfi
{
  TrcElf *file;
  Elf *vdso;
  void *vdso_image;
  GArray *segments; /* GElf_Phdr, of code. */
  Dwarf_CFI *rules; /* May be NULL. */
  GHashTable *rows; /* From a linked address to its Dwarf_Frame, or to NULL. */
};

TrcSnapshot *
trc_snapshot_new (const TrcSnapshot *head, const void *stack)
{
  TrcSnapshot *self = g_malloc (sizeof *self + head->size);

  *self = *head;
  memcpy (self->stack, stack, head->size);
  return self;
}

static Elf *
open_vdso (TrcCfi *self)
{
  const Elf64_Ehdr *header = GSIZE_TO_POINTER (getauxval (AT_SYSINFO_EHDR));
  gsize size;

  if (header == NULL)
    return NULL;

  size = header->e_shoff + (gsize) header->e_shnum * header->e_shentsize;
  self->vdso_image = g_memdup2 (header, size);
  elf_version (EV_CURRENT);
  self->vdso = elf_memory (self->vdso_image, size);
  return self->vdso;
}

/* Frees @self if there is no @elf. */
static TrcCfi *
read_rules (TrcCfi *self, Elf *elf)
{
  GElf_Phdr segment;
  GElf_Ehdr header;

  self->segments = g_array_new (FALSE, FALSE, sizeof (GElf_Phdr));
  self->rows = g_hash_table_new_full (NULL, NULL, NULL, free);
  if (elf == NULL)
    {
      trc_cfi_free (self);
      return NULL;
    }

  for (int i = 0; gelf_getphdr (elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0)
      g_array_append_val (self->segments, segment);

  if (gelf_getehdr (elf, &header) != NULL && header.e_machine == EM_X86_64)
    self->rules = dwarf_getcfi_elf (elf);
  if (self->file != NULL)
    trc_elf_stop_reading (self->file);
  return self;
}

TrcCfi *
trc_cfi_new (TrcElf *file)
{
  TrcCfi *self = g_new0 (TrcCfi, 1);

  self->file = file;
  return read_rules (self, file != NULL ? trc_elf_get_handle (file) : NULL);
}

TrcCfi *
trc_cfi_new_for_vdso (void)
{
  TrcCfi *self = g_new0 (TrcCfi, 1);

  return read_rules (self, open_vdso (self));
}

void
trc_cfi_free (TrcCfi *self)
{
  g_hash_table_unref (self->rows);
  g_array_unref (self->segments);
  dwarf_cfi_end (self->rules);
  g_clear_pointer (&self->file, trc_elf_free);
  elf_end (self->vdso);
  g_free (self->vdso_image);
  g_free (self);
}

const char *
trc_cfi_get_build_id (const TrcCfi *self)
{
  return self->file != NULL ? trc_elf_get_build_id (self->file) : "";
}

static Dwarf_Frame *
find_row (TrcCfi *self, const TrcMappedFile *map, guint64 address, guint64 *linked)
{
  guint64 offset = address - map->begin + map->offset;

  for (guint i = 0; self->rules != NULL && i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->segments, GElf_Phdr, i);
      Dwarf_Frame *row = NULL;

      if (offset - segment->p_offset >= segment->p_filesz)
        continue;

      *linked = offset - segment->p_offset + segment->p_vaddr;
      if (g_hash_table_lookup_extended (self->rows, GSIZE_TO_POINTER (*linked), NULL,
                                        (gpointer *) &row))
        return row;

      if (dwarf_cfi_addrframe (self->rules, *linked, &row) != 0)
        row = NULL;
      g_hash_table_insert (self->rows, GSIZE_TO_POINTER (*linked), row);
      return row;
    }

  return NULL;
}

static gboolean
read_word (const TrcSnapshot *snapshot, guint64 address, guint64 *word)
{
  guint64 at = address - snapshot->sp;

  if (snapshot->size < sizeof *word || at > snapshot->size - sizeof *word)
    return FALSE;

  memcpy (word, snapshot->stack + at, sizeof *word);
  return TRUE;
}

/* Evaluates the few kinds of DWARF expression that compilers and linkers put into CFI. */
typedef struct
{
  const TrcSnapshot *snapshot;
  const TrcRegisters *registers;
  guint64 cfa; /* The canonical frame address, which is the caller's stack pointer. */
  gboolean lacks_bp;
  guint64 operands[MAX_OPERANDS];
  guint n_operands;
} Machine;

static gboolean
push (Machine *self, guint64 value)
{
  if (self->n_operands == MAX_OPERANDS)
    return FALSE;

  self->operands[self->n_operands++] = value;
  return TRUE;
}

static gboolean
push_register (Machine *self, guint64 number, guint64 offset)
{
  const TrcRegisters *known = self->registers;
  const guint64 values[] = {
    [BX] = known->bx, [BP] = known->bp, [SP] = known->sp, [PC] = known->pc
  };

  self->lacks_bp |= number == BP && known->bp == 0;
  return number <= PC && values[number] != 0 && push (self, values[number] + offset);
}

static gboolean
combine (guint8 atom, guint64 *left, guint64 right)
{
  switch (atom)
    {
    case DW_OP_plus:
      *left += right;
      return TRUE;
    case DW_OP_and:
      *left &= right;
      return TRUE;
    case DW_OP_ge:
      *left = (gint64) *left >= (gint64) right;
      return TRUE;
    case DW_OP_shl:
      *left <<= right % 64;
      return TRUE;
    default:
      return FALSE;
    }
}

static gboolean
execute (Machine *self, const Dwarf_Op *op)
{
  guint64 *top = self->n_operands > 0 ? &self->operands[self->n_operands - 1] : NULL;

  if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
    return push_register (self, op->atom - DW_OP_breg0, op->number);
  if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
    return push (self, op->atom - DW_OP_lit0);

  switch (op->atom)
    {
    case DW_OP_bregx:
      return push_register (self, op->number, op->number2);
    case DW_OP_regx:
      return push_register (self, op->number, 0);
    case DW_OP_call_frame_cfa:
      return push (self, self->cfa);
    case DW_OP_stack_value:
      return TRUE;
    case DW_OP_plus_uconst:
      return top != NULL && combine (DW_OP_plus, top, op->number);
    case DW_OP_deref:
      return top != NULL && read_word (self->snapshot, *top, top);
    default:
      return self->n_operands-- >= 2 && combine (op->atom, top - 1, *top);
    }
}

static gboolean
evaluate (Machine *self, const Dwarf_Op *ops, gsize n_ops, guint64 *result)
{
  self->n_operands = 0;
  for (gsize i = 0; i < n_ops; i++)
    if (!execute (self, &ops[i]))
      return FALSE;

  if (self->n_operands > 0)
    *result = self->operands[self->n_operands - 1];
  return self->n_operands > 0;
}

/* Returns FALSE, and leaves @value, if the row has no rule for the register. It sets 0 on failure.
 */
static gboolean
recover (Machine *self, Dwarf_Frame *row, int number, guint64 *value)
{
  Dwarf_Op room[3];
  Dwarf_Op *ops;
  gsize n_ops;
  guint64 result;

  if (dwarf_frame_register (row, number, room, &ops, &n_ops) != 0 || n_ops == 0)
    return FALSE;

  if (!evaluate (self, ops, n_ops, &result))
    *value = 0;
  else if (ops[n_ops - 1].atom == DW_OP_stack_value || ops[n_ops - 1].atom == DW_OP_regx)
    *value = result;
  /* In an epilogue, the rule still names the slot that the register has been popped from. */
  else if (result >= self->snapshot->sp || number == PC)
    *value = read_word (self->snapshot, result, &result) ? result : 0;

  return TRUE;
}

TrcUnwound
trc_cfi_step (TrcCfi *self,
              const TrcMappedFile *map,
              const TrcSnapshot *snapshot,
              TrcRegisters *registers)
{
  guint64 linked;
  Dwarf_Frame *row = find_row (self, map, registers->pc - registers->is_caller, &linked);
  Machine machine = { snapshot, registers };
  TrcRegisters caller = *registers;
  bool is_signal_frame;
  Dwarf_Op *ops;
  gsize n_ops;

  if (row == NULL || dwarf_frame_info (row, NULL, NULL, &is_signal_frame) != PC ||
      dwarf_frame_cfa (row, &ops, &n_ops) != 0)
    return TRC_UNWOUND_NO_RULE;
  if (!evaluate (&machine, ops, n_ops, &machine.cfa))
    return machine.lacks_bp ? TRC_UNWOUND_NEEDS_BP : TRC_UNWOUND_CUT;
  if (!recover (&machine, row, PC, &caller.pc))
    return TRC_UNWOUND_OUTERMOST;
  if (caller.pc == 0 || machine.cfa <= registers->sp)
    return TRC_UNWOUND_CUT;

  recover (&machine, row, BP, &caller.bp);
  recover (&machine, row, BX, &caller.bx);
  caller.sp = machine.cfa;
  caller.is_caller = !is_signal_frame;
  *registers = caller;
  return TRC_UNWOUND_CALLER;
}

TrcUnwound
trc_step_without_rule (const TrcSnapshot *snapshot, TrcRegisters *registers)
{
  TrcRegisters caller = { .sp = registers->bp + 16, .is_caller = TRUE };

  /* glibc's clone() has no rule for its system call, and nothing of its own on the stack. */
  if (registers->bp == 0 && !registers->is_caller &&
      read_word (snapshot, registers->sp, &caller.pc))
    caller.sp = registers->sp + 8;
  else if (registers->bp < registers->sp || !read_word (snapshot, registers->bp, &caller.bp) ||
           !read_word (snapshot, registers->bp + 8, &caller.pc))
    return TRC_UNWOUND_CUT;

  *registers = caller;
  return TRC_UNWOUND_CALLER;
}

/* Going back, the entry is the first row without a frame that comes just before "push %rbp". */
guint64
trc_cfi_find_entry (TrcCfi *self, const TrcMappedFile *map, guint64 address)
{
  gboolean is_before_push = FALSE;

  for (int i = 0; i < MAX_ROWS_TO_ENTRY; i++)
    {
      guint64 linked;
      Dwarf_Frame *row = find_row (self, map, address, &linked);
      Dwarf_Addr start;
      Dwarf_Op *ops;
      gsize n_ops;
      guint64 depth;

      if (row == NULL || dwarf_frame_info (row, &start, NULL, NULL) < 0 ||
          dwarf_frame_cfa (row, &ops, &n_ops) != 0)
        break;

      address -= linked - start;
      depth = n_ops == 1 && ops->number == SP ? ops->number2 : 0;
      if (depth == 8 && is_before_push)
        return address;

      is_before_push = depth == 16;
      address--;
    }

  return 0;
}
