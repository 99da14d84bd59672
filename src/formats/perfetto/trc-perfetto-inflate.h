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
