/* Saves an event of which some members are not valid JSON. Producers that print their JSON by hand
 * leave the quotes in a name as they are, or write a key without a value. */

#pragma once

#include "formats/chrome-json/trc-chrome-private.h"

/* Rewrites the event that begins at @at as valid JSON in @arena, with each faulty value as a
 * string, or as null if it is empty. Sets *@next to what follows it, which is not beyond @end.
 *
 * Returns an absent value unless it is an event whose phase, times and ids are sound. */
TrcJsonValue trc_chrome_mend (const char *at, const char *end, TrcArena *arena, const char **next);

/* Reads the event at @at, and mends it if need be. */
gboolean trc_chrome_record_read_mended (TrcChromeRecord *self,
                                        const char *at,
                                        const char *end,
                                        TrcArena *arena);
