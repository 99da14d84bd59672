/* A local file that may be added to. It is held open, so it may be renamed meanwhile. */

#pragma once

#include <gio/gio.h>

typedef struct _TrcGrowingFile TrcGrowingFile;

/* Returns NULL unless @file is a regular file that begins with @bytes. */
TrcGrowingFile *trc_growing_file_open (GFile *file, GBytes *bytes);
void trc_growing_file_free (TrcGrowingFile *self);

/* Returns all of the file as it is now. The address changes only when the size has doubled. Fails
 * if the file has been truncated, written over or replaced. */
GBytes *trc_growing_file_map (TrcGrowingFile *self, GError **error);

/* Whether it has just grown, or some program has it open for writing. */
gboolean trc_growing_file_is_growing (TrcGrowingFile *self);

/* Whether its writers could not be told when that was last asked. Any thread may call it. */
gboolean trc_growing_file_hides_writers (TrcGrowingFile *self);

/* Waits until @file has @size bytes, but not for ever. */
void trc_wait_for_file (GFile *file, gsize size, GCancellable *cancellable);
