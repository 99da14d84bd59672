/* A picture of the view: the ruler with its notes, the rows in sight, and a caption. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

typedef enum
{
  TRC_PICTURE_PNG,
  TRC_PICTURE_SVG,
} TrcPictureFormat;

/* Saves the ruler and timeline in @workspace. A name that ends in .png or .svg overrules @format.
 */
void trc_export_picture (GtkWidget *workspace,
                         TrcSession *session,
                         GFile *file,
                         TrcPictureFormat format);
