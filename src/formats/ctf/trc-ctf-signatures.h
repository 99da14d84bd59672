/* Puts events on tracks: a kernel's on their CPU, and others on their thread if they name one, or
 * else on their CPU or stream. */

#pragma once

#include "formats/ctf/trc-ctf-private.h"

/* For one thread and one stream. */
typedef struct _TrcCtfSignatureCache TrcCtfSignatureCache;

gboolean trc_ctf_is_kernel_trace (const TrcTrace *trace);

TrcCtfSignatureCache *trc_ctf_signature_cache_new (TrcCatalog *catalog, const TrcStream *stream);
void trc_ctf_signature_cache_free (TrcCtfSignatureCache *self);

/* Returns the signature of the event that @cursor has just passed. */
const TrcSignature *trc_ctf_signature_cache_get (TrcCtfSignatureCache *self,
                                                 const TrcCtfPacket *packet,
                                                 const TrcCtfEventPlan *event,
                                                 const TrcCtfCursor *cursor);

/* The signature for @event on the track of the last call above, or NULL if that is not at hand. */
const TrcSignature *trc_ctf_signature_cache_recall (const TrcCtfSignatureCache *self,
                                                    const TrcCtfEventPlan *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcCtfSignatureCache, trc_ctf_signature_cache_free)
