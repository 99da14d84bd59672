#include <glib/gi18n.h>

#include "base/trc-i18n.h"
#include "ui/trc-application.h"

int
main (int argc, char **argv)
{
  g_autoptr (TrcApplication) application = NULL;

  trc_i18n_init ();
  g_set_application_name (_ ("Tracery"));

  application = trc_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
