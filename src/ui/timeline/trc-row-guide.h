/* Brings into sight the rows that the user goes to: those of a mark or frame, the current row, and
 * on the first screen those that the findings are about. */

#pragma once

#include "ui/timeline/trc-viewport.h"

#define TRC_TYPE_ROW_GUIDE (trc_row_guide_get_type ())

G_DECLARE_FINAL_TYPE (TrcRowGuide, trc_row_guide, TRC, ROW_GUIDE, GObject)

TrcRowGuide *trc_row_guide_new (TrcViewport *viewport);

/* While the arrow keys step from mark to mark, the rows only scroll as far as they must. */
void trc_row_guide_set_stepping (TrcRowGuide *self, gboolean is_stepping);
TrcViewport *trc_row_guide_get_viewport (TrcRowGuide *self);
