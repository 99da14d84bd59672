/* Gives each row the lanes that the view needs. A worker finds those after each jump of the view,
 * and once a gesture has ended, so that nothing moves under the hand. */

#pragma once

#include "ui/timeline/trc-viewport.h"

#define TRC_TYPE_ROW_FITTER (trc_row_fitter_get_type ())

G_DECLARE_FINAL_TYPE (TrcRowFitter, trc_row_fitter, TRC, ROW_FITTER, GObject)

TrcRowFitter *trc_row_fitter_new (TrcViewport *viewport);
