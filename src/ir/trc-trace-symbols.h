/* Collects what a trace says about addresses: in its metadata, and in the events whose role has
 * symbols. */

#pragma once

#include "ir/trc-role.h"
#include "ir/trc-store.h"
#include "ir/trc-symbols.h"

/* The attribute of a trace whose embedded symbol table is big-endian. */
#define TRC_BIG_ENDIAN_KEY "big_endian"

/* The attribute of a trace whose own tool counts a sample for the symbol that it hit. Its stacks
 * end in that function too, and not in one that is inlined there, so that the two agree. */
#define TRC_ENDS_AT_SYMBOL_KEY "stacks_end_at_symbol"

/* @resolver must outlast the result. */
TrcSymbols *trc_trace_read_symbols (const TrcTrace *trace,
                                    const TrcStore *store,
                                    const TrcRoleTable *roles,
                                    TrcResolver *resolver);
