/* The "row" actions of a timeline, with their keys and menu items. They fold, pin, hide, move and
 * resize the current row, and bring hidden or rearranged rows back. */

#pragma once

#include "ui/timeline/trc-viewport.h"

/* Adds the actions and keys to the viewport's widget. */
void trc_add_row_actions (TrcViewport *viewport);

/* Appends the items that apply to the current row, and those for all rows. */
void trc_menu_append_row_sections (GMenu *menu, TrcViewport *viewport);
