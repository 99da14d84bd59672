/* Writes a document, or a part of it, in another format. docs/convert.md says what each keeps. */

#pragma once

#include "analysis/trc-matches.h"
#include "document/trc-document.h"
#include "ir/trc-file-sink.h"

typedef struct
{
  TrcDocument *document;
  TrcRange range;
  const TrcMatches *matches; /* NULL keeps everything. */
  const TrcSinkFormat *format;
  const char *path;
  TrcProgress *progress; /* May be NULL. Only its counts are used. */
} TrcConversion;

/* The formats that can be written, ended by NULL. */
const TrcSinkFormat *const *trc_conversion_get_formats (void);

/* Returns a line for people about each thing that the format could not hold. If it fails or is
 * cancelled, what was at the path is as it was. */
GStrv trc_conversion_run (const TrcConversion *self, GCancellable *cancellable, GError **error);
