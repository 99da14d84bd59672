/* Puts events on tracks: a kernel's on their CPU, and others on their thread if they name one, or
 * else on their CPU or stream. */

#pragma once

#include "formats/ctf/trc-ctf-private.h"

/* The track of the last event of one stream. Neighbouring events mostly share it. */
typedef struct
{
  TrcScanner *scanner;
  gboolean is_kernel;
  gint64 trace_pid;
  const char *file_name;

  TrcSignatureKey key;
  gsize name_size; /* Of the field that the key's track name is from, with what follows its end. */
  const TrcTrack *track; /* Of the key, or NULL until that is interned. */
} TrcCtfPlace;

gboolean trc_ctf_is_kernel_trace (const TrcTrace *trace);

TrcCtfPlace trc_ctf_place_new (TrcScanner *scanner, const TrcStream *stream);

/* Returns the signature of the event that @cursor has just passed. */
const TrcSignature *trc_ctf_place_event (TrcCtfPlace *self,
                                         const TrcCtfPacket *packet,
                                         const TrcCtfEventPlan *event,
                                         const TrcCtfCursor *cursor);

/* Where the signature of @event on the track of the last call above is cached. */
static inline const TrcSignature **
trc_ctf_place_recall (const TrcCtfPlace *self, const TrcCtfEventPlan *event)
{
  return trc_scanner_recall (self->scanner, event, (guint32) self->key.cpu,
                             (guintptr) self->key.stream, (guintptr) self->track);
}
