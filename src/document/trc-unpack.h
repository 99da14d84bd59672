/* From a path to the files in it, recognised by content: plain, compressed, in an archive or in a
 * folder. docs/files.md says what people may expect. */

#pragma once

#include "ir/trc-source.h"

char *trc_dup_display_name (GFile *file);

/* Returns the folder that @file stands for if it is one file of a trace, and else NULL. */
GFile *trc_find_trace_folder (GFile *file);

/* Adds one notice that lists @names, the files in the folder or archive @name that are in no format
 * that Tracery reads. It sorts them, and does nothing if there are none. */
void trc_report_unknown_files (TrcProblems *problems, const char *name, GPtrArray *names);

/* Whether the file @name belongs to one of @folders, a set of the names of traces that are folders:
 * it lies in one, or in its index. */
gboolean trc_is_part_of_any (const char *name, GHashTable *folders);

/* For unpacking only the beginning of each file. */
typedef struct
{
  gsize size;       /* About so much is wanted. */
  guint64 left_out; /* Set to an estimate of the rest. */
} TrcStart;

/* Is called with the beginning of a large compressed file, while the rest is still unpacked. */
typedef struct
{
  void (*func) (const TrcInput *beginning, TrcArrival *arrival, gpointer user_data);
  gpointer user_data;
} TrcEarlyReader;

/* At most one of the two is set. */
typedef struct
{
  TrcStart *start;
  const TrcEarlyReader *early_reader;
} TrcUnpackOptions;

/* Returns an array of TrcInput, sorted by name. Damaged packing keeps what can be unpacked, and
 * goes into @problems. Past a limit, it fails with G_IO_ERROR_MESSAGE_TOO_LARGE. */
GPtrArray *trc_unpack_file (GFile *file,
                            const char *name,
                            TrcUnpackOptions options,
                            TrcProblems *problems,
                            TrcProgress *progress,
                            GCancellable *cancellable,
                            GError **error);
