/* The text of the tooltips of a timeline. */

#pragma once

#include "ui/timeline/trc-hit-test.h"

/* Returns Pango markup, in which all text from the trace is escaped, or NULL if there is nothing to
 * say about @hit. */
char *trc_hit_dup_tooltip (const TrcHit *hit, TrcSession *session);
