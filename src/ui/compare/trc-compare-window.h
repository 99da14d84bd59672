/* "Compare With…": asks for the trace to compare the current one with, loads it if it is a file,
 * and shows the comparison. It keeps both traces, so their tabs may close. */

#pragma once

#include "ui/window/trc-window.h"

#define TRC_TYPE_COMPARE_WINDOW (trc_compare_window_get_type ())

G_DECLARE_FINAL_TYPE (TrcCompareWindow, trc_compare_window, TRC, COMPARE_WINDOW, AdwWindow)

/* Presents one for the current tab of @parent, which must have a workspace. */
void trc_show_compare_window (TrcWindow *parent);

/* Loads @file as the trace before, with the rules of the current one. */
void trc_compare_window_load (TrcCompareWindow *self, GFile *file);
