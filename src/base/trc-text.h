/* Text from a trace on its way to people. */

#pragma once

#include <glib.h>

/* Returns the valid UTF-8 @text as one line of at most @max_chars characters and an ellipsis.
 * Control characters become visible symbols, so that it can neither drive a terminal nor
 * reorder the text around it. */
char *trc_text_to_line (const char *text, gsize max_chars);

/* Formats a count with the locale's digit groups. */
char *trc_format_count (guint64 count);

/* Formats a measurement to a few digits. A @unit of "B" is scaled to kB, MB and so on; it may be
 * NULL. */
char *trc_format_quantity (double value, const char *unit);
