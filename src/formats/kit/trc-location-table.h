/* For a trace that itself says what the numbers in its stacks mean: their functions and source
 * lines, or their places in a library, which is then asked for the names. One thread fills it. */

#pragma once

#include "base/trc-location.h"
#include "formats/kit/trc-chars.h"
#include "ir/trc-trace.h"

typedef struct _TrcLocationTable TrcLocationTable;

TrcLocationTable *trc_location_table_new (void);

/* Returns a copy of @text for a location, or NULL if it is empty. */
const char *trc_location_table_keep (TrcLocationTable *self, TrcChars text);

/* @address means @location in every process. */
void trc_location_table_add (TrcLocationTable *self, guint64 address, const TrcLocation *location);

/* Gives it to @trace, and frees it. */
void trc_location_table_finish (TrcLocationTable *self, TrcTrace *trace);
