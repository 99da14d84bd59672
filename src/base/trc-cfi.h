/* Steps from a function to its caller on x86-64, by the call frame information (CFI) of one file.
 *
 * libdw finds and decodes the rules. Its own unwinder is not used, since it cannot go on where a
 * register is unknown, and /proc gives only two. */

#pragma once

#include "base/trc-elf.h"
#include "base/trc-location.h"

/* The registers that unwinding needs on x86-64, and a copy of the stack from `sp` upwards. */
typedef struct
{
  guint64 pc;
  guint64 sp;
  guint64 bp; /* This and the next are 0 if they are not known. */
  guint64 bx;
  gsize size;
  guint8 stack[];
} TrcSnapshot;

TrcSnapshot *trc_snapshot_new (const TrcSnapshot *head, const void *stack);

typedef struct _TrcCfi TrcCfi;

/* Takes over @file. Returns NULL if that is NULL. Not for sharing between threads. */
TrcCfi *trc_cfi_new (TrcElf *file);

/* Every 64-bit process has the same vDSO, so this one's will do. May return NULL. */
TrcCfi *trc_cfi_new_for_vdso (void);
void trc_cfi_free (TrcCfi *self);

const char *trc_cfi_get_build_id (const TrcCfi *self);

typedef struct
{
  guint64 pc;
  guint64 sp;
  guint64 bp; /* As in a snapshot, 0 is unknown. */
  guint64 bx;
  gboolean is_caller; /* `pc` is then the address after a call. */
} TrcRegisters;

typedef enum
{
  TRC_UNWOUND_CALLER,
  TRC_UNWOUND_OUTERMOST,
  TRC_UNWOUND_NO_RULE,
  TRC_UNWOUND_NEEDS_BP,
  TRC_UNWOUND_CUT,
} TrcUnwound;

/* Changes @registers, whose `pc` lies in @map, only if it finds the caller. */
TrcUnwound trc_cfi_step (TrcCfi *self,
                         const TrcMappedFile *map,
                         const TrcSnapshot *snapshot,
                         TrcRegisters *registers);

/* The same for code without CFI, by the frame pointer. The result may be nonsense. */
TrcUnwound trc_step_without_rule (const TrcSnapshot *snapshot, TrcRegisters *registers);

/* Where the function around @address starts, if it keeps a frame pointer; or else 0. */
guint64 trc_cfi_find_entry (TrcCfi *self, const TrcMappedFile *map, guint64 address);
