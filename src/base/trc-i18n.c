#include "config.h"

#include "base/trc-i18n.h"

#include <glib/gi18n.h>
#include <locale.h>

void
trc_i18n_init (void)
{
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
