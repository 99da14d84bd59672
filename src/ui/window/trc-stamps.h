/* What the files of a document were like when it was loaded, to tell whether they still are. Stamps
 * never change. Taking and checking them touches the disk, and belongs on a worker. */

#pragma once

#include "document/trc-document.h"

/* The later, the graver. */
typedef enum
{
  TRC_CHANGE_NONE,
  TRC_CHANGE_GONE,
  TRC_CHANGE_REPLACED,  /* The document still reads from the old files. */
  TRC_CHANGE_REWRITTEN, /* It reads from the very files that have changed. */
} TrcChange;

typedef struct _TrcStamps TrcStamps;

/* A file that has been written since @loaded_us, by the wall clock, has already changed. Pipes and
 * what is not local get no stamp. */
TrcStamps *trc_stamps_take (TrcDocument *document, gint64 loaded_us, GCancellable *cancellable);
TrcStamps *trc_stamps_ref (TrcStamps *self);
void trc_stamps_unref (TrcStamps *self);

/* The GFile of each thing to watch. */
const GPtrArray *trc_stamps_get_files (const TrcStamps *self);
const GPtrArray *trc_stamps_get_folders (const TrcStamps *self);

/* Returns the gravest change, and the index of the part that it is in. The growth of a file that is
 * followed is no change. */
TrcChange trc_stamps_check (const TrcStamps *self, guint *part);
