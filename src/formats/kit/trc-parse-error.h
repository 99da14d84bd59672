/* Errors that point into a text. */

#pragma once

#include <gio/gio.h>

/* A text being parsed, and the first error in it. Later errors only follow from the first, so a
 * parser may carry on after a failure and check once at the end. */
typedef struct
{
  const char *text; /* Not terminated. */
  gsize length;
  GError *error; /* Belongs to whoever made the structure. */
} TrcParsedText;

/* Unless there is an error already, sets one that starts with the line and column of @offset, both
 * counted from 1. The message is made valid UTF-8. Returns NULL, for callers to pass on. */
gpointer trc_parse_fail (TrcParsedText *self, gsize offset, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
