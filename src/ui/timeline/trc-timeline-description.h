/* Keeps the accessible description of a timeline up to date. It tells a screen reader the
 * selection, and the row that keys act on. */

#pragma once

#include "ui/timeline/trc-viewport.h"

#define TRC_TYPE_TIMELINE_DESCRIPTION (trc_timeline_description_get_type ())

G_DECLARE_FINAL_TYPE (TrcTimelineDescription,
                      trc_timeline_description,
                      TRC,
                      TIMELINE_DESCRIPTION,
                      GObject)

TrcTimelineDescription *trc_timeline_description_new (TrcViewport *viewport);
