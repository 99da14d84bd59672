/* The keys that move through a timeline: from mark to mark, from row to row and by pages, and those
 * that change the range. They need its focus. Keys that work anywhere are in trc-window-actions.c.
 */

#pragma once

#include "ui/timeline/trc-row-guide.h"

/* Returns a controller for the viewport's widget. */
GtkEventController *trc_timeline_keys_new (TrcRowGuide *guide);
