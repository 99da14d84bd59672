/* All decompression, and its limits. The codecs' own libraries are used, because libarchive and GIO
 * drop what they had decoded when they meet damage or an early end. */

#pragma once

#include <gio/gio.h>

/* Traces shrink to a fifth or a fiftieth. Up to the free amount any ratio is allowed, since a trace
 * may be mostly padding. A compressed file is unpacked to disk, and a compressed part of a trace
 * onto the heap: half of the memory at most, unless that spills. docs/files.md lists these limits.
 */
#define TRC_FREE_DISK_GB 1
#define TRC_MAX_DISK_RATIO 250
#define TRC_MAX_DISK_GB 64
#define TRC_FREE_MEMORY_MIB 64
#define TRC_MAX_MEMORY_RATIO 100

guint64 trc_get_disk_inflation_limit (guint64 packed_size);
guint64 trc_get_memory_inflation_limit (guint64 packed_size);

typedef enum
{
  TRC_UNCOMPRESSED,
  TRC_GZIP,
  TRC_ZSTD,
  TRC_XZ,
  TRC_BZIP2,
  TRC_ZLIB, /* Only inside traces. It has no magic number, and what follows its end is ignored. */
} TrcCompression;

/* Judges by the first bytes. */
TrcCompression trc_find_compression (GBytes *bytes);

/* Returns the length of @name without a suffix such as ".gz". */
gsize trc_measure_uncompressed_name (const char *name);

typedef enum
{
  TRC_INFLATED_WHOLE,
  TRC_INFLATED_CUT,
  TRC_INFLATED_DAMAGED,
  TRC_INFLATED_STOPPED, /* By the caller's limit, function or cancellable. */
  TRC_INFLATED_NO_MEMORY,
} TrcInflated;

/* The caller sets the first four members. */
typedef struct
{
  TrcCompression compression;
  const guint8 *data;
  gsize size;
  gboolean allows_long_window; /* Of up to 2 GB, as "zstd --long" uses for large files. */
  gsize n_read;
  TrcInflated outcome;
} TrcInflation;

/* Takes the next output, which may be empty. Returns FALSE to stop. */
typedef gboolean (*TrcInflateFunc) (const guint8 *data, gsize size, gpointer user_data);

/* Whatever the outcome, both deliver all that could be inflated. */
void trc_inflate (TrcInflation *self, TrcInflateFunc func, gpointer user_data);
GBytes *trc_inflate_to_memory (TrcInflation *self, gsize max_size, GCancellable *cancellable);
