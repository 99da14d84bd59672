/* An area is a range on some rows. Its rows go when another range is selected, or none, while rows
 * from trc_session_select_rows() stay.
 *
 * The last selection wins: a new range or area deselects the event. So an event that is selected
 * beside a range is the later of the two. */

#pragma once

#include "ui/trc-session.h"

/* @rows is as for trc_session_select_rows(). */
void trc_session_select_area (TrcSession *self, TrcRange range, const TrcRowSet *rows);
gboolean trc_session_has_area (TrcSession *self);

/* Like trc_session_select_range(), but an area keeps its rows. */
void trc_session_change_range (TrcSession *self, const TrcRange *range);

/* Clears the range or area, else the event and what was raised for it, else the rows. */
void trc_session_clear_selection (TrcSession *self);

/* Returns the thread that all selected rows are of, or NULL. */
const TrcThread *trc_session_get_only_thread (TrcSession *self);

/* Names the selected rows, as in "3 rows". Returns NULL if all are selected. */
char *trc_session_describe_rows (TrcSession *self);
