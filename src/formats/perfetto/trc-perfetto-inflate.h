/* Compressed packets, which hold a stretch of the trace as a zlib or zstd stream. */

#pragma once

#include "base/trc-inflate.h"
#include "formats/kit/trc-wire.h"

/* Inflates the packets of one file within its limits, several at a time on all cores. */
typedef struct _TrcPerfettoInflater TrcPerfettoInflater;

/* It inflates @allowance bytes at most. */
TrcPerfettoInflater *trc_perfetto_inflater_new (guint64 allowance);
void trc_perfetto_inflater_free (TrcPerfettoInflater *self);

/* Returns all that it could inflate, whatever the @outcome. Call it in file order. @following are
 * the packets after the one that has @compressed. */
GBytes *trc_perfetto_inflater_take (TrcPerfettoInflater *self,
                                    const TrcWireField *compressed,
                                    TrcWire following,
                                    TrcInflated *outcome);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcPerfettoInflater, trc_perfetto_inflater_free)
