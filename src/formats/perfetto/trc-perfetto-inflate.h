/* Compressed packets, which hold a stretch of the trace as a zlib or zstd stream. */

#pragma once

#include "formats/perfetto/trc-perfetto-wire.h"

typedef enum
{
  TRC_INFLATED_WHOLE,
  TRC_INFLATED_DAMAGED,
  TRC_INFLATED_TOO_LARGE,
} TrcInflated;

/* Inflates the packet field @compressed to at most @max_size bytes. Whatever the @outcome, it
 * returns all that it could inflate. */
GBytes *trc_perfetto_inflate (const TrcWireField *compressed, gsize max_size, TrcInflated *outcome);

/* Inflates the packets of one file within its limits, several at a time on all cores. */
typedef struct _TrcPerfettoInflater TrcPerfettoInflater;

TrcPerfettoInflater *trc_perfetto_inflater_new (gsize file_size);
void trc_perfetto_inflater_free (TrcPerfettoInflater *self);

/* Call it in file order. @following are the packets after the one that has @compressed. */
GBytes *trc_perfetto_inflater_take (TrcPerfettoInflater *self,
                                    const TrcWireField *compressed,
                                    TrcWire following,
                                    TrcInflated *outcome);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcPerfettoInflater, trc_perfetto_inflater_free)
