/* Source lines and inlined functions, from DWARF. Not for sharing between threads. */

#pragma once

#include "base/trc-elf.h"
#include "base/trc-location.h"

typedef struct _TrcDebugInfo TrcDebugInfo;

/* Returns NULL if @file has no DWARF. The file must outlast the result. */
TrcDebugInfo *trc_debug_info_new (TrcElf *file);
void trc_debug_info_free (TrcDebugInfo *self);

/* Distributions move what several debug files have in common to a supplement. This returns its
 * build id and @path, or NULL if there is none. Otherwise nothing is found until it has been set.
 */
char *trc_debug_info_dup_supplement_id (TrcDebugInfo *self, const char **path);
void trc_debug_info_set_supplement (TrcDebugInfo *self, TrcDebugInfo *supplement);

/* Fills in up to TRC_MAX_INLINED @lines as TrcLocation has them, and returns how many. Their texts
 * last as long as @self. They are not demangled, nor always UTF-8. */
guint trc_debug_info_find (TrcDebugInfo *self, guint64 address, TrcSourceLine *lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcDebugInfo, trc_debug_info_free)
