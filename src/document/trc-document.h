/* One or more traces that have been loaded. It never changes, and any thread may read it. */

#pragma once

#include "model/trc-model.h"

#define TRC_TYPE_DOCUMENT (trc_document_get_type ())

G_DECLARE_FINAL_TYPE (TrcDocument, trc_document, TRC, DOCUMENT, GObject)

/* Takes over @model and @problems. */
TrcDocument *trc_document_new (TrcModel *model, TrcProblems *problems);

TrcModel *trc_document_get_model (TrcDocument *self);
const TrcProblems *trc_document_get_problems (TrcDocument *self);

/* The name of its format, or those of its formats joined by "+". */
char *trc_document_dup_format (TrcDocument *self);

/* How many events the tracer says that it dropped in @range. */
guint64 trc_document_count_discarded_events (TrcDocument *self, TrcRange range);
