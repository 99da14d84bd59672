/* What one trace says about addresses, and the order in which that is believed: Tracery's own
 * table, then the names that the trace gives, then the file that was mapped there at the time. Not
 * for sharing between threads. */

#pragma once

#include "base/trc-resolver.h"
#include "base/trc-symbol-table.h"
#include "ir/trc-tasks.h"

/* For the names that one trace gives. */
#define TRC_SYMBOLS_MAX_BYTES ((gsize) 128 * 1000 * 1000)

/* An address that more files than this were mapped at has no name. */
#define TRC_MAX_MAPPINGS_AT_ADDRESS 4096

/* The end does not belong to it. A pid of TRC_ID_NONE stands for every process. */
typedef struct
{
  gint64 pid;
  guint64 begin;
  guint64 end;
} TrcAddresses;

typedef struct _TrcSymbols TrcSymbols;

/* @resolver must outlast it. Without one, it can only find files. */
TrcSymbols *trc_symbols_new (TrcResolver *resolver);
void trc_symbols_free (TrcSymbols *self);

/* Takes over @table. */
void trc_symbols_set_table (TrcSymbols *self, TrcSymbolTable *table);

/* @name may be any bytes. @path is a constant, or NULL for the file that is mapped there. */
void trc_symbols_add_name (TrcSymbols *self,
                           TrcAddresses addresses,
                           const char *path,
                           const char *name,
                           gsize length);

/* The mapping holds from @time_ns until another takes its place. */
void trc_symbols_add_file (TrcSymbols *self, gint64 pid, gint64 time_ns, TrcMappedFile file);

/* From @time_ns on, @pid has only the mappings that @parent_pid has then, as after a fork; or none
 * if that is TRC_ID_NONE, as after an exec. */
void trc_symbols_add_start (TrcSymbols *self, gint64 pid, gint64 time_ns, gint64 parent_pid);

/* Returns the file that is mapped at @address, or NULL. It lasts until another is added. */
const TrcMappedFile *trc_symbols_find_file (TrcSymbols *self, TrcCodeAddress address);

/* For when names were left out, since they were more than the limit. */
void trc_symbols_note_past_limit (TrcSymbols *self);
gboolean trc_symbols_is_past_limit (const TrcSymbols *self);

/* How many lines of its table could not be read. */
guint trc_symbols_count_damaged (const TrcSymbols *self);

/* It may read files, so keep the answer, which lasts as long as the resolver. It narrows @validity
 * to the times that have the same answer. */
TrcLocation trc_symbols_locate (TrcSymbols *self, TrcCodeAddress address, TrcValidity *validity);
