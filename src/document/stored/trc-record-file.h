/* A file of records that several processes share. All of this blocks. */

#pragma once

#include "document/stored/trc-records.h"

/* Returns the records in the file, or none if there is no file. It writes nothing. It fails if the
 * file cannot be read or is of a newer version; other faults go to @damage. */
GTree *
trc_record_file_read (const TrcRecordKind *kind, const char *path, GError **damage, GError **error);

/* Under a lock, reads the file, applies @changes and replaces it atomically, so that what others
 * have written meanwhile is kept. A damaged file is first copied aside, and @damage says where. */
GTree *trc_record_file_update (const TrcRecordKind *kind,
                               const char *path,
                               GTree *changes,
                               GError **damage,
                               GError **error);
