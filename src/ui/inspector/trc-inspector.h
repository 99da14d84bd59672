/* All that is known about the selected mark or event; with none, about the range and the trace. */

#pragma once

#include <adwaita.h>

#include "ui/trc-session.h"

#define TRC_TYPE_INSPECTOR (trc_inspector_get_type ())

G_DECLARE_FINAL_TYPE (TrcInspector, trc_inspector, TRC, INSPECTOR, AdwBin)

GtkWidget *trc_inspector_new (TrcSession *session);
