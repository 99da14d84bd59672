/* Collects what a trace says about addresses: in its metadata, and in the events whose role has
 * symbols. */

#pragma once

#include "ir/trc-role.h"
#include "ir/trc-store.h"
#include "ir/trc-symbols.h"

/* The attribute of a trace whose embedded symbol table is big-endian. */
#define TRC_BIG_ENDIAN_KEY "big_endian"

/* @resolver must outlast the result. */
TrcSymbols *trc_trace_read_symbols (const TrcTrace *trace,
                                    const TrcStore *store,
                                    const TrcRoleTable *roles,
                                    TrcResolver *resolver);
