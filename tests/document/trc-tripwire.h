/* Cancels a load at a chosen moment, without a clock: the linker sends each look at a GCancellable
 * here first. */

#pragma once

#include "document/trc-specimens.h"

/* Loads @name in @folder whole, and then again and again, cancelled at up to @max_moments of its
 * looks from the first to the last. Each must end as cancelled, and keep no descriptor or mapping.
 */
void trc_assert_cancels_cleanly (const TrcFolder *folder, const char *name, guint max_moments);
