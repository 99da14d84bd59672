/* gzip, zstd, xz and bzip2 behind one interface. Their own libraries are used, because libarchive
 * and GIO drop what they had decoded when they meet damage or an early end. */

#pragma once

#include <glib.h>

typedef struct _TrcDecompressor TrcDecompressor;

typedef enum
{
  TRC_STEP_GOES_ON,
  TRC_STEP_ENDED, /* A whole stream has. The next step begins another. */
  TRC_STEP_DAMAGED,
  TRC_STEP_NO_MEMORY,
} TrcStepResult;

/* A step lowers the two sizes by what it reads and writes, also when it fails. */
typedef struct
{
  const guint8 *in;
  guint in_size;
  guint8 *out;
  guint out_size;
} TrcStep;

/* Judges by the first bytes. */
gboolean trc_is_compressed (GBytes *bytes);

/* Returns the length of @name without a suffix such as ".gz". */
gsize trc_measure_uncompressed_name (const char *name);

/* @bytes must be compressed. */
TrcDecompressor *trc_decompressor_new (GBytes *bytes);
void trc_decompressor_free (TrcDecompressor *self);

TrcStepResult trc_decompressor_step (TrcDecompressor *self, TrcStep *step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcDecompressor, trc_decompressor_free)
