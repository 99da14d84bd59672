/* Writes a document, or a part of it, in another format. docs/convert.md says what each keeps. */

#pragma once

#include "analysis/trc-selection.h"
#include "document/trc-document.h"
#include "ir/trc-file-sink.h"

typedef struct
{
  TrcDocument *document;
  TrcSelection selection;
  const TrcSinkFormat *format;
  const char *path;
  TrcProgress *progress; /* May be NULL. Only its counts are used. */

  /* The output is for sharing: it holds only what was chosen, and what is needed to show that. */
  gboolean omits_private;
} TrcConversion;

/* How the output differs from what was chosen, as lines for people. */
typedef struct
{
  GStrv changes;       /* What the format could not hold. */
  GStrv private_parts; /* What was left out on purpose. */
} TrcConversionReport;

void trc_conversion_report_free (TrcConversionReport *self);

/* The formats that can be written, ended by NULL. */
const TrcSinkFormat *const *trc_conversion_get_formats (void);

/* The format that loses least of @document: its own, if that can be written. */
const TrcSinkFormat *trc_conversion_suggest_format (TrcDocument *document);

/* Returns NULL if it fails or is cancelled. What was at the path is then as it was. */
TrcConversionReport *
trc_conversion_run (const TrcConversion *self, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcConversionReport, trc_conversion_report_free)
