/* When memory and the disk run out, one tab pays for it and the others go on. */

#pragma once

#include <glib.h>

/* Lets the heap spill, and takes its shortages to the main thread, which must be the caller. */
void trc_watch_for_shortage (void);

/* Ends the loads that are running or, if there are none, the tab with the largest trace. */
void trc_relieve_shortage (void);
