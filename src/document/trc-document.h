/* One or more traces that have been loaded. It never changes, and any thread may read it. */

#pragma once

#include "document/trc-content.h"
#include "ir/trc-problems.h"
#include "model/trc-model.h"

/* One of the files or folders that were opened together. It may hold several traces. */
typedef struct
{
  GFile *file;
  char *name;
  gint64 offset_ns; /* Added to all its times. */
  guint first_source;
  guint n_sources;
  char *fingerprint; /* See trc-fingerprint.h. */
  TrcContent *content;
} TrcPart;

TrcPart *trc_part_new (GFile *file, gint64 offset_ns);
void trc_part_free (TrcPart *self);

typedef struct _TrcFollower TrcFollower;

#define TRC_TYPE_DOCUMENT (trc_document_get_type ())

G_DECLARE_FINAL_TYPE (TrcDocument, trc_document, TRC, DOCUMENT, GObject)

/* Takes over all three. */
TrcDocument *trc_document_new (TrcModel *model, TrcProblems *problems, GPtrArray *parts);

/* For whoever makes it, before it is shared. */
void trc_document_set_follower (TrcDocument *self, TrcFollower *follower, gboolean is_growing);

/* Likewise. Such a document is of only the start of its trace. Its problems mean nothing, and no
 * verdict, total, export or note may come from it. */
void trc_document_set_partial (TrcDocument *self);
gboolean trc_document_is_partial (TrcDocument *self);

/* NULL if its file cannot be followed. See trc-follower.h. */
TrcFollower *trc_document_get_follower (TrcDocument *self);

/* Whether its file was still being written when this state of it was read. */
gboolean trc_document_is_growing (TrcDocument *self);

/* TrcPart. */
GPtrArray *trc_document_get_parts (TrcDocument *self);

TrcModel *trc_document_get_model (TrcDocument *self);
const TrcProblems *trc_document_get_problems (TrcDocument *self);

/* The name of its format, or those of its formats joined by "+". */
char *trc_document_dup_format (TrcDocument *self);

/* How many events the tracer says that it dropped in @range. */
guint64 trc_document_count_discarded_events (TrcDocument *self, TrcRange range);

/* Whether the clocks of its parts lack a common origin, so that they only line up by chance. */
gboolean trc_document_has_unrelated_clocks (TrcDocument *self);

/* How far the times of @part are from those that it has alone: by its offset, and by its move onto
 * the clock that it shares with other parts. */
gint64 trc_document_get_shift (TrcDocument *self, const TrcPart *part);

/* The offset with which a part would start together with the first. */
gint64 trc_document_get_aligning_offset (TrcDocument *self, guint part);
