/* Says which libraries lack function names, and downloads them when the user asks.
 *
 * It emits "found" when there are new debug files, which only a new model will use. */

#pragma once

#include <adwaita.h>

#include "document/trc-document.h"

#define TRC_TYPE_SYMBOL_BAR (trc_symbol_bar_get_type ())

G_DECLARE_FINAL_TYPE (TrcSymbolBar, trc_symbol_bar, TRC, SYMBOL_BAR, AdwBin)

/* Looks at the samples of @document on a worker, unless it is still growing. NULL also stops a
 * download. */
void trc_symbol_bar_check (TrcSymbolBar *self, TrcDocument *document);
