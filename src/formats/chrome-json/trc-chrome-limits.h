/* How much of one event is taken. The limit on nesting is TRC_JSON_MAX_DEPTH. */

#pragma once

#include "formats/chrome-json/trc-chrome-private.h"

#define TRC_CHROME_MAX_STRING_MIB 64
#define TRC_CHROME_MAX_STRING ((gsize) TRC_CHROME_MAX_STRING_MIB << 20)
#define TRC_CHROME_MAX_VALUES 4000000

/* Each value of a counter event becomes a counter, with a copy of the name. */
#define TRC_CHROME_MAX_COUNTER_VALUES 100000
#define TRC_CHROME_MAX_COUNTER_NAME 1024

/* Turns a value into its text, shortened to the limit. */
static inline void
trc_chrome_make_text (TrcJsonValue *value, TrcArena *arena)
{
  value->length = MIN (value->length, TRC_CHROME_MAX_STRING);
  if (G_UNLIKELY (value->has_escapes))
    trc_json_unescape (value, arena);
}

/* Reports the limits that the event from @at to @end is past. Its fields are cut when decoded. */
void trc_chrome_check_size (TrcChromeScanner *scanner, const char *at, const char *end);

/* Reports the limit that a counter event is past, if any, and then returns FALSE. */
gboolean trc_chrome_check_counter (TrcChromeScanner *scanner,
                                   const char *at,
                                   gsize name_length,
                                   gsize n_values);

void trc_chrome_report_depth (TrcChromeScanner *scanner, const char *at, gsize n_lost);
