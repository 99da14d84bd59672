/* The inode, size and modification time that each file of a document had when it was loaded, to
 * tell whether it has changed since. The states are immutable. Taking and checking them touches the
 * disk, and belongs on a worker. */

#pragma once

#include "document/trc-document.h"

/* In order of severity. */
typedef enum
{
  TRC_FILE_UNCHANGED,
  TRC_FILE_GONE,
  TRC_FILE_REPLACED,  /* The document still has the old file open. */
  TRC_FILE_REWRITTEN, /* The file that the document reads has changed. */
} TrcFileChange;

typedef struct _TrcFileStates TrcFileStates;

/* @loaded_us is the wall-clock time of the load. A file that was written after it counts as
 * changed. Pipes and files that are not local get no state. */
TrcFileStates *
trc_file_states_take (TrcDocument *document, gint64 loaded_us, GCancellable *cancellable);
TrcFileStates *trc_file_states_ref (TrcFileStates *self);
void trc_file_states_unref (TrcFileStates *self);

/* These return arrays of GFile to monitor: what was opened, and the folders that hold its traces.
 */
const GPtrArray *trc_file_states_get_files (const TrcFileStates *self);
const GPtrArray *trc_file_states_get_folders (const TrcFileStates *self);

/* Returns the most severe change, and sets @part to the index of the part that has it. The growth
 * of a file that is followed is no change. */
TrcFileChange trc_file_states_check (const TrcFileStates *self, guint *part);
