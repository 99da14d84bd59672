/* Chromium puts typed arguments into its track events, and the descriptors of their .proto files
 * into the trace. This makes schemas of those. */

#pragma once

#include "formats/perfetto/trc-perfetto-schema.h"

/* The lower fields of a track event are its own. */
#define TRC_FIRST_EXTENSION 24

/* @descriptors is the TrcWire of each FileDescriptorSet. Returns the schema of the arguments that
 * they describe, which lives in @arena. */
const TrcSchemaMember *
trc_perfetto_read_extensions (const GArray *descriptors, TrcArena *arena, gboolean *is_cut_short);

/* Returns the schema of a DescriptorProto that refers to no other type. */
const TrcSchemaMember *trc_perfetto_read_flat_type (TrcWire descriptor, TrcArena *arena);
