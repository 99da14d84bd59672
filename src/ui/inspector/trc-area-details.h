/* The inspector's account of the selected range and rows. It follows them by itself, and keeps its
 * figures until the next are worked out, so that a drag does not make it flicker. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

#define TRC_TYPE_AREA_DETAILS (trc_area_details_get_type ())

G_DECLARE_FINAL_TYPE (TrcAreaDetails, trc_area_details, TRC, AREA_DETAILS, GtkBox)

GtkWidget *trc_area_details_new (TrcSession *session);
