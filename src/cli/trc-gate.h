/* What every limit shares: it passes only what has been judged. */

#pragma once

#include "cli/trc-command.h"

/* Whether @range of @document is all there, so that a limit may pass on it. If not, says why on
 * standard error. A limit that is exceeded fails in any case, so ask this last. */
gboolean trc_gate_can_pass (TrcDocument *document, TrcRange range);
