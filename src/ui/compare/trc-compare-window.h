/* "Compare With…": asks for the trace or the runs to compare the current trace with, loads them,
 * and shows the comparison. It keeps all traces, so their tabs may close. */

#pragma once

#include "analysis/compare/trc-comparison.h"
#include "ui/window/trc-window.h"

#define TRC_TYPE_COMPARE_WINDOW (trc_compare_window_get_type ())

G_DECLARE_FINAL_TYPE (TrcCompareWindow, trc_compare_window, TRC, COMPARE_WINDOW, AdwWindow)

/* Presents one for the current tab of @parent, which must have a workspace. */
void trc_show_compare_window (TrcWindow *parent);

/* Loads @file as the trace before, with the rules of the current one. */
void trc_compare_window_load (TrcCompareWindow *self, GFile *file);

/* The same for either side, with each trace in @folder as one run. */
void trc_compare_window_load_runs (TrcCompareWindow *self, TrcSide side, GFile *folder);
