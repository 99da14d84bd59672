/* Cancels a load at a chosen moment, without a clock: the linker sends each look at a GCancellable
 * here first. */

#pragma once

#include "document/trc-specimens.h"

/* Loads @name in @folder whole, and returns that. In between it loads it again and again, cancelled
 * at up to @max_moments of its looks, evenly spread. None may keep a descriptor or a mapping. */
TrcDocument *trc_load_and_cancel (const TrcFolder *folder, const char *name, guint max_moments);
