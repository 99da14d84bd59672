/* Takes unpacked bytes into a file that never has a name, so that they are mapped like any other
 * trace and nothing is left behind, however the program ends. One spool holds any number of pieces,
 * with one descriptor and few mappings. */

#pragma once

#include <gio/gio.h>

/* Smaller pieces share a mapping of this size, which reaches beyond what is written so far. */
#define TRC_SPOOL_WINDOW_SIZE (16u << 20)

/* Opens such a file, or returns -1. */
int trc_open_unnamed_file (void);

typedef struct _TrcSpool TrcSpool;

/* The file is made by the first write. */
TrcSpool *trc_spool_new (void);
void trc_spool_free (TrcSpool *self);

/* @data is NULL for zeros, which take no room on the disk. */
gboolean trc_spool_write (TrcSpool *self, const void *data, gsize size, GError **error);

/* Returns what was written since the last call. The bytes outlast the spool. */
GBytes *trc_spool_take (TrcSpool *self, GError **error);

/* Forgets it instead. */
void trc_spool_discard (TrcSpool *self);

/* Maps @size bytes from the start of the file, of which only those up to trc_spool_get_end() may be
 * read. Returns NULL if that cannot be done. */
GBytes *trc_spool_map_ahead (TrcSpool *self, gsize size);
gsize trc_spool_get_end (const TrcSpool *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcSpool, trc_spool_free)
