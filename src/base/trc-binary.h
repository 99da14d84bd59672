/* A program or library on this machine, together with its debug file. Nothing is fetched. Not for
 * sharing between threads. */

#pragma once

#include "base/trc-debug-files.h"
#include "base/trc-location.h"

/* Added to a linked offset that counts from the first byte that its file loads. Only the file
 * knows for which address that was linked. */
#define TRC_FROM_IMAGE_BASE ((guint64) 1 << 62)

typedef struct _TrcBinary TrcBinary;

/* Returns NULL if neither the file nor its debug file is at hand. It must have the build id if that
 * is known. Otherwise it must have the inode, or be the only one of its name in the user's folders.
 * @root is the folder that the process saw as "/", or NULL. */
TrcBinary *trc_binary_open (TrcDebugFiles *files, const TrcMappedFile *mapped, const char *root);
void trc_binary_free (TrcBinary *self);

/* Finds the file in the same way, and reads none of its symbols. Returns NULL if it is not at hand.
 */
TrcElf *trc_open_mapped_file (TrcDebugFiles *files, const TrcMappedFile *mapped);

/* Finds the address that the file was linked for, of an @address in @mapped. */
gboolean trc_binary_find_linked_address (TrcBinary *self,
                                         const TrcMappedFile *mapped,
                                         guint64 address,
                                         guint64 *linked);

/* Returns all of a location but its path. @lines is room for TRC_MAX_INLINED. The texts last as
 * long as @self. They are not demangled, nor always UTF-8. */
TrcLocation
trc_binary_locate (TrcBinary *self, guint64 linked, gboolean is_caller, TrcSourceLine *lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcBinary, trc_binary_free)
