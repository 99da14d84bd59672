#pragma once

#include <glib.h>

/* Whether a variable of the environment sets up the desktop, the language or a toolkit, and so
 * holds no secret. @name may go on with "=" and a value. */
static inline gboolean
trc_is_desktop_variable (const char *name)
{
  return g_regex_match_simple (
      "^((G|GTK|GDK|GSK|ADW|PANGO|QT|XDG|LC)_\\w+|LANG|LANGUAGE|TERM|COLORTERM|"
      "USER|USERNAME|LOGNAME|DISPLAY|WAYLAND_DISPLAY|DESKTOP_SESSION)(=|$)",
      name, G_REGEX_RAW, 0);
}
