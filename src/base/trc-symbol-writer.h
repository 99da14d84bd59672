/* Writes the table that trc-symbol-table.h reads. Not for sharing between threads. */

#pragma once

#include "base/trc-arena.h"
#include "base/trc-set.h"
#include "base/trc-symbol-table.h"

/* Remembers what each address last meant, so that only changes are passed on. Starts zeroed. */
typedef struct
{
  TrcSet *addresses;
  TrcArena arena;
} TrcAddressHistory;

/* Returns FALSE if @address is already known to have @meaning, a hash, at its time. */
gboolean
trc_address_history_update (TrcAddressHistory *self, TrcCodeAddress address, guint64 meaning);
void trc_address_history_clear (TrcAddressHistory *self);

typedef struct _TrcSymbolWriter TrcSymbolWriter;

/* Appends whole lines to @text, which the caller may empty at any time. With @omits_folders, only
 * the paths of the system keep theirs. */
TrcSymbolWriter *trc_symbol_writer_new (GString *text, gboolean omits_folders);
void trc_symbol_writer_free (TrcSymbolWriter *self);

/* The texts of @location must be interned, and outlast @self. Returns FALSE if it was no news. */
gboolean
trc_symbol_writer_add (TrcSymbolWriter *self, TrcCodeAddress address, const TrcLocation *location);
