/* One ELF file: its identity, its segments and its table of functions.
 *
 * The file is read and not mapped, so that nothing faults when it is written over. */

#pragma once

#include <gelf.h>
#include <glib.h>

typedef struct _TrcElf TrcElf;

/* Returns NULL for anything but a regular ELF file, which must have the @inode unless that is 0. */
TrcElf *trc_elf_open (const char *path, guint64 inode);

/* The symbols that some distributions pack into a stripped file, or NULL. */
TrcElf *trc_elf_open_packed_symbols (TrcElf *self);
void trc_elf_free (TrcElf *self);

/* Closes the file. What has been read of it stays. */
void trc_elf_stop_reading (TrcElf *self);

Elf *trc_elf_get_handle (TrcElf *self);

/* In hexadecimal, or "". */
const char *trc_elf_get_build_id (const TrcElf *self);
char *trc_format_build_id (const void *bytes, gssize length);

/* Whether it has a section called @name, with contents. */
gboolean trc_elf_has_section (TrcElf *self, const char *name);

/* A debug file has the segments of its program, but none of their contents. */
gboolean trc_elf_has_code (TrcElf *self);

/* Fills @segments with the GElf_Phdr of its code. It has none if its sections say otherwise, since
 * damage there would move every address into another function. */
void trc_elf_list_code (TrcElf *self, GArray *segments);

/* The checksum of the whole file, as a debug link has it. */
guint32 trc_elf_compute_crc (TrcElf *self);

/* Addresses, as the file was linked. The end does not belong to it. */
typedef struct
{
  guint64 begin;
  guint64 end;
} TrcExtent;

typedef struct
{
  TrcExtent extent;
  const char *name; /* Lasts as long as the file. */
  guint rank;       /* Of the names of one function, the highest is the one that people know. */
} TrcElfSymbol;

/* Appends a TrcElfSymbol for each function in its symbol tables. */
void trc_elf_list_symbols (TrcElf *self, GArray *symbols);

/* Appends a TrcExtent for each function that .eh_frame can unwind, named or not. */
void trc_elf_list_unwound (TrcElf *self, GArray *extents);

/* The address for which its first segment was linked. */
guint64 trc_elf_find_image_base (TrcElf *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcElf, trc_elf_free)
