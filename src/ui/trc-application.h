#pragma once

#include <adwaita.h>

#define TRC_TYPE_APPLICATION (trc_application_get_type ())

G_DECLARE_FINAL_TYPE (TrcApplication, trc_application, TRC, APPLICATION, AdwApplication)

TrcApplication *trc_application_new (void);
