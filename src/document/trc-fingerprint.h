/* Knows a trace by its content, whatever its name and packing.
 *
 * Notes are filed under it, so the result for a given trace must never change. That is why it looks
 * at bytes and not at events, which a better reader may see differently. */

#pragma once

#include "document/trc-document.h"
#include "ir/trc-source.h"

#define TRC_FINGERPRINT_LENGTH 32

/* Takes the TrcInput of one file or folder, and returns lower-case hex digits. It reads samples, so
 * its cost does not grow with their size. */
char *trc_dup_fingerprint (const GPtrArray *inputs);

/* Sets all that @self is known by, from its TrcInput. */
void trc_part_identify (TrcPart *self, const GPtrArray *inputs);
