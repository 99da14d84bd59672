/* What the unit tests give to a parser is what its fuzzer starts from. With SEED_FOLDER set, these
 * save it there, in a folder for each target of tests/fuzz; otherwise they do nothing. */

#pragma once

#include "document/trc-document.h"

/* A trace that is a folder is one seed: for each file this, its name, a newline and its bytes. */
#define TRC_SEED_FILE_MARK "\n@@file "

void trc_seed_save (const char *target, const char *data, gsize size);
void trc_seed_save_text (const char *target, const char *text);

/* Saves the trace at @path, which was loaded as @document. */
void trc_seed_save_trace (const char *path, TrcDocument *document);
