#include "config.h"

#include "base/trc-i18n.h"

#include <glib/gi18n.h>
#include <locale.h>

void
trc_i18n_init (void)
{
  /* As for gettext(1). It is set where Tracery runs from its build folder. */
  const char *folder = g_getenv ("TEXTDOMAINDIR");

  setlocale (LC_ALL, "");

  /* A CI job often has no locale, and GLib would then refuse an option such as "5µs". */
  if (g_str_equal (setlocale (LC_CTYPE, NULL), "C"))
    setlocale (LC_CTYPE, "C.UTF-8");

  bindtextdomain (GETTEXT_PACKAGE, folder != NULL ? folder : LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
