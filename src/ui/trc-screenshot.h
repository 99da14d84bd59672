#pragma once

#include "ui/window/trc-window.h"

/* Runs the main loop until @window has loaded and settled, and saves a picture of it as PNG. */
gboolean trc_save_screenshot (TrcWindow *window, GFile *file, GError **error);
