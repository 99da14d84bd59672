/* Points out where the verdict's main finding is, for as long as nothing is selected. */

#pragma once

#include "ui/timeline/trc-viewport.h"

/* Returns FALSE if there is nothing to point at in sight. */
gboolean trc_locate_main_finding (TrcViewport *viewport, graphene_rect_t *box);

void trc_draw_finding_pointer (TrcViewport *viewport, GtkSnapshot *snapshot);
