/* Trace Details: the environment, clocks, streams and event classes of each trace, the offsets of
 * merged traces, and the user's rules. */

#pragma once

#include "ui/window/trc-tab.h"

/* @tab must have a workspace. */
void trc_show_details (TrcTab *tab);
