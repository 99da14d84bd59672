#pragma once

#include "base/trc-spool.h"
#include "document/trc-unpack.h"

#define TRC_UNPACK_BUFFER_SIZE (256u << 10)

/* The work on one path that the user named. The limits are for all of it together. */
typedef struct
{
  TrcProblems *problems;
  TrcProgress *progress;
  GCancellable *cancellable;
  TrcSpool *spool;
  TrcStart *start;     /* Or NULL. */
  TrcArrival *arrival; /* Of the outermost layer; or NULL. */

  guint n_layers;        /* Around what is being unpacked just now. */
  guint64 packed_size;   /* What has been read of the outermost layer. */
  guint64 unpacked_size; /* Of every layer. */
  guint n_members;
  guint64 names_size;
} TrcUnpacking;

/* trc-unpack.c */

GPtrArray *trc_unpacking_run (TrcUnpacking *self, GFile *file, const char *name, GError **error);

/* trc-unpack-early.c */

GPtrArray *trc_unpacking_run_beside (TrcUnpacking *self,
                                     GFile *file,
                                     const char *name,
                                     const TrcEarlyReader *reader,
                                     GError **error);

/* trc-inputs.c */

GPtrArray *trc_inputs_new (void);

/* Adds a TrcInput to @inputs, and takes over @bytes. */
void trc_inputs_add (GPtrArray *inputs, const char *name, GBytes *bytes);

/* The name of what lies at @path, in any encoding, in the folder or archive called @parent. */
char *trc_dup_member_name (const char *parent, const char *path);

/* trc-unpack-limits.c. Each that can fail also does so when cancelled. */

/* Notes that @size more bytes of the present layer have been read. */
void trc_unpacking_advance (TrcUnpacking *self, guint64 size);

gboolean trc_unpacking_count_size (TrcUnpacking *self, guint64 size, GError **error);
gboolean trc_unpacking_count_member (TrcUnpacking *self, const char *name, GError **error);
gboolean trc_unpacking_check_layers (const TrcUnpacking *self, GError **error);

/* Whether only the start is wanted, and @n_written bytes of a file are enough for that. They are
 * then taken for @share of it. */
gboolean trc_unpacking_has_enough (TrcUnpacking *self, guint64 n_written, double share);

/* Counts the bytes, and writes them to the spool. */
gboolean trc_unpacking_write (TrcUnpacking *self, const void *data, gsize size, GError **error);

/* trc-unpack-compressed.c */

GBytes *trc_unpack_compressed (TrcUnpacking *self, const TrcInput *input, GError **error);

/* trc-unpack-text.c */

/* By its byte-order mark. */
gboolean trc_is_utf16 (GBytes *bytes);
GBytes *trc_unpack_utf16 (TrcUnpacking *self, const TrcInput *input, GError **error);

/* trc-unpack-archive.c */

gboolean trc_has_archive_magic (GBytes *bytes);

/* Whether it is compressed, an archive or UTF-16, by its first bytes. */
gboolean trc_is_packed (GBytes *bytes);

/* Adds the files in @input to @members. If it is no archive, it adds nothing and succeeds. */
gboolean
trc_unpack_archive (TrcUnpacking *self, const TrcInput *input, GPtrArray *members, GError **error);

/* trc-files.c */

/* Fails with G_IO_ERROR_IS_DIRECTORY for a folder. */
GBytes *trc_read_file (TrcUnpacking *self, GFile *file, GError **error);

/* Returns NULL for anything but a regular file with a place in a folder, and reads nothing. */
GBytes *trc_peek_at_file (const char *path);

/* trc-folder-search.c */

/* Adds the files of each trace that is a folder, in @folder or, with @descends, below it. If there
 * is none, it adds the files that are traces by themselves or packed. What it leaves out
 * gets a notice. */
gboolean trc_search_folder (TrcUnpacking *self,
                            GFile *folder,
                            const char *name,
                            gboolean descends,
                            GPtrArray *members,
                            GError **error);
