/* What the files of a document were like when it was loaded, to tell whether they still are. File
 * states never change. Taking and checking them touches the disk, and belongs on a worker. */

#pragma once

#include "document/trc-document.h"

/* The later, the graver. */
typedef enum
{
  TRC_FILE_UNCHANGED,
  TRC_FILE_GONE,
  TRC_FILE_REPLACED,  /* The document still reads from the old files. */
  TRC_FILE_REWRITTEN, /* It reads from the very files that have changed. */
} TrcFileChange;

typedef struct _TrcFileStates TrcFileStates;

/* A file that has been written since @loaded_us, by the wall clock, has already changed. Pipes and
 * what is not local get no state. */
TrcFileStates *
trc_file_states_take (TrcDocument *document, gint64 loaded_us, GCancellable *cancellable);
TrcFileStates *trc_file_states_ref (TrcFileStates *self);
void trc_file_states_unref (TrcFileStates *self);

/* The GFile of each thing to watch. */
const GPtrArray *trc_file_states_get_files (const TrcFileStates *self);
const GPtrArray *trc_file_states_get_folders (const TrcFileStates *self);

/* Returns the gravest change, and the index of the part that it is in. The growth of a file that is
 * followed is no change. */
TrcFileChange trc_file_states_check (const TrcFileStates *self, guint *part);
