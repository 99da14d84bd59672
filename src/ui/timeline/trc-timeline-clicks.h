/* Primary clicks on a timeline, which select, fold and follow arrows.
 *
 * Drags and the wheel are in trc-gestures.h and trc-row-drag.h. */

#pragma once

#include "ui/timeline/trc-viewport.h"

/* Returns a controller for the viewport's widget. */
GtkEventController *trc_timeline_clicks_new (TrcViewport *viewport);
