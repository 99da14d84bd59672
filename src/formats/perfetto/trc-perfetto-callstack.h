/* Call stacks, which are inline in a track event or interned. */

#pragma once

#include "formats/perfetto/trc-perfetto-private.h"

/* The member of the payload that has its functions, the innermost first. */
#define TRC_PERFETTO_STACK_KEY "functions"

/* Takes in a ModuleSymbols, which names the frames of the whole trace. */
void trc_perfetto_add_symbols (TrcPerfettoSource *source, TrcWire module);

/* Gives a notice if a sample of @entry refers to a callstack that is missing. */
void trc_perfetto_check_callstack (TrcPerfettoScanner *scanner,
                                   const TrcPerfettoEntry *entry,
                                   guint64 iid);

/* Fills @field with the stack of the track event in @message. */
void trc_perfetto_decode_callstack (const TrcPerfettoSource *source,
                                    TrcPerfettoDecoder *decoder,
                                    TrcField *field,
                                    TrcWire message);
void trc_perfetto_decode_interned_callstack (const TrcPerfettoSource *source,
                                             TrcPerfettoDecoder *decoder,
                                             TrcField *field,
                                             guint64 iid);
