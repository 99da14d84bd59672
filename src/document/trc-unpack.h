/* From a path to the files in it, recognised by content: plain, compressed, in an archive or in a
 * folder. docs/files.md says what people may expect. */

#pragma once

#include "ir/trc-source.h"

char *trc_dup_display_name (GFile *file);

/* Returns the folder that @file stands for if it is one file of a trace, and else NULL. */
GFile *trc_find_trace_folder (GFile *file);

/* Returns an array of TrcInput, sorted by name. Damaged packing keeps what can be unpacked, and
 * goes into @problems. Past a limit, it fails with G_IO_ERROR_MESSAGE_TOO_LARGE. */
GPtrArray *trc_unpack_file (GFile *file,
                            const char *name,
                            TrcProblems *problems,
                            TrcProgress *progress,
                            GCancellable *cancellable,
                            GError **error);
