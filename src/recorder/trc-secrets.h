/* What may be a secret, by its name. */

#pragma once

#include <glib.h>

/* Both are regular expressions. The second matches the variables that set up the desktop, the
 * language or a toolkit, which hold no secret. */
#define TRC_SECRET_NAME \
  "(?i:token|secret|passw(?:or)?d|passphrase|credential|authorization|cookie|api[-_]?key)"
#define TRC_DESKTOP_VARIABLE                                                                  \
  "(?:(?:G|GTK|GDK|GSK|ADW|PANGO|QT|XDG|LC)_\\w+|LANG|LANGUAGE|TERM|COLORTERM|USER|USERNAME|" \
  "LOGNAME|"                                                                                  \
  "DISPLAY|WAYLAND_DISPLAY|DESKTOP_SESSION)"

/* Whether a command line sets another variable, has an option such as --token, or has an address
 * with a password. */
static inline gboolean
trc_may_hold_secret (const char *line)
{
  return g_regex_match_simple ("(?<![-\\w])(?!" TRC_DESKTOP_VARIABLE
                               "=)\\w+=|(?<!\\S)-[-\\w]*" TRC_SECRET_NAME "|" TRC_SECRET_NAME
                               ":|://[^/@\\s]*:[^/@\\s]+@",
                               line, G_REGEX_RAW, 0);
}
