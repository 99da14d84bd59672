/* Tracery's own table of what addresses mean, which recordings and converted traces carry. It is
 * text that only grows, so every beginning of it is a table too. docs/symbols.md has its lines. */

#pragma once

#include "base/trc-location.h"

/* The embedded file that holds it in a Sysprof capture. */
#define TRC_OWN_SYMBOLS_PATH "__tracery_symbols__"

/* The embedded file with a table of symbols, as Sysprof packs it. */
#define TRC_SYSPROF_SYMBOLS_PATH "__symbols__"

#define TRC_SYMBOL_TABLE_HEADER "tracery-symbols 1"

/* Further lines are not read. */
#define TRC_MAX_SYMBOL_LINES 4000000u

/* The flags of an address. */
enum
{
  TRC_SYMBOL_IS_CALLER = 1,
  TRC_SYMBOL_IS_LINKED = 2,
  TRC_SYMBOL_IS_STRIPPED = 4,
};

typedef struct _TrcSymbolTable TrcSymbolTable;

/* Takes over @text, which may be any bytes. @shift_ns is added to its times. */
TrcSymbolTable *trc_symbol_table_new (GString *text, gint64 shift_ns);
void trc_symbol_table_free (TrcSymbolTable *self);

gboolean trc_symbol_table_is_past_limit (const TrcSymbolTable *self);

/* How many of its lines could not be read. */
guint trc_symbol_table_count_damaged (const TrcSymbolTable *self);

typedef struct
{
  gint64 since_ns;
  TrcLocation location; /* Its texts last as long as the table, and are not always UTF-8. */
  TrcSourceLine lines[TRC_MAX_INLINED];
} TrcSymbolEntry;

/* Finds the latest entry for @address that is not after its time, or else the first, and narrows
 * @validity to the times that have the same answer. */
gboolean trc_symbol_table_find (const TrcSymbolTable *self,
                                TrcCodeAddress address,
                                TrcSymbolEntry *entry,
                                TrcValidity *validity);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcSymbolTable, trc_symbol_table_free)
