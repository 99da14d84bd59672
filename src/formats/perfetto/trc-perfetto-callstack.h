/* The call stack of a track event, which is inline or interned. */

#pragma once

#include "formats/perfetto/trc-perfetto-schema.h"

/* The member of the payload that has its functions, the innermost first. */
#define TRC_PERFETTO_STACK_KEY "functions"

/* Fills @field with the stack of the track event in @message. */
void trc_perfetto_decode_callstack (TrcPerfettoDecoder *decoder, TrcField *field, TrcWire message);
