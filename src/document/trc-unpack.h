/* From a path to the files in it, recognised by content: plain, compressed, or in an archive. */

#pragma once

#include "ir/trc-source.h"

typedef struct
{
  TrcProblems *problems;
  TrcProgress *progress;
  GCancellable *cancellable;
} TrcUnpacking;

/* Returns an array of TrcInput. Damaged packing keeps what can be unpacked, and is a problem. */
GPtrArray *trc_unpack_file (TrcUnpacking *self, GFile *file, const char *name, GError **error);
