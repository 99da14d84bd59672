/* Finds the end of an object or array with vector instructions, 64 bytes at a time. */

#pragma once

#include <glib.h>

#define TRC_JSON_SKIM_MAX_DEPTH 64

/* Returns what follows the object or array that opens at @at, if trc_json_walk() would come there
 * with nothing to remark. Returns NULL for whatever is odd, and on a processor without the
 * instructions; it has then read at most a block further than that walk will. */
const char *trc_json_skim (const char *at, const char *end);
