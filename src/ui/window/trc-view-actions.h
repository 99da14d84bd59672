/* The window's actions on notes, rows and pictures. Each needs a tab with a workspace. */

#pragma once

#include "ui/window/trc-window.h"

void trc_window_save_range (TrcWindow *self);
void trc_window_export_png (TrcWindow *self);
void trc_window_export_svg (TrcWindow *self);
void trc_window_export_notes (TrcWindow *self);
void trc_window_import_notes (TrcWindow *self);
void trc_window_reset_rows (TrcWindow *self);
