/* The context menus of a timeline: that of the selected mark, and that of the current row.
 *
 * It owns the popover, opens it on a secondary click or the Menu key, and adds the "timeline"
 * actions that its items need. */

#pragma once

#include "ui/timeline/trc-viewport.h"

#define TRC_TYPE_TIMELINE_MENU (trc_timeline_menu_get_type ())

G_DECLARE_FINAL_TYPE (TrcTimelineMenu, trc_timeline_menu, TRC, TIMELINE_MENU, GObject)

TrcTimelineMenu *trc_timeline_menu_new (TrcViewport *viewport);
gboolean trc_timeline_menu_is_open (TrcTimelineMenu *self);

/* Appends the items for the selected mark or call, if there is one. */
void trc_menu_append_selection_section (GMenu *menu, TrcSession *session);

/* The widget calls this when it is allocated, as the parent of a popover must. */
void trc_timeline_menu_present (TrcTimelineMenu *self);
