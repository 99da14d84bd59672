/* One stream file that is being written: its packets, and the headers of its events. */

#pragma once

#include "formats/ctf/trc-ctf-sink-private.h"

typedef struct _TrcCtfSinkStream TrcCtfSinkStream;

/* @clock may be NULL. */
TrcCtfSinkStream *trc_ctf_sink_stream_new (TrcFileSink *sink,
                                           const char *folder,
                                           guint id,
                                           guint class_id,
                                           const TrcClockClass *clock);

/* Writes the last packet, after @losses, and frees @self. */
void trc_ctf_sink_stream_finish (TrcCtfSinkStream *self, GArray *losses);

/* Writes the header of an event, and returns the bytes that its scopes are to be added to. @context
 * is what the event needs of its packet's context. @losses, which may be NULL, is an array of
 * TrcMessage that came before the event, and is emptied. */
GString *trc_ctf_sink_stream_begin_event (TrcCtfSinkStream *self,
                                          const TrcSinkEvent *event,
                                          guint class_id,
                                          const GString *context,
                                          GArray *losses);

/* In a trace with signatures, this comes next. */
void trc_ctf_sink_stream_add_signature (TrcCtfSinkStream *self, const TrcSinkEvent *event);
