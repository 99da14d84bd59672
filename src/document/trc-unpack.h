/* From a path to the files in it, recognised by content: plain, compressed, in an archive or in a
 * folder. */

#pragma once

#include "ir/trc-source.h"

typedef struct
{
  TrcProblems *problems;
  TrcProgress *progress;
  GCancellable *cancellable;
} TrcUnpacking;

char *trc_dup_display_name (GFile *file);

/* Returns an array of TrcInput, sorted by name. Damaged packing keeps what can be unpacked, and is
 * a problem. */
GPtrArray *trc_unpack_file (TrcUnpacking *self, GFile *file, const char *name, GError **error);
