/* Draws notes: a flag with its text under the ruler, and lines down the rows. */

#pragma once

#include "ui/canvas/trc-plot.h"
#include "ui/notes/trc-notes.h"

void
trc_draw_note_lines (TrcTheme *theme, const TrcPlot *plot, GtkSnapshot *snapshot, TrcNotes *notes);

/* The flags are a lane high, from @y. */
void trc_draw_note_flags (TrcTheme *theme,
                          const TrcPlot *plot,
                          GtkSnapshot *snapshot,
                          TrcNotes *notes,
                          double y);

/* Returns the note whose flag is at @x, or NULL. */
const TrcPlacedNote *
trc_pick_note (TrcTheme *theme, const TrcPlot *plot, TrcNotes *notes, double x);
