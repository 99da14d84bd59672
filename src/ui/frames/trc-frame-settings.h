/* A button that shows the budget, with a popover to change it or undo the choice of a frame mark.
 */

#pragma once

#include <adwaita.h>

#include "ui/frames/trc-frame-focus.h"

#define TRC_TYPE_FRAME_SETTINGS (trc_frame_settings_get_type ())

G_DECLARE_FINAL_TYPE (TrcFrameSettings, trc_frame_settings, TRC, FRAME_SETTINGS, AdwBin)

GtkWidget *trc_frame_settings_new (TrcFrameFocus *focus);
