/* Draws headings, and the names of rows in the gutter. */

#pragma once

#include "ui/timeline/trc-draw-pass.h"

void trc_draw_band_name (const TrcDrawPass *pass, const TrcBand *band);
