/* The symbols of a program or library on this machine, through libdw.
 *
 * A path from a trace is only ever read as a regular file, and nothing is fetched. */

#pragma once

#include <glib.h>

typedef struct _TrcBinary TrcBinary;

/* Returns NULL if the file is not at hand, or is another than the one recorded: it must have the
 * build id if that is not empty, and else the inode if that is not 0. */
TrcBinary *
trc_binary_open (const char *path, const guint8 *build_id, gsize build_id_length, guint64 inode);
void trc_binary_free (TrcBinary *self);

/* Each returns NULL where there is no symbol. A name is not always UTF-8. */
const char *trc_binary_name_address (TrcBinary *self, guint64 address);
const char *trc_binary_name_file_offset (TrcBinary *self, guint64 offset);
