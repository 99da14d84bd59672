/* Finds programs and their debug files on this machine. Nothing here uses the network.
 *
 * A path from a trace or from a program is only ever read as a regular file. */

#pragma once

#include "base/trc-elf.h"

/* For each folder: how many entries are looked at, and how deep. */
#define TRC_MAX_SYMBOL_FOLDER_ENTRIES 100000
#define TRC_MAX_SYMBOL_FOLDER_DEPTH 16

/* Adds a folder that the user has named, for all later searches in this process. Any thread may
 * call it. */
void trc_add_symbol_folder (const char *path);

/* It grows with each folder that is added, after which a search may find more. */
guint trc_count_symbol_folders (void);

/* Whether @text is a build id in lower-case hexadecimal, and so is safe in a path or an address. */
gboolean trc_is_build_id (const char *text);

/* Reads the user's folders once, when it first needs them. Not for sharing between threads. */
typedef struct _TrcDebugFiles TrcDebugFiles;

TrcDebugFiles *trc_debug_files_new (void);
void trc_debug_files_free (TrcDebugFiles *self);

/* The files that may be a certain program or its debug file, the likeliest first. The caller must
 * still check them. @path and @build_id are the program's, and @link is the name that it gives for
 * its debug file. Each may be "". */
GPtrArray *trc_debug_files_list (TrcDebugFiles *self,
                                 const char *path,
                                 const char *build_id,
                                 const char *link);

/* The files in the user's folders that have the same name as @path. */
GPtrArray *trc_debug_files_list_namesakes (TrcDebugFiles *self, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcDebugFiles, trc_debug_files_free)
