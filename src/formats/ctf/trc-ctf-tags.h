/* Puts events on tracks: a kernel's on their CPU, and others on their thread if they name one, or
 * else on their CPU or stream. */

#pragma once

#include "formats/ctf/trc-ctf-private.h"

/* For one thread and one stream. */
typedef struct _TrcCtfTagger TrcCtfTagger;

gboolean trc_ctf_is_kernel_trace (const TrcTrace *trace);

TrcCtfTagger *trc_ctf_tagger_new (TrcCatalog *catalog, const TrcStream *stream);
void trc_ctf_tagger_free (TrcCtfTagger *self);

/* Returns the tag of the event that @cursor has just passed. */
const TrcTag *trc_ctf_tagger_get (TrcCtfTagger *self,
                                  const TrcCtfPacket *packet,
                                  const TrcCtfEventPlan *event,
                                  const TrcCtfCursor *cursor);

/* The tag for @event on the track of the last call above, or NULL if that is not at hand. */
const TrcTag *trc_ctf_tagger_recall (const TrcCtfTagger *self, const TrcCtfEventPlan *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcCtfTagger, trc_ctf_tagger_free)
