/* Reads what is added to a file, and makes later states of its document.
 *
 * All those states share one follower, whatever their rules, and any of them can be brought up to
 * date. So an update may be cancelled or thrown away, and nothing is lost. */

#pragma once

#include "document/trc-document.h"
#include "ir/trc-source.h"

/* For the loader. Returns NULL unless @source can resume and @input is @file as it lies on disk. */
TrcFollower *trc_follower_new (GFile *file, const TrcInput *input, TrcSource *source);
TrcFollower *trc_follower_ref (TrcFollower *self);
void trc_follower_unref (TrcFollower *self);

/* These two go around the first reading. The second adds to @problems those that may be mended. */
void trc_follower_prepare (TrcFollower *self, TrcIntake *intake);
void trc_follower_begin (TrcFollower *self, TrcStore *store, TrcProblems *problems);

/* Whether the file was growing when it was last read. */
gboolean trc_follower_is_growing (TrcFollower *self);

/* Whether another machine may be writing the file, which no file monitor would notice. */
gboolean trc_follower_needs_polling (TrcFollower *self);

/* Returns the latest state of @document, which must have a follower; that is @document itself if
 * nothing has changed. It belongs on a worker. Fails if the file can no longer be followed. */
TrcDocument *trc_document_update (TrcDocument *document, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcFollower, trc_follower_unref)
